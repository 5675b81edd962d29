"""Runs the three small experiments whose result files `claimlock bench` ships.

    python benchmarks/bench_studies.py FOLDER

All is seeded but the compression times. Each study's paper.md quotes the shipped files.
"""

import bz2
import csv
import lzma
import sys
import time
import zlib
from pathlib import Path

import numpy as np
from scipy import special, stats


def save(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        cells = ([f"{c:.4g}" if isinstance(c, float) else c for c in row] for row in rows)
        csv.writer(file, lineterminator="\n").writerows([header.split(","), *cells])


def classifiers(folder):
    random = np.random.default_rng(1)
    x = random.normal(size=(730, 6))
    y = x[:, 0] + x[:, 1] ** 2 + 0.4 * random.normal(size=730) > 1
    x[:, 2] += 1.5 * x[:, 0]

    def ridge(a, b, new):
        a, new = (np.c_[each, np.ones(len(each))] for each in (a, new))
        return new @ np.linalg.solve(a.T @ a + np.eye(7), a.T @ (2 * b - 1)) > 0

    def neighbours(a, b, new):
        return b[np.linalg.norm(new[:, None] - a, axis=2).argsort()[:, :7]].mean(1) > 0.5

    def centroid(a, b, new):
        near, far = (np.linalg.norm(new - a[each].mean(0), axis=1) for each in (b, ~b))
        return near < far

    folds = np.arange(730) % 5
    rows, right = [], {}
    for fit in (ridge, neighbours, centroid):
        said = np.empty(730, bool)
        for held in (folds == fold for fold in range(5)):
            said[held] = fit(x[~held], y[~held], x[held])
        right[fit.__name__] = said == y
        rows.append([fit.__name__, (said == y).mean(), y[said].mean(), said[y].mean()])
    save(folder / "scores.csv", "classifier,accuracy,precision,recall", rows)
    tests = []
    for name in ("neighbours", "centroid"):
        won, differ = right[name] & ~right["ridge"], right[name] != right["ridge"]
        tests.append([name, "ridge", "accuracy", stats.binomtest(won.sum(), differ.sum()).pvalue])
    save(folder / "tests.csv", "classifier,versus,metric,p_value", tests)


def compression(folder):
    random = np.random.default_rng(2)
    letters = list("etaoinshrdlucmfw")
    words = ["".join(random.choice(letters, random.integers(2, 9))) for _ in range(5000)]
    text = " ".join(words[rank % 5000] for rank in random.zipf(1.2, 200_000)).encode()

    def timed(work, data):
        start = time.process_time()
        return work(data), 1000 * (time.process_time() - start)

    rows = []
    for name, codec in {"zlib": zlib, "bzip": bz2, "lzma": lzma}.items():
        packed, packing = timed(codec.compress, text)
        rows.append([name, len(packed) / 1000, packing, timed(codec.decompress, packed)[1]])
    save(folder / "codecs.csv", "codec,size_kB,encoding_time_ms,decoding_time_ms", rows)


def optimisers(folder):
    random = np.random.default_rng(3)
    x = random.normal(size=(2300, 12)) * np.geomspace(0.05, 3, 12)
    y = random.random(2300) < special.expit(x @ (random.normal(size=12) / x.std(0)))
    rows = []
    for name in ("descent", "momentum", "Adam"):
        weights, mean, square = np.zeros((3, 12))
        for step in range(1, 201):
            slope = x[:1000].T @ (special.expit(x[:1000] @ weights) - y[:1000]) / 1000
            mean, square = 0.9 * mean + slope, 0.999 * square + 0.001 * slope**2
            adam = 0.1 * mean / (1 - 0.9**step) / np.sqrt(square / (1 - 0.999**step))
            weights = weights - 0.05 * {"descent": slope, "momentum": mean, "Adam": adam}[name]
        chance, truth = special.expit(x[1000:] @ weights), y[1000:]
        likelihood = np.log(np.where(truth, chance, 1 - chance)).mean()
        rows.append([name, ((chance > 0.5) == truth).mean(), likelihood, np.linalg.norm(weights)])
    save(folder / "final.csv", "optimiser,accuracy,log_likelihood,weight_norm", rows)


if __name__ == "__main__":
    for study in (classifiers, compression, optimisers):
        study(Path(sys.argv[1]) / study.__name__ / "results")
