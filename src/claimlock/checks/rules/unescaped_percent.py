from collections.abc import Iterator

from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="error")
def unescaped_percent(paper: Paper, trace: Trace) -> Iterator[Finding]:
    r"""A percent sign after a number starts a LaTeX comment, which hides the rest of its line.

    Flagged: `improves by 12.8% over the baseline`.
    Not flagged: `12.8\%`; a `%` that ends its line; a comment after a setting or a year.
    """
    for span in paper.percent_comments:
        hidden = span.source.line_text(span.line)[span.column :].strip()
        shown = hidden if len(hidden) <= 50 else f"{hidden[:50]}…"
        yield Finding(
            span,
            f'this % starts a comment, so the paper loses it and "{shown}"',
            help="write \\%, or put a space before a comment that you mean",
            weight=0.9,
        )
