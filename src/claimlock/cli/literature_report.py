"""What `search` and `support` print alike."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from claimlock.cli.terminal import clean, say
from claimlock.core.files import shown
from claimlock.core.findings import NotChecked

if TYPE_CHECKING:
    from claimlock.literature.search.passages import Excerpt


def quoted(excerpt: "Excerpt") -> str:
    return clean(f"  {f'p. {excerpt.page}' if excerpt.page else 'record'}: “{excerpt.text}”")


def excerpt_json(excerpt: "Excerpt | None") -> dict[str, object] | None:
    return {"quote": excerpt.text, "page": excerpt.page} if excerpt else None


def say_not_checked(skipped: Iterable[NotChecked]) -> None:
    for each in skipped:
        where = f"{shown(each.file)}: " if each.file else ""
        say(clean(f"not checked: {where}{each.reason}{f' ({each.help})' if each.help else ''}"))


def skipped_json(skipped: Iterable[NotChecked]) -> list[dict[str, object]]:
    return [
        {"file": each.file and shown(each.file), "reason": each.reason, "help": each.help}
        for each in skipped
    ]
