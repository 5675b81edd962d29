"""What `--help` prints. The reference page is made from the same rows."""

import inspect
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

GROUPS = {
    "Start here": "demo check write status release",
    "Numbers": "open bind sync facts explain baseline",
    "Literature": "refs search support index",
    "Experiments": "run runs reproduce experiment",
    "Revision": "review revise drift polish",
    "Decisions": "approve accept send-back reject escalate signers delegate",
    "Records": "claims log verify",
    "Typesetting": "build figure export venue",
    "Assistants": "skills mcp answer",
    "Set-up": "init doctor bench",
}
EXIT_CODES = {
    0: "fine",
    1: "errors found, or a gate refused",
    2: "bad usage or unreadable input",
    3: "waiting for the owner or the assistant",
}
Rows = list[tuple[str, str]]


def summary(command: TyperCommand | TyperGroup) -> str:
    """The first sentence."""
    first = " ".join(inspect.cleandoc(command.help or "").partition("\n\n")[0].split())
    return first.partition(". ")[0].rstrip(".")


def usage(command: TyperCommand | TyperGroup) -> list[str]:
    arguments = [each.metavar or "" for each in command.params if isinstance(each, TyperArgument)]
    options = [each for each in command.params if isinstance(each, TyperOption)]
    required = [f"{each.opts[0]} {each.metavar}" for each in options if each.required]
    words = ["[OPTIONS]"] * (len(options) > len(required)) + required + arguments
    if isinstance(command, TyperGroup):
        words.append("[COMMAND]" if command.invoke_without_command else "COMMAND")
    return words


def parameters(command: TyperCommand | TyperGroup, context: Any) -> Rows:
    rows = []
    for each in command.params:
        if isinstance(each, TyperArgument):
            rows.append((each.metavar or "", each.help or ""))
        elif isinstance(each, TyperOption) and (record := each.get_help_record(context)):
            text, _, default = (each.help or "").partition(" Default: ")
            if each.default and not default:
                default = "on." if each.default is True else f"{each.default}."
            text += " Repeat for more." * each.multiple + f" Default: {default}" * bool(default)
            rows.append((record[0].replace("<", "").replace(">", ""), text))
    return rows


def _section(formatter: Any, title: str, rows: Rows, width: int = 0) -> None:
    if rows:
        with formatter.section(title):
            formatter.write_dl([(name.ljust(width), text) for name, text in rows])


class Command(TyperCommand):
    """Without the Python types that Typer would print."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return usage(self) or ["[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        rows = parameters(self, ctx)
        options = [row for row in rows if row[0][0] == "-" and not row[0].startswith("-- ")]
        _section(formatter, "Arguments", [row for row in rows if row not in options])
        _section(formatter, "Options", options)


class Group(TyperGroup):
    """The program, whose commands are listed by group, or a command with subcommands."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return usage(self)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        commands: dict[str, Any] = dict(self.commands)
        groups = {"Commands": " ".join(commands)} if ctx.parent else GROUPS
        for title, names in groups.items():
            rows = [(name, summary(commands[name])) for name in names.split() if name in commands]
            _section(formatter, title, rows, max(map(len, commands)))
        _section(formatter, "Options", parameters(self, ctx))
        if not ctx.parent:
            _section(formatter, "Exit codes", [(str(n), text) for n, text in EXIT_CODES.items()])


def first_screen(program: TyperGroup) -> str:
    """For `claimlock` alone: the commands to start with, and only the names of the others."""
    (start, names), *others = GROUPS.items()
    commands: dict[str, Any] = dict(program.commands)
    width = max(map(len, GROUPS))
    lines = [f"{summary(program)}.", "", f"{start}, as in `claimlock demo`:"]
    lines += [f"  {name:8} {summary(commands[name])}" for name in names.split()]
    lines += ["", *(f"{title:{width}}  {', '.join(names.split())}" for title, names in others)]
    more = "`claimlock --help` describes them all, and `claimlock COMMAND --help` one."
    return "\n".join([*lines, "", more])
