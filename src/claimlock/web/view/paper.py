"""The paper as the checks read it, laid out in the sections that G7 decides on."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from claimlock.core.spans import Span
from claimlock.gates.sections import FRONT, Section, Sections, Unit, span_of
from claimlock.manuscript.model import Cell, Figure, PaperTable, Passage
from claimlock.operations.report import Report
from claimlock.web.view import Json, Node, maths
from claimlock.web.view.inline import Inline
from claimlock.web.view.pictures import picture

_ITEM = re.compile(r"(?:\\item(?:\[[^\]]*\])?|\n[ \t]*(?:[-*+]|\d+\.) )\s*(?:\\\w+\{|[*$]+)?$")
_NEAR = 1500  # characters between a picture and the caption of its float


@dataclass
class Block:
    """A paragraph, or a float with its caption and notes."""

    units: list[Unit]
    is_float: bool
    figures: list[Figure] = field(default_factory=list)
    name: str = ""

    @property
    def labels(self) -> list[str]:
        named = [*(each.label for each in self.units), *(each.label for each in self.figures)]
        return [label for label in dict.fromkeys(named) if label]


class Layout:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.sections = Sections(report.papers)
        self.blocks = {name: _blocks(each) for name, each in self.sections.all.items()}
        units = [unit for each in self.sections.all.values() for unit in each.units]
        self.ids = {unit: at for at, unit in enumerate(units)}
        self._placed: dict[Path, list[tuple[int, int]]] = defaultdict(list)
        for unit, at in self.ids.items():
            self._placed[span_of(unit).source.path].append((span_of(unit).start, at))
        for placed in self._placed.values():
            placed.sort()
        displays = [each for each in units if isinstance(each, Passage) and each.kind == "equation"]
        self._equations = {each: f"({at})" for at, each in enumerate(displays, 1)}
        self.targets: dict[str, int | None] = {}  # the unit at each label
        self.inline = Inline(report.numbers, self._names(units))
        texts = [each.text for each in units if isinstance(each, Passage)]
        texts += [c.text for paper in report.papers for t in paper.tables for c in _cells(t)]
        self.inline.prepare(texts, [each for paper in report.papers for each in paper.sources])
        self.json = [self._section(each) for each in self.sections.all.values()]

    def unit_at(self, span: Span) -> int | None:
        """The sentence or table that starts last before a place."""
        placed = self._placed.get(span.source.path, [])
        last = bisect_right(placed, span.start, key=lambda each: each[0]) - 1
        return placed[last][1] if last >= 0 else None

    def _names(self, units: Sequence[Unit]) -> dict[str, tuple[str, str]]:
        """Floats and equations are numbered in order. Other labels go by their heading."""
        names, counts = {}, Counter[str]()
        for label in (each for paper in self.report.papers for each in paper.labels):
            at = self.targets[label.name] = self.unit_at(label.span)
            if equation := self._equation_at(label.span):
                names[label.name] = ("Equation", self._equations[equation])
                self.targets[label.name] = self.ids[equation]
            elif at is not None and (section := units[at].section):
                names[label.name] = ("Section", f"“{section[-1]}”")
        for block in (each for blocks in self.blocks.values() for each in blocks):
            labels = block.labels
            if block.is_float and any(getattr(u, "kind", "") == "caption" for u in block.units):
                has_table = any(isinstance(each, PaperTable) for each in block.units)
                is_table = (has_table and not block.figures) or "".join(labels)[:3] in (
                    "tab",
                    "tbl",
                )
                kind = "Table" if is_table else "Figure"
                counts[kind] += 1
                block.name = f"{kind} {counts[kind]}"
                names |= dict.fromkeys(labels, (kind, str(counts[kind])))
                self.targets |= dict.fromkeys(labels, self.ids[block.units[0]])
        return names

    def _equation_at(self, span: Span) -> Passage | None:
        """A label stands inside its display, or in Markdown just after it."""
        for start, end, display in maths.regions(span.source):
            if display and start <= span.start <= end + len("$$ {#"):
                own = ((each, each.text.span()) for each in self._equations)
                near = (e for e, at in own if at.source is span.source and start <= at.start < end)
                return next(near, None)
        return None

    def _section(self, section: Section) -> Json:
        nodes = [
            node
            for block in self.blocks[section.id]
            for node in ([self._float(block)] if block.is_float else self._paragraph(block))
        ]
        first = section.units[0] if section.units else None
        if section.id == FRONT:
            nodes.sort(key=lambda node: node[0] != "h1")
        elif getattr(first, "kind", "") != "heading":
            nodes.insert(0, ["h2", {}, section.heading])
        return {"id": section.id, "heading": section.heading, "nodes": nodes}

    def _sentences(self, passages: Sequence[Passage]) -> Iterator[Node]:
        for each in passages:
            yield ["span", {"id": f"u{self.ids[each]}"}, *self.inline.nodes(each.text)]
            yield " "

    def _paragraph(self, block: Block) -> Iterator[Node]:
        passages = [each for each in block.units if isinstance(each, Passage)]
        runs: list[list[Passage]] = []
        for each in sorted(passages, key=lambda each: each.kind == "footnote"):
            if runs and runs[-1][0].kind == each.kind == "prose" and not _starts_item(each):
                runs[-1].append(each)
            else:
                runs.append([each])
        for run in runs:
            first, sentences = run[0], self._sentences(run)
            if first.kind == "heading":
                yield [f"h{min(len(first.section) + 1, 5)}", {}, *sentences]
            elif first.kind == "equation":
                yield ["p", {"class": "equation"}, *sentences, ["span", {}, self._equations[first]]]
            else:
                is_item = first.kind == "prose" and _starts_item(first)
                yield ["p", {"class": "item" if is_item else first.kind}, *sentences]

    def _float(self, block: Block) -> Node:
        folders = [self.report.inputs.project.root]
        folders += [paper.sources[0].path.parent for paper in self.report.papers]
        pictures = [picture(each, folders) for each in block.figures]
        said = self._sentences([each for each in block.units if isinstance(each, Passage)])
        name: list[Node] = [["b", {}, f"{block.name}. "]] if block.name else []
        caption: Node = ["figcaption", {}, *name, *said]
        tables = [self._table(each) for each in block.units if isinstance(each, PaperTable)]
        return ["figure", {}, *pictures, caption, *tables]

    def _table(self, table: PaperTable) -> Node:
        drawn: set[Cell] = set()
        rows: list[Node] = []
        for y, row in enumerate(table.rows):
            cells: list[Node] = []
            for x, cell in enumerate(row):
                if cell not in drawn or not cell.text.plain:
                    drawn.add(cell)
                    cells.append(self._cell(table, x, y))
            rows.append(["tr", {"class": "last-head" * (y + 1 == table.header_rows)}, *cells])
        frame = {"class": "table-frame", "id": f"u{self.ids[table]}"}
        return ["div", frame, ["table", {}, ["tbody", {}, *rows]]]

    def _cell(self, table: PaperTable, x: int, y: int) -> Node:
        cell = table.rows[y][x]
        spans = {}
        if cell.text.plain:
            spans["colspan"] = sum(each is cell for each in table.rows[y])
            spans["rowspan"] = sum(row[x] is cell for row in table.rows[y : y + 200])
        look = {"class": " ".join(["bold"] * cell.bold + ["long"] * (len(cell.text.plain) > 28))}
        attributes = {name: value for name, value in (spans | look).items() if value not in (1, "")}
        return ["th" if y < table.header_rows else "td", attributes, *self.inline.nodes(cell.text)]


def _cells(table: PaperTable) -> list[Cell]:
    return list(dict.fromkeys(cell for row in table.rows for cell in row))


def _starts_item(passage: Passage) -> bool:
    span = passage.text.span()
    return bool(_ITEM.search(span.source.text[max(span.start - 60, 0) : span.start]))


def _is_floating(unit: Unit) -> bool:
    return isinstance(unit, PaperTable) or unit.kind == "caption" or bool(unit.label)


def _blocks(section: Section) -> list[Block]:
    blocks = []
    for _, group in groupby(section.units, lambda unit: unit.paragraph):
        units = list(group)
        for floating in (False, True):
            if own := [each for each in units if _is_floating(each) is floating]:
                blocks.append(Block(own, floating))
    for figure in section.figures:
        _place(figure, blocks)
    return blocks


def _place(figure: Figure, blocks: list[Block]) -> None:
    """With its caption if it has one, and else after the text that it follows."""

    def offset(block: Block) -> float:
        span = span_of(block.units[0]) if block.units else block.figures[0].span
        return span.start - figure.span.start if span.source is figure.span.source else 1e9

    captioned = [b for b in blocks if b.is_float and b.units and isinstance(b.units[-1], Passage)]
    labelled = [each for each in blocks if each.is_float and figure.label in each.labels]
    near = [each for each in captioned if -_NEAR / 5 < offset(each) < _NEAR]
    if found := labelled or sorted(near, key=lambda each: abs(offset(each))):
        found[0].figures.append(figure)
    else:
        after = max((at for at, each in enumerate(blocks) if offset(each) < 0), default=-1)
        blocks.insert(after + 1, Block([], True, [figure]))
