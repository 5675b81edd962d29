"""The words that a paper uses, and the abbreviations that it defines."""

import re
from typing import NamedTuple

from claimlock.checks.tracer.words import FUNCTION_WORDS, split_words, stem
from claimlock.core.units import parse_unit
from claimlock.manuscript.model import Paper

_BRACKETED = re.compile(r" [(\[]([A-Za-z]{2,8})[)\];,]")

_KNOWN = {"auc": "area under curve", "auroc": "area under curve"}  # their initials differ


class Vocabulary(NamedTuple):
    stems: frozenset[str]
    long_forms: dict[str, str]  # by the stem of their abbreviation


def read_vocabulary(paper: Paper) -> Vocabulary:
    texts = [passage.text for passage in paper.passages]
    texts += [cell.text for table in paper.tables for row in table.rows for cell in row]
    macros = {piece.macro for text in texts for piece in text.pieces}
    plain = [*(text.plain for text in texts), *macros]
    long_forms: dict[str, str] = {}
    for text in plain:
        for found in _BRACKETED.finditer(text):
            short = re.sub(r"(?<=[A-Z])s$", "", found[1])
            if not parse_unit(short) and (long := _long_form(short.lower(), text[: found.start()])):
                long_forms.setdefault(stem(short), long)
    stems = frozenset(word.stem for text in plain for word in split_words(text))
    return Vocabulary(stems, _KNOWN | long_forms)


def _long_form(short: str, before: str) -> str:
    """The last words that hold the letters in order, the first at their start (Schwartz-Hearst)."""
    words = re.findall(r"[A-Za-z]+", re.split(r"[^A-Za-z' -]", before[-120:])[-1])
    initials = [word for word in words if word.lower() not in FUNCTION_WORDS][-len(short) :]
    if "".join(word[0] for word in initials).lower() == short:
        return " ".join(initials)
    letters = re.compile(".*".join(short), re.IGNORECASE)
    phrases = (" ".join(words[-count:]) for count in range(1, len(short) + 2))
    return next((p for p in phrases if letters.match(p) and len(p) > len(short) + 1), "")
