"""The copy that the scientist works on, and how a question about it is put."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files as shipped
from pathlib import Path

from claimlock.agents.reviser import store
from claimlock.agents.reviser.model import Concern, Files, Revision
from claimlock.agents.reviser.numbers import Checked
from claimlock.agents.writer.words import terms
from claimlock.core.files import read_source
from claimlock.core.project import Project
from claimlock.evidence.model import LabelColumn, pointer
from claimlock.experiments.hashes import is_under
from claimlock.tasks import Json, Outcome, Runner, Task, Unanswered

_ROOMS = (120_000, 16_000, 2500)  # characters of the user's files, until the model can hold them


@dataclass
class Bench:
    revision: Revision
    copies: store.Copies
    runner: Runner
    check: Callable[[Project], Checked]
    say: Callable[[str], None]
    _last: tuple[Files, Checked] | None = field(default=None, init=False)

    def checked(self, files: Files) -> Checked:
        """It leaves `files` in the working folder."""
        project = self.copies.checkout(files)
        if not self._last or self._last[0] != files:
            self._last = files, self.check(project)
        return self._last[1]

    def save(self) -> None:
        store.save(self.copies.home, self.revision)

    def name(self, path: Path) -> str:
        return path.resolve().relative_to(self.copies.work).as_posix()

    def sources(self) -> dict[str, str]:
        """The paper's own files. A table that a script writes among the results is a result."""
        revision = self.revision
        results = [each for each in revision.evidence if not is_under(revision.manuscript, [each])]
        sources = self.checked(revision.files).papers[0].sources
        named = {self.name(source.path): source.text for source in sources}
        return {name: text for name, text in named.items() if not is_under(name, results)}

    def text(self, files: Files, name: str) -> str:
        return read_source(self.copies.stored(files[name])).text if name in files else ""

    def ask(self, task_within: Callable[[int], Task]) -> Outcome:
        for room in _ROOMS:
            outcome = self.runner.ask(task_within(room))
            if not (isinstance(outcome, Unanswered) and outcome.kind == "too_long"):
                break
        return outcome


@cache
def prompt(name: str) -> str:
    return shipped(__package__).joinpath("prompts", f"{name}.md").read_text("utf-8")


def why_unanswered(outcome: Unanswered) -> list[str]:
    return list(outcome.attempts[-1].problems) if outcome.attempts else [outcome.reason]


def shown_concern(concern: Concern) -> Json:
    """With what earlier rounds tried. No score is ever shown to the scientist."""
    earlier = [
        {
            "status": turn.status,
            "reason": turn.reason,
            "rolled_back": turn.rolled_back,
            "changes": [{"before": each.before, "after": each.after} for each in turn.edits],
        }
        for turn in concern.turns
    ]
    said = {"text": concern.text, "quote": concern.quote, "closed_when": concern.criterion}
    return said | ({"earlier_rounds": earlier} if earlier else {})


def excerpts(texts: dict[str, str], about: Concern, room: int) -> dict[str, str]:
    """The files whole if they fit, or else their paragraphs that are nearest the weakness."""
    texts = {name: text.replace("\r\n", "\n") for name, text in texts.items()}
    if sum(map(len, texts.values())) <= room:
        return texts
    wanted, quote = terms(f"{about.text} {about.quote}"), " ".join(about.quote.split())
    parts = [(name, part) for name, text in texts.items() for part in text.split("\n\n")]

    def nearness(at: int) -> tuple[bool, int]:
        part = parts[at][1]
        return bool(quote) and quote in " ".join(part.split()), len(wanted & terms(part))

    kept = []
    for at in sorted(range(len(parts)), key=nearness, reverse=True):
        if len(parts[at][1]) <= room:
            room -= len(parts[at][1]) + 7
            kept.append(at)
    chosen: dict[str, list[str]] = {}
    for at in sorted(kept):
        chosen.setdefault(parts[at][0], []).append(parts[at][1])
    return {name: "\n\n[…]\n\n".join(each) for name, each in chosen.items()}


def shown_results(checked: Checked, room: int, first: Sequence[str] = ()) -> list[str]:
    """Each result file's columns and as many of its rows as fit, beginning with `first`."""
    evidence, lines = checked.evidence, []
    files = sorted(evidence.hashes, key=lambda name: (name not in first, name))
    for name in files:
        share = max(room // len(files), 300)
        lines.append("\n".join(_within(_described(checked, name), share)))
    return list(_within(iter(lines), room))


def _described(checked: Checked, file: str) -> Iterator[str]:
    yield file
    for table in (each for each in checked.evidence.tables if each.file == file):
        part = f"#{table.part}: " if table.part else ""
        yield f"{part}{table.rows} rows of {', '.join(each.name for each in table.columns)}"
        for row in range(table.rows):
            yield ", ".join(
                (*each.levels, "")[each.codes[row]]
                if isinstance(each, LabelColumn)
                else f"{each.values[row]:.6g}"
                for each in table.columns
            )
    for leaf in (each for each in checked.evidence.leaves if each.file == file):
        yield f"{pointer(leaf.path)} = {leaf.value:.6g}"


def _within(lines: Iterator[str], room: int) -> Iterator[str]:
    for line in lines:
        if (room := room - len(line)) < 0:
            yield "…"
            return
        yield line
