"""Revises a copy of the author's paper and code. The author's files are only read."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from claimlock.agents.reviser import store
from claimlock.agents.reviser.bench import Bench
from claimlock.agents.reviser.lock import contribution_of, words_in
from claimlock.agents.reviser.loop import run_rounds
from claimlock.agents.reviser.model import Guidance, Revision, VenueReview, Version
from claimlock.agents.reviser.venue import read_reviews
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import write_atomic
from claimlock.core.project import STATE, Project, open_project
from claimlock.experiments import Job, run_job
from claimlock.literature.search.scope import Scope, index_folders
from claimlock.manuscript.read import read_paper
from claimlock.operations.check import Report, check
from claimlock.operations.init import copy_example
from claimlock.operations.inputs import find_inputs
from claimlock.operations.review import Review, review
from claimlock.operations.revise_output import write_output
from claimlock.tasks import NONE, BudgetSpent, Runner

__all__ = ["Request", "Revision", "read_reviews", "revise", "set_up_example"]

_EDITABLE = (".tex", ".ltx", ".md", ".markdown", ".qmd", ".rmd")
_GROWTH, _LEAST_GROWTH = 15.0, 150  # per cent, and words
_RESTART = "to begin another, which keeps this one on record, add --restart"


@dataclass(frozen=True)
class Request:
    """What is left open comes from the revision under way, or else from the project."""

    manuscript: Path | None = None
    evidence: Sequence[Path] = ()
    reviews: Sequence[VenueReview] = ()
    guidance: Guidance | None = None
    rounds: int = 5
    scope: Scope = field(default_factory=Scope)
    restart: bool = False


def revise(
    project: Project,
    request: Request,
    scientist: Runner,
    *,
    reviewer: Runner | None = None,
    second: Runner | None = None,
    on_stage: Callable[[str], None] = lambda stage: None,
) -> Revision:
    """Begin a revision, or go on with the last one, and write `build/revision`.

    `second` scores each version afterwards, and has no part in the rounds.
    """
    reviewer = reviewer or scientist
    if NONE.name in (scientist.answerer.name, reviewer.answerer.name):
        help = "pass --model local, assistant or PROVIDER:NAME; `claimlock sync` needs none"
        raise InputError("a revision needs a model", help=help)
    if not (project.root / STATE).exists():
        _inputs(project, request)  # a slip must not turn the working directory into a project
    copies = store.Copies(project)
    with alone(copies):
        revision = _open(copies, request, scientist.answerer.name, reviewer.answerer.name)
        bench = Bench(revision, copies, scientist, partial(check_copy, revision), on_stage)
        scope = request.scope
        scope = Scope(scope.indexes or index_folders(project), online=scope.online, own=False)

        def read(runner: Runner, version: Version) -> Review:
            copy = copies.checkout(version.files)
            paths = _paths(revision, copy)
            return review(*paths, runner=runner, project=copy, scope=scope, keep=False)

        try:
            revision.stopped = ""
            fresh = partial(read, reviewer)
            revision.stopped = run_rounds(bench, request.rounds, fresh, reviewer, scope)
            bench.save()
            for version in revision.versions if second else ():
                if second and second.answerer.name not in version.second_scores:
                    on_stage(f"Second review of version {version.number}")
                    scores = read(second, version).scores
                    version.second_scores[second.answerer.name] = scores.overall if scores else None
                    bench.save()
        except BudgetSpent:
            revision.stopped = revision.stopped or "the budget was spent"
            bench.save()
            write_output(copies, revision)
            raise
        write_output(copies, revision)
    return revision


def alone(copies: store.Copies) -> AbstractContextManager[object]:
    """There is one working folder, so one command at a time."""
    write_atomic(copies.within(f"{STATE}/cache/.gitignore"), "*\n")
    lock = FileLock(copies.within(f"{STATE}/cache/revise.lock"))
    try:
        return lock.acquire(blocking=False)
    except Timeout as error:
        message = "another `claimlock revise` is at work in this project"
        raise ClaimlockError(message, help="wait for it to end") from error


def check_copy(revision: Revision, copy: Project) -> Report:
    return check(*_paths(revision, copy), project=copy, baseline=False)


def _paths(revision: Revision, copy: Project) -> tuple[list[Path], list[Path]]:
    evidence = (copy.root / name for name in revision.evidence)
    return [copy.root / revision.manuscript], [path for path in evidence if path.exists()]


def _open(copies: store.Copies, request: Request, model: str, reviewer: str) -> Revision:
    project = copies.home
    last = next(reversed(store.revisions(project)), None)
    guidance = request.guidance or ("venue" if request.reviews else None)
    if request.reviews and guidance != "venue":
        raise InputError(f"--reviews does not go with --guidance {guidance}", help="drop one")
    if last and last.accepted is None and not request.restart:
        named = request.manuscript and _name(project, request.manuscript)
        for what, differs in {
            "other guidance": guidance not in (None, last.guidance),
            "other reviews": request.reviews and list(request.reviews) != last.venue_reviews,
            "another paper": named
            and named != "."
            and not f"{last.manuscript}/".startswith(f"{named}/"),
            "other evidence": any(_name(project, p) not in last.evidence for p in request.evidence),
            f"--reviewer {last.reviewer}": reviewer != last.reviewer,
        }.items():
            if differs:
                raise InputError(f"the revision under way has {what}", help=_RESTART)
        last.models = list(dict.fromkeys([*last.models, model]))
        return last
    if guidance == "venue" and not request.reviews:
        raise InputError("the venue's reviews are missing", help="give them with --reviews FILE")
    manuscript, evidence = _inputs(project, request)
    files = copies.snapshot(project.root)
    number = last.number + 1 if last else 1
    revision = Revision(
        number, manuscript, evidence, guidance or "reviewer", [model], reviewer, files
    )
    revision.venue_reviews = list(request.reviews)
    if manuscript not in files:
        help = "move it out of build/ and hidden folders, and out of `revise.exclude`"
        raise InputError(
            "the manuscript would not be copied", file=project.root / manuscript, help=help
        )
    paper = check_copy(revision, copies.checkout(files)).papers[0]
    words, growth = words_in(paper), project.setting("revise.max_growth", _GROWTH)
    least = 0 if "max_growth" in project.setting("revise", dict[str, object]()) else _LEAST_GROWTH
    revision.max_words = words + max(round(words * growth / 100), least)
    stated = project.setting("revise.contribution", list[str]())
    revision.contribution = [*map(str, stated), *contribution_of(paper)]
    revision.versions = [Version(0, files, words)]
    for skipped in paper.not_checked:
        revision.note(f"not read: {skipped.reason}")
    store.save(project, revision)
    return revision


def _inputs(project: Project, request: Request) -> tuple[str, list[str]]:
    inputs = find_inputs([*filter(None, [request.manuscript])], request.evidence, project)
    if inputs.manuscripts[1:]:
        raise InputError("the project has several manuscripts", help="name the one to revise")
    paper = read_paper(inputs.manuscripts[0], root=project.root)
    main = paper.sources[0].path
    if main.suffix.lower() not in _EDITABLE or not main.is_file():
        help = "name the LaTeX or Markdown source, unpacked"
        raise InputError("only LaTeX and Markdown can be revised", file=main, help=help)
    if not paper.passages:
        raise InputError("the manuscript holds no text", file=main, help="check the path")
    evidence = [_name(project, path) for path in inputs.evidence]
    has_folder = any(path.is_dir() for path in inputs.evidence)
    return _name(project, main), evidence + ["results"] * (not has_folder)


def _name(project: Project, path: Path) -> str:
    if not path.resolve().is_relative_to(project.root.resolve()):
        help = "run this in a folder that holds the paper, its code and its results"
        raise InputError("this lies outside the project", file=path, help=help)
    return path.resolve().relative_to(project.root.resolve()).as_posix()


def set_up_example(folder: Path) -> None:
    """A small paper with four faults, its code and its reviews. Its one run is made here."""
    if folder.is_dir() and any(folder.iterdir()):
        raise InputError("the folder holds other work", file=folder, help="name a new folder")
    copy_example("revision", folder)
    output = "results/first.csv"
    run = run_job(open_project(folder), Job((sys.executable, "study.py", "0", output), (output,)))
    if run.status != "succeeded":
        raise ClaimlockError(f"the example's run {run.reason}", file=folder / "study.py")
