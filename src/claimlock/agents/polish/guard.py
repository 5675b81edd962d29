"""Holds edits to the revision lock, by reading the whole paper as it would be with them."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from claimlock.agents.polish.editor import Edit
from claimlock.checks.drift import Change, compare_papers
from claimlock.checks.drift.compare import spelled_out
from claimlock.checks.trace import Trace
from claimlock.core.spans import Source, Span
from claimlock.manuscript.model import Paper, Passage
from claimlock.manuscript.read import read_paper


def edited_texts(edits: Sequence[Edit]) -> dict[Source, str]:
    texts = {}
    for source, own in _by_source(edits).items():
        parts, at = [], 0
        for edit in own:
            parts += [source.text[at : edit.sentence.span.start], edit.source]
            at = edit.sentence.span.end
        texts[source] = "".join([*parts, source.text[at:]])
    return texts


def _by_source(edits: Sequence[Edit]) -> dict[Source, list[Edit]]:
    found = defaultdict(list)
    for edit in sorted(edits, key=lambda edit: edit.sentence.span.start):
        found[edit.sentence.span.source].append(edit)
    return found


def held_back(
    paper: Paper, edits: Sequence[Edit], trace: Callable[[Paper], Trace] | None = None
) -> dict[Edit, list[Change]]:
    """The edits that may not be made, each with why. The rest are safe all together.

    With `trace`, an edit is also held if one of its numbers would no longer be traced.
    """
    held: dict[Edit, list[Change]] = {}
    with TemporaryDirectory() as folder:
        copy = _Copy(paper, Path(folder))
        before = copy.read([])
        traced = trace(before) if trace and edits else None
        while left := [edit for edit in edits if edit not in held]:
            after = copy.read(left)
            changes = compare_papers(before, after, cautious=True)
            if trace and traced and not changes:
                changes = list(_untraced(traced, trace(after), left, copy))
            if not changes:
                break
            blamed = defaultdict(list)
            for change in changes:
                for edit in left:
                    if copy.touches(change, edit, left):
                        blamed[edit].append(change)
            # A change that no edit accounts for could be any of them.
            held |= blamed or dict.fromkeys(left, changes[:1])
    return held


class _Copy:
    """The paper's text files in a scratch folder, so that macros and includes work as they do."""

    def __init__(self, paper: Paper, folder: Path) -> None:
        top = os.path.commonpath([source.path.absolute().parent for source in paper.sources])
        self.folder = folder.resolve()
        self.paths = {s: self.folder / os.path.relpath(s.path, top) for s in paper.sources}

    def read(self, edits: Sequence[Edit]) -> Paper:
        texts = edited_texts(edits)
        for source, path in self.paths.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(texts.get(source, source.text).encode())
        return read_paper(next(iter(self.paths.values())), root=self.folder)

    def holds(self, span: Span | None, edit: Edit, made: Sequence[Edit]) -> bool:
        """Whether `span`, in the copy with the edits `made`, starts inside `edit`."""
        own = edit.sentence.span
        if span is None or span.source.path.resolve() != self.paths[own.source].resolve():
            return False
        earlier = [
            e
            for e in made
            if e.sentence.span.source is own.source and e.sentence.span.start < own.start
        ]
        start = own.start + sum(len(e.source) - len(e.sentence.span.text) for e in earlier)
        return start <= span.start < start + (len(edit.source) if made else len(own.text))

    def touches(self, change: Change, edit: Edit, made: Sequence[Edit]) -> bool:
        said = spelled_out(edit.sentence.passage.text)
        return (
            said in change.before
            or self.holds(change.new, edit, made)
            or self.holds(change.old, edit, [])
        )


def _untraced(before: Trace, after: Trace, edits: Sequence[Edit], copy: _Copy) -> Iterator[Change]:
    def statuses(trace: Trace, edit: Edit, made: Sequence[Edit]) -> Counter[str]:
        prose = (v for v in trace.verdicts if isinstance(v.where, Passage))
        return Counter(v.status for v in prose if copy.holds(v.numeral.span, edit, made))

    for edit in edits:
        was, now = statuses(before, edit, []), statuses(after, edit, edits)
        if now["traced"] < was["traced"] or now["mismatch"] > was["mismatch"]:
            message = "in these words, a number no longer traces to its result"
            yield Change("number", message, spelled_out(edit.sentence.passage.text), "", None, None)
