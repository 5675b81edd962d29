"""The project's append-only record: one immutable file per entry, each naming its parents."""

from claimlock.ledger.entry import Content, Decision, Entry
from claimlock.ledger.store import append, read
from claimlock.ledger.verifier import Ledger, Problem, verify

__all__ = ["Content", "Decision", "Entry", "Ledger", "Problem", "append", "read", "verify"]
