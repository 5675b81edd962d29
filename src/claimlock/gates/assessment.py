"""How each gate stands: its criteria, and its last decision against what it would show now."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from claimlock.core.project import SETTINGS
from claimlock.gates.authority import Counted, Standing
from claimlock.gates.criteria import Criterion, all_criteria
from claimlock.gates.items import ORDER, items_of, section_items
from claimlock.gates.model import GATES, Blocker, Change, Gate, Item, Risk, State, Unchecked
from claimlock.gates.sections import FRONT
from claimlock.gates.situation import Situation
from claimlock.ledger.store import REMEDY

Found = dict[Criterion, list[Blocker | Unchecked]]
_PLANNABLE = ("G1", "G2")
_ALIKE = 55  # of 100: a sentence that went and one that came are shown as one edit


@dataclass(frozen=True)
class Status:
    now: Situation
    gates: tuple[Gate, ...]  # G1 to G8

    @property
    def decidable(self) -> list[Gate]:
        """In order, with G7's sections in its place."""
        return [each for gate in self.gates for each in gate.sections or [gate]]

    @property
    def first_open(self) -> Gate | None:
        return next((gate for gate in self.decidable if gate.state != "approved"), None)

    @property
    def blockers(self) -> list[Blocker]:
        return list({b.hash: b for gate in self.decidable for b in gate.blockers}.values())

    @property
    def risks(self) -> list[Risk]:
        return list({r.blocker.hash: r for gate in self.decidable for r in gate.risks}.values())


def assess(now: Situation) -> Status:
    live = tuple(GATES) if now.papers else _PLANNABLE if now.plan else ()
    found = {
        each: _run(each, now)
        for each in all_criteria()
        if not each.slow and set(each.gates) & set(live)
    }
    gates: list[Gate] = []
    for name, title in GATES.items():
        own = {each: results for each, results in found.items() if name in each.gates}
        if name not in live:
            gates.append(Gate(name, title, "blocked", blockers=tuple(_obstacles(now, False))))
        elif name == "G7":
            gates.append(_sections(now, own))
        elif name == "G8":
            gates.append(_release(now, own, gates))
        else:
            gates.append(_gate(name, title, items_of(name, now), own, now))
    return Status(now, tuple(gates))


def _run(criterion: Criterion, now: Situation) -> list[Blocker | Unchecked]:
    return [
        replace(each, gate=each.gate or criterion.gates[0]) if isinstance(each, Blocker) else each
        for each in criterion.find(now)
    ]


def _obstacles(now: Situation, has_paper: bool) -> Iterator[Blocker]:
    if problems := now.standing.ledger.problems:
        message = f"no decision counts while the ledger is damaged: {problems[0].message}"
        yield Blocker("damaged-ledger", message, REMEDY, waiver="never")
    if not has_paper:
        help = f"put the paper in paper/, or set `manuscript` in {SETTINGS}"
        if (now.project.root / "brief.md").exists():
            help = "run `claimlock write`"
        yield Blocker("no-manuscript", "there is no manuscript yet", help, waiver="never")


def _sections(now: Situation, found: Found) -> Gate:
    sections = []
    for name, section in now.sections.all.items():
        own = {
            criterion: [
                each
                for each in results
                if isinstance(each, Unchecked) or (each.section or FRONT) == name
            ]
            for criterion, results in found.items()
        }
        sections.append(_gate(f"G7:{name}", section.heading, section_items(section, now), own, now))
    states = {each.state for each in sections}
    worst: tuple[State, ...] = ("stale", "blocked", "ready", "approved")
    state = next(each for each in worst if each in states)
    return Gate("G7", GATES["G7"], state, sections=tuple(sections))


def _release(now: Situation, found: Found, earlier: Sequence[Gate]) -> Gate:
    before = Status(now, tuple(earlier))
    waiting = [gate.id for gate in before.decidable if gate.state != "approved"]
    message = f"not yet approved: {', '.join(waiting)}"
    unapproved = Blocker("unapproved-gates", message, "pass them first", waiver="never")
    in_order = Criterion("approved-gates", ("G8",), lambda _: iter([unapproved]), slow=False)
    found = {in_order: _run(in_order, now) if waiting else [], **found}
    slow = [each for each in all_criteria() if each.slow and "G8" in each.gates]

    def gate(results: Found) -> Gate:
        return _gate("G8", GATES["G8"], items_of("G8", now), found | results, now, before.risks)

    quick = gate({each: [] for each in slow})
    if quick.blockers:
        return gate({each: [Unchecked("the build, until nothing else blocks")] for each in slow})
    return quick if quick.state == "approved" else gate({each: _run(each, now) for each in slow})


def _gate(
    name: str,
    title: str,
    items: list[Item],
    found: Found,
    now: Situation,
    inherited: Sequence[Risk] = (),
) -> Gate:
    blockers, risks, criteria = list(_obstacles(now, True)), list(inherited), {}
    for criterion, results in found.items():
        failed = {each.hash: each for each in results if isinstance(each, Blocker)}
        accepted = [risk for each in failed.values() if (risk := _risk(each, now.standing))]
        for risk in accepted:
            del failed[risk.blocker.hash]
        blockers += failed.values()
        risks += accepted
        skipped = "not_checked" if any(isinstance(e, Unchecked) for e in results) else ""
        passed = "accepted" if accepted else "passed"
        criteria[criterion.name] = "failed" if failed else skipped or passed
    risks = list({risk.blocker.hash: risk for risk in risks}.values())
    if name == "G8":
        items += [risk_item(risk.blocker) for risk in risks]
    items = list({each.hash: each for each in items}.values())
    approval, changes = _approval(name, items, now.standing)
    objection = _objection(name, items, now.standing)
    state: State = "approved" if approval else "ready"
    if objection or (blockers and not changes):
        state = "blocked"
    elif changes:
        state = "stale"
    unchecked = (e.reason for each in found.values() for e in each if isinstance(e, Unchecked))
    return Gate(
        name,
        title,
        state,
        tuple(items),
        tuple(blockers),
        tuple(risks),
        criteria,
        tuple(unchecked),
        approval,
        changes,
        objection,
    )


def risk_item(blocker: Blocker) -> Item:
    text = "\n  ".join(filter(None, (f"{blocker.id}: {blocker.message}", blocker.quote)))
    return Item(f"risk:{blocker.id}", text, blocker.hash)


def _risk(blocker: Blocker, standing: Standing) -> Risk | None:
    last = standing.on("risk", blocker.hash, blocker.gate)
    return Risk(blocker, last) if last and last.approves and blocker.waiver != "never" else None


def _objection(name: str, items: Sequence[Item], standing: Standing) -> Counted | None:
    """What was sent back returns once it has changed. The others wait for a new decision."""
    hashes = {each.hash for each in items}
    for last in standing.on_gate(name):
        answered = last.decision.action == "send_back" and hashes != _hashes(last)
        if not (last.approves or answered):
            return last
    return None


def _hashes(counted: Counted) -> set[str]:
    return set(counted.decision.subjects.values())


def _approval(
    name: str, items: Sequence[Item], standing: Standing
) -> tuple[Counted | None, tuple[Change, ...]]:
    last, hashes = standing.on_gate(name), {each.hash for each in items}
    if not last or not all(each.approves for each in last):
        return None, ()
    nearest = min(last, key=lambda each: len(hashes ^ _hashes(each)))
    return nearest, difference(nearest.decision.subjects, items, shown_before(standing))


def shown_before(standing: Standing) -> dict[str, str]:
    """The text of every item that a decision has stored, by its hash."""
    stored = (each.entry.content.details.get("shown") for each in standing.decisions)
    return {h: str(text) for each in stored if isinstance(each, dict) for h, text in each.items()}


def difference(
    approved: dict[str, str], items: Sequence[Item], texts: dict[str, str]
) -> tuple[Change, ...]:
    from rapidfuzz import fuzz

    hashes, known = {each.hash for each in items}, set(approved.values())
    came = [each for each in items if each.hash not in known]
    went = {name: texts.get(h, name) for name, h in approved.items() if h not in hashes}
    if any(each.id != ORDER for each in came) or went.keys() - {ORDER}:
        came = [each for each in came if each.id != ORDER]
        went.pop(ORDER, None)
    changes = []
    for each in came:
        old = each.id
        if old not in went and each.kind in ("text", "claim") and went:
            alike, old = max((fuzz.ratio(each.text, text), name) for name, text in went.items())
            old = old if alike >= _ALIKE else ""
        changes.append(Change(went.pop(old, ""), each.text))
    return (*changes, *(Change(text, "") for text in went.values()))
