"""Shows a sentence of the source with its mark-up masked, and puts an edited one back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from string import ascii_lowercase

from claimlock.core.spans import Span
from claimlock.manuscript.model import Passage

MARK = re.compile(r"\{([a-z])\}")
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_BRACKETED = r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
_ROUND = r"\((?:[^()]|\([^()]*\))*\)"
_KEY = r"(?<!\w)@\w(?:[\w:./-]*\w)?"
_LATEX = (
    rf"\$(?:\\.|[^$\\])+\$|\\\(.+?\\\)|\\[A-Za-z]+\*?(?:{_BRACKETED}|{_BRACED})*"
    rf"|\\[^A-Za-z\[\]()\\%]|{_BRACED}|``|''"
)
_EMPHASIS = r"(?<![\w*])(\*\*?|__?)(?=\S).+?(?<=\S)\1(?![\w*])"
_MARKUP = {
    "latex": re.compile(rf"~?(?:{_LATEX})~?", re.DOTALL),
    "markdown": re.compile(
        rf"`[^`]+`|\$[^$]+\$|\^?{_BRACKETED}(?:{_ROUND}|{_BRACED}|{_BRACKETED})?|{_KEY}|{_EMPHASIS}"
        rf"|<[^<>\s][^<>]*>|https?://\S*[^\s.,;)]|\\[A-Za-z]+(?:{_BRACED})*|\\.|&\w+;|\w+_\w+"
        r"|\^\S+\^",
        re.DOTALL,
    ),
    "typst": re.compile(
        rf"`[^`]+`|\$[^$]+\$|#\w+(?:[.-]\w+)*(?:{_ROUND}|{_BRACKETED})*|{_KEY}|{_EMPHASIS}"
        r"|https?://\S*[^\s.,;)]|\\.",
        re.DOTALL,
    ),
}
# What is left of mark-up once the whole pieces are masked, and what a model may not bring in.
_LOOSE = {
    "latex": re.compile(r"[\\{}$%&#^_`]"),
    "markdown": re.compile(r"[\\{}$`*_\[\]|@^#]|<\S|\n\s*[>+-]"),
    "typst": re.compile(r"[\\{}$`*_\[\]#@]|<\S|//|\n\s*[=+-]"),
}
_LANGUAGES = {".tex": "latex", ".ltx": "latex", ".typ": "typst"}


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    passage: Passage
    span: Span
    language: str
    masked: str  # with the source's own white space
    marks: dict[str, str]

    @property
    def shown(self) -> str:
        return " ".join(self.masked.split())


def editable(passage: Passage) -> Sentence | None:
    """None if the sentence is no run of source that can be replaced as a whole."""
    text, span = passage.text, passage.text.span()
    language = _LANGUAGES.get(span.source.path.suffix.lower(), "markdown")
    ends = text.pieces[0], text.pieces[-1]
    if any(piece.macro or piece.source is not span.source for piece in ends):
        return None
    marks: dict[str, str] = {}
    letters = iter(ascii_lowercase)

    def mask(found: re.Match[str]) -> str:
        marks[letter := next(letters, "?")] = found[0]
        return f"{{{letter}}}"

    typed = span.text.replace("\\%", "\0") if language == "latex" else span.text
    if language == "latex" and "%" in typed:  # a comment would swallow whatever moved after it
        return None
    masked = _MARKUP[language].sub(mask, typed)
    if _LOOSE[language].search(MARK.sub("", masked)) or re.search(r"\n\s*\n", masked):
        return None
    marks = {letter: markup.replace("\0", "\\%") for letter, markup in marks.items()}
    return Sentence(passage, span, language, masked.replace("\0", "%"), marks)


def problems(sentence: Sentence, edited: str) -> Iterator[str]:
    if sorted(MARK.findall(edited)) != sorted(sentence.marks):
        listed = " ".join(f"{{{letter}}}" for letter in sentence.marks) or "none"
        yield f"it must hold each of its marks once, and no others: {listed}"
    prose = MARK.sub("", edited).replace("%", "")
    if (loose := _LOOSE[sentence.language].search(prose)) or not edited.isprintable():
        yield f"it must be plain text on one line, without {loose[0] if loose else 'controls'}"
    if edited[-1:] not in (sentence.shown[-1], ".") or re.match(r"[>+=-]|\d+[.)] ", edited):
        yield "it must begin and end as a sentence does"
    encoding = sentence.span.source.encoding or "utf-8"
    if edited.encode(encoding, "replace").decode(encoding) != edited:
        yield f"it holds a character that the file's encoding, {encoding}, lacks"


def source_for(sentence: Sentence, edited: str) -> str:
    """The edit as source. Line breaks stay beside the words that stay, so that diffs are small."""
    old = re.findall(r"(\s*)(\S+)", sentence.masked)
    new = edited.split()
    gaps = [" "] * len(new)
    matcher = SequenceMatcher(None, [word for _, word in old], new, autojunk=False)
    for operation, a, a_end, b, b_end in matcher.get_opcodes():
        if operation == "equal":
            gaps[b:b_end] = [gap or " " for gap, _ in old[a:a_end]]
        elif broken := next((gap for gap, _ in old[a:a_end] if "\n" in gap), ""):
            gaps[b : b + 1] = [broken]
    text = "".join(gap + word for gap, word in zip(gaps, new, strict=False)).lstrip()
    text = text.replace("%", "\\%") if sentence.language == "latex" else text
    return MARK.sub(lambda found: sentence.marks[found[1]], text)
