"""Tabulars of every package."""

import re

from claimlock.manuscript.builder import Float
from claimlock.manuscript.grid import Grid, Slot, is_value, lay_out
from claimlock.manuscript.latex.definitions import each, settings
from claimlock.manuscript.latex.engine import Closer, Command, Engine, Environment, Tabular
from claimlock.manuscript.latex.floats import open_float
from claimlock.manuscript.latex.siunitx import write_number
from claimlock.manuscript.latex.tokens import Token, spelled
from claimlock.manuscript.run import Run

_SIGNATURES = {
    **dict.fromkeys("tabular longtable supertabular xtabular tblr NiceTabular tabu".split(), "o"),
    **dict.fromkeys("longtblr talltblr booktabs longtabs deluxetable deluxetable*".split(), "o"),
    **dict.fromkeys("tabular* tabularx tabulary xltabular NiceTabular* NiceTabularX".split(), "mo"),
}
_GAP = re.compile(r"[-+]?[\d.]* *(?:(?:pt|em|ex|cm|mm|in|bp) *\]|\\)")
_LONG = ("longtable", "xltabular", "longtblr", "talltblr", "longtabs", "deluxetable")


def _columns(typed: str) -> list[tuple[str, bool]]:
    group = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
    if found := re.search(rf"colspec *= *({group})", typed):
        typed = found[1][1:-1]
    typed = re.sub(rf"\* *\{{?(\d\d?)\}}? *({group})", lambda m: m[2][1:-1] * int(m[1]), typed)
    found_columns = re.findall(
        rf"[@!<]{group}|(>{group})?\s*([a-zA-Z])(?:\[[^\]]*\])?(?:{group})*", typed
    )
    return [(letter, "\\bf" in before) for before, letter in found_columns if letter]


def add_grid(engine: Engine, grid: Grid | None) -> None:
    if grid and engine.floats:
        engine.floats[-1].grids.append(grid)
    elif grid:
        engine.flush()
        engine.builder.place(Float(grids=[grid]))


def _begin(engine: Engine, token: Token, name: str) -> Closer | None:
    options = engine.optional() if "tblr" in name or name == "longtabs" else None
    if options is None:
        engine.take(r" ?to ?")
        engine.skip(_SIGNATURES[name])
    columns = _columns(spelled(engine.argument()))
    if name.startswith("Nice"):
        engine.optional()
    if engine.kind == "front":
        return None
    close_float = None
    if name.startswith(_LONG) and not engine.floats:
        close_float = open_float(engine)
    if options and engine.floats:
        _describe(engine, options)
    table = Tabular(len(engine.scopes), columns)
    outer, nested = engine.out, bool(engine.inline)
    engine.tables.append(table)
    engine.inline += 1
    _start_cell(engine, table)

    def close() -> None:
        _end_cell(engine, table)
        engine.tables.pop()
        engine.inline -= 1
        engine.out = outer
        slots = [slot for row in table.rows for slot in row]
        wide = sum(len(row) > 1 for row in table.rows) > 1
        if nested and not wide:
            for slot in slots:
                outer.extend(slot.run)
                engine.put(" ", token)
        else:
            grid = lay_out(table.rows, token.span, header_rows=table.head, rules=table.rules)
            add_grid(engine, grid)
        if close_float:
            close_float()

    return close


def _describe(engine: Engine, options: list[Token]) -> None:
    given = settings(options)
    engine.floats[-1].caption.extend(engine.capture(given.get("caption", [])))
    for label in engine.mentions(given.get("label", []), ""):
        engine.builder.paper.labels.append(label)
        engine.floats[-1].label = label.name


def _column(table: Tabular) -> tuple[str, bool]:
    index = sum(slot.columns for slot in table.rows[-1][:-1])
    return table.columns[index] if index < len(table.columns) else ("", False)


def _start_cell(engine: Engine, table: Tabular) -> None:
    engine.out = table.rows[-1][-1].run
    engine.bold, engine.maths = _column(table)[1], False


def _end_cell(engine: Engine, table: Tabular) -> None:
    slot = table.rows[-1][-1]
    if _column(table)[0] == "S" and is_value(slot.run.plain):
        typed, slot.run = slot.run, Run()
        write_number(typed.text(), slot.run)
        slot.run.notes = typed.notes
        slot.run.bold = [(0, slot.run.length)] if typed.is_bold() else []


def _next_cell(engine: Engine, token: Token) -> None:
    if not engine.in_open_table():
        engine.put(" " if engine.maths or engine.tables else "&", token)
        return
    table = engine.tables[-1]
    _end_cell(engine, table)
    table.rows[-1].append(Slot())
    _start_cell(engine, table)


def _next_row(engine: Engine, token: Token) -> None:
    engine.star()
    if engine.next_is("[") and _GAP.match(spelled(engine.stack[-2:-6:-1])):
        engine.optional()
    if not engine.in_open_table():
        engine.put(" ", token)
        return
    table = engine.tables[-1]
    _end_cell(engine, table)
    table.rows.append([Slot()])
    _start_cell(engine, table)


def _rule(engine: Engine, token: Token) -> None:
    if token.text != "\\hline" or (engine.peek() or token).kind == "[":
        engine.optional()
    engine.take(r"\(\)")
    if engine.tables:
        table = engine.tables[-1]
        if len(table.rows) - 1 not in table.rules:
            table.rules.append(len(table.rows) - 1)


def _end_of_part(engine: Engine, token: Token) -> None:
    """Keep a long table's first head, and drop the heads and feet that it repeats."""
    if not engine.in_open_table():
        return
    table = engine.tables[-1]
    if token.text.endswith("head") and table.head is None:
        table.head = table.kept = len(table.rows) - 1
    else:
        del table.rows[table.kept : -1]


def _count(engine: Engine) -> int:
    match = re.match(r"-?\d{1,4}", spelled(engine.expanded(engine.argument())))
    return int(match[0]) if match else 1


def _slot(engine: Engine) -> Slot:
    return engine.tables[-1].rows[-1][-1] if engine.tables else Slot()


def _multicolumn(engine: Engine, _: Token) -> None:
    _slot(engine).columns = _count(engine)
    engine.argument()


def _multirow(engine: Engine, token: Token) -> None:
    engine.optional()
    _slot(engine).rows = _count(engine)
    engine.optional()
    if token.text == "\\multirow":
        engine.argument()
        engine.optional()


def _set_cell(engine: Engine, _: Token) -> None:
    """tabularray types the cells that a span covers, so their separators are dropped."""
    spans = dict(re.findall(r"([rc]) *= *(\d{1,3})", spelled(engine.optional())))
    engine.bold |= "\\bf" in engine.name()
    slot = _slot(engine)
    slot.rows, slot.columns = int(spans.get("r", 1)), int(spans.get("c", 1))
    covered = slot.columns - 1
    for index in range(len(engine.stack) - 1, engine.floor - 1, -1):
        if covered <= 0 or engine.stack[index].text == "\\\\":
            break
        if engine.stack[index].kind == "&":
            engine.stack[index] = engine.stack[index]._replace(kind="space")
            covered -= 1


def _block(engine: Engine, _: Token) -> None:
    engine.optional()
    rows = engine.name().partition("-")[0]
    _slot(engine).rows = int(rows) if re.fullmatch(r"[0-9]{1,3}", rows) else 1


def _stack(engine: Engine, _: Token) -> None:
    engine.skip("o")
    engine.group(engine.argument())


def _diagonal(engine: Engine, token: Token) -> None:
    engine.optional()
    engine.group(engine.argument())
    engine.put(" / ", token)


def _table_head(engine: Engine, token: Token) -> None:
    end = [token._replace(text="\\\\"), token._replace(text="\\endhead")]
    engine.push(engine.argument() + end)


ENVIRONMENTS: dict[str, Environment] = dict.fromkeys(_SIGNATURES, _begin)
COMMANDS: dict[str, Command] = {
    **each("\\ tabularnewline", _next_row),
    **each("hline toprule midrule bottomrule hdashline", _rule),
    **each("endfirsthead endhead endfoot endlastfoot", _end_of_part),
    **each("multirow multirowcell multirowthead", _multirow),
    **each("makecell thead shortstack rothead colhead", _stack),
    **each("diagbox backslashbox slashbox", _diagonal),
    "multicolumn": _multicolumn,
    "SetCell": _set_cell,
    "Block": _block,
    "tablehead": _table_head,
    "<&>": _next_cell,
}
