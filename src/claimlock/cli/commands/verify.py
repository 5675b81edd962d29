"""`claimlock verify`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimlock.cli.options import Output
from claimlock.cli.terminal import clean, count, paint, say, say_json

if TYPE_CHECKING:
    from claimlock.operations.verify import Verified


def command(
    path: Annotated[
        Path, typer.Argument(metavar="[PATH]", help="A project, or a release's folder or zip.")
    ] = Path(),
    heads: Annotated[
        list[str] | None,
        typer.Option("--head", metavar="ENTRY", help="An entry that the ledger must hold."),
    ] = None,
    signer: Annotated[
        str, typer.Option(metavar="SHA256:…", help="The fingerprint that the owner must have.")
    ] = "",
    output: Output = "text",
) -> None:
    """Check a project's ledger or a release for tampering. It needs no network."""
    from claimlock.cli.gate_report import decision_json
    from claimlock.operations.verify import verify

    result = verify(path, heads or (), signer)
    if output == "json":
        document = {
            "ok": not result.faults,
            "faults": result.faults,
            "heads": result.standing.ledger.heads,
            "anonymous": result.anonymous,
            "decisions": [
                {"summary": each.entry.content.summary, **decision_json(each)}
                for each in result.standing.decisions
            ],
        }
        say_json(document)
    else:
        _show(result, pinned=bool(heads or signer))
    raise typer.Exit(int(bool(result.faults)))


def _show(result: "Verified", pinned: bool) -> None:
    from claimlock.cli.commands.signers import policy_text

    standing = result.standing
    if result.anonymous:
        say("An anonymous release has no ledger of decisions. Its README.md lists them unproven.")
    else:
        for each in standing.decisions:
            say(clean(f"{each.entry.content.summary}: {each.decision.by}, {each.how}"))
        for void in (each for each in standing.void if result.files or not each.forged):
            say(clean(f"entry {void.entry.short} does not count: {void.reason}"))
        if standing.policy:
            say(policy_text(standing.policy))
    for fault in result.faults:
        say(f"{paint('fault', 'red', bold=True)}: {clean(fault)}")
    if result.faults:
        return
    entries = len(standing.ledger.entries)
    files = f"{count(result.files, 'file')} and " if result.files else ""
    say(f"{paint('Verified', 'green', bold=True)}: {files}a ledger of {entries:,}.")
    for head in standing.ledger.heads:
        say(f"Head: {head}")
    if entries and not pinned:
        say("A cut-off or rewritten ledger shows only against a head kept elsewhere: use --head.")
