"""Keeps a project's reviews: each whole in a file of its own, and its points in the ledger."""

import json
import re
from pathlib import Path

from claimlock import ledger
from claimlock.agents.reviewer.model import CHECKER, Review, Weakness, review_from_json, review_json
from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes, require_version, write_atomic
from claimlock.core.project import STATE, Project
from claimlock.gates import reviews
from claimlock.gates.authority import judge
from claimlock.gates.proposals import iteration
from claimlock.gates.sources import name_in

FORMAT = 1


def keep_review(project: Project, review: Review) -> None:
    """Put it before the owner at G6. The same review again adds no entry."""
    document = {"format": FORMAT, **review_json(review, project.root)}
    write_atomic(_file(project, review.id), json.dumps(document, indent=1) + "\n")
    read, main = ledger.read(project.root), name_in(review.manuscripts[0], project.root)
    alike = [
        each.id
        for each in reviews.recorded(judge(read))
        if (each.model, each.mode, each.manuscript) == (review.model, review.mode, main)
    ]
    if alike[-1:] == [review.id]:
        return
    raised = [each for each in review.weaknesses if each.origin != CHECKER]
    step = ledger.Content(
        "step",
        f"reviewed {main}" + " adversarially" * (review.mode == "adversarial"),
        iteration(read),
        review=[f"{each.id}: {each.text}" for each in review.weaknesses],
        details={
            "activity": reviews.ACTIVITY,
            "model": review.model,
            "tasks": review.tasks,
            "review": review.id,
            "mode": review.mode,
            "manuscript": main,
            "paper": review.paper,
            "points": {each.id: _point(each, review) for each in raised},
        },
    )
    ledger.append(project.root, step)


def stored_reviews(project: Project) -> list[Review]:
    """Oldest first. One whose file was deleted is left out, though its points stay at G6."""
    names = [each.id for each in reviews.recorded(judge(ledger.read(project.root)))]
    paths = (_file(project, name) for name in reversed(dict.fromkeys(reversed(names))))
    return [_read(path, project) for path in paths if path.stem.isalnum() and path.is_file()]


def _point(weakness: Weakness, review: Review) -> str:
    named = {*weakness.prior_work, *re.findall(r"\bW\d+", weakness.text)}
    works = "".join(f"  {w.id} is “{w.title}” ({w.year})\n" for w in review.works if w.id in named)
    return (
        f"{weakness.text} ({weakness.severity}, {weakness.kind}; by {review.model})\n"
        f"  on “{' '.join(weakness.quote.split())}”\n"
        f"{works}  closed when: {weakness.criterion}"
    )


def _file(project: Project, name: str) -> Path:
    return project.root / STATE / "reviews" / f"{Path(name).name}.json"


def _read(path: Path, project: Project) -> Review:
    try:
        document = json.loads(read_bytes(path, limits.DOCUMENT_BYTES))
        require_version(document.get("format"), FORMAT, path)
        return review_from_json(document, project.root)
    except (ValueError, AttributeError, RecursionError) as error:
        help = "restore it from git, or run `claimlock review` again"
        raise InputError("the stored review is damaged", file=path, help=help) from error
