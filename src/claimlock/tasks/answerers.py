"""Turns `--model` and the project's settings into an answerer."""

import json
import os
from collections.abc import Callable, Iterable

from claimlock.core.errors import InputError
from claimlock.core.project import Project
from claimlock.tasks.local import DEFAULT_MODEL, local_answerer
from claimlock.tasks.model import Answerer, Budget, Json, Progress, Prompt, Reply, Usage
from claimlock.tasks.runner import Runner
from claimlock.tasks.served import PROVIDERS, served_answerer

NONE = Answerer("none")
ASSISTANT = Answerer("assistant")
_TEMPERATURE = 0.3

Scripted = Json | str | Reply


def choose_answerer(project: Project, model: str | None = None) -> Answerer:
    """`model`, else $CLAIMLOCK_MODEL, else the setting `model`, else `none`.

    Nothing is loaded, and no key is needed, until a task has no stored answer.
    """
    chosen = model or os.environ.get("CLAIMLOCK_MODEL")
    spec = (chosen or project.setting("model", "none")).strip()
    provider, _, name = spec.partition(":")
    provider = provider.lower()
    temperature = project.setting("models.temperature", -1.0)
    if provider in ("none", "assistant") and not name:
        return NONE if provider == "none" else ASSISTANT
    if provider == "local":
        if not chosen and name and (project.root / name).is_dir():
            name = str(project.root / name)
        return local_answerer(
            name or DEFAULT_MODEL, _TEMPERATURE if temperature < 0 else temperature
        )
    if provider in PROVIDERS and name:
        # Several hosted models refuse any temperature, so they get one only on request.
        usual = _TEMPERATURE if provider == "ollama" else None
        return served_answerer(project, provider, name, usual if temperature < 0 else temperature)
    forms = f"none, assistant, local[:NAME] or PROVIDER:NAME with one of {', '.join(PROVIDERS)}"
    if not chosen:
        raise project.bad_setting("model", f"must be {forms}")
    raise InputError(f"`{spec}` names no model", help=f"use {forms}")


def open_runner(
    project: Project,
    model: str | Answerer | None = None,
    *,
    budget: Budget | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Runner:
    """A runner for the project. Limits that `budget` leaves open come from `[budget]`."""
    answerer = model if isinstance(model, Answerer) else choose_answerer(project, model)
    tokens, dollars = (budget.tokens, budget.dollars) if budget else (None, None)
    stated = project.setting("budget", dict[str, object]())
    if tokens is None and "tokens" in stated:
        tokens = project.setting("budget.tokens", 0)
    if dollars is None and "dollars" in stated:
        dollars = project.setting("budget.dollars", 0.0)
    return Runner(project, answerer, Budget(tokens, dollars), on_progress or (lambda _: None))


def scripted(
    script: Iterable[Scripted] | Callable[[Prompt], Scripted], name: str = "scripted"
) -> Answerer:
    """An answerer for tests: replies in order, or a function of the prompt (see `Prompt.task`).

    A reply is a JSON object, raw text or a `Reply`. A word counts as a token.
    """
    queue = iter(() if callable(script) else script)

    def complete(prompt: Prompt) -> Reply:
        reply = script(prompt) if callable(script) else next(queue, None)
        assert reply is not None, f"the script has no reply left for `{prompt.task.name}`"
        if isinstance(reply, Reply):
            return reply
        text = reply if isinstance(reply, str) else json.dumps(reply)
        return Reply(text, Usage(len(f"{prompt.system} {prompt.user}".split()), len(text.split())))

    return Answerer(name, complete)
