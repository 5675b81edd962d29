"""`claimlock doctor`"""

from dataclasses import asdict
from pathlib import Path

import typer

from claimlock.cli.options import Folder, Model, Output
from claimlock.cli.terminal import clean, count, paint, say, say_json
from claimlock.core.files import shown

_COLOURS = {"ok": "green", "missing": "yellow", "error": "red"}


def command(folder: Folder = Path(), model: Model = None, output: Output = "text") -> None:
    """Say what is missing or set wrongly, and how to mend it.

    It asks no server and shows no key. It exits 1 on an error: a bad setting, or a lack of
    something that the project needs. What is only `missing` is optional.
    """
    from claimlock.operations.doctor import doctor

    found = doctor(folder, model)
    errors = sum(each.state == "error" for each in found)
    if output == "json":
        checks = [asdict(each) | {"file": each.file and shown(each.file)} for each in found]
        say_json({"ok": not errors, "checks": checks})
        raise typer.Exit(int(bool(errors)))
    for each in found:
        file = each.file and min(shown(each.file), str(each.file), key=len)
        place = f" ({file}{f':{each.line}' if each.line else ''})" if file else ""
        state = paint(f"{each.state:7}", _COLOURS[each.state])
        say(f"{state}  {each.name:10}  {clean(each.message + place)}")
        if each.help:
            say(f"{'':21}help: {clean(each.help)}")
    missing = sum(each.state == "missing" for each in found)
    say(f"\n{count(errors, 'error')}, {count(missing, 'optional part')} missing")
    raise typer.Exit(int(bool(errors)))
