"""The claim register, for a terminal."""

from collections.abc import Iterator, Mapping
from textwrap import shorten

from claimlock.cli.terminal import clean, count, paint, place
from claimlock.core.files import shown
from claimlock.gates.register import Claim
from claimlock.gates.register.export import summary
from claimlock.operations.claims import Register

_LISTED = 20
_COLOURS = {"conflicting": "red", "unsupported": "yellow", "verified": "green"}


def register_text(register: Register, *, everything: bool) -> str:
    claims = register.claims
    listed = claims if everything else [claim for claim in claims if _needs_attention(claim)]
    if not everything:
        listed.sort(key=lambda claim: (claim.risk != "conflicting", claim.type == "method"))
    lines = [line for claim in listed[: None if everything else _LISTED] for line in _entry(claim)]
    for each in register.not_checked:
        file = f"{shown(each.file)}: " if each.file else ""
        lines.append(f"{paint('not checked', 'cyan')}: {clean(file + each.reason)}")
    totals = summary(claims)
    risks = ", ".join(
        f"{n} {risk.replace('_', ' ')}" for risk, n in sorted(totals["risks"].items())
    )
    lines += [
        count(len(claims), "claim") + (f": {risks}." if claims else "."),
        f"Coverage:  {_share(totals['coverage'])} rest on something;"
        f" {totals['user_input_only']} on user input alone.",
        f"Grounding: {_share(totals['grounding'])} statements of fact are grounded.",
    ]
    for who, agreement in totals["agreement"].items():
        if agreement["type"]["of"]:
            lines.append(
                f"Agreement: the {who} and the owner agree on {_share(agreement['type'])} types"
                f" and {_share(agreement['taxonomy'])} taxonomies."
            )
    if not totals["agreement"]["rules"]["type"]["of"]:
        lines.append("Agreement: not measured until the owner approves a claim.")
    if not everything and len(claims) > min(len(listed), _LISTED):
        lines.append(f"{len(listed)} need attention; --all lists every claim.")
    return "\n".join(lines)


def _needs_attention(claim: Claim) -> bool:
    hearsay = claim.type == "result" and claim.user_input_only
    return (
        bool(claim.open_problems) or hearsay or claim.status in ("revised", "rejected", "escalated")
    )


def _entry(claim: Claim) -> Iterator[str]:
    risk = paint(claim.risk.replace("_", " "), _COLOURS.get(claim.risk))
    by = f" by {clean(claim.approver)}" if claim.approver else ""
    labels = f"{claim.type}, {claim.taxonomy.replace('_', ' ')}"
    yield f"{paint(claim.id, bold=True)}  {labels}; {risk}; {claim.status}{by}"
    yield f"  --> {place(claim.span)}"
    yield f"   | {clean(shorten(claim.text, 240, placeholder=' …'))}"
    if rests := dict.fromkeys(
        f"{e.identifier} ({e.type.replace('_', ' ')})" for e in claim.evidence
    ):
        yield f"  rests on: {clean(shorten(', '.join(rests), 200, placeholder=' …'))}"
    if claim.advice and (claim.advice.type, claim.advice.taxonomy) != (claim.type, claim.taxonomy):
        yield f"  the model suggests: {claim.advice.type}, {claim.advice.taxonomy}"
    for problem in claim.open_problems:
        yield f"  {paint(problem.kind, 'yellow')}: {clean(problem.message)}"
        yield f"  help: {clean(problem.help)}"
    yield ""


def _share(share: Mapping[str, int]) -> str:
    percent = f" ({share['count'] / share['of']:.0%})" if share["of"] else ""
    return f"{share['count']} of {share['of']}{percent}"
