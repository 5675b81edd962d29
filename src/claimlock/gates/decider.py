"""Who is deciding now: a person at a terminal, or the holder of a listed key."""

import getpass
import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from claimlock import ledger
from claimlock.core.errors import ClaimlockError, WaitingError
from claimlock.core.project import Project
from claimlock.gates import signatures
from claimlock.gates.policy import Person, Policy


@dataclass(frozen=True, slots=True)
class Decider:
    person: Person
    key: Path | None  # signs each of their entries
    via: str = ""  # "desk" if they decide in the page that their terminal serves


def at_terminal() -> bool:
    return os.isatty(0) and os.isatty(1)


def identify(project: Project, policy: Policy | None, key: Path | None, name: str = "") -> Decider:
    """Raises unless a decision could count. `name` only says who is at the terminal."""
    if key:
        public = signatures.public_key(key)
        for person in policy.people if policy else ():
            if person.key == public:
                return Decider(person, key)
        raise ClaimlockError(
            f"the key {signatures.fingerprint(public)} is not listed in this project's ledger",
            file=key,
            help="an owner lists a key with `claimlock signers add`",
        )
    if policy and policy.signatures_required:
        raise WaitingError(
            "this project requires that decisions be signed",
            help="the owner runs this with --key and a key that `claimlock signers` lists",
        )
    require_terminal()
    if policy is None:
        return Decider(Person(name or usual_name(project), owner=True), None)
    only = policy.people[0].name if len(policy.people) == 1 else ""
    if listed := policy.person(name or only or usual_name(project)):
        return Decider(listed, None)
    names = ", ".join(each.name for each in policy.people) or "nobody"
    raise ClaimlockError(
        f"{name or usual_name(project)} is not listed; the ledger lists {names}",
        help="say who you are with --as NAME, or sign with --key",
    )


def require_terminal() -> None:
    if not at_terminal():
        raise WaitingError(
            "only the owner can decide this, and there is no terminal to ask at",
            help="ask the owner to run this command",
        )


def require_right(policy: Policy | None, decider: Decider, gate: str) -> None:
    if policy and not policy.may_decide(decider.person, gate):
        raise ClaimlockError(
            f"{gate} is not delegated to {decider.person.name}", help="ask an owner to decide"
        )


def enter(project: Project, content: ledger.Content, decider: Decider) -> ledger.Entry:
    """Append an entry in the decider's name. Every decision passes through here."""
    key = decider.key
    if decider.via:
        content = replace(content, details=content.details | {"via": decider.via})
    if key is None:
        require_terminal()
        return ledger.append(project.root, content)

    def sign(message: bytes) -> str:
        signature = signatures.sign(message, key)
        if not signatures.is_signed_by(message, signature, decider.person.key):
            help = "`ssh-keygen -y -f KEY` prints the public key that does"
            raise ClaimlockError("the .pub file does not belong to this key", file=key, help=help)
        return signature

    return ledger.append(project.root, content, sign)


def usual_name(project: Project) -> str:
    """The first of the settings' `owners`, or git's user. It is a label, and grants nothing."""
    owners: list[object] = project.setting("owners", [])
    known = git_setting(project, "user.name")
    if owners and known not in owners:
        return str(owners[0])
    with suppress(OSError, KeyError):
        return known or getpass.getuser()
    return "owner"


def git_setting(project: Project, name: str) -> str:
    with suppress(OSError):
        command = ["git", "config", "--get", name]
        done = subprocess.run(command, cwd=project.root, capture_output=True)
        return done.stdout.decode(errors="replace").strip()
    return ""
