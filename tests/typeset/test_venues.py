import zipfile

import pytest

from claimlock.agents.writer.assembly import for_venue
from claimlock.agents.writer.prose import Draft, Gap, Paragraph, Section
from claimlock.core.project import Project
from claimlock.typeset.requirements import page_fault
from claimlock.typeset.title_block import TitleBlock, take_title_block
from claimlock.typeset.venue import Limits, venue_of

# What only that venue's class prints.
SIGNS = {
    "generic": "Lind (2011)",
    "elsevier": "Preprint submitted to Elsevier",
    "ieee": "Index Terms",
    "acm": "KEYWORDS",
    "lncs": "Abstract.",
}
STYLE = r"""\ProvidesPackage{smallconf_2031}
\DeclareOption{final}{\def\status{Final}}\def\status{Submitted}\ProcessOptions
\RequirePackage{natbib}\RequirePackage{graphicx}
\renewcommand{\maketitle}{\noindent\includegraphics[width=1cm]{logo} \status\ to SmallConf\par
  {\Large\@title}\par\begin{tabular}{c}\@author\end{tabular}\par}
"""
EXAMPLE = r"""\documentclass{article}
% \usepackage{smallconf_2031}
\usepackage[final]{smallconf_2031}
\usepackage{nicefrac}
\begin{document}\maketitle Instructions.\end{document}
"""


@pytest.mark.parametrize("form", ["markdown", "latex"])
@pytest.mark.parametrize("venue", SIGNS)
def test_each_format_reaches_each_shipped_venue(study, tex, venue, form):
    getattr(study, form)()
    before = study.files()
    assert study.run("build", "--venue", venue) == 0, study.out
    text = study.printed()
    for part in (SIGNS[venue], "Unapproved draft", study.label, "89.4 ± 0.4"):
        assert part.replace(" ", "") in text.replace(" ", "")
    for part in ("Queues at night", "Ada Okafor", "Test University", "In brief.", "dusk", "Unread"):
        assert part in text
    assert "?" not in text
    assert venue == "generic" or "Lind [1] agrees" in text
    assert study.files() == before


def test_a_paper_moves_from_one_class_to_another_and_stays_in_its_own(study, tex):
    study.write(
        "paper/paper.tex",
        r"""\documentclass[journal]{IEEEtran}\usepackage{cite}\usepackage{amsthm}
\newtheorem{theorem}{Theorem}
\begin{document}\markboth{Our running head}{}\title{Queues}
\author{\IEEEauthorblockN{Ada Okafor}\IEEEauthorblockA{Test University}}\maketitle
\begin{abstract}In brief.\end{abstract}\begin{IEEEkeywords}dusk, dawn\end{IEEEkeywords}
\section{Introduction}\IEEEPARstart{Q}{ueues} form.\begin{theorem}So.\end{theorem}
\end{document}""",
    )
    assert study.run("build", "--venue", "lncs") == 0, study.out
    for part in ("Test University", "Keywords: dusk · dawn", "Queues form.", "Theorem 1"):
        assert part in study.printed()
    assert study.run("build", "--venue", "IEEE") == 0
    assert "OUR RUNNING HEAD" in study.printed()
    assert "replaced" not in study.out


def test_an_error_in_the_restyled_copy_names_the_authors_line(study, tex):
    study.latex()
    study.write("paper/body.tex", "\\bibliographystyle{plain}\nFine.\nSee \\nosuch{} here.\n")
    assert study.run("build", "--venue", "ieee") == 1
    assert "paper/body.tex:3" in study.out


@pytest.mark.parametrize(
    "byline",
    [
        r"\author{Ada O\\ Uni A \and Mats L\\ % where?" + "\n Uni B}",
        r"\author{Ada O\inst{1} \and Mats L\inst{2}}\institute{Uni A \and Uni B}",
        r"\author[a]{Ada O}\author[b]{Mats L}\affiliation[a]{organization={Uni A}}\affil[b]{Uni B}",
        r"\author{Ada O}\affiliation{\institution{Uni A}}\author{Mats L}\affiliation{Uni B}",
    ],
)
def test_bylines_as_each_class_has_them(byline):
    block = TitleBlock()
    assert take_title_block(byline + r" % \title{Old}", block) == r" % \title{Old}"
    assert [(a.name, a.lines) for a in block.authors] == [
        ("Ada O", ["Uni A"]),
        ("Mats L", ["Uni B"]),
    ]


def test_a_venue_from_a_template_and_its_page_limit(study, tex, tmp_path):
    study.markdown()
    with zipfile.ZipFile(tmp_path / "styles.zip", "w") as packed:
        packed.writestr("Styles/smallconf_2031.sty", STYLE)
        packed.writestr("Styles/smallconf_2031.tex", "\ufeff" + EXAMPLE.replace("\n", "\r\n"))
        packed.writestr("Styles/.latexmkrc", "die;")
        packed.write("figures/plot.png", "Styles/logo.png")
        packed.write("figures/plot.png", "Styles/unused.png")
    assert study.run("venue", "add", "SmallConf", tmp_path / "styles.zip", "--pages", 1) == 0
    assert "A sample paper builds" in study.out
    kept = {path.name for path in (study.root / "venues/smallconf").iterdir()}
    assert kept == {"venue.toml", "smallconf_2031.sty", "logo.png"}
    study.write("claimlock.toml", 'venue = "SmallConf"')
    study.write("paper/paper.md", study.read("paper/paper.md") + "\n\\newpage\n\nMore.\n")
    assert study.run("build") == 1
    assert "the paper has 2 pages, and SmallConf allows 1" in study.out
    assert "Final to SmallConf" in study.printed()
    assert study.run("venue", "add", "smallconf", "ieee") == 2

    study.write("venues/smallconf/smallconf_2031.sty", STYLE.replace(r"\@title", ""))
    assert study.run("venue", "check") == 1
    assert "does not show its title" in study.out


@pytest.mark.parametrize(
    ("line", "said"),
    [("page = 8", "`limits.page`"), ("pages = 0", "`limits.pages`"), ("pages 8", "TOML")],
)
def test_a_damaged_venue_names_its_line(study, line, said):
    study.markdown()
    study.write("venues/x/venue.toml", f'format = 1\nname = "X"\nclass = "x"\n[limits]\n{line}\n')
    assert study.run("build", "--venue", "x") == 2
    assert said in study.out
    assert "venue.toml:5" in study.out


def test_without_tex_the_default_build_says_what_is_missing(study, no_tex):
    study.markdown()
    assert study.run("venue", "add", "short", "ieee", "--pages", 1) == 0
    assert "not checked" in study.out
    study.write("paper/paper.md", study.read("paper/paper.md") + "\n\\newpage\n\nMore.\n")
    assert study.run("build", "--venue", "short") == 0
    assert "IEEEtran needs TeX" in study.out
    assert "page limit is not checked" in study.out
    assert "Queues at night" in study.printed()


def test_a_journals_name_builds_as_before(study):
    study.markdown()
    study.write("claimlock.toml", 'venue = "IEEE Letters on Queues / B"')
    assert study.run("build") == 0
    assert "has no template" in study.out
    assert study.run("build", "--venue", "ieeee") == 2


@pytest.mark.parametrize(
    ("second", "over"),
    [
        ("Head 2\nReferences\nLind", False),
        ("Head 2\n41\n42 R EFERENCES\nLind", False),
        ("Head 2\nthe end.\nReferences\nLind", True),
        ("Head 2\nreferences are many", True),
    ],
)
def test_pages_before_the_references(tmp_path, second, over):
    limits = Limits(pages=1, count_references=False)
    venue = venue_of(Project(tmp_path)).model_copy(update={"limits": limits})
    assert bool(page_fault(venue, ["Head 1\nText", second])) == over


def test_a_plan_gets_what_the_venue_requires(tmp_path):
    long = Paragraph((("word " * 251,),), "summary")
    sections = Section("Abstract", (long,)), Section("Data and code availability", (), 1, False)
    draft = Draft("T", (), (), sections)
    assert for_venue(draft, Project(tmp_path, {"venue": "A journal"})) == (draft, [])
    fitted, notes = for_venue(draft, Project(tmp_path, {"venue": "elsevier"}))
    assert [section.heading for section in fitted.sections[1:]] == [
        "Introduction",
        "Data and code availability",
        "Declaration of competing interest",
    ]
    assert isinstance(fitted.sections[-1].blocks[0].sentences[0][0], Gap)
    assert notes[-1] == "the abstract has 251 words, and Elsevier allows 250"


def test_a_typst_manuscript(study):
    study.write("data/n.json", '{"n": 17}')
    study.write("paper/part.typ", '= Start\nWe saw #json("../data/n.json").n @uncited.')
    study.write(
        "paper/main.typ",
        '#set page(foreground: none)\n#include "part.typ"\n#bibliography("/sources.bib")',
    )
    assert study.run("build") == 0, study.out
    for part in ("We saw 17 [1]", "Unread", "Unapproved draft"):
        assert part in study.printed()
    study.write("paper/part.typ", "Fine.\nSee @nobody.")
    assert study.run("build") == 1
    assert "paper/part.typ:2" in study.out
    (study.root.parent / "outside.txt").write_text("outside")
    (study.root / "paper/link.txt").symlink_to(study.root.parent / "outside.txt")
    study.write("paper/part.typ", '#read("link.txt")')
    assert study.run("build") == 1
