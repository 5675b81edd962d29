"""Reads the text of statsmodels' `summary()` and `summary2()`."""

import re
from collections.abc import Sequence

from claimlock.evidence.model import Contents
from claimlock.evidence.stats.tables import NUMBER, Record, Statistic, add_fit

_HEADER = re.compile(
    r" *+((?:\S+ )*?) *(?:coef|Coef\.) +(?:std err|Std\.Err\.)"
    r" +([tz]) +P>\|[tz]\| +\[[\d.]+ +[\d.]+\]"
)
_RULE = re.compile(r"[-=]{20,}")
_VALUE = re.compile(rf"{NUMBER}|nan|-?inf")
_KEY = r"(?:Cond\. No\.|[A-Za-z](?:[^\s:]| (?! )){0,40}:)"
_STATISTIC = re.compile(rf"(?<!\S)({_KEY}) +({NUMBER})(?=  | {_KEY}|$)")
_OUTCOME = re.compile(r"Dep(?:\.|endent) Variable: +(\S+(?: \S+)*?)(?=  | [A-Z][^:]*:|$)")
_LONGEST_HEADER = 400
_MOST_LINES_ABOVE = 16


def read_statsmodels(lines: Sequence[str], found: Contents) -> set[int]:
    """Add each summary to `found`, and give the positions of the lines that they took."""
    taken: set[int] = set()
    for at, line in enumerate(lines):
        if (
            at in taken
            or "P>|" not in line
            or len(line) > _LONGEST_HEADER
            or not _HEADER.fullmatch(line)
        ):
            continue
        top = at
        while top > max(at - _MOST_LINES_ABOVE, 0) and top - 1 not in taken:
            if not _is_frame(lines[top - 1]):
                break
            top -= 1
        terms, end = _terms(lines, at)
        while end < len(lines) and _is_frame(lines[end]) and "Notes:" not in lines[end]:
            end += 1
        frame = [each for each in lines[top:end] if ":" in each and not _HEADER.fullmatch(each)]
        statistics: list[Statistic] = [
            (_key(key), value)
            for each in frame
            if not _term(each, ())
            for key, value in _STATISTIC.findall(each)
        ]
        outcome = next((match[1] for match in map(_OUTCOME.search, frame) if match), "")
        ruled = next((i for i in range(top, at) if _RULE.fullmatch(lines[i])), top)
        title = lines[ruled - 1].strip() if ruled and ruled - 1 not in taken else ""
        if terms:
            add_fit(found, f"summary {outcome}", title, outcome, terms, statistics)
            taken.update(range(top, end))
    return taken


def _key(text: str) -> str:
    # In `summary2()` a word that is the left pair's value may touch the right pair's key.
    return re.sub(r"^(?:[A-Z]{2,}|\w*[a-z]LM) (?=[A-Z][a-z])", "", text).removesuffix(":")


def _is_frame(line: str) -> bool:
    """Whether the line is a rule, or pairs of keys and values."""
    return bool(_RULE.fullmatch(line) or (re.match(rf"{_KEY} ", line) and "  " in line))


def _terms(lines: Sequence[str], start: int) -> tuple[list[Record], int]:
    """The rows under the header at `start`, and under its repeats for further equations."""
    terms: list[Record] = []
    names: Sequence[str] = ()
    section, end = "", start
    for at in range(start, len(lines)):
        if header := _HEADER.fullmatch(lines[at]):
            section, names = header[1].strip(), ("coef", "se", header[2], "p-value", "low", "high")
        elif record := _term(lines[at], names):
            terms.append({"section": section, **record})
            end = at + 1
        elif not _RULE.fullmatch(lines[at]):
            break
    return terms, end


def _term(line: str, names: Sequence[str]) -> Record:
    words = line.split()
    # A variance component has only an estimate and its error.
    count = 6 if len(words) > 6 and _VALUE.fullmatch(words[-6]) else 2
    label, values = " ".join(words[:-count]), words[-count:]
    if not label or not all(map(_VALUE.fullmatch, values)):
        return {}
    if count == 2 and not label.endswith((" Var", " Cov")):
        return {}
    return {"term": label, **dict(zip(names, values, strict=False))}
