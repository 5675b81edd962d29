import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimlock.checks.tracer.labels import Stat
from claimlock.checks.tracer.summaries import OF_REPEATS, summarise

METHODS = ("alder", "birch", "cedar")
MEASURES = ("yield", "moisture")
values = st.floats(0.01, 90_000).map(lambda x: float(f"{x:.6g}"))
grids = st.lists(values, min_size=6, max_size=6)


def as_csv(grid):
    rows = (f"{name},{grid[2 * at]:f},{grid[2 * at + 1]:f}" for at, name in enumerate(METHODS))
    return {"r.csv": "\n".join([f"method,{','.join(MEASURES)}", *rows])}


@settings(max_examples=40)
@given(grids, st.integers(0, 5), st.integers(1, 3))
def test_a_printed_fact_is_traced_to_itself(check, grid, at, places):
    written = f"{grid[at]:.{places + 2 * (grid[at] < 1)}f}"
    found = check(f"The {MEASURES[at % 2]} of {METHODS[at // 2]} was {written}.", as_csv(grid))
    (verdict,) = found.verdicts
    assert verdict.status == "traced"
    assert (
        verdict.candidates[0].places[0].locator == f"method={METHODS[at // 2]}, {MEASURES[at % 2]}"
    )


@settings(max_examples=40)
@given(grids, st.integers(0, 5), st.integers(0, 5))
def test_another_cells_value_is_never_traced(check, grid, at, other):
    if (
        abs(grid[at] - grid[other]) > 0.02
        and not 99 < max(grid[at] / grid[other], grid[other] / grid[at]) < 101
    ):
        found = check(
            f"The {MEASURES[at % 2]} of {METHODS[at // 2]} was {grid[other]:.2f}.", as_csv(grid)
        )
        assert found.verdicts[0].status != "traced"


PIECES = r"""
our model baseline accuracy F1 latency than from to by vs. respectively and of 0 1 -0.5 89.4
1e300 0.000 12{,}480 $\pm$ \% ( ) [ ] , ; . p = < $\times$ $10^{-400}$ ms GiB/s million faster
significant highest up points CI -- ninety 2015 t(3) & \\
""".split()


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_no_run_of_words_breaks_the_tracer(check, words):
    text = " ".join(words)
    found = check(
        f"{text}\n\n\\begin{{tabular}}{{lll}} a & acc & F1 \\\\ ours & {text} \\end{{tabular}}"
    )
    assert all(
        (verdict.status == "mismatch") == bool(verdict.expected) for verdict in found.verdicts
    )


@pytest.mark.parametrize("size", [2, 5, 13, 14, 30, 400])
def test_intervals_agree_with_scipy(size):
    from scipy import stats

    sample = np.random.default_rng(size).normal(size=size)
    found = summarise(sample, np.zeros(size, np.int64), 1, OF_REPEATS)[:, 0]
    expected = stats.t.interval(0.95, size - 1, sample.mean(), stats.sem(sample))
    assert [found[OF_REPEATS.index(end)] for end in (Stat.LOW, Stat.HIGH)] == pytest.approx(
        expected, rel=1e-5
    )
