"""`claimlock check`"""

import json
import time
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from claimlock.cli.options import EvidencePaths, Manuscripts
from claimlock.cli.terminal import describe_error, interactive, say
from claimlock.core.errors import ClaimlockError, InputError

if TYPE_CHECKING:
    from claimlock.operations.check import Report


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    HTML = "html"


def command(
    manuscripts: Manuscripts = None,
    evidence: EvidencePaths = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    output: Annotated[Format, typer.Option("--format", help="How to report.")] = Format.TEXT,
    everything: Annotated[bool, typer.Option("--all", help="List every finding.")] = False,
    baseline: Annotated[bool, typer.Option(help="Set aside the baseline's findings.")] = True,
    again: Annotated[bool, typer.Option("--watch", help="Check again on each change.")] = False,
) -> None:
    """Check a paper's numbers, comparisons and references. Changes no file."""
    if not again:
        from claimlock.operations.check import check

        report = check(manuscripts or (), evidence or (), strict=strict, baseline=baseline)
        say(_render(report, output, everything))
        raise typer.Exit(int(report.failed))
    if output is not Format.TEXT:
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


def _render(report: "Report", output: Format, everything: bool) -> str:
    if output is Format.JSON:
        from claimlock.cli.json_report import report_json

        return json.dumps(report_json(report))
    if output is Format.SARIF:
        from claimlock.cli.sarif_report import report_sarif

        return json.dumps(report_sarif(report), indent=1)
    if output is Format.HTML:
        from claimlock.web.page import report_html

        return report_html(report)
    from claimlock.cli.text_report import report_text

    return report_text(report, everything=everything)
