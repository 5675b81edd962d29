"""Isolated passes raise issues, and sceptics try to refute them. One round, and no score."""

from dataclasses import replace

from claimlock.agents.reviewer import schemas
from claimlock.agents.reviewer.asking import Inquiry, Step
from claimlock.agents.reviewer.checking import Grounds
from claimlock.agents.reviewer.model import Review
from claimlock.agents.reviewer.reading import Reading
from claimlock.agents.reviewer.steps import concluded, unread
from claimlock.agents.reviewer.weighing import merged, surviving
from claimlock.tasks import Runner
from claimlock.tasks.schemas import list_of, object_of, text_of

PASSES = ("theory", "empirical", "applied")


def adversarial_review(reading: Reading, runner: Runner, *, cheap: bool) -> Review:
    most, sceptics = (2, 1) if cheap else (4, 3)
    inquiry = Inquiry(runner, Grounds(reading), [reading.blocks])
    schema = object_of(issues=list_of(schemas.weakness(suggestion=text_of(300)), 0, most))
    raised = [
        inquiry.weakness(said, name)
        for name in PASSES
        for answer in inquiry.read(Step(name, "attack", schema, max_tokens=400 * most))
        for said in answer["issues"]
    ]
    survivors = tuple(surviving(inquiry, merged(raised), "sceptic", sceptics))
    review = unread(reading, runner.answerer.name)
    return concluded(replace(review, mode="adversarial", weaknesses=survivors), inquiry)
