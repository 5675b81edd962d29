import base64
import io
import json
import os
import sys
from xml.etree import ElementTree

import pypdfium2
import pytest
from matplotlib.figure import Figure
from PIL import Image

from claimlock.agents.figures.sources import draw, load_figure
from claimlock.typeset import Plot, Series
from claimlock.typeset.figures.canvas import fonts_for
from claimlock.typeset.figures.editability import measure

PLOT = 'data = "results/s.csv"\nx = "seed"\ny = "acc"\nby = "model"\n'
BAR = f'kind = "bar"\n{PLOT}error = "sd"'
SPECS = {
    "bar": BAR,
    "line": f'kind = "line"\n{PLOT}error = "range"\nlog = "xy"',
    "scatter": f'kind = "scatter"\n{PLOT}error = "se"',
    "box": f'kind = "box"\n{PLOT}',
    "heat": 'kind = "heat"\ndata = "results/s.csv"\nx = "ms"\ny = "model"\nvalue = "acc"',
    "diagram": """kind = "diagram"
        node = [{id = "a", label = "$our_s$", group = "<G>"}, {id = '"];\\N', shape = "decision"}]
        edge = [{from = "a", to = '"];\\N', label = "&"}, {from = "a", to = "a"}]""",
    "drawing": """kind = "drawing"
        height = 200
        shape = [{type = "box", points = [[9, 9], [400, 99]], text = "$our_s$"}]""",
}


def pdf_text(data):
    return pypdfium2.PdfDocument(data)[0].get_textpage().get_text_range()


@pytest.mark.parametrize("kind", SPECS)
def test_every_kind_is_all_vectors_with_live_labels_and_repeats_exactly(kind, spec, run, root):
    spec(SPECS[kind])
    code, out = run("figure", "--format", "json")
    reported = [(f["state"], f["share"], f["editable"]) for f in json.loads(out)["figures"]]
    assert (code, reported) == (0, [("drawn", 1, True)] * 2)
    svg = ElementTree.parse(root / "figures/f.svg")
    assert "$our_s$" in {text.text for text in svg.findall(".//{*}text")}
    assert "$our_s$" in pdf_text(root / "figures/f.pdf")
    assert run("figure")[1].count("unchanged") == 2


def test_a_figure_goes_stale_with_its_data_and_its_spec_until_it_is_drawn_again(spec, run, root):
    spec(BAR)
    (root / "paper.md").write_text("# Results\n\n![Accuracy.](figures/f.svg)\n")
    assert run("figure")[0] == run("check")[0] == 0
    for name, old, new in (("results/s.csv", "0.90", "0.95"), ("figures/f.toml", "sd", "se")):
        before = (root / "figures/f.svg").read_bytes()
        (root / name).write_text((root / name).read_text().replace(old, new))
        code, out = run("check")
        assert code == 1
        assert "claimlock figure figures/f.toml" in out
        assert run("figure")[0] == run("check")[0] == 0
        assert (root / "figures/f.svg").read_bytes() != before


def test_an_edited_picture_is_not_replaced_unasked(spec, run, root):
    spec(SPECS["drawing"])
    run("figure")
    (picture := root / "figures/f.svg").write_text("<svg/>")
    assert (run("figure")[0], picture.read_text()) == (2, "<svg/>")
    assert run("figure", "--force")[0] == 0
    assert "$our_s$" in picture.read_text()


def test_other_scripts_get_a_font_or_a_note(spec, run, root):
    spec('kind = "diagram"\nnode = [{id = "\U00030edd\U00018b00"}]')
    assert "no installed font" in run("figure")[1]
    if fonts_for("数据")[1]:
        (pytest.fail if os.environ.get("CLAIMLOCK_TEST_ALL") else pytest.skip)("no Chinese font")
    made = load_figure(spec('kind = "diagram"\nnode = [{id = "Модель 数据"}]'), root)
    assert "Модель 数据" in pdf_text(draw(made.content, "pdf"))


@pytest.mark.parametrize("suffix", ["pdf", "svg"])
@pytest.mark.parametrize(("width", "share"), [(1, 0), (0.5, 0.5)])
def test_a_raster_with_a_label_on_top_fails(suffix, width, share, run, root):
    figure = Figure((4, 4), facecolor="grey")
    axes = figure.add_axes((0, 0, width, 1))
    axes.imshow([[0, 1], [1, 0]], aspect="auto")
    axes.text(0, 0, "A label")
    figure.savefig(path := root / f"f.{suffix}")
    assert measure(path).share == pytest.approx(share, abs=0.04)
    code, out = run("figure", "--measure", path.name)
    assert code == 1
    assert "holds a raster" in out


@pytest.mark.parametrize("linked", [True, False])
def test_images_in_an_svg_are_measured_where_they_are_drawn(linked, root):
    Image.new("RGB", (1, 1)).save(pixel := io.BytesIO(), "PNG")
    href = (
        "gone.png"
        if linked
        else f"data:image/png;base64,{base64.b64encode(pixel.getvalue()).decode()}"
    )
    (path := root / "f.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><rect width="8" height="8"/>'
        f'<g transform="scale(2)"><image width="2" height="2" href="{href}"/></g></svg>'
    )
    assert measure(path).share == pytest.approx(0.75, abs=0.04)


def test_outlined_text_fails_and_a_damaged_file_is_named(run, root):
    figure = Figure()
    figure.text(0.5, 0.5, "Outlines")
    figure.savefig(root / "f.svg")
    assert "no live text" in measure(root / "f.svg").problem
    for name in ("bad.svg", "bad.pdf"):
        (root / name).write_text("nothing")
        code, out = run("figure", "--measure", name)
        assert code == 2
        assert "cannot read the figure" in out


def test_a_new_file_of_a_pattern_makes_the_figure_stale(spec, run, root):
    spec(BAR.replace("s.csv", "*.csv") + '\nwhere = {set = "A"}')
    (root / "paper.md").write_text("# Results\n\n![Accuracy.](figures/f.pdf)\n")
    run("figure")
    (root / "results/more.csv").write_text("model,set,seed,acc\nbase,B,3,0.5\n")
    code, out = run("check")
    assert code == 1
    assert "results/more.csv" in out
    assert run("figure")[0] == run("check")[0] == 0


def test_no_plot_is_drawn_from_a_failed_run(spec, run, root):
    spec(BAR)
    code = "open('results/s.csv', 'a').write('base,A,3,0.9,1'); raise SystemExit(1)"
    run("run", "--output", "results/s.csv", "--", sys.executable, "-c", code)
    code, out = run("figure")
    assert code == 2
    assert "results/s.csv" in out
    assert not (root / "figures/f.svg").exists()


def test_the_value_axis_can_span_a_whole_scale():
    svg = draw(Plot("line", ["a", "b"], [Series("s", [2, 3])], y_range=(1, 10)), "svg")
    assert "10" in {text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")}
