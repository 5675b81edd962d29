"""Arguments that the commands on gates and the ledger share."""

from pathlib import Path
from typing import Annotated

import typer

WHAT = (
    "G1 to G8, G7:SECTION, or a claim, binding, alias, exemption or source by its name"
    " in `claimlock status --all`."
)
What = Annotated[str, typer.Argument(metavar="WHAT", help=WHAT)]
Reason = Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. It is recorded.")]
Key = Annotated[
    Path | None,
    typer.Option("--key", metavar="FILE", help="Sign with this listed SSH key."),
]
OwnerKey = Annotated[
    Path, typer.Option("--key", metavar="FILE", help="An owner's SSH key, to sign the change.")
]
Who = Annotated[str, typer.Option("--as", metavar="NAME", help="Who is at the terminal.")]
