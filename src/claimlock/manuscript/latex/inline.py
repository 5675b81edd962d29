"""The commands that stand inside a sentence: styles, maths, citations, references and notes."""

import re

from claimlock.core.spans import Span
from claimlock.manuscript.latex.definitions import each
from claimlock.manuscript.latex.engine import Command, Engine
from claimlock.manuscript.latex.tokens import Token, spelled
from claimlock.manuscript.model import Mention
from claimlock.manuscript.run import Run
from claimlock.manuscript.text import OPAQUE

_NO_CITATION = re.compile(r"style|font|color|newcite|Declare|format|alias$|citetext|indent")


def whole_call(token: Token, last: list[Token]) -> Span:
    """From a command to the end of its last argument, if they were typed together."""
    if last and last[-1].source is token.source and last[-1].macro == token.macro:
        end = last[-1].end + token.source.text.startswith("}", last[-1].end)
        return Span(token.source, token.start, max(end, token.end))
    return token.span


def _cite(engine: Engine, token: Token) -> None:
    if _NO_CITATION.search(token.text):
        engine.skip("om")
        return
    keys: list[Mention] = []
    while True:
        engine.skip("ppoo" if token.text.endswith("cites") else "oo")
        engine.take("<[^<>]*>")
        typed = engine.argument()
        keys += engine.mentions(typed)
        following = engine.peek()
        if not (token.text.endswith("cites") and following and following.kind in ("{", "[")):
            break
    keys = [Mention(key.name.lstrip("*"), key.span) for key in keys if key.name != "*"]
    engine.builder.cite(engine.out, keys, whole_call(token, typed))


def _refer(engine: Engine, token: Token) -> None:
    engine.skip("o")
    typed = engine.argument()
    labels = engine.mentions(typed, "," if "cref" in token.text.lower() else "")
    if token.text.endswith("range"):
        typed = engine.argument()
        labels += engine.mentions(typed, "")
    engine.builder.refer(engine.out, labels, whole_call(token, typed))


def _hyperref(engine: Engine, _: Token) -> None:
    engine.builder.paper.references += engine.mentions(engine.optional() or [], "")


def _label(engine: Engine, _: Token) -> None:
    engine.optional()
    if label := engine.mention():
        engine.builder.paper.labels.append(label)
        if engine.floats and engine.kind != "equation":
            engine.floats[-1].label = engine.floats[-1].label or label.name


def _footnote(engine: Engine, token: Token) -> None:
    engine.optional()
    bold, engine.bold = engine.bold, False
    engine.out.note(engine.capture(engine.argument(), maths=False), token.span)
    engine.bold = bold


def _opaque(signature: str) -> Command:
    def command(engine: Engine, token: Token) -> None:
        engine.skip(signature)
        engine.put(OPAQUE, token)

    return command


def _todo(engine: Engine, token: Token) -> None:
    engine.optional()
    typed = engine.argument() if engine.next_is("{") else []
    if not engine.memory.switches.get("hide todos"):
        name = spelled(typed) or token.text
        engine.builder.paper.todos.append(Mention(name, whole_call(token, typed)))


def _set_bold(engine: Engine, token: Token) -> None:
    engine.bold = token.text not in ("\\mdseries", "\\normalfont")


def _font_series(engine: Engine, _: Token) -> None:
    engine.bold = engine.name().startswith("b")


def _set_maths(engine: Engine, token: Token) -> None:
    engine.maths = token.text == "\\("


def _script(engine: Engine, token: Token) -> None:
    add = engine.out.subscript if "sub" in token.text else engine.out.superscript
    add(engine.capture(engine.argument()), token.span)


def _fraction(engine: Engine, token: Token) -> None:
    if engine.out.last.isalnum():
        engine.put(" ", token)
    for closing in ("/", ""):
        part = engine.capture(engine.argument())
        simple = re.fullmatch(r"[\w.,^]*", part.plain)
        engine.put("" if simple else "(", token)
        engine.out.extend(part)
        engine.put(closing if simple else f"){closing}", token)


def _thin_space(engine: Engine, token: Token) -> None:
    after = "".join(each.text for each in engine.stack[:-3:-1]).lstrip("{")
    engine.out.thin_space(after, token.source, token.start, token.end, token.macro)


def _space(engine: Engine, token: Token) -> None:
    engine.skip("m")
    engine.put(" ", token)


def _quote(engine: Engine, token: Token) -> None:
    engine.star()
    engine.put("“", token)
    engine.group(engine.argument())
    engine.put("”", token)


def _first_of_two(engine: Engine, _: Token) -> None:
    engine.optional()
    kept = engine.argument()
    engine.argument()
    engine.group(kept)


def _link(engine: Engine, token: Token) -> None:
    engine.skip("om")
    shown = engine.capture(engine.argument())
    if re.fullmatch(r"\S*(?:\w/|www\.|@)\S*", shown.plain):
        engine.put(OPAQUE, token)
    else:
        engine.out.extend(shown)


def _drop_cap(engine: Engine, _: Token) -> None:
    engine.optional()
    engine.group(engine.argument() + engine.argument())


def _chemical(engine: Engine, _: Token) -> None:
    engine.group([part for part in engine.argument() if part.kind != "_"], maths=False)


def _percent(engine: Engine, token: Token) -> None:
    """Note a comment that hides the rest of a sentence or row, not one that is meant as one."""
    hidden = token.text[1:].strip()
    number = re.search(r"(?<![\w.,:-])(?:[\d.,]+[-–]+)?\d[\d.,]*$", engine.out.tail())
    meant = (
        not hidden
        or re.match(r"[%=*#!]|-{3}|<-|[A-Z]{2,}\b|[A-Z]\w*:", hidden)
        or engine.kind == "equation"
        or number is None
        or re.fullmatch(r"(?:19|20)\d\d", number[0])
    )
    span = Span(token.source, token.start, token.start + 1)
    if not meant and span not in engine.builder.paper.percent_comments:
        engine.builder.paper.percent_comments.append(span)
    following = engine.peek()
    if not meant or (following and following.text[:1].isalnum()):
        engine.put(" ", token)


def _aside(engine: Engine, token: Token) -> None:
    engine.optional()
    note = Run()
    with engine.writing(note):
        engine.group(engine.argument())
    engine.out.note(note, token.span)


COMMANDS: dict[str, Command] = {
    **each("cite citep citet", _cite),
    **each(
        """ref eqref pageref autoref Autoref cref Cref cpageref Cpageref nameref Nameref vref Vref
        labelcref subref crefrange Crefrange namecref zref zcref""",
        _refer,
    ),
    **each("label nllabel zlabel linelabel", _label),
    **each("footnote footnotetext tablefootnote thanks endnote", _footnote),
    **each("url nolinkurl path doi email tnote lstinline footref orcid Sexpr", _opaque("om")),
    **each("todo TODO missingfigure fxnote fxwarning fxerror fixme", _todo),
    **each("bf bfseries boldmath mdseries normalfont", _set_bold),
    **each(
        "textbf mathbf bm boldsymbol pmb mathbfit symbf",
        lambda engine, _: engine.group(engine.argument(), bold=True),
    ),
    **each(
        "text textrm textnormal mbox hbox intertext",
        lambda engine, _: engine.group(engine.argument(), maths=False),
    ),
    **each("textsuperscript textsubscript", _script),
    **each("frac dfrac tfrac nicefrac sfrac cfrac", _fraction),
    **each(", thinspace", _thin_space),
    **each("hspace mspace", _space),
    **each("enquote say", _quote),
    **each("texorpdfstring replaced", _first_of_two),
    **each("IEEEPARstart lettrine", _drop_cap),
    **each("ce ch", _chemical),
    **each("( )", _set_maths),
    "ensuremath": lambda engine, _: engine.group(engine.argument(), maths=True),
    "fontseries": _font_series,
    "footnotemark": _opaque("o"),
    "mintinline": _opaque("omm"),
    "marginpar": _aside,
    "href": _link,
    "hyperref": _hyperref,
    "<percent>": _percent,
}
