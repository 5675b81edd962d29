"""Has a model write, repair or revise the code of one experiment."""

import ast
import sys
import textwrap
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from claimlock.agents.scientist.asking import method_problems, one_line, prompt
from claimlock.agents.scientist.planning import resources
from claimlock.core.files import inside, read_source, write_atomic
from claimlock.core.project import Project
from claimlock.experiments import plan_history
from claimlock.experiments.admission.literals import typed_metrics
from claimlock.experiments.admission.trials import is_installed
from claimlock.experiments.hashes import file_hash
from claimlock.experiments.plan import Experiment, Plan
from claimlock.tasks import Answered, Json, Runner, Task
from claimlock.tasks.schemas import object_of, text_of

_FOOTER = """

# Claimlock added the rest: `python SCRIPT SEED OUTPUT` writes the rows of one seed.
if __name__ == "__main__":
    import csv
    import sys

    _rows = [{**row, "seed": int(sys.argv[1])} for row in measure(int(sys.argv[1]))]
    with open(sys.argv[2], "w", newline="", encoding="utf-8") as _file:
        _writer = csv.DictWriter(_file, list(_rows[0]), lineterminator="\\n")
        _writer.writeheader()
        _writer.writerows(_rows)
"""
_SHOWN_OF_DATA = 300


def write_code(
    project: Project, plan: Plan, experiment: Experiment, runner: Runner, why: dict[str, Any]
) -> bool:
    """`why` is empty at first, and later has an `error` or a `change`. False if no code came."""
    path = inside(project.root, project.root / experiment.script)
    before = read_source(path).text if path.exists() else ""
    inputs: dict[str, Any] = {
        "design": experiment.design,
        "claims": [claim.text for claim in plan.claims_on(experiment)],
        "rows": _rows(plan, experiment),
        "metrics": experiment.metrics,
        "datasets": {name: _header(project.root, name) for name in experiment.datasets},
        "packages": resources(project)["packages"],
    }
    name = "repair code" if "error" in why else "revise code" if why else "write code"
    task = Task(
        name,
        prompt("code"),
        inputs | ({"code": before.removesuffix(_FOOTER), **why} if why else {}),
        object_of(method=text_of(2500), code=text_of(20_000)),
        lambda answer: list(_problems(answer, experiment, before)),
        max_tokens=4000,
    )
    outcome = runner.ask(task)
    if not isinstance(outcome, Answered):
        return False
    write_atomic(path, _script(outcome.value))
    details = {
        "model": runner.answerer.name,
        "tasks": [name],
        "experiment": experiment.name,
        "hash": file_hash(path),
        "late": "change" in why,
        "code": _script(outcome.value),
    }
    summary = f"{name.split()[0]}: {experiment.script}"
    plan_history.record(project.root, plan_history.CODING, summary, details)
    return True


def method_of(root: Path, experiment: Experiment) -> str:
    """The paper's account of a model's experiment is the docstring of the code that ran."""
    path = root / experiment.script
    try:
        return ast.get_docstring(_parse(read_source(path).text)) or "" if path.is_file() else ""
    except (SyntaxError, ValueError):
        return ""


def _script(answer: Json) -> str:
    paragraphs = (one_line(each) for each in answer["method"].split("\n\n"))
    method = "\n\n".join(textwrap.fill(each, 96, break_on_hyphens=False) for each in paragraphs)
    quoted = method.replace("\\", "\\\\").replace('"', '\\"')
    return f'"""{quoted}\n"""\n\n{answer["code"].strip()}\n{_FOOTER}'


def _rows(plan: Plan, experiment: Experiment) -> list[dict[str, Any]]:
    claims = [claim for claim in plan.claims_on(experiment) if claim.method]
    methods = dict.fromkeys([*experiment.baselines, *(claim.method for claim in claims)])
    settings = {str(each): each for claim in claims for each in claim.settings} or {"": {}}
    return [{"method": method, **each} for each in settings.values() for method in methods]


def _header(root: Path, name: str) -> str:
    """The column names of a table. Its rows may be private, and are not sent."""
    path = root / name
    inside = path.is_file() and path.resolve().is_relative_to(root.resolve())
    if not inside or path.suffix.lower() not in (".csv", ".tsv"):
        return ""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline(_SHOWN_OF_DATA).strip()


def _parse(code: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(code)


def _problems(answer: Json, experiment: Experiment, before: str) -> Iterator[str]:
    code = answer["code"]
    try:
        tree = _parse(code)
    except (SyntaxError, ValueError, RecursionError) as error:
        yield f"`code` is not valid Python: {error}"
        return
    if not any(isinstance(node, ast.FunctionDef) and node.name == "measure" for node in tree.body):
        yield "`code` must define measure(seed)"
    for node in ast.walk(tree):
        modules = [each.name for each in node.names] if isinstance(node, ast.Import) else []
        modules += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
        for top in (module.partition(".")[0] for module in modules):
            if top not in sys.stdlib_module_names and not is_installed(top):
                yield f"the package `{top}` is not installed"
    yield from (f"line {line}: {why}" for line, why in typed_metrics(code, experiment.metrics))
    for name in (name for name in experiment.datasets if Path(name).name not in code):
        yield f"`code` must read the planned data set {name}, and nothing in its place"
    yield from method_problems("method", answer["method"], ast.unparse(tree))
    if _script(answer) == before:
        yield "`code` is unchanged"
