"""Judges what a sentence says of a step along a numeric setting: "at this dose the gap widened"."""

import re
from collections.abc import Iterator, Sequence

from claimlock.agents.writer import names
from claimlock.agents.writer.comparisons import METRIC, NEGATION, named_in
from claimlock.agents.writer.facts import Fact
from claimlock.agents.writer.prose import Sentence, words_of
from claimlock.agents.writer.study import Measure, Study

_TREND = re.compile(
    r"(?i)\b(?:(?:gap|difference|margin) (?:then |also )?"
    r"(?:(?P<wider>widen(?:s|ed)|gr(?:ew|ows))|(?P<narrower>narrow(?:s|ed)|shr[ai]nks?))"
    r"|(?:order|ranking) (?:then |also )?(?P<reordered>change[sd])"
    r"|(?:(?P<down>fell|falls|dropped|drops|declined)|(?P<up>rose|rises|climbed))(?= to ¤))"
)
_RIVAL = re.compile(r"(?i)\b(?:from|than|compared|relative)\b")  # the step is then another one


def judge_trends(
    said: Sentence, measures: Sequence[Measure], study: Study
) -> Iterator[tuple[re.Match[str], bool]]:
    """Each such phrase that can be decided, and whether it holds since the setting before.

    The sentence must name one setting and one quantity, and give a value there.
    """
    text = words_of(said)
    others = [part for part in said if not isinstance(part, str)]
    named = {mention.key for mention in named_in(text, measures, study)}
    settings = [key for key in named if key[0] != METRIC and names.is_number(key[1])]
    metrics = {part.metric for part in others if isinstance(part, Fact)}
    if len(settings) != 1 or len(metrics) != 1 or NEGATION.search(text) or _RIVAL.search(text):
        return
    dimension, level = settings[0]
    about = [each for each in measures if each.metric in metrics]
    levels = {each.level(dimension) for each in about}
    earlier = [each for each in levels if names.is_number(each) and float(each) < float(level)]
    if not earlier:
        return
    for found in _TREND.finditer(text):
        wanted = {key for key in named if key[0] not in (METRIC, dimension)}
        if found.lastgroup in ("down", "up"):
            fact = others[text[: found.end()].count("¤")]
            if not (isinstance(fact, Fact) and fact.kind == "value"):
                continue
            wanted = {*fact.labels}
        before, after = (
            {
                rest: each.value
                for each in about
                for rest in [frozenset(pair for pair in each.labels if pair[0] != dimension)]
                if each.level(dimension) == at and rest <= wanted
            }
            for at in (max(earlier, key=float), level)
        )
        if before.keys() == after.keys():
            holds = _holds(found.lastgroup, [*before.values()], [after[key] for key in before])
            yield from [] if holds is None else [(found, holds)]


def _holds(trend: str | None, before: list[float], after: list[float]) -> bool | None:
    if trend in ("down", "up") and len(before) == 1:
        return after[0] < before[0] if trend == "down" else after[0] > before[0]
    if trend == "reordered" and len(before) > 1:
        places = range(len(before))
        return sorted(places, key=before.__getitem__) != sorted(places, key=after.__getitem__)
    if trend in ("wider", "narrower") and len(before) == 2:
        was, now = before[0] - before[1], after[0] - after[1]
        if was * now > 0:
            return abs(now) > abs(was) if trend == "wider" else abs(now) < abs(was)
    return None
