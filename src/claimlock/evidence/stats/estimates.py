"""Finds regression tables in a grid: models across, terms down, and errors in brackets below."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from claimlock.evidence.cells import as_text, is_missing, is_number
from claimlock.evidence.headers import Row
from claimlock.evidence.model import Contents, Table
from claimlock.evidence.stats.tables import Record, build_table, with_degrees

Texts = list[str]

_MOST_ROWS = 5000
_DIGITS = r"[-−+]?[\d.,]*\d(?:[eE][-+]?\d+)?"
_BRACKETED = re.compile(rf"([(\[{{]) ?(<? ?{_DIGITS}|\.)[*+]* ?[)\]}}][*+]*")
_INTERVAL = re.compile(rf"[(\[] ?({_DIGITS}) ?(?:[,;] | - |;|,) *({_DIGITS}) ?[)\]]")
_NAMED = re.compile(rf"([tzp]) = (<?{_DIGITS})\**")
_BESIDE = re.compile(r"(\S+(?: [*+]+)?) +([(\[].*)")
_DEGREES = re.compile(r"(.*\S) ?\(df ?= ?([\d.; ]+)\)")
_MARKS = re.compile(r"(?<=\d) ?(?:[*+†‡]+|(?<=\.\d\d\d)\.)$")
_ERROR_LABEL = re.compile(r"\(?(?:s\.?e\.?|std\.? ?err(?:or|\.)?|standard errors?)\)?", re.I)
_LEGEND = re.compile(r"(?:b|beta|mean)/(se|t|z|p|sd)")
CORNER = re.compile(r"(?:variables?|terms?|models?|dep(?:endent|\.)? ?var(?:iables?|\.)?):?", re.I)
NOTE = re.compile(
    r'notes?\b|(?:=")?[*+†]+ ?p ?[<=]|signif|.*\bin (?:paren|(?:square )?brackets|second row)', re.I
)
_KINDS = {
    "se": r"standard[- ]errors?|std\.? ?err|\bs\.?e\.?s?\b",
    "t": r"\bt[- ]?(?:stat|value|ratio)",
    "z": r"\bz[- ]?(?:stat|value|score)",
    "p": r"\bp[- ]?val",
    "sd": r"standard deviations?|std\.? ?dev|\bsd\b",
}
_PLACES = {"(": r"paren|second row", "[": r"bracket", "{": r"brace|curly"}
_OF_A_MODEL = re.compile(
    r"\(?intercept\)?|_?cons(?:t|tant)?|(?:adj\S* |pseudo )?r[-^ ]?(?:2|²|sq).*", re.I
)


@dataclass(slots=True)
class _Panel:
    title: Texts = field(default_factory=list)
    header: list[Texts] = field(default_factory=list)
    body: list[Texts] = field(default_factory=list)
    notes: Texts = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


def take_estimates(
    rows: list[Row], found: Contents, title: str = ""
) -> tuple[list[Table], list[Row]]:
    """The grid's regression tables, their parts still unnamed, and the rows that are left."""
    if len(rows) > _MOST_ROWS or not any(
        isinstance(cell, str) and (cell.startswith(("(", "[", "t = ")) or _LEGEND.fullmatch(cell))
        for row in rows
        for cell in row[1:]
    ):
        return [], rows
    tables: list[Table] = []
    taken: set[int] = set()
    panels = list(_panels(_one_label_column([[as_text(cell) for cell in row] for row in rows])))
    for at, panel in enumerate(panels):
        # Tables that were appended to one another may share the last one's notes.
        notes = next((each.notes for each in panels[at:] if each.notes), [])
        if records := _records(panel, " ".join([title, *panel.title, "\n", *notes])):
            heading = " ".join([title, *panel.title]).strip()
            tables.append(build_table(found, "", heading, records, ("section", "term")))
            taken.update(panel.lines)
    return tables, [[""] * len(row) if at in taken else row for at, row in enumerate(rows)]


def _one_label_column(rows: list[Texts]) -> list[Texts]:
    """modelsummary's data frame has `part` and `statistic` on either side of the terms."""
    start = 1 if rows[0][0] == "" else 0
    if rows[0][start : start + 3] != ["part", "term", "statistic"]:
        return rows
    turned: list[Texts] = []
    for term, statistic, *cells in (row[start + 1 :] for row in rows):
        if letter := {"statistic": "t", "p.value": "p"}.get(statistic) if turned else None:
            cells = [cell and f"{letter} = {cell.strip('()')}" for cell in cells]
        turned.append([statistic if statistic == "std.error" else term, *cells])
    return turned


def is_error(cell: str) -> bool:
    return bool(_BRACKETED.fullmatch(cell) or _INTERVAL.fullmatch(cell) or _NAMED.fullmatch(cell))


def is_estimate(cell: str) -> bool:
    degrees = _DEGREES.fullmatch(cell)
    return is_number(_MARKS.sub("", degrees[1] if degrees else cell))


def are_model_numbers(cells: Sequence[str]) -> bool:
    matches = [re.fullmatch(r"\((\d\d?)\)", cell) for cell in cells if cell]
    numbers = [int(match[1]) for match in matches if match]
    if not numbers or len(numbers) < len(matches) or (len(numbers) == 1 and numbers != [1]):
        return False
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _panels(rows: Sequence[Texts]) -> Iterator[_Panel]:
    panel, gap = _Panel(), False
    for at, row in enumerate(rows):
        label, cells = row[0], row[1:]
        if not any(row):
            gap = True
            continue
        numeric = any(is_estimate(cell) or is_error(cell) for cell in cells)
        is_note = not numeric and bool(NOTE.match(label or " ".join(row).strip()))
        unnamed = not label or bool(CORNER.fullmatch(label))
        heads = any(cells) and (
            are_model_numbers(cells) or not numeric or (unnamed and not panel.body)
        )
        if heads and panel.body and not unnamed and not are_model_numbers(cells):
            # `Controls, No, Yes` is a row of the table; `Group, Mean, SD` starts another.
            heads = (
                gap and len({cell for cell in cells if cell}) == len(cells) - cells.count("") > 1
            )
            heads = heads and not {"yes", "no", "y", "n"} & {cell.lower() for cell in cells}
        if panel.body and not is_note and (heads or panel.notes):
            following = _Panel()
            while panel.body and not any(panel.body[-1][1:]):
                following.title.insert(0, panel.body.pop()[0])
            yield panel
            panel = following
        if is_note and (panel.body or not any(cells)):
            (panel.notes if panel.body else panel.title).append(" ".join(row))
        elif heads:
            panel.header.append(row)
        elif any(cells) or panel.header or panel.body:
            panel.body.append(row)
        else:
            panel.title.append(label)
        panel.lines.append(at)
        gap = False
    yield panel


def _is_error_row(row: Texts, term: str, legend: str) -> bool:
    cells = [cell for cell in row[1:] if not is_missing(cell)]
    if not cells or (row[0] not in ("", term) and not _ERROR_LABEL.fullmatch(row[0])):
        return False
    return all(is_error(cell) or (legend and is_number(cell)) for cell in cells)


def _fold_wide(panel: _Panel) -> None:
    """Move errors that stand in unnamed columns of their own to a row below their estimates."""
    width = len(panel.body[0])
    beside = [
        at
        for at in range(2, width)
        if not any(row[at] for row in panel.header)
        and (cells := [row[at] for row in panel.body if row[at]])
        and all(map(is_error, cells))
    ]
    if not beside or not panel.header:
        return
    keep = [at for at in range(width) if at not in beside]
    panel.header = [[row[at] for at in keep] for row in panel.header]
    panel.body = [
        each
        for row in panel.body
        for each in (
            [row[at] for at in keep],
            [row[at + 1] if at + 1 in beside else "" for at in keep],
        )
        if any(each)
    ]


def _unfolded(row: Texts) -> list[Texts]:
    """A row of cells such as `0.14** (0.05)`, as a row of estimates and a row of errors."""
    pairs = [
        (match[1], match[2])
        if (match := _BESIDE.fullmatch(cell)) and is_error(match[2])
        else (cell, "")
        for cell in row[1:]
    ]
    rows = [[row[0], *(value for value, _ in pairs)], ["", *(error for _, error in pairs)]]
    return rows if any(rows[1]) else [row]


def _records(panel: _Panel, notes: str) -> list[Record]:
    """A record for each term, or none if no row holds the errors of the row above it."""
    if not panel.body:
        return []
    _fold_wide(panel)
    if any(are_model_numbers(row[1:]) for row in panel.header):
        panel.body = [each for row in panel.body for each in _unfolded(row)]
    legends = (_LEGEND.fullmatch(cell) for row in panel.header for cell in row)
    legend = next((match[1] for match in legends if match), "")
    models = _model_names(panel)
    usual = legend or ("se" if _is_regression(panel) else "bracket")
    records: list[Record] = []
    section, term, depth, paired = "", None, 0, False
    for row in panel.body:
        if term is not None and _is_error_row(row, term, legend):
            paired, depth = True, depth + 1
            for model, cell in zip(models, row[1:], strict=True):
                fallback = "se" if _ERROR_LABEL.fullmatch(row[0]) else usual
                for kind, value in _errors(cell, notes, fallback if depth == 1 else "bracket"):
                    name = f"{model} {kind}"
                    while name in records[-1]:
                        name += "'"
                    records[-1][name] = value
        elif any(is_estimate(cell) or is_error(cell) for cell in row[1:]):
            records += _estimates(section, row, models)
            term, depth = row[0], 0
        else:
            section, term = (section if any(row[1:]) else row[0]), None
    return _in_order(records, models) if paired else []


def _estimates(section: str, row: Texts, models: Texts) -> list[Record]:
    """The row's record, and one for each of the degrees of freedom that follow a statistic."""
    records: dict[str, Record] = {}
    for model, cell in zip(models, row[1:], strict=True):
        match = _DEGREES.fullmatch(cell)
        value, degrees = (match[1], match[2].replace(";", " ").split()) if match else (cell, [])
        for term, each in with_degrees(row[0], _MARKS.sub("", value), degrees):
            records.setdefault(term, {"section": section, "term": term})[model] = each
    return list(records.values())


def _in_order(records: list[Record], models: Texts) -> list[Record]:
    """Each model's columns side by side, and sections only where they tell rows apart."""
    repeated = len({record["term"] for record in records}) < len(records)
    panelled = any(str(record["section"]).lower().startswith("panel") for record in records)
    parts = dict.fromkeys(name for record in records for name in record)
    names = ["section", "term"] if repeated or panelled else ["term"]
    for model in models:
        names += [model, *(name for name in parts if name.rpartition(" ")[0] == model)]
    return [{name: record.get(name, "") for name in names} for record in records]


def _errors(cell: str, notes: str, fallback: str) -> list[tuple[str, str]]:
    if named := _NAMED.fullmatch(cell):
        return [(named[1], named[2])]
    if not is_number(cell[1:-1]) and (interval := _INTERVAL.fullmatch(cell)):
        return [("low", interval[1]), ("high", interval[2])]
    match = _BRACKETED.fullmatch(cell)
    if is_missing(cell) or (match and match[2] == "."):
        return []
    return [(_kind(match[1] if match else "(", notes) or fallback, match[2] if match else cell)]


def _kind(bracket: str, notes: str) -> str:
    """What the notes say that this sort of bracket holds: the last thing named before it."""
    # In British usage "brackets" are round ones too.
    for place in (_PLACES[bracket], *(["(?<!square )bracket"] if bracket == "(" else [])):
        if said := re.search(place, notes, re.IGNORECASE):
            before = notes[: said.start()]
            named = [
                (match.start(), kind)
                for kind, pattern in _KINDS.items()
                for match in re.finditer(pattern, before, re.IGNORECASE)
            ]
            # "t statistics based on robust standard errors in parentheses" names t.
            basis = re.search(r"\b(?:based on|from|using|computed with)\b[^.;]*$", before)
            earlier = [each for each in named if basis and each[0] < basis.start()]
            return max(earlier or named, default=(0, ""))[1]
    return ""


def _is_regression(panel: _Panel) -> bool:
    return any(are_model_numbers(row[1:]) for row in panel.header) or any(
        _OF_A_MODEL.fullmatch(row[0]) or any(cell.endswith("*") for cell in row[1:])
        for row in panel.body
    )


def _model_names(panel: _Panel) -> Texts:
    """The model's number first, then the rest of the header from the top down: `(2) ln_wage`."""
    levels = [
        ["" if _LEGEND.fullmatch(cell) or CORNER.fullmatch(cell) else cell for cell in row[1:]]
        for row in sorted(panel.header, key=lambda row: not are_model_numbers(row[1:]))
    ]
    used = [any(cells) for cells in zip(*panel.body, strict=True)][1:]
    for level in levels:
        # A name above several models stands in the first one's cell, or in the merged cells.
        if any(all(each[at] for at in range(len(used)) if used[at]) for each in levels):
            for at in range(1, len(level)):
                level[at] = level[at] or (level[at - 1] if used[at - 1] else "")
    names: Texts = []
    for at in range(len(used)):
        name = " ".join(dict.fromkeys(level[at] for level in levels if level[at]))
        names.append(name if name not in ("", "term", "section") else f"({sum(used[: at + 1])})")
    return [
        name if names.count(name) == 1 else f"({at + 1}) {name}" for at, name in enumerate(names)
    ]
