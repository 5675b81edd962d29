"""Writing to a terminal. Text from users' files passes through `clean` on its way there."""

import json
import os
import re
import sys
import unicodedata
from collections.abc import Mapping

import typer

from claimlock.core.errors import ClaimlockError, WaitingError
from claimlock.core.files import shown
from claimlock.core.spans import Span

WINDOW = 100
COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
# Controls, line separators, the marks that reorder text, and bytes of undecodable file names.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def clean(text: str) -> str:
    """`text` on one line, as long as it was, with nothing that a terminal would obey."""
    return _UNSAFE.sub(lambda found: " " if found[0] in "\t\r\n" else "\ufffd", text)


def paint(text: str, colour: str | None = None, *, bold: bool = False) -> str:
    if os.environ.get("NO_COLOR"):
        return clean(text)
    return typer.style(clean(text), fg=colour, bold=bold)


def say(text: str = "", *, err: bool = False) -> None:
    """Print text that is already clean. Colours are dropped where there is no terminal."""
    typer.echo(text, err=err)


def say_json(document: Mapping[str, object]) -> None:
    """The one document of `--format json`."""
    say(json.dumps({"schema": 1, **document}, indent=1 if sys.stdout.isatty() else None))


def interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def position(span: Span) -> dict[str, object]:
    return {"file": shown(span.source.path), "line": span.line, "column": span.column}


def place(span: Span) -> str:
    return clean(f"{shown(span.source.path)}:{span.line}:{span.column}")


def excerpt(span: Span, label: str = "", colour: str | None = None) -> list[str]:
    """The place, as much of its line as fits, and an underline."""
    line, start = span.source.line_text(span.line), span.column - 1
    end = min(start + span.end - span.start, len(line))
    low = max(min(start - WINDOW // 2, len(line) - WINDOW), 0)
    high = low + WINDOW
    before = ("…" if low else "") + clean(line[low:start]).lstrip()
    marked = clean(line[start : min(end, high)])
    after = clean(line[end:high]) + ("…" if high < len(line) else "")
    underline = paint(f"{'^' * max(_width(marked), 1)} {label}".rstrip(), colour)
    return [
        f"  --> {place(span)}",
        f"   | {before}{marked}{after}".rstrip(),
        f"   | {' ' * _width(before)}{underline}",
    ]


def _width(text: str) -> int:
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)


def describe_error(error: ClaimlockError) -> str:
    waiting = isinstance(error, WaitingError)
    head = paint("waiting", "cyan", bold=True) if waiting else paint("error", "red", bold=True)
    lines = [f"{head}: " + "\n  ".join(clean(line) for line in error.message.split("\n"))]
    if error.file:
        lines.append(f"  --> {clean(shown(error.file))}{f':{error.line}' if error.line else ''}")
    if error.help:
        lines.append(f"  help: {clean(error.help)}")
    return "\n".join(lines)
