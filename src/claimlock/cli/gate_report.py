"""Gates as text and as JSON."""

import shlex
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from claimlock.cli.terminal import clean, count, paint, place
from claimlock.core.files import shown
from claimlock.gates.assessment import Status
from claimlock.gates.authority import VERBS, Counted, particulars
from claimlock.gates.items import ORDER
from claimlock.gates.model import Blocker, Gate
from claimlock.gates.next_step import next_step, risk_name

_COLOURS = {"blocked": "red", "ready": "cyan", "approved": "green", "stale": "yellow"}
_LISTED = 3  # blockers of one kind
_WIDTH = 100


def status_text(status: Status, everything: bool = False) -> str:
    lines = []
    for gate in status.gates:
        lines.append(_row(f"{gate.id} {gate.name}", gate))
        if everything or (gate.state != "approved" and status.first_open in gate.sections):
            lines += [_row(f"   {each.id[3:]}", each) for each in gate.sections]
    first = status.first_open
    listed: set[str] = set()
    for gate in status.decidable if everything else [first] if first else []:
        new = [each for each in gate.blockers if each.hash not in listed]
        listed.update(each.hash for each in new)
        if found := [*blocker_lines(new, everything), *_notes(gate)]:
            lines += ["", paint(f"{gate.id} {gate.name}", bold=True), *found]
    if risks := status.risks:
        lines += ["", f"{count(len(risks), 'accepted risk')}, which a release will list."]
        for risk in risks if everything else ():
            lines += indented(f"{risk.blocker.id}: {risk.accepted.decision.reason}")
    if void := status.now.standing.void:
        lines += ["", f"Ledger entries that do not count: {len(void)}. `claimlock log` says why."]
    if first and status.now.papers and first.id != "G8":
        lines += ["", "At a terminal, `claimlock approve` alone takes the open gates in turn."]
    return "\n".join([*lines, "", next_line(status)])


def next_line(status: Status) -> str:
    step, root = next_step(status), status.now.project.root
    if not Path.cwd().is_relative_to(root.resolve()):
        for name in ("approve", "accept", "release"):
            there = f"`claimlock -C {shlex.quote(shown(root))} {name}"
            step = step.replace(f"`claimlock {name}", there)
    return f"{paint('Next:', bold=True)} {clean(step)}"


def _row(label: str, gate: Gate) -> str:
    said = []
    if gate.sections:
        approved = sum(each.state == "approved" for each in gate.sections)
        said.append(f"{approved} of {len(gate.sections)} approved")
    if gate.objection:
        said.append(decision_text(gate.objection))
    if gate.changes:
        said.append(f"{count(len(gate.changes), 'change')} since its approval")
    if kinds := _by_kind(gate.blockers):
        named = [kind if len(each) == 1 else f"{len(each)} {kind}" for kind, each in kinds.items()]
        said.append(", ".join(named[:3]) + (", …" if named[3:] else ""))
    if gate.state == "approved" and gate.approval:
        said.append(f"by {gate.approval.decision.by}, {gate.approval.how}")
    if gate.unchecked and set(gate.criteria.values()) == {"not_checked"}:
        said.append(f"not checked: {gate.unchecked[0].partition(';')[0]}")
    name = label if len(label) <= 26 else f"{label[:25]}…"
    state = paint(f"{gate.state:<9}" if said else gate.state, _COLOURS[gate.state])
    return f"{clean(name):<27}{state} {clean('; '.join(said))}".rstrip()


def decision_text(counted: Counted) -> str:
    made = counted.decision
    return f"{VERBS[made.action]} by {made.by}" + (f": {made.reason}" if made.reason else "")


def _by_kind(blockers: Iterable[Blocker]) -> dict[str, list[Blocker]]:
    kinds = defaultdict(list)
    for each in blockers:
        kinds[each.kind].append(each)
    return kinds


def blocker_lines(blockers: Sequence[Blocker], everything: bool = False) -> Iterator[str]:
    for alike in _by_kind(blockers).values():
        listed = alike if everything else alike[:_LISTED]
        for each in listed:
            name = (
                each.awaits.id if each.awaits else each.kind if each.waiver == "never" else each.id
            )
            yield f"  {paint(name, 'red')}: {clean(each.message)}"
            yield from [f"    --> {place(each.span)}"] if each.span else []
            yield from indented(each.quote, "    | ") if each.quote else []
            if each.help != alike[-1].help or each is listed[-1]:
                yield f"    help: {clean(each.help)}"
        if rest := len(alike) - len(listed):
            yield f"  … and {rest} more of this kind, which `claimlock status --all` lists"
        if alike[0].waiver != "never":
            yield clean(f"    or: `claimlock accept {risk_name(alike)} --reason TEXT`")


def showing(gate: Gate) -> Iterator[str]:
    """What the owner is asked about: everything at first, and afterwards only the difference."""
    yield paint(f"{gate.id} {gate.name}", bold=True)
    if gate.objection:
        yield from indented(f"This was {decision_text(gate.objection)}")
    if gate.approval and gate.changes:
        yield f"  Changed since {clean(gate.approval.decision.by)} approved it:"
        for change in gate.changes:
            yield from (paint(line, "red") for line in indented(change.before, "  - "))
            yield from (paint(line, "green") for line in indented(change.after, "  + "))
    else:
        for each in (each for each in gate.items if each.id != ORDER):
            yield from indented(f"accepted risk {each.text}" if each.kind == "risk" else each.text)
        yield from [] if gate.items else ["  There is nothing to show."]
        if gate.risks and gate.id != "G8":
            yield f"  With {count(len(gate.risks), 'accepted risk')}."
    yield from _notes(gate)


def _notes(gate: Gate) -> list[str]:
    return [f"  {paint('not checked', 'yellow')}: {clean(each)}" for each in gate.unchecked]


def indented(text: str, margin: str = "  ") -> list[str]:
    more = margin if margin.strip() else margin + "  "
    return [
        line
        for part in text.split("\n")
        for line in textwrap.wrap(
            clean(part), _WIDTH, initial_indent=margin, subsequent_indent=more
        )
    ]


def status_json(status: Status) -> dict[str, Any]:
    ledger = status.now.standing.ledger
    return {
        "schema": 1,
        "gates": [_gate_json(gate) for gate in status.gates],
        "next": next_step(status),
        "ledger": {"heads": ledger.heads, "problems": [each.message for each in ledger.problems]},
    }


def _gate_json(gate: Gate) -> dict[str, Any]:
    document: dict[str, Any] = {"id": gate.id, "state": gate.state, "name": gate.name}
    if gate.sections:
        return document | {"sections": [_gate_json(each) for each in gate.sections]}
    last = gate.objection or gate.approval
    return document | {
        "criteria": gate.criteria,
        "blockers": [_blocker_json(each) for each in gate.blockers],
        "accepted_risks": [
            {"id": each.blocker.id, **decision_json(each.accepted)} for each in gate.risks
        ],
        "not_checked": gate.unchecked,
        "changes": [{"before": each.before, "after": each.after} for each in gate.changes],
        "decision": decision_json(last) if last else None,
    }


def _blocker_json(blocker: Blocker) -> dict[str, Any]:
    span = blocker.span
    return {
        "id": blocker.awaits.id if blocker.awaits else blocker.id,
        "kind": blocker.kind,
        "message": blocker.message,
        "help": blocker.help,
        "quote": blocker.quote,
        "file": shown(span.source.path) if span else None,
        "line": span.line if span else None,
        "can_be_accepted": blocker.waiver != "never",
    }


def decision_json(counted: Counted) -> dict[str, str]:
    return {"action": counted.decision.action, **particulars(counted)}
