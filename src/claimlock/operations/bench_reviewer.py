"""Measures any model as a reviewer, against people's reviews of the same papers."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from claimlock.agents.reviewer import judging
from claimlock.agents.reviewer.asking import Inquiry
from claimlock.agents.reviewer.checking import Grounds
from claimlock.agents.reviewer.model import Review
from claimlock.agents.reviewer.reading import Reading
from claimlock.agents.reviewer.steps import FAVOURABLE, Literature, full_review
from claimlock.core.errors import InputError
from claimlock.manuscript.read import read_paper
from claimlock.operations.reviewed_papers import Reviewed, read_reviewed
from claimlock.tasks import NONE, Runner

Pairs = set[tuple[int, int]]


@dataclass(frozen=True)
class Trial:
    paper: Reviewed
    review: Review
    by_words: Pairs
    by_judge: Pairs | None
    comparisons: list[dict[str, str] | None]


def bench_reviewer(
    data: Path,
    runner: Runner,
    judge: Runner | None = None,
    *,
    limit: int | None = None,
    seed: int = 0,
    on_paper: Callable[[str], None] = lambda name: None,
) -> dict[str, Any]:
    """`limit` takes the shortest papers. Run again, it pays for no task twice."""
    if NONE.name in (runner.answerer.name, judge and judge.answerer.name):
        raise InputError("the benchmark needs a model", help="name one, as in --model local")
    papers = sorted(read_reviewed(data), key=lambda each: len(each.text))[:limit]
    trials = []
    for number, paper in enumerate(papers, 1):
        on_paper(f"{paper.id} ({number} of {len(papers)})")
        trials.append(_trial(paper, runner, judge, random.Random(f"{seed} {paper.id}")))
    scored = [each for each in trials if each.review.scores]
    return {
        "model": runner.answerer.name,
        "judge": judge.answerer.name if judge else None,
        "papers": len(trials),
        "unscored": len(trials) - len(scored),
        **_agreement(scored),
        "overlap_by_words": _overlap([(each, each.by_words) for each in trials]),
        "overlap_by_judge": _overlap([(t, t.by_judge) for t in trials if t.by_judge is not None]),
        "fabrication": _fabrication([each.review for each in trials]),
        "side_by_side": _preferences([each for trial in trials for each in trial.comparisons]),
        "reviews": [_row(each) for each in trials],
    }


def _trial(paper: Reviewed, runner: Runner, judge: Runner | None, chance: random.Random) -> Trial:
    reading = Reading([read_paper(runner.project.root / "paper.md", text=paper.text)])
    # A search might find the paper's own later versions, or its reviews.
    review = full_review(reading, (), runner, lambda queries, questions: Literature())
    ours = judging.issues_of(review)
    by_words = judging.matches_by_words(ours, paper.issues)
    if judge is None:
        return Trial(paper, review, by_words, None, [])
    inquiry = Inquiry(judge, Grounds(reading), [reading.blocks])
    comparisons = [judging.side_by_side(inquiry, review, each, chance) for each in paper.reviews]
    by_judge = judging.matches_by_judge(inquiry, ours, paper.issues)
    return Trial(paper, review, by_words, by_judge, comparisons)


def _agreement(trials: Sequence[Trial]) -> dict[str, Any]:
    from scipy.stats import spearmanr

    pairs = [(each.review.scores, each.paper) for each in trials if each.review.scores]
    ours, theirs = [s.overall for s, _ in pairs], [paper.score for _, paper in pairs]
    varies = len(pairs) > 2 and len(set(ours)) > 1 and len(set(theirs)) > 1
    decided = [(s, paper.accepted) for s, paper in pairs if paper.accepted is not None]
    right = [(s.confidence, (s.overall >= FAVOURABLE) == accepted) for s, accepted in decided]
    accepted = sum(accepted for _, accepted in decided)
    return {
        "spearman": float(spearmanr(ours, theirs).statistic) if varies else None,
        "decisions": {
            "papers": len(decided),
            "agreement": _mean([agrees for _, agrees in right]),
            "commonest_answer": _share(max(accepted, len(decided) - accepted), len(decided)),
        },
        "calibration": {
            "model_accepts": _mean([s.overall >= FAVOURABLE for s, _ in decided]),
            "humans_accept": _share(accepted, len(decided)),
            # The overall score, from 1 to 10, is read as a chance of acceptance from 0 to 1.
            "brier": _mean([((s.overall - 1) / 9 - accepted) ** 2 for s, accepted in decided]),
            "agreement_by_confidence": {
                str(level): _mean([agrees for given, agrees in right if given == level])
                for level in sorted({level for level, _ in right})
            },
        },
    }


def _overlap(matched: Sequence[tuple[Trial, Pairs]]) -> dict[str, Any]:
    ours = sum(len(judging.issues_of(trial.review)) for trial, _ in matched)
    theirs = sum(len(trial.paper.issues) for trial, _ in matched)
    return {
        "papers": len(matched),
        "model_issues": ours,
        "human_issues": theirs,
        "precision": _share(sum(len({i for i, _ in pairs}) for _, pairs in matched), ours),
        "recall": _share(sum(len({j for _, j in pairs}) for _, pairs in matched), theirs),
    }


def _fabrication(reviews: Sequence[Review]) -> dict[str, Any]:
    causes = Counter[str](d.cause for each in reviews for d in each.dropped if d.cause != "refuted")
    statements = sum(each.statements for each in reviews)
    return {"statements": statements, "rate": _share(causes.total(), statements), **causes}


def _preferences(asked: Sequence[dict[str, str] | None]) -> dict[str, Any]:
    judged = [each for each in asked if each]
    picks = [e[q] == e["first"] for e in judged for q in judging.QUALITIES if e[q] != "tie"]
    return {
        "judged": len(judged),
        "unjudged": len(asked) - len(judged),
        "judged_on_opening_alone": sum(each["read"] != "whole" for each in judged),
        "first_shown_wins": _mean(picks),
        **{
            quality: {
                who: sum(e[quality] == who for e in judged) for who in ("model", "human", "tie")
            }
            for quality in judging.QUALITIES
        },
    }


def _row(trial: Trial) -> dict[str, Any]:
    scores = trial.review.scores
    return {
        "paper": trial.paper.id,
        "human_score": trial.paper.score,
        "accepted": trial.paper.accepted,
        "overall": scores.overall if scores else None,
        "weaknesses": judging.issues_of(trial.review),
        "not_checked": trial.review.not_checked,
    }


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
