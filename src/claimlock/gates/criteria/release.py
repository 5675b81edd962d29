"""G8: what must hold of the paper as a whole."""

import re
from collections.abc import Iterator
from itertools import groupby

from claimlock.core.errors import ClaimlockError
from claimlock.gates.criteria import criterion
from claimlock.gates.model import Blocker
from claimlock.gates.outline import PLANNED
from claimlock.gates.sections import span_of, text_of
from claimlock.gates.situation import Situation
from claimlock.gates.sources import OverLimit, build_final
from claimlock.manuscript.model import Passage

_SHARED = r"(?:data(?:sets?)?|code|software|scripts?|materials?|implementation|checkpoints?)"
_HEADING = re.compile(rf"(?i)\b{_SHARED}\b.*\b(?:availab|access|sharing)|availab.*\b{_SHARED}\b")
_PROMISE = re.compile(
    rf"(?i)\b(?:our|all|the) (?:\w+ )?{_SHARED}\b[^.]{{0,80}}\b(?:is|are|will be)(?: made)?"
    r" (?:(?:publicly|freely|openly) available|available (?:at|online|upon|on request)|released)\b"
    rf"|\bwe (?:will )?(?:release|open-source) (?:our|the|all) {_SHARED}\b"
)
_LINK = re.compile(
    r"(?i:https?://|\\(?:url|href)\b|www\.|doi:|\b10\.\d{4,}/|\w\.(?:com|org|io|gov|net|edu)/)"
    r"|\[@|\b[A-Z]{2,6}-?\d{4,}\b"  # a cited deposit, or an accession number
)


@criterion("G8")
def linked_availability(now: Situation) -> Iterator[Blocker]:
    for paper in now.papers:
        for _, group in groupby((p for p in paper.passages if p.text.plain), key=_statement):
            passages = list(group)
            headed = isinstance(_statement(passages[0]), tuple)
            body = [each for each in passages if each.kind != "heading"]
            said = [each for each in body if headed or _PROMISE.search(each.text.plain)]
            if said and not any(map(_has_link, body)):
                yield Blocker(
                    "unlinked-availability",
                    "the availability statement has no link",
                    "add the address, DOI or accession number",
                    tuple(text_of(each) for each in said),
                    span=span_of(said[0]),
                    quote=text_of(said[0]),
                )


def _statement(passage: Passage) -> tuple[str, ...] | int:
    """A whole availability section is one statement; elsewhere each paragraph is."""
    for depth, heading in enumerate(passage.section, 1):
        if _HEADING.search(heading):
            return passage.section[:depth]
    return passage.paragraph


def _has_link(passage: Passage) -> bool:
    span = span_of(passage)
    # The target of a link whose words end the sentence is typed after them.
    typed = span.source.text[span.start : span.end + 12]
    return bool(_LINK.search(text_of(passage)) or re.search(r"https?://|\\(?:url|href)\b", typed))


@criterion("G8")
def finished_writing(now: Situation) -> Iterator[Blocker]:
    if now.plan:
        help = f"run `claimlock write`, or delete {PLANNED} to keep the present manuscript"
        yield Blocker("unfinished-write", "a new draft is planned", help, waiver="never")


@criterion("G8", slow=True)
def successful_build(now: Situation) -> Iterator[Blocker]:
    try:
        build_final(now.files, now.mains, now.project)
    except OverLimit as error:
        yield Blocker("over-page-limit", error.message, error.help, waiver="never")
    except ClaimlockError as error:
        at = f"{error.file.name}{f':{error.line}' if error.line else ''}: " if error.file else ""
        message = f"the paper does not build: {at}{error.message}"
        yield Blocker("failed-build", message, error.help, waiver="never")
