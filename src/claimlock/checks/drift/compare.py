"""Compares two versions of a paper, claim by claim."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from claimlock.checks.drift.align import Group, align, unchanged
from claimlock.checks.drift.claim import shifts
from claimlock.checks.drift.content import Setting
from claimlock.checks.drift.model import Change, Kind, Shift
from claimlock.checks.drift.reading import LINK, Reading, keys, of_kind, read
from claimlock.checks.drift.tables import table_changes
from claimlock.checks.drift.vocabulary import listed
from claimlock.core.spans import Source
from claimlock.manuscript.model import Paper, Passage
from claimlock.manuscript.sentences import sentence_bounds
from claimlock.manuscript.text import CITATION, OPAQUE, REFERENCE, Piece, Text

_SIGNPOST = re.compile(
    r"(?i)\b(?:rest|remainder) of (?:this|the) (?:paper|article)|\bis (?:organi[sz]|structur)ed as"
    r"|^(?:(?:in|finally,?) )?(?:this|the next|the following|the last) (?:sub)?section\b"
    r"|^section \S+ (?:then )?(?:describ|present|discuss|review|conclud|introduc|report|give|cover)"
    r"|\bwe (?:now |next |first |then )?(?:turn to|describe|discuss|outline|review|summari[sz]e"
    r"|thank)\b"
    r"|\b(?:described|discussed|given|presented|follows?) (?:below|next|in turn)\W*$"
)
_IN_HEADINGS = "promotion comparison causal hedge negation direction swap quantifier".split()
_CLAIMING = (
    "number",
    "citation",
    "direction",
    "promotion",
    "certainty",
    "significance",
    "negation",
)


def compare_papers(
    old: Paper, new: Paper, *, names: Collection[str] = (), cautious: bool = False
) -> list[Change]:
    """What the revision changed in what is claimed; nothing for mere rewording.

    `names` are stems that name things, such as the evidence's labels. If `cautious`, as for a
    model's edits, new words must be known to mean what the old ones did.
    """
    setting = Setting((), old.abbreviations | new.abbreviations, cautious)
    changes = list(_prose_changes(_prose(old), _prose(new), setting, names))
    changes += _heading_changes(old, new, setting)
    changes += _display_changes(old, new)
    return changes + list(table_changes(old.tables, new.tables, setting))


def compare_texts(old: str, new: str, *, cautious: bool = False) -> list[Change]:
    """The same for two pieces of plain prose."""
    setting = Setting(cautious=cautious)
    return list(_prose_changes(plain_sentences(old), plain_sentences(new), setting, ()))


def plain_sentences(prose: str) -> list[Passage]:
    plain = " ".join(prose.split())
    text = Text(plain, (Piece(0, len(plain), Source(Path(), plain), 0, len(plain)),))
    return [Passage(text.slice(*bounds), "prose", (), 0) for bounds in sentence_bounds(plain)]


def _prose(paper: Paper) -> list[Passage]:
    return [
        p for p in paper.passages if p.kind in ("prose", "caption", "footnote") and p.text.plain
    ]


def spelled_out(text: Text) -> str:
    """A sentence for people, with the keys of its citations and cross-references."""

    def mark(found: re.Match[str]) -> str:
        named = text.piece_at(found.start()).key.split(",")
        if found[0] == CITATION:
            return f"[{'; '.join(f'@{key}' for key in named)}]"
        if found[0] == REFERENCE:
            return f"[{', '.join(named)}]"
        link = LINK.search(text.span(*found.span()).text)
        return link[0] if link else "…"

    return re.sub(f"[{CITATION}{REFERENCE}{OPAQUE}]", mark, text.plain)


def _groups(old: Sequence[Passage], new: Sequence[Passage]) -> list[Group]:
    kept = unchanged(*([spelled_out(p.text) for p in side] for side in (old, new)))
    before, after = (
        {at: frozenset(keys(read([p.text]))) for at, p in enumerate(side) if at not in same}
        for side, same in ((old, set(kept)), (new, set(kept.values())))
    )
    return align(before, after, kept)


def _prose_changes(
    old: Sequence[Passage], new: Sequence[Passage], setting: Setting, names: Collection[str]
) -> Iterator[Change]:
    groups = _groups(old, new)
    for group in sorted(groups, key=lambda each: (each.new or each.old)[0]):
        before, after = [old[at] for at in group.old], [new[at] for at in group.new]
        if before and after:
            earlier = [p.text for p in old[max(group.old[0] - 2, 0) : group.old[0]]]
            local = replace(setting, nearby=keys(read(earlier)))
            found = shifts([p.text for p in before], [p.text for p in after], local, names)
        else:
            found = list(_alone((before or after)[0], new if before else old, added=bool(after)))
        yield from _placed(found, before, after)


def _placed(
    found: Sequence[Shift], before: Sequence[Passage], after: Sequence[Passage]
) -> Iterator[Change]:
    texts = [" ".join(spelled_out(p.text) for p in side) for side in (before, after)]
    old, new = (side[0].text.span() if side else None for side in (before, after))
    return (Change(kind, message, texts[0], texts[1], old, new) for kind, message in found)


def _alone(passage: Passage, other: Sequence[Passage], *, added: bool) -> Iterator[Shift]:
    """A sentence with no counterpart is a change, unless it only guides the reader or repeats."""
    reading, plain = read([passage.text]), passage.text.plain
    firm = [token for token in reading if not token.soft]
    if not of_kind(firm, *_CLAIMING) and (_SIGNPOST.search(plain) or not keys(reading)):
        return
    if any(
        plain == each.text.plain and spelled_out(each.text) == spelled_out(passage.text)
        for each in other
    ):
        return
    kind = _kind_added(firm) if added else _kind_removed(firm, passage)
    yield Shift(kind, "a sentence is new" if added else "a sentence is gone")


def _kind_added(reading: Reading) -> Kind:
    kinds = {token.kind for token in reading}
    named: tuple[tuple[str, Kind], ...] = (
        ("citation", "citation"),
        ("number", "number"),
        ("than", "comparison"),
        ("promotion", "promotion"),
    )
    otherwise: Kind = "method" if keys(reading) & listed("methods") else "added"
    return next((kind for cue, kind in named if cue in kinds), otherwise)


def _kind_removed(reading: Reading, passage: Passage) -> Kind:
    if of_kind(reading, "assumption"):
        return "assumption"
    limits = re.search(r"(?i)limitation|threat|caveat", " ".join(passage.section))
    conceded = reading and reading[0].word in ("however", "although", "but")
    return (
        "limitation"
        if limits or conceded or of_kind(reading, "limitation", "only", "negation")
        else "removed"
    )


def _heading_changes(old: Paper, new: Paper, setting: Setting) -> Iterator[Change]:
    """Headings come, go and are renamed freely, but one that makes a claim is held to it."""
    before, after = (
        [p for p in paper.passages if p.kind == "heading" and p.text.plain] for paper in (old, new)
    )
    for group in _groups(before, after):
        was, now = [before[at] for at in group.old], [after[at] for at in group.new]
        texts = [[_lowered(p.text) for p in side] for side in (was, now)]
        found = shifts(texts[0], texts[1], setting) if now else []
        claimed = _IN_HEADINGS if was else ("promotion",)
        yield from _placed([shift for shift in found if shift.kind in claimed], was, now)


def _lowered(text: Text) -> Text:
    return Text("".join(letter.lower()[0] for letter in text.plain), text.pieces)


def _display_changes(old: Paper, new: Paper) -> Iterator[Change]:
    before, after = (
        [p for p in paper.passages if p.kind in ("equation", "code") and p.text.plain]
        for paper in (old, new)
    )
    kept = unchanged(
        *([re.sub(r"\s|[.,]$", "", p.text.plain) for p in side] for side in (before, after))
    )
    lost = [p for at, p in enumerate(before) if at not in kept]
    gained = [p for at, p in enumerate(after) if at not in kept.values()]
    for at in range(max(len(lost), len(gained))):
        was, now = lost[at : at + 1], gained[at : at + 1]
        fate = "has changed" if was and now else "is gone" if was else "is new"
        what = "a listing" if (was or now)[0].kind == "code" else "an equation"
        yield from _placed([Shift("formula", f"{what} {fate}")], was, now)
