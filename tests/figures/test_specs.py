import json

import pytest
from pytest import approx

from claimlock.agents.figures.labels import measured_values
from claimlock.agents.figures.sources import load_figure
from claimlock.core.errors import InputError

DATA = 'data = "results/s.csv"\n'
BAR = f'kind = "bar"\n{DATA}x = "set"\ny = "acc"\nby = "model"\n'
ACC = 'col("results/s.csv", "acc", {"model": "base"})'


@pytest.fixture
def plot(spec, root):
    return lambda text: load_figure(spec(text), root).content


def point(binding, kind="bar"):
    return f"kind = '{kind}'\n[[point]]\nx = 'Base'\ny = '{binding}'\n"


@pytest.mark.parametrize(
    ("error", "first"),
    [
        ("sd", 2.828427),
        ("se", 2),
        ("range", (70, 74)),
        ("iqr", (71, 73)),
        ("ci", (46.5876, 97.4124)),
    ],
)
def test_rows_are_summarised_with_their_error_and_a_missing_cell_is_a_gap(plot, error, first):
    made = plot(f'{BAR}error = "{error}"\npercent = true')
    base, ours = made.series
    assert (made.x, made.y_label) == (["A", "B"], "acc (%)")
    assert base.values == approx([72, 61])
    assert base.errors[0] == approx(first, abs=1e-4)
    assert (ours.name, ours.values, ours.errors[1]) == ("$our_s$", [approx(85), None], None)


def test_each_kind_gets_the_values_of_its_columns(plot):
    assert plot(BAR.replace("bar", "box")).series[0].samples == [[0.70, 0.74], [0.60, 0.62]]
    ours = plot(f'kind = "scatter"\n{DATA}x = "ms"\ny = "acc"\nby = "model"').series[1]
    assert (ours.x, ours.values) == ([5, 7], [0.8, 0.9])
    heat = plot(f'kind = "Heat map"\n{DATA}x = "set"\ny = "model"\nvalue = "ms"\nsummary = "max"')
    assert [row.values for row in heat.series] == [[30, 40], [7, None]]
    wide = plot(f'kind = "dot"\n{DATA}y = ["acc", "ms"]\nwhere = {{"#" = 2}}')
    assert (wide.x, wide.series[0].values) == (["acc", "ms"], [0.74, 30])


def test_a_column_of_errors_and_names_that_reorder(plot, root):
    (root / "results/t.csv").write_text("noise,acc,sd\nlo,0.9,0.02\nhi,0.5,0.04\n")
    text = 'kind = "bar"\ndata = "results/t.csv"\nx = "noise"\ny = "acc"\nerror = "sd"\n'
    made = plot(text + 'names = {hi = "High"}')
    assert (made.x, made.series[0].errors) == (["High", "lo"], [0.04, 0.02])


def test_files_of_a_pattern_are_told_apart_and_all_recorded(spec, root):
    for name, value in (("a", 1), ("b", 2)):
        (root / "results" / name).mkdir()
        (root / f"results/{name}/log.csv").write_text(f"step,loss\n1,{value}\n2,0.5\n")
    text = 'kind = "line"\ndata = "results/*/log.csv"\nx = "step"\ny = "loss"\nby = "#file"'
    made = load_figure(spec(text), root)
    assert [(s.name, s.values[0]) for s in made.content.series] == [("a", 1), ("b", 2)]
    assert made.data == ("figures/f.toml", "results/a/log.csv", "results/b/log.csv")


def test_points_take_bindings(plot, root):
    assert plot(point(f"100 * (1 - mean({ACC}))")).series[0].values == approx([33.5])
    assert plot(point(f"mean({ACC} > 0.65)")).series[0].values == [0.5]
    (root / "results/r.json").write_text(json.dumps({"auc": {"a": 0.5, "b": 0.9, "c": 0.7}}))
    box = plot(point('at("results/r.json", "/auc/*")', "box"))
    assert box.series[0].samples == [[0.9, 0.7, 0.5]]


@pytest.mark.parametrize(
    "binding",
    ["0.9", "100 * 10", "M * 0 + 0.9", "M + 0.05", "M * 1.1", "max([M, 0.9])", "M / M * sqrt(0.8)"],
)
def test_a_binding_cannot_carry_a_typed_value(plot, binding):
    with pytest.raises(InputError, match="typed value") as refusal:
        plot(point(binding.replace("M", f"mean({ACC})")))
    assert refusal.value.line == 4


@pytest.mark.parametrize(
    ("text", "said", "line"),
    [
        (BAR, "2 rows of 'acc' belong at set = A", 4),
        (BAR.replace('"acc"', "[0.9, 0.8]"), "holds no values", 4),
        (BAR + "values = [0.9]", "`values`: is no key", 6),
        (BAR.replace('"acc"', '"accc"'), "no column 'accc'", 4),
        (BAR.replace('"acc"', '"model"'), "holds text", 4),
        (BAR.replace("s.csv", "t.csv"), "no file results/t.csv", 2),
        (BAR.replace("results/", "../"), "cannot use the path", 2),
        (BAR.replace("bar", "pie"), "needs a `kind`", 1),
        (BAR.replace('"set"', "“set”"), "not valid TOML", 3),
        (BAR.replace("bar", "box") + 'error = "sd"', "has no `error`", 6),
        (BAR + 'error = "sd"\nlog = "y"', "start at zero", 7),
        (BAR + 'names = {base = "Base (94.2%)"}', "94.2 in the label", 6),
        ("format = 2\n" + BAR, "format 2", None),
        ('kind = "diagram"\nnode = [{id = "a"}]\nedge = [{from = "a", to = "z"}]', "id 'z'", 3),
        ('kind = "diagram"\nnode = [{id = "F1 = 0.87"}]', "measured value", 2),
    ],
)
def test_a_bad_spec_is_refused_at_its_line(plot, text, said, line):
    with pytest.raises(InputError, match=said) as refusal:
        plot(text)
    assert refusal.value.line == line


@pytest.mark.parametrize(
    "label",
    "94.2%|F1 = 0.87|3× faster|28 ms|p < 0.05|n = 120|AUC 91|ninety percent correct|+5 points"
    "|0.91 ± 0.02|Ours (89.4)|Error rate 0.1|Accuracy at 94%|2-fold gain|Accuracy 94,2 %"
    "|Accuracy: 91/100|acc=0.93|Accuracy of 91|Accuracy at 94.2% on test|Top-1 accuracy 76".split(
        "|"
    ),
)
def test_measured_values_are_found(label):
    assert [found for found, _ in measured_values([label])] == [label]


def test_names_sizes_and_declared_settings_are_no_measured_values():
    fine = (
        "Dropout 0.1|ResNet-50|3×3 conv|Stage 2|80/20 split|10-fold CV|Accuracy (95% CI)|2D map"
        "|Recall at 1% FPR|Deaths per 100,000|Top-1 accuracy|Two encoders|1. Load data|L2 loss"
        "|Reduce to 64 dims|Recall@10|Heat to 95 °C|10-fold accuracy|F1 score|Accuracy at 20% noise"
    )
    assert not list(measured_values(fine.split("|"), ["95 °C", "64 dims"]))
    assert list(measured_values(["Accuracy 95%"], ["95%"])) == [("Accuracy 95%", "95")]
