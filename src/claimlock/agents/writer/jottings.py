"""Settles what a brief's words or the result files alone cannot, each by the other."""

import re
from dataclasses import replace

from claimlock.agents.writer.brief import Brief
from claimlock.agents.writer.matching import asked_series
from claimlock.agents.writer.names import QUANTITIES, split_unit
from claimlock.agents.writer.study import Series, Study
from claimlock.agents.writer.words import terms
from claimlock.core.units import parse_unit
from claimlock.literature.bibliography import Bibliography

_AUTHOR = r"([A-Z][\w'’-]*[a-z])(?: et al\.?| (?:&|and) [A-Z][\w'’-]+)?"
_YEAR = r"((?:19|20)\d\d)[a-z]?"
_TYPED = re.compile(rf"\((?:{_AUTHOR},? {_YEAR}(?:; )?)+\)|{_AUTHOR} \({_YEAR}\)")
_IN_UNIT = re.compile(
    r",? in (?P<spelled>[A-Za-zµ%][\w/]*)(?=[.,;)]|$| (?:and|after|at|with|on|by|using)\b)"
    r"| \((?:in )?(?P<bracketed>[A-Za-zµ%][\w/]*)\)"
)
_SYMBOLS = {"seconds": "s", "milliseconds": "ms", "minutes": "min", "percent": "%", "grams": "g"}
_SYMBOLS |= {"metres": "m", "meters": "m", "millimetres": "mm", "millimeters": "mm"}


def settled(brief: Brief, study: Study, sources: Bibliography) -> Brief:
    """A bare list that is mostly of measured quantities asks for them; citations get their keys."""
    lists: dict[int, list[bool]] = {}
    loose = [note for note in brief.notes if note.is_loose and "@" not in note.text]
    for note in loose:
        lists.setdefault(note.paragraph, []).append(bool(asked_series(note.text, study, brief)))
    asking = {at for at, named in lists.items() if len(named) > 1 and 2 * sum(named) >= len(named)}
    notes = (
        replace(
            note,
            text=_TYPED.sub(lambda typed: _keyed(typed[0], sources), note.text),
            role="ask" if note in loose and note.paragraph in asking else note.role,
        )
        for note in brief.notes
    )
    return replace(brief, notes=tuple(notes))


def with_units(study: Study, brief: Brief) -> Study:
    """A unit that only the brief gives: "length was measured in mm", or "accuracy (%)"."""
    units: dict[Series, set[str]] = {}
    for note in brief.of("method", "ask", "background"):
        for match in _IN_UNIT.finditer(note.text):
            unit = match["spelled"] or match["bracketed"]
            unit = _SYMBOLS.get(unit, unit)
            if parse_unit(unit) or split_unit(f"x {unit}")[1] == unit:
                subject = re.split(r"[,;:()]| and ", note.text[: match.start()])[-1]
                subject = re.split(r" (?:was|were|is|are)\b", subject)[0]
                named = asked_series(" ".join(subject.split()[-3:]), study, brief)
                for series in (
                    s for s in named if terms(" ".join(subject.split()[-1:])) & named[s]
                ):
                    units.setdefault(series, set()).add(unit)
    return replace(study, series=tuple(_in_unit(s, units.get(s, set())) for s in study.series))


def _in_unit(series: Series, units: set[str]) -> Series:
    """The file's own unit stands, and a fraction is no percentage whatever the brief calls it."""
    is_fraction = units == {"%"} and all(abs(measure.value) <= 1 for measure in series.measures)
    # Nor is a yield that was "recorded in years with drought" a time.
    is_time = any((unit := parse_unit(each)) and unit.dimension == "s" for each in units)
    is_other = terms(series.metric) & QUANTITIES - terms("time latency length survival")
    if len(units) != 1 or series.measures[0].unit or is_fraction or (is_time and is_other):
        return series
    return replace(series, measures=tuple(replace(m, unit=min(units)) for m in series.measures))


def _keyed(typed: str, sources: Bibliography) -> str:
    """ "(Okafor et al. 2019)" as `[@okafor]`, if just one source fits each work."""
    keys = []
    for family, year in re.findall(rf"{_AUTHOR},? \(?{_YEAR}", typed):
        fitting = [
            key
            for key, entry in sources.entries.items()
            if entry.year == int(year) and family in entry.text("author").partition(" and ")[0]
        ]
        if len(fitting) != 1:
            return typed
        keys.append(f"@{fitting[0]}")
    return f"[{'; '.join(keys)}]" if typed.startswith("(") else keys[0]
