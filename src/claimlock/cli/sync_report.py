"""What `sync` would change, as a diff for people."""

from collections.abc import Iterator
from itertools import groupby

from claimlock.cli.terminal import clean, count, excerpt, paint, place
from claimlock.core.files import shown
from claimlock.operations.report import Report
from claimlock.operations.sync import Change, Plan, changes_by_file

_AROUND = 45  # characters that are shown on each side of a change
_HEADINGS = {
    True: "Bound in claims.lock",
    False: "Not bound, but matched by their words; read these before you agree",
}


def plan_text(plan: Plan, report: Report) -> str:
    blocks = []
    for bound, heading in _HEADINGS.items():
        if changes := [change for change in plan.changes if change.bound == bound]:
            title = paint(f"{heading} ({count(len(changes), 'numeral')})", bold=True)
            blocks.append([title, *_diff(changes)])
    if plan.by_hand:
        lines = [f"  {place(each.span)}: {clean(each.message)}" for each in plan.by_hand]
        blocks.append([paint("To correct by hand", bold=True), *lines])
    if plan.wording:
        lines = [x for each in plan.wording for x in excerpt(each.span, each.message, "yellow")]
        blocks.append([paint("Wording that may no longer hold", bold=True), *lines])
    if not plan.changes and not plan.by_hand:
        blocks.append(["No numeral needs rewriting."])
    others = ("broken-binding", "stale-artifact")
    notes = [f"  {place(f.span)}: {clean(f.message)}" for f in report.findings if f.rule in others]
    for each in report.not_checked:
        where = f"{shown(each.file)}: " if each.file else ""
        notes.append(clean(f"  not checked: {where}{each.reason}"))
    if notes:
        blocks.append([paint("Beyond what sync can do", bold=True), *notes])
    return "\n\n".join("\n".join(block) for block in blocks)


def _diff(changes: list[Change]) -> Iterator[str]:
    for path, in_file in changes_by_file(changes).items():
        for line, group in groupby(in_file, key=lambda change: change.span.line):
            on_line = list(group)
            yield paint(f"@@ {shown(path)}:{line}", "cyan")
            yield f"- {_line(on_line, [change.span.text for change in on_line], 'red')}"
            yield f"+ {_line(on_line, [change.text for change in on_line], 'green')}"
            yield from (f"    {clean(c.verdict.candidates[0].description)}" for c in on_line)


def _line(changes: list[Change], numerals: list[str], colour: str) -> str:
    first, last = changes[0].span, changes[-1].span
    text = first.source.text
    before = text[first.start - first.column + 1 : first.start].lstrip()
    parts = [clean(before if len(before) <= _AROUND else f"…{before[-_AROUND:]}")]
    for change, following, numeral in zip(changes, [*changes[1:], None], numerals, strict=True):
        parts.append(paint(numeral, colour, bold=True))
        if following:
            gap = text[change.span.end : following.span.start]
            long = len(gap) > 2 * _AROUND
            parts.append(clean(f"{gap[:_AROUND]}…{gap[-_AROUND:]}" if long else gap))
    after = text[last.end : last.end + _AROUND + 1].split("\n")[0].split("\r")[0]
    return "".join([*parts, clean(after if len(after) <= _AROUND else f"{after[:_AROUND]}…")])
