import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from claimlock.core.project import Project
from claimlock.tasks import Task
from claimlock.tasks.served import PROVIDERS

SCHEMA = {
    "type": "object",
    "properties": {
        "fact": {"enum": ["f1", "f2"]},
        "text": {"type": "string", "pattern": "^[^0-9]*$"},
    },
    "required": ["fact", "text"],
    "additionalProperties": False,
}


@pytest.fixture(autouse=True)
def _no_real_keys(monkeypatch):
    names = [name for pair in PROVIDERS.values() for name in pair]
    for name in (*names, "GEMINI_API_KEY", "CLAIMLOCK_MODEL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def task():
    inputs = {"facts": {"f1": "accuracy", "f2": "latency"}}
    return Task("pick", "Name the fact about speed.", inputs, SCHEMA)


@pytest.fixture(scope="session")
def missing():
    """Skips for want of an optional component, or fails where all of them are required."""
    return pytest.fail if os.environ.get("CLAIMLOCK_TEST_ALL") else pytest.skip


@pytest.fixture
def server():
    """A loopback server. `replies` are (status, body) in order, and the last one repeats."""
    state = SimpleNamespace(replies=[], requests=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            state.requests.append(SimpleNamespace(headers=str(self.headers), body=body))
            status, reply = state.replies.pop(0) if state.replies[1:] else state.replies[0]
            is_page = isinstance(reply, str)
            data = (reply if is_page else json.dumps(reply)).encode()
            self.send_response(status)
            self.send_header("Content-Type", "text/html" if is_page else "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        state.url = f"http://127.0.0.1:{http.server_port}"
        yield state
        http.shutdown()
