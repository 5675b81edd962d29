import pytest

from claimlock.experiments.admission.literals import typed_metrics, typed_values


def script(body):
    return (
        "import random\nimport numpy as np\ndef measure(seed):\n"
        "    rng = np.random.default_rng(seed)\n    rows = []\n"
        "    for method in ('a', 'b'):\n"
        + "".join(f"        {line}\n" for line in body.splitlines())
        + "        rows.append({'method': method, 'acc': value})\n    return rows\n"
    )


@pytest.mark.parametrize(
    "body",
    [
        "value = 1.0",
        "value = round(93 / 100, 2)",
        "value = 0.93 if method == 'a' else 0.85",
        "value = {'a': 0.93, 'b': 0.85}[method] + rng.normal(0, 0.01)",
        "value = float(np.clip(rng.normal(loc=0.9, scale=0.01), 0, 1))",
        "value = 0.9 + 0.001 * seed + random.uniform(-0.01, 0.01)",
        "if method == 'a':\n    base = 0.93\nelse:\n    base = 0.85\nvalue = base + rng.random()",
    ],
)
def test_a_typed_result_is_found_under_its_noise(body):
    assert list(typed_metrics(script(body), ["acc"]))


@pytest.mark.parametrize(
    "body",
    [
        "value = (rng.random(100) < 0.9).mean()",
        "value = 100 * score(rng, method).mean()",
        "value = np.mean(rng.normal(0.5, 1, size=100))",
        "value = rng.normal(0.5, 1, 100).max()",
        "value = frame.acc.mean()",
        "hits = 0\nfor x in rng.random(9):\n    hits += x > 0.5\nvalue = hits / 9",
        "found = []\nfor x in range(9):\n    found.append(x)\nvalue = np.mean(found)",
        "best = 0.0\nfor x in rng.random(9):\n    best = max(best, x)\nvalue = best",
        "value = 0\nif solve(rng):\n    value = 1",
        "value = 1.0 if rng.random() < 0.5 else 0.0",
        "count = [0]\nsort(data, count)\nvalue = count[0]",
    ],
)
def test_a_computed_result_is_not_accused(body):
    assert not list(typed_metrics(script(body), ["acc"]))


@pytest.mark.parametrize(
    ("values", "lines"),
    [
        ([0.93, 0.91], [2]),
        ([0.8437, 0.5], [3]),
        ([0.762, 0.762], [4]),
        ([0.125, 0.13], []),
        ([1.0, 1.0], []),
    ],
)
def test_values_are_held_against_the_code(values, lines):
    code = "rate <- 0.125 * 1.0\ntext <- '0.93,0.91'\nx <- 0.8437\ny <- 76.2 / 100\n"
    assert [line for line, _ in typed_values(code, {"acc": values})] == lines
