"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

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
        help="A result file or folder; repeat for more. Default: the project's, or results/.",
    ),
]
