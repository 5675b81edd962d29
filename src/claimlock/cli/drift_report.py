"""Changes to what a paper claims, as text and as JSON."""

from collections.abc import Sequence
from itertools import groupby
from textwrap import fill
from typing import Any

from claimlock.checks.drift import Change
from claimlock.cli.terminal import WINDOW, clean, count, paint, place
from claimlock.core.files import shown
from claimlock.core.spans import Span
from claimlock.operations.drift import Drift

SCHEMA = 1


def drift_json(found: Drift) -> dict[str, Any]:
    def side(span: Span | None, text: str) -> dict[str, Any] | None:
        if span is None:
            return None
        return {
            "file": shown(span.source.path),
            "line": span.line,
            "column": span.column,
            "text": text,
        }

    return {
        "schema": SCHEMA,
        "drifted": bool(found.changes),
        "changes": [
            {
                "kind": change.kind,
                "message": change.message,
                "old": side(change.old, change.before),
                "new": side(change.new, change.after),
                "evidence": change.evidence,
            }
            for change in found.changes
        ],
        "not_checked": [
            {
                "file": shown(each.file) if each.file else None,
                "line": each.line,
                "reason": each.reason,
                "help": each.help,
            }
            for each in found.not_checked
        ],
    }


def drift_text(found: Drift) -> str:
    lines = []
    groups = [list(group) for _, group in groupby(found.changes, lambda c: (c.old, c.new))]
    for changes in groups:
        first = changes[0]
        span = first.new or first.old
        lines += [*reasons(changes), *([f"  --> {place(span)}"] if span else [])]
        lines += wordings(first.before, first.after)
        lines += [f"  evidence: {clean(first.evidence)}", ""] if first.evidence else [""]
    for each in found.not_checked:
        file = f"{shown(each.file)}: " if each.file else ""
        lines.append(f"{paint('not checked', 'cyan')}: {clean(file + each.reason)}")
    if groups:
        lines.append(f"The revision changes what is claimed in {count(len(groups), 'place')}.")
    else:
        lines.append(f"No claim has changed{' in what could be read' * bool(found.not_checked)}.")
    return "\n".join(lines)


def reasons(changes: Sequence[Change]) -> list[str]:
    return [f"{paint(f'drift[{c.kind}]', 'red', bold=True)}: {clean(c.message)}" for c in changes]


def wordings(before: str, after: str) -> list[str]:
    return [
        paint(line, colour)
        for sign, text, colour in (("-", before, "red"), ("+", after, "green"))
        for line in fill(
            text, WINDOW, initial_indent=f"   {sign} ", subsequent_indent=" " * 5
        ).splitlines()
    ]
