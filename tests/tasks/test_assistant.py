import io
import json
from dataclasses import replace

import pytest

from claimlock.cli.app import main
from claimlock.tasks import ASSISTANT, PendingTask, Runner


def handed_out(project, task):
    with pytest.raises(PendingTask) as waiting:
        Runner(project, ASSISTANT).ask(task)
    assert waiting.value.exit_code == 3
    return waiting.value.document["task"]


@pytest.fixture
def answer(project, monkeypatch, capsys):
    def run(reply, *options):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(reply.encode())))
        code = main(["-C", str(project.root), "answer", *options])
        return code, json.loads(capsys.readouterr().out or "{}")

    return run


def test_a_task_goes_round_until_schema_and_validator_accept_it(project, task, answer):
    task = replace(task, validate=lambda a: ["not about speed"] * (a["fact"] == "f1"))
    first = handed_out(project, task)
    assert (first["inputs"], first["schema"]) == (task.inputs, task.schema)
    assert answer("", "--show")[1]["task"] == first

    code, refusal = answer('{"fact": "f3", "text": "x"}')
    assert (code, refusal["status"]) == (3, "refused")
    assert "$.fact" in refusal["task"]["problems"][0]

    assert answer('{"fact": "f1", "text": "x"}')[0] == 0
    assert handed_out(project, task)["problems"] == ["not about speed"]

    file = project.root / "reply.json"
    file.write_text('{"fact": "f2",\r\n"text": "naïve"}', encoding="utf-8-sig")
    assert answer("", str(file), "--task", first["id"])[0] == 0
    assert Runner(project, ASSISTANT).ask(task).value == {"fact": "f2", "text": "naïve"}
    assert answer("", "--show")[1]["status"] == "idle"


def test_an_answer_needs_its_task(project, task, answer):
    assert answer("{}")[0] == 2
    handed_out(project, task)
    assert answer("{}", "--task", "another")[0] == 2
    assert answer("")[0] == 2
    assert handed_out(project, task)["problems"] == []
