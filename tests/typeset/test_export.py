import json
import subprocess
import zipfile

import pytest


def checked(study, export):
    """The verdict on the paper's one wrong number, as `check` reads it from an export."""
    study.write("results/summary.csv", "model,accuracy\nours,0.8937\nbaseline,0.8412\n")
    study.run("check", export, "--evidence", "results", "--format", "json")
    report = json.loads(study.out)
    assert not report["not_checked"]
    assert {finding["rule"] for finding in report["findings"]} <= {
        "number-mismatch",
        "unsupported-number",
        "ambiguous-number",
    }
    return next((n["status"], n["expected"]) for n in report["numbers"] if n["text"] == "91.2")


@pytest.mark.parametrize(("form", "venue"), [("markdown", "generic"), ("latex", "ieee")])
def test_an_archive_for_arxiv_compiles_alone(study, tex, tmp_path, form, venue):
    getattr(study, form)()
    assert study.run("export", "arxiv", "--venue", venue) == 0, study.out
    with zipfile.ZipFile("build/arxiv.zip") as archive:
        assert not [name for name in archive.namelist() if ".." in name or name.endswith(".md")]
        assert not any(b"private" in archive.read(name) for name in archive.namelist())
        archive.extractall(tmp_path / "empty/folder")
    for _ in range(2):  # without BibTeX
        command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "paper"]
        subprocess.run(command, cwd=tmp_path / "empty/folder", check=True, capture_output=True)
    text = study.printed(tmp_path / "empty/folder/paper.pdf")
    assert "Unread" in text
    assert "Unapproved draft" in text
    assert "?" not in text
    assert checked(study, "build/arxiv.zip") == ("mismatch", "89.4")


def test_an_archive_for_overleaf_needs_no_tex_and_keeps_comments(study, no_tex):
    study.latex()
    assert study.run("export", "overleaf", "--venue", "acm") == 0
    assert "not compiled" in study.out
    with zipfile.ZipFile("build/overleaf.zip") as archive:
        assert b"{acmart}" in archive.read("paper.tex")
        assert b"% private" in archive.read("body.tex")
        assert {"outer/figures/plot.png", "outer/sources.bib"} < set(archive.namelist())


@pytest.mark.parametrize(
    ("form", "venue", "cited"),
    [("markdown", "generic", "Lind (2011)"), ("latex", "acm", "Lind [1]")],
)
def test_word(study, form, venue, cited):
    from defusedxml.ElementTree import fromstring

    getattr(study, form)()
    assert study.run("export", "word", "--venue", venue) == 0, study.out
    with zipfile.ZipFile("build/paper.docx") as word:
        text = " ".join("".join(fromstring(word.read("word/document.xml")).itertext()).split())
        assert any(name.startswith("word/media/") for name in word.namelist())
    for part in (study.label, cited, "Test University", "dusk, dawn", "Unapproved draft", "Unread"):
        assert part in text
    for part in ("as Table 1 and Figure 1 show", "Table 1. Scores.", "Figure 1. A plot."):
        assert part in text
    assert checked(study, "build/paper.docx") == ("mismatch", "89.4")


def test_a_number_that_word_would_lose_is_an_error(study):
    study.latex()
    study.write("paper/body.tex", r"It took \unknown{12.75} seconds.")
    assert study.run("export", "word") == 1
    assert "not in the export: 12.75" in study.out


def test_word_takes_references_that_the_manuscript_embeds(study):
    entry = "@book{moss, author={Ida Moss}, title={Embedded Entries}, year={2014}}"
    study.write(
        "paper/main.tex",
        f"\\begin{{filecontents}}{{own.bib}}\n{entry}\n\\end{{filecontents}}\n"
        r"\documentclass{article}\begin{document}See \citep{moss}.\bibliography{own}\end{document}",
    )
    assert study.run("export", "word") == 0
    assert "bibliography" not in study.out
    with zipfile.ZipFile("build/paper.docx") as word:
        assert b"Moss 2014" in word.read("word/document.xml")
