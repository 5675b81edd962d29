"""The audit, the blueprint and the fate of each sentence, as pages for the owner to read."""

from collections.abc import Iterable, Sequence

from claimlock.agents.writer import protocol
from claimlock.agents.writer.audit import Audit, Materials
from claimlock.agents.writer.blueprint import Blueprint
from claimlock.agents.writer.drafting import Decision
from claimlock.agents.writer.prose import Draft, Sentence, plain_text
from claimlock.typeset import escape_markdown

FORMAT = 1
_RESTS_ON = {
    "sources": "the brief and the source set",
    "brief": "the brief",
    "facts": "the facts under Claims",
    "interpretation": "the results; it adds none",
    "summary": "the other sections",
    "fixed": "text written by code",
}


def audit_page(audit: Audit) -> str:
    lines = [f"Route: {audit.route}"]
    for section in dict.fromkeys(item.section for item in audit.items):
        lines += ["", f"## {section}", ""]
        for item in (item for item in audit.items if item.section == section):
            place = f" (brief.md:{item.line})" if item.line else ""
            lines.append(f"- **{item.state}**: {escape_markdown(item.what)}{place}")
    return _page("Input audit", lines)


def blueprint_page(blueprint: Blueprint, outline: Draft) -> str:
    lines = [f"Title: {escape_markdown(blueprint.title)}"]
    lines += _list("Question", blueprint.question)
    lines += _list(
        "Contributions", blueprint.contributions or [c.finding.lead for c in blueprint.claims]
    )
    lines += _list("Experiment design", blueprint.design)
    lines += _list("Notation", blueprint.notation)
    rests: dict[str, dict[str, None]] = {}
    for section, paragraph in outline.paragraphs():
        rests.setdefault(section.heading or "Results", {})[_RESTS_ON[paragraph.grounding]] = None
    lines += _list(
        "Outline", [(f"{heading}: rests on {'; '.join(on)}",) for heading, on in rests.items()]
    )
    lines += ["", "## Claims"]
    for number, claim in enumerate(blueprint.claims, 1):
        lines += ["", f"### Claim {number} (asked for at brief.md:{claim.line})", ""]
        lines += [escape_markdown(plain_text(said)) for said in claim.sentences] + [""]
        for fact in claim.evidence:
            lines.append(f"- `{fact.id}` {escape_markdown(f'{fact.description} = {fact.text}')}")
            lines += [f"  - `` {number.binding} ``" for number in fact.numbers]
    lines += _list("Asked for, with no evidence", [(what,) for what in blueprint.missing])
    return _page("Blueprint", lines)


def protocol_page(materials: Materials) -> str:
    """What the ledger says of the plan. The paper's sentences on it rest on this page."""
    said = (*protocol.methods(materials), *protocol.changes(materials))
    return _page("The plan, as the ledger has it", [f"- {plain_text(each)}" for each in said])


def sentences_page(decisions: Sequence[Decision], model: str) -> str:
    lines = [f"Model: {escape_markdown(model)}", ""]
    for decision in decisions:
        fate = f"{decision.fate}, unchanged" if decision.unchanged else decision.fate
        lines.append(f"- **{fate}** in {escape_markdown(decision.section)}")
        details = [("proposed", decision.proposed), *(("problem", p) for p in decision.problems)]
        details.append(("printed", decision.printed))
        lines += [f"  - {name}: {escape_markdown(text)}" for name, text in details if text]
    return _page("What became of each sentence", lines)


def _list(heading: str, items: Iterable[Sentence]) -> list[str]:
    listed = [f"- {escape_markdown(plain_text(item))}" for item in items]
    return ["", f"## {heading}", "", *(listed or ["None."])]


def _page(title: str, lines: list[str]) -> str:
    return "\n".join(["---", f"format: {FORMAT}", "---", "", f"# {title}", "", *lines, ""])
