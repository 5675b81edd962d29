"""Which run made a file, and whether that run still stands."""

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from claimlock.core.errors import InputError
from claimlock.experiments.declared import less_outputs
from claimlock.experiments.hashes import file_hash, is_under, list_files, name_in
from claimlock.experiments.record import Run, read_runs

State = Literal["admitted", "stale", "failed"]


@dataclass(frozen=True, slots=True)
class Standing:
    run: Run
    state: State
    reasons: tuple[str, ...] = ()
    absent: tuple[Path, ...] = ()  # data that is not on this machine, and so was not compared
    changes: tuple[str, ...] = ()  # the present hashes of what has changed

    @property
    def why(self) -> str:
        more = f", and {len(self.reasons) - 3} more" if len(self.reasons) > 3 else ""
        return "; ".join(self.reasons[:3]) + more

    def as_json(self) -> dict[str, Any]:
        record = {name: value for name, value in asdict(self.run).items() if name != "found"}
        return {**record, "state": self.state, "reasons": list(self.reasons)}


def distinct(standings: Iterable[Standing]) -> list[Standing]:
    """Each run once, oldest first. It is stale if it is so for any of its files."""
    ordered = sorted(standings, key=lambda each: (each.run.started, each.state != "admitted"))
    return list({each.run.id: each for each in ordered}.values())


class History:
    """A project's runs, held against its files as they are when first asked about."""

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.normpath(root.absolute()))
        self.runs = read_runs(root)
        self._hashes: dict[str, str | None] = {}
        self._listings: dict[tuple[str, ...], list[str]] = {}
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
            f"its output {name} {'was replaced' if self._hash(name) else 'is gone'}"
            for name, hash in run.outputs.items()
            if not run.reproduces
            and is_under(name, run.job.outputs)
            and self._hash(name) != hash
            and not self._is_edited(name)
        ]
        return self._also(self._ground(run), changed)

    def origin(self, path: Path) -> Standing | None:
        """Of the run that made the file at `path`, even if its other outputs are gone."""
        name = name_in(self.root, path)
        if not self.runs or (now := self._hash(name)) is None:
            return None
        writers = self._writers(name, now)
        if same := [run for run in writers if run.outputs.get(name, now) == now]:
            return self._best(same)
        if writers:
            return self._ground(writers[-1])
        # A copy, or a file that was moved, is still that run's work.
        copies = self._by_hash.get(now, []) if (self.root / name).stat().st_size else []
        copies = [run for run in copies if now not in (*run.code.values(), *run.inputs.values())]
        return self._best(copies) if copies else None

    def current(self) -> list[Run]:
        """The runs whose outputs are in place, and the last attempt at each output."""
        own = [run for run in self.runs if not run.reproduces]
        last = {name: run.id for run in own for name in run.job.outputs}
        placed = {name: origin.run for name in self._by_name if (origin := self.origin(Path(name)))}
        # A run that succeeded is not current if the project went back to an earlier one's files.
        ids = {run.id for run in placed.values()} | {
            run.id
            for run in own
            if run.id in last.values()
            and (run.status != "succeeded" or placed.keys().isdisjoint(run.outputs))
        }
        return [run for run in own if run.id in ids]

    def _writers(self, name: str, now: str) -> list[Run]:
        unfinished = [
            run
            for run in self._unfinished
            if is_under(name, run.job.outputs)
            and run.found.get(name) != now
            and not any(each.id == run.reproduces for each in self._by_hash.get(now, ()))
        ]
        writers = sorted([*self._by_name.get(name, []), *unfinished], key=lambda run: run.started)
        # What a killed run left behind has since been overwritten, if a later run wrote there.
        return [run for run in writers if run.status != "unfinished" or run is writers[-1]]

    def _is_edited(self, name: str) -> bool:
        """An output that is gone, or that another run wrote since, says nothing against a run."""
        now = self._hash(name)
        return now is not None and all(
            run.outputs.get(name, now) != now for run in self._writers(name, now)
        )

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
        reasons, absent, changes = [], [], []
        read = {**run.code, **run.inputs}
        for name, hash in read.items():
            now = self._hash(name)
            optional = name in run.inputs and not self._has_siblings(name, run)
            if now is None and (optional or Path(name).is_absolute()):
                absent.append(self.root / name)
            elif now != hash:
                reasons.append(f"{name} {'has changed' if now else 'is gone'}")
                changes.append(now or "")
            if source := self._source(name, hash, run):
                if source.state == "failed":
                    return Standing(run, "failed", (f"it read {name}, which a failed run left",))
                if source.state == "stale" and now == hash:
                    reasons.append(f"it read {name}, whose own run is stale")
                    changes += source.changes
        for name in filter(self._is_edited, () if run.reproduces else run.outputs):
            reasons.append(f"its output {name} has been edited")
            changes.append(self._hash(name) or "")
        inputs = run.job.inputs
        if inputs not in self._listings:
            self._listings[inputs] = list_files(self.root, inputs)
        for name in less_outputs(self._listings[inputs], inputs, run.job):
            if name not in read:
                reasons.append(f"{name} is new among its inputs")
        state: State = "stale" if reasons else "admitted"
        return Standing(run, state, tuple(reasons), tuple(absent), tuple(changes))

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
