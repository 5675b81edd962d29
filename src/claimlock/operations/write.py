"""From a brief, results and sources to a checked manuscript and its PDF."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from claimlock import ledger
from claimlock.agents.cite import settle_sources
from claimlock.agents.writer import assembly, ownership, records
from claimlock.agents.writer.assembly import Target
from claimlock.agents.writer.audit import Audit, audit_inputs
from claimlock.agents.writer.blueprint import plan_paper, verify_blueprint
from claimlock.agents.writer.drafting import Decision
from claimlock.agents.writer.planning import improve_blueprint
from claimlock.agents.writer.prose import Gap
from claimlock.agents.writer.review import self_review
from claimlock.agents.writer.sections import plain_draft
from claimlock.checks.lock.store import read_lock
from claimlock.core.files import inside, read_source, write_atomic
from claimlock.core.project import Project
from claimlock.experiments.admission import Admission
from claimlock.gates.outline import drop_plan
from claimlock.ledger.store import require_sound
from claimlock.operations import write_steps
from claimlock.operations.build import build
from claimlock.operations.check import Report, check
from claimlock.operations.experiment import before_writing
from claimlock.operations.status import Status, status
from claimlock.operations.write_draft import assemble, reworded
from claimlock.operations.write_inputs import gather
from claimlock.tasks import NONE, Runner, open_runner
from claimlock.typeset import Built

__all__ = ["Written", "gather", "write"]

_SUFFIXES = {"markdown": ".md", "latex": ".tex"}


@dataclass(frozen=True)
class Written:
    """`records` is the folder with the audit, the blueprint and the fate of each sentence."""

    manuscript: Path
    built: Built
    report: Report
    audit: Audit
    decisions: tuple[Decision, ...]
    open_items: tuple[str, ...]
    records: Path
    status: Status  # of the gates, when the draft was built
    admission: Admission | None = None  # of plan.toml, if there is one

    @property
    def counts(self) -> Counter[str]:
        counts = Counter[str](decision.fate for decision in self.decisions)
        counts["unchanged"] = sum(d.unchanged for d in self.decisions if d.fate == "accepted")
        return counts


def write(
    project: Project,
    runner: Runner | None = None,
    *,
    latex: bool = False,
    on_stage: Callable[[str], None] = lambda stage: None,
    at_gates: write_steps.AtGates | None = None,
) -> Written:
    """Write the paper. Run again after any stop, it asks no task that was already answered.

    `at_gates` holds it at G1 and G2, before the drafting. Without it the work runs ahead. Either
    way the result is a draft, whose other gates are open.
    """
    runner = runner or open_runner(project)
    has_model = runner.answerer.name != NONE.name
    target = _target(project, latex)
    folder = project.root / ownership.FOLDER
    materials = gather(project)
    ownership.require_ours(project.root, target.path)
    read_lock(project.root)  # a damaged lock should stop the run before any task is paid for
    require_sound(ledger.read(project.root))

    def at_scope() -> None:
        if at_gates:
            write_steps.stop_before_experiments(project, gather(project), target, at_gates)

    if before_writing(project, materials, runner, on_stage, at_scope):
        materials = gather(project)
    has_failed = materials.admission is not None and materials.admission.has_failed
    has_results = materials.route == "data-aware"
    on_stage("Auditing the inputs" + ("" if has_results else " (no results, so a proposal)"))
    audit = audit_inputs(materials)
    write_atomic(folder / "audit.md", records.audit_page(audit))

    on_stage("Planning")
    blueprint = plan_paper(materials, audit)
    decisions: list[Decision] = []
    with write_steps.tasks_of(runner) as tasks:
        if has_model:
            blueprint, decisions = improve_blueprint(blueprint, materials, runner)
        sources = settle_sources(project, blueprint, materials, runner)
    for note in sources.notes:
        on_stage(f"  {note}")
    if sources.materials.sources.entries.keys() != materials.sources.entries.keys():
        materials = sources.materials
        audit = replace(audit, items=audit_inputs(materials).items)
        write_atomic(folder / "audit.md", records.audit_page(audit))
    verify_blueprint(blueprint, materials, audit)
    draft = plain_draft(blueprint, materials, audit)
    draft, unmet = (draft, []) if has_failed else assembly.for_venue(draft, project)
    for note in unmet:
        on_stage(f"  {note}")
    write_atomic(folder / "blueprint.md", records.blueprint_page(blueprint, draft))
    if materials.admission:
        write_atomic(folder / "protocol.md", records.protocol_page(materials))
    outline = write_steps.planned_outline(draft, materials, target)
    inputs, model = write_steps.inputs_of(materials, project), runner.answerer.name
    write_steps.record_plan(project, outline, inputs, model, tasks)
    if at_gates and not has_failed:  # the owner needs the failure report to decide G1
        write_steps.stop_before_drafting(project, outline, at_gates)
        if write_steps.inputs_of(materials, project) != inputs:  # approved with edits
            return write(project, runner, latex=latex, on_stage=on_stage, at_gates=at_gates)

    on_stage("Drafting")
    tasks = {}
    if has_model:
        draft, changed, tasks = reworded(draft, materials, target, runner, on_stage)
        decisions += changed
    draft, reviewed = self_review(draft, materials.facts.study)
    decisions += reviewed
    write_atomic(folder / "sentences.md", records.sentences_page(decisions, runner.answerer.name))

    on_stage("Assembling")
    before = read_source(target.path).text if target.path.exists() else ""
    assemble(project, draft, materials, target)
    drop_plan(project.root)
    report = check([target.path], project=project)
    has_supplements = len(project.paths("manuscript")) > 1
    state = status(project, None if has_supplements else report)
    write_steps.record_draft(state, outline, inputs, model, tasks, before)
    built = build(project, target.path)
    parts = (part for _, block in draft.paragraphs() for said in block.sentences for part in said)
    gaps = tuple(part.needed for part in parts if isinstance(part, Gap))
    fates, admission = tuple(decisions), materials.admission
    return Written(target.path, built, report, audit, fates, gaps, folder, state, admission)


def _target(project: Project, latex: bool) -> Target:
    chosen = "latex" if latex else project.setting("write.format", "markdown").lower()
    place = next(iter(project.paths("manuscript")), project.root / "paper")
    if place.suffix and place.suffix not in _SUFFIXES.values():
        raise project.bad_setting(
            "manuscript", "must be a folder, a .md or a .tex file for `write`"
        )
    inside(project.root, project.root / "build" / "paper.pdf")
    return Target(place if place.suffix else place / f"paper{_SUFFIXES[chosen]}", project.root)
