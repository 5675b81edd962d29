"""Takes the authors out of a copy of the manuscript, for double-blind review."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from claimlock.core.files import decode
from claimlock.core.spans import Source
from claimlock.gates.release.identities import BYLINE_MACRO, HIDDEN, Identities, group_end
from claimlock.gates.situation import Situation

THANKS = (
    r"(?i:acknowledge?ments?|funding|financial support|(?:credit )?author(?:s'?|ship)?"
    r" (?:contributions?|information)|about the authors?)"
)
_BYLINE = re.compile(
    r"(?<!command)(?<!def)(?<!\\)\\(?i:(?P<author>author)|authornames|affil|affiliations?|address"
    r"|institute|e?mail|ead|thanks|orcid(?:id|link)?|authornote|authfn|corres|cortext|fntext"
    r"|(?:short|running)authors?|authorrunning|icml(?:corresponding)?author|icmlaffiliation"
    r"|acknowledge?ments?|acks|funding|authorcontributions)\*?\s*(?:\[[^\]]*\]\s*)*(?=\{)"
)
_TEX_SECTION = re.compile(
    rf"\\(?P<level>(?:sub)*section|paragraph|bmhead)\*?\s*\{{\s*{THANKS}[^{{}}]*\}}.*?"
    r"(?=\\(?:(?:sub)*section|paragraph|bmhead|chapter|appendix|bibliography\w*|printbibliography"
    r"|input|include)\b|\\begin\{(?:thebibliography|appendi\w+)\}|\\end\{document\}|\Z)"
    r"|\\begin\{(?P<name>acks?|acknowledge?ments?|IEEEbiography\w*)\}.*?\\end\{(?P=name)\}",
    re.DOTALL,
)
_MARKDOWN_SECTION = re.compile(rf"(?ms)^#+[ \t]+[*_\d. ]*{THANKS}\b.*?(?=^#+[ \t]|\Z)")
_FRONT_MATTER = re.compile(r"(?s)\A---[ \t]*\r?\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)")
_FIELDS = re.compile(r"(?i)author|affil|institut|thanks|e-?mail|address|orcid|acknowledg|funding")
_REFERENCES = re.compile(r"(?s)(\\begin\{thebibliography\}.*?\\end\{thebibliography\})")


def blinded(now: Situation, identities: Identities) -> Mapping[str, bytes]:
    """The sources, less the byline and the thanks, with each other name replaced."""
    cuts: dict[Path, dict[tuple[int, int], str]] = defaultdict(dict)
    for passage in identities.bylines:
        words = (each for each in passage.text.pieces if each.length and each.end > each.start)
        for index, piece in enumerate(words):
            typed = piece.source.text[piece.start : piece.end]
            if re.search(r"\w", typed) and not re.search(r"[\\{}$\n]", typed):
                cuts[piece.source.path][piece.start, piece.end] = "" if index else HIDDEN
    files = dict(now.files)
    for path in {source.path for paper in now.papers for source in paper.sources}:
        name = now.name(path)
        if name not in files or path.suffix.lower() in (".bib", ".bbl", ".csv"):
            continue
        source = decode(files[name], path)
        is_markdown = path.suffix.lower() in (".md", ".markdown")
        text = _cut(source, cuts[path])
        text = _markdown(text) if is_markdown else _latex(text)
        parts = _REFERENCES.split(text)
        parts[::2] = map(identities.hide, parts[::2])
        files[name] = "".join(parts).encode(source.encoding or "utf-8")
    return files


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
