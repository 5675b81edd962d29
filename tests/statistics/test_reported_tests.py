import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from claimlock.checks.rules.impossible_p_value import impossible_p_value
from claimlock.checks.rules.inconsistent_statistic import inconsistent_statistic
from claimlock.checks.statistics import find_tests
from claimlock.checks.trace import Trace
from claimlock.core.spans import Source
from claimlock.manuscript.model import Cell, Paper, PaperTable, Passage
from claimlock.manuscript.text import Piece, Text


def text(plain):
    return Text(plain, (Piece(0, len(plain), Source(Path("p.md"), plain), 0, len(plain)),))


def findings(*sentences, table=()):
    paper = Paper(passages=[Passage(text(s), "prose", (), i) for i, s in enumerate(sentences)])
    if table:
        rows = tuple(tuple(Cell(text(cell)) for cell in row) for row in table)
        paper.tables.append(PaperTable(rows, 1, "", "", (), 0, rows[0][0].text.span()))
    rules = (inconsistent_statistic, impossible_p_value)
    return [finding for rule in rules for finding in rule(paper, Trace())]


def test_a_slipped_decimal_changes_the_decision():
    plain = "It fell, t(44) = − 2.31, p = .26."
    (test,) = find_tests(text(plain))
    assert (test.kind, test.freedom, test.statistic) == ("t", (44,), -2.31)
    places = (test.statistic_at, *test.freedom_at, test.p_at)
    assert [plain[a:b] for a, b in places] == ["− 2.31", "44", ".26"]
    assert test.p_range[0] < test.computed == pytest.approx(0.0256, abs=1e-4)
    (finding,) = findings(plain)
    assert (finding.severity, finding.span.text) == ("error", ".26")
    assert "0.026" in finding.message and "changes the decision" in finding.message


@pytest.mark.parametrize(
    ("form", "right", "wrong"),
    [
        ("t(30) = 2.10, p = {}-a modest gain", ".044", ".034"),
        ("χ²(2) = 80.5, p = {}", "3.3 × 10⁻¹⁸", "3.3 × 10⁻¹⁶"),
        ("χ^2(2, N = 1,204) = 80.5, p = {}", "3.3×10^-18", "3.3e-8"),
        ("χ^2(2) = 80.5, p < {}", "10^-17", "10^-19"),
        ("X-squared = 7.20, df = 3, p-value = {}", "0.066", "0.046"),
        ("(F1,40 = 5.50; P = {})", "0.024", "0.24"),
        ("F(2, 1,200) = 3.50, η_p^2 = .01, p = {}", ".03", ".003"),
        ("F(1,200) = 3.50, p = {}", ".06", ".04"),
        ("t(17.4) = 2,50, p = {}", "0,023", "0,23"),
        ("t_(12) = 3.00, 95% CI [0.2, 1.4], p = {}", ".011", ".11"),
        ("r(50) = −.30, p = {}", ".03", ".3"),
        ("Z = 3.00 (p = {})", "0·003", "0·03"),
        ("Q_between(3) = 9.00, p < {}%", "5", "1"),
        ("t(20) > −1.5, p = {}", ".4", ".01"),
        ("t(20) = 9.5, p {}", "< .001", "= .000"),
    ],
)
def test_each_way_to_write_a_test(form, right, wrong):
    assert [test.consistent for test in find_tests(text(form.format(right)))] == [True]
    assert findings(form.format(right)) == []
    assert [each.rule for each in findings(form.format(wrong))] == ["inconsistent-statistic"]


def test_one_tailed_only_where_the_paper_says_so():
    claim = "It rose, t(30) = 2.10, p = .022."
    assert len(findings(claim)) == 1
    assert findings("All tests were one-sided.", claim) == []
    assert len(findings("All tests were one-sided.", "It rose, t(30) = 2.10, p = .012.")) == 1


def test_a_corrected_p_is_not_accused():
    assert findings("t(30) = 2.10, p = .13, Bonferroni-corrected") == []
    assert findings("t(30) = 2.10, p_adj = .13") == []
    elsewhere = findings("We used Holm's method.", "t(30) = 2.10, p = .13")
    assert [each.severity for each in elsewhere] == ["note"]
    too_small = findings("After Bonferroni correction, t(30) = 2.10, p = .004")
    assert [each.severity for each in too_small] == ["error"]
    assert len(findings("Adjusted for age, t(30) = 2.10, p = .13")) == 1


@pytest.mark.parametrize(
    ("plain", "value"),
    [
        ("t(61) = -3.12, p = -.12", "-.12"),
        ("F(1, 9) = 0.2, p = 6.7", "6.7"),
        ("with a p-value of 1.30 overall", "1.30"),
        ("It was not significant (p = 1.08).", "1.08"),
    ],
)
def test_impossible_p(plain, value):
    assert [(f.rule, f.span.text) for f in findings(plain)] == [("impossible-p-value", value)]


@pytest.mark.parametrize(
    "plain",
    [
        "soil phosphorus (P = 7.4 mg/kg)",
        "It had significantly more phosphorus (P = 1.4 mg/kg).",
        "The norm with p = 1.5.",
        "a burst at z = 2.20, p = 2.3",
        "We set z = 2, p = 0.5.",
        "a -log10 p-value of 7.3",
        "a p-value of 2.5% or a p-value of 3.2 × 10^-4",
        "It took t = 2.5, p = 0.3",
    ],
)
def test_other_things_called_p(plain):
    assert findings(plain) == []


def test_table_cells():
    rows = [("Test", "p-value"), ("t(30) = 2.10, p = .44", "0.2"), ("b", "1.2"), ("c", "<0.001")]
    assert [each.span.text for each in findings(table=rows)] == [".44", "1.2"]
    assert findings(table=[("Gene", "p-value"), ("a", "7.3"), ("b", "12.1")]) == []


@given(st.floats(0.05, 6), st.integers(2, 500), st.integers(1, 3), st.integers(2, 4))
def test_honest_rounding_is_always_consistent(t, freedom, places, p_places):
    p = f"{2 * stats.t.sf(t, freedom):.{p_places}f}"
    said = f"= {p}" if float(p) else f"< {10**-p_places}"
    (test,) = find_tests(text(f"t({freedom}) = {t:.{places}f}, p {said}"))
    assert test.consistent


@given(st.lists(st.sampled_from("0 1 10 999 . , · e - ^ ×10 ⁻ ³ ( )".split()), max_size=6))
def test_garbled_numbers_never_crash(parts):
    junk = "".join(parts)
    for plain in (
        f"t({junk}) = 1, p = .1",
        f"F(1, 2) = 1{junk}, p = .1",
        f"r(9) = .1, p = 1{junk}",
    ):
        assert all(each.span.text for each in findings(plain))


def test_agreement_with_statcheck(shared_data):
    script = Path(__file__).parents[2] / "benchmarks" / "statcheck.py"
    run = subprocess.run([sys.executable, script, shared_data / "statcheck"], capture_output=True)
    assert run.returncode == 0, run.stdout + run.stderr
