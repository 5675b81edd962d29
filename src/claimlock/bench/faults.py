"""Plants faults in a correct paper. It knows nothing of how they are looked for."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

_VALUE = re.compile(r"(?<![\w.])\d+\.\d+(?!\w|\.\d)")
_RESULTS = re.compile(r"# Results|\\section\{Results\}")
_AFTER = re.compile(r"# Discussion|\\section\{Discussion\}")
# Settings and bounds, which another value need not make false.
_NO_VALUE = re.compile(r"(?:rate|p <|^\|) $")
_OPPOSITES = "higher lower, larger smaller, longer shorter, faster slower, better worse, rose fell"
_EXTREMES = "highest lowest, largest smallest, fastest slowest"
_INVENTED = (
    "On a further sample the {metric} was {value}.",
    "Pretraining improved the outcome by {value}{percent}.",
    "Peak memory use was {value} MB.",
)


@dataclass(frozen=True)
class Fault:
    """`lines` are the new lines, by number from 1. A report on any of `scene` has found it."""

    kind: str
    lines: dict[int, str]
    scene: range


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    in_results: bool
    table: range | None  # the lines of its table, if it is a row

    def changed(self, kind: str, start: int, end: int, new: str) -> Fault:
        text = self.text[:start] + new + self.text[end:]
        return Fault(kind, {self.number: text}, range(self.number, self.number + 1))


def planted(text: str, faults: Sequence[Fault]) -> str:
    new = {number: line for fault in faults for number, line in fault.lines.items()}
    return "".join(f"{new.get(n, line)}\n" for n, line in enumerate(text.splitlines(), 1))


def sampled_faults(text: str, most: int, seed: int = 0) -> list[Fault]:
    """Up to `most` of each kind, at random places."""
    chance, lines = random.Random(seed), _lines(text)
    kinds: dict[str, list[Fault]] = {}
    for plant in (_values, _tables, _words, _additions):
        for fault in plant(lines, chance):
            kinds.setdefault(fault.kind, []).append(fault)
    return [each for some in kinds.values() for each in chance.sample(some, min(most, len(some)))]


def statements(text: str) -> set[int]:
    """The lines that hold a sentence or a table's row."""
    return {each.number for each in _lines(text)}


def _lines(text: str) -> list[Line]:
    raw = text.splitlines()
    rows = {n for n, line in enumerate(raw, 1) if re.match(r"\||.* & |\\hline", line)}
    start, end = (next(n for n, s in enumerate(raw, 1) if at.match(s)) for at in (_RESULTS, _AFTER))
    table = range(min(rows), max(rows) + 1)
    return [
        Line(n, line, start < n < end, table if n in rows else None)
        for n, line in enumerate(raw, 1)
        if (n in rows and re.search("[a-z]{2} ", line)) or re.match(r"(?!!\[|[a-z]+:).*\.$", line)
    ]


def _values(lines: list[Line], chance: random.Random) -> Iterator[Fault]:
    found = [
        (line, at)
        for line in lines
        for at in _VALUE.finditer(line.text)
        if line.in_results and not _NO_VALUE.search(line.text[: at.start()])
    ]
    for line, at in found:
        start, end = at.span()
        place = chance.choice([m.start() for m in re.finditer(r"\d", at[0].lstrip("0."))])
        place += end - len(at[0].lstrip("0."))
        # By two or more, since one in the last place may be another way to round.
        digits = [d for d in range(1, 10) if abs(d - int(line.text[place])) > 1]
        yield line.changed("changed digit", place, place + 1, str(chance.choice(digits)))
        alike = {o[0] for _, o in found if o[0] != at[0] and _shape(o[0]) == _shape(at[0])}
        if alike:
            yield line.changed("another real value", start, end, chance.choice(sorted(alike)))
        if line.text[start - 1] == "-":
            yield line.changed("sign", start - 1, start, "")
        elif line.text[:start].endswith(("of ", "| ", "& ")):
            yield line.changed("sign", start, start, "-")


def _shape(numeral: str) -> str:
    return re.sub(r"\d", "0", numeral)


def _tables(lines: list[Line], chance: random.Random) -> Iterator[Fault]:
    header, *rows = (each for each in lines if each.table)
    assert header.table
    cells = {each: re.split(r"(\||&|\\\\)", each.text) for each in (header, *rows)}
    valued = [at for at, cell in enumerate(cells[rows[0]]) if _VALUE.search(cell)]
    for one, other in combinations(valued, 2):
        names = list(cells[header])
        names[one], names[other] = names[other], names[one]
        yield Fault("swapped columns", {header.number: "".join(names)}, header.table)
    for pair in combinations(rows, 2):
        new = {
            row.number: "".join(cells[row][: valued[0]] + cells[other][valued[0] :])
            for row, other in (pair, pair[::-1])
        }
        yield Fault("swapped rows", new, header.table)


def _turned(pairs: str) -> tuple[str, Callable[[str], str]]:
    words = {a: b for pair in pairs.split(", ") for a, b in (pair.split(), pair.split()[::-1])}
    return rf"\b(?:{'|'.join(words)})\b", words.__getitem__


def _words(lines: list[Line], chance: random.Random) -> Iterator[Fault]:
    significance = "not significant, statistically significant"
    of_results: list[tuple[str, str, Callable[[str], str]]] = [
        ("unit", r"\b(?:ms|kB)\b", lambda unit: {"ms": "s", "kB": "MB"}[unit]),
        ("reversed comparison", *_turned(f"{_OPPOSITES}, more less")),
        ("false superlative", *_turned(_EXTREMES)),
        (
            "false significance",
            significance.replace(", ", "|"),
            lambda said: "significant" if said.startswith("not") else "not significant",
        ),
    ]
    anywhere: list[tuple[str, str, Callable[[str], str]]] = [
        ("unknown citation", r"(?<=[@{])[a-z]+(?=\d{4})", lambda name: "harlow"),
        ("broken reference", r"(?:(?<=@)|(?<=\\ref\{))[a-z]{3}:[\w-]+", lambda label: f"{label}-b"),
        ("lost hedge", r" (?:may|might|could|probably|possibly)\b(?! not)", _flatly),
    ]
    for line in lines:
        for kind, pattern, new in [*anywhere, *of_results * line.in_results]:
            for at in re.finditer(pattern, line.text):
                fault = line.changed(kind, *at.span(), new(at[0]))
                yield Fault(kind, fault.lines, line.table or fault.scene)


def _flatly(hedge: str) -> str:
    return "" if hedge.endswith("ly") else " will"


def _additions(lines: list[Line], chance: random.Random) -> Iterator[Fault]:
    heads = next(each.text for each in lines if each.table).lower()
    metric = re.findall(r"[|&] ([a-z ]+?) +[(|]", heads)[-1]
    percent = "\\%" if "&" in heads else "%"
    for line in (each for each in lines if not each.table):
        end = len(line.text)
        note = chance.choice(["[TBD]", "TODO: check this.", "[citation needed]", "It rose by XX."])
        yield line.changed("placeholder", end, end, f" {note}")
        for template in _INVENTED * line.in_results:
            value = f"{chance.uniform(1, 50):.2f}"
            said = template.format(metric=metric, value=value, percent=percent)
            yield line.changed("invented number", end, end, f" {said}")
