"""`claimlock check`"""

import json
from enum import StrEnum
from typing import Annotated

import typer

from claimlock.cli.options import EvidencePaths, Manuscripts
from claimlock.cli.terminal import say


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"


def command(
    manuscripts: Manuscripts = None,
    evidence: EvidencePaths = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    output: Annotated[Format, typer.Option("--format", help="How to report.")] = Format.TEXT,
    everything: Annotated[bool, typer.Option("--all", help="List every finding.")] = False,
) -> None:
    """Check a paper's numbers, comparisons and references. Changes no file."""
    from claimlock.operations.check import check

    report = check(manuscripts or (), evidence or (), strict=strict)
    if output is Format.JSON:
        from claimlock.cli.json_report import report_json

        print(json.dumps(report_json(report)))
    elif output is Format.SARIF:
        from claimlock.cli.sarif_report import report_sarif

        print(json.dumps(report_sarif(report), indent=1))
    else:
        from claimlock.cli.text_report import report_text

        say(report_text(report, everything=everything))
    raise typer.Exit(int(report.failed))
