"""The commonest kinds of study, each asked the things that its author would ask."""

import json

import pytest

from claimlock.operations.write import write

SEEDS = {
    "runs.csv": "method,seed,accuracy,ece\n"
    + "".join(
        f"{method},{seed},{accuracy + seed / 10},{ece + seed / 1000}\n"
        for method, accuracy, ece in [
            ("cross_entropy", 70, 0.11),
            ("smoothing", 77, 0.04),
            ("mixup", 84, 0.06),
        ]
        for seed in range(3)
    )
}
SUMMARY = {
    "summary.csv": "outcome,group,mean,sd,n,p_value\n"
    "delayed_recall,massed,21.7,8.8,48,\ndelayed_recall,spaced,30.4,9.1,46,0.000412\n"
    "study_time,massed,38.5,6.2,48,\nstudy_time,spaced,39.3,7.0,46,0.561\n"
}
DOSES = {
    "doses.csv": "dose_mg_kg,swelling_mm,p_vs_control\n0,2.84,\n5,2.61,0.412\n10,2.02,0.00213\n"
}
GRID = {
    "grid.csv": "learning_rate,batch_size,val_loss\n"
    "0.01,32,3.65\n0.01,64,3.61\n0.1,32,3.31\n0.1,64,3.27\n0.5,32,3.55\n0.5,64,3.49\n"
}
ABLATION = {"ablation.csv": "variant,em\nfull,48.6\nno_reranker,44.1\nno_rewriting,48.1\n"}
PAIRS = {
    "pairs.csv": "var1,var2,r,p\nsleep_hours,exam_score,0.341,0.00412\n"
    "screen_time,exam_score,-0.112,0.109\n"
}
NESTED = {
    "results.json": json.dumps(
        {
            data: {
                model: {"test_acc": {"mean": mean - harder, "std": 0.61}}
                for model, mean in [("MLP", 58.4), ("GCN", 81.3), ("GAT", 82.6)]
            }
            for data, harder in [("cora", 0), ("citeseer", 10)]
        }
    )
}
PATIENTS = {
    "patients.csv": "participant_id,arm,sbp_change\n"
    + "".join(
        f"{n},{'drug' if n % 2 else 'placebo'},{-2 - 6 * (n % 2) - n % 3}\n" for n in range(60)
    )
}
VISITS = {
    "means.csv": "group,timepoint,measure,mean,sd\napp,pre,GAD7,11.2,3.9\napp,post,GAD7,7.4,3.6\n"
    "waitlist,pre,GAD7,10.9,3.9\nwaitlist,post,GAD7,10.1,3.6\n",
    "tests.csv": "measure,timepoint,p\nGAD7,pre,0.692\nGAD7,post,0.00213\n",
}
PLOTS = {
    "plots.csv": "treatment,yield_kg\ncontrol,18.3\nbiochar,20.7\ncompost,21.8\n",
    "anova.csv": "variable,F,df_between,df_within,p_value\nyield,34.2,2,15,0.00213\n",
}
UPTAKE = {
    "arms.csv": "arm,n,vaccination_rate\ncontrol,1198,0.38\nsms,1202,0.45\n",
    "effect.json": '{"risk_ratio": 1.18, "ci_95": [1.08, 1.31], "p_value": 0.00512}',
}
MODELS = {
    "models.csv": "model,latency_ms,params_m\nteacher,412,110.5\n"
    "student,88,14.5\nstudent-int8,45,14.5\n"
}
SIZES = {
    "eval.csv": "model,prompt,accuracy\n1B,direct,0.161\n1B,cot,0.154\n"
    "70B,direct,0.338\n70B,cot,0.792\n"
}
TERMS = {"fit.csv": "term,estimate,std_error\nremote_days,0.181,0.042\ntenure,0.012,0.009\n"}
GROUPS = {
    "results.json": '{"post_test": {"tutor": {"mean": 74.2, "sd": 11.3}, '
    '"worksheets": {"mean": 67.5, "sd": 12.8}, "p_value": 0.00812}, '
    '"enjoyment": {"tutor": {"mean": 4.1}, "worksheets": {"mean": 3.9}, "p_value": 0.42}}'
}
METHOD = (
    "We tried cross-entropy (baseline) on 1B and 70B models until week 8. Recall was tested after "
    "one week. We measured accuracy (%), anxiety (GAD-7) and expected calibration error "
    "(ECE, lower is better). Study time was logged in minutes."
)


def brief(*asks):
    listed = "".join(f"- {ask}\n" for ask in asks)
    return f"# A study\n\n## Method\n{METHOD}\n\n## What the paper should say\n{listed}"


@pytest.mark.parametrize(
    ("results", "ask", "said"),
    [
        (SEEDS, "How much mixup improves accuracy", "(84.1 ± 0.10%) than cross entropy (70.1"),
        (SEEDS, "Which method is best calibrated", "Smoothing had the lowest mean ECE"),
        (SUMMARY, "Delayed recall, with the p-value", "significant (p = 0.000412)"),
        (SUMMARY, "Study time in both groups", "a difference of 0.800 min"),
        (DOSES, "Swelling at the highest dose", "to 2.02 mm at dose 10 mg/kg"),
        (
            DOSES,
            "The lowest dose with a significant effect",
            "not statistically significant (p = 0.412)",
        ),
        (
            GRID,
            "The best configuration and its validation loss",
            "lowest at learning rate 0.1 and batch size 64 (3.27)",
        ),
        (ABLATION, "EM when the reranker is removed", "no-reranker variant had a lower EM (44.1)"),
        (
            PAIRS,
            "The correlation between sleep duration and exam score",
            "0.341, which was statistically significant (p = 0.00412)",
        ),
        (
            NESTED,
            "Test accuracy of GAT versus GCN on Cora and on Citeseer",
            "(82.6 ± 0.61%) than GCN (81.3 ± 0.61%)",
        ),
        (NESTED, "The gain in accuracy over GCN on Cora", "GAT had a higher test accuracy"),
        (PATIENTS, "SBP change in each arm", "-9.00 ± 0.83 for drug and -3.00 ± 0.83 for placebo"),
        (
            VISITS,
            "Anxiety at baseline, with its p-value",
            "0.300, which was not statistically significant (p = 0.692)",
        ),
        (PLOTS, "The ANOVA result for yield", "names no pair of conditions, was 0.00213"),
        (
            UPTAKE,
            "Risk ratio with 95% CI and p-value",
            "1.18 [1.08, 1.31], which was statistically",
        ),
        (MODELS, "The quantised student is about 9x faster than the teacher", "a factor of 9.16"),
        (MODELS, "Parameters of the student against the teacher", "parameters in millions (14.5)"),
        (
            SIZES,
            "CoT improves accuracy for the 70B model",
            "70B, CoT had a higher accuracy (0.792)",
        ),
        (
            GROUPS,
            "The tutor scored higher on the post-test than worksheets",
            "significant (p = 0.00812)",
        ),
        (TERMS, "The coefficient of remote days", "remote days was 0.181 ± 0.042."),
    ],
)
def test_what_the_files_hold_is_stated_with_no_tbd_or_conflict(drafted, results, ask, said):
    text, audit = drafted(brief(ask), results)
    assert said in text
    assert (audit.missing, audit.doubts) == ((), ())


@pytest.mark.parametrize(
    ("results", "ask", "named"),
    [
        (
            PAIRS,
            "The correlation between caffeine and sleep",
            "correlation between caffeine and sleep",
        ),
        (UPTAKE, "Cost per additional vaccination", "cost per additional vaccination"),
        (SEEDS, "Steps to reach 80% accuracy", "steps to reach 80% accuracy"),
        (
            SUMMARY,
            "Effect size (Cohen's d) for delayed recall",
            "effect size (Cohen's d) for delayed recall",
        ),
        (
            TERMS,
            "The interaction between tenure and gender",
            "interaction between tenure and gender",
        ),
        (
            PLOTS,
            "A p-value for the yield of biochar against the control",
            "p-value of a test of the difference in yield between biochar and the control",
        ),
    ],
)
def test_what_they_lack_is_named(drafted, results, ask, named):
    _, audit = drafted(brief(ask), results)
    assert (audit.missing, audit.doubts) == ((named,), ())


@pytest.mark.parametrize(("gain", "conflicts"), [("20", 0), ("9.1", 1)])
def test_a_percentage_is_held_to_the_pair_that_it_is_about(drafted, gain, conflicts):
    _, audit = drafted(brief(f"Mixup has {gain}% higher accuracy than cross-entropy"), SEEDS)
    assert len(audit.conflicts) == conflicts


@pytest.mark.parametrize(
    "method", ["We give yield (%).", "Yield was recorded in years with frost."]
)
def test_a_unit_that_cannot_be_the_quantitys_is_not_printed(drafted, method):
    results = {"yield.csv": "plot_type,yield\ncovered,0.812\nbare,0.644\n"}
    text, _ = drafted(f"## Method\n{method}\n\n## Findings\n- yield", results)
    assert "a difference of 0.168." in text


def test_a_recorded_size_narrows_the_uncertainty_of_a_mean(drafted):
    untested = "group,n,recall,recall_sd\nmassed,48,21.7,8.8\nspaced,46,30.4,9.1\n"
    text, _ = drafted(brief("Recall in both groups"), {"summary.csv": untested})
    assert "is wide relative to the uncertainty" in text


@pytest.mark.parametrize(("results", "ask"), [(PATIENTS, "SBP change"), (PAIRS, "Correlations")])
def test_check_accepts_what_was_written(make_project, results, ask):
    written = write(make_project(brief(ask), results))
    errors = [each.message for each in written.report.findings if each.severity == "error"]
    assert [message for message in errors if "placeholder" not in message] == []
