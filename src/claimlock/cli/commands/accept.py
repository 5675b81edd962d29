"""`claimlock accept`"""

from typing import Annotated

import typer

from claimlock.cli.gate_options import Key, Reason, Who


def command(
    risk: Annotated[
        str, typer.Argument(metavar="RISK", help="As `claimlock status` names it, or its kind.")
    ],
    reason: Reason = "",
    key: Key = None,
    who: Who = "",
) -> None:
    """Accept a named risk, so that it blocks no gate. The release lists it with your reason.

    It also accepts a point of a review, which needs no reason.
    """
    from claimlock.cli.deciding import run

    run(risk, "accept_risk", reason, key, who, {})
