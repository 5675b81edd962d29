"""What G1 and G2 are about. `write` knows it before there is a manuscript."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from claimlock.core.files import text_hash
from claimlock.core.project import STATE
from claimlock.gates.sources import name_in
from claimlock.manuscript.model import Paper
from claimlock.tasks.store import damaged, read_stored, write_stored

PLANNED = f"{STATE}/write/outline.json"


@dataclass(frozen=True, slots=True)
class Outline:
    title: str = ""
    sections: tuple[str, ...] = ()
    cited: tuple[str, ...] = ()
    bibliographies: tuple[str, ...] = ()  # relative to the project


def outline_of(papers: Sequence[Paper], bibliographies: Sequence[Path], root: Path) -> Outline:
    headings = (each.section[0] for paper in papers for each in paper.passages if each.section)
    cited = (each.name for paper in papers for each in paper.citations if each.name != "*")
    return Outline(
        papers[0].title if papers else "",
        tuple(dict.fromkeys(headings)),
        tuple(dict.fromkeys(cited)),
        tuple(dict.fromkeys(name_in(path, root) for path in bibliographies)),
    )


def save_plan(root: Path, outline: Outline, papers: Sequence[Paper]) -> None:
    write_stored(root / PLANNED, {"replaces": _hash(papers), **asdict(outline)})


def drop_plan(root: Path) -> None:
    (root / PLANNED).unlink(missing_ok=True)


def read_plan(root: Path, papers: Sequence[Paper]) -> Outline | None:
    """The plan of a `write` that waits at a gate. It lapses once the manuscript changes."""
    path = root / PLANNED
    if not path.exists():
        return None
    stored = read_stored(path)
    lists = [stored.get(name) for name in ("sections", "cited", "bibliographies")]
    if not all(isinstance(each, list) for each in lists):
        raise damaged(path)
    outline = Outline(str(stored.get("title", "")), *(tuple(map(str, e or ())) for e in lists))
    if any(not (root / n).resolve().is_relative_to(root.resolve()) for n in outline.bibliographies):
        raise damaged(path)
    return outline if stored.get("replaces") == _hash(papers) else None


def _hash(papers: Sequence[Paper]) -> str:
    return text_hash(json.dumps([text_hash(s.text) for paper in papers for s in paper.sources]))
