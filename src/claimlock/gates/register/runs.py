"""The runs behind a paper's evidence, as the register, the gates and the release show them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from claimlock.experiments import Standing
from claimlock.experiments.admitted import find_origins
from claimlock.gates.register.model import Support

_FILES = ("computational_artifact", "log")


def origins_of(root: Path, evidence: Iterable[Support]) -> dict[str, Standing]:
    return find_origins(root, {_file(each) for each in evidence if each.type in _FILES})


def with_runs(evidence: Sequence[Support], origins: Mapping[str, Standing]) -> tuple[Support, ...]:
    def marked(each: Support) -> Support:
        origin = origins.get(_file(each)) if each.type in _FILES else None
        if origin is None:
            return each
        run = {"run": origin.run.id, "run_state": origin.state}
        return replace(each, metadata={**each.metadata, **run})

    return tuple(map(marked, evidence))


def _file(support: Support) -> str:
    return support.identifier.partition("#")[0]
