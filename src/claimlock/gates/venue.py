"""Holds a paper that has been read against what its venue asks for."""

import re
from collections.abc import Iterator, Sequence

from claimlock.manuscript.model import Paper
from claimlock.typeset.requirements import broken_limits, missing_headings
from claimlock.typeset.title_block import TitleBlock, take_title_block
from claimlock.typeset.venue import Venue

_RUN_IN = re.compile(r"[^.:]{4,60}(?=[.:]|$)")
_FRONT_MATTER = re.compile(r"(?s)\A---[ \t]*\r?\n(.*?\n)(?:---|\.\.\.)")
_ENVIRONMENTS = {r"\discintname": "Disclosure of interests", r"\begin{ack": "Acknowledgments"}


def missing_parts(venue: Venue, papers: Sequence[Paper]) -> list[str]:
    return missing_headings(venue, (name for paper in papers for name in _headings(paper)))


def exceeded_limits(venue: Venue, paper: Paper) -> dict[str, str]:
    summary = (p for p in paper.passages if p.section == ("Abstract",) and p.kind == "prose")
    return broken_limits(venue, " ".join(p.text.plain for p in summary), _keywords(paper))


def _headings(paper: Paper) -> Iterator[str]:
    """Statements are also headed by a few words in bold or italics at a paragraph's start."""
    for passage in paper.passages:
        yield from passage.section
        if passage.kind == "heading":
            yield passage.text.plain
        elif passage.kind == "prose" and (words := _RUN_IN.match(passage.text.plain)):
            span = passage.text.span()
            before = span.source.text[max(span.start - 12, 0) : span.start]
            if re.search(r"(?:[*_]|\\(?:textbf|textit|emph)\{|\\bf\w* )$", before):
                yield words[0]
    typed = "".join(source.text for source in paper.sources)
    yield from (heading for markup, heading in _ENVIRONMENTS.items() if markup in typed)


def _keywords(paper: Paper) -> list[str]:
    import yaml

    block = TitleBlock()
    for source in paper.sources:
        if source.path.suffix.lower() == ".tex":
            take_title_block(source.text, block)
        elif front := _FRONT_MATTER.match(source.text):
            try:
                listed = yaml.safe_load(front[1])["keywords"]
            except (yaml.YAMLError, KeyError, TypeError):
                continue  # the build reports bad front matter
            block.keywords += listed if isinstance(listed, list) else re.split("[,;]", str(listed))
    return block.keywords
