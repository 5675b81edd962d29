import pytest
import typst

from claimlock.core.errors import InputError

SOURCE = """
#set page(height: 9cm, width: 14cm, numbering: "1", header: [Queue Letters 12 (2019)])
#set par(justify: true)
#set par.line(numbering: "1")
= Results
We reach 89.4% on the first set \\[3, 4\\], with $p = 3.2 times 10^(-4)$ per m#super[2] of the area,
as the earlier work had found.#super[12] The next sentence is long enough to fill a second line, and
its last words are cut off by the end of the
#pagebreak()
page after 17.5 s.
#figure(
  table(columns: 3, stroke: none, inset: (x: 9pt),
    [Model], [Acc], [Time (s)], [base], [84.1], [41.7], [our one], [*89.4*], [28.5]),
  caption: [Scores.],
)
#pagebreak()
= References
Okafor, A Primer on Queues, 33--50.
"""


def test_prose_and_tables_without_the_furniture(read):
    paper = read("p.pdf", typst.compile(SOURCE.encode()))
    assert paper.texts("prose", "caption") == [
        "We reach 89.4% on the first set ©, with p = 3.2 × 10^−4 per m^2 of the area, as the"
        " earlier work had found.©",
        "The next sentence is long enough to fill a second line, and its last words are cut off by"
        " the end of the page after 17.5 s.",
        "Table 1: Scores.",
    ]
    assert paper.grid() == [
        ["Model", "Acc", "Time (s)"],
        ["base", "84.1", "41.7"],
        ["our one", "*89.4", "28.5"],
    ]
    assert paper.paper.tables[0].caption == "Table 1: Scores."
    assert paper.place("89.4") == ("p.pdf", 2, 10, "")


def test_a_pdf_with_no_text_is_refused(read):
    with pytest.raises(InputError, match="no text"):
        read("p.pdf", typst.compile(b"#rect()"))


def test_a_damaged_pdf_is_refused(read):
    with pytest.raises(InputError, match="damaged"):
        read("p.pdf", b"%PDF-1.7 nothing")
