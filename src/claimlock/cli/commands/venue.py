"""`claimlock venue`"""

from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.terminal import clean, count, say
from claimlock.core.files import shown
from claimlock.core.project import project_at

app = typer.Typer(help="List, add and try the venues' templates.")


@app.command("list")
def list_() -> None:
    """List the shipped venues and the project's own."""
    from claimlock.operations.venue import list_venues

    for name, venue in list_venues(project_at(Path())).items():
        limit = f", {count(venue.limits.pages, 'page')}" if venue.limits.pages else ""
        say(clean(f"{name:10} class {venue.document_class}, style {venue.citations.style}{limit}"))


@app.command()
def add(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it.")],
    template: Annotated[
        Path,
        typer.Argument(
            metavar="TEMPLATE", help="A folder, a zip, its example .tex file, or a shipped venue."
        ),
    ],
    pages: Annotated[int | None, typer.Option(min=1, metavar="N", help="The page limit.")] = None,
    count_references: Annotated[
        bool, typer.Option(help="Whether the references, and all after them, count towards it.")
    ] = True,
) -> None:
    """Add a venue to the project, and try it."""
    from claimlock.operations.venue import add_venue

    venue = add_venue(
        project_at(Path()), name, template, pages=pages or 0, count_references=count_references
    )
    say(f"Wrote {clean(shown(venue.path))}: add the sections and statements that it requires")
    say(f'To use it, put `venue = "{name}"` in claimlock.toml')
    check(name)


@app.command()
def check(
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="Default: the project's.")] = "",
) -> None:
    """Set a sample paper in a venue's template."""
    from claimlock.operations.venue import check_venue

    tried = check_venue(project_at(Path()), name)
    for note in tried.notes:
        say(f"note: {clean(note)}", err=True)
    built = f"A sample paper builds in {tried.venue.name}"
    say(clean(f"not checked: {tried.missing}" if tried.missing else built))
