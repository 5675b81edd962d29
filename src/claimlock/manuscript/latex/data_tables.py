"""Tables that LaTeX reads from a data file. Their cells are placed in that file."""

import re

from claimlock.core.spans import Span
from claimlock.manuscript.delimited import fields
from claimlock.manuscript.grid import Slot, lay_out
from claimlock.manuscript.latex.definitions import each, settings
from claimlock.manuscript.latex.engine import Command, Engine
from claimlock.manuscript.latex.floats import open_float
from claimlock.manuscript.latex.tables import add_grid
from claimlock.manuscript.latex.tokens import Token, spelled, tokenize

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "colon": ":"}
_SEPARATORS |= {"space": " ", "ampersand": "&", "&": "&"}
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()


def _rows(engine: Engine, token: Token, typed: list[Token], options: str) -> list[list[Span]]:
    if spelled(typed) in engine.memory.data:
        return engine.memory.data[spelled(typed)]
    if any("\n" in part.text for part in typed[1:-1]) and typed[0].source is typed[-1].source:
        data = Span(typed[0].source, typed[0].start, max(typed[0].start, typed[-1].end))
    else:
        names = engine.mentions(typed, "")
        folders = [*reversed(engine.folders), *engine.builder.folder.roots]
        source = engine.builder.load(names[0], folders) if names else None
        if source is None:
            return []
        data = Span(source, 0, len(source.text))
        engine.builder.add_source(source, token.span)
    named = re.search(r"(?:col sep|separator) *= *(\w+|&)", options)
    # The separator may be set far away, for the whole document; the header shows which it is.
    header = data.text.strip().partition("\n")[0]
    shown = max(",;\t", key=header.count)
    return fields(
        data, _SEPARATORS.get(named[1] if named else "", shown if shown in header else " ")
    )


def _tokens(field: Span) -> list[Token]:
    if re.search(r"[\\$]", field.text):
        return tokenize(field.source, field.start, field.end)
    return [Token("text", field.text, field.source, field.start)] if field.text else []


def _slot(engine: Engine, field: Span) -> Slot:
    return Slot(engine.capture(_tokens(field), maths=False))


def _typeset(engine: Engine, token: Token) -> None:
    engine.star()
    options = engine.optional() or []
    rows = _rows(engine, token, engine.argument(), spelled(options))
    close = open_float(engine)
    for index, option in enumerate(options):
        if option.text in ("\\caption", "\\label") and not engine.floats[-1].caption.length:
            outer, engine.floor = engine.floor, len(engine.stack)
            engine.push(options[index + 1 :])
            engine.commands[option.text[1:]](engine, option)
            if engine.next_is("command") and engine.stack[-1].text == "\\label":
                engine.commands["label"](engine, engine.stack.pop())
            del engine.stack[engine.floor :]
            engine.floor = outer
    given = settings(options)
    names = [field.text.strip() for field in rows[0]] if rows else []
    wanted = [name.strip(" {}") for name in spelled(given.get("columns")).split(",")]
    columns = [names.index(name) for name in wanted if name in names] or range(len(names))
    slots = [[_slot(engine, row[x]) if x < len(row) else Slot() for x in columns] for row in rows]
    for slot, x in zip(slots[0] if slots else [], columns, strict=True):
        if title := settings(given.get(f"columns/{names[x]}/.style")).get("column name"):
            slot.run = engine.capture(title)
    headless = re.search(r"header *= *false|no head", spelled(options))
    add_grid(engine, lay_out(slots, token.span, header_rows=0 if headless else 1))
    close()


def _store(engine: Engine, token: Token) -> None:
    options = spelled(engine.optional())
    rows = _rows(engine, token, engine.argument(), options)
    engine.memory.data[engine.name()] = rows


def _reader(engine: Engine, token: Token) -> None:
    """csvsimple prints a template once for each row, with a macro for each column."""
    options = engine.optional() or []
    rows = _rows(engine, token, engine.argument(), spelled(options))
    assigned = re.findall(r"([^,=]+?)\s*=\s*\\(\w+)", engine.name())
    template, given = engine.argument(), settings(options)
    names = [field.text.strip() for field in rows[0]] if rows else []
    aliases = [(f"csvcol{numeral}", x) for x, numeral in enumerate(_ROMAN)]
    if "head to column names" in spelled(options):
        aliases += [(name, x) for x, name in enumerate(names)]
    for column, macro in assigned:
        if column.strip() in names:
            aliases.append((macro, names.index(column.strip())))
        elif re.fullmatch(r"\s*[0-9]{1,3}", column):
            aliases.append((macro, int(column) - 1))

    def made(kind: str, text: str) -> Token:
        return token._replace(kind=kind, text=text)

    tabular = [made("{", "{"), made("text", "tabular"), made("}", "}")]
    whole = any("tabular" in key or "longtable" in key for key in given)
    result = [made("primitive", "\\begin"), *tabular, made("{", "{"), made("}", "}")] * whole
    result += given.get("table head", [])
    for row in rows[0 if "no head" in spelled(options) else 1 :]:
        values = {name: _tokens(row[x]) for name, x in aliases if 0 <= x < len(row)}
        for part in template:
            known = part.kind == "command" and part.text[1:] in values
            result += values[part.text[1:]] if known else [part]
        result += [made("primitive", "\\\\")] * bool(whole or engine.tables)
        engine.builder.spend(len(template), token.span)
    engine.push(result + [made("primitive", "\\end"), *tabular] * whole)


DECLARATIONS: dict[str, Command] = {"pgfplotstableread": _store}
COMMANDS: dict[str, Command] = {
    **each(
        """pgfplotstabletypeset pgfplotstabletypesetfile csvautotabular csvautobooktabular
        csvautolongtable csvautobooklongtable""",
        _typeset,
    ),
    "csvreader": _reader,
}
