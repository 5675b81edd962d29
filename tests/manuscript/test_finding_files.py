import io
import zipfile

import pytest

from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.manuscript.read import read_paper


def document(body, kind="article"):
    return f"\\documentclass{{{kind}}}\n\\begin{{document}}{body}\\end{{document}}"


def packed(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


PROJECT = {
    "src/queues.tex": document(r"\input{a}\includegraphics{f}\cite{k}\bibliography{r}"),
    "src/a.tex": "It is 1.5.",
    "src/f.png": "",
    "src/r.bib": "@book{k,}",
    "src/supplement.tex": document("More."),
    "src/plot.tex": document("", "standalone"),
    "README.md": "Hello.",
}


def test_a_zip_is_read_in_place(read, tmp_path):
    paper = read("p.zip", packed(PROJECT))
    assert paper.place("1.5") == ("a.tex", 1, 7, "")
    assert paper.paper.cite_keys == {"k"}
    assert paper.paper.figures[0].path
    assert [path.name for path in tmp_path.iterdir()] == ["p.zip"]
    assert read_paper(tmp_path / "p.zip/src/supplement.tex").passages[0].text.plain == "More."


def test_the_main_file_of_a_folder(read, tmp_path):
    read("README.md", "", PROJECT)
    assert read_paper(tmp_path).sources[0].path.name == "queues.tex"


def test_several_candidates_are_named(read):
    with pytest.raises(InputError, match=r"a\.tex, b\.tex"):
        read("p.zip", packed({"a.tex": document(""), "b.tex": document("")}))


def test_text_stands_in_for_a_file(tmp_path):
    assert read_paper(tmp_path / "new.md", text="It is 5.").passages[0].text.plain == "It is 5."


@pytest.mark.parametrize("name", ["absent.tex", "a.rtf"])
def test_what_cannot_be_read_is_refused(tmp_path, name):
    with pytest.raises(InputError):
        read_paper(tmp_path / name)


def test_an_empty_manuscript_is_no_pass(read):
    assert [n.reason for n in read("p.md", "").paper.not_checked] == [
        "the manuscript holds no text"
    ]


def test_a_missing_include_is_not_checked(latex):
    paper = latex(r"One. \input{gone} Two.")
    assert paper.texts() == ["One.", "Two."]
    assert [(n.reason, n.line) for n in paper.paper.not_checked] == [("gone was not found", 3)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.tex", r"\input{../other}"),
        ("p.tex", r"\input{link}"),
        ("p.tex", r"\csvautotabular{../other.tex}"),
        ("p.qmd", "{{< include ../other.tex >}}"),
        ("p.typ", '#include "../other.tex"'),
    ],
)
def test_includes_stay_inside_the_root(read, tmp_path, name, text):
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "other.tex")
    outside = read(f"paper/{name}", text, {"other.tex": "7.5"})
    assert not outside.all_texts()
    assert "outside" in outside.paper.not_checked[0].reason
    assert read(f"paper/{name}", text, root=tmp_path).all_texts()[0].plain == "7.5"


DOUBLING = "".join(rf"\def\m{'a' * n}{{\m{'a' * (n + 1)}\m{'a' * (n + 1)}}}" for n in range(40))


@pytest.mark.parametrize(
    ("name", "text", "others", "message"),
    [
        ("p.tex", r"\input{a}", {"a.tex": r"\input{p}"}, "includes itself"),
        ("p.qmd", "{{< include p.qmd >}}", {}, "includes itself"),
        ("p.tex", r"\input{0}", {f"{n}.tex": rf"\input{{{n + 1}}}" for n in range(40)}, "includes"),
        ("p.tex", r"\def\a{x\a}\a", {}, "deeper"),
        ("p.tex", r"\def\a#1{\textbf{\a{#1}}}\a1", {}, "deeper"),
        ("p.tex", DOUBLING + r"\m", {}, "expand past"),
        ("p.tex", "{" * 300, {}, "nested"),
        ("p.tex", r"\textbf{" * 300 + "}" * 300, {}, "nested"),
        ("p.typ", "#f(" * 300, {}, "nested"),
    ],
    ids=range(9),
)
def test_limits(read, name, text, others, message):
    with pytest.raises(LimitError, match=message):
        read(name, text, others)


@pytest.mark.parametrize("limit", ["ARCHIVE_BYTES", "ARCHIVE_FILES", "MANUSCRIPT_BYTES"])
def test_archive_limits(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(LimitError):
        read("p.zip", packed(PROJECT))
