"""Judges the comparisons and superlatives of a sentence by the measures that it is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from claimlock.agents.writer import names
from claimlock.agents.writer.study import Measure, Study
from claimlock.agents.writer.words import Mention, blank, find_mentions, stems, terms

METRIC = "\0metric"  # the dimension of a mention that names a quantity
Named = Mention[tuple[str, str]]

_SENSES = {
    "up": r"higher|highest|greater|greatest|larger|largest|bigger|longer|longest|more|most|above"
    r"|exceed\w*|increas\w+|rais\w+|rose|ris(?:e|es|ing)|boost\w*",
    "down": r"lower(?:s|ed)?|lowest|smaller|smallest|shorter|shortest|less|least|fewer|below|fell"
    r"|falls?|decreas\w+|reduc\w+|drop\w*|cuts?|declin\w+|cheaper|cheapest",
    "good": r"better|best|outperform\w*|beats?|beaten|improv\w+|superior|surpass\w*|ahead|wins?|won"
    r"|advantage|favou?r\w*|leads?(?! to)|led(?! to)|stronger|strongest|gains?|gained|top|first",
    "bad": r"worse|worst|inferior|underperform\w*|degrad\w+|hurts?|trail\w*|lag\w*|behind|weaker"
    r"|weakest|poorer|poorest|last",
    "fast": r"faster|fastest|quicker|quickest",
    "slow": r"slower|slowest",
    "same": r"similar\w*|comparabl\w+|equal\w*|equivalent\w*|identical\w*|same|match\w*|tied?"
    r"|indistinguishable|unchanged|negligible|on par",
}
COMPARING = re.compile("(?i)" + "|".join(rf"\b(?P<{s}>{words})\b" for s, words in _SENSES.items()))
NEGATION = re.compile(r"(?i)\b(?:not|no|never|neither|nor|cannot|without|fail\w*|non)\b|n['’]t\b")
_AT_A_COST = re.compile(r"\bat the (?:cost|expense|price) of (?:an? )?$")
_OWNED = re.compile(r" (?:for|with|in|under) (?:the )?")  # "was lowest for X"
_CLAUSE = re.compile(r";|\b(?:while|whereas|but|although|though|yet)\b")


@dataclass(frozen=True, slots=True)
class Judgement:
    word: str
    holds: bool | None  # None: the sentence does not say clearly enough what it compares
    metric: str = ""


def named_in(text: str, measures: Sequence[Measure], study: Study) -> list[Named]:
    """Every condition and quantity of the measures' tables that `text` names."""
    own = {measure.metric for measure in measures}
    blocks = {s.block for s in study.series if s.metric in own and {*s.measures} & {*measures}}
    spellings: dict[tuple[str, str], list[str]] = {}
    for series in (series for series in study.series if series.block in blocks):
        spellings[METRIC, series.metric] = [study.metric_name(series.metric), series.metric]
        for dimension, levels in series.dimensions.items():
            spellings |= {(dimension, level): study.spellings(dimension, level) for level in levels}
    for metric in own:  # "accuracy" for "test accuracy", where no other quantity ends so
        last = study.metric_name(metric).rpartition(" ")[2]
        if sum(terms(last) <= terms(name) for kind, name in spellings if kind == METRIC) == 1:
            spellings[METRIC, metric].append(last)
    return find_mentions(text, spellings)


def judge_comparisons(text: str, measures: Sequence[Measure], study: Study) -> Iterator[Judgement]:
    named = named_in(text, measures, study)
    bare = blank(text, named)
    for word in COMPARING.finditer(bare):
        if re.match(r"(?:increase|reduction) of ¤", bare[word.start() :]) and "relative" in bare:
            continue  # its direction is checked with the fact
        start = max((m.end() for m in _CLAUSE.finditer(bare, 0, word.start())), default=0)
        end = next((m.start() for m in _CLAUSE.finditer(bare, word.end())), len(bare))
        inside = [mention for mention in named if start <= mention.start < end]
        metrics = [m for m in inside if m.key[0] == METRIC] or [
            m for m in named if m.key[0] == METRIC
        ]
        nearest = min(
            metrics,
            key=lambda m: min(abs(m.start - word.end()), abs(m.end - word.start())),
            default=None,
        )
        meant = {nearest.key[1]} if nearest else {measure.metric for measure in measures}
        if word.lastgroup in ("fast", "slow"):
            meant = {
                m.metric for m in measures if terms(m.metric) & stems("time latency throughput")
            }
        loose = word[0].lower() in ("more", "most", "less", "least")
        if (
            len(meant) != 1
            or NEGATION.search(bare[start : word.start()])
            or (loose and not (nearest and 0 <= nearest.start - word.end() <= 1))
        ):
            yield Judgement(word[0], None)
            continue
        metric = meant.pop()
        about = [measure for measure in measures if measure.metric == metric]
        levels = [mention for mention in inside if mention.key[0] != METRIC]
        levels += [m for m in named if m.key[0] not in {METRIC, *(each.key[0] for each in levels)}]
        # Two tables may know one condition under different dimensions.
        dimensions = {name for measure in about for name, _ in measure.labels}
        placed = {m.start for m in levels if m.key[0] in dimensions}
        levels = [m for m in levels if m.key[0] in dimensions or m.start not in placed]
        yield Judgement(word[0], _holds(word, bare[:end], levels, about), metric)


def _holds(
    word: re.Match[str], text: str, levels: list[Named], measures: list[Measure]
) -> bool | None:
    if not measures:
        return None
    good = names.better(measures[0].metric)
    fast = 1 if terms(measures[0].metric) & stems("throughput") else -1
    signs = {"up": 1, "down": -1, "good": good, "bad": -good, "fast": fast, "slow": -fast}
    sign = signs.get(word.lastgroup or "", 0)
    sides = _sides(word, text, levels)
    if not sign or sides is None:
        return None
    subject, rivals = sides
    dimension = subject.key[0]
    if re.match(r"\w+ by (?:the )?§", text[word.start() :]):
        sign = -sign
    context: dict[str, set[str]] = {}
    for name, level in (mention.key for mention in levels if mention.key[0] != dimension):
        context.setdefault(name, set()).add(level)
    within = [m for m in measures if all(m.level(name) in each for name, each in context.items())]
    outcomes = {
        sign * (one.value - other.value) > 0
        for one, other in product(
            [m for m in within if m.level(dimension) == subject.key[1]], within
        )
        if {name for name, _ in {*one.labels} ^ {*other.labels}} == {dimension}
        and (not rivals or other.level(dimension) in rivals)
    }
    if not rivals and False in outcomes and len(context) == len(measures[0].labels) - 1:
        return False
    return outcomes.pop() if len(outcomes) == 1 else None


def _sides(word: re.Match[str], text: str, levels: list[Named]) -> tuple[Named, set[str]] | None:
    """Who is said to be higher or better, and than whom. A superlative has everyone for a rival."""
    before = [mention for mention in levels if mention.end <= word.start()]
    after = [mention for mention in levels if mention.start >= word.end()]
    if (word[0].lower().endswith("st") and word[0].lower() != "boost") or word[0].lower() == "top":
        if re.search(r"(?i)(?:second|third|next)[- ]$", text[: word.start()]):
            return None
        subjects = [
            m for m in before[::-1] + after if not names.is_number(m.key[1])
        ] or before + after
        if after and subjects[0] is after[0] and _OWNED.fullmatch(text, word.end(), after[0].start):
            return after[0], set()
        unmarked = [
            m for m in subjects if not re.search(r"(?i)\b(?:on|at|for) (?:the )?$", text[: m.start])
        ]
        return ((unmarked or subjects)[0], set()) if subjects else None
    if _AT_A_COST.search(text[: word.start()]) and len(before) == 2 and not after:
        first, second = before  # "A is better than B, at the cost of…" is still about A
        if first.key[0] == second.key[0] and " than " in text[first.end : second.start]:
            return None if COMPARING.search(text[: first.start]) else (first, {second.key[1]})
    for first, second in product(after, after):
        if first.key[0] == second.key[0] and first.end < second.start and first.key != second.key:
            lead, between = text[word.end() : first.start], text[first.end : second.start]
            if re.search(r"\bfrom\b", lead) and re.search(r"\bto\b", between):
                return second, {first.key[1]}
            if re.search(r"\bthan\b", between) and not re.search(r"\bthan\b", lead):
                return first, {second.key[1]}
    for subject in reversed(before):
        rivals = {m.key[1] for m in after if m.key[0] == subject.key[0]} - {subject.key[1]}
        earlier = {m.key[1] for m in before if m.key[0] == subject.key[0]} - {subject.key[1]}
        if earlier and re.match(r"(?i)(?:compared|relative|against)\b", text) and not rivals:
            return subject, earlier
        if rivals:
            return None if earlier else (subject, rivals)
    return None
