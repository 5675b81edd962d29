"""The writer's prompts, which are the files in `prompts/`, and the schema of a sentence."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from claimlock.tasks import Json

# Ollama applies a pattern to the raw reply, where a string that may hold quotes need never end.
SENTENCE: Json = {"type": "string", "pattern": r'^[^0-9"\\\n]*$', "maxLength": 600}


def instructions(name: str, **variables: object) -> str:
    return _templates().get_template(f"{name}.jinja").render(variables)


@cache
def _templates() -> Environment:
    loader = PackageLoader("claimlock.agents.writer", "prompts")
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True)
