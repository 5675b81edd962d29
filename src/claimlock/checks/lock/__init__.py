"""claims.lock: what ties each number to its evidence, kept through edits of the text."""

from claimlock.checks.lock.recording import record

__all__ = ["record"]
