"""Judges a raw reply. Nothing is repaired: a reply is taken as it is, or refused."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from claimlock.tasks.model import Attempt, Json

_FENCED = re.compile(r"```(?:json)?[ \t]*\r?\n(.*)\n\s*```", re.DOTALL | re.IGNORECASE)
# JSON reads \tau, \bar, \frac and \rho as a control character and the rest of the word.
_CONTROL = re.compile(r"[\x00-\x09\x0b\x0c\x0e-\x1f\x7f]|\r(?!\n)")
# A line break is legitimate, so for \n only the remains of a command give it away.
_BROKEN_COMMAND = re.compile(
    r"\n(?:u|e|i|eq|eg|abla|otin|mid|leq|geq|ewline|oindent|onumber|ewcommand|ocite)"
    r"(?![A-Za-z]|\.[a-z]|[.)] )"
)
_INLINE_MATHS = re.compile(r"\$(?=\S|\n)[^$]*[^\s$]\$(?!\d)")
_SURROGATE = re.compile("[\ud800-\udfff]")
_BACKSLASH_HELP = r"write a LaTeX command with two backslashes, as in \\tau, and use no tabs"
_MESSAGE_CHARACTERS = 300


def judge(
    reply: str,
    schema: Json,
    validate: Callable[[Json], Sequence[str]] | None = None,
    *,
    cut_off: bool = False,
) -> Attempt:
    if cut_off:
        return Attempt(reply, ("the reply was cut off at the length limit: write less",))
    text = reply.strip()
    if not text:
        return Attempt(reply, ("the reply is empty",))
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    try:
        value = json.loads(
            text, parse_constant=_finite, parse_float=_finite, object_pairs_hook=_unrepeated
        )
        problems = [*_damaged_text(value), *_misfits(value, schema)]
    except (ValueError, RecursionError) as error:
        hint = f": {_BACKSLASH_HELP}" if "escape" in str(error) else ""
        return Attempt(reply, (f"the reply is not one JSON object ({error}){hint}",))
    if problems:
        return Attempt(reply, tuple(dict.fromkeys(problems)))
    return Attempt(reply, tuple(validate(value)) if validate else (), value)


def _finite(numeral: str) -> float:
    if not math.isfinite(number := float(numeral)):
        raise ValueError(f"{numeral} is not a finite number")
    return number


def _unrepeated(pairs: list[tuple[str, Any]]) -> Json:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return members


def _damaged_text(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _damaged_text([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from _damaged_text(item)
    elif isinstance(value, str):
        in_maths = any(re.search(r"\n[a-z]", maths) for maths in _inline_maths(value))
        if in_maths or _CONTROL.search(value) or _BROKEN_COMMAND.search(value):
            yield f"a single backslash became a control character: {_BACKSLASH_HELP}"
        if _SURROGATE.search(value):
            yield "the text holds half of a Unicode character: write the character itself"


def _inline_maths(text: str) -> list[str]:
    return [m for part in text.split("$$")[::2] for m in _INLINE_MATHS.findall(part)]


def _misfits(value: object, schema: Json) -> Iterator[str]:
    from jsonschema import Draft202012Validator

    if not isinstance(value, dict):
        yield "the reply must be a JSON object"
        return
    for error in Draft202012Validator(schema).iter_errors(value):
        message = error.message
        if len(message) > _MESSAGE_CHARACTERS:
            half = _MESSAGE_CHARACTERS // 2
            message = f"{message[:half]} … {message[-half:]}"
        yield f"{error.json_path}: {message}"
