"""Times `claimlock check` against its targets, beside vouch-paper 0.6 in the same run.

    python benchmarks/speed.py PAPERS [--only papers values scaling big]

PAPERS holds one folder for each paper, whose SOURCE.json lists its `manuscripts` and `evidence`.
vouch-paper is installed from PyPI into a temporary environment. Each figure is one run of a fresh
process on a copy. Verdicts go by CPU time, which a busy machine disturbs less. Unix only.
"""

import argparse
import json
import os
import platform
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

METRICS = (
    "accuracy precision recall coverage purity novelty diversity fidelity stability sparsity"
    " fairness calibration specificity robustness fluency coherence relevance density recovery"
    " agreement"
).split()
SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
PARTS = ("papers", "values", "scaling", "big")


@dataclass(frozen=True)
class Cost:
    cpu: float = 0.0
    wall: float = 0.0
    memory: float = 0.0  # peak, in MB

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.cpu + other.cpu, self.wall + other.wall, max(self.memory, other.memory))

    def __str__(self) -> str:
        return f"{self.cpu:6.2f} s CPU, {self.wall:6.2f} s wall, {self.memory:5.0f} MB"


@dataclass(frozen=True)
class Study:
    folder: Path
    manuscripts: list[str]
    evidence: list[str]


@dataclass
class Bench:
    scratch: Path
    missed: int = 0

    def run(self, folder: Path, *words: str, codes: tuple[int, ...] = (0, 1)) -> tuple[Cost, str]:
        # Both tools keep compiled modules, as they do once installed.
        env = {name: v for name, v in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        env["PYTHONPYCACHEPREFIX"] = str(self.scratch / "bytecode")
        env["CLAIMLOCK_CACHE"] = str(self.scratch / "cache" / folder.name)
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            start = time.perf_counter()
            child = subprocess.Popen(words, cwd=folder, env=env, stdout=out, stderr=err)
            _, status, used = os.wait4(child.pid, 0)
            wall = time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            out.seek(0)
            err.seek(0)
            if child.returncode not in codes:
                sys.exit(f"{' '.join(words)} exited with {child.returncode}: {err.read()[-500:]}")
            peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
            return Cost(used.ru_utime + used.ru_stime, wall, peak), out.read()

    def claimlock(self, study: Study) -> tuple[Cost, dict]:
        evidence = [word for path in study.evidence for word in ("--evidence", path)]
        words = ["-m", "claimlock", "check", *study.manuscripts, *evidence, "--format", "json"]
        cost, out = self.run(study.folder, sys.executable, *words)
        return cost, json.loads(out)

    def vouch(self, study: Study) -> Cost:
        """All that it takes to get vouch-paper's suggestions for a paper as it is."""
        program = self.scratch / "venv" / "bin" / "vouch"
        if not program.exists():
            subprocess.run([sys.executable, "-m", "venv", self.scratch / "venv"], check=True)
            pip = [program.with_name("pip"), "install", "-q", "vouch-paper==0.6"]
            subprocess.run([*pip, "--disable-pip-version-check"], check=True)
            self.vouch(invent(self.scratch / "warm-vouch", 2, 100)[0])
        folder = shutil.copytree(study.folder, study.folder.with_name(f"{study.folder.name}-vouch"))
        cost = self.run(folder, str(program), "init", "--paper", study.manuscripts[0], "--yes")[0]
        paths = (folder / name for name in study.evidence)
        files = [file for path in paths for file in (sorted(path.rglob("*")) or [path])]
        for n, file in enumerate(
            f for f in files if f.suffix in (".csv", ".tsv", ".json", ".jsonl")
        ):
            words = ["import", str(file.relative_to(folder)), "--run", f"r{n}", "--prefix", f"r{n}"]
            cost += self.run(folder, str(program), *words, codes=(0, 1, 2))[0]  # it refuses a few
        for step in ("build", "suggest"):
            cost += self.run(folder, str(program), step)[0]
        return cost

    def target(self, name: str, value: float, limit: float) -> None:
        self.missed += value > limit
        print(
            f"{'met' if value <= limit else 'MISSED':6} {name}: {value:.3g} (at most {limit:.3g})"
        )


def invent(folder: Path, sentences: int, values: int) -> tuple[Study, set[int]]:
    """A study in which every second sentence has an invented number, and the lines of those."""
    rng = random.Random(0)
    rows = values // len(METRICS)
    names = [
        "".join(SYLLABLES[code // 70**place % 70] for place in range(4)).capitalize()
        for code in rng.sample(range(70**4), rows)
    ]
    spoken = {row: [] for row in rng.sample(range(rows), sentences)}
    folder.mkdir()
    with (folder / "results.csv").open("w") as out:
        print("model", *METRICS, sep=",", file=out)
        for row, name in enumerate(names):
            cells = [round(rng.uniform(0.1, 0.99), 4) for _ in METRICS]
            print(name, *cells, sep=",", file=out)
            if row in spoken:
                spoken[row] = cells
    lines, invented = [r"\documentclass{article}\begin{document}\section{Results}"], set()
    for n, (row, cells) in enumerate(spoken.items()):
        metric = rng.randrange(len(METRICS))
        value = cells[metric]
        while n % 2 and abs(value - cells[metric]) < 0.005:
            value = rng.uniform(0.1, 0.99)
        lines.append(rf"{names[row]} reaches {value * 100:.1f}\% {METRICS[metric]}.")
        if n % 2:
            invented.add(len(lines))
        if n % 5 == 4:
            lines.append("")
    (folder / "main.tex").write_text("\n".join([*lines, r"\end{document}", ""]))
    return Study(folder, ["main.tex"], ["results.csv"]), invented


def edit_one_line(study: Study, report: dict) -> None:
    numbers = [each for each in report["numbers"] if each["status"] != "exempt"]
    number = next(each for each in numbers[len(numbers) // 2 :] if each["text"][-1].isdigit())
    path = study.folder / number["file"]
    lines = re.split(r"(?<=\n)", path.read_bytes().decode(errors="surrogateescape"))
    line, at = lines[number["line"] - 1], number["column"] + len(number["text"]) - 2
    lines[number["line"] - 1] = f"{line[:at]}{(int(line[at]) + 3) % 10}{line[at + 1 :]}"
    path.write_bytes("".join(lines).encode(errors="surrogateescape"))


def real_papers(bench: Bench, papers: Path) -> None:
    ours = theirs = Cost()
    for source in sorted(papers.glob("*/SOURCE.json")):
        listed = json.loads(source.read_text())
        if not listed["manuscripts"][0].endswith(".tex"):
            continue
        name = source.parent.name
        folder = shutil.copytree(source.parent, bench.scratch / name, copy_function=shutil.copyfile)
        for path in (folder, *folder.rglob("*/")):
            path.chmod(0o755)
        study = Study(folder, listed["manuscripts"], listed["evidence"])
        peer = bench.vouch(study)
        cold, report = bench.claimlock(study)
        edit_one_line(study, report)
        again, _ = bench.claimlock(study)
        print(f"{name}\n  vouch-paper {peer}\n  claimlock   {cold}\n  re-check    {again}")
        bench.target(f"re-check of {name}, seconds", again.cpu, max(cold.cpu / 5, 0.5))
        ours, theirs = ours + cold, theirs + peer
    if not theirs.cpu:
        sys.exit(f"{papers} holds no LaTeX paper with a SOURCE.json")
    print(f"all papers\n  vouch-paper {theirs}\n  claimlock   {ours}")
    bench.target("cold check, share of vouch-paper's time", ours.cpu / theirs.cpu, 0.4)


def many_values(bench: Bench) -> None:
    study, invented = invent(bench.scratch / "values", 200, 100_000)
    peer = bench.vouch(study)
    cost, report = bench.claimlock(study)
    traced = {each["line"] for each in report["numbers"] if each["status"] == "traced"}
    print(f"200 sentences, 100,000 values\n  vouch-paper {peer}\n  claimlock   {cost}")
    print(f"  {len(traced - invented)} of the 100 true numbers are traced")
    bench.target("share of vouch-paper's time", cost.cpu / peer.cpu, 0.1)
    bench.target("invented numbers traced", len(traced & invented), 0)


def scaling(bench: Bench) -> None:
    base, _ = bench.claimlock(invent(bench.scratch / "base", 200, 100_000)[0])
    print(f"scaling\n  base        {base}")
    for name, size in {"pages": (2000, 100_000), "values": (200, 1_000_000)}.items():
        cost, _ = bench.claimlock(invent(bench.scratch / f"more-{name}", *size)[0])
        print(f"  10 × {name:7}{cost}")
        bench.target(f"growth in time at ten times the {name}", cost.cpu / base.cpu, 12)
        bench.target(f"growth in memory at ten times the {name}", cost.memory / base.memory, 12)


def big_table(bench: Bench) -> None:
    folder, rng = bench.scratch / "big", random.Random(0)
    folder.mkdir()
    rows = [
        [("Kovami", "Dureno", "Salito")[row % 3], *(round(rng.random(), 6) for _ in METRICS[:8])]
        for row in range(30_000)
    ]
    cells = [",".join(map(str, row)) for row in rows]
    with (folder / "results.csv").open("w") as out:
        print("sample", "model", *METRICS[:8], sep=",", file=out)
        written = 0
        while out.tell() < 10**9:
            out.writelines(f"{written + n},{line}\n" for n, line in enumerate(cells))
            written += len(cells)
    mean = sum(row[1] for row in rows[::3]) / len(rows[::3])
    (folder / "main.md").write_text(f"The mean accuracy of Kovami is {mean:.4f}.\n")
    cost, report = bench.claimlock(Study(folder, ["main.md"], ["results.csv"]))
    print(f"1 GB of CSV\n  claimlock   {cost}\n  its mean is {report['numbers'][0]['status']}")
    bench.target("files not checked", len(report["not_checked"]), 0)
    wrong = sum(each["status"] == "mismatch" for each in report["numbers"])
    bench.target("true numbers reported as mismatches", wrong, 0)
    bench.target("memory, GB", cost.memory / 1000, 2)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("papers", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    print(f"{platform.platform()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        warm = invent(bench.scratch / "warm", 2, 100)[0]
        bench.claimlock(warm)
        print(f"start-up      {bench.claimlock(warm)[0]}")
        if "papers" in options.only:
            real_papers(bench, options.papers)
        for name, part in {"values": many_values, "scaling": scaling, "big": big_table}.items():
            if name in options.only:
                part(bench)
    return int(bench.missed > 0)


if __name__ == "__main__":
    sys.exit(main())
