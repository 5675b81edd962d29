"""`claimlock revise`"""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from claimlock.cli.gate_options import Key, Who
from claimlock.cli.options import EvidencePaths
from claimlock.cli.terminal import clean, say


def command(
    manuscript: Annotated[
        Path | None, typer.Argument(metavar="[MANUSCRIPT]", help="Default: the project's.")
    ] = None,
    evidence: EvidencePaths = None,
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="M", help="local[:NAME], assistant, PROVIDER:NAME."),
    ] = None,
    reviews: Annotated[
        list[Path] | None,
        typer.Option("--reviews", metavar="FILE", help="The venue's reviews; - to paste them."),
    ] = None,
    guidance: Annotated[
        Literal["venue", "reviewer", "self"] | None,
        typer.Option(help="Default: venue if there are --reviews, and otherwise reviewer."),
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, max=50, help="At most this many.")] = 5,
    reviewer: Annotated[
        str | None, typer.Option(metavar="M", help="The model that reviews. Default: --model.")
    ] = None,
    second_reviewer: Annotated[
        str | None, typer.Option(metavar="M", help="A model that only scores the versions.")
    ] = None,
    index: Annotated[
        list[Path] | None, typer.Option("--index", metavar="DIR", help="An index to search.")
    ] = None,
    online: Annotated[
        bool | None, typer.Option("--online/--offline", help="Search the services, or none.")
    ] = None,
    tokens: Annotated[
        int | None, typer.Option("--max-tokens", min=1, help="Stop after spending this many.")
    ] = None,
    dollars: Annotated[
        float | None, typer.Option("--max-dollars", min=0, help="Stop after spending this much.")
    ] = None,
    restart: Annotated[bool, typer.Option("--restart", help="Begin a new revision.")] = False,
    accept: Annotated[
        bool, typer.Option("--accept", help="As the owner, take the changes into your files.")
    ] = False,
    version: Annotated[
        int | None, typer.Option(metavar="N", help="The version to accept. Default: the last.")
    ] = None,
    key: Key = None,
    who: Who = "",
    example: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Only set up a flawed paper to try this on.")
    ] = None,
    output: Annotated[Literal["text", "json"], typer.Option("--format")] = "text",
) -> None:
    """Revise a copy of a paper and its code against reviews, with real runs."""
    from claimlock.cli import revise_report
    from claimlock.cli.asking import runner_for, waiting_for_assistant
    from claimlock.cli.commands.write import show_stage
    from claimlock.operations.revise import Request, read_reviews, revise, set_up_example
    from claimlock.operations.revise_output import revision_json
    from claimlock.operations.search import Scope
    from claimlock.tasks import Budget

    if example:
        set_up_example(example)
        say(f"Next, in {clean(str(example))}: claimlock revise --reviews reviews.md --model M")
        return None
    project = revise_report.project_of(manuscript)
    if accept:
        return revise_report.ask_to_accept(project, version, key, who)
    if version is not None:
        raise typer.BadParameter("it goes with --accept", param_hint="--version")
    pasted = sys.stdin.buffer.read() if Path("-") in (reviews or ()) else None
    read = [r for f in reviews or () for r in read_reviews(f, pasted if f == Path("-") else None)]
    scope = Scope(index or (), online=online)
    request = Request(manuscript, evidence or (), read, guidance, rounds, scope, restart)
    budget = Budget(tokens, dollars)
    scientist = runner_for(project, model, budget)
    judge, second = (
        runner_for(project, m, budget) if m else None for m in (reviewer, second_reviewer)
    )
    with waiting_for_assistant():
        done = revise(
            project, request, scientist, reviewer=judge, second=second, on_stage=show_stage
        )
    if output == "json":
        say(json.dumps({"schema": 1, **revision_json(done)}, indent=1))
    else:
        say(revise_report.revision_text(project, done))
    return None
