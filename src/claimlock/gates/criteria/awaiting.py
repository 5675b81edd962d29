"""Blockers that one decision of the owner clears."""

from collections.abc import Iterator

from claimlock.gates.authority import VERBS
from claimlock.gates.model import Blocker, Item
from claimlock.gates.situation import Situation


def awaiting(now: Situation, thing: Item, gate: str, why: str) -> Iterator[Blocker]:
    last = now.standing.on(thing.kind, thing.hash, gate)
    if last and last.approves:
        return
    if last:
        made = last.decision
        why = f"was {VERBS[made.action]} by {made.by}: {made.reason}"
    yield Blocker(
        f"unapproved-{thing.kind}",
        f"this {thing.kind} {why}",
        f"change or remove it, or run `claimlock approve {thing.id}`",
        (thing.hash,),
        "never",
        name=thing.id.partition(":")[2],
        quote=thing.text,
        awaits=None if last else thing,
    )
