import shlex
from collections.abc import Iterator

from claimlock.checks.lock.artifacts import spec_of
from claimlock.checks.lock.holds import locked
from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="error")
def stale_artifact(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """The data behind a figure or table has changed since it was made.

    Flagged: a figure recorded with `claimlock bind --figure FILE --data FILE` whose data file now
    differs. If the figure has changed too, it may have been made again, and this is a warning.

    Make it again, then record it again in the same way. For a table, use `--table LABEL`. For a
    figure drawn from a spec, `claimlock figure` does both.
    """
    for stale in locked(trace).stale_artifacts:
        kind, name = stale.artifact.kind, stale.artifact.name
        data = [word for file in stale.artifact.data for word in ("--data", file)]
        confirm = f"`{shlex.join(['claimlock', 'bind', f'--{kind}', name, *data])}`"
        first = "if it shows the new data," if stale.remade else "make it again, then"
        help = f"{first} run {confirm}"
        if spec := spec_of(stale.artifact):
            help = f"run `{shlex.join(['claimlock', 'figure', spec])}` to draw it again"
        yield Finding(
            stale.span,
            f"the data of {kind} {name} has changed" + (", and so has it" if stale.remade else ""),
            help=help,
            label=", ".join(stale.changed),
            weight=0.95,
            severity="warning" if stale.remade else None,
        )
