"""What a label of the evidence says about its values: which statistic, and of what."""

import re
from enum import IntEnum
from functools import cache

from claimlock.checks.tracer.words import FUNCTION_WORDS, PARTICLES, split_words, stem, stems
from claimlock.core.units import unit_in_name


class Stat(IntEnum):
    PLAIN = 0
    MEAN = 1
    MEDIAN = 2
    SUM = 3
    MIN = 4
    MAX = 5
    SD = 6
    SE = 7
    Q1 = 8
    Q3 = 9
    LOW = 10
    HIGH = 11
    BOTTOM = 12  # the 2.5th percentile, of posterior draws or bootstrap samples
    TOP = 13
    MARGIN = 14  # half the width of a confidence interval
    COUNT = 15
    SHARE = 16
    P = 17
    FREEDOM = 18
    CHANGE = 19  # a difference or ratio that the file already holds


_STAT_WORDS = {
    word: stat
    for stat, spellings in {
        Stat.MEAN: "mean avg average",
        Stat.MEDIAN: "median",
        Stat.MIN: "min minimum",
        Stat.MAX: "max maximum",
        Stat.SD: "sd std stdev stddev deviation",
        Stat.SE: "se sem stderr",
        Stat.Q1: "q1 q25 p25",
        Stat.Q3: "q3 q75 p75",
        Stat.LOW: "lo lower lwr lb lcl lci",
        Stat.HIGH: "hi upper upr ub ucl uci",
        Stat.MARGIN: "moe",
        Stat.FREEDOM: "df dof ddof",
        Stat.P: "p pval pvalue padj pr fdr",
    }.items()
    for word in stems(spellings)
}
_CHANGE_WORDS = stems("diff difference delta change gain improvement reduction speedup increase")
_EMPTY_WORDS = stems(
    "value val x y result data output summary stat statistic metric final overall csv json tsv info"
    " ci conf interval column unnamed"
) - {"val"}
_SIDES = stems("lo hi lower upper plus minus")
_SPLITS = stems("test train val valid abs rel top1 top5 mean generalization calibration")
# Symbols of test statistics and effect sizes, with the words of the labels that hold them.
_SYMBOLS = {
    "t": stems("t tstat tvalue"),
    "F": stems("f fstat fvalue"),
    "z": stems("z zstat zvalue"),
    "d": stems("d cohen effect es smd"),
    "r": stems("r cor corr correlation pearson spearman rho"),
}
_FUNCTION_STEMS = frozenset(map(stem, FUNCTION_WORDS))
_REPLICATE = re.compile(
    r"(?i)(random[ _]?)?(seed|fold|rep(licate|eat|etition)?|draw|trial|split|run)s?"
    r"[ _=.-]?(id|no|\d+)?"
)
_SUPERSEDED = re.compile(
    r"(?i)(?<![a-z])(?:old|bak|backup|obsolete|deprecated|outdated|superseded|scratch|tmp|unused"
    r"|prelim(?:inary)?)(?![a-z])"
)
_KEPT = re.compile(
    r"(?i)(?:is[_ ]?)?(?:(?P<kept>incl(?:uded?)?|keep|valid|usable|eligible|completed?|converged)"
    r"|excl(?:uded?|usion)?|outlier|drop(?:ped|out)|discard(?:ed)?|failed)"
)
_PROGRESS = re.compile(r"(?i)(?:\w*[_/ ])?(?:epochs?|(?:time)?steps?|iter(?:ation)?s?|episodes?)")
_DIMENSIONS = {
    "s": stems("time runtime lat latency duration elapsed seconds wall age"),
    "B": stems("bytes memory mem ram storage"),
    "count": stems("n num count number"),
    "size": stems("size"),
    "rate": stems("per throughput qps fps"),
    "money": stems("price cost revenue"),
}
_LOWER_IS_BETTER = stems(
    "error err loss time runtime lat latency duration cost rmse mse mae mape rms"
    " perplexity ppl wer cer"
    " fid divergence kl regret memory mortality ece brier nll aic bic"
)
_HIGHER_IS_BETTER = stems(
    "accuracy acc f1 auc auroc auprc precision recall bleu rouge throughput reward speedup iou dice"
    " psnr ssim r2 ndcg mrr sensitivity specificity success survival yield efficiency"
)


@cache
def read_label(label: str) -> tuple[Stat, tuple[str, ...]]:
    """The statistic that a label declares, and the stems that are left to name it."""
    words = [word.stem for word in split_words(_in_plain_words(label))]
    if (unit := unit_in_name(label)) and len(words) > 1:
        spellings = f"{unit.symbol} {unit.symbol.lower()}"  # `MiB` is two words, and `mib` one
        symbols = {word.stem for word in split_words(spellings)} | {"pct", "percentag", "us"}
        words = [word for word in words if word not in symbols] or words
    # Inside a name these are no ends of an interval: `test_hi_f1` is about Hindi.
    inner = {"hi", "lo"}.intersection(words[1:-1]) if not {"ci", "95"} & {*words} else set()
    declared = [_STAT_WORDS[word] for word in words if word in _STAT_WORDS and word not in inner]
    if len(words) > 1 and words[-1] in ("low", "high"):
        declared.append(Stat.LOW if words.pop() == "low" else Stat.HIGH)
    if re.search(r"(?i)\b(std|standard)[ ._]*err", label):
        declared, words = [Stat.SE], [word for word in words if not word.startswith("err")]
    if (
        len(words) > 1
        and words[-1] in ("err", "unc")
        and not declared
        and label[-4] == "_"
        and not _SPLITS.intersection(words)
    ):
        declared, words = [Stat.SE], words[:-1]
    if is_one_sided(label):
        declared, words = [Stat.SE], [w for w in words if w not in {"err", "unc", *_SIDES}]
    if "ci" in words[-2:] and not declared and (words[-1] == "ci" or words[-1] == "95"):
        declared.append(Stat.MARGIN)
    stat = max(declared, default=Stat.PLAIN)
    if stat <= Stat.MEDIAN and _CHANGE_WORDS.intersection(words):
        stat = Stat.CHANGE
    left = [
        word for word in words if word in inner or not (word in _STAT_WORDS or word in _EMPTY_WORDS)
    ]
    if declared:
        left = [word for word in left if word not in ("95", "standard")]
    # `A` in `site A` is a name, though it is spelled like an article.
    capitals = {word.stem for word in split_words(label) if word.raw.isupper()}
    capitals |= PARTICLES.intersection(left[:1]) if len(left) == 2 else set()
    content = [word for word in left if word not in _FUNCTION_STEMS or word in capitals]
    telling = any(len(word) > 1 for word in content) or "per" not in left  # `per_b` is a period
    return stat, tuple(dict.fromkeys((telling and content) or left))


@cache
def is_one_sided(label: str) -> bool:
    """Whether it is half of an uncertainty that is not symmetric, as `err_lo` is."""
    words = {word.stem for word in split_words(label)}
    return bool(words & {"err", "unc"} and words & _SIDES and not words & _SPLITS)


def _in_plain_words(label: str) -> str:
    """As statistics programs call the intercept and R²."""
    squared = re.sub(r"(?i)(?<![a-z])r[ ._-]?sq(?:uared?)?(?![a-z])", "r2", label)
    return "intercept" if label == "_cons" else squared


def is_measure_word(word: str) -> bool:
    return word in _LOWER_IS_BETTER or word in _HIGHER_IS_BETTER


@cache
def fits_symbol(label: str, symbol: str) -> bool:
    """Whether a measure can be what `d = …` or `M = …` gives."""
    words = read_label(label)[1]
    if symbol in _SYMBOLS:
        return not words or not _SYMBOLS[symbol].isdisjoint(words) or stem("estimate") in words
    return (
        symbol != "M"
        or len(words) != 1
        or not any(words[0] in known for known in _SYMBOLS.values())
    )


def is_correlation(label: str) -> bool:
    return not (_SYMBOLS["r"] - {"r"}).isdisjoint(read_label(label)[1])


@cache
def is_control(label: str) -> bool:
    """Whether a condition is the one that others are usually set against."""
    return bool(
        re.search(
            (
                r"(?i)(?:^|[_\W])(?:base(?:line)?|control|ctrl|placebo|sham|ref(?:erence)?"
                r"|none|default|vanilla|wt)(?:$|[_\W])"
            ),
            label,
        )
    )


@cache
def is_replicate(label: str) -> bool:
    """Whether a column or a folder's name counts repeats of one experiment."""
    return _REPLICATE.fullmatch(label) is not None


def is_superseded(path: str) -> bool:
    """Whether a file's path says that it was set aside."""
    return _SUPERSEDED.search(path) is not None


def kept_flag(column: str) -> bool | None:
    """The value that rows in the analysis have in a column of flags; None for any other column."""
    found = _KEPT.fullmatch(column)
    return None if found is None else bool(found["kept"])


def is_progress(column: str) -> bool:
    """Whether a column counts the steps of a run, of which papers report the last."""
    return _PROGRESS.fullmatch(column) is not None


@cache
def hinted_dimension(label: str) -> str:
    lowered = label.lower()
    words = {word.stem for word in split_words(label)} | {"time" if "time" in lowered else ""}
    if re.fullmatch(r"(?:.+ )?[tzF](?:[ ._-]?(?:stat(?:istic)?|val(?:ue)?))?", label):
        return "statistic"
    found = [name for name, hints in _DIMENSIONS.items() if words & hints]
    return "rate" if "rate" in found else next(iter(found), "")


@cache
def polarity(label: str) -> int:
    """1 if more of this is better, -1 if less is, and 0 if its name does not tell."""
    words = {word.stem for word in split_words(label)}
    return bool(words & _HIGHER_IS_BETTER) - bool(words & _LOWER_IS_BETTER)
