"""Reads the LaTeX tables that a program wrote among its results."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.evidence.grid import read_grid
from claimlock.evidence.headers import Row
from claimlock.evidence.model import Contents
from claimlock.evidence.stats.estimates import NOTE

_COMMENT = re.compile(r"(\\.)|%.*")
_DOCUMENT = re.compile(r"^[^%\n]*\\(?:documentclass|begin\{document\})", re.MULTILINE)
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_TABULAR = re.compile(
    rf"\\begin\{{(?:(?:tabular[*xy]|xltabular)\}}\s*{_BRACES}|(?:tabular|longtable|tblr)\}})"
    rf"\s*(?:\[[^\]]*\])?\s*{_BRACES}"
)
_STRUCTURE = re.compile(
    r"(?P<row>\\\\\*?(?:\s*\[-?[\d.]+ ?[a-z]{2}\])?|\\tabularnewline)"
    r"|(?P<open>\\begin\{\w+\*?\}|\{)"
    r"|(?P<close>\\end\{\w+\*?\}|\})|(?P<cell>&)|\\."
)
_LAYOUT = re.compile(
    rf"\\(?:cmidrule(?:\[[^\]]*\])?(?:\(\w*\))?|cline|noalign|label|caption|[hv]space\*?|[hv]?phantom"
    rf"|(?:row|cell)color(?:\[\w+\])?|textcolor|color|multirow(?:\[\w\])?{_BRACES}) ?{_BRACES}"
    r"|\\(?:(?:top|mid|bottom)rule|addlinespace)(?:\[[^\]]*\])?|\\(?:hline|end(?:first)?head)\b"
    r"|\\(?:sym|num|makecell|shortstack|tnote)\b(?:\[\w+\])?"
)
_SPAN = re.compile(rf"\s*\\multicolumn\s*\{{(\d{{1,3}})\}}\s*{_BRACES}(.*)", re.DOTALL)
_SIGNS = {r"\pm": "±", r"\times": "×", r"\%": "%", r"\_": "_", r"\,": " ", "~": " ", "$": ""}
_MOST_CHARACTERS = 1_000_000


def is_document(text: str) -> bool:
    return _DOCUMENT.search(text) is not None


def read_latex(text: str, path: Path, found: Contents) -> None:
    """Each `tabular` is a table. A file with none may be the rows of one, for `\\input`."""
    if len(text) > _MOST_CHARACTERS:
        message = f"a LaTeX table may have {_MOST_CHARACTERS:,} characters at most"
        raise InputError(message, file=path, help="export the results as CSV")
    text = _COMMENT.sub(lambda match: match[1] or "", text)
    plain = _converter()
    starts = list(_TABULAR.finditer(text))
    bodies = [(0, 0)] if not starts and re.search(r"[^\\]&.*\\\\", text) else []
    done = 0
    for start, first in bodies or [match.span() for match in starts]:
        if start < done:
            continue  # set inside a cell
        cells, done = _split(text, first)
        rows: list[Row] = [[each for cell in row for each in _spread(cell, plain)] for row in cells]
        following = next((match.start() for match in starts if match.start() >= done), None)
        after = (plain(line) for line in text[done:following].splitlines() if "in " in line)
        rows += [[line] for line in after if NOTE.match(line)]
        opening = text.rfind("\\begin{table", 0, start)
        closing = text.find("\\end{table", done)
        around = text[opening:closing] if opening >= 0 else text[start:done]
        caption = re.search(rf"\\caption\*?(?:\[[^\]]*\])?({_BRACES})", around)
        count = len(found.tables)
        part = f"table {count + 1}" if count else ""
        read_grid(rows, found, part, plain(caption[1]) if caption else "")


def _split(text: str, start: int) -> tuple[list[list[str]], int]:
    """The rows of the environment whose body begins at `start`, and where it ends."""
    rows: list[list[str]] = [[]]
    depth, end = 0, len(text)
    for token in _STRUCTURE.finditer(text, start):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if depth < 0:
            end = token.start()
            break
        if not depth and token.lastgroup in ("row", "cell"):
            rows[-1].append(text[start : token.start()])
            rows += [[]] if token.lastgroup == "row" else []
            start = token.end()
    rows[-1].append(text[start:end])
    # What stands between two row ends with nothing in it is spacing, not a gap between tables.
    return [row for row in rows if any(_LAYOUT.sub("", cell).strip() for cell in row)], end


def _spread(cell: str, plain: Callable[[str], str]) -> Iterator[str]:
    """A name stands in every column that it spans; a number or a note only in the first."""
    cell = _LAYOUT.sub("", cell)
    span = _SPAN.fullmatch(cell)
    text = plain(span[2] if span else cell)
    yield text
    once = not re.search(r"[^\W\d]", text) or NOTE.match(text) or text.lower().startswith("panel")
    yield from ["" if once else text] * (int(span[1]) - 1 if span else 0)


def _converter() -> Callable[[str], str]:
    from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-untyped, unused-ignore]

    converter = LatexNodes2Text()

    def plain(text: str) -> str:
        text = re.sub(r"\^\{?(\*+|\\dagger)\}?|\^\{\}", lambda match: match[1] or "", text)
        text = re.sub(r"\\[()]", "", text).replace("\\\\", " ")
        if re.search(r"\\[a-zA-Z&#]", re.sub(r"\\(?:pm|times)\b", "", text)):
            try:
                text = converter.latex_to_text(text)
            except (RecursionError, IndexError, AttributeError):
                return text  # a macro without its arguments; the cell stays a label
        for spelled, sign in _SIGNS.items():
            text = text.replace(spelled, sign)
        return " ".join(re.sub(r"[{}]", "", text).split())

    return plain
