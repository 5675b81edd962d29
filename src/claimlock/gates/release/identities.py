"""Finds what would tell a reviewer who wrote the paper."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path

from claimlock.gates.decider import git_setting
from claimlock.gates.situation import Situation
from claimlock.literature.names import decode_latex
from claimlock.manuscript.model import Paper, Passage

HIDDEN = "Anonymous"
EMAIL = re.compile(r"[\w.+-]+@[A-Za-z][\w-]*(?:\.[A-Za-z]{2,})+")
_INSTITUTION = re.compile(
    r"(?i)\b(?:univ\w*|institut\w*|depart\w*|school|college|facult[yéa]\w* of|laborator\w*|labs?"
    r"|cent(?:er|re|ro)|hospital|academy|inc|ltd|gmbh|orcid|correspond\w*)\b"
)
BYLINE_MACRO = re.compile(
    r"\\(?:(?:re)?newcommand\*?|def)\s*\{?\\\w*(?i:author|affil|orcid|email)\w*\}?\s*(?=\{)"
)
_TYPST_VALUE = re.compile(r'"(?:\\.|[^"\\])*"|\[(?:[^\[\]]|\[[^\[\]]*\])*\]|[()]')
_LINK = re.compile(r"https?://[^\s<>(){}\[\]]*[\w/]")
_NO_LINK = "https://anonymous.invalid"
_PARTICLES = "van von de der den di da del la le bin al".split()


@dataclass(frozen=True)
class Identities:
    """A login or a lone surname may be a common word, so only full names are replaced."""

    names: tuple[str, ...]
    terms: tuple[str, ...]  # from the settings, and this machine's paths
    bylines: tuple[Passage, ...]  # title-page text that names people or places
    has_authors: bool  # the manuscript itself gave a name

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        longest = sorted({*self.names, *self.terms}, key=len, reverse=True)
        spaced = (r"[\s~]+".join(map(re.escape, each.split())) for each in longest)
        groups = [
            rf"{re.escape(each)}(?:'s)?[\s~](?:lab|laboratory|group)" for each in self.surnames
        ]
        either = "|".join([*spaced, *groups, EMAIL.pattern])
        return re.compile(rf"(?<![^\W_])(?:{either})(?![^\W_])", re.IGNORECASE)

    @property
    def surnames(self) -> list[str]:
        return list(dict.fromkeys(name.split()[-1] for name in self.names))

    def hide(self, text: str) -> str:
        def link(found: re.Match[str]) -> str:
            named = any(len(s) > 3 and s.lower() in found[0].lower() for s in self.surnames)
            return _NO_LINK if named or self.pattern.search(found[0]) else found[0]

        return self.pattern.sub(HIDDEN, _LINK.sub(link, text))


def find_identities(now: Situation) -> Identities:
    project, standing = now.project, now.standing
    names = [each.decision.by for each in standing.decisions]
    names += [person.name for change in standing.changes for person in change.policy.people]
    owners: list[object] = project.setting("owners", [])
    names += [*map(str, owners), git_setting(project, "user.name")]
    bylines, known = [], len(names)
    for paper in now.papers:
        typed = [line for source in paper.sources for line in _typed_bylines(source.text)]
        for text in (source.text for source in paper.sources if source.path.suffix == ".typ"):
            typed += [text[start:end] for start, end in typst_byline(text, "authors?")]
        names += [name for line in typed for name in _people(line, paper)]
        # A list of names is split into sentences at each initial.
        for _, group in groupby(filter(_is_byline, paper.passages), lambda each: each.paragraph):
            passages = list(group)
            plain = "".join(re.sub(r"(?<!\b\w\.)$", ";", p.text.plain) + " " for p in passages)
            found = [name for part in plain.split(";") for name in _people(part, paper)]
            names += found
            if found or _INSTITUTION.search(plain) or "@" in plain:
                bylines += passages
    hidden: list[object] = project.setting("release.hide", [])
    places = {project.root, project.root.resolve(), Path.home()}
    terms = [*map(str, hidden), *(str(each) for each in places if len(each.parts) > 2)]
    return Identities(
        tuple(dict.fromkeys(name for name in names if len(name.split()) > 1)),
        tuple(term for term in terms if term.strip()),
        tuple(bylines),
        len(names) > known,
    )


def _is_byline(passage: Passage) -> bool:
    if passage.kind != "front" or not passage.text.plain:
        return False
    span = passage.text.span()
    before = span.source.text[max(span.start - 600, 0) : span.start + 12].lower()
    fields = re.findall(r"key ?words?|index terms|author|affil|address|institute|\n\s*\n", before)
    return not fields or not re.match("key|index", fields[-1])


def _typed_bylines(text: str) -> Iterator[str]:
    """Each line of what LaTeX gives as the authors, since a template may print it anywhere."""
    for found in (*BYLINE_MACRO.finditer(text), *re.finditer(r"\\author\s*(?=\{)", text)):
        body = text[found.end() : group_end(text, found.end())]
        body = re.sub(r"%.*|\$[^$]*\$|\\(?:thanks|inst|textsuperscript)\{[^{}]*\}", ",", body)
        for author in re.split(r"(?i)\\and\b", body):
            yield " ".join(decode_latex(author.split("\\\\")[0].replace("~", " ")).split())


def typst_byline(text: str, fields: str) -> Iterator[tuple[int, int]]:
    """Where the texts are that Typst gives for these fields, as in `author: ("A", [B])`."""
    for found in re.finditer(rf"(?:[(,]\s*|#let +)(?:{fields}) *[:=]\s*(?=[(\[\"])", text):
        depth = 0
        for mark in _TYPST_VALUE.finditer(text, found.end()):
            depth += {"(": 1, ")": -1}.get(mark[0], 0)
            if re.search(r"[^\W\d]{2}", mark[0]):
                yield mark.start() + 1, mark.end() - 1
            if depth <= 0:
                break


def group_end(text: str, start: int) -> int:
    depth = 0
    for mark in re.compile(r"\\.|[{}]", re.DOTALL).finditer(text, start):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth == 0:
            return mark.end()
    return len(text)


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
