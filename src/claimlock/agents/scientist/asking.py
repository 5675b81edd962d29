"""What the scientist's tasks share: their prompts, and the rules for a model's prose."""

import re
from collections.abc import Iterator
from importlib.resources import files

from claimlock.agents.writer.audit import cited_keys

_PRAISE = re.compile(
    r"(?i)\b(?:novel|first to|for the first time|unprecedented|groundbreaking|breakthrough"
    r"|state[- ]of[- ]the[- ]art|revolution\w*|prov(?:es?|ed|en))\b"
)
_NUMBER = re.compile(r"(?<![\w-])\d[\d,]*(?:\.\d+)?")


def prompt(name: str) -> str:
    return files(__package__).joinpath("prompts", f"{name}.md").read_text(encoding="utf-8")


def numbers_in(text: str) -> set[float]:
    """Those that stand alone. The digits of a name, such as F1, are none."""
    return {float(each.replace(",", "")) for each in _NUMBER.findall(text)}


def prose_problems(field: str, text: str, keys: frozenset[str] = frozenset()) -> Iterator[str]:
    """Text that may reach the paper holds no number, no praise and no source but `keys`."""
    for match, cited in cited_keys(text):
        yield from (f"`{field}` cites `{key}`, which is no source here" for key in {*cited} - keys)
        text = text.replace(match[0], "")
    if numbers_in(text):
        yield f"`{field}` must hold no number; code prints those"
    if praise := _PRAISE.search(text):
        yield f"`{field}` must not say “{praise[0]}”"
    if re.search(r"et al\b|<!--|-->|!\[", text) or not re.search(r"\w", text):
        yield f"`{field}` must be plain sentences, and cite only as [@key]"


def method_problems(field: str, text: str, code: str) -> Iterator[str]:
    """An account of the code may give the numbers that stand in it, also as percentages."""
    used = {float(each) for each in re.findall(r"\d*\.?\d+(?:e-?\d+)?", code.replace("_", ""))}
    for number in sorted(numbers_in(text) - used - {round(100 * each, 9) for each in used}):
        yield f"`{field}` has the number {number:g}, and the code does not"
    yield from prose_problems(field, re.sub(r"\d", "", text))


def one_line(text: str) -> str:
    return " ".join(text.split())
