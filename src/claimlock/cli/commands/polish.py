"""`claimlock polish`"""

from typing import TYPE_CHECKING, Annotated

import typer

from claimlock.cli.options import DryRun, EvidencePaths, Manuscripts, Model, Yes
from claimlock.cli.terminal import count, interactive, paint, place, say
from claimlock.core.errors import WaitingError

if TYPE_CHECKING:
    from claimlock.operations.polish import Polish


def command(
    manuscripts: Manuscripts = None,
    evidence: EvidencePaths = None,
    model: Model = None,
    sections: Annotated[
        list[str] | None,
        typer.Option("--section", metavar="HEADING", help="Only under a heading with these words."),
    ] = None,
    yes: Yes = False,
    dry_run: DryRun = False,
) -> None:
    """Improve the wording in place. An edit that changes a claim is shown, and never applied."""
    from claimlock.cli.asking import runner_for, waiting_for_assistant
    from claimlock.operations.inputs import find_inputs
    from claimlock.operations.polish import apply_polish, plan_polish

    runner = runner_for(find_inputs(manuscripts or (), evidence or (), None).project, model)
    with waiting_for_assistant():
        plan = plan_polish(runner, manuscripts or (), evidence or (), sections=sections or ())
    say(_plan_text(plan))
    if dry_run:
        return
    if plan.edits and not yes:
        if not interactive():
            raise WaitingError(
                "nothing was written", help="add --yes to write the edits that passed"
            )
        if not typer.confirm(f"\nWrite {count(len(plan.edits), 'edit')}?"):
            raise WaitingError("nothing was written")
    apply_polish(plan)
    if plan.edits:
        say(f"Wrote {count(len(plan.edits), 'edit')}.")
    if plan.held:
        raise WaitingError(
            f"{count(len(plan.held), 'edit')} held back for the owner",
            help="make by hand any that you mean; the rest need nothing",
        )
    raise typer.Exit(int(bool(plan.unanswered)))


def _plan_text(plan: "Polish") -> str:
    from claimlock.cli.drift_report import reasons, wordings

    lines = []
    for edit in (*plan.edits, *plan.held):
        span = edit.sentence.span
        verdict = ("held back", "red") if edit in plan.held else ("keeps its claim", "green")
        lines.append(f"{paint(*verdict, bold=True)}: {place(span)}")
        lines += wordings(" ".join(span.text.split()), " ".join(edit.source.split()))
        lines += [*(f"  {line}" for line in reasons(plan.held.get(edit, []))), ""]
    lines.append(
        f"{count(plan.sentences, 'sentence')}: {count(len(plan.edits), 'edit')} passed the lock,"
        f" {len(plan.held)} held back."
    )
    for number, what in (
        (plan.untouchable, "Left alone, since their mark-up cannot be put back safely"),
        (plan.malformed, "Dropped, since the edit broke the mark-up"),
        (plan.unanswered, "Not polished, since the model gave no usable answer"),
    ):
        lines += [f"{what}: {number}."] if number else []
    if plan.model == "none":
        lines.append("Only stock padding was cut. For more, pass --model.")
    return "\n".join(lines)
