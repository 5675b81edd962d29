"""Writes a new value in the notation that the source uses for the old one."""

import re

from claimlock.checks.lock.holds import Hold
from claimlock.checks.lock.values import relation
from claimlock.checks.numerals import Numeral
from claimlock.checks.trace import Verdict
from claimlock.core.spans import Source, Span

NEVER_EVIDENCE = "Claimlock never edits a result file"
_DATA_SUFFIXES = (".csv", ".tsv", ".dat", ".json", ".jsonl", ".yaml", ".yml", ".toml")
_SUPERSCRIPT = str.maketrans("0123456789-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")
_PLAIN = re.compile(
    r"(?P<sign>[-−–+]?) ?(?P<whole>[\d,]*)(?:\.(?P<fraction>\d+))?"
    r"(?:(?:[eE]| ?[×x·*] ?10\^?\(?)(?P<power>[-−+⁻⁺]?[\d⁰¹²³⁴⁵⁶⁷⁸⁹]+)\)?)?",
    re.ASCII,
)
_GROUP = r"\{,\}|\\[, ]|\\thinspace ?|&thinsp;|[,~' \u00a0\u2009\u202f]"
_MINUS = r"\\textminus(?:\{\}| )?|&minus;|--|\\?-|[−–]"
_POWER = rf"(?P<power>(?P<down>{_MINUS}|[+⁻⁺])?(?P<order>[\d⁰¹²³⁴⁵⁶⁷⁸⁹]+))(?P<close>\W*)"
_BARE_POWER = re.compile(rf"(?P<times>10\D*?){_POWER}", re.ASCII)
_TYPED = re.compile(
    rf"(?P<sign>{_MINUS}|\+)?(?P<gap>[$ ]*)"
    rf"(?P<whole>\d+(?:(?P<group>{_GROUP})\d{{3}}(?!\d))*)?"
    r"(?:(?P<point>\.|\{[.,]\}|·|,)(?P<fraction>\d+))?"
    rf"(?:(?P<times>[eE]|\D*?10\D*?){_POWER})?",
    re.ASCII,
)
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen twenty"
).split()


def why_not_rewritten(verdict: Verdict, hold: Hold | None) -> str:
    """Why new digits alone would not, or cannot safely, mend a mismatch; "" if they do."""
    numeral = verdict.numeral
    if hold and hold.state == "reworded":
        return f"the words have changed since it was bound ({hold.detail})"
    if hold and hold.state == "reversed":
        return hold.detail
    if hold and hold.state == "uncertain":
        return "its entry in claims.lock is uncertain"
    if not verdict.expected or verdict.expected == numeral.written:
        return "the digits are not what is wrong"
    if not (verdict.candidates and verdict.candidates[0].places):
        return "no result file says which of the two is right"
    if relation(numeral.before):
        return "it is a bound, so the words must change with it"
    if is_packed(numeral.span.source):
        return "Claimlock does not edit Word, PDF or zip files"
    if numeral.span.source.path.suffix.lower() in _DATA_SUFFIXES:
        return NEVER_EVIDENCE
    if rewrite(numeral, verdict.expected) is None:
        return "the way it is typed cannot hold the new value"
    return ""


def is_packed(source: Source) -> bool:
    archives = (folder for folder in source.path.parents if folder.suffix.lower() == ".zip")
    return source.encoding is None or any(archive.is_file() for archive in archives)


def rewrite(numeral: Numeral, expected: str) -> tuple[Span, str] | None:
    """The characters to replace and their replacement, so that the text reads `expected`."""
    span = numeral.span
    if numeral.spelled:
        return _in_words(span, numeral.written, expected)
    if re.match(r"10[\^⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]", numeral.written):
        bare = _BARE_POWER.fullmatch(span.text)
        wanted = re.fullmatch(r"(?:1×)?10\^(-?\d+)", expected)
        return (span, _power(bare, wanted[1], span)) if bare and wanted else None
    old, new = _PLAIN.fullmatch(numeral.written), _PLAIN.fullmatch(expected)
    typed = _TYPED.fullmatch(span.text)
    if not (old and new and typed) or _digits(old) != _digits(typed):
        return None
    if bool(old["power"]) != bool(typed["power"]) or (new["power"] and not old["power"]):
        return None
    if bool(old["sign"]) != bool(typed["sign"]):
        return None
    body = new["whole"].replace(",", typed["group"] or "")
    if new["fraction"]:
        body += (typed["point"] or ".") + new["fraction"]
    if typed["power"]:
        body += _power(typed, new["power"] or "0", span)
    return _signed(span, typed, new["sign"], body)


def _digits(number: re.Match[str]) -> tuple[str, str]:
    return re.sub(r"\D", "", number["whole"] or ""), number["fraction"] or ""


def _power(typed: re.Match[str], power: str, span: Span) -> str:
    times, close = typed["times"], typed["close"]
    if not typed["order"].isascii():
        return times + power.translate(_SUPERSCRIPT) + close
    down = typed["down"] or ""
    if power.startswith("-"):
        sign = down if down not in ("", "+") else "-"
    else:
        sign = "+" if down == "+" else ""
    padded = len(typed["order"]) if typed["order"].startswith("0") else 1
    power = sign + power.lstrip("-+").zfill(padded)
    if times.endswith("^") and len(power) > len(typed["power"]):
        # A bare `10^5` raises one character in TeX, and no sign in Typst.
        suffix = span.source.path.suffix.lower()
        if span.source.text.startswith("^", span.end) or close.startswith("^"):
            return times + power + close
        power = f"({power})" if suffix == ".typ" else f"{{{power}}}"
    return times + power + close


def _signed(span: Span, typed: re.Match[str], sign: str, body: str) -> tuple[Span, str] | None:
    old, gap, text = typed["sign"] or "", typed["gap"], span.source.text
    negative = sign not in ("", "+")
    if old and negative == (old != "+") and sign:
        return span, old + gap + body
    if old and sign:
        return span, ("-" if negative else "+") + gap + body
    if old:
        if "$" not in gap:
            return span, body
        # `$-$0.2` loses both of its dollars, or neither can go.
        alone = gap.count("$") == 1 and text[span.start - 1 : span.start] == "$"
        return (Span(span.source, span.start - 1, span.end), body) if alone else None
    if not negative:
        return span, gap + body
    if re.search(r"[-–−+±\w]$|\\pm ?$", text[max(span.start - 4, 0) : span.start]):
        return None  # the sign would read as part of a range, or follow another
    typeset = span.source.path.suffix.lower() != ".tex" and re.search(r"−\d", text)
    return span, ("−" if typeset else "-") + body


def _in_words(span: Span, written: str, expected: str) -> tuple[Span, str] | None:
    if span.text.split() != written.split():
        return None
    if expected.isdecimal() and int(expected) < len(_SMALL):
        word = _SMALL[int(expected)]
        return span, word.capitalize() if written[0].isupper() else word
    return span, expected
