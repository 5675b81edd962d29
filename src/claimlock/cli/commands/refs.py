"""`claimlock refs`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from claimlock.cli.options import Indexes, Output
from claimlock.cli.terminal import clean, say, say_json
from claimlock.core.files import shown

app = typer.Typer(help="Verify references, and add them from their records.")


Online = Annotated[
    bool,
    typer.Option(
        "--online/--offline", help="Ask the scholarly services, or none. Default: online."
    ),
]
Retractions = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Retraction Watch's database, as a CSV file.")
]


@app.command()
def verify(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[BIB]...",
            help="BibTeX, CSL-JSON, RIS, or LaTeX with \\bibitem. Default: the project's.",
            show_default=False,
        ),
    ] = None,
    indexes: Indexes = None,
    online: Online = True,
    retractions: Retractions = None,
    key: Annotated[
        list[str] | None,
        typer.Option("--entry", metavar="KEY", help="Only the entry with this key."),
    ] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Write the diff into the .bib file.")] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail unless every entry is verified.")
    ] = False,
    output: Annotated[
        Literal["text", "json", "diff"], typer.Option("--format", help="How to report.")
    ] = "text",
) -> None:
    """Compare each entry with the record of its work, field by field."""
    from functools import partial

    from claimlock.cli import refs_report
    from claimlock.operations.refs import apply_fixes, verify_references

    run = partial(
        verify_references, files or (), indexes=indexes or (), offline=not online, keys=key or ()
    )
    with refs_report.progress() as progress:
        references = run(retractions=retractions, progress=progress)
        diff = references.diff()
        fixed = apply_fixes(references) if fix else []
        if fixed:
            references = run(retractions=retractions, progress=progress)
    if output == "json":
        say_json(refs_report.document(references, diff, fixed))
    elif output == "diff":
        refs_report.print_patch(diff)
    else:
        say(refs_report.text(references, diff, fixed))
    unverified = any(verdict.status != "verified" for verdict in references.verdicts.values())
    raise typer.Exit(int(references.failed or (strict and unverified)))


@app.command()
def add(
    work: Annotated[
        str, typer.Argument(metavar="WORK", help="A DOI, arXiv id, PMID, or whole title in quotes.")
    ],
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The file. Default: sources.bib.")
    ] = None,
    key: Annotated[str, typer.Option("--entry", metavar="KEY", help="The key to cite it by.")] = "",
    author: Annotated[
        str, typer.Option(metavar="NAME", help="An author's family name, if works share the title.")
    ] = "",
    year: Annotated[int | None, typer.Option(metavar="YEAR", help="Its year, likewise.")] = None,
    retracted: Annotated[
        bool, typer.Option("--retracted", help="Add it even if it was retracted.")
    ] = False,
    indexes: Indexes = None,
    online: Online = True,
    retractions: Retractions = None,
    output: Output = "text",
) -> None:
    """Add an entry, written from a service's or the index's record."""
    from claimlock.operations.refs_add import add_reference

    added = add_reference(
        work,
        to,
        key=key,
        author=author,
        year=year,
        indexes=indexes or (),
        offline=not online,
        retractions=retractions,
        allow_retracted=retracted,
    )
    verdict, file = added.verdict, shown(added.file)
    if output == "json":
        fields = {"key": added.key, "file": file, "added": bool(added.text), "entry": added.text}
        say_json({**fields, "status": verdict.status})
        return
    source = f", from the record in {verdict.record.source}" if verdict.record else ""
    done = f"Added {added.key} to {file}{source}."
    lines = [*added.text.splitlines(), done if added.text else f"{file} has it as {added.key}."]
    lines += [f"  {remark}" for remark in (*verdict.problems, *verdict.notes)]
    say("\n".join(map(clean, lines)))
