"""G1 and G8: the venue's template, sections, statements and limits."""

from collections.abc import Iterator

from claimlock.core.errors import InputError
from claimlock.core.files import shown
from claimlock.gates.criteria import criterion
from claimlock.gates.model import Blocker, Unchecked
from claimlock.gates.situation import Situation
from claimlock.gates.venue import exceeded_limits, missing_parts
from claimlock.typeset.edition import layout_gap
from claimlock.typeset.requirements import missing_headings
from claimlock.typeset.venue import venue_of


@criterion("G1", "G8")
def venue_requirements(now: Situation) -> Iterator[Blocker | Unchecked]:
    try:
        venue = venue_of(now.project)
    except InputError as error:
        at = f"{shown(error.file)}{f':{error.line}' if error.line else ''}: " if error.file else ""
        yield Blocker("broken-venue", at + error.message, error.help, waiver="never")
        return
    if gap := layout_gap(venue, "".join(now.mains[:1])):
        yield Unchecked(f"the venue's layout: {gap}")
    planned = missing_headings(venue, now.plan.sections) if now.plan else None
    for heading in missing_parts(venue, now.papers) if planned is None else planned:
        message = f"{venue.name} requires “{heading}”, and the paper has no such heading"
        name = "-".join(heading.lower().split())
        yield Blocker("missing-section", message, "add it", (venue.name,), name=name)


@criterion("G8")
def venue_limits(now: Situation) -> Iterator[Blocker | Unchecked]:
    try:
        venue = venue_of(now.project)
    except InputError:
        yield Unchecked("the venue's limits, until its file can be read")
        return
    for name, message in exceeded_limits(venue, now.papers[0]).items():
        yield Blocker("over-limit", message, "shorten it", (message,), name=name)
