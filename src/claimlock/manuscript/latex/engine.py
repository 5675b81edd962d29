"""Runs through LaTeX's tokens, expanding macros and collecting what would be printed."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from claimlock.core import limits
from claimlock.core.spans import Span
from claimlock.manuscript.builder import Builder, Float, check_nesting, refuse
from claimlock.manuscript.grid import Slot
from claimlock.manuscript.latex.macros import Macro
from claimlock.manuscript.latex.symbols import ACCENTS, LAYOUT, LIGATURES, SYMBOLS
from claimlock.manuscript.latex.tokens import Stream, Token, spelled, tokenize
from claimlock.manuscript.model import Kind, Mention
from claimlock.manuscript.run import Run
from claimlock.manuscript.text import OPAQUE

Command = Callable[["Engine", Token], None]
Closer = Callable[[], None]
Environment = Callable[["Engine", Token, str], Closer | None]

# A token costs as much time as this many characters, however short it is.
_TOKEN_COST = 40
_LENGTH = r"[-+]?[\d.]+ ?(?:pt|em|ex|cm|mm|in|bp|mu|fill?)\b"
_SETTING = re.compile(
    rf"{_LENGTH}|[\d.]*\\\w*(?:width|height|skip)|[a-zA-Z][\w -]+=\S.*|[a-zA-Z]+!\d+\S*|\w+:\S+",
    re.DOTALL,
)
_REGISTER = re.compile(r"skip|sep$|indent$|width$|height$|penalty$|fuzz$|badness$|kern$|looseness")


@dataclass(slots=True)
class Scope:
    """A group or environment that is open, and the style to go back to."""

    name: str
    bold: bool
    maths: bool
    close: Closer | None = None


@dataclass(slots=True)
class Tabular:
    """A table that is open."""

    depth: int  # of the scopes, inside it
    columns: list[tuple[str, bool]]  # each one's type, and whether it is bold
    rows: list[list[Slot]] = field(default_factory=lambda: [[Slot()]])
    rules: list[int] = field(default_factory=list)
    head: int | None = None
    kept: int = 0  # rows before the repeated head or foot of a long table


@dataclass(slots=True)
class Memory:
    """What the document has declared."""

    macros: dict[str, Macro] = field(default_factory=dict)
    switches: dict[str, bool] = field(default_factory=dict)
    terms: dict[str, tuple[list[Token], list[Token]]] = field(default_factory=dict)
    data: dict[str, list[list[Span]]] = field(default_factory=dict)
    picture_folders: list[str] = field(default_factory=list)
    deferred: list[Token] = field(default_factory=list)  # title-page matter from the preamble
    documents: int = 0


class Engine(Stream):
    def __init__(
        self,
        builder: Builder,
        commands: Mapping[str, Command],
        declarations: Mapping[str, Command],
    ) -> None:
        super().__init__()
        self.builder = builder
        self.commands = commands
        self.declarations = declarations  # the commands that work in the preamble too
        self.memory = Memory()
        self.out = Run()
        self.kind: Kind = "prose"
        self.bold = self.maths = self.preamble = self.finished = False
        self.inline = 0  # above 0 in a caption, cell or the like, which no break ends
        self.lists = 0
        self.scopes: list[Scope] = []
        self.floats: list[Float] = []
        self.tables: list[Tabular] = []
        self.folders: list[Path] = [builder.home]
        self._expansions: list[int] = []  # the stack's height under each macro being read
        self._depth = 0
        self._scope_floor = 0

    def read(self, tokens: list[Token]) -> None:
        """Read `tokens` to their end. Their commands take no argument from beyond it."""
        if not tokens:
            return
        self._depth += 1
        check_nesting(self._depth, tokens[0].span)
        stack, outer, expansions = self.stack, self.floor, len(self._expansions)
        floor = self.floor = len(stack)
        self.push(tokens)
        while len(stack) > floor and not self.finished:
            token = stack.pop()
            if token.kind in ("command", "primitive"):
                self._command(token)
            elif self.preamble and token.kind != "verbatim":
                continue
            elif token.kind == "text":
                self._text(token)
            else:
                self._special(token)
        del stack[floor:], self._expansions[expansions:]
        self.floor = outer
        self._depth -= 1

    def group(self, tokens: list[Token], *, bold: bool = False, maths: bool | None = None) -> None:
        """Read `tokens` in a style, and close whatever they leave open."""
        outer = self._scope_floor
        self.scopes.append(Scope("", self.bold, self.maths))
        self._scope_floor = len(self.scopes)
        self.bold |= bold
        self.maths = self.maths if maths is None else maths
        self.read(tokens)
        self.close_scopes(self._scope_floor - 1)
        self._scope_floor = outer

    @contextmanager
    def writing(self, run: Run) -> Iterator[None]:
        outer = self.out, self.tables
        self.out, self.tables = run, []
        self.inline += 1
        yield
        self.inline -= 1
        self.out, self.tables = outer

    def capture(self, tokens: list[Token], *, maths: bool | None = None) -> Run:
        run = Run()
        with self.writing(run):
            self.group(tokens, maths=maths)
        return run

    def expanded(self, tokens: list[Token]) -> list[Token]:
        """`tokens` with the author's macros replaced, for a key or file name."""
        outer, self.floor = self.floor, len(self.stack)
        expansions = len(self._expansions)
        self.push(tokens)
        result = []
        while token := self.pop():
            if token.kind == "command" and token.text[1:] in self.memory.macros:
                self.expand(token, token.text[1:])
            elif token.kind not in ("{", "}", "percent"):
                result.append(token)
        del self._expansions[expansions:]
        self.floor = outer
        return result

    def mentions(self, tokens: list[Token], separator: str = ",") -> list[Mention]:
        """The names in a list. One that an unknown command helps to spell is left out."""
        run = Run()
        for token in self.expanded(tokens):
            if token.text == "\\_":
                run.mark("_", token.span)
            else:
                run.add(token.text, token.source, token.start)
        text = run.text()
        names = re.finditer(rf"[^\s{separator}](?:[^\n{separator}]*[^\s{separator}])?", text.plain)
        return [
            Mention(name[0], text.span(*name.span()))
            for name in names
            if not re.search(r"[\\#]", name[0])
        ]

    def mention(self) -> Mention | None:
        return next(iter(self.mentions(self.argument(), "")), None)

    def put(self, plain: str, token: Token, key: str = "") -> None:
        self.out.put(plain, token.source, token.start, token.end, token.macro, key)

    def flush(self) -> None:
        """End the sentence here."""
        if self.inline or not self.out.length:
            return
        if self.floats:
            self.floats[-1].notes.append(self.out)
        else:
            self.builder.emit(self.out, self.kind)
        self.out = Run()

    def end_paragraph(self, token: Token) -> None:
        self.put(" ", token)
        if not self.inline:
            self.maths = False  # so that a stray dollar spoils one paragraph only
            self.flush()
            if not self.lists and not self.floats:
                self.builder.new_paragraph()

    def open_scope(self, name: str, token: Token) -> Scope:
        self.scopes.append(Scope(name, self.bold, self.maths))
        check_nesting(len(self.scopes), token.span)
        return self.scopes[-1]

    def close_scope(self, name: str) -> None:
        for index in range(len(self.scopes) - 1, self._scope_floor - 1, -1):
            if self.scopes[index].name == name:
                self.close_scopes(index)
                return
            if name == "{":
                return

    def close_scopes(self, keep: int) -> None:
        while len(self.scopes) > keep:
            scope = self.scopes.pop()
            if scope.close:
                scope.close()
            self.bold, self.maths = scope.bold, scope.maths

    def in_open_table(self) -> bool:
        """Whether `&` and `\\\\` here belong to a tabular, and not to something in its cell."""
        if not self.tables or self.tables[-1].depth <= self._scope_floor:
            return False
        return len(self.scopes) == self.tables[-1].depth

    def expand(self, token: Token, name: str) -> None:
        expansions = self._expansions
        while expansions and expansions[-1] > len(self.stack):
            expansions.pop()
        if len(expansions) >= limits.MACRO_DEPTH:
            what = f"\\{name} expands deeper than the limit of {limits.MACRO_DEPTH} macros"
            raise refuse(what, token.span, "look for a macro that uses itself")
        body = self.memory.macros[name].call(self)
        cost = sum(max(len(each.text), _TOKEN_COST) for each in body)
        self.builder.spend(cost + _TOKEN_COST, token.span)
        expansions.append(len(self.stack))
        self.push(body)

    def fragment(self, span: Span, run: Run, *, maths: bool = False) -> None:
        """Read LaTeX that stands inside a text in another format."""
        with self.writing(run):
            self.group(tokenize(span.source, span.start, span.end), maths=maths)
        self.preamble = self.finished = False

    def _text(self, token: Token) -> None:
        out = self.out
        start = out.length
        out.add(token.text, token.source, token.start, token.macro)
        if self.bold:
            out.bold.append((start, out.length))

    def _command(self, token: Token) -> None:
        name = token.text[1:]
        if name in self.memory.macros and token.kind == "command":
            if re.fullmatch("todo|fixme|tbd", name, re.I) and self.memory.macros[name].body:
                self.builder.paper.todos.append(Mention(token.text, token.span))
            self.expand(token, name)
        elif name in self.declarations:
            self.declarations[name](self, token)
        elif name.startswith("if") and name not in SYMBOLS:
            self.declarations["if"](self, token)
        elif (switch := re.fullmatch("(.+)(true|false)", name)) and switch[1].isalpha():
            self.memory.switches[switch[1]] = switch[2] == "true"
        elif self.preamble:
            self.skip(LAYOUT.get(name, ""))
        elif name in self.commands:
            self.commands[name](self, token)
        elif name in SYMBOLS:
            self._symbol(token, SYMBOLS[name])
        elif name in LAYOUT:
            self.skip(LAYOUT[name])
            if name in ("left", "right"):
                self.take(r"\.")
        elif name in ACCENTS:
            base = self.capture(self.argument())
            if base.plain.isalpha():
                self.put(unicodedata.normalize("NFC", base.plain + ACCENTS[name]), token)
            else:  # as in \~{}5, or a short macro from a file that was not read
                self.put("" if name.isalpha() else name, token)
                self.out.extend(base)
        else:
            self._unknown(token)

    def _symbol(self, token: Token, symbol: str) -> None:
        is_operator = self.maths and symbol == token.text[1:]
        if is_operator and self.out.last.isalnum():
            self.put(" ", token)
        self.put(symbol, token)
        if is_operator and not self.next_is("_"):
            self.put(" ", token)
        elif symbol in "μµ°−€£ßøåæł" and token.text[-1].isalpha():
            self.take(r" (?=\w)")  # TeX drops it, and `\mu s` is one unit

    def _unknown(self, token: Token) -> None:
        name = token.text[1:]
        if "cite" in name.lower() and (self.next_is("{") or self.next_is("[")):
            self.commands["cite"](self, token)
            return
        if self.out.last.isdigit():
            self.put(" ", token)
        if _REGISTER.search(name):
            self.take(rf" ?=? ?(?:{_LENGTH}(?: (?:plus|minus) ?{_LENGTH})*|-?[\d.]+)")
        if not self.maths:
            self.star()
            self.unknown_arguments(token)

    def unknown_arguments(self, token: Token) -> None:
        """Keep the arguments that read as text, and drop those that read as settings."""
        while (following := self.peek()) and following.kind in ("{", "["):
            if following.kind == "[":
                if self.optional() is None:
                    return
                continue
            argument = self.argument()
            if not _SETTING.fullmatch(spelled(argument)):
                self.group(argument)
                if (after := self.peek()) and after.kind == "{":
                    self.put(" ", token)

    def _special(self, token: Token) -> None:
        kind = token.kind
        if kind in ("space", "~"):
            self.put(" ", token)
        elif kind == "{":
            self.open_scope("{", token)
        elif kind == "}":
            self.close_scope("{")
        elif kind == "$":
            self.maths = not self.maths
        elif kind == "$$" and self.maths and self.kind != "equation":
            return  # one formula ends and the next begins
        elif kind == "par":
            self.end_paragraph(token)
        elif kind in ("^", "_") and self.maths:
            script = self.out.superscript if kind == "^" else self.out.subscript
            script(self.capture(self.argument()), token.span)
        elif kind == "ligature":
            self.put(LIGATURES[token.text], token)
        elif kind == "code":
            self.put(OPAQUE, token)
        elif kind == "url":
            if not token.text.startswith("\\href"):
                self.put(OPAQUE, token)
        elif kind in ("&", "$$", "percent", "verbatim"):
            self.commands[f"<{kind}>"](self, token)
        elif kind != "parameter":
            self._text(token)
