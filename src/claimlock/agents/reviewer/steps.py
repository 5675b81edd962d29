"""The steps of a review, in their fixed order."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace

from claimlock.agents.reviewer import schemas
from claimlock.agents.reviewer.asking import Inquiry, Step
from claimlock.agents.reviewer.checking import Grounds
from claimlock.agents.reviewer.model import Review, Scores, Weakness, Work
from claimlock.agents.reviewer.reading import Part, Reading
from claimlock.agents.reviewer.weighing import by_severity, merged, surviving
from claimlock.gates.reviews import paper_hash
from claimlock.tasks import Json, Runner
from claimlock.tasks.schemas import object_of, text_of

# The most weaknesses that each may raise, for each part of the paper.
_ASSESSMENTS = {"novelty": 2, "impact": 2, "methodology": 4, "framing": 3}
_STANCE = re.compile(r"(?i)abstract|summary|introduc|related|prior|background|conclu|discussion")
_SHOWN_FINDINGS, _SHOWN_WEAKNESSES, _SHOWN_CONTRIBUTIONS = 8, 24, 6
FAVOURABLE = 6  # the lowest overall score that speaks for a paper


@dataclass(frozen=True)
class Literature:
    works: tuple[Work, ...] = ()
    cutoff: str = ""
    not_checked: tuple[str, ...] = ()


# Given queries, and questions to put to the closest works.
Consult = Callable[[Sequence[str], Sequence[str]], Literature]


def unread(reading: Reading, model: str) -> Review:
    """A review that says nothing yet."""
    mains = tuple(paper.sources[0].path for paper in reading.papers)
    return Review(model, title=reading.title, manuscripts=mains, paper=paper_hash(reading.papers))


def concluded(review: Review, inquiry: Inquiry) -> Review:
    return replace(
        review,
        parts=len(inquiry.parts),
        statements=len(inquiry.statements),
        dropped=tuple(inquiry.dropped),
        not_checked=tuple(dict.fromkeys(inquiry.not_checked)),
        tasks=dict(inquiry.tasks),
    )


def full_review(
    reading: Reading, found: Sequence[Weakness], runner: Runner, consult: Consult
) -> Review:
    """`found` are the checker's weaknesses, which no model can withdraw."""
    inquiry = Inquiry(runner, Grounds(reading), [reading.blocks])
    outlines = inquiry.read(Step("outline", "outline", schemas.outline(), max_tokens=800))
    contributions = _gathered(outlines, "contributions")
    queries = [*_gathered(outlines, "search_queries"), reading.title]
    literature = consult(queries, _gathered(outlines, "questions_for_prior_work") or contributions)
    inquiry.not_checked += literature.not_checked
    inquiry.grounds = Grounds(reading, literature.works, [each.text for each in found])

    outline = {
        "contributions": contributions[:_SHOWN_CONTRIBUTIONS],
        **{key: _gathered(outlines, key)[:3] for key in ("method", "evaluation")},
    }
    answers, raised = [], []
    for name in _ASSESSMENTS:
        for answer in _assess(inquiry, name, outline, literature.works):
            answers.append(answer)
            raised += [inquiry.weakness(said, name) for said in answer["weaknesses"]]
    suggested = [_with_suggestion(inquiry, each) for each in merged(raised)]
    weaknesses = by_severity([*surviving(inquiry, suggested, "audit"), *found])
    review = replace(
        unread(reading, runner.answerer.name),
        contributions=tuple(contributions),
        strengths=tuple(_gathered(answers, "strengths")),
        weaknesses=tuple(weaknesses),
        questions=tuple(_gathered(answers, "questions")),
        works=literature.works,
        cutoff=literature.cutoff,
    )
    if not answers:
        inquiry.not_checked.append("scores: no step that assesses the paper was answered")
        return concluded(review, inquiry)
    return concluded(_with_verdict(inquiry, review, outline), inquiry)


def _assess(inquiry: Inquiry, name: str, outline: Json, works: Sequence[Work]) -> list[Json]:
    inputs: Json = {"contributions": outline["contributions"]}
    citable = works if name == "novelty" else ()
    if name == "novelty":
        inputs["prior_work"] = {
            w.id: {"title": w.title, "year": w.year, "cited": w.cited, "says": list(w.passages)}
            for w in works
        }
    schema = schemas.assessment(_ASSESSMENTS[name], [work.id for work in citable])
    only = _stance(inquiry) if name in ("novelty", "impact") else None
    return inquiry.read(Step(name, "assess", schema, inputs), only)


def _stance(inquiry: Inquiry) -> Part | None:
    """Of a paper that does not fit, novelty and impact are judged where it takes its stand."""
    if len(inquiry.parts) == 1:
        return None
    blocks = inquiry.grounds.reading.blocks
    return [each for each in blocks if not each.section or _STANCE.search(each.section[0])] or None


def _with_suggestion(inquiry: Inquiry, weakness: Weakness) -> Weakness:
    inputs = {"about": weakness.sentence, "problem": weakness.text, "goal": weakness.criterion}
    schema = object_of(suggestion=text_of(400))
    answer = inquiry.ask(Step("suggestion", "suggest", schema, inputs, max_tokens=250))
    if answer and not answer["suggestion"]:
        inquiry.not_checked.append("suggestion: one weakness has none that passed the checks")
    return replace(weakness, suggestion=answer["suggestion"].strip()) if answer else weakness


def _with_verdict(inquiry: Inquiry, review: Review, outline: Json) -> Review:
    raised = [each for each in review.weaknesses if not each.rule][:_SHOWN_WEAKNESSES]
    errors = [each.text for each in review.weaknesses if each.rule and each.severity != "minor"]
    inputs = {
        **outline,
        "strengths": list(review.strengths),
        "weaknesses": [f"{each.severity}: {each.text}" for each in raised],
        "errors_found_by_code": {"count": len(errors), "first": errors[:_SHOWN_FINDINGS]},
    }
    step = Step("verdict", "verdict", schemas.verdict(), inputs, 700, validate=_disagreement)
    if (said := inquiry.ask(step, with_paper=True)) is None:
        return review
    if not said["summary"]:
        inquiry.not_checked.append("summary: none passed the checks")
    scores = Scores(**{each.name: said[each.name] for each in fields(Scores)})
    limitations = tuple(_gathered([said], "limitations"))
    return replace(review, summary=said["summary"], limitations=limitations, scores=scores)


def _disagreement(said: Json) -> list[str]:
    advice, favourable = said["recommendation"], said["overall"] >= FAVOURABLE
    if (advice == "accept" and not favourable) or (advice == "reject" and favourable):
        return [f"the recommendation “{advice}” contradicts an overall score of {said['overall']}"]
    return []


def _gathered(answers: Iterable[Json], key: str) -> list[str]:
    values = (each[key] if isinstance(each[key], list) else [each[key]] for each in answers)
    return list(dict.fromkeys(filter(None, (text.strip() for each in values for text in each))))
