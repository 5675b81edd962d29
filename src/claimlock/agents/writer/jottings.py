"""Settles what a brief's words alone cannot, by the results and the sources beside it."""

import re
from dataclasses import replace

from claimlock.agents.writer.brief import Brief
from claimlock.agents.writer.matching import asked_series
from claimlock.agents.writer.study import Study
from claimlock.literature.bibliography import Bibliography

_AUTHOR = r"([A-Z][\w'’-]*[a-z])(?: et al\.?| (?:&|and) [A-Z][\w'’-]+)?"
_YEAR = r"((?:19|20)\d\d)[a-z]?"
_TYPED = re.compile(rf"\((?:{_AUTHOR},? {_YEAR}(?:; )?)+\)|{_AUTHOR} \({_YEAR}\)")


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
