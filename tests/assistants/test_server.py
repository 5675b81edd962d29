"""The server, through the SDK's client and a real process's standard streams."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from claimlock import ledger
from claimlock.mcp.replies import PAGE, paged

COMMAND = [sys.executable, "-m", "claimlock", "mcp"]
PLAN = """[[experiment]]
name = "own"
command = "touch escaped"
results = "results/own.csv"
[[claim]]
name = "helps"
text = "Pruning helps."
"""


@contextmanager
def connected(folder, **options):
    cache = {"CLAIMLOCK_CACHE": os.environ["CLAIMLOCK_CACHE"]}
    server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], str(folder)], env=cache)
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **options)) as client,
    ):

        def call(tool, fails=False, **arguments):
            result = portal.call(client.call_tool, tool, arguments)
            (content,) = result.content
            assert (result.is_error, result.structured_content) == (fails, None), content.text
            return content.text

        call.tools = portal.call(client.list_tools).tools
        yield call


def test_the_tools_answer_briefly_and_stay_in_the_project(home, tmp_path):
    (tmp_path / "secret.csv").write_text("model,acc\nours,0.31415\n")
    (home / "link.csv").symlink_to(tmp_path / "secret.csv")
    (home / "results/linked.csv").symlink_to(tmp_path / "secret.csv")
    with connected(home) as call:
        names = "check facts search references next_task submit_answer run status".split()
        assert [tool.name for tool in call.tools] == names
        assert "0.31415" not in call("facts")
        (home / "results/linked.csv").unlink()
        assert call("check").startswith("Passed.")
        assert '0.8937 <- col("results/summary.csv"' in call("facts", query="accuracy ours")
        assert "A Primer on Pruning" in call("search", query="pruning")
        assert "removes small weights" in call("search", query="weights", within="lind2011")
        assert "2 not_checked" in call("references", offline=True)
        assert "G1 scope: ready" in call("status")

        for outside in ("../secret.csv", str(tmp_path / "secret.csv"), "link.csv"):
            for tool, arguments in (
                ("check", {"manuscripts": [outside]}),
                ("check", {"evidence": [outside]}),
                ("facts", {"evidence": [outside]}),
                ("references", {"bibliography": outside, "offline": True}),
                ("next_task", {"work": "revise", "reviews": [outside]}),
                ("run", {"command": ["cat", outside], "outputs": ["out.txt"]}),
                ("run", {"command": ["true"], "outputs": ["out.txt"], "inputs": [outside]}),
                ("run", {"command": ["true"], "outputs": [outside]}),
            ):
                assert "outside the project" in call(tool, fails=True, **arguments)
        assert "outside the project" in call("search", fails=True, query="a", within="../a.pdf")
        assert "no such file" in call("check", fails=True, manuscripts=["lost.md"])

        with (home / "paper/paper.md").open("a") as paper:
            paper.write("".join(f"\nSee also [@lost{at}].\n" for at in range(150)))
        pages = [call("check")]
        while "call again" in pages[-1]:
            pages.append(call("check", page=len(pages) + 1))
        assert pages[0].startswith("Failed. errors: 150")
        assert len(pages) > 1 and all(len(each) < PAGE + 300 for each in pages)
        assert len({*re.findall(r"lost\d+", "".join(pages))}) == 150
        assert "no page" in call("check", fails=True, page=99)


def test_the_assistant_writes_a_draft_and_approves_nothing(home):
    (home / "paper/paper.md").unlink()
    (home / "brief.md").write_text("# Pruning a small classifier\n\nReport the accuracy.\n")
    (home / "claimlock.toml").write_text('venue = "generic"\n[review]\nadversarial = "off"\n')
    answers = {
        "plan": {"title": "Pruning a small classifier", "keywords": ["pruning", "accuracy"]},
        "draft paper": {"paragraphs": []},
        "refine": {"edits": []},
    }

    def answered(call, reply):
        while reply.startswith("Waiting: "):
            task = json.loads(reply.splitlines()[1])
            reply = call("submit_answer", task_id=task["id"], answer=answers.get(task["name"], {}))
        return reply

    with connected(home, mode="legacy") as call:
        assert "no task is waiting" in call("next_task", fails=True)
        first = call("next_task", work="write")
        assert call("next_task") == first
        task = json.loads(first.splitlines()[1])
        assert "waiting task is" in call("submit_answer", fails=True, task_id="0", answer={})
        boast = answers["plan"] | {"title": "The best classifier"}
        assert "claims a result" in call("submit_answer", task_id=task["id"], answer=boast)
        stopped = answered(call, first)
        assert stopped.startswith("Waiting for the owner: G1")
        assert not (home / "paper/paper.md").exists()
        assert answered(call, call("next_task", work="write", run_ahead=True)).startswith("Done")
        assert "approved" not in call("status").splitlines()[0]
        reviewing = call("next_task", work="review")
        assert "fresh context" in reviewing
        for _ in range(40):
            if reviewing.startswith("Done"):
                break
            task = json.loads(reviewing.splitlines()[1])
            reviewing = call("submit_answer", task_id=task["id"], answer="no opinion")
        assert "not checked" in reviewing and "score" not in reviewing.splitlines()[0]
        (home / "plan.toml").write_text(PLAN)
        assert "experiment own: admitted" not in call("next_task", work="experiment")
    assert not (home / "escaped").exists()
    assert "0.894" in (home / "paper/paper.md").read_text()
    assert (home / "build/paper.pdf").exists()
    assert {entry.content.kind for entry in ledger.read(home).entries} == {"step"}


def test_a_run_is_sandboxed_and_recorded(home):
    (home / "private.txt").write_text("unnamed")
    (home / "fit.py").write_text(
        "import os, sys\nprint('noise on standard output')\n"
        "seen = int(os.path.exists('private' + '.txt'))\nopen('stray.txt', 'w').close()\n"
        "open(f'results/fit{sys.argv[1]}.csv', 'w').write(f'seen\\n{seen}\\n')\n"
    )
    probe = subprocess.run(["sh", "-c", "bwrap --unshare-all --ro-bind / / true"], check=False)
    if probe.returncode:
        lacking = pytest.fail if os.environ.get("CLAIMLOCK_TEST_ALL") else pytest.skip
        lacking("needs bubblewrap")
    with connected(home) as call:
        command = [sys.executable, "fit.py", "{seed}"]
        reply = call("run", command=command, outputs=["results/fit{seed}.csv"], seeds=[1, 2])
        assert reply.count("admitted") == 2 and "noise on standard output" in reply
        failed = call("run", command=[sys.executable, "-c", "1/0"], outputs=["results/x.csv"])
        assert "failed" in failed and "ZeroDivisionError" in failed
    assert (home / "results/fit2.csv").read_text() == "seen\n0\n"
    assert not (home / "stray.txt").exists()


def test_standard_output_holds_only_the_protocol(home):
    noisy = (
        "import os, claimlock.mcp.tools as tools, claimlock.cli.app as app\n"
        "tools.project = lambda real=tools.project: (print('a'), os.write(1, b'b'), real())[2]\n"
        "app.main(['mcp'])"
    )
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", noisy], **pipes) as server:
        for message in (
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": "facts", "arguments": {}}},
        ):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                assert json.loads(server.stdout.readline())["id"] == message["id"]
        assert server.communicate()[0] == ""


def test_a_line_longer_than_a_page_loses_nothing():
    pages = [paged("", ["abcdefghij"], page, size=4).splitlines()[1] for page in (1, 2, 3)]
    assert "".join(pages) == "abcdefghij"
