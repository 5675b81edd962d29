from collections.abc import Iterator

from claimlock.checks.citing.numbers import check_numbers
from claimlock.checks.citing.sources import pdfs_at_hand
from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="warning")
def number_not_in_source(paper: Paper, trace: Trace) -> Iterator[Finding]:
    r"""The text attributes a number to a source that does not have it.

    Flagged: "\citet{a} report 91.2%" when no number in `sources/a.pdf` rounds to 91.2 or 0.912.
    Not flagged: a sentence that cites any source with no PDF. `claimlock support` lists its
    numbers as not checked.
    """
    text_of = pdfs_at_hand(paper)
    for each in check_numbers(trace, text_of) if text_of else ():
        if each.status == "missing":
            yield Finding(
                each.span,
                f"{each.written} is not in the text of {' or '.join(each.keys)}",
                help="correct it; if it was worked out, or read from a figure, say so",
                label=f"p. {each.excerpt.page}: {each.excerpt.text}" if each.excerpt else "",
            )
