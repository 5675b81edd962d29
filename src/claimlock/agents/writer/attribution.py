"""Checks that the words around each fact name that fact's own condition and quantity."""

import re
from collections.abc import Iterator, Sequence

from claimlock.agents.writer.comparisons import METRIC, NEGATION, Named, named_in
from claimlock.agents.writer.facts import Fact
from claimlock.agents.writer.findings import ALPHA
from claimlock.agents.writer.prose import Sentence, facts_in, words_of
from claimlock.agents.writer.study import Measure, Study

_ATTACHED = re.compile(r"\)? (?:for|with|in|of|at|under|on|using)(?: the)? ")
_AGAINST = re.compile(r",? (?:against|versus|compared (?:with|to)) ")
_INVERTED = re.compile(r"(?i)\b(?:compar\w+|relative|against|unlike|than|versus|contrast)\b")
_CLAUSE = re.compile(r"[;,]|\b(?:and|while|whereas|but)\b")
_AS_A_GAP = re.compile(
    r"(?i)(?:\bby|(?:difference|gap|margin|gain|improvement|increase|reduction|drop)"
    r"(?: of|\b[^¤,;]* (?:was|is|of)))(?: only| about)? \(?$"
)
_THEN_A_SIDE = re.compile(r"(?i) (?:higher|lower|more|less|above|below|better|worse)\b")
_SIGNIFICANT = re.compile(r"(?i)\b(in|non-?)?significan\w*|\bstatistically\b(?! (?:in)?significan)")
_OTHER_STATISTICS = re.compile(r"(?i)\b(?:median|maximum|minimum|peak|total|variance|deviation)\b")


def misattributions(said: Sentence, measures: Sequence[Measure], study: Study) -> Iterator[str]:
    text, facts = words_of(said), facts_in(said)
    marks = [at for at, character in enumerate(text) if character == "¤"]
    others = [part for part in said if not isinstance(part, str)]
    places = [(at, part) for at, part in zip(marks, others, strict=True) if isinstance(part, Fact)]
    named = named_in(text, measures, study)
    for at, fact in places:
        if fact.kind == "count":
            continue
        yield from _miscast(fact, text[:at], text[at + 1 :])
        wanted: dict[str, list[str]] = {METRIC: [fact.metric]}
        for dimension, level in fact.labels:
            wanted.setdefault(dimension, []).append(level)
        for dimension, levels in wanted.items():
            mentions = [mention for mention in named if mention.key[0] == dimension]
            meant = list(dict.fromkeys(mention.key[1] for mention in mentions))
            if len(levels) == 1 and len(meant) > 1:
                meant = _owner(
                    at, [place for place, f in places if f.kind == fact.kind], mentions, text
                )
            ordered = fact.kind in ("relative", "ratio")
            if meant != levels and (ordered or sorted(meant) != sorted(levels)):
                yield f"this value is the {fact.description}; name just that, next to it"
                break
    yield from _significance(text, facts)
    if ranked := re.search(r"\bfollowed by\b", text):
        values = [(at, f.numbers[0].value) for at, f in places if f.kind in ("value", "median")]
        order = [v for at, v in values if at < ranked.start()][-1:]
        order += [v for at, v in values if at > ranked.start()]
        if order not in (sorted(order), sorted(order, reverse=True)):
            yield "“followed by” must give the conditions in the order of their values"


def _owner(at: int, values: list[int], mentions: list[Named], text: str) -> list[str]:
    """Which of several names a reader would give to the value at `at`. Two names are no answer."""
    if re.search(r"\brespectively\b", text):
        return [mentions[values.index(at)].key[1]] if len(mentions) == len(values) else []
    is_pair = len(values) == len(mentions) == 2 and mentions[1].end < values[0]
    # "A beat B, with x against y". After "compared with B," the subject comes second.
    is_pair = is_pair and not _INVERTED.search(text[: mentions[0].start])
    if is_pair and _AGAINST.fullmatch(text, values[0] + 1, values[1]):
        return [mentions[values.index(at)].key[1]]
    attached = {
        value: mention
        for value in values
        for mention in mentions
        if value < mention.start and _ATTACHED.fullmatch(text, value + 1, mention.start)
    }
    if at in attached:
        return [attached[at].key[1]]
    since = max((value for value in values if value < at), default=-1)
    free = [m for m in mentions if m.end <= at and m not in attached.values()]
    recent = [mention for mention in free if mention.start > since] or free[-1:]
    if len(recent) > 1:
        bracketed = re.fullmatch(r" \(", text[recent[-1].end : at])
        new_clause = re.search(r";|\b(?:while|whereas|but|which)\b", text[recent[-2].end : at])
        recent = recent[-1:] if bracketed or new_clause else recent
    return list(dict.fromkeys(mention.key[1] for mention in recent))


def _miscast(fact: Fact, before: str, after: str) -> Iterator[str]:
    as_gap = bool(_AS_A_GAP.search(before) or _THEN_A_SIDE.match(after))
    clause = _CLAUSE.split(before)[-1]
    other = _OTHER_STATISTICS.search(clause)
    if fact.kind == "difference" and not as_gap:
        yield f"this value is the {fact.description}; call it a difference"
    elif fact.kind in ("value", "interval") and (
        as_gap or (other and other[0].lower() not in fact.description.lower())
    ):
        yield f"this value is the {fact.description} itself, not a difference or another statistic"
    elif fact.kind == "median" and "median" not in before.lower():
        yield f"this value is the {fact.description}; say so"
    if re.match(r" ?(?:%|percent|per cent|points?\b|times\b)", after):
        yield "code prints each value with its unit; add none"
    if fact.kind != "test" and NEGATION.search(clause):
        yield "state the value; do not deny it"


def _significance(text: str, facts: list[Fact]) -> Iterator[str]:
    tests = [fact.p.value < ALPHA for fact in facts if fact.p]
    for word in _SIGNIFICANT.finditer(text):
        denied = bool(word[1]) != bool(NEGATION.search(_CLAUSE.split(text[: word.start()])[-1]))
        if not tests:
            yield "speak of significance only in a sentence that gives the p-value"
        elif any(significant == denied for significant in tests):
            yield "the recorded test says otherwise about significance"
