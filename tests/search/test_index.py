import gzip
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claimlock.core import limits
from claimlock.literature.index import build_index, open_index, store
from claimlock.literature.index.build import building
from claimlock.literature.index.layouts import entry_of
from claimlock.literature.index.works import document_of, record_of
from claimlock.literature.model import Entry

TITLE = "Queues & Peña's 5% Rule"
BIBTEX = r"@article{q, title={Queues \& Pe\~{n}a's 5\% Rule}, author={Pe\~{n}a, Ana and Per Lind},"
BIBTEX += "\n year=2021, doi={10.5555/q}}\n"
CSL = {
    "id": "q",
    "type": "article-journal",
    "title": TITLE,
    "author": [{"family": "Peña", "given": "Ana"}, {"family": "Lind", "given": "Per"}],
    "issued": {"date-parts": [[2021, 3]]},
    "DOI": "10.5555/q",
}
FLAT = {"title": TITLE, "year": 2021, "doi": "https://doi.org/10.5555/Q", "abstract": None}
NAMED = FLAT | {"authors": [{"first": "Ana", "last": "Peña"}, {"first": "Per", "last": "Lind"}]}
ARXIV = {
    "id": "2103.00001",
    "title": "Queues \\& Pe\\~na's\n  5\\% Rule",
    "doi": "10.5555/q",
    "versions": [{"version": "v1", "created": "Sun, 14 Mar 2021 19:18:42 GMT"}],
    "update_date": "2024-01-01",
    "authors_parsed": [["Peña", "Ana", ""], ["Lind", "Per", ""]],
}


def line(work):
    return json.dumps(work, ensure_ascii=False) + "\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.bib", BIBTEX),
        ("a.bib.gz", gzip.compress(BIBTEX.encode())),
        ("a.json", json.dumps([CSL], indent=1)),
        ("a.json", json.dumps({"items": [CSL]})),
        ("a.JSON.GZ", gzip.compress(json.dumps([CSL]).encode())),
        ("a.jsonl", line(CSL)),
        ("a.jsonl", "\ufeff\r\n" + line(NAMED).replace("\n", "\r\n\r\n")),
        ("a.jsonl", line(NAMED).encode("utf-16")),
        ("a.jsonl", line(FLAT | {"authors": ["Ana Peña", "Lind, Per"]})),
        ("a.jsonl", line(FLAT | {"Authors": "Ana Peña, Per Lind"})),
        ("a.jsonl", line(FLAT | {"authors": "Peña, Ana; Lind, Per"})),
        ("a.jsonl.gz", gzip.compress(line(FLAT | {"author": "Ana Peña and Per Lind"}).encode())),
        ("arxiv-metadata-oai-snapshot.json", line(ARXIV)),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_every_layout_gives_the_same_record(desk, name, content):
    build_index(desk.root / "index", [desk.write(name, content)])
    (record,) = open_index(desk.root / "index").by_doi("10.5555/Q")
    assert (record.title, record.year) == (TITLE, 2021)
    assert [(n.given, n.family) for n in record.authors] == [("Ana", "Peña"), ("Per", "Lind")]


def test_an_arxiv_work_is_dated_by_its_first_version(desk):
    (record,) = open_index(desk.index([ARXIV])).by_arxiv("2103.00001")
    assert (record.date, record.kind) == ("2021-03-14", "preprint")


def test_a_title_with_a_changed_word_finds_the_real_one(desk):
    index = open_index(desk.index())
    assert index.by_title("Unstable Pruning of Bayesian Networks")[0].id == "pena"
    assert index.by_title("gates for cheap classifiers.")[0].id == "okafor"
    assert index.by_title("Networks of Beetles in Old Forests") == index.by_title("?") == []


def test_a_pdf_is_searched_but_is_no_record(desk):
    desk.pdf("pdfs/x.pdf", "A Primer on Queues", "doi:10.5555/q", "Balking customers leave.")
    desk.write("pdfs/broken.pdf", "not a PDF")
    assert desk.run("index", "build", "index", "pdfs") == 0
    assert "broken.pdf" in desk.err
    (hit,) = desk.json("search", "balking", "--index", "index")["results"]
    assert hit["title"] == "A Primer on Queues"
    index = open_index(desk.root / "index")
    assert index.by_doi("10.5555/q") == index.by_title("A Primer on Queues") == []


@pytest.mark.parametrize("manifest_lost", [False, True])
def test_an_interrupted_build_goes_on_and_repeats_nothing(desk, monkeypatch, manifest_lost):
    monkeypatch.setattr(limits, "MANUSCRIPT_BYTES", 300)  # so that the file is streamed
    dump = desk.dump(works=[{"title": f"Work {n}", "doi": f"10.5555/{n}"} for n in range(50)])
    folder, manifests = desk.root / "index", []

    def stop(path, read):
        manifests.append((folder / store.MANIFEST).read_bytes())
        if read == 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_index(folder, [dump], stop, step=10)
    if manifest_lost:
        (folder / store.MANIFEST).write_bytes(manifests[0])
    monkeypatch.undo()
    skipped = desk.json("search", "work", "--index", str(folder))["not_checked"]
    assert [each["reason"] for each in skipped] == ["the index is incomplete"]
    built = build_index(folder, [dump])
    assert (built.added, built.total) == (40 if manifest_lost else 30, 50)
    assert all(len(open_index(folder).by_doi(f"10.5555/{n}")) == 1 for n in range(50))


def test_a_changed_file_is_replaced_and_others_stay(desk, works):
    folder = desk.index()
    other = desk.write("b.bib", BIBTEX)
    assert build_index(folder, [other, desk.root / "works.jsonl"]).added == 1
    assert build_index(folder, [desk.dump(works=works[1:2])]).total == 2
    assert open_index(folder).by_doi("10.5555/gates") == []


def test_bad_lines_are_named_and_the_rest_is_kept(desk):
    desk.write("a.jsonl", line(NAMED) + '{"title": \n[1]\n{"year": 1}\n' + line(CSL))
    assert desk.run("index", "build", "index", "a.jsonl") == 0
    assert all(f"a.jsonl:{number}:" in desk.err for number in (2, 3, 4))
    assert "2 works" in desk.out


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.csv", "title,year\nA,2020\n", "holds no works"),
        ("a.jsonl", "", "holds no works"),
        ("a.json", "[{]", "not valid JSON"),
        ("a.jsonl.gz", gzip.compress(line(CSL).encode())[:-12], "cannot read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_gives_nothing_is_an_error_each_time(desk, name, content, said):
    desk.write(name, content)
    for _ in range(2):
        assert desk.run("index", "build", "index", name) == 2
        assert said in desk.err


def test_an_absent_newer_or_busy_index_is_refused(desk):
    assert desk.run("search", "x", "--index", "index") == 2
    assert "no index here" in desk.err
    folder = desk.index()
    with building(folder):
        assert desk.run("index", "build", "index", "works.jsonl") == 2
    assert "another command" in desk.err
    (folder / store.MANIFEST).write_text('{"format": 99}')
    assert desk.run("search", "x", "--index", "index") == 2
    assert "upgrade" in desk.err


VALUES = st.recursive(
    st.none() | st.integers() | st.text(st.characters(), max_size=12),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["family", "last", "created", "date-parts"]), inner)
    ),
    max_leaves=4,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.sampled_from([*CSL, *NAMED, *ARXIV, "date", "month"]), VALUES))
def test_any_json_object_is_a_work_or_a_problem(tmp_path, item):
    read = entry_of(item, tmp_path / "a.jsonl", 7)
    assert read.line == 7
    if isinstance(read, Entry):
        assert document_of(read, 1)["number"] == [1]
        assert record_of(read).id
