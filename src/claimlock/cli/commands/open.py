"""`claimlock open`"""

from contextlib import suppress
from typing import Annotated

import typer

from claimlock.cli.gate_options import Key, Who
from claimlock.cli.options import EvidencePaths, Manuscripts
from claimlock.cli.terminal import clean, say


def command(
    manuscripts: Manuscripts = None,
    evidence: EvidencePaths = None,
    port: Annotated[
        int,
        typer.Option(
            min=0, max=65535, metavar="N", help="Where to listen. Default: any free port."
        ),
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the link in your browser.")] = True,
    key: Key = None,
    who: Who = "",
) -> None:
    """Read the paper beside its evidence in your browser, and decide there.

    Only a desk that was started at a terminal can change or decide anything.
    """
    import threading
    import webbrowser

    from claimlock.web.desk import Desk
    from claimlock.web.server import Server

    say("Checking the paper…", err=True)
    desk = Desk(manuscripts or (), evidence or (), key, who)
    with Server(desk, port) as server, suppress(KeyboardInterrupt):
        say(f"The review desk is at {server.link}")
        if not desk.acts:
            say("It only reads. To decide, the owner runs `claimlock open` at a terminal.")
        elif refusal := desk.seat().get("refusal"):
            say(f"It cannot decide: {clean(refusal)}")
        say(f"{'The link works once. ' * desk.acts}Ctrl-C closes the desk.")
        if browser and desk.acts:  # some browsers hold on until they are closed
            threading.Thread(target=webbrowser.open, args=[server.link], daemon=True).start()
        server.serve_forever()
