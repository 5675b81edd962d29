import json
import re

import pytest

from claimlock import ledger
from claimlock.core.errors import InputError
from claimlock.core.project import open_project
from claimlock.operations.polish import apply_polish, plan_polish
from claimlock.tasks import Runner, scripted

MAIN = r"""\documentclass{article}
\newcommand{\ours}{Pruning}\newcommand{\base}{distillation}
\begin{document}
\section{Results}
We utilize a cache in order to cut costs
by 5\%~\cite{a}. % keep this
The cache may save memory. Here \ours{} beats \base{} on text.
\input{more}
\end{document}
"""


def polish(tmp_path, rewrite, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())

    def reply(prompt):
        shown = prompt.task.inputs.items()
        return {"edits": [{"id": name, "sentence": rewrite(s["sentence"])} for name, s in shown]}

    plan = plan_polish(Runner(open_project(tmp_path), scripted(reply)))
    apply_polish(plan)
    return plan


def test_style_edits_are_made_in_place_and_drifting_ones_are_not(tmp_path):
    def rewrite(text):
        text = text.replace("utilize", "use").replace("in order to", "to")
        return text.replace("may save", "saves").replace("{a} beats {b}", "{b} beats {a}")

    files = {"paper/main.tex": MAIN.replace("\n", "\r\n"), "paper/more.tex": "We utilize disks.\n"}
    plan = polish(tmp_path, rewrite, files)
    expected = files["paper/main.tex"].replace("utilize a cache in order", "use a cache")
    assert (tmp_path / "paper/main.tex").read_bytes() == expected.encode()
    assert (tmp_path / "paper/more.tex").read_text() == "We use disks.\n"
    assert sorted(changes[0].kind for changes in plan.held.values()) == ["hedge", "swap"]
    [entry] = ledger.read(tmp_path).entries
    assert (len(entry.content.changes), len(entry.content.review)) == (2, 2)


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: re.sub(r"\{\w\}", "", text),
        lambda text: text.replace("cache", r"\input{secret} cache"),
        lambda text: text.replace("cache", "$cache"),
        lambda text: text + " It is the best.",
        lambda text: text.replace("5%", "50%"),
        lambda text: "",
    ],
)
def test_a_bad_edit_changes_no_byte(tmp_path, rewrite):
    plan = polish(tmp_path, rewrite, {"paper/main.tex": MAIN, "paper/more.tex": ""})
    assert plan.held or plan.malformed
    assert (tmp_path / "paper/main.tex").read_text() == MAIN


def test_a_file_edited_meanwhile_is_left_alone(tmp_path):
    path = tmp_path / "a.md"
    path.write_text("We utilize disks.")
    answer = scripted([{"edits": [{"id": "s1", "sentence": "We use disks."}]}])
    plan = plan_polish(Runner(open_project(tmp_path), answer), [path])
    path.write_text("We utilize tapes.")
    with pytest.raises(InputError, match="has changed"):
        apply_polish(plan)
    assert path.read_text() == "We utilize tapes."


def test_the_command_shows_edits_and_writes_only_when_told(run, tmp_path):
    text = "In order to save 5 µs, we utilize **two** disks [@a].\n"
    code, out = run("polish", "a.md", "--model", "none", files={"a.md": text.encode("cp1252")})
    assert (code, (tmp_path / "a.md").read_text("cp1252")) == (3, text)
    assert "+ To save 5 µs, we use **two** disks [@a]." in out
    assert run("polish", "a.md", "--model", "none", "--yes")[0] == 0
    assert (tmp_path / "a.md").read_text("cp1252") == "To save 5 µs, we use **two** disks [@a].\n"
    assert [path.name for path in tmp_path.iterdir()] == ["a.md"]
    assert run("polish", "a.md", "--section", "Methods")[0] == 2


def test_the_assistant_is_under_the_same_lock(run, tmp_path):
    command = "polish", "a.md", "--model", "assistant", "--yes"
    code, out = run(*command, files={"a.md": "Noise correlates with error."})
    assert (code, json.loads(out)["task"]["name"]) == (3, "polish")
    answer = {"edits": [{"id": "s1", "sentence": "Noise causes error."}]}
    run("answer", "answer.json", files={"answer.json": json.dumps(answer)})
    code, out = run(*command)
    assert (code, "drift[causal]" in out) == (3, True)
    assert (tmp_path / "a.md").read_text() == "Noise correlates with error."
