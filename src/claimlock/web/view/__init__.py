"""What the page shows, as JSON. Text stays in strings, which the page never reads as mark-up."""

from typing import Any

Json = dict[str, Any]
Node = str | list[Any]  # text, or [tag, attributes, *children]
