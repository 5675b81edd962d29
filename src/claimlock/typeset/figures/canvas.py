"""The one way from marks to a file: vectors only, text as text, and the same bytes each time."""

import io
import logging
import textwrap
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from claimlock.typeset.text import one_line

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Format = Literal["svg", "pdf", "png"]
WIDTH = 5.2  # inches, so that a figure is printed at about its own size
POINTS = 8
INK = "#222222"
_FONT = "DejaVu Sans"  # comes with matplotlib, so it is the same on every machine
_STYLE: dict[Any, Any] = {
    "font.sans-serif": ["Helvetica", "Arial", _FONT],
    "font.size": POINTS,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "claimlock",
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "grid.color": "#E3E3E3",
    "grid.linewidth": 0.5,
    "hatch.linewidth": 0.45,
    "hatch.color": "#555555",
    "legend.frameon": False,
}


@contextmanager
def styled(text: str) -> Iterator[None]:
    """Our style in place of the user's own settings, with fonts for the characters in `text`."""
    import matplotlib.style

    fonts = {"font.family": [_FONT, *fonts_for(text)[0], "sans-serif"]}
    logs = [logging.getLogger(name) for name in ("matplotlib.font_manager", "fontTools")]
    levels = [log.level for log in logs]
    with matplotlib.style.context(["default", _STYLE, fonts]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `fonts_for` tells which
        try:
            for log in logs:
                log.setLevel(logging.ERROR)
            yield
        finally:
            for log, level in zip(logs, levels, strict=True):
                log.setLevel(level)


def saved(figure: "Figure", format: Format) -> bytes:
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {"Software": None}}
    metadata: Any = {"Creator": None, **undated[format]}
    out = io.BytesIO()
    figure.savefig(out, format=format, metadata=metadata, dpi=150)
    return out.getvalue()


def fonts_for(text: str) -> tuple[tuple[str, ...], str]:
    """The installed fonts that `text` needs besides our own, and the characters that none has."""
    unusual = {c for c in text if not c.isascii() and c.isprintable()}
    return _fonts_for(frozenset(unusual)) if unusual else ((), "")


@cache
def _fonts_for(characters: frozenset[str]) -> tuple[tuple[str, ...], str]:
    from matplotlib import font_manager, ft2font

    own = ft2font.FT2Font(font_manager.findfont(_FONT))
    lacking = {c for c in characters if not own.get_char_index(ord(c))}
    families = []
    installed = font_manager.findSystemFonts() if lacking else []
    # TrueType first, since it is the kind that is embedded best.
    for path in sorted(installed, key=lambda p: (p.endswith("otf"), "sans" not in p.lower(), p)):
        try:
            font = ft2font.FT2Font(path)
            has = {c for c in lacking if font.get_char_index(ord(c))}
            if has and font.scalable and "last" not in font.family_name.lower():
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                lacking -= has
        except (OSError, RuntimeError):
            continue
        if not lacking:
            break
    return tuple(families), "".join(sorted(lacking))


def columns(text: str) -> int:
    """The length of the longest line, in which a Chinese character counts twice."""
    wide = [[unicodedata.east_asian_width(c) in "WF" for c in line] for line in text.split("\n")]
    return max(len(line) + sum(line) for line in wide)


def wrapped(text: str, width: int) -> str:
    """Nothing is dropped. A word is split only if it is far too long for a line."""
    text = one_line(text)
    if columns(text) > len(text):
        return textwrap.fill(text, max(3, width * len(text) // columns(text)))
    return textwrap.fill(text, max(width, min(24, max(map(len, text.split(" "))))))


def text_size(text: str, points: float) -> tuple[float, float]:
    """Width and height in points. Call it within `styled`."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font, lines = FontProperties(size=points), text.split("\n")
    widths = (text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines)
    return max(widths), 1.2 * points * len(lines)
