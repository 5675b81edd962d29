"""Traces a paper's table as a whole: cells that share a row or a header share labels too."""

import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from claimlock.checks.numerals import find_numerals
from claimlock.checks.tracer.exempt import describes_setup, is_year, never_a_result
from claimlock.checks.tracer.judge import Outcome, judge
from claimlock.checks.tracer.labels import Stat, read_label
from claimlock.checks.tracer.names import Names
from claimlock.checks.tracer.query import Query
from claimlock.checks.tracer.reading import Reading, cues_in, read_numerals
from claimlock.checks.tracer.support import Votes, split, tally, votes_of
from claimlock.core.units import parse_unit, unit_in_name
from claimlock.manuscript.model import Cell, PaperTable
from claimlock.manuscript.text import CITATION

_ROUNDS = 3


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

    @property
    def groups(self) -> list[Hashable]:
        """The sets of cells with which it may share labels."""
        along_row = [("row", self.row), *(("stub", text) for text in self.stubs)]
        down = [("column", self.column, self.part), *(("header", text) for text in self.headers)]
        return [*along_row, *down, ("cell", self.row, self.column), ("table",)]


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
    band = ""
    for row, cells in enumerate(table.rows):
        in_body = row >= table.header_rows
        filled = {cell for cell in cells if cell.text.plain.strip()}
        if in_body and len(filled) == 1 and len(cells) > 2 and not any(map(is_value, filled)):
            band = next(iter(filled)).text.plain  # a line that heads the rows below it
        stubs = {}
        for column, cell in enumerate(cells if in_body else ()):
            text = cell.text.plain.strip()
            if _is_stub(body, column) and (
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
                if not in_body or column in stubs or (reading.numeral.spelled and not reading.unit):
                    entry.excuse = "heading"
                entries.append(entry)
    return entries


def _is_stub(body: tuple[tuple[Cell, ...], ...], column: int) -> bool:
    cells = [row[column] for row in body if re.search(r"\w", row[column].text.plain)]
    cells = [cell for cell in cells if cell.text.plain.strip().lower() not in ("n/a", "na")]
    values = sum(map(is_value, cells))
    if column == 0 and len(body[0]) > 1 and values == len(cells):
        # A first column of round numbers is the setting that each row was run with.
        return all(n.digits <= 2 or n.step >= 1 for cell in cells for n in find_numerals(cell.text))
    return values * 2 < len(cells) or (column == 0 and values < len(cells))


def trace_table(table: PaperTable, names: Names, lead: dict[int, float]) -> list[Entry]:
    entries = read_entries(table)
    around = {
        name: 0.3 * strength
        for name, strength in names.strengths(
            " ".join(table.section[-1:]) + " " + table.label
        ).items()
    }
    for source, weight in ((lead, 1.0), (names.strengths(table.caption), 0.55)):
        for name, strength in source.items():
            around[name] = max(around.get(name, 0.0), weight * strength)
    for entry in entries:
        _ask(entry, table, names, around)
    asked = [entry for entry in entries if entry.query]
    for turn in range(_ROUNDS + 1):
        supports = _supports(asked, names) if turn else [{} for _ in asked]
        for entry, votes in zip(asked, supports, strict=True):
            assert entry.query
            support, stats = split(votes)
            old = entry.query.support
            if not turn or any(
                abs(support.get(n, 0) - old.get(n, 0)) > 0.1 for n in {*support, *old}
            ):
                entry.query = replace(entry.query, support=support, stat_support=stats)
                entry.outcome = judge(names.facts, entry.query)
                entry.votes = votes_of(names.facts, entry.outcome)
    return entries


def _ask(entry: Entry, table: PaperTable, names: Names, around: dict[int, float]) -> None:
    reading = entry.reading
    macro = reading.numeral.text.piece_at(reading.numeral.end - 1).macro
    entry.excuse = entry.excuse or never_a_result(reading)
    if entry.excuse and not macro:
        return
    said: dict[int, float] = {}
    for text in (*entry.stubs, *entry.headers, " ".join(entry.stubs), " ".join(entry.headers)):
        for name, strength in names.strengths(text).items():
            said[name] = max(said.get(name, 0.0), strength)
    if macro and (own := names.strengths(macro)):
        said = {name: strength * 0.45 for name, strength in said.items()} | own
    titles = (*entry.headers[::-1], *entry.stubs[::-1])
    if reading.unit is None and not (reading.head and reading.role == "share"):
        units = (
            unit_in_name(text) for text in titles if not re.search(r"\b[nN]o?\.?,? ?\(%\)", text)
        )
        reading.unit = next(filter(None, units), None)
    elif reading.unit is None:
        reading.unit = parse_unit("%")
    declared = {read_label(text)[0] for text in titles}
    if Stat.P in declared and reading.head is None and abs(reading.numeral.value) <= 1:
        reading.role = "p"
    cues = cues_in(" ".join(titles))
    if reading.head:
        reading.cues |= cues or cues_in(table.caption)
        if (
            Stat.SHARE in reading.cues
            and any("%" in text for text in titles)
            and not cues & {Stat.SD, Stat.SE}
        ):
            reading.role, reading.unit, reading.cues = "share", parse_unit("%"), set()
    else:
        central = cues & {Stat.MEAN, Stat.MEDIAN} or cues
        reading.cues |= central or cues_in(table.caption) & {Stat.MEAN, Stat.MEDIAN}
    cited = any(CITATION in cell.text.plain for cell in table.rows[entry.row])
    if is_year(reading):
        entry.excuse = "year"
    elif cited:
        entry.excuse = "a cited work's figure"
    elif describes_setup(table.caption, table.section):
        entry.excuse = "setting"
    entry.query = Query(reading, said, around, in_table=True, cautious=bool(entry.excuse))


def _supports(entries: list[Entry], names: Names) -> list[Votes]:
    """For each cell, the labels on which the other cells of any of its groups agree."""
    members: dict[Hashable, list[Entry]] = defaultdict(list)
    for entry in entries:
        for group in entry.groups:
            members[group].append(entry)
    totals = {
        group: tally((_weight(entry), entry.votes) for entry in cells)
        for group, cells in members.items()
    }

    def agreed(group: Hashable, without: Entry | None) -> tuple[float, Votes]:
        total, votes = totals[group]
        own = _weight(without) if without else 0.0
        rest = total - own
        if rest < 0.3:
            return 0.0, {}
        mine = without.votes if without else {}
        return rest, {
            n: share
            for n, v in votes.items()
            if (share := (v - own * mine.get(n, 0.0)) / rest) > 0.6
        }

    supports = []
    for entry in entries:
        support: Votes = {}
        for group in entry.groups:
            weight, votes = agreed(group, entry)
            mates = [mate for mate in members[group] if mate is not entry and _weight(mate) > 0.3]
            if (
                weight < 1.5
                or len({(mate.row, mate.column) for mate in mates}) == 1
                or _all_share(mates, entry)
            ):
                # A lone mate passes on only what its own other row or column does not explain.
                foreign = [
                    g
                    for mate in mates[:1]
                    for g in mate.groups
                    if g not in entry.groups and g[0] != "cell"
                ]  # type: ignore[index]
                whole = agreed(("table",), None)[1]
                explained = {
                    n
                    for g in foreign
                    if len(members[g]) > 1
                    for n in agreed(g, None)[1]
                    if whole.get(n, 0) < 0.9
                }
                votes = {name: share for name, share in votes.items() if name not in explained}
                if group[0] != "cell" and not any(len(members[g]) > 1 for g in foreign):  # type: ignore[index]
                    votes = {}
            for name, share in votes.items():
                if (
                    name > 0
                    or group[0] in ("column", "row")
                    and (
                        group[0] == "column"
                        or not entry.part
                        and len(members["cell", entry.row, entry.column]) == 1
                    )
                ):  # type: ignore[index]
                    firm = share * weight / (weight + 0.2)
                    support[name] = max(
                        support.get(name, 0.0),
                        firm * (0.7 if group == ("table",) and share < 0.9 else 1),
                    )
        supports.append(support)
    _exclude_taken(entries, supports, names)
    return supports


def _all_share(mates: list[Entry], entry: Entry) -> bool:
    """Whether the mates all lie in one row or column that is not the entry's."""
    rows, columns = {mate.row for mate in mates}, {mate.column for mate in mates}
    return (len(rows) == 1 and entry.row not in rows) or (
        len(columns) == 1 and entry.column not in columns
    )


def _weight(entry: Entry) -> float:
    return entry.outcome.confidence if entry.outcome.confidence > 0.15 else 0.0


def _exclude_taken(entries: list[Entry], supports: list[Votes], names: Names) -> None:
    """Down a column that gives each label once, a label that another row holds is not this row's."""
    columns: dict[tuple[int, int], list[int]] = defaultdict(list)
    for at, entry in enumerate(entries):
        columns[entry.column, entry.part].append(at)
    for column in columns.values():
        holders: dict[int, list[int]] = defaultdict(list)
        for at in column:
            for name, share in entries[at].votes.items():
                if name > 0 and share > 0.8 and entries[at].outcome.confidence > 0.5:
                    holders[name].append(at)
        single = {name: rows for name, rows in holders.items() if len(rows) <= 2}
        if len(column) < 4 or sum(len(rows) == 1 for rows in single.values()) < 0.5 * len(column):
            continue
        for at in column:
            query = entries[at].query
            for name, rows in single.items():
                if (
                    rows != [at]
                    and query
                    and query.said.get(name, 0) < 0.5
                    and name not in supports[at]
                ):
                    supports[at][name] = -0.8


def learn_aliases(entries: list[Entry], names: Names) -> None:
    """A heading whose cells all trace to one label, and no other heading's do, is a name for it."""
    under: dict[str, list[Entry]] = defaultdict(list)
    traced = [entry for entry in entries if entry.outcome.status == "traced"]
    for entry in traced:
        for text in (*entry.stubs, *entry.headers):
            under[text].append(entry)
    for text, cells in under.items():
        total, votes = tally((1.0, entry.votes) for entry in cells)
        inside = set(cells)
        outside, elsewhere = tally((1.0, entry.votes) for entry in traced if entry not in inside)
        if total < 2 or not outside:
            continue
        known = names.strengths(text)
        for name, count in votes.items():
            own = name > 0 and count > 0.85 * total and elsewhere.get(name, 0.0) < 0.3
            if own and (known.get(name, 0.0) < 0.9 or "(" in text):
                for part in re.split(r"[()]", text):
                    if (
                        len(part.strip()) > 2
                        and not parse_unit(part.strip())
                        and (part == text or text.startswith(part))
                    ):
                        names.learn(name, part.strip(), 0.95)
