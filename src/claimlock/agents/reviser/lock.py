"""The rules of a round, which code applies to whatever the scientist did.

There may be no new error. A changed claim must trace to an admitted run or a verified source, or
have become weaker. The central contribution stays.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from claimlock.agents.reviser.model import Edit, Ground
from claimlock.agents.reviser.numbers import (
    Backing,
    Checked,
    files_of,
    is_outdated,
    judge_numbers,
)
from claimlock.agents.reviser.strength import Rewording, core_of, reading_of, vocabulary
from claimlock.checks.drift import Change, compare_papers, compare_texts
from claimlock.checks.drift.compare import spelled_out
from claimlock.checks.drift.reading import CONTENT, of_kind
from claimlock.checks.drift.vocabulary import listed
from claimlock.checks.trace import Statement, Verdict
from claimlock.core.errors import InputError
from claimlock.core.spans import Span
from claimlock.evidence.bindings import evaluate
from claimlock.evidence.model import LabelColumn
from claimlock.gates.register.wording import OWN, claim_type
from claimlock.manuscript.model import Paper, Passage

_KEPT_SHARE = 0.75  # of the words that name a contribution


class Drifted(Exception):
    """A changed claim has no ground."""


def words_in(paper: Paper) -> int:
    cells = (cell.text.plain for table in paper.tables for row in table.rows for cell in row)
    return sum(len(text.split()) for text in (*(p.text.plain for p in paper.passages), *cells))


def contribution_of(paper: Paper) -> list[str]:
    """The title, and the sentences in which the paper says what it offers."""
    said = [spelled_out(p.text) for p in paper.passages if p.kind == "prose"]
    return list(filter(None, [paper.title, *filter(_offers, said)]))


def new_errors(before: Checked, after: Checked) -> Iterator[str]:
    known = Counter((f.rule, f.span.text) for f in before.findings if f.severity == "error")
    for finding in (each for each in after.findings if each.severity == "error"):
        known[finding.rule, finding.span.text] -= 1
        if known[finding.rule, finding.span.text] < 0:
            line = finding.span.source.line_text(finding.span.line).strip()[:160]
            yield f"a new error, {finding.rule}: {finding.message}, in “{line}”"
    skipped = {each.reason for each in before.papers[0].not_checked}
    for each in after.papers[0].not_checked:
        if each.reason not in skipped:
            yield f"part of the paper can no longer be checked: {each.reason}"


def _offers(sentence: str) -> bool:
    return claim_type(sentence, "summary", has_results=False) == "contribution"


@dataclass
class Lock:
    """Judges one turn. `asked` is the weakness that it answers, with its quote."""

    before: Checked
    after: Checked
    backing: Backing
    contribution: Sequence[str]
    max_words: int
    asked: str

    def judge(self) -> tuple[list[Edit], list[str]]:
        """The changes to queue for the owner, and the faults for which all is rolled back."""
        old, new = self.before.papers[0], self.after.papers[0]
        numbers = judge_numbers(self.before, self.after, self.backing)
        self._backed = numbers.backed
        edits, faults = (
            [],
            [*new_errors(self.before, self.after), *numbers.faults, *self._frame(old, new)],
        )
        groups: dict[tuple[str, str, int], list[Change]] = {}
        for change in compare_papers(old, new, cautious=True):
            key = change.before, change.after, change.new.start if change.new else -1
            groups.setdefault(key, []).append(change)
        for change in map(Rewording, groups.values()):
            try:
                ground, evidence = self._ground(change)
            except Drifted as drift:
                faults.append(f"“{change.after or change.before}”: {drift}")
                continue
            span = change.changes[0].new or change.changes[0].old
            assert span is not None
            file = span.source.path.resolve().relative_to(self.after.evidence.root).as_posix()
            said = change.before, change.after, sorted(evidence), _in_table(change)
            edits.append(Edit(ground, file, *said))
        return edits, list(dict.fromkeys(faults))

    def _frame(self, old: Paper, new: Paper) -> Iterator[str]:
        if (words := words_in(new)) > max(self.max_words, words_in(old)):
            yield f"the paper would have {words} words, and may have {self.max_words}"
        was, now = (
            [
                p.text.plain
                for p in paper.passages
                if p.kind == "front" and p.text.plain != paper.title
            ]
            for paper in (old, new)
        )
        retitled = Rewording(compare_texts(old.title.lower(), new.title.lower(), cautious=True))
        if was != now or (retitled.changes and not retitled.is_weaker(self._known)):
            yield "the title page has changed"
        if lost := _figures(old) - _figures(new):
            yield f"a figure is gone: {', '.join(sorted(lost))}"
        for name in _figures(new) - _figures(old):
            if not any(Path(name).stem == Path(made).stem for made in self.backing.admitted):
                yield f"the figure {name} is new, and no admitted run made it"
        was, now = (
            [paper.title, *(spelled_out(p.text) for p in paper.passages)] for paper in (old, new)
        )
        if len(list(filter(_offers, now))) > len(list(filter(_offers, was))):
            yield "it claims a new contribution"
        touched = [sorted(set(one) - set(other)) for one, other in ((was, now), (now, was))]
        for stated in self.contribution:
            had, has = (sum(_states(each, stated) for each in side) for side in touched)
            if has < had:
                yield f"the central contribution must stay: “{stated}”"

    def _ground(self, change: Rewording) -> tuple[Ground, set[str]]:
        first, kinds = change.changes[0], {each.kind for each in change.changes}
        olds = list(_within(self.before, change.before, first.old))
        news = [v for v in _within(self.after, change.after, first.new) if v in self._backed]
        files = {file for verdict in news for file in files_of(verdict)}
        ground: Ground = "run" if "run" in map(self._backed.get, news) else "corrected"
        if "formula" in kinds:
            raise Drifted(first.message)
        if _in_table(change):
            if not news or "removed" in kinds or (kinds - {"number", "comparison"} and olds):
                raise Drifted(f"{first.message}, and no new result stands there")
            return ground, files
        standing = [v for v in olds if v.status == "traced" and not is_outdated(v, self.after)]
        written = Counter(v.numeral.written for v in _within(self.after, change.after, first.new))
        dropped = Counter(v.numeral.written for v in standing) - written
        if dropped.total() > len(news):
            raise Drifted(f"the result {next(iter(dropped))} is true, and may not be left out")
        if of_kind(change.lost, "citation") and (change.after or not change.overclaimed):
            raise Drifted("a citation is gone")
        if not change.after:
            return self._withdrawn(change, olds), set()
        if change.is_weaker(self._known) and not news and not of_kind(change.gained, "citation"):
            return "weaker", set()
        decided = self._decided(change)
        self._require_modest(change, news, decided)
        if keys := re.findall(r"@([^\s;\]]+)", " ".join(t.raw for t in change.gained)):
            return "source", self._cited(change, keys)
        files |= {file for each in decided for file in self._files(each)}
        if len(unknown := change.unknown(self._known)) > 1 or of_kind(unknown, "name"):
            words = ", ".join(f"“{token.raw}”" for token in unknown)
            raise Drifted(f"no run, result or other sentence speaks of {words}")
        if files:
            return (ground if news else "run"), files
        if change.before and not change.topics and kinds <= {"number", "removed"}:
            if any(v.status in ("unsupported", "mismatch", "ambiguous") for v in olds):
                return "weaker", set()
        elif self._describes_run(change):
            return "run", set(self.backing.admitted) & self._fresh_files or set(
                self.backing.admitted
            )
        raise Drifted(f"{first.message}; it rests on no admitted run or source, and is no weaker")

    def _withdrawn(self, change: Rewording, olds: Sequence[Verdict]) -> Ground:
        if self._is_superseded(change):
            return "run"
        is_true = any(
            each.holds and spelled_out(each.passage.text) in change.before
            for each in self.before.statements
        )
        unbacked = any(v.status not in ("traced", "exempt") for v in olds)
        if change.lost_limits() or is_true or not (unbacked or change.overclaimed):
            raise Drifted("the sentence is gone, and it was no overclaim")
        return "weaker"

    def _require_modest(
        self, change: Rewording, news: Sequence[Verdict], decided: Sequence[Statement]
    ) -> None:
        kinds = {each.kind for each in decided}
        for token in change.boasts:
            if not (token.kind == "significance" and "significance" in kinds):
                raise Drifted(f"no run can show “{token.raw}”")
        for lost in change.lost_limits():
            if lost.kind == "hedge" or not self._is_superseded(change):
                raise Drifted(lost.message)
        turned = any(each.kind in ("direction", "swap", "negation") for each in change.changes)
        derived = any(re.search(r"\) [-/] ", v.candidates[0].binding) for v in news)
        is_theirs = of_kind(change.gained, "citation") and not OWN.search(change.after)
        if (change.ranks or turned) and not (decided or derived or is_theirs):
            raise Drifted("the checker cannot decide this comparison from an admitted run")

    def _cited(self, change: Rewording, keys: Sequence[str]) -> set[str]:
        for key in keys:
            if key not in self.backing.sources:
                raise Drifted(f"{key} is no verified source")
        theirs = vocabulary(*(self.backing.sources[key] for key in keys))
        shared = {t.key for t in of_kind(change.new, *CONTENT)} & theirs - listed("light")
        unknown = change.unknown(theirs | self._known)
        if len(shared) < 2 or len(unknown) > len(change.topics) / 3 or of_kind(unknown, "name"):
            raise Drifted(f"the title and abstract of {', '.join(keys)} do not speak of this")
        return set(keys)

    def _describes_run(self, change: Rewording) -> bool:
        """A sentence on what was done, in the words of the code that did it."""
        kind = claim_type(change.after, "method", has_results=False)
        stray = change.unknown(self._ran | listed("methods"))
        return (
            kind in ("method", None)
            and len(stray)
            < len(change.topics) / 2 + (not change.topics and bool(self._fresh_files))
            and not of_kind(stray, "name")
            and bool(self.backing.admitted)
        )

    def _is_superseded(self, change: Rewording) -> bool:
        """Whether it conceded the very lack that this turn's run has made good."""
        about = {t.key for t in of_kind(change.old, *CONTENT)} - listed("light")
        return bool(self._fresh_files and about & self._ran & vocabulary(self.asked))

    def _decided(self, change: Rewording) -> list[Statement]:
        said = [s for s in self.after.statements if spelled_out(s.passage.text) in change.after]
        sound = all(s.holds and self._files(s) <= set(self.backing.admitted) for s in said)
        return said if sound else []

    def _files(self, statement: Statement) -> set[str]:
        try:
            bound = [evaluate(each, self.after.evidence) for each in statement.bindings]
        except InputError:
            return {""}
        return {file for each in bound for file, _ in each.places} or {""}

    @property
    def _fresh_files(self) -> set[str]:
        """The results that are new in this turn, and that the paper reports."""
        old, new = self.before.evidence.hashes, self.after.evidence.hashes
        used = {file for verdict in self._backed for file in files_of(verdict)}
        return {file for file in used if old.get(file) != new.get(file)}

    @cached_property
    def _ran(self) -> set[str]:
        evidence, labels = self.after.evidence, list[str]()
        for table in (each for each in evidence.tables if each.file in self.backing.admitted):
            for column in table.columns:
                labels += [
                    column.name,
                    *(column.levels[:200] if isinstance(column, LabelColumn) else ()),
                ]
        return vocabulary(self.backing.code, *labels)

    @cached_property
    def _known(self) -> set[str]:
        paper = self.before.papers[0]
        cells = (cell.text.plain for table in paper.tables for row in table.rows for cell in row)
        return self._ran | vocabulary(*(p.text.plain for p in paper.passages), *cells)


def _in_table(change: Rewording) -> str:
    message = change.changes[0].message
    return message.partition(":")[0] if re.match(r"a table|in the table", message) else ""


def _figures(paper: Paper) -> set[str]:
    return {figure.name for figure in paper.figures}


def _states(sentence: str, contribution: str) -> bool:
    core = core_of(contribution)
    return len(core & {t.key for t in reading_of(sentence)}) >= _KEPT_SHARE * len(core) > 0


def _within(checked: Checked, said: str, span: Span | None) -> Iterator[Verdict]:
    """The numbers of the sentences that are spelt `said`, or of the cell or table at `span`."""
    for verdict in checked.numbers if said and span else ():
        at = verdict.numeral.span
        if isinstance(verdict.where, Passage):
            if spelled_out(verdict.where.text) in said:
                yield verdict
        elif span and at.source is span.source and span.start <= at.start < span.end:
            yield verdict
