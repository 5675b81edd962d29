"""`claimlock sync`"""

from typing import Annotated

import typer

from claimlock.cli.options import DryRun, EvidencePaths, Manuscripts, Yes
from claimlock.cli.terminal import count, interactive, say
from claimlock.core.errors import InputError, WaitingError


def command(
    manuscripts: Manuscripts = None,
    evidence: EvidencePaths = None,
    yes: Yes = False,
    dry_run: DryRun = False,
    bound_only: Annotated[
        bool, typer.Option("--bound-only", help="Leave numbers that claims.lock does not bind.")
    ] = False,
) -> None:
    """Rewrite the numerals that disagree with the evidence, and nothing else."""
    from claimlock.cli.sync_report import plan_text
    from claimlock.operations.check import check
    from claimlock.operations.sync import apply_sync, plan_sync

    report = check(manuscripts or (), evidence or (), baseline=False)
    plan = plan_sync(report, bound_only=bound_only)
    say(plan_text(plan, report))
    changes = plan.changes
    if plan.read_only and not changes:
        raise InputError(
            "Claimlock does not edit Word, PDF or zip files",
            help="make the changes above by hand; or unpack a zip and sync its folder",
        )
    if changes and not dry_run:
        if not yes and not interactive():
            raise WaitingError("nothing was written", help="add --yes to write these changes")
        if not yes:
            bound = [change for change in changes if change.bound]
            mixed = 0 < len(bound) < len(changes)
            choices = "[y]es, the [b]ound ones only, or [n]o" if mixed else "[y/N]"
            question = f"\nWrite {count(len(changes), 'numeral')}? {choices}"
            answer = typer.prompt(question, default="n", show_default=False).strip().lower()
            changes = {"y": changes, "yes": changes, "b": bound}.get(answer, [])
        if not changes:
            raise WaitingError("nothing was written")
        apply_sync(report, changes)
        say(f"\nRewrote {count(len(changes), 'numeral')}.")
    done = not plan.changes or (not dry_run and changes == plan.changes)
    raise typer.Exit(int(not done or bool(plan.by_hand or plan.wording)))
