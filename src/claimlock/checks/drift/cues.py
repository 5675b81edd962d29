"""The words that set how strongly, how widely and which way round a sentence claims."""

import re
from functools import cache
from typing import NamedTuple


class Cue(NamedTuple):
    """A soft cue can stand in for a firm one of its kind, and may come or go by itself."""

    kind: str
    sense: str
    level: int
    pattern: str
    soft: bool = False


_NOT = r"(?:not|un|far from) ?(?:yet |fully |well |entirely |completely )?"
_OPEN = r"(?:known|clear|certain|understood|established|determined|resolved|proven|elucidated)"
_THAT = r"(?= (?:\w+ly |here )?(?:that|to)\b)"
_CASES = r"(?: (?:cases|instances|occasions))?"

# Earlier lines win, so idioms come before the words that they are made of.
_CUES = (
    Cue(
        "filler",
        "",
        0,
        r"not only|but also|as well as|in order to|so as to|in addition(?: to)?|in particular"
        r"|the fact that|in (?:terms of|other words|contrast|fact)"
        r"|(?:with (?:respect|regard) to)|on the (?:one|other) hand|taken together|in turn|at all"
        r"|(?:it (?:should|must|can|may) be|it is (?:worth|important to|interesting to))"
        r" (?:not|mention|point|emphasi|stress|seen|observ)\w*(?: out)?"
        r"|(?:as )?can be (?:seen|found)"
        r"|(?:we|one) can see|each other|one another|for (?:example|instance)|e\.g\.|i\.e\."
        r"|et al\.?"
        r"|(?:first|above) of all|at the same time|in (?:summary|conclusion|total|sum)|to sum up"
        r"|so far|thus far|more(?:over| specifically| precisely| importantly)|what is more"
        r"|by (?:contrast|comparison)|on the basis of|at least(?= (?:in|for|on|when|under)\b)"
        r"|least[- ]squares|may(?= \d{1,4}\b(?!-))|(?<=\bin )may|prove[sd]? to be"
        r"|turn(?:s|ed)? out|would like",
    ),
    Cue(
        "hedge",
        "doubt",
        0,
        rf"whether(?: or not)?|{_NOT}{_OPEN}|do(?:es)? not (?:yet )?know|(?:poorly|incompletely)"
        r" (?:understood|defined)"
        r"|(?:remains?|yet|has|have) (?:yet )?to be (?:\w+ed|seen|shown|understood)"
        r"|(?:an )?open (?:question|problem)|elusive|obscure|questionable|doubtful|debated|unsure"
        r"|inconclusive|controversial",
    ),
    Cue(
        "hedge",
        "possible",
        1,
        r"(?:can|could) ?not (?:be )?(?:exclude|rule)d?(?: out)?(?: the possibility)?"
        r"|(?:rais\w+ the )?possibilit(?:y|ies)|(?:ha(?:s|ve) the )?potential(?:ly)?|may|might"
        r"|maybe"
        r"|could(?! not)|perhaps|(?<!as )possibl[ey]|conceivabl[ey]|plausibl[ey]|arguably"
        r"|(?:a|some) chance that|in (?:principle|theory)|theoretically",
    ),
    Cue("hedge", "able", 1, r"can(?! not)"),
    Cue("negation", "able", 0, r"can ?not|could not|unable|incapable|inability|impossible"),
    Cue(
        "hedge",
        "able",
        1,
        r"able|capable|ability|allow\w*|enabl\w+|permit\w*|lets?|manage[sd]? to|feasible",
        soft=True,
    ),
    Cue("negation", "likely", 0, r"unlikely|improbable"),
    Cue("direction", "amount", 1, r"more likely|likelier"),
    Cue("direction", "amount", -1, r"less likely"),
    Cue(
        "hedge",
        "likely",
        2,
        r"(?:most |very )?(?:likely|probabl[ey])|presumabl[ey]|in all likelihood|should|would|ought"
        rf"|(?:expect|anticipate)(?:s|e?d)?(?<!as expected)|predict(?:s|ed)?{_THAT}",
    ),
    Cue("hedge", "likely", 2, r"recommend\w*|advis\w+|likelihood", soft=True),
    Cue(
        "hedge",
        "evidence",
        1,
        r"suggest\w*|indicat(?:e[sd]?|ing|ive|ions?)|impl(?:y|ies|ied|ying)|hint\w*|seem\w*"
        r"|appear(?:s|ed|ing)?(?! (?:in|on|at|as|after|within|below|above)\b)|apparent(?:ly)?"
        r"|point(?:s|ed|ing)? (?:to|towards?)|(?:consistent|compatible|in line) with"
        r"|look(?:s|ed)? (?:like|to)"
        r"|believ\w+|belief|think|thought|suspect\w*|speculat\w+|hypothe[st]\w+|conjectur\w+"
        r"|hope\w*"
        r"|postulat\w+|putative(?:ly)?"
        rf"|(?:propos|argu|feel|consider|contend|posit|infer|deduc)\w*{_THAT}"
        r"|we infer|in our (?:view|opinion)|(?:to (?:the best of )?our knowledge|as far as we \w+)"
        r"|tend(?:s|ed)? to|tendency|a trend|reportedly|allegedly|supposedly|purported(?:ly)?"
        r"|preliminary|tentative(?:ly)?|provisional(?:ly)?|exploratory",
    ),
    Cue(
        "hedge",
        "evidence",
        1,
        r"support(?:s|ed|ing)?|evidence|signs?|propos\w+|estimat\w+|candidate|attribut\w+|view|idea"
        r"|notion|we know|regarded|considered|promis(?:e|ing)",
        soft=True,
    ),
    Cue(
        "assumption",
        "",
        0,
        r"assum\w+|presum(?:e[sd]?|ing|ption)|suppos(?:e[sd]?|ing|ition)|premise|for granted",
    ),
    Cue(
        "condition",
        "",
        0,
        r"if|provided(?: that|(?= the\b))|(?:as|so) long as|on (?:the )?condition|unless"
        r"|except(?:ion)?|apart from|aside from|other than|excluding",
    ),
    Cue("condition", "", 0, r"when(?:ever)?|where|given|once|in case|save for", soft=True),
    Cue(
        "certainty",
        "",
        1,
        r"prov(?:e[sdn]?|ing)|proof|(?:conclusive|definit(?:iv)?e|unequivocal|unambiguous)(?:ly)?"
        r"|certainly|undoubtedly|clearly|obvious(?:ly)?"
        r"|(?:indisputa|undenia|unquestiona|irrefuta)bl[ey]"
        r"|(?:without|beyond|no) (?:an?y? )?doubt|guarantee\w*|establish\w*(?= that)|inevitabl[ey]"
        r"|convincing(?:ly)?|compelling|decisive(?:ly)?|firmly|surely|must",
    ),
    Cue(
        "certainty",
        "",
        1,
        r"clear|evident(?:ly)?|plain(?:ly)?|ensur\w+|(?:ha(?:s|ve|d)|needs?) to|requir\w+"
        r"|necessary",
        soft=True,
    ),
    Cue(
        "promotion",
        "",
        0,
        r"novel|ground-?breaking|breakthrough|revolution\w+|unprecedented|unparalleled|unrivall?ed"
        r"|unmatched|state[- ]of[- ]the[- ]art|sota|cutting[- ]edge|(?:remarkabl|incredibl)[ey]"
        r"|superb"
        r"|(?:impressive|outstanding|exceptional|striking|astonishing|amazing|stunning|elegant"
        r"|seamless"
        r"|spectacular|effortless|flawless|perfect|unique)(?:ly)?|extraordinar(?:y|ily)|excellent"
        r"|excels?"
        r"|innovative|pioneering|transformative|game[- ]chang\w+|paradigm[- ]shift\w*|powerful"
        r"|landmark"
        r"|world[- ](?:class|leading)|best[- ]in[- ]class|(?:for )?the first time|first[- ]ever"
        r"|exciting"
        r"|(?:(?<=is )|(?<=are )|(?<=present ))the first|milestone|trailblazing|phenomenal"
        r"|ingenious"
        r"|invaluable|blazing(?:ly)?|pivotal|brilliant(?:ly)?|sophisticated|seminal"
        r"|next[- ]generation",
    ),
    Cue("significance", "", 0, r"(?:statistical(?:ly)? )?significan(?:t|tly|ce)"),
    Cue(
        "quantifier",
        "",
        2,
        r"not (?:all|every|always)|(?:one of|among)(?= the (?:\w+est|most|worst)\b)",
    ),
    Cue(
        "quantifier",
        "",
        4,
        r"(?:almost|nearly|virtually) (?:all|every|always|entirely|completely)|(?:vast )?majority"
        r"|for the most part|(?<!the )(?<!at )most(?: of the time)?|mostly|usually|generally"
        r"|typically"
        r"|largely|mainly|primarily|predominantly|chiefly|principally|normally|in general"
        r"|as a rule",
    ),
    Cue("quantifier", "", 4, r"on the whole|broadly|overall|typical|usual|bulk", soft=True),
    Cue("quantifier", "", 5, r"all(?= (?:of )?(?:the )?(?:\d|two|three|four|five|six))", soft=True),
    Cue(
        "quantifier",
        "",
        5,
        rf"all{_CASES}|every(?:one|where|thing)?|always|(?:consistent|uniform|entire|complete|total"
        r"|whol|ful)ly|universal(?:ly)?|invariably|without exception|regardless|irrespective",
    ),
    Cue(
        "quantifier",
        "",
        5,
        r"each|both|any|whole|entire|full|complete|throughout|consistent|no matter|whatever",
        soft=True,
    ),
    Cue(
        "quantifier",
        "",
        3,
        rf"(?<!how )(?<!as )many{_CASES}|numerous|an? (?:large|great) number of"
        r"|plenty of|(?<!more )(?<!less )(?:often|frequently|commonly|widely)",
    ),
    Cue(
        "quantifier",
        "",
        3,
        r"frequent|common|a lot(?: of)?|lots of|widespread|regularly|routinely",
        soft=True,
    ),
    Cue(
        "quantifier",
        "",
        2,
        rf"(?:to some (?:extent|degree))|(?:some|several|certain){_CASES}"
        r"|a (?:number|subset|few|handful"
        r"|couple|portion|fraction)(?: of)?|sometimes|occasionally|at times|on occasion|partly"
        r"|partial(?:ly)?|in part|a small number of",
    ),
    Cue(
        "quantifier",
        "",
        2,
        r"various|multiple|a (?:range|variety) of|occasional|part of",
        soft=True,
    ),
    Cue("quantifier", "", 1, r"few|rare(?:ly)?|seldom|infrequent(?:ly)?|uncommon|minority|scarce"),
    Cue(
        "only",
        "",
        0,
        r"only|solely|exclusively|(?:limited|restricted|confined) to|(?:limit|restrict|confine)\w*"
        r"(?= (?:our\w*|the|it\w*) (?:\w+ )?to\b)",
    ),
    Cue("only", "", 0, r"just|alone|merely|single|sole|purely|nothing but", soft=True),
    Cue("near", "", 0, r"almost|nearly|virtually|essentially|practically|approximately|roughly"),
    Cue("near", "", 0, r"about|around|close to|approximate", soft=True),
    Cue(
        "degree",
        "",
        1,
        r"(?:slight|marginal|modest|mild|weak|minimal)(?:ly)?|somewhat|small|minor|(?:a )?little"
        r"|a bit"
        r"|tiny|negligibl[ey]|narrowly|subtl[ey]|barely|hardly|scarcely",
    ),
    Cue("degree", "", 1, r"limited", soft=True),
    Cue("degree", "", 2, r"moderate(?:ly)?|fairly|reasonably|relatively|comparatively"),
    Cue(
        "degree",
        "",
        3,
        r"(?:substantial|marked|great|strong|sharp|heavi|severe|steep)(?:ly)?|considerabl[ey]"
        r"|highly"
        r"|(?:much|far)(?= (?:\w+er|more|less|worse)\b)|large|big|size?able|pronounced"
        r"|appreciabl[ey]",
    ),
    Cue(
        "degree", "", 3, r"very|major|notabl[ey]|noticeabl[ey]|wide|heavy|serious(?:ly)?", soft=True
    ),
    Cue(
        "degree",
        "",
        4,
        r"(?:dramatic|drastic|radical)(?:ally|ly)?|(?:vast|huge|massive|enormous|immense|tremendous"
        r"|extreme|profound|overwhelming)(?:ly)?|by far|orders? of magnitude",
    ),
    Cue(
        "cause",
        "association",
        1,
        r"associat\w+|correlat\w+|link(?:s|ed)?(?= (?:to|with|between)\b)|linked|relat(?:e[sd]?) to"
        r"|relation(?:ship)?s?|(?<=are )related|(?<=were )related|co-?occur\w*|co-?var(?:y|ies|ied)"
        r"|accompan\w+|coincid\w+|(?:tied|connected) (?:to|with)|connection between|predictors?"
        r"|predict(?:s|ed|ive)|(?:go|goes|went) (?:together|along|hand in hand|with)",
    ),
    Cue(
        "cause",
        "backward",
        3,
        r"(?:due|owing|thanks|attributable) to|because(?: of)?|on account of"
        r"|as a (?:result|consequence) of"
        r"|(?:result|stem|aris|aros)\w* from|(?:the|a) (?:result|consequence) of",
    ),
    Cue(
        "cause",
        "backward",
        2,
        r"(?:comes?|came)(?= (?:\w+ )?from)|depend\w*|rel(?:y|ies|ied) (?:up)?on|since|reflect\w*",
        soft=True,
    ),
    Cue(
        "cause",
        "forward",
        3,
        r"caus(?:e[sd]?|ing|al(?:ly)?)|(?:leads?|led|leading) to"
        r"|(?<!the )(?<!our )result(?:s|ed|ing)? in"
        r"|driv(?:es?|en|ing|ers?)|drove|induc(?:e[sd]?|ing)|trigger\w*|responsible for|provok\w+"
        r"|(?:gives?|gave|given|giving) rise to|(?:brings?|brought) about|determines",
    ),
    Cue(
        "cause",
        "forward",
        2,
        r"contribut(?:e[sd]?|ing|ors?) to|affect(?:s|ed|ing)?|influenc\w+|impact(?:s|ed)",
    ),
    Cue(
        "cause",
        "forward",
        0,
        r"effects?|impact|produc(?:e[sd]?|ing)|yield\w*|explain\w*|accounts? for|makes?|made"
        r"|therefore"
        r"|thus|hence|so|consequently|as a (?:result|consequence)|thereby|why|reasons?|role"
        r"|induction",
        soft=True,
    ),
    Cue(
        "negation",
        "",
        0,
        r"not|no(?!\. ?\d)|never|none|neither|nothing|nobody|without|fail(?:s|ed|ing|ure)? to"
        r"|lack(?:s|ed|ing)?|absen(?:t|ce)|devoid",
    ),
    Cue(
        "negation",
        "",
        0,
        r"nor|rather than|instead(?: of)?|free|fail\w*|omit\w*|ignor\w+|exclud\w+|miss(?:es|ed|ing)"
        r"|same|similar(?:ly)?|comparabl[ey]|identical|equal(?:ly)?|equivalent|constant|stable"
        r"|stay\w*"
        r"|remain\w*|unlike|avoid\w*|(?:leave|left) out|beyond|outside|frozen|fixed|zero"
        r"|match(?:es|ed)",
        soft=True,
    ),
    Cue(
        "direction",
        "speed",
        1,
        r"(?:fast|quick)(?:er|est)?|more (?:quickly|rapidly)|(?:speeds?|sped) up|speed-?ups?"
        r"|accelerat\w+",
    ),
    Cue(
        "direction",
        "speed",
        -1,
        r"more slowly|slow(?:er|est|s|ed)?(?: down)?|slow-?downs?|decelerat\w+",
    ),
    Cue(
        "direction",
        "worth",
        1,
        r"better|best|superior|outperform\w*|beat(?:s|en|ing)?|surpass\w*|outd(?:o|oes|id|one)"
        r"|improv\w+"
        r"|outscor\w+|(?:ahead of)|w(?:ins?|on)|enhanc\w+|benefi(?:ts?|tt?ed|cial)"
        r"|help(?:s|ed|ful)?|protect(?:s|ed|ive)?"
        r"|ameliorat\w+|alleviat\w+|reliev\w+|good|cheap(?:er|est)",
    ),
    Cue(
        "direction",
        "worth",
        -1,
        r"wors(?:e|t|en\w*)|inferior|underperform\w*|(?:lag\w*|f[ae]lls?) (?:behind|short)"
        r"|trail(?:s|ed)?"
        r"|los(?:es?|t) to|degrad(?:e[sd]?|ing)|deteriorat\w+|harm(?:s|ed|ful)?|hurts?|impair\w*"
        r"|hinder\w*"
        r"|hamper\w*|damag(?:es|ed)|detrimental|poor(?:ly|er|est)?|bad(?:ly)?"
        r"|costl(?:ier|iest)",
    ),
    Cue(
        "direction",
        "amount",
        1,
        r"(?:high|larg|bigg|great|long|strong|heavi)(?:er|est)|high|more|the most|exceed\w*"
        r"|increas\w+"
        r"|rais(?:e[sd]?|ing)|ris(?:es?|en|ing)|rose|gr(?:ows?|ew|owing)|boost\w*|elevat\w+"
        r"|gain(?:s|ed)?"
        r"|climb\w*|(?:goes|go|went) up|up-?regulat\w+|amplif(?:y|ies|ied)|augment(?:s|ed)"
        r"|strengthen\w*"
        r"|promot(?:e[sd]?|ing)|stimulat(?:e[sd]?|ing)|activat(?:e[sd]?|ing)|prolong\w*|lengthen\w*"
        r"|extend(?:s|ed)|lift(?:s|ed)?|maximi[sz]\w+|adds?|widen\w*|heighten\w*|[>≥]",
    ),
    Cue(
        "direction",
        "amount",
        -1,
        r"(?:small|short|weak|few|light)(?:er|est)|low(?:er\w*|est)?|less(?:en\w*|er)?|least"
        r"|decreas\w+"
        r"|reduc\w+|f[ae]ll(?:s|en|ing)?|drop(?:s|ped|ping)?|declin\w+|cuts?|cutting|diminish\w*"
        r"|shr[iau]nk\w*|(?:goes|go|went) down|down-?regulat\w+|attenuat\w+|weaken\w*"
        r"|suppress(?:e[sd]|ing)?"
        r"|inhibit(?:s|ed|ing)?|repress(?:e[sd])?|shorten\w*|minimi[sz]\w+|mitigat\w+"
        r"|sav(?:e[sd]?|ings?)"
        r"|curb\w*|prevent(?:s|ed)?|narrow(?:s|ed)|[<≤]",
    ),
    Cue(
        "than",
        "",
        0,
        r"than|(?:as )?compared (?:to|with)|in comparison (?:to|with)|relative to|versus|vs\.?",
    ),
    Cue(
        "limitation",
        "",
        0,
        r"limitations?|caveats?|drawbacks?|shortcomings?|weakness(?:es)?|downsides?|disadvantages?"
        r"|caution"
        r"|cautious(?:ly)?",
    ),
)


def cue_at(lowered: str, start: int) -> tuple[Cue, int] | None:
    """The cue that begins at `start`, and its end."""
    found = _pattern().match(lowered, start)
    return (_CUES[found.lastindex - 1], found.end()) if found and found.lastindex else None


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile("|".join(rf"((?:{cue.pattern})(?:(?<=\W)|\b))" for cue in _CUES))
