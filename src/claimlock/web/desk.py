"""The open desk: the view as the files now stand, and who sits at it."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from claimlock import ledger
from claimlock.core.errors import ClaimlockError
from claimlock.core.project import STATE
from claimlock.gates.authority import judge
from claimlock.gates.decider import Decider, at_terminal, identify
from claimlock.ledger.store import require_sound
from claimlock.operations.desk import on_disk, read
from claimlock.operations.status import refresh
from claimlock.web.view import Json
from claimlock.web.view.whole import View


class Desk:
    """One that was not started at a terminal only reads, whatever key it was given."""

    def __init__(
        self,
        manuscripts: Sequence[Path] = (),
        evidence: Sequence[Path] = (),
        key: Path | None = None,
        name: str = "",
    ) -> None:
        self._inputs, self._key, self._name = (manuscripts, evidence), key, name
        self.acts = at_terminal()
        self.error: ClaimlockError | None = None  # why the view is behind the files
        started = time.time_ns()
        self.view = View(read(manuscripts, evidence))
        self._note({}, started)
        if self.acts and (key or name):
            self.decider()

    def follow(self, *, afresh: bool = False) -> None:
        """Read again what has changed. A half-saved file leaves the last good view standing."""
        started, reading = time.time_ns(), self.view.reading
        now = on_disk(reading)
        changed = {path for path, _ in now.items() ^ self._seen.items()}
        if not (changed or afresh):
            return
        entries = reading.project.root / STATE / "ledger"
        only_decided = all(path.is_relative_to(entries) for path in changed)
        try:
            if reading.status and only_decided and not (afresh or self.error):
                reading = replace(reading, status=refresh(reading.status))
            else:
                reading = read(*self._inputs)
            self.view, self.error = View(reading, self.view), None
        except ClaimlockError as error:
            self.error = error
        self._note(now, started)

    def _note(self, before: dict[Path, tuple[int, int]], started: int) -> None:
        """A file that was saved while it was being read counts as changed."""
        self._seen = {
            path: before.get(path, state if state[0] < started else (0, 0))
            for path, state in on_disk(self.view.reading).items()
        }

    def decider(self) -> Decider:
        """Asked anew for each decision, since the signers may have changed."""
        project = self.view.reading.project
        entries = ledger.read(project.root)
        require_sound(entries)
        return replace(identify(project, judge(entries).policy, self._key, self._name), via="desk")

    def seat(self) -> Json:
        """What the page may offer. The server refuses the rest in any case."""
        if not self.acts:
            return {"acts": False}
        try:
            decider = self.decider()
        except ClaimlockError as error:
            return {"acts": True, "refusal": f"{error.message}: {error.help}"}
        return {"acts": True, "name": decider.person.name, "signs": decider.key is not None}
