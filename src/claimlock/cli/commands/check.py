"""`claimlock check`"""

import json
import time
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from claimlock.cli.options import EvidencePaths, Manuscripts
from claimlock.cli.terminal import describe_error, interactive, say
from claimlock.core.errors import ClaimlockError, InputError

if TYPE_CHECKING:
    from claimlock.operations.check import Report


def command(
    manuscripts: Manuscripts = None,
    evidence: EvidencePaths = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    output: Annotated[
        Literal["text", "json", "sarif", "html"], typer.Option("--format", help="How to report.")
    ] = "text",
    everything: Annotated[bool, typer.Option("--all", help="List every finding.")] = False,
    baseline: Annotated[bool, typer.Option(help="Set aside the baseline's findings.")] = True,
    again: Annotated[bool, typer.Option("--watch", help="Check again on each change.")] = False,
) -> None:
    """Check a paper's numbers, comparisons and references. It changes no file."""
    if not again:
        from claimlock.operations.check import check

        report = check(manuscripts or (), evidence or (), strict=strict, baseline=baseline)
        say(_render(report, output, everything))
        raise typer.Exit(int(report.failed))
    if output != "text":
        raise InputError("--watch reports as text only", help="leave out --format")
    from claimlock.operations.watch import watch

    for outcome in watch(manuscripts or (), evidence or (), strict=strict, baseline=baseline):
        if interactive():
            typer.echo("\033[2J\033[H", nl=False)
        if isinstance(outcome, ClaimlockError):
            say(describe_error(outcome))
        else:
            say(_render(outcome, output, everything))
        say(f"\nChecked at {time.strftime('%X')}. Watching for changes; Ctrl-C ends.\n")


def _render(report: "Report", output: str, everything: bool) -> str:
    if output == "json":
        from claimlock.cli.json_report import report_json

        return json.dumps(report_json(report))
    if output == "sarif":
        from claimlock.cli.sarif_report import report_sarif

        return json.dumps(report_sarif(report), indent=1)
    if output == "html":
        from claimlock.web.page import report_html

        return report_html(report)
    from claimlock.cli.text_report import report_text

    return report_text(report, everything=everything)
