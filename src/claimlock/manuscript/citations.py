"""Numbered citations in formats that keep only their printed form."""

import re
from itertools import pairwise

from claimlock.core.spans import Span
from claimlock.manuscript.run import Run
from claimlock.manuscript.text import CITATION

_NUMBERS = r"[1-9]\d{0,2}(?: ?[,;–−-] ?[1-9]\d{0,2})*"
_BRACKETED = re.compile(rf"\[{_NUMBERS}(?:, (?:pp?\.|[Cc]h\.|[Ss]ec\w*\.?) [\d.–-]+)?\]")
_IN_PARENTHESES = re.compile(rf"(?:(?<=[a-z]{{3}} )|(?<=al\. ))\({_NUMBERS}\)")
_INTERVAL_LEAD = re.compile(r"(?:[\d%=∈]|\b(?:CI|IQR|range|interval))[ :]*$")
_UNIT = re.compile(r"(?:(?<![a-zA-Z])(?:[a-zA-Zµμχη]{1,2}|mol|min|sec|[a-zµμ]{1,2}m))$")


def citation_style(document: str) -> re.Pattern[str]:
    """`(3, 4)` is taken for a citation only where the first uses count upwards in that form."""
    cited = (re.findall(r"\d+", found) for found in _IN_PARENTHESES.findall(document))
    firsts = list(dict.fromkeys(int(number) for numbers in cited for number in numbers))
    rising = sum(0 < b - a < 8 for a, b in pairwise(firsts))
    in_parentheses = rising >= max(10, len(firsts) / 2, len(_BRACKETED.findall(document)))
    return _IN_PARENTHESES if in_parentheses else _BRACKETED


def mark_citations(run: Run, style: re.Pattern[str]) -> Run:
    """Replace `[3]` and `[4–6]` with marks, but not the interval in `5 [3, 8]`."""
    text = run.text()
    marked, at = Run(), 0
    for found in style.finditer(text.plain):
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
