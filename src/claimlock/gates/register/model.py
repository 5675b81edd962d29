"""A claim, as the register holds it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from claimlock.checks.trace import Statement, Verdict
from claimlock.core.findings import Finding
from claimlock.core.spans import Span
from claimlock.manuscript.model import Paper

ClaimType = Literal[
    "literature", "method", "result", "interpretation", "contribution", "limitation"
]
Taxonomy = Literal["grounded_fact", "inference", "assumption", "tbd_placeholder"]
EvidenceType = Literal[
    "citation", "user_input", "computational_artifact", "figure", "table", "log", "repository_file"
]
Approval = Literal["pending", "approved", "revised", "rejected", "escalated"]
Risk = Literal["unsupported", "ambiguous", "conflicting", "unverified", "verified", "accepted_risk"]
ProblemKind = Literal[
    "ungrounded-method",  # G3
    "no-evidence",  # G5, G7
    "conflict",  # G5, G7: the evidence says otherwise
    "stale-run",  # G3, G4
    "failed-run",  # G3, G4
    "overclaim",  # G5
    "unsupported-comparison",  # G5
    "unmarked-inference",  # G5
    "citation-gap",  # G7
    "placeholder",  # G7, G8
    "open-assumption",  # G7, G8; gone once the owner approves the claim
]


class Checked(Protocol):
    """What `check` found: its report has these."""

    @property
    def papers(self) -> Sequence[Paper]: ...
    @property
    def numbers(self) -> Sequence[Verdict]: ...
    @property
    def statements(self) -> Sequence[Statement]: ...
    @property
    def findings(self) -> Sequence[Finding]: ...
    @property
    def baselined(self) -> Sequence[Finding]: ...


@dataclass(frozen=True, slots=True)
class Support:
    """One thing that a claim rests on."""

    type: EvidenceType
    identifier: str  # a cite key, a label, or a path in the project
    metadata: Mapping[str, str] = field(default_factory=dict)  # locator, binding, value, quote


@dataclass(frozen=True, slots=True)
class Problem:
    kind: ProblemKind
    message: str
    help: str  # what would clear it


@dataclass(frozen=True, slots=True)
class Labels:
    type: ClaimType
    taxonomy: Taxonomy


@dataclass(frozen=True, slots=True)
class Revision:
    """An earlier wording of a claim."""

    text: str
    hash: str
    until: str  # when the register first saw it replaced; empty if it has not been saved since
    changes: tuple[str, ...] = ()  # kinds of drift to the next wording; none for mere rewording


@dataclass(frozen=True, slots=True)
class Ruling:
    """What one decision in the ledger says of one claim, as it was shown."""

    claim: str
    hash: str
    status: Approval
    approver: str
    time: str
    accepts_risk: bool = False
    type: ClaimType | None = None  # the owner's own label, if it corrects the proposed one
    taxonomy: Taxonomy | None = None


@dataclass(frozen=True, slots=True)
class Claim:
    id: str  # stays through rewording and moving, once `save_claims` has stored it
    hash: str  # of the text and the evidence; not of the place
    section: str  # the outermost heading
    text: str
    span: Span
    type: ClaimType
    taxonomy: Taxonomy
    proposed: Labels  # by the rules; `type` and `taxonomy` differ only if the owner says so
    evidence: tuple[Support, ...] = ()
    risk: Risk = "unverified"
    problems: tuple[Problem, ...] = ()  # those of an accepted risk stay listed
    status: Approval = "pending"
    approver: str = ""
    time: str = ""
    history: tuple[Revision, ...] = ()
    advice: Labels | None = None  # a model's labels, which no gate reads

    @property
    def open_problems(self) -> tuple[Problem, ...]:
        return () if self.risk == "accepted_risk" else self.problems

    @property
    def user_input_only(self) -> bool:
        return bool(self.evidence) and all(each.type == "user_input" for each in self.evidence)
