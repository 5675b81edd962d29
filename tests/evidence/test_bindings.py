import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from claimlock.evidence import bindings
from claimlock.evidence.bindings import BindingError, evaluate
from claimlock.evidence.model import Evidence, LabelColumn, Leaf, NumberColumn, Table

OURS, BASE = [0.9, 0.8, 0.7], [0.5, 0.6, 0.25]
X, Y = ('col("s.csv", "acc", {"model": "%s"})' % name for name in ("ours", "base"))  # noqa: UP031


@pytest.fixture
def evidence(read):
    rows = [f"ours,{i},{x},ours" for i, x in enumerate(OURS, 1)]
    rows += [f"base,{i},{x},ours" for i, x in enumerate(BASE, 1)]
    return read(
        {
            "s.csv": "\n".join(["model,seed,acc,guess", *rows, "lost,1,,lost"]),
            "runs/a.csv": "x\n1\n3\n",
            "runs/b.csv": "x\n10\n20\n",
            "m.json": '{"train": {"auc": 0.75}, "dev": {"auc": 0.25}, "a/b": 2,'
            ' "runs": [{"n": 4}, {"n": 6}]}',
        }
    )


@pytest.mark.parametrize(
    ("binding", "value"),
    [
        ('col("s.csv", "acc", {"model": "ours", "seed": 2})', 0.8),
        ('col("s.csv", "acc", {"#": 4})', 0.5),
        ('sum(col("s.csv", "acc", {"model": "ours", "seed": [1, "3"]}))', 1.6),
        ('rows("s.csv", {"acc": {">": 0.5, "<=": 0.8}})', 3),
        ('rows("s.csv", {"model": {"!=": "ours"}})', 4),
        ('rows("s.csv", {"model": {"like": "*s*"}, "acc": None})', 1),
        ('rows("s.csv", {"model": "lost", "seed": 2})', 0),
        ('count(col("s.csv", "acc")) + columns("s.csv")', 10),
        ('distinct(col("s.csv", "model"))', 3),
        ('mean(col("s.csv", "model") == col("s.csv", "guess"))', 4 / 7),
        ('mean(col("s.csv", "acc") > 0.65)', 0.5),
        (f"100 * (mean({X}) / mean({Y}) - 1)", 100 * (0.8 / 0.45 - 1)),
        (f"sd({X})", 0.1),
        (f"se({Y})", stats.sem(BASE)),
        (f"ci_low({X})", stats.t.interval(0.95, 2, 0.8, stats.sem(OURS))[0]),
        (f"iqr({X}) + range({X}) + quantile({X}, 1)", 1.2),
        (f"sum(top([{X}, {Y}], 2))", 1.7),
        (f"last({X} - {Y})", 0.45),
        (f"welch_p({X}, {Y})", stats.ttest_ind(OURS, BASE, equal_var=False).pvalue),
        (f"paired_p({X}, {Y})", stats.ttest_rel(OURS, BASE).pvalue),
        (f"corr({X}, {Y})", stats.pearsonr(OURS, BASE).statistic),
        ('mean(per_file(range, col("runs/*.csv", "x")))', 6),
        ('max(per_group(mean, col("s.csv", "acc"), col("s.csv", "seed")))', 0.7),
        ('at("m.json", "/train/auc") ** -at("m.json", "/a~1b")', 16 / 9),
        ('mean(at("m.json", "/*/auc"))', 0.5),
        ('sum(col("m.json#/runs", "n")) + at("m.json", "/runs/1/n")', 16),
        ("round(2.675, 2) + abs(-1)", 3.68),
    ],
)
def test_values(binding, value, evidence):
    assert evaluate(binding, evidence).value == pytest.approx(value)


def test_places(evidence):
    bound = evaluate(f'mean({X}) - at("m.json", "/dev/auc")', evidence)
    assert bound.places == (("s.csv", "model=ours, acc"), ("m.json", "/dev/auc"))


@pytest.mark.parametrize(
    ("binding", "said"),
    [
        ('at("m.json", "/holdout/auc")', "no number at '/holdout/auc'.*'/train/auc'"),
        ('col("s.csv", "ac")', "no column 'ac'.*'acc'"),
        ('col("t.csv", "acc")', "no table 't.csv'.*'s.csv'"),
        ('col("m.json#/run", "n")', "no part '/run'.*'/runs'"),
        ('rows("s.csv", {"model": "our"})', "model is 'our'.*'ours'"),
        ('mean(col("s.csv", "acc", {"seed": [1, 9]}))', "seed is '9'"),
        ('col("s.csv", "acc", {"model": "lost"})', "empty"),
        ('sum(col("s.csv", "acc", {"model": "lost", "seed": 2}))', "no row"),
        ('mean(col("s.csv", "model"))', "holds text"),
        (X, "3 numbers"),
        (f"sum({X} + [1, 2])", "cannot be paired"),
        (f"sum(top({X}, 4))", "from 1 to 3"),
        ("sd(1)", "at least 2"),
        ("men(1)", "no function 'men'.*'mean'"),
        ("mean()", r"mean\(x\)"),
        ("1 / 0", "no finite value"),
        ("sqrt(-1)", "no finite value"),
        ("1e999", "no finite value"),
        ("9 ** 9 ** 9", "at most 1000"),
        ("-" * 500 + "1", "past the limit"),
        ("1+" * 20_000 + "1", "past the limit"),
        ("(1).real", "cannot hold"),
        ("open('x')", "no function"),
        ("mean(", "cannot be read"),
    ],
    ids=lambda value: value[:40],
)
def test_errors(binding, said, evidence):
    with pytest.raises(BindingError) as caught:
        evaluate(binding, evidence)
    assert re.search(said, f"{caught.value.message} {caught.value.help}")


@given(st.text(min_size=1), st.text(), st.text(min_size=1).filter(lambda name: name != "#"))
def test_builders_quote_anything(file, part, name):
    labels = LabelColumn(name, np.array([0, 1], np.int32), (part, part + "x"))
    table = Table(file, part, (labels, NumberColumn(name + "x", np.array([1.0, 2.0]))), 2)
    evidence = Evidence(Path(), [table], [Leaf(file, (name, 0), 3.0)])
    assert evaluate(bindings.col(table, name + "x", {name: part}), evidence).value == 1
    assert evaluate(bindings.rows(table, {name + "x": np.float64(2)}), evidence).value == 1
    assert evaluate(bindings.at(file, (name, 0)), evidence).value == 3


_PARTS = 'mean( top( round( per_file( corr( col("t","x" rows("t" ,{"x": }) ) , [ ] - ** 1e308 0 2'


@given(st.lists(st.sampled_from([*_PARTS.split(), "9" * 400]), max_size=9))
def test_any_expression_gives_a_number_or_a_binding_error(parts):
    table = Table("t", "", (NumberColumn("x", np.array([0.0, np.nan])),), 2)
    try:
        assert np.isfinite(evaluate("".join(parts), Evidence(Path(), [table])).value)
    except BindingError as error:
        assert error.message
