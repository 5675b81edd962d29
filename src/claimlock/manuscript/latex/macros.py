"""A macro that the author defined, and how a call of it takes its arguments."""

from dataclasses import dataclass
from typing import Literal

from claimlock.manuscript.latex.tokens import Stream, Token


@dataclass(frozen=True, slots=True)
class Parameter:
    kind: Literal["mandatory", "optional", "star", "delimited"] = "mandatory"
    default: tuple[Token, ...] | None = None
    delimiter: str = ""


@dataclass(frozen=True, slots=True)
class Macro:
    body: list[Token]
    parameters: tuple[Parameter, ...] = ()
    prefix: str = ""  # what must follow the name, as in \def\pair(#1,#2)

    def call(self, stream: Stream) -> list[Token]:
        if self.prefix:
            _up_to(stream, self.prefix)
        arguments = [_argument(stream, parameter) for parameter in self.parameters]
        result: list[Token] = []
        for token in self.body:
            if token.kind != "parameter":
                result.append(token)
            elif token.text.startswith("##"):
                result.append(token.after(1))
            elif 0 < int(token.text[1:] or 0) <= len(arguments):
                result += arguments[int(token.text[1:]) - 1]
        return result


def typed_in(name: str, tokens: list[Token]) -> list[Token]:
    return [Token(*token[:4], name) for token in tokens]


def _argument(stream: Stream, parameter: Parameter) -> list[Token]:
    if parameter.kind == "optional":
        given = stream.optional()
        return list(parameter.default or ()) if given is None else given
    if parameter.kind == "star":
        star = stream.peek()
        return [star._replace(text="*")] if star and stream.star() else []
    if parameter.kind == "delimited":
        return _up_to(stream, parameter.delimiter)
    return stream.argument()


def _up_to(stream: Stream, delimiter: str) -> list[Token]:
    taken: list[Token] = []
    depth = 0
    while (token := stream.peek()) and token.kind != "par":
        at = token.text.find(delimiter) if token.kind == "text" else -1
        if not depth and (at >= 0 or token.text == delimiter):
            stream.drop(max(at, 0) + len(delimiter))
            return [*taken, token._replace(text=token.text[:at])] if at > 0 else taken
        depth += (token.kind == "{") - (token.kind == "}")
        taken.append(stream.stack.pop())
    stream.push(taken)
    return []
