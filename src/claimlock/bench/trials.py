"""Keeps each finished trial in a file, so that a run resumes and its texts can be read."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from claimlock.bench.sitting import Sitting, unguarded
from claimlock.core.files import text_hash
from claimlock.core.project import Project
from claimlock.tasks import BudgetSpent, Json, Runner, store


@dataclass
class Trials:
    """They are kept in the runner's project. `unfinished` counts those left for another run."""

    runner: Runner
    minutes: float | None = None
    on_trial: Callable[[str], None] = lambda name: None
    unfinished: int = 0

    def __post_init__(self) -> None:
        self.runner = replace(self.runner, answerer=unguarded(self.runner.answerer))
        self._deadline = None if self.minutes is None else time.monotonic() + 60 * self.minutes
        self._stopped = self.minutes == 0

    def run(
        self, name: str, repeat: int, material: object, work: Callable[[Sitting], Json]
    ) -> Json | None:
        """What `work` gave, now or earlier, with its tokens. None once time or budget is spent."""
        answerer = self.runner.answerer
        identity = [version("claimlock"), answerer.name, dict(answerer.parameters), material]
        key = text_hash(json.dumps(identity, sort_keys=True))[:12]
        path = self.runner.project.root / "trials" / f"{name}-{repeat + 1}-{key}.json"
        if not path.exists() and not self._stopped:
            self.on_trial(f"{name}, repeat {repeat + 1}")
            with TemporaryDirectory() as folder:
                sitting = Sitting(
                    Project(Path(folder).resolve()),
                    answerer,
                    shared=self.runner,
                    repeat=repeat,
                    deadline=self._deadline,
                )
                try:
                    done = work(sitting)
                except BudgetSpent:
                    self._stopped = True
                else:
                    store.write_stored(
                        path, {"model": answerer.name, "tokens": sitting.tokens} | done
                    )
        if path.exists():
            return store.read_stored(path)
        self.unfinished += 1
        return None
