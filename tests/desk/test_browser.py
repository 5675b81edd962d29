"""The desk in real Chromium."""

import re
from pathlib import Path

from playwright.sync_api import expect

from claimlock.agents.reviewer.model import Review, Scores, Weakness
from claimlock.agents.reviewer.store import keep_review
from claimlock.agents.reviser.model import Concern, Revision, Turn, Version
from claimlock.agents.reviser.store import save
from claimlock.cli.app import main
from claimlock.core.project import open_project

MARKUP = "</script><img src=x onerror=document.title=1><b id=ran>"


def mark(page, text):
    return page.locator("#paper [data-kind]", has_text=text)


def press(page, name):
    page.locator("#pane").get_by_role("button", name=re.compile(f"^{name}")).first.click()


def give_reason(page, reason):
    page.get_by_label("Reason").fill(reason)
    page.keyboard.press("Enter")
    expect(page.locator("#dialog")).to_be_hidden()


def settle(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def review(study, *texts):
    paper, quote = study.root / "paper" / "paper.md", "We trained both models"
    points = [
        Weakness(text, "major", "execution", quote, paper, 13, "it is said") for text in texts
    ]
    scores = Scores(2, 3, 2, 5, 3, "major revision")
    made = Review("scripted", manuscripts=(paper,), weaknesses=tuple(points), scores=scores)
    made.tasks["review"] = 1
    keep_review(open_project(study.root), made)


def test_from_opening_a_paper_to_its_release(launch, study, page, capsys):
    review(study, "The corpus is not described.", "A third model is wanted.")
    page.goto(launch(terminal=True).link)
    pane = page.locator("#pane")
    expect(page.locator("#paper math mfrac")).to_be_visible()
    assert "#" not in page.url

    mark(page, "Lind 2011").click()
    expect(pane.locator("blockquote")).to_contain_text("Large networks can be pruned")
    page.get_by_role("button", name="91.2, mismatch").click()
    expect(pane.locator(".sheet mark").first).to_have_text("0.8937")
    press(page, "Write 89.4")
    expect(mark(page, "89.4")).to_have_attribute("data-status", "traced")
    assert "reaches 89.4% accuracy" in study.read("paper/paper.md")

    page.keyboard.press("j")
    expect(pane.locator("h2")).to_have_text("14.5")
    page.keyboard.press("e")
    give_reason(page, "from the cluster's bill")
    page.keyboard.press("j")
    expect(pane.locator(".candidate")).to_contain_text("latency_ms")
    page.keyboard.press("1")
    expect(mark(page, "28.46")).to_have_attribute("data-status", "traced")

    tab(page, "Review")
    press(page, "Accept")
    settle(page)
    pane.get_by_role("button", name="Override").last.click()
    give_reason(page, "out of scope")
    expect(pane.locator(".list .badge")).to_have_text([re.compile("accepted"), re.compile("overr")])

    tab(page, "Claims")
    pane.locator("summary").first.click()
    pane.get_by_label("Type").select_option("contribution")
    pane.locator("details[open]").get_by_role("button", name="Approve").click()
    expect(pane.locator("h2")).to_contain_text("1 of")
    pane.get_by_role("checkbox").first.uncheck()
    press(page, r"Approve \d")
    expect(pane.get_by_role("checkbox")).to_have_count(1)

    page.keyboard.press("g")
    for _ in range(30):
        settle(page)
        if pane.locator(".release").count():
            break
        if pane.get_by_role("button", name=re.compile(r"^Accept \d")).count():
            press(page, r"Accept \d")
            give_reason(page, "read in print")
        elif pane.get_by_role("button", name=re.compile(r"^Approve \d")).count():
            press(page, r"Approve \d")
        else:
            page.keyboard.press("Shift+A")
    press(page, "Release$")
    expect(pane.locator("pre")).to_contain_text("claimlock verify build/release --head")

    page.reload()
    tab(page, "Ledger")
    expect(pane.locator("li").first).to_contain_text("Marta Okafor, at a desk opened from a term")
    decided = [each for each in study.entries() if each["decision"]]
    assert {each["details"]["via"] for each in decided} == {"desk"}
    assert "contribution" in [each["details"].get("type") for each in decided]
    assert Path("build/release/paper.pdf").read_bytes().startswith(b"%PDF")
    assert main(["verify", "build/release"]) == 0
    assert "desk" in capsys.readouterr().out


def test_a_change_on_disk_is_shown_and_must_be_seen_before_it_is_approved(serve, study, page):
    page.goto(serve().link)
    section = page.get_by_role("button", name="G7 Introduction")
    section.click()
    page.locator(".footer").get_by_role("button", name="Approve").dblclick()
    expect(section).to_have_accessible_name("G7 Introduction, approved")
    section.click()
    study.edit("paper/paper.md", "pruned large", "pruned huge")
    expect(page.locator("#paper")).to_contain_text("pruned huge")
    expect(page.locator("#pane del")).to_have_text("large")
    expect(page.locator("#pane ins")).to_have_text("huge")
    expect(page.locator(".footer").get_by_role("button", name="Approve")).to_be_disabled()
    press(page, "I have seen")
    press(page, "Approve$")
    expect(section).to_have_accessible_name("G7 Introduction, approved")
    assert [each["summary"] for each in study.entries()] == ["approved G7:introduction"] * 2


def test_approving_together_leaves_out_a_rejected_claim_and_an_unticked_one(serve, study, page):
    client = serve()
    page.goto(client.link)
    tab(page, "Claims")
    client.token = page.evaluate("localStorage.token")
    first = client.view()["claims"][0]["id"]
    page.get_by_label("Show").select_option("All")
    page.get_by_role("checkbox").last.uncheck()
    assert client.act(do="things", names=[first], action="reject", reason="untrue")[0] == 200
    expect(page.get_by_role("checkbox").first).not_to_be_checked()
    press(page, r"Approve \d")
    settle(page)
    rejected, *between, unticked = (each["status"] for each in client.view()["claims"])
    assert (rejected, set(between), unticked) == ("rejected", {"approved"}, "pending")


def test_a_revision_shows_its_scores_and_weaknesses(serve, study, page):
    turn = Turn(1, "resolved", "a run was added")
    concern = Concern("W1", 1, "a model", MARKUP, "execution", "major", "said", turns=[turn])
    versions = [Version(at, {}, 50, score) for at, score in enumerate((4, 6))]
    revision = Revision(
        1, "paper/paper.md", [], "reviewer", ["m"], "m", {}, versions=versions, concerns=[concern]
    )
    save(open_project(study.root), revision)
    page.goto(serve().link)
    tab(page, "Review")
    plot = page.get_by_role("img", name="score for each version: 4, 6")
    assert plot.evaluate("each => each.decode().then(() => each.naturalWidth)") > 100
    expect(page.locator("#pane")).to_contain_text("1 of 1 of execution")
    expect(page.locator("#pane .list")).to_contain_text(MARKUP)


def test_a_typed_binding_is_tried_first_and_a_refused_reason_is_kept(serve, study, page):
    page.goto(serve().link)
    mark(page, "14.5").click()
    page.get_by_text("Type a binding").click()
    page.get_by_label("Binding").fill('col("results/summary.csv", "f2")')
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("no column 'f2'")
    page.get_by_label("Binding").fill('max(col("results/summary.csv", "latency_ms"))')
    page.keyboard.press("Enter")
    expect(page.locator(".candidate").last).to_contain_text("41.7 does not fit")
    press(page, "Exempt")
    page.get_by_label("Reason").fill("a cost")
    study.edit("paper/paper.md", "Training took", "Tuning took 3.5 days. Training took")
    expect(page.locator("#paper")).to_contain_text("Tuning")
    page.keyboard.press("Enter")
    expect(page.locator("#dialog .problem")).to_contain_text("changed meanwhile")
    expect(page.get_by_label("Reason")).to_have_value("a cost")
    assert not (study.root / "claims.lock").exists()


def test_the_file_is_read_only_and_keeps_all_text_as_text(study, page, capsys):
    study.edit("paper/paper.md", "Pruning a small classifier", f"'`{MARKUP}` Peña'")
    study.edit("paper/paper.md", "# Results", f"# Results\n\n$\\text{{{MARKUP}}}$\n\n![A](a.svg)")
    study.write("paper/a.svg", '<svg xmlns="http://www.w3.org/2000/svg" onload="top.ran=1"/>')
    study.edit("paper/refs.bib", "A Primer on Pruning", MARKUP)
    study.edit("results/summary.csv", ",f1,", f",f1 {MARKUP},")
    review(study, MARKUP)
    main(["check", "--format", "html"])
    study.write("../report.html", capsys.readouterr().out)
    page.goto((study.root.parent / "report.html").as_uri())
    pane, ran = page.locator("#pane"), page.locator("#ran, img[src=x]")
    expect(page.locator("h1")).to_contain_text("Peña")
    for shown in (
        lambda: tab(page, "Review"),
        lambda: mark(page, "Lind").click(),
        lambda: page.get_by_role("button", name="G2 Literature").click(),
    ):
        shown()
        expect(pane).to_contain_text(MARKUP)
        expect(ran).to_have_count(0)
    expect(page.get_by_role("button", name=re.compile("Approve|Accept"))).to_have_count(0)
    mark(page, "91.2").click()
    expect(pane.locator(".sheet mark").first).to_have_text("0.8937")
    expect(pane.get_by_role("button")).to_have_count(0)
    assert page.evaluate("window.ran") is None

    look = """each => [getComputedStyle(each).textDecorationStyle,
        getComputedStyle(each, '::after').content].join()"""
    page.goto((study.root.parent / "report.html").as_uri())
    tab(page, "Evidence")
    expect(pane.locator(".sample")).to_have_count(5)
    assert len({each.evaluate(look) for each in pane.locator(".sample > *").all()}) == 5
