"""Scripted models test the logic here, and say nothing of how well a real one draws."""

import json

import pytest
from PIL import Image, ImageDraw

from claimlock.agents.writer import exhibits
from claimlock.core.project import Project
from claimlock.operations.figure import describe_figure, make_figures
from claimlock.operations.write import gather
from claimlock.tasks import Runner, scripted

METHOD = "We clean the images and then train a classifier."
BOXES = [
    {"type": "box", "points": [[100, 100], [400, 300]], "text": "<script>"},
    {"type": "arrow", "points": [[400, 200], [600, 200]]},
    {"type": "ellipse", "points": [[600, 100], [900, 300]], "text": "Out"},
]
GOOD, SAME = {"is_evidence": False, "shape": BOXES}, {"differences": []}


def graph(first, second="Train"):
    nodes = [{"id": name, "label": name, "shape": "step"} for name in (first, second)]
    return {"node": nodes, "edge": [{"from": first, "to": second}]}


@pytest.fixture
def sketch(root):
    pen = ImageDraw.Draw(image := Image.new("RGB", (500, 200), "#ddd8cc"))
    pen.line([(52, 48), (203, 53), (198, 152), (47, 147), (52, 48)], "black", 3)
    pen.line([(200, 102), (300, 98)], "black", 3)
    pen.ellipse((302, 52, 448, 153), outline="black", width=3)
    pen.text((125, 100), "<script>", "black", anchor="mm")
    pen.text((375, 100), "Out", "black", anchor="mm")
    image.save(path := root / "figures/s.png")
    return path


def test_a_diagram_with_a_result_or_of_another_method_goes_back(root):
    replies = [graph("Accuracy 94.2%"), graph("Boil", "Stir"), graph("Clean images")]
    runner = Runner(Project(root), scripted(replies))
    made = list(describe_figure(runner, root / "figures/m.toml", METHOD))
    assert [each.state for each in made] == ["drawn"] * 2
    assert "Clean images" in (root / "figures/m.svg").read_text()
    (stored,) = (root / ".claimlock/answers").iterdir()
    first, second, _ = (reply["problems"] for reply in json.loads(stored.read_text())["replies"])
    assert "leave 94.2 out" in first[0]
    assert "its own words" in second[0]


def test_the_writer_gets_a_diagram_or_else_each_of_the_authors_specs_once(root, spec, run):
    brief = f"# Title\n\n## Question\n\nDoes it help?\n\n## Method\n\n{METHOD}\n"
    (root / "brief.md").write_text(brief)
    runner = Runner(project := Project(root), scripted([graph("Clean")]))
    figure = exhibits.method_figure(gather(project), runner)
    assert (figure.content[:4], figure.data) == (b"%PDF", ("brief.md",))
    spec('kind = "box"\ndata = "results/s.csv"\nx = "model"\ny = "acc"')
    run("figure")
    (root / "brief.md").write_text(f"{brief}\n![The spread](figures/f.svg)\n")
    (figure,) = exhibits.supplied_figures(gather(project))
    assert (figure.caption, figure.data) == (("The spread.",), ("figures/f.toml", "results/s.csv"))
    assert exhibits.method_figure(gather(project), runner) is None


def test_a_sketch_is_redrawn_until_it_is_faithful(root, sketch):
    fixed = GOOD | {"shape": [BOXES[0], BOXES[1] | {"text": "to"}, BOXES[2]]}
    replies, seen = iter([GOOD, {"differences": ["a label"]}, fixed, SAME]), []

    def answer(prompt):
        seen.append((prompt.task.name, len(prompt.task.images), "a label" in prompt.user))
        return next(replies)

    made = list(make_figures(Runner(Project(root), scripted(answer)), [sketch]))
    assert [each.editability.share for each in made] == [1, 1]
    assert seen[:3] == [("redraw", 1, False), ("compare", 2, False), ("redraw", 2, True)]
    assert "&lt;script&gt;" in (root / "figures/s.svg").read_text()


@pytest.mark.parametrize(
    ("drawn", "said"),
    [
        (GOOD, "after 3 rounds"),
        (GOOD | {"shape": BOXES[:1]}, "do not lie where"),
        (GOOD | {"shape": [BOXES[0] | {"text": "F1 0.93"}, *BOXES[1:]]}, "no measured value"),
        (GOOD | {"shape": [BOXES[0], *BOXES]}, "overlap"),
        (GOOD | {"shape": [BOXES[0] | {"href": "x.png"}]}, "href"),
        (GOOD | {"shape": [BOXES[0] | {"points": [[1, 1]]}]}, "needs 2"),
        ({"is_evidence": True, "shape": []}, "plot or a photograph"),
    ],
)
def test_otherwise_the_raster_is_kept_and_that_is_said(root, sketch, drawn, said):
    model = scripted(lambda p: drawn if p.task.name == "redraw" else {"differences": ["a label"]})
    (kept,) = make_figures(Runner(Project(root), model), [sketch])
    assert (kept.state, kept.editability.share) == ("kept", 0)
    assert said in kept.note
    assert list(sketch.parent.iterdir()) == [sketch]


@pytest.mark.parametrize(("model", "said"), [("none", "needs a model"), ("local", "no images")])
def test_a_model_that_cannot_see_keeps_the_raster(sketch, run, model, said):
    code, out = run("figure", "figures/s.png", "--model", model)
    assert code == 0
    assert "the raster is kept" in out
    assert said in out


def test_the_assistant_is_given_the_images_as_files(root, sketch, run):
    for reply, images in ((GOOD, 1), (SAME, 2)):
        code, out = run("figure", "figures/s.png", "--model", "assistant")
        task = json.JSONDecoder().raw_decode(out)[0]["task"]
        assert code == 3
        assert [Image.open(name).format for name in task["images"]] == ["PNG"] * images
        (root / "reply.json").write_text(json.dumps(reply))
        assert run("answer", "reply.json")[0] == 0
    assert "drawn figures/s.svg" in run("figure", "figures/s.png", "--model", "assistant")[1]
