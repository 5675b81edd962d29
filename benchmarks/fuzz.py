"""Feeds mutated files to the readers, under caps on time and memory, and lists each kind of crash.

    python benchmarks/fuzz.py FOLDER... [--seconds 300] [--seed 0] [--keep DIR]

The folders hold the files to mutate. A manuscript or a result file goes through a whole check. A
clear refusal is fine; any other exception, or a case past the caps, is a crash. Unix only.
"""

import argparse
import io
import os
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

from claimlock.core.errors import ClaimlockError
from claimlock.literature.bibliography import read_bibliography
from claimlock.operations.check import check

MANUSCRIPTS = ".tex .md .qmd .typ .docx .pdf".split()
EVIDENCE = ".csv .tsv .json .jsonl .yaml .toml .log .txt .xlsx .parquet".split()
BIBLIOGRAPHIES = ".bib .ris".split()
LARGEST, CPU_SECONDS, MEMORY = 30_000, 10, 4 * 2**30
PIECES = [
    *(bytes([byte]) for byte in b"{}[]()$%&#|\\\"',;:=@<>_^*`~-\n\t\0"),
    *(text.encode() for text in "1e999 -0 nan inf 0.0 ± − 10^-400 ² ٣ \ufeff \\\\ null".split()),
    b"9" * 400,
    b"\xff",
]


class TooSlow(BaseException):
    """No reader may mistake it for a fault of the file."""


def is_archive(data: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(each.file_size for each in archive.infolist())
            return 0 < size < 30 * LARGEST and archive.testzip() is None
    except Exception:  # noqa: BLE001  a damaged archive can raise anything
        return False


def mutate(data: bytes, rng: random.Random) -> bytes:
    if is_archive(data) and rng.random() < 0.8:
        packed = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
            target = rng.choices(old.infolist(), [each.file_size + 1 for each in old.infolist()])[0]
            for each in old.infolist():
                content = old.read(each)
                new.writestr(each.filename, mutate(content, rng) if each is target else content)
        return packed.getvalue()
    for _ in range(rng.choice((1, 1, 2, 4, 12))):
        at, other = (rng.randrange(len(data) + 1) for _ in range(2))
        length = rng.choice((0, 1, 1, 3, 20, 200))
        piece = rng.choice((b"", rng.choice(PIECES), data[other : other + length]))
        data = data[:at] + piece * rng.choice((1, 1, 1, 2, 300)) + data[at + length :]
    return data


def read(path: Path) -> None:
    if path.suffix in BIBLIOGRAPHIES:
        read_bibliography([path])
    elif path.suffix in MANUSCRIPTS:
        check([path], [path.with_name("known.csv")])
    else:
        check([path.with_name("known.md")], [path])


def stop(*_: object) -> None:
    raise TooSlow


def crash_of(path: Path) -> str:
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        read(path)
    except ClaimlockError:
        pass
    except (Exception, TooSlow) as error:  # noqa: BLE001  finding these is the job
        frames = [f for f in traceback.extract_tb(error.__traceback__) if "claimlock" in f.filename]
        return f"{type(error).__name__} at {Path(frames[-1].filename).name}:{frames[-1].lineno}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--seconds", type=float, default=300, help="of CPU")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, default=Path("build/crashes"))
    options = parser.parse_args()
    found = defaultdict(set)
    for path in (path for folder in options.folders for path in folder.rglob("*")):
        wanted = path.suffix in MANUSCRIPTS + EVIDENCE + BIBLIOGRAPHIES
        if wanted and path.is_file() and path.stat().st_size <= LARGEST:
            found[path.suffix].add(path.read_bytes())
    seeds = {suffix: sorted(found[suffix]) for suffix in sorted(found)}
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, stop)
    rng, cases, crashes = random.Random(options.seed), Counter(), Counter()
    keep = options.keep.absolute()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["CLAIMLOCK_CACHE"] = str(Path(scratch, "cache"))
        Path("known.csv").write_text(
            "model,accuracy,time_s\nours,0.894,28.4\nbaseline,0.841,41.7\n"
        )
        Path("known.md").write_text("Ours has a mean accuracy of 89.4 ± 0.4%, 5.3 points higher.\n")
        while time.process_time() < options.seconds:
            suffix = rng.choice(list(seeds))
            path, data = Path(f"case{suffix}").absolute(), mutate(rng.choice(seeds[suffix]), rng)
            path.write_bytes(data)
            cases[suffix] += 1
            if (crash := crash_of(path)) and (crashes.update([crash]) or crashes[crash] == 1):
                keep.mkdir(parents=True, exist_ok=True)
                (kept := keep / f"{options.seed}-{len(crashes)}{suffix}").write_bytes(data)
                print(f"{crash}: {kept}", flush=True)
    print(f"{cases.total():,} cases in {len(cases)} formats, {crashes.total()} crashes")
    return int(bool(crashes))


if __name__ == "__main__":
    sys.exit(main())
