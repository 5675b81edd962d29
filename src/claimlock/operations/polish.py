"""Edits a paper's style under the revision lock."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from claimlock import ledger
from claimlock.agents.polish.editor import Edit, propose
from claimlock.agents.polish.guard import edited_texts, held_back
from claimlock.agents.polish.source import Sentence, editable
from claimlock.checks.drift import Change
from claimlock.checks.lock.anchors import relative
from claimlock.checks.rewriting import is_packed
from claimlock.checks.tracer.run import trace_paper
from claimlock.core.errors import InputError
from claimlock.core.files import text_hash, write_atomic
from claimlock.core.project import Project, find_project
from claimlock.manuscript.model import Paper
from claimlock.operations.check import Report, check
from claimlock.operations.sync import encoding_on_disk, is_evidence
from claimlock.tasks import Runner


@dataclass
class Polish:
    project: Project
    model: str
    edits: list[Edit] = field(default_factory=list)  # these keep every claim
    held: dict[Edit, list[Change]] = field(default_factory=dict)  # for the owner; never applied
    sentences: int = 0
    untouchable: int = 0  # sentences whose mark-up cannot be put back safely
    unanswered: int = 0
    malformed: int = 0


def plan_polish(
    runner: Runner,
    manuscripts: Sequence[Path] = (),
    evidence: Sequence[Path] = (),
    *,
    sections: Sequence[str] = (),
) -> Polish:
    """Propose edits and judge them. No manuscript is changed."""
    report = check(manuscripts, evidence, project=runner.project, baseline=False)
    _require_editable(report.papers, sections)
    plan = Polish(runner.project, runner.answerer.name)
    trace = partial(trace_paper, evidence=report.evidence, aliases=report.inputs.aliases)
    seen: set[tuple[Path, int]] = set()
    for paper in report.papers:
        proposals = propose(_sentences(paper, sections, report, seen, plan), runner)
        held = held_back(paper, proposals.edits, None if report.lacks_evidence else trace)
        plan.edits += [edit for edit in proposals.edits if edit not in held]
        plan.held |= held
        plan.unanswered += proposals.unanswered
        plan.malformed += proposals.malformed
    return plan


def _require_editable(papers: Sequence[Paper], sections: Sequence[str]) -> None:
    for paper in papers:
        if is_packed(paper.sources[0]):
            raise InputError(
                "Claimlock does not edit Word, PDF or zip files",
                file=paper.sources[0].path,
                help="polish the source; or edit it yourself, and compare with `claimlock drift`",
            )
    headings = dict.fromkeys(h for paper in papers for p in paper.passages for h in p.section)
    for name in sections:
        if not any(name.lower() in heading.lower() for heading in headings):
            listed = ", ".join(list(headings)[:12]) or "none"
            raise InputError(f"no heading holds `{name}`", help=f"the headings are: {listed}")


def _sentences(
    paper: Paper, sections: Sequence[str], report: Report, seen: set[tuple[Path, int]], plan: Polish
) -> list[Sentence]:
    generated = {source for source in paper.sources if is_evidence(source.path, report)}
    found: list[Sentence] = []
    for passage in paper.passages:
        within = " > ".join(passage.section).lower()
        if passage.kind != "prose" or (sections and not any(s.lower() in within for s in sections)):
            continue
        span = passage.text.span()
        if span.source in generated or (span.source.path, span.start) in seen:
            continue
        seen.add((span.source.path, span.start))
        plan.sentences += 1
        sentence = editable(passage)
        last = found[-1].span if found else None
        if sentence and not (last and last.source is span.source and span.start < last.end):
            found.append(sentence)
        else:
            plan.untouchable += 1
    return found


def apply_polish(plan: Polish) -> None:
    """Write the edits that passed. In a project, the ledger records them and those held back."""
    root, texts = plan.project.root, edited_texts(plan.edits)
    contents = {}
    for source, text in texts.items():
        mark, codec = encoding_on_disk(source)
        contents[source.path] = mark + text.encode(codec)
    if find_project(root) and (plan.edits or plan.held):
        sections = {e.sentence.passage.section[:1] for e in plan.edits} - {()}
        step = ledger.Content(
            "step",
            f"polished {len(plan.edits)} sentences, and held back {len(plan.held)}",
            inputs={relative(source.path, root): text_hash(source.text) for source in texts},
            changes=[f"{edit.sentence.span.text} → {edit.source}" for edit in plan.edits],
            review=[f"not applied ({why[0].message}): {e.source}" for e, why in plan.held.items()],
            details={
                "model": plan.model,
                "activity": "editing style",
                "tasks": ["polish"],
                "sections": sorted(name for (name,) in sections),
            },
        )
        ledger.append(root, step)  # first, so that no model's edit is ever unrecorded
    for path, content in contents.items():
        write_atomic(path, content)
