from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimlock.checks.drift import compare_texts
from claimlock.checks.drift.model import Kind

CASES = Path(__file__).parent / "cases"


def lines(name):
    return [line for line in (CASES / name).read_text("utf-8").splitlines() if line[0] != "#"]


def kinds(before, after, **options):
    return {change.kind for change in compare_texts(before, after, **options)}


def test_rewordings_pass():
    assert [line for line in lines("rewordings.txt") if kinds(*line.split(" => "))] == []


def test_drifts_are_caught():
    pairs = [line.partition(": ")[2] for line in lines("drifts.txt")]
    assert [pair for pair in pairs if not kinds(*pair.split(" => "))] == []


EXAMPLES = [
    ("number", "It scores 89.4%.", "It scores 91.2%."),
    ("citation", "Sleep aids memory.", "Sleep aids memory [4]."),
    ("method", "We tuned the threshold.", "We tuned the threshold by cross-validation."),
    ("comparison", "It scores 89%.", "It scores 89%, outperforming earlier parsers."),
    (
        "hedge",
        "The cache seems faster, and may use less memory.",
        "The cache is faster, and may possibly use less memory.",
    ),
    ("scope", "The filter helps on the three benchmarks tested.", "The filter helps."),
    ("limitation", "It is accurate, although it needs labelled images.", "It is accurate."),
    ("quantifier", "Some runs converge.", "All runs converge."),
    ("causal", "Noise correlates with error.", "Noise causes error."),
    ("negation", "The gap is not significant.", "The gap is significant."),
    ("direction", "The tax raised prices.", "The tax lowered prices."),
    ("swap", "Pruning beats distillation.", "Distillation beats pruning."),
    ("promotion", "We present a parser.", "We present a groundbreaking parser."),
    ("assumption", "We assume that the noise is white.", "The noise is white."),
    ("term", "It works in mice.", "It works in humans."),
    ("formula", "The cost is n = m.", "The cost is n ≈ m."),
    ("added", "The pump works.", "The pump works. Farmers like the dashboard."),
    ("removed", "The pump works. The mount wobbles.", "The pump works."),
]


@pytest.mark.parametrize(("kind", "before", "after"), EXAMPLES)
def test_each_kind_is_named(kind, before, after):
    assert kind in kinds(before, after)


def test_every_kind_has_an_example():
    assert {kind for kind, *_ in EXAMPLES} | {"wording"} == set(get_args(Kind))


def test_caution_holds_back_words_not_known_to_be_synonyms():
    before, after = "We then sieved the soil.", "The soil was then autoclaved."
    assert kinds(before, after) == set()
    assert kinds(before, after, cautious=True) == {"wording"}
    assert kinds("We utilize a sieve.", "A sieve is employed.", cautious=True) == set()


def test_a_passage_too_long_to_compare_is_no_pass():
    assert kinds("red green " * 300, "red green " * 300 + "blue") == {"wording"}


WORDS = """A B BERT model cache may not no than by and or , ; . ( ) 5 5% two half [3] Table 2 is
was beats lower more the of to from because causes linked only if all some respectively n't un-
significantly insignificant we that with İ ß σ ± < one best""".split()
PROSE = st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(PROSE, PROSE)
def test_any_two_texts_compare_and_a_text_equals_itself(before, after):
    assert all(change.message for change in compare_texts(before, after))
    assert compare_texts(before, before) == []
