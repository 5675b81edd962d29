"""The commands that name other files."""

import re
from pathlib import Path

from claimlock.core.spans import Source, Span
from claimlock.manuscript.latex.definitions import each, settings
from claimlock.manuscript.latex.engine import Command, Engine
from claimlock.manuscript.latex.tokens import Token, spelled, tokenize
from claimlock.manuscript.model import Mention
from claimlock.manuscript.run import Run
from claimlock.manuscript.text import OPAQUE

_DRAWINGS = (".pgf", ".tikz", ".pdf_tex", ".pdf_t", ".eps_tex")
_FROM_TEX_ITSELF = ("glyphtounicode", "epsf", "xy", "pdfcolor")
_DEFINERS = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|def|DeclareMathOperator|DeclareSIUnit|newacronym)$"
)


def _folders(engine: Engine, token: Token) -> list[Path]:
    return [*reversed(engine.folders), token.source.path.parent, *engine.builder.folder.roots]


def _file_name(engine: Engine, token: Token) -> Mention | None:
    if engine.next_is("{"):
        typed = engine.argument()
    else:
        typed = []
        engine.skip_spaces()
        while (part := engine.peek()) and part.kind in ("text", "_") and _word(part):
            engine.drop(len(_word(part)))
            typed.append(part._replace(text=_word(part)))
    if names := engine.mentions(typed, ""):
        return Mention(names[0].name.replace('"', ""), names[0].span)
    if typed and not engine.preamble:
        engine.builder.skip(token.span, f"cannot tell which file {spelled(typed)} is")
    return None


def _word(token: Token) -> str:
    return token.text.split(" ")[0]


def _input(engine: Engine, token: Token) -> None:
    engine.skip("o")
    folders = _folders(engine, token)
    imports = "import" in token.text or token.text.endswith("from")
    if imports:
        subfolder = spelled(engine.expanded(engine.argument()))
        folders = [folder / subfolder for folder in folders]
    name = _file_name(engine, token)
    if name and (name.name.endswith(_DRAWINGS) or name.name in _FROM_TEX_ITSELF):
        return
    source = engine.builder.load(name, folders, (".tex", "")) if name else None
    if source is None:
        engine.builder.paper.all_labels_known = False
        return
    moves = imports or token.text == "\\subfile"
    engine.folders += [source.path.parent] * moves
    if token.text == "\\include":
        engine.end_paragraph(token)
    with engine.builder.inside(source, token.span):
        engine.read(tokenize(source))
    del engine.folders[len(engine.folders) - moves :]


def _package(engine: Engine, token: Token) -> None:
    """Take the plain definitions of a package that lies beside the manuscript."""
    options = spelled(engine.optional())
    for name in engine.mentions(engine.argument()):
        if name.name == "todonotes" and re.search("disable|obeyFinal", options):
            engine.memory.switches["hide todos"] = True
        path = engine.builder.folder.find(name.name, engine.folders, (".sty",))
        if path is None or not engine.builder.folder.allows(path):
            continue
        source = engine.builder.load(name, engine.folders, (".sty",))
        if source is None:
            continue
        outer, engine.floor = engine.floor, len(engine.stack)
        with engine.builder.inside(source, token.span):
            engine.push(tokenize(source))
            while inner := engine.peek():
                if inner.kind == "{":
                    engine.argument()
                elif _DEFINERS.match(engine.stack.pop().text):
                    engine.declarations[inner.text[1:]](engine, inner)
        engine.floor = outer


def _document_class(engine: Engine, _: Token) -> None:
    engine.skip("om")
    engine.preamble = True
    if not engine.memory.documents:
        engine.out = Run()
        engine.builder.paper.passages.clear()


def _end_input(engine: Engine, _: Token) -> None:
    del engine.stack[engine.floor :]


def _graphics_path(engine: Engine, _: Token) -> None:
    engine.memory.picture_folders += re.findall(r"\{([^{}]*)\}", spelled(engine.argument()))


def _picture(engine: Engine, token: Token) -> None:
    engine.skip("oo")
    if name := _file_name(engine, token):
        subfolders = ["", *engine.memory.picture_folders]
        folders = [folder / sub for folder in _folders(engine, token) for sub in subfolders]
        engine.builder.figure(name, folders)
    engine.put(OPAQUE, token)


def _bibliography(engine: Engine, token: Token) -> None:
    engine.optional()
    engine.builder.keys_ignore_case = token.text.startswith("\\bibliography")  # BibTeX, not biber
    for name in engine.mentions(engine.argument()):
        if not re.fullmatch(r"IEEE(?:abrv|full)", name.name):
            engine.builder.bibliography_names.append((name, token.source.path.parent))


def _new_cites(engine: Engine, _: Token) -> None:
    """multibib makes a \\bibliographyX for each further list."""
    for name in engine.name().split(","):
        engine.declarations = {**engine.declarations, f"bibliography{name.strip()}": _bibliography}
        engine.commands = {
            **engine.commands,
            f"bibliographystyle{name.strip()}": lambda engine, _: engine.skip("m"),
        }
    engine.argument()


def _external_document(engine: Engine, _: Token) -> None:
    engine.skip("oom")
    engine.builder.paper.all_labels_known = False


def _verbatim(engine: Engine, token: Token) -> None:
    written = re.match(r"\\begin\s*\{filecontents\*?\}(?:\[.*?\])?\s*\{([^{}]*)\}", token.text)
    if written:
        # Blanks stand for all that comes before, so that lines and columns stay true.
        start, end = token.start + written.end(), token.start + token.text.rfind("\\end")
        text = re.sub(r"[^\r\n]", " ", token.source.text[:start]) + token.source.text[start:end]
        engine.builder.spend(len(text), token.span)
        engine.builder.virtual[written[1].strip()] = Source(token.source.path, text, None)
    elif label := re.match(r"[^\n\[]*\[[^\]]*?\blabel *= *\{?([^\s,{}\]]+)", token.text):
        span = Span(token.source, token.start + label.start(1), token.start + label.end(1))
        engine.builder.paper.labels.append(Mention(label[1], span))
    if not engine.preamble and not re.match(r"\\begin\s*\{comment", token.text):
        engine.flush()


def _listing(engine: Engine, _: Token) -> None:
    engine.builder.paper.labels += engine.mentions(settings(engine.optional()).get("label", []), "")
    engine.argument()


DECLARATIONS: dict[str, Command] = {
    **each(
        """input include subfile import subimport inputfrom includefrom subinputfrom
        subincludefrom loadglsentries""",
        _input,
    ),
    **each("usepackage RequirePackage", _package),
    **each("documentclass documentstyle", _document_class),
    **each("bibliography addbibresource addglobalbib", _bibliography),
    **each("externaldocument myexternaldocument", _external_document),
    **each("graphicspath svgpath", _graphics_path),
    "endinput": _end_input,
    "newcites": _new_cites,
}
COMMANDS: dict[str, Command] = {
    **each("includegraphics includesvg epsfbox plotone", _picture),
    "lstinputlisting": _listing,
    "<verbatim>": _verbatim,
}
