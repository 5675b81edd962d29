"""Finds where the brief states a result that the files contradict, or that nothing backs."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import median, stdev

from claimlock.agents.writer import names
from claimlock.agents.writer.absences import UNTIL, topic
from claimlock.agents.writer.brief import Brief, Note, Role
from claimlock.agents.writer.comparisons import COMPARING, NEGATION, judge_comparisons
from claimlock.agents.writer.contrasts import recorded_test, reference_of
from claimlock.agents.writer.facts import Facts, print_number, replicates
from claimlock.agents.writer.findings import ALPHA, Finding, pairs_in
from claimlock.agents.writer.matching import asked_series, level_mentions
from claimlock.agents.writer.study import Measure, Series, Study
from claimlock.agents.writer.words import Mention, blank, listing, stems, terms
from claimlock.checks.numerals import Numeral, find_numerals
from claimlock.checks.tracer.run import trace_paper
from claimlock.core.spans import Source
from claimlock.core.units import parse_unit
from claimlock.manuscript.read import read_paper
from claimlock.manuscript.text import Piece, Text
from claimlock.typeset import escape_markdown

_PRINTED_UNDER: dict[str, tuple[Role, ...]] = {
    "Introduction": ("background", "question", "hypothesis", "contribution"),
    "Methods": ("method",),
    "Discussion": ("limitation",),
}
_OUTCOME = re.compile(
    r"(?i)\b(?:reach|achiev|obtain|scor|improv|outperform|beat|reduc|cut|gain|took|attain|got|yield"
    r"|drop|rose|fell|increas|decreas|found|saw|observ|remember|recall|hit|needs?\b|should be)"
)
_PROCEDURE = re.compile(
    r"(?i)\b(?:was|were|is|are) (?:measured|tested|assessed|recorded|scored|evaluated)\b[^;,]*$"
)
_OCCASIONS = stems("time timepoint visit session phase condition")
_NOT_ANALYSED = re.compile(
    r"(?i)\b(?:exclu[ds]\w+|screened|invited|withdr[ea]wn?|dropped out|lost to|died|removed)\b"
)
_ASKS = re.compile(r"(?i)\?$|\b(?:whether|if|how|which|may|might|could)\b")
_PEOPLE = """participants subjects patients respondents students undergraduates volunteers adults
    people""".split()
_THRESHOLD = re.compile(
    r"(?i)(?:below|above|least|most|until|threshold|target|than|within|[<>≤≥]) (?:of )?$"
)


@dataclass(frozen=True, slots=True)
class Doubt:
    """`needed` goes into the paper as a TBD, so it repeats none of the doubted numbers."""

    note: Note | None
    is_conflict: bool
    detail: str
    needed: str
    metric: str = ""
    numeral: str = ""  # if the TBD stands for this alone, and the rest of the sentence holds


def brief_doubts(brief: Brief, study: Study) -> Iterator[Doubt]:
    for note in brief.notes:
        if note.role not in ("authors", "keywords", "instruction", "figure", "funding", "related"):
            levels = level_mentions(note.text, study, brief)
            found = [*_counts(note, brief, study), *_numbers(note, levels, brief, study)]
            yield from found[:1] or _directions(note, levels, brief, study)


def traced_doubts(brief: Brief, facts: Facts) -> Iterator[Doubt]:
    """What `check` would call a mismatch if the brief's sentences stood in the paper."""
    lines: list[str] = []
    notes: dict[int, Note] = {}
    for heading, roles in _PRINTED_UNDER.items():
        lines += [f"# {heading}", ""]
        for note in brief.of(*roles):
            notes[len(lines) + 1] = note
            lines += [escape_markdown(note.text).replace("\\[\\@", "[@").replace("\\]", "]"), ""]
    root = facts.evidence.root
    paper = read_paper(root / "brief.md", root=root, text="\n".join(lines))
    for verdict in trace_paper(paper, facts.evidence, facts.study.aliases).verdicts:
        if verdict.status == "mismatch" and verdict.candidates:
            note, held = notes[verdict.numeral.span.line], verdict.candidates[0].description
            detail = f"the brief says {verdict.numeral.written}; the files have {held}"
            yield Doubt(note, True, detail, _disagreement(f"“{topic(note.text)}”"))


def significance_doubts(note: Note, findings: Sequence[Finding], study: Study) -> Iterator[Doubt]:
    """The brief calls a difference significant, or denies it, and every recorded test disagrees."""
    claims = re.findall(r"(?i)\b(?:in|non-?)?significan(?:t|tly)\b", note.text)
    if len(claims) != 1 or _ASKS.search(note.text) or note.role in ("hypothesis", "question"):
        return
    is_denied = bool(NEGATION.search(note.text)) or not claims[0].lower().startswith("sig")
    tests = [
        (test.value < ALPHA, [study.level_name(each.dimension, level) for level in (a, b)])
        for each in (finding.contrast for finding in findings)
        for measures in map(each.measures, each.contexts)
        for a, b in pairs_in(each, measures)
        if (test := recorded_test(study, each.series, measures[a], measures[b]))
    ]
    if {is_significant for is_significant, _ in tests} == {is_denied}:
        metric = findings[0].contrast.series.metric
        what = f"whether {listing(tests[0][1])} differ significantly in {study.metric_name(metric)}"
        detail = f"the recorded p-value contradicts the brief on {what}"
        yield Doubt(note, True, detail, _disagreement(what), metric)


def file_doubts(series: Series, study: Study) -> Iterator[Doubt]:
    """Another file gives a different value for the same quantity under the same conditions."""
    name = study.metric_name(series.metric)
    for other in study.series:
        if study.metric_name(other.metric) != name or {*other.files} & {*series.files}:
            continue
        if {level for _, level in series.scope} != {level for _, level in other.scope}:
            continue
        theirs = {frozenset(dict(m.labels).values()): m for m in other.measures}
        shared = [
            (m, theirs[k])
            for m in series.measures
            if (k := frozenset(dict(m.labels).values())) in theirs
        ]
        close = [(a, b) for a, b in shared if abs(a.value - b.value) <= 0.25 * abs(a.value)]
        # Values that are far apart throughout are of another quantity under the same name.
        for ours, rival in shared if 2 * len(close) >= len(shared) else []:
            if ours.unit == rival.unit and not _same_but_rounded(ours.value, rival.value):
                what = _about(ours, study)
                values = [f"{m.files[0]} gives {print_number(m.value, 4)}" for m in (ours, rival)]
                needed = f"the result files disagree on {what}; the owner must say which is right"
                yield Doubt(None, True, f"for {what}, {listing(values)}", needed, series.metric)
                break


def _disagreement(what: str) -> str:
    return f"the brief and the result files disagree on {what}; the owner must say which is right"


def _same_but_rounded(first: float, second: float) -> bool:
    places = min(len(f"{value:.10f}".rstrip("0").partition(".")[2]) for value in (first, second))
    return abs(first - second) <= max(0.51 * 10.0**-places, 1e-3 * abs(first))


def numerals_in(text: str) -> list[Numeral]:
    piece = Piece(0, len(text), Source(Path(), text), 0, len(text))
    return find_numerals(Text(text, (piece,)))


def _about(measure: Measure, study: Study) -> str:
    named = listing([study.level_name(*label) for label in measure.labels])
    return f"the {study.metric_name(measure.metric)}" + (f" of {named}" if named else "")


def _counts(note: Note, brief: Brief, study: Study) -> Iterator[Doubt]:
    """Those who were screened or lost are in no file, and a count may include the lost."""
    if _NOT_ANALYSED.search(note.text):
        return
    losses = (each.text for each in brief.notes if _NOT_ANALYSED.search(each.text))
    lost = [numeral.value for text in losses for numeral in numerals_in(text)]
    for numeral in numerals_in(note.text):
        after = re.match(r" (?:random |independent |different |healthy )?(\w+)\b", numeral.after)
        noun = after[1].lower() if after else ""
        is_people = noun in _PEOPLE or re.search(r"\b[Nn] ?= ?$", numeral.before)
        kinds = _PEOPLE if is_people else [noun]
        named = (series for series in study.series if series.measures[0].replicate)
        counted = [series for series in named if replicates(series.measures[0]) in kinds]
        sizes = {measure.count for series in counted for measure in series.measures}
        totals = {sum(measure.count for measure in series.measures) for series in counted}
        # The same people may be measured under every level of a dimension.
        totals |= {
            sum(measure.count for measure in series.measures if measure.level(name) == level)
            for series in counted
            for name, levels in series.dimensions.items()
            for level in levels[:1]
            if name == "#header" or names.is_number(level) or terms(name) & _OCCASIONS
        }
        is_ours = not re.search(r"@\w|\\cite", note.text)
        if (
            is_ours
            and sizes - {1}
            and not any(numeral.value - n in sizes | totals for n in (0, *lost, sum(lost)))
        ):
            first = counted[0].measures
            each = listing([str(size) for size in sorted({measure.count for measure in first})])
            held = f"{each} for each condition, {sum(measure.count for measure in first)} in all"
            what = replicates(first[0])
            detail = f"the brief says {numeral.written} {what}; the files hold {held}"
            needed = _disagreement(f"the number of {what}")
            yield Doubt(note, True, detail, needed, numeral=numeral.written)


def _numbers(
    note: Note, levels: Sequence[Mention[str]], brief: Brief, study: Study
) -> Iterator[Doubt]:
    text = blank(note.text, levels)
    ours = bool(levels) or note.role in ("ask", "contribution", "hypothesis", "title")
    ours |= (
        bool(re.search(r"(?i)\b(?:we|our|I|my|pilot|preliminary)\b", text)) or note.role == "method"
    )
    if not ours or (
        re.search(r"@\w|\\cite", text) and not re.search(r"(?i)\b(?:we|our)\b", note.text)
    ):
        return
    spoken_of = asked_series(text, study, brief)
    for numeral in numerals_in(text):
        if not _is_result(numeral, note) and not _is_in_their_unit(numeral, note, spoken_of):
            continue
        clause = (
            re.split(r"[;:]|, (?!which)", numeral.before)[-1]
            + re.split(r"[;,]| and ", numeral.after)[0]
        )
        is_p = re.search(r"(?i)\bp(?:[- ]value)? ?(?:[=<]|of|was|is) ?$", numeral.before)
        found = list(asked_series(clause, study, brief) or spoken_of)
        found = [s for s in study.series if names.is_test(s.metric)] if is_p else found
        if not found and not is_p and levels and not terms(clause) & names.QUANTITIES:
            found = [
                s for s in study.series if not names.is_test(s.metric) and _fits_unit(numeral, s)
            ]
        named = {mention.key for mention in levels}
        if (
            is_p
            and "<" in is_p[0]
            and any(m.value < numeral.value for s in found for m in s.measures)
        ):
            continue
        if any(_agrees(numeral, series, named, brief) for series in found):
            continue
        said = numeral.written + (
            numeral.unit.symbol if numeral.unit and numeral.unit.symbol == "%" else ""
        )
        if found and re.search(r"(?i)\bby (?:about )?$", numeral.before):  # a gap has two sides
            named |= {
                reference_of(each, brief)
                for each in found[0].dimensions.values()
                if len(named & {*each}) == 1 and not names.is_number(each[0])
            }
        meant = [m for series in found[:1] for m in _named(series, named)]
        if meant and note.role != "hypothesis":
            what = (
                _about(meant[0], study)
                if len(meant) == 1
                else f"the {study.metric_name(meant[0].metric)}"
            )
            files = found[0].files
            source = f"{files[0]} gives" if len(files) == 1 else "the result files give"
            held = listing(
                [f"{print_number(m.value, 4)} for {_about(m, study)}" for m in meant[:3]]
            )
            if len(meant) == 2:
                low, high = sorted(measure.value for measure in meant)
                is_factor = low > 0 and re.match(r" ?(?:×|x\b|times\b)", numeral.after)
                kind, gap = ("factor", high / low) if is_factor else ("difference", high - low)
                held += f", a {kind} of {print_number(gap, 3)}"
                if low > 0 and said.endswith("%") and meant[0].unit != "%":
                    down, up = (print_number(100 * (high - low) / x, 3) for x in (high, low))
                    held += f" ({down}% of the larger, {up}% of the smaller)"
            needed = _disagreement(what)
            yield Doubt(
                note,
                True,
                f"the brief says {said}; {source} {held}",
                needed,
                meant[0].metric,
            )
        else:
            needed = f"a result file for the brief's statement “{topic(note.text)}”"
            yield Doubt(note, False, f"the brief says {said}, and no result file backs it", needed)


def _is_result(numeral: Numeral, note: Note) -> bool:
    """Whether a number of the brief reads as an outcome, and not as a setting or a count."""
    before, after = numeral.before, numeral.after
    if UNTIL.search(before) and re.search(r"(?i)\bto \w+ $", before):
        return False
    if re.match(r" ?% (?:CI|conf|cred|boot|interval|of )", after) or re.search(r"\w-$", before):
        return False
    if re.search(r"(?i)\bp(?:[- ]value)? ?(?:[=<]|of|was|is) ?$", before):
        return note.role != "method" or "<" not in before[-3:]
    factor = re.match(
        r" ?(?:×|x\b|times\b|-?fold (?!cross)|(?:percentage )?points?\b|[GC]PU[- ]hours)", after
    )
    is_guess = re.search(
        r"\b(?:had|has|was|is|be|averaged)(?: about| around| roughly)? ~?$", before
    )
    is_verbed = re.search(r"§ [a-z]+(?:s|ed|ave)(?: about| only)? $", before) and (
        numeral.unit or "." in numeral.written
    )
    if (
        (is_guess or is_verbed)
        and note.role == "ask"
        and "§" in before
        and not _ASKS.search(note.text)
    ):
        return not numeral.spelled
    if not (numeral.unit or factor or "." in numeral.written) or (
        numeral.spelled and not numeral.unit
    ):
        return False
    if re.search(r"(?i)\b(?:after|every|version) $", before) or (
        re.search(r"(?i)\b(?:for|at|within|over|with|under|to) $", before)
        and not _OUTCOME.search(before[-40:])
    ):
        return False
    if note.role == "method" and _PROCEDURE.search(before):
        return False
    near = " ".join([*re.split(r"[;,(]", before)[-1].split()[-6:], *after.split()[:3]])
    quantity = terms(near) & (names.QUANTITIES - names.BROAD)
    if note.role in ("method", "limitation", "availability", "ethics"):
        stated = (
            re.search(r"(?i)\b(?:was|is|of|were)(?: about| around| roughly)? $", before)
            and quantity
        )
        return not _THRESHOLD.search(before) and bool(
            _OUTCOME.search(near) or (stated and "§" in before + after)
        )
    return bool(
        quantity
        or _OUTCOME.search(before)
        or COMPARING.search(near)
        or (
            note.role == "ask"
            and not note.text.endswith("?")
            and re.search(r"\b(?:is|was|of|by) (?:about )?$", before)
        )
    )


def _is_in_their_unit(numeral: Numeral, note: Note, series: Collection[Series]) -> bool:
    """Among the findings, "the highest strength, 74 MPa" states a result without a verb."""
    units = tuple(unit for each in series if (unit := each.measures[0].unit) not in ("", "%"))
    in_unit = any(
        re.search(rf"{re.escape(numeral.written)} ?{re.escape(u)}", note.text) for u in units
    )
    set_off = series and "." in numeral.written and re.search(r"(?:[,:] |\()$", numeral.before)
    is_stated = not _ASKS.search(note.text) and not _THRESHOLD.search(numeral.before)
    return note.role == "ask" and is_stated and bool(in_unit or set_off)


def _fits_unit(numeral: Numeral, series: Series) -> bool:
    unit = parse_unit(series.measures[0].unit)
    if numeral.unit and numeral.unit.dimension != "%":
        return unit is not None and unit.dimension == numeral.unit.dimension
    return unit is None or unit.dimension == "%"


def _named(series: Series, named: set[str]) -> list[Measure]:
    kinds = [name for name, levels in series.dimensions.items() if named & {*levels}]
    return [m for m in series.measures if all(m.level(name) in named for name in kinds)][:200]


def _is_rival(series: Series, dimension: str, level: str, named: set[str], brief: Brief) -> bool:
    """A gap is between the conditions that are named, or between the one and the reference."""
    levels = series.dimensions[dimension]
    own, reference = named & {*levels}, reference_of(levels, brief)
    if len(own) > 1:
        return level in own
    return not own or not reference or reference in own or level == reference


def _agrees(numeral: Numeral, series: Series, named: set[str], brief: Brief) -> bool:
    meant = _named(series, named)
    values = [
        value
        for m in meant
        for part in m.parts.values()
        if len(part.values) == 1
        for value in part.values
    ]
    for cells in (m.parts["value"].values for m in meant if m.count > 1):
        values += [sum(cells) / len(cells), stdev(cells), median(cells)]
    ratios = []
    if COMPARING.search(numeral.text.plain) or re.search(
        r"(?i)differ|gap|speed|points", numeral.text.plain
    ):
        for one, other in product(meant, series.measures[:200]):
            apart = dict({*other.labels} - {*one.labels})
            if len(apart) == 1 and all(
                _is_rival(series, *each, named, brief) for each in apart.items()
            ):
                values.append(one.value - other.value)
                if one.value and other.value:
                    ratios += [
                        one.value / other.value,
                        other.value / one.value,
                        100 * (one.value / other.value - 1),
                        100 * (other.value / one.value - 1),
                    ]
    unit = parse_unit(series.measures[0].unit)
    scales = [1.0, 100.0, 0.01]
    if unit and numeral.unit and unit.dimension == numeral.unit.dimension:
        scales = [unit.factor / numeral.unit.factor]
    candidates = [value * scale for value in values for scale in scales] + ratios
    rough = re.search(r"(?i)(?:about|around|roughly|approximately|nearly|~|≈) ?$", numeral.before)
    return any(
        numeral.agrees(signed)
        or numeral.cuts_off(signed)
        or (rough and abs(signed - numeral.value) < 0.02 * abs(signed))
        for value in candidates
        for signed in (value, -value)
    )


def _directions(
    note: Note, levels: Sequence[Mention[str]], brief: Brief, study: Study
) -> Iterator[Doubt]:
    if not levels or _ASKS.search(note.text) or note.role in ("hypothesis", "question"):
        return
    found = asked_series(blank(note.text, levels), study, brief)
    for series in list(found)[:3]:
        for judged in judge_comparisons(note.text, series.measures, study):
            if judged.holds is False:
                name = study.metric_name(judged.metric)
                needed = _disagreement(f"how the conditions rank in {name}")
                yield Doubt(
                    note,
                    True,
                    f"“{judged.word}” does not hold for {name} in {series.files[0]}",
                    needed,
                    judged.metric,
                )
                return
    tested = any(names.is_test(series.metric) for series in study.series)
    if (
        note.role not in ("ask", "method")
        and not tested
        and re.search(r"(?i)\bsignificantly\b", note.text)
    ):
        needed = "a recorded test, with its p-value, for a difference that the brief asserts"
        yield Doubt(note, False, "the brief claims significance, and no file holds a test", needed)
