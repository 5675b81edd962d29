"""Parses JSON, JSON Lines, YAML and TOML."""

import json
import re
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.evidence.model import Contents
from claimlock.evidence.nested import read_nested, too_deep

_SPACE = re.compile(r"[\s,]*")


def read_json(text: str, path: Path, found: Contents, *, lines: bool = False) -> None:
    """One document, or several in a row, as appending leaves them."""
    decoder = json.JSONDecoder(parse_int=_integer, strict=False)
    documents: list[object] = []
    at = 0
    while (gap := _SPACE.match(text, at)) and gap.end() < len(text):
        try:
            document, at = decoder.raw_decode(text, gap.end())
        except RecursionError:
            raise too_deep(path) from None
        except json.JSONDecodeError as error:
            if documents and "\n" not in text[gap.end() :].strip():
                found.doubts.append(
                    (f"line {error.lineno} is cut off and was not read", "finish or remove it")
                )
                break
            raise InputError(
                f"this is not valid JSON: {error.msg}",
                file=path,
                line=error.lineno,
                help="correct the line, or write the file again",
            ) from error
        documents.append(document)
    alone = len(documents) == 1 and not (lines and isinstance(documents[0], dict))
    if documents:
        read_nested(documents[0] if alone else documents, path, found)


def read_json_lines(text: str, path: Path, found: Contents) -> None:
    read_json(text, path, found, lines=True)


def _integer(digits: str) -> int | float:
    # int() refuses thousands of digits, where float() gives infinity, which is no value.
    return int(digits) if len(digits) < 20 else float(digits)
