"""The parts from which the JSON schemas of tasks are built."""

from collections.abc import Iterable

from claimlock.tasks.model import Json


def object_of(**properties: Json) -> Json:
    """With all of these fields, in this order, and no others."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def list_of(item: Json, least: int, most: int) -> Json:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def text_of(most: int = 500, least: int = 1) -> Json:
    return {"type": "string", "minLength": least, "maxLength": most}


def one_of(values: Iterable[str]) -> Json:
    return {"type": "string", "enum": list(values)}
