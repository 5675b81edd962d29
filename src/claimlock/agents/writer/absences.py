"""Names what a request asks for and no result file holds, in the request's own words."""

import re
from collections.abc import Iterator

from claimlock.agents.writer import names
from claimlock.agents.writer.vocabulary import ASKING, QUALIFIERS
from claimlock.agents.writer.words import FUNCTION_WORDS, stem, stems, terms, uncapitalised

# Statistics that no mean or difference stands in for.
STATISTICS = re.compile(
    r"(?i)effect sizes?(?: \(cohen['’]?s d\))?|cohen['’]?s d"
    r"|(?:odds|hazard|risk) ratios?(?: (?:of|for) (?![^,.;?(]*\b(?:and|with)\b)[^,.;?(]+)?"
    r"|relative risk|statistical power"
    r"|number needed to treat|confusion matrix|bayes factor|(?:\w+[ -])?importances?(?: rankings?)?"
    r"|(?:\w+ )?correlations?(?: coefficients?)?(?: (?:between|of) [^,.;?(]+)?|carbon footprint"
    r"|interactions? between [^,.;?(]+"
    r"|[^,.;?(]+ correlate[sd]?\b[^,.;?(]*"
    r"|(?:[GCT]PU|core|node)[- ](?:hours?|days?)"
)
# "Steps to reach 80% accuracy" is about steps, and states no accuracy.
UNTIL = re.compile(
    r"(?i)\b(steps|epochs|episodes|iterations|rounds|samples|time|days)(?: needed| taken)?"
    r"( to (?:reach|hit|achieve|exceed)\b(?:[^,.;?(]|\.\d)*?)(?= for |[,;?(]|\.(?!\d)|$)"
)
PER = re.compile(r"(?i)\b(cost|price|energy|revenue) per (?:(?!(?:and|for|of|in)\b)[\w-]+ ?)+")
_JOINT = "|".join(sorted(FUNCTION_WORDS - {"s", "per"}))
_WORD = rf"(?!(?:{_JOINT})(?![\w-]))(?<![\w-])[^\W\d_][\w-]*"
_PHRASE = re.compile(rf"(?i){_WORD}(?: {_WORD})*")
_NAME = rf"((?:(?!(?:{_JOINT}) )[\w-]+ ?){{1,4}})"


def absent_quantities(text: str, used: frozenset[str], *, only_sure: bool) -> Iterator[str]:
    """Phrases that name a quantity, or are listed beside one, and that no series matched.

    `used` are the terms that did match. Conditions are struck out of `text` with `§`.
    """
    phrases = list(_PHRASE.finditer(text))
    in_a_list = bool(used) or any(terms(phrase[0]) & names.QUANTITIES for phrase in phrases)
    for phrase in phrases:
        own, lead, rest = terms(phrase[0]), text[: phrase.start()], text[phrase.end() :]
        quantities = (own & names.QUANTITIES) - ASKING - used
        is_verb = re.match(r"(?i)[a-z]{3,}ed (?:high|low|better|worse|more|less)", phrase[0])
        if (own & used or is_verb) and quantities <= names.BROAD:
            continue
        circumstance = r"(?i)\b(?:at|under|across|(?<!well )as|over|per)(?: the| an?| §+)? $"
        if used and re.search(circumstance, lead):
            continue
        if only_sure and stem(phrase[0].split()[-1]) not in quantities - stems("loss error"):
            continue
        listed = re.search(r"(?i)(?:^|,|\band|as well as|\bplus)(?: the| its| their)? ?$", lead)
        listed = listed or (
            re.match(",| and ", rest) if stem(phrase[0].split()[0]) in ASKING else None
        )
        closed = re.match(r"(?i)\s*(?:[,.;?(]|$|(?:and|of|for|on|by)\b)", rest)
        is_condition = re.search(r"§ and(?: the)? $", lead)
        stranger = in_a_list and listed and closed and not is_condition and own - ASKING - used
        if quantities or stranger:
            of = re.match(rf"(?i) of {_WORD}(?=\s*(?:[,.;?]|$|and\b))", rest)
            yield trimmed(phrase[0] + (of[0] if of else ""))


def absent_settings(
    asked: str, text: str, metric: str, described: frozenset[str], recorded: frozenset[str]
) -> Iterator[str]:
    """Such as accuracy on an external cohort, where nothing is known of that cohort.

    `recorded` are the terms of the result files; `described` adds those of the rest of the brief.
    """
    place = rf"(?i)\b(?:on|for|in|among|by|per|at|under) (?:the |an? |§+ )?{_NAME}"
    for match in re.finditer(place, text):
        own = {term for term in terms(match[1]) if not term[0].isdigit()}
        if own - described or (own & QUALIFIERS) - recorded - stems("test held"):
            yield f"{metric} {asked[match.start() : match.end()].strip()}"
    rival = rf"(?:\b(?:than|versus|vs\.?|against|with)|§ and|§,) (?:the |an? )?(?=[A-Z]){_NAME}"
    for match in re.finditer(rival, text):
        if terms(match[1].split()[0]) - recorded - names.QUANTITIES:
            yield f"{metric} of {match[1].strip()}"
    for match in re.finditer(r"(?i)\b(?:per|top|worst|out-of|cross)-\w+ (\w+)", text):
        if stem(match[1]) in terms(metric) and terms(match[0]) - recorded:
            yield match[0]


def topic(asked: str) -> str:
    """A request as the name of what it asks for. Its results are left out: nothing backs them."""
    verb = r"(?i)^(?:please |also )*(?:report|give|state|show|include|provide|say) (?:that |the )?"
    number = r"(?<![\w.,-])(?<!per )(?<!\bat )(?!\d+-[a-z])"
    number += r"(?!9[059] ?% (?:CI|conf))\d[\d,]*(?:\.\d+)?(?: ?%)?"
    text = re.sub(number, "…", re.sub(verb, "", asked))
    text = re.sub(
        r"(?i)^we ask(?:ed)? |,? (?:too|as well)$", "", " ".join(text.rstrip(".").split())
    )
    return f"an answer to “{text}”" if text.endswith("?") else uncapitalised(text)


def trimmed(phrase: str) -> str:
    words = phrase.split()
    idle = ASKING - stems("effect number relative total")
    while len(words) > 1 and (words[0].lower() in FUNCTION_WORDS or stem(words[0]) in idle):
        words.pop(0)
    return uncapitalised(" ".join(words))
