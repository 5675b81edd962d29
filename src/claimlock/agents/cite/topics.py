"""What a blueprint needs sources for, and whether a work is about it."""

import re
from dataclasses import dataclass

from claimlock.agents.writer.audit import cited_keys
from claimlock.agents.writer.blueprint import Blueprint
from claimlock.agents.writer.brief import Brief, Note
from claimlock.agents.writer.words import terms
from claimlock.literature.model import Entry

SUBJECT = "the paper's subject"
_A_SENTENCE = 9  # words, from which a note that ends in a full stop is prose rather than a topic


@dataclass(frozen=True)
class Topic:
    name: str
    queries: tuple[str, ...]

    def fits(self, title: str, abstract: str) -> bool:
        """Stricter than `covers`: the author chose their own sources, and nobody chose these."""
        named, said = terms(title), terms(f"{title} {abstract}")
        return any(
            wanted
            and len(wanted & said) >= (len(wanted) if len(wanted) < 4 else 0.6 * len(wanted))
            and len(wanted & named) >= min(len(wanted), 2)
            for wanted in map(terms, self.queries)
        )


def topic_of(note: Note) -> str:
    """The topic that a note on related work names; empty if the note is a statement."""
    is_prose = len(note.text.split()) >= _A_SENTENCE and note.text.endswith(".")
    return "" if is_prose or any(cited_keys(note.text)) else note.text.rstrip(".")


def covers(entry: Entry, topic: str) -> bool:
    """By its words, or because its `topic` field says so."""
    wanted = terms(topic)
    shared = wanted & terms(f"{entry.title} {entry.abstract}")
    return bool(wanted) and (
        3 * len(shared) >= 2 * len(wanted) or terms(entry.text("topic")) == wanted
    )


def listed_topics(brief: Brief) -> list[Topic]:
    names = dict.fromkeys(filter(terms, map(topic_of, brief.of("related"))))
    return [Topic(name, (name,)) for name in names]


def subject_of(blueprint: Blueprint, brief: Brief) -> Topic:
    """Its queries leave the machine, so they hold no result and no number."""
    asked = (said[0] for said in blueprint.question if len(said) == 1 and isinstance(said[0], str))
    keywords = blueprint.keywords if brief.of("keywords") else ()  # or they only name metrics
    wordy = (
        re.sub(r"(?<![\w-])\d[\d.,]*%? ?", "", q) for q in (blueprint.title, *asked, *keywords)
    )
    return Topic(SUBJECT, tuple(dict.fromkeys(query for query in wordy if len(terms(query)) > 1)))
