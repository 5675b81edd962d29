import pytest


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("$89.4 plus.minus 0.4$% of *12,480* _items_", "89.4 ± 0.4% of 12,480 items"),
        ('$p = 3.2 times 10^(-4)$, $chi^2$, $5 "ms"$', "p = 3.2 × 10^-4, χ^2, 5 ms"),
        ("a // 7\nb /* 8 */ at https://x.org/1 #v(2em) c", "a b at ¤ c"),
        ("#set text(size: 11pt)\n#text(fill: red, 9pt)[4.5] m#super[2]", "4.5 m^2"),
        ("#let r = (acc: 89.4)\n#let pct(x) = [#x%]\n#pct(r.acc).", "89.4%."),
        ("#let draft = false\n#if draft [1] else [2] \\#3", "2 #3"),
        ("#let x = 1 + 2\nIt is #x or #calc.round(1.234)", "It is ¤ or ¤"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_spelling(read, typed, plain, newline):
    assert read("p.typ", typed.replace("\n", newline)).texts() == [plain]


def test_a_whole_document(read):
    text = """#import "values.typ": *
#show: ieee.with(title: [On queues], abstract: [We get #acc.], bibliography: bibliography("r.bib"))
= Results <results>
As @okafor and @scores show.#footnote[Note 2.5.]
#include "part.typ"

#figure(
  table(columns: (auto, 1fr, 1fr),
    table.header(table.cell(rowspan: 2)[m], table.cell(colspan: 2)[s], [a], [b]),
    [x], [*1*], "2",
  ),
  caption: [Scores.],
) <scores>
#figure(image("loss.png", width: 80%), caption: [Loss.])
"""
    others = {"values.typ": "#let acc = 89.4", "part.typ": "Part 1.5.", "r.bib": "@book{okafor,}"}
    paper = read("p.typ", text, others)
    assert paper.texts("prose", "footnote", "caption") == [
        "We get 89.4.",
        "As © and ® show.¤",
        "Note 2.5.",
        "Part 1.5.",
        "Scores.",
        "Loss.",
    ]
    assert paper.place("89.4") == ("values.typ", 1, 12, "acc")
    assert paper.grid() == [["m", "s", "s"], ["m", "a", "b"], ["x", "*1", "2"]]
    assert (paper.paper.tables[0].header_rows, paper.paper.tables[0].label) == (2, "scores")
    assert (paper.paper.cite_keys, paper.names("figures")) == ({"okafor"}, ["loss.png"])


def test_a_table_from_a_csv_file(read):
    text = '#let data = csv("r.csv")\n#table(columns: 2, ..data.flatten())'
    paper = read("p.typ", text, {"r.csv": "m,v\nx,1.5\n"})
    assert paper.grid() == [["m", "v"], ["x", "1.5"]]
    assert paper.place("1.5") == ("r.csv", 2, 3, "")


def test_computed_cells_are_not_checked(read):
    paper = read("p.typ", "#table(columns: 2, [m], [v], ..rows.map(r => r))").paper
    assert ["not read" in entry.reason for entry in paper.not_checked] == [True]
