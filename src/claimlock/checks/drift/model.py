"""A change to what a paper claims."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from claimlock.core.spans import Span

Kind = Literal[
    "number",
    "citation",
    "method",
    "comparison",
    "hedge",
    "scope",
    "limitation",
    "quantifier",
    "causal",
    "negation",
    "direction",
    "swap",
    "promotion",
    "assumption",
    "term",
    "formula",
    "added",
    "removed",
    "wording",  # only when comparing cautiously: other words, not known to mean the same
]


class Shift(NamedTuple):
    """One difference between two wordings of a claim."""

    kind: Kind
    message: str


@dataclass(frozen=True, slots=True)
class Change:
    """`before` and `old` are empty for what was added, `after` and `new` for what was removed."""

    kind: Kind
    message: str
    before: str
    after: str
    old: Span | None
    new: Span | None
    evidence: str = ""  # what the results say of the new wording, if they were given
