"""Brings a version into the author's files, when the owner accepts it and no work would be lost."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path

from claimlock import ledger
from claimlock.agents.reviser import store
from claimlock.agents.reviser.lock import new_errors
from claimlock.agents.reviser.model import Edit, Files, Revision, Version
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import text_hash, write_atomic
from claimlock.core.project import STATE, Project
from claimlock.gates.authority import judge
from claimlock.gates.decider import Decider, enter, require_right
from claimlock.operations.revise import alone, check_copy
from claimlock.operations.revise_output import changed_files, write_output

_MERGED = (".tex", ".ltx", ".md", ".markdown", ".qmd", ".rmd", ".bib")
_TASKS = ["revise verify", "revise code", "revise text", "revise self"]
_AGAIN = "nothing was written; take the changes from build/revision by hand, or use --restart"


@dataclass(frozen=True)
class Offer:
    """What accepting would do. `found` is how the author's files stood when it was made."""

    revision: Revision
    version: Version
    writes: Files
    found: dict[str, str | None]
    merged: list[str]  # the files in which the author's later edits are kept

    @property
    def queue(self) -> list[Edit]:
        edits = (e for _, turn in self.revision.turns(self.version.number) for e in turn.edits)
        return list({(e.before, e.after): e for e in edits if e.ground != "wording"}.values())


def offer(project: Project, number: int | None = None) -> Offer:
    """Of the last version, or that of this number. None of the author's files is changed."""
    revision = next(reversed(store.revisions(project)), None)
    if revision is None or revision.accepted is not None or not revision.versions[1:]:
        raise InputError("no revised version is waiting", help="run `claimlock revise`")
    last = revision.versions[-1].number
    if number is not None and not 1 <= number <= last:
        raise InputError(f"there is no version {number}", help=f"name one from 1 to {last}")
    copies = store.Copies(project)
    with alone(copies):
        base, version = revision.versions[0].files, revision.versions[number or last]
        writes, found, merged = {}, {}, []
        for name in changed_files(base, version.files):
            found[name] = _on_disk(copies, name)
            if found[name] == base.get(name):
                writes[name] = version.files[name]
            elif found[name] != version.files[name]:
                writes[name] = _merge(copies, name, base.get(name), version.files[name])
                merged.append(name)
        now = copies.snapshot(project.root)
        if now != base:
            _require_no_new_error(copies, revision, now, now | writes)
    return Offer(revision, version, writes, found, merged)


def accept(project: Project, offered: Offer, decider: Decider) -> None:
    """The ledger comes first, so that no model's edit is ever unrecorded."""
    copies, revision, number = store.Copies(project), offered.revision, offered.version.number
    require_right(judge(ledger.read(project.root)).policy, decider, "G7")
    with alone(copies):
        _require_untouched(copies, offered)
        contents = {name: copies.stored(each).read_bytes() for name, each in offered.writes.items()}
        name = f"revision:{revision.number}"
        seal = text_hash(str(sorted(offered.writes.items())))
        turns = revision.turns(number)
        decision = ledger.Content(
            "decision",
            f"accepted version {number} of revision {revision.number}",
            decision=ledger.Decision(
                "approve", "revision", {name: seal}, decider.person.name, "", "G7"
            ),
            changes=[
                f"{each.before or '(new)'} -> {each.after or '(gone)'}" for each in offered.queue
            ],
            review=[f"{c.id}, round {turn.round}: {turn.status}: {c.text}" for c, turn in turns],
            details={"method": "signature" if decider.key else "terminal"},
        )
        enter(project, decision, decider)
        for model in revision.models:
            details = {"model": model, "activity": "revising the text and code", "tasks": _TASKS}
            summary = f"revised {revision.manuscript} up to version {number}"
            ledger.append(project.root, ledger.Content("step", summary, details=details))
        _require_untouched(copies, offered)  # signing may have taken a while
        for name, content in contents.items():
            write_atomic(project.root / name, content)
        revision.accepted = number
        store.save(project, revision)
        write_output(copies, revision)


def _require_untouched(copies: store.Copies, offered: Offer) -> None:
    for name, digest in offered.found.items():
        if _on_disk(copies, name) != digest:
            help = "nothing was written; run the command again"
            raise ClaimlockError(
                "the file has just changed", file=copies.home.root / name, help=help
            )


def _on_disk(copies: store.Copies, name: str) -> str | None:
    path = copies.home.root / name
    if path.is_dir() or not path.resolve().is_relative_to(copies.home.root.resolve()):
        raise ClaimlockError(
            "this is now a folder, or a link out of the project", file=path, help=_AGAIN
        )
    return copies.digest(path) if path.exists() else None


def _merge(copies: store.Copies, name: str, base: str | None, revised: str) -> str:
    """Code and results are never merged: the run's record would no longer describe them."""
    path = copies.home.root / name
    if not (base and path.exists() and name.lower().endswith(_MERGED)):
        raise ClaimlockError(
            "both you and the revision have changed this file", file=path, help=_AGAIN
        )
    old, ours, theirs = (
        p.read_bytes() for p in (copies.stored(base), path, copies.stored(revised))
    )
    write_atomic(scratch := copies.within(f"{STATE}/cache/merged"), merge(old, ours, theirs, path))
    return copies.keep(scratch)


def merge(base: bytes, authors: bytes, revised: bytes, path: Path) -> bytes:
    """Both sets of changes, line by line and with the author's line endings."""
    newline = b"\r\n" if b"\r\n" in authors else b"\n"
    old, *sides = (each.replace(b"\r\n", b"\n").split(b"\n") for each in (base, authors, revised))
    hunks = sorted(
        {
            (start, end, tuple(side[low:high]))
            for side in sides
            for tag, start, end, low, high in SequenceMatcher(None, old, side, False).get_opcodes()
            if tag != "equal"
        }
    )
    for (start, end, _), (after, after_end, _) in pairwise(hunks):
        if after < end or start == end == after == after_end or b"\0" in base:
            message = "both you and the revision have changed these lines"
            raise ClaimlockError(message, file=path, line=after + 1, help=_AGAIN)
    for start, end, lines in reversed(hunks):
        old[start:end] = lines
    return newline.join(old)


def _require_no_new_error(
    copies: store.Copies, revision: Revision, now: Files, then: Files
) -> None:
    """The author may have changed the results or the code that the revised text rests on."""
    before, after = (check_copy(revision, copies.checkout(files)) for files in (now, then))
    if error := next(new_errors(before, after), None):
        message = f"the project has changed since, and with it the revision makes {error}"
        raise ClaimlockError(message, help=_AGAIN)
