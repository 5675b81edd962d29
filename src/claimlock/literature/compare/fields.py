"""One entry against one record: what agrees, what differs, and what cannot be told."""

import re
from dataclasses import dataclass, field, replace

from claimlock.literature.compare import people, titles, venues
from claimlock.literature.compare.words import is_latin, squeezed
from claimlock.literature.identifiers import Identifiers, entry_identifiers, registered_doi
from claimlock.literature.model import FREE_TEXT, Entry
from claimlock.literature.names import Name
from claimlock.literature.records import Record
from claimlock.literature.verdicts import Discrepancy

# These take a work's year from whichever of its versions came first.
AGGREGATORS = ("openalex", "semanticscholar")
PAPERS = ("article", "inproceedings", "conference")
_YEARS_IN_REVIEW = 3


@dataclass(frozen=True)
class Cited:
    """What an entry says of its work."""

    kind: str
    title: str
    authors: tuple[Name, ...]
    more_authors: bool
    year: int | None
    venue: str  # a journal, meeting or book, and not a preprint server
    is_preprint: bool
    ids: Identifiers
    text: str  # the whole entry, if its fields were guessed from free text

    @property
    def is_paper(self) -> bool:
        """Unlike a book, thesis, program or web page, it would be in the services."""
        return self.is_preprint or (self.kind in PAPERS and bool(self.venue))


def cited(entry: Entry) -> Cited:
    ids = entry_identifiers(entry)
    venue = entry.text("journal", "journaltitle", "booktitle", "eventtitle")
    on_server = venues.is_preprint_server(venue or entry.venue)
    names = entry.fields.get("author", "")
    authors = [name for name in entry.authors if squeezed(str(name)) != "etal"]
    if authors and (cut := re.match(r"(.+?),? et\.? al\b", str(authors[-1]))):
        authors[-1] = Name(*reversed(cut[1].rsplit(" ", 1)))
    return Cited(
        entry.kind,
        ": ".join(filter(None, (entry.title, entry.text("subtitle")))),
        tuple(authors),
        bool(re.search(r"\band\s+\{?others\b|\bet\.?[ ~]al\b", names, re.IGNORECASE)),
        entry.year,
        "" if on_server else venue,
        on_server or bool(ids.arxiv and not venue and not ids.doi),
        ids,
        entry.text("note") if entry.kind == FREE_TEXT else "",
    )


def record_ids(record: Record) -> Identifiers:
    return Identifiers(registered_doi(record.doi), record.arxiv.lower(), record.pmid)


@dataclass
class Comparison:
    record: Record
    likeness: float  # of the titles
    authors: people.Alignment
    shared_ids: list[str]
    agreed: set[str] = field(default_factory=set)
    differences: list[Discrepancy] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # they stop a pass, and accuse of nothing
    notes: list[str] = field(default_factory=list)

    def differs(self, name: str) -> bool:
        return any(each.field == name for each in self.differences)

    def differ(self, name: str, message: str, *, fixable: bool = True) -> None:
        self.differences.append(Discrepancy(name, message, fixable))


def compare(work: Cited, record: Record) -> Comparison:
    """Everything but the identifiers, which take more than one record to judge."""
    if venues.is_preprint_server(record.venue):
        record = replace(record, kind="preprint")
    theirs = record_ids(record).given()
    is_quoted = len(key := squeezed(record.title)) > 20 and key in squeezed(work.text)
    result = Comparison(
        record,
        100.0 if is_quoted else titles.likeness(work.title, record),
        people.align(work.authors, record.authors),
        [kind for kind, value in work.ids.given().items() if theirs.get(kind) == value],
    )
    for step in (_title, _authors, _venue, _year):
        step(work, record, result)
    return result


def _title(work: Cited, record: Record, result: Comparison) -> None:
    if not work.title:
        result.notes.append("the entry has no title")
    elif result.likeness == 100:
        result.agreed.add("title")
    elif not record.title or is_latin(work.title) != is_latin(record.title):
        result.doubts.append("the record has no title in the entry's script")
    elif titles.differs_by_subtitle(work.title, record):
        # Authors leave subtitles out, and so do publishers when they register a DOI.
        is_shortened = len(work.title) < len(record.title)
        is_fine = is_shortened or (record.source != "index" and "doi" in result.shared_ids)
        result.agreed.add("title")
        (result.notes if is_fine else result.doubts).append(
            f"the record's title is “{record.title}”"
        )
    else:
        result.differ("title", titles.changed_words(work.title, record))


def _authors(work: Cited, record: Record, result: Comparison) -> None:
    ours, theirs = (" ".join(map(str, names)) for names in (work.authors, record.authors))
    if not ours:
        if theirs:
            (result.notes if result.shared_ids else result.doubts).append("the entry has no author")
    elif not theirs or is_latin(ours) != is_latin(theirs):
        result.doubts.append("the record has no authors to compare with")
    elif not result.authors.places and any(
        all(map(people.is_group, names)) for names in (work.authors, record.authors)
    ):
        result.doubts.append("one names a group as the author, and the other names people")
    elif faults := people.faults(
        result.authors, ours_cut=work.more_authors, theirs_cut=record.more_authors
    ):
        result.differ("author", "; ".join(faults), fixable=not record.more_authors)
    else:
        result.agreed.add("author")


def _venue(work: Cited, record: Record, result: Comparison) -> None:
    is_preprint = record.kind == "preprint"
    names = [name for name in (record.venue, *record.other_venues) if name]
    if work.is_preprint:
        if is_preprint or result.shared_ids or any(map(venues.is_preprint_server, names)):
            result.agreed.add("venue")
        else:
            result.doubts.append(f"only a published version was found, in {record.venue}")
    elif not work.venue:
        if work.kind in PAPERS:
            result.notes.append("the entry names no venue")
    elif is_preprint:
        _claimed_for_preprint(work, record, result)
    elif not names:
        unknown = "the record names no venue"
        (result.notes if result.shared_ids else result.doubts).append(unknown)
    else:
        answers = [venues.same_venue(work.venue, name) for name in names]
        if True in answers or any(venues.mentions(work.text, name) for name in names if work.text):
            result.agreed.add("venue")
        elif None in answers:
            unclear = f"“{work.venue}” may or may not be the record's “{record.venue}”"
            result.doubts.append(unclear)
        else:
            result.differ("venue", f"the venue is “{record.venue}”, not “{work.venue}”")


def _claimed_for_preprint(work: Cited, record: Record, result: Comparison) -> None:
    remarks = [each for each in record.other_venues if not re.search("(?i)submit|review", each)]
    if any(venues.mentions(remark, work.venue) for remark in remarks):
        result.agreed.add("venue")
        result.notes.append("the venue is as the authors state it on the preprint")
    elif registered_doi(record.doi) and record.arxiv:
        result.doubts.append(f"the published version, {record.doi}, could not be compared")
    else:
        server = f" ({record.venue})" if record.venue else ""
        result.differ("venue", f"only a preprint{server} was found, and no paper in “{work.venue}”")


def _year(work: Cited, record: Record, result: Comparison) -> None:
    if work.year is None or record.year is None:
        if work.year or record.year:
            lack = f"the {'record' if work.year else 'entry'} has no year"
            (result.doubts if work.year and not result.shared_ids else result.notes).append(lack)
        return
    later = work.year - record.year
    is_published_preprint = record.kind == "preprint" and work.venue and not result.differs("venue")
    years = {record.year, *record.other_years}
    if is_published_preprint:
        stated = re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", " ".join(record.other_venues))
        years = set(map(int, stated)) or years
    message = f"the year is {record.year}, not {work.year}"
    if work.year in years or (work.text and any(str(year) in work.text for year in years)):
        result.agreed.add("year")
    elif (
        (is_published_preprint and -1 <= later <= _YEARS_IN_REVIEW)
        or (record.source in AGGREGATORS and abs(later) <= 2)
        or (record.source == "index" and record.kind == "preprint" and 0 < later <= 1)
        or (not work.venue and record.kind != "preprint" and -_YEARS_IN_REVIEW <= later < 0
            and "doi" not in result.shared_ids)
    ):  # fmt: skip
        result.doubts.append(f"the record's year is {record.year}, perhaps of another version")
    else:
        result.differ("year", message)
