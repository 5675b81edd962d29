"""Parses JSON, JSON Lines, YAML and TOML."""

import json
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.evidence.model import Contents
from claimlock.evidence.nested import read_nested, too_deep

_SPACE = re.compile(r"[\s,]*")
_YAML_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9][\d_]*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_YAML_NOTHING = ("", "~", "null", ".nan", ".inf", "-.inf")
MOST_ALIASED_NODES = 1_000_000


def read_json(text: str, path: Path, found: Contents) -> None:
    documents = parse_json(text, path, found)
    read_nested(documents[0] if len(documents) == 1 else documents, path, found)


def read_json_lines(text: str, path: Path, found: Contents) -> None:
    documents = parse_json(text, path, found)
    whole = len(documents) == 1 and isinstance(documents[0], list)
    read_nested(documents[0] if whole else documents, path, found)


def parse_json(text: str, path: Path, found: Contents) -> list[object]:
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
                    (
                        f"line {error.lineno} is cut off or malformed, and was not read",
                        "correct or remove it",
                    )
                )
                break
            raise InputError(
                f"this is not valid JSON: {error.msg}",
                file=path,
                line=error.lineno,
                help="correct the line, or write the file again",
            ) from error
        documents.append(document)
    return documents


def _integer(digits: str) -> int | float:
    # int() refuses thousands of digits, where float() gives infinity, which is no value.
    return int(digits) if len(digits) < 20 else float(digits)


def read_toml(text: str, path: Path, found: Contents) -> None:
    try:
        document = tomllib.loads(text)
    except RecursionError:
        raise too_deep(path) from None
    except ValueError as error:
        line = re.search(r"at line (\d+)", str(error))
        raise InputError(
            f"this is not valid TOML: {error}",
            file=path,
            line=int(line[1]) if line else None,
            help="correct the line",
        ) from error
    read_nested(document, path, found)


def read_yaml(text: str, path: Path, found: Contents) -> None:
    read_nested(parse_yaml(text, path), path, found)


def parse_yaml(text: str, path: Path) -> object:
    """The file's document, or the list of them if it has several."""
    import yaml

    try:
        documents = _yaml_documents(text, path)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"this is not valid YAML: {getattr(error, 'problem', None) or error}",
            file=path,
            line=mark.line + 1 if mark else None,
            help="correct the line",
        ) from error
    return documents[0] if len(documents) == 1 else documents


@dataclass(slots=True)
class _Open:
    """A YAML collection whose end has not come yet. `size` counts nodes, with aliases expanded."""

    anchor: str | None = None
    items: list[object] = field(default_factory=list)
    size: int = 1


def _yaml_documents(text: str, path: Path) -> list[object]:
    # Built from events, so that limits apply before anything grows, tags construct nothing, and
    # YAML 1.1's readings (1e-3 as text, 012 as ten, NO as false) stay out.
    import yaml

    stack, aliased = [_Open()], 0
    anchors: dict[str | None, tuple[object, int]] = {}
    value: object
    for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append(_Open(event.anchor))
            if len(stack) > limits.NESTING_DEPTH:
                raise too_deep(path)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            done = stack.pop()
            value = _pairs(done.items) if isinstance(event, yaml.MappingEndEvent) else done.items
            anchors[done.anchor] = value, (size := done.size)
        elif isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style else _yaml_scalar(event.value)
            anchors[event.anchor] = value, (size := 1)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise yaml.YAMLError(f"the alias *{event.anchor} names nothing before it")
            value, size = anchors[event.anchor]
            if (aliased := aliased + size) > MOST_ALIASED_NODES:
                raise LimitError(
                    f"its aliases expand past the limit of {MOST_ALIASED_NODES:,} values",
                    file=path,
                    help="write the results without aliases",
                )
        else:
            continue
        stack[-1].items.append(value)
        stack[-1].size += size
    return stack[0].items


def _yaml_scalar(text: str) -> object:
    if _YAML_NUMBER.fullmatch(text):
        digits = text.replace("_", "")
        return _integer(digits) if digits.lstrip("+-").isdecimal() else float(digits)
    return None if text.lower() in _YAML_NOTHING else text


def _pairs(items: list[object]) -> dict[str, object]:
    merged: dict[str, object] = {}
    own: dict[str, object] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if key != "<<":
            own[str(key)] = value
            continue
        for each in value if isinstance(value, list) else [value]:
            merged = (each if isinstance(each, dict) else {}) | merged
    return merged | own
