import re
from collections.abc import Iterator
from itertools import pairwise

from claimlock.checks.numerals import find_numerals
from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.checks.tracer.reading import read_numerals
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper

_SAYS_INTERVAL = re.compile(r"(?i)\b(?:CI|CrI|HDI|IQR|interval|interquartile)\b")


@rule(severity="error")
def outside_interval(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """An estimate lies outside the interval that follows it.

    Flagged: "a median of 0.60 [IQR 0.64-0.75]". Brackets that nothing calls an interval give a
    warning. This needs no result files.
    """
    texts = [(passage.text, "") for passage in paper.passages if passage.kind != "equation"]
    for table in paper.tables:
        heading = " ".join([table.caption, *(cell.text.plain for cell in table.rows[0])])
        texts += [
            (cell.text, heading) for cell in dict.fromkeys(c for row in table.rows for c in row)
        ]
    for text, heading in texts:
        if not re.search(r"\d.{0,40}(?:[(\[]|CI|IQR)", text.plain):
            continue
        readings = read_numerals(find_numerals(text))
        for low, high in pairwise(readings):
            head = low.head
            if head is None or (low.role, high.role) != ("low", "high") or low.unit != head.unit:
                continue
            ends = sorted((low.numeral.value, high.numeral.value))
            slack = (head.numeral.step + low.numeral.step) / 2
            if ends[0] - slack <= head.numeral.value <= ends[1] + slack:
                continue
            said = _SAYS_INTERVAL.search(text.plain + " " + heading)
            if said or head.numeral.step == low.numeral.step == high.numeral.step < 1:
                interval = f"{low.numeral.written} to {high.numeral.written}"
                yield Finding(
                    head.numeral.span,
                    f"{head.numeral.written} lies outside its own interval, {interval}",
                    "check the estimate, both ends and their signs",
                    weight=0.9,
                    severity="error" if said else "warning",
                )
