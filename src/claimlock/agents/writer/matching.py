"""Finds the conditions and quantities of a study that a piece of the brief speaks of."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import takewhile
from pathlib import PurePosixPath

from claimlock.agents.writer import names
from claimlock.agents.writer.brief import Brief
from claimlock.agents.writer.study import Series, Study
from claimlock.agents.writer.vocabulary import ASKING, QUALIFIERS
from claimlock.agents.writer.words import (
    FUNCTION_WORDS,
    TOKEN,
    Mention,
    find_mentions,
    stem,
    stems,
    terms,
)

_SPEED = re.compile(r"(?i)\b(?:fast(?:er|est)?|slow(?:er|est)?|speed\w*|how long|quick\w*)\b")
_ERROR = re.compile(
    r"(?i)(?:^|\b(?:the|lowest|lower|forecast|prediction) )errors?\b(?! (?:bar|rate|an))"
)
_ERRORS = stems("rmse mse mae mape")
_TIMING = stems("time latency throughput")
_STATISTIC_WORDS = stems("mean average median score value million")
_SCALES = stems("index score rate share")
_MOST_LEVELS = 200
_OCCASIONS = {
    "pre": ("at baseline", "before the intervention", "before treatment"),
    "post": ("after the intervention", "after treatment"),
}
_LACKING = re.compile(r"(?i)(?:no|without|w/o|wo|minus)[-_ ](.+)")
_REMOVAL = re.compile(r"(?i)\b(?:remov|without|dropping|ablat|disabl|omit|leaving out|contribut)")
_END = re.compile(
    r"(?i)\b(?:at|with|for|and|to|from|versus|against|between) the "
    r"((highest|largest|top|maximum)|lowest|smallest|minimum) (?=([\w -]+))"
)
_AMOUNT = stems("dose concentration size level amount")


def level_mentions(text: str, study: Study, brief: Brief) -> list[Mention[str]]:
    """The conditions that `text` names, by their labels or by the brief's words for them."""
    # In a nested file, a key that is a quantity elsewhere may look like a condition.
    metrics = {terms(series.metric) for series in study.series if names.is_quantity(series.metric)}
    measured = {terms(series.metric) for series in study.series}  # which a test may be filed under
    labels = {
        (dimension, level)
        for series in study.series
        for dimension, levels in series.dimensions.items()
        for level in levels[:_MOST_LEVELS]
        if not terms(level)
        or terms(level) not in (measured if names.is_test(series.metric) else metrics)
    }
    spellings: dict[str, list[str]] = {}
    said = brief.said()
    for dimension, level in sorted(labels):
        known = spellings.setdefault(level, [])
        known += study.spellings(dimension, level)
        if not names.is_number(level):
            known += [*glosses(level, said), *_written_out(level, text)]
            if not any(x.lower() == "baseline" for _, x in labels):
                known += _OCCASIONS.get(level.lower(), ())
            if added := re.fullmatch(r"[^+]*\+ ?([^+]{3,})", level):  # `unet+attention`
                known.append(added[1])
            if (part := _LACKING.match(level)) and _REMOVAL.search(text):
                known += [part[1], *_written_out(part[1], text)]
        elif 0 < float(level) < 1 and f"{float(level) * 100:g}%" in text.replace(" %", "%"):
            known.append(f"{float(level) * 100:g}")
        elif level.isdigit():
            known.append(f"{int(level):,}")
    for series in study.series:
        for level, phrase in _ends(series, text):
            spellings.setdefault(level, []).append(phrase)
    # CIFAR-10-C is another data set than CIFAR-10.
    found = [m for m in find_mentions(text, spellings) if not re.match(r"-[A-Z]\b", text[m.end :])]
    return [each for mention in found for each in _with_variants(mention, text, spellings)]


def _with_variants(mention: Mention[str], text: str, levels: Iterable[str]) -> list[Mention[str]]:
    """The "quantised student" may be `student` or `student-int8`, so both are reported."""
    is_described = re.search(r"(?i)\b(?:the|an?|our) \w+ed $", text[: mention.start])
    variants = (
        x for x in levels if is_described and re.match(rf"{re.escape(mention.key)}[-_+ ]", x)
    )
    return [*(Mention(level, mention.start, mention.end) for level in variants), mention]


def _ends(series: Series, text: str) -> Iterator[tuple[str, str]]:
    """The level that "at the highest dose" means."""
    for end in _END.finditer(text):
        for dimension, levels in swept(series).items():
            words = [*takewhile(lambda w: names_setting(w, dimension, series), end[3].split())]  # noqa: B023
            if words:
                yield levels[-1 if end[2] else 0], " ".join([end[1], *words])


def names_setting(words: str, dimension: str, series: Series) -> bool:
    """Whether the words name this dimension. "Dose" is the only numeric one, by any name."""
    general = _AMOUNT if list(swept(series)) == [dimension] else frozenset()
    return bool(terms(words) & (terms(names.metric_name(dimension)) | general))


def swept(series: Series) -> dict[str, tuple[str, ...]]:
    """The dimensions whose levels are numbers."""
    return {d: each for d, each in series.dimensions.items() if all(map(names.is_number, each))}


def _written_out(label: str, text: str) -> list[str]:
    """Where `text` has `sst2` as "SST-2", `rf` as "random forest" or `lockfree` as "lock-free"."""
    patterns = []
    for word in re.findall(r"[^\W_]+", label.lower()):
        pattern = "[- ]?".join(map(re.escape, word))
        if word.isalpha() and 2 <= len(word) <= 4 and not re.search("[aeiou].", word[1:]):
            pattern += "|" + "[- ]".join(rf"{letter}[a-z]{{3,}}" for letter in word)
        patterns.append(f"(?:{pattern})")
    found = re.findall(rf"(?i)\b{'[-_ ]'.join(patterns)}\b", text) if len(label) > 1 else []
    idle = FUNCTION_WORDS | {"report", "give", "show", "compare"}
    return [phrase for phrase in found if phrase and not idle & {*phrase.lower().split()}]


def glosses(label: str, said: str) -> list[str]:
    """What the brief calls a label: `run_1 (warm start)`, `run_1 is warm start`, or the reverse."""
    words = re.split(r"[_ ]|(?<=[A-Za-z]{3})(?=\d)", label)
    if words[0].lower() not in said.lower():
        return []
    name = r"(?<![\w-])" + r"[-_ ]?".join(map(re.escape, words)) + r"(?![\w-])"
    gloss = r"(?:the |an? |our )?((?:[\w-]+ ){0,5}?[\w-]+)(?=[).,;]| and | with | in |$)"
    # "x is …" defines a coded name, but says something about a plain one such as "accuracy".
    coded = bool(re.search(r"[_\d ]", label)) or len(label) <= 4
    link = r" \(|: | = | stands for | denotes " + (r"| is " if coded else r"| is (?=the |our )")
    found = re.findall(rf"{name}(?:{link}){gloss}", said, re.IGNORECASE)
    for phrase in re.findall(rf"((?:[\w-]+ ){{1,4}})\({name}[),;]", said, re.IGNORECASE):
        before = phrase.split()
        stops = (at + 1 for at, word in enumerate(before) if word.lower() in FUNCTION_WORDS)
        found.append(" ".join(before[max(stops, default=0) :]))
    return [phrase for phrase in found if terms(phrase) - ASKING and not phrase.startswith("in ")]


def asked_series(text: str, study: Study, brief: Brief) -> dict[Series, frozenset[str]]:
    """Each series whose quantity `text` names, with the terms of `text` that name it."""
    words = [word[0].lower() for word in TOKEN.finditer(text)]
    said = brief.said()
    fits = {}
    for metric in {series.metric for series in study.series if not names.is_test(series.metric)}:
        spellings = [study.metric_name(metric), *glosses(metric, said)]
        spellings += ["R squared"] * (metric.lower() == "r2")
        fits[metric] = max((_fit(name, words) for name in spellings), key=lambda fit: fit[1])
    best = {
        metric: used
        for metric, (used, share) in fits.items()
        if used
        and not any(
            (used < other and share <= most) or (used == other and share < most)
            for other, most in fits.values()
        )
    }
    if (speed := _SPEED.search(text)) and not any(used & _TIMING for used in best.values()):
        stage = terms(text) & QUALIFIERS
        for metric in (metric for metric in fits if terms(metric) & _TIMING):
            if not stage or terms(metric) & stage or not terms(metric) & QUALIFIERS:
                best[metric] = terms(speed[0])
    if _ERROR.search(text) and not any(used & terms("error") for used in best.values()):
        errors = (series.metric for series in study.series if terms(series.metric) & _ERRORS)
        if not any(terms(metric) & _ERRORS for metric in best):
            best |= dict.fromkeys(list(errors)[:1], terms("error"))
    return {series: best[series.metric] for series in study.series if series.metric in best}


def _fit(name: str, words: list[str]) -> tuple[frozenset[str], float]:
    """The terms of `words` that spell the quantity `name`, and the share of it that they spell."""
    wanted = (terms(name) - _STATISTIC_WORDS) or terms(name)
    found = {term: spelled for term in wanted if (spelled := _spellings(term, words))}
    used = frozenset(term for each in found.values() for term in each)
    if len(found) == len(wanted):
        return used, 1.0
    if "correlation" in wanted - found.keys():
        return frozenset(), 0.0
    heads = (wanted & names.QUANTITIES) - stems("change level")
    # "Shannon diversity" is the Shannon index, but "pain duration" is no pain score.
    if heads <= _SCALES and wanted - heads == found.keys():
        last = max(at for at, word in enumerate(words) if stem(word) in used)
        if not terms(" ".join(words[last + 1 : last + 2])) & names.QUANTITIES - _SCALES:
            heads = frozenset()
    if not heads and 2 * len(found) >= len(wanted):
        heads = wanted - QUALIFIERS - ASKING - stems("sample total")
    heads |= {term for term in wanted if not re.search("[aeiouy]", term) and len(term) > 1}
    if not (matched := {term for head in heads & found.keys() for term in found[head]}):
        return frozenset(), 0.0
    at = min(at for at, word in enumerate(words) if stem(word) in matched)
    while at and stem(words[at - 1]) in used:
        at -= 1
    before = stem(words[at - 1]) if at and words[at - 1] not in FUNCTION_WORDS else ""
    other_stage = before in QUALIFIERS and bool(wanted & QUALIFIERS)
    # Impact strength is no tensile strength, though classification accuracy may be test accuracy.
    is_specific = bool(wanted - found.keys() - QUALIFIERS - _SCALES) and heads <= names.QUANTITIES
    other_kind = bool(before) and before not in ASKING and (used <= names.BROAD or is_specific)
    if before not in wanted and (other_stage or other_kind):
        return frozenset(), 0.0
    return used, len(found) / len(wanted)


def _spellings(term: str, words: list[str]) -> set[str]:
    """Where `words` have the term, a word that it is cut from, or words with it as initials."""
    found = set()
    for at, word in enumerate(words):
        run = words[at : at + len(term)]
        clipped = len(term) >= 4 and word.startswith(term) and term not in names.QUANTITIES
        initials = len(term) > 2 and term == "".join(each[0] for each in run)
        root = stem(word)  # "converts" for a conversion, "inhibits" for an inhibition
        is_verb = len(root) > 5 and term in (f"{root}ion", f"{root}ation", f"{root[:-1]}sion")
        if root == term or clipped or (is_verb and term not in QUALIFIERS):
            found.add(stem(word))
        elif initials and not FUNCTION_WORDS & {*run}:
            found.update(map(stem, run))
    return found


def choose_series(
    found: dict[Series, frozenset[str]], levels: Sequence[Mention[str]], text: str, brief: Brief
) -> tuple[tuple[Series, ...], tuple[Series, ...]]:
    """The best series for each quantity that was named, and those that fit just as well."""
    place = {stem(word): at for at, word in enumerate(TOKEN.findall(text))}
    # A column that is asked for as an outcome does not also split the other outcomes.
    outcomes = {term for used in found.values() for term in used}
    outcomes -= terms(" ".join(re.findall(r"(?i)\b(?:by|with and without) ([\w -]+)", text)))
    chosen, rivals = [], []
    for used in sorted({*found.values()}, key=lambda used: sorted(place.get(t, 0) for t in used)):
        merits = {s: _merit(s, levels, text, brief, outcomes) for s in found if found[s] == used}
        best = max(merits, key=merits.__getitem__)
        chosen.append(best)
        rivals += [s for s in merits if s is not best and merits[s] == merits[best]]
    return tuple(chosen), tuple(rivals)


def filed_series(text: str, study: Study) -> tuple[Series, ...]:
    """Up to three quantities of the file that `text` names, as "the ablation" does."""

    def is_named(series: Series) -> bool:
        name = terms(PurePosixPath(series.files[0]).stem) - ASKING - names.QUANTITIES
        return len(series.files) == 1 and bool(name) and name <= terms(text)

    found = [
        s for s in study.series if s.dimensions and not names.is_test(s.metric) and is_named(s)
    ]
    return tuple(series for series in found if series.block == found[0].block)[:3]


def main_series(brief: Brief, study: Study, levels: Sequence[Mention[str]]) -> tuple[Series, ...]:
    """Up to three quantities of the table that the brief has most to say about."""
    said = brief.said()
    everywhere = [*levels] or level_mentions(said, study, brief)
    named = asked_series(brief.said("title", "question", "hypothesis", "method"), study, brief)

    def merit(series: Series) -> tuple[int, ...]:
        covered, *rest = _merit(series, everywhere, said, brief)
        varies = len({measure.value for measure in series.measures}) > 1
        return covered, varies, series in named, names.is_quantity(series.metric), *rest

    usable = (series for series in study.series if not names.is_test(series.metric))
    ranked = sorted(usable, key=merit, reverse=True)
    return tuple(series for series in ranked if series.block == ranked[0].block)[:3]


def _merit(
    series: Series,
    levels: Iterable[Mention[str]],
    text: str,
    brief: Brief,
    outcomes: Set[str] = frozenset(),
) -> tuple[int, ...]:
    own = {level for each in series.dimensions.values() for level in each}
    own |= {level for _, level in series.scope}
    asked = [terms(name) <= terms(text) - outcomes for name in series.dimensions if name[0] != "#"]
    file = series.files[0].rpartition("/")[2]
    return (
        len(own & {mention.key for mention in levels}),
        file in text,
        not (terms(file) & names.DERIVED) - terms(text),
        sum(asked),
        bool(series.dimensions),
        len(terms(file) & terms(text)),
        file in brief.said(),
        not terms(series.metric) & (stems("train cv validation") - terms(text)),
        series.measures[0].count > 1,
        -len(series.dimensions),
    )
