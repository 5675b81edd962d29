"""Reads a Typst manuscript. Values that code computes are not followed."""

import re
from dataclasses import dataclass, replace

from claimlock.core import limits
from claimlock.core.spans import Source, Span
from claimlock.manuscript.builder import Builder, Float, refuse
from claimlock.manuscript.delimited import fields
from claimlock.manuscript.grid import Slot, lay_out
from claimlock.manuscript.model import Mention
from claimlock.manuscript.run import Run
from claimlock.manuscript.text import OPAQUE
from claimlock.manuscript.typst.markup import Markup
from claimlock.manuscript.typst.maths import SYMBOLS
from claimlock.manuscript.typst.syntax import LABEL, NAME, Node, Parser

_SILENT = "v h pagebreak colbreak linebreak line outline hide strike counter metadata rgb".split()
_SHOW_ARGUMENT = "text strong emph num qty str underline highlight smallcaps raw".split()


@dataclass(frozen=True, slots=True)
class Value:
    """What a name stands for, with the names that were in force where it was typed."""

    node: Node
    scope: dict[str, "Value"]
    macro: str = ""
    parameters: Node | None = None


def read(source: Source, builder: Builder) -> None:
    # `@name` may come before its label, so a first reading finds the labels.
    trial = Builder(source, builder.folder)
    _Reader(trial, set()).read(source)
    _Reader(builder, {label.name for label in trial.paper.labels}).read(source)


class _Reader:
    def __init__(self, builder: Builder, labels: set[str]) -> None:
        self.builder = builder
        self.markup = Markup(builder, labels, self.code)
        self.scope: dict[str, Value] = {}
        self.floats: list[Float] = []
        self.label = ""  # the one that follows the expression being read
        self._depth = 0

    def read(self, source: Source, run: Run | None = None) -> None:
        self.markup.write(Span(source, 0, len(source.text)), run or self.markup.body)
        self.markup.flush(run or self.markup.body)

    def code(self, parser: Parser, run: Run) -> None:
        keyword = parser.take(r"(let|set|show|import|include|if|for|while|context)\b *")
        if keyword is None:
            node = parser.primary()
            label = re.compile(rf"\s*({LABEL})").match(parser.text, parser.at, parser.end)
            self.label = label[1][1:-1] if label else ""
            self.show(node, run)
        elif keyword[1] == "let":
            name = parser.take(NAME)
            parameters = parser.primary() if name and parser.next_is("(") else None
            if parameters and parameters.kind != "list":
                parameters = Node("list", parameters.span, items=[("", parameters)])
            parser.take(" *=")
            value = parser.expression(";\r\n")
            if name:
                self.scope = self.scope | {name[0]: Value(value, self.scope, name[0], parameters)}
        elif keyword[1] in ("include", "import"):
            self._include(parser.primary(), run if keyword[1] == "include" else Run())
            parser.skip_to(";\r\n")
        elif keyword[1] == "if":
            self._branch(parser, run)
        elif keyword[1] in ("show", "set"):
            templated = parser.take(
                r": *(?:\w+ *=> *)?" if keyword[1] == "show" else "(?=document)"
            )
            node = parser.expression(";\r\n")
            if templated:
                self._title_page(node)
        else:
            start = parser.at
            parser.skip_to("\r\n")
            if keyword[1] != "context":
                self.builder.skip(Span(parser.source, start, start), "a loop's text was not read")
        parser.take(";")

    def _branch(self, parser: Parser, run: Run) -> None:
        test = parser.take(r"(not )?([^\[{\n]*)")
        name = test[2].strip() if test else ""
        typed = self.scope[name].node.name if name in self.scope else name
        holds = (typed != "false") != bool(test and test[1])
        yes = parser.primary()
        no = parser.primary() if parser.take(r" *else *(?:if[^\[{\n]*)?") else None
        if chosen := yes if holds else no:
            self.show(chosen, run)

    def _load(self, node: Node) -> Source | None:
        name = Mention(node.span.text.lstrip("/"), node.span)
        return self.builder.load(name, [node.span.source.path.parent, *self.builder.folder.roots])

    def _include(self, node: Node, run: Run) -> None:
        if node.kind != "string" or node.span.text.startswith("@"):
            return
        if source := self._load(node):
            with self.builder.inside(source, node.span):
                self.read(source, run)
        else:
            self.builder.paper.all_labels_known = False

    def _title_page(self, call: Node) -> None:
        if (title := call.named("title")) and not self.builder.paper.title:
            self.builder.title(self.capture(title))
        if abstract := call.named("abstract"):
            self.markup.flush(self.markup.body)
            self.builder.enter_abstract()
            self.show(abstract, self.markup.body)
            self.markup.flush(self.markup.body)
            self.builder.leave_sections()
        if (listed := call.named("bibliography")) and listed.kind == "call":
            self.show(listed, Run())

    def capture(self, node: Node) -> Run:
        run = Run()
        self.show(node, run)
        return run

    def _value(self, node: Node, scope: dict[str, Value]) -> Value | None:
        """Follow a name, or a field of a dictionary."""
        if node.kind == "name":
            return scope.get(node.name)
        if node.kind != "field" or node.target is None:
            return None
        key = node.name.rpartition(".")[2]
        owner = self._value(node.target, scope)
        if owner is None:
            return scope.get(key)  # of an imported module
        item = owner.node.named(key)
        return Value(item, owner.scope, node.name) if item else None

    def _show_value(self, value: Value, span: Span, run: Run, scope: dict[str, Value]) -> None:
        self._depth += 1
        if self._depth > limits.MACRO_DEPTH:
            what = f"definitions are nested deeper than the limit of {limits.MACRO_DEPTH}"
            raise refuse(what, span, "look for a function that uses itself")
        self.builder.spend(len(value.node.span.text) + 400, span)
        outer, self.scope = self.scope, scope
        self.show(value.node, run)
        self.scope = outer
        run.credit(value.node.span, value.macro)
        self._depth -= 1

    def show(self, node: Node, run: Run) -> None:
        span = node.span
        if node.kind == "content":
            self.markup.write(span, run)
        elif node.kind in ("string", "number"):
            run.add(span.text, span.source, span.start)
        elif node.kind == "maths":
            self.markup.maths(span, run)
        elif node.kind == "call":
            self._call(node, run)
        elif value := self._value(node, self.scope):
            self._show_value(value, span, run, value.scope)
        elif node.name.startswith("sym."):
            run.mark(SYMBOLS.get(node.name[4:], OPAQUE), span)
        elif node.name != "none":
            run.mark(OPAQUE, span)

    def _call(self, call: Node, run: Run) -> None:
        name, given = call.name, call.positional
        function = self._value(call.target, self.scope) if call.target else None
        if name.lower() == "todo":
            self.builder.paper.todos.append(Mention(call.span.text, call.span))
        elif function and function.parameters and function.node.kind != "other":
            names = [node.name for node in function.parameters.positional]
            scope = function.scope | {
                key: Value(node, function.scope) for key, node in function.parameters.items if key
            }
            for key, node in (*zip(names, given, strict=False), *call.items):
                scope[key] = Value(node, self.scope)
            self._show_value(function, call.span, run, scope)
        elif name == "figure":
            self._figure(call, run)
        elif name in ("table", "tablex"):
            self._table(call, run)
        elif name in _SILENT or not given:
            run.mark(" ", call.span)
        elif name == "image" and given[0].kind == "string":
            file = Mention(given[0].span.text.lstrip("/"), given[0].span)
            folders = [call.span.source.path.parent, *self.builder.folder.roots]
            self.builder.figure(file, folders, self.floats[-1].label if self.floats else "")
        elif name == "bibliography":
            self.builder.bibliography_names += [
                (Mention(file.span.text.lstrip("/"), file.span), call.span.source.path.parent)
                for file in given[0].positional or given[:1]
                if file.kind == "string"
            ]
        elif name in ("cite", "ref") and given[0].kind == "label":
            self.markup.refer(given[0].span, call.span, run)
        elif name == "footnote":
            run.note(self.capture(given[-1]), call.span)
        elif name in ("super", "sub"):
            add = run.superscript if name == "super" else run.subscript
            add(self.capture(given[-1]), call.span)
        elif name == "heading" and run is self.markup.body:
            self.markup.flush(run)
            self.builder.heading(1, self.capture(given[-1]))
        else:
            self._arguments(call, run)

    def _arguments(self, call: Node, run: Run) -> None:
        """Most functions only style or arrange their content."""
        start = run.length
        texts = [
            node
            for node in call.positional
            if node.kind in ("content", "maths", "call")
            or (call.name in _SHOW_ARGUMENT and node.kind in ("string", "number"))
            or (self._value(node, self.scope) and not call.name.startswith("calc."))
        ]
        for index, node in enumerate(texts):
            run.mark(" " if index else "", call.span)
            self.show(node, run)
        weight = call.named("weight")
        if call.name == "strong" or (weight and "bold" in weight.name):
            run.bold.append((start, run.length))
        if not texts:
            run.mark(OPAQUE, call.span)

    def _figure(self, call: Node, run: Run) -> None:
        self.markup.flush(run)
        item = Float(label=self.label)
        self.floats.append(item)
        item.notes = [self.capture(node) for node in call.positional]
        if caption := call.named("caption"):
            item.caption = self.capture(caption)
        self.floats.pop()
        if self.floats:
            self.floats[-1].parts.append(item)
        else:
            self.builder.place(item)

    def _cells(self, call: Node) -> list[Node]:
        cells = []
        for key, node in call.items:
            if key == "..":
                cells += self._spread(node)
            elif node.name in ("table.header", "table.footer"):
                cells += [*self._cells(node), replace(node, name="table.hline")]
            elif not key and not node.name.endswith("vline"):
                cells.append(node)
        return cells

    def _spread(self, node: Node) -> list[Node]:
        """The cells of a literal array, or of a whole CSV file."""
        inner = node
        if node.name.endswith(".flatten") and node.target and node.target.target:
            inner = node.target.target
        value = self._value(inner, self.scope)
        inner = value.node if value else inner
        if inner.kind == "list":
            return [cell for item in inner.positional for cell in _flat(item)]
        if inner.name == "csv" and inner.positional and (source := self._load(inner.positional[0])):
            self.builder.add_source(source, node.span)
            separator = inner.named("delimiter")
            typed = separator.span.text.replace("\\t", "\t")[:1] if separator else ""
            rows = fields(Span(source, 0, len(source.text)), typed or ",")
            return [Node("string", cell) for row in rows for cell in row]
        self.builder.skip(node.span, "table cells that code computes were not read")
        return []

    def _table(self, call: Node, run: Run) -> None:
        width = _width(call.named("columns"))
        rows: list[list[Slot]] = [[]]
        rules, covered, x = [], set(), 0
        for node in self._cells(call):
            while (len(rows) - 1, x) in covered or x >= width:
                x += 1
                if x >= width:
                    rows.append([])
                    x = 0
            if re.search("hlinex?$|rule$", node.name):
                rules.append(len(rows) - 1)
                continue
            slot = Slot(
                self.capture(node), _width(node.named("colspan")), _width(node.named("rowspan"))
            )
            rows[-1].append(slot)
            y = len(rows) - 1
            covered |= {(y + i, x + j) for i in range(slot.rows) for j in range(slot.columns)}
        grid = lay_out(rows, call.span, rules=rules, covered_are_typed=False)
        if grid and self.floats:
            self.floats[-1].grids.append(grid)
        elif grid:
            self.markup.flush(run)
            self.builder.place(Float(grids=[grid]))


def _flat(node: Node) -> list[Node]:
    return node.positional if node.kind == "list" else [node]


def _width(node: Node | None) -> int:
    """A count of columns or rows: `3`, `(auto, 1fr, 1fr)` or `(1fr,) * 3`."""
    if node is None:
        return 1
    if node.kind == "list":
        return max(len(node.items), 1)
    terms = re.findall(r"(?:\(([^()]*)\))? *\*? *(\d{1,2}(?![\w.%]))?", node.span.text)
    counts = (
        max(len(re.findall(r"[^,\s]+", sizes)), 1) * int(times or 1)
        for sizes, times in terms
        if sizes or times
    )
    return max(sum(counts), 1)
