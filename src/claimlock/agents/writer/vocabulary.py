"""General words of scientific prose, by what they may be taken to mean."""

import re
from functools import cache

from claimlock.agents.writer.words import TOKEN, stem, stems, terms

# These join or frame statements, and state no method, result or field of their own.
CONNECTING = stems(
    """accordingly account achieve add addition additionally address adopt aim alongside amount
    analyse analysis answer appear apply approach argue ask assess associate attain average basis
    begin brief build call carry case caution choice choose come compare comparison compute
    concern conclude conclusion condition conduct consequently consider consist contain context
    contrast contribution correspond cover data define depend depict describe design detail
    determine differ difference different discuss display draw earlier effect employ establish
    evaluate evaluation evidence examine example exhibit experiment explore express figure final
    finally find finding focus follow found furthermore gap gave give given goal held hold
    illustrate include indicate interpret introduce investigate involve keep known likewise limit
    limitation line list literature look made main make margin matter mean meanwhile measure
    measurement method moreover namely need next note now observe obtain offer open order outcome
    overall paper particular pattern perform performance picture plot point present previous prior
    problem produce propose provide quantify question range reach read record reflect regard relate
    relative relevant remain report represent research respect respectively result reveal run see
    seen separate set setting show shown specifically stand start state statistically stood
    study subject subsequently suggest sum summarize summary support table take taken term test
    together took topic turn understand value variation vary way well work
    higher lower highest lowest greater larger smaller better worse best worst outperform exceed
    rose rise fell fall increase decrease reduce reduction improve improvement faster slower
    significant significantly"""
)
# A model may use these too. They bind a sentence together, and add nothing to what it claims.
EVERYDAY = stems(
    """accompany act actually altogether amount aspect attention beside call comprise constitute
    denote doing employ enter entail essentially involve latter former naturally nevertheless
    nonetheless originally overview place purpose respond retain role separately serve simply
    subsequent thereby trace unlike whilst write"""
)
IDIOM = re.compile(
    r"(?i)\b(?:(?:so|thus|how|as) far|to (?:this|that) end|on the other hand|in other words"
    r"|at the same time|^first(?=,)|(?<=must )first|how much|for instance)\b"
)
# Where the draft has one of a group, a model may write another.
_SYNONYMS = """need, require, demand, call for; change, modify, alter, vary, varies; mistake, error;
    carry over, generalise, transfer, extend; often, frequently, commonly; mostly, mainly, largely;
    usual, standard, conventional, customary; wrong, incorrect, erroneous; true, correct;
    look at, inspect, examine; let, allow, enable, permit; protect, shield, guard; stop, halt;
    keep, kept, retain, preserve, maintain; choose, chose, chosen, select, pick; large, big;
    exactly, precisely; share, proportion, fraction; mix, blend, combine; repeat, replicate;
    evenly, uniformly; spread, distribute; effect, affect, influence; remedy, solution;
    attractive, appealing; hard, difficult; easy, simple, straightforward; whole, entire;
    split, divide, partition; remove, discard, exclude, omit; collect, gather; check, verify;
    make, made, create, generate, construct, build, built; help, aid, assist; part, portion;
    kind, type, sort; costly, expensive; rarely, seldom; usually, typically, generally;
    behind, underlying; about, roughly, approximately; tied to, linked to, attached to;
    treat, regard; rest, remainder; left, leave, remain, stay;
    order, ordering, ranking; setting, condition;
    people, person, individuals; put, place, assign, allocate;
    try, tried, attempt; get, got, receive; give, gave, given, assign"""
# In a request these name no quantity, so they are never reported as missing from the results.
ASKING = CONNECTING | stems(
    """say tell estimate mention know want like please section key primary secondary headline
    number gain change affect help hurt beat large big small drop get trend model variant group arm
    seed fold total absolute real two three four five many less least go grow claim respective
    trade exact lose win advantage cut content remove check whether actually explain comment
    match similar comparable equal fewer far
    honest sentence think believe guess goes ones dataset
    proportion furthest behind ahead lag trail close closest competitive lift uplift optimal
    configuration alone
    highlight clearly briefly direction magnitude baseline alternative competitor rest"""
)
# These tell one measurement of a quantity from another.
QUALIFIERS = stems(
    """train test validation inference external held holdout class subgroup peak gpu cpu worst top
    macro micro unseen domain distribution adversarial prediction tail"""
)
HEDGE = re.compile(
    r"(?i)\b(?:may|might|could|suggests?|possibl[ye]|perhaps|(?:un)?likely|seems?|appears?"
    r"|hypothesi[sz]e|expect|caution|cautiously)\b"
)
VERDICT = re.compile(r"(?i)\b(?:chance|unlikely|wide|narrow|trade-off|establish|sign|depended)\b")
OVERCLAIM = re.compile(
    r"(?i)\b(?:novel|state[- ]of[- ]the[- ]art|groundbreaking|breakthrough|unprecedented"
    r"|remarkabl[ye]|dramatic\w*|substantial\w*|considerabl[ye]|marked(?:ly)?|vastly|far|much|very"
    r"|clearly|excellent|impressive|prov(?:es?|ed|en)|guarantee\w*|confirm\w*|always|never"
    r"|universal\w*|all|every|any|consistently|perfect\w*|optimal|caus(?:es?|ed)|revolution\w*"
    r"|crucial\w*)\b"
)


def with_synonyms(text: str) -> frozenset[str]:
    """The terms of `text`, and those that may stand for them."""
    spelled = _spelled(text)
    groups = (g for g in _SYNONYMS.split(";") if any(_spelled(w) in spelled for w in g.split(",")))
    return terms(text).union(*map(terms, groups))


@cache
def _spelled(text: str) -> str:
    return f" {' '.join(map(stem, TOKEN.findall(text)))} "
