"""`claimlock refs`"""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.terminal import clean, say
from claimlock.core.files import shown

app = typer.Typer(help="Verify references, and add them from their records.")


class Format(StrEnum):
    text = "text"
    json = "json"
    diff = "diff"


class AddFormat(StrEnum):
    text = "text"
    json = "json"


Index = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A local index, from `claimlock index build`.")
]
Offline = Annotated[bool, typer.Option("--offline", help="Ask no service.")]
Retractions = Annotated[
    Path | None, typer.Option(metavar="CSV", help="Retraction Watch's database, as a CSV file.")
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
    index: Index = None,
    offline: Offline = False,
    retractions: Retractions = None,
    key: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Only this entry; repeat for more.")
    ] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Write the diff into the .bib file.")] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail unless every entry is verified.")
    ] = False,
    output: Annotated[Format, typer.Option("--format", help="What to print.")] = Format.text,
) -> None:
    """Compare each entry with the record of its work, field by field."""
    from functools import partial

    from claimlock.cli import refs_report
    from claimlock.operations.refs import apply_fixes, verify_references

    run = partial(verify_references, files or (), index=index, offline=offline, keys=key or ())
    with refs_report.progress() as progress:
        references = run(retractions=retractions, progress=progress)
        diff = references.diff()
        fixed = apply_fixes(references) if fix else []
        if fixed:
            references = run(retractions=retractions, progress=progress)
    if output is Format.json:
        print(json.dumps(refs_report.document(references, diff, fixed), indent=1))
    elif output is Format.diff:
        refs_report.print_patch(diff)
    else:
        say(refs_report.text(references, diff, fixed))
    unverified = any(verdict.status != "verified" for verdict in references.verdicts.values())
    raise typer.Exit(int(references.failed or (strict and unverified)))


@app.command()
def add(
    work: Annotated[str, typer.Argument(help="A DOI, arXiv id, PMID, or whole title in quotes.")],
    to: Annotated[
        Path | None, typer.Option(metavar="BIB", help="The file. Default: sources.bib.")
    ] = None,
    key: Annotated[str, typer.Option(help="The key to cite it by.", show_default=False)] = "",
    author: Annotated[
        str, typer.Option(help="An author's family name, if works share the title.")
    ] = "",
    year: Annotated[int | None, typer.Option(help="Its year, likewise.")] = None,
    retracted: Annotated[
        bool, typer.Option("--retracted", help="Add it even if it was retracted.")
    ] = False,
    index: Index = None,
    offline: Offline = False,
    retractions: Retractions = None,
    output: Annotated[AddFormat, typer.Option("--format", help="What to print.")] = AddFormat.text,
) -> None:
    """Add an entry, written from a service's or the index's record."""
    from claimlock.operations.refs_add import add_reference

    added = add_reference(
        work,
        to,
        key=key,
        author=author,
        year=year,
        index=index,
        offline=offline,
        retractions=retractions,
        allow_retracted=retracted,
    )
    verdict, file = added.verdict, shown(added.file)
    if output is AddFormat.json:
        fields = {"key": added.key, "file": file, "added": bool(added.text), "entry": added.text}
        print(json.dumps({"schema": 1, **fields, "status": verdict.status}, indent=1))
        return
    source = f", from the record in {verdict.record.source}" if verdict.record else ""
    done = f"Added {added.key} to {file}{source}."
    lines = [*added.text.splitlines(), done if added.text else f"{file} has it as {added.key}."]
    lines += [f"  {remark}" for remark in (*verdict.problems, *verdict.notes)]
    say("\n".join(map(clean, lines)))
