"""Each cited source with its status, and the passage of it that best fits a citing sentence."""

import re
from collections.abc import Sequence
from functools import cached_property

from claimlock.checks.citing.model import TextOf
from claimlock.checks.citing.sources import source_reader, sources_folder
from claimlock.core.errors import InputError
from claimlock.gates.situation import Situation
from claimlock.literature.bibliography import Entry
from claimlock.literature.search.passages import best_excerpts
from claimlock.literature.store import stored_records
from claimlock.manuscript.text import Text
from claimlock.web.view import Json

_PASSAGES = 2


class Citations:
    def __init__(self, now: Situation, cited: Sequence[tuple[Text, str]]) -> None:
        self._now, self._cited = now, cited

    def sources(self) -> dict[str, Json]:
        try:
            entries, verdicts = self._now.bibliography.entries, self._now.references
        except InputError:  # the check reports a bibliography that cannot be read
            entries, verdicts = {}, {}
        unknown = {f.span.text for f in self._now.findings if f.rule == "unknown-citation"}
        sources = {}
        for key in dict.fromkeys(key for _, key in self._cited):
            verdict = verdicts.get(key)
            status = verdict.status if verdict else "unknown" if key in unknown else "not_checked"
            notes = [*map(str, verdict.problems), *verdict.notes] if verdict else []
            sources[key] = {"status": status, "notes": notes, **_entry(key, entries.get(key))}
        return sources

    def passages(self, at: int) -> Json:
        text, key = self._cited[at]
        source = self._readers[key](key)
        readable = source.excerpts if source.scope != "title" else []
        best = best_excerpts(re.sub("[\ue000-\ue002]", "", text.plain), readable, _PASSAGES)
        return {"read": source.scope, "passages": [[each.text, each.page] for each in best]}

    @cached_property
    def _readers(self) -> dict[str, TextOf]:
        stored = stored_records(self._now.project)
        readers: dict[str, TextOf] = {}
        for paper in reversed(self._now.papers):
            reader = source_reader(paper, sources_folder(paper), lambda key: stored.get(key, ()))
            readers |= dict.fromkeys((each.name for each in paper.citations), reader)
        return readers


def _entry(key: str, entry: Entry | None) -> Json:
    if entry is None:
        return {"label": key, "title": key}
    families = [each.family for each in entry.authors]
    who = f"{families[0]} et al." if families[2:] else " and ".join(families)
    return {
        "label": f"{who} {entry.year or ''}".strip() if who else key,
        "title": entry.title or entry.text("note") or key,
        "authors": ", ".join(map(str, entry.authors[:8])) + " and others" * (len(families) > 8),
        "venue": ", ".join(filter(None, (entry.venue, str(entry.year or ""), entry.doi))),
    }
