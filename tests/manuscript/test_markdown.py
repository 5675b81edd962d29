import pytest


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (r"$89.4 \pm 0.4$\% of **12,480** *items*", "89.4 ± 0.4% of 12,480 items"),
        ("CO~2~, m^2^, 10<sup>-4</sup>, 2--3, ~5 to ~7", "CO2, m^2, 10^-4, 2–3, ~5 to ~7"),
        ("It costs $5 or $10, and $2-$3", "It costs $5 or $10, and $2-$3"),
        ("0.8** and 0.9** and 2*3*4 and a_b_c", "0.8** and 0.9** and 2*3*4 and a_b_c"),
        (r"\[TBD\] \@x \*1\* &lt; 5&nbsp;ms", "[TBD] @x *1* < 5 ms"),
        ("a <!-- 7\n\n8 --> b ~~9~~", "a b"),
        ("p <0.05 and n> 3", "p <0.05 and n> 3"),
        ("[the 3 sets](http://x/1) at <http://x/2> and a@b.org", "the 3 sets at ¤ and a@b.org"),
        ("It is `r x[1]` or `{python} 2` in `run_1`", "It is ¤ or ¤ in run_1"),
        (r"\textbf{4.5}\vspace{3mm} in [0.1, 0.9]", "4.5 in [0.1, 0.9]"),
        ("> quoted 1\n> and 2", "quoted 1 and 2"),
        ("<!-- never closed 5", "<!– never closed 5"),
    ],
)
def test_spelling(read, typed, plain):
    assert read("p.md", typed).texts() == [plain]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_whole_document(read, newline):
    text = """---
title: 'On **queues**'
abstract: >
  We get 89.4%.
bibliography: [r.bib]
---

# Results {#sec:r}

As @a shows [see @b, p. 4; -@c], @tbl:t and [@Fig:f] agree.[^n] Next.

[^n]: Note 2.5.

```{r}
x <- 7
```

![Loss of 3 runs.](loss.png){#fig:f width=50%}

$$ y = 2 $$ {#eq:y}

# References

1. Okafor, 33--50.
"""
    paper = read("p.md", text.replace("\n", newline), {"r.bib": "@book{a,}", "loss.png": ""})
    assert paper.texts() == [
        "On queues",
        "We get 89.4%.",
        "Results",
        "As © shows ©, ® and ® agree.¤",
        "Note 2.5.",
        "Next.",
        "Loss of 3 runs.",
        "y = 2",
    ]
    assert paper.paper.passages[1].section == ("Abstract",)
    assert paper.place("89.4") == ("p.md", 4, 10, "")
    assert paper.names("citations") == ["a", "b", "c"]
    assert paper.names("references") == ["tbl:t", "fig:f"]
    assert paper.names("labels") == ["sec:r", "fig:f", "eq:y"]
    assert paper.paper.cite_keys == {"a"}
    assert paper.paper.figures[0].path.name == "loss.png"


@pytest.mark.parametrize(
    "table",
    [
        "| Model | Acc |\n|:--|--:|\n| base | 84.1 |\n| our one | **89.4** |",
        "Model | Acc\n--|--\nbase | 84.1\nour one | __89.4__",
        "Model         Acc\n------- ---------\nbase         84.1\nour one  **89.4**",
        "---------------\nModel  Acc\n------ --------\nbase   84.1\n\nour    **89.4**\none\n"
        "---------------",
        "+------+--------+\n|Model |Acc     |\n+======+========+\n|base  |84.1    |\n"
        "+------+--------+\n|our   |**89.4**|\n|one   |        |\n+------+--------+",
        "<table><tr><th>Model<th>Acc\n<tr><td>base</td><td>84.1</td></tr>\n"
        "<tr><td>our one</td><td><b>89.4</b></td></tr></table>",
    ],
)
@pytest.mark.parametrize(
    "layout", ["{}\n\nTable: Scores. {{#tbl:s}}", ": Scores. {{#tbl:s}}\n\n{}"]
)
def test_tables(read, table, layout):
    paper = read("p.md", "Text.\n\n" + layout.format(table) + "\n\nMore.")
    assert paper.grid() == [["Model", "Acc"], ["base", "84.1"], ["our one", "*89.4"]]
    (found,) = paper.paper.tables
    assert (found.header_rows, found.caption, found.label) == (1, "Scores.", "tbl:s")
    assert paper.texts() == ["Text.", "Scores.", "More."]


def test_merged_html_cells(read):
    table = """<table><tr><th rowspan="2">m</th><th colspan=2>s</th></tr>
    <tr><th>a</th><th>b</th></tr><tr><td>x</td><td>1</td><td>2</td></tr></table>"""
    paper = read("p.md", table)
    assert paper.grid() == [["m", "s", "s"], ["m", "a", "b"], ["x", "1", "2"]]
    assert paper.paper.tables[0].header_rows == 2


def test_bars_that_are_no_cell_borders(read):
    paper = read("p.md", "| a \\| b | $|x|$ |\n|-|-|\n| $5 | $6 |")
    assert paper.grid() == [["a | b", "|x|"], ["$5", "$6"]]


def test_quarto(read):
    text = """See @fig-loss and @tbl-t.

{{< include _part.qmd >}}

```{python}
#| label: fig-loss
#| fig-cap: "Loss over 20 epochs."
plot(0.5)
```

::: {#tbl-t}
| m | v |
|---|---|
| x | 1 |

Values.
:::
"""
    others = {"_part.qmd": "Part 1.5.", "_quarto.yml": "bibliography: r.bib", "r.bib": "@book{a,}"}
    paper = read("p.qmd", text, others)
    assert paper.texts() == ["See ® and ®.", "Part 1.5.", "Loss over 20 epochs.", "Values."]
    assert set(paper.names("references")) <= set(paper.names("labels"))
    assert (paper.paper.tables[0].label, paper.paper.cite_keys) == ("tbl-t", {"a"})


def test_broken_front_matter_is_not_checked(read):
    paper = read("p.md", "---\ntitle: a: b\n---\nText 5.")
    assert paper.texts() == ["Text 5."]
    assert [entry.line for entry in paper.paper.not_checked] == [2]
