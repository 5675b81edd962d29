"""The `claimlock` program: finds the command, runs it, and turns any failure into a message."""

import atexit
import errno
import gc
import importlib
import io
import json
import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, chdir, nullcontext, suppress
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Annotated

import typer
from typer.core import TyperGroup

from claimlock.cli import commands
from claimlock.cli.help import GROUPS, Command, Group, first_screen
from claimlock.cli.terminal import clean, describe_error, paint, say, say_json
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import shown
from claimlock.core.project import SETTINGS, find_project
from claimlock.core.settings import unknown_settings

INTERRUPTED = 130
CLOSED_PIPE = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    # A check builds millions of small objects and frees few, so frequent collection is wasted.
    gc.set_threshold(2_000_000, 20, 100)
    atexit.register(gc.freeze)  # and so is the last one, as the process ends
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by whoever started the program
            setattr(sys, name, Path(os.devnull).open("r+", encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a file or a pipe a legacy code page, which would lose characters.
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")
    try:
        code = _run(words)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if os.environ.get("CLAIMLOCK_DEBUG") and not _is_closed_pipe(error):
            raise
        # Python flushes once more as it exits, and would complain of the same stream.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE if _is_closed_pipe(error) else InputError.exit_code
    return code


def _is_closed_pipe(error: BaseException | None) -> bool:
    if os.name == "nt" and isinstance(error, OSError):
        return error.errno in (errno.EPIPE, errno.EINVAL) and error.filename is None
    return isinstance(error, BrokenPipeError)


def _run(words: list[str]) -> int:
    try:
        with _in_folder(words):
            return _answer(words[2:] if words[:1] == ["-C"] else words)
    except InputError as error:
        return _fail(error, words)


def _in_folder(words: list[str]) -> AbstractContextManager[object]:
    if words[:1] != ["-C"]:
        return nullcontext()
    if len(words) < 2 or not Path(words[1]).is_dir() or not os.access(words[1], os.X_OK):
        file = Path(words[1]) if words[1:] else None
        raise InputError("-C needs a folder that can be entered", file=file, help="check the path")
    return chdir(words[1])


def _answer(words: list[str]) -> int:
    name = words[0] if words and words[0] in _names() else ""
    try:
        if not words:
            say(first_screen(program(GROUPS["Start here"].split())))
            return 0
        if name not in ("", "doctor"):
            _warn_of_settings()
        # Only the command that was asked for is loaded, so that the others cost no time.
        names = [name] if name else [] if words[0] == "--version" else _names()
        code = program(names).main(words, prog_name="claimlock", standalone_mode=False)
    except typer.Abort:
        say(err=True)  # ends the line of the question that was open
        return INTERRUPTED
    except SystemExit as ending:
        if _is_closed_pipe(ending.__context__):  # Typer would say 1: "errors found"
            raise BrokenPipeError(errno.EPIPE, "closed") from None
        raise
    except ClaimlockError as error:
        return _fail(error, words)
    except typer.TyperException as error:
        return _fail(_misuse(error, name), words)
    except Exception as error:
        if _is_closed_pipe(error) or os.environ.get("CLAIMLOCK_DEBUG"):
            raise
        return _fail(_unforeseen(error), words)
    return code if isinstance(code, int) else 0


def _warn_of_settings() -> None:
    """A mistyped budget, or word to hide, must not be dropped in silence."""
    with suppress(ClaimlockError, OSError):  # the command says so itself, if it needs them
        project = find_project(Path())
        for key, _ in unknown_settings(project.settings if project else {}):
            said = f"`{clean(key)}` in {SETTINGS} is no setting; `claimlock doctor` says more"
            say(f"{paint('warning', 'yellow', bold=True)}: {said}", err=True)


def _unforeseen(error: Exception) -> InputError:
    debug = "CLAIMLOCK_DEBUG=1 shows where it happened"
    if isinstance(error, OSError) and error.strerror:
        return InputError(
            f"the system refused: {error.strerror}",
            file=Path(error.filename) if isinstance(error.filename, str | Path) else None,
            help=f"check the path, its permissions and the free space; {debug}",
        )
    message = f"Claimlock failed unexpectedly: {type(error).__name__}: {error}"
    return InputError(message, help=f"please report this; {debug}")


def _misuse(error: typer.TyperException, name: str) -> InputError:
    """Typer's complaint, in the form of our own."""
    message = error.format_message().rstrip(".")
    command = getattr(getattr(error, "ctx", None), "command_path", f"claimlock {name}".strip())
    return InputError(message[:1].lower() + message[1:], help=f"see `{command} --help`")


def _fail(error: ClaimlockError, words: list[str]) -> int:
    own = list(takewhile("--".__ne__, words))  # what follows is the command that `run` runs
    if error.file and error.file.name in _after_evidence(own):
        error.help += ". If it holds results, repeat --evidence before each path"
    say(describe_error(error), err=True)
    if document := getattr(error, "document", None):  # a task for the user's assistant
        say(json.dumps(document, indent=1))
    elif "--format=json" in own or ("--format", "json") in pairwise(own) or own[:1] == ["answer"]:
        file = shown(error.file) if error.file else None
        fields = {"message": error.message, "file": file, "line": error.line, "help": error.help}
        say_json({"error": fields})
    return error.exit_code


def _after_evidence(words: list[str]) -> list[str]:
    """What a shell made of `--evidence results/*`, less the one path that the option took."""
    rest = words[words.index("--evidence") + 2 :] if "--evidence" in words else []
    return [Path(word).name for word in takewhile(lambda word: word[:1] != "-", rest)]


def _names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(commands.__path__)]


def program(names: Sequence[str] | None = None) -> TyperGroup:
    """With these commands, or with all."""
    app = typer.Typer(
        cls=Group, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    settings = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
    app.callback(context_settings=settings)(_options)
    for name in _names() if names is None else names:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        if hasattr(module, "app"):
            for each in module.app.registered_commands:
                each.cls = Command
            app.add_typer(module.app, name=name, cls=Group)
        else:
            app.command(name, cls=Command)(module.command)
    return typer.main.get_group(app)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"claimlock {version('claimlock')}")
        raise typer.Exit


def _refuse_late(folder: str | None) -> None:
    if folder is not None:
        raise InputError(
            "-C goes first, once, with a space", help="as in `claimlock -C DIR status`"
        )


def _options(
    folder: Annotated[
        str | None,
        typer.Option("-C", metavar="DIR", callback=_refuse_late, help="Run as if started there."),
    ] = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Write, check and revise papers with every number tied to its evidence."""
