from collections.abc import Iterator
from difflib import get_close_matches

from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper

# Packages and classes define these.
_BUILT_IN = {"lastpage", "totpages", "firstpage", "lastbibitem", "verylastpage"}


@rule(severity="error")
def broken_reference(paper: Paper, trace: Trace) -> Iterator[Finding]:
    r"""A cross-reference names a label that the paper does not define.

    Flagged: `\ref{tab:mian}` when the table is `tab:main`; `@fig-loss` with no such figure.
    It is only a note if a part that may hold the label, such as an included file, was not read.
    """
    labels = {label.name for label in paper.labels}
    for reference in paper.references:
        name = reference.name
        if name in labels or name.lower() in _BUILT_IN:
            continue
        if not paper.all_labels_known:
            message = f"the label {name} is in none of the files that were read"
            yield Finding(reference.span, message, help="see that it is defined", severity="note")
            continue
        close = get_close_matches(name, sorted(labels), 1, 0.8)
        help = f"did you mean {close[0]}?" if close else "add the label, or correct its name"
        yield Finding(reference.span, f"nothing has the label {name}", help=help)
