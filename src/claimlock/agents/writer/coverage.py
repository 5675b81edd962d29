"""The topics of a brief's related work, and the sources that cover them."""

from claimlock.agents.writer.audit import cited_keys
from claimlock.agents.writer.brief import Note
from claimlock.agents.writer.vocabulary import CONNECTING
from claimlock.agents.writer.words import terms
from claimlock.literature.model import Entry

_A_SENTENCE = 9  # words, from which a note that ends in a full stop is prose rather than a topic


def topic_of(note: Note) -> str:
    """The topic that a note on related work names; empty if the note is a statement."""
    is_long = len(note.text.split()) >= _A_SENTENCE
    is_prose = (is_long or note.text.startswith(("We ", "Our "))) and note.text.endswith(".")
    return "" if is_prose or any(cited_keys(note.text)) else note.text.rstrip(".")


def covers(entry: Entry, topic: str) -> bool:
    """By its words, or because its `topic` field says so.

    A short topic needs each of its words: one that is lacking may be what narrows it.
    """
    wanted = (terms(topic) - CONNECTING) or terms(topic)
    shared = wanted & terms(f"{entry.title} {entry.abstract}")
    return bool(wanted) and (
        4 * len(shared) >= 3 * len(wanted) or terms(entry.text("topic")) == terms(topic)
    )
