"""Reads what programs print: `key=value`, `key: value`, dict reprs and tables."""

import ast
import re
import warnings
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from claimlock.core.units import parse_unit
from claimlock.evidence.cells import is_number
from claimlock.evidence.delimited import is_delimited, read_delimited
from claimlock.evidence.model import Contents
from claimlock.evidence.nested import read_nested
from claimlock.evidence.printed import read_printed
from claimlock.evidence.stats.aligned import read_aligned_estimates
from claimlock.evidence.stats.r_console import read_r
from claimlock.evidence.stats.stata import read_stata
from claimlock.evidence.stats.statsmodels import read_statsmodels

_NOISE = re.compile(
    r"\[?\b(?:\d{2,4}[-/]\d\d[-/]\d{2,4}[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?\]?"
    r"|\[?\b(?:INFO|DEBUG|WARNING|WARN)\b\]?(?::[\w.]*:)?|\d+%\|[^|]*\|\s*\S+|\[[=>.]{5,}\]"
    r"|\S+\.py\b:?\d*|\b\w+://\S+"
)
_WRAPPED = re.compile(r"\b(?:np\.|numpy\.)?(?:float\d\d|int\d\d|tensor|array)\(([^(),]+)[^()]*\)")
_DIGITS = r"[-−+]?(?:\d+(?:[.,]\d+)*|\.\d+)(?:[eE][-+]?\d+)?"
_VALUE = (
    rf"(?P<number>(?>{_DIGITS})(?:\ ?%)?(?:\ ?(?:±|\+/?-)\ ?{_DIGITS}%?"
    rf"|\ ?\((?:±\ ?)?{_DIGITS}%?\)|\ ?[\[(]{_DIGITS},\ {_DIGITS}[\])])?)(?![\d:/-]\d|[\d_])"
    r"(?:(?P<unit>\ ?[A-Za-zµμ][A-Za-z/]*)(?![\w@]|\ ?[:=])|(?!\w))"
)
_WORD = r"[^\W\d][\w@/.%²-]{0,60}"
_KEY = rf"{_WORD}(?:\ (?:{_WORD}|\d+(?=\ )|%)){{0,4}}(?:\ ?[(\[][^()\[\]:=]{{1,20}}[)\]])?"
_COUNTERS = "epoch|step|iter|iteration|seed|fold|trial|run|round|episode"
_PAIR = re.compile(
    rf"""(?<![\w@/.-])(?:
      (?P<counter>(?i:{_COUNTERS}))(?:\ ?[:=]\ ?|\ )\[?(?P<count>\d+)(?![.,]?\d|\w)(?:/\d+)?\]?
     |(?P<name>{_WORD}(?==)|(?i:model|method|dataset|task|split|name|variant)(?=:.*[:=,|]))
         (?:=|:\ ?)
         ['"]?(?P<text>[^\W\d][\w./+-]*)['"]?(?![\w./+-]*[:=])
     |(?P<key>{_WORD}(?==\S)|{_KEY}(?=['"]?\s*(?::|=\s)|\s+=))['"]?\s*[:=]\s*{_VALUE}
    )""",
    re.VERBOSE,
)
_SPACED = re.compile(rf"(?<![\w@/.-])(?P<key>{_WORD}(?:\ {_WORD}){{0,2}})\ +{_VALUE}", re.VERBOSE)
_SETTING = re.compile(rf"(?P<name>{_WORD}(?: {_WORD}){{0,2}}) ?[:=] +(?P<text>[^:=]{{1,60}})")
_HEADING = re.compile(r"(?:[=#*-]{2,}|#|\[) ?([^=#*\]]{1,80}?) ?[=#*\]-]*|([^:=]{1,80}):")
_KNITTED = re.compile(r"^(?:##|#>)(?: |$)")  # what R Markdown puts before output
_EDGES = " \t|,;:-=#*[](){}>'\""
_LONGEST_LINE = 20_000
_LONGEST_PRINTED = 2000

Record = dict[str, object]


@dataclass(slots=True)
class _Log:
    standing: Record = field(default_factory=dict)  # what earlier lines said of the later ones
    lines: dict[tuple[str, ...], list[tuple[Record, Record]]] = field(default_factory=dict)


def read_text(text: str, path: Path, found: Contents) -> None:
    lines = text.replace("\u00a0", " ").splitlines()
    short = [
        _KNITTED.sub("", line).rstrip() if len(line) <= _LONGEST_PRINTED else "" for line in lines
    ]
    taken: set[int] = set()
    for reader in (read_statsmodels, read_r, read_aligned_estimates, read_stata):
        if more := reader(short, found):
            taken |= more
            short = ["" if at in more else line for at, line in enumerate(short)]
    if not taken and is_delimited(text):
        read_delimited(text, path, found)
    else:
        _read_log(["" if at in taken else line for at, line in enumerate(lines)], path, found)


def _read_log(lines: list[str], path: Path, found: Contents) -> None:
    """Lines with the same keys become the rows of a table, and the others leaves."""
    taken = read_printed(lines, found)
    log = _Log()
    unread: list[int] = []
    for at, line in enumerate(lines):
        if len(line) > _LONGEST_LINE:
            doubt = (f"lines over {_LONGEST_LINE:,} characters were not read", "save them as JSON")
            found.doubts += [] if doubt in found.doubts else [doubt]
        elif at not in taken:
            line = _NOISE.sub(" ", line).strip()
            if not _read_line(line, log) and _is_mostly_numbers(line):
                unread.append(at)
    if rows_left := [at for at, below in pairwise(unread) if below == at + 1]:
        reason = f"rows of numbers were not understood, first on line {rows_left[0] + 1}"
        found.doubts.append((reason, "export that table as CSV"))
    parts: set[str] = set()
    addresses: set[tuple[str, ...]] = set()
    for keys, group in log.lines.items():
        name = " ".join(keys[:3]) + (f" +{len(keys) - 3}" if len(keys) > 3 else "")
        if len(group) > 1:
            while name in parts:
                name += "+"
            parts.add(name)
            varying = [key for key in log.standing if _varies(key, group)]
            rows = [{key: above.get(key) for key in varying} | own for above, own in group]
            shared = {key: value for key, value in group[0][0].items() if key not in varying}
            read_nested(rows, path, found, (name,), _as_context(shared))
        else:
            _add_leaves(*group[0], addresses, path, found)


def _is_mostly_numbers(line: str) -> bool:
    words = re.findall(r"[^\s|()\[\]]+", line)
    numbers = [word for word in words if is_number(word.rstrip(",;"))]
    return len(numbers) >= max(2, len(words) / 2) and any("." in each for each in numbers)


def _varies(key: str, group: list[tuple[Record, Record]]) -> bool:
    return any(above.get(key) != group[0][0].get(key) for above, _ in group)


def _as_context(record: Record) -> tuple[tuple[str, str], ...]:
    return tuple((key, str(value)) for key, value in record.items())


def _add_leaves(
    above: Record, own: Record, used: set[tuple[str, ...]], path: Path, found: Contents
) -> None:
    at = (str(own.pop("line")),) if "line" in own else ()
    beside = {
        key: each for key, each in own.items() if isinstance(each, str) and not is_number(each)
    }
    for key, value in own.items():
        # Two lines of different shapes may share a key, and each leaf needs an address of its own.
        name, count = key, 1
        while (*at, name) in used:
            name = f"{key} ({(count := count + 1)})"
        used.add((*at, name))
        read_nested(value, path, found, (*at, name), _as_context(above | beside))


def _read_line(line: str, log: _Log) -> bool:
    """Add the line to the log, and say whether it held a value."""
    record, rest = _pairs(_WRAPPED.sub(r"\1", line))
    counters = [key for key in record if re.fullmatch(_COUNTERS, key, re.IGNORECASE)]
    measured = [
        key
        for key, value in record.items()
        if key not in counters and (not isinstance(value, str) or is_number(value))
    ]
    if measured:
        label = " ".join(re.findall(r"[^\W\d][\w.+-]*", rest))[:80]
        own = ({"line": label} if label else {}) | record
        log.lines.setdefault(tuple(measured), []).append((dict(log.standing), own))
    elif record:
        log.standing |= record
        if counters and len(record) == 1 and counters[0].lower() == "seed":
            log.lines.setdefault(tuple(counters), []).append(({}, record))
    elif setting := _SETTING.fullmatch(line.strip(_EDGES)):
        if setting["name"] in log.standing or len(log.standing) < 20:
            log.standing[setting["name"]] = setting["text"]
    elif (heading := _HEADING.fullmatch(line)) and (heading[1] or heading[2]).strip(_EDGES):
        log.standing["section"] = (heading[1] or heading[2]).strip(_EDGES)
    return bool(measured)


def _pairs(line: str) -> tuple[Record, str]:
    """The line's keys and values, and the words that are left."""
    record: Record = {}
    start, end = line.find("{"), line.rfind("}") + 1
    if 0 <= start < end and (literal := _literal(line[start:end])):
        record, line = literal, f"{line[:start]} {line[end:]}"
    counted = False

    def take(match: re.Match[str]) -> str:
        nonlocal counted
        parts = match.groupdict()
        if not parts["key"]:
            counted |= bool(parts["counter"])
            record[parts["counter"] or parts["name"]] = parts["count"] or parts["text"]
            return " | "
        unit, key = parts["unit"] or "", parts["key"]
        known = bool(parse_unit(unit.strip())) or unit in ("k", "K", "M", "x")
        if unit and not known and unit[0] != " ":
            return match[0]
        while key in record:
            key += "'"
        record[key] = parts["number"] + (unit if known else "")
        return " | "

    def scan(pattern: re.Pattern[str], text: str) -> str:
        at, left = 0, []
        while match := pattern.search(text, at):
            left += [text[at : match.start()], take(match)]
            unit = match["unit"] or ""
            # A word after the number that is no unit starts the next key.
            is_word = unit.startswith(" ") and not parse_unit(unit.strip())
            at = match.start("unit") if is_word else match.end()
        return "".join([*left, text[at:]])

    rest = scan(_PAIR, line) if re.search(r"[\d=:]", line) else line
    alone = _SPACED.fullmatch(rest.strip(_EDGES))
    if counted or (alone and "." in alone["number"]):
        rest = scan(_SPACED, rest)
    return record, rest


def _literal(text: str) -> Record:
    text = re.sub(r"(?<=: )(?:-?inf|nan|NaN|null|true|false)\b", "None", text)
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError, OverflowError):
        return {}
    return {str(key): each for key, each in value.items()} if isinstance(value, dict) else {}
