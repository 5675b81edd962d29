"""What `refs verify` prints."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, get_args

from claimlock.cli.terminal import clean, count, paint, say
from claimlock.core.files import shown
from claimlock.literature.lookup import Progress
from claimlock.literature.verdicts import ReferenceVerdict, Status
from claimlock.operations.refs import ACCUSED, References

_KEYS_SHOWN = 8


@contextmanager
def progress() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return

    def show(stage: str, done: int, total: int) -> None:
        print(f"\r\x1b[KLooking up {stage}: {done:,} of {total:,}", end="", file=sys.stderr)

    try:
        yield show
    finally:
        print("\r\x1b[K", end="", file=sys.stderr)


def document(references: References, diff: str, fixed: Sequence[str]) -> dict[str, Any]:
    return {
        "schema": 1,
        "references": [_reference(references, each) for each in references.verdicts.values()],
        "problems": [
            {
                "key": p.key,
                "file": shown(p.file),
                "line": p.line,
                "message": p.message,
                "help": p.help,
            }
            for p in references.bibliography.problems
        ],
        "retractions_checked": references.retractions_checked,
        "diff": diff,
        "fixed": list(fixed),
    }


def _reference(references: References, verdict: ReferenceVerdict) -> dict[str, Any]:
    entry, fix = references.bibliography.entries[verdict.key], references.mends.get(verdict.key)
    record = verdict.record.as_dict() if verdict.record else None
    return {
        "key": verdict.key,
        "status": verdict.status,
        "file": shown(entry.file),
        "line": entry.line,
        "problems": [{"field": each.field, "message": each.message} for each in verdict.problems],
        "notes": list(verdict.notes),
        "record": record and {name: record[name] for name in record if name != "abstract"},
        "fix": dict(fix.fields) if fix else None,
    }


def print_patch(diff: str) -> None:
    """Exact when it is piped to `patch`, and harmless when it goes to a terminal."""
    if sys.stdout.isatty():
        say("\n".join(_coloured(diff)))
    else:
        sys.stdout.write(diff)


def text(references: References, diff: str, fixed: Sequence[str]) -> str:
    lines: list[str] = []
    for problem in references.bibliography.problems:
        lines += [f"{paint('error', 'red', bold=True)}: {clean(problem.message)}"]
        lines += [clean(f"  --> {shown(problem.file)}:{problem.line}")]
        lines += [clean(f"  help: {problem.help}"), ""]
    unchecked: dict[str, list[str]] = {}
    for key, verdict in references.verdicts.items():
        if verdict.status == "not_checked" and not verdict.record:
            unchecked.setdefault("; ".join(verdict.notes), []).append(key)
        elif verdict.status != "verified" or verdict.notes:
            lines += [*_described(references, verdict), ""]
    for why, keys in unchecked.items():
        more = f" and {len(keys) - _KEYS_SHOWN:,} more" if len(keys) > _KEYS_SHOWN else ""
        head = paint("not checked", "yellow", bold=True)
        lines += [f"{head}: {clean(', '.join(keys[:_KEYS_SHOWN]))}{more}", f"  {clean(why)}", ""]
    if diff:
        lines += [*_coloured(diff), ""]
    return "\n".join([*lines, *_summary(references, fixed)])


def _described(references: References, verdict: ReferenceVerdict) -> list[str]:
    entry = references.bibliography.entries[verdict.key]
    colour = (
        "red" if verdict.status in ACCUSED else "cyan" if verdict.status == "verified" else "yellow"
    )
    head = paint(verdict.status.replace("_", " "), colour, bold=True)
    lines = [f"  --> {shown(entry.file)}:{entry.line}"]
    lines += [f"  {problem}" for problem in verdict.problems]
    lines += [f"  note: {note}" for note in verdict.notes]
    if verdict.record:
        lines.append(f"  record: {verdict.record.source} {verdict.record.id}")
    return [f"{head}: {clean(verdict.key)}", *map(clean, lines)]


def _coloured(diff: str) -> list[str]:
    lines = (line.rstrip("\r") for line in diff.removesuffix("\n").split("\n"))
    return [paint(line, {"+": "green", "-": "red"}.get(line[:1])) for line in lines]


def _summary(references: References, fixed: Sequence[str]) -> Iterator[str]:
    if fixed:
        yield f"Mended {clean(', '.join(fixed))}."
    tally = Counter(verdict.status for verdict in references.verdicts.values())
    parts = [f"{tally[s]:,} {s.replace('_', ' ')}" for s in get_args(Status) if tally[s]]
    yield f"{count(len(references.verdicts), 'reference')}: {', '.join(parts) or 'none read'}."
    if references.mended() and not fixed:
        yield "Add --fix to write the diff, and --key KEY to write only some of it."
    if any(fix.entry.file not in references.sources for fix in references.mends.values()):
        yield "Only BibTeX files are mended in place: make the other changes by hand."
    if not references.retractions_checked:
        yield "No service was asked about retractions: offline, name a list with --retractions."
    if not references.project:
        yield "The records were not stored for `check` and G2: that needs a claimlock.toml."
