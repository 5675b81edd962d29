"""The claim register of a project, or of any manuscript."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from claimlock.core.findings import NotChecked
from claimlock.core.project import Project, find_project
from claimlock.gates.register import Claim, save_claims
from claimlock.operations.check import check
from claimlock.operations.status import status

if TYPE_CHECKING:
    from claimlock.tasks import Runner


@dataclass(frozen=True, slots=True)
class Register:
    claims: list[Claim]
    not_checked: list[NotChecked]
    saved: bool


def claims(
    manuscripts: Sequence[Path] = (),
    evidence: Sequence[Path] = (),
    *,
    project: Project | None = None,
    runner: "Runner | None" = None,
    save: bool = True,
) -> Register:
    """With a `runner`, a model's labels are added as advice.

    The register is saved only for a project's own manuscript and evidence, since it would
    otherwise lose the claims, or the grounds, that were left out.
    """
    report = check(manuscripts, evidence, project=project, baseline=False)
    project = report.inputs.project
    found = status(project, report).now.claims
    if runner:
        from claimlock.agents.labeller import advise

        found = advise(found, runner)
    unread = any(paper.not_checked for paper in report.papers) and not found
    saving = save and not (manuscripts or evidence or unread) and bool(find_project(project.root))
    saving = saving and os.access(project.root, os.W_OK)  # someone else's can still be read
    if saving:
        save_claims(project, found)
    return Register(found, report.not_checked, saving)
