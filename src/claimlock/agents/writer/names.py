"""What the name of a column, key or folder says about its role, and how a paper spells it."""

import re
from functools import cache
from typing import Literal

from claimlock.agents.writer.words import stems, terms, tokens
from claimlock.core.units import unit_in_name

Role = Literal["value", "sd", "se", "low", "high", "margin", "n", "events", "t", "df", "d"]

_HIGHER_IS_BETTER = stems(
    """accuracy auc auprc f1 precision recall sensitivity specificity bleu rouge meteor r2 reward
    throughput speedup efficiency iou miou dice psnr ssim ndcg mrr success survival mcc kappa"""
)
_LOWER_IS_BETTER = stems(
    """error loss rmse mse mae mape rms perplexity latency wer cer ece fid regret divergence
    mortality cost emission brier nll failure memory hd95 hausdorff"""
)
# These name a quantity only with the word before them: a training time is no inference time.
BROAD = stems(
    """time rate error score cost loss size count ratio index level change value length weight
    height mass share fraction percentage consumption usage use duration hour pressure"""
)
QUANTITIES = (
    _HIGHER_IS_BETTER
    | _LOWER_IS_BETTER
    | (BROAD - stems("use level value"))
    | stems(
        """energy power speed flop flops footprint yield concentration temperature strength density
        bias price revenue rating importance correlation coverage calibration incidence prevalence
        velocity capacity volume biomass bandwidth utilization overhead distance odds hazard
        fairness toxicity satisfaction adherence likelihood"""
    )
)
# A file with such a name holds something made from the results, or set aside.
DERIVED = stems("rank ranking diff delta old backup pilot")
_ROLES: tuple[tuple[Role, str], ...] = (
    ("se", r"se|sem|std ?errs?|std error|standard error"),
    ("sd", r"sd|stds?|std ?dev|stdev|standard deviation"),
    ("low", r"(?:95 )?(?:ci(?: ?95)? )?(?:low|lower|lo|lb)(?: ci| bound)?(?: ?95)?|lci|lcl"),
    ("high", r"(?:95 )?(?:ci(?: ?95)? )?(?:high|upper|hi|ub)(?: ci| bound)?(?: ?95)?|uci|ucl"),
    ("margin", r"(?:95 )?ci(?: ?95)?"),
    ("value", r"means?|avg|values?|estimate|^coef(?:ficient)?$"),
)
# What a table of tests records beside each p-value.
_OF_A_TEST: tuple[tuple[Role, str], ...] = (
    ("t", r"t(?: ?(?:stat\w*|value))?"),
    ("df", r"df|dof"),
    ("d", r"(?:effect size )?(?:cohen(?: ?s)? )?d"),
)
_REPLICATE = (
    r"seed|run|rep|replicate|replication|repeat|repetition|fold|trial|subject|participant|patient"
    r"|rater|sample|specimen|animal|plot|respondent|student|block|item|id"
    r"|mouse|rat|fish|bird|tree|plant|donor|individual|person|child|volunteer|user|household"
)
_REFERENCE = r"base ?line|base|control|ctrl|placebo|ref|reference|vanilla|standard|default|sham"
_SPELLED_OUT = {"acc": "accuracy", "err": "error", "val": "validation", "eval": "evaluation"}
_SPELLED_OUT |= {"ppl": "perplexity", "mem": "memory", "params": "parameters", "aucs": "AUC"}
_SPELLED_OUT |= {"meandiff": "mean difference", "diff": "difference"}
_CORRELATION = (
    r"(?i)\b(pearson|spearman|kendall)(?: (?:r|rho|tau|corr|correlation))?\b|\bcorr\b|(?-i:^r$)"
)
_AMOUNTS = "t|kg|g|mg|ug|ng|mmol|umol|ml|kwh|mah"
_OTHER_UNITS = {unit.lower(): unit for unit in "mmHg MPa GPa kPa bpm ppm dB USD EUR kcal".split()}
_OTHER_UNITS |= {"um": "µm", "hv": "HV", "fps": "fps", "qps": "qps", "mbps": "Mbps", "kops": "kops"}
_OTHER_UNITS |= {"mm2": "mm²", "mm3": "mm³", "cm2": "cm²", "cm3": "cm³"}
_CAPITALS = "auc auroc f1 r2 rmse mse mae mape rms kl bleu ece wer fid nll cpu gpu cv co2 psnr bmi"


def _spaced(name: str) -> str:
    return " ".join(tokens(name)).lower()


def is_quantity(name: str) -> bool:
    return bool(terms(name) & QUANTITIES) or bool(split_unit(name)[1])


def is_test(name: str) -> bool:
    """Whether a column or key holds p-values. Phosphorus, in `P (mg/kg)`, does not."""
    qualified = r"(?:test|wilcoxon|anova|whitney|permutation|adj|adjusted|holm|corrected) p$"
    pattern = rf"\bp ?val(?:ue)?s?\b|^p$|^p (?:vs|versus|adj\w*|holm|perm\w*)\b|^padj$|{qualified}"
    named = re.search(pattern, _spaced(name)) or (
        _spaced(name).endswith(" p") and is_quantity(name)
    )
    return bool(named)


def role_in_test(name: str) -> Role | None:
    return next(
        (role for role, pattern in _OF_A_TEST if re.fullmatch(pattern, _spaced(name))), None
    )


@cache
def split_role(name: str) -> tuple[str, Role]:
    """`acc_sd` is the sd of `acc`. A bare `mean` or `sd` leaves the quantity empty."""
    if is_test(name):
        return name, "value"
    if re.fullmatch(rf"n|count|(?:n|num) (?:{_REPLICATE})s", _spaced(name)):
        return "", "n"
    plain = re.sub(r"[_\s]+|(?<!\d)\.|\.(?!\d)", " ", name).strip()
    if averaged := re.fullmatch(r"(?i)(?:mean|avg) (.+ value)", plain):
        return averaged[1], "value"
    for role, pattern in _ROLES:
        # A heading that a sheet repeats, as it does `SD`, is read with a number after it.
        places = [rf"^(?:{pattern})(?:[ .]\(?\d\)?)?$", rf" \(?(?:{pattern})\)?$"]
        if role in ("sd", "se", "value"):
            places += [rf"^(?:{pattern}) ", rf" (?:{pattern})(?= \S+$)"]
        for place in places:
            if match := re.search(place, plain, re.IGNORECASE):
                return plain[: match.start()] + plain[match.end() :], role
    return plain, "value"


def is_replicate_name(name: str) -> bool:
    pattern = rf"(?:random |cv )?(?:{_REPLICATE})(?: (?:no|number|idx|index))?|.* (?:id|seed)"
    return re.fullmatch(pattern, _spaced(name)) is not None


def is_replicate_label(label: str) -> bool:
    """`seed_3` and `fold2`. A `run_1` is as often a condition, so it is not one."""
    return bool(re.fullmatch(r"(?i)(?:seed|fold|rep|replicate|repeat|trial)[ _=-]?\d+", label))


def is_setting(name: str) -> bool:
    settings = stems(
        """dose lr epoch step iteration year week day month k alpha beta lambda depth width layer
        thread worker batch window noise budget shot threshold sparsity"""
    )
    return bool(terms(name) & settings) or bool(re.match(r"(?:n|num) |size$", _spaced(name)))


def is_condition_name(name: str) -> bool:
    kinds = """method model arm group treatment condition variant algorithm system approach tool
        strategy policy optimizer scenario intervention config configuration"""
    return bool(terms(name) & stems(kinds))


def is_reference(level: str) -> bool:
    pattern = rf"(?:.* )?(?:{_REFERENCE})(?: .*)?|none|(?:no|without) .*|untreated|usual care"
    pattern += "|wild ?type|wt"
    return re.fullmatch(pattern, _spaced(level)) is not None


def is_proposal(level: str) -> bool:
    return bool(re.search(r"\b(?:ours?|proposed|treatment|treated|intervention)\b", _spaced(level)))


def is_number(level: str) -> bool:
    return re.fullmatch(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?", level) is not None


def better(metric: str) -> int:
    """1 if more is better, -1 if less is, and 0 where the name does not settle it."""
    words = terms(metric)
    if words & stems("reduction drop saving gain change decrease gap difference diff weight"):
        return 0
    timing = stems("train inference wall run fit cpu execution task completion response reaction")
    lower = bool(words & _LOWER_IS_BETTER) or (stems("time") <= words and bool(words & timing))
    return bool(words & _HIGHER_IS_BETTER) - lower


def in_millions(name: str) -> bool:
    """The `m` of `params_m` is no metre."""
    return bool(re.search(r"(?i)(?:param(?:eter)?s?|tokens|flops|steps)[_ ]\(?m\)?$", name))


@cache
def split_unit(name: str) -> tuple[str, str]:
    """`dose_mg_dl` is a dose in mg/dL."""
    if rate := re.search(
        rf"(?i)[_ ]({_AMOUNTS})[_ ](?:per[_ ])?(ha|dl|ml|l|kg|g|m2|m3|day)$", name
    ):
        return name[: rate.start()], f"{rate[1]}/{re.sub('l$', 'L', rate[2])}"
    if in_millions(name) or re.search(r"(?:coefficient|correlation) of ", name):
        return name, ""
    if re.search(r"(?i)(?:time|horizon|duration)[_ ]h$", name):
        return name[:-2], "h"
    if molar := re.search(r"[_ ]\(?([munµ]M)\)?$", name):
        return name[: molar.start()], molar[1].replace("u", "µ")
    if re.search(r"(?i)(?:weight|mass)[_ ]g$", name):
        return name[:-2], "g"
    if re.search(r"(?i)temp\w*[_ ](?:deg[_ ]?)?c$", name):
        return re.sub(r"(?i)[_ ](?:deg[_ ]?)?c$", "", name), "°C"
    if (last := re.search(r"[_ ]([^_ ]+)$", name)) and last[1].lower() in _OTHER_UNITS:
        return name[: last.start()], _OTHER_UNITS[last[1].lower()]
    if unit := unit_in_name(name):
        suffix = r"\s*[(\[][^()\[\]]+[)\]]\W*$|\s*%|[_\s.-]+[^_\s.-]+$"
        return re.sub(suffix, "", name, count=1), unit.symbol
    if typed := re.search(r"\s*[(\[]([^()\[\]\s]*[°%/µμ][^()\[\]\s]*)[)\]]$", name):
        return name[: typed.start()], typed[1]
    return name, ""


@cache
def metric_name(metric: str) -> str:
    """`val_acc` as "validation accuracy". A unit is printed with the value instead."""
    metric = re.sub(r"^(?:metrics|results|scores)[ .]", "", split_unit(metric)[0])
    if in_millions(metric):
        return f"{metric_name(re.sub(r'[_ ][^_ ]+$', '', metric))} in millions"
    metric = re.sub(r"^(?:n|num)[_ ](?=[a-z]+s$)", "number of ", metric)
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_", " ", metric).split()
    words = [
        word.lower() if re.fullmatch(r"[A-Z][a-z]{2,}(?:-[a-z]+)*", word) else word
        for word in words
    ]
    name = " ".join(_SPELLED_OUT.get(word) or _acronym(word) for word in words)
    name = re.sub(_CORRELATION, lambda m: f"{(m[1] or '').title()} correlation".strip(), name)
    name = re.sub(r"^p value", "p-value", name)
    return re.sub(r"\btrain ?(?=time|loss|accuracy)", "training ", name)


def _acronym(word: str) -> str:
    no_vowel = re.fullmatch(r"[b-df-hj-np-tv-xz]{2,5}\d*", word) and word != "vs"
    return word.upper() if no_vowel or word in _CAPITALS.split() else word


def is_adjective(level: str) -> bool:
    sizes = "low|medium|high|small|large|full|none|new|old|standard"
    return re.fullmatch(rf"(?:[a-z]+[_ -])?[a-z]{{2,}}[a-df-z]ed|{sizes}", level) is not None


def level_name(dimension: str, level: str, noun: str = "") -> str:
    """A condition as the subject of a sentence. Unnamed dimensions start with `#`.

    `noun` is what the levels of the dimension describe, if they are adjectives.
    """
    kind = "" if dimension.startswith("#") else metric_name(dimension)
    name = " ".join(level.replace("_", " ").split())
    if is_number(level):
        if counted := re.fullmatch(r"(?:number of )?([a-z]+[^s]s)", kind):
            return f"{level} {counted[1].removesuffix('s' if level == '1' else '')}"
        return f"{kind or 'setting'} {level} {split_unit(dimension)[1]}".rstrip()
    if name.lower() == "ours":
        return "our method"
    if re.fullmatch(r"base ?line|control|reference", name.lower()):
        return f"the {name.lower()}"
    if len(name) == 1 or name.lower() in ("yes", "no", "true", "false", "on", "off"):
        return f"{kind or 'condition'} {name}"
    if re.match(r"no \w", name):  # "No reranker had a lower score" would say that none had
        return f"the {name.replace(' ', '-')} {kind if is_condition_name(kind) else 'condition'}"
    if is_adjective(name) or (noun and name.islower()):
        return f"the {name} {noun or kind or 'condition'}"
    return _acronym(name)
