"""Sections, title matter, lists, displays and the other environments."""

import re

from claimlock.manuscript.latex import floats, tables
from claimlock.manuscript.latex.definitions import each, settings
from claimlock.manuscript.latex.engine import Closer, Command, Engine, Environment
from claimlock.manuscript.latex.symbols import ENVIRONMENT_LAYOUT
from claimlock.manuscript.latex.tokens import Token, spelled
from claimlock.manuscript.model import Kind
from claimlock.manuscript.run import Run
from claimlock.manuscript.text import OPAQUE

_LEVELS = "part chapter section subsection subsubsection paragraph subparagraph".split()
_FRONT = """author Author authors affil affiliation affiliations address institute date keywords
keyword ead corres cortext fntext tnotetext AuthorNames AuthorCitation TitleCitation authnote
firstnote history received accepted published pacs subjclass icmlauthor icmlaffiliation icmlkeywords
icmlcorrespondingauthor correspondingauthor correspondence acmConference acmDOI acmISBN acmYear
copyrightyear pubyear jyear jvolume jnumber volume pagerange journal runningauthor shorttitle
shortauthors icmltitlerunning""".split()
_BACK = {
    "acknowledgments": "Acknowledgments",
    "acknowledgements": "Acknowledgments",
    "acks": "Acknowledgments",
    "ack": "Acknowledgments",
    "funding": "Funding",
    "authorcontributions": "Author contributions",
    "dataavailability": "Data availability",
    "conflictsofinterest": "Conflicts of interest",
    "institutionalreview": "Ethics",
    "informedconsent": "Consent",
    "abbreviations": "Abbreviations",
}


def _heading(engine: Engine, token: Token) -> None:
    engine.skip("o")
    name = token.text[1:]
    engine.end_paragraph(token)
    title = engine.capture(engine.argument())
    if engine.inline or engine.floats:
        engine.out.extend(title)
        engine.put(" ", token)
    else:
        engine.builder.heading(_LEVELS.index(name) if name in _LEVELS else 5, title)


def _defer(engine: Engine, token: Token, arguments: list[list[Token]]) -> None:
    """Put a preamble's command off until the document begins, when all macros are known."""
    engine.memory.deferred.append(token._replace(kind="primitive"))
    for argument in arguments:
        engine.memory.deferred += [token._replace(kind="{"), *argument, token._replace(kind="}")]


def _title_matter(engine: Engine, token: Token) -> None:
    engine.skip("oo")
    arguments = [engine.argument()] if engine.next_is("{") else []
    while (following := engine.peek()) and following.kind == "{":
        arguments.append(engine.argument())
    if engine.preamble:
        _defer(engine, token, arguments)
        return
    name = token.text[1:].lower()
    engine.flush()
    for argument in arguments:
        if name == "abstract":
            close = _abstract(engine, token, name)
            engine.group(argument)
            close()
        elif name in ("title", "icmltitle"):
            engine.builder.title(engine.capture(argument))
        else:
            kind, engine.kind = engine.kind, "front"
            engine.builder.emit(engine.capture(argument), "front")
            engine.kind = kind
    if name == "abstract" and not arguments:
        engine.builder.enter_abstract()


def _abstract(engine: Engine, token: Token, _: str) -> Closer:
    engine.flush()
    engine.builder.enter_abstract()

    def close() -> None:
        engine.flush()
        engine.builder.leave_sections()

    return close


def _summary(engine: Engine, token: Token, name: str) -> Closer | None:
    """Some journals call the abstract a summary."""
    return None if engine.builder.section else _abstract(engine, token, name)


def _back_matter(engine: Engine, token: Token, name: str = "") -> None:
    engine.end_paragraph(token)
    title = Run()
    title.mark(_BACK[name or token.text[1:]], token.span)
    engine.builder.heading(2, title)


def _apart(engine: Engine, kind: Kind) -> Closer:
    """Read an environment as passages of another kind."""
    engine.flush()
    outer, engine.kind = engine.kind, kind

    def close() -> None:
        engine.flush()
        engine.kind = outer

    return close


def _display(engine: Engine, _: Token, name: str) -> Closer:
    if name.startswith(("alignat", "IEEEeqnarray")):
        engine.skip("om")
    engine.maths = True
    return _apart(engine, "equation")


def _display_mark(engine: Engine, token: Token) -> None:
    if token.text == "\\]" or (token.kind == "$$" and engine.kind == "equation"):
        engine.close_scope("displaymath")
    else:
        scope = engine.open_scope("displaymath", token)
        scope.close = _display(engine, token, "")


def _inline_maths(engine: Engine, *_: object) -> None:
    engine.maths = True


def _list(engine: Engine, *_: object) -> Closer:
    engine.optional()
    if not (engine.out.length or engine.lists or engine.floats or engine.inline):
        engine.builder.resume_lead_in()
    engine.flush()
    engine.lists += 1

    def close() -> None:
        engine.flush()
        engine.lists -= 1

    return close


def _item(engine: Engine, token: Token) -> None:
    engine.put(" ", token)
    engine.flush()
    tag = engine.capture(engine.optional() or [])
    if re.search(r"[^\W\d]{2}", tag.plain):
        engine.out.extend(tag)
        engine.put(" ", token)


def _unread(engine: Engine, token: Token, name: str) -> None:
    """A drawing gives no text, but its labels can be referred to."""
    body = engine.environment_body(name)
    for index, inner in enumerate(body):
        if inner.text == "\\label":
            engine.builder.paper.labels += engine.mentions(_group_at(body, index + 1), "")
    engine.close_scope(name)
    engine.put(OPAQUE, token)


def _group_at(tokens: list[Token], start: int) -> list[Token]:
    ends = (i for i in range(start, len(tokens)) if tokens[i].kind == "}")
    return tokens[start + 1 : next(ends, start)]


def _reference_list(engine: Engine, _: Token, name: str) -> None:
    body = engine.environment_body(name)
    engine.close_scope(name)
    keys = engine.builder.listed_keys = engine.builder.listed_keys or set()
    outer, engine.floor = engine.floor, len(engine.stack)
    engine.push(body)
    while token := engine.pop():
        if token.text in ("\\bibitem", "\\harvarditem"):
            engine.skip("o" if token.text == "\\bibitem" else "omm")
            keys.add(engine.name())
    engine.floor = outer


def _document(engine: Engine, *_: object) -> Closer:
    engine.preamble = False
    engine.memory.documents += 1
    deferred, engine.memory.deferred = engine.memory.deferred, []
    if engine.memory.documents == 1:
        engine.push(deferred)

    def close() -> None:
        engine.memory.documents -= 1
        engine.finished = not engine.memory.documents
        del engine.stack[engine.floor :]

    return close


_ENVIRONMENTS: dict[str, Environment] = {
    **tables.ENVIRONMENTS,
    **floats.ENVIRONMENTS,
    **dict.fromkeys(_BACK, _back_matter),
    **dict.fromkeys(
        """equation align alignat gather multline eqnarray flalign displaymath dmath
        IEEEeqnarray""".split(),
        _display,
    ),
    **dict.fromkeys(
        "itemize enumerate description compactitem compactenum tablenotes highlights".split(), _list
    ),
    **dict.fromkeys(
        "tikzpicture pgfpicture picture pspicture circuitikz tikzcd forest axis".split(), _unread
    ),
    **dict.fromkeys(
        "keyword keywords IEEEkeywords icmlauthorlist IEEEbiography affiliations".split(),
        lambda engine, *_: _apart(engine, "front"),
    ),
    **dict.fromkeys(("algorithmic", "alltt"), lambda engine, *_: _apart(engine, "code")),
    **dict.fromkeys(("thebibliography", "CSLReferences", "cslreferences"), _reference_list),
    **dict.fromkeys(("abstract", "sciabstract"), _abstract),
    "summary": _summary,
    "math": _inline_maths,
    "document": _document,
}


def _begin(engine: Engine, token: Token) -> None:
    typed = engine.argument()
    name = spelled(typed)
    if engine.preamble and name != "document":
        if name == "abstract":
            _defer(engine, token._replace(text="\\abstract"), [engine.environment_body(name)])
        return
    if engine.memory.switches.get(f"hide {name}"):
        engine.environment_body(name)
    elif f"begin {name}" in engine.memory.macros:
        engine.open_scope(name, token)
        engine.expand(token, f"begin {name}")
    else:
        scope = engine.open_scope(name, token)
        if handler := _ENVIRONMENTS.get(name) or _ENVIRONMENTS.get(name.rstrip("*")):
            if name.startswith("algorithmic"):
                engine.optional()
            scope.close = handler(engine, token, name)
        elif name in ENVIRONMENT_LAYOUT:
            engine.skip(ENVIRONMENT_LAYOUT[name])
        else:
            _unknown(engine, token)


def _unknown(engine: Engine, token: Token) -> None:
    """Most are theorems and boxes, which start a sentence and may take a title or settings."""
    if not engine.maths:
        engine.flush()
    option = engine.optional() if (engine.peek() or token).kind == "[" else None
    given = settings(option)
    engine.builder.paper.labels += engine.mentions(given.get("label", []), "")
    if option and not given and len(spelled(option)) > 4:
        engine.group(option)
        engine.put(" ", token)
        engine.flush()
    engine.unknown_arguments(token)


def _end(engine: Engine, token: Token) -> None:
    typed = engine.argument()
    name = spelled(typed)
    if f"end {name}" in engine.memory.macros and token.kind == "command":
        brace = token._replace(kind="{"), token._replace(kind="}")
        engine.push([token._replace(kind="primitive"), brace[0], *typed, brace[1]])
        engine.expand(token, f"end {name}")
    else:
        engine.close_scope(name)


def _appendix(engine: Engine, token: Token) -> None:
    engine.end_paragraph(token)
    engine.builder.leave_sections()


DECLARATIONS: dict[str, Command] = {
    **dict.fromkeys(
        [*_FRONT, "title", "Title", "TITLE", "icmltitle", "abstract", "Abstract", "ABSTRACT"],
        _title_matter,
    ),
    "begin": _begin,
    "end": _end,
}
COMMANDS: dict[str, Command] = {
    **dict.fromkeys([*_LEVELS, "bmhead"], _heading),
    **dict.fromkeys(_BACK, _back_matter),
    **each("[ ] <$$>", _display_mark),
    **each("par newpage clearpage bigskip medskip", lambda e, token: e.end_paragraph(token)),
    "item": _item,
    "appendix": _appendix,
}
