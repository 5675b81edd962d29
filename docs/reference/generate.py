"""Writes the pages of this folder from the code. A test fails while they are out of date."""

import inspect
import json
import re
from pathlib import Path

from claimlock.cli import help
from claimlock.cli.app import program
from claimlock.core.settings import KINDS, KNOWN
from claimlock.literature.services.settings import SERVICES
from claimlock.operations.explain import list_rules
from claimlock.tasks.served import PROVIDERS

FOLDER = Path(__file__).parent
NOTICE = "<!-- Written by `python docs/reference/generate.py`. Edit the code, not this page. -->"
VARIABLES = {
    "CLAIMLOCK_MODEL": "Comes after `--model` and before the setting `model`",
    "CLAIMLOCK_CACHE": "The folder for disposable files, instead of your system's cache folder",
    "CLAIMLOCK_INDEX": "Literature indexes outside the project, listed as in `PATH`",
    "CLAIMLOCK_EMAIL": "Your address, for the scholarly services that ask for one",
    "CLAIMLOCK_DEBUG": "If set, a fault in Claimlock shows its traceback",
    "NO_COLOR": "If set, nothing is coloured",
    "GEMINI_API_KEY": "Stands in for `GOOGLE_API_KEY`",
}


def prose(text):
    """Help text as Markdown that shows the same characters."""
    parts = re.split(r"(`[^`]*`)", " ".join(text.split()))
    parts[::2] = [re.sub(r"([\\<*_$\[])", r"\\\1", part) for part in parts[::2]]
    return "".join(parts)


def paragraphs(text):
    for each in inspect.cleandoc(text).split("\n\n"):
        yield f"```text\n{each[2:]}\n```" if each.startswith("\b") else prose(each)


def table(headings, rows):
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in [headings, *rows]]
    lines = [f"| {line} |" for line in lines]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def command_section(name, command):
    yield f"### {name}"
    yield f"```text\n{' '.join(['claimlock', name, *help.usage(command)])}\n```"
    yield from paragraphs(command.help)
    if rows := help.parameters(command, command.context_class(command)):
        yield table(["Takes", "Meaning"], [(f"`{typed}`", prose(text)) for typed, text in rows])
    for inner, each in getattr(command, "commands", {}).items():
        yield from command_section(f"{name} {inner}", each)


def commands():
    known = program().commands
    yield "# Commands"
    yield table(
        ["Group", "Commands"],
        [
            (title, ", ".join(f"[{name}](#{name})" for name in names.split()))
            for title, names in help.GROUPS.items()
        ],
    )
    yield (
        "A command works on the project that holds the folder or manuscript that you name, or else"
        " the working directory. `claimlock -C DIR COMMAND` runs any command as if it were started"
        " in `DIR`. With `--format json`, standard output is [one document](../formats.md), even"
        " after an error."
    )
    codes = help.EXIT_CODES | {130: "interrupted"}
    yield table(
        ["Exit code", "Meaning"], [(str(n), said.capitalize()) for n, said in codes.items()]
    )
    for title, names in help.GROUPS.items():
        yield f"## {title}"
        for name in names.split():
            yield from command_section(name, known[name])


def rules():
    yield "# Rules"
    yield (
        "What [`check`](../check.md) reports. An error fails the check. A warning fails it with"
        " `--strict`, and blocks a gate. `claimlock explain RULE` prints the same text."
    )
    yield table(
        ["Rule", "Usual severity"],
        [(f"[{rule.name}](#{rule.name})", rule.severity) for rule in list_rules()],
    )
    for rule in list_rules():
        yield f"## {rule.name}"
        yield from paragraphs(rule.documentation)


def setting_row(key, setting):
    plain = setting.default if setting.default not in ("", [], {}) else None
    default = setting.unset or ("" if plain is None else f"`{json.dumps(plain)}`")
    kind = ", ".join(filter(None, [KINDS[type(setting.default)], setting.must]))
    return f"[`{key}`](../{setting.page}.md)", setting.meaning, kind, default


def settings():
    yield "# Settings"
    yield (
        "`claimlock.toml` stands at the top of a project, and every setting is optional. A dotted"
        " name such as `write.digits` is `digits` under `[write]`; the others go above the first"
        " table. One text may stand for a list of one. Paths start at the project, and only those"
        " of `sandbox.data` may leave it. `claimlock doctor` names each unknown or invalid setting."
    )
    rows = [setting_row(key, setting) for key, setting in KNOWN.items()]
    yield table(["Setting", "Meaning", "Takes", "Default"], rows)
    yield "## Environment"
    yield "Keys are read only from the environment, since settings travel with a project."
    variables = dict(VARIABLES)
    for name, (key, address) in PROVIDERS.items():
        variables |= {key: f"The key for `{name}:` models", address: "Their server's address"}
    for service in SERVICES.values():
        if service.key_variable:
            variables[service.key_variable] = f"A key for {service.label}"
    rows = [(f"`{name}`", meaning) for name, meaning in variables.items()]
    names = ", ".join(name.upper() for name in SERVICES)
    rows.append(("`CLAIMLOCK_SERVICE_URL`", f"A service's base URL. SERVICE is one of {names}"))
    yield table(["Variable", "Meaning"], rows)


def pages():
    makers = (commands, rules, settings)
    return {
        FOLDER / f"{make.__name__}.md": "\n\n".join([NOTICE, *make()]) + "\n" for make in makers
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
