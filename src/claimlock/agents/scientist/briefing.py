"""The brief that a planned study's paper is written from."""

from dataclasses import replace

from claimlock import ledger
from claimlock.agents.scientist.coding import method_of
from claimlock.agents.scientist.proposal import ABOUT_THE_PAPER, PROPOSAL, idea_of, is_idea
from claimlock.agents.writer.brief import Brief, Note, read_brief, sentences
from claimlock.core.errors import InputError
from claimlock.core.project import Project
from claimlock.experiments.plan import Plan
from claimlock.experiments.plan_history import PROPOSING, steps


def grown_brief(project: Project, brief: Brief, plan: Plan | None = None) -> Brief:
    """The proposal in place of the idea that it grew from, and the methods of a model's code."""
    path, proposed = project.root / PROPOSAL, steps(ledger.read(project.root), PROPOSING)
    if proposed and path.is_file() and not path.is_symlink() and is_idea(brief):
        if proposed[-1]["idea"] != idea_of(brief):
            raise InputError(
                f"the idea has changed since {PROPOSAL} was grown from it",
                file=brief.path,
                help=f"give a new idea a new project, or delete {PROPOSAL} to grow it again",
            )
        kept = [note for note in brief.notes if note.role in ABOUT_THE_PAPER]
        brief = Brief(path, (*read_brief(path).notes, *kept))
    scripted = [each for each in plan.experiment if each.script] if plan else []
    paragraphs = [p for each in scripted for p in method_of(project.root, each).split("\n\n")]
    last = max(note.paragraph for note in brief.notes)
    methods = [
        Note(text, "method", 1, number)
        for number, paragraph in enumerate(paragraphs, last + 1)
        for text in sentences(" ".join(paragraph.split()))
    ]
    return replace(brief, notes=(*brief.notes, *methods))
