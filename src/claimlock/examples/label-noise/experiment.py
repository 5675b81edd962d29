"""Train a small network on mislabelled data with three losses, and record how each one fares.

Run it from this folder. It needs only NumPy, and writes results/runs.csv and results/tests.csv.
"""

import csv
import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.int64]

METHODS = ("cross-entropy", "label smoothing", "generalized loss")
NOISE_RATES = (0.0, 0.2, 0.4)
SEEDS = range(8)
CLASSES, FEATURES, HIDDEN = 4, 10, 32
TRAIN, TEST = 300, 2000
STEPS, RATE, MOMENTUM = 250, 0.1, 0.9
SMOOTHING, EXPONENT, BINS = 0.2, 0.7, 10


def sample(rng: np.random.Generator, centres: Floats, size: int) -> tuple[Floats, Labels]:
    labels = rng.integers(CLASSES, size=size)
    return centres[labels] + rng.normal(size=(size, FEATURES)), labels


def forward(weights: list[Floats], inputs: Floats) -> tuple[Floats, Floats]:
    hidden = np.maximum(inputs @ weights[0] + weights[1], 0)
    logits = hidden @ weights[2] + weights[3]
    scores = np.exp(logits - logits.max(axis=1, keepdims=True))
    return hidden, scores / scores.sum(axis=1, keepdims=True)


def train(rng: np.random.Generator, inputs: Floats, labels: Labels, method: str) -> list[Floats]:
    weights = [
        rng.normal(size=(FEATURES, HIDDEN)) / FEATURES**0.5,
        np.zeros(HIDDEN),
        rng.normal(size=(HIDDEN, CLASSES)) / HIDDEN**0.5,
        np.zeros(CLASSES),
    ]
    velocities = [np.zeros_like(weight) for weight in weights]
    targets = np.eye(CLASSES)[labels]
    if method == "label smoothing":
        targets = targets * (1 - SMOOTHING) + SMOOTHING / CLASSES
    for _ in range(STEPS):
        hidden, predicted = forward(weights, inputs)
        outer = (predicted - targets) / TRAIN
        if method == "generalized loss":
            outer *= predicted[np.arange(TRAIN), labels, None] ** EXPONENT
        inner = (outer @ weights[2].T) * (hidden > 0)
        gradients = [inputs.T @ inner, inner.sum(axis=0), hidden.T @ outer, outer.sum(axis=0)]
        for weight, velocity, gradient in zip(weights, velocities, gradients, strict=True):
            velocity[...] = MOMENTUM * velocity + gradient
            weight -= RATE * velocity
    return weights


def run(method: str, noise_rate: float, seed: int) -> tuple[float, float]:
    """Test accuracy and calibration error. A seed gives every method the same data and start."""
    rng = np.random.default_rng(seed)
    centres = 2.5 * np.linalg.qr(rng.normal(size=(FEATURES, CLASSES)))[0].T
    inputs, labels = sample(rng, centres, TRAIN)
    test_inputs, test_labels = sample(rng, centres, TEST)
    wrong = (labels + rng.integers(1, CLASSES, size=TRAIN)) % CLASSES
    labels = np.where(rng.random(TRAIN) < noise_rate, wrong, labels)
    _, predicted = forward(train(rng, inputs, labels, method), test_inputs)
    right, confidence = predicted.argmax(axis=1) == test_labels, predicted.max(axis=1)
    gaps = np.bincount((confidence * BINS).astype(int).clip(max=BINS - 1), right - confidence)
    return float(right.mean()), float(np.abs(gaps).sum() / TEST)


def sign_flip_p(differences: Floats) -> float:
    """The exact two-sided p-value of a paired permutation test."""
    signs = np.array(list(itertools.product((-1, 1), repeat=len(differences))))
    return float(np.mean(np.abs(signs @ differences) >= abs(differences.sum()) - 1e-12))


def save(name: str, header: str, rows: Sequence[Sequence[object]]) -> None:
    Path("results").mkdir(exist_ok=True)
    with Path("results", name).open("w", newline="", encoding="utf-8") as out:
        csv.writer(out, lineterminator="\n").writerows([header.split(), *rows])


def main() -> None:
    runs = {key: run(*key) for key in itertools.product(METHODS, NOISE_RATES, SEEDS)}
    rows = [(*key, accuracy, round(error, 5)) for key, (accuracy, error) in runs.items()]
    save("runs.csv", "method noise_rate seed test_accuracy calibration_error", rows)
    tests = []
    for method, rate in itertools.product(METHODS[1:], NOISE_RATES):
        gains = [runs[method, rate, seed][0] - runs[METHODS[0], rate, seed][0] for seed in SEEDS]
        tests.append((method, METHODS[0], rate, "test_accuracy", sign_flip_p(np.array(gains))))
    save("tests.csv", "method versus noise_rate metric p_value", tests)


if __name__ == "__main__":
    main()
