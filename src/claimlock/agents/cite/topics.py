"""What a blueprint needs sources for, and whether a work is about it."""

import re
from dataclasses import dataclass

from claimlock.agents.writer.blueprint import Blueprint
from claimlock.agents.writer.brief import Brief
from claimlock.agents.writer.coverage import topic_of
from claimlock.agents.writer.words import terms

SUBJECT = "the paper's subject"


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
