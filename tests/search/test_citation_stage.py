import pytest

from claimlock import ledger
from claimlock.agents.cite import settle_sources
from claimlock.agents.writer.audit import audit_inputs
from claimlock.agents.writer.blueprint import plan_paper
from claimlock.agents.writer.prose import Cite, Gap
from claimlock.agents.writer.sections import plain_draft
from claimlock.core.errors import InputError
from claimlock.core.project import open_project
from claimlock.operations.write import gather
from claimlock.tasks import NONE, Runner, scripted

BRIEF = """# Routing messages between mail servers

## Question
Does routing save time?

## Related work
- balking in queues
- label noise
- beetle migration
"""
OWN = (
    "@article{own, title={Balking in Queues}, author={Per Lind}, year=2011, doi={10.5555/own}}\r\n"
)
LOCAL = "[literature]\nindex = 'index'\n[search]\npropose = true\n"
ONLINE = "[search]\npropose = true\nservices = ['openalex']\n"


@pytest.fixture
def stage(desk):
    desk.write("brief.md", BRIEF)
    desk.write("sources.bib", OWN)

    def run(settings, answerer=NONE):
        """The keys that the draft cites, its placeholders for sources, and the stage's notes."""
        desk.write("claimlock.toml", settings)
        project = open_project(desk.root)
        materials = gather(project)
        audit = audit_inputs(materials)
        blueprint = plan_paper(materials, audit)
        found = settle_sources(project, blueprint, materials, Runner(project, answerer))
        draft = plain_draft(blueprint, found.materials, audit)
        parts = [p for _, block in draft.paragraphs() for said in block.sentences for p in said]
        cited = {key for part in parts if isinstance(part, Cite) for key in part.keys}
        gaps = [part.needed for part in parts if isinstance(part, Gap) and "source" in part.needed]
        return cited, " ".join(gaps), found.notes

    return run


def test_nothing_is_searched_or_changed_unless_the_project_says_so(desk, site, stage):
    cited, gaps, notes = stage("[search]\nservices = ['openalex']\n")
    assert (cited, notes, site.asked) == ({"own"}, (), [])
    assert "label noise" in gaps
    assert (desk.root / "sources.bib").read_bytes() == OWN.encode()
    with pytest.raises(InputError, match=r"needs literature\.index"):
        stage("[search]\npropose = true\n")


def test_a_topic_gets_a_source_or_stays_a_placeholder(desk, site, stage):
    desk.index()
    cited, gaps, _ = stage(LOCAL)
    assert cited == {"own", "nyberg2021pruning"}
    assert "beetle migration" in gaps
    assert "label noise" not in gaps
    written = (desk.root / "sources.bib").read_bytes()
    assert written.startswith(OWN.encode())
    assert written.count(b"\n") == written.count(b"\r\n")
    assert stage(LOCAL)[0] == cited
    assert ((desk.root / "sources.bib").read_bytes(), site.asked) == (written, [])


def test_a_proposal_never_takes_a_key_that_the_brief_cites(desk, stage):
    desk.index()
    desk.write("brief.md", BRIEF + "\n## Background\nNoise is common [@nyberg2021pruning].\n")
    cited, gaps, _ = stage(LOCAL)
    assert cited == {"own", "nyberg2021pruning-2"}
    assert "not in the source set" in gaps


def test_a_struck_proposal_does_not_come_back(desk, stage):
    desk.index()
    stage(LOCAL)
    desk.write("sources.bib", OWN)
    cited, gaps, _ = stage(LOCAL)
    assert cited == {"own"}
    assert "label noise" in gaps


def test_the_cutoff_holds_for_proposals_and_for_the_authors_own(desk, stage):
    desk.index()
    assert stage(LOCAL + "until = 2020\n")[0] == {"own"}
    cited, _, notes = stage("[search]\nuntil = 2010\n")
    assert not cited
    assert "left out own" in notes[0]


def test_only_sound_records_are_proposed_and_stay_text(desk, site, stage, openalex):
    title = "Label Noise} @misc{x, title={\\input{secret}"
    results = [
        openalex("W1", "Label Noise, Withdrawn", "2020-01-01", is_retracted=True),
        openalex("W2", "Label Noise by Nobody", "2020-01-01", authorships=[]),
        openalex("W3", "Balking and Label Noise", "2011-01-01", "10.5555/own"),
        openalex("W4", title, "2020-05-02", abstract_inverted_index={"}}": [0], "5%": [1]}),
    ]
    site.replies["/openalex/"] = {"results": results}
    cited, _, _ = stage(ONLINE + "until = 2020-05-15\n")
    assert cited == {"own", "okafor2020label"}
    sources = gather(open_project(desk.root)).sources
    assert (set(sources.entries), sources.problems) == (cited, [])
    assert "\\input" not in (desk.root / "sources.bib").read_text()


def test_a_model_chooses_by_letter_and_may_choose_none(desk, stage, works):
    desk.index([*works, works[0] | {"key": "b", "doi": "", "title": "Where the Beetle Goes"}])
    replies = [{"chosen": ["Smith 2020"]}, {"chosen": []}, {"chosen": ["a"]}, {"chosen": []}]
    cited, gaps, notes = stage(LOCAL, scripted(replies))
    assert cited == {"own", "okafor2019where"}
    assert "label noise" in gaps

    assert "beetle migration" in gaps  # only the model says that the work is about it
    assert "add `topic = {beetle migration}`" in " ".join(notes)
    entry = "{okafor2019where,"
    proposed = (desk.root / "sources.bib").read_text()
    desk.write("sources.bib", proposed.replace(entry, entry + " topic = {beetle migration},"))
    assert "beetle" not in stage(LOCAL)[1]


@pytest.mark.parametrize(
    ("topic", "is_covered"),
    [("balking in priority queues", False), ("earlier studies of balking in queues", True)],
)
def test_a_source_does_not_cover_a_narrower_topic(desk, stage, topic, is_covered):
    desk.write("brief.md", BRIEF.replace("balking in queues", topic))
    assert (topic not in stage("")[1]) == is_covered


def test_citations_are_followed_only_from_approved_sources(desk, site, stage, openalex):
    site.replies |= {
        "/works/": openalex("W0", "Balking in Queues", "2011-01-01", "10.5555/own"),
        "cites:W0": {"results": [openalex("W1", "Beetle Migration", "2015-01-01")]},
        "/works?": {"results": []},
    }
    assert stage(ONLINE + "follow = true\n")[0] == {"own"}
    decision = ledger.Decision("approve", "gate", {"source:own": "hash"}, "owner", gate="G2")
    ledger.append(desk.root, ledger.Content("decision", "Approved G2", decision=decision))
    assert stage(ONLINE)[0] == {"own"}
    assert stage(ONLINE + "follow = true\n")[0] == {"own", "okafor2015beetle"}


def test_write_puts_its_proposals_before_g2_and_cites_them(desk, site, stage):
    desk.index()
    desk.write("claimlock.toml", f"venue = 'generic'\n{LOCAL}")
    assert desk.run("write") == 3
    assert "nyberg2021pruning" in desk.err
    waiting = {each["id"] for each in desk.json("status")["gates"][1]["blockers"]}
    assert "unverified-source:nyberg2021pruning" in waiting
    proposed = (desk.root / "sources.bib").read_bytes()

    assert desk.run("write", "--run-ahead") == 0, desk.err
    text = (desk.root / "paper/paper.md").read_text()
    assert "@nyberg2021pruning" in text
    assert "TBD" in next(line for line in text.splitlines() if "beetle migration" in line)
    assert "Label Noise" in (desk.root / "paper/references.bib").read_text()
    assert (desk.root / "sources.bib").read_bytes() == proposed

    assert desk.run("refs", "verify", "--offline") == 0, desk.out
    waiting = {each["id"] for each in desk.json("status")["gates"][1]["blockers"]}
    assert "unverified-source:nyberg2021pruning" not in waiting

    desk.write("sources.bib", OWN)
    assert desk.run("write", "--run-ahead") == 0, desk.err
    assert "nyberg" not in (desk.root / "paper/paper.md").read_text()
    assert site.asked == []
