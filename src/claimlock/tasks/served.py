"""Hosted and served models, through pydantic-ai."""

from claimlock.core.project import Project
from claimlock.tasks.model import Answerer

PROVIDERS = ("anthropic", "openai", "google", "ollama", "compatible")


def served_answerer(
    project: Project, provider: str, name: str, temperature: float | None
) -> Answerer:
    raise NotImplementedError
