"""Finds the note or the code that a sentence rests on."""

import math
import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from claimlock.checks.drift.vocabulary import FUNCTION_WORDS, stem
from claimlock.checks.tracer.words import split_words
from claimlock.core.errors import InputError
from claimlock.core.files import read_source
from claimlock.core.limits import MIB
from claimlock.core.project import STATE, Project
from claimlock.gates.register.model import Support
from claimlock.manuscript.sentences import sentence_bounds

_NOTE = re.compile(r"(?i)(?:brief|notes?|protocol|methods?|lab-?book)\b.*\.(?:md|txt|rst|org)$")
_README = re.compile(r"(?i)readme(?:\.\w+)?$")
_CODE = re.compile(
    r"(?i)(?:\.(?:py|r|jl|m|do|sas|sh|c|cc|cpp|rs|go|java|js|ts|sql|nf|smk|ipynb|ya?ml|cfg)|file)$"
)
_SKIPPED = frozenset("build node_modules venv env site-packages __pycache__ sources".split())
_PROTOCOL = f"{STATE}/write/protocol.md"
_MAX_FILES = 2000
_CODE_LINES = 40
_EMPTY = FUNCTION_WORDS | set("each all both use used than show shows results can".split())
_ASKS = re.compile(r"(?i)\?|^(?:report|compare|show|state|give|say|test|quantify|we ask)\b")
_KNOWN = 2 / 3  # of a sentence's words must be somewhere in the notes or code


def content_words(text: str) -> frozenset[str]:
    words = split_words.__wrapped__(text)  # whole files would crowd sentences out of its cache
    kept = (word for word in words if word.raw.lower() not in _EMPTY)
    return frozenset(word.stem if word.is_number else stem(word.raw.lower()) for word in kept)


def names_in(plain: str) -> frozenset[str]:
    """The words that are capitalised inside a sentence."""
    names = re.findall(r"(?<=[a-z,] )(?!Table|Fig|Sec|Eq|App)[A-Z][\w-]+", plain)
    return content_words(" ".join(names))


@dataclass(frozen=True, slots=True)
class _Excerpt:
    support: Support
    words: frozenset[str]


class Notes:
    """The project's brief, notes and code, by word. A match shows where to look; it is no proof."""

    def __init__(self, project: Project, manuscripts: Collection[Path]) -> None:
        self._excerpts = list(_excerpts(project, {path.resolve() for path in manuscripts}))
        self._holding: dict[str, list[int]] = defaultdict(list)
        for index, excerpt in enumerate(self._excerpts):
            for word in excerpt.words:
                self._holding[word].append(index)

    def behind(self, plain: str, *, code: bool) -> list[Support]:
        """The excerpt that holds most of the sentence's words, and every one of its numbers."""
        words = content_words(plain)
        known = words & self._holding.keys()
        if len(known) < _KNOWN * len(words) or not names_in(plain) <= known:
            return []
        numbers = {word for word in words if word[0].isdigit()}
        counts = Counter(index for word in words for index in self._holding.get(word, ()))
        fitting = []
        for index, count in counts.items():
            excerpt = self._excerpts[index]
            noted = excerpt.support.type == "user_input"
            needed = max(min(len(words), 2 if noted else 3), math.ceil(len(words) / 2))
            if count >= needed and (noted or code) and numbers <= excerpt.words:
                fitting.append((noted, count, -len(excerpt.words), -index))
        return [self._excerpts[-max(fitting)[-1]].support] if fitting else []


def _excerpts(project: Project, manuscripts: Collection[Path]) -> Iterator[_Excerpt]:
    root = project.root.resolve()
    listed = {path.resolve() for path in project.paths("notes")}
    if (root / _PROTOCOL).is_file() and (root / _PROTOCOL).resolve().is_relative_to(root):
        for each in _sentences(read_source(root / _PROTOCOL, MIB).text, _PROTOCOL):
            yield _Excerpt(replace(each.support, type="log"), each.words)
    for path in dict.fromkeys([*sorted(listed), *_files(root)]):
        noted = bool(listed & {path, *path.parents} or _NOTE.match(path.name))
        noted |= path.parent.name == "notes" and path.suffix in (".md", ".txt")
        if not (noted or _CODE.search(path.name) or _README.match(path.name)):
            continue
        if path in manuscripts or not path.is_file() or not path.resolve().is_relative_to(root):
            continue
        try:
            text = read_source(path, MIB).text.replace("\r\n", "\n")
        except InputError:
            continue  # a file that cannot be read supports nothing
        name = path.relative_to(root).as_posix()
        yield from _sentences(text, name) if noted else _blocks(text, name)


def _sentences(text: str, name: str) -> Iterator[_Excerpt]:
    for paragraph in re.split(r"\n\s*\n|\n\s*[-*+] ", re.sub(r"(?s)<!--.*?-->", "", text)):
        plain = " ".join(paragraph.split())
        stated = (plain[start:end] for start, end in sentence_bounds(plain))
        sentences = [each for each in stated if not _ASKS.search(each)]
        # A paper often joins two of the notes' sentences.
        for size in (1, 2):
            for at in range(len(sentences) - size + 1):
                quote = " ".join(sentences[at : at + size])
                yield _Excerpt(Support("user_input", name, {"quote": quote}), content_words(quote))


def _blocks(text: str, name: str) -> Iterator[_Excerpt]:
    lines = [line[:400] for line in text.split("\n")]
    for at in range(0, len(lines), _CODE_LINES // 2):
        block = lines[at : at + _CODE_LINES]
        support = Support("repository_file", name, {"lines": f"{at + 1}-{at + len(block)}"})
        yield _Excerpt(support, content_words("\n".join(block)))


def _files(root: Path) -> Iterator[Path]:
    left = _MAX_FILES
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(f for f in folders if f not in _SKIPPED and not f.startswith("."))
        for name in sorted(names):
            if _CODE.search(name) or name.lower().endswith((".md", ".txt", ".rst", ".org")):
                yield Path(folder, name)
                if not (left := left - 1):
                    return
