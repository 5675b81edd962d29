"""The revision lock: tells a change in what is claimed from a mere rewording. It needs no model."""

from claimlock.checks.drift.compare import compare_papers, compare_texts
from claimlock.checks.drift.model import Change

__all__ = ["Change", "compare_papers", "compare_texts"]
