"""Time and peak memory of reading one large CSV file.

Usage: python benchmarks/large_csv.py [MEGABYTES]   (1000 by default; needs twice that on disk)
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from claimlock.evidence.bindings import evaluate
from claimlock.evidence.read import read_evidence

BLOCK_ROWS = 50_000
MEASURES = 8


def write_table(path: Path, size: int) -> tuple[int, float]:
    """Repeat a block of random rows up to `size` bytes. Gives the rows and the mean of m0."""
    chance = np.random.default_rng(0)
    values = chance.random((BLOCK_ROWS, MEASURES)).round(6)
    block = "".join(
        f"model_{row % 20},set_{row % 7},{row},{','.join(f'{x:.6f}' for x in cells)}\n"
        for row, cells in enumerate(values)
    ).encode()
    repeats = -(-size // len(block))
    with path.open("wb") as out:
        out.write(f"model,data,step,{','.join(f'm{i}' for i in range(MEASURES))}\n".encode())
        for _ in range(repeats):
            out.write(block)
    return repeats * BLOCK_ROWS, float(values[:, 0].mean())


def main(megabytes: int) -> int:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.csv")
        rows, mean = write_table(path, megabytes * 10**6)
        started, cpu = time.perf_counter(), time.process_time()
        evidence = read_evidence([path], path.parent)
        took, cpu = time.perf_counter() - started, time.process_time() - cpu
    assert not evidence.not_checked, evidence.not_checked
    assert evaluate('rows("large.csv")', evidence).value == rows
    assert abs(evaluate('mean(col("large.csv", "m0"))', evidence).value - mean) < 1e-9
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 10**6
    print(f"{megabytes} MB, {rows:,} rows: {took:.0f} s ({cpu:.0f} s of CPU), peak {peak:.0f} MB")
    return int(peak > 2 * max(megabytes, 1000))


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000))
