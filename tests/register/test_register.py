import pytest

from claimlock.checks.lock import record
from claimlock.checks.lock.store import read_lock
from claimlock.core.errors import InputError
from claimlock.gates.register import Ruling, save_claims
from claimlock.operations.check import check

TRACED = "Our model reaches 89.4% accuracy."


def problems(claim):
    return [problem.kind for problem in claim.problems]


@pytest.mark.parametrize(
    ("section", "text", "labels", "risk", "expected"),
    [
        ("Results", TRACED, "result grounded_fact", "verified", []),
        (
            "Results",
            "Our model reaches 91.2% accuracy.",
            "result grounded_fact",
            "conflicting",
            ["conflict"],
        ),
        (
            "Results",
            "Our model is faster than the ablated model.",
            "result grounded_fact",
            "conflicting",
            ["conflict"],
        ),
        (
            "Results",
            "Training took 14.5 GPU-hours.",
            "result assumption",
            "unsupported",
            ["no-evidence"],
        ),
        (
            "Results",
            "Our model outperforms RoBERTa.",
            "result assumption",
            "unsupported",
            ["unsupported-comparison"],
        ),
        (
            "Results",
            "Training took [TBD: hours].",
            "result tbd_placeholder",
            "unsupported",
            ["placeholder"],
        ),
        (
            "Discussion",
            "The gain is due to the cache.",
            "interpretation inference",
            "unsupported",
            ["unmarked-inference"],
        ),
        (
            "Discussion",
            "The gain may be due to the cache.",
            "interpretation inference",
            "unverified",
            [],
        ),
        (
            "Discussion",
            "This proves that caching is always right.",
            "interpretation inference",
            "unsupported",
            ["overclaim", "unmarked-inference"],
        ),
        (
            "Introduction",
            "Previous studies have shown that caches help.",
            "literature assumption",
            "unsupported",
            ["citation-gap"],
        ),
        (
            "Introduction",
            "Previous studies have shown that caches help [@a].",
            "literature grounded_fact",
            "unverified",
            [],
        ),
        (
            "Results",
            "Our parser generalises to speech.",
            "result assumption",
            "unsupported",
            ["no-evidence"],
        ),
        (
            "Conclusion",
            "Thus the pump is fit for hospitals.",
            "interpretation inference",
            "unsupported",
            ["unmarked-inference"],
        ),
        (
            "Introduction",
            "We propose a cache for parsers.",
            "contribution inference",
            "unverified",
            [],
        ),
        (
            "Methods",
            "We filtered the logs with a sieve.",
            "method assumption",
            "unsupported",
            ["ungrounded-method"],
        ),
        (
            "Methods",
            "We assume that requests are independent.",
            "method assumption",
            "unverified",
            ["open-assumption"],
        ),
        ("Limitations", "The logs came from one site.", "limitation inference", "unverified", []),
    ],
)
def test_labels_risk_and_problems(register, section, text, labels, risk, expected):
    [claim] = register(**{section: text})
    assert (f"{claim.type} {claim.taxonomy}", claim.risk, problems(claim)) == (
        labels,
        risk,
        expected,
    )


def test_signposts_background_and_thanks_are_no_claims(register):
    introduction = "Caches are everywhere today. The rest of this paper is organized as follows."
    assert register(Introduction=introduction, Acknowledgements="We used their cluster.") == []


def test_a_summary_rests_on_the_result_that_it_restates(register):
    restated, invented, _ = register(
        Abstract="We find that our model reaches high accuracy. Our model beats RoBERTa.",
        Results=TRACED,
    )
    assert [each.identifier for each in restated.evidence] == ["results/s.csv"]
    assert problems(invented) == ["unsupported-comparison"]


def test_a_method_rests_on_a_note_or_on_code(register, project):
    (project.root / "notes.md").write_text("The network is trained with Adam for 90 epochs.")
    (project.root / "clean.py").write_text("def remove_duplicate_images(images): ...")
    claims = register(
        Methods="We trained the network with Adam for 90 epochs. We removed duplicate images."
        " We trained the network with Adam for 50 epochs."
        " We trained the network with SGD for 90"
        " epochs."
    )
    rests = [[each.type for each in claim.evidence] for claim in claims]
    assert rests == [["user_input"], ["repository_file"], [], []]


@pytest.mark.parametrize(
    "finding", ["Training took 14.5 GPU-hours.", "We found that users liked the dashboard."]
)
def test_a_finding_from_the_brief_stays_user_input(register, project, finding):
    (project.root / "brief.md").write_text(finding)
    _, claim = register(Results=f"{TRACED} {finding}")
    assert (claim.user_input_only, claim.risk) == (True, "unverified")


def test_a_question_in_the_brief_is_no_evidence(register, project):
    (project.root / "brief.md").write_text("Does our cache beat the disk?")
    [claim] = register(Results="Our cache beats the disk.")
    assert problems(claim) == ["unsupported-comparison"]


def test_an_id_outlasts_rewording_and_moving(register, project):
    first = register(Results=TRACED, Discussion="The gain may be due to the cache.")
    save_claims(project, first)
    moved = register(Abstract=TRACED, Conclusion="The gain may be due to the cache.")
    assert [(c.id, c.hash, c.history) for c in moved] == [(c.id, c.hash, ()) for c in first]
    second = register(
        Discussion="The gain is due to the cache.",
        Results="An accuracy of 89.4% is attained by our model.",
    )
    assert [claim.id for claim in second] == [claim.id for claim in first[::-1]]
    assert [claim.history[0].changes for claim in second] == [("hedge",), ()]
    save_claims(project, second)
    [third] = register(Discussion="The gain is due to our cache.")
    assert [each.text for each in third.history] == [first[1].text, second[0].text]
    assert third.history[0].until


def test_the_hash_follows_the_evidence(register, project):
    [before] = register(Results=TRACED)
    results = project.root / "results/s.csv"
    results.write_text(results.read_text().replace("0.8937", "0.8941"))
    assert register(Results=TRACED)[0].hash != before.hash


def test_a_decision_holds_only_for_what_was_shown(register, project):
    text = "We assume that requests are independent."
    [claim] = register(Methods=text)
    save_claims(project, [claim])
    ruling = Ruling(claim.id, claim.hash, "approved", "Ana", "2026-01-02T03:04:05+00:00")
    [approved] = register([ruling], Methods=text)
    assert (approved.status, approved.approver, problems(approved)) == ("approved", "Ana", [])
    [edited] = register([ruling], Methods=text.replace("requests", "all requests"))
    assert (edited.status, edited.approver, problems(edited)) == (
        "revised",
        "",
        ["open-assumption"],
    )


def test_approval_mends_no_conflict_and_an_accepted_risk_stays_listed(register):
    text = "Our model reaches 91.2% accuracy."
    [claim] = register(Results=text)
    [approved] = register([Ruling(claim.id, claim.hash, "approved", "Ana", "t")], Results=text)
    assert approved.open_problems
    [accepted] = register([Ruling(claim.id, claim.hash, "pending", "Ana", "t", True)], Results=text)
    assert (accepted.risk, accepted.open_problems, problems(accepted)) == (
        "accepted_risk",
        (),
        ["conflict"],
    )


def test_editing_the_lock_approves_and_relabels_nothing(register, project):
    text = "We assume that requests are independent."
    save_claims(project, register(Methods=text))
    lock = project.root / "claims.lock"
    lock.write_text(
        lock.read_text().replace('"assumption"', '"grounded_fact"\nstatus = "approved"')
    )
    [claim] = register(Methods=text)
    assert (claim.taxonomy, claim.status) == ("assumption", "pending")
    lock.write_text(lock.read_text().replace("hash =", "hush ="))
    with pytest.raises(InputError, match="lacks"):
        register(Methods=text)


def test_claims_and_bindings_share_the_lock(register, project):
    save_claims(project, register(Results=TRACED))
    report = check(project=project)
    [verdict] = report.numbers
    record(project, [(verdict, verdict.candidates[0].binding)], report.evidence, origin="author")
    save_claims(project, register(Results=TRACED))
    lock = read_lock(project.root)
    assert (len(lock.entries), len(lock.other["claim"])) == (1, 1)


@pytest.mark.parametrize(
    ("method", "p", "grounded"),
    [
        ("and the significance level is 0.05", "0.0312", True),
        ("and the significance level is 0.05", "0.0441", False),
        ("and the significance level is 0.1", "0.0312", False),
        ("and are corrected for multiple comparisons", "0.0312", False),
    ],
)
def test_where_the_p_values_come_from_rests_on_their_files(project, register, method, p, grounded):
    (project.root / "results/t.csv").write_text("model,versus,p_value\nours,baseline,0.0312\n")
    said, _ = register(
        Methods=f"All p-values are taken from the recorded tests, {method}.",
        Results=f"Ours differs from the baseline (p = {p}).",
    )
    assert [each.identifier for each in said.evidence] == ["results/t.csv"] * grounded
    assert [each.kind for each in said.problems] == ["ungrounded-method"] * (not grounded)


@pytest.mark.parametrize(
    ("what", "grounded"),
    [("yield", True), ("yield and lodging", False), ("yield after 3 harvests", False)],
)
def test_a_list_of_what_is_compared_rests_on_the_results(project, register, what, grounded):
    (project.root / "results/y.csv").write_text("feed,yield\nurea,5.37\ncompost,6.81\n")
    said, _ = register(
        Methods=f"We compare urea and compost in terms of {what}.",
        Results="The yield was 5.37 for urea and 6.81 for compost.",
    )
    assert ("ungrounded-method" not in [each.kind for each in said.problems]) == grounded


@pytest.mark.parametrize("step", ["We grew the wheat in pots.", "The mice were kept in darkness."])
def test_a_step_with_an_irregular_verb_is_a_method(register, step):
    (claim,) = register(Methods=step)
    assert [each.kind for each in claim.problems] == ["ungrounded-method"]
