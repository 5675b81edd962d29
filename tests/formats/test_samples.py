"""What an earlier Claimlock stored opens whole, and what a later one stored is refused.

Each `format-N.zip` is a project that `make_sample.py` made by running the commands. If a test here
fails after a change, the change would break users' projects: mend the code, and leave the sample.
"""

import hashlib
import json
import os
import re
import shutil
import tomllib
import zipfile
from dataclasses import asdict
from pathlib import Path

import pytest

import claimlock
from claimlock import ledger
from claimlock.agents.cite.stage import _proposals
from claimlock.agents.reviewer.model import review_json
from claimlock.agents.reviewer.store import stored_reviews
from claimlock.agents.reviser.store import Copies, revisions
from claimlock.agents.writer.ownership import _written
from claimlock.checks.lock.store import _document, read_lock
from claimlock.cli.app import main
from claimlock.core.errors import InputError
from claimlock.core.project import open_project
from claimlock.experiments.plan import read_plan
from claimlock.experiments.record import read_runs
from claimlock.gates.register.store import stored_claims
from claimlock.literature.index import open_index
from claimlock.literature.store import read_store, update_store
from claimlock.tasks import store as answers
from claimlock.typeset.figures.specs import read_spec
from claimlock.typeset.venue import venue_of

SAMPLES = sorted(Path(__file__).parent.glob("format-*.zip"))


@pytest.fixture(params=SAMPLES, ids=lambda path: path.stem)
def project(request, tmp_path, monkeypatch):
    if not shutil.which("ssh-keygen"):
        (pytest.fail if os.environ.get("CLAIMLOCK_TEST_ALL") else pytest.skip)("needs ssh-keygen")
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLAIMLOCK_DEBUG", "1")
    return open_project(tmp_path)


@pytest.fixture
def report(project, capsys):
    def run(line):
        code = main([*line.split(), "--format", "json"])
        out, err = capsys.readouterr()
        assert code == 0, out + err
        return json.loads(out)

    return run


def stored(pattern):
    """The content of each such file, less its version."""
    paths = sorted(Path().glob(pattern))
    assert paths, pattern
    loads = tomllib.loads if paths[0].suffix != ".json" else json.loads
    documents = [loads(path.read_text(encoding="utf-8")) for path in paths]
    return [{name: v for name, v in each.items() if name != "format"} for each in documents]


def holds(read, written):
    """Whether all that was written was read. A later version may add fields."""
    if isinstance(written, dict):
        return all(name in read and holds(read[name], value) for name, value in written.items())
    if isinstance(written, list):
        return len(read) == len(written) and all(map(holds, read, written))
    return read == written


def test_each_version_has_a_sample_that_names_no_machine():
    sources = (path.read_text("utf-8") for path in Path(claimlock.__file__).parent.rglob("*.py"))
    versions = [n for text in sources for n in re.findall(r"(?m)^.*\bFORMAT = .*?(\d+)$", text)]
    newest = max(map(int, versions))
    assert [each.stem for each in SAMPLES] == [f"format-{n + 1}" for n in range(newest)]
    for sample in SAMPLES:
        with zipfile.ZipFile(sample) as archive:
            for name in archive.namelist():
                assert not re.search(rb"/(tmp|home|root|work|Users)/", archive.read(name)), name


def test_each_record_is_read_with_every_field(project):
    root = project.root
    keys = [path.stem for path in sorted(Path().glob(".claimlock/answers/*"))]
    looked_up = stored(".claimlock/references.toml")
    references = read_store(project)
    Path(".claimlock/references.toml").unlink()
    update_store(project, references)
    entries = [
        {"parents": each.parents, "time": each.time, "signature": each.signature}
        | asdict(each.content)
        for each in ledger.read(root).entries
    ]
    read = {
        "claims.lock": [_document(read_lock(root))],
        "plan.toml": [read_plan(root).model_dump()],
        "extra/yield.toml": [read_spec(Path("extra/yield.toml")).model_dump()],
        "venues/*/venue.toml": [venue_of(project).model_dump(by_alias=True)],
        ".claimlock/runs/*/run.json": [
            asdict(r) for r in sorted(read_runs(root), key=lambda r: r.id)
        ],
        ".claimlock/answers/*": [asdict(answers.load(project, key)) for key in keys],
        ".claimlock/reviews/*": [review_json(each, root) for each in stored_reviews(project)],
        ".claimlock/revisions/*/revision.json": [asdict(each) for each in revisions(project)],
        ".claimlock/write/proposals.toml": [{"proposal": _proposals(project)}],
        ".claimlock/write/written.json": [{"files": _written(root)}],
    }
    assert [pattern for pattern, each in read.items() if not holds(each, stored(pattern))] == []
    assert holds(stored(".claimlock/references.toml"), looked_up)
    written = [{n: v for n, v in e.items() if n != "nonce"} for e in stored(".claimlock/ledger/*")]
    assert holds(entries, written)
    assert holds(
        [asdict(each) for each in stored_claims(project)],
        [
            {
                name: claim[name]
                for name in claim.keys() & {"id", "section", "text", "hash", "history"}
            }
            for claim in stored("claims.lock")[0]["claim"]
        ],
    )
    (revision,) = revisions(project)
    copy = Copies(project).checkout(revision.versions[0].files)
    assert "Compost always helps." in (copy.root / "paper/paper.md").read_text(encoding="utf-8")


def test_the_records_mean_what_they_meant(report, capsys):
    checked = report("check")
    states = [number["lock"]["state"] for number in checked["numbers"] if "lock" in number]
    assert len(states) == len(stored("claims.lock")[0]["number"])
    assert set(states) == {"bound", "exempt"}
    assert checked["baselined"] == len(stored(".claimlock/baseline.toml")[0]["finding"]) == 1
    assert [run["state"] for run in report("runs")["runs"]] == ["admitted"] * 3

    status = report("status")
    assert [gate["state"] for gate in status["gates"]] == ["approved"] * 8
    assert "was released" in status["next"]
    assert not any(entry["void"] for entry in report("log")["entries"])
    (head,) = report("verify")["heads"]
    assert report(f"verify build/release --head {head}")["ok"]

    assert [claim["label"] for claim in report("experiment")["claims"]] == ["supported"]
    assert len(open_index(Path("index")).by_title("Compost and wheat yield on small farms")) == 1
    assert [each["status"] for each in report("refs verify --offline")["references"]] == [
        "verified"
    ]
    assert main(["answer", "--show"]) == 0
    assert json.loads(capsys.readouterr().out)["task"]["name"] == "polish"


def from_the_future(pattern):
    paths = list(Path().glob(pattern))
    for path in paths:
        data, found = re.subn(rb'(?m)^(format = | "format": )\d+', rb"\g<1>999", path.read_bytes())
        assert found == 1
        path.write_bytes(data)
        if path.parent.name == "ledger":  # an entry is named by its content
            path.rename(path.with_stem(f"{path.stem[:7]}{hashlib.sha256(data).hexdigest()}"))
    assert paths


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("claimlock.toml", "check"),
        ("claims.lock", "claims"),
        ("plan.toml", "experiment"),
        ("extra/yield.toml", "figure extra/yield.toml"),
        ("venues/*/venue.toml", "build"),
        ("index/claimlock-index.json", "search wheat"),
        (".claimlock/baseline.toml", "check"),
        (".claimlock/references.toml", "refs verify --offline"),
        (".claimlock/ledger/000002-*", "status"),
        (".claimlock/runs/*/run.json", "runs"),
        (".claimlock/answers/*", "answer --show"),
        (".claimlock/pending.json", "answer --show"),
        (".claimlock/revisions/*/revision.json", "revise --model assistant"),
        (".claimlock/write/written.json", "write --run-ahead"),
        ("build/release/manifest.json", "verify build/release"),
        ("build/release/ledger/000002-*", "verify build/release"),
    ],
)
def test_a_command_refuses_a_later_version_and_changes_nothing(project, capsys, pattern, line):
    def files():
        paths = (path for path in Path().rglob("*") if "cache" not in path.parts)
        return {path: path.read_bytes() for path in paths if path.is_file()}

    from_the_future(pattern)
    before = files()
    assert main(line.split()) == 2
    said = capsys.readouterr().err
    assert "format 999" in said
    assert "help: upgrade Claimlock" in said
    assert pattern.partition("*")[0] in said
    assert files() == before


@pytest.mark.parametrize(
    ("pattern", "read"),
    [(".claimlock/reviews/*", stored_reviews), (".claimlock/write/proposals.toml", _proposals)],
)
def test_a_reader_refuses_a_later_version(project, pattern, read):
    from_the_future(pattern)
    with pytest.raises(InputError, match="format 999"):
        read(project)
