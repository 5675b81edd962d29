"""SmolLM2-135M-Instruct, in process and behind a real Ollama. They test plumbing, not quality."""

import os
import shutil
import socket
import subprocess
import time
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import pytest

from claimlock.tasks import Answered, ModelError, Task, open_runner
from claimlock.tasks.local import model_folder

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODELFILE = '''FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
'''
TASK = Task(
    "pick",
    "Name the fact about speed, and a word for it.",
    {"facts": {"f1": "accuracy", "f2": "latency"}},
    {
        "type": "object",
        "properties": {
            "fact": {"enum": ["f1", "f2"]},
            "word": {"type": "string", "pattern": "^[a-z]{1,12}$"},
        },
        "required": ["fact", "word"],
        "additionalProperties": False,
    },
    max_tokens=60,
)


@pytest.fixture(scope="module")
def weights(missing):
    if not find_spec("mistralrs"):
        missing("the `local` extra is not installed: run `make extras`")
    try:
        return model_folder(SMALL)
    except ModelError as error:
        missing(error.message)


@pytest.fixture(scope="module")
def ollama(weights, missing, tmp_path_factory):
    tools = Path(__file__).parents[2] / ".tools/ollama/bin"
    program = shutil.which("ollama", path=tools) or shutil.which("ollama")
    if not program:
        missing("Ollama is not installed")
    home = tmp_path_factory.mktemp("ollama")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{free.getsockname()[1]}"
    variables = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "OLLAMA_HOST": address,
        "OLLAMA_CONTEXT_LENGTH": "512",
        "OLLAMA_NO_CLOUD": "1",
    }
    folder = shutil.copytree(weights, home / "import")
    (folder / "Modelfile").write_text(MODELFILE)
    quiet = {
        "env": variables,
        "cwd": folder,
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
    }
    with subprocess.Popen([program, "serve"], **quiet) as process:
        try:
            for _ in range(100):
                if subprocess.run([program, "list"], **quiet).returncode == 0:
                    break
                time.sleep(0.2)
            subprocess.run([program, "create", "small"], check=True, timeout=300, **quiet)
            yield f"http://{address}"
        finally:
            process.terminate()
    shutil.rmtree(home)


@pytest.fixture(params=["local", "ollama"])
def runner(request, project, monkeypatch, weights):
    if request.param == "local":
        return open_runner(project, f"local:{SMALL}")
    monkeypatch.setenv("OLLAMA_BASE_URL", request.getfixturevalue("ollama"))
    return open_runner(project, "ollama:small")


def test_the_model_is_held_to_the_schema(runner):
    outcome = runner.ask(TASK)
    assert isinstance(outcome, Answered), outcome
    assert len(outcome.attempts) == 1
    assert runner.spent.input_tokens > 50
    assert runner.spent.output_tokens > 5


def test_a_reply_past_its_limit_is_seen_to_be_cut_off(runner):
    outcome = runner.ask(replace(TASK, max_tokens=3, attempts=1))
    assert "cut off" in outcome.attempts[0].problems[0]


@pytest.mark.parametrize("change", [{"inputs": {"notes": "word " * 9000}}, {"max_tokens": 8150}])
def test_a_task_past_the_context_is_refused_not_cut(runner, change):
    assert runner.ask(replace(TASK, **change)).kind == "too_long"
    assert runner.spent.tokens == 0


def test_ollama_says_how_to_get_a_missing_model(project, ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_BASE_URL", ollama)
    with pytest.raises(ModelError) as caught:
        open_runner(project, "ollama:absent").ask(TASK)
    assert "ollama pull absent" in caught.value.help


def test_a_folder_without_a_model_is_named(project, weights):
    with pytest.raises(ModelError, match="holds no model"):
        open_runner(project, f"local:{project.root}").ask(TASK)
