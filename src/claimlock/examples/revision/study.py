"""Classifies simulated points whose training set holds outliers: `python study.py SEED OUTPUT`."""

import csv
import math
import random
import statistics
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

FEATURES, TRAIN, TEST = 8, 60, 1000
SHIFT, OUTLIERS, SPREAD, TRIM = 0.7, 0.1, 12.0, 0.2

Point = list[float]
Sample = list[tuple[Point, int]]
Centre = Callable[[Sequence[float]], float]


def draw(rng: random.Random, size: int, outliers: float) -> Sample:
    sample = []
    for index in range(size):
        label, spread = index % 2, SPREAD if rng.random() < outliers else 1.0
        sample.append(([rng.gauss(SHIFT * label, spread) for _ in range(FEATURES)], label))
    return sample


def trimmed_mean(values: Sequence[float]) -> float:
    cut = int(TRIM * len(values))
    return statistics.fmean(sorted(values)[cut : len(values) - cut])


def accuracy(centre: Centre, train: Sample, test: Sample) -> float:
    centroids = [
        [centre([x[at] for x, y in train if y == label]) for at in range(FEATURES)]
        for label in (0, 1)
    ]
    hits = sum((math.dist(x, centroids[1]) < math.dist(x, centroids[0])) == y for x, y in test)
    return hits / len(test)


METHODS: dict[str, Centre] = {"mean centroid": statistics.fmean, "trimmed centroid": trimmed_mean}


def main(seed: int, output: Path) -> None:
    rng = random.Random(seed)
    train, test = draw(rng, TRAIN, OUTLIERS), draw(rng, TEST, 0.0)
    with output.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["method", "seed", "accuracy"])
        for name, centre in METHODS.items():
            writer.writerow([name, seed, accuracy(centre, train, test)])


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
