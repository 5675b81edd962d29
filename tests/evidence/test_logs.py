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


def test_mlflow_leaves_out_deleted_artifacts_and_logged_models(read):
    evidence = read(
        {
            "mlruns/1/a/meta.yaml": "experiment_id: '1'\nlifecycle_stage: active\nstatus: 3\n",
            "mlruns/1/a/metrics/auc": "10 0.8 0 holdout d0ca2a63\n",
            "mlruns/1/a/artifacts/eval.json": '{"f1": 0.7}',
            "mlruns/1/b/meta.yaml": "experiment_id: '1'\nlifecycle_stage: deleted\nstatus: 3\n",
            "mlruns/1/b/artifacts/eval.json": '{"f1": 0.1}',
            "mlruns/1/models/m-1/meta.yaml": "experiment_id: '1'\nmodel_id: m-1\n",
            "mlruns/1/models/m-1/metrics/auc": "10 0.8 0 a\n",
        }
    )
    assert [[column.name for column in table.columns] for table in evidence.tables] == [
        ["run", "run_id", "auc"]
    ]
    assert [leaf.value for leaf in evidence.leaves] == [0.7]


def test_mlflow_marks_failed_runs_and_keeps_values_without_steps(read, plain):
    evidence = read(
        {
            "mlruns/1/a/meta.yaml": "status: 3\n",
            "mlruns/1/a/metrics/loss": "10 1.0 0\n11 0.5 0\n12 0.25 0\n",
            "mlruns/1/b/meta.yaml": "status: 4\n",
            "mlruns/1/b/metrics/loss": "10 9.0 0\n",
        }
    )
    runs, history = map(plain, evidence.tables)
    assert (runs["run_status"], runs["loss"]) == (["finished", "failed"], [0.25, 9])
    assert history["loss"] == [1, 0.5, 0.25]


def test_wandb_pictures_are_no_results_and_an_offline_run_is_reported(read):
    summary = '{"loss": {"min": 0.2}, "plot": {"_type": "image-file", "width": 640}}'
    evidence = read(
        {
            "run/files/wandb-summary.json": summary,
            "run/files/media/metadata/boxes2D/a.boxes2D.json": '{"minX": 0.5}',
            "offline-run/run-1.wandb": b":W&B",
        }
    )
    assert {leaf.path: leaf.value for leaf in evidence.leaves} == {("loss", "min"): 0.2}
    assert ["offline" in each.help for each in evidence.not_checked] == [True]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("It rose from 0.41 to 0.52 and then fell back to about 0.47 again\n", "holds numbers"),
        ("acc=0.9\n\n[1] 0.41 0.52 0.47\n[4] 0.1, 0.2\n", "first on line 3"),
    ],
)
def test_numbers_that_were_not_understood_are_reported(read, text, reason):
    assert [reason in each.reason for each in read({"a.log": text}).not_checked] == [True]


def test_a_log_of_versions_and_times_is_not_reported(read):
    text = "numpy==1.26\nloaded torch 2.1.0 and cuda 12.1.1\n12:00:01.250 started v1.2\n"
    assert not read({"setup.log": text}).not_checked
