"""Reads the files that an index is built from, one work at a time, whatever their size."""

import codecs
import gzip
import io
import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO

from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.files import decode
from claimlock.core.spans import Source
from claimlock.literature.bibliography import read_bibliography
from claimlock.literature.bibtex import month_strings, read_bibtex
from claimlock.literature.exports import read_ris
from claimlock.literature.index.layouts import entry_of
from claimlock.literature.model import Entry, Problem
from claimlock.literature.pdf_text import pdf_entry

SUFFIXES = (".bib", ".bibtex", ".ris", ".json", ".jsonl", ".ndjson", ".pdf")
_LINE_BYTES = limits.MANUSCRIPT_BYTES


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_works(path: Path, skip: int = 0) -> Iterator[Entry | Problem | None]:
    """Each work in the file, or what is wrong with it. The first `skip` may be passed as None."""
    if suffix_of(path) == ".pdf":
        yield pdf_entry(path)
        return
    try:
        with path.open("rb") as raw:
            packed = raw.peek(2)[:2] == b"\x1f\x8b"
            stream: IO[bytes] = io.BufferedReader(gzip.GzipFile(fileobj=raw)) if packed else raw
            yield from _read(stream, path, skip, packed)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"cannot read the file: {getattr(error, 'strerror', None) or error}",
            file=path,
            help="check the path; if the file is cut short, download it again",
        ) from error


def _read(
    stream: IO[bytes], path: Path, skip: int, packed: bool
) -> Iterator[Entry | Problem | None]:
    head = stream.read(limits.MANUSCRIPT_BYTES + 1)
    whole = len(head) <= limits.MANUSCRIPT_BYTES
    is_bibliography = suffix_of(path) in (".bib", ".bibtex", ".ris")
    if whole and is_bibliography and not packed:
        library = read_bibliography([path])
        yield from chain(library.entries.values(), library.problems)
    elif not whole and _is_work(head.removeprefix(codecs.BOM_UTF8).lstrip().partition(b"\n")[0]):
        start = io.BytesIO(head + stream.readline(_LINE_BYTES))
        yield from _lines(chain(start, iter(lambda: stream.readline(_LINE_BYTES), b"")), path, skip)
    else:
        head += stream.read(limits.DOCUMENT_BYTES - len(head) + 1)
        if len(head) > limits.DOCUMENT_BYTES:
            raise LimitError(
                f"the file is larger than the limit of {limits.DOCUMENT_BYTES // limits.MIB} MiB",
                file=path,
                help="split it, or convert it to JSON Lines in UTF-8, which has no limit",
            )
        yield from _document(decode(head, path), skip)


def _document(source: Source, skip: int) -> Iterator[Entry | Problem | None]:
    path, text = source.path, source.text.lstrip()
    suffix = suffix_of(path)
    if suffix == ".ris":
        yield from read_ris(source)
    elif suffix not in (".json", ".jsonl", ".ndjson") and not text.startswith(("{", "[")):
        yield from read_bibtex(source, month_strings())
    elif not text.startswith("[") and (
        suffix in (".jsonl", ".ndjson") or _is_work(text.partition("\n")[0])
    ):
        yield from _lines(io.StringIO(source.text, newline=None), path, skip)
    else:
        try:
            items = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"the file is not valid JSON: {error}",
                file=path,
                line=getattr(error, "lineno", None),
                help="export it again as CSL-JSON or JSON Lines",
            ) from error
        if isinstance(items, dict):
            items = items.get("items") or items.get("references") or [items]
        for item in items if isinstance(items, list) else [items]:
            yield entry_of(item, path, 1)


def _is_work(line: str | bytes) -> bool:
    try:
        item = json.loads(line)
    except (ValueError, RecursionError):
        return False
    return isinstance(item, dict) and ("title" in item or not item.keys() & {"items", "references"})


def _lines(lines: Iterable[str | bytes], path: Path, skip: int) -> Iterator[Entry | Problem | None]:
    for number, line in enumerate(lines, 1):
        if number <= skip or not line.strip():
            yield None
            continue
        try:
            item = json.loads(line)
        except (ValueError, RecursionError):
            yield Problem("this line is not valid JSON", ((path, number),), "correct or remove it")
        else:
            yield entry_of(item, path, number)
