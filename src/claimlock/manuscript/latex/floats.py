"""Figures and tables with their captions, parts and notes."""

from dataclasses import replace

from claimlock.manuscript.builder import Float
from claimlock.manuscript.latex.definitions import each
from claimlock.manuscript.latex.engine import Closer, Command, Engine, Environment
from claimlock.manuscript.latex.tokens import Token
from claimlock.manuscript.run import Run

_FLOATS = {
    **dict.fromkeys("figure table sidewaystable sidewaysfigure algorithm listing".split(), "o"),
    **dict.fromkeys("SCfigure SCtable teaserfigure marginfigure margintable".split(), "oo"),
    **dict.fromkeys("wrapfigure wraptable".split(), "omom"),
    **dict.fromkeys("subfigure subtable minipage".split(), "ooom"),
    "center": "",
}


def open_float(engine: Engine) -> Closer:
    """Set the text aside while a figure or table is read."""
    if engine.out.tail().rstrip().endswith((".", ":")):
        engine.flush()
    outer = engine.out, engine.inline, engine.tables
    engine.out, engine.inline, engine.tables = Run(), 0, []
    engine.floats.append(Float())
    figures = engine.builder.paper.figures
    first = len(figures)

    def close() -> None:
        engine.flush()
        item = engine.floats.pop()
        engine.out, engine.inline, engine.tables = outer
        for index in range(first, len(figures)):
            old = figures[index]
            figures[index] = replace(old, label=old.label or item.label)
        if not engine.floats:
            engine.builder.place(item)
        elif item.caption.length or item.label:
            engine.floats[-1].parts.append(item)
        else:
            engine.floats[-1].grids += item.grids
            engine.floats[-1].notes += item.notes
            engine.floats[-1].parts += item.parts

    return close


def _has_caption(engine: Engine, name: str) -> bool:
    """Whether the box that starts here holds a caption, which makes it a float of its own."""
    stack = engine.stack
    for index in range(len(stack) - 1, max(engine.floor + 1, len(stack) - 20_000), -1):
        if stack[index].text == "\\end" and stack[index - 2].text == name:
            break
        if stack[index].text in ("\\captionof", "\\subcaption"):
            return True
        if stack[index].text == "\\caption":
            return name == "minipage"
    return False


def _float(engine: Engine, _: Token, name: str) -> Closer | None:
    engine.skip(_FLOATS[name.rstrip("*")])
    if name in ("minipage", "center") and (engine.inline or not _has_caption(engine, name)):
        return None
    close = open_float(engine)
    if not name.startswith("algorithm"):
        return close

    def close_algorithm() -> None:
        engine.flush()
        steps, engine.floats[-1].notes = engine.floats[-1].notes, []
        close()
        for step in steps:
            engine.builder.emit(step, "code")

    return close_algorithm


def _caption(engine: Engine, token: Token) -> None:
    engine.skip("mo" if token.text == "\\captionof" else "o")
    typed = engine.argument()
    if not engine.floats:
        close = open_float(engine)
        engine.floats[-1].caption = engine.capture(typed)
        if engine.next_is("command") and engine.stack[-1].text == "\\label":
            engine.commands["label"](engine, engine.stack.pop())
        close()
        return
    item = engine.floats[-1]
    if item.caption.length and engine.tables:
        return  # a long table repeats its caption on each page
    if item.caption.length:
        # A second caption starts a second table: what the first one describes is set aside.
        above = engine.memory.switches.get("caption above") or not item.grids
        done = item.grids if above else item.grids[:-1]
        engine.builder.place(Float(item.caption, item.label, done, item.notes))
        item.grids, item.label, item.notes = item.grids[len(done) :], "", []
    engine.memory.switches["caption above"] = not item.grids
    item.caption = engine.capture(typed)


def _subfloat(engine: Engine, token: Token) -> None:
    close = open_float(engine)
    if token.text == "\\subcaptionbox":
        caption = engine.argument()
        engine.skip("oo")
    else:
        first = engine.optional()
        caption = engine.optional() or first or []
    engine.floats[-1].caption = engine.capture(caption)
    engine.group(engine.argument())
    close()


def _table_note(engine: Engine, token: Token) -> None:
    engine.skip("m" if token.text == "\\tablenotetext" else "")
    note = engine.capture(engine.argument())
    if engine.floats:
        engine.floats[-1].notes.append(note)
    else:
        engine.builder.emit(note, "caption")


ENVIRONMENTS: dict[str, Environment] = dict.fromkeys(_FLOATS, _float)
COMMANDS: dict[str, Command] = {
    **each("caption captionof subcaption tablecaption topcaption tbl", _caption),
    **each("subfloat subfigure subtable subcaptionbox", _subfloat),
    **each("tablecomments tablenotetext", _table_note),
}
