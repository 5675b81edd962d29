"""The claim register: each material claim, what it rests on, and what the owner made of it."""

from claimlock.gates.register.current import current_claims
from claimlock.gates.register.model import Checked, Claim, Problem, Ruling, Support
from claimlock.gates.register.store import save_claims

__all__ = ["Checked", "Claim", "Problem", "Ruling", "Support", "current_claims", "save_claims"]
