"""Finds reported tests, such as `t(28) = 2.20, p = .036`, and recomputes their p-values."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from claimlock.manuscript.model import Paper
from claimlock.manuscript.text import Text

Kind = Literal["t", "F", "chi2", "r", "z", "Q"]
Offsets = tuple[int, int]
ALPHA = 0.05

_PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺−–", "0123456789-+--")
_DIGITS = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d{1,12}(?:[.,·]\d{1,20})?|\.\d{1,20})"
_EXPONENT = (
    r"(?:\ ?[eE][-−–+]?\d{1,3}|\ ?[×x·*]\ ?10\ ?(?:\^\(?[-−–+]?\d{1,3}\)?|[-−–]\d{1,3}"
    r"|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}))"
)
_POWER = r"10(?:\^\(?[-−–]\d{1,3}\)?|⁻[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}|[−–-]\d{1,3})"
NUMBER = rf"(?:[-−–+]\ ?)?(?>{_POWER}|{_DIGITS}{_EXPONENT}?)"
_FREEDOM = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d{1,9}(?:\.\d{1,6})?)"
_NAMES: dict[Kind, str] = {
    "t": "t",
    "F": "F",
    "r": "r",
    "z": "[zZ]",
    "Q": r"Q(?:[-_]?(?:[wW](?:ithin)?|[bB](?:etween)?|[EMT]))?",
    "chi2": r"Δ?(?:[χΧXx]|[cC]hi)[-_\ ]?(?:\^?2|²|squared?)",
}
# Effect sizes and the like, which may stand between a statistic and its p-value.
_ASIDE = (
    rf"(?:(?:Cohen['’]s\ |Hedges['’]s?\ |partial\ )?(?:d_?z?|g|MSE|MS_?e|SE|[nN]|[ηω][\w^²]{{0,6}})"
    rf"\ ?=\ ?{NUMBER}|9\d\ ?%\ CI\ ?[=:]?\ ?[\[(][^\])]{{3,40}}[\])]|(?:one|two)-(?:tailed|sided))"
)
_TEST = re.compile(
    rf"""(?<![\w^])(?:{"|".join(f"(?P<{kind}>{name})" for kind, name in _NAMES.items())})
    (?:\ ?_?\(\ ?(?:df\ ?=\ ?)?(?P<inside>[\d.,\ lI]{{1,30}}?)
        (?P<size>[,;]\ ?[nN]\ ?=\ ?[\d,]{{1,15}})?\ ?\)
      |_?(?P<below>\d[\d.]{{0,9}}(?:,\ ?\d[\d.]{{0,9}})?))?
    \ ?(?P<relation>[=<>])\ ?(?:[%^&\ufffd]{{1,3}})?(?P<statistic>{NUMBER})
    (?:\ ?[,;]\ ?(?:df|d\.f\.|DF)\ ?=\ ?(?P<after>{_FREEDOM}(?:,\ ?{_FREEDOM})?))?
    (?:\ ?[,;]\ ?{_ASIDE}){{0,3}}
    (?P<joint>\ ?[,;]\ ?|\ \(|\ and\ |\ )
    (?:(?P<ns>n\.?s\b\.?)
      |(?P<adjusted>(?:adjusted|corrected|adj\.)\ )?[pP](?:[-\ ]val(?:ue)?|_?(?P<suffix>(?i:
          adj|corr|bonf|holm|fdr|fwe|tukey|perm|boot|gg|hf)\w{{0,8}}))?
       \ ?(?P<p_relation>[=<>≤≥])\ ?(?P<p>{NUMBER})(?P<percent>\ ?%)?)""",
    re.VERBOSE,
)
_ONE_TAILED = re.compile(r"\b(?:one|1|single)[-– ](?:tail|sided)|\bdirectional (?:test|hyp)", re.I)
_CORRECTED = re.compile(
    r"bonferroni|\bholm\b|tukey|scheff[eé]|[sš]id[aá]k|dunnett|games.howell|hochberg|\bFDR\b"
    r"|\bFWER?\b|false discovery|family-?wise|multiple (?:compar|test)|multiplicity"
    r"|\b(?:adjusted|corrected) p\b|\bp\b[^;()]{0,20}[ (](?:adjusted|corrected)\b(?! for)",
    re.I,
)
_OTHER_DISTRIBUTION = re.compile(
    r"greenhouse|huynh|permutation|bootstrap|monte carlo|randomi[sz]ation test|exact (?:test|p\b)",
    re.I,
)


@dataclass(frozen=True, slots=True)
class ReportedTest:
    """One test as written. Offsets are into `text.plain`, and include a number's sign."""

    kind: Kind
    freedom: tuple[float, ...]
    statistic: float
    p: float  # 0.05, with the relation ">", for "ns"
    p_relation: str
    at: Offsets
    statistic_at: Offsets
    freedom_at: tuple[Offsets, ...]
    p_at: Offsets
    computed: float  # the p-value of the statistic exactly as printed
    p_range: tuple[float, float]  # of all statistics that would be printed so
    consistent: bool
    decision_changes: bool  # inconsistent, and on the other side of 0.05
    one_tailed: bool = False  # it fits only so, and the text says so; `computed` is then one-tailed
    adjusted: bool = False  # it does not fit, and the text names a correction that explains why


def texts_of(paper: Paper) -> Iterator[Text]:
    """The sentences and table cells in which a test may be reported."""
    yield from (each.text for each in paper.passages if each.kind not in ("code", "front"))
    for table in paper.tables:
        cells = dict.fromkeys(cell for row in table.rows for cell in row)
        yield from (cell.text for cell in cells)


def says_one_tailed(plain: str) -> bool:
    return _ONE_TAILED.search(plain) is not None


def says_corrected(plain: str) -> bool:
    return bool(_CORRECTED.search(plain) or _OTHER_DISTRIBUTION.search(plain))


def find_tests(text: Text, *, context: str = "") -> list[ReportedTest]:
    """The t, F, χ², r, z and Q tests in `text` that come with a possible p-value.

    `context` is more of the paper, in which it may say that tests are one-tailed or corrected.
    """
    judged = (_judge(match, f"{text.plain} {context}") for match in _matches(text.plain))
    return [test for test in judged if test]


def p_values_of_tests(plain: str) -> list[Offsets]:
    """Where the p-value of each test with degrees of freedom stands, be it possible or not."""
    return [
        match.span("p")
        for match in _matches(plain)
        if match["p"] and not match["percent"] and _freedom(match)
    ]


def read_number(written: str) -> tuple[float, float]:
    """The value of something that matches `NUMBER`, and one unit in its last place."""
    text = re.sub(r"[ ()^]", "", written.translate(_PLAIN))
    text = re.sub(r"[×x·*]10(?=[-+])|[×x*]10", "e", re.sub(r"^10(?=-)", "1e", text)).lower()
    digits, _, exponent = text.partition("e")
    grouped = re.match(r"[-+]?[1-9]\d{0,2},\d{3}(?!\d)", digits)
    digits = digits.replace(",", "" if grouped else ".").replace("·", ".")
    try:
        power = int(exponent or 0)
        return float(f"{digits}e{power}"), float(f"1e{power - len(digits.partition('.')[2])}")
    except ValueError:
        return math.nan, math.nan


def _matches(plain: str) -> Iterator[re.Match[str]]:
    for match in _TEST.finditer(plain):
        before = plain[: match.start()]
        bracketed = sum(map(before.count, "([")) > sum(map(before.count, ")]"))
        # Outside brackets, a semicolon may end the statement that the statistic belongs to.
        if bracketed or ";" not in match["joint"]:
            yield match


def _kind(match: re.Match[str]) -> Kind:
    return next(kind for kind in _NAMES if match[kind])


def _freedom(match: re.Match[str]) -> list[tuple[float, Offsets]] | None:
    """The degrees of freedom, or None if the test cannot have those."""
    kind = _kind(match)
    group = next((name for name in ("inside", "below", "after") if match[name]), None)
    if group is None or kind == "z":
        return [] if group is None and kind == "z" else None
    if (match["size"] and kind != "chi2") or (group == "below" and kind in ("r", "Q")):
        return None
    # Text taken from a scan or a PDF often has a letter for the digit 1.
    written = re.sub("[lI]", "1", match[group])
    pattern = rf"(\d{{1,9}}(?:\.\d{{1,6}})?) ?, ?({_FREEDOM})" if kind == "F" else f"({_FREEDOM})"
    if not (parts := re.fullmatch(pattern, written)):
        return None
    start = match.start(group)
    found = [
        (float(part.replace(",", "")), (start + parts.start(at), start + parts.end(at)))
        for at, part in enumerate(parts.groups(), 1)
    ]
    return found if all(value > 0 for value, _ in found) else None


def _p_value(kind: Kind, size: float, freedom: tuple[float, ...]) -> float:
    from scipy import special

    if kind == "z":
        return math.erfc(size / math.sqrt(2))
    if kind == "F":
        return float(special.fdtrc(freedom[0], freedom[1], size))
    if kind == "r":
        size = size * math.sqrt(freedom[0] / (1 - size**2)) if size < 1 else math.inf
    elif kind != "t":
        return float(special.chdtrc(freedom[0], size))
    return 2 * float(special.stdtr(freedom[0], -size))


def _fits(p: float, step: float, relation: str, low: float, high: float) -> bool:
    if p == 0 and relation in "=<≤":
        return False
    # The ends belong to statistics that might be printed otherwise.
    low, high = low * (1 + 1e-12), high * (1 - 1e-12)
    if relation == "=":
        return low <= p + step / 2 and p - step / 2 <= high
    return low < p if relation in "<≤" else high > p


def _judge(match: re.Match[str], context: str) -> ReportedTest | None:
    kind, found = _kind(match), _freedom(match)
    statistic, step = read_number(match["statistic"])
    p, p_step = read_number(match["p"] or str(ALPHA))
    if match["percent"]:
        p, p_step = p / 100, p_step / 100
    impossible = abs(statistic) > 1 if kind == "r" else statistic < 0 and kind not in ("t", "z")
    if found is None or impossible or not 0 <= p <= 1 or not math.isfinite(statistic + step):
        return None
    if kind == "z" and step >= 1:  # `z = 2, p = 0.5` sets two parameters
        return None
    freedom, size = tuple(value for value, _ in found), abs(statistic)
    relation, p_relation = match["relation"], match["p_relation"] or ">"
    if statistic < 0:
        relation = relation.translate(str.maketrans("<>", "><"))
    computed = _p_value(kind, size, freedom)
    low = 0.0 if relation == ">" else _p_value(kind, size + step / 2, freedom)
    high = 1.0 if relation == "<" else _p_value(kind, max(size - step / 2, 0), freedom)
    consistent = _fits(p, p_step, p_relation, low, high)
    directed = kind in ("t", "r", "z") or freedom[0] == 1
    one_tailed = False
    if not consistent and directed and says_one_tailed(context):
        for tail in (
            (low / 2, high / 2, computed / 2),
            (1 - high / 2, 1 - low / 2, 1 - computed / 2),
        ):
            if not one_tailed and _fits(p, p_step, p_relation, *tail[:2]):
                (low, high, computed), consistent, one_tailed = tail, True, True
    raised = p_relation not in "<≤" and p > high  # a correction for many tests only raises p
    adjusted = (
        not consistent
        and p > 0
        and bool(
            match["adjusted"]
            or match["suffix"]
            or _OTHER_DISTRIBUTION.search(context)
            or (raised and _CORRECTED.search(context))
        )
    )
    if p_relation in ">≥":
        flipped = p >= ALPHA and computed <= ALPHA
    else:
        flipped = computed > ALPHA if p <= ALPHA else p_relation == "=" and computed <= ALPHA
    return ReportedTest(
        kind,
        freedom,
        statistic,
        p,
        p_relation,
        match.span(),
        match.span("statistic"),
        tuple(offsets for _, offsets in found),
        match.span("p" if match["p"] else "ns"),
        computed,
        (low, high),
        consistent,
        flipped and not consistent and not adjusted,
        one_tailed,
        adjusted,
    )
