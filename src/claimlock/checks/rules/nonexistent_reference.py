from collections.abc import Iterator

from claimlock.checks.references import cited_with
from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="warning")
def nonexistent_reference(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """Every service answered, and none has the cited work.

    Flagged: an article that no service knows; an unknown work whose DOI is not registered.
    Not flagged: a book or web page; absence from a local index; a search that an outage cut short.
    """
    return cited_with("not_found", paper, trace, "find the work and give its DOI, or drop it")
