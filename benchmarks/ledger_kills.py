"""Kills writers of the ledger at random moments, and counts the acknowledged entries that are lost.

python benchmarks/ledger_kills.py [--kills 200] [--writers 1]
"""

import argparse
import json
import os
import random
import signal
import sys
import tempfile
import time
from pathlib import Path

from claimlock import ledger
from claimlock.ledger.store import FOLDER

KILLS_PER_PROJECT = 20  # a longer ledger would spend its time reading, where a kill does no harm


def start_writer(root: Path) -> tuple[int, int]:
    """A process that appends until it is killed, and a pipe on which it acknowledges each entry."""
    reading, writing = os.pipe()
    if pid := os.fork():
        os.close(writing)
        return pid, reading
    try:
        while True:
            entry = ledger.append(root, ledger.Content("step", "x" * 2000))
            os.write(writing, f"{entry.id}\n".encode())
    finally:
        os._exit(1)


def run_project(root: Path, kills: int, writers: int, chance: random.Random) -> dict[str, int]:
    acknowledged: set[str] = set()
    counts = dict.fromkeys(("kills", "lost", "damaged", "failed_writers"), 0)
    for _ in range(0, kills, writers):
        running = [start_writer(root) for _ in range(writers)]
        pipes = [os.fdopen(pipe) for _, pipe in running]
        # One whole append shows how long the next will take on this machine, under this load.
        started = time.monotonic()
        acknowledged.update(pipes[0].readline().split())
        time.sleep(chance.uniform(0, min(time.monotonic() - started, 0.05)))
        for (pid, _), pipe in zip(running, pipes, strict=True):
            os.kill(pid, signal.SIGKILL)
            counts["failed_writers"] += not os.WIFSIGNALED(os.waitpid(pid, 0)[1])
            with pipe:
                acknowledged.update(pipe.read().split())
        read = ledger.read(root)
        counts["kills"] += writers
        counts["lost"] += len(acknowledged - {entry.id for entry in read.entries})
        counts["damaged"] += len(read.problems)
    return counts | {
        "acknowledged": len(acknowledged),
        "killed_while_writing": len(list((root / FOLDER).glob(".*"))),
        "killed_before_acknowledging": len(ledger.read(root).entries) - len(acknowledged),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--writers", type=int, default=1, help="how many write at once")
    options = parser.parse_args()
    chance, totals = random.Random(0), dict[str, int]()
    for done in range(0, options.kills, KILLS_PER_PROJECT):
        with tempfile.TemporaryDirectory() as folder:
            kills = min(KILLS_PER_PROJECT, options.kills - done)
            for name, count in run_project(Path(folder), kills, options.writers, chance).items():
                totals[name] = totals.get(name, 0) + count
    print(json.dumps(totals))
    return int(bool(totals["lost"] or totals["damaged"] or totals["failed_writers"]))


if __name__ == "__main__":
    sys.exit(main())
