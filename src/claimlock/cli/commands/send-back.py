"""`claimlock send-back`"""

from claimlock.cli.gate_options import Key, Reason, What, Who


def command(what: What, reason: Reason, key: Key = None, who: Who = "") -> None:
    """Send a gate or a single thing back. It returns to you once it has changed."""
    from claimlock.cli.deciding import run

    run(what, "send_back", reason, key, who, {})
