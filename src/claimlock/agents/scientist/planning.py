"""Derives the plan from what the paper means to claim."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from claimlock.agents.scientist.asking import numbers_in, prompt, prose_problems
from claimlock.agents.writer.brief import Brief, Role, read_brief
from claimlock.core.project import Project
from claimlock.experiments.admission.trials import is_installed
from claimlock.experiments.plan import NAME, BadPlan, Plan, parse_plan
from claimlock.tasks import Answered, Json, Runner, Task
from claimlock.tasks.schemas import list_of, object_of, text_of

_PACKAGES = "numpy scipy pandas sklearn statsmodels networkx sympy torch jax"
_FEWEST_SEEDS, _MOST_SEEDS = 3, 30
_CLAIMING: tuple[Role, ...] = ("hypothesis", "question", "contribution", "ask")
_DATA_FILE = re.compile(
    r"(?<![\w/.-])(?!results/)\w[\w/.-]*\.(?:csv|tsv|parquet|xlsx|jsonl?|np[yz])\b"
)
_NAME: Json = {"type": "string", "pattern": NAME}
_COLUMN: Json = {"type": "string", "pattern": "^[A-Za-z][A-Za-z0-9_]{0,39}$"}
_LEVEL: Json = {"type": "string", "pattern": "^[A-Za-z0-9][A-Za-z0-9 .+-]{0,39}$"}
_EXPERIMENT = object_of(
    name=_NAME,
    design=text_of(800),
    datasets=list_of(text_of(200), 0, 4),
    needs=list_of(_NAME, 0, 4),
    baselines=list_of(_LEVEL, 1, 4),
    metrics=list_of(_COLUMN, 1, 4),
    seeds={"type": "integer", "minimum": _FEWEST_SEEDS, "maximum": _MOST_SEEDS},
)
_CLAIM = object_of(
    name=_NAME,
    text=text_of(300),
    experiment=_NAME,
    metric=_COLUMN,
    method=_LEVEL,
    expect={"type": "string", "enum": ["higher", "lower", "same"]},
    baseline=_LEVEL,
    margin={"type": "number", "minimum": 0},
    where=list_of(object_of(column=_COLUMN, levels=list_of(_LEVEL, 1, 6)), 0, 2),
)


def resources(project: Project) -> dict[str, Any]:
    """What a model's code would have at hand. Of the data it is shown only names."""
    granted: list[str] = project.setting("sandbox.data", [])
    found = (path for path in sorted(project.root.glob("data/**/[!.]*")) if path.is_file())
    return {
        "data": [*(p.relative_to(project.root).as_posix() for p in islice(found, 50)), *granted],
        "packages": [name for name in _PACKAGES.split() if is_installed(name)],
        "gpu": project.setting("sandbox.gpu", False),
    }


def intended_claims(brief: Brief) -> list[str]:
    return [note.text for note in brief.of(*_CLAIMING) or brief.notes[-1:]]


def derive_plan(project: Project, brief: Brief, runner: Runner) -> Plan | str:
    """The plan, or why there is none. A model names no command and no path to write to."""
    own = read_brief(project.root / "brief.md").said()  # a proposal may have dropped its data
    task = Task(
        "plan experiments",
        prompt("plan"),
        {
            "claims": intended_claims(brief),
            "about": brief.said("title", "background", "method"),
            **({"idea": own} if own != brief.said() else {}),
            "at_hand": resources(project),
        },
        object_of(experiments=list_of(_EXPERIMENT, 1, 3), claims=list_of(_CLAIM, 1, 6)),
        lambda answer: list(_problems(answer, f"{own} {brief.said()}")),
        max_tokens=2000,
    )
    outcome = runner.ask(task)
    return _plan(outcome.value) if isinstance(outcome, Answered) else outcome.reason


def outline_plan(brief: Brief) -> Plan:
    """The brief's claims with no criteria, for the author to complete."""
    texts = enumerate(intended_claims(brief)[:50], 1)
    return parse_plan({"claim": [{"name": f"claim-{n}", "text": text[:600]} for n, text in texts]})


def _plan(answer: Json) -> Plan:
    experiments = [e | {"seeds": list(range(int(e["seeds"])))} for e in answer["experiments"]]
    claims = [
        claim
        | {"central": at == 0}
        | {"where": {each["column"]: [*map(_level, each["levels"])] for each in claim["where"]}}
        for at, claim in enumerate(answer["claims"])
    ]
    return parse_plan({"experiment": experiments, "claim": claims})


def _level(text: str) -> str | int | float:
    if not text.replace(".", "", 1).isdigit():
        return text
    return float(text) if "." in text else int(text)


def _problems(answer: Json, asked: str) -> Iterator[str]:
    try:
        plan = _plan(answer)
    except BadPlan as error:
        yield from (why for _, why in error.problems)
        return
    planned = [name for each in plan.experiment for name in each.datasets]
    for name in dict.fromkeys(_DATA_FILE.findall(asked)):
        if not any(each.endswith(name) for each in planned):
            yield f"the study is about {name}, so `datasets` must name it"
    for claim in plan.claim:
        words = claim.text
        for name in (claim.method, claim.baseline):
            words = words.replace(name, "it") if numbers_in(name) else words
        yield from prose_problems("text", words)
        if {*claim.where} & {"seed", "method", claim.metric}:
            yield "`where` names settings, not the seed, the method or the metric"
    for experiment in plan.experiment:
        columns = {frozenset(claim.where) for claim in plan.claims_on(experiment)}
        if len(columns) != 1:
            yield f"`{experiment.name}` needs claims, all with the same columns in `where`"
