"""The layers of the ablation. Each reports the lines of a paper that it holds to be at fault."""

from collections.abc import Iterator
from pathlib import Path

from claimlock.agents.reviewer.model import CHECKER
from claimlock.bench.faults import statements
from claimlock.bench.sitting import Sitting
from claimlock.core.files import read_source
from claimlock.literature.bibliography import read_bibliography
from claimlock.operations.check import check
from claimlock.operations.drift import drift
from claimlock.operations.review import review
from claimlock.tasks import Answered, Task
from claimlock.tasks.schemas import list_of, object_of

LAYERS = ("single pass", "checks", "self-review", "adversarial review")
_MOST = 8
_LOOK = (
    "List the numbers of the paper's lines that have a fault: a value or claim that the files "
    "contradict or lack, an unknown citation, a broken reference, a placeholder or an overclaim."
)
_AGAIN = 'You have read it once, and the lines in "found" are known. List those that you missed.'


def by_checks(main: Path, since: Path | None = None) -> set[tuple[int, str]]:
    """Lines and rules of the errors and warnings; with `since`, of the drift from that version."""
    if since:
        places = ((each.new or each.old, each.kind) for each in drift(since, main).changes)
        return {(span.line, kind) for span, kind in places if span}
    findings = check([main]).findings
    return {(each.span.line, each.rule) for each in findings if each.severity != "note"}


def by_model(main: Path, results: dict[str, str], sitting: Sitting) -> Iterator[set[int]]:
    """What each of `LAYERS` reports, in turn."""
    text = read_source(main).text
    said = statements(text)
    paper = {str(n): line for n, line in enumerate(text.splitlines(), 1) if n in said}
    keys = list(read_bibliography(sorted(main.parent.glob("*.bib"))).entries)
    inputs = {"files": results, "sources": keys, "paper": paper}
    schema = object_of(lines=list_of({"type": "integer", "enum": sorted(said)}, 0, _MOST))

    def ask(name: str, told: str, **more: object) -> set[int]:
        outcome = sitting.ask(Task(name, told, inputs | more, schema, max_tokens=80, attempts=2))
        return set(outcome.value["lines"]) if isinstance(outcome, Answered) else set()

    yield (first := ask("single pass", _LOOK))
    yield (checked := {line for line, _ in by_checks(main)})
    yield ask("self-review", f"{_LOOK} {_AGAIN}", found=sorted(first | checked))
    raised = review([main], runner=sitting, adversarial="cheap", keep=False).weaknesses
    yield {each.line for each in raised if each.origin != CHECKER}
