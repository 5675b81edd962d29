"""Asks a model for a second opinion on each claim's labels. It never sees the rules' labels."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from typing import get_args

from claimlock.gates.register.model import Claim, ClaimType, Labels, Taxonomy
from claimlock.tasks import Answered, Runner, Task
from claimlock.tasks.schemas import object_of

_BATCH = 8
_ASSISTANTS_BATCH = 60  # each task is a turn of the conversation
_CHARACTERS = 600  # a table's first rows say what it is


def advise(claims: Sequence[Claim], runner: Runner) -> list[Claim]:
    """The claims, each with the model's labels as `advice` if it gave any."""
    instructions = files("claimlock.agents").joinpath("labeller.md").read_text("utf-8")
    size = _ASSISTANTS_BATCH if runner.answerer.name == "assistant" else _BATCH
    labels = object_of(
        type={"enum": [*get_args(ClaimType)]}, taxonomy={"enum": [*get_args(Taxonomy)]}
    )
    advised: list[Claim] = []
    for start in range(0, len(claims), size):
        batch = claims[start : start + size]
        shown = {
            claim.id: {
                "section": claim.section,
                "text": claim.text[:_CHARACTERS],
                "evidence": sorted({each.type for each in claim.evidence}),
            }
            for claim in batch
        }
        schema = object_of(**dict.fromkeys(shown, labels))
        outcome = runner.ask(Task("label", instructions, shown, schema, max_tokens=60 * size))
        given = outcome.value if isinstance(outcome, Answered) else {}
        advised += [replace(c, advice=Labels(**given[c.id])) if given else c for c in batch]
    return advised
