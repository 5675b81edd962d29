from pathlib import Path
from xml.etree import ElementTree

import pypdfium2
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from claimlock.core.spans import Source
from claimlock.typeset import Plot, Series, draw_plot, escape_markdown, markdown_table
from claimlock.typeset.document import MARKDOWN
from claimlock.typeset.pandoc import Job, find, parse, plain_text

JOB = Job(Source(Path("paper.md"), ""), Path())
PIECES = [*"\\`*_[]{}()<>$@|~^#&!:%=+-/;a1 ", "1.", "a)", "&amp;", "<b>", "--", "x_y", "](u)"]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip)


@settings(max_examples=12, phases=[Phase.generate])
@given(st.lists(texts, min_size=60, max_size=60))
def test_escaped_text_reads_back_as_itself(samples):
    escaped = list(map(escape_markdown, samples))
    table = markdown_table(["a", "b"], [[text, "x"] for text in escaped], caption="C", label="t")
    *paragraphs, read = parse(JOB, "\n\n".join([*escaped, table]), MARKDOWN)["blocks"]
    expected = [" ".join(text.split()) for text in samples]
    assert [plain_text(block) for block in paragraphs] == expected
    assert [plain_text(row[1][0]) for row in read["c"][4][0][3]] == expected
    assert not list(find(paragraphs, "Math", "Code", "Cite", "Link"))


def test_ordinary_prose_is_left_alone():
    text = "acc_sd is -0.2 (p < 0.05, 12% of R&D)."
    assert escape_markdown(text) == text


def test_numbers_are_set_flush_right():
    table = markdown_table(["M", "Acc", "Note"], [["a", "−1.5 ± 2", "x"]], caption="C.", label="t")
    assert table.splitlines()[1::3] == ["| :-- | -------: | :--- |", "Table: C. {#tbl:t}"]


@pytest.mark.parametrize("kind", ["bar", "dot", "line"])
def test_plots_repeat_exactly_and_their_labels_stay_text(kind):
    series = [Series("_base", [1, None], [0.1, None]), Series("<b>&", [2, 3], [(2.1, 2.5), 0.2])]
    plot = Plot(kind, [r"$\x$", "b"], series, "Set", "Cost ($ or $)")
    svg, pdf = draw_plot(plot, "svg"), draw_plot(plot, "pdf")
    assert (svg, pdf) == (draw_plot(plot, "svg"), draw_plot(plot, "pdf"))
    labels = {text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")}
    assert {r"$\x$", "_base", "<b>&", "Cost ($ or $)"} <= labels
    assert b"<image" not in svg
    assert "Cost ($ or $)" in pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range()


def test_a_series_must_fit_its_plot():
    with pytest.raises(ValueError, match="one value for each"):
        draw_plot(Plot("bar", ["a", "b"], [Series("s", [1])]), "svg")
