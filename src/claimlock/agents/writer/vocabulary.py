"""General words of scientific prose, by what they may be taken to mean."""

import re

from claimlock.agents.writer.words import stems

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
# In a request these name no quantity, so they are never reported as missing from the results.
ASKING = CONNECTING | stems(
    """say tell estimate mention know want like please section key primary secondary headline
    number gain change affect help hurt beat large big small drop get trend model variant group arm
    seed fold total absolute real two three four five many less least go grow claim respective
    trade exact lose win advantage cut content remove check whether actually explain comment
    match similar comparable equal fewer far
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
