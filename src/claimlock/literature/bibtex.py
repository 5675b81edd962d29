"""Reads BibTeX and biblatex files."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from claimlock.core import limits
from claimlock.core.spans import Source
from claimlock.literature.model import Entry, Problem

_ENTRY_START = re.compile(r"@[ \t]*(\w+)\s*[{(]\s*([^\s,{}=]+)\s*(?=[,}]|\s\w+\s*=)")
_COMMENT_LINE = re.compile(
    r"^[ \t]*%(?:[^{}\n]*|[ \t%]*(?:@|[\w-]+[ \t]*=).*|[ \t%]*\})$", re.MULTILINE
)
_NOT_ENTRIES = ("string", "comment", "preamble")
_BARE = re.compile(r'[^\s#{}",=]+')
_NEXT_FIELD = re.compile(r"([\w-]+)\s*=\s*")
_FIELD_START = re.compile(r"(?:[\s,]|%[^\r\n]*+)*+([^\s=,{}%@]+)\s*=\s*")
_COMMA = re.compile(r"\s*,")
_MONTHS = (
    "January February March April May June July August September October November December"
).split()


@dataclass(frozen=True)
class FieldPlace:
    name: str
    start: int
    value_start: int
    value_end: int
    end: int  # after its comma


def month_strings() -> dict[str, str]:
    return {month[:3].lower(): month for month in _MONTHS}


def bibtex_keys(source: Source) -> Iterator[str]:
    text = _uncommented(source)
    for start in _ENTRY_START.finditer(text):
        before = text[max(0, start.start() - 200) : start.start()].rpartition("\n")[2].strip()
        if start[1].lower() not in _NOT_ENTRIES and (not before or before[-1] in "}),"):
            yield start[2]


def read_bibtex(source: Source, strings: dict[str, str]) -> Iterator[Entry | Problem]:
    """`strings` gains this file's @string definitions, which later files may use."""
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # we report them, with places
    for found in parse_string(_uncommented(source), parse_stack=[]).blocks:
        block: Any = found
        line = (block.start_line or 0) + 1
        place = ((source.path, line),)
        if isinstance(block, model.DuplicateFieldKeyBlock):
            repeated = ", ".join(sorted(block.duplicate_keys))
            block = block.ignore_error_block
            yield Problem(f"`{block.key}` gives {repeated} twice", place, "keep one", block.key)
        elif isinstance(block, model.DuplicateBlockKeyBlock):
            block = block.ignore_error_block
        if isinstance(block, model.String):
            strings[block.key.lower()] = _value(block.value, strings)[0]
        elif isinstance(block, model.Entry):
            yield from _entry(block, source, line, strings)
        elif isinstance(block, model.ParsingFailedBlock):
            start = _ENTRY_START.match(block.raw or "")
            key = start[2] if start else ""
            yield Problem(
                f"the entry `{key}` cannot be read" if key else "this entry cannot be read",
                place,
                "look for a missing comma, brace or quotation mark in it",
                key,
            )


def field_places(text: str, position: int) -> Iterator[FieldPlace]:
    """The fields of the entry whose key ends at `position`."""
    while found := _FIELD_START.match(text, position):
        rest = text[found.end() : found.end() + limits.MIB]
        written = rest[: len(rest) - len(_value(rest, {})[1])].rstrip()
        position = found.end() + len(written)
        comma = _COMMA.match(text, position)
        end = comma.end() if comma else position
        yield FieldPlace(found[1].lower(), found.start(1), found.end(), position, end)


def _uncommented(source: Source) -> str:
    return _COMMENT_LINE.sub("", re.sub(r"\r\n?", "\n", source.text))


def _entry(
    block: Any, source: Source, line: int, strings: dict[str, str]
) -> Iterator[Entry | Problem]:
    if not block.key:
        yield Problem("this entry has no key", ((source.path, line),), "give it one to cite it by")
        return
    fields: dict[str, str] = {}
    for field in block.fields:
        name, rest, at = field.key.lower(), field.value, field.start_line + 1
        while True:
            value, after = _value(rest, strings)
            fields.setdefault(name, " ".join(value.split()))
            if not after or after.startswith("%"):
                break
            at += rest[: len(rest) - len(after)].rstrip().count("\n")
            following = _NEXT_FIELD.match(after)
            yield Problem(
                f"a comma is missing after the {name} of `{block.key}`"
                if following
                else f"the {name} of `{block.key}` is followed by stray text",
                ((source.path, at),),
                "add the comma" if following else "put the whole value in braces",
                block.key,
            )
            if not following:
                break
            name, rest, at = following[1].lower(), after[following.end() :], at + 1
    yield Entry(block.key, block.entry_type.lower(), source.path, line, fields)


def _value(written: str, strings: dict[str, str]) -> tuple[str, str]:
    """The value that `written` starts with, its parts joined, and the text that is left over."""
    value, rest = "", written.lstrip()
    while rest and len(value) < limits.MIB:  # @string can double a value on every line
        if rest[0] in '{"':
            end = _closing(rest)
            value, rest = value + rest[1:end], rest[end + 1 :].lstrip()
        elif bare := _BARE.match(rest):
            value, rest = value + strings.get(bare[0].lower(), bare[0]), rest[bare.end() :].lstrip()
        if not rest.startswith("#"):
            break
        rest = rest[1:].lstrip()
    return value, rest


def _closing(text: str) -> int:
    depth = 0
    for mark in re.finditer(r'\\.|[{}"]', text):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth == 0 and mark.start() and mark[0] == ("}" if text[0] == "{" else '"'):
            return mark.start()
    return len(text)
