"""What the ledger holds of the plan: its first version, the deviations, and each round's labels."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from claimlock import ledger
from claimlock.experiments.plan import PLAN, Plan
from claimlock.experiments.record import read_runs

PROPOSING = "growing the idea into a proposal"
PLANNING = "planning the experiments"
CODING = "writing the experiment code"
LABELLING = "labelling the claims"
CRITIQUING = "criticising the experiments"
REPLANNING = "proposing a new idea"


@dataclass(frozen=True, slots=True)
class Deviation:
    """One difference between the plan as first recorded and as it is now."""

    kind: str  # experiment or claim
    name: str
    field: str  # empty if the whole thing came or went
    before: Any
    after: Any
    late: bool  # results existed when it was made

    def __str__(self) -> str:
        when = "after results were seen" if self.late else "before any result"
        if not self.field:
            return f"{self.kind} `{self.name}` was {'added' if self.after else 'removed'} {when}"
        if self.field == "code":
            return f"the code of experiment `{self.name}` was revised {when}"
        before, after = (
            "nothing" if value is None else json.dumps(value, ensure_ascii=False)
            for value in (self.before, self.after)
        )
        return f"`{self.field}` of {self.kind} `{self.name}` went from {before} to {after} {when}"


@dataclass(frozen=True, slots=True)
class Story:
    """How the study came about, as far as its paper must tell."""

    rounds: list[dict[str, Any]] = field(default_factory=list)  # the details of each critique
    labels: dict[str, list[str]] = field(default_factory=dict)  # each that a claim's results gave
    authors: dict[str, list[str]] = field(default_factory=dict)  # what each model wrote
    idea: str = ""  # the one proposed after the present results


def story_of(read: ledger.Ledger, seal: str) -> Story:
    labels: dict[str, dict[str, None]] = {}
    for claim in (c for step in steps(read, LABELLING) for c in step["claims"] if c["measured"]):
        labels.setdefault(claim["name"], {})[claim["label"]] = None
    authors: dict[str, list[str]] = {}
    parts = {PROPOSING: "the proposal", PLANNING: "the plan", CODING: "the experiment code"}
    for activity, part in parts.items():
        for model in sorted({step["model"] for step in steps(read, activity)} - {"none"}):
            authors.setdefault(model, []).append(part)
    ideas = [step["idea"] for step in steps(read, REPLANNING) if step["seen"] == seal]
    earlier = {name: list(each) for name, each in labels.items()}
    return Story(steps(read, CRITIQUING), earlier, authors, ideas[-1] if ideas else "")


def steps(read: ledger.Ledger, activity: str) -> list[dict[str, Any]]:
    """The details of the steps of one kind, oldest first."""
    found = (entry.content for entry in read.entries if entry.content.kind == "step")
    return [each.details for each in found if each.details.get("activity") == activity]


def record(root: Path, activity: str, summary: str, details: Mapping[str, Any]) -> None:
    changes = list(details.get("changes", []))
    content = ledger.Content(
        "step", summary, changes=changes, details={"activity": activity, **details}
    )
    ledger.append(root, content)


def record_plan(root: Path, plan: Plan, model: str = "none") -> None:
    """Adds nothing if the plan is the one last recorded."""
    earlier = steps(ledger.read(root), PLANNING)
    if earlier and earlier[-1]["plan"] == plan.document:
        return
    late = has_results(root, plan)
    changes = [*map(str, _between(earlier[-1]["plan"], plan.document, late))] if earlier else []
    details = {"plan": plan.document, "late": late, "changes": changes, "model": model}
    summary = f"recorded {'a change to ' if earlier else ''}{PLAN}"
    record(root, PLANNING, summary, details | {"tasks": ["plan experiments"]})


def has_results(root: Path, plan: Plan) -> bool:
    """Whether any have been seen. Deleting the files, or renaming them in the plan, hides none."""
    read = ledger.read(root)
    planned = [*(step["plan"] for step in steps(read, PLANNING)[-1:]), plan.document]
    experiments = [e for each in planned for e in Plan.model_validate(each).experiment]
    files = {name for each in experiments for name in each.files.values()}
    return (
        any((root / name).exists() for name in files)
        or any(files & run.outputs.keys() for run in read_runs(root))
        or any(step["late"] for step in steps(read, PLANNING))
        or any(step["measured"] for step in steps(read, LABELLING))
    )


def deviations(root: Path, plan: Plan) -> list[Deviation]:
    """Those made before any result, then those made since. One that was undone is none."""
    read = ledger.read(root)
    versions = [(step["plan"], step["late"]) for step in steps(read, PLANNING)]
    versions.append((plan.document, has_results(root, plan)))
    first = versions[0][0]
    blind = next((version for version, late in reversed(versions) if not late), first)
    revised = (step for step in steps(read, CODING) if step["late"])
    recoded = dict.fromkeys(step["experiment"] for step in revised)
    return [
        *_between(first, blind, False),
        *_between(blind, plan.document, True),
        *(Deviation("experiment", name, "code", None, None, True) for name in recoded),
    ]


def _between(old: Mapping[str, Any], new: Mapping[str, Any], late: bool) -> Iterator[Deviation]:
    for kind in ("experiment", "claim"):
        before, after = ({each["name"]: each for each in p.get(kind, [])} for p in (old, new))
        for name in before | after:
            if name not in before or name not in after:
                yield Deviation(kind, name, "", before.get(name), after.get(name), late)
                continue
            for key in before[name] | after[name]:
                if (was := before[name].get(key)) != (now := after[name].get(key)):
                    yield Deviation(kind, name, key, was, now, late)
