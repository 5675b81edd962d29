"""G4: the data, the figures, and whatever was done by hand to make a number pass."""

from collections.abc import Iterator
from dataclasses import replace

from claimlock.gates.criteria import criterion
from claimlock.gates.criteria.awaiting import awaiting
from claimlock.gates.items import file_item, lock_items
from claimlock.gates.model import Blocker
from claimlock.gates.situation import Situation


@criterion("G4")
def readable_inputs(now: Situation) -> Iterator[Blocker]:
    for skipped in now.not_checked:
        if "refs verify" in skipped.help:
            continue  # G2 names each of those sources
        if skipped.file is None:
            unbacked = [n.numeral.written for n in now.numbers if n.status != "exempt"]
            help = "put the results in results/, or set `evidence` in claimlock.toml"
            yield Blocker("missing-data", skipped.reason, help, (skipped.reason, sorted(unbacked)))
        else:
            message = f"{now.name(skipped.file)}: {skipped.reason}"
            yield Blocker("unread-input", message, skipped.help or "correct the file", (message,))


@criterion("G4")
def traced_figures(now: Situation) -> Iterator[Blocker]:
    known = {artifact.name for artifact in now.artifacts}
    for figure in (figure for paper in now.papers for figure in paper.figures):
        if figure.path and (name := now.name(figure.path)) not in known:
            known.add(name)
            yield Blocker(
                "untraced-figure",
                f"nothing says which data {name} shows",
                f"run `claimlock bind --figure {name} --data FILE`",
                (file_item(name, now.files.get(name, b"")).hash,),
                span=figure.span,
            )


@criterion("G4", "G5", "G7")
def approved_bindings(now: Situation) -> Iterator[Blocker]:
    """Anyone can edit claims.lock and the settings, so what they excuse needs the owner's word."""
    for thing, section in lock_items(now):
        for blocker in awaiting(now, thing, "G4", "counts only once the owner has approved it"):
            yield replace(blocker, section=section)
