"""Settles a paragraph: which of a model's sentences stand, and which plain ones come back."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from claimlock.agents.writer.brief import sentences
from claimlock.agents.writer.comparisons import named_in
from claimlock.agents.writer.grounding import SIGNPOST, Ground, sentence_problems
from claimlock.agents.writer.prose import Gap, Sentence, has_gap, plain_text
from claimlock.agents.writer.slots import NUMBER_WORD, SLOT
from claimlock.agents.writer.vocabulary import CONNECTING, HEDGE, with_synonyms
from claimlock.agents.writer.words import TOKEN, overlap, stem, terms
from claimlock.checks.drift import Change, compare_texts

REPAIRS = 2
_COVERED = 0.7
# Numbers, citations and comparisons are held to the evidence itself, sentence by sentence.
_OVERSTATES = ("hedge", "scope", "limitation", "quantifier", "causal", "negation", "assumption")
_MAY_BE_GIVEN = ("scope", "quantifier")  # if the added words are the source's, or the brief's
_ADDED = re.compile(r'"(.+)" is new')
_CHANGED = "it changes the claim"
_REPEATED = ("it repeats another sentence",)

Fate = Literal["accepted", "repaired", "replaced", "restored", "removed", "refined", "refused"]


@dataclass(frozen=True, slots=True)
class Decision:
    """What became of one sentence. `restored` is a plain one that the model had left out."""

    section: str
    fate: Fate
    proposed: str
    printed: str
    problems: tuple[str, ...] = ()
    unchanged: bool = False  # the model's sentence is the plain one, word for word


def settle(
    heading: str,
    reply: Sequence[str],
    ground: Ground,
    repair: Callable[[str, tuple[str, ...]], str | None] = lambda proposed, problems: None,
) -> tuple[tuple[Sentence, ...], list[Decision]]:
    """`repair` gives a sound sentence in place of a refused one, if it can."""
    templates = ground.masked.templates
    kept: list[str] = []
    record: list[Decision] = []
    gaps: list[Sentence] = []
    failed: list[tuple[str, tuple[str, ...]]] = []
    replied = (" ".join(item.split()) for item in reply)
    proposals = [each for item in replied for each in sentences(item)]
    for proposed in proposals[: 2 * len(templates) + 2]:
        problems = tuple(sentence_problems(proposed, ground))
        if any(proposed.lower() == earlier.lower() for earlier, _ in failed):
            record.append(Decision(heading, "removed", proposed, "", _REPEATED))
            continue
        final = repair(proposed, problems) if problems else proposed
        if final is None:
            failed.append((proposed, problems))
        elif any(_repeats(final, earlier, ground) for earlier in kept):
            record.append(Decision(heading, "removed", proposed, "", _REPEATED))
        else:
            kept.append(final)
            said = ground.masked.fill(final)
            fate: Fate = "repaired" if problems else "accepted"
            record.append(
                Decision(heading, fate, proposed, plain_text(said), problems, said in ground.plain)
            )
    record += [
        Decision(heading, "removed", extra, "", ("the reply is too long",))
        for extra in proposals[2 * len(templates) + 2 :]
    ]
    absent = _absent(kept, ground)
    for template in [each for each in kept if _gives_way(each, absent, ground)]:
        kept.remove(template)
        printed = plain_text(ground.masked.fill(template))
        at = next(at for at, each in enumerate(record) if each.printed == printed)
        whole = plain_text(ground.plain[ground.closest(template)])
        why = absent.get(ground.closest(template), "it repeats part of another statement")
        record[at] = Decision(heading, "replaced", record[at].proposed, whole, (why,))
    absent = _absent(kept, ground)
    for proposed, problems in failed:
        standing = ground.plain[ground.closest(proposed)]
        if ground.closest(proposed) not in absent and (needed := _needed(proposed, ground)):
            gaps.append(standing := (Gap(needed),))
        record.append(Decision(heading, "replaced", proposed, plain_text(standing), problems))
    stood_in = {each.printed for each in record}
    record += [
        Decision(heading, "restored", "", text, (why,))
        for at, why in absent.items()
        if (text := plain_text(ground.plain[at])) not in stood_in
    ]
    return (*_merged(kept, list(absent), ground), *dict.fromkeys(gaps)), record


def _gives_way(template: str, absent: dict[int, str], ground: Ground) -> bool:
    """To a plain sentence that comes back: one that it repeats, or whose claim it changed."""
    if absent.get(ground.closest(template), "").startswith(_CHANGED):
        return not _is_added(template, ground)
    return any(_repeats(template, ground.masked.templates[at], ground) for at in absent)


def _repeats(template: str, other: str, ground: Ground) -> bool:
    slots, others = ({*SLOT.findall(text)} for text in (template, other))
    alike = overlap(SLOT.sub("", template), SLOT.sub("", other)) >= (0.2 if slots else 0.4)
    if not (alike and slots <= others and ground.closest(template) == ground.closest(other)):
        return False
    measures, study = ground.paragraph.measures, ground.materials.facts.study
    own, known = ({m.key for m in named_in(text, measures, study)} for text in (template, other))
    return own <= known


def _absent(kept: list[str], ground: Ground) -> dict[int, str]:
    reasons = {at: _uncovered(at, kept, ground) for at in range(len(ground.plain))}
    return {at: why for at, why in reasons.items() if why}


def _uncovered(at: int, kept: list[str], ground: Ground) -> str:
    """Nothing, if the model's sentences hold a plain one's slots and gist, and claim no more."""
    plain = ground.masked.templates[at]
    used = {name for each in kept for name in SLOT.findall(each)}
    if lost := [f"{{{name}}}" for name in SLOT.findall(plain) if name not in used]:
        return f"the paragraph leaves out {', '.join(lost)}"
    wanted = _gist(plain)
    heirs = [e for e in kept if ground.closest(e) == at and not _is_added(e, ground)]
    its_own = with_synonyms(" ".join(heirs))
    merged = [each for each in kept if wanted <= with_synonyms(each)]
    if not merged and len(wanted & its_own) < _COVERED * len(wanted):
        words = TOKEN.findall(SLOT.sub("", plain))
        lacking = dict.fromkeys(word for word in words if stem(word) in wanted - its_own)
        return f"it leaves out part of the statement: {', '.join(lacking)}"
    return _overstated(at, heirs or merged[:1], kept, ground)


def _gist(template: str) -> frozenset[str]:
    own = terms(SLOT.sub("", template))
    return (own - CONNECTING) or own


def _overstated(at: int, heirs: list[str], kept: list[str], ground: Ground) -> str:
    """Plain sentences that the model joined are compared with its own as one passage."""
    homes = {ground.closest(each) for each in kept if not _is_added(each, ground)}
    joined = {at, *map(ground.closest, heirs)} | {
        other
        for other, plain in enumerate(ground.masked.templates)
        if other not in homes and any(_gist(plain) <= with_synonyms(each) for each in heirs)
    }
    before = " ".join(plain_text(ground.plain[each]) for each in sorted(joined))
    after = " ".join(plain_text(ground.masked.fill(each)) for each in heirs)
    given = " ".join(ground.source_notes(ground.plain[at]).values())
    if ground.paragraph.grounding == "summary":
        given = ground.materials.brief.said("title", "question", "method", "limitation")
    for change in compare_texts(before, after):
        added = _ADDED.fullmatch(change.message) if change.kind in _MAY_BE_GIVEN else None
        new = terms(added[1]) if added else frozenset()
        is_given = bool(new) and len(new & with_synonyms(given)) >= _COVERED * len(new)
        if added and joined != {at}:  # the lock pairs a joined sentence with only one of its parts
            uses = re.findall(rf"\b{re.escape(added[1].lower())} \w+", after.lower())
            is_given |= bool(uses) and all(each in before.lower() for each in uses)
        if change.kind in _OVERSTATES and not is_given and not _is_idle(change, after, ground):
            return f"{_CHANGED}: {change.message}"
    return ""


def _is_idle(change: Change, text: str, ground: Ground) -> bool:
    """Whether its word only asks a question, or is a comparison that the evidence has decided."""
    cue = re.search(r'"([^"]+)"', change.message)
    if cue is None or not re.search(r"\bnew\b|\bnow hedged\b|became an effect", change.message):
        return False
    if change.kind == "hedge":
        return cue[1].lower() == "whether"
    asked = re.findall(rf"(?i)\b(?:how|whether)\b[^,;.]*\b{re.escape(cue[1])}", text)
    is_asked = 0 < len(asked) == text.lower().count(cue[1].lower())
    is_decided = ground.paragraph.grounding == "facts" and cue[1].lower() in ("ahead of", "behind")
    return change.kind == "causal" and (is_asked or is_decided)


def _is_added(template: str, ground: Ground) -> bool:
    """A signpost or a hedged thought of the model's own, which rewords no plain sentence."""
    if SIGNPOST.fullmatch(template):
        return True
    plain = ground.masked.templates[ground.closest(template)]
    is_free = ground.paragraph.grounding == "interpretation" and bool(HEDGE.search(template))
    return is_free and overlap(SLOT.sub("", template), SLOT.sub("", plain)) < 0.3


def _needed(proposed: str, ground: Ground) -> str:
    """A TBD for a claim that no plain sentence stands in for. It has none of the model's words."""
    if NUMBER_WORD.search(proposed) or re.search(r"(?i)significan", proposed):
        return "a result or test to support a further claim that was withheld here"
    if re.search(r"@|et al", proposed) or {*SLOT.findall(proposed)} - ground.masked.slots.keys():
        return "a fact or source to support a further claim that was withheld here"
    return ""


def _merged(kept: list[str], absent: list[int], ground: Ground) -> Iterator[Sentence]:
    """The model's sentences in its order, with TBDs and absent plain ones back in their places."""
    original = ground.paragraph.sentences
    lacking = [ground.plain[at] for at in absent]
    waiting = [at for at, said in enumerate(original) if has_gap(said) or said in lacking]
    for template in kept:
        place = original.index(ground.plain[ground.closest(template)])
        while waiting and waiting[0] < place:
            yield original[waiting.pop(0)]
        yield ground.masked.fill(template)
    yield from (original[at] for at in waiting)
