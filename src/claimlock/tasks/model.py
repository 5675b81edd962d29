"""What a task is, and what can come of asking one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from claimlock.core.errors import InputError, WaitingError

Json = dict[str, Any]


@dataclass(frozen=True)
class Task:
    """One step that a model, the user's assistant or plain code may answer.

    `instructions` are ours. Whatever comes from the user's files goes in `inputs`, which must be
    JSON values and are shown as data. `schema` is the JSON schema of an object; local and Ollama
    models are held to it while they write, enums and patterns included. `validate` sees only
    answers that fit the schema, and returns problems that are worded for whoever answers.
    `plain` is the answer of `--model none`, and is judged like any other. `sample` tells apart
    independent answers to the same task. `images` are PNG files for a model that can see.
    """

    name: str
    instructions: str
    inputs: Mapping[str, Any]
    schema: Json
    validate: Callable[[Json], Sequence[str]] | None = None
    plain: Callable[[], Json] | None = None
    max_tokens: int = 800
    attempts: int = 3
    sample: int = 0
    images: Sequence[bytes] = ()


@dataclass(frozen=True)
class Usage:
    """`cost` is in US dollars, and None when the model's price is not known."""

    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
        )

    def __str__(self) -> str:
        if self.cost is None:
            return f"{self.tokens:,} tokens, price unknown"
        return f"{self.tokens:,} tokens" + (f", ${self.cost:.4f}" if self.cost else "")


@dataclass(frozen=True)
class Attempt:
    """A raw reply and what was wrong with it. `value` is set if it at least fitted the schema."""

    reply: str
    problems: tuple[str, ...]
    value: Json | None = None


@dataclass(frozen=True)
class Answered:
    """`value` fits the schema and passed the validator. The last attempt is the accepted one."""

    value: Json
    attempts: tuple[Attempt, ...] = ()


@dataclass(frozen=True)
class Unanswered:
    """No acceptable answer: the attempts ran out, the prompt is too long, or no model can do it."""

    reason: str
    attempts: tuple[Attempt, ...] = ()
    kind: Literal["exhausted", "too_long", "no_model"] = "exhausted"


Outcome = Answered | Unanswered


@dataclass(frozen=True)
class Progress:
    """`spent` is the total of this run, in which stored answers count for nothing."""

    task: str
    event: Literal["asking", "refused", "answered", "reused", "unanswered"]
    attempt: int
    spent: Usage
    problems: tuple[str, ...] = ()


@dataclass(frozen=True)
class Budget:
    """What one run may spend. No request starts once a limit is reached."""

    tokens: int | None = None
    dollars: float | None = None


@dataclass(frozen=True)
class Prompt:
    """One request to a model. `task` is there for scripted answerers."""

    task: Task
    system: str
    user: str


@dataclass(frozen=True)
class Reply:
    text: str
    usage: Usage = Usage()
    cut_off: bool = False


@dataclass(frozen=True)
class Answerer:
    """`name` is what `--model` takes. It and `parameters` are part of each stored answer's key.

    `complete` is None for `none` and `assistant`, which call no model.
    """

    name: str
    complete: Callable[[Prompt], Reply] | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)


class ModelError(InputError):
    """The model cannot be used: no key, no server, no such model. This is never stored."""


class BudgetSpent(WaitingError):
    """The run stopped between two requests. The same command goes on from there."""


class PromptTooLong(Exception):
    """Raised by an answerer whose model cannot hold the prompt and the reply."""


class CannotSee(Exception):
    """Raised by an answerer whose model takes no images."""
