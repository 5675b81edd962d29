"""From an entry and what is known of it to a verdict.

A record can confirm an entry or contradict it only if it is of the same work and the same version.
Where another work or version would explain a difference as well, nothing is concluded.
"""

import re
from dataclasses import replace

from claimlock.literature.compare import titles, venues
from claimlock.literature.compare.fields import (
    AGGREGATORS,
    PAPERS,
    Cited,
    Comparison,
    compare,
    record_ids,
)
from claimlock.literature.compare.words import words
from claimlock.literature.records import Record
from claimlock.literature.verdicts import Discrepancy, Dossier, ReferenceVerdict, Status

RETRACTION_WATCH = "retractionwatch"
_TRUST = ("crossref", "pubmed", "arxiv", "datacite", "dblp", "index", *AGGREGATORS)
_ID_NAMES = {"doi": "DOI", "arxiv": "arXiv id", "pmid": "PMID"}
_DISTINCTIVE_WORDS = 6
_ALMOST = 92
_NOTICES = ("correction", "corrigendum", "erratum", "concern", "retraction", "reinstatement")


def judge(key: str, work: Cited, dossier: Dossier) -> ReferenceVerdict:
    compared = [compare(work, record) for record in dossier.records]
    listed = [each for each in compared if each.record.source != RETRACTION_WATCH]
    versions = [each for each in listed if _is_same_work(work, each)]
    strangers = [each for each in listed if each.shared_ids and not _is_same_work(work, each)]
    for each in versions:
        if reason := _other_explanation(work, each, dossier):
            each.doubts += [f"{difference}, but {reason}" for difference in each.differences]
            each.differences.clear()
        _identifiers(work, each, versions, strangers, dossier)
    best = min(versions, key=_distance, default=None)
    verdict = _of_version(key, best) if best else _unmatched(key, work, strangers, dossier)
    if verdict.status == "not_checked":
        verdict = replace(verdict, notes=(*verdict.notes, *dossier.unanswered))
    return _with_notices(verdict, work, best, compared)


def bears_on(work: Cited, record: Record) -> bool:
    """Whether the record could matter to the verdict, and so is worth keeping."""
    comparison = compare(work, record)
    return bool(comparison.shared_ids) or _is_same_work(work, comparison)


def _is_same_work(work: Cited, each: Comparison) -> bool:
    share, same_title = each.authors.share, "title" in each.agreed
    if each.shared_ids:
        # The entry may have no title, and the record none in its script.
        nothing_against = not (each.differs("title") or each.differs("author"))
        return same_title or each.likeness >= titles.RELATED or share > 0.5 or nothing_against
    if share >= 0.5 and (same_title or each.likeness >= titles.NEAR):
        return True
    # Other people may well have used a short title, or a long one in another decade.
    is_long = len(words(work.title)) >= _DISTINCTIVE_WORDS
    is_placed = {"venue", "year"} <= each.agreed
    if each.likeness == 100:
        years = (work.year, each.record.year)
        is_of_its_time = all(years) and abs((years[0] or 0) - (years[1] or 0)) <= 2
        return share > 0 or is_placed or (is_long and is_of_its_time)
    return is_long and is_placed and each.likeness >= _ALMOST


def _other_explanation(work: Cited, each: Comparison, dossier: Dossier) -> str:
    """Why the differences may be no fault of the entry's, or "" if they must be."""
    record = each.record
    if work.text:
        return "the entry's fields were guessed from free text"
    if record.source in AGGREGATORS and dossier.unanswered:
        return "the registrar could not be asked"
    if record.kind == "preprint" and work.venue:
        if dossier.unanswered or (work.ids.doi and not dossier.searched and not each.shared_ids):
            return "the published version could not be looked up"
        return "" if each.differs("venue") else "the published version may differ from the preprint"
    if each.shared_ids:
        return ""
    if record.kind != "preprint" and work.is_preprint:
        return "the preprint may differ from the published version" if each.authors.places else ""
    # A book has editions and reviews, and a thesis or report may share its title with a paper.
    is_other_form = each.differs("year") or record.kind in PAPERS
    if is_other_form and not work.is_preprint and work.kind not in PAPERS:
        return "the record may be of another edition or version"
    if dossier.searched:
        return ""
    is_elsewhere = each.differs("venue") or each.differs("year")
    is_regrouped = each.differs("author") and each.authors.share >= 0.5
    has_own_doi = work.ids.doi and record_ids(record).doi
    if each.likeness < 100 and (is_elsewhere or is_regrouped or has_own_doi):
        return "this may be another paper by the same authors"
    if each.differs("venue") and (dossier.unanswered or _may_be_reissued(work, record)):
        return "the work may have appeared in both"
    return ""


def _may_be_reissued(work: Cited, record: Record) -> bool:
    """A paper goes from a workshop to a conference to a journal, often under one title."""
    ours = 0 if venues.is_side_event(work.venue) else 2 if work.kind == "article" else 1
    theirs = 0 if venues.is_side_event(record.venue) else 2 if record.kind == "article" else 1
    later = (work.year or 0) - (record.year or 0)
    return ours != theirs and 0 <= later * (1 if ours > theirs else -1) <= 5


def _identifiers(
    work: Cited,
    each: Comparison,
    versions: list[Comparison],
    strangers: list[Comparison],
    dossier: Dossier,
) -> None:
    theirs = record_ids(each.record).given()
    for kind, value in work.ids.given().items():
        named = f"the {_ID_NAMES[kind]} {value}"
        other = next(
            (stranger.record for stranger in strangers if kind in stranger.shared_ids), None
        )
        is_confirmed = any(kind in version.shared_ids for version in versions)
        is_this_version = "venue" in each.agreed and not each.doubts
        is_rival = kind in theirs and theirs[kind] != value and is_this_version
        if is_confirmed and not (is_rival and kind == "doi" and each.record.kind != "preprint"):
            if other:
                each.notes.append(f"{other.source} has {named} under another title: {other.title}")
        elif value in dossier.unregistered:
            each.differ(kind, f"{named} does not exist")
        elif other and other.source not in AGGREGATORS:
            each.differ(kind, f"{named} belongs to another work: {_described(other)}")
        elif is_rival:
            each.differ(kind, f"the {_ID_NAMES[kind]} is {theirs[kind]}, not {value}")
        elif kind == "doi" and _fits_address(value, each.record):
            each.notes.append(f"the record has no DOI, but {value} fits its journal and number")
        else:
            each.doubts.append(f"{named} could not be confirmed")


def _fits_address(doi: str, record: Record) -> bool:
    """Open Journal Systems makes both a DOI and an address of a journal's name and a number."""
    made = re.fullmatch(r"10\.\d+/([\w-]+)\.v(\d+)i\d+\.(\d+)", doi)
    if not made or record.volume not in ("", made[2]):
        return False
    return record.url.lower().endswith(f"/{made[1]}/article/view/{made[3]}")


def _distance(each: Comparison) -> tuple[bool | int, ...]:
    """A record that agrees wins. Of the others, the fullest record of the nearest version does."""
    source = each.record.source
    return (
        bool(each.differences or each.doubts),
        each.likeness < titles.NEAR,
        "venue" not in each.agreed or each.record.kind == "preprint",
        not each.shared_ids,
        each.record.kind == "preprint" and "venue" not in each.agreed,
        source in AGGREGATORS,
        -len(each.agreed),
        _TRUST.index(source) if source in _TRUST else len(_TRUST),
    )


def _of_version(key: str, best: Comparison) -> ReferenceVerdict:
    status: Status = (
        "miscited" if best.differences else "not_checked" if best.doubts else "verified"
    )
    if status == "verified" and not best.agreed & {"title", "author"}:
        status = "not_checked"
    notes = (*best.doubts, *best.notes)
    return ReferenceVerdict(key, status, tuple(best.differences), notes, best.record)


def _unmatched(
    key: str, work: Cited, strangers: list[Comparison], dossier: Dossier
) -> ReferenceVerdict:
    problems = []
    for kind, value in work.ids.given().items():
        named = f"the {_ID_NAMES[kind]} {value}"
        owners = [s.record for s in strangers if kind in s.shared_ids]
        if owners := [record for record in owners if record.source not in AGGREGATORS]:
            message = f"{named} belongs to another work: {_described(owners[0])}"
            return ReferenceVerdict(key, "miscited", (Discrepancy(kind, message, fixable=False),))
        if value in dossier.unregistered:
            problems.append(Discrepancy(kind, f"{named} does not exist", fixable=False))
    # An identifier that is registered, though no record could be had, speaks for the work.
    may_exist = len(problems) < len(work.ids.given())
    if dossier.searched and not may_exist and (work.is_paper or problems):
        message = f"no such work is in {', '.join(dossier.searched)}"
        problems.append(Discrepancy("existence", message, fixable=False))
    if problems and not dossier.unanswered:
        return ReferenceVerdict(key, "not_found", tuple(problems))
    if dossier.searched:
        why = "no record was found, but the services do not hold every work of this kind"
    else:
        why = "no record of it is at hand, which proves nothing"
    return ReferenceVerdict(key, "not_checked", notes=(*map(str, problems), why))


def _with_notices(
    verdict: ReferenceVerdict, work: Cited, best: Comparison | None, compared: list[Comparison]
) -> ReferenceVerdict:
    """Add what any source says of this version: a retraction decides, and the rest are notes."""
    records = [each.record for each in compared if _is_this_version(work, each, best)]
    updates = [(record.source, update) for record in records for update in record.updates]
    reinstated = [update.date for _, update in updates if update.kind == "reinstatement"]
    retractions = [
        (source, update)
        for source, update in updates
        if update.retracts and not any(date >= update.date for date in reinstated)
    ]
    notices = {
        update.doi or update.kind: f"it has a notice of {update.kind} {update.doi}".strip()
        for _, update in updates
        if not update.retracts and any(word in update.kind for word in _NOTICES)
    }
    verdict = replace(verdict, notes=(*verdict.notes, *notices.values()))
    if retractions:
        source, update = max(retractions, key=lambda each: (bool(each[1].doi), each[1].date))
        details = ", ".join(filter(None, (update.date, update.doi, f"according to {source}")))
        message = f"the work was {'retracted' if update.kind == 'retraction' else 'withdrawn'}"
        message += f" ({details})"
    elif not reinstated and (stamped := next(filter(titles.is_stamped, records), None)):
        message = f"the work's title in {stamped.source} is marked as retracted or withdrawn"
    else:
        return verdict
    problems: tuple[Discrepancy, ...] = (Discrepancy("retraction", message, fixable=False),)
    if verdict.status == "miscited":
        problems += verdict.problems
    notes = verdict.notes if best else tuple(notices.values())
    return ReferenceVerdict(verdict.key, "retracted", problems, notes, verdict.record or records[0])


def _is_this_version(work: Cited, each: Comparison, best: Comparison | None) -> bool:
    record = each.record
    if not _is_same_work(work, each):
        return False
    if record.kind == "preprint" and work.venue:  # often withdrawn because it was published
        return False
    ours = work.ids.doi or (record_ids(best.record).doi if best and not best.doubts else "")
    theirs = record_ids(record).doi
    if each.shared_ids or (ours and theirs):
        return bool(each.shared_ids) or ours == theirs
    is_placed = "year" in each.agreed or "venue" in each.agreed
    return (
        "title" in each.agreed
        and each.authors.share >= 0.5
        and is_placed
        and not (work.is_preprint and record.kind != "preprint")
    )


def _described(record: Record) -> str:
    author = record.authors[0].family if record.authors else ""
    return f"“{record.title}” ({', '.join(filter(None, (author, str(record.year or ''))))})"
