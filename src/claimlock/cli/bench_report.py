"""Prints a benchmark's figures as Markdown tables."""

from collections.abc import Iterator, Mapping

from claimlock.cli.terminal import clean, count
from claimlock.tasks import Json


def bench_lines(measured: Json) -> Iterator[str]:
    yield f"Model: {clean(measured['model'])}. In brackets are 95% Wilson intervals."
    for name, arms in measured.get("benchmarks", {}).items():
        yield from _columns(name, arms)
    if "checks" in measured:
        rows = measured["checks"].items()
        yield from _table("fault", {k: {c: _share(s) for c, s in row.items()} for k, row in rows})
        yield from _columns("layer", measured["layers"])
    if left := measured["unfinished"]:
        yield f"\nNot finished: {count(left, 'trial')}. Run the same command to go on."


def _columns(name: str, columns: Json) -> Iterator[str]:
    rows: dict[str, dict[str, str]] = {}
    for column, pooled in columns.items():
        cells = {measure: _share(each) for measure, each in pooled["measures"].items()}
        cells |= {key: f"{pooled[key]:,}" for key in ("trials", "empty", "tokens") if key in pooled}
        for row, cell in cells.items():
            rows.setdefault(row, {})[column] = cell
    return _table(name, rows)


def _share(share: Json) -> str:
    low, high = (round(100 * each) for each in share["interval"])
    hits, total = share["count"], share["of"]
    return f"{hits}/{total}" + (f" = {hits / total:.0%} [{low}, {high}]" if total else "")


def _table(name: str, rows: Mapping[str, Mapping[str, str]]) -> Iterator[str]:
    if not rows:
        return
    header = [name, *next(iter(rows.values()))]
    body = [[label, *row.values()] for label, row in rows.items()]
    widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
    yield ""
    for cells in (header, ["-" * width for width in widths], *body):
        yield f"| {' | '.join(map(str.ljust, cells, widths))} |"
