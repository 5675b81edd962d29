"""Admits or rejects each planned experiment's results, and labels each claim. It runs nothing."""

import json
from dataclasses import dataclass
from typing import Any

from claimlock import ledger
from claimlock.core.files import text_hash
from claimlock.core.project import Project
from claimlock.experiments import plan_history
from claimlock.experiments.admission.labels import ACTIONS, Labelled, label_claim
from claimlock.experiments.admission.trials import Trial, examine
from claimlock.experiments.history import History
from claimlock.experiments.plan import Plan, PlannedClaim
from claimlock.experiments.plan_history import Deviation


@dataclass(frozen=True, slots=True)
class Admission:
    """`planned_first` is true if the ledger held a plan before there was any result."""

    plan: Plan
    trials: tuple[Trial, ...]
    claims: tuple[Labelled, ...]
    deviations: tuple[Deviation, ...]
    planned_first: bool

    @property
    def central(self) -> Labelled | None:
        return next((each for each in self.claims if each.claim.central), None)

    @property
    def has_failed(self) -> bool:
        """The central claim is not supported, and not merely because its run is still to come."""
        central = self.central
        if central is None or central.label not in ("unsupported", "contradicted"):
            return False
        own = (each for each in self.trials if each.experiment.name == central.claim.experiment)
        return central.measured or any(t.experiment.script and t.state != "not run" for t in own)

    @property
    def withheld(self) -> set[str]:
        """The result files that nothing may rest on."""
        refused = (each.experiment for each in self.trials if each.state != "admitted")
        return {name for each in refused for name in each.files.values()}

    @property
    def seal(self) -> str:
        """It changes with any run or label, so that what was said of other results lapses."""
        document = self.document
        return text_hash(json.dumps([document["experiments"], document["claims"]]))[:32]

    @property
    def document(self) -> dict[str, Any]:
        return {
            "experiments": [
                {"name": t.experiment.name, "state": t.state, "reason": t.reason, "runs": t.ids}
                for t in self.trials
            ],
            "claims": [
                {
                    "name": each.claim.name,
                    "text": each.claim.text,
                    "central": each.claim.central,
                    "label": each.label,
                    "reason": each.reason,
                    "action": ACTIONS[each.label],
                    "measured": each.measured,
                }
                for each in self.claims
            ],
            "deviations": [str(each) for each in self.deviations],
        }


def admit_claims(project: Project, plan: Plan) -> Admission:
    """Worked out afresh from the files and the runs, so no stored label is ever trusted."""
    history = History(project.root)
    trials = {each.name: examine(project, plan, each, history) for each in plan.experiment}
    recorded = plan_history.steps(ledger.read(project.root), plan_history.PLANNING)
    return Admission(
        plan,
        tuple(trials.values()),
        tuple(_label(claim, trials.get(claim.experiment)) for claim in plan.claim),
        tuple(plan_history.deviations(project.root, plan)),
        bool(recorded) and not recorded[0]["late"],
    )


def record_labels(project: Project, admission: Admission) -> None:
    """Adds nothing if nothing has changed."""
    details = admission.document | {"measured": any(each.measured for each in admission.claims)}
    last = plan_history.steps(ledger.read(project.root), plan_history.LABELLING)[-1:]
    if not any(details.items() <= each.items() for each in last):
        summary = ", ".join(f"{each.claim.name} is {each.label}" for each in admission.claims)
        plan_history.record(project.root, plan_history.LABELLING, summary, details)


def _label(claim: PlannedClaim, trial: Trial | None) -> Labelled:
    if claim.verdict:
        return Labelled(claim, claim.verdict, "the author judged it; code did not")
    if trial is None or not (claim.method or claim.criterion):
        return Labelled(claim, "needs the author", "it has no criterion that code can evaluate")
    if trial.evidence is None:
        return Labelled(claim, "unsupported", f"it is untested: {trial.reason}")
    return label_claim(claim, trial.experiment, trial.evidence)
