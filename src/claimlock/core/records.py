"""Stored lists of records as TOML, one field to a line, so that git can diff and merge them."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes, require_version, write_atomic


def read_records(path: Path, supported: int) -> dict[str, Any]:
    """The file's content less its format version, or nothing if there is no such file."""
    if not path.exists():
        return {}
    data = read_bytes(path, limits.DOCUMENT_BYTES)
    if conflict := re.search(rb"^<{7} ", data, re.MULTILINE):
        raise InputError(
            "the file holds an unfinished git merge",
            file=path,
            line=data.count(b"\n", 0, conflict.start()) + 1,
            help="keep the whole entries of both sides, and delete the conflict markers",
        )
    try:
        document = tomllib.loads(data.decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        at = re.search(r"line (\d+)", str(error))
        raise InputError(
            f"the file is not valid TOML in UTF-8: {error}",
            file=path,
            line=int(at[1]) if at else None,
            help="correct it, or restore it from git",
        ) from error
    if document:
        require_version(document.pop("format", None), supported, path)
    return document


def write_records(path: Path, version: int, comment: str, document: Mapping[str, Any]) -> None:
    lists = {
        name: value
        for name, value in document.items()
        if isinstance(value, list) and all(isinstance(record, dict) for record in value)
    }
    rest = {name: value for name, value in document.items() if name not in lists}
    lines = [f"# {comment}", *_fields({"format": version, **rest})]
    for name, records in lists.items():
        for record in records:
            lines += ["", f"[[{_key(name)}]]", *_fields(record)]
    write_atomic(path, "\n".join([*lines, ""]).encode(errors="replace"))


def _fields(record: Mapping[str, Any]) -> list[str]:
    return [f"{_key(name)} = {_value(value)}" for name, value in record.items()]


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: object) -> str:
    match value:
        case str() if '"' in value and "'" not in value and value.isprintable():
            return f"'{value}'"
        case str() | bool():
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        case list() | tuple():
            return f"[{', '.join(map(_value, value))}]"
        case dict():
            return f"{{ {', '.join(_fields(value))} }}"
    return str(value)
