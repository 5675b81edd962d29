"""The drafting stage of `write`: the method diagram, a model's prose, its review, and the files."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from claimlock.agents.writer import assembly, exhibits, ownership
from claimlock.agents.writer.admitted import ending_with
from claimlock.agents.writer.assembly import Target
from claimlock.agents.writer.audit import Materials
from claimlock.agents.writer.drafting import Decision, reword_draft
from claimlock.agents.writer.prose import Draft, Ref, sentence
from claimlock.agents.writer.review import refine_draft, self_review
from claimlock.checks import lock
from claimlock.checks.lock.artifacts import record_artifact
from claimlock.checks.lock.store import editing
from claimlock.core.project import Project
from claimlock.manuscript.read import read_paper
from claimlock.operations.review import challenge
from claimlock.operations.write_steps import tasks_of
from claimlock.tasks import Runner

_ORIGIN = "writer"


def reworded(
    plain: Draft, materials: Materials, target: Target, runner: Runner, say: Callable[[str], None]
) -> tuple[Draft, list[Decision], dict[str, int]]:
    """The draft, the fate of each of the model's sentences, and the tasks that it answered."""
    with tasks_of(runner) as tasks:
        plain = _with_diagram(plain, materials, runner)
        draft, drafted = reword_draft(plain, materials, runner)
    draft, reviewed = self_review(draft, materials.facts.study)
    say("Reviewing")
    if target.path.suffix == ".tex":  # it can be printed only beside its figures
        _save_companions(draft, materials, target)
    paper = read_paper(target.path, root=target.root, text=assembly.manuscript_text(draft, target))
    issues = [f"{each.text} {each.suggestion}" for each in challenge(runner.project, paper, runner)]
    say("Refining")
    with tasks_of(runner) as more:
        draft, refined = refine_draft(draft, plain, materials, runner, issues)
    return draft, [*drafted, *reviewed, *refined], tasks | more


def assemble(project: Project, draft: Draft, materials: Materials, target: Target) -> None:
    """Put the manuscript, its figures and references, and its numbers' bindings on disk."""
    root, evidence = project.root, materials.facts.evidence
    files = _save_companions(draft, materials, target)
    text = assembly.manuscript_text(draft, target)
    paper, bound = assembly.bound_numbers(draft, target, text, materials.facts)
    ownership.save(root, {target.path: text.encode()})
    ownership.keep_only(root, {**files, target.path: text.encode()}, target.path.parent)
    with editing(root) as held:
        held.entries = [entry for entry in held.entries if entry.origin != _ORIGIN]
    lock.record(project, bound, evidence, origin=_ORIGIN, papers=[paper])
    for path, figure in assembly.figures_of(draft, target).items():
        if figure.data:
            record_artifact(project, path, [root / name for name in figure.data])


def _save_companions(draft: Draft, materials: Materials, target: Target) -> dict[Path, bytes]:
    files = assembly.companion_files(draft, target, materials.sources)
    ownership.require_ours(target.root, target.path, [*files])
    ownership.save(target.root, files)
    return files


def _with_diagram(plain: Draft, materials: Materials, runner: Runner) -> Draft:
    headings = ("Methods", "Proposed method", "Methods: what was tried")
    methods = next((each for each in plain.sections if each.heading in headings), None)
    if methods is None or (figure := exhibits.method_figure(materials, runner)) is None:
        return plain
    blocks = ending_with(methods.blocks, [sentence(Ref(figure.label), " outlines the method")])
    drawn = replace(methods, blocks=(*blocks, figure))
    return replace(plain, sections=tuple(drawn if s is methods else s for s in plain.sections))
