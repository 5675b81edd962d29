"""`claimlock approve`"""

from typing import Annotated, get_args

import typer

from claimlock.cli.gate_options import WHAT, Key, Reason, Who
from claimlock.core.errors import InputError


def command(
    what: Annotated[str, typer.Argument(metavar="[WHAT]", help=WHAT)] = "",
    edits: Annotated[
        str, typer.Option(metavar="TEXT", help="Approve with edits: say what you changed.")
    ] = "",
    reason: Reason = "",
    kind: Annotated[
        str, typer.Option("--type", metavar="TYPE", help="Correct a claim's type.")
    ] = "",
    taxonomy: Annotated[
        str, typer.Option(metavar="LABEL", help="Correct a claim's taxonomy.")
    ] = "",
    key: Key = None,
    who: Who = "",
) -> None:
    """Approve a gate or a single thing. It needs the owner at a terminal, or a listed key.

    With no WHAT, it takes every open gate in turn at a terminal, and offers to accept risks.
    The groups bindings, aliases, exemptions, sources, points and assumptions name all that wait.
    """
    from claimlock.cli.deciding import run, run_all
    from claimlock.gates.register.model import ClaimType, Taxonomy

    if not what:
        if edits or reason or kind or taxonomy:
            raise InputError("name what this is about", help="as in `claimlock approve G1`")
        run_all(key, who)
        return
    labels: dict[str, str] = {}
    for name, value, known in (("type", kind, ClaimType), ("taxonomy", taxonomy, Taxonomy)):
        if value and value not in get_args(known):
            help = f"use one of {', '.join(get_args(known))}"
            raise InputError(f"`{value}` is no {name}", help=help)
        labels |= {name: value} if value else {}
    run(what, "approve_with_edits" if edits else "approve", edits or reason, key, who, labels)
