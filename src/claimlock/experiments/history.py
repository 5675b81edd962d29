"""Which run made a file, and whether that run still stands."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from claimlock.core.errors import InputError
from claimlock.experiments.declared import declared_files
from claimlock.experiments.hashes import file_hash, is_under, name_in
from claimlock.experiments.record import Run, read_runs

State = Literal["admitted", "stale", "failed"]


@dataclass(frozen=True, slots=True)
class Standing:
    run: Run
    state: State
    reasons: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()  # data that is not on this machine, and so was not compared

    @property
    def why(self) -> str:
        more = f", and {len(self.reasons) - 3} more" if len(self.reasons) > 3 else ""
        return "; ".join(self.reasons[:3]) + more


class History:
    """A project's runs, held against its files as they are when first asked about."""

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.normpath(root.absolute()))
        self.runs = read_runs(root)
        self._hashes: dict[str, str | None] = {}
        self._grounds: dict[str, Standing] = {}
        self._by_name: dict[str, list[Run]] = {}
        self._by_hash: dict[str, list[Run]] = {}
        self._unfinished = [r for r in self.runs if r.status == "unfinished" and not r.sandbox]
        for run in (run for run in self.runs if not run.reproduces):
            for name, hash in run.outputs.items():
                self._by_name.setdefault(name, []).append(run)
                self._by_hash.setdefault(hash, []).append(run)

    def standing(self, run: Run) -> Standing:
        """Of the run as a whole: with its code, its data and all its outputs."""
        changed = [
            f"its output {name} {'has changed' if self._hash(name) else 'is gone'}"
            for name, hash in run.outputs.items()
            if self._hash(name) != hash
        ]
        return self._also(self._ground(run), changed)

    def origin(self, path: Path) -> Standing | None:
        """Of the run that made the file at `path`, as far as that file goes."""
        name = name_in(self.root, path)
        if not self.runs or (now := self._hash(name)) is None:
            return None
        writers = self._writers(name, now)
        if same := [run for run in writers if run.outputs.get(name, now) == now]:
            return self._best(same)
        if writers:
            edit = f"its output {name} has been changed since it ran"
            return self._also(self._ground(writers[-1]), [edit])
        # A copy, or a file that was moved, is still that run's work.
        copies = self._by_hash.get(now, []) if (self.root / name).stat().st_size else []
        copies = [run for run in copies if now not in (*run.code.values(), *run.inputs.values())]
        return self._best(copies) if copies else None

    def _writers(self, name: str, now: str) -> list[Run]:
        unfinished = [
            run
            for run in self._unfinished
            if is_under(name, run.job.outputs) and run.found.get(name) != now
        ]
        writers = sorted([*self._by_name.get(name, []), *unfinished], key=lambda run: run.started)
        # What a killed run left behind has since been overwritten, if a later run wrote there.
        return [run for run in writers if run.status != "unfinished" or run is writers[-1]]

    def _best(self, runs: list[Run]) -> Standing:
        """The latest run speaks for the bytes, unless the code went back to an earlier one's."""
        latest = self._ground(runs[-1])
        earlier = map(self._ground, reversed(runs)) if latest.state == "stale" else ()
        return next((each for each in earlier if each.state == "admitted"), latest)

    def _ground(self, run: Run) -> Standing:
        if run.status != "succeeded":
            return Standing(run, "failed", (f"it {run.reason}",))
        if run.id not in self._grounds:
            self._grounds[run.id] = Standing(run, "admitted")  # runs may feed each other in a ring
            self._grounds[run.id] = self._compare(run)
        return self._grounds[run.id]

    def _compare(self, run: Run) -> Standing:
        reasons, absent = [], []
        read = {**run.code, **run.inputs}
        for name, hash in read.items():
            now = self._hash(name)
            optional = name in run.inputs and not self._has_siblings(name, run)
            if now is None and (optional or Path(name).is_absolute()):
                absent.append(name)
            elif now != hash:
                reasons.append(f"{name} {'has changed' if now else 'is gone'}")
            if source := self._source(name, hash, run):
                if source.state == "failed":
                    return Standing(run, "failed", (f"it read {name}, which a failed run left",))
                if source.state == "stale" and now == hash:
                    reasons.append(f"it read {name}, whose own run is stale")
        for name in declared_files(self.root, run.job.inputs, run.job):
            if name not in read:
                reasons.append(f"{name} is new among its inputs")
        return Standing(run, "stale" if reasons else "admitted", tuple(reasons), tuple(absent))

    def _has_siblings(self, name: str, run: Run) -> bool:
        """A data set may be left out of a copy of the project, but not one file of its folder."""
        return any(is_under(name, [top]) and (self.root / top).is_dir() for top in run.job.inputs)

    def _source(self, name: str, hash: str, reader: Run) -> Standing | None:
        """Of the run that made what `reader` read."""
        if self._hash(name) == hash:
            found = self.origin(Path(name))
            return found if found and found.run is not reader else None
        made = [run for run in self._by_name.get(name, []) if run.outputs[name] == hash]
        return self._best(made) if made else None

    def _also(self, standing: Standing, reasons: list[str]) -> Standing:
        if not reasons or standing.state == "failed":
            return standing
        return replace(standing, state="stale", reasons=(*reasons, *standing.reasons))

    def _hash(self, name: str) -> str | None:
        if name not in self._hashes:
            path = self.root / name
            try:
                self._hashes[name] = file_hash(path) if path.is_file() else None
            except (InputError, OSError):
                self._hashes[name] = None
        return self._hashes[name]
