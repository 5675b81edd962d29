import zipfile

import pypdfium2

from claimlock.typeset.tex import installed_engine

VENUE = """format = 1
name = "Letters"
class = "article"
statements = ["Competing interests|conflict of interest"]
[limits]
pages = 1
abstract_words = 3
keywords = 1
"""
TYPST = """#let paper(title: "", authors: (), body) = {
  title; parbreak(); authors.map(a => a.name + ", " + a.place).join("; "); body
}
#show: paper.with(title: "Pruning", authors: ((name: "Ines Duarte", place: "Quill Institute"),))

= Introduction
Earlier work pruned large networks @lind2011.

= Results
Our model reaches 89.4% accuracy.

= Acknowledgments
We thank the Quillfeather Trust.

#bibliography("refs.bib")
"""


def text_of(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return " ".join(" ".join(page.get_textpage().get_text_range() for page in pdf).split())


def test_the_gates_hold_a_paper_to_its_venue(study):
    study.edit("claimlock.toml", "generic", "letters")
    study.write("venues/letters/venue.toml", VENUE.replace("pages", "page"))
    assert study.kinds("G1") == ["broken-venue"]
    study.write("venues/letters/venue.toml", VENUE)
    assert study.kinds("G1") == ["missing-section"]
    study.add("**Conflicts of interest.** None.\n\n\\newpage\n\nThat is all.")
    study.edit("paper/paper.md", "author:", "abstract: A b c d.\nkeywords: [a, b]\nauthor:")
    assert study.kinds("G1") == []
    assert study.kinds("G8").count("over-limit") == 2
    study.edit("paper/paper.md", "abstract: A b c d.\nkeywords: [a, b]\n", "")

    study.yes("accept", "unverified-source", "--reason", "read in print")
    for number in range(1, 8):
        study.yes("approve", f"G{number}")
    assert study.kinds("G8") == ["over-page-limit"]
    study.edit("venues/letters/venue.toml", "pages = 1", "pages = 2")
    study.yes("approve", "G8")

    def is_marked():
        study.ok("export", "word")
        with zipfile.ZipFile("build/paper.docx") as word:
            return b"Unapproved" in word.read("word/document.xml")

    assert is_marked()
    study.yes("release")
    study.ok("verify", "build/release")
    assert not is_marked()
    study.edit("venues/letters/venue.toml", "pages = 2", "pages = 9")
    assert study.states("G8") == ["stale"]
    assert is_marked()


def test_a_release_is_in_the_venues_class_or_says_that_it_is_not(study):
    study.edit("claimlock.toml", "generic", "IEEE")
    study.pass_gates()
    study.yes("release", "--anonymous")
    text = text_of("build/release-anonymous/paper.pdf")
    assert "networks [1]" in text if installed_engine() else "needs TeX" in study.out
    assert "Okafor" not in text
    assert "Unapproved" not in text


def test_a_typst_manuscript_is_released(study):
    (study.root / "paper/paper.md").unlink()
    study.write("paper/paper.typ", TYPST)
    study.pass_gates()
    study.yes("release")
    study.ok("verify", "build/release")
    assert "Ines Duarte" in text_of("build/release/paper.pdf")
    study.yes("release", "--anonymous")
    text = text_of("build/release-anonymous/paper.pdf")
    assert "89.4% accuracy. Bibliography" in text
    assert not [word for word in ("Duarte", "Quill", "Unapproved") if word in text]
