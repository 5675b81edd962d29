"""Decides comparisons, superlatives and claims of significance from the evidence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from claimlock.checks.trace import Statement
from claimlock.checks.tracer.exempt import is_cited
from claimlock.checks.tracer.facts import Facts, Over
from claimlock.checks.tracer.labels import (
    Stat,
    hinted_dimension,
    is_measure_word,
    polarity,
    read_label,
)
from claimlock.checks.tracer.names import Names, Naming
from claimlock.checks.tracer.words import split_words, stems
from claimlock.manuscript.model import Paper, Passage

ALPHA = 0.05
_NAMED = 0.78

_MORE = (
    r"higher|larger|greater|bigger|longer|more|exceed(?:s|ed)?|highest|largest|greatest"
    r"|longest|most"
)
_LESS = r"lower|smaller|shorter|less|fewer|lowest|smallest|shortest|least|fewest"
_BETTER = (
    r"better|superior|outperform(?:s|ed|ing)?|beats?|surpass(?:es|ed)?|improve[sd]? (?:up)?on"
    r"|improve[sd]? over|best"
)
_WORSE = r"worse|inferior|underperform(?:s|ed)?|worst"
_RANKS = re.compile(
    rf"(?i)\b(?:(?P<fast>(?:fast|quick)(?:er|est))|(?P<slow>slow(?:er|est))|(?P<more>{_MORE})"
    rf"|(?P<less>{_LESS})|(?P<better>{_BETTER})|(?P<worse>{_WORSE}))\b"
)
_SUPERLATIVE = re.compile(r"(?i)\w+est|most|least|worst")
_VERB = re.compile(r"(?i)outperform|beat|surpass|improve|exceed|underperform")
_CLAUSES = re.compile(
    r"(?i)[;:]|,? \b(?:but|while|whereas|although|though|yet|because|however)\b|, (?:and|which) "
)
_UNASSERTED = re.compile(
    r"(?i)\b(?:may|might|could|would|should|will|if|whether|expect\w*|hypothes\w+"
    r"|predict(?:s|ed)? that|aim\w*"
    r"|claims?|suggested|often|sometimes|typically|usually|can|TBD|ask\w*)\b|\?"
)
_NEGATED = re.compile(
    r"(?i)\b(?:not|no|never|neither|nor|non|without|fail\w* to|hardly)\b|n[’']t\b|\binsignif"
)
_NARROWED = re.compile(
    r"(?i)\b(?:among|second|third|next|one of|except|apart|after|other than|non-|of "
    r"(?:the|these|any) (?!all)|its|their"
    r"|tied?|joint\w*|nearly|almost|at (?:most|least)|within|remaining|reported|previous"
    r"|published|existing)"
)
_UNIVERSAL = re.compile(r"(?i)\b(?:all|every|each|both|consistently|always|uniformly)\b")
_SIGNIFICANT = re.compile(r"(?i)\b(?:in|non-?)?significant(?:ly)?\b(?! (?:digit|figure))")
_P_VALUE = re.compile(r"(?i)\bp ?([=<>≤≥≈]) ?(0?\.\d+)(?![\d.]*\s?(?:[e×x]))")
_STRICTER = re.compile(
    r"(?i)bonferroni|holm|šid[aá]k|sidak|benjamini|tukey|false.discovery|\bFDR|family-?wise"
    r"|multiple (?:comparison|test|hypothes)|genome-wide|(?:correct|adjust)\w* (?:for|p\b)"
    r"|(?:α|alpha|level|threshold|significan\w+ (?:at|if|when))[^.]{0,25}"
    r"(?:\.0[0-4]|\b[1-4] ?%|10\^)"
)
_UNCORRECTED = re.compile(
    r"(?i)\b(?:not|no|without) (?:correct|adjust)\w*(?: \w+){0,2} for multiple \w+"
)
_DENIED = re.compile(
    r"(?i)[^()]*\b(?:not (?:statistically )?|non-?|in)significant \(p[^(),;]*\)\W*"
)
_LEADS = re.compile(
    r"(?i)(?:\b(?:has|had|is|was|perform\w+|runs?|ran)|\w+(?:s|ed) the"
    r"|\b(?:had|gave|kept|took|got|made|won|left) the) $"
)
_TRAILS = re.compile(
    r"(?i)(?: [\w-]+){0,3}?(?:,[^,]{1,25},| \([^()]{1,25}\))? (?:c[ao]mes? from|belong(?:s|ed) to"
    r"|(?:is|was) (?:that of|(?:achieved|obtained|reached|attained) (?:by|with))) (?:the )?"
    r"|(?<=st) with (?:the )?"
)
_SPEEDS = stems("throughput speed speedup fps qps")


@dataclass(frozen=True)
class _Clause:
    passage: Passage
    start: int
    end: int
    names: Names

    @property
    def plain(self) -> str:
        return self.passage.text.plain[self.start : self.end]

    def namings(self, start: int = 0, end: int | None = None) -> list[Naming]:
        """The plain namings between two offsets of the sentence, in order."""
        text = self.passage.text.plain
        words, end = split_words(text), len(text) if end is None else end
        labels = self.names.facts.labels
        found = (
            n
            for n in self.names.find(text)
            if n.strength >= _NAMED and read_label(labels[n.name])[0] is not Stat.P
        )
        inside = (n for n in found if start <= words[n.positions[0]].start < end)
        return sorted(inside, key=lambda naming: (naming.positions, -naming.strength))


def has_usual_level(paper: Paper) -> bool:
    """Whether nothing in the paper suggests that a test needs more than p < 0.05."""
    stricter = (each.text.plain for each in paper.passages if _STRICTER.search(each.text.plain))
    return not any(_STRICTER.search(_UNCORRECTED.sub("", plain)) for plain in stricter)


def find_statements(
    passage: Passage, names: Names, usual_level: bool = False
) -> Iterator[Statement]:
    plain = passage.text.plain
    if (
        passage.kind not in ("prose", "caption", "footnote")
        or _UNASSERTED.search(plain)
        or is_cited(passage)
    ):
        return
    if not _RANKS.search(plain) and not _SIGNIFICANT.search(plain):
        return
    cuts = [0, *(at for cut in _CLAUSES.finditer(plain) for at in cut.span()), len(plain)]
    for start, end in zip(cuts[::2], cuts[1::2], strict=True):
        clause = _Clause(passage, start, end, names)
        if not _NEGATED.search(clause.plain):
            for word in _RANKS.finditer(plain, start, end):
                decide = _superlative if _SUPERLATIVE.fullmatch(word[0]) else _comparison
                yield from decide(clause, word)
        words = list(_SIGNIFICANT.finditer(plain, start, end))
        if len(words) == 1:
            yield from _significance(clause, words[0], usual_level)


def _wanted_sign(facts: Facts, fact: int, word: re.Match[str], named: set[int]) -> int:
    """1 if the word says that this fact is the greater, -1 the lesser; 0 if it is not about it."""
    measure, kind = facts[fact].measure, facts.kinds[facts.kind[fact]]
    is_named = not named.isdisjoint(facts.names[fact].tolist())
    timed = hinted_dimension(measure) == "s" or (
        kind.unit is not None and kind.unit.dimension == "s"
    )
    if word.lastgroup in ("fast", "slow"):
        sign = 1 if _SPEEDS.intersection(read_label(measure)[1]) else -1 if timed else 0
        if not is_named and any(hinted_dimension(facts.labels[name]) == "s" for name in named):
            return 0
        return sign if word.lastgroup == "fast" else -sign
    if word.lastgroup in ("more", "less"):
        return (1 if word.lastgroup == "more" else -1) * is_named
    sign = polarity(measure) * (is_named if named else not timed and not kind.hint)
    return sign if word.lastgroup == "better" else -sign


def _measures_meant(clause: _Clause, word: re.Match[str]) -> set[int]:
    """The measure right after the word, as in "lower error"; else those of its clause."""
    facts, plain = clause.names.facts, clause.passage.text.plain
    stop = re.compile(r"[,(]| (?:than|and|with)\b|$").search(plain, word.end(), clause.end)
    after = clause.namings(word.end(), stop.start() if stop else clause.end)
    found = {naming.name for naming in after if naming.name in facts.quantities}
    if found or (
        word.lastgroup in ("more", "less") and stop and plain[word.end() : stop.start()].strip()
    ):
        return found
    return {n.name for n in clause.namings(clause.start, clause.end) if n.name in facts.quantities}


def _about(
    clause: _Clause, subject: int, word: re.Match[str], others: set[int]
) -> Iterator[tuple[int, int, int]]:
    """The subject's facts that the clause may mean: each with the subject's slot and the sign."""
    facts = clause.names.facts
    measures = _measures_meant(clause, word)
    if (
        not measures
        and word.lastgroup in ("better", "worse")
        and any(is_measure_word(w.stem) for w in split_words(clause.plain))
    ):
        return  # it is about a measure that the evidence calls something else
    settings = {n.name for n in clause.namings()} - facts.measures - {subject} - others
    settings = {name for name in settings if not facts.are_rivals(name, subject)}
    having = facts.having(subject)
    having = having[
        np.isin(
            facts.stat[having],
            (Stat.PLAIN, Stat.MEDIAN if "median" in clause.passage.text.plain else Stat.MEAN),
        )
    ]
    summaries = having[
        (facts.over[having] != Over.NOTHING) & (facts.over[having] != Over.CONDITIONS)
    ]
    summed = {facts[fact].measure for fact in summaries[:500].tolist()}
    for fact in having[:2000].tolist():
        if facts.over[fact] == Over.CONDITIONS or (
            not facts.over[fact] and facts[fact].measure in summed
        ):
            continue
        own = facts.names[fact].tolist()
        excluded = any(
            name not in settings
            and any(facts.facet(slot) & facts.facets[other] for other in settings)
            for slot, name in facts[fact].slots
            if slot.role != "measure"
        )
        if not excluded and (sign := _wanted_sign(facts, fact, word, measures)):
            yield fact, own.index(subject), sign


def _comparison(clause: _Clause, word: re.Match[str]) -> Iterator[Statement]:
    facts, plain = clause.names.facts, clause.passage.text.plain
    link = re.compile(r"[^,;]{0,70}?\b(?:than|compared (?:to|with))\b| to\b").match(
        plain, word.end(), clause.end
    )
    if (not link and not _VERB.match(word[0])) or re.search(r"\d[%×xX]? $", plain[: word.start()]):
        return
    at = link.end() if link and not _VERB.match(word[0]) else word.end()
    before = [n for n in clause.namings(clause.start, word.start()) if n.name not in facts.measures]
    for other in clause.namings(at, min(at + 30, clause.end)):
        subjects = {n.name for n in before if facts.are_rivals(n.name, other.name)}
        if len(subjects) != 1:
            continue
        subject = subjects.pop()
        pairs = [
            (fact, partner, sign)
            for fact, slot, sign in _about(clause, subject, word, {other.name})
            for partner in facts.siblings(fact, slot).tolist()
            if facts.names[partner, slot] == other.name
        ]
        yield from _decide("comparison", clause, word, pairs)
        return


def _superlative(clause: _Clause, word: re.Match[str]) -> Iterator[Statement]:
    facts, plain = clause.names.facts, clause.passage.text.plain
    lead = plain[clause.start : word.start()]
    trails = _TRAILS.match(plain, word.end(), clause.end)
    if _NARROWED.search(plain) or not (trails or _LEADS.search(lead)):
        return
    before = [n for n in clause.namings(clause.start, word.start()) if n.name not in facts.measures]
    if trails and not before:  # "the lowest error came from pruning"
        before = [
            n for n in clause.namings(trails.end(), clause.end) if n.name not in facts.measures
        ]
        before = before[::-1] if clause.namings(trails.end(), trails.end() + 1) else []
    if not before or any(facts.are_rivals(n.name, before[-1].name) for n in before):
        return
    pairs = []
    for fact, slot, sign in _about(clause, before[-1].name, word, set()):
        rivals = [other for other in facts.siblings(fact, slot).tolist() if other != fact]
        if rivals:
            pairs.append((fact, max(rivals, key=lambda other: sign * facts.values[other]), sign))
    yield from _decide("superlative", clause, word, pairs)


def _decide(
    kind: Literal["comparison", "superlative"],
    clause: _Clause,
    word: re.Match[str],
    pairs: list[tuple[int, int, int]],
) -> Iterator[Statement]:
    facts = clause.names.facts
    against = [(a, b) for a, b, sign in pairs if (facts.values[a] - facts.values[b]) * sign < 0]
    one_measure = len({facts[a].measure for a, _, _ in pairs}) == 1
    universal = one_measure and re.search(
        r"(?i)\b(?:on|in|across|for) (?:all|every|each|both)\b|consistently|always", clause.plain
    )
    if not pairs or (0 < len(against) < len(pairs) and not universal):
        return
    shown = against[0] if against else pairs[0][:2]
    origins = [facts.origin(fact) for fact in shown]
    values = " and ".join(
        f"{o.place.locator} = {facts.values[f]:.6g}" for o, f in zip(origins, shown, strict=True)
    )
    yield Statement(
        kind,
        clause.passage.text.span(*word.span()),
        clause.passage,
        not against,
        f"{origins[0].place.file} has {values}",
        tuple(origin.binding for origin in origins),
    )


def _significance(clause: _Clause, word: re.Match[str], usual_level: bool) -> Iterator[Statement]:
    facts, plain = clause.names.facts, clause.passage.text.plain
    claimed = not _NEGATED.search(plain[max(word.start() - 45, clause.start) : word.end()])
    if re.search(
        (
            r"(?i)marginal|borderline|nominal|trend|near|approach|correct|adjust|α|alpha"
            r"|level|considered|clinical|practical"
        ),
        plain,
    ):
        return
    span = clause.passage.text.span(*word.span())
    if reported := _P_VALUE.findall(clause.plain):
        small = {
            float(p) < ALPHA if sign in "=≈" else sign in "<≤" and float(p) <= ALPHA
            for sign, p in reported
        }
        description = f"the sentence itself gives p {' '.join(reported[0])}"
        if (
            claimed
            and small == {False}
            and all(float(p) != ALPHA or s in ">≥" for s, p in reported)
        ):
            yield Statement("significance", span, clause.passage, False, description, ())
        elif usual_level and small == {True} and _DENIED.fullmatch(plain, clause.start, clause.end):
            yield Statement(
                "significance", span, clause.passage, False, description, (), denies=True
            )
        return
    namings = clause.namings(clause.start, clause.end)
    subjects = {n.name for n in namings if n.name not in facts.measures}
    subjects = {
        name for name in subjects if any(facts.are_rivals(name, other) for other in subjects)
    } or subjects
    if len(subjects) < 2 or re.search(r"(?i)\bp ?[=<>≤≥≈]", plain):
        return
    tests = [
        f
        for f in np.flatnonzero(facts.stat == Stat.P)[:20000].tolist()
        if _is_test_of(facts, f, subjects)
    ]
    if not tests:
        if claimed and not (facts.stat == Stat.P).any():
            yield Statement(
                "significance", span, clause.passage, None, "the evidence holds no test", ()
            )
        return
    scores = facts.scores({naming.name: naming.strength for naming in clause.namings()})[tests]
    meant = [test for test, score in zip(tests, scores, strict=True) if score > scores.max() - 2.5]
    small = {bool(facts.values[test] < ALPHA) for test in meant}
    # A small p may have been corrected for many tests, so "not significant" is never accused.
    if small == {claimed} or (claimed and small == {False}):
        origin = facts.origin(meant[0])
        description = (
            f"{origin.place.file} has {origin.place.locator} = {facts.values[meant[0]]:.3g}"
        )
        yield Statement(
            "significance", span, clause.passage, small == {claimed}, description, (origin.binding,)
        )


def _is_test_of(facts: Facts, fact: int, subjects: set[int]) -> bool:
    """Whether a p-value's labels, such as `ours` and `p_vs_baseline`, give every subject."""
    own = facts.names[fact].tolist()
    words = {word for name in own for word in read_label(facts.labels[name])[1]}
    given = {s for s in subjects if s in own or words.issuperset(read_label(facts.labels[s])[1])}
    if given == subjects:
        return True
    # A bare `p` in each row is a test against the one condition that has none.
    untested = all(not (facts.stat[facts.having(s)] == Stat.P).any() for s in subjects - given)
    return (
        len(given) == 1
        and len(subjects) == 2
        and untested
        and not read_label(facts[fact].measure)[1]
    )
