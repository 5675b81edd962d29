from collections.abc import Iterator
from pathlib import PurePosixPath

from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Figure, Paper


@rule(severity="error")
def missing_figure(paper: Paper, trace: Trace) -> Iterator[Finding]:
    r"""The paper includes a picture whose file does not exist.

    Flagged: `\includegraphics{plots/loss}` with no such file, under any usual ending or any
    folder of `\graphicspath`. When a paper has none of its several pictures, or a folder none of
    its own, they were probably kept elsewhere: that is one warning.
    """
    groups: dict[PurePosixPath, list[Figure]] = {}
    any_found = any(figure.path for figure in paper.figures)
    for figure in paper.figures:
        groups.setdefault(PurePosixPath(figure.name if any_found else "").parent, []).append(figure)
    for figures in groups.values():
        missing = [figure for figure in figures if figure.path is None]
        names = list(dict.fromkeys(figure.name for figure in missing))
        if len(names) > 1 and len(missing) == len(figures):
            yield Finding(
                missing[0].span,
                f"{len(names)} figure files do not exist: {', '.join(names[:3])}"
                + (" and others" if len(names) > 3 else ""),
                help="make the figures, or copy them beside the manuscript",
                weight=0.3,
                severity="warning",
            )
            continue
        for figure in missing:
            message = f"the figure file {figure.name} does not exist"
            yield Finding(figure.span, message, help="add the file, or correct its name")
