"""Looks for the words that a paper quotes in the sources that it cites for them."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, groupby
from typing import TYPE_CHECKING

from claimlock.checks.citing.model import Attribution, TextOf, cited_in, unread
from claimlock.manuscript.model import Paper
from claimlock.manuscript.text import CITATION, Text, join

if TYPE_CHECKING:
    from claimlock.literature.search.passages import Excerpt, SourceText

_QUOTED = re.compile(
    r"“([^“”]+)”|„([^„“]+)“|«([^«»]+)»|(?<!\w)\"(\S[^\"]*)\""
    r"|(?<![\w’])‘((?:[^‘’]|’(?=\w))+)’(?!\w)"
)
_LEFT_OUT = re.compile(rf"\[[^\]]*\]|\(?(?:…|(?:\. ?){{3}})\)?|[{CITATION}-\ue002]")
_SOURCE_CITATION = re.compile(r"\[[\d,–\- ]+\]|\([^()]{0,200}\b(?:19|20)\d\d[a-z]?\)")
_OWN_WORDS = re.compile(r"(?i)\b(?:we|our|prompts?|quer(?:y|ies)|such as|e\.g\.|for example)(?!\w)")
_POINTER = re.compile(r"[,;]? \(?(?:see|cf\.) ")
_FEWEST_WORDS = 4  # fewer are more often a term or a label than a quotation
_FLOAT, _RUNNING_HEAD = 2000, 100  # their lengths, in letters
_NEAR = 75


def check_quotations(paper: Paper, text_of: TextOf) -> Iterator[Attribution]:
    prose = (p for p in paper.passages if p.kind in ("prose", "footnote", "caption"))
    for _, members in groupby(prose, key=lambda passage: (passage.paragraph, passage.kind)):
        sentences = [passage.text for passage in members]
        if not any(CITATION in sentence.plain for sentence in sentences):
            continue
        paragraph = join(sentences)  # a quotation may run over several
        ends = [0, *accumulate(len(sentence.plain) for sentence in sentences)]
        for quoted in _QUOTED.finditer(paragraph.plain):
            start = max(end for end in ends if end <= quoted.start())
            stop = min(end for end in ends if end >= quoted.end())
            keys = cited_in(paragraph, start, quoted.start()) + cited_in(
                paragraph, quoted.end(), stop
            )
            if keys and len(quoted[0].split()) >= _FEWEST_WORDS:
                lead = paragraph.plain[start : quoted.start()]
                yield _judge(paragraph, quoted, tuple(dict.fromkeys(keys)), lead, text_of)


def _judge(
    paragraph: Text, quoted: re.Match[str], keys: tuple[str, ...], lead: str, text_of: TextOf
) -> Attribution:
    written = quoted[0][1:-1]
    made = partial(Attribution, "quotation", paragraph.span(*quoted.span()), written, keys)
    parts = [part for part in map(_letters, _LEFT_OUT.split(written)) if part]
    for key in keys:
        if _holds(text_of(key), parts):
            return made("found", "", key, _nearest(written, text_of(key))[1])
    if reason := unread(keys, text_of):
        return made("not_checked", reason)
    nearest = {key: _nearest(written, text_of(key)) for key in keys}
    key = max(nearest, key=lambda each: nearest[each][0])
    if nearest[key][0] >= _NEAR:
        return made("missing", "the source's words differ", key, nearest[key][1])
    if _OWN_WORDS.search(lead) or _POINTER.match(paragraph.plain, quoted.end()):
        return made("not_checked", "it is not in the source, but may be the paper's own wording")
    return made("missing", "nothing like it is in the source")


def _letters(text: str) -> str:
    """What survives typesetting and extraction: letters, digits, decimal points and signs."""
    text = unicodedata.normalize("NFKD", text).casefold().replace("−", "-")
    return "".join(re.findall(r"[^\W_]|(?<=\d)\.(?=\d)|(?<![^\s(=])-(?=\d)|[<>%]", text))


def _holds(source: "SourceText", parts: list[str]) -> bool:
    texts = [source.title, source.abstract, "\f".join(source.pages)]
    texts += [_SOURCE_CITATION.sub(" ", text) for text in texts[1:]]  # quoting often drops these
    for text in texts:
        letters, at = "\f".join(map(_letters, text.split("\f"))), 0
        for part in parts:
            if (at := _end_of(part, letters, at)) < 0:
                break
        else:
            return True
    return False


def _end_of(part: str, letters: str, start: int) -> int:
    """Where `part` ends, or -1. It may be interrupted once, where a page ends."""
    if (at := letters.find(part, start)) >= 0:
        return at + len(part)
    for turn in (found.start() for found in re.compile("\f").finditer(letters, start)):
        for cut in range(1, len(part)):
            before, after = part[:cut], part[cut:]
            if letters.find(before, max(turn - _reach(before), start), turn) < 0:
                continue
            if (at := letters.find(after, turn, turn + 1 + _reach(after))) >= 0:
                return at + len(after)
    return -1


def _reach(half: str) -> int:
    """How far from a page's edge half a quotation may start. A short one is there by chance."""
    return len(half) + (_FLOAT if len(half) >= 20 else _RUNNING_HEAD if len(half) >= 3 else 4)


def _nearest(written: str, source: "SourceText") -> "tuple[float, Excerpt | None]":
    from rapidfuzz import fuzz

    wanted = _letters(written)

    def likeness(excerpt: "Excerpt") -> float:
        letters = _letters(excerpt.text)
        return fuzz.partial_ratio(wanted, letters) if 3 * len(letters) >= len(wanted) else 0

    best = max(source.excerpts, key=likeness, default=None)
    return (likeness(best), best) if best and likeness(best) >= _NEAR else (0, None)
