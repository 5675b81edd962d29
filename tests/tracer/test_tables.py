import random

import pytest


def table(rows, caption="Results."):
    body = "\n".join(" & ".join(row) + r" \\" for row in rows[1:])
    head = " & ".join(rows[0]) + r" \\"
    return (
        f"\\begin{{table}}\\caption{{{caption}}}\\label{{t}}"
        f"\\begin{{tabular}}{{{'l' * len(rows[0])}}}\n"
        f"\\toprule\n{head}\n\\midrule\n{body}\n\\bottomrule\\end{{tabular}}\\end{{table}}\n"
    )


RUNS = {
    "run_0/m.json": {"reward": 412.63, "steps_to_goal": 88.21, "entropy": 1.372},
    "run_1/m.json": {"reward": 455.18, "steps_to_goal": 71.94, "entropy": 1.519},
    "run_2/m.json": {"reward": 431.07, "steps_to_goal": 79.36, "entropy": 1.244},
}
ROWS = [
    ["Start", "Reward", "Steps to goal", "Entropy"],
    ["Uniform", "412.6", "88.2", "1.37"],
    ["Xavier", "455.2", "71.9", "1.52"],
    ["Orthogonal", "431.1", "79.4", "1.24"],
]


def changed(rows, row, column, text):
    return [
        [text if (r, c) == (row, column) else cell for c, cell in enumerate(cells)]
        for r, cells in enumerate(rows)
    ]


def statuses(checked):
    return {verdict.status for verdict in checked.verdicts}


def test_rows_that_the_files_do_not_name_are_aligned_by_their_values(check):
    assert statuses(check(table(ROWS), RUNS)) == {"traced"}


@pytest.mark.parametrize("wrong", ["71.4", "79.4", "52.0"])
def test_the_rest_of_a_row_and_column_give_a_wrong_cell_its_value(check, wrong):
    found = check(table(changed(ROWS, 2, 2, wrong)), RUNS)
    assert [(v.cell, v.expected) for v in found.verdicts if v.status != "traced"] == [
        ((2, 2), "71.9")
    ]


def test_a_table_teaches_the_prose_its_names(check):
    found = check(table(ROWS) + "\nXavier reaches a reward of 431.1.", RUNS)
    assert (found.verdicts[-1].status, found.verdicts[-1].expected) == ("mismatch", "455.2")


def test_a_row_from_elsewhere_is_not_accused(check):
    rows = [["Model", "Acc", "F1"], ["Baseline", "84.1", "81.3"], ["Ours", "89.4", "87.6"]]
    rows += [["Ours without pretraining", "80.2", "77.7"], ["Oracle", "97.5", "96.1"]]
    found = check(table(rows))
    assert [v.status == "traced" for v in found.verdicts] == [True] * 4 + [False] * 4
    assert "mismatch" not in statuses(found)


def test_a_row_that_holds_another_methods_values_is_wrong(check):
    rows = [["Model", "Acc", "F1"], ["Baseline", "84.1", "81.3"], ["Ours", "86.8", "84.5"]]
    assert check(table(rows)).summary.endswith("86.8 mismatch 89.4, 84.5 mismatch 87.6")


def test_a_column_worked_out_from_others_is_checked_by_its_formula(check):
    data = (
        "site,before,after\nnorth,41.27,48.93\nsouth,52.61,55.02\neast,38.44,49.71\n"
        "west,45.90,46.35\nhill,61.15,69.98\n"
    )
    rows = [["Site", "Before", "After", "Gain"], ["North", "41.27", "48.93", "7.66"]]
    rows += [["South", "52.61", "55.02", "2.41"], ["East", "38.44", "49.71", "12.27"]]
    rows += [["West", "45.90", "46.35", "0.45"], ["Hill", "61.15", "69.98", "8.83"]]
    found = check(table(rows), {"yield.csv": data})
    assert [(v.numeral.written, v.expected) for v in found.verdicts if v.status != "traced"] == [
        ("12.27", "11.27")
    ]


def trial():
    rng = random.Random(3)
    lines = ["patient,arm,sex,age,weight_kg"]
    for patient in range(240):
        arm = "drug" if patient < 127 else "placebo"
        sex = rng.choice(["female", "male"])
        age, weight = rng.randint(30, 80), rng.gauss(80 if arm == "drug" else 84, 9)
        lines.append(f"P{patient:03},{arm},{sex},{age},{weight:.1f}")
    return [line.split(",") for line in lines]


def test_a_table_of_baseline_characteristics_traces_to_the_patients_rows(check):
    from statistics import mean, stdev

    data = trial()
    rows = [
        ["", "Drug", "Placebo"],
        ["Age, mean (SD)"],
        ["Weight (kg), mean (SD)"],
        [r"Female, n (\%)"],
    ]
    for arm in ("drug", "placebo"):
        own = [row for row in data if row[1] == arm]
        for at, column in ((1, 3), (2, 4)):
            values = [float(row[column]) for row in own]
            rows[at].append(f"{mean(values):.1f} ({stdev(values):.1f})")
        women = sum(row[2] == "female" for row in own)
        rows[3].append(f"{women} ({100 * women / len(own):.1f})")
    files = {"trial.csv": "\n".join(map(",".join, data))}
    prose = "We enrolled 240 patients, of whom 127 received the drug.\n\n"
    found = check(prose + table(rows), files)
    assert [(v.numeral.written, v.status) for v in found.verdicts if v.status != "traced"] == []

    right = rows[2][2].split()[0]
    found = check(table(changed(rows, 2, 2, rows[2][2].replace(right, "91.7"))), files)
    assert found.status("91.7") == f"mismatch {right}"


SEEDS = {
    f"{method}/seed_{seed}/metrics.json": {"seed": seed, "test_accuracy": value}
    for method, values in {"adam": (0.912, 0.921, 0.907), "sgd": (0.884, 0.871, 0.893)}.items()
    for seed, value in enumerate(values)
}


def test_a_mean_over_folders_of_seeds_is_stored_nowhere_and_still_traced(check):
    text = r"Adam reaches a test accuracy of $91.3 \pm 0.7$\%, and SGD reaches $88.9 \pm 1.1$\%."
    assert check(text, SEEDS).summary == "91.3 traced, 0.7 traced, 88.9 mismatch 88.3, 1.1 traced"


def test_a_count_of_seeds_is_not_held_against_a_seed(check):
    assert "mismatch" not in statuses(check("We ran Adam with 3 seeds.", SEEDS))


@pytest.mark.parametrize(
    "content",
    [
        "metric,baseline,ours\naccuracy,0.8412,0.8937\nlatency_ms,41.73,28.46\n",
        (
            "model,metric,value\nbaseline,accuracy,0.8412\nours,accuracy,0.8937\n"
            "baseline,latency_ms,41.73\nours,latency_ms,28.46\n"
        ),
        (
            "Final results;;\n\nModel;Accuracy;Latency (ms)\nBaseline;0,8412;41,73\n"
            "Ours;0,8937;28,46\n"
        ),
    ],
)
def test_the_layout_of_a_file_changes_nothing(check, content):
    text = r"Our model reaches 89.4\% accuracy. The baseline has a latency of 28.5 ms."
    assert check(text, {"r.csv": content}).summary == "89.4 traced, 28.5 mismatch 41.7"


def test_prose_is_held_to_the_papers_own_table_without_any_evidence(check):
    text = table(ROWS) + "\nXavier reaches a reward of 458.2. Uniform reaches a reward of 412.6."
    wrong, repeated = check(text, {}).verdicts[-2:]
    assert (wrong.status, wrong.expected) == ("mismatch", "455.2")
    assert repeated.status == "unsupported"


@pytest.mark.parametrize(
    ("written", "status"), [("17.4", "mismatch 12.4"), ("12.4", "unsupported")]
)
def test_the_abstract_is_held_to_the_body(check, written, status):
    text = (
        f"\\begin{{document}}\\begin{{abstract}}Mulching raised the grain yield by"
        f" {written}\\%.\\end{{abstract}}\n"
        "\\section{Results}Mulching raised grain yield by 12.4\\% overall. Soil moisture"
        " was 31.5\\%.\\end{document}"
    )
    first = check(text, {}).verdicts[0]
    assert " ".join(filter(None, (first.status, first.expected))) == status


def test_bold_belongs_on_the_best_cell(check):
    rows = [
        ["Model", "Accuracy", "Error"],
        ["A", r"\textbf{84.1}", "15.9"],
        ["B", "89.4", r"\textbf{10.6}"],
        ["C", "80.0", "20.0"],
    ]
    assert check(table(rows), {}).rules.count("misplaced-bold") == 1
    assert "misplaced-bold" not in check(table(rows, "Bold marks our default."), {}).rules


def test_an_included_table_is_no_evidence_for_itself(check):
    fragment = "\\begin{tabular}{lrr}\nModel & Reward & Steps \\\\\nA & 412.63 & 88.21 \\\\\n"
    files = {"t.tex": fragment + "B & 455.18 & 71.94 \\\\\n\\end{tabular}\n"}
    assert statuses(check("\\input{results/t}", files)) == {"unsupported"}
    assert statuses(check("B reaches a reward of 455.18.", files)) == {"traced"}
