"""`claimlock reject`"""

from claimlock.cli.gate_options import Key, Reason, What, Who


def command(what: What, reason: Reason, key: Key = None, who: Who = "") -> None:
    """Reject a gate or a single thing, or withdraw an accepted risk."""
    from claimlock.cli.deciding import run

    run(what, "reject", reason, key, who, {})
