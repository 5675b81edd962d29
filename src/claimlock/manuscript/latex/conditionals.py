"""Follows the branch that TeX would. A test that cannot be decided counts as false."""

import operator
import re

from claimlock.manuscript.latex.definitions import each
from claimlock.manuscript.latex.engine import Engine
from claimlock.manuscript.latex.tokens import Token, spelled

_PRIMITIVES = """if iftrue iffalse ifx ifnum ifdim ifodd ifcase ifcat ifmmode ifdefined ifcsname
ifvmode ifhmode""".split()
_ORDER = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_COMPARISON = re.compile(r"(-?\d{1,9}) *([<=>]) *(-?\d{1,9})")


def _opens(engine: Engine, index: int) -> bool:
    """Whether the token at `index` awaits a \\fi, unlike \\iff or \\ifthenelse{…}."""
    name = engine.stack[index].text[1:]
    if engine.stack[index].kind != "command" or not name.startswith("if") or name == "iff":
        return False
    if name in _PRIMITIVES or name[2:] in engine.memory.switches:
        return True
    return name not in engine.memory.macros and engine.stack[index - 1].kind != "{"


def _skip_branch(engine: Engine, token: Token, *, stop_at_else: bool) -> None:
    stack, depth = engine.stack, 0
    for index in range(len(stack) - 1, engine.floor - 1, -1):
        text = stack[index].text
        if not depth and (text == "\\fi" or (stop_at_else and text == "\\else")):
            del stack[index:]
            return
        depth += _opens(engine, index) - (text == "\\fi")
    engine.builder.spend(20 * (len(stack) - engine.floor), token.span)


def _meaning(engine: Engine, tokens: list[Token]) -> str | None:
    typed = spelled(tokens)
    if macro := engine.memory.macros.get(typed[1:]):
        return spelled(macro.body)
    if typed in ("\\empty", "\\@empty"):
        return ""
    return None if typed.startswith("\\") and typed != "\\relax" else typed


def _holds(comparison: str) -> bool:
    match = _COMPARISON.fullmatch(comparison.strip())
    return bool(match and _ORDER[match[2]](int(match[1]), int(match[3])))


def _number_test(engine: Engine) -> bool:
    typed = ""
    for _ in range(6):
        token = engine.peek()
        if token is None or re.search(r"[<=>] *(?:-?\d|\?)", typed):
            break
        if token.kind == "command":
            typed += _meaning(engine, [engine.stack.pop()]) or "?"
        else:
            typed += engine.take(r" *[-\d.]* *(?:[<=>] *[-\d.]*(?:pt)?)?")
    return _holds(typed)


def _decide(engine: Engine, name: str) -> bool:
    if name in ("ifx", "if"):
        return _meaning(engine, engine.argument()) == _meaning(engine, engine.argument())
    if name == "ifdefined":
        return engine.name()[1:] in engine.memory.macros
    if name == "ifcsname":
        typed = []
        while (token := engine.pop()) and token.text != "\\endcsname":
            typed.append(token)
        return spelled(engine.expanded(typed)) in engine.memory.macros
    if name in ("ifnum", "ifdim"):
        return _number_test(engine)
    if name == "ifmmode":
        return engine.maths
    return name == "iftrue" or engine.memory.switches.get(name[2:], False)


def _if(engine: Engine, token: Token) -> None:
    name = token.text[1:]
    known = name in _PRIMITIVES or name[2:] in engine.memory.switches
    if (known or not engine.next_is("{")) and not _decide(engine, name):
        _skip_branch(engine, token, stop_at_else=True)


def _choose(engine: Engine, token: Token) -> None:
    """The conditionals that take their two branches as arguments."""
    name, test = token.text[1:], engine.argument()
    typed = spelled(test)
    if name in ("iftoggle", "ifbool"):
        holds = engine.memory.switches.get(typed, False)
    elif name in ("ifdef", "ifcsdef", "ifundef", "@ifundefined"):
        holds = (typed.removeprefix("\\") in engine.memory.macros) != ("undef" in name)
    elif name == "IfFileExists":
        holds = engine.builder.folder.find(typed, engine.folders, ("", ".tex")) is not None
    elif name.startswith(("If", "ifblank", "ifstrempty")):
        holds = bool(typed) == (name in ("IfValueTF", "IfBooleanTF"))
    elif switch := re.fullmatch(r"(\\not ?)?\\boolean\{(\w+)\}", typed):
        holds = engine.memory.switches.get(switch[2], False) != bool(switch[1])
    elif pair := re.fullmatch(r"\\equal\{([^{}]*)\}\{([^{}]*)\}", typed):
        macros = engine.memory.macros
        left, right = (spelled(macros[s[1:]].body) if s[1:] in macros else s for s in pair.groups())
        holds = left == right
    else:
        holds = _holds(spelled(engine.expanded(test)))
    yes, no = engine.argument(), engine.argument()
    engine.push(yes if holds else no)


def _set(engine: Engine, token: Token) -> None:
    name = engine.name().removeprefix("\\if")
    value = engine.name() if token.text.startswith("\\set") else token.text
    engine.memory.switches[name] = value.endswith("true")


DECLARATIONS = {
    "if": _if,
    "else": lambda engine, token: _skip_branch(engine, token, stop_at_else=False),
    "fi": lambda engine, token: None,
    **each(
        """ifthenelse iftoggle ifbool ifdef ifcsdef ifundef @ifundefined IfFileExists IfValueTF
        IfNoValueTF IfBooleanTF ifblank ifstrempty""",
        _choose,
    ),
    **each(
        """newif newtoggle newbool newboolean toggletrue togglefalse booltrue boolfalse settoggle
        setbool setboolean""",
        _set,
    ),
}
