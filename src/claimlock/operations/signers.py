"""Changes who may decide. Each change is signed by an owner."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from claimlock import ledger
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.project import Project
from claimlock.gates.authority import in_force, judge
from claimlock.gates.decider import Decider, enter, require_terminal
from claimlock.gates.policy import Person, Policy
from claimlock.gates.sections import slug
from claimlock.gates.signatures import fingerprint, public_key

Edit = Callable[[Policy], tuple[Policy, str]]  # gives the new policy, and says what changed


@dataclass(frozen=True, slots=True)
class Amendment:
    summary: str
    policy: Policy
    decider: Decider
    is_first: bool


def propose(project: Project, key: Path, edit: Edit) -> Amendment:
    """The first key has nobody to vouch for it, so listing it needs a terminal as well."""
    public = public_key(key)
    current = [each.policy for each in in_force(judge(ledger.read(project.root)).changes)]
    if not current:
        require_terminal()
    own = [policy for policy in current if _owner(policy, public)]
    if current and not own:
        message = f"{fingerprint(public)} is no owner's key"
        raise ClaimlockError(message, file=key, help="`claimlock signers` lists the owners")
    before = own[-1] if own else Policy()
    policy, summary = edit(before)
    signer = _owner(before, public) or _owner(policy, public)
    if signer is None:
        help = "run `claimlock signers add YOUR_NAME --key KEY` first"
        raise InputError("no owner's key is listed yet", help=help)
    if not any(each.owner and each.key for each in policy.people):
        help = "add another owner first"
        raise InputError("that would leave no owner with a key", help=help)
    return Amendment(summary, policy, Decider(signer, key), not current)


def amend(project: Project, amendment: Amendment) -> ledger.Entry:
    if amendment.is_first:
        require_terminal()
    details = {"policy": amendment.policy.document()}
    content = ledger.Content("policy", amendment.summary, details=details)
    return enter(project, content, amendment.decider)


def adding(name: str, key: Path | None, *, owner: bool) -> Edit:
    public = public_key(key) if key else ""
    if not (name := " ".join(name.split())):
        raise InputError("the name is empty", help="give the person's name")

    def edit(policy: Policy) -> tuple[Policy, str]:
        others = [each for each in policy.people if each.name != name]
        if holder := next((each for each in others if public and each.key == public), None):
            help = "give this person's own public key after the name"
            raise InputError(f"that key is listed for {holder.name}", file=key, help=help)
        was = policy.person(name)
        person = Person(name, public, owner or not policy.people or bool(was and was.owner))
        role = "an owner" if person.owner else "a co-author"
        held = f"with the key {fingerprint(public)}" if public else "with no key"
        return replace(policy, people=(*others, person)), f"list {name} as {role}, {held}"

    return edit


def removing(name: str) -> Edit:
    def edit(policy: Policy) -> tuple[Policy, str]:
        _require_listed(policy, name)
        people = tuple(each for each in policy.people if each.name != name)
        kept = {gate: to for gate, to in policy.delegations.items() if to != name}
        return replace(policy, people=people, delegations=kept), f"remove {name}"

    return edit


def requiring(required: bool) -> Edit:
    said = "require signatures" if required else "allow unsigned decisions at a terminal"
    return lambda policy: (replace(policy, signatures_required=required), said)


def delegating(gate: str, name: str | None) -> Edit:
    """With no `name`, the gate returns to the owners."""
    found = re.fullmatch(r"(?i)(G[1-8])|G7:(.+)", gate.strip())
    if not found:
        raise InputError(f"there is no gate `{gate}`", help="name G1 to G8, or G7:SECTION")
    gate = found[1].upper() if found[1] else f"G7:{slug(found[2])}"

    def edit(policy: Policy) -> tuple[Policy, str]:
        kept = {each: to for each, to in policy.delegations.items() if each != gate}
        if name is None:
            return replace(policy, delegations=kept), f"take back {gate}"
        _require_listed(policy, name)
        return replace(policy, delegations=kept | {gate: name}), f"delegate {gate} to {name}"

    return edit


def _require_listed(policy: Policy, name: str) -> None:
    if not policy.person(name):
        listed = ", ".join(each.name for each in policy.people) or "nobody"
        help = "`claimlock signers add` lists an owner first, then co-authors"
        raise InputError(f"{name} is not listed; the ledger lists {listed}", help=help)


def _owner(policy: Policy, key: str) -> Person | None:
    return next((each for each in policy.people if each.owner and each.key == key), None)
