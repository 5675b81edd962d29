"""Rules register themselves here: a new file in `rules/` is all that a new rule needs."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding, Severity
from claimlock.manuscript.model import Paper

Find = Callable[[Paper, Trace], Iterator[Finding]]


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    severity: Severity
    documentation: str
    find: Find

    def __call__(self, paper: Paper, trace: Trace) -> Iterator[Finding]:
        for finding in self.find(paper, trace):
            yield replace(finding, rule=self.name, severity=finding.severity or self.severity)


def rule(*, severity: Severity) -> Callable[[Find], Rule]:
    """Make a rule of a function. Its name and its docstring are the rule's."""

    def make(find: Find) -> Rule:
        return Rule(find.__name__.replace("_", "-"), severity, inspect.getdoc(find) or "", find)

    return make


@cache
def all_rules() -> dict[str, Rule]:
    package = importlib.import_module("claimlock.checks.rules")
    modules = (
        importlib.import_module(f"{package.__name__}.{entry.name}")
        for entry in pkgutil.iter_modules(package.__path__)
    )
    values = (value for module in modules for value in vars(module).values())
    return {value.name: value for value in values if isinstance(value, Rule)}


def run_rules(paper: Paper, trace: Trace) -> list[Finding]:
    return [finding for each in all_rules().values() for finding in each(paper, trace)]
