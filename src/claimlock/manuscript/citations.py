"""Numbered citations in formats that keep only their printed form."""

import re

from claimlock.core.spans import Span
from claimlock.manuscript.run import Run
from claimlock.manuscript.text import CITATION

_NUMBERS = r"[1-9]\d{0,2}(?: ?[,;–−-] ?[1-9]\d{0,2})*"
_BRACKETED = re.compile(rf"\[{_NUMBERS}\]")
_INTERVAL_LEAD = re.compile(r"(?:[\d%=∈]|\b(?:CI|IQR|range|interval))[ :]*$")
_UNIT = re.compile(r"(?:\b(?:[a-zA-Zµμχη]{1,2}|mol|min|sec|[a-zµμ]{1,2}m))$")


def mark_citations(run: Run) -> Run:
    """Replace `[3]` and `[4–6]` with marks, but not the interval in `5 [3, 8]`."""
    text = run.text()
    marked, at = Run(), 0
    for found in _BRACKETED.finditer(text.plain):
        before = text.plain[max(found.start() - 12, 0) : found.start()]
        if len(re.findall(r"\d+", found[0])) == 2 and _INTERVAL_LEAD.search(before):
            continue
        _copy(run, at, found.start(), marked)
        marked.mark(CITATION, text.span(*found.span()))
        at = found.end()
    if not at:
        return run
    _copy(run, at, len(text.plain), marked)
    return marked


def _copy(run: Run, start: int, end: int, into: Run) -> None:
    into.notes += [(into.length + at - start, note) for at, note in run.notes if start <= at < end]
    into.append(run.text().slice(start, end))


def raise_script(run: Run, inner: Run, span: Span) -> None:
    """Raised digits are a citation after a word or a stop, and a power after a number or unit."""
    before = run.tail()
    numbers = re.fullmatch(rf"{_NUMBERS},?", inner.plain)
    if numbers and not (run.last.isdigit() or (inner.plain in "234" and _UNIT.search(before))):
        run.mark(CITATION, span)
    else:
        run.superscript(inner, span)
