"""Reads sentences as a row of tokens: words, numbers, citations and cues, grouped in clauses."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from claimlock.checks.drift.amounts import Amount, find_amounts
from claimlock.checks.drift.cues import cue_at
from claimlock.checks.drift.vocabulary import AUXILIARIES, FUNCTION_WORDS, stem
from claimlock.manuscript.text import CITATION, OPAQUE, REFERENCE, Text

_TOKEN = re.compile(
    r"(?i:non-)?[^\W\d]\w*(?:[-^]\d+(?:\.\d+)*\w*)*\+*|[,;:()—.!?<>≤≥≠±]|(?<= )[-–](?= )"
)
_AUTHORS = r"[A-Z][\w’'-]+(?: (?:and|&) [A-Z][\w’'-]+| et al\.?)?"
_POINTER = re.compile(
    rf"(?P<mark>[{CITATION}{REFERENCE}{OPAQUE}])"
    r"|\\[a-z]*cite[a-z]*\{(?P<keys>[^{}]*)\}"
    r"|\[(?P<named>@[^\[\]]+)\]"
    r"|(?<![\d%] )\[(?P<numbers>[1-9]\d{0,2}(?: ?[,;–-] ?\d{1,3})*)\]"
    rf"|(?P<authors>{_AUTHORS})(?:,? \(|,? (?=\d{{4}}[a-z]?[);]))(?P<year>(?:19|20)\d\d[a-z]?)\b"
    r"|\b(?P<exhibit>(?i:table|fig|section|sec|appendix|eq))(?:ure|uation)?s?\.? ?"
    rf"(?:(?P<which>\(?[A-Z]?\d+(?:\.\d+)*[a-zA-Z]?|[A-Z]\b)|(?={REFERENCE}))"
)
_CONTRACTED = re.compile(r"(?i)(?:\b(ca|wo)|(?<=\w))n[’']t\b")
_NEW_CLAUSE = frozenset("; : — . ! ? but while whilst whereas although though yet despite".split())
_NEW_SEGMENT = frozenset(", and or nor which who against".split())
LINK = re.compile(r"(?:https?://|doi:|www\.)[^\s{}<>()\[\]]+")
CONTENT = ("word", "name")


@dataclass(slots=True, eq=False)
class Token:
    raw: str
    kind: str  # word, name, function, mark, number, citation, reference, or a kind of cue
    key: str  # equal for tokens that say the same
    sense: str = ""
    level: int = 0
    soft: bool = False
    amount: Amount | None = None
    at: int = 0
    clause: int = 0
    segment: int = 0  # a clause's parts, between commas and conjunctions
    sentence: int = 0

    @property
    def word(self) -> str:
        return self.raw.lower()


Reading = Sequence[Token]


def read(texts: Sequence[Text], names: Collection[str] = ()) -> list[Token]:
    """`names` are stems that name something even in lower case, such as the evidence's labels."""
    tokens: list[Token] = []
    for sentence, text in enumerate(texts):
        for token in _tokens(text, names):
            token.sentence, token.at = sentence, len(tokens)
            tokens.append(token)
    clause = segment = 0
    for before, token in pairwise(tokens):
        opens = token.sentence != before.sentence or token.word in _NEW_CLAUSE
        opens |= token.word == "and" and (before.raw == "," or _has_own_verb(tokens, token.at))
        opens |= token.raw == "," and _closes_lead_in(tokens, token.at)
        clause += opens
        segment += opens or token.word in _NEW_SEGMENT or token.kind == "than"
        token.clause, token.segment = clause, segment
    return tokens


def _has_own_verb(tokens: Reading, at: int) -> bool:
    """Whether what follows an "and" is a statement of its own, beyond an earlier hedge's reach."""
    rest = [token for token in tokens[at + 1 : at + 4] if token.word not in ("it", "they", "also")]
    if not rest or rest[0].word in ("be", "been", "have"):
        return False
    verb = rest[0]
    finite = verb.kind == "direction" and re.search(r"(?<!s)s$", verb.word)
    return bool(verb.word in AUXILIARIES or verb.word == "we" or verb.kind == "hedge" or finite)


def _closes_lead_in(tokens: Reading, at: int) -> bool:
    """Whether this comma ends a clause that began with "although" or the like."""
    for token in tokens[at - 1 : None if at < 40 else at - 40 : -1]:
        if token.raw == "," or token.sentence != tokens[at].sentence:
            return False
        if token.word in ("although", "though", "while", "whereas", "despite"):
            return True
    return False


def _tokens(text: Text, names: Collection[str]) -> Iterator[Token]:
    plain = text.plain
    # Lower case must keep every offset, which "İ" would not.
    lowered = "".join(letter.lower()[0] for letter in plain)
    fixed: dict[int, tuple[int, list[Token]]] = {}
    for amount in find_amounts(text):
        token = Token(plain[amount.start : amount.end], "number", amount.key, amount=amount)
        fixed[amount.start] = amount.end, [token]
    for found in _POINTER.finditer(plain):
        fixed[found.start()] = found.end(), list(_pointers(found, text))
    for found in _CONTRACTED.finditer(plain):
        sense = "able" if (found[1] or "").lower() == "ca" else ""
        fixed[found.start()] = found.end(), [Token(found[0], "negation", "not", sense)]
    at = 0
    while at < len(plain):
        if at in fixed:
            at, found_here = fixed[at]
            yield from found_here
        elif word := _TOKEN.match(plain, at):
            end = word.end()
            if plain[end - 1 : end + 2].lower() in ("n't", "n’t") and end - 1 > at:
                end -= 1
            at, token = _word_or_cue(plain, lowered, at, end, names)
            yield from _denied(token)
        else:
            at += 1


def _word_or_cue(
    plain: str, lowered: str, start: int, end: int, names: Collection[str]
) -> tuple[int, Token]:
    raw, word = plain[start:end], lowered[start:end]
    coded = bool(re.search(r"\d|_|\+|[α-ωΑ-Ω]|.[A-Z]", raw)) and not word.startswith("non-")
    if (not coded or word in ("sota", "not")) and (found := cue_at(lowered, start)):
        cue, end = found
        kind = "function" if cue.kind == "filler" else cue.kind
        key = stem(lowered[start:end].split()[-1 if cue.kind == "significance" else 0])
        return end, Token(plain[start:end], kind, key, cue.sense, cue.level, cue.soft)
    if not raw[0].isalpha():
        return end, Token(raw, "negation" if raw == "≠" else "mark", raw)
    inside = bool(re.search(r"[\w,;(]", plain[max(start - 2, 0) : start]))
    lone = len(raw) == 1 and raw.isupper() and raw != "I"
    if raw == "A" and not inside:
        lone = bool(re.match(r" (?:is|was|has|and|[a-z]+(?<![su])s|[a-z]+ed [A-Z])\b", plain[end:]))
    linking = word.endswith("ly") and not inside and plain[end : end + 1] == ","
    if (word in FUNCTION_WORDS or linking) and not (lone or coded):
        return end, Token(raw, "function", word)
    if coded or lone:
        return end, Token(raw, "name", re.sub(r"(?<=[A-Z])s$|-", "", raw).lower())
    key = stem(word.replace("-", ""))
    return end, Token(raw, "name" if (inside and raw[0].isupper()) or key in names else "word", key)


def _denied(token: Token) -> Iterator[Token]:
    """Some words are a negation and a cue in one."""
    if re.fullmatch(r"(?:in|non-?)significant(?:ly)?", token.word):
        yield Token(token.raw, "negation", "not")
        yield Token(token.raw, "significance", stem("significant"))
    elif token.word in ("uncorrelated", "unrelated", "unassociated"):
        yield Token(token.raw, "negation", "not")
        yield Token(token.raw, "cause", stem(token.word[2:]), "association", 1)
    elif token.word in ("unaffected", "uninfluenced"):
        yield Token(token.raw, "negation", "not")
        yield Token(token.raw, "cause", stem("affect"), "forward", 2)
    else:
        yield token
    if token.kind == "negation" and token.sense:
        yield Token(token.raw, "hedge", token.sense, token.sense, 2, token.sense == "able")


def _pointers(found: re.Match[str], text: Text) -> Iterator[Token]:
    if found["mark"] in (CITATION, REFERENCE):
        kind = "citation" if found["mark"] == CITATION else "reference"
        for key in text.piece_at(found.start()).key.split(","):
            yield Token(key or f"a {kind}", kind, key)
    elif found["mark"]:
        if link := LINK.search(text.span(*found.span()).text):
            yield Token(link[0], "citation", link[0].rstrip(".,"))
    elif typed := found["keys"] or found["named"] or found["numbers"]:
        listed = re.sub(r"(\d+) ?[–-] ?(\d+)", _expand, typed) if found["numbers"] else typed
        for key in re.split(r" ?[,;] ?", listed):
            yield Token(f"[{key}]", "citation", key)
    elif found["authors"]:
        key = f"{found['authors'].split()[0]} {found['year']}"
        yield Token(key, "citation", key)
    elif found["which"]:
        key = f"{found['exhibit'].lower()[:3]} {found['which'].strip('(')}"
        yield Token(found[0], "reference", key)


def _expand(found: re.Match[str]) -> str:
    return ",".join(map(str, range(int(found[1]), int(found[2]) + 1))) or found[0]


def of_kind(reading: Reading, *kinds: str) -> list[Token]:
    return [token for token in reading if token.kind in kinds]


def keys(tokens: Reading) -> set[str]:
    """What the tokens are about, leaving out how strongly they say it."""
    about = (*CONTENT, "number", "direction", "cause", "significance")
    return {token.key for token in tokens if token.kind in about or token.soft}


def quoted(tokens: Reading) -> str:
    return '"' + re.sub(r" (?=[,;:)])|(?<=\() ", "", " ".join(token.raw for token in tokens)) + '"'
