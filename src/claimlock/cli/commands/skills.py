"""`claimlock skills`"""

import json
import shutil
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.terminal import clean, count, paint, say
from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.files import decode, read_source, shown
from claimlock.core.project import project_at

app = typer.Typer(help="Work in a coding assistant or a chat window.")


@app.command()
def install(
    assistants: Annotated[
        list[str] | None,
        typer.Argument(metavar="[claude|codex|gemini]...", help="Default: those that are found."),
    ] = None,
    folder: Annotated[
        Path | None, typer.Option("--dir", metavar="DIR", help="Only copy the skills, to here.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace skills that you edited.")] = False,
) -> None:
    """Set up this folder with the skills, the MCP server and the hook. Your settings stay."""
    from claimlock.operations.skills import install_skills, set_up

    if folder and assistants:
        raise InputError("--dir takes no assistant", help="name one or the other")
    if folder:
        steps = install_skills(folder.expanduser(), force=force)
    else:
        steps = set_up(Path.cwd(), [name.lower() for name in assistants or ()], force=force)
    skills = [step for step in steps if step.path.name == "SKILL.md" and not step.advice]
    for (place, outcome), number in Counter((s.path.parents[1], s.outcome) for s in skills).items():
        say(f"{outcome:<8} {clean(shown(place))}: {count(number, 'skill')}")
    for step in (step for step in steps if step not in skills):
        marked = paint(f"{step.outcome:<8}", "yellow" if step.advice else None)
        say(f"{marked} {clean(shown(step.path) + f': {step.advice}' * bool(step.advice))}")
    if not shutil.which("claimlock"):
        say("note: the assistant needs `claimlock` on its PATH, and it is not on this one")
    say('Next: start the assistant in your project, and ask it to "write the paper with Claimlock"')


@app.command()
def pack(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="Only results with these words.")
    ] = None,
) -> None:
    """Print a prompt for a chat window, with the rules, the brief and the evidence."""
    from claimlock.operations.chat import prompt_pack

    text, notes = prompt_pack(project_at(Path()), " ".join(words or ()))
    say("\n".join(map(clean, text.splitlines())))
    for note in notes:
        say(f"note: {clean(note)}", err=True)
    say("Next: save the chat's reply, and run `claimlock skills paste FILE`", err=True)


@app.command()
def paste(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The reply. Default: standard input.")
    ] = None,
    target: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Where to save it. Default: paper/paper.md."
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace that file.")] = False,
) -> None:
    """Save a chat's reply as a manuscript, and check it strictly."""
    from claimlock.cli.text_report import report_text
    from claimlock.operations.chat import paste

    project = project_at(Path())
    if file is None and sys.stdin.isatty():
        say("Paste the reply, then press Ctrl-D (on Windows, Ctrl-Z and Enter).", err=True)
    target = target or project.root / "paper" / "paper.md"
    report = paste(project, read_source(file).text if file else _piped(), target, force=force)
    say(f"Saved {clean(shown(target))}\n\n{report_text(report)}")
    raise typer.Exit(int(report.failed))


@app.command()
def hook() -> None:
    """Check the paper after an edit. The assistant calls this, and pipes the edit in."""
    from claimlock.operations.hook import after_edit

    try:
        event = json.loads("" if sys.stdin.isatty() else _piped())
        edit, name = event["tool_input"], event.get("hook_event_name", "PostToolUse")
        file, folder = Path(edit["file_path"]), Path(event.get("cwd", "")).absolute()
    except (ValueError, KeyError, TypeError, InputError):
        # Exit 2 would be shown to the model as a fault of its edit.
        say("error: this takes a hook's JSON, with `tool_input.file_path`", err=True)
        raise typer.Exit(1) from None
    if said := after_edit(file, folder, str(edit.get("new_string", ""))):
        say(json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": said}}))


def _piped() -> str:
    data = sys.stdin.buffer.read(limits.MANUSCRIPT_BYTES + 1)
    if len(data) > limits.MANUSCRIPT_BYTES:
        raise LimitError("the input is too large", help="send one part at a time")
    return decode(data, Path("-")).text
