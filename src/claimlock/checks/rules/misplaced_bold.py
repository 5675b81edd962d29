import re
from collections.abc import Iterator

from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.checks.tracer.cells import Entry, read_entries
from claimlock.checks.tracer.labels import polarity
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper, PaperTable

_OTHER_MEANING = re.compile(
    r"(?i)bold.{0,80}(?:signif|p ?<|within|our\b|default|select|chosen)|signif.{0,60}bold"
)


@rule(severity="warning")
def misplaced_bold(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """A bold cell is not the best of its column, nor of its row or block of rows.

    Which way is best comes from an arrow or the measure's name in the header; failing that, a cell
    at either extreme passes. Tables whose caption gives bold another meaning are left alone.
    """
    for table in paper.tables:
        if _OTHER_MEANING.search(table.caption):
            continue
        entries = [entry for entry in read_entries(table) if not entry.excuse and not entry.part]
        bold = [entry for entry in entries if _is_bold(table, entry)]
        # Bold marks each row's best only if most rows have some.
        by_row = len({e.row for e in bold}) > 0.7 * len({e.row for e in entries}) > 1
        for entry in bold:
            column = [other for other in entries if other.column == entry.column]
            lines = [column, *([o for o in column if stub in o.stubs] for stub in entry.stubs)]
            lines += [[other for other in entries if other.row == entry.row]] * by_row
            lines = [line for line in lines if len(line) > 1]
            in_blocks = (
                len({o.reading.numeral.value for o in column if o in bold}) > 1 and not by_row
            )
            ahead = [_ahead(table, entry, line) for line in lines]
            if ahead and all(ahead) and not in_blocks and (best := ahead[0]):
                numeral, leader = entry.reading.numeral, best.reading.numeral
                yield Finding(
                    numeral.span,
                    f"{numeral.written} is bold, but {leader.written} in its column is better",
                    "move the bold, or say in the caption what it marks",
                    " ".join(best.stubs),
                    weight=0.85,
                )


def _is_bold(table: PaperTable, entry: Entry) -> bool:
    return table.rows[entry.row][entry.column].bold


def _ahead(table: PaperTable, entry: Entry, line: list[Entry]) -> Entry | None:
    """The cell that beats this one, if any surely does. An oracle or upper bound does not count."""
    line = [o for o in line if not re.search(r"(?i)oracle|upper|human|ceiling", " ".join(o.stubs))]
    title = " ".join((*entry.headers, *entry.stubs[-1:]))
    sign = ("↑" in title) - ("↓" in title) or polarity(" ".join(entry.headers)) or polarity(title)
    value = entry.reading.numeral.value
    above = [other for other in line if other.reading.numeral.value > value]
    below = [other for other in line if other.reading.numeral.value < value]
    better = above if sign > 0 else below if sign < 0 else above if below else []
    return max(better, key=lambda other: (sign or 1) * other.reading.numeral.value, default=None)
