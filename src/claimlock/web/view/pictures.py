"""Figures as data that an `img` element can show. In one, an SVG runs no script."""

import base64
import io
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes
from claimlock.manuscript.model import Figure
from claimlock.web.view import Node

_PIXELS = 1400
_MOST_BYTES = 50 * limits.MIB


def picture(figure: Figure, folders: Sequence[Path]) -> Node:
    """The page may be sent to others, so it holds no file from outside `folders`."""
    path = figure.path.resolve() if figure.path else None
    if path is None:
        problem = "was not found"
    elif not any(path.is_relative_to(folder.resolve()) for folder in folders):
        problem = "lies outside the project"
    elif path.is_file() and (address := _address(path, path.stat().st_mtime_ns)):
        return ["img", {"src": address, "alt": figure.name}]
    else:
        problem = "cannot be shown here; see the PDF"
    return ["div", {"class": "no-picture"}, f"{figure.name} {problem}"]


@lru_cache(maxsize=128)
def _address(path: Path, _modified: int) -> str:
    try:
        data = read_bytes(path, _MOST_BYTES)
    except InputError:
        return ""
    kind = "svg+xml" if path.suffix.lower() == ".svg" else "webp"
    data = data if kind == "svg+xml" else _scaled(data)
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}" if data else ""


def _scaled(data: bytes) -> bytes:
    import pypdfium2  # type: ignore[import-untyped, unused-ignore]
    from PIL import Image

    try:
        if data.startswith(b"%PDF"):
            with pypdfium2.PdfDocument(data) as document:
                page = document[0]
                image = page.render(scale=_PIXELS / max(page.get_size())).to_pil().copy()
        else:  # not EPS, for which Pillow would run Ghostscript
            image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "TIFF", "WEBP"))
        image.thumbnail((_PIXELS, _PIXELS))
        out = io.BytesIO()
        image.convert("RGBA").save(out, "WEBP", quality=88, method=1)
    except (OSError, ValueError, pypdfium2.PdfiumError, Image.DecompressionBombError):
        return b""
    return out.getvalue()
