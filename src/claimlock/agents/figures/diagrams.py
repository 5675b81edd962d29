"""Asks a model to describe a method as a diagram."""

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files

from pydantic import ValidationError

from claimlock.agents.figures.labels import measured_values
from claimlock.tasks import Answered, Json, Runner, Task, Unanswered
from claimlock.typeset.figures.specs import Diagram, Graph, problems


def instructions(name: str) -> str:
    return files("claimlock.agents.figures").joinpath(f"{name}.md").read_text("utf-8")


def describe_method(method: str, runner: Runner) -> Diagram | Unanswered:
    schema = Graph.model_json_schema()
    schema["required"] = ["node", "edge"]
    schema["properties"]["node"] |= {"minItems": 2, "maxItems": 12}
    schema["properties"]["edge"] |= {"minItems": 1, "maxItems": 20}
    schema["$defs"]["Node"]["required"] = ["id", "label", "shape"]
    task = Task(
        "diagram",
        instructions("diagram"),
        {"method": method},
        schema,
        lambda answer: list(_flaws(answer, method)),
        max_tokens=1200,
    )
    outcome = runner.ask(task)
    return Diagram.model_validate(outcome.value) if isinstance(outcome, Answered) else outcome


def without_values(labels: Sequence[str]) -> Iterator[str]:
    for label, number in measured_values(labels):
        yield f"leave {number} out of the label {label!r}: this figure may hold no measured value"


def _flaws(answer: Json, method: str) -> Iterator[str]:
    try:
        graph = Graph.model_validate(answer)
    except ValidationError as error:
        yield from (problem for _, problem in problems(error))
        return
    yield from without_values(graph.texts)
    ends = [{edge.start, edge.end} for edge in graph.edge if edge.start != edge.end]
    yield from (f"join {n.id!r} by an edge" for n in graph.node if not any(n.id in e for e in ends))
    for text in (text for text in graph.texts if len(text) > 60):
        yield f"shorten the label {text!r} to five words"
    labels = [node.label or node.id for node in graph.node]
    if 2 * sum(bool(_stems(label) & _stems(method)) for label in labels) < len(labels):
        yield "most labels have no word from `method`: show that method, in its own words"


def _stems(text: str) -> set[str]:
    words = re.findall(r"[a-z]{3,}|[^\x00-\x7f\W]", text.lower())
    return {word[:4] for word in words} - {"the", "and", "for", "with"}
