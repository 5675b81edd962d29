import json

import pypdfium2
import pytest
from PIL import Image

from claimlock.cli.app import main
from claimlock.typeset import (
    BuildError,
    escape_latex,
    escape_markdown,
    front_matter,
    markdown_figure,
    markdown_table,
    markdown_to_latex,
)

HOSTILE = r'#read("x") \input{x} $a$ 5% a_b & <c> @d // e'
SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="99" height="30"><text y="20">Drawn</text></svg>'
)
OUTSIDE = "words from outside"


@pytest.fixture
def paper(root):
    (root / "paper/a plot.svg").write_text(SVG)
    for suffix in ("png", "jpg", "pdf"):
        Image.new("RGB", (40, 10), "gray").save(root / f"paper/photo.{suffix}")
    fields = {"title": "Queues: a study", "author": ["A. Tester"], "abstract": "In brief."}
    return "\n\n".join(
        [
            front_matter({**fields, "keywords": ["waiting"], "bibliography": "../sources.bib"}),
            "# Start {#sec:s}",
            "See @tbl:t, Figure @fig:f, @sec:s and [@okafor]. [TBD: the *hours*] <!-- unseen -->",
            escape_markdown(HOSTILE),
            "With α ≤ 10⁻⁴ and $x^2$:\n$$y = 1$$ {#eq:y}\nas in @eq:y.",
            markdown_table(["M", "Acc"], [["ours", "89.4"]], caption="Scores.", label="t"),
            markdown_figure("a plot.svg", caption="A plot.", label="f"),
            *(f"![Photo.](photo.{suffix}){{width=20%}}" for suffix in ("png", "jpg", "pdf")),
            markdown_table(
                ["Run", "Loss"], [[f"r{n}", "1"] for n in range(70)], caption="All.", label="all"
            ),
            "# References",
        ]
    )


def assert_whole(pages):
    text = " ".join(pages)
    assert len(pages) > 1
    assert all("Unapproved draft" in page for page in pages)
    for part in ("Queues: a study", "A. Tester", "In brief.", "waiting", "1 Start", "Drawn"):
        assert part in text
    for part in ("See Table 1, Figure 1, Section 1 and (Okafor and Pe", "Table 1. Scores.", "89.4"):
        assert part in text
    for part in ("[TBD: the hours]", r"\input{x} $a$ 5% a_b & <c> @d // e", "r69", "(1)"):
        assert part in text
    assert text.count("References") == 1
    assert "Unread" not in text
    assert "unseen" not in text


def test_markdown(build, paper):
    assert_whole(build(paper))
    first = build.built.pdf.read_bytes()
    build("\ufeff" + paper.replace("\n", "\r\n"))
    assert build.built.pdf.read_bytes() == first
    assert "Unapproved" not in " ".join(build(paper, draft=False))


def test_latex(build, paper, root, tex):
    latex = markdown_to_latex(paper, root / "paper/paper.tex", root=root)
    for part in (
        r"\citep{okafor}",
        r"Table~\ref{tbl:t}",
        "ours & 89.4 \\\\\n\\bottomrule",
        "$x^2$",
    ):
        assert part in latex
    before = set((root / "paper").iterdir())
    assert_whole(build(latex, "paper.tex"))
    assert set((root / "paper").iterdir()) - before == {root / "paper/paper.tex"}
    assert "Unapproved" not in " ".join(build(latex, "paper.tex", draft=False))


def test_latex_without_tex_gives_a_preview_that_says_so(build, paper, root, no_tex):
    pages = build(markdown_to_latex(paper, root / "paper/paper.tex", root=root), "paper.tex")
    assert_whole(pages)
    assert "Preview" in pages[0]
    assert "no TeX" in build.built.notes[0]


def test_latex_takes_the_users_own_references_or_converts_them(build, root, tex):
    item = {
        "id": "k",
        "title": "5% & more",
        "author": [{"family": "Lind"}],
        "issued": {"raw": "2011"},
    }
    (root / "paper/refs.json").write_text(json.dumps([item]))
    (root / "plain.bib").write_text("@book{b, author={A Lee}, title={T}, year=2001}")
    own = markdown_to_latex(
        "---\nbibliography: plain.bib\n---\n@b", root / "paper/o.tex", root=root
    )
    assert r"\bibliography{../plain}" in own
    assert "Lee (2001)" in build(own, "o.tex")[0]
    markdown = "---\nbibliography: refs.json\n---\nSee @k."
    (page,) = build(markdown_to_latex(markdown, root / "paper/p.tex", root=root), "p.tex")
    assert "See Lind (2011)" in page
    assert "5% & more" in page


def test_a_wide_table_stays_within_the_margins(build):
    header = [f"A long name {n}" for n in range(10)]
    build(markdown_table(header, [["189.4 ± 10.4"] * 10], caption="Wide.", label="w"))
    page = pypdfium2.PdfDocument(build.built.pdf)[0]
    text = page.get_textpage()
    assert text.get_text_range().count("189.4") == 10
    assert max(text.get_charbox(n)[2] for n in range(text.count_chars())) < page.get_width() - 70


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("[@nobody]", "no entry `nobody`"),
        ("@fig:none", "refers to nothing"),
        ("![x](gone.png)", "not in the project"),
        ("![x](broken.png)", "cannot print the figure"),
        ("![x](../../outside.svg)", "outside the project"),
        ("![x](link.svg)", "outside the project"),
        (r"$\nosuch{x}$", "cannot typeset the formula"),
    ],
)
def test_a_fault_has_its_line_and_leaves_the_earlier_pdf_whole(build, root, fault, said):
    (root / "paper/broken.png").write_text("no picture")
    (root.parent / "outside.svg").write_text(SVG)
    (root / "paper/link.svg").symlink_to(root.parent / "outside.svg")
    (root / "build").mkdir()
    (root / "build/paper.pdf").write_text("earlier")
    with pytest.raises(BuildError, match=said) as caught:
        build(f"Fine.\n\n{fault}\n")
    assert (caught.value.file.name, caught.value.line) == ("paper.md", 3)
    assert caught.value.help
    assert [path.read_text() for path in (root / "build").iterdir()] == ["earlier"]


def test_symbols_that_typst_has_renamed(build):
    (page,) = build(r"A sect: $a \cap b \otimes c \odot d$, $\begin{Vmatrix}x\end{Vmatrix}$.")
    assert {"∩", "⊗", "⊙"} <= set(page)
    assert "A sect:" in page


def test_the_preview_takes_latex_as_people_write_it(build, no_tex):
    figure = r"\begin{figure}\caption{Steps.\label{fig:a}}\end{figure}"
    (page,) = build(
        article(rf"\title{{T}}\author{{Lee\\}} \cite{{k}} \ref{{fig:a}} {figure}"), "p.tex"
    )
    assert "[k] 1" in page


def test_bad_front_matter_has_its_line(build):
    with pytest.raises(BuildError) as caught:
        build("---\nauthor: A\ntitle: Queues: a study\n---\nText.")
    assert caught.value.line == 3


def test_raw_markup_is_never_run(build, root):
    (root.parent / "outside.txt").write_text(OUTSIDE)
    (page,) = build(
        "---\nheader-includes: '`#panic()`{=typst}'\ntitle: '`#panic()`{=typst}'\n---\n"
        f'```{{=typst}}\n#read("../../outside.txt")\n```\n\n\\input{{{root.parent}/outside.txt}}\n\n'
        '[x]{typst:text:fill="panic()"} $\\text{#panic()}$ [y](#nowhere) \\citep{okafor}'
    )
    assert OUTSIDE not in page
    assert '#read("../../outside.txt")' in page
    assert "1994" in page


def article(body):
    return (
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern}"
        + f"\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )


def test_an_authors_latex_is_marked_and_runs_no_commands(build, root, tex):
    (root / "paper/.latexmkrc").write_text("open(my $f, '>', 'ran');")
    body = r"\immediate\write18{touch ran}" + escape_latex(HOSTILE) + r"\newpage Two"
    pages = build(article(body), "my paper.tex")
    assert HOSTILE in pages[0]
    assert ["Unapproved draft" in page for page in pages] == [True, True]
    assert not list(root.rglob("ran"))


@pytest.mark.parametrize(
    ("body", "said", "place"),
    [
        (r"\input{part}", "Undefined control sequence", ("part.tex", 2)),
        (r"\input{gone}", "cannot find", ("paper.tex", 3)),
        (r"\ref{nothing}", "reference `nothing`", ("paper.tex", 3)),
        (r"\input{../../outside}", "outside the project", ("paper.tex", 3)),
        (r"\def\up{../..}\input{\up/outside}", "outside the project", ("paper.tex", None)),
        (
            r"\newread\f\openin\f=../../outside.tex \read\f to\x \errmessage{\x}",
            "outside the project",
            ("paper.tex", 3),
        ),
    ],
)
def test_a_latex_fault_fails_the_build_despite_an_earlier_pdf(build, root, tex, body, said, place):
    (root.parent / "outside.tex").write_text(OUTSIDE)
    (root / "paper/part.tex").write_text("Fine.\n\\nosuch\n")
    (root / "paper/paper.pdf").write_text("earlier")
    with pytest.raises(BuildError, match=said) as caught:
        build(article(body), "paper.tex")
    assert (caught.value.file.name, caught.value.line) == place
    assert not (root / "build").exists()


def test_the_preview_follows_includes_only_within_the_project(build, root, no_tex):
    (root / "paper/part.tex").write_text("Included.")
    (root / "paper/loop.tex").write_text(r"\input{loop}")
    (root.parent / "outside.tex").write_text(OUTSIDE)
    assert "Included." in build(article("\\input{part} % \\input{gone}"), "paper.tex")[0]
    for name, said in (("../../outside", "outside the project"), ("loop", "include each other")):
        with pytest.raises(BuildError, match=said):
            build(article(rf"\input{{{name}}}"), "paper.tex")


def test_the_command(root, capsys):
    assert main(["build", str(root)]) == 2
    (root / "paper/paper.md").write_text("[@nobody]")
    assert main(["build", str(root)]) == 1
    assert "paper.md:1" in capsys.readouterr().err
    (root / "other.md").write_text("# Title\n\n## Start\n\nText.")
    (root / "claimlock.toml").write_text('manuscript = "other.md"')
    assert main(["build", str(root)]) == 0
    assert "build/paper.pdf (1 page)" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["paper.md", "paper/report.md", "main.tex"])
def test_the_command_builds_what_check_reads(root, name, no_tex):
    if "/" not in name:
        (root / "paper").rmdir()
    (root / "README.md").write_text("[@nobody]")
    (root / name).write_text(article("Text.") if name.endswith(".tex") else "Text.")
    assert main(["build", str(root)]) == 0


def test_latex_spacing_in_markdown_is_not_printed(build, root):
    text = (
        "One. \\newpage\n\n\\vspace{1em}\n\n\\noindent Two \\hspace*{2em} 3.\\bigskip\n\n"
        "\\newpage\n\\vspace*{2cm}\n\nFour `\\vspace{1em}`.\n\n> \\newpage\n\n\\noindent 5 more.\n"
    )
    first, second = build(text, draft=False)
    assert (first, second) == ("One. Two 3. 1", r"Four \vspace{1em}. 5 more. 2")
    assert not build.built.notes
    assert "\\clearpage\n\nFour" in markdown_to_latex(text, root / "paper/paper.tex", root=root)
