"""Finds the figures and references that a manuscript names."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from claimlock.core.spans import Source
from claimlock.literature.bibliography import Entry, read_bibliography
from claimlock.literature.bibtex import month_strings, read_bibtex
from claimlock.literature.names import with_braced_accents
from claimlock.typeset.pandoc import Job, Node, find, plain_text
from claimlock.typeset.process import BuildError

_PICTURES = (".pdf", ".svg", ".png", ".jpg", ".jpeg")
_TEXT_FIELDS = ("title", "booktitle", "journal", "publisher")
_UNESCAPED = re.compile(r"(?<!\\)[%&#]")
_EMBEDDED = re.compile(
    r"(?s)\\begin\{filecontents\*?\}[^{]*\{([^}]*)\.bib\}(.*?)\\end\{filecontents"
)
_PRINTED_FIELDS = (
    "author editor title booktitle journal volume number pages publisher school institution "
    "howpublished edition version doi url"
).split()


def figure_file(job: Job, image: Node) -> Path | None:
    """None only in a lenient job."""
    name = unquote(image["c"][2][0])
    searched = re.search(r"\\graphicspath\s*\{((?:\s*\{[^{}]*\})+)", job.source.text)
    folders = ["", *re.findall(r"\{([^{}]*)\}", searched[1] if searched else "")]
    found = (job.locate(name, ("", *_PICTURES), folder) for folder in folders)
    path = next(filter(None, found), None)
    near = name if name in job.source.text else image["c"][2][0]
    if path is None:
        job.fault(f"the figure `{name}` is not in the project", near, "add it, or correct the path")
    elif path.suffix.lower() not in _PICTURES:
        job.fault(f"cannot print the figure `{name}`", near, "save it as PDF, SVG, PNG or JPEG")
        return None
    return path


def bibliography_files(job: Job, document: Node) -> list[Path]:
    """Those that the manuscript names, or else the project's sources.bib."""
    named = document["meta"].pop("bibliography", None)
    if named is None:
        return [path for path in [job.locate("sources.bib")] if path]
    paths = []
    for item in named["c"] if named["t"] == "MetaList" else [named]:
        name = plain_text(item)
        if path := job.locate(name, ("", ".bib")):
            paths.append(path)
        elif name and name.removesuffix(".bib") not in dict(_EMBEDDED.findall(job.source.text)):
            job.fault(f"the bibliography `{name}` is not there", name, "correct the path")
    return paths


def embedded_entries(source: Source) -> Iterator[Entry]:
    """Those of a .bib file that the manuscript itself writes."""
    for embedded in _EMBEDDED.finditer(source.text):
        above = "\n" * source.text.count("\n", 0, embedded.start(2))
        found = read_bibtex(Source(source.path, above + embedded[2]), month_strings())
        yield from (each for each in found if isinstance(each, Entry))


def cited_entries(job: Job, document: Node, files: list[Path]) -> list[Entry]:
    keys = dict.fromkeys(c["citationId"] for cite in find(document, "Cite") for c in cite["c"][0])
    bibliography = read_bibliography(files if keys else [])
    for entry in embedded_entries(job.source):
        bibliography.entries.setdefault(entry.key, entry)
    for key in keys:
        if key in bibliography.entries:
            continue
        for problem in bibliography.problems:
            if problem.key == key and not job.lenient:
                raise BuildError(
                    problem.message, file=problem.file, line=problem.line, help=problem.help
                )
        job.fault(
            f"the bibliography has no entry `{key}`",
            f"@{key}" if f"@{key}" in job.source.text else key,
            r"add it or correct the key; an at sign that cites nothing is written \@",
        )
    return [bibliography.entries[key] for key in keys if key in bibliography.entries]


def suits_bibtex(entry: Entry) -> bool:
    """Whether BibTeX itself prints the entry rightly from the user's own file."""
    names = entry.fields.get("author", "")
    printed = " ".join(entry.fields.get(name, "") for name in _TEXT_FIELDS)
    return (
        entry.file.suffix == ".bib"
        and not entry.fields.keys() & {"date", "journaltitle"}
        and with_braced_accents(names) == names
        and not _UNESCAPED.search(printed)
    )


def as_bibtex(entries: Iterable[Entry]) -> str:
    """Self-contained entries, with only the fields that a list of references prints."""
    blocks = []
    for entry in entries:
        fields = {name: entry.fields.get(name, "") for name in _PRINTED_FIELDS}
        fields["journal"] = fields["journal"] or entry.fields.get("journaltitle", "")
        for name in _TEXT_FIELDS:
            fields[name] = _UNESCAPED.sub(r"\\\g<0>", fields[name])
        fields |= {role: with_braced_accents(fields[role]) for role in ("author", "editor")}
        fields |= {"year": str(entry.year or ""), "doi": entry.doi}
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        blocks.append(f"@{entry.kind}{{{entry.key},\n{lines}}}\n")
    return "\n".join(blocks)
