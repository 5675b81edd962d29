"""Prints a draft as Markdown or LaTeX, and tells which printed number has which binding."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from claimlock.agents.writer.facts import Fact, Facts, Number
from claimlock.agents.writer.prose import (
    Cite,
    Draft,
    Figure,
    Gap,
    Maths,
    Paragraph,
    Part,
    Ref,
    Section,
    Sentence,
    Table,
    plain_text,
)
from claimlock.checks.numerals import Numeral, find_numerals
from claimlock.checks.trace import Verdict
from claimlock.checks.tracer.run import trace_paper
from claimlock.core.errors import ClaimlockError
from claimlock.core.project import Project
from claimlock.literature.bibliography import Bibliography
from claimlock.manuscript.model import Paper
from claimlock.manuscript.read import read_paper
from claimlock.typeset import (
    Plot,
    draw_plot,
    escape_markdown,
    front_matter,
    markdown_figure,
    markdown_table,
    markdown_to_latex,
)
from claimlock.typeset.requirements import broken_limits, missing_headings
from claimlock.typeset.sources import as_bibtex
from claimlock.typeset.venue import venue_of

_REFERENCES = "references.bib"
Print = Callable[[Number], str]
_TAG = "918273.{:05}1"


@dataclass(frozen=True, slots=True)
class Target:
    """Where the manuscript goes. Its suffix gives the format."""

    path: Path
    root: Path


def for_venue(draft: Draft, project: Project) -> tuple[Draft, list[str]]:
    """The planned paper with a [TBD] for each part that the venue misses, and what to tell."""
    venue, sections, notes = venue_of(project), list(draft.sections), []
    for heading in missing_headings(venue, [section.heading for section in sections]):
        numbered = any(each.partition("|")[0] == heading for each in venue.sections)
        gap = Paragraph(((Gap(f"{heading.lower()}, which {venue.name} requires"),),), "fixed")
        back = (at for at, each in enumerate(sections) if numbered and not each.numbered)
        sections.insert(next(back, len(sections)), Section(heading, (gap,), numbered=numbered))
        notes.append(f"{venue.name} requires “{heading}”, so it is added as a [TBD]")
    summary = (
        s for section, p in draft.paragraphs() if section is sections[0] for s in p.sentences
    )
    notes += broken_limits(venue, " ".join(map(plain_text, summary)), draft.keywords).values()
    return replace(draft, sections=tuple(sections)), notes


def figures_of(draft: Draft, target: Target) -> dict[Path, Figure]:
    figures = (b for section in draft.sections for b in section.blocks if isinstance(b, Figure))
    return {target.path.parent / _figure_path(figure, target): figure for figure in figures}


def companion_files(draft: Draft, target: Target, sources: Bibliography) -> dict[Path, bytes]:
    """The figures and the cited references, so that the manuscript's folder stands alone."""
    files = {}
    for path, figure in figures_of(draft, target).items():
        content = figure.content
        if isinstance(content, Plot):
            content = draw_plot(content, "pdf" if path.suffix == ".pdf" else "svg")
        files[path] = content
    if cited := [sources.entries[key] for key in _cited(draft)]:
        files[target.path.with_name(_REFERENCES)] = as_bibtex(cited).encode()
    return files


def _cited(draft: Draft) -> list[str]:
    parts = (part for _, paragraph in draft.paragraphs() for s in paragraph.sentences for part in s)
    return sorted({key for part in parts if isinstance(part, Cite) for key in part.keys})


def manuscript_text(draft: Draft, target: Target, number: Print = lambda n: n.text) -> str:
    abstract, *sections = draft.sections
    summary = (s for b in abstract.blocks if isinstance(b, Paragraph) for s in b.sentences)
    head = front_matter(
        {
            "title": escape_markdown(draft.title),
            "author": [escape_markdown(name) for name in draft.authors],
            "abstract": " ".join(markdown(said, number) for said in summary),
            "keywords": [escape_markdown(word) for word in draft.keywords],
            "bibliography": _REFERENCES if _cited(draft) else "",
        }
    )
    text = "\n".join([head, *(block for s in sections for block in _section(s, target, number))])
    if target.path.suffix == ".tex":
        return markdown_to_latex(text, target.path, root=target.root)
    return text


def bound_numbers(
    draft: Draft, target: Target, text: str, facts: Facts
) -> tuple[Paper, list[tuple[Verdict, str]]]:
    """Each number that code printed in `text`, with its binding.

    A twin of the manuscript has a tag in place of each such number. Both have their numerals in
    the same order, so the tags tell them from the brief's numbers in any format.
    """
    tags: dict[str, Number] = {}

    def tag(number: Number) -> str:
        tags[name := _TAG.format(len(tags))] = number
        return name

    twin = read_paper(target.path, root=target.root, text=manuscript_text(draft, target, tag))
    paper = read_paper(target.path, root=target.root, text=text)
    verdicts = trace_paper(paper, facts.evidence, facts.study.aliases).verdicts
    at = {verdict.numeral.span: verdict for verdict in verdicts}
    pairs = [
        (at[real.span], tags[tagged.written])
        for real, tagged in zip(_numerals(paper), _numerals(twin), strict=False)
        if tagged.written in tags and real.span in at
    ]
    agree = (v.numeral.agrees(float(n.text) if n.is_bound else n.value) for v, n in pairs)
    if len(pairs) != len(tags) or not all(agree):
        raise ClaimlockError(
            "a printed number could not be found again in the manuscript, so nothing was written",
            file=target.path,
            help="please report this, with the brief and the result files",
        )
    return paper, [(verdict, number.binding) for verdict, number in pairs]


def _numerals(paper: Paper) -> list[Numeral]:
    cells = (cell.text for table in paper.tables for row in table.rows for cell in row)
    texts = [*(passage.text for passage in paper.passages), *cells]
    return [numeral for text in texts for numeral in find_numerals(text)]


def markdown(said: Sentence, number: Print = lambda n: n.text) -> str:
    return "".join(_part(part, number) for part in said).strip()


def _part(part: Part, number: Print) -> str:
    match part:
        case Fact():
            return "".join(_text(p) if isinstance(p, str) else number(p) for p in part.pieces)
        case Cite(keys, in_text):
            cited = (
                f"@{k}" if re.fullmatch(r"\w+(?:[:./+-]\w+)*", k) else f"@{{{k}}}" for k in keys
            )
            return next(cited) if in_text else f"[{'; '.join(cited)}]"
        case Ref(label):
            return f"@{label}"
        case Maths(source):
            return source
        case Gap(needed):
            return f"[TBD: {escape_markdown(re.sub(r'[][]', '', needed))}]"
    return _text(part)


def _text(text: str) -> str:
    """Escaped, with the spaces at its ends kept."""
    if not text.strip():
        return " " * bool(text)
    return " " * text[0].isspace() + escape_markdown(text) + " " * text[-1].isspace()


def _section(section: Section, target: Target, number: Print) -> Iterator[str]:
    if section.heading:
        unnumbered = "" if section.numbered else " {.unnumbered}"
        yield f"{'#' * section.level} {escape_markdown(section.heading)}{unnumbered}\n"
    for block in section.blocks:
        match block:
            case Paragraph():
                # A sentence to a line, so that a later change is one line of a diff.
                yield "".join(
                    f"{'- ' * block.listed}{markdown(s, number)}\n" for s in block.sentences
                )
            case Table():
                rows = [[_part(cell, number) for cell in row] for row in block.rows]
                header = [escape_markdown(name) for name in block.header]
                yield markdown_table(
                    header, rows, caption=markdown(block.caption), label=block.label
                )
            case Figure():
                path = _figure_path(block, target)
                yield markdown_figure(path, caption=markdown(block.caption), label=block.label)


def _figure_path(figure: Figure, target: Target) -> str:
    ours_in_latex = isinstance(figure.content, Plot) and target.path.suffix == ".tex"
    return (
        f"figures/{figure.label.removeprefix('fig:')}{'.pdf' if ours_in_latex else figure.suffix}"
    )
