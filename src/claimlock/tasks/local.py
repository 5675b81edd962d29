"""The built-in model, run in this process by mistral.rs."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any

from claimlock.tasks.model import (
    Answerer,
    CannotSee,
    ModelError,
    Prompt,
    PromptTooLong,
    Reply,
    Usage,
)

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_QUANTISATION = "Q4K"
# Weights below this size are left as they are: quantised, the 135M model is 16 times slower.
_QUANTISED_FROM = 2**30
_TEMPLATE_TOKENS = 32  # what the chat template adds around two messages
_FILES = ["*.json", "*.jinja", "*.safetensors"]


def local_answerer(name: str, temperature: float) -> Answerer:
    """`name` is a repository on Hugging Face, or a folder that holds one."""
    return Answerer(
        f"local:{name}",
        lambda prompt: _complete(name, temperature, prompt),
        {"temperature": temperature, "quantisation": _QUANTISATION},
    )


def model_folder(name: str) -> Path:
    """The model's files, downloaded the first time."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HfHubHTTPError

    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        return Path(snapshot_download(name, allow_patterns=_FILES, ignore_patterns=["*/*"]))
    except (OSError, ValueError, HfHubHTTPError) as error:
        raise ModelError(
            f"`{name}` is no folder, and Hugging Face did not supply it: "
            + str(error).strip().partition("\n")[0],
            help="check the name and the connection, or use `--model local:FOLDER`",
        ) from error


@cache
def _load(name: str) -> Any:
    os.environ.setdefault("RUST_LOG", "off")  # its log would mix with the command's output
    try:
        from mistralrs import Runner, Which

        folder = model_folder(name)
    except ImportError as error:
        raise ModelError(
            "the built-in model is not installed",
            help='run `pip install ".[local]"` in Claimlock\'s folder',
        ) from error
    if not (folder / "config.json").exists() or not any(folder.glob("*.safetensors")):
        raise ModelError(
            f"{name} holds no model",
            help="it needs config.json, a tokenizer and .safetensors files",
        )
    size = sum(file.stat().st_size for file in folder.glob("*.safetensors"))
    quantisation = _QUANTISATION if size >= _QUANTISED_FROM else None
    try:
        which: Any = Which.Plain(model_id=str(folder))
        # A cached prompt can take gigabytes, and a retry needs only the last.
        return Runner(
            which, in_situ_quant=quantisation, max_seqs=1, prefix_cache_n=1, token_source="none"
        )
    except (ValueError, RuntimeError) as error:
        raise ModelError(
            f"cannot load {name}: {error}", help="choose a chat model that mistral.rs supports"
        ) from error


def _complete(name: str, temperature: float, prompt: Prompt) -> Reply:
    if prompt.task.images:
        raise CannotSee("the built-in model takes no images")
    engine = _load(name)
    from mistralrs import ChatCompletionRequest

    task = prompt.task
    tokens = engine.tokenize_text(f"{prompt.system}\n{prompt.user}", False, None)
    needed = len(tokens) + _TEMPLATE_TOKENS + task.max_tokens
    context = engine.max_sequence_length()
    if context and needed > context:
        raise PromptTooLong(f"the task needs {needed:,} tokens, and {name} holds {context:,}")
    # Left free, a small model may spend its whole reply on white space between the fields.
    schema = {**task.schema, "x-guidance": {"whitespace_pattern": " ?"}}
    request = ChatCompletionRequest(
        messages=[
            {"role": "system", "content": prompt.system},
            {"role": "user", "content": prompt.user},
        ],
        model="default",
        max_tokens=task.max_tokens,
        temperature=temperature,
        grammar_type="json_schema",
        grammar=json.dumps(schema),
    )
    try:
        response = engine.send_chat_completion_request(request)
    except (ValueError, RuntimeError) as error:
        raise ModelError(
            f"{name} failed on the task `{task.name}`: {error}", help="try another model"
        ) from error
    choice = response.choices[0]
    usage = Usage(response.usage.prompt_tokens, response.usage.completion_tokens)
    return Reply(choice.message.content or "", usage, choice.finish_reason == "length")
