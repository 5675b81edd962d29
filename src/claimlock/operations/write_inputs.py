"""Reads all that a paper is written from."""

from pathlib import Path
from urllib.parse import unquote

from claimlock import ledger
from claimlock.agents.scientist.briefing import grown_brief
from claimlock.agents.writer.audit import Materials
from claimlock.agents.writer.brief import Brief, read_brief
from claimlock.agents.writer.correlations import with_correlations
from claimlock.agents.writer.facts import Facts
from claimlock.agents.writer.jottings import settled, with_units
from claimlock.agents.writer.study import read_study
from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import inside, read_bytes
from claimlock.core.project import Project
from claimlock.evidence.model import Evidence
from claimlock.experiments import read_admitted
from claimlock.experiments.admission import Admission, admit_claims
from claimlock.experiments.plan import PLAN, read_plan
from claimlock.experiments.plan_history import story_of
from claimlock.literature.bibliography import read_bibliography
from claimlock.operations.inputs import find_inputs

_PICTURES = (".svg", ".pdf", ".png", ".jpg", ".jpeg")


def gather(project: Project) -> Materials:
    """Read the brief, the plan, the results, the sources and the author's figures."""
    root = project.root
    plan = read_plan(root)
    brief = grown_brief(project, read_brief(inside(root, root / "brief.md")), plan)
    admission = admit_claims(project, plan) if plan else None
    inputs = find_inputs([brief.path], [], project)
    evidence = read_admitted(inputs.evidence, root)
    if admission:
        _keep_admitted(evidence, admission)
    study = read_study(evidence, brief.said(), inputs.aliases)
    study = with_units(with_correlations(study), brief)
    if not study.series and evidence.not_checked and not admission:
        skipped = evidence.not_checked[0]
        raise InputError(
            f"no result could be read: {skipped.reason}",
            file=skipped.file,
            line=skipped.line,
            help=skipped.help or "correct the file, or remove it to write a proposal",
        )
    digits = project.setting("write.digits", 3)
    usual = [inside(root, path) for path in [root / "sources.bib"] if path.exists()]
    sources = read_bibliography(project.paths("sources") or usual)
    story = story_of(ledger.read(root), admission.seal if admission else "")
    facts, brief = Facts(study, evidence, digits), settled(brief, study, sources)
    return Materials(brief, facts, sources, _figures(project, brief), admission, story)


def _keep_admitted(evidence: Evidence, admission: Admission) -> None:
    withheld = admission.withheld
    evidence.tables = [table for table in evidence.tables if table.file not in withheld]
    evidence.leaves = [leaf for leaf in evidence.leaves if leaf.file not in withheld]
    for trial in admission.trials:
        if trial.evidence and (unread := sorted(trial.evidence.hashes.keys() - evidence.hashes)):
            raise InputError(
                f"the planned result {unread[0]} is not among the project's evidence",
                file=evidence.root / PLAN,
                help="write it to results/, or add its folder to `evidence` in claimlock.toml",
            )


def _figures(project: Project, brief: Brief) -> dict[Path, bytes]:
    root = project.root
    named = {root / unquote(note.text.partition(" ")[0]): note for note in brief.of("figure")}
    for path, note in named.items():
        if not inside(root, path).is_file() or path.suffix.lower() not in (
            *_PICTURES,
            ".toml",
        ):
            help = "name an SVG, PDF, PNG or JPEG file, or a figure's spec, in the project"
            raise InputError("there is no such figure", file=brief.path, line=note.line, help=help)
    found = [path for path in sorted(root.glob("figures/*")) if path.suffix.lower() in _PICTURES]
    return {
        path.relative_to(root): read_bytes(inside(root, path), limits.PACKED_MANUSCRIPT_BYTES)
        for path in [*named, *found]
    }
