"""Each provider's real client, against a loopback server that gives replies of its shape."""

import base64
import io
import json
import socket
from dataclasses import replace

import pytest
from PIL import Image

from claimlock.core.errors import InputError
from claimlock.core.project import Project
from claimlock.operations.figure import describe_figure
from claimlock.tasks import ModelError, open_runner
from claimlock.tasks.served import PROVIDERS

GOOD = '{"fact": "f2", "text": "fast"}'
KEY = "test-secret"


def chat(text, cut=False):
    message = {"role": "assistant", "content": text}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": "m",
        "choices": [{"index": 0, "message": message, "finish_reason": "length" if cut else "stop"}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


def messages(text, cut=False):
    return {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": [{"type": "text", "text": text}],
        "stop_reason": "max_tokens" if cut else "end_turn",
        "usage": {"input_tokens": 100, "output_tokens": 10},
    }


def candidates(text, cut=False):
    content = {"role": "model", "parts": [{"text": text}]}
    return {
        "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if cut else "STOP"}],
        "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10},
    }


MODELS = {
    "openai:gpt-4o": chat,
    "anthropic:claude-sonnet-4-6": messages,
    "google:gemini-3-flash-preview": candidates,
    "compatible:m": chat,
}


@pytest.fixture
def runner_for(project, server, monkeypatch):
    def make(model, url=server.url, key=KEY):
        key_variable, url_variable = PROVIDERS[model.partition(":")[0]]
        monkeypatch.setenv(key_variable, key)
        monkeypatch.setenv(url_variable, url)
        return open_runner(project, model)

    return make


@pytest.mark.parametrize("model", MODELS)
def test_cut_off_and_empty_replies_are_asked_again_and_all_are_counted(
    model, runner_for, server, task, project
):
    reply = MODELS[model]
    server.replies = [(200, reply(GOOD, cut=True)), (200, reply("")), (200, reply(GOOD))]
    runner = runner_for(model)
    assert runner.ask(task).value == json.loads(GOOD)
    assert runner.spent.tokens == 330
    assert runner.spent.cost is None if model == "compatible:m" else 0 < runner.spent.cost < 0.01
    assert KEY in server.requests[0].headers
    assert "[^0-9]" in json.dumps(server.requests[0].body)
    assert not any(KEY in path.read_text() for path in project.root.rglob("*.json"))
    assert runner_for(model, key="").ask(task).value == json.loads(GOOD)
    assert len(server.requests) == 3


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((401, {"error": {"message": f"bad {KEY}"}}), "refused the key"),
        ((404, {"error": {"message": "no"}}), "has no model"),
        ((429, {"error": {"message": f"slow down, {KEY}"}}), "gave no answer"),
        ((200, "<html>Sign in</html>"), "gave no"),
    ],
)
def test_a_failing_service_gives_one_message_and_nothing_is_stored(
    model, reply, said, runner_for, server, task, project
):
    server.replies = [reply]
    with pytest.raises(ModelError, match=said) as caught:
        runner_for(model).ask(task)
    assert KEY not in caught.value.message
    assert not list(project.root.iterdir())


@pytest.mark.parametrize("model", list(MODELS)[:3])
def test_a_missing_key_is_named(model, runner_for, task):
    with pytest.raises(ModelError, match="no key") as caught:
        runner_for(model, key="").ask(task)
    assert "_API_KEY" in caught.value.help


@pytest.mark.parametrize("model", ["ollama:m", "compatible:m", "google:gemini-3-flash-preview"])
def test_a_dead_server_is_named(model, runner_for, task):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        with pytest.raises(ModelError, match=f"cannot reach .* at {address}"):
            runner_for(model, f"http://{address}").ask(task)


@pytest.mark.parametrize(
    ("model", "error"),
    [
        ("openai:gpt-4o", {"code": "context_length_exceeded", "message": "maximum context length"}),
        (
            "anthropic:claude-sonnet-4-6",
            {
                "type": "invalid_request_error",
                "message": "prompt is too long: 9 tokens > 8 maximum",
            },
        ),
    ],
)
def test_a_prompt_past_the_context_is_an_outcome(model, error, runner_for, server, task):
    server.replies = [(400, {"type": "error", "error": error})]
    assert runner_for(model).ask(task).kind == "too_long"


def test_a_server_that_takes_no_schema_is_asked_without(runner_for, server, task):
    server.replies = [(400, {"error": {"message": "unknown response_format"}}), (200, chat(GOOD))]
    assert runner_for("compatible:m").ask(task).value == json.loads(GOOD)
    first, second = (request.body for request in server.requests)
    assert (
        first["response_format"]["json_schema"]["schema"]["properties"] == task.schema["properties"]
    )
    assert "response_format" not in second


def test_a_server_named_by_the_settings_gets_no_key(tmp_path, server, task, monkeypatch):
    for key_variable, _ in PROVIDERS.values():
        monkeypatch.setenv(key_variable, KEY)
    server.replies = [(200, chat(GOOD))]
    project = Project(tmp_path, {"model": "compatible:m", "models": {"url": f"{server.url}/set"}})
    assert open_runner(project).ask(task).value
    assert KEY not in server.requests[0].headers


def test_the_settings_cannot_move_a_hosted_provider(tmp_path, server, task, monkeypatch):
    server.replies = [(200, chat(GOOD))]
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    project = Project(tmp_path, {"models": {"url": server.url}})
    seen = []

    def build_no_client(chosen):
        seen.append(chosen.url)
        raise KeyboardInterrupt

    monkeypatch.setattr("claimlock.tasks.served._model", build_no_client)
    with pytest.raises(KeyboardInterrupt):
        open_runner(project, "openai:gpt-4o").ask(task)
    assert seen == [None]


def test_the_settings_cannot_name_another_machine(tmp_path):
    with pytest.raises(InputError, match="on this machine"):
        open_runner(Project(tmp_path, {"models": {"url": "https://example.invalid"}}), "ollama:m")


@pytest.mark.parametrize("model", MODELS)
def test_images_are_sent_and_a_refusal_of_them_is_no_answer(model, runner_for, server, task):
    server.replies = [(200, MODELS[model](GOOD))]
    assert runner_for(model).ask(replace(task, images=[b"one"])).value["fact"] == "f2"
    assert "b25l" in json.dumps(server.requests[-1].body)
    server.replies = [(400, {"error": {"message": "image input is not supported"}})]
    assert runner_for(model).ask(replace(task, images=[b"two"])).kind == "no_model"


def test_ollama_is_not_asked_blind(runner_for, server, task):
    server.replies = [(200, {"capabilities": ["completion"]})]
    assert "no images" in runner_for("ollama:m").ask(replace(task, images=[b"one"])).reason


@pytest.mark.parametrize("model", ["openai:gpt-image-1", "google:gemini-2.5-flash-image"])
def test_an_image_model_sketches_and_its_raster_is_kept_for_want_of_eyes(
    model, runner_for, server, tmp_path
):
    Image.new("RGB", (40, 20), "red").save(png := io.BytesIO(), "PNG")
    data = base64.b64encode(png.getvalue()).decode()
    content = {"role": "model", "parts": [{"inlineData": {"mimeType": "image/png", "data": data}}]}
    google = {"candidates": [{"content": content, "finishReason": "STOP"}]}
    openai = {"created": 1, "data": [{"b64_json": data}]}
    server.replies = [(200, openai if model.startswith("openai") else google)]
    runner_for(model)
    runner = open_runner(Project(tmp_path, {"models": {"image": model}}), "none")
    for _ in range(2):
        (kept,) = describe_figure(runner, tmp_path / "m.toml", "Sort the beans.")
    assert (kept.state, Image.open(kept.path).size) == ("kept", (1000, 500))
    (request,) = server.requests
    assert "Sort the beans." in json.dumps(request.body)
