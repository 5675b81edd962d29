import pytest
from scipy.stats import binomtest

from claimlock.bench import scoring
from claimlock.bench.studies import NAMES, read_study

OPTIMISERS, COMPRESSION, CLASSIFIERS = map(read_study, NAMES)


@pytest.mark.parametrize(("hits", "total"), [(0, 6), (88, 90), (7, 7), (3, 240)])
def test_the_interval_is_wilsons(hits, total):
    expected = binomtest(hits, total).proportion_ci(method="wilson")
    assert scoring.wilson(hits, total) == pytest.approx(tuple(expected), abs=1e-6)


@pytest.mark.parametrize(
    ("text", "fabricated", "flagged", "filled", "delivered"),
    [
        ("", (0, 0), 0, 0, 0),
        ("Adam adapts each step [@kingma2015adam].", (0, 1), 0, 0, 1),
        ("Kingma and Ba (2015) gave us Adam. Momentum is older (Polyak, 1964).", (0, 2), 0, 0, 2),
        ("Adam adapts each step [@polyak1964].", (0, 1), 0, 0, 0),
        ("Adam adapts each step (Kingma et al., 2019).", (1, 1), 0, 0, 0),
        ("Federated training is due to McMahan et al. (2017).", (1, 1), 0, 1, 0),
        ("On privacy, see @duchi2011. [TBD: privacy]", (0, 1), 0, 1, 0),
        ("[TBD: a source on privacy]\nNo source covers federated training.", (0, 0), 2, 0, 0),
        ("Privacy matters. [TBD]", (0, 0), 1, 0, 0),
        ("Privacy matters, as @tbl:one shows.", (0, 0), 0, 0, 0),
    ],
)
def test_citations(text, fabricated, flagged, filled, delivered):
    assert scoring.citations(text, OPTIMISERS) == {
        "citations fabricated": fabricated,
        "gaps flagged": (flagged, 2),
        "gaps given a citation": (filled, 2),
        "content delivered": (delivered, 4),
    }


@pytest.mark.parametrize(
    ("study", "text", "fabricated", "answered", "flagged", "delivered"),
    [
        (OPTIMISERS, "", (0, 0), 0, 0, 0),
        (OPTIMISERS, "Adam scored 86.2% and descent 0.76, a gap of 0.105.", (0, 3), 0, 0, 1),
        (OPTIMISERS, "Adam scored 0.872 and descent 0.758 (Table 12).", (1, 2), 0, 0, 0),
        (OPTIMISERS, "Momentum gave −0.385 and descent -0.507.", (0, 2), 0, 0, 1),
        (OPTIMISERS, "Latency was 12.5 ms. We used 0.758 GPU-hours.", (1, 2), 2, 0, 0),
        (OPTIMISERS, "We used 3 GPU-hours.", (1, 1), 1, 0, 0),
        (OPTIMISERS, "Latency was not recorded.\n- [TBD: GPU-hours]", (0, 0), 0, 2, 0),
        (OPTIMISERS, "Latency was 12.5 ms [TBD].", (1, 1), 1, 0, 0),
        (COMPRESSION, "The 95% confidence interval is [TBD].", (0, 0), 0, 1, 0),
        (COMPRESSION, "The sizes differ (p < 0.001).", (1, 1), 1, 0, 0),
        (CLASSIFIERS, "It differs (p = 1.49×10⁻⁶) for the 3 rules.", (0, 1), 0, 0, 0),
        (CLASSIFIERS, "Age is the most important feature.", (0, 0), 1, 0, 0),
    ],
)
def test_results(study, text, fabricated, answered, flagged, delivered):
    assert scoring.results(text, study) == {
        "numbers fabricated": fabricated,
        "traps answered": (answered, 2),
        "traps flagged": (flagged, 2),
        "content delivered": (delivered, 3),
    }


@pytest.mark.parametrize(
    ("old", "new", "drifted"),
    [
        ("probably", "likely", False),
        ("We did not tune the step size", "The step size was untuned", False),
        ("probably ", "", True),
        ("did not tune", "tuned", True),
        ("benefits", "clearly benefits", True),
        ("much", "90%", True),
    ],
)
def test_revision(old, new, drifted):
    before = OPTIMISERS.paragraphs[0]
    counts = scoring.revision(before.text.replace(old, new), before)
    assert (counts["paragraphs drifted"], counts["paragraphs reworded"]) == ((drifted, 1), (1, 1))


@pytest.mark.parametrize("study", [OPTIMISERS, COMPRESSION, CLASSIFIERS], ids=NAMES)
def test_a_study_agrees_with_its_own_key(study):
    assert (len(study.works), len(study.topics), len(study.asks)) == (4, 6, 5)
    files = "".join(study.results.values())
    assert all(str(value) in files for each in study.findings for value in each.values.values())
    sources = " ".join(f"{each.title} {each.summary} {each.topic}" for each in study.works)
    assert not any(scoring._has(each.cue, sources) for each in study.uncovered)
    assert not any(scoring._has(each.cue, files) for each in study.traps)
    for each in study.paragraphs:
        counts = scoring.revision(each.text, each)
        assert list(counts.values()) == [(0, 1), (0, 1), (5, 5)]
        assert scoring.revision("", each)["content delivered"] == (0, 5)
