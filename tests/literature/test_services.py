"""The clients against replies that the real services once gave."""

import pytest

from claimlock.literature.names import Name
from claimlock.literature.records import Absent, Found, Record, Unreachable
from claimlock.literature.services import (
    arxiv,
    crossref,
    datacite,
    dblp,
    openalex,
    pubmed,
    semanticscholar,
    unpaywall,
)


def test_crossref_joins_the_subtitle_and_knows_the_event(real, web):
    real("/crossref/works/", "crossref/*3448016*")
    record = crossref.by_doi(web, "10.1145/3448016.3452841").value
    assert record.title.startswith("Vector Quotient Filters: Overcoming")
    assert (record.authors[0], record.year) == (Name("Pandey", "Prashant"), 2021)
    assert "SIGMOD/PODS '21" in record.other_venues
    assert Record.from_dict(record.as_dict()) == record


def test_crossref_gives_notices_and_may_give_no_date(real, web):
    real("/crossref/works/", "crossref/*wakefield*")
    real("/crossref/works", "crossref/*Gravity-hill*")
    updates = crossref.by_doi(web, "10.1016/s0140-6736(97)11096-0").value.updates
    assert [(u.kind, u.retracts) for u in updates] == [("correction", False), ("retraction", True)]
    assert crossref.by_title(web, "Gravity hill").value[0].year is None


def test_crossref_lists_many_dois_at_once_and_asks_alone_for_the_rest(real, server, web):
    real("/crossref/works", "crossref/*Augmenting*")
    real("/crossref/works/", "crossref/404_works-10.1371*")
    outcomes = crossref.by_dois(
        web, ["10.1038/s42256-024-00832-8", *(f"10.1/{n}" for n in range(5))]
    )
    assert [type(each) for each in outcomes.values()] == [Found, *[Absent] * 5]
    assert server.requests[0].query["filter"].count("doi:") == len(server.requests) == 6


@pytest.mark.parametrize("reply", ["crossref/500*", "crossref/504*", "doi-org/404_10.1126*"])
def test_crossrefs_failures_are_not_absence(real, web, reply):
    real("/crossref/", reply)
    assert isinstance(crossref.by_doi(web, "10.1000/q"), Unreachable)


def test_arxiv_leaves_unknown_ids_out_of_a_batch(real, web):
    real("/arxiv/", "arxiv/200_id-0808.05394-1707*")
    outcomes = arxiv.by_ids(web, ["0808.05394", "1707.08567"])
    assert outcomes["0808.05394"] == Absent()
    assert Name("de With", "Peter H. N.") in outcomes["1707.08567"].value.authors


def test_arxivs_error_feed_is_not_a_paper(real, server, web):
    real("/arxiv/", "arxiv/400*")
    body = server.routes["/arxiv/"][0][1]
    server.answer("/arxiv/", body, 200)
    assert all(isinstance(arxiv.search(web, "x"), Unreachable) for _ in range(2))


def test_a_search_carries_the_cutoff_and_no_operator(real, server, web):
    real("/arxiv/", "arxiv/200_q-testing-s0-*")
    assert len(arxiv.search(web, 'testing" AND (x', until="2024-02").value) == 10
    assert server.requests[0].query["search_query"] == (
        "(all:testing OR all:x) AND submittedDate:[199101010000 TO 202402292359]"
    )
    assert openalex.by_title(web, "a, b|c:d") == Found([])
    assert server.requests[1].query["filter"] == "title.search:a b c d"


def test_datacite_reads_preprints_and_whole_names(real, web):
    real("/datacite/dois/10.48550", "datacite/*2311.16162*")
    real("/datacite/dois/10.6084", "datacite/*figshare*")
    record = datacite.by_doi(web, "10.48550/arxiv.2311.16162").value
    assert (record.kind, record.arxiv, record.doi) == ("preprint", "2311.16162", "")
    assert datacite.by_doi(web, "10.6084/m9.figshare.1449060").value.authors[0] == Name(
        "Dworkin", "Ian"
    )


def test_openalex_gives_absence_abstracts_and_citations(real, server, web):
    real("/openalex/works/https://doi.org/10.1046", "openalex/404*")
    real("/openalex/works/https://doi.org/10.1073", "openalex/*pnas*")
    real("/openalex/works", "openalex/*wakefield*")
    assert openalex.by_doi(web, "10.1046/j.1365-2699.2003.00795") == Absent()
    record = openalex.by_doi(web, "10.1073/pnas.1414271111").value
    assert (record.pmid, record.authors[0].family) == ("25349395", "Makris")
    assert "collagen" in record.abstract
    (citing,) = openalex.citations(web, Record("index", doi=record.doi), until="2020").value
    assert server.requests[-1].query["filter"] == "cites:W2109415576,to_publication_date:2020-12-31"
    assert citing.updates[0].retracts


def test_pubmed_gives_both_years_and_the_erratum(real, web):
    real("/pubmed/efetch", "pubmed/*38147649*")
    record = pubmed.by_ids(web, ["38147649"])["38147649"].value
    assert (record.year, record.other_years) == (2024, (2023,))
    assert record.doi == "10.1073/pnas.2308706120"
    assert [update.kind for update in record.updates] == ["erratum"]


def test_pubmed_marks_a_retraction_by_publication_type(real, server, web):
    real("/pubmed/efetch", "pubmed/*219391*")
    body = server.routes.pop("/pubmed/efetch")[0][1]
    server.answer("/pubmed/efetch", body.replace(">Journal Article<", ">Retracted Publication<"))
    server.answer("/pubmed/esearch", {"esearchresult": {"idlist": ["219391"]}})
    assert pubmed.search(web, "blood cells").value[0].updates[0].retracts


def test_pubmeds_empty_search_fetches_nothing(real, server, web):
    real("/pubmed/esearch", "pubmed/*json-empty*")
    assert pubmed.by_title(web, "No such paper") == Found([])
    assert len(server.requests) == 1


@pytest.mark.parametrize("reply", ["404_paper-search-match*", "*empty-results*", "*n0-r3sult*"])
def test_semantic_scholar_says_nothing_in_three_ways(real, web, reply):
    real("/semanticscholar/", f"semanticscholar/{reply}")
    assert semanticscholar.by_title(web, "abs12032jsdafn") == Found([])


def test_semantic_scholar_gives_works_and_references(real, web):
    real("/semanticscholar/paper/search", "semanticscholar/*Attention*")
    real("/semanticscholar/paper/DOI", "semanticscholar/*2250500-references.json")
    (record,) = semanticscholar.by_title(web, "Attention is all you need").value
    assert (record.kind, record.arxiv, record.year) == ("inproceedings", "1706.03762", 2017)
    assert len(semanticscholar.references(web, Record("index", doi="10.2139/x")).value) == 50


def test_dblp_and_unpaywall(real, web):
    real("/dblp/", "dblp/*JSAI*")
    real("/unpaywall/", "unpaywall/*xgen*")
    (record,) = dblp.by_title(web, "JSAI").value
    assert record.title == "JSAI: a static analysis platform for JavaScript"
    assert unpaywall.by_doi(web, "10.1016/j.xgen.2025.100814").value.url.endswith("2025.100814")
