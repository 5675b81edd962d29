"""What a sentence attributes to its sources, and what they were found to hold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from claimlock.core.spans import Span
from claimlock.manuscript.text import CITATION, Text

if TYPE_CHECKING:
    from claimlock.literature.search.passages import Excerpt, SourceText

TextOf = Callable[[str], "SourceText"]  # by cite key


@dataclass(frozen=True)
class Attribution:
    """A quotation or a number. It is `missing` only from sources that were all read in full."""

    kind: Literal["quotation", "number"]
    span: Span
    written: str
    keys: tuple[str, ...]
    status: Literal["found", "missing", "not_checked"]
    reason: str = ""
    key: str = ""  # of the source of `excerpt`
    excerpt: "Excerpt | None" = None  # where it is, or else what comes nearest


def cited_in(text: Text, start: int = 0, end: int | None = None) -> tuple[str, ...]:
    end = len(text.plain) if end is None else end
    marks = (at for at in range(start, end) if text.plain[at] == CITATION)
    keys = (key.strip() for at in marks for key in text.piece_at(at).key.split(","))
    return tuple(dict.fromkeys(filter(None, keys)))


def unread(keys: tuple[str, ...], text_of: TextOf) -> str:
    """Why absence from these sources proves nothing; empty if it does."""
    partly = [f"the {text_of(key).scope} of {key}" for key in keys if not text_of(key).pages]
    return f"only {' and '.join(partly)} could be read" if partly else ""
