import pytest

EPOCHS = {"epoch": [1, 2], "loss": [0.9, 0.45], "val acc": [0.5, 0.75]}
MODELS = {"model": ["big net", "ours"], "acc": [0.84, 0.9], "time [ms]": [41.7, 8]}


@pytest.mark.parametrize(
    "line",
    [
        "epoch: {} loss: {} val acc: {}",
        "2024-05-03 10:11:12,345 - INFO - epoch {}/2 - loss: {} - val acc: {}",
        "\x1b[32m[10:11:12]\x1b[0m epoch={} | loss={} | val acc = {}",
        "epoch {}: loss {}, val acc {}",
        "epoch {} loss {} val acc {}",
        "epoch {}/2\n[=========] - loss: {} - val acc: {}",
        "{{'epoch': {}, 'loss': np.float64({}), 'val acc': tensor({}, device='cuda:0')}}",
        '{{"epoch": {}, "loss": {}, "val acc": {}}}',
    ],
)
def test_repeated_lines_become_rows(line, read, plain):
    text = "\n".join(line.format(*row) for row in zip(*EPOCHS.values(), strict=True))
    assert [plain(table) for table in read({"train.log": text}).tables] == [EPOCHS]


def test_single_lines_become_leaves(read):
    text = """Started 2024-05-03 at 10:11:12 on https://host:8080, version: 1.2.3
Model: wide net
Test accuracy: 91.2% ± 0.4%
Elapsed time (total) = 12.5 s
final: auc=0.77 n=40
commit: 3fa2b1
"""
    leaves = read({"job.out": text}).leaves
    assert {leaf.path: (leaf.value, leaf.unit) for leaf in leaves} == {
        ("Test accuracy",): (91.2, "%"),
        ("Test accuracy", "sd"): (0.4, "%"),
        ("Elapsed time (total)",): (12.5, "s"),
        ("final", "auc"): (0.77, ""),
        ("final", "n"): (40, ""),
    }
    assert ("Model", "wide net") in leaves[0].context


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("=== base ===\nacc: 0.5\n=== ours ===\nacc: 0.7\n", "section"),
        ("model: base\nacc: 0.5\nmodel: ours\nacc: 0.7\n", "model"),
        ("model: base acc: 0.5\nmodel: ours acc: 0.7\n", "model"),
        ("base: acc=0.5\nours: acc=0.7\n", "line"),
    ],
)
def test_rows_keep_what_they_are_about(text, label, read, plain):
    (table,) = read({"r.txt": text}).tables
    assert plain(table) == {label: ["base", "ours"], "acc": [0.5, 0.7]}


@pytest.mark.parametrize(
    "text",
    [
        "| model | acc | time |\n|:--|--:|--|\n| big net | 0.84 | 41.7 ms |\n| ours | 0.9 | 8 ms |",
        "┌───┐\n│ model │ acc │ time │\n├───┤\n│ big net │ 0.84 │ 41.7 ms │\n│ ours │ .9 │ 8 ms │",
        "model      acc     time\n-------  -----  -------\nbig net   0.84  41.7 ms\n"
        "ours      0.90     8 ms",
        "     model   acc     time\n0  big net  0.84  41.7 ms\n1     ours  0.90     8 ms",
        "model\tacc\ttime\nbig net\t0.84\t41.7 ms\nours\t0.9\t8 ms",
    ],
)
def test_printed_tables(text, read, plain):
    evidence = read({"r.txt": f"Final results:\n{text}\n\nDone.\n"})
    assert [plain(table) for table in evidence.tables] == [MODELS]


def test_a_regression_summary_from_r(read, plain):
    text = """Coefficients:
            Estimate Std. Error t value Pr(>|t|)
(Intercept)  37.2851     1.8776  19.858  < 2e-16 ***
wt           -5.3445     0.5591  -9.559 1.29e-10 ***
---
Multiple R-squared:  0.7528,\tAdjusted R-squared:  0.7446
"""
    evidence = read({"fit.txt": text})
    table = plain(evidence.tables[0])
    assert (table["Std. Error"], table["t value"]) == ([1.8776, 0.5591], [19.858, -9.559])
    assert table["Pr(>|t|)"] == [None, 1.29e-10]
    assert [leaf.value for leaf in evidence.leaves] == [0.7528, 0.7446]


def test_prose_holds_no_results(read):
    evidence = read({"notes.txt": "We hope for 0.95 accuracy by May 2025.\nSee section 3 first.\n"})
    assert not (evidence.tables or evidence.leaves or evidence.not_checked)


def test_mlflow(read, plain):
    files = {"mlruns/1/meta.yaml": "name: trial\ncreation_time: 1700000000000\n"}
    for run, stage, acc in (("a", "active", 0.5), ("b", "active", 0.7), ("c", "deleted", 0.9)):
        folder = f"mlruns/1/{run * 32}"
        files[f"{folder}/meta.yaml"] = f"run_name: {run}\nlifecycle_stage: {stage}\n"
        files[f"{folder}/metrics/val/acc"] = f"20 {acc} 1\n10 0.1 0\n"
        files[f"{folder}/params/lr"] = "0.01"
        files[f"{folder}/tags/mlflow.user"] = "someone"
    evidence = read(files)
    runs, history = map(plain, evidence.tables)
    assert (runs["run"], runs["val/acc"], runs["lr"]) == (["a", "b"], [0.5, 0.7], [0.01, 0.01])
    assert (history["step"], history["val/acc"]) == ([0, 1, 0, 1], [0.1, 0.5, 0.1, 0.7])
    assert (list(evidence.hashes), evidence.leaves) == (["mlruns/1"], [])


def test_weights_and_biases(read):
    evidence = read(
        {
            "run/files/config.yaml": "wandb_version: 1\nmodel: {value: ours}\nlr: {value: 0.1}\n",
            "run/files/wandb-summary.json": '{"acc": 0.9, "_timestamp": 17, "_wandb": {"x": 1}}',
            "run/files/wandb-metadata.json": '{"cpu_count": 8}',
        }
    )
    assert {leaf.path: leaf.value for leaf in evidence.leaves} == {("lr",): 0.1, ("acc",): 0.9}
    assert ("model", "ours") in evidence.leaves[1].context
