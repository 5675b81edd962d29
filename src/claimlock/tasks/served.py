"""Hosted and served models, through pydantic-ai.

Addresses and keys come from the user's environment. Settings travel with a project, so they can
name only a server on this machine, and that server is sent no key.
"""

import os
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from claimlock.core.project import Project
from claimlock.tasks import ollama
from claimlock.tasks.model import (
    Answerer,
    CannotSee,
    ModelError,
    Prompt,
    PromptTooLong,
    Reply,
    Usage,
)
from claimlock.tasks.prompts import with_schema

if TYPE_CHECKING:
    from pydantic_ai.exceptions import ModelAPIError
    from pydantic_ai.messages import ModelResponse
    from pydantic_ai.models import Model

# The variables that hold each provider's key and address.
PROVIDERS = {
    "anthropic": ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    "openai": ("OPENAI_API_KEY", "OPENAI_BASE_URL"),
    "google": ("GOOGLE_API_KEY", "GOOGLE_GEMINI_BASE_URL"),
    "ollama": ("OLLAMA_API_KEY", "OLLAMA_BASE_URL"),
    "compatible": ("CLAIMLOCK_API_KEY", "CLAIMLOCK_BASE_URL"),
}
_SELF_SERVED = ("ollama", "compatible")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_NO_KEY = "no-key"  # given nothing, OpenAI's client would take $OPENAI_API_KEY
_THINKING_TOKENS = 8000  # hosted models count their reasoning against the limit on the reply
_SECONDS = 900


@dataclass(frozen=True)
class _Server:
    provider: str
    model: str
    url: str | None
    key: str = field(repr=False)
    temperature: float | None

    def __str__(self) -> str:
        address = urlsplit(self.url or "").netloc.rpartition("@")[2]
        return f"{self.provider} at {address}" if address else self.provider


def served_answerer(
    project: Project, provider: str, name: str, temperature: float | None
) -> Answerer:
    server = _server(project, provider, name, temperature)
    return Answerer(
        f"{provider}:{name}", lambda prompt: _complete(server, prompt), {"temperature": temperature}
    )


def generate_image(project: Project, model: str, prompt: str) -> tuple[bytes, Usage]:
    """A picture from an image model, named as `openai:NAME` or `google:NAME`."""
    import asyncio

    from pydantic_ai import exceptions
    from pydantic_ai.images.google import GoogleImageGenerationModel
    from pydantic_ai.images.openai import OpenAIImageGenerationModel

    provider, _, name = model.partition(":")
    kinds: Any = {"openai": OpenAIImageGenerationModel, "google": GoogleImageGenerationModel}
    if provider not in kinds or not name:
        raise project.bad_setting("models.image", "must be openai:NAME or google:NAME")
    server = _server(project, provider, name, None)
    if not server.key:
        help = f"set ${PROVIDERS[provider][0]}, or remove the setting `models.image`"
        raise ModelError(f"there is no key for {provider}", help=help)

    async def send() -> Any:
        async with _model(server) as chat:
            return await kinds[provider](name, provider=chat.provider).generate(prompt)

    try:
        result = asyncio.run(send())
    except exceptions.ModelAPIError as error:
        raise _explained(server, error) from error
    except (exceptions.AgentRunError, exceptions.UserError) as error:
        message = f"{server} gave no image: {_brief(server, error)}"
        raise ModelError(message, help="check the setting `models.image`") from error
    usage = Usage(result.usage.input_tokens, result.usage.output_tokens, _cost(server, result))
    return result.images[0].content.data, usage


def _server(project: Project, provider: str, name: str, temperature: float | None) -> _Server:
    key_variable, url_variable = PROVIDERS[provider]
    key, url = os.environ.get(key_variable, "").strip(), os.environ.get(url_variable) or None
    if provider == "google":
        key = key or os.environ.get("GEMINI_API_KEY", "")
    if url and not _host(url):
        raise ModelError(f"${url_variable} is not an address", help="start it with http(s)://")
    if provider in _SELF_SERVED and not url:
        key, url = "", project.setting("models.url", "") or None
        if url and _host(url) not in _LOOPBACK:
            problem = f"must be an address on this machine; for another, set ${url_variable}"
            raise project.bad_setting("models.url", problem)
    if provider == "ollama":
        url = (url or ollama.USUAL_URL).rstrip("/").removesuffix("/v1") + "/v1"
    return _Server(provider, name, url, key, temperature)


def _host(url: str) -> str | None:
    try:
        parts = urlsplit(url)
        return parts.hostname if parts.scheme in ("http", "https") and parts.port != 0 else None
    except ValueError:
        return None


def require_access(project: Project, provider: str) -> None:
    """Raises if the provider's key or address is not set. It sends nothing."""
    _require_access(_server(project, provider, "", None))


def _require_access(server: _Server) -> None:
    key_variable, url_variable = PROVIDERS[server.provider]
    if server.provider == "compatible" and not server.url:
        raise ModelError("the server's address is not set", help=f"set ${url_variable}")
    if server.provider not in _SELF_SERVED and not server.key:
        raise ModelError(
            f"there is no key for {server.provider}",
            help=f"set ${key_variable}, or use `--model local`, `assistant` or `none`",
        )


def _complete(server: _Server, prompt: Prompt) -> Reply:
    _require_access(server)
    from pydantic_ai import exceptions

    try:
        if server.provider in _SELF_SERVED:
            try:
                return _request(server, prompt, constrained=True)
            except exceptions.ModelHTTPError as error:
                # Not every server can turn every schema into a grammar. The reply is judged anyway.
                too_long = isinstance(error, exceptions.ModelContextWindowExceededError)
                if too_long or error.status_code not in (400, 422, 500):
                    raise
        return _request(server, prompt, constrained=False)
    except exceptions.ModelContextWindowExceededError as error:
        raise PromptTooLong(f"the task is longer than the context of {server.model}") from error
    except exceptions.ModelEmptyResponseError:
        return Reply("")
    except exceptions.ModelAPIError as error:
        said = str(getattr(error, "body", ""))
        refused = getattr(error, "status_code", None) in (400, 415, 422, 500)
        if prompt.task.images and refused and re.search("(?i)image|vision|multi-?modal", said):
            raise CannotSee(f"{server} refused the images: {_brief(server, error)}") from error
        raise _explained(server, error) from error
    except (exceptions.AgentRunError, exceptions.UserError) as error:
        message = f"{server} gave no usable reply: {_brief(server, error)}"
        raise ModelError(message, help="check the address and the model's name") from error


def _request(server: _Server, prompt: Prompt, *, constrained: bool) -> Reply:
    import asyncio

    from pydantic_ai.direct import model_request
    from pydantic_ai.messages import BinaryContent, ModelRequest, SystemPromptPart, UserPromptPart
    from pydantic_ai.models import ModelRequestParameters
    from pydantic_ai.output import OutputObjectDefinition

    # Ollama's usual context is small, and its grammar is known to hold, so it is spared the schema.
    system = prompt.system if constrained and server.provider == "ollama" else with_schema(prompt)
    allowance = prompt.task.max_tokens + (
        0 if server.provider in _SELF_SERVED else _THINKING_TOKENS
    )
    if server.provider == "ollama":
        assert server.url
        if prompt.task.images:
            ollama.require_sight(server.url, server.key, server.model)
        ollama.require_room(server.url, server.key, server.model, system, prompt.user, allowance)
    settings: Any = {"max_tokens": allowance, "timeout": _SECONDS}
    if server.temperature is not None:
        settings["temperature"] = server.temperature
    parameters = ModelRequestParameters()
    if constrained:
        shape = OutputObjectDefinition(prompt.task.schema, name="answer", strict=False)
        parameters = ModelRequestParameters(output_mode="native", output_object=shape)
    images = [BinaryContent(image, media_type="image/png") for image in prompt.task.images]
    user = UserPromptPart([*images, prompt.user] if images else prompt.user)
    messages = [ModelRequest([SystemPromptPart(system), user])]

    async def send() -> "ModelResponse":
        async with _model(server) as model:
            return await model_request(
                model, messages, model_settings=settings, model_request_parameters=parameters
            )

    response = asyncio.run(send())
    usage = Usage(
        response.usage.input_tokens, response.usage.output_tokens, _cost(server, response)
    )
    return Reply(response.text or "", usage, response.finish_reason == "length")


def _model(server: _Server) -> "Model":
    name, url, key = server.model, server.url, server.key or _NO_KEY
    if server.provider == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        return AnthropicModel(name, provider=AnthropicProvider(api_key=key, base_url=url))
    if server.provider == "google":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        return GoogleModel(name, provider=GoogleProvider(api_key=key, base_url=url))
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai import OpenAIProvider

    if server.provider == "openai":
        return OpenAIChatModel(name, provider=OpenAIProvider(api_key=key, base_url=url))
    # Ollama's dialect, with `max_tokens` and no strict mode, is the one that other servers share.
    return OpenAIChatModel(name, provider=OllamaProvider(api_key=key, base_url=url))


def _cost(server: _Server, response: "ModelResponse") -> float | None:
    if server.provider in _SELF_SERVED:
        return None if server.key else 0.0
    from genai_prices import calc_price

    try:
        price = calc_price(response.usage, server.model, provider_id=server.provider)
    except LookupError:
        return None
    return float(price.total_price)


def _explained(server: _Server, error: "ModelAPIError") -> ModelError:
    from pydantic_ai import exceptions

    key_variable, url_variable = PROVIDERS[server.provider]
    status = getattr(error, "status_code", None)
    if isinstance(error, exceptions.ModelAuthenticationError) or status in (401, 403):
        return ModelError(f"{server} refused the key", help=f"check ${key_variable}")
    if status == 404:
        help = f"check the name, and ${url_variable} if you have set it"
        return ModelError(f"{server} has no model `{server.model}`", help=help)
    if isinstance(error, exceptions.ModelConnectionError):
        help = f"check the connection and ${url_variable}, or start the server"
        return ModelError(f"cannot reach {server}", help=help)
    return ModelError(
        f"{server} gave no answer: {_brief(server, error)}",
        help="run the same command again later: answered tasks are kept",
    )


def _brief(server: _Server, error: Exception) -> str:
    said = " ".join(str(error).split())
    return (said.replace(server.key, "[key]") if server.key else said)[:300]
