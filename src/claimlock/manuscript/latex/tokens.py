"""Splits LaTeX into tokens, and hands out the arguments of commands.

The tokenizer is our own because macros must be expanded with the place of every character kept,
which no parser offers, and because pylatexenc needs about a second for a long paper.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from claimlock.core.spans import Source, Span

_NEWLINE = r"(?:\r\n?+|\n)"
_TOKEN = re.compile(
    rf"""(?P<text>(?:[^\\{{}}$&\#^_~%\[\]\r\n`'-]++|-(?!-)|'(?!'))++)
    |(?P<verbatim>\\begin\s*\{{(?P<environment>[vV]erbatim\*?|lstlisting|minted|comment|CCSXML
        |filecontents\*?|[BL]Verbatim|Highlighting|pycode|luacode\*?)\}}.*?
        (?:\\end\s*\{{(?P=environment)\}}|\Z))
    |(?P<code>\\(?:verb\*?|lstinline(?:\[[^\]\n]*\])?)(?P<fence>[^a-zA-Z\s{{])[^\n]*?(?P=fence))
    |(?P<url>\\(?:url|nolinkurl|path|doi|href)\{{[^{{}}\\\n]*%[^{{}}\n]*\}})
    |(?P<command>\\(?:[a-zA-Z]++(?:@[a-zA-Z@]*+)?|@[a-zA-Z]++@?[a-zA-Z@]*+|[^\r\n]|))
    |(?P<par>(?:%[^\r\n]*+)?{_NEWLINE}(?:[ \t]*+{_NEWLINE})++)
    |(?P<space>{_NEWLINE}[ \t]*+)
    |(?P<comment>%[^\r\n]*+{_NEWLINE}?[ \t]*+)
    |(?P<parameter>\#++[1-9]?)
    |(?P<ligature>---?|``?|'')
    |(?P<special>\$\$|.)""",
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    kind: str  # a group name of the pattern above; a special character is its own kind
    text: str
    source: Source
    start: int
    macro: str = ""  # in whose body it was typed

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def span(self) -> Span:
        return Span(self.source, self.start, self.end)

    def after(self, count: int) -> "Token":
        return Token(self.kind, self.text[count:], self.source, self.start + count, self.macro)


def tokenize(source: Source, start: int = 0, end: int | None = None) -> list[Token]:
    text = source.text
    tokens = []
    for match in _TOKEN.finditer(text, start, len(text) if end is None else end):
        kind, typed, at = match.lastgroup or "", match[0], match.start()
        if typed[0] == "%" and text[at - 1 : at].isdigit():
            tokens.append(Token("percent", typed.splitlines()[0], source, at))
        if kind != "comment":
            tokens.append(Token(typed if kind == "special" else kind, typed, source, at))
    return tokens


def spelled(tokens: Iterable[Token] | None) -> str:
    return "".join(token.text for token in tokens or () if token.kind != "percent").strip()


class Stream:
    """The tokens still to be read, last first. Nothing below `floor` is handed out."""

    def __init__(self) -> None:
        self.stack: list[Token] = []
        self.floor = 0

    def push(self, tokens: list[Token]) -> None:
        self.stack.extend(reversed(tokens))

    def peek(self) -> Token | None:
        return self.stack[-1] if len(self.stack) > self.floor else None

    def pop(self) -> Token | None:
        return self.stack.pop() if len(self.stack) > self.floor else None

    def drop(self, count: int) -> None:
        """Take `count` characters off the next token."""
        rest = self.stack.pop().after(count)
        if rest.text:
            self.stack.append(rest)

    def skip_spaces(self) -> None:
        while (token := self.peek()) and token.kind in ("space", "text", "percent"):
            blank = len(token.text) - (len(token.text.lstrip()) if token.kind == "text" else 0)
            if not blank:
                return
            self.drop(blank)

    def next_is(self, kind: str) -> bool:
        """Whether `kind` comes next but for spaces, which are dropped only if it does."""
        for index in range(len(self.stack) - 1, self.floor - 1, -1):
            token = self.stack[index]
            if token.kind == kind:
                del self.stack[index + 1 :]
                return True
            if token.kind == "par" or not token.text.isspace():
                break
        return False

    def take(self, pattern: str) -> str:
        """The start of the next text, if it matches."""
        token = self.peek()
        match = re.match(pattern, token.text) if token and token.kind == "text" else None
        if match is None:
            return ""
        self.drop(match.end())
        return match[0]

    def star(self) -> bool:
        return bool(self.take(r"\*"))

    def argument(self) -> list[Token]:
        self.skip_spaces()
        token = self.peek()
        if token is None or token.kind in ("}", "par"):
            return []
        if token.kind == "text":
            self.drop(1)
            return [token._replace(text=token.text[0])]
        self.stack.pop()
        if token.kind != "{":
            return [token]
        return self._until("}") or []

    def optional(self) -> list[Token] | None:
        if not self.next_is("["):
            return None
        opening = self.stack.pop()
        found = self._until("]")
        if found is None:
            self.stack.append(opening)
        return found

    def _until(self, closer: str) -> list[Token] | None:
        stack, depth = self.stack, 0
        # An option is short, and a bracket in prose need not be closed.
        lowest = self.floor if closer == "}" else max(self.floor, len(stack) - 2000)
        for index in range(len(stack) - 1, lowest - 1, -1):
            kind = stack[index].kind
            if kind == closer and not depth:
                found = stack[:index:-1]
                del stack[index:]
                return found
            depth += (kind == "{") - (kind == "}")
            if depth < 0:
                break
        if closer == "]":
            return None
        # A brace that is never closed ends with its paragraph, and the rest is still read.
        found = []
        while (token := self.peek()) and token.kind != "par":
            found.append(stack.pop())
        return found

    def skip(self, signature: str) -> None:
        """Drop arguments: `o` is optional, `m` mandatory, `p` optional in parentheses."""
        self.star()
        for letter in signature:
            if letter == "m":
                self.argument()
            elif letter == "o":
                self.optional()
            else:
                self.take(r" ?\([^()]*\)")

    def name(self) -> str:
        return spelled(self.argument())

    def environment_body(self, name: str) -> list[Token]:
        """All up to the matching `\\end`, which is dropped."""
        body: list[Token] = []
        depth = 0
        while token := self.pop():
            if token.text in ("\\begin", "\\end") and self.next_is("{"):
                named = self.stack[-2:-1]
                if named and named[0].text.strip() == name:
                    depth += 1 if token.text == "\\begin" else -1
                    if depth < 0:
                        self.argument()
                        break
            body.append(token)
        return body
