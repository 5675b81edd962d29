"""Puts gates, claims and risks before the owner, and records the answer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import typer

from claimlock import ledger
from claimlock.cli.gate_report import blocker_lines, indented, next_line, showing
from claimlock.cli.terminal import clean, paint, say
from claimlock.core.errors import InputError, WaitingError
from claimlock.core.project import Project, open_project, project_at
from claimlock.gates import proposals
from claimlock.gates.assessment import Status, difference, risk_item
from claimlock.gates.authority import APPROVALS, judge
from claimlock.gates.decider import Decider, at_terminal, identify, require_right, require_terminal
from claimlock.gates.model import GATES, Gate, Item
from claimlock.gates.next_step import next_step
from claimlock.gates.proposals import Choice
from claimlock.ledger.store import require_sound
from claimlock.operations import decide
from claimlock.operations.status import refresh, status

_QUESTION = "[y]es, with [e]dits, [s]end back, [r]eject, es[c]alate, or [n]ot now"
_ANSWERS = {
    "approve": ("y", "yes", "a", "approve"),
    "approve_with_edits": ("e", "edit", "edits"),
    "send_back": ("s", "send", "send back"),
    "reject": ("r", "reject"),
    "escalate": ("c", "escalate"),
    "": ("", "n", "no", "not now", "q"),
}
_REFUSALS = ("", "send_back", "reject", "escalate")
_ON_POINTS = {
    "approve": ("a", "accept", "y", "yes"),
    "reject": ("o", "override", "r", "reject"),
    "": _ANSWERS[""],
}


def decider_of(project: Project, key: Path | None, name: str) -> Decider:
    read = ledger.read(project.root)
    require_sound(read)
    return identify(project, judge(read).policy, key, name)


def run(
    name: str, action: str, reason: str, key: Path | None, who: str, labels: dict[str, str]
) -> None:
    """One decision command. Exits 0 if it was recorded, 1 if refused and 3 if put off."""
    project = project_at(Path())
    choice = Choice(decider_of(project, key, who), action, reason)
    state = status(project)
    named = decide.find(state, name)
    if labels and not (len(named.things) == 1 and named.things[0].kind == "claim"):
        raise InputError("only a claim has labels", help="name one claim")
    if action == "accept_risk" and (name == "points" or name.startswith("point:")):
        action, choice = "approve", replace(choice, action="approve")
    is_risk = bool(named.risks)
    if (action == "accept_risk") != is_risk and not (is_risk and action == "reject"):
        help = f"use `claimlock {'accept' if is_risk else 'approve'} {name}`"
        raise InputError(f"`{name}` is {'a' if is_risk else 'no'} risk", help=help)
    code = 0
    if named.gates:
        state, code = _gates(state, named.gates, choice)
    elif named.things or named.risks:
        things = named.things or tuple(map(risk_item, named.risks))
        if named.risks:
            content = proposals.on_risks(state, named.risks, choice)
        else:
            content = proposals.on_things(state, named.things, choice, labels)
        code = 0 if _confirmed(state, things, content, choice.decider) else 3
        state = refresh(state)
    else:
        say(f"No {clean(name)} wait for a decision.")
    say(next_line(state))
    raise typer.Exit(code)


def run_all(key: Path | None, who: str) -> None:
    """Their open gates in turn. A key is not enough, since it would approve them all unread."""
    require_terminal()
    project = project_at(Path())
    decider = decider_of(project, key, who)
    state = status(project)
    policy = state.now.standing.policy
    own = [gate for gate in GATES if not policy or policy.may_decide(decider.person, gate)]
    say(next_line(stop_at(state, own or list(GATES), decider)))


def stop_at(state: Status, gates: Sequence[str], decider: Decider | None = None) -> Status:
    """Return once these gates are approved, asking about each in turn. Otherwise exit 3."""
    while gate := next(
        (each for each in state.decidable if each.state != "approved" and each.id[:2] in gates),
        None,
    ):
        if not at_terminal():
            for line in blocker_lines(gate.blockers):
                say(line, err=True)
            raise WaitingError(
                f"{gate.id} ({gate.name}) is {gate.state}, and there is no terminal to ask at",
                help=f"for the owner: {next_step(state)}. --run-ahead goes on to a draft",
            )
        policy = state.now.standing.policy
        if decider is None:
            must_sign = policy and policy.signatures_required
            key = _ask_key() if must_sign else None
            decider = decider_of(state.now.project, key, "")
        state, code = _gate(state, gate.id, Choice(decider, "approve"), offer_risks=True)
        if code:
            say(next_line(state))
            raise typer.Exit(WaitingError.exit_code)
    return state


def _gates(state: Status, gates: Sequence[Gate], choice: Choice) -> tuple[Status, int]:
    codes = []
    if choice.action in APPROVALS:
        gates = [gate for gate in gates if gate.state != "approved"]
    if not gates:
        say("That is approved, and nothing in it has changed.")
    for gate in gates:
        state, code = _gate(state, gate.id, choice)
        codes.append(code)
        if code == 3:
            break
    return state, max(codes, default=0)


def _gate(
    state: Status, name: str, choice: Choice, *, offer_risks: bool = False
) -> tuple[Status, int]:
    require_right(state.now.standing.policy, choice.decider, name)
    approving = choice.action in APPROVALS
    if approving and at_terminal():
        state = _clear(state, name, choice.decider, offer_risks)
    gate = _named(state, name)
    if approving and gate.blockers:
        say(f"{paint(f'{gate.id} {gate.name}', bold=True)} is {paint('blocked', 'red')}")
        say("\n".join(blocker_lines(gate.blockers)))
        return state, 1
    if approving and gate.state == "approved":
        return state, 0
    say("\n".join(["", *showing(gate)]))
    if at_terminal() and choice.action == "approve":
        action = _ask(f"Approve {clean(gate.id)}? {_QUESTION}")
        if not action:
            return state, 3
        if action == "approve_with_edits":
            return _with_edits(state, gate, choice.decider)
        reason = choice.reason if action == "approve" else typer.prompt("Reason")
        choice = Choice(choice.decider, action, reason)
        content = proposals.on_gate(state, gate, choice)
    else:
        content = proposals.on_gate(state, gate, choice)
        if at_terminal() and not typer.confirm(f"Record “{clean(content.summary)}”?"):
            return state, 3
    _record(state, content, choice.decider)
    return refresh(state), int(approving and choice.action not in APPROVALS)


def _clear(state: Status, name: str, decider: Decider, offer_risks: bool) -> Status:
    """Ask about the blockers that a decision would clear, a kind at a time."""
    policy = state.now.standing.policy
    for kind in dict.fromkeys(each.kind for each in _named(state, name).blockers):
        alike = [each for each in _named(state, name).blockers if each.kind == kind]
        things = list({each.awaits.hash: each.awaits for each in alike if each.awaits}.values())
        home = proposals.HOME[things[0].kind] if things else alike[0].gate if alike else ""
        if not home or (policy and not policy.may_decide(decider.person, home)):
            continue
        if home == "G6" and things:
            _answer_points(state, things, decider)
        elif things:
            say(f"\n{clean(name)} first needs your decision on each {kind.partition('-')[2]}:")
            content = proposals.on_things(state, things, Choice(decider, "approve"))
            if not _confirmed(state, things, content, decider):
                break
        elif offer_risks and all(each.waiver == "together" for each in alike):
            say("\n".join(["", f"{clean(name)} is blocked:", *blocker_lines(alike, True)]))
            if not (reason := _ask_why_accept()):
                break
            choice = Choice(decider, "accept_risk", reason)
            _record(state, proposals.on_risks(state, alike, choice), decider)
        else:
            continue
        state = refresh(state)
    return state


def _answer_points(state: Status, points: Sequence[Item], decider: Decider) -> None:
    """One at a time, since each is advice that the owner may take or leave."""
    for point in points:
        say("\n".join(["", *indented(f"{point.id}: {point.text}")]))
        if not (action := _ask("[a]ccept, [o]verride, or [n]ot now", _ON_POINTS)):
            return
        reason = "" if action == "approve" else typer.prompt("Reason")
        content = proposals.on_things(state, [point], Choice(decider, action, reason))
        _record(state, content, decider)


def _with_edits(state: Status, before: Gate, decider: Decider) -> tuple[Status, int]:
    """An approval holds for what was shown, so the edits come first and are checked like any."""
    reason = typer.prompt("Make your edits and save them. Then say here what you changed")
    state = status(open_project(state.now.project.root))
    gate = _named(state, before.id)
    if gate.blockers:
        say("\n".join(["With those edits it is blocked:", *blocker_lines(gate.blockers)]))
        return state, 1
    shown = {each.id: each.hash for each in before.items}
    edits = difference(shown, gate.items, {each.hash: each.text for each in before.items})
    for edit in edits:
        say("\n".join([*indented(edit.before, "  - "), *indented(edit.after, "  + ")]))
    if not edits:
        say("Nothing that this gate shows has changed.")
    if not typer.confirm(f"Approve {clean(gate.id)} as it now stands?"):
        return state, 3
    choice = Choice(decider, "approve_with_edits" if edits else "approve", reason)
    _record(state, proposals.on_gate(state, replace(gate, changes=edits), choice), decider)
    return refresh(state), 0


def _confirmed(
    state: Status, things: Sequence[Item], content: ledger.Content, decider: Decider
) -> bool:
    for thing in things:
        say(
            "\n".join(indented(thing.text if thing.kind == "risk" else f"{thing.id}: {thing.text}"))
        )
    if at_terminal() and not typer.confirm(f"Record “{clean(content.summary)}”?"):
        return False
    _record(state, content, decider)
    return True


def _record(state: Status, content: ledger.Content, decider: Decider) -> None:
    entry = decide.record(state, content, decider)
    how = "signed" if entry.signature else "at a terminal"
    say(clean(f"{decider.person.name} {content.summary} ({how}; entry {entry.short})"))


def _ask_why_accept() -> str:
    """The questions around this one take a letter, and an "n" must not become a reason."""
    question = "To accept this as a risk, give the reason. To stop and mend it, press Enter"
    typed: str = typer.prompt(question, default="", show_default=False).strip()
    if typed.lower() in _ANSWERS["approve"]:
        typed = typer.prompt("Reason", default="", show_default=False).strip()
    return "" if any(typed.lower() in _ANSWERS[no] for no in _REFUSALS) else typed


def _ask_key() -> Path:
    return Path(typer.prompt("The SSH key to sign with").strip()).expanduser()


def _named(state: Status, name: str) -> Gate:
    return decide.find(state, name).gates[0]


def _ask(question: str, answers: Mapping[str, Sequence[str]] = _ANSWERS) -> str:
    while True:
        typed = typer.prompt(question, default="", show_default=False).strip().lower()
        for action, words in answers.items():
            if typed in words:
                return action
