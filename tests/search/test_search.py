import subprocess
import sys

import numpy as np
import pytest

from claimlock.core.errors import InputError
from claimlock.literature import encoders
from claimlock.literature.index import vectors
from claimlock.literature.names import Name
from claimlock.literature.records import Record
from claimlock.literature.search.fusion import Ranking, fuse

INDEX = ("--index", "index")


def test_words_are_stemmed_and_have_no_syntax(desk):
    desk.index()
    assert desk.found("noisy labels", *INDEX) == ["nyberg"]
    assert desk.found('title:("gate* AND -[cheap', *INDEX) == ["okafor"]
    assert desk.found("Peña", *INDEX) == desk.found("bayesian", *INDEX) == ["pena"]


def test_a_batch_lists_each_work_once_with_its_queries(desk):
    desk.index()
    desk.write("queries.txt", "\ufefflabel noise\r\n\r\nwrong weights\r\n")
    hits = desk.json("search", "gates", "--queries", "queries.txt", "--limit", "1", *INDEX)
    assert {h["id"]: [by["query"] for by in h["found_by"]] for h in hits["results"]} == {
        "nyberg": ["label noise", "wrong weights"],
        "okafor": ["gates"],
    }


@pytest.mark.parametrize(
    ("until", "expected"),
    [("2021", {"pena", "nyberg"}), ("2021-03", {"pena"}), ("2021/3/13", set())],
)
def test_the_cutoff_admits_only_what_is_known_to_be_earlier(desk, until, expected):
    desk.index()
    assert set(desk.found("pruning", "--until", until, *INDEX)) == expected


def test_the_projects_cutoff_holds_on_every_path(desk, site, openalex):
    desk.index()
    desk.write("claimlock.toml", "[search]\nuntil = 2021-06-30\nservices = ['OpenAlex']\n")
    early, late = openalex("W1", "Early", "2020-01-01"), openalex("W2", "Late", "2021-07-01")
    site.replies |= {"/works/": early, "/works?": {"results": [late, early]}}
    assert set(desk.found("pruning", "--until", "2030", *INDEX)) == {"pena", "W1"}
    assert "to_publication_date:2021-06-30" in site.asked[0]
    assert "nyberg" not in (like := desk.found("--related", "pena", *INDEX))
    assert "W2" not in like
    assert any("cites:W1" in path for path in site.asked)
    for way in (["--related", "nyberg"], ["--in", "nyberg", "noise"]):
        assert desk.run("search", *way, *INDEX) == 2
        assert "not known to have appeared by 2021-06-30" in desk.err


def test_related_works_leave_out_the_work_itself(desk):
    desk.index()
    for name in ("pena", "arXiv:2103.00001", "stable pruning of bayesian networks"):
        assert desk.found("--related", name, *INDEX) == ["nyberg", "undated"]


def test_no_service_is_asked_unless_it_is_turned_on(desk, site):
    desk.index()
    desk.found("gates", *INDEX)
    desk.json("search", "--in", "pena", "pruning", *INDEX)
    desk.write("claimlock.toml", "[search]\nservices = ['openalex']\n")
    desk.found("gates", "--offline", *INDEX)
    assert site.asked == []


def test_a_service_and_an_index_are_merged(desk, site, openalex):
    desk.index()
    copy = openalex("W1", "Gates!", "2019-05-01", "10.5555/gates", is_retracted=True)
    site.replies["/openalex/"] = {"results": [openalex("W2", "Other Gates", "2020-01-01"), copy]}
    reply = desk.json("search", "gates", "--service", "openalex", "--service", "crossref", *INDEX)
    first, second = reply["results"]
    assert [by["origin"] for by in first["found_by"]] == ["index", "openalex"]
    assert (first["retracted"], second["id"]) == (True, "W2")
    assert [each["reason"] for each in reply["not_checked"]] == ["Crossref answered 500"]


def test_an_outage_is_not_an_empty_result(desk):
    reply = desk.json("search", "gates", "--online", code=1)
    assert len(reply["not_checked"]) == 4


def test_versions_merge_and_namesakes_do_not():
    def work(title, family, **more):
        return Record("s", title=title, authors=(Name(family),), **more)

    records = [
        work("A Primer on Queues", "Okafor", kind="preprint", arxiv="2101.00001", abstract="Text"),
        work("A primer on queues.", "Okafor", kind="article", doi="10.5555/a"),
        work("A Primer on Queues", "Lind"),
        work("Editorial", "Lind", doi="10.5555/b"),
        work("Editorial", "Lind", doi="10.5555/c"),
    ]
    hits = fuse([Ranking("q", "s", records)])
    assert [len(hit.versions) for hit in hits] == [2, 1, 1, 1]
    assert (hits[0].record.kind, hits[0].record.abstract) == ("article", "Text")


def test_the_projects_own_sources_are_searched_as_they_are_now(desk):
    desk.write("sources.bib", "@misc{a, title={Balking in Queues}}")
    pdf = desk.pdf("sources/b.pdf", "A Primer on Queues", "Balking customers leave.")
    assert set(desk.found("balking")) == {"a", "b"}
    pdf.unlink()
    assert desk.found("balking") == ["a"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["gates"], "nowhere to search"),
        (["  ", "--online"], "nothing to search for"),
        (["gates", "--service", "bing"], "no service `bing`"),
        (["gates", "--until", "03/04/2021"], "year first"),
        (["gates", "--until", "2021-02-30"], "not a date"),
    ],
)
def test_bad_usage_names_its_cause(desk, words, said):
    assert desk.run("search", *words) == 2
    assert said in desk.err


@pytest.fixture
def toy_embedder(monkeypatch):
    """Knows that trimming is pruning, which BM25 does not."""
    for module in ("onnxruntime", "usearch"):
        pytest.importorskip(module, reason="the embeddings extra is not installed")
    seen = []

    def embed(texts):
        seen.extend(texts)
        prunes = [float("prun" in text.lower() or "trim" in text) for text in texts]
        return np.array([[each, 1 - each, 0.1] for each in prunes], np.float32)

    monkeypatch.setattr(vectors, "embedder", lambda name: embed)
    return seen


def test_embeddings_are_fused_cut_off_and_kept_up_to_date(desk, works, toy_embedder):
    desk.index()
    assert desk.run("search", "trimming", "--method", "embeddings", *INDEX) == 2
    assert desk.run("index", "build", "index", "works.jsonl", "--embeddings") == 0
    assert desk.found("trimming", "--method", "bm25", *INDEX) == []
    assert desk.found("trimming noise", *INDEX)[0] == "nyberg"
    early = ("--method", "embeddings", "--limit", "1", *INDEX)
    assert desk.found("trimming", "--until", "2020", *early) == ["okafor"]
    toy_embedder.clear()
    desk.dump("more.jsonl", [{"key": "new", "title": "Hedges"}])
    assert desk.run("index", "build", "index", "more.jsonl") == 0
    assert toy_embedder == ["Hedges. "]
    desk.index(works[:1])
    assert set(desk.found("trimming", *INDEX)) == {"okafor", "new"}


def test_without_the_extra_bm25_works_and_says_so(desk, toy_embedder, monkeypatch):
    assert desk.run("index", "build", "index", str(desk.dump()), "--embeddings") == 0
    monkeypatch.setitem(sys.modules, "usearch.index", None)
    reply = desk.json("search", "gates", *INDEX)
    assert [each["id"] for each in reply["results"]] == ["okafor"]
    assert "BM25 alone" in reply["not_checked"][0]["reason"]


def test_the_real_embedder_ranks_by_meaning(desk):
    try:
        encoders.embedder()
    except InputError as error:
        pytest.skip(error.message)
    assert desk.run("index", "build", "index", str(desk.dump()), "--embeddings") == 0
    assert desk.found("mislabelled data", "--method", "bm25", *INDEX) == []
    # In a process of its own, since the order in which the engines are loaded matters.
    command = [sys.executable, "-m", "claimlock", "search", "mislabelled data", *INDEX]
    listed = subprocess.run(command, capture_output=True, check=True).stdout
    assert b"1. Pruning Networks under Label Noise" in listed
    with pytest.raises(InputError, match="no entailment model"):
        encoders.entailer(encoders.DEFAULT_EMBEDDER)
