"""`claimlock support`"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimlock.cli.literature_report import excerpt_json, quoted, say_not_checked, skipped_json
from claimlock.cli.options import Manuscripts, Output
from claimlock.cli.terminal import clean, count, paint, place, position, say, say_json

if TYPE_CHECKING:
    from claimlock.operations.support import Support

_COLOURS = {"found": "green", "missing": "red", "not_checked": "cyan"}


def command(
    manuscripts: Manuscripts = None,
    sources: Annotated[
        Path | None,
        typer.Option(metavar="DIR", exists=True, file_okay=False, help="PDFs. Default: sources/."),
    ] = None,
    online: Annotated[
        bool,
        typer.Option(
            "--online/--offline",
            help="Fetch open-access copies of the other sources. Default: offline.",
        ),
    ] = False,
    model: Annotated[
        str | None, typer.Option(metavar="M", help="Add this language model's advice.")
    ] = None,
    entailment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Add this ONNX entailment model's advice.")
    ] = None,
    embeddings: Annotated[
        bool, typer.Option("--embeddings", help="Choose passages by meaning as well as by words.")
    ] = False,
    output: Output = "text",
) -> None:
    """Show the passage behind each citation, and check quotations and cited numbers."""
    from claimlock.operations.support import support

    result = support(
        manuscripts or (),
        sources=sources,
        online=online,
        model=model,
        entailment=entailment,
        embeddings=embeddings,
        on_progress=lambda done, total: say(f"advice {done + 1} of {total}", err=True),
    )
    if output == "json":
        say_json(_document(result))
    else:
        for line in _lines(result):
            say(line)
        say_not_checked(result.not_checked)
        statuses = Counter(each.status for each in result.attributions)
        tied = sum(bool(tie.excerpts) for tie, _ in result.ties)
        say(
            f"{count(len(result.ties), 'citation')}, {tied} tied to a passage. Quotations and"
            f" numbers: {statuses['found']} found, {statuses['missing']} missing,"
            f" {statuses['not_checked']} not checked"
        )
    if result.failed:
        raise typer.Exit(1)


def _lines(result: "Support") -> Iterator[str]:
    for tie, advice in result.ties:
        if tie.source.scope == "title":
            continue
        yield f"{place(tie.sentence.text.span())} {paint(tie.key, bold=True)}: {clean(tie.claim)}"
        yield quoted(tie.excerpts[0]) if tie.excerpts else "  no passage shares a word with it"
        for each in advice:
            opinion = " ".join([each.opinion.replace("_", " "), each.reason]).strip()
            yield clean(f"  advice of {each.by}: {opinion}")
            if each.excerpt and each.excerpt is not tie.excerpts[0]:
                yield quoted(each.excerpt)
        yield ""
    for said in result.attributions:
        status = paint(said.status.replace("_", " "), _COLOURS[said.status], bold=True)
        what = f"“{said.written}”" if said.kind == "quotation" else said.written
        why = f": {said.reason}" if said.reason else ""
        yield f"{place(said.span)} {status}: {clean(f'{what} in {_either(said.keys)}{why}')}"
        if said.excerpt:
            yield quoted(said.excerpt)


def _either(keys: tuple[str, ...]) -> str:
    return " or ".join(keys)


def _document(result: "Support") -> dict[str, object]:
    citations = [
        {
            **position(tie.sentence.text.span()),
            "sentence": tie.claim,
            "key": tie.key,
            "read": tie.source.scope,
            "passages": [excerpt_json(each) for each in tie.excerpts],
            "advice": [
                {"by": a.by, "opinion": a.opinion, "reason": a.reason}
                | {"passage": excerpt_json(a.excerpt)}
                for a in advice
            ],
        }
        for tie, advice in result.ties
    ]
    attributions = [
        {
            **position(each.span),
            "kind": each.kind,
            "text": each.written,
            "keys": each.keys,
            "status": each.status,
            "reason": each.reason,
            "source": each.key,
            "passage": excerpt_json(each.excerpt),
        }
        for each in result.attributions
    ]
    skipped = skipped_json(result.not_checked)
    return {
        "citations": citations,
        "attributions": attributions,
        "not_checked": skipped,
    }
