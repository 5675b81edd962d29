"""Makes a model's replacements in a file of the copy, and leaves every other byte alone."""

import re
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.core.files import read_source
from claimlock.core.spans import Source
from claimlock.literature.fixes import write_back
from claimlock.tasks import Json
from claimlock.tasks.schemas import list_of, object_of, text_of


class Refused(Exception):
    """A model's answer breaks a rule. The message is worded for the model."""


def replacements(file: Json, longest: int) -> Json:
    return list_of(object_of(file=file, old=text_of(longest, 0), new=text_of(longest, 0)), 0, 16)


def replace_in(path: Path, old: str, new: str) -> None:
    """`old` may differ from the file in its white space. Without it, the file must be new."""
    if path.is_dir() or any(each.is_file() for each in path.parents):
        raise Refused(f"{path.name} cannot be a file")
    source = read_source(path) if path.exists() else Source(path, "")
    newline = next(iter(re.findall(r"\r\n?|\n", source.text)), "\n")
    old, new = (re.sub(r"\r\n?|\n", newline, each) for each in (old, new))
    if not old.strip() and source.text:
        raise Refused(f"`old` must quote the text of {path.name} that is to be replaced")
    places = [each.span() for each in re.finditer(re.escape(old), source.text)]
    if not places:
        loose = r"\s+".join(map(re.escape, old.split()))
        places, new = [each.span() for each in re.finditer(loose, source.text)], new.strip()
    if len(places) != 1:
        fault = "is in it more than once; quote more" if places else "is not in it"
        raise Refused(f"{path.name}: “{old[:80]}” {fault}")
    start, end = places[0]
    try:
        write_back(source, source.text[:start] + new + source.text[end:])
    except InputError as error:
        raise Refused(f"{path.name}: {error.message}") from error
