"""The `claimlock` program: finds the command, runs it, and turns any failure into a message."""

import gc
import importlib
import io
import json
import os
import pkgutil
import sys
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

import typer

from claimlock.cli import commands
from claimlock.cli.terminal import describe_error, say
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import shown

INTERRUPTED = 130
CLOSED_PIPE = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    # A check builds millions of small objects and frees few, so frequent collection is wasted.
    gc.set_threshold(100_000, 20, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        code = _run(words)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE
    return code


def _run(words: list[str]) -> int:
    try:
        code = _build(words)(words or ["--help"], prog_name="claimlock", standalone_mode=False)
    except typer.Abort:
        say(err=True)  # ends the line of the question that was open
        return INTERRUPTED
    except BrokenPipeError:
        raise
    except ClaimlockError as error:
        return _fail(error, words)
    except typer.TyperException as error:
        name = f" {words[0]}" if words and words[0] in _names() else ""
        return _fail(
            InputError(error.format_message(), help=f"see `claimlock{name} --help`"), words
        )
    except Exception as error:
        if os.environ.get("CLAIMLOCK_DEBUG"):
            raise
        fault = InputError(
            f"Claimlock failed unexpectedly: {type(error).__name__}: {error}",
            help="please report this; CLAIMLOCK_DEBUG=1 shows where it happened",
        )
        return _fail(fault, words)
    return code if isinstance(code, int) else 0


def _fail(error: ClaimlockError, words: list[str]) -> int:
    say(describe_error(error), err=True)
    if document := getattr(error, "document", None):  # a task for the user's assistant
        print(json.dumps(document, indent=1))
    elif "--format=json" in words or ("--format", "json") in pairwise(words):
        file = shown(error.file) if error.file else None
        fields = {"message": error.message, "file": file, "line": error.line, "help": error.help}
        print(json.dumps({"schema": 1, "error": fields}))
    return error.exit_code


def _names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(commands.__path__)]


def _build(words: list[str]) -> typer.Typer:
    """The program with just the command that was asked for, so that the others cost no time."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(context_settings={"help_option_names": ["-h", "--help"]})(_options)
    names = _names()
    if words and words[0] in (*names, "--version"):
        names = [name for name in names if name == words[0]]
    for name in names:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(module.command)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"claimlock {version('claimlock')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Write, check and revise papers with every number tied to its evidence."""
