"""`claimlock bind`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from claimlock.cli.options import EvidencePaths
from claimlock.core.errors import InputError


def command(
    location: Annotated[
        str,
        typer.Argument(
            metavar="[FILE[:LINE]]", help="Select by place. LINE may be LINE:COLUMN or LINE-LINE."
        ),
    ] = "",
    to: Annotated[str | None, Option(metavar="BINDING", help="Bind one number to this.")] = None,
    exempt: Annotated[
        str | None, Option(metavar="REASON", help="Exempt one number, or all doubtful selected.")
    ] = None,
    traced: Annotated[bool, Option("--traced", help="Bind every traced number.")] = False,
    model: Annotated[
        str | None, Option(metavar="M", help="Let this model propose bindings.")
    ] = None,
    accept: Annotated[bool, Option("--accept", help="Accept a model's proposals.")] = False,
    reject: Annotated[bool, Option("--reject", help="Reject a model's proposals.")] = False,
    remove: Annotated[bool, Option("--remove", help="Forget what the selected had.")] = False,
    prune: Annotated[bool, Option("--prune", help="Forget entries that fit no number.")] = False,
    section: Annotated[str, Option(metavar="HEADING", help="Select by section.")] = "",
    table: Annotated[str, Option(metavar="LABEL", help="Select by table label or caption.")] = "",
    reason: Annotated[
        str, Option("--with-reason", metavar="TEXT", help="Select by the report's reason.")
    ] = "",
    pattern: Annotated[str, Option(metavar="REGEX", help="Select numerals that it covers.")] = "",
    figure: Annotated[Path | None, Option(metavar="FILE", help="Record a figure's data.")] = None,
    data: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A data file of --figure or --table.")
    ] = None,
    manuscript: Annotated[
        list[Path] | None,
        Option("--manuscript", metavar="PATH", help="A main file. Default: the project's."),
    ] = None,
    evidence: EvidencePaths = None,
) -> None:
    """Tie numbers to their evidence in claims.lock.

    With none of --to, --exempt, --traced, --model, --accept, --reject, --remove, --prune and
    --figure, it asks you about each doubtful number in turn.
    """
    from claimlock.cli import bind_actions as act
    from claimlock.operations.select import Selection

    asked = {
        "--to": to is not None,
        "--exempt": exempt is not None,
        "--traced": traced,
        "--model": model is not None,
        "--accept": accept,
        "--reject": reject,
        "--remove": remove,
        "--prune": prune,
        "--figure" if figure else "--data": bool(figure or data),
    }
    actions = [name for name, given in asked.items() if given]
    if len(actions) > 1:
        raise InputError(
            f"{actions[0]} and {actions[1]} do not go together", help="run one at a time"
        )
    selection = Selection(location, section, table, reason, pattern)
    if selection == Selection() and actions in (["--to"], ["--exempt"], ["--remove"]):
        raise InputError(
            f"{actions[0]} needs to know which numbers",
            help="give FILE:LINE, or one of --section, --table, --with-reason and --pattern",
        )
    if data and not (figure or table):
        raise InputError("--data needs to know what shows it", help="add --figure or --table")

    report = act.check_for(selection, manuscript or [], evidence or [])
    if to is not None:
        act.bind(report, selection, to)
    elif exempt is not None:
        act.exempt(report, selection, exempt)
    elif traced:
        act.lock_traced(report, selection)
    elif model is not None:
        act.propose(report, selection, model)
    elif accept or reject:
        act.decide(report, selection, accept=accept)
    elif remove or prune:
        act.forget(report, selection if remove else None)
    elif figure or data:
        act.record_data(report, figure or table, data or [])
    else:
        act.ask(report, selection)
