"""The state of each planned experiment and claim, for a terminal."""

from typing import TYPE_CHECKING

from claimlock.cli.terminal import clean, paint, say

if TYPE_CHECKING:
    from claimlock.experiments.admission import Admission


def show_admission(admission: "Admission") -> None:
    from claimlock.experiments.admission.labels import ACTIONS

    for trial in admission.trials:
        state = paint(trial.state, "green" if trial.state == "admitted" else "yellow", bold=True)
        why = f": {clean(trial.reason)}" if trial.reason else ""
        say(f"experiment {trial.experiment.name}: {state}{why}")
    for each in admission.claims:
        label = paint(each.label, "green" if each.label == "supported" else "yellow", bold=True)
        say(f"claim {each.claim.name}{' (central)' * each.claim.central}: {label}")
        for line in (each.claim.text, *(map(str, each.tests) if each.tests else [each.reason])):
            say(f"    {clean(line)}")
        if each.label != "supported":
            say(f"  help: {ACTIONS[each.label]}")
    for change in admission.deviations:
        say(f"{paint('deviation', 'yellow', bold=True)}: {clean(str(change))}")
    if not admission.planned_first:
        say("note: the plan was first recorded when results already existed")
