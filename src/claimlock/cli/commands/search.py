"""`claimlock search`"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from claimlock.cli.literature_report import excerpt_json, quoted, say_not_checked, skipped_json
from claimlock.cli.options import Indexes, Online, Output
from claimlock.cli.terminal import clean, count, paint, say, say_json
from claimlock.core.errors import InputError
from claimlock.core.files import read_source
from claimlock.core.project import project_at

if TYPE_CHECKING:
    from claimlock.literature.records import Record
    from claimlock.operations.search import Answers, Results

_WORK = "a key, DOI, arXiv id, PMID, title or PDF"


def command(
    queries: Annotated[
        list[str] | None,
        typer.Argument(metavar="[QUERY]...", help="Each in quotes.", show_default=False),
    ] = None,
    batch: Annotated[
        Path | None, typer.Option("--queries", metavar="FILE", help="Queries, one to a line.")
    ] = None,
    like: Annotated[
        str, typer.Option("--related", metavar="WORK", help=f"List works related to {_WORK}.")
    ] = "",
    paper: Annotated[
        str, typer.Option("--in", metavar="WORK", help="Quote this work in answer to each query.")
    ] = "",
    index: Indexes = None,
    online: Online = None,
    service: Annotated[
        list[str] | None,
        typer.Option("--service", metavar="NAME", help="Ask this service."),
    ] = None,
    until: Annotated[
        str, typer.Option("--until", metavar="DATE", help="Only works known to be out by then.")
    ] = "",
    method: Annotated[
        Literal["hybrid", "bm25", "embeddings"], typer.Option(help="How an index is searched.")
    ] = "hybrid",
    limit: Annotated[
        int | None,
        typer.Option(
            min=1, max=1000, metavar="N", help="For each query. Default: 10 works, or 3 passages."
        ),
    ] = None,
    output: Output = "text",
) -> None:
    """Search your sources, an index or the scholarly services."""
    from claimlock.operations.search import Scope, ask, related, search

    project = project_at(Path())
    asked = [*(queries or []), *(read_source(batch).text.splitlines() if batch else [])]
    scope = Scope(index or (), service or (), online, until, method)
    if like and (asked or paper):
        raise InputError("--related takes no query and no --in", help="run two searches")
    if paper:
        answers = ask(project, paper, asked, scope, limit=limit or 3)
        if output == "json":
            say_json(_answers_json(answers))
        else:
            say("\n".join(_answers_text(answers)))
        return
    if like:
        results = related(project, like, scope, limit=limit or 10)
    else:
        results = search(project, asked, scope, limit=limit or 10)
    if output == "json":
        say_json(_results_json(results))
    else:
        say("\n".join(_results_text(results)))
        say_not_checked(results.not_checked)
    if not results.answered:
        raise typer.Exit(1)


def _described(record: "Record") -> str:
    names = [name.family for name in record.authors]
    who = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
    link = f"doi:{record.doi}" if record.doi else f"arXiv:{record.arxiv}" if record.arxiv else ""
    parts = (who, str(record.year or ""), record.venue[:60], link or record.url or record.id)
    return clean(" · ".join(filter(None, parts)))


def _results_text(results: "Results") -> Iterator[str]:
    for rank, hit in enumerate(results.hits, 1):
        mark = f" {paint('RETRACTED', 'red', bold=True)}" if hit.is_retracted else ""
        yield f"{rank:>3}. {paint(hit.record.title, bold=True)}{mark}"
        yield f"     {_described(hit.record)}"
    by = f" known to have appeared by {results.cutoff}" if results.cutoff else ""
    yield f"{count(len(results.hits), 'work')}{by}" if results.answered else "Nothing answered"


def _results_json(results: "Results") -> dict[str, object]:
    hits = [
        {
            **hit.record.as_dict(),
            "score": round(hit.score, 6),
            "retracted": hit.is_retracted,
            "found_by": [{"query": query, "origin": origin} for query, origin in hit.found_by],
        }
        for hit in results.hits
    ]
    until = results.cutoff and results.cutoff.isoformat()
    skipped = skipped_json(results.not_checked)
    return {"until": until, "results": hits, "not_checked": skipped}


def _answers_text(answers: "Answers") -> Iterator[str]:
    text = answers.text
    yield paint(answers.work.title, bold=True)
    yield clean(f"Read in full: {text.origin}" if text.pages else f"Only the {text.scope} was read")
    yield from (f"note: {clean(note)}" for note in text.notes)
    for question, excerpts in answers.excerpts.items():
        yield f"\n{paint(question, bold=True)}"
        yield from map(quoted, excerpts) if excerpts else ["  no passage shares a word with it"]


def _answers_json(answers: "Answers") -> dict[str, object]:
    return {
        "work": answers.work.as_dict(),
        "read": answers.text.scope,
        "origin": answers.text.origin,
        "notes": answers.text.notes,
        "answers": [
            {"question": question, "passages": [excerpt_json(each) for each in excerpts]}
            for question, excerpts in answers.excerpts.items()
        ],
    }
