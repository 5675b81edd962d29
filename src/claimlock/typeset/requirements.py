"""What a venue asks of a paper: its headings, its limits, and the class to set it in."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from claimlock.typeset import tex
from claimlock.typeset.venue import Venue

_REFERENCES = re.compile(r"references|bibliography|literaturecited|workscited")


def missing_headings(venue: Venue, headings: Iterable[str]) -> list[str]:
    """The required sections and statements that no heading names."""
    have = [_words(heading) for heading in headings]
    wanted = (each.split("|") for each in (*venue.sections, *venue.statements))
    return [
        wordings[0]
        for wordings in wanted
        if not any(_words(wording) <= words for wording in wordings for words in have)
    ]


def broken_limits(venue: Venue, abstract: str, keywords: Sequence[str]) -> dict[str, str]:
    """A sentence for each, by the limit's name."""
    words = sum(any(map(str.isalnum, word)) for word in abstract.split())
    counted = {
        "abstract_words": (words, f"the abstract has {words} words"),
        "keywords": (len(keywords), f"the paper has {len(keywords)} keywords"),
    }
    return {
        name: f"{said}, and {venue.name} allows {limit}"
        for name, (count, said) in counted.items()
        if (limit := getattr(venue.limits, name)) and count > limit
    }


def page_fault(venue: Venue, pages: Sequence[str]) -> str:
    """`pages` are the text of each. Empty if they are within the limit."""
    limit, counts_all = venue.limits.pages, venue.limits.count_references
    count = len(pages) if counts_all else _pages_before_references(pages)
    if not limit or count <= limit:
        return ""
    part = "" if counts_all else " before the references"
    return f"the paper has {count} pages{part}, and {venue.name} allows {limit}"


def missing_tex(venue: Venue) -> str:
    """What must be installed before a paper can be set in the venue's class. Empty if nothing."""
    if not tex.installed_engine():
        return f"{venue.name}'s class {venue.document_class} needs TeX (latexmk or Tectonic)"
    needed = (f"{venue.document_class}.cls", f"{venue.citations.style}.bst")
    if lost := [name for name in needed if name not in dict(venue.template) and tex.lacks(name)]:
        source = "its template" if venue.template else "TeX Live's collection-publishers"
        return f"{venue.name}'s layout needs {' and '.join(lost)}, from {source}"
    return ""


def _words(heading: str) -> set[str]:
    words = re.findall(r"[^\W\d_]+", heading.lower().replace("gement", "gment"))
    return {word.removesuffix("s") for word in words}


def _pages_before_references(pages: Sequence[str]) -> int:
    """Without their digits, since lines and pages may be numbered, running heads repeat."""
    lines = [[re.sub(r"[\W\d]", "", line.lower()) for line in p.splitlines()] for p in pages]
    repeats = Counter(line for page in lines for line in set(page))
    for number, page in reversed(list(enumerate(lines, 1))):
        for at, line in enumerate(page):
            if _REFERENCES.fullmatch(line):
                return number - all(not above or repeats[above] > 1 for above in page[:at])
    return len(pages)
