"""Matches each thing that the brief asks for to what the study holds."""

import re
from dataclasses import dataclass, replace

from claimlock.agents.writer import absences, names
from claimlock.agents.writer.brief import Brief, Note
from claimlock.agents.writer.comparisons import COMPARING
from claimlock.agents.writer.correlations import asked_correlations
from claimlock.agents.writer.matching import (
    asked_series,
    choose_series,
    filed_series,
    level_mentions,
    main_series,
    swept,
)
from claimlock.agents.writer.study import Series, Study
from claimlock.agents.writer.vocabulary import ASKING
from claimlock.agents.writer.words import Mention, blank, find_mentions, terms

_WANTS = {
    "test": r"\bp[- ]?val\w*|\bsignifican\w*|\bstatistical(?:ly)?\b(?: tests?)?|\bp ?[<=]"
    r"|\b(?:(?:un)?paired |welch\S* )?t-test|\b(?:wilcoxon|mann.whitney|anova)(?: test)?"
    r"|\bwith (?:the|a|its) tests?(?= and|[,.]|$)",
    "interval": r"(?:9\d ?% )?(?:(?:(?:confidence|credible|bootstrap\w*) )*intervals?|\bCIs?\b)"
    r"(?!s? (?:coverage|width))",
    "spread": r"standard (?:deviation|error)s?|\b(?:SD|std|SEM?)\b(?!::)"
    r"|varia(?:nce|bility|tion)"
    r"|\bspread|uncertaint\w+|error bars?|deviations?|\bstab(?:le|ility)",
    "relative": r"\brelative(?:ly)?\b(?! to)|\bper ?cent(?:age)?\b(?! points)|\bin %"
    r"|\boverhead(?= of)",
    "ratio": r"how many times|speed-?up|\bfactor of|what factor|fold[- ]change|\bas a ratio",
    "rank": r"\b(?:which|best|worst|highest|lowest|fastest|slowest|rank\w*|each|every|all)\b"
    r"|\bthe (?:most|least|three|four|five)\b",
    "median": r"\bmedians?\b",
    "size": r"sample sizes?|(?:how many|number of) "
    r"(?:seeds|runs|folds|replicates|participants|patients|subjects)",
}
_IMPLIED = {
    "relative": r"\d ?% (?:less|more|fewer|[a-z]+er\b|reduction|increase)|\bby (?:about )?[\d.]+ ?%"
    r"|\b(?:up)?lift\b",
    "ratio": r"\d ?(?:×|x|times) (?:less|more|fewer|as|[a-z]+er)\b",
    "best": r"^(?!.*\b(?:each|per|every)\b).*\b(?:best|optim(?:al|um)|lowest|highest|most)\b",
}
_ANY_WANT = re.compile("|".join(_WANTS.values()), re.IGNORECASE)
_OF_A_GAP = re.compile(
    r"(?i)(?:interval|CI)s? (?:of|for|on|around) (?:the|that|this) (?:\S+ ){0,3}"
    r"(?:diff|gain|gap|impro)"
    r"|\bdifference\b[^,.;]*,? with (?:its|an?|the) (?:9\d ?% )?(?:CI|conf)"
)
_ALONG = re.compile(
    r"(?i)\b(?:up|down|(?:ris|grow|fall|drop|[a-z]+creas|scal|var|declin)\w*|improves|changes)"
    r" with ([\w ]+)"
)
_REFERS_BACK = re.compile(r"(?i)\b(?:it|this|(?:is|was) that|that (?:is|was))\b")
_OF_THE_MAIN = re.compile(r"(?i)\b(?:primary|main|headline)\b|(?:across|over) (?:seeds|runs|folds)")
_COMPARES = re.compile(r"(?i)compar|better|effect|help|hurt|improv")


@dataclass(frozen=True, slots=True, eq=False)
class Request:
    """One thing that the brief asks for. `missing` names each part that no file holds."""

    note: Note
    series: tuple[Series, ...]
    levels: tuple[Mention[str], ...]
    wants: frozenset[str]
    missing: tuple[str, ...] = ()
    rivals: tuple[Series, ...] = ()  # other series that fit the words just as well
    follows: Note | None = None  # the request that it adds to, as "Is that significant?" does


def read_requests(brief: Brief, study: Study) -> list[Request]:
    """The findings asked for, or failing those the study's main quantities."""
    opening = next(iter(brief.of("question")), None)
    main = opening or (brief.of("title", "background") or brief.notes)[0]
    first = _request(main, brief, study, [], is_main=True)
    requests: list[Request] = []
    for note in brief.notes:
        if note.role == "ask" or (
            note.role == "question" and note is not opening and note.text.endswith("?")
        ):
            requests.append(_request(note, brief, study, [first, *requests]))
        elif note.role in ("background", "contribution") and "@" not in note.text:
            requests += _in_passing(note, brief, study)
    covered = {
        series.metric for r in requests for series in r.series if r.note.role in ("ask", "question")
    }
    missing = first.missing if opening and not brief.of("ask") else ()
    if not covered:
        found = first.series or main_series(brief, study, first.levels)
        return [replace(first, series=found, missing=missing), *requests]
    # Where the question names a quantity loosely, the findings say which one it means.
    named = asked_series(blank(main.text, first.levels), study, brief)
    settled = [used for series, used in named.items() if series.metric in covered]
    more = tuple(
        series
        for series in first.series
        if opening
        and series.metric not in covered
        and not (series.measures[0].is_count and any("rate" in metric for metric in covered))
        and named.get(series) not in settled
    )
    return [replace(first, series=more, missing=missing), *requests]


def _in_passing(note: Note, brief: Brief, study: Study) -> list[Request]:
    """A result that the author states along the way is printed, so its values must be too."""
    if re.search(r"(?i)^(?:the|our) [\w -]+ show", note.text) and (
        found := filed_series(note.text, study)
    ):
        return [Request(note, found, (), frozenset())]
    if not COMPARING.search(note.text):
        return []
    request = _request(note, brief, study, [], is_main=True)
    return [replace(request, missing=())] if request.levels and request.series else []


def _request(
    note: Note, brief: Brief, study: Study, earlier: list[Request], *, is_main: bool = False
) -> Request:
    """The main question is put broadly, so a word of it that no file has is no missing result."""
    levels = tuple(level_mentions(note.text, study, brief))
    text = blank(note.text, levels)
    held = {term for series in study.series for term in terms(series.metric)}
    if any("d" in series.measures[0].parts for series in study.series):
        text = re.sub(r"(?i)effect sizes?|cohen'?s d", lambda _: "p-value".ljust(len(_[0])), text)
    text = re.sub(r"(?:by )?[\d.]+ (?:percentage )?points", lambda m: " " * len(m[0]), text)
    until = absences.UNTIL.search(text)
    if until and terms(until[1]) <= held:
        text, until = blank(text, [Mention("", *until.span(2))]), None
    has_pairs = any("correlation" in s.metric and not s.dimensions for s in study.series)
    statistics = [
        m
        for m in absences.STATISTICS.finditer(text)
        if terms(m[0]) - ASKING - held - terms("interaction")
        or (has_pairs and "correlat" in m[0].lower())
    ]
    statistics += [until] if until else []
    # A cost per vaccination is no number of vaccinations.
    per = (m for m in absences.PER.finditer(text) if terms(m[0]) & held)
    statistics += [match for match in per if not terms(match[1]) & held]
    text = blank(text, [Mention("", *match.span()) for match in statistics])
    related: tuple[Series, ...] = ()
    for match in [m for m in statistics if "correlat" in m[0].lower()]:
        if recorded_ones := asked_correlations(note.text[slice(*match.span())], study, brief):
            related += recorded_ones
            statistics.remove(match)
    if has_pairs and re.search(r"(?i)\b(?:associat|related|relationship)", note.text):
        related += asked_correlations(note.text, study, brief)
    wants = {want for want, pattern in _WANTS.items() if re.search(pattern, text, re.IGNORECASE)}
    if any(terms(word) & held for word in re.findall(r"(\w+) percentage\b", text)):
        wants -= {"relative"}  # "germination percentage" names the quantity
    wants |= {want for want, said in _IMPLIED.items() if re.search(said, note.text, re.IGNORECASE)}
    wants |= {"interval of a difference"} if _OF_A_GAP.search(text) else set()
    kinds = {d: [names.metric_name(d)] for s in study.series for d in s.dimensions if d[0] != "#"}
    for name in {d for s in study.series for d in swept(s) if d in kinds}:
        kinds[name] += [f"{kinds[name][0]} rate"]  # the column `dropout` holds the dropout rate
    text = _ANY_WANT.sub(lambda want: "§" * len(want[0]), text)
    by = [m for m in find_mentions(text, kinds) if text[: m.start].endswith(("by ", "across "))]
    aside = [
        m for m in levels if note.text.count("(", 0, m.start) > note.text.count(")", 0, m.start)
    ]
    wants |= {"rank"} if by or len(aside) == len(levels) == 1 else set()
    if (along := _ALONG.search(text)) and asked_series(text[: along.start()], study, brief):
        text = blank(text, [Mention("", *along.span(1))])
    whole = asked_series(text, study, brief)
    # "model" is a dimension, but not in "model size".
    apart = (
        m
        for m in find_mentions(text, kinds)
        if m in by or not any(terms(m.key) <= t for t in whole.values())
    )
    text = blank(text, apart)

    found = asked_series(text, study, brief)
    chosen, rivals = choose_series(found, levels, note.text, brief)
    chosen = tuple(dict.fromkeys(_as_rate(series, note.text, earlier) for series in chosen))
    if related:
        absent = tuple(absences.trimmed(note.text[slice(*m.span())]) for m in statistics)
        return Request(
            note, tuple(dict.fromkeys(related + chosen)), levels, frozenset(wants), absent
        )
    used = frozenset(term for each in found.values() for term in each)
    recorded = _recorded(study) | ASKING | used
    elsewhere = (each.text for each in brief.notes if each.role != "ask" and each is not note)
    described = recorded | terms(" ".join(elsewhere))
    missing = [absences.trimmed(note.text[slice(*match.span())]) for match in statistics]
    if len(chosen) == 1:
        of = f" for {study.metric_name(chosen[0].metric)}"
        missing = [each + of * bool(re.match(r"(?i)effect|cohen", each)) for each in missing]
    missing += absences.absent_quantities(text, used, only_sure=is_main)
    if medians := [each for each in missing if f"median {each}" in note.text.lower()]:
        missing = [f"median {each}" if each in medians else each for each in missing]
        wants -= {"median"} if len(medians) == note.text.lower().count("median") else set()
    if is_main:
        return Request(note, chosen, levels, frozenset(wants), tuple(missing), rivals)

    previous = next((request for request in reversed(earlier) if request.series), None)
    if previous and re.match(r"(?i)(?:the |do the )?same\b|likewise|ditto", note.text):
        wants, levels = wants | previous.wants, levels or previous.levels
    elif previous and len(levels) == 1 and _REFERS_BACK.search(note.text):
        levels = (*previous.levels[:1], *levels)
    # A word before a condition, as in "than neat resin", describes it.
    bare = re.sub(r"(?<=than )\w+ §", "§", text)
    strange = {term for term in terms(bare) - recorded if not term[0].isdigit()}
    follows = None
    if chosen:
        metric = study.metric_name(chosen[0].metric)
        unknown = list(absences.absent_settings(note.text, text, metric, described, recorded))
        missing += unknown
        if unknown and not levels and any(chosen == request.series for request in earlier[1:]):
            chosen = ()
    elif missing and not wants - {"rank", "best", "relative", "ratio"}:
        pass
    elif not missing and not strange - described and (filed := filed_series(text, study)):
        chosen = filed
    elif not missing and (strange - described or (strange and not _compares(text, levels, wants))):
        missing.append(absences.topic(note.text))
        chosen = main_series(brief, study, levels)[:1] if len(levels) > 1 else ()
    elif previous and (
        "size" in wants or (_OF_THE_MAIN.search(note.text) and wants - {"rank", "best"})
    ):
        previous = next((each for each in earlier[1:] if each.series), previous)
        chosen, follows = previous.series[:1], None if levels else previous.note
        levels = levels or previous.levels
    elif previous and (
        (wants - {"rank", "best"} and not levels)
        or previous.note.line == note.line
        or re.search(r"(?i)\b(?:it|this|that)\b", text)
    ):  # "Is that significant?"
        chosen = previous.series[:1]
        if not levels and "best" not in wants:
            levels, follows = previous.levels, previous.note
    elif headline := _headline(earlier, levels):
        chosen = headline
    elif not (chosen := main_series(brief, study, levels)[:1]) and not missing:
        missing.append(absences.topic(note.text))
    if not chosen and len(missing) == 1 and missing[0].isalpha() and len(note.text.split()) <= 6:
        missing = [absences.topic(note.text)]  # says more than "kappa" does
    absent = tuple(dict.fromkeys(missing))
    return Request(note, chosen, levels, frozenset(wants), absent, rivals, follows)


def _headline(earlier: list[Request], levels: tuple[Mention[str], ...]) -> tuple[Series, ...]:
    """Conditions with no quantity are compared in the first that was asked for and has them."""
    named = {mention.key for mention in levels}
    asked = (series for request in earlier[1:] for series in request.series if named)
    return tuple(s for s in asked if named <= {x for m in s.measures for _, x in m.labels})[:1]


def _as_rate(series: Series, text: str, earlier: list[Request]) -> Series:
    """After "conversion rate", "conversion" is that rate and not the number of conversions."""
    is_counted = re.search(rf"(?i)number of|how many|\b{re.escape(series.metric)}\b", text)
    rate = terms(f"{series.metric} rate")
    rates = (s for request in earlier[1:] for s in request.series if terms(s.metric) == rate)
    return next(rates, series) if series.measures[0].is_count and not is_counted else series


def _compares(text: str, levels: tuple[Mention[str], ...], wants: set[str]) -> bool:
    return bool(levels or wants or _COMPARES.search(text))


def _recorded(study: Study) -> frozenset[str]:
    labels = {
        text
        for series in study.series
        for text in (
            series.metric,
            series.files[0],
            *series.dimensions,
            *dict(series.scope).values(),
        )
    }
    return frozenset(term for text in labels for term in terms(text))
