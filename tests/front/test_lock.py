import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from claimlock.checks.lock import record
from claimlock.core.project import Project
from claimlock.operations.bind import bind
from claimlock.operations.check import check

SENTENCE = "On the second rig the whole calibration lasted 14.5 in our experiments."
Z1, W1, Z2 = (f'at("results/x.json", "/{path}")' for path in ("q1/z", "q1/w", "q2/z"))
ACCURACY = r"Our model reaches 89.4\% accuracy."


@pytest.fixture
def bound(opaque):
    opaque.paper(f"We ran it all. {SENTENCE} That is that.")
    assert opaque.number("14.5")["status"] != "traced"
    opaque.bind("14.5", Z1)
    return opaque


def table(*rows):
    body = "".join(f"{row} \\\\\n" for row in rows)
    return f"\\begin{{tabular}}{{lll}}\nRig & Early & Late \\\\\\hline\n{body}\\end{{tabular}}"


@pytest.mark.parametrize(
    "text",
    [
        SENTENCE,
        "In our experiments, the whole calibration lasted 14.5 on the second rig.",
        "Calibrating the second rig\ntook 14.5 in all our experiments, which was fine.",
        f"\\section{{Elsewhere}} Something new comes first, in 2019.\n\n{SENTENCE}",
    ],
)
def test_a_binding_survives_rewording_and_moving(bound, text):
    bound.paper(text)
    number = bound.number("14.5")
    assert (number["status"], number["binding"]) == ("traced", Z1)


def test_a_binding_survives_a_move_to_another_file(bound):
    bound.write("paper/part.tex", SENTENCE)
    bound.paper(r"\input{part}")
    assert bound.number("14.5")["status"] == "traced"


@pytest.mark.parametrize("text", [SENTENCE, SENTENCE.replace("whole", "entire")])
def test_an_edited_numeral_is_a_mismatch_even_if_another_result_has_its_value(bound, text):
    bound.paper("We ran it all. " + text.replace("14.5", "63.2"))
    number = bound.number("63.2")
    assert (number["status"], number["expected"]) == ("mismatch", "14.5")
    assert bound.rules() == ["number-mismatch"]


def test_an_equal_value_elsewhere_does_not_inherit_the_binding(bound):
    bound.paper("Participants walked 14.5 on average before lunch.")
    assert bound.number("14.5")["status"] != "traced"
    assert "lost-binding" in bound.rules()
    bound.ok("bind", "--prune")
    assert "[[number]]" not in bound.read("claims.lock")


def test_an_uncertain_anchor_is_ambiguous_and_sync_leaves_it(bound):
    bound.paper(f"First this. {SENTENCE}\n\nThen that. {SENTENCE}")
    bound.edit("results/x.json", '"z": 14.52', '"z": 20.1')
    assert [number["status"] for number in bound.check()["numbers"]] == ["ambiguous"] * 2
    before = bound.files()
    bound.run("sync", "--yes")
    assert bound.files() == before


def test_parallel_sentences_keep_their_own_bindings(opaque):
    one, other = "With 8 rigs it lasted 14.5 in all.", "With 16 rigs it lasted 63.2 in all."
    opaque.paper(f"{one} {other}")
    opaque.bind("14.5", Z1)
    opaque.bind("63.2", Z2)
    opaque.paper(f"{other.replace('63.2', '60.0')} {one.replace('14.5', '10.0')}")
    assert [opaque.number(text)["expected"] for text in ("60.0", "10.0")] == ["63.2", "14.5"]


def test_a_deleted_sentence_does_not_pass_its_binding_to_a_parallel_one(opaque):
    other = "With 16 rigs it lasted 77.7 in all."
    opaque.paper(f"Here it is. With 8 rigs it lasted 14.5 in all. {other}")
    opaque.bind("14.5", Z1)
    opaque.paper(f"Here it is. {other}")
    assert opaque.number("77.7")["status"] in ("ambiguous", "unsupported")


def test_numerals_that_change_places_are_both_wrong(opaque):
    opaque.paper("The two rigs lasted 14.5 and 63.2, respectively.")
    opaque.bind("14.5", Z1)
    opaque.bind("63.2", Z2)
    opaque.paper("The two rigs lasted 63.2 and 14.5, respectively.")
    assert [opaque.number(text)["expected"] for text in ("63.2", "14.5")] == ["14.5", "63.2"]


def test_cells_follow_their_rows(opaque):
    opaque.paper(table("North & 14.5 & 7.3", "South & 63.2 & 1.9"))
    for text, binding in (("14.5", Z1), ("7.3", W1), ("63.2", Z2)):
        opaque.bind(text, binding)
    opaque.paper(table("South & 63.9 & 1.9", "North & 14.5 & 7.3"))
    assert opaque.number("63.9")["expected"] == "63.2"
    assert opaque.number("14.5")["binding"] == Z1
    opaque.paper(table("South & 14.5 & 7.3", "North & 63.2 & 1.9"))
    assert opaque.number("14.5")["expected"] == "63.2"


@pytest.mark.parametrize(
    ("text", "expected"),
    [(r"The baseline reaches 89.4\% accuracy.", "84.1"), (r"Our model reaches 89.4\% F1.", "87.6")],
)
def test_a_changed_subject_is_a_mismatch_that_sync_does_not_settle(study, text, expected):
    study.paper(ACCURACY)
    study.ok("bind", "--traced")
    study.paper(text)
    assert study.number("89.4")["expected"] == expected
    assert study.run("sync", "--yes") == 1
    assert text in study.read("paper/main.tex")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The Xavier rig lasted 14.5 in the trial.", "The Orin rig lasted 14.5 in the trial."),
        ("The whole trial lasted 14.5 ms on the rig.", "The whole trial lasted 14.5 s on the rig."),
        ("The wait rose by 14.5 in the trial.", "The wait fell by 14.5 in the trial."),
        ("The wait did reach 14.5 in the trial.", "The wait did not reach 14.5 in the trial."),
        ("The wait was over 14.5 in the trial.", "The wait was over even 14.5 in the trial."),
        ("In q1 the trial lasted 14.5 in all.", "In q2 the trial lasted 14.5 in all."),
    ],
)
def test_a_changed_meaning_is_never_traced_by_the_old_binding(opaque, old, new):
    opaque.paper(old)
    opaque.bind("14.5", Z1)
    opaque.paper(new)
    number = opaque.number("14.5")
    assert number["status"] != "traced" or number["binding"] != Z1


def test_the_author_may_overrule_the_tracer_and_then_mend_a_typo(study):
    study.paper("The baseline reaches an F1 of 0.876 in teh end.")
    study.bind("0.876", study.cell("f1"))
    study.edit("paper/main.tex", "teh", "the")
    assert study.number("0.876")["status"] == "traced"


def test_a_broken_binding_is_never_rebound_by_value(study):
    study.write("results/m.json", '{"holdout": {"auc": 0.9132}}')
    study.paper("The AUC is 0.913.")
    study.bind("0.913", 'at("results/m.json", "/holdout/auc")')
    study.edit("results/m.json", "holdout", "train")
    study.ok("bind", "--traced")
    assert study.number("0.913")["status"] == "unsupported"
    assert study.rules() == ["broken-binding"]


def test_a_file_that_was_not_read_is_not_checked_rather_than_broken(bound):
    report = bound.check("--evidence", "results/summary.csv")
    assert report["findings"] == []
    assert report["numbers"][0]["status"] == "ambiguous"
    assert report["not_checked"][0]["file"] == "results/x.json"


@pytest.mark.parametrize(
    "binding",
    ["14.5", f"{W1} * 0 + 14.5", f"{W1} / {W1} * 14.5", f"14.5 + {W1} / 1e12", f"{Z2} ** 0 * 14.5"],
)
def test_a_constant_cannot_make_a_number_traced(bound, binding):
    assert bound.run("bind", bound.place("14.5"), "--to", binding) == 2
    bound.edit("claims.lock", Z1, binding)
    assert bound.rules() == ["broken-binding"]


def test_changed_results_make_a_number_stale(study):
    study.paper(ACCURACY)
    study.ok("bind", "--traced")
    study.results("0.8937", "0.8941")
    assert study.rules() == []
    study.results("0.8941", "0.8949")  # 89.4 could now pass for cut off, but it was rounded
    assert study.rules() == ["stale-number"]


@pytest.mark.parametrize(("p", "status"), [("0.049", "traced"), ("0.054", "mismatch")])
def test_a_bound_holds_until_the_result_crosses_it(study, p, status):
    study.paper("The gain is real ($p < 0.05$).")
    study.bind("0.05", study.cell("p_vs_baseline"))
    study.results("0.00032", p)
    study.run("sync", "--yes")
    assert study.number("0.05")["status"] == status


def test_a_sign_that_a_word_carries_is_watched(opaque):
    opaque.paper("The first wait is 48.7 shorter.")
    opaque.bind("48.7", f"abs({Z1} - {Z2})")
    opaque.edit("results/x.json", '"z": 14.52', '"z": 111.84')
    assert opaque.rules() == ["stale-number"]


def test_a_figure_is_stale_when_its_data_changes(study):
    study.write("paper/plot.png", b"\x89PNG\0one")
    study.paper(r"\includegraphics{plot}")
    study.ok("bind", "--figure", "paper/plot.png", "--data", "results/summary.csv")
    study.results("\n", "\r\n")
    assert study.rules() == []
    study.results("0.8937", "0.9")
    assert (study.rules(), study.run("check")) == (["stale-artifact"], 1)
    study.write("paper/plot.png", b"\x89PNG\0two")
    assert (study.rules(), study.run("check")) == (["stale-artifact"], 0)
    study.ok("bind", "--figure", "paper/plot.png")
    assert study.rules() == []


def test_a_table_is_stale_when_its_data_changes(study):
    study.paper(rf"\begin{{table}}\caption{{Rigs}}\label{{t}}{table('A & no & no')}\end{{table}}")
    study.ok("bind", "--table", "t", "--data", "results/summary.csv")
    study.results("0.8937", "0.9")
    assert "stale-artifact" in study.rules()


def test_record_replaces_what_a_numeral_had(bound):
    report = check()
    other = 'at("results/x.json", "/q2/w")'
    record(Project(bound.root), [(report.numbers[0], other)], report.evidence, origin="writer")
    assert bound.number("14.5")["lock"] == {"state": "bound", "origin": "writer", "binding": other}
    assert bound.read("claims.lock").count("[[number]]") == 1


def test_the_lock_keeps_odd_text_and_what_others_store_in_it(bound):
    bound.write("claims.lock", bound.read("claims.lock") + '\n[[claim]]\nid = "c1"\non = [1, 2]\n')
    bound.paper('It "lasted" ⟦so⟧ long: it\'s 77.7 \\textbackslash{} \x7f here.')
    reason = 'a "setting"\n[[number]] \\ \x1b'
    bound.ok("bind", bound.place("77.7"), "--exempt", reason)
    assert bound.number("77.7")["reason"] == reason
    assert '[[claim]]\nid = "c1"\non = [1, 2]\n' in bound.read("claims.lock")


def test_a_lock_saved_on_windows_reads_the_same(bound):
    bound.write("claims.lock", "\ufeff" + bound.read("claims.lock").replace("\n", "\r\n"))
    assert bound.number("14.5")["status"] == "traced"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("format = 1", "format = 2", "upgrade Claimlock"),
        ("[[number]]", "<<<<<<< HEAD", "unfinished git merge"),
        ("binding =", "bindng =", "claims.lock:4"),
        ("value = 14.52", 'value = "x"', "needs a number"),
        ("⟦", "", "needs a `quote`"),
        ("origin = ", "origin ", "not valid TOML"),
    ],
)
def test_a_damaged_lock_is_refused_and_left_alone(bound, old, new, said):
    bound.edit("claims.lock", old, new)
    before = bound.files()
    assert bound.run("bind", "--traced") == 2
    assert said in bound.err
    assert bound.files() == before


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_bindings_made_in_different_sections_merge(opaque):
    opaque.paper(
        r"\section{A} Alpha lasted 14.5. \section{B} Beta lasted 7.3. \section{C} Gamma took 63.2."
    )
    opaque.bind("7.3", W1)
    base = opaque.read("claims.lock")
    opaque.write("base", base)
    opaque.bind("14.5", Z1)
    opaque.write("theirs", opaque.read("claims.lock"))
    opaque.write("claims.lock", base)
    opaque.bind("63.2", Z2)
    subprocess.run(["git", "merge-file", "claims.lock", "base", "theirs"], check=True)
    assert [number["status"] for number in opaque.check()["numbers"]] == ["traced"] * 3


@pytest.mark.parametrize("text", ["It is averaged over 3 models.", "It held over 3 models."])
def test_over_is_no_bound_before_an_exact_count(study, text):
    study.paper(text)
    study.bind("3", 'rows("results/summary.csv")')
    study.write("results/summary.csv", study.read("results/summary.csv") + "new,1,1,1,1,1,1,1\n")
    assert study.number("3")["expected"] == "4"


def test_each_number_of_a_macro_keeps_its_binding(opaque):
    opaque.paper(r"\newcommand{\waits}{14.5 to 63.2} The waits ran from \waits.")
    opaque.bind("14.5", Z1)
    opaque.bind("63.2", Z2)
    opaque.edit("paper/main.tex", "63.2", "66.6")
    assert [number.get("expected") for number in opaque.check()["numbers"]] == [None, "63.2"]


def test_writers_at_the_same_time_lose_no_entry(opaque):
    opaque.paper("\n\n".join(f"Rig {name} lasted 14.5." for name in "ABCDEFGH"))
    report = check()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda verdict: bind(report, verdict, Z1), report.numbers))
    assert opaque.read("claims.lock").count("[[number]]") == 8


def test_an_empty_lock_is_a_new_one(study):
    study.write("claims.lock", "")
    study.paper(ACCURACY)
    study.ok("bind", "--traced")
    assert study.number("89.4")["lock"]["state"] == "bound"
