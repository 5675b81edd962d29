"""Every test here sees each service at a loopback server, and can connect to nothing else."""

import json
import socket
import threading
from dataclasses import dataclass, field
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from claimlock.cli.app import main
from claimlock.literature.services.settings import SERVICES
from claimlock.literature.services.web import Web

FEED = (
    '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:s="http://a9.com/-/spec/opensearch/1.1/">'
    "<s:totalResults>0</s:totalResults></feed>"
)
# What each service says when it has nothing. The longest start of a path that fits is used.
NOTHING = {
    "/arxiv/": (200, FEED),
    "/crossref/works": (200, '{"message": {"items": []}}'),
    "/crossref/works/": (404, "Resource not found."),
    "/datacite/dois": (200, '{"data": []}'),
    "/datacite/dois/": (404, '{"errors": [{"title": "The resource doesn\'t exist."}]}'),
    "/dblp/": (200, '{"result": {"hits": {"@total": "0"}}}'),
    "/doi/": (404, '{"responseCode": 100}'),
    "/openalex/works": (200, '{"results": []}'),
    "/openalex/works/": (404, "<html><p>The requested URL was not found on the server."),
    "/pubmed/efetch": (200, "<PubmedArticleSet></PubmedArticleSet>"),
    "/pubmed/esearch": (200, '{"esearchresult": {"idlist": []}}'),
    "/": (404, "no such service"),
}


@dataclass
class Request:
    path: str
    query: dict
    headers: dict


@dataclass
class Server:
    url: str = ""
    routes: dict = field(default_factory=dict)
    requests: list = field(default_factory=list)
    waits: list = field(default_factory=list)

    def answer(self, path, body, status=200, headers=None):
        """Queue a reply for paths that start so. The last one is given for ever."""
        text = body if isinstance(body, str) or callable(body) else json.dumps(body)
        self.routes.setdefault(path, []).append((status, text, headers or {}))

    def reply(self, path):
        if known := max((p for p in self.routes if path.startswith(p)), key=len, default=None):
            queue = self.routes[known]
            return queue.pop(0) if len(queue) > 1 else queue[0]
        return *NOTHING[max((p for p in NOTHING if path.startswith(p)), key=len)], {}

    def asked(self, service):
        return [each for each in self.requests if each.path.startswith(f"/{service}/")]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts, state = urlsplit(self.path), self.server.state
        headers = {name.lower(): value for name, value in self.headers.items()}
        state.requests.append(Request(unquote(parts.path), dict(parse_qsl(parts.query)), headers))
        status, body, extra = state.reply(unquote(parts.path))
        data = (body() if callable(body) else body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **extra}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def _listener():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        listener.handle_error = lambda *_: None  # a client that timed out has hung up
        threading.Thread(target=listener.serve_forever, args=(0.05,), daemon=True).start()
        yield listener
        listener.shutdown()


@pytest.fixture(autouse=True)
def server(_listener, monkeypatch, tmp_path, _private_cache):
    port = _listener.server_address[1]
    state = _listener.state = Server(f"http://127.0.0.1:{port}")
    for name, service in SERVICES.items():
        monkeypatch.setenv(f"CLAIMLOCK_{name.upper()}_URL", f"{state.url}/{name}")
        monkeypatch.delenv(service.key_variable or "CLAIMLOCK_EMAIL", raising=False)
    monkeypatch.setenv("CLAIMLOCK_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("CLAIMLOCK_INDEX", raising=False)
    connect = socket.create_connection

    def only_the_server(address, *arguments, **options):
        assert tuple(address) == ("127.0.0.1", port), f"a test tried to reach {address}"
        return connect(address, *arguments, **options)

    monkeypatch.setattr(socket, "create_connection", only_the_server)
    # Time passes only in waits, which are recorded and not sat through.
    clock = {"sleep": state.waits.append, "clock": lambda: sum(state.waits)}
    monkeypatch.setattr("claimlock.operations.refs.Web", partial(Web, **clock))
    state.web = partial(Web, **clock)
    return state


@pytest.fixture
def web(server):
    with server.web() as client:
        yield client


@pytest.fixture
def real(server, shared_data):
    """Serve, at a path, the recorded reply whose file name fits a pattern."""

    def serve(path, pattern):
        file = min((shared_data / "api-replies").glob(pattern))
        reply = json.loads(file.read_text(encoding="utf-8"))
        server.answer(path, reply["body"], reply["status"], {"Content-Type": reply["content_type"]})

    return serve


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command in an empty folder. With `--format json`, the output is parsed."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")

    def command(*words):
        code = main([*map(str, words)])
        output = capsys.readouterr()
        return code, json.loads(output.out) if "json" in words else output.out + output.err

    return command
