import json
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from claimlock.web.desk import Desk
from claimlock.web.server import Server

SUMMARY = """model,acc,f1,latency_ms
baseline,0.8412,0.8127,41.73
ours,0.8937,0.8764,28.46
"""
PAPER = r"""---
title: Pruning a small classifier
author: Marta Okafor
bibliography: refs.bib
---

# Introduction

Earlier work pruned large networks [@lind2011].

# Methods

We trained both models with gradient descent on the cleaned corpus.

$$L = \frac{1}{n} \sum_i x_i^2$$

# Results

Our model reaches 91.2% accuracy.
The baseline reaches an F1 of 0.813.
Our model gains 5.25 points of accuracy over the baseline.

Training took 14.5 GPU-hours.

The wait was 28.46 in the end.
"""
BIBLIOGRAPHY = """@article{lind2011,
  author = {Emre Lind}, title = {A Primer on Pruning}, journal = {Small Models}, year = 2011,
  abstract = {This primer has three short parts and an index.
    Large networks can be pruned with little loss of accuracy.}}
"""


def needs(found, what):
    if not found:
        (pytest.fail if os.environ.get("CLAIMLOCK_TEST_ALL") else pytest.skip)(f"needs {what}")
    return found


class Study:
    def __init__(self, root):
        self.root = root

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def entries(self):
        paths = sorted((self.root / ".claimlock" / "ledger").glob("*.json"))
        return [json.loads(path.read_bytes()) for path in paths]


@pytest.fixture
def study(tmp_path, monkeypatch):
    made = Study(tmp_path / "study")
    made.write("claimlock.toml", 'venue = "generic"\nowners = ["Marta Okafor"]\n')
    made.write("results/summary.csv", SUMMARY)
    made.write("paper/paper.md", PAPER)
    made.write("paper/refs.bib", BIBLIOGRAPHY)
    made.write("notes.md", "We trained both models with gradient descent on the cleaned corpus.\n")
    monkeypatch.chdir(made.root)
    monkeypatch.setenv("CLAIMLOCK_DEBUG", "1")
    return made


class Client:
    """Asks as the page does."""

    def __init__(self, link):
        self.link, self.host, self.token = link, urlsplit(link).netloc, urlsplit(link).fragment

    def ask(self, path, body=None, **changed):
        headers = {"Authorization": f"Bearer {self.token}", "Origin": f"http://{self.host}"}
        headers = {name: value for name, value in (headers | changed).items() if value}
        connection = HTTPConnection(self.host)
        data = None if body is None else json.dumps(body)
        connection.request("GET" if body is None else "POST", path, data, headers)
        response = connection.getresponse()
        text = response.read().decode()
        connection.close()
        return response.status, text if text.startswith("<") else json.loads(text)

    def enter(self):
        self.token = self.ask("/enter", {})[1]["token"]
        return self

    def view(self):
        return self.ask("/view")[1]["view"]

    def act(self, **body):
        return self.ask("/act", {"version": self.view()["version"], **body})

    def approve(self, gate, **more):
        return self.act(do="gate", names=[gate], action="approve", **more)


@pytest.fixture
def at_terminal(monkeypatch):
    monkeypatch.setattr(os, "isatty", lambda number: number in (0, 1))


@pytest.fixture
def serve(study, at_terminal):
    """Starts a desk in this process."""
    with ExitStack() as stack:

        def start(*manuscripts, **options):
            server = stack.enter_context(Server(Desk([*map(Path, manuscripts)], **options)))
            threading.Thread(target=server.serve_forever, args=[0.02]).start()
            stack.callback(server.shutdown)
            return Client(server.link)

        yield start


@pytest.fixture
def launch(study):
    """Runs `claimlock open` itself, at a pseudo-terminal or into a pipe."""
    with ExitStack() as stack:

        def start(*words, terminal):
            if terminal and not hasattr(os, "openpty"):
                pytest.skip("needs a pseudo-terminal")
            ours, theirs = os.openpty() if terminal else os.pipe()
            command = [sys.executable, "-m", "claimlock", "open", "--no-browser", *map(str, words)]
            keyboard = theirs if terminal else subprocess.DEVNULL
            screen = stack.enter_context(os.fdopen(ours))
            process = stack.enter_context(subprocess.Popen(command, stdin=keyboard, stdout=theirs))
            stack.callback(process.kill)
            os.close(theirs)
            return Client(re.search(r"http\S+", screen.readline())[0])

        yield start


@pytest.fixture
def key(study, at_terminal, monkeypatch):
    """The owner's, listed in the ledger, with signatures required."""
    from claimlock.cli.app import main

    path = study.root.parent / "key"
    keygen = needs(shutil.which("ssh-keygen"), "ssh-keygen")
    subprocess.run([keygen, "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    monkeypatch.setattr("typer.confirm", lambda *_, **__: True)
    assert main(["signers", "add", "Marta Okafor", "--key", str(path)]) == 0
    assert main(["signers", "require", "--key", str(path)]) == 0
    return path


@pytest.fixture(scope="module")  # Playwright's event loop must not outlast its own tests
def browser():
    from playwright.sync_api import expect, sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    program = needs(next(filter(None, map(shutil.which, names)), None), "Chromium")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """Fails the test on a fault in the script, or on a request that leaves the machine."""
    page, faults = browser.new_page(viewport={"width": 1440, "height": 900}), []
    page.set_default_timeout(20_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
    own = ("http://127.0.0.1:", "data:", "file:")
    page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
    yield page
    page.close()
    assert not faults
