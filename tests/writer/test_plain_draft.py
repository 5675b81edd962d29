"""What `--model none` says, for results of many layouts and briefs of many kinds."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimlock.agents.writer.audit import audit_inputs
from claimlock.agents.writer.blueprint import plan_paper, verify_blueprint
from claimlock.agents.writer.conflicts import numerals_in
from claimlock.agents.writer.facts import print_number
from claimlock.core.errors import ClaimlockError
from claimlock.operations.write import gather

RUNS = {"baseline": [0.70, 0.72, 0.74], "pruned": [0.80, 0.83, 0.86]}
CELLS = [(name, seed, value) for name, each in RUNS.items() for seed, value in enumerate(each)]


def table(header, row):
    return "\n".join([header, *(row.format(*cell) for cell in CELLS)])


LAYOUTS = {
    "a row for each seed": {"r.csv": table("model,seed,acc", "{},{},{}")},
    "long": {"r.csv": table("model,seed,metric,value", "{},{},accuracy,{}")},
    "wide": {"accuracy.csv": "seed,baseline,pruned\n0,.70,.80\n1,.72,.83\n2,.74,.86"},
    "in the header": {"r.csv": "seed,baseline_acc,pruned_acc\n0,.70,.80\n1,.72,.83\n2,.74,.86"},
    "summary": {"r.csv": "model,acc_mean,acc_std\nbaseline,0.72,0.02\npruned,0.83,0.03"},
    "transposed": {"r.csv": "metric,baseline,pruned\nacc,0.72,0.83\nacc_sd,0.02,0.03"},
    "nested": {"r.json": json.dumps({name: {"accuracy": each} for name, each in RUNS.items()})},
    "records": {"r.jsonl": table("", '{{"model": "{}", "seed": {}, "acc": {}}}').strip()},
    "by path": {f"{name}/seed_{seed}/m.json": f'{{"acc": {value}}}' for name, seed, value in CELLS},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_finding(drafted, layout):
    text, audit = drafted("Report the accuracy of pruned against the baseline.", LAYOUTS[layout])
    assert (
        "accuracy (0.830 ± 0.030) than the baseline (0.720 ± 0.020), a difference of 0.110" in text
    )
    assert "had a higher" in text
    assert not audit.missing


@pytest.mark.parametrize(
    ("asked", "named"),
    [
        ("Is the gain in accuracy significant?", "p-value"),
        ("Report accuracy and inference latency.", "inference latency"),
        ("Report the GPU-hours used.", "GPU-hours"),
        ("Give accuracy with a 95% confidence interval.", "confidence interval of accuracy"),
        ("Give the standard deviation of accuracy across folds.", "standard deviation"),
        ("Report accuracy, seed germination and quality of life.", "quality of life"),
        ("Report the feature importance ranking.", "feature importance ranking"),
        ("Report accuracy on the external cohort.", "accuracy on the external cohort"),
        ("Compare the accuracy of pruned with ColBERT.", "ColBERT"),
        ("Report the inference time.", "inference time"),
    ],
)
def test_what_the_data_lack_is_a_tbd_that_names_it(drafted, asked, named):
    results = {"r.csv": "model,acc,train_time_s\nbaseline,0.72,10.5\npruned,0.83,8.5"}
    text, _ = drafted(f"## Findings\n- {asked}", results)
    assert any(named in line for line in text.splitlines() if line.startswith("[TBD"))
    assert "significant" not in text


def test_significance_follows_the_recorded_test(drafted):
    text, _ = drafted()
    assert "0.0525, which was statistically significant (p = 0.000320)" in text
    assert "0.0267, which was not statistically significant (p = 0.0731)" in text
    assert "a difference of 13.3 ms.\n" in text


def test_rows_that_differ_in_a_setting_are_not_pooled(drafted):
    rows = "tool,num_samples,time_s\nfast,10,1.5\nslow,10,2.5\nfast,1000,11.5\nslow,1000,92.5"
    text, _ = drafted("Compare the time of fast and slow.", {"r.csv": rows})
    assert "±" not in text
    assert "92.5 s" in text


@pytest.mark.parametrize(
    ("claim", "conflicts"),
    [
        ("Our model reaches 91.2% accuracy.", True),
        ("Our model reaches 84.1% accuracy.", True),
        ("Our model reaches 89.4% accuracy.", False),
        ("Our model improves accuracy by 5.25 points over the baseline.", False),
        ("Our model is faster than the ablated model.", True),
        ("Our model is faster than the baseline.", False),
        ("We trained our model with a learning rate of 0.01 and measured accuracy.", False),
    ],
)
def test_the_briefs_own_results_are_held_against_the_files(drafted, claim, conflicts):
    text, audit = drafted(f"# Gates\n\n{claim}\n\nReport accuracy.")
    assert [item.line for item in audit.conflicts] == ([3] if conflicts else [])
    assert (claim in text, "the owner must say" in text) == (not conflicts, conflicts)


def test_a_wrong_count_of_seeds_is_a_conflict(drafted):
    text, audit = drafted("We ran five seeds. Report accuracy.", LAYOUTS["long"])
    assert "five seeds" in audit.conflicts[0].what
    assert "five" not in text


def test_files_that_disagree_are_a_conflict(drafted):
    stale = {"s.csv": "model,acc\nbaseline,0.72\npruned,0.87"}
    _, audit = drafted("Report accuracy.", LAYOUTS["a row for each seed"] | stale)
    assert "0.87" in audit.conflicts[0].what
    fresh = {"s.csv": "model,acc\nbaseline,0.72\npruned,0.83"}
    assert not drafted("Report accuracy.", LAYOUTS["a row for each seed"] | fresh)[1].conflicts


def test_a_proposal_holds_no_result(drafted):
    text, audit = drafted("Does a nap help? Our pilot improved recall by 23%. Report recall.", {})
    assert audit.route == "proposal"
    assert "23" not in text
    assert "[TBD: recall]" in text


def test_a_source_outside_the_set_is_a_tbd(drafted):
    text, _ = drafted("Gates are old [@nobody]. Report accuracy.")
    assert "nobody" not in text
    assert "Gates are old [TBD: a source" in text


def test_a_blueprint_fails_on_a_claim_that_the_audit_does_not_support(make_project):
    materials = gather(make_project())
    audit = audit_inputs(materials)
    blueprint = plan_paper(materials, audit)
    verify_blueprint(blueprint, materials, audit)
    with pytest.raises(ClaimlockError, match="does not support"):
        verify_blueprint(blueprint, materials, replace(audit, findings=audit.findings[:1]))


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        (0.8937, "0.894"),
        (0.9996, "1.00"),
        (12480.0, "12,480"),
        (3.2e-7, "3.20×10⁻⁷"),
        (-0.5, "-0.500"),
    ],
)
def test_values_print_with_three_significant_digits(value, printed):
    assert print_number(value, 3) == printed


@given(st.floats(1e-30, 1e30), st.sampled_from([1, -1]), st.integers(1, 8))
def test_the_checker_reads_back_what_is_printed(size, sign, digits):
    (numeral,) = numerals_in(f"was {print_number(sign * size, digits)} here")
    assert numeral.agrees(sign * size)


@pytest.mark.parametrize(("gap", "overlaps"), [(2, True), (20, False)])
def test_means_that_are_apart_may_have_overlapping_values(drafted, gap, overlaps):
    rows = (
        f"{name},{seed},{50 + shift + seed % 11}\n"
        for name, shift in (("oats", gap), ("rye", 0))
        for seed in range(110)
    )
    results = {"sizes.csv": "crop,seed,size_kB\n" + "".join(rows)}
    text, _ = drafted("Compare the size of oats and rye.", results)
    assert "is wide relative to the uncertainty of the means" in text
    assert ("less than the spread of single values" in text) == overlaps
    assert "kB" in text
