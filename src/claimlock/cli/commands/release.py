"""`claimlock release`"""

from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.gate_options import Key, Who
from claimlock.cli.options import Folder
from claimlock.cli.terminal import clean, count, say
from claimlock.core.files import shown
from claimlock.core.project import project_at


def command(
    folder: Folder = Path(),
    anonymous: Annotated[
        bool, typer.Option("--anonymous", help="Leave out names, paths and reviews.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="DIR", help="Where to put it. Default: build/release."
        ),
    ] = None,
    results: Annotated[bool, typer.Option(help="Include the result files that are used.")] = True,
    key: Key = None,
    who: Who = "",
) -> None:
    """Make the final PDF and a bundle that anyone can verify. Every gate must be approved."""
    from claimlock.cli.deciding import decider_of
    from claimlock.gates.decider import at_terminal, require_right
    from claimlock.operations import release
    from claimlock.operations.status import status

    project = project_at(folder)
    state = status(project)
    if state.first_open is None:  # otherwise `prepare` says which gate is open
        decider = decider_of(project, key, who)
        require_right(state.now.standing.policy, decider, "the release")
    target = output or release.default_folder(project.root, anonymous)
    release.require_replaceable(target)
    prepared = release.prepare(state, anonymous=anonymous, results=results)
    record, place = prepared.record, clean(shown(target))
    say(f"{clean(record['title'])}: {count(prepared.pages, 'page')}")
    say(
        f"  {count(len(record['claims']), 'claim')}, {count(len(record['risks']), 'accepted risk')}"
    )
    if not anonymous:
        included = f"{count(len(record['results']), 'result file')}, " if results else ""
        say(f"  with the sources, {included}and the ledger, which quotes earlier wordings")
    for note in prepared.notes:
        say(f"  note: {clean(note)}")
    if at_terminal() and not typer.confirm(f"Release it to {place}?"):
        raise typer.Exit(3)
    entry = release.release(prepared, target, decider)
    say(f"Released {place}/paper.pdf. Publish its head apart from it, so that anyone can run:")
    say(f"  claimlock verify {place} --head {entry.id}")
