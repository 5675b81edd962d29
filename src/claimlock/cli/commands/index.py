"""`claimlock index`"""

from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.terminal import clean, count, say
from claimlock.core.files import shown

app = typer.Typer(help="Keep a local index of the literature.")


@app.command()
def build(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the index is kept.")],
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="BibTeX, RIS, CSL-JSON or JSON Lines (gzipped too), PDFs, or folders of them.",
        ),
    ],
    embeddings: Annotated[
        bool, typer.Option("--embeddings", help="Also index by meaning. It needs the extra.")
    ] = False,
    model: Annotated[
        str, typer.Option("--embedder", metavar="NAME", help="An ONNX model, or its folder.")
    ] = "",
) -> None:
    """Add files to an index. After an interruption, the same command goes on."""
    from claimlock.operations.index import build_index

    built = build_index(
        folder,
        files,
        embeddings=embeddings,
        model=model,
        on_progress=lambda news: say(clean(news), err=True),
    )
    for problem in built.problems:
        place = f"{shown(problem.file)}:{problem.line}"
        say(clean(f"warning: {place}: {problem.message}; {problem.help}"), err=True)
    skipped = f", {count(built.skipped, 'problem')}" if built.skipped else ""
    say(f"{clean(shown(folder))} holds {count(built.total, 'work')} ({built.added:,} new{skipped})")
