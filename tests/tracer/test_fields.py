"""Names and notations that are common in one field or another."""

import random
import statistics

import pytest

ARMS = {"drug": 9.0, "placebo": 13.0}


@pytest.fixture(scope="module")
def trial():
    rng = random.Random(1)
    rows = [
        (
            i,
            arm,
            round(rng.gauss(16, 3)),
            round(rng.gauss(level, 3)),
            int(rng.random() < level / 30),
        )
        for i, (arm, level) in enumerate([*ARMS.items()] * 60 + [("drug", 9.0)] * 7, 1)
    ]
    lines = ["id,arm,score_bl,score_w12,relapse", *(",".join(map(str, row)) for row in rows)]
    return rows, {"patients.csv": "\n".join(lines)}


def mean(rows, arm, column):
    return statistics.mean(row[column] for row in rows if row[1] == arm)


@pytest.mark.parametrize(
    ("header", "sentence"),
    [
        ("yo,hi", "We test Yoruba (yo) and Hindi (hi). The large model gets {} on Yoruba."),
        ("icer,inc_cost", "The incremental cost-effectiveness ratio of the large model is {}."),
        ("wpm,kspc", "The large model gave {} words per minute."),
        ("teff,logg", "The large model has an effective temperature of {}."),
        ("V_pore,d_pore", "The large model has a pore volume of {}."),
        ("r.squared,aic", "The large model has an $R^2$ of {}."),
    ],
)
@pytest.mark.parametrize(("written", "status"), [("61.3", "traced"), ("61.8", "mismatch 61.3")])
def test_a_terse_column_is_named_by_its_long_form(check, header, sentence, written, status):
    files = {"fit.csv": f"model,{header}\nsmall,52.17,48.62\nlarge,61.34,57.91\n"}
    assert check(sentence.format(written), files).status(written) == status


def test_a_term_that_r_ran_together_is_named_by_its_level(check):
    files = {
        "plots.csv": "trt,height\n" + "graz,3.1\nburn,4.2\nburn,4.4\n" * 3,
        "fit.csv": "term,estimate,std.error\ntrtgraz,5.843,0.712\ntrtburn,-2.714,0.698\n",
    }
    assert check("The estimate for grazing was 5.14.", files).status("5.14") == "mismatch 5.84"


def test_an_uncertainty_may_have_two_sides(check):
    files = {
        "fit.csv": "param,median,err_lo,err_hi\nradius,1.624,0.151,0.173\nmass,5.31,0.52,0.66\n"
    }
    checked = check("The radius is $1.62^{+0.17}_{-0.15}$.", files)
    assert checked.summary == "1.62 traced, 0.17 traced, 0.15 traced"


def test_a_table_of_fitted_parameters_is_no_list_of_settings(check):
    text = (
        "\\begin{table}\\caption{Planet parameters}\\begin{tabular}{ll}Name & Value\\\\\n"
        "Period & 3.74186\\\\ Dropout & 0.1\\\\\\end{tabular}\\end{table}"
    )
    assert check(text).summary == "3.74186 unsupported, 0.1 exempt"


@pytest.mark.parametrize(("high", "traced"), [("2.69", True), ("2.45", False), ("2.23", False)])
def test_a_stored_interval_is_that_of_the_value_before_it(check, high, traced):
    files = {"cox.csv": "term,HR,lci,uci\nsmoking,2.231,1.849,2.694\ndiabetes,1.932,1.521,2.454\n"}
    checked = check(f"Smoking raised the risk (HR 2.23; 1.85--{high}).", files)
    assert checked.status("1.85") == "traced"
    assert (checked.verdicts[-1].status == "traced") == traced


def test_a_heading_that_fits_two_columns_is_no_name_for_one(check, trial):
    rows, files = trial
    before = " & ".join(f"{mean(rows, arm, 2):.1f}" for arm in ARMS)
    relapsed = " & ".join(f"{mean(rows, arm, 4):.2f}" for arm in ARMS)
    after = f"{mean(rows, 'drug', 3):.2f}"
    text = (
        "\\begin{table}\\caption{Means at baseline}\\begin{tabular}{lll} & Drug & Placebo\\\\\n"
        f"Score & {before}\\\\ Relapse & {relapsed}\\\\\\end{{tabular}}\\end{{table}}\n\n"
        f"At 12 weeks the mean score was {after} with the drug."
    )
    assert check(text, files).status(after) == "traced"


def test_a_wrong_group_mean_is_put_right_though_the_text_does_not_say_mean(check, trial):
    rows, files = trial
    right = mean(rows, "placebo", 3)
    wrong = f"{right + 2.35:.2f}"
    checked = check(f"With placebo, the score at week 12 was {wrong}.", files)
    assert checked.status(wrong) == f"mismatch {right:.2f}"


def test_counts_go_to_the_groups_that_follow_them(check, trial):
    text = "We assigned 127 patients: {} to the drug and {} to placebo."
    assert check(text.format(67, 60), trial[1]).summary == "127 traced, 67 traced, 60 traced"
    assert "traced" not in check(text.format(60, 67), trial[1]).summary.partition(",")[2]


@pytest.mark.parametrize("sentence", ["We excluded 67 patients.", "The drug costs \\$67."])
def test_a_count_vouches_for_nothing_that_is_not_its_group(check, trial, sentence):
    assert check(sentence, trial[1]).status("67") != "traced"


def test_a_reliability_is_no_level_of_significance(check):
    files = {"scales.csv": "scale,alpha\nbelief,0.8712\ntrust,0.7935\n"}
    checked = check("Trust was reliable ($\\alpha = 0.73$). We test at $\\alpha = 0.05$.", files)
    assert checked.summary == "0.73 mismatch 0.79, 0.05 exempt"


def test_a_correlation_is_found_in_a_matrix(check):
    matrix = ",age,sleep,mood\nage,1,.412,-.236\nsleep,.412,1,.087\nmood,-.236,.087,1\n"
    files = {"cor_matrix.csv": matrix}
    assert check("Age correlated with sleep ($r = 0.41$).", files).status("0.41") == "traced"


def test_a_percentage_may_be_a_share_of_stored_counts(check):
    files = {"errors.json": {"errors": {"boundary": 87, "spelling": 54, "missed": 59}}}
    assert check("Spelling errors are common (27\\%).", files).status("27") == "traced"


def test_a_range_shares_its_magnitude_and_is_of_extremes(check):
    files = {"qc.csv": "sample,reads\ns1,24158300\ns2,39666100\ns3,31200900\ns4,35100400\n"}
    checked = check("Reads per library varied (range 24.2--39.7 million).", files)
    assert checked.summary == "24.2 traced, 39.7 traced"


def test_a_table_with_spaces_between_its_cells_may_end_in_text(check):
    lines = ["rv snr inst", *(f"{i}.5 7{i}.1 {'north' if i % 3 else 'south'}" for i in range(9))]
    checked = check("The mean SNR in the south is 73.1.", {"rv.txt": "\n".join(lines)})
    assert checked.status("73.1") == "traced"


@pytest.mark.parametrize("unit", ["t ha$^{-1}$", "t ha⁻¹", "t/ha"])
def test_a_rate_may_be_written_with_a_negative_power(check, unit):
    files = {"plots.csv": "cultivar,yield (t/ha)\nEarly,6.962\nLate,5.614\n"}
    assert check(f"The yield of Early was 6.96 {unit}.", files).status("6.96") == "traced"


def test_a_verb_before_by_may_carry_the_sign(check):
    files = {"trend.json": {"peak_slope": -2.317, "flow_slope": 6.82}}
    assert check("The peak slope has advanced by 2.32.", files).status("2.32") == "traced"


def test_a_stale_column_of_means_is_put_right_where_its_neighbour_fits(check):
    rng = random.Random(2)
    rows = [(arm, rng.gauss(50, 9), rng.gauss(80, 9)) for arm in ("red", "green", "blue") * 20]
    files = {"cases.csv": "\n".join(["arm,height,weight", *(",".join(map(str, r)) for r in rows)])}
    means = {
        arm: [statistics.mean(row[at] for row in rows if row[0] == arm) for at in (1, 2)]
        for arm in ("red", "green", "blue")
    }
    body = "".join(f"{arm} & {h:.2f} & {w + 1.37:.2f}\\\\\n" for arm, (h, w) in means.items())
    text = (
        "\\begin{table}\\caption{Means}\\begin{tabular}{lll}Arm & Height & Weight\\\\\n"
        f"{body}\\end{{tabular}}\\end{{table}}"
    )
    checked = check(text, files)
    for _, weight in means.values():
        assert checked.status(f"{weight + 1.37:.2f}") == f"mismatch {weight:.2f}"


def test_a_middling_score_does_not_vouch_for_one(check):
    files = {"svm.csv": "model,auc\nlinear,0.6498\nradial,0.6712\n"}
    assert check("The linear model has an AUC of 1.", files).status("1") != "traced"


def test_a_count_of_subjects_is_not_the_id_of_one(check):
    rows = (f"{i},{50 + i * 7 % 31}.5" for i in range(1, 187))
    files = {"class.csv": "\n".join(["student_id,score", *rows])}
    assert check("We tested 186 students.", files).status("186") == "traced"
    assert check("We tested 181 students.", files).status("181") not in ("traced", "exempt")
    assert check("We lost student 181.", files).status("181") == "exempt"


@pytest.mark.parametrize(
    ("text", "is_accused"),
    [
        ("We enrolled 129 patients.", False),
        ("In all, 129 patients were recruited.", False),
        ("We enrolled 125 patients.", True),
        ("We analysed 129 patients.", True),
    ],
)
def test_more_may_be_enrolled_than_have_a_row(check, text, is_accused):
    rows = "".join(f"P{n},{'ab'[n % 2]},{100 + n * 0.37:.2f}\n" for n in range(127))
    checked = check(text, {"r.csv": "patient_id,arm,pressure\n" + rows})
    assert ("mismatch" in checked.summary) == is_accused


def test_a_recorded_enrolment_is_held_to_its_number(check):
    files = {"flow.json": {"n_enrolled": 127, "n_completed": 112}}
    assert check("We enrolled 129 patients.", files).status("129") == "mismatch 127"


@pytest.mark.parametrize("wrong", [False, True])
def test_a_setting_may_stand_between_the_names_of_a_row(check, wrong):
    rng = random.Random(2)
    rows = [
        (load, threads, system, round(rng.uniform(20, 90) * threads, 1))
        for load in ("reading", "writing")
        for threads in (1, 4, 16)
        for system in ("oak", "fern")
    ]
    data = "load,threads,system,throughput\n" + "".join(",".join(map(str, r)) + "\n" for r in rows)
    if wrong:
        rows[2] = (*rows[2][:3], rows[4][3])
    lines = [("Load", "Threads", "System", "Throughput"), ["---"] * 4, *rows]
    table = "".join("| " + " | ".join(map(str, line)) + " |\n" for line in lines)
    verdicts = check(table, {"r.csv": data}, suffix=".md").verdicts
    assert {v.status for v in verdicts if v.cell[1] == 1} == {"exempt"}
    assert [v.cell[0] for v in verdicts if v.status == "mismatch"] == [3] * wrong


def test_a_number_in_a_placeholder_is_left_to_the_placeholder(check):
    checked = check("[TBD: the yield at 47.5 °C] The yield at 47.6 °C was lower.")
    assert (checked.status("47.5"), checked.status("47.6")) == ("exempt", "unsupported")
    assert "placeholder" in checked.rules


def test_a_stored_mean_is_not_held_to_the_mean_of_all_conditions(check):
    files = {
        "votes.csv": "name,Up,Level,Down\nNumber,413,391,196\nPercentage,41.27%,39.15%,19.58%\n"
    }
    text = r"In the averaged results of two raters, ours did better on {}\% of the questions."
    assert "mismatch" not in check(text.format("41.27"), files).summary
    assert check(text.format("33.37"), files).status("33.37") != "traced"


def test_going_up_to_a_value_names_no_maximum(check):
    files = {"r.csv": "labels,accuracy\npredicted,0.773\ngold,0.919\noracle,0.994\n"}
    assert check("Accuracy went up to 91.9\\% with gold labels.", files).status("91.9") == "traced"
    assert "mismatch" not in check("With better inputs accuracy went up to 91.9\\%.", files).summary


def test_a_decimal_gain_is_not_the_difference_of_two_counts(check):
    files = {"r.csv": "Model,# layers,Hours\nbase,6,2\ngated,4,1.8\ngated,5,2.1\n"}
    text = "The gated model has 4 layers or 5 layers, and the latter obtains an improvement of 0.7."
    assert check(text, files).summary == "4 traced, 5 traced, 0.7 ambiguous"
