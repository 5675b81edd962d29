"""Measures what each layer finds of the faults that are planted in finished papers."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from claimlock.bench.comparison import share
from claimlock.bench.faults import Fault, planted, sampled_faults, statements
from claimlock.bench.layers import LAYERS, by_checks, by_model
from claimlock.bench.sitting import Sitting
from claimlock.bench.studies import NAMES, bibtex, read_study
from claimlock.bench.trials import Trials
from claimlock.core.files import read_source, write_atomic
from claimlock.core.project import LOCK, open_project
from claimlock.operations.bind import lock_traced
from claimlock.operations.check import check
from claimlock.operations.demo import demo
from claimlock.tasks import NONE, Json

CONDITIONS = ("check", "check with claims.lock", "and drift")
_OF_A_KIND = 7  # in each paper
_IN_A_COPY = 5  # that a model reads


@dataclass(frozen=True)
class Finished:
    """A correct paper, with all the files of its project."""

    name: str
    main: str
    files: dict[str, str]

    @property
    def text(self) -> str:
        return self.files[self.main]

    def laid_out(self, root: Path, faults: Sequence[Fault] = (), *, lock: bool = False) -> Path:
        for name, text in (self.files | {self.main: planted(self.text, faults)}).items():
            if lock or name != LOCK:
                write_atomic(root / name, text)
        return root / self.main


def ablate(trials: Trials, copies: int = 4) -> Json:
    """The checks see each fault alone. A model sees `copies` papers with several faults in each."""
    root = trials.runner.project.root
    papers = [_written(name) for name in NAMES] + [_demonstrated(root / "demo")]
    checked = []
    for paper in papers:
        faults = sampled_faults(paper.text, _OF_A_KIND)
        material = [paper.files, [each.lines for each in faults]]
        work = partial(_check_each, paper, faults)
        checked.append(trials.run(f"checks-{paper.name}", 0, material, work))
    read = []
    for at in range(0 if trials.runner.answerer.name == NONE.name else copies):
        repeat, which = divmod(at, len(papers))
        paper, faults = papers[which], _apart(papers[which], at)
        material = [paper.files, [each.lines for each in faults]]
        work = partial(_read_together, paper, faults)
        read.append(trials.run(f"layers-{paper.name}", repeat, material, work))
    return {
        "model": trials.runner.answerer.name,
        "unfinished": trials.unfinished,
        "checks": _by_kind([each for each in checked if each]),
        "layers": _by_layer([each for each in read if each]),
    }


def _written(name: str) -> Finished:
    study = read_study(name)
    files = {f"results/{file}": text for file, text in study.results.items()}
    files |= {"sources.bib": bibtex(study.works), "claimlock.toml": "format = 1\n"}
    return Finished(
        name, study.paper.name, files | {study.paper.name: read_source(study.paper).text}
    )


def _demonstrated(folder: Path) -> Finished:
    main = "paper/paper.md"
    if not (folder / "build" / "paper.pdf").exists():
        demo(folder)
    kept = ("claimlock.toml", LOCK, "paper/*.*", "paper/figures/*.svg", "results/*")
    paths = sorted(path for pattern in kept for path in folder.glob(pattern))
    return Finished(
        "demo", main, {p.relative_to(folder).as_posix(): read_source(p).text for p in paths}
    )


def _locked(paper: Finished, root: Path) -> Finished:
    """As after `claimlock bind --traced`, unless the paper came with a lock."""
    report = check([paper.laid_out(root, lock=True)], project=open_project(root))
    lock_traced(report, report.numbers)
    return replace(paper, files={LOCK: read_source(root / LOCK).text} | paper.files)


def _check_each(paper: Finished, faults: list[Fault], sitting: Sitting) -> Json:
    root = sitting.project.root
    paper = _locked(paper, root / "original")

    def reports(some: Sequence[Fault]) -> Iterator[set[tuple[int, str]]]:
        yield by_checks(paper.laid_out(root / "bare", some))
        main = paper.laid_out(root / "locked", some, lock=True)
        yield (locked := by_checks(main))
        yield locked | by_checks(main, since=root / "original" / paper.main)

    alarms = list(reports(()))
    return {
        "lines": len(statements(paper.text)),
        "alarms": [sorted({line for line, _ in each}) for each in alarms],
        "faults": [
            {
                "kind": fault.kind,
                "lines": list(fault.lines.values()),
                "found": [
                    any(line in fault.scene for line, _ in now - before)
                    for now, before in zip(reports([fault]), alarms, strict=True)
                ],
            }
            for fault in faults
        ],
    }


def _apart(paper: Finished, seed: int) -> list[Fault]:
    """Faults of different kinds, in different places."""
    faults = sampled_faults(paper.text, 1, seed)
    random.Random(seed).shuffle(faults)
    chosen: list[Fault] = []
    for fault in faults:
        if not any({*fault.scene} & {*other.scene} for other in chosen):
            chosen.append(fault)
    return chosen[:_IN_A_COPY]


def _read_together(paper: Finished, faults: list[Fault], sitting: Sitting) -> Json:
    sound = statements(paper.text).difference(*(each.scene for each in faults))
    main = paper.laid_out(sitting.project.root, faults)
    results = {name: text for name, text in paper.files.items() if name.startswith("results/")}
    layers, flagged, spent = {}, set[int](), 0
    for layer, lines in zip(LAYERS, by_model(main, results, sitting), strict=True):
        flagged |= lines
        layers[layer] = {
            "found alone": sum(bool(lines & {*each.scene}) for each in faults),
            "found so far": sum(bool(flagged & {*each.scene}) for each in faults),
            "false alarms alone": len(lines & sound),
            "false alarms so far": len(flagged & sound),
            "tokens": sitting.tokens - spent,
        }
        spent = sitting.tokens
    return {"faults": len(faults), "sound": len(sound), "layers": layers}


def _by_kind(papers: list[Json]) -> Json:
    faults = [fault for each in papers for fault in each["faults"]]
    lines = sum(each["lines"] for each in papers)

    def row(measure: Callable[[int], int], total: int) -> Json:
        return {name: share(measure(at), total) for at, name in enumerate(CONDITIONS)}

    def found(some: list[Json]) -> Json:
        return row(lambda at: sum(each["found"][at] for each in some), len(some))

    kinds = sorted(Counter(each["kind"] for each in faults))
    return {
        **{kind: found([each for each in faults if each["kind"] == kind]) for kind in kinds},
        "all faults": found(faults),
        "false alarms": row(lambda at: sum(len(each["alarms"][at]) for each in papers), lines),
    }


def _by_layer(copies: list[Json]) -> Json:
    faults, sound = (sum(each[name] for each in copies) for name in ("faults", "sound"))
    pooled = {}
    for layer in LAYERS if copies else ():
        sums = {n: sum(c["layers"][layer][n] for c in copies) for n in copies[0]["layers"][layer]}
        tokens = sums.pop("tokens")
        shares = {n: share(v, faults if n.startswith("found") else sound) for n, v in sums.items()}
        pooled[layer] = {"trials": len(copies), "tokens": tokens, "measures": shares}
    return pooled
