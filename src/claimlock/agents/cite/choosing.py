"""Picks a topic's sources from what a search found. A model can only name a candidate's letter."""

from collections.abc import Sequence
from importlib.resources import files
from string import ascii_lowercase

from claimlock.agents.cite.topics import Topic
from claimlock.agents.writer.notes import gives_orders
from claimlock.literature.pdf_text import PDF
from claimlock.literature.records import Record
from claimlock.literature.search.fusion import Hit
from claimlock.tasks import Answered, Json, Runner, Task
from claimlock.tasks.schemas import object_of

MOST = 4  # for one topic. There is no least.
_SHOWN = 8
_OPENING = 300  # characters of each abstract


def is_citable(hit: Hit) -> bool:
    record = hit.record
    return bool(record.title and record.authors and record.year) and not (
        record.kind == PDF or hit.is_retracted
    )


def choose(topic: Topic, candidates: Sequence[Record], runner: Runner) -> list[Record]:
    fitting = [each for each in candidates if topic.fits(each.title, each.abstract)]
    lettered = dict(
        zip(ascii_lowercase[:_SHOWN], dict.fromkeys([*fitting, *candidates]), strict=False)
    )
    if not lettered:
        return []
    chosen: Json = {"type": "array", "items": {"type": "string", "enum": list(lettered)}}
    task = Task(
        "sources",
        files(__package__).joinpath("choose.md").read_text(encoding="utf-8"),
        {"topic": list(topic.queries), "works": {k: _shown(each) for k, each in lettered.items()}},
        object_of(chosen=chosen | {"maxItems": MOST}),
        max_tokens=60,
        attempts=2,
    )
    outcome = runner.ask(task)
    if not isinstance(outcome, Answered):
        return fitting[:MOST]
    return [lettered[letter] for letter in dict.fromkeys(outcome.value["chosen"])]


def _shown(record: Record) -> str:
    opening = "" if gives_orders(record.abstract) else record.abstract[:_OPENING]
    return f"{record.title}. {opening}".strip()
