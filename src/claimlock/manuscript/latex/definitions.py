"""The commands that define macros, environments and terms."""

import re

from claimlock.manuscript.latex.engine import Command, Engine
from claimlock.manuscript.latex.macros import Macro, Parameter, typed_in
from claimlock.manuscript.latex.symbols import LAYOUT, SYMBOLS
from claimlock.manuscript.latex.tokens import Stream, Token, spelled

# An author who redefines one of these changes its look, and we need its meaning.
_STRUCTURAL = re.compile(
    r"(?:sub)*(?:section|paragraph)|chapter|caption|label|(?:eq|auto|c|C|page)?ref|cite[pt]?|item"
    r"|footnote|includegraphics|input|include|begin|end|maketitle|title|author|abstract|textbf|url"
    r"|href|bibliography|bibitem|appendix|hline|(?:top|mid|bottom)rule|par|else|fi|\W|"
    r"(?:begin|end) (?:abstract|table|figure|tabular|document|thebibliography|itemize|enumerate)"
)


def _define(engine: Engine, token: Token, name: str, macro: Macro) -> None:
    built_in = any(name in known for known in (engine.commands, engine.declarations, LAYOUT))
    from_package = token.source.path.suffix in (".sty", ".cls")
    provided = token.text.lower().startswith("\\provide")
    if _STRUCTURAL.fullmatch(name) or (built_in and (from_package or provided)):
        return
    if provided and (name in engine.memory.macros or name in SYMBOLS):
        return
    # A body built on LaTeX's internals cannot be followed; its arguments are still read as text.
    internals = (t.text for t in macro.body if t.kind == "command" and "@" in t.text)
    if any(internal not in ("\\@", "\\@namedef", "\\@nameuse") for internal in internals):
        engine.memory.macros.pop(name, None)
    else:
        engine.memory.macros[name] = macro


def _name(engine: Engine) -> str:
    typed = engine.argument()
    if spelled(typed) == "\\csname":
        return _up_to_endcsname(engine)
    return spelled(typed).removeprefix("\\")


def _up_to_endcsname(engine: Engine) -> str:
    tokens = []
    while (token := engine.pop()) and token.text != "\\endcsname" and token.kind != "par":
        tokens.append(token)
    return spelled(engine.expanded(tokens))


def _parameters(engine: Engine) -> tuple[Parameter, ...]:
    count = spelled(engine.optional())
    default = engine.optional()
    parameters = [Parameter()] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    if default is not None and parameters:
        parameters[0] = Parameter("optional", tuple(default))
    return tuple(parameters)


def _specification(engine: Engine) -> tuple[Parameter, ...]:
    """The parameters of \\NewDocumentCommand."""
    stream = Stream()
    stream.push(engine.argument())
    parameters = []
    while stream.peek():
        letter = spelled(stream.argument()) if stream.peek() else ""
        if letter in ("o", "O"):
            parameters.append(
                Parameter("optional", tuple(stream.argument() if letter == "O" else ()))
            )
        elif letter in ("m", "s", "v"):
            parameters.append(Parameter("star" if letter == "s" else "mandatory"))
        elif not letter:
            stream.pop()
    return tuple(parameters)


def _new_command(engine: Engine, token: Token) -> None:
    engine.star()
    if token.text == "\\DeclareSIUnit":
        engine.optional()
    name = _name(engine)
    parameters = _specification(engine) if "Document" in token.text else _parameters(engine)
    _define(engine, token, name, Macro(typed_in(name, engine.argument()), parameters))


def _def(engine: Engine, token: Token) -> None:
    name = _name(engine)
    pattern: list[Token] = []
    while (following := engine.peek()) and following.kind not in ("{", "}", "par"):
        pattern.append(engine.stack.pop())
    prefix, *delimiters = re.split(r"#+\d", spelled(pattern))
    parameters = tuple(
        Parameter("delimited", delimiter=text.strip()) if text.strip() else Parameter()
        for text in delimiters
    )
    body = typed_in(name, engine.argument())
    if token.text in ("\\edef", "\\xdef") and not parameters:
        old = engine.memory.macros.get(name, Macro([])).body
        body = [new for t in body for new in (old if t.text[1:] == name else [t])]
        engine.builder.spend(40 * len(body), token.span)
    _define(engine, token, name, Macro(body, parameters, prefix.strip()))


def _named_definition(engine: Engine, token: Token) -> None:
    name = spelled(engine.expanded(engine.argument()))
    _define(engine, token, name, Macro(typed_in(name, engine.argument())))


def _named_use(engine: Engine, token: Token) -> None:
    by_csname = token.text == "\\csname"
    name = _up_to_endcsname(engine) if by_csname else spelled(engine.expanded(engine.argument()))
    if name in engine.memory.macros:
        engine.expand(token, name)


def _expand_after(engine: Engine, _: Token) -> None:
    if len(engine.stack) - engine.floor > 1 and engine.stack[-2].text == "\\csname":
        first, second = engine.stack.pop(), engine.stack.pop()
        engine.push([first, second._replace(text=f"\\{_up_to_endcsname(engine)}")])


def _let(engine: Engine, token: Token) -> None:
    name = _name(engine)
    engine.take(r" ?= ?")
    target = engine.argument()[:1]
    other = spelled(target).removeprefix("\\")
    if name.startswith("if") and other in ("iftrue", "iffalse"):
        engine.memory.switches[name[2:]] = other == "iftrue"
    elif other in engine.memory.macros:
        _define(engine, token, name, engine.memory.macros[other])
    elif other in ("relax", "undefined", "@undefined"):
        engine.memory.macros.pop(name, None)
    elif target and target[0].kind == "command":
        _define(engine, token, name, Macro([target[0]._replace(kind="primitive")]))


def _new_environment(engine: Engine, token: Token) -> None:
    engine.star()
    name = engine.name()
    parameters = _specification(engine) if "Document" in token.text else _parameters(engine)
    opening, closing = (typed_in(name, engine.argument()) for _ in range(2))
    _define(engine, token, f"begin {name}", Macro(opening, parameters))
    if f"begin {name}" in engine.memory.macros:
        _define(engine, token, f"end {name}", Macro(closing))


def _hidden_environment(engine: Engine, _: Token) -> None:
    engine.memory.switches[f"hide {engine.name()}"] = True


def settings(tokens: list[Token] | None) -> dict[str, list[Token]]:
    """The values of a `key=value` list."""
    found: dict[str, list[Token]] = {}
    stream = Stream()
    stream.push(tokens or [])
    value: list[Token] = []
    while stream.peek():
        if key := stream.take(r"[\s,]*[\w /.]+= *"):
            value = found[key.strip(" ,=\t")] = []
        elif stream.next_is("{"):
            value += stream.argument()
        elif (token := stream.peek()) and token.kind == "text" and "," in token.text:
            head = token.text.partition(",")[0]
            value += [token._replace(text=head)] if head else []
            value = []
            stream.drop(len(head) + 1)
        else:
            value.append(stream.stack.pop())
    return found


def _new_term(engine: Engine, token: Token) -> None:
    engine.optional()
    typed = engine.argument()
    if token.text in ("\\newglossaryentry", "\\DeclareAcronym"):
        given = settings(engine.argument())
        short = given.get("short") or given.get("text") or given.get("name") or typed
        long = given.get("long", [])
    elif token.text.startswith("\\new") and token.text != "\\newacro":
        short, long = engine.argument(), engine.argument()
    else:
        short, long = engine.optional() or typed, engine.argument()
    engine.memory.terms[spelled(typed)] = (short, long)


def _term(engine: Engine, token: Token) -> None:
    engine.skip("o")
    typed = engine.argument()
    short, long = engine.memory.terms.get(spelled(typed), (typed, []))
    engine.builder.spend(40 * (len(short) + len(long)), token.span)
    name = token.text[1:].lower()
    wants_long = long and re.search(r"long|full|^ac[lf]p?$", name)
    engine.group(typed_in(spelled(typed), long if wants_long else short))
    if name.endswith(("pl", "p")):
        engine.put("s", token)


def each(names: str, command: Command) -> dict[str, Command]:
    return dict.fromkeys(names.split(), command)


DECLARATIONS = {
    **each(
        """newcommand renewcommand providecommand DeclareRobustCommand DeclareMathOperator
        DeclareSIUnit newrobustcmd NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand
        DeclareDocumentCommand""",
        _new_command,
    ),
    **each("def gdef edef xdef", _def),
    **each("@namedef csdef csgdef", _named_definition),
    **each("csname @nameuse csuse", _named_use),
    **each("newenvironment renewenvironment NewDocumentEnvironment", _new_environment),
    **each("excludecomment lstnewenvironment DefineVerbatimEnvironment", _hidden_environment),
    **each(
        "newacronym newabbreviation newglossaryentry DeclareAcronym acro acrodef newacro", _new_term
    ),
    "let": _let,
    "expandafter": _expand_after,
}
COMMANDS = each(
    """gls Gls GLS glspl Glspl acrshort acrshortpl acrlong Acrlong acrlongpl acrfull Acrfull
    glsentryshort glsentrylong glsentrytext glstext glsxtrshort glsxtrlong glsfirst ac Ac acp Acp
    acs acsp acl Acl aclp acf Acf acfp""",
    _term,
)
