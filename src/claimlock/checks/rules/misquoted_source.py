from collections.abc import Iterator

from claimlock.checks.citing.quotations import check_quotations
from claimlock.checks.citing.sources import pdfs_at_hand
from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="warning")
def misquoted_source(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """The text quotes words that are not in the source it cites.

    Flagged: a quotation of four words or more that the source's PDF in `sources/` does not hold.
    Not flagged: a change of case or punctuation; words left out with … or put in with [ ]; any
    quotation from a source with no PDF. `claimlock support` lists those as not checked.
    """
    text_of = pdfs_at_hand(paper)
    for each in check_quotations(paper, text_of) if text_of else ():
        if each.status == "missing":
            yield Finding(
                each.span,
                f"these words are not in {' or '.join(each.keys)}",
                help="quote the source exactly, or drop the quotation marks",
                label=f"p. {each.excerpt.page}: {each.excerpt.text}" if each.excerpt else "",
            )
