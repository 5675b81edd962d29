"""Tables and plots, made by code from the measures behind the claims."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from claimlock.agents.figures.diagrams import describe_method
from claimlock.agents.figures.sources import Specified, draw, is_spec, load_figure, specs_in
from claimlock.agents.writer import names
from claimlock.agents.writer.audit import Materials
from claimlock.agents.writer.blueprint import notation_of
from claimlock.agents.writer.contrasts import Contrast
from claimlock.agents.writer.facts import Facts, spread_of
from claimlock.agents.writer.findings import setting
from claimlock.agents.writer.prose import Figure, Gap, Sentence, Table, sentence
from claimlock.agents.writer.readings import Labels
from claimlock.agents.writer.study import Measure, Series, Study
from claimlock.agents.writer.words import capitalised, listing
from claimlock.evidence.bindings import evaluate
from claimlock.tasks import Runner, Unanswered
from claimlock.typeset import Plot
from claimlock.typeset import Series as Plotted
from claimlock.typeset.figures.specs import PlotSpec, read_spec

MAX_ROWS = 24
MAX_COLUMNS = 4
_MAX_SERIES = 7


def results_table(contrasts: Sequence[Contrast], facts: Facts, label: str) -> Table | None:
    """A row for each condition and a column for each quantity. The contrasts share their labels."""
    study, main = facts.study, contrasts[0]
    columns = list(dict.fromkeys(contrast.series for contrast in contrasts))
    cells = [{measure.labels: measure for measure in series.measures} for series in columns]
    rows = _rows(contrasts)
    if len(rows) < 2:
        return None
    fixed = tuple(label for label in rows[0] if all(label in row for row in rows))
    # Settings that are numbers come first: between names and results they read as results.
    varying = sorted(
        (d for d, _ in rows[0] if d not in dict(fixed)),
        key=lambda d: (
            not all(map(names.is_number, main.series.dimensions[d])),
            d == main.dimension,
        ),
    )
    rows.sort(key=lambda row: [_place(main.series, d, dict(row)[d]) for d in varying])
    body = [
        (
            *(_cell(d, dict(row)[d], study) for d in varying),
            *(facts.value(each[row], bare=True) if row in each else "–" for each in cells),
        )
        for row in rows
    ]
    kinds = [_kind(dimension, main, study) for dimension in varying]
    metrics = listing([study.metric_name(series.metric) for series in columns])
    notations = {notation_of(measure) for series in columns for measure in series.measures}
    notation = f", as {notations.pop()}" if len(notations) == 1 and all(notations) else ""
    caption = (
        f"{metrics} by {listing(list(dict.fromkeys(kinds[::-1])))} {setting(fixed, study)}".strip()
    )
    units = [f" ({unit})" if (unit := names.split_unit(d)[1]) else "" for d in varying]
    header = (
        *(capitalised(kind) + unit for kind, unit in zip(kinds, units, strict=True)),
        *(_heading(series, study) for series in columns),
    )
    return Table(label, sentence(caption, notation), header, tuple(body))


def results_plot(contrast: Contrast, facts: Facts, label: str) -> Figure | None:
    """Lines along an ordered dimension if there is one; else dots, or bars in groups."""
    study, series = facts.study, contrast.series
    if len(series.measures) < 2:
        return None
    others = [d for d in series.dimensions if d != contrast.dimension]
    second = max(others, key=lambda d: len({dict(c)[d] for c in contrast.contexts}), default="")
    fixed = tuple(each for each in contrast.contexts[0] if each[0] != second)
    along, across = (
        (contrast.dimension, second)
        if contrast.is_ordered or not second
        else (second, contrast.dimension)
    )
    measures = {
        (m.level(along), m.level(across)): m for m in series.measures if {*fixed} <= {*m.labels}
    }
    xs = [x for x in series.dimensions[along] if any(x == key[0] for key in measures)]
    ordered = all(map(names.is_number, xs)) and len(xs) > 2
    lines = list(dict.fromkeys(key[1] for key in measures))
    if len(lines) > _MAX_SERIES:
        lines = [line for line in lines if line in contrast.levels][:_MAX_SERIES] or lines[
            :_MAX_SERIES
        ]
    xs = xs if ordered else xs[:MAX_ROWS]
    plotted = [
        Plotted(
            _cell(across, line, study)
            if not names.is_number(line)
            else study.level_name(across, line),
            [measures[x, line].value if (x, line) in measures else None for x in xs],
            [_error(measures.get((x, line)), facts) for x in xs],
        )
        for line in lines
    ]
    kind = _kind(along, contrast, study)
    plot = Plot(
        "line" if ordered else "bar" if across or len(xs) <= 4 else "dot",
        [float(x) for x in xs] if ordered else [_cell(along, x, study) for x in xs],
        plotted,
        capitalised(kind) + (f" ({unit})" if (unit := names.split_unit(along)[1]) else ""),
        _heading(series, study),
    )
    data = tuple(dict.fromkeys(file for measure in measures.values() for file in measure.files))
    spread = spread_of(series.measures[0])
    bars = (
        f"the {spread[0]}"
        if spread
        else "the recorded interval" * ("low" in series.measures[0].parts)
    )
    each = f" for each {_kind(across, contrast, study)}" if across else ""
    by = "against" if ordered else "by"
    shows = f"{study.metric_name(series.metric)} {by} {kind}{each} {setting(fixed, study)}"
    return Figure(
        label, sentence(shows.strip(), f". Error bars show {bars}" if bars else ""), plot, data=data
    )


def supplied_figures(materials: Materials) -> Iterator[Figure]:
    """The author's figures, captioned by the brief's `![caption](figures/x.png)`.

    One that has a spec is drawn afresh from it, and so keeps its tie to the data.
    """
    given = (note.text.partition(" ") for note in materials.brief.of("figure"))
    root = materials.facts.evidence.root
    specs = [path.relative_to(root) for path in specs_in(root / "figures")]

    def source(path: Path) -> Path:
        spec = path.with_suffix(".toml")
        return spec if is_spec(root / spec) else path

    captions = {source(Path(unquote(path))): caption for path, _, caption in given}
    for number, path in enumerate(dict.fromkeys(map(source, [*materials.figures, *specs])), 1):
        caption = sentence(captions.get(path) or Gap(f"a caption for {path.name}"))
        name = re.sub(r"[^a-z]+", "-", path.stem.lower()).strip("-") or "figure"
        label = f"fig:supplied-{number}-{name}"
        if path.suffix == ".toml":
            spec = read_spec(root / path)
            shown = spec.y if isinstance(spec, PlotSpec) and isinstance(spec.y, str) else ""
            yield replace(_drawn(label, caption, load_figure(root / path, root)), quantity=shown)
        else:
            yield Figure(label, caption, materials.figures[path], path.suffix.lower())


def method_figure(materials: Materials, runner: Runner) -> Figure | None:
    """A diagram of the brief's method, if a model gives one and the author has no figure."""
    method, root = materials.brief.said("method"), materials.facts.evidence.root
    if not method or materials.figures or specs_in(root / "figures"):
        return None
    diagram = describe_method(method, runner)
    if isinstance(diagram, Unanswered):
        return None
    brief = materials.brief.path.resolve().relative_to(root.resolve()).as_posix()
    return _drawn("fig:method", sentence("Overview of the method"), Specified(diagram, (brief,)))


def _drawn(label: str, caption: Sentence, figure: Specified) -> Figure:
    if isinstance(figure.content, Plot):
        return Figure(label, caption, figure.content, data=figure.data)
    return Figure(label, caption, draw(figure.content, "pdf"), ".pdf", figure.data)


def _rows(contrasts: Sequence[Contrast]) -> list[Labels]:
    """Every condition if they fit; else those of the settings or levels that the text names."""
    every = list(dict.fromkeys(m.labels for c in contrasts for m in c.series.measures))
    contexts = [{*context} for contrast in contrasts for context in contrast.contexts]
    in_context = [row for row in every if any(context <= {*row} for context in contexts)]
    named = [
        row
        for row in in_context
        if any((c.dimension, level) in row for c in contrasts for level in c.levels)
    ]
    return next((rows for rows in (every, in_context) if len(rows) <= MAX_ROWS), named[:MAX_ROWS])


def _place(series: Series, dimension: str, level: str) -> int:
    levels = series.dimensions[dimension]
    return levels.index(level) if level in levels else len(levels)


def _kind(dimension: str, contrast: Contrast, study: Study) -> str:
    if dimension.startswith("#"):
        return "condition" if dimension == contrast.dimension else "setting"
    return study.metric_name(dimension)


def _cell(dimension: str, level: str, study: Study) -> str:
    """A level under a heading that names its kind, so without "the" or the kind."""
    name, bare = study.level_name(dimension, level).removeprefix("the "), level.replace("_", " ")
    is_same = re.sub("[- ]", "", name.lower()) == re.sub("[- ]", "", bare.lower())
    return name if study.alias(level) or is_same else study.cases.get(level, bare)


def _heading(series: Series, study: Study) -> str:
    unit = series.measures[0].unit
    return capitalised(study.metric_name(series.metric)) + (f" ({unit})" if unit else "")


def _error(measure: Measure | None, facts: Facts) -> float | tuple[float, float] | None:
    if measure and (spread := spread_of(measure)):
        return abs(evaluate(spread[1], facts.evidence).value)
    if measure and "low" in measure.parts and "high" in measure.parts:
        low, high = measure.parts["low"].values[0], measure.parts["high"].values[0]
        return (low, high) if low <= measure.value <= high else None
    return None
