"""Finds the cues that cues.txt lists: hedges, quantifiers, causal words and the like."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_ENTRY = re.compile(r"^\[(\w+)(\??) (-?\d) ?(\w*)\]\n((?:.+\n)+)", re.MULTILINE)


class Cue(NamedTuple):
    """A soft cue can stand in for a firm one of its kind, and may come or go by itself."""

    kind: str
    sense: str
    level: int  # higher is stronger; of a direction, its sign
    pattern: str
    soft: bool


def cue_at(lowered: str, start: int) -> tuple[Cue, int] | None:
    """The cue that begins at `start`, and its end."""
    found = _pattern().match(lowered, start)
    return (_cues()[found.lastindex - 1], found.end()) if found and found.lastindex else None


@cache
def _cues() -> list[Cue]:
    text = files(__package__).joinpath("cues.txt").read_text("utf-8")
    return [
        Cue(kind, sense, int(level), "|".join(lines.replace("\n  ", "").splitlines()), bool(soft))
        for kind, soft, level, sense, lines in _ENTRY.findall(text)
    ]


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile("|".join(rf"((?:{cue.pattern})(?:(?<=\W)|\b))" for cue in _cues()))
