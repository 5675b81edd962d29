"""Reads a venue's reviews as authors have them, and cuts each into its points."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from claimlock.agents.reviser.model import VenueReview
from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.files import decode, read_bytes
from claimlock.manuscript.sentences import sentence_bounds

MAX_CHARACTERS = 300_000
_SHORTEST_POINT, _LONGEST_POINT = 14, 900  # characters
_REVIEWER = re.compile(
    r"(?im)^[ \t#*_=>-]*"
    r"(?:(?:official |meta[- ]?)?review (?:of .{1,60} )?by |reports? (?:of|from) )?"
    r"(?P<name>(?:reviewer|referee|review) (?:#|no\.? )?(?-i:\d+|[A-Z]|(?=\w*[A-Z\d])\w{4})\b"
    r"|meta[- ]?review\b)(?:[ \t]*\([^()\n]*\))?[ \t*_=-]*(?::[*_]*|$)"
)
_ITEM = re.compile(r"(?:[-*+•–▪]|\**\(?\d{1,2}[.)]\**|\(?[a-z]\)|\**\[?[WQC]\d{1,2}[\].:)]\**)\s+")
_HEADING = re.compile(
    r"(?i)#+ *(?P<marked>.+)|[*_]*(?P<label>(?:paper )?summary|strengths?(?: and weaknesses)?"
    r"|weakness(?:es)?|questions?|limitations?|pros|cons|rating|confidence|soundness|presentation"
    r"|contribution|recommendation|(?:major|minor)(?: comments| points| concerns| issues)?)"
    r"[*_]*(?::[*_]*\s*(?P<rest>.*)|)"
)
_ASKING = re.compile(r"(?i)^(?:weakness|questions?|cons$|major|minor|requested)")
_NOTHING = re.compile(
    r"(?i)\W*(?:none|n/?a|no|(?:page )?\d+(?: of \d+)?|(?:please )?(?:see|refer)\b.{0,40}|.*:)?\W*$"
)
_SCORES = ("rating", "recommendation", "overall_assessment", "overall_recommendation")
_REVIEW_FIELDS = {"review", "main_review", "weaknesses", "metareview", "strengths_and_weaknesses"}


@dataclass(frozen=True, slots=True)
class Point:
    heading: str
    text: str

    @property
    def asks(self) -> bool:
        """Whether the reviewer filed it as a criticism, so that it may not be passed over."""
        return bool(_ASKING.search(self.heading)) and not _NOTHING.match(self.text)


def read_reviews(path: Path, data: bytes | None = None) -> list[VenueReview]:
    """Text, Markdown, Word, PDF or an OpenReview export. `data` stands in for the file."""
    data = read_bytes(path, limits.PACKED_MANUSCRIPT_BYTES) if data is None else data
    text = re.sub(r"\r\n?", "\n", _text_of(path, data)).replace("\xa0", " ").strip()
    if re.match(r"(?i)<!doctype html|<html|\{\\rtf", text):
        help = "copy the reviews into a .txt file, or print them to PDF"
        raise InputError("this is a web page or rich text", file=path, help=help)
    is_json = path.suffix.lower() in (".json", ".jsonl") or re.match(r'\[?\s*\{\s*"', text)
    reviews = list(_exported(text, path) if is_json else _pasted(text))
    if not reviews:
        help = "export the forum with its replies" if is_json else "paste the reviews into it"
        raise InputError("the file holds no review", file=path, help=help)
    if sum(len(each.text) for each in reviews) > MAX_CHARACTERS:
        message = f"the reviews have more than {MAX_CHARACTERS:,} characters"
        raise LimitError(message, file=path, help="give only the reviews of this paper")
    return reviews


def _text_of(path: Path, data: bytes) -> str:
    if data.startswith(b"%PDF"):
        from claimlock.literature.pdf_text import parse_pdf

        return "\n".join(parse_pdf(data, path).pages)
    if path.suffix.lower() == ".docx":
        from claimlock.manuscript.read import read_paper

        return read_paper(path).sources[0].text.replace("\n", "\n\n")
    return decode(data, path).text


def _pasted(text: str) -> Iterator[VenueReview]:
    starts = list(_REVIEWER.finditer(text))
    ends = [*(each.start() for each in starts), len(text)]
    parts = [("Editor" if starts else "Reviewer", text[: ends[0]])]
    parts += [(at["name"], text[at.end() : end]) for at, end in zip(starts, ends[1:], strict=True)]
    for name, body in parts:
        rating = re.search(r"(?im)^\W*(?:rating|recommendation)[*_]*:[*_\s]*(.{1,80})$", body)
        review = VenueReview(name, body.strip(), rating[1].strip() if rating else "")
        if points_of(review):
            yield review


def _exported(text: str, path: Path) -> Iterator[VenueReview]:
    decoder, notes, at = json.JSONDecoder(), list[Mapping[str, object]](), 0
    try:
        while at < len(text):  # one document, or one to a line
            document, at = decoder.raw_decode(text, at)
            notes += filter(_is_review, _notes(document))
            while text[at : at + 1].isspace():
                at += 1
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", None)
        help = "export it again, or paste the reviews into a .txt file"
        raise InputError("the file is not valid JSON", file=path, line=line, help=help) from error
    if len({str(note["forum"]) for note in notes if note.get("forum")}) > 1:
        help = "export the forum of this paper alone"
        raise InputError("the file holds reviews of several papers", file=path, help=help)
    once = {str(note.get("id") or number): note for number, note in enumerate(notes)}
    for number, note in enumerate(once.values(), 1):
        fields = _fields(note)
        signed = re.search(r"(?:Reviewer|Area_Chair)_?\w+", str(note.get("signatures")))
        body = "\n\n".join(
            f"## {name.replace('_', ' ')}\n\n{value}"
            for name, value in fields.items()
            if name not in (*_SCORES, "title", "confidence")
            and (len(value.split()) > 3 or name in _REVIEW_FIELDS or _ASKING.match(name))
        )
        rating = next((fields[name] for name in _SCORES if name in fields), "")
        name = signed[0].replace("_", " ") if signed else f"Reviewer {number}"
        yield VenueReview(name, body, rating)


def _notes(value: object) -> Iterator[Mapping[str, object]]:
    if isinstance(value, dict) and isinstance(value.get("content"), dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else ():
        yield from _notes(inner)
    for inner in value if isinstance(value, list) else ():
        yield from _notes(inner)


def _fields(note: Mapping[str, object]) -> dict[str, str]:
    """The second version of the API wraps each value, and the first does not."""
    content = note["content"]
    assert isinstance(content, dict)
    values = {k: v.get("value") if isinstance(v, dict) else v for k, v in content.items()}
    return {
        name: str(value).encode(errors="replace").decode()
        for name, value in values.items()
        if isinstance(value, str | int | float)
    }


def _is_review(note: Mapping[str, object]) -> bool:
    invited = note.get("invitations") or note.get("invitation")
    if invited:
        return bool(re.search(r"(?i)/-/(?:[^'\s]*[/_])?review(?:'|$)", str(invited)))
    return not _REVIEW_FIELDS.isdisjoint(_fields(note))


def points_of(review: VenueReview) -> list[Point]:
    """Each paragraph or list item, in the reviewer's own words."""
    heading, blocks, ended = "", list[tuple[str, list[str]]](), True
    lines = [line.strip().lstrip("> ") for line in review.text.splitlines()]
    width = max(map(len, lines), default=0)
    for line in lines:
        if found := _HEADING.fullmatch(line):
            heading, line = (found["marked"] or found["label"]).strip("*_: "), found["rest"] or ""
            ended = True
        item = _ITEM.match(line)
        if line and (ended or item):
            blocks.append((heading, []))
        if line:
            blocks[-1][1].append(line[item.end() if item else 0 :])
        # Text from a PDF has no empty lines: there a paragraph ends in a short one.
        ended = not line or (line[-1] in ".?!" and (width > 200 or len(line) < 0.75 * width))
    texts = ((heading, " ".join(" ".join(block).split())) for heading, block in blocks)
    points = (Point(heading, part) for heading, text in texts for part in _cut(text))
    return [p for p in points if p.asks or len(p.text) > _SHORTEST_POINT or p.text.endswith("?")]


def _cut(text: str) -> Iterator[str]:
    start = 0
    for begin, end in sentence_bounds(text):
        if end - start > _LONGEST_POINT and begin > start:
            yield text[start:begin].strip()
            start = begin
    yield text[start:]
