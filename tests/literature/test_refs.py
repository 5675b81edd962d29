"""`refs verify`, `refs add`, and what `check` makes of the stored records."""

import codecs
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claimlock.literature.bibliography import read_bibliography
from claimlock.literature.compare.words import squeezed
from claimlock.literature.entries import entry_fields, entry_text
from claimlock.literature.index import build_index
from claimlock.literature.names import Name
from claimlock.literature.records import Record


def work(doi="10.1000/q", family="Okafor", given="Chidi", year=1994, **more):
    return {
        "DOI": doi,
        "type": "journal-article",
        "title": ["A Primer on Queues"],
        "author": [{"family": family, "given": given}],
        "container-title": ["Queueing Systems"],
        "issued": {"date-parts": [[year]]},
        **more,
    }


LIND = work("10.1000/l", "Lind", "Eva", 2011)
RETRACTED = {"updated-by": [{"type": "retraction", "DOI": "10.1000/notice"}]}
ENTRY = """@article{okafor,
  author  = "Chidi Okafor",
  title   = {A Primer on Queues},
  journal = {Queueing Syst.},
  year    = 1994
}
"""
WITH_DOI = ENTRY.replace("  year", "  doi = {10.1000/q},\n  year")
WATCH = (
    "Title,Author,Journal,OriginalPaperDate,OriginalPaperDOI,RetractionNature,RetractionDate\n"
    "A Primer on Queues,Chidi Okafor,Queueing Systems,3/1/1994 0:00,10.1000/Q,Retraction,1/2/2001\n"
)


@pytest.fixture
def verify(run):
    def command(text, *words, name="refs.bib"):
        if text:
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        code, report = run("refs", "verify", name, *words, "--format", "json")
        return code, report["references"][0]

    return command


@pytest.fixture
def listed(server):
    def serve(*works):
        server.routes.clear()
        server.answer("/crossref/works", {"message": {"items": works}})
        server.answer("/crossref/works/", "Resource not found.", 404)
        for each in works:
            server.answer(f"/crossref/works/{each['DOI']}", {"message": each})

    return serve


@pytest.fixture
def index(tmp_path):
    (tmp_path / "library.bib").write_text(WITH_DOI.replace("Okafor", "Okaför"), encoding="utf-8")
    build_index(tmp_path / "index", [tmp_path / "library.bib"])
    return "--index", tmp_path / "index", "--offline"


def test_the_second_hit_may_be_the_work(verify, listed, server):
    listed(LIND, work())
    code, found = verify(ENTRY)
    assert (code, found["status"], found["record"]["doi"]) == (0, "verified", "10.1000/q")
    assert len(server.requests) == 1
    assert [path.name for path in Path().iterdir()] == ["refs.bib"]


def test_only_title_author_and_identifiers_leave_the_machine(verify, server):
    code, found = verify(
        WITH_DOI.replace("  year", "  note = {private}, abstract = {private}, year")
    )
    assert (code, found["status"]) == (1, "not_found")
    assert "does not exist" in found["problems"][0]["message"]
    assert len(server.requests) > 5
    assert "private" not in repr(server.requests)


@pytest.mark.parametrize(("body", "status"), [("slow down", 429), ("<html>robot?</html>", 200)])
def test_an_outage_goes_to_the_next_source_and_accuses_nobody(verify, server, body, status):
    server.answer("/crossref/", body, status)
    code, found = verify(ENTRY)
    assert (code, found["status"]) == (0, "not_checked")
    assert "Crossref" in found["notes"][-1]
    assert server.asked("openalex")
    assert verify("", "--strict")[0] == 1


def test_a_doi_of_another_agency_is_not_accused(verify, server):
    server.answer("/doi/", {"responseCode": 1, "handle": "10.1000/q"})
    assert verify(WITH_DOI)[1]["status"] == "not_checked"


def test_a_real_preprint_entered_as_a_conference_paper(verify, real):
    real("/arxiv/", "arxiv/*1605.08386*")
    entry = """@inproceedings{k, title = {Heat-bath random walks with {M}arkov bases},
      author = {Caprice Stanley and Tobias Windisch}, booktitle = {ICML},
      pages = {1--9}, year = 2016}"""
    assert [each["field"] for each in verify(entry)[1]["problems"]] == ["venue"]
    assert verify("", "--fix")[1]["status"] == "verified"
    mended = read_bibliography([Path("refs.bib")]).entries["k"]
    assert (mended.kind, mended.fields["eprint"]) == ("misc", "1605.08386")
    assert not mended.fields.keys() & {"booktitle", "pages"}


def test_a_work_found_in_the_index_is_still_asked_about_retraction(verify, listed, index):
    listed(work(**RETRACTED))
    assert verify(ENTRY, *index)[1]["status"] == "verified"
    assert verify(ENTRY, *index[:2])[1]["status"] == "retracted"


def test_offline_asks_nothing_and_absence_is_not_checked(verify, index, server):
    code, found = verify(ENTRY.replace("A Primer on Queues", "Tides of Mars"), *index)
    assert (code, found["status"], server.requests) == (0, "not_checked", [])


@pytest.mark.parametrize(
    "encode",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("cp1252"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    ],
)
def test_a_fix_leaves_every_other_byte_alone(verify, index, encode):
    right = f"% café\n{ENTRY}\n@misc{{other, title = {{Tides}}, year = 1995}}"
    wrong = right.replace("1994", "1995")
    assert verify(encode(wrong), *index)[1]["fix"] == {"year": "1994"}
    assert Path("refs.bib").read_bytes() == encode(wrong)
    assert verify("", *index, "--fix")[1]["status"] == "verified"
    assert Path("refs.bib").read_bytes() == encode(right.replace("1994", "{1994}"))


def test_the_diff_keeps_an_ascii_file_ascii(run, index):
    Path("refs.bib").write_text(ENTRY.replace("Chidi", "Chloe"))
    code, diff = run("refs", "verify", "refs.bib", *index, "--format", "diff")
    assert code == 1
    assert '-  author  = "Chloe Okafor",\n+  author  = {Okaf{\\"o}r, Chidi},\n' in diff


@pytest.mark.parametrize(
    "entry",
    [
        "@inproceedings{k,title={A Primer on Queues},author={Okafor},year=1994,booktitle={ICML}}",
        "@inproceedings{k, booktitle={ICML},\n title={A Primer on Queues}\n ,author={C. Okafor}\n}",
        "@article{k,\n % my note\n journal={Nature},\n title={A Primer on Queues}, date={1994},\n"
        " author={C. Okafor}, doi={10.1000/x}, url={https://doi.org/10.1000/X},\n}",
    ],
)
def test_fixes_work_in_any_layout(verify, listed, entry):
    listed(work())
    assert verify(entry)[1]["status"] == "miscited"
    code, found = verify("", "--fix")
    assert (code, found["status"]) == (0, "verified")
    assert "10.1000/x" not in Path("refs.bib").read_text().lower()


def test_no_fix_turns_an_entry_into_another_work(verify, listed):
    listed(work(family="Lind", title=["Tides of Mars"]))
    found = verify(WITH_DOI, "--fix")[1]
    assert (found["status"], found["fix"]) == ("miscited", None)
    assert Path("refs.bib").read_text() == WITH_DOI


def test_an_export_gets_a_diff_and_is_not_rewritten(run, index):
    ris = "TY  - JOUR\nTI\xa0\xa0– A Primer on Queues\nAU  - Okafor, C.\nPY  - 1999\nER  - \n"
    Path("refs.ris").write_text(ris)
    code, text = run("refs", "verify", "refs.ris", *index, "--fix")
    assert (code, Path("refs.ris").read_text()) == (1, ris)
    assert "-year = {1999}\n+year = {1994}" in text


@pytest.mark.parametrize(
    "table",
    [
        WATCH,
        "Retraction Watch\r\n\r\n" + WATCH.replace(",", ";").replace("\n", "\r\n\r\n").upper(),
    ],
)
@pytest.mark.parametrize("entry", [ENTRY, WITH_DOI])
def test_retraction_watch_alone_finds_a_retraction(verify, table, entry):
    Path("watch.csv").write_text(table, newline="")
    code, found = verify(entry, "--offline", "--retractions", "watch.csv")
    assert (code, found["status"]) == (1, "retracted")


def test_retraction_watch_accuses_no_namesake_and_no_corrected_work(verify, index):
    Path("watch.csv").write_text(WATCH.replace("Chidi Okafor", "Eva Lind").replace("/Q", "/l"))
    assert verify(ENTRY, *index, "--retractions", "watch.csv")[1]["status"] == "verified"
    Path("watch.csv").write_text(WATCH.replace(",Retraction,", ",Correction,"))
    found = verify(ENTRY, *index, "--retractions", "watch.csv")[1]
    assert (found["status"], found["notes"]) == ("verified", ["it has a notice of correction"])


def test_the_real_retraction_watch_format(verify, shared_data):
    entry = "@article{k, title = {The feature recognition of motor noise},"
    entry += " doi = {10.1155/2022/9172719}}"
    table = shared_data / "retractions-sample" / "retractions.csv"
    assert verify(entry, "--offline", "--retractions", table)[1]["status"] == "retracted"


@pytest.mark.parametrize(
    ("files", "words", "says"),
    [
        ({"refs.bib": "just words"}, [], "holds no reference"),
        (
            {"refs.bib": ENTRY, "w.csv": "a,b\n1,2\n"},
            ["--retractions", "w.csv"],
            "OriginalPaperDOI",
        ),
        ({"refs.bib": ENTRY}, ["--index", "nowhere"], "no index"),
        ({"refs.bib": ENTRY}, ["--entry", "lind"], "no entry `lind`"),
        ({"refs.bib": ENTRY, "claimlock.toml": 'literature.services = ["x"]'}, [], "may name"),
        ({"refs.bib": ENTRY, ".claimlock/references.toml": "format = 9"}, [], "format 9"),
        ({"refs.bib": ENTRY, ".claimlock/references.toml": "format=1\nrecord=[1]"}, [], "damaged"),
    ],
)
def test_bad_input_is_named(run, files, words, says):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    code, text = run("refs", "verify", "refs.bib", "--offline", *words)
    assert code == 2
    assert says in text


@pytest.fixture
def check(run):
    Path("claimlock.toml").write_text('manuscript = "paper.md"')
    Path("paper.md").write_text("---\nbibliography: refs.bib\n---\n\nQueues grow [@okafor].\n")

    def command():
        report = run("check", "--format", "json")[1]
        return [each["rule"] for each in report["findings"]], json.dumps(report["not_checked"])

    return command


def test_check_judges_the_entry_as_it_now_reads(check, verify, listed, server):
    wrong = ENTRY.replace("Chidi", "Chloe")
    Path("refs.bib").write_text(wrong)
    assert check() == ([], "[]")
    listed(work())
    verify("")
    server.requests.clear()
    assert check() == (["miscited-reference"], "[]")
    Path("refs.bib").write_text(ENTRY)
    assert check() == ([], "[]")
    Path("refs.bib").write_text(ENTRY.replace("A Primer on Queues", "Tides of Mars"))
    rules, not_checked = check()
    assert (rules, server.requests) == ([], [])
    assert "no stored record confirms okafor" in not_checked


def test_not_found_holds_only_for_the_words_that_were_looked_up(check, verify):
    verify(ENTRY)
    assert check()[0] == ["nonexistent-reference"]
    assert verify("", "--offline")[1]["status"] == "not_found"
    Path("refs.bib").write_text(ENTRY.replace("Primer", "Note"))
    assert check()[0] == []


def test_an_outage_does_not_erase_a_stored_retraction(
    check, verify, listed, server, monkeypatch, tmp_path
):
    listed(work(**RETRACTED))
    verify(WITH_DOI)
    server.routes.clear()
    server.answer("/", "", 503)
    monkeypatch.setenv("CLAIMLOCK_CACHE", str(tmp_path / "empty"))
    assert verify("")[1]["status"] == "retracted"
    assert check()[0] == ["retracted-reference"]


def test_an_edit_is_judged_against_the_index_afresh(check, verify, tmp_path):
    preprint = ENTRY.replace("Queueing Syst.", "arXiv preprint arXiv:2101.00001")
    (tmp_path / "library.bib").write_text(preprint)
    build_index(tmp_path / "index", [tmp_path / "library.bib"])
    index = "--index", tmp_path / "index", "--offline"
    assert verify(preprint, *index)[1]["status"] == "verified"
    Path("refs.bib").write_text(ENTRY)
    assert check()[0] == []
    assert verify("", *index)[1]["status"] == "miscited"
    assert check()[0] == ["miscited-reference"]


def test_check_reads_a_thebibliography(run, verify, index):
    Path("claimlock.toml").write_text('manuscript = "main.tex"')
    paper = r"""\documentclass{article}\begin{document}Queues grow \cite{k}.
    \begin{thebibliography}{9}\bibitem{k} C. Okafor. \newblock A primer on queues.
    \newblock {\em Queueing Systems}, 3(1):1--9, 1999.\end{thebibliography}\end{document}"""
    assert verify(paper, *index, name="main.tex")[1]["status"] == "miscited"
    assert "the year is 1994, not 1999" in run("check")[1]


@pytest.mark.parametrize(
    ("path", "reply", "typed", "key"),
    [
        ("/crossref/works/", "crossref/*3448016*", "10.1145/3448016.3452841", "pandey2021vector"),
        ("/crossref/works/", "crossref/*587366*", "10.1101/2024.04.01.587366", "herger2024high"),
        ("/crossref/works/", "crossref/*108348843*", "10.1017/9781108348843", "leung2019politics"),
        ("/datacite/dois/", "datacite/*48440*", "10.5281/zenodo.48440", "garza2016analysis"),
        ("/arxiv/", "arxiv/*1605.08386*", "arXiv:1605.08386v1", "stanley2016heat"),
        ("/pubmed/efetch", "pubmed/*35649368*", "PMID:35649368", "li2022fatty"),
    ],
)
def test_what_is_added_verifies(run, verify, real, server, path, reply, typed, key):
    real(path, reply)
    server.answer("/doi/", "", 503)
    assert run("refs", "add", typed, "--format", "json")[1]["key"] == key
    assert verify("", name="sources.bib")[1]["status"] == "verified"
    assert run("refs", "add", typed, "--format", "json")[1]["added"] is False


def test_adding_by_title_asks_which_of_two_works(run, listed):
    listed(LIND, work())
    Path("sources.bib").write_bytes(b"@misc{okafor1994primer, title={Tides}}\r\n")
    code, text = run("refs", "add", "a primer on queues")
    assert code == 2
    assert "Eva Lind" in text
    assert run("refs", "add", "a primer on queues", "--author", "okafor")[0] == 0
    assert (
        Path("sources.bib")
        .read_bytes()
        .startswith(
            b"@misc{okafor1994primer, title={Tides}}\r\n\r\n@article{okafor1994primer-2,\r\n"
        )
    )


@pytest.mark.parametrize(
    ("typed", "says"),
    [("10.1000/x", "no record"), ("A Primer on Quays", "nearest"), ("10.1000/q", "retracted")],
)
def test_nothing_is_added_without_a_sound_record(run, listed, typed, says):
    listed(work(**RETRACTED))
    code, text = run("refs", "add", typed)
    assert (code, Path("sources.bib").exists()) == (1, False)
    assert says in text


@pytest.mark.parametrize("indexed", [1, 2])
def test_a_sequel_by_other_authors_is_added_as_another_work(run, indexed):
    entry = "@article{{{0}, author={{Ada {0}}}, title={{{1}}}, journal={{Queues}}, year={{{2}}}}}\n"
    title = "Waiting Times in Networks of Queues"
    works = [entry.format("Lind", f"Improved {title}", 2011), entry.format("Okafor", title, 1994)]
    Path("library.bib").write_text("".join(works[:indexed]))
    Path("sources.bib").write_text(works[1])
    build_index(Path("index"), [Path("library.bib")])
    command = "refs", "add", f"Improved {title}", "--offline", "--index", "index"
    assert [run(*command, "--format", "json")[1]["added"] for _ in "12"] == [True, False]


def test_adding_from_the_index_stores_the_record(run, verify, index):
    Path("claimlock.toml").touch()
    assert run("refs", "add", "10.1000/q", *index)[0] == 0
    assert verify("", "--offline", name="sources.bib")[1]["status"] == "verified"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.text('ab {}\\%$#@,="\n^~_', min_size=1).map("x{}y".format))
def test_a_records_text_stays_text(tmp_path, text):
    record = Record("crossref", "1", text, (Name(text), Name("Lind", text)), url="http://" + text)
    (tmp_path / "a.bib").write_text(entry_text("k", "misc", entry_fields(record)))
    bibliography = read_bibliography([tmp_path / "a.bib"])
    assert (list(bibliography.entries), bibliography.problems) == (["k"], [])
    entry = bibliography.entries["k"]
    assert (squeezed(entry.title), len(entry.authors)) == (squeezed(text), 2)
