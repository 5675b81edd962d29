"""G2: the set of sources."""

from collections.abc import Iterator

from claimlock.checks.citing.numbers import check_numbers
from claimlock.checks.citing.quotations import check_quotations
from claimlock.checks.citing.sources import pdfs_at_hand
from claimlock.checks.trace import Trace
from claimlock.gates.criteria import criterion
from claimlock.gates.criteria.awaiting import awaiting
from claimlock.gates.criteria.findings import MISATTRIBUTIONS, blockers_for
from claimlock.gates.items import source_item
from claimlock.gates.model import Blocker, Unchecked
from claimlock.gates.situation import Situation
from claimlock.literature.model import FREE_TEXT

_NEED_A_VENUE = ("article", "inproceedings", "incollection", "conference")
_UNDATED = ("online", "misc", "software", "electronic", "www", "dataset", "manual")


@criterion("G2")
def verified_sources(now: Situation) -> Iterator[Blocker]:
    for key in now.outline.cited:
        verdict, source = now.references.get(key), source_item(now, key)
        status = verdict.status if verdict else "not_checked"
        if status == "not_checked" and (verdict or _is_listed(now, key)):
            entry = now.bibliography.entries.get(key)
            embedded = entry and entry.file.suffix == ".tex" and entry.kind != FREE_TEXT
            where = now.name(entry.file) if entry and not embedded else "FILE.bib"
            help = f"run `claimlock refs verify {where}` with a network or an index"
            message = f"`{key}` has not been verified"
            yield Blocker(
                "unverified-source", message, help, (source.hash,), name=key, quote=source.text
            )
        elif verdict and status != "verified":
            said = "; ".join(map(str, verdict.problems))
            yield Blocker(
                f"{status.replace('_', '-')}-source",
                f"`{key}` is {status.replace('_', ' ')}: {said}",
                "correct the entry, or cite another work",
                (source.hash, said),
                "alone",
                name=key,
                quote=source.text,
            )
    if typed := _typed_citations(now):
        yield Blocker(
            "unverified-source",
            f"citations that are typed as text cannot be verified: {'; '.join(typed[:5])}",
            "cite by key from a bibliography",
            tuple(typed),
            name="typed",
        )


def _typed_citations(now: Situation) -> list[str]:
    cited = (each for claim in now.claims for each in claim.evidence if not now.plan)
    return sorted({each.identifier for each in cited if "typed" in each.metadata})


def _is_listed(now: Situation, key: str) -> bool:
    """A key that the bibliography is known to lack is a citation gap, and not a source."""
    return not now.plan and any(p.cite_keys is None or key in p.cite_keys for p in now.papers)


@criterion("G2", "G8")
def complete_references(now: Situation) -> Iterator[Blocker]:
    for key, entry in now.bibliography.entries.items():
        if entry.kind == FREE_TEXT:
            continue  # its fields are guesses, and a wrong guess is no fault of the entry
        online = entry.kind in _UNDATED and entry.text("url", "howpublished", "doi", "note")
        present = {
            "title": entry.title,
            "author": entry.authors or entry.text("organization", "institution") or online,
            "year": entry.year or online,
            "venue": entry.venue or entry.text("eprint") or entry.kind not in _NEED_A_VENUE,
        }
        if lacking := [name for name, value in present.items() if not value]:
            message = f"`{key}` has no {' and no '.join(lacking)}"
            help = f"complete the entry at {now.name(entry.file)}:{entry.line}"
            about = (source_item(now, key).hash,)
            yield Blocker("incomplete-reference", message, help, about, name=key)
    for problem in now.bibliography.problems:
        help = f"{problem.help} ({now.name(problem.file)}:{problem.line})"
        message = f"the entry `{problem.key}` is faulty or repeated"
        about = (source_item(now, problem.key).hash,)
        yield Blocker("faulty-reference", message, help, about, name=problem.key)


@criterion("G2")
def approved_additions(now: Situation) -> Iterator[Blocker]:
    """Once G2 has fixed the set, each further source needs a decision of its own."""
    decided = (each for each in now.standing.decisions if each.decision.target == "gate")
    earlier = [each.decision for each in decided if each.decision.gate == "G2" and each.approves]
    for source in (source_item(now, key) for key in now.outline.cited):
        added = bool(earlier) and source.id not in earlier[-1].subjects
        if added or now.standing.on("source", source.hash, "G2"):
            yield from awaiting(now, source, "G2", "was added to the approved set of sources")


@criterion("G2")
def supporting_passages(now: Situation) -> Iterator[Blocker | Unchecked]:
    """Code can hold only quotations and numbers against a source, and only against all of it."""
    if now.plan:
        yield Unchecked("what the text credits to its sources, until it is drafted")
        return
    yield from blockers_for(now, MISATTRIBUTIONS)
    unread, undecided = {*now.outline.cited, *_typed_citations(now)}, 0
    for paper in now.papers:
        if text_of := pdfs_at_hand(paper):
            unread -= {each.name for each in paper.citations if text_of(each.name).pages}
            own = [each for each in now.numbers if each.numeral.span.source in paper.sources]
            credited = (*check_quotations(paper, text_of), *check_numbers(Trace(own), text_of))
            undecided += sum(each.status == "not_checked" for each in credited)
    if unread:
        yield Unchecked(
            f"what is credited to the sources with no full text in sources/ ({len(unread)})"
        )
    if undecided:
        yield Unchecked(
            f"the quotations and numbers that `claimlock support` leaves open ({undecided})"
        )
