"""Finds what would tell a reviewer who wrote the paper."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from claimlock.gates.decider import git_setting
from claimlock.gates.situation import Situation
from claimlock.manuscript.model import Paper, Passage

HIDDEN = "Anonymous"
EMAIL = re.compile(r"[\w.+-]+@[A-Za-z][\w-]*(?:\.[A-Za-z]{2,})+")
_INSTITUTION = re.compile(
    r"(?i)\b(?:univ\w*|institut\w*|depart\w*|school|college|facult[yéa]\w* of|laborator\w*|labs?"
    r"|cent(?:er|re|ro)|hospital|academy|inc|ltd|gmbh|orcid|correspond\w*)\b"
)
_PARTICLES = "van von de der den di da del la le bin al".split()


@dataclass(frozen=True)
class Identities:
    """A login or a lone surname may be a common word, so only full names are replaced."""

    names: tuple[str, ...]
    terms: tuple[str, ...]  # from the settings, and this machine's paths
    bylines: tuple[Passage, ...]  # title-page text that names people or places

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        longest = sorted({*self.names, *self.terms}, key=len, reverse=True)
        spaced = (r"[\s~]+".join(map(re.escape, each.split())) for each in longest)
        either = "|".join([*spaced, EMAIL.pattern])
        return re.compile(rf"(?<![^\W_])(?:{either})(?![^\W_])", re.IGNORECASE)

    def hide(self, text: str) -> str:
        return self.pattern.sub(HIDDEN, text)


def find_identities(now: Situation) -> Identities:
    project, standing = now.project, now.standing
    names = [each.decision.by for each in standing.decisions]
    names += [person.name for change in standing.changes for person in change.policy.people]
    owners: list[object] = project.setting("owners", [])
    names += [*map(str, owners), git_setting(project, "user.name")]
    bylines = []
    for paper in now.papers:
        for passage in filter(_is_byline, paper.passages):
            found = list(_people(passage.text.plain, paper))
            names += found
            if found or _INSTITUTION.search(passage.text.plain) or "@" in passage.text.plain:
                bylines.append(passage)
    hidden: list[object] = project.setting("release.hide", [])
    places = {project.root, project.root.resolve(), Path.home()}
    terms = [*map(str, hidden), *(str(each) for each in places if len(each.parts) > 2)]
    return Identities(
        tuple(dict.fromkeys(name for name in names if len(name.split()) > 1)),
        tuple(term for term in terms if term.strip()),
        tuple(bylines),
    )


def _is_byline(passage: Passage) -> bool:
    if passage.kind != "front" or not passage.text.plain:
        return False
    span = passage.text.span()
    before = span.source.text[max(span.start - 600, 0) : span.start + 12].lower()
    fields = re.findall(r"key ?words?|index terms|title|author|affil|address|institute", before)
    return not fields or not re.match("key|index|title", fields[-1])


def _people(plain: str, paper: Paper) -> Iterator[str]:
    if _INSTITUTION.search(re.split(r"[,;]", plain)[0]) and len(plain.split(",")[0].split()) < 5:
        return
    for piece in re.split(r"[^\w\s.'’-]|[\d_]|\band\b", EMAIL.sub(",", plain)):
        if place := _INSTITUTION.search(piece):
            piece = piece[: place.start()] if len(piece[: place.start()].split()) == 2 else ""
        words = piece.strip(" .").split()
        if 2 <= len(words) <= 5 and all(w[0].isupper() or w in _PARTICLES for w in words):
            name = " ".join(words)
            is_term = any(name.lower() in each.text.plain for each in paper.passages)
            if not (is_term or name in paper.title or name.lower().startswith("anonymous")):
                yield name
        if place:
            return  # what follows is an address
