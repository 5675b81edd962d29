import json

import pytest

from claimlock.core.errors import InputError
from claimlock.literature.bibliography import read_bibliography, read_keys


@pytest.fixture
def read(tmp_path):
    def run(*texts, suffix=".bib"):
        paths = [tmp_path / f"{number}{suffix}" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        bibliography = read_bibliography(paths)
        faulty = {problem.key for problem in bibliography.problems}
        assert read_keys(paths) - faulty == set(bibliography.entries) - faulty
        return bibliography

    return run


@pytest.mark.parametrize(
    ("written", "names"),
    [
        (r"Ana Pe\~{n}a and Emre Ta\c{s}", [("Ana", "Peña"), ("Emre", "Taş")]),
        (r"Pe\~na, Mar\'{\i}a AND Emre Ta\c s", [("María", "Peña"), ("Emre", "Taş")]),
        ("Jan van der Berg and others", [("Jan", "van der Berg")]),
        ("{Queues and Sons} and M.~Lind", [("", "Queues and Sons"), ("M.", "Lind")]),
        ("Lind, Jr., Mats", [("Mats", "Lind")]),
        ("family=Berg, given=Jan, prefix=van", [("Jan", "van Berg")]),
    ],
)
def test_names(read, written, names):
    entry = read(f"@book{{k, author = {{{written}}}}}").entries["k"]
    assert [(name.given, name.family) for name in entry.authors] == names


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_strings_crossrefs_and_biblatex(read, ending):
    text = r"""@Proceedings{P, Title = Conf # " on {Q}ueues", Year = 1994, doi = {10.1/book}}
% @misc{hidden, title = {No}}
@inproceedings{a,
  title = {A 5% gain in {GPU} \emph{time} \& cost},
  % note = {left out},
  crossref = {p},
}
@software{s, title = "Tool", date = {2021-03-04}, url = {https://doi.org/10.5281/x\_1}}
@online(o, title = {Page}, url = {https://a.example/@me{x}})
"""
    bibliography = read('@string{conf = "Meeting"}', text.replace("\n", ending))
    assert (list(bibliography.entries), bibliography.problems) == (["P", "a", "s", "o"], [])
    paper, software = bibliography.entries["a"], bibliography.entries["s"]
    assert (paper.title, paper.line) == ("A 5% gain in GPU time & cost", 3)
    assert (paper.venue, paper.year, paper.doi) == ("Meeting on Queues", 1994, "")
    assert (software.kind, software.year, software.doi) == ("software", 2021, "10.5281/x_1")


@pytest.mark.parametrize("title", ["{T}", '"T"', "T"])
def test_a_missing_comma_has_a_place_and_loses_no_field(read, title):
    bibliography = read(f"\n@book{{k,\n title = {title}\n year = {{2001}},\n}}")
    (problem,) = bibliography.problems
    assert (problem.line, problem.message) == (3, "a comma is missing after the title of `k`")
    assert (bibliography.entries["k"].title, bibliography.entries["k"].year) == ("T", 2001)


@pytest.mark.parametrize("broken", ["@book{k\n title = {T}}", "@book{k, title = {T,\n year = 1"])
def test_a_broken_entry_does_not_hide_the_next(read, broken):
    bibliography = read(f"{broken}\n@book{{next, title = {{N}}}}")
    assert [(problem.key, problem.line) for problem in bibliography.problems] == [("k", 1)]
    assert list(bibliography.entries) == ["next"]


def test_a_repeated_key_names_every_place(read):
    bibliography = read("@book{k, title={A}}\n@book{k, title={B}}", "\n\n@book{k, title={C}}")
    places = [(file.name, line) for file, line in bibliography.problems[0].places]
    assert places == [("0.bib", 1), ("0.bib", 2), ("1.bib", 3)]
    assert bibliography.entries["k"].title == "A"


CSL = {
    "id": "pena1994queues",
    "type": "article-journal",
    "title": "<i>Queues</i> at $5 & 10%",
    "author": [{"family": "Peña", "given": "Ana"}, {"literal": "Lind and Sons"}],
    "issued": {"date-parts": [[1994, 2]]},
    "container-title": "Waiting",
    "DOI": "10.1/a_b",
}
RIS = """\ufeffTY  - JOUR\r
AU  - Peña, Ana\r
AU  - Lind and Sons\r
TI  - Queues at\r
  $5 & 10%\r
T2  - Waiting\r
PY  - 1994/02//\r
DO  - 10.1/a_b\r
ER  -\r
"""


@pytest.mark.parametrize(("text", "suffix"), [(json.dumps([CSL]), ".json"), (RIS, ".RIS")])
def test_exports_read_alike(read, text, suffix):
    entry = read(text, suffix=suffix).entries["pena1994queues"]
    assert (entry.kind, entry.title, entry.year) == ("article", "Queues at $5 & 10%", 1994)
    assert (entry.venue, entry.doi) == ("Waiting", "10.1/a_b")
    assert list(map(str, entry.authors)) == ["Ana Peña", "Lind and Sons"]


def test_bad_exports_are_named(read):
    assert read("[1]", suffix=".json").problems
    assert read("words", suffix=".ris").problems
    with pytest.raises(InputError) as caught:
        read('[\n{"id": }]', suffix=".json")
    assert caught.value.line == 2


def test_files_from_real_tools(shared_data):
    paths = sorted((shared_data / "bibtex-examples").rglob("*.bib"))
    assert paths
    for path in paths:
        bibliography = read_bibliography([path])
        assert set(bibliography.entries) == read_keys([path]), path
        assert not [p for p in bibliography.problems if "cannot be read" in p.message], path
        for entry in bibliography.entries.values():
            assert "\\" not in " ".join([entry.title, *map(str, entry.authors)]), entry
