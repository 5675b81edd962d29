"""What a check reports."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from claimlock.core.spans import Span

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True, slots=True)
class Finding:
    """One defect. A rule leaves `rule` and `severity` to the registry, unless it knows better."""

    span: Span
    message: str
    help: str = ""
    label: str = ""  # shown beside the underline: the evidence, or the other place
    weight: float = 0.5  # from 0 to 1; reports lead with the heaviest warnings
    rule: str = ""
    severity: Severity | None = None


@dataclass(frozen=True, slots=True)
class NotChecked:
    """Something that was passed over. It is neither a pass nor an accusation."""

    file: Path | None
    reason: str
    help: str = ""
    line: int | None = None
