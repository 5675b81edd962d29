"""Finds where sentences end. General splitters break at "Eq. 3" and inside brackets."""

import re
from bisect import bisect_right
from collections.abc import Iterator

_STOP = re.compile(r"""[.!?]["'”’)\]]*[\ue000\ue002]* """)
_BRACKETS = re.compile(r"\((?:[^()]|\([^()]{0,200}\)){0,500}\)|\[[^\[\]]{0,300}\]")
_OPENER = re.compile(r"(?:The|This|These|That|We|Our|It|In|For|As|To|If|Then|Thus|However)\b")
_WORD = re.compile(r"[\w.]*$")
_NEVER_LAST = frozenset(
    """eq eqs eqn eqns fig figs tab tabs tbl sec secs sect ch chap app appx alg thm lem def prop
    cor ref refs vs cf e.g i.e viz approx ca suppl supp dr prof mr mrs st incl excl w.r.t vol pp
    avg eg ie a.k.a ext""".split()
)
# These end a sentence only when a capital follows.
_SOMETIMES_LAST = frozenset(
    """al etc resp no nos sp spp var subsp inc ltd co corp min max std dev est exp ver sq wt
    jan feb mar apr jun jul aug sep sept oct nov dec acc prec temp conc""".split()
)


def sentence_bounds(plain: str) -> Iterator[tuple[int, int]]:
    brackets = [match.span() for match in _BRACKETS.finditer(plain)]
    start = 0
    for stop in _STOP.finditer(plain):
        end = stop.end() - 1
        nearest = bisect_right(brackets, (end, 0)) - 1
        inside = nearest >= 0 and end < brackets[nearest][1]
        if not inside and _ends_sentence(plain, start, stop):
            yield start, end
            start = stop.end()
    if start < len(plain):
        yield start, len(plain)


def _ends_sentence(plain: str, start: int, stop: re.Match[str]) -> bool:
    before = plain[max(start, stop.start() - 24) : stop.start()]
    following = plain[stop.end() : stop.end() + 1]
    if stop[0][0] != "." or stop[0][1] in ")]":
        return not following.islower()
    word = match[0] if (match := _WORD.search(before)) else ""
    if word.lower() in _NEVER_LAST:
        return False
    if stop.start() - start < 14 and re.fullmatch(r"(?:(?:Figure|Fig\.|Table) )?S?\d{1,2}", before):
        return False
    if len(word) == 1 and word.isupper():
        # "Appendix B. The" and "300 K. The" end a sentence; "J. Smith" and "E. coli" do not.
        named = re.search(r"(?:\d|°|[a-z]{3}) ?.$", before) and not re.search(
            r"\b(?:and|by|from|with) .$", before
        )
        return bool(named and following.isupper()) or bool(_OPENER.match(plain, stop.end()))
    if word.lower() in _SOMETIMES_LAST or re.fullmatch(r"(?:[^\W\d]\.)*[^\W\d]|.*\.", word):
        return following.isupper()
    return not (following.islower() and word.isalpha() and len(word) < 4)
