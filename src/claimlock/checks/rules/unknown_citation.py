from collections.abc import Iterator
from difflib import get_close_matches

from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="error")
def unknown_citation(paper: Paper, trace: Trace) -> Iterator[Finding]:
    r"""The text cites a key that no bibliography defines.

    Flagged: `\cite{okafor1949}` when the bibliography has only `okafor1994`.
    Not flagged: a citation in a comment; any citation, if a bibliography could not be read.
    """
    if paper.cite_keys is None:
        return
    helps: dict[str, str] = {}
    for citation in paper.citations:
        key = citation.name
        if key in paper.cite_keys:
            continue
        if key not in helps:
            close = get_close_matches(key, sorted(paper.cite_keys), 1, 0.8)
            helps[key] = (
                f"did you mean {close[0]}?" if close else "add its entry, or correct the key"
            )
        yield Finding(citation.span, f"the bibliography has no entry {key}", help=helps[key])
