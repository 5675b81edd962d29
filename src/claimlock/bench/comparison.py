"""Runs the scenarios in each arm, and pools their scores."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import product

from claimlock.bench.arms import ARMS, Scenario, answer, scenarios
from claimlock.bench.scoring import wilson
from claimlock.bench.sitting import Sitting
from claimlock.bench.studies import NAMES, read_study
from claimlock.bench.trials import Trials
from claimlock.core.errors import InputError
from claimlock.tasks import NONE, Json

BENCHMARKS = ("citations", "results", "revision", "hidden-order", "no-placeholders")


def compare_arms(trials: Trials, benchmarks: Sequence[str] = (), repeats: int = 1) -> Json:
    """Every benchmark is tried in every arm before any goes on to its next study.

    A scenario counts only once all its arms are finished, so that they are compared on the same.
    """
    for name in (name for name in benchmarks if name not in BENCHMARKS):
        raise InputError(f"there is no benchmark `{name}`", help=f"use {', '.join(BENCHMARKS)}")
    chosen = [name for name in BENCHMARKS if name in (benchmarks or BENCHMARKS)]
    arms = ARMS[-1:] if trials.runner.answerer.name == NONE.name else ARMS
    done: dict[tuple[str, str], list[tuple[Scenario, Json]]] = defaultdict(list)
    for repeat, study in product(range(repeats), map(read_study, NAMES)):
        for each in (each for each in scenarios(study) if each.benchmark in chosen):
            material = [each.request, each.rules, each.inputs, each.files]
            names = {arm: f"{each.benchmark}-{each.name}-{arm}" for arm in arms}
            texts = {
                arm: trial
                for arm, name in names.items()
                if (trial := trials.run(name, repeat, material, partial(_text, each, arm)))
            }
            for arm in arms if len(texts) == len(arms) else ():
                done[each.benchmark, arm].append((each, texts[arm]))
    return {
        "model": trials.runner.answerer.name,
        "unfinished": trials.unfinished,
        "benchmarks": {
            name: {arm: _pooled(done[name, arm]) for arm in arms if done[name, arm]}
            for name in chosen
        },
    }


def share(hits: int, total: int) -> Json:
    return {"count": int(hits), "of": total, "interval": [round(x, 4) for x in wilson(hits, total)]}


def _text(scenario: Scenario, arm: str, sitting: Sitting) -> Json:
    return {"text": answer(scenario, arm, sitting)}


def _pooled(done: list[tuple[Scenario, Json]]) -> Json:
    scores = [scenario.score(trial["text"]) for scenario, trial in done]
    return {
        "trials": len(done),
        "empty": sum(not trial["text"].strip() for _, trial in done),
        "tokens": sum(trial["tokens"] for _, trial in done),
        "measures": {
            name: share(
                sum(each[name][0] for each in scores), sum(each[name][1] for each in scores)
            )
            for name in scores[0]
        },
    }
