"""`claimlock explain`"""

from typing import Annotated

import typer

from claimlock.cli.terminal import COLOURS, paint, say


def command(
    rule: Annotated[
        str, typer.Argument(metavar="[RULE]", help="Its name, as reports give it.")
    ] = "",
) -> None:
    """Describe a rule, or list them all."""
    from claimlock.operations.explain import explain, list_rules

    if rule:
        found = explain(rule)
        say(f"{paint(found.name, bold=True)} ({found.severity})\n\n{found.documentation}")
        return
    rules = list_rules()
    width = max(len(each.name) for each in rules)
    for each in rules:
        summary = each.documentation.partition("\n")[0]
        say(
            f"{each.name:{width}}  {paint(f'{each.severity:7}', COLOURS[each.severity])}  {summary}"
        )
