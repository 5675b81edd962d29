"""Keeps Ollama from cutting a long prompt, which its OpenAI interface does without a word."""

from typing import Any

from claimlock.tasks.model import CannotSee, ModelError, PromptTooLong

USUAL_URL = "http://127.0.0.1:11434"
_TEMPLATE_TOKENS = 256
_SECONDS = 900


def require_room(url: str, key: str, model: str, system: str, user: str, reply_tokens: int) -> None:
    """Raise `PromptTooLong` unless the model, as it is loaded, holds both prompt and reply."""

    def call(path: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
        return _call(url.removesuffix("/v1") + path, key, model, body)

    call("/api/generate", {"model": model})  # with no prompt, this only loads the model
    names = (model.lower(), f"{model.lower()}:latest")
    loaded = [m for m in call("/api/ps").get("models") or [] if m["name"].lower() in names]
    context = loaded[0].get("context_length") if loaded else None
    # No token is shorter than a byte.
    if context and len((system + user).encode()) + _TEMPLATE_TOKENS + reply_tokens <= context:
        return
    # Only Ollama can count. It caches the prompt, so the real request does not read it again.
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    probe = {"stream": False, "truncate": False, "options": {"num_predict": 1}}
    counted = call("/api/chat", {"model": model, "messages": messages, **probe})
    if context and counted.get("prompt_eval_count", 0) + reply_tokens > context:
        raise _too_long(model)


def require_sight(url: str, key: str, model: str) -> None:
    """Ollama may drop the images for a model without vision, which then answers blind."""
    about = _call(url.removesuffix("/v1") + "/api/show", key, model, {"model": model})
    if "vision" not in about.get("capabilities", ["vision"]):
        raise CannotSee(f"{model} takes no images")


def _too_long(model: str) -> PromptTooLong:
    return PromptTooLong(
        f"the task is longer than the context that Ollama gives {model}: "
        "restart Ollama with a larger OLLAMA_CONTEXT_LENGTH"
    )


def _call(url: str, key: str, model: str, body: dict[str, Any] | None) -> dict[str, Any]:
    import httpx2

    headers = {"Authorization": f"Bearer {key}"} if key else {}
    method = "POST" if body else "GET"
    try:
        response = httpx2.request(method, url, json=body, headers=headers, timeout=_SECONDS)
        reply = dict(response.json())
    except (httpx2.HTTPError, ValueError, TypeError) as error:
        raise ModelError(
            f"cannot reach Ollama at {httpx2.URL(url).netloc.decode()}",
            help="start it with `ollama serve`, or set $OLLAMA_BASE_URL",
        ) from error
    if response.is_success:
        return reply
    said = str(reply.get("error", response.status_code))
    if response.status_code == 404:
        raise ModelError(f"Ollama has no model `{model}`", help=f"run `ollama pull {model}`")
    if "exceeds" in said and "context" in said:
        raise _too_long(model)
    raise ModelError(f"Ollama gave no answer: {said[:300]}", help="see Ollama's log")
