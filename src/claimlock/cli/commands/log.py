"""`claimlock log`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.options import Folder, Output
from claimlock.cli.terminal import clean, paint, say, say_json
from claimlock.core.project import project_at


def command(
    folder: Folder = Path(),
    output: Output = "text",
    everything: Annotated[bool, typer.Option("--all", help="Show changes and risks.")] = False,
) -> None:
    """Show the ledger, oldest entry first."""
    from claimlock import ledger
    from claimlock.gates.authority import judge
    from claimlock.gates.signatures import fingerprint

    read = ledger.read(project_at(folder).root)
    standing = judge(read)
    made = {each.entry.id: f"{each.decision.by}, {each.how}" for each in standing.decisions}
    for change in standing.changes:
        made[change.entry.id] = (
            f"{change.signer.name}, signed with {fingerprint(change.signer.key)}"
        )
    void = {each.entry.id: each.reason for each in standing.void}
    if output == "json":
        entries = [
            {"id": entry.id, "parents": entry.parents, "time": entry.time, **asdict(entry.content)}
            | {"authority": made.get(entry.id), "void": void.get(entry.id)}
            for entry in read.entries
        ]
        problems = [asdict(each) for each in read.problems]
        say_json({"entries": entries, "problems": problems})
        return
    for entry in read.entries:
        content = entry.content
        say(f"{paint(entry.short, 'yellow')} {clean(entry.time)} {clean(content.summary)}")
        details = [made.get(entry.id, ""), content.decision.reason if content.decision else ""]
        if content.kind == "step":
            details.append(f"iteration {content.iteration}, model {content.details.get('model')}")
        if everything:
            details += [*content.changes, *content.review, *(f"risk {r}" for r in content.risks)]
        for detail in filter(None, details):
            say(f"    {clean(detail)}")
        if entry.id in void:
            say(f"    {paint('does not count', 'red')}: {clean(void[entry.id])}")
    for problem in read.problems:
        say(f"{paint('damaged', 'red')}: {clean(problem.message)}")
    if not (read.entries or read.problems):
        say("The ledger is empty.")
