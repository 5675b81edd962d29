"""The YAML block that opens a Markdown file, and the settings of a Quarto project."""

import re
from collections.abc import Iterator
from typing import Any

from claimlock.core.spans import Source, Span
from claimlock.manuscript.markdown.inline import Inline
from claimlock.manuscript.model import Mention

_BLOCK = re.compile(
    r"\s*---[ \t]*(?:\r\n?+|\n)(?=[^\r\n])(.*?[\r\n])(?:---|\.\.\.)[ \t]*(?![^\r\n])", re.DOTALL
)


def read_front_matter(source: Source, inline: Inline) -> int:
    """Returns where the body starts."""
    block = _BLOCK.match(source.text)
    if block is None:
        return 0
    builder = inline.builder
    fields = _fields(Span(source, *block.span(1)), inline)
    for name, node in fields.items():
        values = list(_scalars(node, source, block.start(1)))
        if name == "title" and values:
            builder.title(inline.run(values[0]))
        elif name == "abstract" and values:
            builder.enter_abstract()
            builder.emit(inline.run(*values))
            builder.leave_sections()
        elif name in ("author", "authors", "date", "keywords", "subtitle"):
            for value in values:
                builder.emit(inline.run(value), "front")
        elif name == "bibliography":
            builder.bibliography_names += [(Mention(v.text, v), source.path.parent) for v in values]
        elif name == "references":
            typed = source.text[block.start(1) :][node.start_mark.index : node.end_mark.index]
            builder.listed_keys = set(re.findall(r"""\bid: *["']?([^\s"',}]+)""", typed))
        elif name == "header-includes":
            for value in values:
                if re.search(r"\\(?:newcommand|def|DeclareMathOperator)", value.text):
                    inline.latex.fragment(value, inline.run())
    return block.end()


def read_project_settings(source: Source, inline: Inline) -> None:
    builder = inline.builder
    path = builder.folder.find("_quarto.yml", [builder.home, *builder.folder.roots])
    if path is None or builder.bibliography_names:
        return
    settings = builder.load(Mention(path.name, Span(source, 0, 0)), [path.parent])
    if settings:
        fields = _fields(Span(settings, 0, len(settings.text)), inline)
        for value in _scalars(fields.get("bibliography"), settings, 0):
            builder.bibliography_names.append((Mention(value.text, value), path.parent))
        # The other chapters of a book hold labels too.
        builder.paper.all_labels_known &= "book" not in fields


def _fields(span: Span, inline: Inline) -> dict[str, Any]:
    import yaml

    try:
        root = yaml.compose(span.text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        at = span.start + (mark.index if mark else 0)
        inline.builder.skip(
            Span(span.source, at, at),
            "the front matter is not valid YAML, and was not read",
            "quote any value that holds a colon",
        )
        return {}
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    return {key.value: node for key, node in pairs if isinstance(key.value, str)}


def _scalars(node: Any, source: Source, offset: int) -> Iterator[Span]:
    """Where a text, or each text of a list, was typed, less its quotes."""
    for item in node.value if node and node.id == "sequence" else [node]:
        if item and item.id == "scalar" and item.value:
            start, end = offset + item.start_mark.index, offset + item.end_mark.index
            if item.style in ("'", '"'):
                start, end = start + 1, end - 1
            elif item.style:
                start += len(source.text[start:end].splitlines()[0])
            yield Span(source, start, end)
