"""How much of a figure is vector shapes and live text."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes

RASTERS = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")
_CELLS, _CELL_PIXELS = 32, 16
_MOST_PAGES = 50
_PIXEL = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+k"
    "cQAAAABJRU5ErkJggg=="
)


@dataclass(frozen=True, slots=True)
class Editability:
    share: float  # of the area that holds anything
    rasters: int
    characters: int  # of live text

    @property
    def problem(self) -> str:
        """Why the figure does not pass, if it does not."""
        if self.rasters:
            return "it holds a raster image"
        return "" if self.characters else "it has no live text, so any labels are outlines"


def measure(path: Path) -> Editability:
    """Whatever lies on a raster counts as raster, so labels on top of one earn nothing."""
    from pypdfium2 import PdfiumError  # type: ignore[import-untyped, unused-ignore]

    data, suffix = read_bytes(path, limits.DOCUMENT_BYTES), path.suffix.lower()
    if suffix in RASTERS:
        return Editability(0.0, 1, 0)
    if suffix not in (".svg", ".pdf"):
        raise InputError("this is no figure", file=path, help="name an SVG, a PDF or an image")
    try:
        return _of_svg(data) if suffix == ".svg" else _of_pdf(data)
    except (PdfiumError, SyntaxError, ValueError, LookupError, RuntimeError) as error:
        message = f"cannot read the figure: {error}"
        raise InputError(message, file=path, help="export it again, as a plain file") from error


def _of_svg(data: bytes) -> Editability:
    from xml.etree.ElementTree import tostring

    import typst
    from defusedxml.ElementTree import fromstring

    root = fromstring(data)
    if root.tag.rpartition("}")[2] != "svg":
        raise ValueError("it is not SVG")
    texts = root.findall(".//{*}foreignObject") or root.findall(".//{*}text")
    characters = sum(len("".join("".join(text.itertext()).split())) for text in texts)
    images = [
        each for tag in ("image", "feImage", "img") for each in root.findall(f".//{{*}}{tag}")
    ]
    if not images:
        return Editability(1.0, 0, characters)
    for element in root.iter():
        for name, value in list(element.attrib.items()):
            # A linked file is never opened: a pixel is stretched over its place.
            linked = name.endswith("href") and not re.match("#|data:image/(png|jpeg)", value)
            if linked:
                element.attrib |= {name: _PIXEL, "preserveAspectRatio": "none"}
    page = b"#set page(width: auto, height: auto, margin: 0pt)\n#image(bytes(sys.inputs.svg))"
    compiled: Any = typst.compile(page, sys_inputs={"svg": tostring(root, "unicode")})
    return Editability(_of_pdf(compiled).share, len(images), characters)


def _of_pdf(data: bytes) -> Editability:
    import pypdfium2

    document = pypdfium2.PdfDocument(data)
    if len(document) > _MOST_PAGES:
        raise ValueError(f"it has more than {_MOST_PAGES} pages")
    vector = covered = rasters = characters = 0
    for page in document:
        characters += len("".join(page.get_textpage().get_text_range().split()))
        page.set_rotation(0)
        left, low, right, top = page.get_bbox()
        cell = max(right - left, top - low) / _CELLS
        picture = page.render(_CELL_PIXELS / cell).to_pil().convert("L")
        inked = np.asarray(picture.point(lambda v: 255 * (v < 250)).reduce(_CELL_PIXELS)) > 0
        raster = np.zeros_like(inked)
        for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
            box, outer = image.get_bounds(), image.container
            while outer is not None:
                box, outer = outer.get_matrix().on_rect(*box), outer.container
            rows = _cells(top - box[3], top - box[1], cell)
            raster[rows, _cells(box[0] - left, box[2] - left, cell)] = True
            rasters += 1
        vector += int((inked & ~raster).sum())
        covered += int((inked | raster).sum())
    return Editability(vector / covered if covered else 0.0, rasters, characters)


def _cells(start: float, end: float, cell: float) -> slice:
    return slice(max(0, math.floor(start / cell)), max(0, math.ceil(end / cell)))
