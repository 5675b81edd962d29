"""What a gate cannot pass with. A new criterion is one decorated function in this package.

@criterion("G4")
def unrecorded_run(now: Situation) -> Iterator[Blocker | Unchecked]:
    yield Blocker("unrecorded-run", "no run made results/a.csv", "use `claimlock run`", ("a",))
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from claimlock.gates.model import Blocker, Unchecked
from claimlock.gates.situation import Situation

Find = Callable[[Situation], Iterator[Blocker | Unchecked]]


@dataclass(frozen=True, slots=True)
class Criterion:
    name: str
    gates: tuple[str, ...]  # a risk that is accepted at one of them is accepted at all
    find: Find
    slow: bool  # tried only when nothing else blocks, and not again while the approval stands


def criterion(*gates: str, slow: bool = False) -> Callable[[Find], Criterion]:
    return lambda find: Criterion(find.__name__.replace("_", "-"), gates, find, slow)


@cache
def all_criteria() -> list[Criterion]:
    names = (f"{__name__}.{each.name}" for each in pkgutil.iter_modules(__path__))
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    return list(dict.fromkeys(value for value in values if isinstance(value, Criterion)))
