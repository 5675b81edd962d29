"""The rules of a round, which code applies to whatever the scientist did.

There may be no new error. A changed claim must trace to an admitted run or a verified source, or
have become weaker. The central contribution stays.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from claimlock.agents.reviser.model import Edit, Ground
from claimlock.agents.reviser.numbers import (
    Backing,
    Checked,
    binding_of,
    files_of,
    is_outdated,
    judge_numbers,
    labels_of,
)
from claimlock.agents.reviser.strength import Rewording, core_of, reading_of, vocabulary
from claimlock.checks.drift import Change, compare_papers, compare_texts
from claimlock.checks.drift.compare import spelled_out
from claimlock.checks.drift.reading import CONTENT, of_kind
from claimlock.checks.drift.vocabulary import listed
from claimlock.checks.trace import Statement, Verdict
from claimlock.core.spans import Span
from claimlock.evidence.model import LabelColumn
from claimlock.gates.register.wording import OWN, claim_type, part_of
from claimlock.manuscript.model import Paper, PaperTable, Passage
from claimlock.manuscript.text import REFERENCE

_KEPT_SHARE = 0.75  # of the words that name a contribution
_SUMMARIES = (
    "mean average median standard deviation SD error SE confidence interval CI spread repeat"
)
_FINDING = re.compile(
    r"(?i)\bwe (?:\w+ )?(?:\w+ that|f(?:i|ou)nd|observ|show|saw|see|confirm|verif|validat|achiev)"
    r"|\b(?:show|confirm|demonstrat|indicat|reveal)\w* that"
)


class Drifted(Exception):
    """A changed claim has no ground."""


def words_in(paper: Paper) -> int:
    cells = (cell.text.plain for table in paper.tables for row in table.rows for cell in row)
    return sum(len(text.split()) for text in (*(p.text.plain for p in paper.passages), *cells))


def table_text(table: PaperTable) -> str:
    return "; ".join(" | ".join(cell.text.plain for cell in row) for row in table.rows)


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
        for found in compare_papers(old, new, cautious=True):
            whole = [table_text(each) for each in new.tables if each.span == found.new]
            found = replace(found, after=whole[0]) if whole and not found.old else found
            key = found.before, found.after, found.new.start if found.new else -1
            groups.setdefault(key, []).append(found)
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
        files = self._files_of(news)
        ground: Ground = "run" if "run" in map(self._backed.get, news) else "corrected"
        if "formula" in kinds:
            raise Drifted(first.message)
        if _in_table(change):
            if not news or "removed" in kinds or (kinds - {"number", "comparison"} and olds):
                raise Drifted(f"{first.message}, and no new result stands there")
            if change.boasts or len(change.unknown(self._known)) > len(change.topics) / 2 + 1:
                raise Drifted("a table may bring in results and their names, and no other claims")
            return ground, files
        written = Counter(v.numeral.written for v in _within(self.after, change.after, first.new))
        true = [v for v in olds if v.status == "traced" and not self._is_replaced(v)]
        dropped = Counter(v.numeral.written for v in true) - written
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
        files |= files_of((b for each in decided for b in each.bindings), self.after)
        if len(unknown := change.unknown(self._known)) > 1 or of_kind(unknown, "name"):
            words = ", ".join(f"“{token.raw}”" for token in unknown)
            raise Drifted(f"no run, result or other sentence speaks of {words}")
        if files:
            return (ground if news else "run"), files
        withdrawn = [v for v in self._challenged(olds) if v.numeral.written not in written]
        if withdrawn and not (change.topics or of_kind(change.gained, "number")):
            return "weaker", set()
        if self._describes_run(change):
            return "run", self._fresh_files or set(self.backing.admitted)
        raise Drifted(f"{first.message}; it rests on no admitted run or source, and is no weaker")

    def _withdrawn(self, change: Rewording, olds: Sequence[Verdict]) -> Ground:
        if self._is_superseded(change) or any(v.status == "traced" for v in olds):
            return "run"
        is_true = any(
            each.holds and spelled_out(each.passage.text) in change.before
            for each in self.before.statements
        )
        if change.lost_limits() or is_true or not (self._challenged(olds) or change.overclaimed):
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
        stray = change.unknown(self._ran | listed("methods"))
        about = {t.key for t in of_kind(change.new, *CONTENT)} - listed("light")
        if not about & self._ran or of_kind(stray, "name") or 2 * len(stray) > len(change.topics):
            return False
        passages = self.after.papers[0].passages
        return all(
            p.kind == "caption" or (not _FINDING.search(p.text.plain) and _is_method(p))
            for p in passages
            if p.kind != "heading" and p.text.plain and spelled_out(p.text) in change.after
        )

    def _is_superseded(self, change: Rewording) -> bool:
        """Whether it conceded the very lack that this turn's run has made good."""
        cues = [t for t in change.old if t.kind in ("only", "negation") or t.word == "one"]
        lacking = {each.key for t in cues for each in of_kind(change.old[t.at :][:6], *CONTENT)}
        done = self._ran & vocabulary(self.asked) - listed("light")
        return bool(self._fresh_files and lacking & done)

    def _challenged(self, olds: Sequence[Verdict]) -> list[Verdict]:
        """The numbers that nothing backs, and that the weakness names."""
        unbacked = (each for each in olds if each.status not in ("traced", "exempt"))
        return [each for each in unbacked if each.numeral.written in self.asked]

    def _is_replaced(self, old: Verdict) -> bool:
        """Whether a result has changed, or a new run's measure of the same thing is reported."""
        measured = set[str]().union(*map(labels_of, self._backed))
        return is_outdated(old, self.after) or set() < labels_of(old) <= measured

    def _decided(self, change: Rewording) -> list[Statement]:
        said = [s for s in self.after.statements if spelled_out(s.passage.text) in change.after]
        admitted = set(self.backing.admitted)
        sound = all(s.holds and set() < files_of(s.bindings, self.after) <= admitted for s in said)
        return said if sound else []

    def _files_of(self, verdicts: Iterable[Verdict]) -> set[str]:
        return files_of((each for verdict in verdicts for each in binding_of(verdict)), self.after)

    @property
    def _fresh_files(self) -> set[str]:
        """The results that are new in this turn, and that the paper reports."""
        old, new = self.before.evidence.hashes, self.after.evidence.hashes
        used = self._files_of(self._backed)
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
        return vocabulary(self.backing.code, *labels, _SUMMARIES if labels else "")

    @cached_property
    def _known(self) -> set[str]:
        paper = self.before.papers[0]
        cells = (cell.text.plain for table in paper.tables for row in table.rows for cell in row)
        return self._ran | vocabulary(*(p.text.plain for p in paper.passages), *cells)


def _is_method(passage: Passage) -> bool:
    part = part_of(passage.section)
    kind = claim_type(passage.text.plain, part, has_results=False)
    points = re.search(rf"(?i){REFERENCE}|\b(?:table|figure) \d|\bwe report", passage.text.plain)
    return kind == "method" or bool(points) or (kind is None and part == "method")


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
        elif verdict.where.span == span:
            yield from [verdict] * (verdict.numeral.written in said)
        elif span and at.source is span.source and span.start <= at.start < span.end:
            yield verdict
