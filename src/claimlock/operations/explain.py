"""The rules, and what each of them means."""

from difflib import get_close_matches

from claimlock.checks.registry import Rule, all_rules
from claimlock.core.errors import InputError


def list_rules() -> list[Rule]:
    return [rule for _, rule in sorted(all_rules().items())]


def explain(name: str) -> Rule:
    rules = all_rules()
    wanted = name.strip().lower().replace("_", "-")
    if wanted in rules:
        return rules[wanted]
    near = get_close_matches(wanted, rules, n=1)
    advice = f"did you mean {near[0]}?" if near else "`claimlock explain` lists the rules"
    raise InputError(f"there is no rule called {name}", help=advice)
