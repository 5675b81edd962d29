"""A review as text, and the report of overrides."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from claimlock.agents.reviewer.model import CHECKER, Review, Weakness
from claimlock.cli.gate_report import indented
from claimlock.cli.terminal import WINDOW, clean, count, paint
from claimlock.core.files import shown
from claimlock.gates.reviews import Overrides
from claimlock.operations.review_page import account, scores_line, work_line

_COLOURS = {"critical": "red", "major": "red", "minor": "yellow"}
_LISTED = 10  # of the checker's warnings


def review_text(review: Review, page: Path | None) -> str:
    """`page` is where a project keeps the readable page."""
    lines = [paint(f"Review of {review.title or review.manuscripts[0].name}", bold=True)]
    lines += _at(scores_line(review), "")
    lines += _section("Summary", [review.summary] if review.summary else [], "  ")
    lines += _section("Strengths", review.strengths)
    lines += ["", paint("Weaknesses", bold=True)]
    warnings = 0
    for number, each in enumerate(review.weaknesses, 1):
        is_warning = each.origin == CHECKER and each.severity == "minor"
        warnings += is_warning
        if not is_warning or warnings <= _LISTED:
            lines += _weakness(number, each, page is not None)
    if warnings > _LISTED:
        more = count(warnings - _LISTED, "more warning")
        lines.append(f"  … and {more} of the checker, which --format html or json lists")
    lines += [] if review.weaknesses else ["  None was found."]
    lines += _section("Questions", review.questions)
    lines += _section("Limitations", review.limitations)
    lines += _section("Prior work that was found", [work_line(each) for each in review.works])
    lines += _section("Not checked", review.not_checked)
    lines += ["", *_at(account(review), "")]
    if page is None:
        lines.append("This is no project, so the review is not kept. --format html gives a page.")
    else:
        lines.append(f"The page is {clean(shown(page))}.")
        if any(each.origin != CHECKER for each in review.weaknesses):
            lines.append("To accept or override each point, run `claimlock approve G6`.")
    return "\n".join(lines)


def _weakness(number: int, weakness: Weakness, is_kept: bool) -> Iterator[str]:
    name = f", point:{weakness.id}" if is_kept and weakness.origin != CHECKER else ""
    severity = paint(weakness.severity, _COLOURS[weakness.severity])
    yield f"{number:>3}. {severity}, {weakness.kind} ({weakness.rule or weakness.origin}{name})"
    works = f" [{', '.join(weakness.prior_work)}]" if weakness.prior_work else ""
    yield from _at(weakness.text + works)
    yield f"     --> {clean(shown(weakness.file))}:{weakness.line}"
    yield from indented(" ".join(weakness.quote.split()), "      | ")
    yield from _at(f"suggestion: {weakness.suggestion}") if weakness.suggestion else ()
    yield from _at(f"closed when: {weakness.criterion}") if weakness.origin != CHECKER else ()


def _at(text: str, first: str = "     ") -> list[str]:
    return textwrap.wrap(
        clean(text), WINDOW, initial_indent=first, subsequent_indent=" " * len(first)
    )


def _section(title: str, texts: Sequence[str], mark: str = "  - ") -> list[str]:
    lines = [line for text in texts for line in _at(text, mark)]
    return ["", paint(title, bold=True), *lines] if lines else []


def overrides_report(rates: Sequence[Overrides], *, as_json: bool) -> str:
    if as_json:
        rows = [{**asdict(each), "rate": each.rate} for each in rates]
        return json.dumps({"schema": 1, "overrides": rows}, indent=1)
    if not rates:
        return "No model has raised a point in this project."
    width = max(len("model"), *(len(each.model) for each in rates))
    lines = [f"{'model':<{width}}  month    accepted  overridden  open  override rate"]
    for each in rates:
        rate = "none decided" if each.rate is None else f"{each.rate:.0%}"
        counts = f"{each.accepted:>8}  {each.overridden:>10}  {each.open:>4}"
        lines.append(clean(f"{each.model:<{width}}  {each.month}  {counts}  {rate:>13}"))
    return "\n".join(lines)
