from collections.abc import Iterator

from claimlock.checks.references import cited_with
from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="error")
def retracted_reference(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """The text cites a work that was retracted or withdrawn.

    Flagged: a stored record with a notice of retraction. If the text is about the retraction,
    set the finding aside with `claimlock baseline`.
    Not flagged: an erratum, a correction, or a retraction that was reversed.
    """
    return cited_with("retracted", paper, trace, "cite another work, or say why this one is cited")
