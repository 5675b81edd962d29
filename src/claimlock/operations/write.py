"""From a brief, results and sources to a checked manuscript and its PDF."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

from claimlock import ledger
from claimlock.agents.cite import settle_sources
from claimlock.agents.writer import assembly, ownership, records
from claimlock.agents.writer.assembly import Target
from claimlock.agents.writer.audit import Audit, Materials, audit_inputs
from claimlock.agents.writer.blueprint import plan_paper, verify_blueprint
from claimlock.agents.writer.brief import Brief, read_brief
from claimlock.agents.writer.drafting import Decision, reword_draft
from claimlock.agents.writer.facts import Facts
from claimlock.agents.writer.planning import improve_blueprint
from claimlock.agents.writer.prose import Draft, Gap
from claimlock.agents.writer.review import refine_draft, self_review
from claimlock.agents.writer.sections import plain_draft
from claimlock.agents.writer.study import read_study
from claimlock.checks import lock
from claimlock.checks.lock.artifacts import record_artifact
from claimlock.checks.lock.store import editing, read_lock
from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes, read_source, write_atomic
from claimlock.core.project import Project
from claimlock.evidence.read import read_evidence
from claimlock.gates.outline import drop_plan
from claimlock.ledger.store import require_sound
from claimlock.literature.bibliography import read_bibliography
from claimlock.operations import write_steps
from claimlock.operations.check import Report, check
from claimlock.operations.inputs import find_inputs
from claimlock.operations.status import Status, status
from claimlock.tasks import NONE, Runner, open_runner
from claimlock.typeset import Built, build_pdf

_PICTURES = (".svg", ".pdf", ".png", ".jpg", ".jpeg")
_SUFFIXES = {"markdown": ".md", "latex": ".tex"}
_ORIGIN = "writer"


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
    draft = plain = plain_draft(blueprint, materials, audit)
    write_atomic(folder / "blueprint.md", records.blueprint_page(blueprint, plain))
    outline = write_steps.planned_outline(plain, materials, target)
    inputs, model = write_steps.inputs_of(materials, project), runner.answerer.name
    write_steps.record_plan(project, outline, inputs, model, tasks)
    if at_gates:
        write_steps.stop_before_drafting(project, outline, at_gates)
        if write_steps.inputs_of(materials, project) != inputs:  # approved with edits
            return write(project, runner, latex=latex, on_stage=on_stage, at_gates=at_gates)

    on_stage("Drafting")
    tasks = {}
    if has_model:
        with write_steps.tasks_of(runner) as tasks:
            draft, drafted = reword_draft(plain, materials, runner)
            draft, reviewed = self_review(draft, materials.facts.study)
            on_stage("Refining")
            draft, refined = refine_draft(draft, plain, materials, runner)
        decisions += [*drafted, *reviewed, *refined]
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
    built = build_pdf(target.path, project.root / "build" / "paper.pdf", root=project.root)
    parts = (part for _, block in draft.paragraphs() for said in block.sentences for part in said)
    gaps = tuple(part.needed for part in parts if isinstance(part, Gap))
    return Written(target.path, built, report, audit, tuple(decisions), gaps, folder, state)


def gather(project: Project) -> Materials:
    """Read the brief, the results, the sources and the author's figures."""
    root = project.root
    brief = read_brief(_inside(project, root / "brief.md"))
    inputs = find_inputs([brief.path], [], project)
    evidence = read_evidence(inputs.evidence, root)
    study = read_study(evidence, brief.said(), inputs.aliases)
    if not study.series and evidence.not_checked:
        skipped = evidence.not_checked[0]
        raise InputError(
            f"no result could be read: {skipped.reason}",
            file=skipped.file,
            line=skipped.line,
            help=skipped.help or "correct the file, or remove it to write a proposal",
        )
    digits = project.setting("write.digits", 3)
    if not 1 <= digits <= 10:
        raise project.bad_setting("write.digits", "must be from 1 to 10")
    usual = [_inside(project, path) for path in [root / "sources.bib"] if path.exists()]
    sources = read_bibliography(project.paths("write.sources") or usual)
    return Materials(brief, Facts(study, evidence, digits), sources, _figures(project, brief))


def assemble(project: Project, draft: Draft, materials: Materials, target: Target) -> None:
    """Put the manuscript, its figures and references, and its numbers' bindings on disk."""
    root, evidence = project.root, materials.facts.evidence
    files = assembly.companion_files(draft, target, materials.sources)
    ownership.require_ours(root, target.path, [*files])
    ownership.save(root, files)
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


def _target(project: Project, latex: bool) -> Target:
    chosen = "latex" if latex else project.setting("write.format", "markdown").lower()
    if chosen not in _SUFFIXES:
        raise project.bad_setting("write.format", 'must be "markdown" or "latex"')
    place = next(iter(project.paths("manuscript")), project.root / "paper")
    if place.suffix and place.suffix not in _SUFFIXES.values():
        raise project.bad_setting(
            "manuscript", "must be a folder, a .md or a .tex file for `write`"
        )
    _inside(project, project.root / "build" / "paper.pdf")
    return Target(place if place.suffix else place / f"paper{_SUFFIXES[chosen]}", project.root)


def _figures(project: Project, brief: Brief) -> dict[Path, bytes]:
    root = project.root
    named = {root / unquote(note.text.partition(" ")[0]): note for note in brief.of("figure")}
    for path, note in named.items():
        if not _inside(project, path).is_file() or path.suffix.lower() not in _PICTURES:
            help = "name an SVG, PDF, PNG or JPEG file in the project"
            raise InputError("there is no such figure", file=brief.path, line=note.line, help=help)
    found = [path for path in sorted(root.glob("figures/*")) if path.suffix.lower() in _PICTURES]
    return {
        path.relative_to(root): read_bytes(_inside(project, path), limits.PACKED_MANUSCRIPT_BYTES)
        for path in [*named, *found]
    }


def _inside(project: Project, path: Path) -> Path:
    if not path.resolve().is_relative_to(project.root.resolve()):
        raise InputError("the path leads outside the project", file=path, help="copy the file in")
    return path
