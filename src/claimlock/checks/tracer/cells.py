"""Reads the numbers of a paper's table, each with the texts that head its row and its column."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from claimlock.checks.numerals import find_numerals
from claimlock.checks.tracer.exempt import describes_setup, is_year, never_a_result
from claimlock.checks.tracer.judge import Outcome
from claimlock.checks.tracer.labels import Stat, read_label
from claimlock.checks.tracer.names import Names
from claimlock.checks.tracer.query import Query
from claimlock.checks.tracer.reading import (
    PREFIXES,
    Reading,
    cues_in,
    is_shared_power,
    read_numerals,
)
from claimlock.checks.tracer.support import Votes
from claimlock.core.units import parse_unit, unit_in_name
from claimlock.manuscript.model import Cell, PaperTable
from claimlock.manuscript.text import CITATION

_SIZE = -1  # the part of a group's size in a heading, as in "Placebo (n = 304)"
_POWER = re.compile(
    r"(?:[(\[×]|in )(?:× ?)?(?:10\^([-−]?\d\d?)|(thousand|million|billion)s?"
    r"|([kKMG])(?:[a-z]{2,}/|(?<=[(\[].)[)\]]))"
)
_SPELLED = {"thousand": 1e3, "million": 1e6, "billion": 1e9}

Group = tuple[str | int, ...]


@dataclass(eq=False)
class Entry:
    """A number in a table."""

    reading: Reading
    row: int
    column: int
    part: int  # its position in its cell
    stubs: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    query: Query | None = None
    excuse: str = ""
    outcome: Outcome = field(default_factory=lambda: Outcome("exempt"))
    votes: Votes = field(default_factory=dict)
    hangs: bool = False  # on a row of its own, below the estimate that it belongs to

    @property
    def cell(self) -> Group:
        return "cell", self.row - self.hangs, self.column

    @property
    def groups(self) -> list[Group]:
        """The sets of cells with which it may share labels."""
        along_row: list[Group] = [("row", self.row), *(("stub", text) for text in self.stubs)]
        down: list[Group] = [
            ("column", self.column, self.part),
            *(("header", text) for text in self.headers),
        ]
        return [*along_row, *down, self.cell, ("table",)]


def is_value(cell: Cell) -> bool:
    """Whether a cell is mostly a number, rather than a name that holds one."""
    plain = cell.text.plain
    return bool(re.match(r"[\s(\[<>≤≥~≈+−–$€£-]*(?:[npN] ?[=<] ?)?\.?\d", plain)) and not re.search(
        r"[A-Za-z]{3,}[ -][A-Za-z]{3,}|^\d+[-_][A-Za-z]", plain
    )


def read_entries(table: PaperTable) -> list[Entry]:
    """Each number of the table, with the texts that head its row and its column."""
    entries: list[Entry] = []
    seen: set[Cell] = set()
    body = table.rows[table.header_rows :]
    carried: dict[int, str] = {}
    band, stub_columns = "", _stub_columns(body)
    for row, cells in enumerate(table.rows):
        in_body = row >= table.header_rows
        filled = {cell for cell in cells if cell.text.plain.strip()}
        if in_body and len(filled) == 1 and len(cells) > 2 and not any(map(is_value, filled)):
            band = next(iter(filled)).text.plain  # a line that heads the rows below it
        stubs = {}
        for column, cell in enumerate(cells if in_body else ()):
            text = cell.text.plain.strip()
            if column in stub_columns and (
                text or all(is_stub in carried for is_stub in range(column + 1))
            ):
                carried[column] = text or carried[column]
                stubs[column] = carried[column]
        for column, cell in enumerate(cells):
            if cell in seen:
                continue
            seen.add(cell)
            headers = tuple(
                dict.fromkeys(r[column].text.plain.strip() for r in table.rows[: table.header_rows])
            )
            texts = [band]
            for at, text in stubs.items():
                title = (
                    table.rows[table.header_rows - 1][at].text.plain if table.header_rows else ""
                )
                texts += (
                    [f"{title} {text}" if len(text) < 3 or text[0].isdigit() else text]
                    if at != column
                    else []
                )
            for part, reading in enumerate(read_numerals(find_numerals(cell.text))):
                entry = Entry(
                    reading,
                    row,
                    column,
                    part,
                    tuple(filter(None, texts)),
                    tuple(filter(None, headers)),
                )
                in_heading = not in_body or column in stubs
                if in_heading and reading.symbol in ("n", "N"):
                    entry.part, entry.stubs = (
                        _SIZE,
                        (*entry.stubs, cell.text.plain)[-1 if not in_body else 0 :],
                    )
                elif (
                    in_heading
                    or (reading.numeral.spelled and not reading.unit)
                    or is_shared_power(reading.numeral)
                ):
                    entry.excuse = "heading"
                elif (
                    re.fullmatch(r"[(\[][\d.,]+[)\]]\W*", cell.text.plain)
                    and not cells[0].text.plain.strip()
                ):
                    _hang_below(entry, entries)
                entries.append(entry)
    return entries


def _hang_below(entry: Entry, entries: list[Entry]) -> None:
    """A bracketed number alone on the row below an estimate is its standard error."""
    above = [
        e for e in entries[-40:] if (e.row, e.column, e.part) == (entry.row - 1, entry.column, 0)
    ]
    if above and not above[0].excuse:
        entry.part, entry.stubs, entry.hangs = 1, above[0].stubs, True
        entry.reading.role, entry.reading.head = "spread", above[0].reading
        entry.reading.cues = {Stat.SD, Stat.SE}


def _stub_columns(body: tuple[tuple[Cell, ...], ...]) -> set[int]:
    """The columns that name the rows: words, and settings without which rows would be alike."""
    width = len(body[0]) if body else 0
    found = {column for column in range(width) if _is_stub(body, column)}
    texts = [list(_filled_down(row[column] for row in body)) for column in range(width)]

    def distinct(columns: set[int]) -> int:
        return len(set(zip(*(texts[column] for column in columns), strict=True)))

    for column in range(1, width - 1):
        if found >= set(range(column)) and column not in found:
            levels = Counter(texts[column])
            is_crossed = len(set(levels.values())) == 1 and 1 < len(levels) <= len(body) / 2
            is_bare = all(re.fullmatch(r"[\d.,]+(?:e[-−]?\d+)?", level) for level in levels)
            if is_crossed and is_bare and distinct(found | {column}) > distinct(found):
                found.add(column)
    return found


def _filled_down(cells: Iterable[Cell]) -> Iterator[str]:
    text = ""
    for cell in cells:
        yield (text := cell.text.plain.strip() or text)


def _is_stub(body: tuple[tuple[Cell, ...], ...], column: int) -> bool:
    cells = [row[column] for row in body if re.search(r"\w", row[column].text.plain)]
    cells = [cell for cell in cells if cell.text.plain.strip().lower() not in ("n/a", "na")]
    values = sum(map(is_value, cells))
    if column == 0 and len(body[0]) > 1 and values == len(cells):
        # A first column of round numbers is the setting that each row was run with.
        return all(n.digits <= 2 or n.step >= 1 for cell in cells for n in find_numerals(cell.text))
    return values * 2 < len(cells) or (column == 0 and values < len(cells))


def _is_measured(reading: Reading) -> bool:
    """Settings are round, and come with no uncertainty."""
    numeral = reading.numeral
    return (
        bool(reading.head) or reading.end > numeral.end or (numeral.digits > 3 and numeral.step < 1)
    )


def ask(entry: Entry, table: PaperTable, names: Names, around: dict[int, float]) -> None:
    reading = entry.reading
    macro = reading.numeral.macro
    entry.excuse = entry.excuse or never_a_result(reading)
    if entry.excuse and not macro:
        return
    said: dict[int, float] = {}
    for text in (*entry.stubs, *entry.headers, " ".join(entry.stubs), " ".join(entry.headers)):
        for name, strength in names.strengths(text).items():
            said[name] = max(said.get(name, 0.0), strength)
    if macro and (own := names.keyed(macro)):
        said = {name: strength * 0.45 for name, strength in said.items()} | own
    titles = (*entry.headers[::-1], *entry.stubs[::-1])
    if reading.unit is None and not (reading.head and reading.role == "share"):
        units = (
            unit_in_name(text) or (parse_unit(text) if len(text) > 3 else None)
            for text in titles
            if not re.search(r"\b[nN]o?\.?,? ?\(%\)", text)
        )
        reading.unit = next(filter(None, units), None)
    elif reading.unit is None:
        reading.unit = parse_unit("%")
    if power := next(filter(None, map(_POWER.search, (*titles, table.caption))), None):
        exponent, word, prefix = power.groups()
        reading.magnitude = (
            10.0 ** int(exponent.replace("−", "-"))
            if exponent
            else _SPELLED.get(word) or PREFIXES[prefix]
        )
    declared = {read_label(text)[0] for text in titles}
    if Stat.P in declared and reading.head is None and abs(reading.numeral.value) <= 1:
        reading.role = "p"
    # A bare `M` or `n` is a cue here, and `(min)` is a unit.
    cues = cues_in(" ".join(re.sub(r"[(\[]min[)\]]", "", title) + " =" for title in titles))
    if any(re.search(r"(?i)\bno?\.?,? ?\(%\)", text) for text in titles) and reading.role in (
        "value",
        "spread",
    ):
        reading.cues, reading.counts = (set(), False) if reading.head else ({Stat.COUNT}, True)
        reading.role, reading.unit = ("share", parse_unit("%")) if reading.head else ("value", None)
    elif entry.part == _SIZE:
        reading.cues, reading.unit, reading.magnitude = {Stat.COUNT}, None, 1.0
    elif reading.head:
        spreads = {Stat.SD, Stat.SE}
        told = cues or cues_in(table.caption)
        reading.cues = (reading.cues - spreads if told & spreads else reading.cues) | told
        if (
            Stat.SHARE in reading.cues
            and any("%" in text for text in titles)
            and not cues & {Stat.SD, Stat.SE}
        ):
            reading.role, reading.unit, reading.cues = "share", parse_unit("%"), set()
    elif Stat.COUNT in reading.cues and reading.end > reading.numeral.end:
        reading.counts = True  # `38 (53%)`, whatever the caption says of other rows
    else:
        central = cues & {Stat.MEAN, Stat.MEDIAN} or cues
        reading.cues |= central or cues_in(table.caption) & {Stat.MEAN, Stat.MEDIAN}
    listed = (
        len(reading.peers) > 2
        or (
            len(find_numerals(reading.numeral.text)) > 2
            and not (reading.head or reading.end > reading.numeral.end)
        )
        or (reading.role in ("low", "high") and reading.head is None)
        or entry.part > 3
    )
    required = names.covering(macro) if names.strengths(macro) else []
    cited = any(CITATION in cell.text.plain for cell in table.rows[entry.row])
    if is_year(reading):
        entry.excuse = "year"
    elif cited:
        entry.excuse = "a cited work's figure"
    elif describes_setup(table.caption, table.section) and not _is_measured(reading):
        entry.excuse = "setting"
    entry.query = Query(
        reading,
        said,
        around,
        in_table=True,
        cautious=bool(entry.excuse),
        listed=listed,
        required=required,
    )
