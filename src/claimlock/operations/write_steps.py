"""What `write` puts in the ledger, and where it stops for the owner."""

import difflib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

from claimlock import ledger
from claimlock.agents.writer import assembly
from claimlock.agents.writer.assembly import Target
from claimlock.agents.writer.audit import Materials, audit_inputs
from claimlock.agents.writer.blueprint import plan_paper
from claimlock.agents.writer.prose import Draft
from claimlock.agents.writer.sections import plain_draft
from claimlock.core.files import read_source, text_hash
from claimlock.core.project import Project
from claimlock.gates.assessment import assess
from claimlock.gates.model import seal
from claimlock.gates.outline import Outline, outline_of, save_plan
from claimlock.gates.proposals import iteration
from claimlock.gates.register import save_claims
from claimlock.gates.sources import name_in
from claimlock.manuscript.read import read_paper
from claimlock.operations.status import Status, status
from claimlock.tasks import Progress, Runner

# Returns once the owner has approved these gates, and otherwise raises.
AtGates = Callable[[Status, Sequence[str]], object]
BEFORE_DRAFTING = ("G1", "G2")
_PLANNING, _DRAFTING = "planning the paper", "drafting and refining the text"
_ONCE_RUN = {
    "Proposed method": "Methods",
    "Planned results": "Results",
    "Limitations": "Discussion",
}


@contextmanager
def tasks_of(runner: Runner) -> Iterator[dict[str, int]]:
    """Counts the accepted answers to each task in the block, stored ones included."""
    answered: dict[str, int] = {}
    report = runner.on_progress

    def note(progress: Progress) -> None:
        if progress.event in ("answered", "reused"):
            answered[progress.task] = answered.get(progress.task, 0) + 1
        report(progress)

    runner.on_progress = note
    try:
        yield answered
    finally:
        runner.on_progress = report


def planned_outline(plain: Draft, materials: Materials, target: Target) -> Outline:
    """Read as the manuscript will be, so that what is approved now still holds once it exists."""
    target = replace(target, path=target.path.with_suffix(".md"))  # LaTeX needs files on the disk
    text = assembly.manuscript_text(plain, target)
    paper = read_paper(target.path, root=target.root, text=text)
    files = [entry.file for entry in materials.sources.entries.values()]
    return outline_of([paper], files, target.root)


def stop_before_drafting(project: Project, outline: Outline, at_gates: AtGates) -> None:
    now = status(project).now
    drafted = _last(now.standing.ledger, _DRAFTING)
    if now.papers and drafted and drafted.details.get("outline") == seal(asdict(outline)):
        return  # the manuscript came from this plan, and the gates will be asked about it
    save_plan(project.root, outline, now.papers)
    at_gates(assess(replace(now, plan=outline)), BEFORE_DRAFTING)


def stop_before_experiments(
    project: Project, materials: Materials, target: Target, at_gates: AtGates
) -> None:
    """G1 is shown the sections of the finished paper, so that its approval outlasts the runs."""
    audit = audit_inputs(materials)
    draft = plain_draft(plan_paper(materials, audit), materials, audit)
    sections = [replace(s, heading=_ONCE_RUN.get(s.heading, s.heading)) for s in draft.sections]
    at = next(at for at, each in enumerate(sections) if each.heading == "Conclusion")
    sections.insert(at + 1, replace(sections[at], heading="Data availability", numbered=False))
    draft, _ = assembly.for_venue(replace(draft, sections=tuple(sections)), project)
    outline, now = planned_outline(draft, materials, target), status(project).now
    save_plan(project.root, outline, now.papers)
    at_gates(assess(replace(now, plan=outline)), ("G1",))


def inputs_of(materials: Materials, project: Project) -> dict[str, str]:
    texts = {materials.brief.path, *(each.file for each in materials.sources.entries.values())}
    hashes = {name_in(path, project.root): text_hash(read_source(path).text) for path in texts}
    return hashes | materials.facts.evidence.hashes


def record_plan(
    project: Project, outline: Outline, inputs: dict[str, str], model: str, tasks: Mapping[str, int]
) -> None:
    read = ledger.read(project.root)
    details = _details(_PLANNING, model, tasks, outline)
    last = _last(read, _PLANNING)
    if not last or (last.inputs, last.details) != (inputs, details):
        summary = f"planned “{outline.title}”"
        step = ledger.Content("step", summary, iteration(read) + 1, inputs=inputs, details=details)
        ledger.append(project.root, step)


def record_draft(
    state: Status,
    outline: Outline,
    inputs: dict[str, str],
    model: str,
    tasks: Mapping[str, int],
    before: str,
) -> None:
    """`before` is the text that the draft replaced. A run that changed nothing adds no entry."""
    now, read = state.now, state.now.standing.ledger
    text = now.papers[0].sources[0].text
    details = _details(_DRAFTING, model, tasks, outline) | {
        "sections": [each for each in now.outline.sections if f"draft {each.lower()}" in tasks],
        "output": text_hash(text),
    }
    save_claims(now.project, now.claims)
    last = _last(read, _DRAFTING)
    if last and (last.inputs, last.details) == (inputs, details):
        return
    lines = difflib.unified_diff(before.splitlines(), text.splitlines(), n=0)
    changes = [line for line in [*lines][2:] if line[1:].strip() and not line.startswith("@@")]
    step = ledger.Content(
        "step",
        f"wrote {now.mains[0]}",
        max(iteration(read), last.iteration + 1 if last else 1),
        inputs=inputs,
        claims=[claim.id for claim in now.claims],
        taxonomy={claim.id: claim.taxonomy for claim in now.claims},
        evidence=sorted({each.identifier for claim in now.claims for each in claim.evidence}),
        changes=changes if before else [f"created {now.mains[0]}"],
        risks=[each.id for each in state.blockers if each.waiver != "never"],
        details=details,
    )
    ledger.append(now.project.root, step)


def _details(activity: str, model: str, tasks: Mapping[str, int], plan: Outline) -> dict[str, Any]:
    return {
        "activity": activity,
        "model": model if tasks else "none",
        "tasks": dict(tasks),
        "outline": seal(asdict(plan)),
    }


def _last(read: ledger.Ledger, activity: str) -> ledger.Content | None:
    steps = (entry.content for entry in reversed(read.entries) if entry.content.kind == "step")
    return next((each for each in steps if each.details.get("activity") == activity), None)
