"""The plan: the experiments, the claims that they test, and what will count as support."""

import re
import shlex
import tomllib
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from claimlock.core.errors import InputError
from claimlock.core.files import read_source, require_version
from claimlock.core.limits import MIB
from claimlock.core.records import write_records

PLAN = "plan.toml"
FORMAT = 1
SEED = "{seed}"
NAME = r"^[A-Za-z][A-Za-z0-9_-]{0,39}$"
MOST_SETTINGS = 24
_COMMENT = "What will be run, and what will count as support. Later changes show as deviations."

Label = Literal["supported", "partly supported", "unsupported", "contradicted", "needs the author"]
Level = str | int | float
Setting = dict[str, Level]
_Listed = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
_Texts = Annotated[list[str], _Listed]
_Where = tuple[str | int, ...]


class _Strict(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, str_strip_whitespace=True
    )


class Experiment(_Strict):
    """With `results` it is the author's. Without, a model writes its code."""

    name: str = Field(pattern=NAME)
    design: str = ""
    command: str = ""
    results: str = ""
    datasets: _Texts = []
    needs: _Texts = []
    baselines: _Texts = []
    metrics: _Texts = Field([], max_length=20)
    seeds: Annotated[list[int], _Listed] = Field([], max_length=200)

    @property
    def script(self) -> str:
        """Where the model's code is kept, or nothing for the author's own experiment."""
        return "" if self.results else f"experiments/{self.name}.py"

    @property
    def pattern(self) -> str:
        return self.results or f"results/{self.name}/seed_{SEED}.csv"

    @property
    def files(self) -> dict[int | None, str]:
        """The result file of each seed, or under None the one that holds them all."""
        if SEED not in self.pattern:
            return {None: self.pattern}
        return {seed: self.pattern.replace(SEED, str(seed)) for seed in self.seeds}


class PlannedClaim(_Strict):
    """Judged by a comparison of `method` with `baseline`, by a `criterion`, or by the author."""

    name: str = Field(pattern=NAME)
    text: str = Field(min_length=1, max_length=600)
    central: bool = False
    experiment: str = ""
    metric: str = ""
    method: str = ""
    expect: Literal["higher", "lower", "same"] | None = None
    baseline: str = ""
    margin: float = Field(0, ge=0)
    where: dict[str, Annotated[list[Level], _Listed, Field(min_length=1)]] = {}
    criterion: str = ""
    verdict: Literal["supported", "unsupported", "contradicted"] | None = None

    @property
    def settings(self) -> list[Setting]:
        return [dict(zip(self.where, row, strict=True)) for row in product(*self.where.values())]


class Plan(_Strict):
    experiment: list[Experiment] = Field([], max_length=20)
    claim: list[PlannedClaim] = Field(min_length=1, max_length=50)

    def named(self, name: str) -> Experiment | None:
        return next((each for each in self.experiment if each.name == name), None)

    def claims_on(self, experiment: Experiment) -> list[PlannedClaim]:
        return [claim for claim in self.claim if claim.experiment == experiment.name]

    @property
    def document(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)


class BadPlan(ValueError):
    """Each problem has the path of its field, as in ("claim", 0, "metric")."""

    def __init__(self, problems: list[tuple[_Where, str]]) -> None:
        self.problems = problems


def parse_plan(document: Mapping[str, Any]) -> Plan:
    """A claim that names no experiment, metric or baseline gets the only one that there is."""
    try:
        plan = Plan.model_validate(document)
    except ValidationError as error:
        raise BadPlan([(each["loc"], _worded(each)) for each in error.errors()]) from error
    plan = plan.model_copy(update={"claim": [_completed(claim, plan) for claim in plan.claim]})
    if problems := list(_problems(plan)):
        raise BadPlan(problems)
    return plan


def read_plan(root: Path) -> Plan | None:
    path = root / PLAN
    if not path.exists():
        return None
    text, help = read_source(path, MIB).text.replace("\N{NO-BREAK SPACE}", " "), "correct the plan"
    try:
        document = tomllib.loads(re.sub(r"\r\n?", "\n", text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        at = re.search(r"line (\d+)", str(error))
        line, help = int(at[1]) if at else None, 'text goes in straight double quotes: "…"'
        message = f"the plan is not valid TOML: {error}"
        raise InputError(message, file=path, line=line, help=help) from error
    require_version(document.pop("format", FORMAT), FORMAT, path)
    try:
        return parse_plan(document)
    except BadPlan as error:
        where, message = error.problems[0]
        raise InputError(message, file=path, line=_line(text, where), help=help) from error


def write_plan(root: Path, plan: Plan) -> None:
    write_records(root / PLAN, FORMAT, _COMMENT, plan.document)


def _completed(claim: PlannedClaim, plan: Plan) -> PlannedClaim:
    def only(names: list[str]) -> str:
        return names[0] if len(names) == 1 else ""

    name = claim.experiment or only([each.name for each in plan.experiment])
    filled = {"experiment": name} if claim.method or claim.criterion else {}
    if claim.method and (experiment := plan.named(name)):
        filled["metric"] = claim.metric or only(experiment.metrics)
        filled["baseline"] = claim.baseline or only(experiment.baselines)
    return claim.model_copy(update=filled)


def _problems(plan: Plan) -> Iterator[tuple[_Where, str]]:
    for kind, members in (("experiment", plan.experiment), ("claim", plan.claim)):
        names = [each.name.lower() for each in members]
        for at in (at for at, name in enumerate(names) if name in names[:at]):
            yield (kind, at, "name"), f"two of the {kind}s are called `{names[at]}`"
    for at, experiment in enumerate(plan.experiment):
        yield from ((("experiment", at, key), why) for key, why in _of_experiment(experiment))
    for at, claim in enumerate(plan.claim):
        yield from ((("claim", at, key), why) for key, why in _of_claim(claim, plan))
    for at in [at for at, claim in enumerate(plan.claim) if claim.central][1:]:
        yield ("claim", at, "central"), "only one claim can be central"


def _of_experiment(each: Experiment) -> Iterator[tuple[str, str]]:
    for key, name in [("results", each.results), *(("datasets", name) for name in each.datasets)]:
        is_absolute = key == "results" and PureWindowsPath(name).anchor
        if is_absolute or "\\" in name or ".." in PurePosixPath(name).parts:
            yield key, f"write `{name}` from the project's folder down, with forward slashes"
    if each.command and not each.results:
        yield "command", "a `command` needs `results`, the file that it writes"
    if each.command and (SEED in each.command) != (SEED in each.results):
        yield "command", f"{SEED} must be in both `command` and `results`, or in neither"
    if SEED in each.pattern and not each.seeds:
        yield "seeds", "list the `seeds`, as in seeds = [0, 1, 2]"
    if len({*each.seeds}) < len(each.seeds):
        yield "seeds", "a seed is listed twice"
    if each.script and not each.metrics:
        yield "metrics", "list the `metrics` that the code is to measure, or give its `results`"
    try:
        shlex.split(each.command)
    except ValueError:
        yield "command", "the command has an unclosed quotation"


def _of_claim(claim: PlannedClaim, plan: Plan) -> Iterator[tuple[str, str]]:
    compares = claim.method or claim.expect or claim.baseline or claim.metric or claim.where
    experiment = plan.named(claim.experiment)
    if sum(map(bool, (compares, claim.criterion, claim.verdict))) > 1:
        yield "name", "give a claim only one of a comparison, a `criterion` and a `verdict`"
    elif compares and not (claim.method and claim.expect):
        yield "name", 'a comparison needs `method`, and `expect`: "higher", "lower" or "same"'
    elif (compares or claim.criterion or claim.experiment) and not experiment:
        names = ", ".join(each.name for each in plan.experiment) or "there is none"
        yield "experiment", f"`experiment` must name one of the plan's ({names})"
    elif compares and experiment:
        for key, listed in (("metric", experiment.metrics), ("baseline", experiment.baselines)):
            if getattr(claim, key) not in listed:
                yield key, f"`{key}` must be one of the experiment's `{key}s` ({', '.join(listed)})"
        if claim.method == claim.baseline:
            yield "method", "`method` is its own baseline"
        if claim.expect == "same" and not claim.margin:
            yield "expect", "“same” needs a `margin`: the largest difference that counts as none"
        size = 1
        if any((size := size * len(levels)) > MOST_SETTINGS for levels in claim.where.values()):
            yield "where", f"`where` names more than {MOST_SETTINGS} settings; split the claim"


def _worded(error: Mapping[str, Any]) -> str:
    key = error["loc"][2] if len(error["loc"]) > 2 else error["loc"][0]
    return {
        "extra_forbidden": f"a plan has no field `{key}`",
        "missing": f"`{key}` is missing",
        "string_pattern_mismatch": "a `name` is a letter, then up to 39 letters, digits, - or _",
    }.get(error["type"], f"`{key}`: {error['msg'][0].lower()}{error['msg'][1:]}")


def _line(text: str, where: _Where) -> int | None:
    tables = list(re.finditer(rf"(?m)^[ \t]*\[+ *{re.escape(str(where[0]))} *\]", text))
    at = where[1] if len(where) > 1 and isinstance(where[1], int) else 0
    if at >= len(tables):
        return None
    start, key = tables[at].start(), re.escape(str(where[2])) if len(where) > 2 else r"\["
    body = re.split(r"\n[ \t]*\[\[", text[start:], maxsplit=1)[0]
    field = re.search(rf"(?m)^[ \t]*{key}\b", body)
    return text.count("\n", 0, start + (field.start() if field else 0)) + 1
