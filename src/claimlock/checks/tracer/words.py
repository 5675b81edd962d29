"""Cuts prose and evidence labels into comparable words."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

_WORD = re.compile(
    r"""(?<![A-Za-z])pH(?![a-z])|10\^-?\d{1,2}(?!\d)
    |\d\d(?:\.\d)?th[ -]percentile|\b[Nn]o\.(?=\ ?\(|\ of)
    |(?P<number>[1-9]\d{0,2}(?:,\d{3}(?!\d))+|\d{1,30}(?:\.\d{1,30})?(?:[eE][-+]?\d{1,2}\b)?)
       (?:\ (?P<times>thousand|million|billion)\b|(?P<short>[kKM])(?![A-Za-z]))?
    |(?<![A-Za-z])[A-Za-z](?:\^?\d{1,2}(?![\d.]\d)|²)
    |[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|%""",
    re.VERBOSE,
)
_TIMES = {"thousand": 1e3, "k": 1e3, "K": 1e3, "million": 1e6, "M": 1e6, "billion": 1e9}
_GREEK = dict(
    zip(
        "αβγδΔεηθκλμρστχω%",
        "alpha beta gamma delta delta epsilon eta theta kappa lambda mu rho sigma tau chi omega"
        " percent".split(),
        strict=True,
    )
)

FUNCTION_WORDS = frozenset(
    "a an the of in on at to for by with from and or vs versus per as is are was were be"
    " been it its"
    " this that these those we than which has have had".split()
)


NUMBER_WORDS = {
    word: str(count)
    for words in (
        "two three four five six seven eight nine ten",
        "second third fourth fifth sixth seventh eighth ninth tenth",
    )
    for count, word in enumerate(words.split(), 2)
} | {"first": "1", "single": "1"}

PARTICLES = frozenset(("in", "on", "with"))  # these tell `in_sample` from `out_sample`


class Word(NamedTuple):
    stem: str
    raw: str
    start: int
    end: int

    @property
    def is_number(self) -> bool:
        return self.raw[0].isdigit()


@lru_cache(maxsize=8192)
def split_words(text: str) -> tuple[Word, ...]:
    """`valAcc_top5` is four words. Equal numbers have one stem however they are spelled."""
    return tuple(Word(_stem_of(match), match[0], *match.span()) for match in _WORD.finditer(text))


def _stem_of(match: re.Match[str]) -> str:
    if digits := match["number"]:
        times = _TIMES.get(match["times"] or match["short"], 1.0)
        return f"{float(digits.replace(',', '')) * times:.12g}"
    if match[0].endswith("percentile"):
        return f"p{match[0][:2]}"
    if match[0].lower() == "no.":
        return "n"
    if match[0].startswith("10^"):
        return f"{10.0 ** int(match[0][3:]):.12g}"
    return stem(match[0][:2] if re.fullmatch(r"[A-Z]{2}s", match[0]) else match[0])


@cache
def stem(word: str) -> str:
    """A rough stem. Labels are terse, so a full stemmer would join words that differ."""
    word = _GREEK.get(word) or word.lower().replace("^", "").replace("²", "2")
    word = re.sub(r"(?<=...)(?:ies$|ied$)", "y", word)
    word = re.sub(r"(?<=..[^sui])s$", "", word)
    word = re.sub(r"(?<=....)(?:ing|(?<!e)ed)$", "", word)
    return re.sub(r"(?<=....)e$", "", word).replace("iz", "is")


def stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in text.split())


# Words that papers and result files in any field use for the same thing.
_SYNONYMS = (
    "our ours proposed",
    "accuracy accurate acc",
    "time runtime duration elapsed latency seconds",
    "size storage stored bytes",
    "memory ram mem rss",
    "reward return rew",
    "n num number count",
    "obs nobs observations",
    "percent percentage pct fraction frac share proportion",
    "diff difference delta",
    "coef coefficient beta estimate odds hazard effect",
    "d cohen",
    "median p50",
    "throughput tput ops qps operations",
    "correlation correlated cor corr r rho",
    "val valid validation dev",
    "auc auroc",
    "f1 fscore",
    "perplexity ppl",
    "parameters params",
    "error err",
    "male men m",
    "female women f",
    "control ctrl",
    "treatment treated",
    "weight wt",
    "frequency freq",
    "probability prob",
    "standard std",
    "without wo no non",
    "intercept constant",
    "r2 explained",
    "baseline bl",
    "before pre",
    "after post",
    "age aged old",
    "adjusted adj",
    "unadjusted unadj crude",
    "uncertainty unc sigma",
    "death died dead mortality",
    "year yr yrs",
    "hour hrs",
)


@cache
def synonyms() -> dict[str, frozenset[str]]:
    return {word: stems(group) for group in _SYNONYMS for word in stems(group)}
