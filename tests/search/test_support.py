import json

import pytest

from claimlock.agents.support import entailment_adviser, model_adviser
from claimlock.core.project import Project
from claimlock.literature.search.passages import Excerpt
from claimlock.tasks import Runner, scripted

BIB = """
@article{full, title={Gates for Cheap Classifiers}, author={Ada Okafor}, year=2019}
@article{second, title={A Primer on Queues}, author={Per Lind}, year=2011}
@article{short, title={Stable Pruning}, author={Ana Pena}, year=2021,
  abstract={We study how networks can be made smaller. Pruning removed 63.5\\% of all the weights.}}
@article{bare, title={Notes on Hedges}, author={Emre Tas}, year=2020}
"""
PAGES = (
    "Gates are a simple and efficient device for classification. The gated model reaches an"
    " accuracy of 0.9124 on 12,480 images. Its latency is 0.25 s for each batch of inputs."
    " Gates do not help on small data sets [3]. They were never tried on large ones."
    " In every trial that was run, the gate",
    "closed before the costly layers were ever reached."
    " The error rate fell to 4·7% with two gates in a row."
    " Room 37.5 hosted meetings throughout that summer.",
)


@pytest.fixture
def paper(desk):
    desk.write("claimlock.toml", "")
    desk.write("sources.bib", BIB)
    desk.pdf("sources/full.pdf", "Gates for Cheap Classifiers", *PAGES)
    desk.pdf("sources/lind.pdf", "A Primer on Queues", "The queue held 71.3% of all customers.")

    def write(text):
        head = "---\nbibliography: ../sources.bib\n---\n# Related work\n\n"
        desk.write("paper/paper.md", head + text + "\n")

    return write


CASES = {
    "The gated model reaches 91.2% accuracy [@full].": "found",
    "The gated model reaches 91% accuracy [@full].": "found",
    "The gated model reaches over 90% accuracy [@full].": "found",
    "It was tested on about 12,000 images [@full].": "found",
    "Its latency is 250 ms [@full].": "found",
    "The error rate fell to 4.7% [@full].": "found",
    "We do not reach the accuracy of 91.2% reported by @full.": "found",
    "The queue held 71.3% of the customers [@second].": "found",
    "Pruning removed 63.5% of the weights [@short].": "found",
    "The gated model reaches 92.1% accuracy [@full].": "missing",
    "The gated model reaches over 95% accuracy [@full].": "missing",
    "Its latency is 0.25 ms [@full].": "missing",
    "We do not reach the accuracy of 97.2% reported by @full.": "missing",
    "Pruning removed 80.5% of the weights [@short].": "not_checked",
    "Accuracy reaches 92.1% [@full; @bare].": "not_checked",
    "It was tested on over 12,475 images [@full].": "not_checked",
    "It was tested on 12,500 images [@full].": "not_checked",
    "Precision reaches 37.5 [@full].": "not_checked",
    "Gates reach 71.3% accuracy [@full], while queues grow [@second].": "not_checked",
    "Gates are “a simple and efficient device” [@full].": "found",
    'As @full says, "gates are a simple … device for classification."': "found",
    "“[They] do not help on small data sets. They were never tried” [@full].": "found",
    "Always, “the gate closed before the costly layers” [@full].": "found",
    "Always, “no door closed before the costly layers” [@full].": "missing",
    "See “Notes on Hedges and Edges” [@bare].": "not_checked",
    "Read “Gates for Cheap Classifiers” [@full].": "found",
    "“Gates do help on small data sets” [@full].": "missing",
    "It “reaches an accuracy of 09.124 on” images [@full].": "missing",
    "Gates “cure every known kind of insomnia” [@full].": "missing",
    "Pruning is “the best idea of the decade” [@short].": "not_checked",
    "We use the prompt “think about it with care” as in @full.": "not_checked",
    "On “routing of easy inputs”, see [@full].": "not_checked",
    "Gates reach 24/7 service [@full].": None,
    "Gates were proposed in 2019 for “cheap” models [@full].": None,
}


def test_quotations_and_numbers_are_held_against_the_source(desk, paper):
    paper("\n\n".join(CASES))
    lines = {6 + 2 * at: text for at, text in enumerate(CASES)}
    judged = dict.fromkeys(CASES)
    for each in reversed(desk.json("support", code=1)["attributions"]):
        judged[lines[each["line"]]] = each["status"]
    assert judged == CASES
    rules = ("misquoted-source", "number-not-in-source")
    desk.run("check", "--format", "json")
    findings = json.loads(desk.out)["findings"]
    flagged = {lines[each["line"]] for each in findings if each["rule"] in rules}
    assert flagged == {text for text, status in CASES.items() if status == "missing"}


def test_each_citation_is_tied_to_its_best_passage(desk, paper, site):
    paper("Two gates lower the error rate [@full]. Most weights can be pruned [@short; @bare].")
    reply = desk.json("support")
    tied = [(c["key"], c["read"], c["passages"][:1]) for c in reply["citations"]]
    assert tied == [
        (
            "full",
            "full text",
            [{"quote": "The error rate fell to 4·7% with two gates in a row.", "page": 2}],
        ),
        (
            "short",
            "abstract",
            [{"quote": "Pruning removed 63.5% of all the weights.", "page": None}],
        ),
        ("bare", "title", []),
    ]
    assert [each["reason"] for each in reply["not_checked"]] == [
        "only the abstract of short was read",
        "only the title of bare was read",
    ]
    assert desk.run("support") == 0
    assert "3 citations, 2 tied to a passage" in desk.out
    assert site.asked == []


@pytest.mark.parametrize("content", ["sources/lind.pdf", "sources.bib"])
def test_a_wrong_or_damaged_pdf_accuses_nobody(desk, paper, content):
    desk.write("sources/full.pdf", (desk.root / content).read_bytes())
    paper("The gated model reaches 91.2% accuracy [@full].")
    reply = desk.json("support")
    assert [each["status"] for each in reply["attributions"]] == ["not_checked"]
    assert "sources/full.pdf" in reply["not_checked"][0]["reason"]


EXCERPTS = [Excerpt("Gates do not help.", 2, 9), Excerpt("We tried gates.", 1, 3)]


def test_a_model_can_only_point_at_a_real_passage(desk):
    made_up = {"passage": "Gates help a lot.", "verdict": "supported"}
    replies = scripted([made_up, {"passage": "A", "verdict": "contradicted"}, *[made_up] * 3])
    advise = model_adviser(Runner(Project(desk.root), replies))
    advice = advise("Gates help.", EXCERPTS)
    assert (advice.opinion, advice.excerpt) == ("contradicted", EXCERPTS[0])
    assert advise("Gates are fast.", EXCERPTS).opinion == "not_checked"


def test_entailment_reads_passages_in_order_and_never_a_cut_text():
    premises = []

    def entail(premise, claim):
        premises.append(premise)
        return {} if len(premise + claim) > 30 else {"contradiction": 0.7, "entailment": 0.3}

    advise = entailment_adviser("toy", entail)
    assert advise("Gates help.", EXCERPTS).opinion == "contradicted"
    assert premises == ["We tried gates. Gates do not help.", "Gates do not help."]
    assert advise("Gates help. " * 9, EXCERPTS).opinion == "not_checked"


@pytest.mark.parametrize(
    ("sentence", "state", "kind"),
    [
        ("Gates are “a simple and efficient device” [@full].", "passed", None),
        ("Gates are “a simple and infallible device” [@full].", "failed", "misquoted-source"),
        ("@full report an accuracy of 91.2% for the gated model.", "passed", None),
        (
            "@full report an accuracy of 78.3% for the gated model.",
            "failed",
            "number-not-in-source",
        ),
        ("@full report an accuracy of 37.5 for the gated model.", "not_checked", None),
        ("@short report that pruning removed 78.3% of the weights.", "not_checked", None),
        ("Okafor et al. (2019) showed that gates help.", "not_checked", None),
    ],
)
def test_g2_holds_the_text_against_each_source_read_in_full(desk, paper, sentence, state, kind):
    desk.write(
        "paper/paper.md", f"---\nbibliography: ../sources.bib\n---\n# Prior work\n{sentence}"
    )
    gate = desk.json("status")["gates"][1]
    assert gate["criteria"]["supporting-passages"] == state
    kinds = {each["kind"] for each in gate["blockers"]}
    assert kinds - {"unverified-source", "incomplete-reference"} == {kind} - {None}
