from collections.abc import Iterator

from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.core.spans import Span
from claimlock.manuscript.model import Paper


@rule(severity="warning")
def duplicate_label(paper: Paper, trace: Trace) -> Iterator[Finding]:
    r"""A reference names a label that is defined twice, so it may point to the wrong place.

    Flagged: two tables with `\label{tab:main}`, and a `\ref{tab:main}`.
    Not flagged: a repeated label that nothing refers to.
    """
    used = {reference.name for reference in paper.references}
    first: dict[str, Span] = {}
    for label in paper.labels:
        earlier = first.setdefault(label.name, label.span)
        if label.name in used and earlier != label.span:
            yield Finding(
                label.span,
                f"the label {label.name} is defined twice",
                help="rename one of them",
                label=f"first in {earlier.source.path.name}, line {earlier.line}",
            )
