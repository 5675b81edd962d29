"""Finds commands and environments in LaTeX source, and edits it in place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_INERT = re.compile(
    r"\\begin\{(verbatim\*?|Verbatim|lstlisting|minted|filecontents\*?)\}.*?\\end\{\1\}"
    r"|\\(?:verb\*?|lstinline)([^\w\s{\[])[^\n]*?\2"
    r"|(?P<kept>\\(?:url|href)\{[^{}]*\}|\\.)|(?P<comment>%[^\r\n]*)",
    re.DOTALL,
)
_DEFINED = re.compile(r"\\(?:(?:re)?newcommand|providecommand|[gex]?def|let)\*?\s*\{?\s*$")
_MARK = re.compile(r"\\.|[{}\]]", re.DOTALL)
_OPENING = re.compile(r"[ \t]*\n?[ \t]*([\[{])")


@dataclass(frozen=True)
class Use:
    """A command with its arguments, or an environment, whose one argument is its body."""

    name: str
    options: tuple[str, ...]
    arguments: tuple[str, ...]
    start: int
    end: int


def without_comments(text: str) -> str:
    """The percent sign stays, since it joins its line to the next."""
    return _INERT.sub(lambda found: "%" if found["comment"] else found[0], text)


def masked(text: str) -> str:
    """Of the same length, with comments and verbatim text blanked."""
    return _INERT.sub(lambda found: found["kept"] or re.sub(".", " ", found[0]), text)


def commands(text: str, names: str, count: int = 1) -> Iterator[Use]:
    """Each outermost use of a command that matches `names` and has `count` arguments."""
    mask, reached = masked(text), 0
    for found in re.finditer(rf"(?<!\\)(?:\\\\)*(\\({names})(?![A-Za-z@])\*?)", mask):
        start, at = found.span(1)
        if start < reached or _DEFINED.search(mask, max(start - 24, 0), start):
            continue
        groups: dict[str, list[str]] = {"[": [], "{": []}
        while len(groups["{"]) < count and (opening := _OPENING.match(mask, at)):
            at = _group_end(mask, opening.start(1))
            groups[opening[1]].append(text[opening.end() : at - 1])
        if len(groups["{"]) == count:
            reached = at
            yield Use(found[2], tuple(groups["["]), tuple(groups["{"]), start, at)


def environments(text: str, names: str) -> Iterator[Use]:
    """One that opens in one macro's body and closes in another's is not found."""
    mask = masked(text)
    for found in re.finditer(rf"(?s)\\begin\s*\{{({names})\}}(.*?)\\end\s*\{{\1\}}", mask):
        if _group_end(f"{{{found[2]}}}", 0) == len(found[2]) + 2:
            yield Use(found[1], (), (text[slice(*found.span(2))],), *found.span())


def split(text: str, separator: str) -> list[str]:
    """The parts between separators that are outside all braces, trimmed, less empty ones."""
    parts, start, depth = [], 0, 0
    for mark in re.finditer(rf"(?s)(?P<cut>{separator})|\\.|[{{}}]", text):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if mark["cut"] and not depth:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def replaced(text: str, changes: list[tuple[Use, str]]) -> str:
    """A line that is left empty goes too, since it would end a paragraph."""
    for use, new in sorted(changes, key=lambda change: -change[0].start):
        before, after = text[: use.start], text[use.end :]
        rest = re.match(r"[ \t]*\n", after)
        if not new and rest and not before.rpartition("\n")[2].strip():
            before, after = before.rstrip(" \t"), after[rest.end() :]
        text = before + new + after
    return text


def removed(text: str, names: str, count: int = 1) -> str:
    return replaced(text, [(use, "") for use in commands(text, names, count)])


def packages(text: str) -> set[str]:
    uses = commands(text, "usepackage|RequirePackage")
    return {name for use in uses for name in split(masked(use.arguments[0]), ",")}


def _group_end(mask: str, start: int) -> int:
    closing, depth = "}" if mask[start] == "{" else "]", 0
    for mark in _MARK.finditer(mask, start + 1):
        if mark[0] == closing and not depth:
            return mark.end()
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
    return len(mask)
