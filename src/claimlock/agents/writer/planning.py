"""Lets a model improve the blueprint's title, keywords and order of claims."""

from collections.abc import Iterator
from dataclasses import replace
from string import ascii_lowercase

from claimlock.agents.writer import vocabulary
from claimlock.agents.writer.audit import Materials
from claimlock.agents.writer.blueprint import Blueprint
from claimlock.agents.writer.comparisons import COMPARING
from claimlock.agents.writer.drafting import Decision
from claimlock.agents.writer.prompting import SENTENCE, instructions
from claimlock.agents.writer.prose import has_gap, plain_text
from claimlock.agents.writer.slots import NUMBER_WORD
from claimlock.agents.writer.words import capitalised, terms
from claimlock.tasks import Answered, Json, Runner, Task
from claimlock.tasks.schemas import list_of, object_of

_A_FULL_TITLE = 4  # words; a shorter heading of a brief is only its topic


def improve_blueprint(
    blueprint: Blueprint, materials: Materials, runner: Runner
) -> tuple[Blueprint, list[Decision]]:
    """A title or keywords that the author gave stay as they are."""
    brief = materials.brief
    claims = dict(zip(ascii_lowercase, blueprint.claims, strict=False))
    lines = [said for said in (*blueprint.question, *blueprint.design) if not has_gap(said)]
    about = " ".join([f"{blueprint.title}.", *map(plain_text, lines)])
    known = terms(f"{about} {brief.said('background', 'method')}") | vocabulary.CONNECTING
    owned = brief.of("title") and len(blueprint.title.split()) >= _A_FULL_TITLE

    def problems(answer: Json) -> Iterator[str]:
        for text in [answer["title"], *answer["keywords"]]:
            if owned and text == blueprint.title:  # the author's, which may well hold a number
                continue
            plain = all(c.isalpha() or c in " -:,?'" for c in text) and terms(text)
            if not plain or NUMBER_WORD.search(text):
                yield "use plain words only, and no number"
            elif (
                COMPARING.search(text)
                or vocabulary.OVERCLAIM.search(text)
                or "signific" in text.lower()
            ):
                yield f"“{text}” claims a result"
            elif terms(text) - known:
                yield f"“{text}” has words that the study does not use"

    fields = {
        "title": SENTENCE | {"maxLength": 140},
        "keywords": list_of(SENTENCE | {"maxLength": 40}, 2, 5),
    }
    if len(claims) > 1:
        fields["order"] = list_of({"type": "string", "enum": list(claims)}, 1, len(claims))
    task = Task(
        "plan",
        instructions("plan", has_claims=len(claims) > 1),
        {
            "about": about,
            "findings": {
                name: "; ".join(fact.description for fact in claim.evidence[:3])
                for name, claim in claims.items()
            },
        },
        object_of(**fields),
        lambda answer: list(dict.fromkeys(problems(answer))),
        max_tokens=300,
        attempts=2,
    )
    outcome = runner.ask(task)
    if not isinstance(outcome, Answered):
        refused = outcome.attempts[-1].reply if outcome.attempts else ""
        return blueprint, [
            Decision("Blueprint", "replaced", refused, blueprint.title, (outcome.reason,))
        ]
    answer = outcome.value
    first = [claims[name] for name in answer.get("order", [])]
    improved = replace(
        blueprint,
        title=blueprint.title if owned else capitalised(answer["title"].strip()),
        keywords=blueprint.keywords
        if brief.of("keywords")
        else tuple(dict.fromkeys(answer["keywords"])),
        claims=tuple(dict.fromkeys([*first, *blueprint.claims])),
    )
    return improved, []
