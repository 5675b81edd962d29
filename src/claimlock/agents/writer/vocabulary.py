"""Words that a rewritten sentence may add freely, and words that it may not add."""

import re

from claimlock.agents.writer.words import stems

# These join or frame statements, and state no method, result or field of their own.
CONNECTING = stems(
    """accordingly account achieve add addition additionally address adopt aim alongside amount
    analyse analysis answer appear apply approach argue ask assess associate attain average base
    basis begin brief build call carry case caution choice choose come compare comparison compute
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
    seen separate set setting show shown size specifically stand start state statistically stood
    study subject subsequently suggest sum summarize summary support table take taken term test
    together took topic turn understand value variation vary way well work yield
    higher lower highest lowest greater larger smaller better worse best worst outperform exceed
    rose rise fell fall increase decrease reduce reduction improve improvement faster slower
    significant significantly"""
)
HEDGE = re.compile(
    r"(?i)\b(?:may|might|could|suggests?|possibl[ye]|perhaps|likely|seems?|appears?|hypothesi[sz]e"
    r"|expect|caution|cautiously)\b"
)
OVERCLAIM = re.compile(
    r"(?i)\b(?:novel|state[- ]of[- ]the[- ]art|groundbreaking|breakthrough|unprecedented|remarkabl[ye]"
    r"|dramatic\w*|substantial\w*|considerabl[ye]|marked(?:ly)?|vastly|far|much|very|clearly|excellent"
    r"|impressive|prov(?:es?|ed|en)|guarantee\w*|confirm\w*|always|never|universal\w*|all|every|any"
    r"|consistently|perfect\w*|optimal|caus(?:es?|ed)|revolution\w*|crucial\w*)\b"
)
