"""The keys that a manuscript's bibliographies define.

Only keys are needed here, and they are found loosely: an entry that a full parser would reject
must not turn each citation of it into an accusation.
"""

import re

from claimlock.manuscript.builder import Builder
from claimlock.manuscript.model import Mention

_BIBTEX = re.compile(
    r"@\s*(?!(?:comment|string|preamble)\b)\w+\s*[{(]\s*([^\s,{}]+)|\bids\s*=\s*[{\"]([^{}\"]*)",
    re.IGNORECASE,
)
_CSL = r"""(?:"id"|(?<![\w-])id)\s*:\s*["']?([^\s"',}]+)"""
_HAYAGRIVA = r"""^["']?([^\s#"'][^\s"']*?)["']?:[ \t]*\r?$"""
_YAML = re.compile(f"{_CSL}|{_HAYAGRIVA}", re.MULTILINE)
BIBITEM = re.compile(r"\\(?:bibitem\s*(?:\[(?:[^\]{}]|\{.*?\})*\])?%?\s*|entry)\{([^{}]+)\}", re.S)
_PATTERNS = {
    ".bib": _BIBTEX,
    ".bibtex": _BIBTEX,
    ".json": re.compile(_CSL),
    ".yaml": _YAML,
    ".yml": _YAML,
    ".bbl": BIBITEM,
}


def read_keys(builder: Builder) -> None:
    """Fill the paper's `bibliographies` and `cite_keys`."""
    paper = builder.paper
    keys = set(builder.listed_keys or ())
    known = bool(builder.bibliography_names) or builder.listed_keys is not None
    for name, folder in builder.bibliography_names:
        folders = [folder, builder.home, *builder.folder.roots]
        typed = name.name if name.name.endswith(".bib") else f"{name.name}.bib"
        compiled = paper.sources[0].path.with_suffix(".bbl")
        present = typed in builder.virtual or builder.folder.find(name.name, folders, (".bib", ""))
        if not present and builder.folder.has(compiled):
            name = Mention(compiled.name, name.span)
        source = builder.load(name, folders, (".bib", ""))
        if source is None:
            known = False
            continue
        written = source in builder.virtual.values()
        pattern = _BIBTEX if written else _PATTERNS.get(source.path.suffix.lower())
        if pattern is None:
            builder.skip(name.span, f"cite keys cannot be read from {name.name}", "use BibTeX")
            known = False
            continue
        for match in pattern.finditer(source.text):
            keys.update(key.strip() for key in match[match.lastindex or 0].split(","))
        on_disk = not (written or builder.folder.archive or pattern is BIBITEM)
        if on_disk and source.path not in paper.bibliographies:
            paper.bibliographies.append(source.path)
    if builder.keys_ignore_case:
        folded = {key.lower() for key in keys}
        keys.update(cited.name for cited in paper.citations if cited.name.lower() in folded)
    if known:
        paper.cite_keys = keys
    elif paper.citations and not builder.bibliography_names:
        builder.skip(
            paper.citations[0].span,
            "cite keys were not checked: the manuscript names no bibliography",
            "name the bibliography file in the manuscript",
        )
