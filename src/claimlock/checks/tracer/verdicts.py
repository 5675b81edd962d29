"""Turns the tracer's outcomes into the verdicts that users see."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from claimlock.checks.statistics import find_tests
from claimlock.checks.trace import SELF_CONSISTENT, Candidate, Statement, Verdict
from claimlock.checks.tracer.cells import Entry
from claimlock.checks.tracer.echoes import Echo
from claimlock.checks.tracer.facts import Facts
from claimlock.checks.tracer.items import Item
from claimlock.checks.tracer.labels import Stat
from claimlock.manuscript.model import Paper, PaperTable, Passage

_MOVED = re.compile(
    r"\b((?P<up>r[io]ses?|increase[sd]|gr[eo]ws?|climb(?:s|ed))"
    r"|f[ae]lls?|drop(?:s|ped)|decrease[sd]|decline[sd])(?: \w+ly)? from $"
)
_PRECEDENCE = ("mismatch", "traced", "ambiguous", "unsupported", "exempt")


def verdict_of(number: Item | Entry, where: Passage | PaperTable, facts: Facts) -> Verdict:
    outcome, numeral = number.outcome, number.reading.numeral
    cell = (number.row, number.column) if isinstance(number, Entry) else None
    # A setting that the evidence records under the same name is still worth a look.
    counted = any(facts[option.facts[0]].stat == Stat.COUNT for option in outcome.options[:1])
    recorded = outcome.named and (outcome.suspect or counted)
    recorded &= numeral.digits > 1 and number.excuse == "setting"
    doubtful = outcome.status in ("ambiguous", "unsupported")
    if number.query is None or (doubtful and number.excuse and not recorded):
        return Verdict(numeral, where, "exempt", number.excuse or "small count", cell=cell)
    if doubtful and any(
        test.consistent and test.at[0] <= numeral.start < test.at[1]
        for test in find_tests(numeral.text)
    ):
        outcome = replace(outcome, reason=SELF_CONSISTENT) if not outcome.suspect else outcome
    candidates = tuple(option.candidate(facts) for option in outcome.options)
    expected = numeral.render(candidates[0].value) if outcome.status == "mismatch" else None
    weight = 0.1 * min(numeral.digits, 3) + 0.2 * outcome.named + 0.15 * outcome.suspect
    weight += 0.25 * bool(re.search(r"(?i)abstract|conclu", " ".join(where.section)))
    weight += 0.1 * (cell is None and not number.reading.bound)
    return Verdict(
        numeral,
        where,
        outcome.status,
        outcome.reason,
        candidates,
        expected,
        outcome.cut_off,
        weight,
        cell,
    )


def backwards(item: Item, verdict: Verdict) -> Statement | None:
    """A change of the right size that the text gives the wrong direction is a false comparison."""
    if verdict.status != "ambiguous" or not item.outcome.options[0].backwards:
        return None
    if item.outcome.options[0].chance < 0.1:
        return None
    change = verdict.candidates[0]
    description = f"the change goes the other way: {change.description}"
    return Statement(
        "comparison", verdict.numeral.span, item.passage, False, description, (change.binding,)
    )


def wrong_way(items: list[Item]) -> Iterator[Statement]:
    """Finds each "rose from 89 to 84" whose two numbers are right."""
    for first, second in pairwise(item for item in items if item.reading.head is None):
        old, new = first.reading, second.reading
        verb = _MOVED.search(old.numeral.text.plain, max(old.start - 40, 0), old.start)
        between = old.numeral.text.plain[old.end : new.start]
        if not verb or first.at != second.at or not re.fullmatch(r"[^,;]{0,40} to ", between):
            continue
        alike = (old.unit or new.unit, old.magnitude) == (new.unit, new.magnitude)
        traced = first.outcome.status == second.outcome.status == "traced"
        # A negative effect that grows, and a rank that rises, both get lower.
        plain = min(old.numeral.value, new.numeral.value) >= 0 and "rank" not in old.numeral.before
        change = (new.numeral.value - old.numeral.value) * (1 if verb["up"] else -1)
        if alike and traced and plain and change < 0:
            span = first.passage.text.span(*verb.span(1))
            way = "less" if verb["up"] else "more"
            description = f"{new.numeral.written} is {way} than {old.numeral.written}"
            yield Statement("comparison", span, first.passage, False, description, ())


def with_echo(verdict: Verdict, echo: Echo, source: Verdict, root: Path) -> Verdict:
    """The verdict on a number, given the one on the number that it repeats."""
    numeral, span = verdict.numeral, source.numeral.span
    place = "table" if source.cell else "body"
    if source.status in ("traced", "mismatch") and source.candidates[0].binding:
        known = source.candidates[0]
        binding = known.binding if echo.scale == 1 else f"({known.binding}) * {echo.scale:.15g}"
        known = replace(known, binding=binding, value=known.value * echo.scale)
        if numeral.agrees(known.value):
            return replace(verdict, status="traced", reason="", candidates=(known,))
        if not echo.agrees or source.status == "mismatch":
            return _mismatch(verdict, known, f"differs from the evidence for the paper's {place}")
    if echo.agrees:
        return replace(verdict, reason=f"repeats the paper's {place}", weight=verdict.weight / 2)
    file = Path(os.path.relpath(span.source.path, root)).as_posix()
    description = f"the paper's {place} has {source.numeral.written}, at {file}:{span.line}"
    stated = Candidate("", source.numeral.value * echo.scale, (), description)
    return _mismatch(verdict, stated, f"differs from the paper's {place}")


def _mismatch(verdict: Verdict, right: Candidate, reason: str) -> Verdict:
    expected = verdict.numeral.render(right.value)
    return replace(
        verdict, status="mismatch", reason=reason, candidates=(right,), expected=expected
    )


def once_each(verdicts: list[Verdict], paper: Paper) -> list[Verdict]:
    """One verdict for each numeral in the source, in the order of the files."""
    order = {source: at for at, source in enumerate(paper.sources)}
    kept: dict[tuple[int, int], Verdict] = {}
    for verdict in sorted(verdicts, key=lambda verdict: _PRECEDENCE.index(verdict.status)):
        span = verdict.numeral.span
        kept.setdefault((order.setdefault(span.source, len(order)), span.start), verdict)
    return [kept[place] for place in sorted(kept)]
