"""What each gate puts before the owner. An approval goes stale only when this changes."""

from collections import Counter
from collections.abc import Iterable, Iterator

from claimlock.checks.lock.anchors import Anchor
from claimlock.gates.criteria.runs import run_items
from claimlock.gates.model import Item, item, seal
from claimlock.gates.register import Claim
from claimlock.gates.reviews import review_items
from claimlock.gates.sections import FRONT, Section, text_of
from claimlock.gates.situation import Situation
from claimlock.ledger.entry import digest

ORDER = "order:sentences"


def items_of(gate: str, now: Situation) -> list[Item]:
    match gate:
        case "G1":
            return [
                item("scope:venue", f"Venue: {now.venue}"),
                item("scope:topic", f"Topic: {now.outline.title}"),
                item("scope:sections", f"Sections: {'; '.join(now.outline.sections)}"),
            ]
        case "G2":
            return [source_item(now, key) for key in now.outline.cited]
        case "G3":
            return [*(claim_item(c) for c in now.claims if c.type == "method"), *run_items(now)]
        case "G4":
            return [*_results(now), *run_items(now), *_figures(now), *_numbers(now)]
        case "G5":
            return [claim_item(claim) for claim in now.claims if claim.type != "method"]
        case "G6":
            return list(review_items(now))
        case "G8":
            return [*(file_item(name, data) for name, data in now.files.items()), *_results(now)]
    return []


def section_items(section: Section, now: Situation) -> list[Item]:
    texts = [now.papers[0].title] if section.id == FRONT else []
    texts += [text_of(unit) for unit in section.units]
    items = [item(f"text:{seal(text)[:10]}", text) for text in texts]
    names = (now.name(figure.path) for figure in section.figures if figure.path)
    items += [file_item(name, now.files.get(name, b"")) for name in names]
    return [*items, item(ORDER, "The order of the sentences", texts)]


def file_item(name: str, data: bytes) -> Item:
    hashed = digest(data)
    return item(f"file:{name}", f"{name} (hash {hashed[:8]})", hashed)


def source_item(now: Situation, key: str) -> Item:
    entry = now.bibliography.entries.get(key)
    if entry is None:
        return item(f"source:{key}", f"[@{key}] (no entry could be read)")
    names = [str(each) for each in entry.authors]
    authors = ", ".join(names[:3]) + (" and others" if names[3:] else "")
    parts = (authors, str(entry.year or ""), entry.title, entry.venue, entry.doi)
    return item(f"source:{key}", f"[@{key}] {'. '.join(filter(None, parts))}", names)


def claim_item(claim: Claim) -> Item:
    rests = dict.fromkeys(f"{e.identifier} ({e.type.replace('_', ' ')})" for e in claim.evidence)
    labels = f"{claim.type}, {claim.taxonomy.replace('_', ' ')}"
    text = f"{claim.text}\n  {claim.id}: {labels}; rests on {', '.join(rests) or 'nothing'}"
    return Item(f"claim:{claim.id}", text, claim.hash)


def lock_items(now: Situation) -> Iterator[tuple[Item, str]]:
    """Each alias, and each binding and exemption that something needs, with its sections."""
    measured = {now.sections.of(each.where) for each in now.numbers if each.status != "exempt"}
    for name, label in now.aliases.items():
        text = f'"{name}" in the paper is "{label}" in the results'
        for section in sorted(measured) or [FRONT]:
            yield item(f"alias:{seal(name)[:8]}", text), section
    for verdict, hold in now.holds.items():
        if hold.state in ("bound", "exempt") and hold.tracer.status not in ("traced", "exempt"):
            anchor, entry = now.anchors[verdict], hold.entry
            expected = hold.tracer.expected
            against = f"; unaided, the tracer expects {expected}" if expected else ""
            # A binding stands when `sync` rewrites the numeral. An exemption is for one value.
            about = (anchor.table, anchor.wording, anchor.copy, entry.binding or anchor.quote)
            hashed = seal(about, entry.exempt, anchor.parts[0].count(" "))
            kind = "binding" if entry.binding else "exemption"
            said = f"= {entry.binding}" if entry.binding else f"is exempt: {entry.exempt}"
            text = f"{_located(anchor)}\n  {said}{against}"
            yield Item(f"{kind}:{hashed[:8]}", text, hashed), now.sections.of(verdict.where)
    shown = {
        now.name(figure.path): name
        for name, section in now.sections.all.items()
        for figure in section.figures
        if figure.path
    }
    for each in now.artifacts:
        text = f"{each.name}\n  shows {', '.join(each.data)}"
        drawn = digest(now.files.get(each.name, b""))
        yield item(f"binding:{seal(each.name)[:8]}", text, drawn, each.data), shown[each.name]


def _located(anchor: Anchor) -> str:
    where = (anchor.table, anchor.row, anchor.column) if anchor.in_table else ()
    return ", ".join([*filter(None, where), anchor.quote])


def _results(now: Situation) -> Iterator[Item]:
    for name, hashed in now.evidence.items():
        yield item(f"results:{name}", f"{name} (hash {hashed[:8]})", hashed)


def _figures(now: Situation) -> Iterator[Item]:
    for figure in (figure for paper in now.papers for figure in paper.figures):
        if figure.path:
            yield file_item(now.name(figure.path), now.files.get(now.name(figure.path), b""))


def _numbers(now: Situation) -> Iterable[Item]:
    """Each value once, with its source: rewording or repeating it leaves G4 alone."""
    found: dict[tuple[str, str], Item] = {}
    copies: Counter[str] = Counter()
    for verdict in (each for each in now.numbers if each.status != "exempt"):
        written, traced = verdict.numeral.written, verdict.status == "traced"
        source = verdict.candidates[0].binding if traced and verdict.candidates else ""
        if (written, source) not in found:
            name = seal(source or written)[:10]
            copies[name] += 1
            text = f"{written} = {source}" if source else f"{written} is not traced"
            found[written, source] = Item(f"number:{name}-{copies[name]}", text, seal(text))
    return found.values()
