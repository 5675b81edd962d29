from dataclasses import replace
from pathlib import Path

import pytest

from claimlock.literature.compare.fields import cited
from claimlock.literature.compare.judge import judge
from claimlock.literature.compare.people import same_person
from claimlock.literature.compare.venues import same_venue
from claimlock.literature.identifiers import Identifiers, entry_identifiers, identify
from claimlock.literature.model import Entry
from claimlock.literature.names import Name, split_names
from claimlock.literature.records import Record, Update
from claimlock.literature.verdicts import Dossier

TITLE = "Unstable Pruning of Deep Queues under Load"
RECORD = Record(
    "index",
    "r1",
    TITLE,
    (Name("Nyberg", "Mikael"), Name("Peña", "Ana"), Name("Taş", "Emre")),
    2021,
    venue="38th International Conference on Machine Learning, ICML 2021, Virtual Event",
    kind="inproceedings",
)
FIELDS = {
    "title": TITLE,
    "author": r"Nyberg, Mikael and Ana Pe\~{n}a and Emre Ta\c{s}",
    "booktitle": "ICML",
    "year": "2021",
}
PREPRINT = replace(RECORD, source="arxiv", kind="preprint", venue="arXiv", arxiv="2101.00001")
WITH_DOI = replace(RECORD, source="crossref", doi="10.1000/q")
STRANGER = Record("crossref", "s", "Tides of Mars", (Name("Lind", "Eva"),), 2011, doi="10.1000/q")


def verdict(records=(RECORD,), kind="inproceedings", known=None, **fields):
    work = cited(Entry("k", kind, Path(), 1, FIELDS | fields))
    return judge("k", work, Dossier(tuple(records), **(known or {})))


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"author": "M. Nyberg and A. Pena and E. Tas"},
        {"author": "Mikael Nyberg and others"},
        {"author": "Mikael Nyberg et al."},
        {"title": "{U}nstable pruning of deep-queues under load."},
        {"booktitle": "Proc. Int. Conf. Mach. Learn."},
        {"year": "", "date": "2021-07-18"},
    ],
)
def test_harmless_differences_are_verified(fields):
    assert verdict(**fields).status == "verified"


@pytest.mark.parametrize(
    ("fields", "field", "says"),
    [
        ({"author": FIELDS["author"] + " and Eva Lind"}, "author", "no author Eva Lind"),
        ({"author": "Marta Nyberg and A. Pena and E. Tas"}, "author", "Marta Nyberg"),
        ({"author": "M. Nyberg and E. Tas"}, "author", "leaves out Ana Peña"),
        ({"author": "A. Pena and M. Nyberg and E. Tas"}, "author", "order"),
        ({"author": "A. Pena and others"}, "author", "first author is Mikael Nyberg"),
        ({"author": "Eva Lind"}, "author", "Eva Lind"),
        (
            {"title": TITLE.replace("Uns", "S")},
            "title",
            "“Stable” where the record says “Unstable”",
        ),
        ({"year": "2022"}, "year", "2021, not 2022"),
        ({"booktitle": "ICLR"}, "venue", "not “ICLR”"),
    ],
)
def test_a_real_work_cited_wrongly_is_miscited(fields, field, says):
    found = verdict(**fields)
    assert (found.status, [each.field for each in found.problems]) == ("miscited", [field])
    assert says in found.problems[0].message


def test_a_namesake_neither_confirms_nor_accuses():
    okafor = replace(RECORD, title="A Primer on Queues", authors=(Name("Okafor", "C."),), year=1994)
    lind = replace(okafor, id="r2", authors=(Name("Lind", "Eva"),), year=2011)
    entry = {"title": "A Primer on Queues", "author": "Chidi Okafor", "year": "1994"}
    assert verdict([lind, okafor], **entry).status == "verified"
    assert verdict([lind], **entry).status == "not_checked"


def test_a_preprint_entered_as_a_conference_paper():
    found = verdict([PREPRINT])
    assert (found.status, found.problems[0].field) == ("miscited", "venue")
    assert verdict([PREPRINT], known={"unanswered": ("down",)}).status == "not_checked"
    assert verdict([PREPRINT, RECORD]).status == "verified"
    assert verdict([replace(PREPRINT, doi="10.48550/arXiv.2101.00001")]).status == "miscited"
    for remark, status in [("Accepted at ICML2021", "verified"), ("Submitted to ICML", "miscited")]:
        assert verdict([replace(PREPRINT, other_venues=(remark,))]).status == status


def test_a_preprint_cited_as_one():
    entry = {"kind": "article", "booktitle": "", "journal": "arXiv preprint arXiv:2101.00001"}
    assert verdict([PREPRINT, RECORD], **entry).status == "verified"
    assert verdict([RECORD], **entry, year="2020").status == "not_checked"


def test_a_later_journal_version_is_not_accused_by_the_conference_paper():
    entry = {"kind": "article", "journal": "Queueing Systems", "year": "2023"}
    assert verdict(**entry).status == "not_checked"
    assert verdict(**entry, known={"searched": ("crossref",)}).status == "miscited"


def test_another_edition_of_a_book_is_not_accused():
    book = replace(RECORD, kind="book", venue="")
    assert verdict([book], kind="book", booktitle="", year="2009").status == "not_checked"
    assert verdict([book], kind="book", booktitle="", author="M. Nyberg").status == "miscited"


def test_a_subtitle_may_be_left_out_but_not_made_up():
    longer = TITLE + ": A First Look"
    assert verdict([replace(RECORD, title=longer)]).status == "verified"
    assert verdict(title=longer).status == "not_checked"
    assert verdict([WITH_DOI], title=longer, doi="10.1000/q").status == "verified"


def test_a_doi_must_be_confirmed():
    assert verdict([WITH_DOI], doi="https://doi.org/10.1000/Q").status == "verified"
    assert verdict(doi="10.1000/q").status == "not_checked"
    for records, known, says in [
        ([replace(WITH_DOI, doi="10.1000/r")], {}, "is 10.1000/r"),
        ([RECORD], {"unregistered": ("10.1000/q",)}, "does not exist"),
        ([RECORD, STRANGER], {}, "Tides of Mars"),
        ([STRANGER], {}, "Tides of Mars"),
    ]:
        found = verdict(records, known=known, doi="10.1000/q")
        assert found.status == "miscited"
        assert says in found.problems[0].message


def test_a_doi_may_be_confirmed_by_the_journals_own_address():
    record = replace(RECORD, url="https://journals.example/index.php/JQ/article/view/77")
    assert verdict([record], doi="10.1000/jq.v3i2.77").status == "verified"
    assert verdict([record], doi="10.1000/jq.v3i2.7").status == "not_checked"


def test_an_index_with_the_wrong_title_is_outvoted_by_the_registrar():
    wrong = replace(STRANGER, source="openalex")
    found = verdict([wrong, WITH_DOI], doi="10.1000/q")
    assert found.status == "verified"
    assert "Tides of Mars" in found.notes[0]
    assert (
        verdict([wrong], doi="10.1000/q", known={"unanswered": ("down",)}).status == "not_checked"
    )


def test_a_thin_record_does_not_outvote_a_full_one():
    thin = Record("openalex", "w", TITLE, year=2021, doi="10.1000/q")
    added = FIELDS["author"] + " and Eva Lind"
    assert verdict([thin, WITH_DOI], doi="10.1000/q", author=added).status == "miscited"


@pytest.mark.parametrize(
    ("updates", "status"),
    [
        ([("correction", "2022"), ("retraction", "2023")], "retracted"),
        ([("erratum", "2022")], "verified"),
        ([("partial retraction", "2022")], "verified"),
        ([("retraction", "2022"), ("reinstatement", "2023")], "verified"),
        ([("reinstatement", "2022"), ("retraction", "2023")], "retracted"),
    ],
)
def test_notices(updates, status):
    notices = tuple(Update(kind, f"10.1/{date}", date) for kind, date in updates)
    found = verdict([replace(WITH_DOI, updates=notices)])
    assert found.status == status
    assert found.notes


def test_a_retraction_counts_only_for_its_own_version():
    withdrawn = replace(PREPRINT, updates=(Update("withdrawal"),))
    assert verdict([withdrawn, RECORD]).status == "verified"
    duplicate = replace(WITH_DOI, doi="10.1000/copy", updates=(Update("retraction"),))
    assert verdict([duplicate, WITH_DOI], doi="10.1000/q").status == "verified"
    assert verdict([replace(RECORD, title=f"RETRACTED: {TITLE}")]).status == "retracted"


def test_absence_accuses_only_a_paper_that_every_service_was_asked_for():
    searched = {"searched": ("crossref",)}
    assert verdict([]).status == "not_checked"
    assert verdict([], known=searched).status == "not_found"
    assert verdict([], known=searched, kind="software", booktitle="").status == "not_checked"


@pytest.mark.parametrize(
    ("names", "same"),
    [
        ("Nyberg MA and Mikael A. Nyberg", True),
        ("Nyberg, MA and Mikael Anders Nyberg", True),
        ("Jörg Müller and Joerg Mueller", True),
        ("Jörg Müller and Jorg Muller", True),
        ("Berg, Jan van den and van den Berg, J.", True),
        ("García López, Ana and Ana Garcia-Lopez", True),
        ("García López, Ana and Ana Garcia Lopez", True),
        ("García López, Ana and Ana García", True),
        ("Xiao-Ming Wu and Xiaoming Wu", True),
        ("Xiao-Ming Wu and X.-M. Wu", True),
        ("Wu Xiaoming and Xiaoming Wu", True),
        ("Bill Okafor and William Okafor", True),
        ("J. Michael Lind and Michael Lind", True),
        ("Marta Nyberg and Mikael Nyberg", False),
        ("A. Nyberg and Mikael Nyberg", False),
        ("Xiao-Ming Wu and Xiao-Li Wu", False),
        ("Yu Wang and Yuxin Wang", False),
        ("Wei Li and Wei Liu", False),
        ("Mikael Lind and Mikael Nyberg", False),
    ],
)
def test_people(names, same):
    assert same_person(*split_names(names)) is same


@pytest.mark.parametrize(
    ("ours", "theirs", "same"),
    [
        ("NIPS", "Advances in Neural Information Processing Systems 30", True),
        ("CVPR", "2016 IEEE Conference on Computer Vision and Pattern Recognition", True),
        ("JMLR", "J. Mach. Learn. Res.", True),
        ("Proc. Natl. Acad. Sci. USA", "Proceedings of the National Academy of Sciences", True),
        ("N Engl J Med", "The New England Journal of Medicine", True),
        ("Lancet", "Lancet (London, England)", True),
        ("PLoS ONE", "PLOS One", True),
        ("ACL", "Proceedings of the 58th Annual Meeting of the Association for Computational "
         "Linguistics (Volume 1: Long Papers)", True),
        ("Phys. Rev. A", "Physical Review B", False),
        ("Nature", "Nature Communications", False),
        ("BMC Biology", "BMC Medicine", False),
        ("J. R. Stat. Soc., Series A", "Journal of the Royal Statistical Society: Series B", False),
        ("Machine Learning", "International Conference on Machine Learning", False),
        ("ICML 2021, Virtual Event", "ICLR 2021, Virtual Event", False),
        ("ECCV", "International Conference on Computer Vision, ICCV 2019", False),
        ("ICML Workshop on Queues", "ICML", None),
        ("MICCAI", "Lecture Notes in Computer Science", None),
    ],
)  # fmt: skip
def test_venues(ours, theirs, same):
    assert same_venue(ours, theirs) is same_venue(theirs, ours) is same


@pytest.mark.parametrize(
    ("typed", "ids"),
    [
        ("https://doi.org/10.1000/A%28b%29", Identifiers(doi="10.1000/a(b)")),
        ("doi: 10.1000/a.", Identifiers(doi="10.1000/a")),
        ("10.48550/arXiv.2101.00001v2", Identifiers(arxiv="2101.00001")),
        ("https://arxiv.org/pdf/2101.00001v2.pdf", Identifiers(arxiv="2101.00001")),
        ("math.GT/0309136", Identifiers(arxiv="math/0309136")),
        ("PMID: 9500320", Identifiers(pmid="9500320")),
        ("A Primer on Queues", Identifiers()),
    ],
)
def test_identifiers_as_typed(typed, ids):
    assert identify(typed) == ids


def test_a_publishers_abs_link_is_no_arxiv_id():
    fields = {"url": "https://dl.example/doi/abs/10.1145/3448.3452841", "eprint": "https://x/1.pdf"}
    assert entry_identifiers(Entry("k", "article", Path(), 1, fields)) == Identifiers()
