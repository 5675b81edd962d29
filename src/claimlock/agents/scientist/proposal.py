"""Grows a one-line idea into a proposal, and searches for work that has done it already."""

import re
from collections.abc import Iterator
from typing import Any

from claimlock.agents.scientist.asking import one_line, prompt, prose_problems
from claimlock.agents.writer.brief import Brief
from claimlock.agents.writer.notes import readable
from claimlock.core.files import write_atomic
from claimlock.core.project import Project
from claimlock.experiments import plan_history
from claimlock.literature.bibliography import Bibliography
from claimlock.literature.search.scope import Scope, open_library
from claimlock.tasks import Answered, Json, Runner, Task
from claimlock.tasks.schemas import list_of, object_of, text_of

PROPOSAL = "proposal.md"
ABOUT_THE_PAPER = ("authors", "instruction", "availability", "funding", "ethics", "interests")
_MOST_SENTENCES = 2
_SEARCHED = 6
_HEADINGS = {
    "background": "Background",
    "question": "Question",
    "hypothesis": "Hypothesis",
    "related_work": "Related work",
    "limitations": "Limitations",
}


def is_idea(brief: Brief) -> bool:
    """A sentence or two under at most a title, and not yet a study."""
    said = [n for n in brief.notes if n.role not in ("title", "keywords", *ABOUT_THE_PAPER)]
    return len(said) <= _MOST_SENTENCES


def idea_of(brief: Brief) -> str:
    return " ".join(note.text for note in brief.notes if note.role not in ABOUT_THE_PAPER)


def propose(project: Project, brief: Brief, sources: Bibliography, runner: Runner) -> str:
    """Writes proposal.md, which is then the owner's to edit. Returns what to tell the owner."""
    keys = frozenset(sources.entries)

    def problems(answer: Json) -> Iterator[str]:
        for field in ("title", *_HEADINGS):
            if answer[field] or field != "related_work":
                yield from prose_problems(field, answer[field], keys)
        yield from prose_problems("keywords", " ".join(answer["keywords"]))

    fields = {name: text_of(1200, int(name != "related_work")) for name in _HEADINGS}
    task = Task(
        "propose",
        prompt("propose"),
        {
            "idea": idea_of(brief),
            "sources": {key: readable(each) for key, each in [*sources.entries.items()][:20]},
        },
        object_of(title=text_of(140), keywords=list_of(text_of(40), 2, 5), **fields),
        lambda answer: list(problems(answer)),
        max_tokens=1500,
    )
    outcome = runner.ask(task)
    if not isinstance(outcome, Answered):
        return f"the idea was not grown into a proposal: {outcome.reason}"
    answer = outcome.value
    novelty = _novelty(project, answer, runner)
    lines = [
        f"<!-- Written by a model ({runner.answerer.name}) from brief.md. Edit it freely. -->",
        f"# {one_line(answer['title'])}",
        f"Keywords: {one_line(', '.join(answer['keywords']))}",
        *(
            f"## {h}\n\n{one_line(answer[f]).lstrip('#')}"
            for f, h in _HEADINGS.items()
            if answer[f]
        ),
    ]
    details = {"model": runner.answerer.name, "tasks": ["propose", "judge novelty"]}
    details |= {"idea": idea_of(brief), **novelty}
    summary = f"proposed “{one_line(answer['title'])}”"
    plan_history.record(project.root, plan_history.PROPOSING, summary, details)
    write_atomic(project.root / PROPOSAL, "\n\n".join(lines) + "\n")
    return f"wrote {PROPOSAL}; novelty: {novelty['novelty']}"


def _novelty(project: Project, proposal: Json, runner: Runner) -> dict[str, Any]:
    """`known` has the titles of works that a model took to have tested the hypothesis."""
    worded = (proposal["title"], proposal["hypothesis"], " ".join(proposal["keywords"]))
    queries = [one_line(re.sub(r"\[?@\S+", "", each)) for each in worded]
    with open_library(project, Scope(own=False)) as library:
        is_wide = bool(library.indexes or library.services)
    with open_library(project, Scope()) as library:
        found = [hit.record for hit in library.search(queries, _SEARCHED)][: 2 * _SEARCHED]
        gaps = [each.reason for each in library.not_checked]
    if not is_wide:
        gaps.append("no index or service is set, so only the project's sources were searched")
    works = dict(zip("abcdefghijkl", found, strict=False))
    known: list[str] = []
    if works:
        shown = {name: f"{each.title}. {each.abstract[:600]}" for name, each in works.items()}
        schema = object_of(same=list_of({"type": "string", "enum": list(works)}, 0, len(works)))
        inputs = {"hypothesis": proposal["hypothesis"], "works": shown}
        outcome = runner.ask(Task("judge novelty", prompt("novelty"), inputs, schema))
        if isinstance(outcome, Answered):
            known = [works[name].title for name in dict.fromkeys(outcome.value["same"])]
        else:
            gaps.append(f"the works found were not compared with it ({outcome.reason})")
    verdict = f"none of the {len(found)} closest works tests it, in the model's judgement"
    if known:
        verdict = "the model finds it tested already, in " + "; ".join(f"“{t}”" for t in known)
    elif gaps:
        verdict = f"not checked: {'; '.join(gaps)}"
    closest = [each.title for each in found]
    return {"novelty": verdict, "known": known, "queries": queries, "closest": closest}
