"""The tools that answer at once. Each docstring is what the assistant reads."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from claimlock.core.files import shown
from claimlock.mcp.replies import PAGE, Page, confined, paged, project
from claimlock.operations import digest

_LOG_END = 1500  # characters
_ABSTRACT = 300
OWNER = "Only the owner approves, accepts a risk or releases. Ask them to, at their own terminal."


def check(
    manuscripts: Sequence[str] = (),
    evidence: Sequence[str] = (),
    strict: bool = False,
    page: Page = 1,
) -> str:
    """Check a paper's numbers, comparisons and citations against the results. Changes no file.
    With no paths, the project's own. `strict` fails on warnings too, as the gates do."""
    from claimlock.operations.check import check

    report = check(confined(manuscripts), confined(evidence), strict=strict)
    lines = [*map(digest.finding_line, digest.worst_first(report.findings))]
    lines += digest.not_checked_lines(report.not_checked)
    verdict = "Failed" if report.failed else "Not checked" if report.lacks_evidence else "Passed"
    return paged(f"{verdict}. {digest.check_summary(report)}", lines, page)


def facts(query: str = "", evidence: Sequence[str] = (), page: Page = 1) -> str:
    """Look up values in the results, each with its binding. Use it before you type a number.
    `query` is words that each fact must have, or a binding to compute, such as
    mean(col("results/a.csv", "acc", {"model": "ours"})) - at("results/b.json", "/acc")."""
    from claimlock.operations.facts import facts

    found = facts(project(), query, confined(evidence))
    lines = [*digest.not_checked_lines(found.not_checked)]
    lines += (f"{each} <- {each.binding}" for each in found.facts)
    return paged(f"Facts: {len(found.facts)}.", lines, page)


def search(query: str, within: str = "", online: bool | None = None, page: Page = 1) -> str:
    """Search the project's sources and index, or with `online` the scholarly services too.
    With `within` (a cite key, DOI, title or PDF), quote that work in answer to the query."""
    from claimlock.operations.search import Scope, ask, search

    if within:
        confined([within] * (within.lower().endswith(".pdf") and "://" not in within))
        answers = ask(project(), within, [query], Scope(online=online))
        quotes = (each for found in answers.excerpts.values() for each in found)
        lines = [f"{f'p. {each.page}: ' * bool(each.page)}“{each.text}”" for each in quotes]
        head = f"{answers.work.title} (read: {answers.text.scope}). Passages: {len(lines)}."
        return paged(head, [*answers.text.notes, *lines], page)
    results = search(project(), [query], Scope(online=online), limit=30)
    lines = [*digest.not_checked_lines(results.not_checked)]
    for hit in results.hits:
        work = hit.record
        who = ", ".join(name.family for name in work.authors[:3])
        parts = ["RETRACTED" * hit.is_retracted, work.title, who, str(work.year or "")]
        parts += [work.doi or work.arxiv or work.id, " ".join(work.abstract.split())[:_ABSTRACT]]
        lines.append(" | ".join(filter(None, parts)))
    head = f"Works: {len(results.hits)}." if results.answered else "Not checked: nothing answered."
    return paged(head, lines, page, PAGE // 2)


def references(add: str = "", bibliography: str = "", offline: bool = False, page: Page = 1) -> str:
    """Verify each reference against its record. Or `add` one by DOI, arXiv id, PMID or whole
    title: code writes the entry, so never type one."""
    from claimlock.operations.refs import verify_references
    from claimlock.operations.refs_add import add_reference

    paths = confined([bibliography or "sources.bib"])[: bool(bibliography)]
    if add:
        added = add_reference(add, next(iter(paths), None), project=project(), offline=offline)
        return f"{shown(added.file)} has it as [@{added.key}]: {added.verdict.status}."
    found = verify_references(paths, project=project(), offline=offline)
    lines = [f"{shown(p.file)}:{p.line} {p.message}" for p in found.bibliography.problems]
    for key, verdict in found.verdicts.items():
        if verdict.status != "verified" or verdict.notes:
            remarks = "; ".join(map(str, (*verdict.problems, *verdict.notes)))
            lines.append(f"{key}: {verdict.status}: {remarks}")
    counts = Counter(verdict.status for verdict in found.verdicts.values())
    tally = ", ".join(f"{number} {status}" for status, number in counts.items())
    return paged(f"References: {tally or 'none'}.", lines, page)


def run(
    command: Sequence[str],
    outputs: Sequence[str],
    inputs: Sequence[str] = (),
    code: Sequence[str] = (),
    seeds: Annotated[Sequence[int], Field(max_length=100)] = (),
    timeout: float | None = None,
) -> str:
    """Run and record an experiment in the sandbox. It has no network, sees only the files that
    the command, `inputs` and `code` name, and keeps only `outputs`. `command` is a list of words.
    Each of `seeds` makes a run, and fills {seed} in the command and the outputs."""
    from claimlock.experiments import Job, declared, read_log, sweep
    from claimlock.operations.run import run, runs

    home = project()
    job = Job(
        tuple(command), tuple(outputs), tuple(code), tuple(inputs), timeout=timeout, by_model=True
    )
    for each in sweep(job, seeds):
        confined([*each.filled().outputs, *each.filled().inputs, *code])
        # The sandbox shows a command every file that it names, wherever that lies.
        for names in declared.sources(home.root, declared.prepare(home.root, each)):
            confined(names)
    made = run(home, job, seeds, slurm=False)
    standings = runs(home, [each.id for each in made])
    lines = [
        f"{each.run.id} {each.state}: {each.why or ', '.join(each.run.outputs)}"[:_ABSTRACT]
        for each in standings
    ]
    telling = next((each.run for each in standings if each.state == "failed"), made[-1])
    log = read_log(home.root, telling).strip()[-_LOG_END:]
    return "\n".join([*lines, *[f"The end of the log of {telling.id}:", log] * bool(log)])


def status(page: Page = 1) -> str:
    """How the eight gates stand, what blocks them, and the next step. You can mend a blocker.
    Only the owner can decide a gate, so tell them what waits."""
    from claimlock.gates.next_step import next_step
    from claimlock.operations.status import status

    state = status(project())
    gates = ", ".join(f"{gate.id} {gate.name}: {gate.state}" for gate in state.gates)
    lines: dict[str, str] = {}
    for gate in state.decidable:
        for each in gate.blockers:
            at = f" {shown(each.span.source.path)}:{each.span.line}" if each.span else ""
            quote = f" “{each.quote[:_ABSTRACT]}”" if each.quote else ""
            said = f"{gate.id}{at} [{each.kind}] {each.message}{quote}; help: {each.help}"
            lines.setdefault(each.hash, " ".join(said.split()))
        lines |= {reason: f"{gate.id} not checked: {reason}" for reason in gate.unchecked}
    return paged(f"{gates}.\nNext: {next_step(state)}\n{OWNER}", lines.values(), page)
