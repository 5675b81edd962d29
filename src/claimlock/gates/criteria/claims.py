"""G3, G5 and G7: what the register holds against each claim."""

from collections.abc import Iterator
from dataclasses import replace

from claimlock.gates.criteria import criterion
from claimlock.gates.criteria.awaiting import awaiting
from claimlock.gates.items import claim_item
from claimlock.gates.model import Blocker
from claimlock.gates.register import Claim
from claimlock.gates.sections import span_of
from claimlock.gates.situation import Situation


@criterion("G3")
def grounded_methods(now: Situation) -> Iterator[Blocker]:
    return _problems(now, "ungrounded-method")


@criterion("G5", "G7")
def supported_claims(now: Situation) -> Iterator[Blocker]:
    # The register repeats the check's findings on numbers, and one risk should have one name.
    flagged = {each.span for each in now.findings if each.severity != "note"}
    counted = {span_of(n.where) for n in now.numbers if n.numeral.span in flagged}
    yield from (each for each in _problems(now, "no-evidence") if each.span not in counted)
    yield from _problems(now, "unsupported-comparison")


@criterion("G5")
def measured_wording(now: Situation) -> Iterator[Blocker]:
    return _problems(now, "overclaim", "unmarked-inference")


@criterion("G7")
def cited_literature(now: Situation) -> Iterator[Blocker]:
    found = {each.message for each in now.findings}
    return (each for each in _problems(now, "citation-gap") if each.message not in found)


@criterion("G7", "G8")
def settled_claims(now: Situation) -> Iterator[Blocker]:
    """An assumption needs the owner's acceptance. A claim labelled as a placeholder is one."""
    for claim in now.claims:
        if is_open_assumption(claim) and not now.standing.on("claim", claim.hash, "G5"):
            for blocker in awaiting(now, claim_item(claim), "G5", "is an assumption"):
                yield replace(_at(blocker, claim, now), kind="open-assumption")
        if claim.taxonomy == "tbd_placeholder" != claim.proposed.taxonomy:
            message, help = "the owner labelled this a placeholder", "supply what is missing"
            yield _at(Blocker("placeholder", message, help, waiver="never"), claim, now)


@criterion("G5", "G7")
def no_rejected_claims(now: Situation) -> Iterator[Blocker]:
    for claim in now.claims:
        if now.standing.on("claim", claim.hash, "G5"):
            yield from (_at(b, claim, now) for b in awaiting(now, claim_item(claim), "G5", ""))


def is_open_assumption(claim: Claim) -> bool:
    return any(problem.kind == "open-assumption" for problem in claim.problems)


def _problems(now: Situation, *kinds: str) -> Iterator[Blocker]:
    for claim in now.claims:
        for problem in (each for each in claim.problems if each.kind in kinds):
            about = (claim.hash, problem.message)
            yield _at(Blocker(problem.kind, problem.message, problem.help, about), claim, now)


def _at(blocker: Blocker, claim: Claim, now: Situation) -> Blocker:
    section = now.sections.at(claim.span)
    return replace(blocker, span=claim.span, quote=claim.text, section=section)
