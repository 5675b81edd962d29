"""Seals a bundle and checks the seal. It takes bytes and opens no file of the bundle.

The manifest holds the hash of every file but the ledger's, and the ledger's last entry holds the
hash of the manifest.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from claimlock import ledger
from claimlock.gates.authority import Counted, Standing, judge
from claimlock.gates.items import file_item
from claimlock.gates.model import GATES

FORMAT = 1
MANIFEST = "manifest.json"
RECORD = "release.json"
LEDGER = "ledger/"
PROJECT = "project/"


@dataclass
class Verified:
    """Of a project's ledger, or of a bundle. `approvals` are a bundle's, in the gates' order."""

    standing: Standing
    faults: list[str]
    files: int = 0
    release: Counted | None = None
    approvals: list[Counted] = field(default_factory=list)
    anonymous: bool = False


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def as_json(document: object) -> bytes:
    return json.dumps(document, indent=1, ensure_ascii=False).encode(errors="replace") + b"\n"


def manifest(files: Mapping[str, bytes]) -> bytes:
    return as_json({"format": FORMAT, "files": {n: sha256(files[n]) for n in sorted(files)}})


def verify_ledger(files: Mapping[str, bytes], heads: Iterable[str] = ()) -> Verified:
    read = ledger.verify(files, heads)
    standing = judge(read)
    faults = [problem.message for problem in read.problems]
    forged = (each for each in standing.void if each.forged and not read.problems)
    faults += [f"entry {each.entry.short} does not count: {each.reason}" for each in forged]
    return Verified(standing, faults)


def verify_bundle(files: Mapping[str, bytes], heads: Iterable[str] = ()) -> Verified:
    entries = {n.removeprefix(LEDGER): data for n, data in files.items() if n.startswith(LEDGER)}
    rest = {name: data for name, data in files.items() if not name.startswith(LEDGER)}
    result = verify_ledger(entries, heads)
    standing, result.files = result.standing, len(files)
    if not standing.ledger.problems:
        # What was void when the owner released gave nothing its approval, and is only history.
        result.faults = []
    result.faults += [f"{LEDGER}{n} was altered" for n, data in entries.items() if b"\r" in data]
    result.faults += _against_manifest(rest)
    if standing.ledger.problems:
        return result
    last = [each for each in standing.decisions if (each.entry.id,) == standing.ledger.heads]
    if not last or last[0].decision.target != "release" or not last[0].by_owner:
        result.faults.append("the ledger does not end with an owner's release")
        return result
    result.release = last[0]
    if last[0].decision.subjects.get(MANIFEST) != sha256(rest.get(MANIFEST, b"")):
        result.faults.append(f"{MANIFEST} was altered: it is not the one that was released")
    result.anonymous = (
        len(standing.ledger.entries) == 1 and _document(rest, RECORD).get("anonymous") is True
    )
    if not result.anonymous:
        result.faults += _against_approvals(result, last[0], rest)
    return result


def format_of(files: Mapping[str, bytes]) -> int:
    """A manifest that states none is damaged, which verifying it shows."""
    stated = _document(files, MANIFEST).get("format")
    return stated if isinstance(stated, int) else FORMAT


def _document(files: Mapping[str, bytes], name: str) -> dict[str, object]:
    try:
        found = json.loads(files.get(name, b""))
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def _against_manifest(files: Mapping[str, bytes]) -> Iterator[str]:
    document = _document(files, MANIFEST)
    listed = document.get("files")
    if not isinstance(listed, dict):
        yield f"{MANIFEST} is missing or unreadable"
    elif document.get("format") != FORMAT:
        yield f"{MANIFEST} has another format than {FORMAT}"
    else:
        for name in sorted({*files, *listed} - {MANIFEST}):
            if name not in files:
                yield f"{name} is missing"
            elif name not in listed:
                yield f"{name} was added"
            elif sha256(files[name]) != listed[name]:
                yield f"{name} was altered"


def _against_approvals(
    result: Verified, release: Counted, files: Mapping[str, bytes]
) -> Iterator[str]:
    cited = release.entry.content.inputs
    for gate in GATES.keys() - {name.partition(":")[0] for name in cited}:
        yield f"the release names no approval of {gate}"
    for gate, entry in cited.items():
        last = result.standing.on_gate(gate)
        approval = next((each for each in last if each.entry.id == entry and each.approves), None)
        if approval is None:
            yield f"the approval of {gate} does not count"
            continue
        result.approvals.append(approval)
        for name, hashed in approval.decision.subjects.items():
            path = name.removeprefix("file:")
            is_source = gate == "G8" and name != path
            if is_source and file_item(path, files.get(PROJECT + path, b"")).hash != hashed:
                yield f"{PROJECT}{path} is not the file that was approved"
