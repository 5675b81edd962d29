"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Manuscripts = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[MANUSCRIPT]...",
        help="A main file, folder or zip. Default: the project's manuscript, or paper/.",
        show_default=False,
    ),
]
EvidencePaths = Annotated[
    list[Path] | None,
    typer.Option(
        "--evidence",
        "-e",
        metavar="PATH",
        help="A result file or folder. Default: the project's, or results/.",
    ),
]
Folder = Annotated[
    Path,
    typer.Argument(
        metavar="[DIR]",
        help="The project, or a folder in it. Default: this folder.",
        exists=True,
        file_okay=False,
        show_default=False,
    ),
]
Output = Annotated[Literal["text", "json"], typer.Option("--format", help="How to report.")]

MODELS = "none, local[:NAME], assistant or PROVIDER:NAME"
Model = Annotated[
    str | None,
    typer.Option("--model", metavar="M", help=f"{MODELS}. Default: the project's, or none."),
]
Tokens = Annotated[
    int | None,
    typer.Option("--max-tokens", min=1, metavar="N", help="Stop after spending this many."),
]
Dollars = Annotated[
    float | None,
    typer.Option("--max-dollars", min=0, metavar="AMOUNT", help="Stop after spending this much."),
]

Indexes = Annotated[
    list[Path] | None,
    typer.Option(
        "--index", metavar="DIR", help="From `claimlock index build`. Default: the project's."
    ),
]
Online = Annotated[
    bool | None,
    typer.Option(
        "--online/--offline",
        help="Ask the scholarly services, or none. Default: as in the settings.",
    ),
]
Venue = Annotated[str, typer.Option("--venue", metavar="NAME", help="Instead of the project's.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Write without asking.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show the changes.")]
