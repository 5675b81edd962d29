"""G1, G3, G4 and G5: the plan, its deviations, and the label of each planned claim."""

from collections.abc import Iterator
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from claimlock.core.errors import InputError
from claimlock.gates.criteria import criterion
from claimlock.gates.model import Blocker, Unchecked
from claimlock.gates.restating import mentions, overstates
from claimlock.gates.sections import text_of
from claimlock.gates.situation import Situation

if TYPE_CHECKING:
    from claimlock.experiments.admission import Admission

_RUN = "run `claimlock experiment`"
_admissions: "WeakKeyDictionary[Situation, Admission | None]" = WeakKeyDictionary()


def _admission(now: Situation) -> "Admission | None":
    from claimlock.experiments.admission import admit_claims
    from claimlock.experiments.plan import read_plan

    if now not in _admissions:
        try:
            plan = read_plan(now.project.root)
        except InputError:
            plan = None  # G3 says so
        _admissions[now] = admit_claims(now.project, plan) if plan else None
    return _admissions[now]


@criterion("G1")
def open_idea(now: Situation) -> Iterator[Blocker | Unchecked]:
    from claimlock.experiments.plan_history import PROPOSING, steps, story_of

    for step in steps(now.standing.ledger, PROPOSING)[-1:]:
        if step["known"]:
            help = "change the idea, or accept this risk to replicate that work"
            yield Blocker("known-idea", step["novelty"], help, tuple(step["known"]))
        elif step["novelty"].startswith("not checked"):
            yield Unchecked(f"whether the idea is new{step['novelty'].removeprefix('not checked')}")
    if (admission := _admission(now)) and admission.has_failed and admission.central:
        idea = story_of(now.standing.ledger, admission.seal).idea
        yield Blocker(
            "failed-hypothesis",
            f"the central claim is {admission.central.label}"
            + (f"; the new idea proposed: {idea}" if idea else ""),
            "accept this to release the failure report; to take up a new idea, put it in the"
            " brief of a new project",
            (admission.central.claim.text, admission.central.label, idea),
            name=admission.central.claim.name,
        )


@criterion("G3")
def followed_plan(now: Situation) -> Iterator[Blocker]:
    from claimlock.experiments.plan import read_plan
    from claimlock.experiments.plan_history import PLANNING, steps

    admission, recorded = _admission(now), steps(now.standing.ledger, PLANNING)
    if admission is None:
        try:
            read_plan(now.project.root)
        except InputError as error:
            message = f"plan.toml{f':{error.line}' if error.line else ''}: {error.message}"
            yield Blocker("unreadable-plan", message, error.help, waiver="never")
            return
        if recorded:
            message = "a plan was recorded, and plan.toml is gone"
            yield Blocker("plan-deviation", message, "restore it", (recorded[-1]["plan"],))
        return
    if not recorded or recorded[-1]["plan"] != admission.plan.document:
        message = "plan.toml is not the plan that the ledger holds"
        help = "run `claimlock experiment --plan-only`"
        yield Blocker("unrecorded-plan", message, help, waiver="never")
    help = "say so in the paper and accept this, or undo the change"
    if recorded and not admission.planned_first:
        message = "the plan was first recorded when results already existed"
        yield Blocker("plan-deviation", message, "say so in the paper and accept this", (message,))
    for change in admission.deviations:
        yield Blocker("plan-deviation", str(change), help, (str(change), change.after))


@criterion("G4")
def admitted_experiments(now: Situation) -> Iterator[Blocker]:
    admission = _admission(now)
    for trial in (each for each in admission.trials if not each.evidence) if admission else ():
        is_used = not now.evidence.keys().isdisjoint(trial.experiment.files.values())
        yield Blocker(
            "unadmitted-experiment",
            f"the planned experiment `{trial.experiment.name}` is {trial.state}: {trial.reason}",
            f"mend that and {_RUN}" + ("" if is_used else ", or accept its empty result"),
            (trial.state, trial.reason),
            "never" if is_used else "together",
            name=trial.experiment.name,
        )


@criterion("G5")
def admitted_claims(now: Situation) -> Iterator[Blocker]:
    from claimlock.experiments.admission.labels import ACTIONS

    if not (admission := _admission(now)) or not now.papers:
        return
    units = [unit for section in now.sections.all.values() for unit in section.units]
    said = [now.papers[0].title, *map(text_of, units)]
    for each in admission.claims:
        name, text, about = each.claim.name, each.claim.text, (each.claim.text, each.label)
        state = f"the planned claim `{name}` is {each.label}"
        if each.label == "needs the author" or each.claim.verdict:
            help = (
                "accept this if the verdict is yours" if each.claim.verdict else ACTIONS[each.label]
            )
            message = f"code cannot judge the planned claim `{name}`: {each.reason}"
            yield Blocker("undecided-claim", message, help, about, name=name, quote=text)
        elif each.label != "supported":
            stated = [sentence for sentence in said if overstates(sentence, each)]
            for sentence in stated:
                message, held = f"{state}, and the paper asserts it", (*about, sentence)
                help = ACTIONS[each.label]
                yield Blocker("unadmitted-claim", message, help, held, "alone", quote=sentence)
            if not stated and not any(mentions(sentence, each) for sentence in said):
                message = f"{state}, and no sentence was found that reports this"
                help = "report the outcome, or accept this if the paper does so in other words"
                yield Blocker("unreported-outcome", message, help, about, name=name, quote=text)
