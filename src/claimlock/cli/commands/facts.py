"""`claimlock facts`"""

from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.options import EvidencePaths, Output
from claimlock.cli.terminal import clean, count, paint, say, say_json
from claimlock.core.files import shown
from claimlock.core.project import project_at


def command(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORD]...", help="Words to look for, or one binding in quotes."),
    ] = None,
    evidence: EvidencePaths = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="List at most this many.")] = 40,
    output: Output = "text",
) -> None:
    """Look up values in the results, each with its binding; or compute a binding."""
    from claimlock.cli.literature_report import say_not_checked, skipped_json
    from claimlock.operations.facts import facts

    project = project_at(Path())
    found = facts(project, " ".join(words or ()), evidence or ())
    listed, total = found.facts[:limit], len(found.facts)
    if output == "json":
        rows = [
            {"about": each.about, "value": each.value, "unit": each.unit, **dict(each.beside)}
            | {"binding": each.binding, "files": [shown(project.root / f) for f in each.files]}
            for each in listed
        ]
        skipped = skipped_json(found.not_checked)
        say_json({"facts": rows, "total": total, "not_checked": skipped})
        return
    for each in listed:
        say(f"{paint(str(each), bold=True)}\n    {clean(each.binding)}")
    more = f", of which {limit} are shown: add words, or raise --limit" if total > limit else ""
    say(count(total, "fact") + (more if total else ": use fewer words, as the files spell them"))
    say_not_checked(found.not_checked)
