import pytest

TITLE = "Stable Pruning of Bayesian Networks"
PAGES = (
    "Pruning removes weights from a network. It has long been used to save memory.",
    "We tuned the learning rate on a held-out set of images. Training took three days in all."
    "\n\nReferences\n\nP. Lind. How to tune the learning rate, and how it was tuned. 2011.",
)
ASK = ("search", "How was the learning rate tuned?", "--index", "index", "--in")


def passages(reply):
    return [(each["page"], each["quote"]) for each in reply["answers"][0]["passages"]]


@pytest.fixture
def pdf(desk):
    desk.index()
    return desk.pdf("elsewhere/x.pdf", TITLE, *PAGES).read_bytes()


@pytest.mark.parametrize("name", ["pena.pdf", "Peña 2021 (1).PDF"])
def test_a_question_is_answered_from_the_pdf_in_sources(desk, pdf, name):
    desk.write(f"sources/{name}", pdf)
    reply = desk.json(*ASK, "arXiv:2103.00001")
    assert (reply["read"], reply["origin"]) == ("full text", f"sources/{name}")
    assert passages(reply) == [(2, "We tuned the learning rate on a held-out set of images.")]


def test_a_pdf_can_be_asked_directly(desk, pdf):
    assert desk.json(*ASK, "elsewhere/x.pdf")["work"]["title"] == TITLE


def test_it_says_when_only_the_abstract_was_read(desk, pdf):
    assert desk.run(*ASK, "pena", "--online") == 0
    assert "Only the abstract was read" in desk.out
    assert "the site answered 500" in desk.out


def test_arxiv_is_fetched_once_and_as_it_was_at_the_cutoff(desk, site, pdf):
    site.replies["/arxiv/pdf/"] = pdf
    for more in ([], [], ["--until", "2022"]):
        assert desk.json(*ASK, "pena", "--online", *more)["read"] == "full text"
    assert site.asked == ["/arxiv/pdf/2103.00001", "/arxiv/pdf/2103.00001v1"]


@pytest.mark.parametrize(
    ("copy", "note"),
    [
        ("right", None),
        ("other", "do not have this work's title"),
        ("page", "sent no PDF"),
        ("away", "not on a public site"),
    ],
)
def test_unpaywalls_copy_is_used_only_if_it_is_the_paper(desk, site, make_site, pdf, copy, note):
    private = make_site()
    site.replies |= {
        "/unpaywall/": {"doi": "10.5555/gates", "oa_locations": [{"url_for_pdf": f"{site.url}/a"}]},
        "/right": desk.pdf("y.pdf", "Gates for Cheap Classifiers", *PAGES).read_bytes(),
        "/other": pdf,
        "/page": b"<html>Sign in</html>",
        "/away": f"{private.url}/paper.pdf",
        "/a": f"/{copy}",
    }
    reply = desk.json(*ASK, "10.5555/gates", "--online")
    assert reply["read"] == ("abstract" if note else "full text")
    assert note is None or note in reply["notes"][0]
    assert private.asked == []
