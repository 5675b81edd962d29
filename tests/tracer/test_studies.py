"""Ways in which studies store their results, and papers tell them."""

import random
import statistics

import numpy as np
import pytest


def csv(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def table(*rows, caption="Results."):
    body = " \\\\\n".join(" & ".join(row) for row in rows)
    columns = "l" * len(rows[0])
    return (
        f"\\begin{{table}}\\caption{{{caption}}}\\begin{{tabular}}{{{columns}}}\n"
        f"{body} \\\\\n\\end{{tabular}}\\end{{table}}\n"
    )


@pytest.mark.parametrize(("spread", "status"), [("0.43", "traced"), ("0.47", "mismatch 0.43")])
def test_a_spread_may_be_a_subscript(check, spread, status):
    rows = [
        ["Model", "Accuracy"],
        ["Baseline", "$84.12_{0.61}$"],
        ["Ours", f"$89.37_{{{spread}}}$"],
    ]
    assert check(table(*rows)).status(spread) == status


def test_an_interval_alone_in_a_cell_has_a_low_and_a_high_end(check):
    files = {"fit.csv": "term,ci_low,ci_high\nage,2.404,3.412\nweight,20.021,44.342\n"}
    rows = [["Term", "95\\% CI"], ["Age", "[2.40, 3.41]"], ["Weight", "[20.02, 44.34]"]]
    checked = check(table(*rows), files)
    assert [checked.status(end) for end in ("2.40", "3.41", "20.02", "44.34")] == ["traced"] * 4


def test_a_credible_interval_is_of_percentiles_and_no_range(check):
    rng = random.Random(1)
    draws = [round(rng.gauss(1200, 150), 1) for _ in range(400)]
    files = {"posterior.csv": csv("draw,admissions", enumerate(draws))}
    low, middle, high = (f"{x:.0f}" for x in np.quantile(draws, [0.025, 0.5, 0.975]))
    text = "We expect a median of {} admissions (95\\% CrI {}--{})."
    right = check(text.format(middle, low, high), files)
    assert right.status(low) == right.status(high) == "traced"
    most = f"{max(draws):.0f}"
    assert check(text.format(middle, low, most), files).status(most) != "traced"


def test_excluded_rows_are_left_out_without_saying(check):
    rng = random.Random(2)
    rows = [
        (
            f"P{at:03}",
            ("rested", "deprived")[at % 2],
            int(at < 6),
            rng.gauss(500 + 300 * (at < 6), 40),
        )
        for at in range(60)
    ]
    mean = f"{statistics.mean(r[3] for r in rows if r[1] == 'rested' and not r[2]):.1f}"
    files = {"people.csv": csv("participant,group,excluded,latency_ms", rows)}
    assert (
        check(f"The rested group had a mean latency of {mean} ms.", files).status(mean) == "traced"
    )


def test_a_run_is_reported_by_its_last_epoch(check):
    rows = [
        (model, epoch, round(start + 0.0313 * epoch, 4))
        for model, start in (("wide", 0.5012), ("deep", 0.5521))
        for epoch in range(1, 11)
    ]
    files = {"curves.csv": csv("model,epoch,accuracy", rows)}
    text = "The wide model reaches an accuracy of {}."
    assert check(text.format("0.814"), files).status("0.814") == "traced"
    assert check(text.format("0.819"), files).status("0.819") == "mismatch 0.814"


def test_a_file_that_was_set_aside_vouches_for_nothing_unasked(check):
    files = {
        "scores.csv": "model,recall\nforest,0.8127\nlinear,0.7011\n",
        "backup/scores_v1.csv": "method,recall,fold\nforest,0.8561,1\nlinear,0.7214,1\n",
    }
    assert check("The forest has a recall of 0.856.", files).status("0.856") != "traced"
    assert check("The forest has a recall of 0.813.", files).status("0.813") == "traced"


def test_the_papers_own_method_is_ours(check):
    files = {"a.csv": "method,recall\nquill,0.8764\nforest,0.8127\nlinear,0.7011\n"}
    text = "We propose Quill, a sparse classifier.\n\nOur method has a recall of {}."
    assert check(text.format("0.876"), files).status("0.876") == "traced"
    assert check(text.format("0.813"), files).status("0.813") == "mismatch 0.876"


def test_a_label_may_drop_its_vowels(check):
    files = {"a.csv": "method,recall\nadpt,0.8764\nprfx,0.8127\nlnr,0.7011\n"}
    assert check("Adapters have a recall of 0.813.", files).status("0.813") == "mismatch 0.876"


def test_ph_is_no_p_value(check):
    files = {"soil.csv": "site,pH\nmeadow,7.62\nheath,4.85\n"}
    assert check("The meadow has a pH of 7.62.", files).status("7.62") == "traced"


def test_a_programs_megabytes_may_be_binary(check):
    files = {"a.csv": "model,peak_memory_mb\nwide,21382\ndeep,12106\n"}
    assert check("The wide model peaks at 20.9 GiB of memory.", files).status("20.9") == "traced"


def test_one_value_is_not_both_ends_of_a_change(check):
    files = {"a.csv": "run,memory_gb\nk7,20.94\nk9,11.82\n"}
    checked = check("Memory falls from 20.9 to 20.9 GB.", files)
    assert sorted(verdict.status == "traced" for verdict in checked.verdicts) != [True, True]


def test_a_sample_size_is_not_accused_of_being_a_score(check):
    files = {"a.csv": "group,confidence\nall,74.73\n"}
    assert "mismatch" not in check("We took confidence ratings ($N = 67$).", files).summary


def test_a_table_may_take_its_rows_from_two_files(check):
    files = {
        "first.csv": "method,accuracy\npruning,0.8937\ndistillation,0.8412\nsharing,0.8233\n",
        "later.csv": "method,accuracy\nquantization,0.8679\n",
    }
    rows = [
        ["Pruning", "89.4"],
        ["Distillation", "84.1"],
        ["Sharing", "82.3"],
        ["Quantization", "86.8"],
    ]
    assert check(table(["Method", "Accuracy"], *rows), files).status("86.8") == "traced"


def test_a_column_of_other_summaries_is_not_accused(check):
    rng = random.Random(3)
    rows = [
        (kind, f"r{at}", rng.gauss(40, 3)) for kind in ("oak", "ash", "elm") for at in range(20)
    ]
    printed = [["Species", "Mean height"], ["Oak", "47.3"], ["Ash", "48.9"], ["Elm", "46.1"]]
    checked = check(table(*printed), {"trees.csv": csv("species,sample,height", rows)})
    assert {verdict.status for verdict in checked.verdicts} == {"ambiguous"}


def test_a_doi_is_no_result(check):
    assert check("It appeared as doi:10.1093/gji/ggab297 too.").status("10.1093") == "exempt"


def test_a_power_of_ten_in_superscript_is_a_number(check):
    assert check("We drew 10² samples.", suffix=".md").verdicts[0].numeral.value == 100


def test_one_digit_is_traced_only_to_a_measure_that_is_named(check):
    files = {"a.csv": "population,false_alarms_pct\nnormal,5.44\nskewed,11.31\n"}
    text = "In the normal population, each value is multiplied by 5 with a probability of 0.05."
    assert "traced" not in check(text, files).summary


def test_a_heading_that_gives_a_level_names_no_measure(check):
    rows = [
        (m, k, s, v + k / 100 + s / 1000)
        for m, v in (("wide", 0.612), ("deep", 0.734))
        for k in (1, 2)
        for s in range(3)
    ]
    printed = [["Model", "$k=1$", "$k=2$"], ["Wide", "62.3", "63.3"], ["Deep", "74.5", "75.5"]]
    checked = check(
        table(*printed, caption="Mean accuracy."), {"a.csv": csv("model,k,seed,accuracy", rows)}
    )
    assert {v.status for v in checked.verdicts if v.numeral.step < 1} == {"traced"}


CODECS = {
    "a.csv": "codec,size_kb,encoding_time_ms,decoding_time_ms\n"
    "quick,383.3,60.4,4.66\ntight,264.6,96.2,154.1\nheavy,281.9,412.7,21.3\n"
}


@pytest.mark.parametrize(
    ("text", "right", "wrong", "rule"),
    [
        ("The {} size came from tight, at 264.6 kB.", "smallest", "largest", "false-superlative"),
        ("The {} size, 264.6 kB, belongs to tight.", "lowest", "highest", "false-superlative"),
        ("Decoding time was {} with tight.", "highest", "lowest", "false-superlative"),
        ("Tight kept the {} size.", "smallest", "largest", "false-superlative"),
        ("In encoding time, tight was {} than heavy.", "faster", "slower", "reversed-comparison"),
        (
            "The size {} from 383.3 kB for quick to 264.6 kB for tight.",
            "fell",
            "rose",
            "reversed-comparison",
        ),
        ("The gap was {} (p = 0.008).", "significant", "not significant", "false-significance"),
    ],
)
def test_a_claim_in_words_is_decided_whichever_way_it_is_turned(check, text, right, wrong, rule):
    assert rule not in check(text.format(right), CODECS).rules
    assert rule in check(text.format(wrong), CODECS).rules


def test_a_small_p_may_fall_short_of_a_corrected_level(check):
    text = "We used Holm's procedure. The gap was not significant (p = 0.008)."
    assert "false-significance" not in check(text, CODECS).rules


def test_a_table_of_p_values_does_not_turn_methods_into_measures(check):
    files = {
        "scores.csv": "method,accuracy\nridge,0.7452\ncentroid,0.7219\nforest,0.8247\n",
        "tests.csv": "method,p_value\nforest,0.0001\ncentroid,0.1109\n",
    }
    assert "reversed-comparison" in check("Centroid had higher accuracy than ridge.", files).rules


def test_a_count_of_seeds_is_not_accused_of_being_a_measure(check):
    files = {f"seed_{n}.csv": f"method,yield\nurea,5.{n}3\ncompost,6.{n}7\n" for n in (1, 2, 3)}
    text = "We compare compost and urea in terms of yield, with 3 seeds for each condition."
    assert "mismatch" not in check(text, files).summary


@pytest.mark.parametrize("column", ["size_kb", "size_kB", "size_mib", "size_MiB", "size_kwh"])
def test_a_unit_in_any_case_is_no_part_of_the_name(check, column):
    files = {"a.csv": f"codec,{column},ratio\nquick,383.3,1.2\ntight,264.6,3.4\n"}
    assert "false-superlative" in check("Tight kept the largest size.", files).rules


@pytest.mark.parametrize(
    ("method", "is_flagged"),
    [
        ("The tests are not corrected for multiple comparisons.", True),
        ("No adjustment was made for multiple testing.", True),
        ("The tests are corrected for multiple comparisons.", False),
        ("Times are not adjusted for multiple tests, and yields use Holm's method.", False),
    ],
)
def test_a_small_p_is_significant_unless_the_paper_corrects_it(check, method, is_flagged):
    text = f"{method} The gap in yield was not significant (p = 0.008)."
    files = {"tests.csv": "measure,p_value\nyield,0.008\n"}
    assert any("signific" in rule for rule in check(text, files).rules) == is_flagged
