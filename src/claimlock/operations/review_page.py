"""A review as one HTML page, which needs no other file and runs no script."""

from collections import Counter
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from claimlock.agents.reviewer.model import Review, Work, review_json
from claimlock.core.files import inside, write_atomic
from claimlock.core.project import Project


def save_page(project: Project, review: Review) -> Path:
    path = inside(project.root, project.root / "build" / "review.html")
    write_atomic(path, review_page(review, project.root))
    return path


def review_page(review: Review, base: Path) -> str:
    loader = PackageLoader("claimlock.agents.reviewer", ".")
    templates = Environment(loader=loader, undefined=StrictUndefined, autoescape=True)
    page = templates.get_template("page.html").render(
        review_json(review, base),
        verdict=scores_line(review),
        account=account(review),
        prior={work.id: work_line(work) for work in review.works},
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()  # whatever a shell's encoding is


def scores_line(review: Review) -> str:
    if review.model == "none":
        return "By the checker alone, so there is no score. --model adds a reviewer."
    by = f"Written by the model {review.model}"
    if (given := review.scores) is None:
        why = "an adversarial review has no score" if review.mode == "adversarial" else "unscored"
        return f"{by}; {why}."
    return (
        f"{by}. Recommendation: {given.recommendation}. Overall {given.overall}/10, soundness"
        f" {given.soundness}/4, presentation {given.presentation}/4, contribution"
        f" {given.contribution}/4, confidence {given.confidence}/5."
    )


def work_line(work: Work) -> str:
    who = work.authors[0] + " and others" * (len(work.authors) > 1) if work.authors else ""
    said = ", ".join(filter(None, (who, str(work.year or ""), work.link)))
    return f"{work.id}: {work.title} ({said}; {'cited' if work.cited else 'not cited'})"


def account(review: Review) -> str:
    """What code did with the model's statements."""
    if review.model == "none":
        return ""
    causes = Counter(each.cause for each in review.dropped)
    refuted = causes.pop("refuted", 0)
    said = [
        f"Code checked the quotes, numbers and prior work in {review.statements} statements, and"
        f" refused {causes.total()}. Whether a judgement is right is not checked.",
        f"Weaknesses that a second reading refuted: {refuted}." if refuted else "",
        f"The paper was read in {review.parts} parts, to fit the model." * (review.parts > 1),
        f"The search left out work after {review.cutoff}." if review.works else "",
    ]
    return " ".join(filter(None, said))
