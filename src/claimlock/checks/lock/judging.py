"""Gives a number its verdict from its entry in the lock."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from claimlock.checks.lock.anchors import Anchor
from claimlock.checks.lock.holds import Hold, State
from claimlock.checks.lock.matching import Match
from claimlock.checks.lock.meaning import doubt, unit_changed
from claimlock.checks.lock.recording import same_value
from claimlock.checks.lock.store import Entry
from claimlock.checks.lock.values import direction, fit, read_binding, reads, relation
from claimlock.checks.numerals import Numeral
from claimlock.checks.trace import Candidate, Status, Verdict
from claimlock.evidence.bindings import BindingError, evaluate
from claimlock.evidence.model import Evidence

_WEIGHT = 0.95  # the author has vouched for this number once, so a change is worth hearing of
_REASONS: dict[State, str] = {
    "bound": "bound",
    "stale": "stale",
    "edited": "differs from its binding",
    "reversed": "the result now points the other way",
    "reworded": "reworded since it was bound",
    "uncertain": "uncertain anchor",
    "broken": "broken binding",
    "unread": "bound to a file that was not read",
}


class Judged(NamedTuple):
    verdict: Verdict
    hold: Hold | None  # None if the entry turns out not to apply


def judge(
    tracer: Verdict, anchor: Anchor, match: Match, evidence: Evidence, aliases: Mapping[str, str]
) -> Judged:
    entry, numeral = match.entry, tracer.numeral
    if entry.exempt:
        return _exempted(tracer, anchor, match)
    try:
        found = read_binding(entry.binding, numeral, evidence)
    except BindingError as error:
        if not entry.counts:
            return Judged(tracer, None)
        if not match.sure:
            return _overruled(tracer, entry, "uncertain", "ambiguous")
        if unread := _unread(entry.binding, evidence):
            return _overruled(tracer, entry, "unread", "ambiguous", detail=unread)
        return _overruled(tracer, entry, "broken", "unsupported", detail=error.message)
    if not entry.counts:
        state: State = "rejected" if entry.review == "rejected" else "proposed"
        return Judged(tracer, Hold(entry, state, tracer, found.description, found.value))

    decided = tracer.status in ("traced", "mismatch") and tracer.candidates
    rival = tracer.candidates[0] if decided else None
    equal = rival is not None and same_value(rival.value, found.value)
    confirmed = equal and rival is not None and _reads_alike(rival, found, evidence)
    if not match.sure:
        if confirmed and tracer.status == "traced":
            return Judged(tracer, Hold(entry, "bound", tracer, value=found.value))
        if tracer.status in ("traced", "exempt"):
            return Judged(tracer, Hold(entry, "uncertain", tracer, value=found.value))
        return _overruled(tracer, entry, "uncertain", "ambiguous", found)

    old = entry.anchor
    reworded = old.wording != anchor.wording or _labels_edited(old, anchor, entry.binding)
    moved = old.section != anchor.section or old.context not in ("", anchor.context)
    if (reworded or moved) and not confirmed:
        why = "its unit has changed" if unit_changed(old, anchor) else ""
        why = why or (doubt(old, anchor, entry.binding, evidence, aliases) if reworded else "")
        contradicted = rival and not equal and rival.binding != entry.overrides
        if rival and (why if tracer.status == "traced" else contradicted):
            detail = why or "its words now point to another result"
            return Judged(tracer, Hold(entry, "reworded", tracer, detail, found.value))
        if why:
            return _overruled(tracer, entry, "reworded", "ambiguous", found, why)
    return _by_value(tracer, entry, found, evidence, confirmed=equal)


def _reads_alike(rival: Candidate, found: Candidate, evidence: Evidence) -> bool:
    """An equal value from another place confirms nothing."""
    if rival.binding == found.binding:
        return True
    try:
        places = evaluate(rival.binding, evidence).places
    except BindingError:
        return False
    return set(places) == {(place.file, place.locator) for place in found.places}


def _by_value(
    tracer: Verdict, entry: Entry, found: Candidate, evidence: Evidence, *, confirmed: bool
) -> Judged:
    numeral, before = tracer.numeral, entry.value
    changed = before is not None and not same_value(before, found.value)
    if entry.direction and direction(entry.binding, evidence) == -entry.direction:
        detail = "the difference has changed its sign"
        return _overruled(tracer, entry, "reversed", "mismatch", found, detail)
    how = fit(numeral, found.value)
    if how == "bound" and before == numeral.value and changed and numeral.step == 1:
        how = None  # "over 5 runs" was an exact count, and so no bound
    elif how == "cut off" and before is not None and changed and numeral.agrees(before):
        how = None  # the author rounds, and only the new result makes it look otherwise
    elif how is None and confirmed and tracer.status == "traced":
        how = "approximate"
    if how:
        verdict, hold = _overruled(tracer, entry, "bound", "traced", found)
        return Judged(replace(verdict, cut_off=how == "cut off"), hold)
    if relation(numeral.before):
        detail = "the result is on the other side of this bound"
        return _overruled(tracer, entry, "reversed", "mismatch", found, detail)
    return _overruled(tracer, entry, "stale" if changed else "edited", "mismatch", found)


def _overruled(
    tracer: Verdict,
    entry: Entry,
    state: State,
    status: Status,
    found: Candidate | None = None,
    detail: str = "",
) -> Judged:
    others = tracer.candidates if status in ("ambiguous", "unsupported") else ()
    if found:
        others = (found, *(each for each in others if each.binding != found.binding))
    verdict = replace(
        tracer,
        status=status,
        reason=_REASONS[state],
        candidates=others,
        expected=_expected(tracer.numeral, found.value) if found and status == "mismatch" else None,
        cut_off=False,
        weight=_WEIGHT,
    )
    return Judged(verdict, Hold(entry, state, tracer, detail, found.value if found else None))


def _expected(numeral: Numeral, value: float) -> str:
    text = numeral.render(value)
    if relation(numeral.before) and text == numeral.written:  # p < 0.05 where p is 0.054
        return f"{value:.{numeral.digits + 2}g}"
    return text


def _exempted(tracer: Verdict, anchor: Anchor, match: Match) -> Judged:
    """An exemption is for one value. It does not pass to another that is typed in its place."""
    entry = match.entry
    if not entry.counts or entry.anchor.parts[1] != anchor.parts[1]:
        return Judged(tracer, None)
    reworded = entry.anchor.wording != anchor.wording
    rival = tracer.candidates[0].binding if tracer.candidates else ""
    if not match.sure or (reworded and tracer.status == "mismatch" and rival != entry.overrides):
        return Judged(tracer, Hold(entry, "uncertain", tracer))
    verdict = replace(
        tracer, status="exempt", reason=entry.exempt, candidates=(), expected=None, cut_off=False
    )
    return Judged(verdict, Hold(entry, "exempt", tracer))


def _labels_edited(old: Anchor, new: Anchor, binding: str) -> bool:
    """Whether a number that chose the rows, as 8 does in "with 8 threads", is gone."""

    def numbers(text: str) -> set[str]:
        return set(re.findall(r"\d+(?:\.\d+)?", text))

    gone = numbers(" ".join(old.parts[::2])) - numbers(" ".join(new.parts[::2]))
    return bool(gone and gone & numbers(str(reads(binding))))


def _unread(binding: str, evidence: Evidence) -> str:
    """A file of the binding that exists, though this run did not or could not read it."""
    for file, *_ in reads(binding):
        name = str(file).partition("#")[0]
        path = evidence.root / name
        skipped = any(each.file == path for each in evidence.not_checked)
        if skipped or (name not in evidence.hashes and "\0" not in name and path.is_file()):
            return name
    return ""
