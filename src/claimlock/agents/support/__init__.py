"""A model's opinion of whether a source supports a sentence. It is advice, and decides nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from string import ascii_uppercase
from typing import Literal

from claimlock.literature.encoders import Entail
from claimlock.literature.search.passages import Excerpt
from claimlock.tasks import Answered, Runner, Task
from claimlock.tasks.schemas import object_of, one_of

Opinion = Literal["supported", "contradicted", "not_found", "not_checked"]

_OPINIONS: dict[str, Opinion] = {
    "entailment": "supported",
    "contradiction": "contradicted",
    "neutral": "not_found",
}


@dataclass(frozen=True)
class Advice:
    """`not_found` is about the excerpts that the model was shown, not about the whole source."""

    opinion: Opinion
    by: str
    excerpt: Excerpt | None = None  # the one that the opinion rests on, if the model named one
    reason: str = ""  # of `not_checked`


Adviser = Callable[[str, Sequence[Excerpt]], Advice]  # a claim, and the source's best excerpts


def entailment_adviser(name: str, entail: Entail) -> Adviser:
    def advise(claim: str, excerpts: Sequence[Excerpt]) -> Advice:
        for kept in range(len(excerpts), 0, -1):
            in_order = sorted(excerpts[:kept], key=lambda each: each.order)
            if chances := entail(" ".join(each.text for each in in_order), claim):
                return Advice(_OPINIONS[max(chances, key=chances.__getitem__)], name)
        if excerpts:
            return Advice("not_checked", name, reason="the sentence is too long for the model")
        return Advice("not_found", name)

    return advise


def model_adviser(runner: Runner) -> Adviser:
    """The model names an excerpt by its letter, so it cannot make one up."""
    name = runner.answerer.name
    instructions = files(__name__).joinpath("judge.md").read_text(encoding="utf-8")

    def advise(claim: str, excerpts: Sequence[Excerpt]) -> Advice:
        if not excerpts:
            return Advice("not_found", name)
        lettered = dict(zip(ascii_uppercase, excerpts, strict=False))
        schema = object_of(passage=one_of(lettered), verdict=one_of(_OPINIONS.values()))
        inputs = {"passages": {k: each.text for k, each in lettered.items()}, "sentence": claim}
        outcome = runner.ask(Task("support", instructions, inputs, schema, max_tokens=60))
        if not isinstance(outcome, Answered):
            return Advice("not_checked", name, reason=outcome.reason)
        opinion = outcome.value["verdict"]
        chosen = lettered[outcome.value["passage"]]
        return Advice(opinion, name, None if opinion == "not_found" else chosen)

    return advise
