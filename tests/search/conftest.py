import json
import threading
from dataclasses import dataclass, field, replace
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote_plus

import pytest

from claimlock.cli.app import main
from claimlock.literature.services import settings

WORKS = [
    {
        "key": "okafor",
        "title": "Gates for Cheap Classifiers",
        "author": "Ada Okafor and Per Lind",
        "booktitle": "Conference on Tests",
        "year": "2019",
        "doi": "10.5555/Gates",
        "abstract": "Gates route easy inputs past the costly layers of a classifier.",
    },
    {
        "key": "pena",
        "title": "Stable Pruning of {B}ayesian Networks",
        "author": r"Ana Pe\~{n}a",
        "journal": "Journal of Tests",
        "date": "2021-03-14",
        "url": "https://arxiv.org/abs/2103.00001v2",
        "abstract": "Pruning removes weights from networks, and keeps their accuracy.",
    },
    {
        "key": "nyberg",
        "title": "Pruning Networks under Label Noise",
        "author": "Mikael Nyberg",
        "journal": "Journal of Tests",
        "year": "2021",
        "abstract": "Label noise makes pruning of networks remove the wrong weights.",
    },
    {"key": "undated", "title": "Notes on Pruning", "author": "Emre Tas"},
]


@dataclass
class Desk:
    """A folder, used through the command line."""

    root: Path
    capsys: pytest.CaptureFixture
    out: str = ""
    err: str = ""

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def dump(self, name="works.jsonl", works=WORKS):
        return self.write(name, "".join(json.dumps(each) + "\n" for each in works))

    def index(self, works=WORKS):
        assert self.run("index", "build", "index", str(self.dump(works=works))) == 0, self.err
        return self.root / "index"

    def pdf(self, name, title, *pages):
        return self.write(name, typeset(title, pages))

    def run(self, *words):
        code = main(words)
        self.out, self.err = self.capsys.readouterr()
        return code

    def json(self, *words, code=0):
        assert self.run(*words, "--format", "json") == code, self.out + self.err
        return json.loads(self.out)

    def found(self, *words):
        return [each["id"] for each in self.json("search", *words)["results"]]


@cache
def typeset(title, pages):
    import typst

    body = "\n#pagebreak()\n".join(pages)
    head = '#set page(paper: "a6", numbering: "1")\n#set par(justify: true)\n'
    source = f"{head}Journal of Tests\n\n#text(18pt)[{title}]\n\n{body}"
    return typst.compile(source.encode(), ignore_system_fonts=True)


@dataclass
class Site:
    """Answers each path that holds one of the texts in `replies`, and others with 500."""

    url: str
    replies: dict = field(default_factory=dict)
    asked: list = field(default_factory=list)


@pytest.fixture
def make_site():
    servers = []

    def make():
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.asked.append(path := unquote_plus(self.path))
                reply = next((v for part, v in site.replies.items() if part in path), None)
                moved = isinstance(reply, str)
                self.send_response(302 if moved else 500 if reply is None else 200)
                self.send_header(*(("Location", reply) if moved else ("Retry-After", "3600")))
                self.end_headers()
                self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

            def log_message(self, *_):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        site = Site(f"http://127.0.0.1:{server.server_port}")
        return site

    yield make
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(autouse=True)
def site(make_site, monkeypatch, tmp_path_factory, _private_cache):
    """Stands for every service, so that no test can reach a real one."""
    made = make_site()
    for name, service in settings.SERVICES.items():
        monkeypatch.setenv(f"CLAIMLOCK_{name.upper()}_URL", f"{made.url}/{name}")
        monkeypatch.setitem(settings.SERVICES, name, replace(service, interval=0, known_interval=0))
    monkeypatch.setenv("CLAIMLOCK_CACHE", str(tmp_path_factory.mktemp("cache")))
    for variable in ("CLAIMLOCK_INDEX", "CLAIMLOCK_MODEL"):
        monkeypatch.delenv(variable, raising=False)
    return made


@pytest.fixture
def desk(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Desk(tmp_path, capsys)


@pytest.fixture
def works():
    return [dict(each) for each in WORKS]


@pytest.fixture
def openalex():
    def work(name, title, date, doi="", author="Ada Okafor", **more):
        return {
            "id": f"https://openalex.org/{name}",
            "title": title,
            "doi": doi and f"https://doi.org/{doi}",
            "publication_date": date,
            "publication_year": int(date[:4]),
            "type": "article",
            "primary_location": {"source": {"display_name": "Journal of Tests"}},
            "authorships": [{"raw_author_name": author}],
            **more,
        }

    return work
