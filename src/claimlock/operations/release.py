"""Makes the release bundle: the only place where a PDF loses its draft mark."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from claimlock import ledger
from claimlock.core import limits
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import decode, inside, read_bytes, write_atomic
from claimlock.core.project import LOCK, SETTINGS
from claimlock.core.signals import killable
from claimlock.gates.decider import Decider, enter, require_right
from claimlock.gates.next_step import next_step
from claimlock.gates.proposals import Refused, iteration
from claimlock.gates.register.export import register_json
from claimlock.gates.release import anonymity, bundle, crate, pages
from claimlock.gates.release.blinding import blinded
from claimlock.gates.release.identities import find_identities
from claimlock.gates.release.record import Json, release_record
from claimlock.gates.situation import Situation
from claimlock.gates.sources import build_final, require_inside
from claimlock.ledger.store import read_files
from claimlock.operations.status import Status
from claimlock.operations.verify import read_bundle

_RESULTS_BYTES = 200 * limits.MIB


@dataclass(frozen=True)
class Prepared:
    """A bundle that lacks only its seal."""

    status: Status
    record: Json
    files: dict[str, bytes]
    pages: int
    notes: list[str]


def prepare(status: Status, *, anonymous: bool = False, results: bool = True) -> Prepared:
    """Raises unless every gate is approved as the project now stands."""
    now = status.now
    if gate := status.first_open:
        state = "not yet approved" if gate.state == "ready" else gate.state
        message = f"nothing was released: {gate.id} ({gate.name}) is {state}"
        raise Refused(message, help=next_step(status))
    _require_unchanged(now)
    record = release_record(status, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"))
    files: dict[str, bytes] = {}
    notes: list[str] = []
    if anonymous:
        identities = find_identities(now)
        built = build_final(blinded(now, identities), now.mains, now.project)
        pdfs = [anonymity.without_metadata(pdf) for pdf in built]
        notes += (note for pdf in pdfs for note in anonymity.inspect(pdf, identities))
        record = anonymity.anonymous_record(record, identities)
    else:
        pdfs = build_final(now.files, now.mains, now.project)
        own = now.files | dict(_evidence(now, notes) if results else ())
        own[SETTINGS] = _settings(now, [name for name in now.evidence if _holds(own, name)])
        if (lock := now.project.root / LOCK).is_file() and not lock.is_symlink():
            own[LOCK] = read_bytes(lock, limits.DOCUMENT_BYTES)
        files = {bundle.PROJECT + name: data for name, data in own.items()}
        register = register_json(now.claims)
        for claim, listed in zip(now.claims, register["claims"], strict=True):
            listed["file"] = bundle.PROJECT + now.name(claim.span.source.path)
        files["claims.json"] = bundle.as_json(register)
    notes += dict.fromkeys(note for pdf in pdfs for note in pdf.notes)
    files |= {pdf.name: pdf.data for pdf in pdfs}
    files |= {
        "README.md": pages.readme(record).encode(errors="replace"),
        "ai-use.md": pages.ai_use(record).encode(errors="replace"),
        bundle.RECORD: bundle.as_json(record),
        crate.PROVENANCE: bundle.as_json(crate.provenance(record, pdfs[0].data)),
    }
    files[crate.CRATE] = bundle.as_json(crate.crate(record, files))
    files[bundle.MANIFEST] = bundle.manifest(files)
    return Prepared(status, record, files, pdfs[0].pages, notes)


def default_folder(root: Path, anonymous: bool) -> Path:
    return inside(root, root / "build" / ("release-anonymous" if anonymous else "release"))


def require_replaceable(folder: Path) -> None:
    """Only an untouched earlier bundle is replaced, since anything else may be someone's work."""
    if folder.exists() and (
        not folder.is_dir()
        or (any(folder.iterdir()) and not (folder / bundle.MANIFEST).is_file())
        or (any(folder.iterdir()) and bundle.verify_bundle(read_bundle(folder)).faults)
    ):
        help = "move it away, or name another with --output"
        raise InputError("this is no untouched earlier release", file=folder, help=help)


@killable()
def release(prepared: Prepared, folder: Path, decider: Decider) -> ledger.Entry:
    """Record the release, and write the bundle. Returns the entry that seals the bundle."""
    status, anonymous = prepared.status, prepared.record["anonymous"]
    project, standing = status.now.project, status.now.standing
    require_right(standing.policy, decider, "the release")
    require_replaceable(folder)
    sealed = {bundle.MANIFEST: bundle.sha256(prepared.files[bundle.MANIFEST])}
    content = ledger.Content(
        "release",
        "released anonymously" if anonymous else "released",
        iteration(standing.ledger),
        inputs={gate.id: gate.approval.entry.id for gate in status.decidable if gate.approval},
        claims=[claim.id for claim in status.now.claims],
        decision=ledger.Decision("approve", "release", sealed, decider.person.name, "", "release"),
        risks=[risk.blocker.id for risk in status.risks],
    )
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".claimlock-", dir=folder.parent) as name:
            staged = Path(name, "bundle")
            for path, data in prepared.files.items():
                write_atomic(staged / path, data)
            if ledger.read(project.root).heads != standing.ledger.heads:
                raise ClaimlockError("the ledger has changed meanwhile", help="release again")
            entry, root = enter(project, content, decider), project.root
            if anonymous:
                decision = ledger.Decision("approve", "release", sealed, "the owner")
                root = Path(name, "anonymous")
                entry = ledger.append(
                    root, ledger.Content("release", "released", decision=decision)
                )
            for path, data in read_files(root).items():
                write_atomic(staged / bundle.LEDGER / path, data.replace(b"\r\n", b"\n"))
            if faults := bundle.verify_bundle(read_bundle(staged)).faults:
                raise ClaimlockError(
                    f"the bundle does not verify: {faults[0]}", help="release again"
                )
            if folder.exists():
                shutil.move(folder, Path(name, "earlier"))
            staged.rename(folder)
    except OSError as error:
        help = "check the folder's permissions and the free space"
        raise InputError(f"cannot write: {error.strerror}", file=folder, help=help) from error
    return entry


def _require_unchanged(now: Situation) -> None:
    for source in (source for paper in now.papers for source in paper.sources):
        data = now.files.get(now.name(source.path))
        if data is not None and source.encoding and decode(data, source.path).text != source.text:
            message = "the file changed while it was being checked"
            raise ClaimlockError(message, file=source.path, help="release again")


def _evidence(now: Situation, notes: list[str]) -> Iterator[tuple[str, bytes]]:
    room = _RESULTS_BYTES
    for name in now.evidence:
        place = now.project.root / name
        paths = sorted(p for p in place.rglob("*") if p.is_file()) if place.is_dir() else [place]
        size = sum(path.stat().st_size for path in paths if path.exists())
        if size > room or not place.exists():
            notes.append(f"{name} is absent or too large, so the release holds only its hash")
            continue
        room -= size
        for path in paths:
            require_inside(now.name(path), now.project.root)
            yield now.name(path), read_bytes(path, _RESULTS_BYTES)


def _holds(files: dict[str, bytes], name: str) -> bool:
    return name in files or any(each.startswith(f"{name}/") for each in files)


def _settings(now: Situation, evidence: list[str]) -> bytes:
    """Enough to run `claimlock check` in the bundle. The project's own may name private servers."""

    def line(name: str, value: object) -> str:
        return f"{name} = {json.dumps(value, ensure_ascii=False)}\n"

    lines = [line("format", 1), line("venue", now.venue)]
    lines += [line("manuscript", now.mains), line("evidence", evidence)]
    aliases = [line(json.dumps(name, ensure_ascii=False), to) for name, to in now.aliases.items()]
    return "".join([*lines, "\n[aliases]\n" if aliases else "", *aliases]).encode(errors="replace")
