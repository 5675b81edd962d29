"""What to run."""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace


@dataclass(frozen=True, slots=True)
class Job:
    """Paths name files or folders, relative to the project."""

    command: tuple[str, ...]
    outputs: tuple[str, ...]
    code: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    seed: int | None = None
    config: Mapping[str, str] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=dict)  # added to its environment
    timeout: float | None = None  # in seconds
    sandbox: bool = False
    by_model: bool = False  # a model wrote the code, which implies the sandbox
    folder: str = "."  # where the command starts
    name: str = ""  # of the experiment that it belongs to

    def filled(self) -> "Job":
        """With `{seed}` and the configuration's names replaced. Other braces stay."""
        values = {name: str(value) for name, value in self.config.items()}
        if self.seed is not None:
            values["seed"] = str(self.seed)

        def fill(words: Sequence[str]) -> tuple[str, ...]:
            return tuple(
                re.sub(r"(?<!\$)\{([\w.-]+)\}", lambda at: values.get(at[1], at[0]), word)
                for word in words
            )

        return replace(
            self, command=fill(self.command), outputs=fill(self.outputs), inputs=fill(self.inputs)
        )


def sweep(
    job: Job, seeds: Sequence[int] = (), grid: Mapping[str, Sequence[str]] | None = None
) -> list[Job]:
    """One job for each seed and each combination of the grid's values."""
    grid = grid or {}
    each_seed: Sequence[int | None] = seeds or [job.seed]
    return [
        replace(job, seed=seed, config={**job.config, **dict(zip(grid, values, strict=True))})
        for values in itertools.product(*grid.values())
        for seed in each_seed
    ]
