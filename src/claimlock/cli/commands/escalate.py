"""`claimlock escalate`"""

from claimlock.cli.gate_options import Key, Reason, What, Who


def command(what: What, reason: Reason, key: Key = None, who: Who = "") -> None:
    """Pass a decision up. After this only an owner can make it."""
    from claimlock.cli.deciding import run

    run(what, "escalate", reason, key, who, {})
