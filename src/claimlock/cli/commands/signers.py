"""`claimlock signers`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimlock.cli.gate_options import OwnerKey
from claimlock.cli.terminal import clean, say
from claimlock.core.project import project_at

if TYPE_CHECKING:
    from claimlock.gates.policy import Policy
    from claimlock.operations.signers import Edit

app = typer.Typer()
Name = Annotated[str, typer.Argument(metavar="NAME", help="The person.")]


@app.callback(invoke_without_command=True)
def show(context: typer.Context) -> None:
    """Show or change who may decide. With no subcommand, list them."""
    from claimlock import ledger
    from claimlock.gates.authority import judge

    if context.invoked_subcommand is None:
        say(policy_text(judge(ledger.read(project_at(Path()).root)).policy))


@app.command()
def add(
    name: Name,
    key: OwnerKey,
    public: Annotated[
        Path | None, typer.Argument(metavar="[PUBLIC_KEY]", help="Theirs; yours is found by --key.")
    ] = None,
    owner: Annotated[bool, typer.Option("--owner", help="Let them decide everything.")] = False,
) -> None:
    """List a person, or replace their key. The first is the owner, and needs a terminal."""
    from claimlock.operations.signers import adding

    def edit(policy: "Policy") -> "tuple[Policy, str]":
        return adding(name, public or (None if policy.people else key), owner=owner)(policy)

    change(key, edit)


@app.command()
def remove(name: Name, key: OwnerKey) -> None:
    """Take a person off the list. What they decided before still counts."""
    from claimlock.operations.signers import removing

    change(key, removing(name))


@app.command()
def require(
    key: OwnerKey, off: Annotated[bool, typer.Option("--off", help="Stop requiring.")] = False
) -> None:
    """Count only signed decisions. Unsigned ones, earlier ones too, must be made again."""
    from claimlock.operations.signers import requiring

    change(key, requiring(not off))


def change(key: Path, edit: "Edit") -> None:
    from claimlock.gates.decider import at_terminal
    from claimlock.operations.signers import amend, propose

    project = project_at(Path())
    amendment = propose(project, key, edit)
    if at_terminal() and not typer.confirm(f"Sign “{clean(amendment.summary)}”?"):
        raise typer.Exit(3)
    say(f"Recorded as entry {amend(project, amendment).short}.")
    say(policy_text(amendment.policy))


def policy_text(policy: "Policy | None") -> str:
    from claimlock.gates.signatures import fingerprint

    if policy is None:
        return (
            "No key is listed, so whoever is at a terminal decides."
            " `claimlock signers add NAME --key FILE` lists yours."
        )
    lines = []
    for each in policy.people:
        gates = ", ".join(sorted(g for g, name in policy.delegations.items() if name == each.name))
        role = "owner" if each.owner else f"co-author, for {gates or 'no gate'}"
        lines.append(
            clean(f"{each.name}: {role}; {fingerprint(each.key) if each.key else 'no key'}")
        )
    required = "required" if policy.signatures_required else "not required"
    return "\n".join([*lines, f"Signatures are {required}."])
