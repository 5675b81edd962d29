"""Writes the pieces of a manuscript, so that users' text stays text."""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import quote

DRAFT_NOTICE = "Unapproved draft: the owner has not yet approved this paper"

_MARKDOWN_SPECIAL = re.compile(
    r"""[\\`*\[\]{}$@|~^]
    | (?<![^\W_])_ | _(?![^\W_])     # within a word it is no emphasis
    | <(?![\s\d=.]) | &(?=\#?\w+;) | -(?=-) | \#
    | ^[>:%=] | ^[-+](?=\s|$)""",
    re.VERBOSE,
)
_LIST_MARKER = re.compile(r"^(\(?(?:\d+|[A-Za-z]|[ivxlcdm]+|[IVXLCDM]+))([.)])(?=\s|$)")
_LATEX_SPECIAL = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "[": "{[}",
        "]": "{]}",
    }
)
_NUMERIC_CELL = re.compile(r"[*$(<>≤≥\s]*[-−+]?\.?\d|[-–—]?$|\[TBD")


def one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())


def escape_markdown(text: str) -> str:
    """Markdown that prints as `text`, on one line, in a sentence, heading or table cell."""
    return _LIST_MARKER.sub(r"\1\\\2", _MARKDOWN_SPECIAL.sub(r"\\\g<0>", one_line(text)))


def escape_latex(text: str) -> str:
    """LaTeX that prints as `text`, on one line."""
    return re.sub(r"-(?=-)", "-{}", one_line(text).translate(_LATEX_SPECIAL))


def front_matter(fields: Mapping[str, str | Sequence[str]]) -> str:
    """The YAML block that opens a manuscript. Values are Markdown; empty ones are left out."""
    import yaml

    values = {k: v if isinstance(v, str) else list(v) for k, v in fields.items() if v}
    block = yaml.safe_dump(values, sort_keys=False, allow_unicode=True, width=float("inf"))
    return f"---\n{block}---\n"


def markdown_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], *, caption: str, label: str
) -> str:
    """A pipe table that `@tbl:label` refers to. Columns of numbers are set flush right.

    Cells and caption are Markdown: pass names from the data through `escape_markdown`.
    """
    columns = [[one_line(cell) for cell in column] for column in zip(header, *rows, strict=True)]
    laid_out: list[list[str]] = []
    for column in columns:
        width = max(3, *map(len, column))
        if laid_out and all(_NUMERIC_CELL.match(cell) for cell in column[1:]):
            cells, rule = [cell.rjust(width) for cell in column], "-" * (width - 1) + ":"
        else:
            cells, rule = [cell.ljust(width) for cell in column], ":" + "-" * (width - 1)
        laid_out.append([cells[0], rule, *cells[1:]])
    lines = [f"| {' | '.join(row)} |" for row in zip(*laid_out, strict=True)]
    return "\n".join([*lines, "", f"Table: {one_line(caption)} {_label('tbl', label)}", ""])


def markdown_figure(path: str, *, caption: str, label: str) -> str:
    """A figure that `@fig:label` refers to. The caption is Markdown."""
    return f"![{one_line(caption)}]({quote(path)}){_label('fig', label)}\n"


def _label(kind: str, label: str) -> str:
    name = label.removeprefix(f"{kind}:")
    if not re.fullmatch(r"\w+(?:-\w+)*", name, re.ASCII):
        raise ValueError(f"a label is made of letters, digits and hyphens, unlike {label!r}")
    return f"{{#{kind}:{name}}}"
