"""`claimlock write`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimlock.cli.options import MODELS, Dollars, Folder, Model, Tokens
from claimlock.cli.plan_report import show_admission
from claimlock.cli.terminal import clean, count, paint, say
from claimlock.core.files import shown
from claimlock.core.project import project_at

if TYPE_CHECKING:
    from claimlock.operations.write import Written


def command(
    folder: Folder = Path(),
    model: Model = None,
    run_ahead: Annotated[
        bool, typer.Option("--run-ahead", help="Go past open gates, and end with a draft.")
    ] = False,
    latex: Annotated[bool, typer.Option("--latex", help="Write LaTeX, not Markdown.")] = False,
    tokens: Tokens = None,
    dollars: Dollars = None,
) -> None:
    """Write a checked paper from a brief, results and sources.

    It reads brief.md, results/ and sources.bib, and writes paper/ and build/paper.pdf.
    With a model, a brief of one line is first grown into a proposal, a plan and experiments.
    It stops at each gate: at a terminal it asks the owner, and otherwise it exits 3.
    """
    from claimlock.cli.asking import runner_for, waiting_for_assistant
    from claimlock.cli.deciding import stop_at
    from claimlock.cli.gate_report import next_line
    from claimlock.gates.model import GATES
    from claimlock.operations.write import write
    from claimlock.tasks import NONE, Budget

    project = project_at(folder)
    runner = runner_for(project, model, Budget(tokens, dollars))
    with waiting_for_assistant():
        at_gates = None if run_ahead else stop_at
        written = write(project, runner, latex=latex, on_stage=show_stage, at_gates=at_gates)
    if runner.answerer is not NONE:
        counts = written.counts
        say(
            f"Sentences by {clean(runner.answerer.name)}: {counts['accepted']} accepted"
            f" ({counts['unchanged']} as in the plain draft), {counts['repaired']} repaired,"
            f" {counts['replaced']} replaced, {counts['removed']} removed"
            + f"; {runner.spent}"
            * (runner.answerer.name != "assistant")
        )
    elif model is None:
        say(f"Written by plain code. For a model's prose, pass --model with one of: {MODELS}.")
    show_written(written)
    state = written.status if run_ahead else stop_at(written.status, tuple(GATES))
    say(next_line(state))


def show_stage(stage: str) -> None:
    say(clean(stage if stage.startswith(" ") else f"{stage}…"), err=True)


def show_written(written: "Written") -> bool:
    """Print what the owner must look at. False if the check found a fault other than a TBD."""
    from claimlock.cli.text_report import report_text

    if written.admission:
        show_admission(written.admission)
    for item in written.audit.conflicts:
        place = f" (brief.md:{item.line})" if item.line else ""
        say(f"{paint('conflict', 'yellow', bold=True)}: {clean(item.what)}{place}")
    for needed in written.open_items:
        say(f"{paint('TBD', 'yellow', bold=True)}: {clean(needed)}")
    for skipped in written.report.not_checked:
        where = f"{shown(skipped.file)}: " if skipped.file else ""
        say(f"not checked: {clean(where + skipped.reason)}")
    for note in (*written.built.notes, *written.built.faults):
        say(f"note: {clean(note)}")
    report = written.report
    faults = [f for f in report.findings if f.severity == "error" and "placeholder" not in f.rule]
    if faults:
        say(report_text(report))
    statuses = [verdict.status for verdict in report.numbers]
    unbacked = len(statuses) - statuses.count("traced") - statuses.count("exempt")
    say(
        f"Wrote {clean(shown(written.manuscript))}: {count(statuses.count('traced'), 'number')}"
        f" traced, {unbacked} not, {count(len(written.open_items), 'TBD')}"
    )
    say(f"The audit, the blueprint and each sentence's fate are in {clean(shown(written.records))}")
    pages = count(written.built.pages, "page")
    say(f"Built {clean(shown(written.built.pdf))} ({pages}), marked as an unapproved draft")
    return not faults
