"""What the clients share in asking for records and in reading them."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import quote

from claimlock.literature.names import Name
from claimlock.literature.records import Absent, Found, Outcome, Record

BATCH = 50
_TAG = re.compile(r"</?(?:\w+:[\w-]+|[ibup]|em|strong|su[bp]|sc|scp|tt|span|br|italic)\b[^<>]*>")
_BLOCK = re.compile(r"</(?:jats:)?(?:p|title)>|<br\s*/?>")


def plain(text: object) -> str:
    """Without the HTML, JATS and MathML that publishers deposit."""
    bare = _TAG.sub("", _BLOCK.sub(" ", html.unescape(str(text or ""))))
    return unicodedata.normalize("NFC", " ".join(html.unescape(bare).split()))


def person(written: object) -> Name:
    """From "Family, Given" or "Given Family". Particles go with the family name."""
    name = plain(written)
    suffix = re.search(r",? (Jr\.?|Sr\.?|II|III|IV)$", name)
    name = name[: suffix.start()] if suffix else name
    family, comma, given = name.partition(", ")
    if not comma:
        words = name.split()
        start = next((i for i, word in enumerate(words) if i and word.islower()), len(words) - 1)
        family, given = " ".join(words[start:]), " ".join(words[:start])
    return Name(family, given, suffix[1] if suffix else "")


def in_path(identifier: str) -> str:
    """Quoted so that no identifier can end the path or climb out of it."""
    return quote(identifier, safe="" if "/." in identifier else "/:")


def keywords(query: str) -> list[str]:
    """The query's words, with nothing left that a service would take for an operator."""
    return [word.lower() for word in re.findall(r"[^\W_]+", query)]


def last_day(date: str) -> str:
    """The last day of a year, month or day given in ISO form."""
    from calendar import monthrange

    year, month, *day = [*map(int, date.split("-")), *([12] if "-" not in date else [])]
    return f"{year:04}-{month:02}-{day[0] if day else monthrange(year, month)[1]:02}"


def in_batches(
    wanted: Sequence[str],
    ask: Callable[[Sequence[str]], Outcome[list[Record]]],
    name: Callable[[Record], str],
) -> Iterator[tuple[str, Outcome[Record]]]:
    """Each identifier's outcome. One that an answered batch leaves out is absent."""
    wanted = sorted(set(wanted))
    for start in range(0, len(wanted), BATCH):
        batch = wanted[start : start + BATCH]
        reply = ask(batch)
        if isinstance(reply, Found):
            named = {name(record): Found(record) for record in reply.value}
            yield from ((each, named.get(each) or Absent()) for each in batch)
        else:
            yield from ((each, reply) for each in batch)


def or_empty(outcome: Outcome[list[Record]]) -> Outcome[list[Record]]:
    return Found([]) if isinstance(outcome, Absent) else outcome
