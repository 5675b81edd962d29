"""Tells from its words and its section what kind of claim a sentence makes, if any."""

import re
from typing import Literal

from claimlock.gates.register.model import ClaimType
from claimlock.manuscript.text import CITATION

Part = Literal[
    "matter", "limits", "summary", "background", "results", "discussion", "method", "other"
]

_PARTS: tuple[tuple[Part, str], ...] = (
    (
        "matter",
        r"acknowledg|funding|availab|competing|conflicts? of|authors?\W*s? contrib|credit author"
        r"|declarations?\b|^ethic|^abbreviations|^references|^keywords|use of (?:generative )?ai",
    ),
    ("limits", r"limitation|threats? to|caveat"),
    ("summary", r"abstract|^summary|highlights|key points|importance$"),
    ("method", r"method|materials|set-?up|procedure|protocol|implementation|study design"),
    ("results", r"result|finding|evaluation|experiments|case stud|ablation|benchmarks"),
    ("discussion", r"discussion|conclu|outlook|future|implication"),
    (
        "background",
        r"introduction|background|theor|related|prior work|literature|motivation|^context",
    ),
)
_WE = r"\b(?:we|I) (?:(?:\w+ly|then|also|first|further|next|now|here|thus|therefore|have|had) )*"
_SIGNPOST = re.compile(
    r"(?i)\b(?:rest|remainder) of (?:this|the) (?:paper|article)|\bis (?:organi[sz]|structur)ed as"
    r"|^(?:in |finally, )?(?:this|the next|the following)? ?(?:sub)?sec(?:tion|\.)"
    r"|^(?:see|let|cf)\b"
    rf"|{_WE}(?:ask|discuss|review|turn|refer|begin|conclude with|thank|hope|plan|leave|aim)\b"
    r"|\b(?:discussed|described|presented|given|shown|explained) (?:in sec|below|next|for all)"
    r"|\bpaper is organi|\bwe (?:define|denote|write|call|obtain)\b|:$"
    r"|\?$|\bfuture (?:work|research|stud)"
)
_CONTRIBUTION = re.compile(
    rf"(?i){_WE}(?:propos|introduc|contribut|releas|develop|present(?= an?\b))"
    r"|\bour (?:\w+ )?contributions?\b"
    r"|\bthis (?:paper|work|study|article) (?:propos|introduc|presents)"
    r"|\b(?:we are|this is|ours is) the first\b"
)
_LIMITATION = re.compile(
    r"(?i)\b(?:an?|one|another|main|several|some|these|this) (?:\w+ )?(?:limitation|caveat)s?\b"
    r"|\bmay not (?:generali[sz]e|carry over|hold|extend|apply|transfer)"
    r"|\b(?:beyond|outside) the scope|\bcannot (?:rule out|exclude)"
    r"|\b(?:our|this) (?:study|analysis|work|evaluation) (?:is|was) limited"
)
_DONE = re.compile(
    rf"(?i){_WE}(?:\w+ed|ran|run|use|train|measure|compare|fit|test|evaluate|built|build|took|gave"
    r"|grew|kept|held|fed|bred|sent|made|cut|froze|spun|paid|taught|bought|caught|wrote"
    r"|split|drew|set|chose|choose|compute|apply|repeat|sample|select|define|model|calculate)\b"
)
_SETS_UP = re.compile(
    r"We (?:compare|evaluate|train|test|use|recruit|enrol+|collect|repeat|sample|r[au]n)e?d?\b"
    r"(?!.*\b(?:achiev|reach|obtain|yield|improv|reduc))"
)
_OURS_DOES = re.compile(
    r"(?:\w+, )?(?:[Oo]ur|[Tt]he proposed) (?:\w+ ){1,2}(?:\w+ly |also )?"
    r"(?:generali[sz]e|achieve|reache|improve|reduce|increase|lower|scale|work|perform|transfer"
    r"|eliminate|solve|(?:is|are|was|were) (?:\w+ly )?(?:robust|accurate|effective|efficient|safe))"
)
_WAS_DONE = re.compile(
    r"\b(?:(was|were)|is|are) (?:\w+ly |then |also )?(?:\w+ed|run|grown|set|built|chosen|drawn"
    r"|split|kept|held|fed|bred|sown|frozen|spun|cut|taken|sent|caught)\b"
)
_FOUND = re.compile(
    rf"(?i)(?<!that )(?<!which ){_WE}(?:f(?:i|ou)nd|observed?|show(?:ed)?|see|saw|demonstrated?)\b"
    r"|\b(?:results?|data|experiments?|analys[ie]s) (?:\w+ )?(?:show|reveal|confirm|demonstrat)"
)
RANKED = re.compile(
    r"(?i)\b(?:outperform\w*|underperform\w*|beats?|surpass\w+|(?:superior|inferior) to"
    r"|(?:better|worse|faster|slower|higher|lower|(?:more|less) (?:accurate|efficient|effective))"
    r"\b(?!-)[^.;]{0,60}(?<!rather) than\b(?! [\d~≈]))"
)
HEDGED = re.compile(
    r"(?i)\b(?:may|might|could|can|would|should|suggest\w*|indicat\w+|impl(?:y|ies|ying)|appears?"
    r"|seem\w*|(?:un)?likely|possib\w+|probabl\w+|perhaps|presumabl\w|potential\w*|plausibl\w"
    r"|consistent with|we (?:\w+ )?(?:believe|think|speculate|hypothesi[sz]e|conjecture|suspect"
    r"|attribute|recommend|interpret|infer|argue|conclude|expect)|expected|if|whether)\b"
)
EXPLAINS = re.compile(
    r"(?i)^(?:this|these|that|the)(?: \w+){0,3} (?:is|are|was|were) (?:\w+ly )?"
    r"(?:because|due to|caused by|explained by|driven by|attributable to"
    r"|a (?:result|consequence) of)"
    r"|^(?:this|these|that)(?: \w+){0,2} (?:explains?|proves?"
    r"|(?:arises?|stems?) (?:from|because))\b"
    r"|\bthe (?:reason|cause|explanation)(?: for \w+(?: \w+)?)? is\b"
)
CONCLUDES = re.compile(
    r"(?i)^(?:therefore|thus|hence|overall|taken together|in (?:sum|conclusion))"
)
ATTRIBUTED = re.compile(
    r"(?i)\b(?:(?:prior|previous|earlier|recent|past|many|several|numerous|other) (?:\w+ )?"
    r"(?:work|stud(?:y|ies)|research(?:ers)?|authors|papers|reports)|studies|the literature)"
    r" (?:(?:has|have|also|\w+ly) )*(?:show|found|find|report|demonstrat|suggest|establish|propos"
    r"|observ)"
    r"|\bit (?:has been|is) (?:\w+ly |well[- ])?(?:shown|reported|established|demonstrated"
    r"|documented)"
    r"|\b[A-Z][\w-]+ et al\b"
)
TYPED_CITATION = re.compile(
    r"\[\d+(?:[,–-] ?\d+)*\]|\b[A-Z][\w’'-]+(?: et al\.?)?,? \(?(?:19|20)\d\d[a-z]?[);]"
)
ASSUMED = re.compile(
    rf"(?i){_WE}(?:assume|presume|suppose)d?\b"
    r"|\b(?:is|are|was|were) (?:\w+ly )?(?:assumed|presumed)\b"
    r"|^assuming\b|\bunder the assumption\b|\[assumption\b"
)
OWN = re.compile(r"(?i)\b(?:we|our|ours|this (?:study|work|paper)|the proposed)\b")
OVERCLAIM = re.compile(
    r"(?i)\b(?:prove[sn]? (?:that|conclusively)|conclusively|definitively|undoubtedly|unequivocally"
    r"|indisputabl\w|irrefutabl\w|beyond (?:any )?doubt|ground-?breaking|revolutioni[sz]\w+"
    r"|revolutionary|unprecedented|unparalleled|unrivall?ed|flawless\w*|universally"
    r"|state[- ]of[- ]the[- ]art (?:results?|performance|accuracy)"
    r"|(?:new|is|achieves) state[- ]of[- ]the[- ]art"
    r"|(?:for|are|is) the first (?:time|to|study|work|method)|first[- ]ever"
    r"|(?:all|any|every) (?:existing|known|previous|prior) \w+"
    r"|always (?:outperform|beat|work|improve)\w*|(?:completely|fully) (?:solve|eliminate)\w*)"
)
TEMPERED = re.compile(r"(?i)\b(?:not|no|cannot|to (?:the best of )?our knowledge|we know)\b")


def part_of(section: tuple[str, ...]) -> Part:
    """The outermost heading that says anything decides; limits and end matter count anywhere."""
    found = [
        next((part for part, words in _PARTS if re.search(words, heading, re.IGNORECASE)), None)
        for heading in section
    ]
    if "limits" in found:
        return "limits"
    if found and found[0] != "matter":
        found = [part for part in found if part != "matter"] or found
    return next((part for part in found if part), "other" if section else "summary")


def cites(plain: str) -> bool:
    return CITATION in plain or bool(TYPED_CITATION.search(plain))


def claim_type(plain: str, part: Part, *, has_results: bool) -> ClaimType | None:
    """`has_results`: the tracer took a number or comparison in it for one of this paper's."""
    guides = _SIGNPOST.search(plain) and not ASSUMED.search(plain)
    if part == "matter" or (not has_results and (guides or plain.count(" ") < 2)):
        return None
    own, boast = bool(OWN.search(plain)), OVERCLAIM.search(plain)
    if part == "limits" or (_LIMITATION.search(plain) and part != "background"):
        return "limitation"
    if part == "discussion" and re.match(r"We (?:did|do|have) not (?!find|observe|see)", plain):
        return "limitation"
    if ASSUMED.search(plain):
        return "method"
    passive = _WAS_DONE.search(plain)
    done = bool(_DONE.search(plain) or (passive and (passive[1] or part == "method")))
    if has_results:
        procedure = _SETS_UP.match(plain) or (part == "other" and done)
        setting = part == "method" or (procedure and not _FOUND.search(plain))
        return "method" if setting and not RANKED.search(plain) else "result"
    if _CONTRIBUTION.search(plain) and part != "method":
        return "contribution"
    if not own and (ATTRIBUTED.search(plain) or (cites(plain) and part != "method")):
        return "literature"
    if part == "method":
        theirs = re.search(r"(?i)\b(?:their (?:paper|study|work)|the authors)\b", plain)
        specific = not cites(plain) and re.search(r" \d", plain) and not HEDGED.search(plain)
        return (
            "method"
            if (done or specific) and not theirs
            else "literature"
            if cites(plain)
            else None
        )
    if part in ("background", "other") and not (own or (part == "other" and (done or boast))):
        return None
    inferred = HEDGED.search(plain) or CONCLUDES.search(plain)
    if EXPLAINS.search(plain) or (inferred and (own or part != "summary")):
        return "interpretation"
    if _FOUND.search(plain) or RANKED.search(plain):
        return "result"
    if boast:
        return "interpretation"
    if _DONE.search(plain) or (done and part == "other"):
        return "method"
    if _OURS_DOES.match(plain) and part in ("summary", "results", "discussion"):
        return "result"
    return "literature" if cites(plain) else None
