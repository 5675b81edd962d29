"""Asks a model which result a number stands for.

The model never sees the numeral or any result's value. It cannot hunt for an equal value, so when
its binding then gives the number, the agreement means something.
"""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

from claimlock.checks.lock.anchors import Anchor
from claimlock.checks.lock.values import in_authors_scale, typed_numbers
from claimlock.checks.numerals import Numeral
from claimlock.evidence import bindings
from claimlock.evidence.model import Evidence, LabelColumn, Table, pointer
from claimlock.evidence.selection import table_name
from claimlock.tasks import Answered, Json, Runner, Task
from claimlock.tasks.schemas import object_of, text_of

CATALOGUE_CHARACTERS = 5000
NAMES = 25  # columns, levels or pointers that are listed for one file
_UNIT_FACTORS = {60, 3600, 86400, 24, 1024, 1024**2, 1024**3, *(10.0**n for n in range(-12, 13))}
_SCHEMA = object_of(binding=text_of(600, 0))


@dataclass(frozen=True, slots=True)
class Listing:
    """One file or sheet, by its names alone."""

    description: Json
    words: frozenset[str]


def catalogue(evidence: Evidence) -> list[Listing]:
    described = [_describe(table) for table in evidence.tables]
    paths = defaultdict(list)
    for leaf in evidence.leaves:
        paths[leaf.file].append(leaf.path)
    for file, found in paths.items():
        listed = [pointer(path) for path in found[: NAMES * 2]]
        described.append({"file": file, "pointers": listed, "example": bindings.at(file, found[0])})
    return [Listing(each, _words(json.dumps(each, ensure_ascii=False))) for each in described]


def propose_binding(
    runner: Runner,
    numeral: Numeral,
    anchor: Anchor,
    listings: Sequence[Listing],
    evidence: Evidence,
    aliases: Mapping[str, str],
) -> str:
    """A binding that evaluates, whether or not to the numeral; "" if the model offers none."""
    about = {
        "section": anchor.section,
        "sentence_before": anchor.context,
        "table": anchor.table,
        "row": anchor.row,
        "column": anchor.column,
        "text": anchor.rewritten("?").quote,
    }
    words = _words(" ".join((*about.values(), *aliases.values())))
    inputs = {name: text for name, text in about.items() if text} | {
        "names_in_the_files": dict(aliases),
        "files": _most_related(listings, words),
    }

    def validate(answer: Json) -> list[str]:
        binding = answer["binding"].strip()
        if not binding:
            return []
        if typed := [number for number in typed_numbers(binding) if number not in _UNIT_FACTORS]:
            return [f"{typed[0]} is typed in; read every value from the files"]
        try:
            in_authors_scale(binding, numeral, evidence)
        except bindings.BindingError as error:
            return [f"{error.message}; {error.help}".rstrip("; ")]
        return []

    instructions = files("claimlock.agents").joinpath("binder.md").read_text("utf-8")
    outcome = runner.ask(Task("bind", instructions, inputs, _SCHEMA, validate, max_tokens=300))
    return str(outcome.value["binding"]).strip() if isinstance(outcome, Answered) else ""


def _describe(table: Table) -> Json:
    labels = [column for column in table.columns if isinstance(column, LabelColumn)][:NAMES]
    numbers = [column.name for column in table.columns if not isinstance(column, LabelColumn)]
    where = {column.name: column.levels[0] for column in labels[:1] if column.levels}
    return {
        "file": table_name(table),
        "rows": table.rows,
        "number_columns": numbers[: NAMES * 2],
        "label_columns": {each.name: [x[:60] for x in each.levels[:NAMES]] for each in labels},
        "example": bindings.col(table, numbers[0], where) if numbers else bindings.rows(table),
    }


def _words(text: str) -> frozenset[str]:
    return frozenset(word[:4] for word in re.findall(r"[^\W_]{2,}", text.lower()))


def _most_related(listings: Sequence[Listing], words: frozenset[str]) -> list[Json]:
    chosen: list[Json] = []
    room = CATALOGUE_CHARACTERS
    for listing in sorted(listings, key=lambda each: -len(each.words & words)):
        room -= len(json.dumps(listing.description))
        if room < 0 and chosen:
            break
        chosen.append(listing.description)
    return chosen
