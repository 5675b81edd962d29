"""Labels a claim from its criterion. No model takes part."""

import ast
import math
from dataclasses import dataclass
from typing import Literal

from claimlock.evidence.bindings import BindingError, evaluate
from claimlock.evidence.model import Evidence
from claimlock.experiments.admission.samples import Sample, describe, sample
from claimlock.experiments.plan import Experiment, Label, PlannedClaim, Setting

Result = Literal["met", "short", "inconclusive", "reversed", "unrepeated"]
ACTIONS: dict[Label, str] = {
    "supported": "keep it",
    "partly supported": "weaken it, or run more",
    "unsupported": "run, weaken or remove it",
    "contradicted": "remove it, or move it to the limitations",
    "needs the author": "give it a criterion, or your `verdict`, in plan.toml",
}
RESULTS: dict[Result, str] = {
    "met": "met",
    "short": "short of the margin",
    "inconclusive": "inconclusive",
    "reversed": "contradicted",
    "unrepeated": "met, without repeats",
}


@dataclass(frozen=True, slots=True)
class Test:
    """The method less the baseline in one setting, paired by seed, with its 95% t interval."""

    setting: Setting
    method: Sample
    baseline: Sample
    difference: float
    interval: tuple[float, float] | None  # none unless the values vary between seeds
    result: Result

    def __str__(self) -> str:
        where = f"{describe(self.setting)}: " if self.setting else ""
        ends = " (95% CI {:.3g} to {:.3g})".format(*self.interval) if self.interval else ""
        return f"{where}difference {self.difference:.3g}{ends}, {RESULTS[self.result]}"


@dataclass(frozen=True, slots=True)
class Labelled:
    """`measured` is false where the label rests on no admitted result."""

    claim: PlannedClaim
    label: Label
    reason: str
    tests: tuple[Test, ...] = ()
    measured: bool = False


def label_claim(claim: PlannedClaim, experiment: Experiment, evidence: Evidence) -> Labelled:
    """`evidence` holds the experiment's admitted results."""
    if claim.criterion:
        return _by_criterion(claim, evidence)
    tests = tuple(_test(claim, experiment, setting, evidence) for setting in claim.settings)
    results = {test.result for test in tests}
    label: Label = "unsupported"
    if results == {"met"}:
        label = "supported"
    elif results & {"met", "short", "unrepeated"}:
        label = "partly supported"
    elif "reversed" in results:
        label = "contradicted"
    return Labelled(claim, label, "; ".join(map(str, tests)), tests, True)


def _test(claim: PlannedClaim, experiment: Experiment, where: Setting, evidence: Evidence) -> Test:
    method, baseline = (
        sample(evidence, experiment, claim.metric, name, where)
        for name in (claim.method, claim.baseline)
    )
    gap = f"{method.binding} - {baseline.binding}"
    difference = evaluate(f"mean({gap})", evidence).value
    interval = None
    # Code that ignores its seed has made one measurement, however often it was run.
    if len({*method.values}) > 1 or len({*baseline.values}) > 1:
        interval = (
            evaluate(f"ci_low({gap})", evidence).value,
            evaluate(f"ci_high({gap})", evidence).value,
        )
    result = _result(claim, *(interval or (difference, difference)))
    if interval is None and result in ("met", "reversed"):
        result = "unrepeated" if result == "met" else "inconclusive"
    return Test(where, method, baseline, difference, interval, result)


def _result(claim: PlannedClaim, low: float, high: float) -> Result:
    margin = claim.margin
    if claim.expect == "same":
        if -margin < low and high < margin:
            return "met"
        return "reversed" if low > margin or high < -margin else "inconclusive"
    low, high = (low, high) if claim.expect == "higher" else (-high, -low)
    if low > 0:
        return "met" if low > margin and not math.isclose(low, margin) else "short"
    return "reversed" if high < 0 else "inconclusive"


def _by_criterion(claim: PlannedClaim, evidence: Evidence) -> Labelled:
    """A false criterion does not show that the opposite holds, so it contradicts nothing."""
    try:
        bound = evaluate(claim.criterion, evidence)
        tree = ast.parse(claim.criterion, mode="eval").body
    except (BindingError, SyntaxError) as error:
        why = getattr(error, "message", error)
        return Labelled(claim, "needs the author", f"its criterion cannot be evaluated: {why}")
    if not isinstance(tree, ast.Compare) or not bound.places:
        return Labelled(claim, "needs the author", "its criterion is no comparison of results")
    if bound.value:
        return Labelled(claim, "supported", "its criterion holds", measured=True)
    return Labelled(claim, "unsupported", "its criterion does not hold", measured=True)
