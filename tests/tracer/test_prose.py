import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            r"Our model reaches $89.4 \pm 0.4$\% accuracy on 12{,}480 items.",
            "89.4 traced, 0.4 traced, 12,480 traced",
        ),
        (
            (r"Our model gains 5.25 points over the baseline and cuts latency by 31.8\%."),
            "5.25 traced, 31.8 traced",
        ),
        (
            r"It gains 5.25 points over the baseline and cuts latency by 31.8\%.",
            "5.25 traced, 31.8 traced",
        ),
        (r"The gain is significant ($p = 3.2\times10^{-4}$).", "3.2×10^-4 traced"),
        (
            "We used Python 3.11 and follow Section 3.2 of a 2015 paper.",
            "3.11 exempt, 3.2 exempt, 2015 exempt",
        ),
        ("The baseline reaches an F1 of 0.876.", "0.876 mismatch 0.813"),
        ("Our model reaches an F1 of 0.894.", "0.894 mismatch 0.876"),
        (r"Our model reaches 97\% accuracy.", "97 mismatch 89"),
        ("Our model reaches ninety-eight percent accuracy.", "ninety-eight mismatch 89"),
        ("Our model reaches eighty-nine percent accuracy.", "eighty-nine traced"),
        (r"Our model's accuracy is 0.894\%.", "0.894 mismatch 89.370"),
        ("Our model needs 28.5 seconds per item.", "28.5 mismatch 0.028"),
        ("Our model needs 28.5 ms per item.", "28.5 traced"),
        ("Our model needs 0.028 s per item.", "0.028 traced"),
        ("The bias of our model is 0.217.", "0.217 mismatch -0.217"),
        ("The bias of our model is $-0.217$.", "-0.217 traced"),
        ("The ablated model differs from the baseline ($p < 0.05$).", "0.05 mismatch 0.07"),
        ("Our model differs from the baseline ($p < 0.001$).", "0.001 traced"),
        ("Training took 14.5 GPU-hours.", "14.5 unsupported"),
        (r"Our model reaches $89.4 \pm 0.9$\% accuracy.", "89.4 traced, 0.9 mismatch 0.4"),
        (r"Our model improves accuracy from 84.1\% to 89.4\%.", "84.1 traced, 89.4 traced"),
        ("F1 is 0.876 for our model and 0.813 for the baseline.", "0.876 traced, 0.813 traced"),
        (
            "F1 is 0.813 for our model and 0.876 for the baseline.",
            "0.813 mismatch 0.876, 0.876 mismatch 0.813",
        ),
        (
            "The baseline and the ablated model reach an F1 of 0.813 and 0.845, respectively.",
            "0.813 traced, 0.845 traced",
        ),
        (
            "The baseline and the ablated model reach an F1 of 0.845 and 0.813, respectively.",
            "0.845 mismatch 0.813, 0.813 mismatch 0.845",
        ),
        ("Our model beats the baseline in F1 (0.876 vs.\\ 0.813).", "0.876 traced, 0.813 traced"),
        ("Compared with the baseline, our model reaches an F1 of 0.876.", "0.876 traced"),
        ("Our model has an accuracy of 0.894 and an F1 of 0.876.", "0.894 traced, 0.876 traced"),
        (r"Our model is $1.47\times$ faster than the baseline.", "1.47 traced"),
        ("Our model's latency is 13.3 ms lower than the baseline's.", "13.3 traced"),
        (r"Our model cuts latency by 38.8\% against the baseline.", "38.8 mismatch 31.8"),
        (r"Our model reaches about 90\% accuracy.", "90 traced"),
        (r"Our model reaches more than 89\% accuracy.", "89 traced"),
        (r"Our model reaches more than 95\% accuracy.", "95 mismatch 89"),
        (r"Earlier work reached 71.3\% accuracy \cite{a}.", "71.3 exempt"),
        ("% Our model reaches an F1 of 0.999.\nNothing else.", ""),
    ],
)
def test_a_number_gets_its_status_by_meaning(check, text, expected):
    assert check(text).summary == expected


@pytest.mark.parametrize(
    "text",
    [
        "The oracle reaches an F1 of 0.951.",
        "On the noisy subset, our model reaches an F1 of 0.712.",
        "Our model has a recall of 0.731.",
        "Our model has a recall of 0.876.",
        "Our model is 5.25 points less accurate than the baseline.",
        r"Our model increases latency by 31.8\% over the baseline.",
    ],
)
def test_what_the_evidence_does_not_say_is_never_traced(check, text):
    assert check(text).verdicts[0].status != "traced"


@pytest.mark.parametrize(
    "text",
    [
        "The oracle reaches an F1 of 0.951.",
        "On the noisy subset, our model reaches an F1 of 0.712.",
        "Our model has a recall of 0.731.",
        r"Our model beats the previous best accuracy of 86.2\%.",
        r"We aimed for an accuracy of at least 80\% with our model.",
    ],
)
def test_what_the_evidence_does_not_hold_is_never_accused(check, text):
    assert check(text).verdicts[0].status != "mismatch"


@pytest.mark.parametrize("written", ["81.2", "81.3"])
def test_a_tie_rounds_either_way(check, written):
    files = {"m.json": {"ours": {"accuracy": 0.8125}}}
    assert check(rf"Our accuracy is {written}\%.", files).summary == f"{written} traced"


def test_cut_off_digits_are_traced_with_a_note(check):
    checked = check("Our model reaches an accuracy of 0.893.")
    assert checked.summary == "0.893 traced"
    assert checked.rules == ["cut-off-number"]


def test_a_number_in_a_macro_is_judged_where_it_is_used_and_reported_where_it_is_typed(check):
    text = (
        "\\newcommand{\\best}{0.913}\n\\begin{document}\nOur model reaches an F1 of \\best.\n"
        "\\end{document}"
    )
    (verdict,) = check(text).verdicts
    assert (verdict.status, verdict.expected, verdict.numeral.span.line) == ("mismatch", "0.876", 1)


def test_a_declared_alias_names_a_label(check):
    text = "FastNet reaches an F1 of 0.813."
    assert check(text, aliases={"FastNet": "ours"}).summary == "0.813 mismatch 0.876"


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("Our model is faster than the ablated model.", ["reversed-comparison"]),
        ("Our model is faster than the baseline.", []),
        ("Our model is not faster than the ablated model.", []),
        ("We ask whether our model is faster than the ablated model.", []),
        ("The baseline outperforms our model.", ["reversed-comparison"]),
        ("The baseline has a higher F1 than our model.", ["reversed-comparison"]),
        ("The baseline has a higher latency than our model.", []),
        ("The baseline is more accurate than our model.", ["reversed-comparison"]),
        ("Our model has the lowest latency.", ["false-superlative"]),
        ("Our model has the highest accuracy.", []),
        ("Our model is the fastest.", ["false-superlative"]),
        ("Our model has the second lowest latency.", []),
        ("The ablated model significantly outperforms the baseline.", ["false-significance"]),
        ("Our model significantly outperforms the baseline.", []),
        ("The ablated model is not significantly better than the baseline.", []),
    ],
)
def test_words_that_rank_are_checked(check, text, rules):
    assert check(text).rules == rules


def test_significant_is_held_to_the_p_beside_it(check):
    assert (
        "false-significance" in check("The drug had a significant effect ($p = 0.21$).", {}).rules
    )
    assert (
        "false-significance"
        not in check("The drug had no significant effect ($p = 0.21$).", {}).rules
    )


def test_an_estimate_must_lie_inside_its_interval(check):
    assert "outside-interval" in check("The median was 0.61 [IQR 0.64--0.75].", {}).rules
    assert "outside-interval" not in check(r"The effect was 0.2 (95\% CI $-0.1$ to 0.5).", {}).rules


def test_a_change_given_the_wrong_direction_is_a_reversed_comparison(check):
    text = r"Our model increases latency by 31.8\% over the baseline."
    assert "reversed-comparison" in check(text).rules


@pytest.mark.parametrize(
    "written", [r"\num{1.76(3)e-3}", r"\num{1.76 \pm 0.03 e-3}", r"$(1.76 \pm 0.03)\times10^{-3}$"]
)
def test_a_shared_power_of_ten_scales_a_value_and_its_uncertainty(check, written):
    files = {"fit.json": {"rate": {"value": 1.7644e-3, "stderr": 2.66e-5}}}
    assert (
        check(f"The rate is {written}.", files).summary == "1.76 traced, 0.03 traced, 10^-3 exempt"
    )


ARMS = "arm,sex,score\n" + "".join(
    f"{arm},{'male' if at % 2 else 'female'},{base + at * 0.731 + at % 2 * 1.9:.3f}\n"
    for arm, base in (("control", 10), ("drug", 14))
    for at in range(12)
)


def test_a_subgroup_that_the_sentence_does_not_name_cannot_vouch_for_a_number(check):
    assert (
        check("The mean score in the drug arm was 18.97.", {"t.csv": ARMS}).summary
        == "18.97 traced"
    )
    men = check("The mean score in the drug arm was 20.29.", {"t.csv": ARMS})
    assert men.summary == "20.29 mismatch 18.97"
    assert (
        check("Men in the drug arm had a mean score of 20.29.", {"t.csv": ARMS}).summary
        == "20.29 traced"
    )


def test_brackets_belong_to_the_name_before_them(check):
    text = "The comparison of the drug group (M = 18.97, SD = 2.95) with controls was planned."
    assert check(text, {"t.csv": ARMS}).status("18.97") == "traced"


def test_the_numbers_of_one_test_come_from_one_row(check):
    files = {
        "tests.csv": "pair,T,dof,p,cohen\nx,4.861,101,0.0000043,0.958\ny,4.165,98,0.000067,0.834\n"
    }
    assert check("Recall differed, t(101) = 4.86, d = 0.96.", files).summary.count("traced") == 3
    assert check("Recall differed, t(101) = 4.17, d = 0.96.", files).summary.count("traced") < 3


def test_naming_a_rival_by_its_authors_does_not_exempt_a_result(check):
    text = "This lifts F1 over the method of Okafor et al. (2018) to 0.871."
    assert check(text).status("0.871") != "exempt"


def test_a_method_called_by_part_of_its_name_is_another_method(check):
    files = {"r.csv": "model,f1\nGRU,80.16\nGRU-capsule,77.97\nCNN,71.35\n"}
    assert check("The GRU model has an F1 of 77.97.", files).summary == "77.97 mismatch 80.16"


def test_one_row_cannot_vouch_for_a_mean(check):
    files = {
        "t.csv": "feed,yield\nurea,4.5\nurea,4.9\nurea,4.7\ncompost,5.3\ncompost,5.6\ncompost,5.3\n"
    }
    found = check("Mean yield was 5.40 with compost and 4.90 with urea.", files)
    assert found.summary == "5.40 traced, 4.90 mismatch 4.70"
