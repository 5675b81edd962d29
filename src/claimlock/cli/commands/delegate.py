"""`claimlock delegate`"""

from typing import Annotated

import typer

from claimlock.cli.gate_options import OwnerKey
from claimlock.core.errors import InputError


def command(
    gate: Annotated[str, typer.Argument(metavar="GATE", help="G1 to G8, or G7:SECTION.")],
    key: OwnerKey,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="A listed person.")] = None,
    revoke: Annotated[bool, typer.Option("--revoke", help="Take the gate back.")] = False,
) -> None:
    """Let a co-author decide one gate."""
    from claimlock.cli.commands.signers import change
    from claimlock.operations.signers import delegating

    if revoke == (name is not None):
        raise InputError("give either a name or --revoke", help="see `claimlock delegate --help`")
    change(key, delegating(gate, name))
