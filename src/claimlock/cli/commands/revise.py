"""`claimlock revise`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from claimlock.cli.gate_options import Key, Who
from claimlock.cli.options import Dollars, EvidencePaths, Indexes, Model, Online, Output, Tokens
from claimlock.cli.terminal import say, say_json


def command(
    manuscript: Annotated[
        Path | None,
        typer.Argument(metavar="[MANUSCRIPT]", help="The main file. Default: the project's."),
    ] = None,
    evidence: EvidencePaths = None,
    model: Model = None,
    reviews: Annotated[
        list[Path] | None,
        typer.Option("--reviews", metavar="FILE", help="The venue's reviews; - to paste them."),
    ] = None,
    guidance: Annotated[
        Literal["venue", "reviewer", "self"] | None,
        typer.Option(
            help="Where weaknesses come from. Default: venue with --reviews, else reviewer."
        ),
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, max=50, metavar="N", help="At most this many.")] = 5,
    reviewer: Annotated[
        str | None, typer.Option(metavar="M", help="The model that reviews. Default: --model.")
    ] = None,
    second_reviewer: Annotated[
        str | None, typer.Option(metavar="M", help="A model that only scores the versions.")
    ] = None,
    index: Indexes = None,
    online: Online = None,
    tokens: Tokens = None,
    dollars: Dollars = None,
    restart: Annotated[bool, typer.Option("--restart", help="Begin a new revision.")] = False,
    accept: Annotated[
        bool, typer.Option("--accept", help="As the owner, take the changes into your files.")
    ] = False,
    version: Annotated[
        int | None, typer.Option(metavar="N", help="The version to accept. Default: the last.")
    ] = None,
    key: Key = None,
    who: Who = "",
    output: Output = "text",
) -> None:
    """Revise a copy of a paper and its code against reviews, with real runs."""
    from claimlock.cli import revise_report
    from claimlock.cli.asking import runner_for, waiting_for_assistant
    from claimlock.cli.commands.write import show_stage
    from claimlock.operations.revise import Request, read_reviews, revise
    from claimlock.operations.revise_output import revision_json
    from claimlock.operations.search import Scope
    from claimlock.tasks import Budget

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
        say_json(revision_json(done))
    else:
        say(revise_report.revision_text(project, done))
    return None
