"""Matches what the brief asks for to what the study holds, and names what it does not hold."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from claimlock.agents.writer import names
from claimlock.agents.writer.brief import Brief, Note
from claimlock.agents.writer.study import Series, Study
from claimlock.agents.writer.words import (
    FUNCTION_WORDS,
    TOKEN,
    Mention,
    blank,
    find_mentions,
    stem,
    stems,
    terms,
    uncapitalised,
)

_WANTS = {
    "test": r"\bp[- ]?val\w*|\bsignifican\w*|\bstatistical(?:ly)?\b(?: tests?)?|\bp ?[<=]|\bt-test",
    "interval": r"(?:9\d ?% )?(?:(?:confidence|credible|bootstrap\w*) intervals?|\bCIs?\b|\bintervals?)",
    "spread": r"standard (?:deviation|error)s?|\b(?:SD|std|SEM?)\b|varia(?:nce|bility|tion)|\bspread"
    r"|uncertaint\w+|error bars?|deviations?|\bstab(?:le|ility)",
    "relative": r"\brelative(?:ly)?\b(?! to)|\bper ?cent(?:age)?\b(?! points)|\bin %",
    "ratio": r"how many times|speed-?up|\bfactor of|what factor|fold[- ]change",
    "rank": r"\b(?:which|best|worst|highest|lowest|fastest|slowest|rank\w*|each|every|all)\b",
    "median": r"\bmedians?\b",
    "size": r"sample sizes?|(?:how many|number of) (?:seeds|runs|folds|replicates|participants|patients)",
}
# Statistics that no mean or difference stands in for.
_STATISTICS = re.compile(
    r"(?i)effect sizes?|cohen'?s d|(?:odds|hazard|risk) ratios?|relative risk|statistical power"
    r"|number needed to treat|confusion matrix|bayes factor|(?:\w+ )?importance(?: rankings?)?"
    r"|(?:\w+ )?correlations?|(?:[GCT]PU|core|node)[- ](?:hours?|days?|time)|carbon footprint"
)
_ASKING = stems(
    """report give state show compare comparison quantify include say tell provide present list add
    estimate summarize describe discuss mention find finding determine know see want like need
    please paper result section main key overall primary secondary headline table figure plot mean
    average value number difference differ gain gap margin improvement improve change effect affect
    help hurt better worse beat outperform higher lower larger smaller large big small increase
    decrease reduce reduction drop perform performance achieve reach get work hold matter depend
    vary trend method model approach condition variant group arm setting seed run fold proposed
    measure measured obtain observe final total absolute point real two three four five many
    less least make go grow rise fall claim exceed versus relative together respective trade
    study experiment data outcome test exact cover answer question lose win advantage"""
)
_QUALIFIERS = stems(
    """train test validation inference external held holdout class subgroup peak gpu cpu worst top
    macro micro unseen domain distribution adversarial prediction tail follow"""
)
_IMPLIED = (
    (r"fast(?:er|est)?|slow(?:er|est)?|speed\w*|how long|quick\w*", "time latency throughput"),
)
_STATISTIC_WORDS = stems("mean average median score value")


@dataclass(frozen=True, slots=True, eq=False)
class Request:
    """One thing that the brief asks for. `missing` names each part that no file holds."""

    note: Note
    series: tuple[Series, ...]
    levels: tuple[Mention[str], ...]
    wants: frozenset[str]
    missing: tuple[str, ...] = ()
    rivals: tuple[Series, ...] = ()  # other series that fit the words just as well


def read_requests(brief: Brief, study: Study) -> list[Request]:
    """The findings asked for, or failing those the study's main quantities."""
    requests: list[Request] = []
    opening = next(iter(brief.of("question")), None)
    for note in brief.of("ask", "question"):
        if note is not opening:
            requests.append(_request(note, brief, study, requests[-1] if requests else None))
    main = opening or (brief.of("title", "background") or brief.notes)[0]
    asked = _request(main, brief, study, None, lenient=True)
    covered = {series.metric for request in requests for series in request.series}
    if not covered:
        found = asked.series or _main_series(brief, study, asked.levels)
        requests.insert(0, replace(asked, series=found))
    elif opening:
        more = tuple(series for series in asked.series if series.metric not in covered)
        requests.insert(
            0, replace(asked, series=more, missing=asked.missing * (not brief.of("ask")))
        )
    return requests


def level_mentions(text: str, study: Study, brief: Brief) -> list[Mention[str]]:
    """The conditions that `text` names, by their labels or by the brief's words for them."""
    labels = {
        (dimension, level)
        for series in study.series
        for dimension, levels in series.dimensions.items()
        for level in levels[:200]
    }
    spellings: dict[str, list[str]] = {}
    said = brief.said()
    for dimension, level in sorted(labels):
        known = spellings.setdefault(level, [])
        known += study.spellings(dimension, level)
        if not names.is_number(level):
            known += glosses(level, said)
        elif 0 < float(level) < 1 and f"{float(level) * 100:g}%" in text.replace(" %", "%"):
            known.append(f"{float(level) * 100:g}")
    return find_mentions(text, spellings)


def glosses(label: str, said: str) -> list[str]:
    """What the brief calls a label: `run_1 (warm start)`, `run_1 is the warm start`, or the reverse."""
    if label.split("_")[0].lower() not in said.lower():
        return []
    name = r"(?<![\w-])" + r"[_ ]".join(map(re.escape, re.split(r"[_ ]", label))) + r"(?![\w-])"
    gloss = r"(?:the |an? |our )?((?:[\w-]+ ){0,5}?[\w-]+)"
    after = (
        rf"{name}(?: \(|: | = | is | stands for | denotes ){gloss}(?=[).,;]| and | with | in |$)"
    )
    found = re.findall(after, said, re.IGNORECASE)
    for phrase in re.findall(rf"((?:[\w-]+ ){{1,4}})\({name}\)", said, re.IGNORECASE):
        words = phrase.split()
        start = max(
            (at + 1 for at, w in enumerate(words) if w.lower() in FUNCTION_WORDS), default=0
        )
        found.append(" ".join(words[start:]))
    return [phrase for phrase in found if terms(phrase)]


def asked_series(text: str, study: Study, brief: Brief) -> dict[Series, frozenset[str]]:
    """Each series whose quantity `text` names, with the terms of `text` that name it."""
    words = [word[0].lower() for word in TOKEN.finditer(text)]
    fits = {}
    for metric in {series.metric for series in study.series if not names.is_test(series.metric)}:
        spellings = [study.metric_name(metric), *glosses(metric, brief.said())]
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
    for pattern, meant in _IMPLIED:
        if (said := re.search(rf"(?i)\b(?:{pattern})\b", text)) and not any(
            used & stems(meant) for used in best.values()
        ):
            stage = terms(text) & _QUALIFIERS
            timed = (m for m in sorted(fits) if terms(m) & stems(meant))
            fitting = [
                m for m in timed if not stage or terms(m) & stage or not terms(m) & _QUALIFIERS
            ]
            best |= dict.fromkeys(fitting, terms(said[0]))
    return {series: best[series.metric] for series in study.series if series.metric in best}


def _fit(name: str, words: list[str]) -> tuple[frozenset[str], float]:
    """The terms of `words` that spell the quantity `name`, and the share of it that they spell."""
    wanted = (terms(name) - _STATISTIC_WORDS) or terms(name)
    if not wanted:
        return frozenset(), 0.0
    spelled = [stem(word) for word in words]
    found: dict[str, set[str]] = {}
    for term in wanted:
        for at, word in enumerate(words):
            run = words[at : at + len(term)]
            clipped = len(term) >= 4 and word.startswith(term) and term not in names.QUANTITIES
            if spelled[at] == term or clipped:
                found.setdefault(term, set()).add(spelled[at])
            elif (
                len(term) > 2 and term == "".join(w[0] for w in run) and not FUNCTION_WORDS & {*run}
            ):
                found.setdefault(term, set()).update(map(stem, run))
    used = frozenset(term for each in found.values() for term in each)
    share = len(found) / len(wanted)
    if share < 1:
        heads = (wanted & names.QUANTITIES) - stems(
            "change level"
        ) or wanted - _QUALIFIERS - _ASKING
        if not heads & set(found):
            return frozenset(), 0.0
        at = min(
            at
            for at, word in enumerate(spelled)
            if word in used - _QUALIFIERS - _ASKING or word in heads
        )
        before = spelled[at - 1] if at and words[at - 1] not in FUNCTION_WORDS else ""
        stage = before in _QUALIFIERS and bool(wanted & _QUALIFIERS)
        other_kind = bool(before) and before not in _ASKING and used <= names.BROAD
        if before not in wanted and (stage or other_kind):
            return frozenset(), 0.0
    return used, share


def _request(
    note: Note, brief: Brief, study: Study, previous: Request | None, *, lenient: bool = False
) -> Request:
    levels = level_mentions(note.text, study, brief)
    text = blank(note.text, levels)
    wants = frozenset(want for want, pattern in _WANTS.items() if re.search(pattern, text, re.I))
    if re.search(
        r"(?i)(?:interval|CI)s? (?:of|for|on|around) (?:the|that|this) (?:\w+ )?(?:diff|gain|gap|improv)",
        text,
    ):
        wants |= {"interval of a difference"}
    rest = re.sub("|".join(_WANTS.values()), lambda m: "§" * len(m[0]), text, flags=re.IGNORECASE)
    kinds = {d: [names.metric_name(d)] for s in study.series for d in s.dimensions if d[0] != "#"}
    rest = blank(rest, find_mentions(rest, kinds))
    held = {term for series in study.series for term in terms(series.metric)}
    statistics = [m for m in _STATISTICS.finditer(rest) if not terms(m[0]) - _ASKING <= held]
    rest = blank(rest, [Mention("", *match.span()) for match in statistics])
    found = asked_series(rest, study, brief)
    chosen, rivals = _choose(found, levels, note.text, brief)
    used = frozenset(term for each in found.values() for term in each)
    known = _vocabulary(study) | _ASKING
    context = terms(" ".join(n.text for n in brief.notes if n.role != "ask" and n is not note))
    missing = [_trimmed(match[0]) for match in statistics]
    missing += _absent_quantities(rest, used, context, bool(chosen), lenient)
    strange = terms(rest) - used - known - {term for term in terms(rest) if term[0].isdigit()}
    if chosen and not lenient:
        metric = study.metric_name(chosen[0].metric)
        missing += _absent_settings(note.text, rest, metric, known | used | context, known | used)
    elif not chosen and not missing and not lenient:
        compares = bool(levels or wants or re.search(r"(?i)compar|better|effect|help|hurt", text))
        if strange - context or (strange and not compares):
            missing.append(topic(note.text))
        elif previous and previous.series and wants - {"rank"}:
            chosen, levels = previous.series[:1], levels or list(previous.levels)
        else:
            chosen = _main_series(brief, study, levels)[:1]
    if not chosen and not missing and not lenient:
        missing.append(topic(note.text))
    return Request(note, chosen, tuple(levels), wants, tuple(dict.fromkeys(missing)), rivals)


def topic(asked: str) -> str:
    """A request as the name of what it asks for. Its numbers are left out: nothing backs them."""
    text = re.sub(
        r"(?i)^(?:please |also )*(?:report|give|state|show|include|provide|say) (?:that )?",
        "",
        asked,
    )
    text = re.sub(r"(?<![\w.-])\d[\d,]*(?:\.\d+)?\s?%?(?![\w-]| ?(?:CI|conf))", "… ", text)
    text = uncapitalised(" ".join(text.rstrip(".").split()))
    return f"an answer to “{text}”" if text.endswith("?") else text


def _trimmed(phrase: str) -> str:
    words = phrase.split()
    while len(words) > 1 and (
        words[0].lower() in FUNCTION_WORDS or stem(words[0]) in _ASKING - stems("effect number")
    ):
        words.pop(0)
    return uncapitalised(" ".join(words))


def _absent_quantities(
    text: str, used: frozenset[str], context: frozenset[str], any_found: bool, lenient: bool
) -> Iterator[str]:
    """Noun phrases that name a quantity, or are listed beside one, and that no series matched."""
    joints = "|".join(FUNCTION_WORDS - {"s", "per"})
    phrases = re.finditer(rf"(?i)(?:(?!(?:{joints})(?![\w-]))(?<![\w-])[^\W\d_][\w-]* ?)+", text)
    for phrase in phrases:
        own = terms(phrase[0])
        quantities = (own & names.QUANTITIES) - _ASKING - used
        if own & used and (quantities <= names.BROAD or not quantities):
            continue
        lead = text[: phrase.start()]
        if (
            re.search(r"(?i)\b(?:at|under|with|across|as|over|per)(?: the| an?| §+)? $", lead)
            and any_found
        ):
            continue  # a circumstance of what is asked for
        listed = re.search(r"(?i)(?:,|\band|as well as)(?: the| its| their)? $", lead) and any_found
        closed = re.match(r"(?i)\s*(?:[,.;?(]|$|and\b|of\b|for\b)", text[phrase.end() :])
        after_level = re.search(r"§\W*(?:and|,)(?: the)? $", lead) and not re.search(",", lead[-8:])
        stranger = listed and closed and not after_level and own - _ASKING - used and not lenient
        if lenient and stem(phrase[0].split()[-1]) not in quantities - stems("loss error"):
            continue
        if quantities or (stranger and not own <= context | _ASKING):
            yield _trimmed(phrase[0])


def _absent_settings(
    original: str, text: str, metric: str, described: frozenset[str], recorded: frozenset[str]
) -> Iterator[str]:
    """ "Accuracy on the external cohort", when nothing is known of such a cohort."""
    words = r"((?:(?!and |or |with |for |of |to |in |on |at |is |was |than )[\w-]+ ?){1,4})"
    for match in re.finditer(
        rf"(?i)\b(on|for|in|among|by|per|at|under) (?:the |an? |§+ )?{words}", text
    ):
        own = {term for term in terms(match[2]) if not term[0].isdigit()}
        if own - described or (own & _QUALIFIERS) - recorded - stems("test held"):
            yield f"{metric} {original[match.start() : match.end()].strip()}"
    for match in re.finditer(
        rf"\b(?:than|versus|vs\.?|against|§ and|§,) (?:the |an? )?{words}", text
    ):
        if (
            re.match(r"[A-Z]", match[1])
            and terms(match[1].split()[0]) - recorded - names.QUANTITIES
        ):
            yield f"{metric} of {match[1].strip()}"
    for match in re.finditer(r"(?i)\b(?:per|top|worst|out-of|cross)-\w+ (\w+)", text):
        if stem(match[1]) in terms(metric) and terms(match[0]) - recorded:
            yield match[0]


def _vocabulary(study: Study) -> frozenset[str]:
    labels = (
        text
        for series in study.series
        for text in (
            series.metric,
            *series.files[:1],
            *series.dimensions,
            *dict(series.scope).values(),
        )
    )
    return frozenset(term for text in set(labels) for term in terms(text))


def _merit(
    series: Series, levels: Iterable[Mention[str]], text: str, brief: Brief
) -> tuple[int, ...]:
    own = {level for each in series.dimensions.values() for level in each}
    own |= {level for _, level in series.scope}
    kinds = [terms(dimension) for dimension in series.dimensions if dimension[0] != "#"]
    file = series.files[0].rpartition("/")[2]
    derived = terms(file) & (stems("rank ranking diff delta old backup pilot") - terms(text))
    return (
        len(own & {mention.key for mention in levels}),
        file in text,
        -len(derived),
        sum(1 if kind <= terms(text) else -1 for kind in kinds)
        if len(kinds) > 1
        else sum(kind <= terms(text) for kind in kinds),
        bool(series.dimensions),
        len(terms(file) & terms(text)),
        file in brief.said(),
        not terms(series.metric) & (stems("train cv validation") - terms(text)),
        series.measures[0].count > 1,
    )


def _choose(
    found: dict[Series, frozenset[str]], levels: Sequence[Mention[str]], text: str, brief: Brief
) -> tuple[tuple[Series, ...], tuple[Series, ...]]:
    """The best series for each quantity that was named, and those that came close."""
    order = [stem(word) for word in TOKEN.findall(text)]
    chosen, rivals = [], []
    for used in sorted(
        set(found.values()),
        key=lambda used: (
            min((order.index(t) for t in used if t in order), default=0),
            sorted(used),
        ),
    ):
        merits = {s: _merit(s, levels, text, brief) for s in found if found[s] == used}
        best = max(merits, key=merits.__getitem__)
        chosen.append(best)
        rivals += [s for s in merits if s is not best and merits[s] == merits[best]]
    return tuple(chosen), tuple(rivals)


def _main_series(brief: Brief, study: Study, levels: Sequence[Mention[str]]) -> tuple[Series, ...]:
    """Up to three quantities of the table that the brief has most to say about."""
    said = brief.said()
    everywhere = [*levels] or level_mentions(said, study, brief)
    named = asked_series(said, study, brief)
    usable = [series for series in study.series if not names.is_test(series.metric)]
    usable.sort(
        reverse=True,
        key=lambda series: (
            _merit(series, everywhere, said, brief)[0],
            series in named,
            bool(series.dimensions),
            names.is_quantity(series.metric),
            *_merit(series, everywhere, said, brief)[1:],
        ),
    )
    return tuple(series for series in usable if series.block == usable[0].block)[:3]
