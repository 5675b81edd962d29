"""Puts the reviewer's tasks to a model, and keeps of each answer only what code can verify."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from claimlock.agents.reviewer.checking import Fault, Grounds
from claimlock.agents.reviewer.model import Dropped, Weakness
from claimlock.agents.reviewer.reading import Part, halves, shown
from claimlock.tasks import Answered, Json, Runner, Task

_ATTEMPTS = 2
_SMALLEST_PART = 1000  # characters. A model that cannot hold so few can review nothing.
_PROPOSALS = ("closed_when", "suggestion", "questions_for_prior_work")
_UNCHECKED = ("search_queries", "severity", "kind", "prior_work", "id", "recommendation", "pairs")


@dataclass(frozen=True)
class Step:
    """`prompt` names a template, which is given the step's `name`."""

    name: str
    prompt: str
    schema: Json
    inputs: Mapping[str, Any] = field(default_factory=dict)
    max_tokens: int = 1200
    sample: int = 0
    validate: Callable[[Json], Sequence[str]] = lambda answer: ()


class TooLong(Exception):
    """The model cannot hold the task."""


@dataclass
class Inquiry:
    """One review's questions to one model, and the account of what came of them."""

    runner: Runner
    grounds: Grounds
    parts: list[Part]
    tasks: Counter[str] = field(default_factory=Counter)
    statements: set[tuple[str, str]] = field(default_factory=set)
    dropped: list[Dropped] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)

    def read(self, step: Step, only: Part | None = None) -> list[Json]:
        """An answer for each part of the paper, or of `only`. A part that is too long is halved."""
        waiting, done, answers = [only] if only else self.parts[::-1], [], []
        while waiting:
            part = waiting.pop()
            try:
                answers.append(self._ask(step, part))
            except TooLong as error:
                if len(part) > 1 and len(shown(part)) > _SMALLEST_PART:
                    waiting += halves(part)[::-1]
                    continue
                self.not_checked.append(f"{step.name}{self._of(part)}: {error}")
            done.append(part)
        self.parts = self.parts if only else done
        return [answer for answer in answers if answer is not None]

    def ask(self, step: Step, *, with_paper: bool = False) -> Json | None:
        """A question about the review so far. The paper goes with it only if it fits whole."""
        for part in [*self.parts[:1] * (with_paper and len(self.parts) == 1), ()]:
            try:
                return self._ask(step, part)
            except TooLong as error:
                if not part:
                    self.not_checked.append(f"{step.name}: {error}")
        return None

    def weakness(self, said: Json, origin: str) -> Weakness:
        """Of an answer that was kept."""
        found = self.grounds.reading.locate(said["quote"])
        assert found is not None
        return Weakness(
            said["problem"].strip(),
            said["severity"],
            said["kind"],
            found.span.text,
            found.span.source.path,
            found.span.line,
            said["closed_when"].strip(),
            said.get("suggestion", "").strip(),
            origin,
            sentence=found.sentence,
            prior_work=tuple(dict.fromkeys(said.get("prior_work", ()))),
        )

    def _ask(self, step: Step, part: Part) -> Json | None:
        reading = self.grounds.reading
        paper = {"paper": shown(part)} if part else {}
        is_part = 0 < len(part) < len(reading.blocks)
        template = _templates().get_template(f"{step.prompt}.jinja")

        def validate(answer: Json) -> list[str]:
            faults = (fault for *_, faults in self._judged(answer) for fault in faults)
            reasons = (f"{each.reason}: correct that statement, or leave it out" for each in faults)
            return [*dict.fromkeys(reasons), *step.validate(answer)]

        task = Task(
            f"review {step.name}",
            template.render(name=step.name, is_part=is_part),
            {"title": reading.title, **paper, **step.inputs},
            step.schema,
            validate,
            max_tokens=step.max_tokens,
            attempts=_ATTEMPTS,
            sample=step.sample,
        )
        outcome = self.runner.ask(task)
        if not outcome.attempts and not isinstance(outcome, Answered):
            raise TooLong(outcome.reason)
        answers = [each.value for each in outcome.attempts if each.value is not None]
        kept = [self._sifted(step.name, answer) for answer in answers]
        usable = [each for each, a in zip(kept, answers, strict=True) if not step.validate(a)]
        if not usable:
            why = outcome.attempts[-1].problems[0]
            self.not_checked.append(f"{step.name}{self._of(part)}: no usable answer ({why})")
            return None
        self.tasks[task.name] += 1
        if isinstance(outcome, Answered):
            return usable[-1]
        return max(reversed(usable), key=lambda answer: sum(1 for _ in self._judged(answer)))

    def _sifted(self, step: str, answer: Json) -> Json:
        """The answer less each statement that has a fault."""
        kept = {k: list(v) if isinstance(v, list) else v for k, v in answer.items()}
        for key, said, faults in self._judged(answer):
            text = said.get("problem") or said["reason"] if isinstance(said, dict) else said
            is_new = (step, str(said)) not in self.statements
            self.statements.add((step, str(said)))
            if faults and is_new:
                self.dropped.append(Dropped(step, text, *faults[0]))
            if faults and isinstance(kept[key], list):
                kept[key].remove(said)
            elif faults:
                kept[key] = ""
        return kept

    def _judged(self, answer: Json) -> Iterator[tuple[str, Any, list[Fault]]]:
        for key, value in answer.items():
            for said in value if isinstance(value, list) else [value]:
                if key not in _UNCHECKED and said and isinstance(said, str | dict):
                    fields = said if isinstance(said, dict) else {key: said}
                    yield key, said, list(self._faults(fields))

    def _faults(self, fields: Json) -> Iterator[Fault]:
        for key, text in fields.items():
            if key == "quote":
                if not self.grounds.reading.locate(text):
                    yield Fault("quote", f"the quote “{text}” is not a passage of the paper")
            elif key not in _UNCHECKED:
                yield from self.grounds.faults(text, proposal=key in _PROPOSALS)

    def _of(self, part: Part) -> str:
        if not 0 < len(part) < len(self.grounds.reading.blocks):
            return ""
        first, last = (" / ".join(each.section) or "the start" for each in (part[0], part[-1]))
        return f", from {first} to {last}"


@cache
def _templates() -> Environment:
    loader = PackageLoader("claimlock.agents.reviewer", "prompts")
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True)
