"""Has a model that can see redraw a raster sketch as shapes, which are data and never mark-up."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter, ImageOps
from pydantic import ValidationError

from claimlock.agents.figures.diagrams import instructions, without_values
from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes
from claimlock.tasks import Json, Runner, Task, Unanswered
from claimlock.tasks.schemas import list_of, object_of
from claimlock.tasks.served import generate_image
from claimlock.typeset.figures.drawings import draw_drawing, flaws
from claimlock.typeset.figures.specs import Drawing, problems

ROUNDS = 3
_LEAST_LIKENESS = 0.7
_DIFFERENCES = object_of(differences=list_of({"type": "string"}, 0, 12))


def sketch_method(method: str, model: str, runner: Runner) -> bytes:
    """A PNG file from an image model."""
    runner.require_budget()
    prompt = (
        "Draw a flat schematic for a scientific paper: boxes, arrows and short labels, dark on"
        f" white, with no numbers and no charts. It explains this method:\n{method}"
    )
    image, usage = generate_image(runner.project, model, prompt)
    runner.spent += usage
    return _as_png(image, None)


def redraw_sketch(path: Path, runner: Runner) -> Drawing | Unanswered:
    """Each round draws, and then holds the drawing against the sketch."""
    sketch = _as_png(read_bytes(path, limits.DOCUMENT_BYTES), path)
    width, height = Image.open(io.BytesIO(sketch)).size
    height = round(1000 * height / width)
    if not 20 <= height <= 3000:
        return Unanswered("the sketch is too narrow for a page")
    inputs: Json = {"height": height}
    images = [sketch]

    def validate(answer: Json) -> list[str]:
        return [] if answer["is_evidence"] else list(_flaws(answer["shape"], height, sketch))

    for round_ in range(ROUNDS):
        words = instructions("redraw")
        drawn = runner.ask(
            Task("redraw", words, inputs, _schema(), validate, None, 4000, 2, round_, images)
        )
        if isinstance(drawn, Unanswered):
            return drawn
        if drawn.value["is_evidence"]:
            return Unanswered(
                "the model took it for a plot or a photograph, which is never redrawn"
            )
        drawing = Drawing(height=height, shape=drawn.value["shape"])
        images = [sketch, draw_drawing(drawing, "png")]
        judged = runner.ask(
            Task("compare", instructions("compare"), {}, _DIFFERENCES, images=images)
        )
        if isinstance(judged, Unanswered):
            return judged
        if not (differences := judged.value["differences"]):
            return drawing
        inputs = {"height": height, "previous": drawn.value["shape"], "differences": differences}
    return Unanswered(f"after {ROUNDS} rounds the drawing still differs: {differences[0]}")


def _schema() -> Json:
    schema = Drawing.model_json_schema()
    shapes = schema["properties"]["shape"] | {"minItems": 0}
    properties = {"is_evidence": {"type": "boolean"}, "shape": shapes}
    return schema | {"properties": properties, "required": [*properties]}


def _flaws(shapes: list[Json], height: int, sketch: bytes) -> Iterator[str]:
    try:
        drawing = Drawing.model_validate({"height": height, "shape": shapes})
    except ValidationError as error:
        yield from (problem for _, problem in problems(error))
        return
    yield from without_values(drawing.texts)
    yield from flaws(drawing)
    # The model also judges its own work, so code must be able to refuse what it would let pass.
    if likeness(sketch, draw_drawing(drawing, "png")) < _LEAST_LIKENESS:
        yield "the shapes do not lie where the sketch has its strokes: check every position"


def likeness(one: bytes, other: bytes) -> float:
    """The share of one image's edges that lie near the other's, whichever way round is less."""
    edges, near = [], []
    for data in (one, other):
        grey = ImageOps.autocontrast(Image.open(io.BytesIO(data)).convert("L").resize((256, 256)))
        low, high = (
            np.asarray(grey.filter(each(3)))
            for each in (ImageFilter.MinFilter, ImageFilter.MaxFilter)
        )
        edges.append(high - low > 60)
        widened = Image.fromarray(edges[-1]).convert("L").filter(ImageFilter.MaxFilter(13))
        near.append(np.asarray(widened) > 0)
    return min(float((edges[n] & near[1 - n]).sum() / max(1, edges[n].sum())) for n in (0, 1))


def _as_png(data: bytes, path: Path | None) -> bytes:
    """Upright, on white, and without what a camera records of place and time."""
    try:
        opened = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF"])
        # A pixel is a unit of the canvas, which spares the model a conversion.
        picture = ImageOps.contain(ImageOps.exif_transpose(opened).convert("RGBA"), (1000, 3000))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        help = "save it as a PNG or JPEG file of ordinary size"
        raise InputError("cannot read the image", file=path, help=help) from error
    page, out = Image.new("RGB", picture.size, "white"), io.BytesIO()
    page.paste(picture, mask=picture)
    page.save(out, "PNG")
    return out.getvalue()
