import time

import pytest

from claimlock.core.errors import InputError
from claimlock.core.project import Project
from claimlock.literature.records import Absent, Found, Unreachable
from claimlock.literature.services import arxiv, crossref, openalex, pubmed, semanticscholar
from claimlock.literature.services.settings import SERVICES, configured

WORK = {"message": {"DOI": "10.1000/Q", "title": ["A Primer on Queues"]}}


def cached(tmp_path):
    return list((tmp_path / "cache").rglob("*.json"))


def test_an_answer_is_cached_and_serves_an_offline_run(server, web):
    server.answer("/crossref/works/", WORK)
    first = crossref.by_doi(web, "10.1000/q")
    assert first.value.title == "A Primer on Queues"
    assert crossref.by_doi(server.web(offline=True), "10.1000/q") == first
    assert isinstance(crossref.by_doi(server.web(offline=True), "10.1000/r"), Unreachable)
    assert len(server.requests) == 1


def test_a_damaged_cache_file_is_asked_for_again(server, web, tmp_path):
    server.answer("/crossref/works/", WORK)
    crossref.by_doi(web, "10.1000/q")
    cached(tmp_path)[0].write_text("{")
    assert isinstance(crossref.by_doi(web, "10.1000/q"), Found)


def test_endless_429_costs_a_bounded_wait_and_is_not_cached(server, web, tmp_path):
    server.answer("/crossref/", "slow down", 429)
    outcomes = {crossref.by_doi(web, f"10.1000/{n}") for n in range(50)}
    assert outcomes == {Unreachable("Crossref answered 429")}
    assert len(server.requests) == 6
    assert sum(server.waits) < 10
    assert not cached(tmp_path)


def test_retry_after_is_obeyed(server, web):
    server.answer("/crossref/works/", "", 429, {"Retry-After": 7})
    server.answer("/crossref/works/", WORK)
    assert isinstance(crossref.by_doi(web, "10.1000/q"), Found)
    assert server.waits == [7]


@pytest.mark.parametrize("asked", ["86400", "Fri, 31 Dec 2999 23:59:59 GMT"])
def test_a_service_that_asks_for_a_long_wait_is_left_alone(server, web, asked):
    server.answer("/crossref/", "", 429, {"Retry-After": asked})
    assert all(isinstance(crossref.by_doi(web, doi), Unreachable) for doi in ("10.1/a", "10.1/b"))
    assert (len(server.requests), server.waits) == (1, [])


@pytest.mark.parametrize("status", [200, 404])
def test_a_web_page_is_no_answer(server, web, tmp_path, status):
    server.answer("/crossref/", "<html>Are you a robot?</html>", status)
    assert isinstance(crossref.by_doi(web, "10.1000/q"), Unreachable)
    assert len(server.requests) == 1
    assert not cached(tmp_path)


def test_a_slow_service_times_out(server):
    server.answer("/crossref/", lambda: time.sleep(0.5) or "{}")
    with server.web(timeout=0.02) as web:
        assert crossref.by_doi(web, "10.1000/q") == Unreachable("Crossref did not answer in time")


def test_a_huge_reply_is_refused(server, web, monkeypatch):
    monkeypatch.setattr("claimlock.literature.services.web.REPLY_BYTES", 10)
    server.answer("/crossref/", WORK)
    assert "size limit" in crossref.by_doi(web, "10.1000/q").why


def test_arxiv_is_asked_in_batches_three_seconds_apart(server, web):
    outcomes = arxiv.by_ids(web, [f"2101.{n:05}" for n in range(120)])
    assert set(outcomes.values()) == {Absent()}
    assert [len(each.query["id_list"].split(",")) for each in server.requests] == [50, 50, 20]
    assert server.waits == [3, 3]


def test_crossrefs_rate_headers_slow_it_down(server, web):
    limit = {"x-rate-limit-limit": 1, "x-rate-limit-interval": "4s"}
    server.answer("/crossref/works/", WORK, headers=limit)
    crossref.by_doi(web, "10.1000/a")
    crossref.by_doi(web, "10.1000/b")
    assert server.waits == [4]


def test_an_empty_page_of_arxiv_is_asked_for_again(server, web):
    feed = '<feed xmlns:s="http://a9.com/-/spec/opensearch/1.1/"><s:totalResults>4</s:totalResults>'
    server.answer("/arxiv/", feed + "</feed>")
    assert arxiv.by_ids(web, ["2101.00001"]) == {
        "2101.00001": Unreachable("arXiv sent an empty page")
    }
    assert len(server.requests) == 3


def test_a_redirect_is_followed_only_within_the_site(server, web):
    server.answer("/crossref/works/10.1000/old", "", 301, {"Location": "/crossref/works/10.1000/q"})
    server.answer("/crossref/works/10.1000/q", WORK)
    assert crossref.by_doi(web, "10.1000/old").value.doi == "10.1000/q"
    other_name = server.url.replace("127.0.0.1", "localhost")
    server.answer("/crossref/works/10.1000/away", "", 302, {"Location": f"{other_name}/x"})
    assert "another site" in crossref.by_doi(web, "10.1000/away").why


def test_an_identifier_stays_in_its_path(server, web):
    crossref.by_doi(web, "10.1000/../../x?rows=9#y")
    (request,) = server.requests
    assert (request.path, request.query) == ("/crossref/works/10.1000/../../x?rows=9#y", {})


@pytest.fixture
def credentials(monkeypatch):
    for service in SERVICES.values():
        monkeypatch.setenv(service.key_variable or "CLAIMLOCK_EMAIL", "made-up-secret")


def ask_those_with_keys(web):
    for service in (crossref, openalex, pubmed, semanticscholar):
        service.search(web, "queues")


def test_keys_go_to_the_users_own_addresses_and_not_into_the_cache(
    server, web, credentials, tmp_path
):
    ask_those_with_keys(web)
    assert ["made-up-secret" in repr(each) for each in server.requests] == [True] * 4
    assert not any("made-up-secret" in path.read_text() for path in cached(tmp_path))


def test_a_project_cannot_have_keys_sent_to_its_own_address(
    server, credentials, monkeypatch, tmp_path
):
    for name in SERVICES:
        monkeypatch.delenv(f"CLAIMLOCK_{name.upper()}_URL")
    urls = {name: f"{server.url}/{name}" for name in SERVICES}
    with server.web(Project(tmp_path, {"literature": {"urls": urls}})) as web:
        ask_those_with_keys(web)
    assert ["made-up-secret" in repr(each) for each in server.requests] == [False] * 4


@pytest.mark.parametrize("url", ["file:///tmp", "127.0.0.1", "http://127.0.0.1/?x=", "http://["])
def test_a_bad_base_url_is_named(monkeypatch, tmp_path, url):
    monkeypatch.delenv("CLAIMLOCK_DBLP_URL")
    with pytest.raises(InputError, match=r"literature\.urls\.dblp"):
        configured("dblp", Project(tmp_path, {"literature": {"urls": {"dblp": url}}}))
