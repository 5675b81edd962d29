from collections.abc import Iterator

from claimlock.checks.references import cited_with
from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="error")
def miscited_reference(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """A cited entry disagrees with the stored record of its work.

    Flagged: an entry that says Marta Nyberg where the record says Mikael Nyberg.
    Not flagged: M. Nyberg; an entry that `claimlock refs verify` has not looked up.
    """
    return cited_with("miscited", paper, trace, "`claimlock refs verify {file}` shows the fix")
