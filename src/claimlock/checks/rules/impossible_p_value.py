import re
from collections.abc import Iterator

from claimlock.checks.registry import rule
from claimlock.checks.statistics import NUMBER, p_values_of_tests, read_number, texts_of
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper, PaperTable
from claimlock.manuscript.text import Text

# A bare p is also a dimension, a norm, a pressure and phosphorus, so it needs more to go on.
_STATED = re.compile(
    rf"(?<![\w^])[pP](?P<named>[- ]?values?)?(?: ?[=<>≤≥] ?|(?(named) (?:of|was|is) |(?!)))"
    rf"(?P<p>{NUMBER})(?=$|[;)\]]|[.,](?!\d)|(?(named) (?![%×x·*]|per ?cent|10)|(?!)))"
)
_TRANSFORMED = re.compile(r"\b(?:log\w*|ln|lg|number of|sum of)[ (_]*$|Δ$", re.IGNORECASE)
_SIGNIFICANCE = re.compile(r"\b(?:in|non-?)?significan", re.IGNORECASE)
_HEADER = re.compile(r"(?:adj(?:usted|\.) )?p[- ]?values?\W*", re.IGNORECASE)


@rule(severity="error")
def impossible_p_value(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """A p-value is below 0 or above 1.

    Flagged: "t(61) = -3.12, p = -.12"; "a p-value of 1.3"; such a cell under "p-value".

    Not flagged: a p that is something else, as in "phosphorus (P = 7.4 mg/kg)" or "p = 2".
    """
    places = [(text, at) for text in texts_of(paper) for at in _stated(text.plain)]
    places += [place for table in paper.tables for place in _cells(table)]
    for text, (start, end) in places:
        value, _ = read_number(text.plain[start:end])
        if value < 0 or value > 1:
            yield Finding(
                text.span(start, end),
                f"a p-value lies between 0 and 1, and the paper says {text.plain[start:end]}",
                help="copy the value again from the test's output",
                weight=0.9,
            )


def _stated(plain: str) -> list[tuple[int, int]]:
    found = set(p_values_of_tests(plain))
    for match in _STATED.finditer(plain):
        before = plain[max(match.start() - 80, 0) : match.start()]
        value, step = read_number(match["p"])
        typed_as_p = re.fullmatch(r"[-−–] ?\.\d+", match["p"])
        tested = match[0][0] == "p" and abs(value) < 2 and _SIGNIFICANCE.search(before)
        if (
            step < 1
            and (match["named"] or typed_as_p or tested)
            and not _TRANSFORMED.search(before)
        ):
            found.add(match.span("p"))
    return sorted(found)


def _cells(table: PaperTable) -> Iterator[tuple[Text, tuple[int, int]]]:
    for column in zip(*table.rows, strict=True):
        heads, body = column[: table.header_rows], column[table.header_rows :]
        if not heads or not _HEADER.fullmatch(heads[-1].text.plain):
            continue
        numbers = [
            (cell.text, match)
            for cell in dict.fromkeys(body)
            if (match := re.fullmatch(rf"[<>≤≥]? ?({NUMBER})\**", cell.text.plain))
        ]
        # If many are out of range, the column is scaled or holds logarithms.
        if sum(0 <= read_number(match[1])[0] <= 1 for _, match in numbers) * 3 >= len(numbers) * 2:
            yield from ((text, match.span(1)) for text, match in numbers)
