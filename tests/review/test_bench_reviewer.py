import json

import pytest

from claimlock.operations.bench_reviewer import bench_reviewer
from claimlock.operations.reviewed_papers import read_reviewed

VERDICTS = {"poor": "reject", "fair": "approve-with-reservations", "good": "approve"}


@pytest.fixture
def data(folder):
    def row(title, verdict):
        nodes = [("article-title", title), ("p", "We trained it with a single seed.")]
        said = [("Weakness", "One run cannot show any spread."), ("Todo", "Enlarge the legend.")]
        review = {
            "recommendation": verdict,
            "sentences": [{"label": a, "text": b} for a, b in said],
        }
        versions = {"v1": {"nodes": [{"ntype": a, "content": b} for a, b in nodes]}}
        return json.dumps({"paper_id": title, "versions": versions, "reviews": [review]})

    path = folder.root / "papers.jsonl"
    path.write_text("\n".join(row(*each) for each in VERDICTS.items()))
    return path


@pytest.mark.parametrize(
    ("scores", "spearman", "agreement"),
    [((1, 7, 10), 1, 1), ((10, 4, 1), -1, 0), ((7, 7, 7), None, 2 / 3)],
)
def test_scores_are_held_against_peoples(folder, data, scores, spearman, agreement):
    given = dict(zip(VERDICTS, scores, strict=True))
    folder.says = {"verdict": lambda prompt: {"overall": given[prompt.task.inputs["title"]]}}
    measured = bench_reviewer(data, folder.runner())
    assert measured["spearman"] == pytest.approx(spearman)
    assert measured["decisions"]["agreement"] == pytest.approx(agreement)
    assert not any("legend" in each.user for each in folder.prompts)


def test_overlap_fabrication_and_unscored_papers_are_counted(folder, data):
    folder.says = {
        "outline": {"method": "", "evaluation": ""},
        "methodology": {"weaknesses": [folder.weakness(), folder.weakness("words of no paper")]},
        "verdict": "no idea",
        "overlap": {"pairs": [{"first": "a0", "second": each} for each in ("b0", "b1")]},
    }
    measured = bench_reviewer(data, folder.runner(), folder.runner("judge"))
    assert (measured["unscored"], measured["decisions"]["agreement"]) == (3, None)
    assert [measured["overlap_by_words"][each] for each in ("precision", "recall")] == [1, 0.5]
    assert measured["overlap_by_judge"]["recall"] == 1
    assert measured["fabrication"] == {"statements": 9, "rate": 1 / 3, "quote": 3}


def test_the_order_is_random_and_a_judges_bias_shows(folder, data):
    def compare(prompt):
        fair = "first" if "legend" in prompt.task.inputs["first"] else "second"
        return {"accuracy": fair, "depth": "first", "constructive_value": "tie"}

    folder.says = {"comparison": compare}
    runs = [
        bench_reviewer(data, folder.runner(), folder.runner("judge"), seed=seed)["side_by_side"]
        for seed in range(3)
    ]
    assert all(each["accuracy"] == {"model": 0, "human": 3, "tie": 0} for each in runs)
    assert 0 < sum(each["depth"]["model"] for each in runs) < 9


def test_bad_data_and_no_model_are_refused(folder, data):
    assert "needs a model" in folder.json("bench", "reviewer", data, code=2)["error"]["message"]
    data.write_text(data.read_text() + '\n{"paper_id": 4}')
    error = folder.json("bench", "reviewer", data, "--model", "assistant", code=2)["error"]
    assert (error["file"], error["line"]) == ("papers.jsonl", 4)


def test_the_public_corpus_is_read_without_its_mark_up(shared_data):
    papers = read_reviewed(shared_data / "f1000rd")
    assert (len(papers), sum(len(each.issues) for each in papers)) == (17, 200)
    assert not any("xmlns:" in each.text for each in papers)
