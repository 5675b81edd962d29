"""Shows a revision at a terminal, and puts its diff before the owner."""

from pathlib import Path

import typer

from claimlock.agents.reviser.model import Revision
from claimlock.cli.deciding import decider_of
from claimlock.cli.drift_report import wordings
from claimlock.cli.terminal import clean, count, paint, say
from claimlock.core.errors import WaitingError
from claimlock.core.files import shown
from claimlock.core.project import STATE, Project, find_project, open_project
from claimlock.gates.decider import at_terminal
from claimlock.operations.revise_accept import accept, offer
from claimlock.operations.revise_output import FOLDER, rates_line, scores_line

_COLOURS = {"resolved": "green", "partly resolved": "yellow", "unresolved": "red"}
_GROUNDS = {
    "run": "from a run",
    "source": "from a source",
    "weaker": "made weaker",
    "corrected": "corrected",
}
_SHOWN = 110  # characters of a weakness


def project_of(manuscript: Path | None) -> Project:
    return find_project(manuscript.resolve() if manuscript else Path.cwd()) or open_project(Path())


def revision_text(project: Project, revision: Revision) -> str:
    lines = []
    for each in revision.concerns:
        status = paint(each.status, _COLOURS.get(each.status), bold=True)
        fate = ", back to ideation" * each.to_ideation
        fate += ", rolled back" * any(turn.rolled_back for turn in each.turns[-1:])
        text = each.text[:_SHOWN] + "…" * (len(each.text) > _SHOWN)
        lines.append(f"{each.id} {status}{fate} ({each.kind}): {clean(text)}")
    lines += [f"note: {clean(note)}" for note in revision.notes]
    lines += ["", f"Stopped: {revision.stopped}.", rates_line(revision), scores_line(revision)]
    folder = clean(shown(project.root / FOLDER))
    lines.append(f"The versions, diff.html, response.md and report.md are in {folder}")
    if revision.versions[1:]:
        lines.append("Your files are unchanged. To take the diff: claimlock revise --accept")
    return "\n".join(lines)


def ask_to_accept(project: Project, version: int | None, key: Path | None, who: str) -> None:
    offered = offer(project, version)
    decider = decider_of(project, key, who)
    for edit in offered.queue:
        more = f" and {len(edit.evidence) - 1} more" * (len(edit.evidence) > 1)
        grounds = f" ({edit.evidence[0]}{more})" if edit.evidence else ""
        say(f"{paint(_GROUNDS[edit.ground], bold=True)}: {clean(edit.file + grounds)}")
        say("\n".join(wordings(edit.before, edit.after)))
    names = [name for name in offered.writes if not name.startswith(f"{STATE}/")]
    for name in names:
        how = "merge into" if name in offered.merged else "change" if offered.found[name] else "add"
        say(f"will {how} {clean(name)}")
    question = f"Take version {offered.version.number} into your files?"
    if at_terminal() and not typer.confirm(question):
        raise WaitingError("nothing was written", help=f"the whole diff is {FOLDER}/diff.html")
    accept(project, offered, decider)
    say(f"Wrote {count(len(names), 'file')}. `claimlock status` shows which gates wait for you.")
