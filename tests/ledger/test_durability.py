import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from claimlock import ledger
from claimlock.ledger.store import FOLDER

KILLS = Path(__file__).parents[2] / "benchmarks" / "ledger_kills.py"
posix = pytest.mark.skipif(os.name == "nt", reason="needs fork and resource limits")

FILL = """
import os, sys
from pathlib import Path
from claimlock import ledger
from claimlock.core.errors import InputError
root, acknowledged = Path(sys.argv[1]), []
(root / "ballast").write_bytes(bytes(16384))
try:
    for _ in range(100):
        acknowledged.append(ledger.append(root, ledger.Content("step", "x" * 5000)).id)
except InputError as error:
    print(error.message)
read = ledger.read(root)
assert acknowledged and [entry.id for entry in read.entries] == acknowledged and not read.problems
(root / "ballast").unlink()
assert ledger.append(root, ledger.Content("step", "again")).parents == (acknowledged[-1],)
"""


@posix
@pytest.mark.parametrize(("kills", "writers"), [(200, 1), (20, 4)])
def test_no_acknowledged_entry_is_lost_to_a_kill(kills, writers):
    command = [sys.executable, KILLS, f"--kills={kills}", f"--writers={writers}"]
    counts = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert counts["kills"] == kills
    assert counts["acknowledged"] >= kills / writers
    assert counts["lost"] == counts["damaged"] == counts["failed_writers"] == 0


def test_a_full_disk_loses_nothing(tmp_path):
    private = ["unshare", "-rm", "sh", "-c"]
    mount = 'mount -t tmpfs -o size=64k none "$0"'
    if not shutil.which("unshare") or subprocess.run([*private, mount, tmp_path]).returncode:
        pytest.skip("cannot mount a small file system here")
    command = [*private, f'{mount} && exec "$1" -c "$2" "$0"', tmp_path, sys.executable, FILL]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "No space left" in done.stdout


@posix
def test_a_write_that_stops_halfway_leaves_no_entry(tmp_path):
    first = ledger.append(tmp_path, ledger.Content("step", "a"))
    script = (
        "import resource, sys, pathlib; from claimlock import ledger;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100));"
        "ledger.append(pathlib.Path(sys.argv[1]), ledger.Content('step', 'b'))"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert "cannot write the file" in done.stderr
    assert [path.name for path in (tmp_path / FOLDER).iterdir()] == [f"{first.id}.json"]


def test_concurrent_writers_all_land_and_the_next_entry_joins_them(tmp_path):
    script = (
        "import sys, pathlib; from claimlock import ledger; sys.stdin.read()\n"
        "for _ in range(15): print(ledger.append(pathlib.Path(sys.argv[1]),"
        " ledger.Content('step', 'the same')).id)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    writers = [subprocess.Popen([sys.executable, "-c", script, tmp_path], **pipes) for _ in "abcd"]
    for writer in writers:
        writer.stdin.close()
    acknowledged = set()
    for writer in writers:
        with writer:
            acknowledged.update(writer.stdout.read().split())
    last = ledger.append(tmp_path, ledger.Content("step", "last"))
    read = ledger.read(tmp_path)
    assert len(acknowledged) == 60
    assert {entry.id for entry in read.entries} == acknowledged | {last.id}
    assert read.heads == (last.id,)
    assert not read.problems


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_two_co_authors_merge_in_git(tmp_path, autocrlf):
    def git(folder, *words):
        settings = ["user.name=A", "user.email=a@example.org", f"core.autocrlf={autocrlf}"]
        options = [word for each in settings for word in ("-c", each)]
        isolated = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
        command = ["git", *options, "-C", folder, *words]
        subprocess.run(command, check=True, capture_output=True, env=isolated)

    def work(folder, summary):
        entry = ledger.append(folder, ledger.Content("step", summary))
        git(folder, "add", ".")
        git(folder, "commit", "-m", summary)
        return entry.id

    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    git(tmp_path, "init", "ours")
    shared = work(ours, "shared")
    git(tmp_path, "clone", "ours", "theirs")
    converted = b"\r\n" in (theirs / FOLDER / f"{shared}.json").read_bytes()
    assert converted == (autocrlf == "true")
    tips = {work(ours, "ours"), work(theirs, "theirs")}
    git(theirs, "pull", "--no-rebase", "--no-edit")
    merged = ledger.read(theirs)
    assert not merged.problems
    assert set(merged.heads) == tips
    assert set(ledger.append(theirs, ledger.Content("step", "after")).parents) == tips
