"""Takes the authors out of a copy of the manuscript, for double-blind review."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from claimlock.core.files import decode
from claimlock.core.spans import Source, Span
from claimlock.gates.release.identities import (
    BYLINE_MACRO,
    HIDDEN,
    Identities,
    group_end,
    typst_byline,
)
from claimlock.gates.situation import Situation
from claimlock.manuscript.model import Passage

THANKS = (
    r"(?i:acknowledge?ments?|funding|financial support|(?:credit )?author(?:s'?|ship)?"
    r" (?:contributions?|information)|about the authors?)"
)
_MARKDOWN = (".md", ".markdown")
_BYLINE = re.compile(
    r"(?<!command)(?<!def)(?<!\\)\\(?i:(?P<author>author)|authornames|affil|affiliations?|address"
    r"|institute|e?mail|ead|thanks|orcid(?:id|link)?|authornote|authfn|corres|cortext|fntext"
    r"|(?:short|running)authors?|authorrunning|icml(?:corresponding)?author|icmlaffiliation"
    r"|acknowledge?ments?|acks|funding|authorcontributions)\*?\s*(?:\[[^\]]*\]\s*)*(?=\{[^}])"
)
_TEX_SECTION = re.compile(
    rf"\\(?P<level>(?:sub)*section|paragraph|bmhead)\*?\s*\{{\s*{THANKS}[^{{}}]*\}}.*?"
    r"(?=\\(?:(?:sub)*section|paragraph|bmhead|chapter|appendix|bibliography\w*|printbibliography"
    r"|input|include)\b|\\begin\{(?:thebibliography|appendi\w+)\}|\\end\{document\}|\Z)"
    r"|\\begin\{(?P<name>acks?|acknowledge?ments?|IEEEbiography\w*)\}.*?\\end\{(?P=name)\}",
    re.DOTALL,
)
_MARKDOWN_SECTION = re.compile(rf"(?ms)^#+[ \t]+[*_\d. ]*{THANKS}\b.*?(?=^#+[ \t]|\Z)")
_TYPST_FIELDS = r"authors?|affiliations?|institutions?|thanks|e-?mails?|acknowledge?ments?|funding"
_TYPST_SECTION = re.compile(
    rf"(?ms)^(?:=+[ \t]+|#heading(?:\([^()]*\))?\[){THANKS}\b.*?"
    r"(?=^=+[ \t]|^#(?:heading|bibliography|include|pagebreak|show|set)\b|\Z)"
)
# A paragraph that opens with its heading in bold or italics.
_RUN_IN = re.compile(
    rf"(?ms)^(?:\\noindent\s*)?(?:[*_]{{1,2}}|\\(?:textbf|textit|emph)\{{){THANKS}[.:]?[*_}}]+[.:]?\s*"
    r".*?(?=\n\s*\n|\\end\{document|[\\#]bibliography|\Z)"
)
_FRONT_MATTER = re.compile(r"(?s)\A---[ \t]*\r?\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)")
_FIELDS = re.compile(r"(?i)author|affil|institut|thanks|e-?mail|address|orcid|acknowledg|funding")
_REFERENCES = re.compile(r"(?s)(\\begin\{thebibliography\}.*?\\end\{thebibliography\})")


def blinded(now: Situation, identities: Identities) -> Mapping[str, bytes]:
    """The sources, less the byline and the thanks, with each other name replaced."""
    cuts: dict[Path, dict[tuple[int, int], str]] = defaultdict(dict)
    for passage in identities.bylines:
        for index, span in enumerate(_typed(passage)):
            cuts[span.source.path][span.start, span.end] = "" if index else HIDDEN
    files = dict(now.files)
    for path in {source.path for paper in now.papers for source in paper.sources}:
        name = now.name(path)
        if name not in files or path.suffix.lower() in (".bib", ".bbl", ".csv"):
            continue
        source = decode(files[name], path)
        if path.suffix.lower() == ".typ":
            places = dict.fromkeys(typst_byline(source.text, _TYPST_FIELDS), HIDDEN)
            text = _TYPST_SECTION.sub("", _cut(source, places))
        else:
            text = _cut(source, cuts[path])
            text = _markdown(text) if path.suffix.lower() in _MARKDOWN else _latex(text)
        parts = _REFERENCES.split(_RUN_IN.sub("", text))
        parts[::2] = map(identities.hide, parts[::2])
        files[name] = "".join(parts).encode(source.encoding or "utf-8")
    return files


def _typed(passage: Passage) -> Iterator[Span]:
    """Whole lines of Markdown. In LaTeX only words, so that the mark-up around them still holds."""
    span = passage.text.span()
    if span.source.path.suffix.lower() in _MARKDOWN:
        text = span.source.text
        end = text.find("\n", span.end)
        yield Span(span.source, text.rfind("\n", 0, span.start) + 1, end if end > 0 else len(text))
        return
    for piece in passage.text.pieces:
        typed = piece.source.text[piece.start : piece.end]
        if re.search(r"[^\W\d]{2}", typed) and not re.search(r"[\\{}$\n]", typed):
            yield Span(piece.source, piece.start, piece.end)


def _cut(source: Source, cuts: Mapping[tuple[int, int], str]) -> str:
    text, reached = source.text, len(source.text)
    front = _FRONT_MATTER.match(text)
    for (start, end), replacement in sorted(cuts.items(), reverse=True):
        if end <= reached and not (front and start < front.end()):
            text, reached = text[:start] + replacement + text[end:], start
    return text


def _markdown(text: str) -> str:
    import yaml

    if front := _FRONT_MATTER.match(text):
        fields = yaml.safe_load(front[1])
        if isinstance(fields, dict):
            kept = {name: value for name, value in fields.items() if not _FIELDS.search(str(name))}
            dumped = yaml.safe_dump(kept | {"author": HIDDEN}, allow_unicode=True, width=10**6)
            text = f"---\n{dumped}---\n{text[front.end() :]}"
    return _MARKDOWN_SECTION.sub("", text)


def _latex(text: str) -> str:
    text = re.sub(r"(\\(?:url|href)\{[^{}]*\}|\\.)|%.*", lambda found: found[1] or "%", text)
    text = _TEX_SECTION.sub("", text)
    for macro in reversed(list(BYLINE_MACRO.finditer(text))):
        text = f"{text[: macro.end()]}{{{HIDDEN}}}{text[group_end(text, macro.end()) :]}"
    out, at, named = [], 0, False
    while found := _BYLINE.search(text, at):
        out.append(text[at : found.start()])
        if found["author"] and not named:
            out.append(f"\\{found['author']}{{{HIDDEN}}}")
            named = True
        at = found.end()
        while text.startswith("{", at):
            at = group_end(text, at)
    return "".join([*out, text[at:]])
