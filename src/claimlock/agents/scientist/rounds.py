"""Experiment, critique and revision, at most seven times; then a new idea if the old one failed."""

from collections.abc import Callable, Iterator
from typing import Any

from claimlock import ledger
from claimlock.agents.scientist.asking import method_problems, one_line, prompt, prose_problems
from claimlock.agents.scientist.coding import write_code
from claimlock.agents.scientist.conduct import conduct
from claimlock.core.files import read_source
from claimlock.core.project import Project
from claimlock.experiments.admission import Admission, admit_claims, record_labels
from claimlock.experiments.plan import Plan, write_plan
from claimlock.experiments.plan_history import CRITIQUING, REPLANNING, record, record_plan, steps
from claimlock.tasks import Answered, Json, Runner, Task
from claimlock.tasks.schemas import object_of, text_of

MOST_ROUNDS = 7
_MOST_SEEDS = 100
_MORE, _REVISE, _STOP = "more seeds", "revise code", "stop"


def investigate(
    project: Project, plan: Plan, runner: Runner, say: Callable[[str], None], *, commands: bool
) -> Admission:
    """`commands` allows the author's own, which run outside the sandbox."""
    while True:
        record_plan(project.root, plan)
        for experiment in (each for each in plan.experiment if each.script or commands):
            conduct(project, plan, experiment, runner, say, retry=commands)
        admission = admit_claims(project, plan)
        record_labels(project, admission)
        if (revised := _criticise(project, admission, runner, say)) is None:
            break
        plan = revised
    if admission.has_failed:
        _propose_again(project, admission, runner)
    return admission


def _criticise(
    project: Project, admission: Admission, runner: Runner, say: Callable[[str], None]
) -> Plan | None:
    """The plan of the next round, if any. Good news is criticised as well as bad.

    The critic cannot touch a claim, its criterion or the data sets.
    """
    plan, earlier = admission.plan, steps(ledger.read(project.root), CRITIQUING)
    theirs = [t.experiment for t in admission.trials if t.experiment.script and t.evidence]
    is_judged = earlier and earlier[-1]["seen"] == admission.seal
    if not theirs or is_judged or len(earlier) >= MOST_ROUNDS:
        return None
    number = len(earlier) + 1
    actions = [_STOP] if number == MOST_ROUNDS else [_STOP, _REVISE, _MORE]
    by_name = {each.name: each for each in theirs}

    code = {each.name: read_source(project.root / each.script).text for each in theirs}

    def problems(answer: Json) -> Iterator[str]:
        yield from prose_problems("critique", answer["critique"])
        if answer["action"] == _REVISE:
            yield from method_problems("change", answer["change"], code[answer["experiment"]])
        if answer["action"] == _MORE and 2 * len(by_name[answer["experiment"]].seeds) > _MOST_SEEDS:
            yield "there can be no more seeds"

    task = Task(
        "critique",
        prompt("critique"),
        {
            "round": number,
            "claims": _claims(admission),
            "code": code,
            "earlier_changes": [step["change"] for step in earlier],
        },
        object_of(
            critique=text_of(900),
            action={"type": "string", "enum": actions},
            experiment={"type": "string", "enum": list(by_name)},
            change=text_of(400, 0),
        ),
        lambda answer: list(problems(answer)),
    )
    if not isinstance(outcome := runner.ask(task), Answered):
        return None
    answer, experiment = outcome.value, by_name[outcome.value["experiment"]]
    action, change = answer["action"], ""
    if action == _MORE:
        start = max(experiment.seeds) + 1
        seeds = [*experiment.seeds, *range(start, start + len(experiment.seeds))]
        grown = experiment.model_copy(update={"seeds": seeds})
        every = [grown if each is experiment else each for each in plan.experiment]
        plan, change = plan.model_copy(update={"experiment": every}), "We doubled the seeds."
        write_plan(project.root, plan)
    elif action == _REVISE:
        why = {"change": one_line(answer["change"])}
        change = why["change"] if write_code(project, plan, experiment, runner, why) else ""
    details = {
        "model": runner.answerer.name,
        "tasks": ["critique"],
        "seen": admission.seal,
        "labels": {each.claim.name: each.label for each in admission.claims},
        "critique": one_line(answer["critique"]),
        "change": change,
    }
    summary = f"round {number}: {action if change else _STOP}"
    record(project.root, CRITIQUING, summary, details)
    say(f"  {summary}")
    return plan if change else None


def _propose_again(project: Project, admission: Admission, runner: Runner) -> None:
    read = ledger.read(project.root)
    if any(step["seen"] == admission.seal for step in steps(read, REPLANNING)[-1:]):
        return
    task = Task(
        "propose new idea",
        prompt("idea"),
        {
            "claims": _claims(admission),
            "critiques": [step["critique"] for step in steps(read, CRITIQUING)],
        },
        object_of(idea=text_of(300)),
        lambda answer: list(prose_problems("idea", answer["idea"])),
    )
    if isinstance(outcome := runner.ask(task), Answered):
        idea = one_line(outcome.value["idea"])
        details = {"model": runner.answerer.name, "tasks": [task.name], "seen": admission.seal}
        record(project.root, REPLANNING, f"new idea: {idea}", details | {"idea": idea})


def _claims(admission: Admission) -> list[dict[str, Any]]:
    shown = ("text", "central", "label", "reason")
    return [{key: each[key] for key in shown} for each in admission.document["claims"]]
