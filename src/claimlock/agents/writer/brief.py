"""Reads a freely written brief: what it asks for, and what it says of motive and method."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token
from sentencex import segment  # type: ignore[import-untyped, unused-ignore]

from claimlock.core.errors import InputError
from claimlock.core.files import read_source

Role = Literal[
    "title",
    "authors",
    "keywords",
    "question",
    "hypothesis",
    "background",
    "related",
    "contribution",
    "method",
    "ask",
    "limitation",
    "availability",
    "funding",
    "ethics",
    "interests",
    "instruction",
    "figure",
]
MATHS = re.compile(r"\$(?=[^\s\d])[^$`\n]+(?<=\S)\$(?!\d)")

_HEADINGS: tuple[tuple[Role, str], ...] = (
    ("title", r"^(?:working |paper )?title$"),
    ("authors", r"^authors?$"),
    ("keywords", r"^key ?words$"),
    ("instruction", r"venue|audience|style|^length|^format|^tone|instruction|deadline|^rules"),
    ("availability", r"availab"),
    ("funding", r"funding|acknowledg"),
    ("ethics", r"ethic"),
    ("interests", r"competing|conflicts? of"),
    ("limitation", r"limit|caveat|threat|weakness"),
    ("related", r"related|prior work|literature|previous work|^sources|^references"),
    ("contribution", r"contribution"),
    ("hypothesis", r"hypothes|expect(?!ed (?:find|result))|prediction"),
    ("method", r"method|set-?up|design|protocol|procedure|we did|approach|material|result files"),
    ("method", r"^(?:the |user )?study$"),
    ("ask", r"finding|result|report|show|claim|outcome|want|cover|include|answer|analys[ie]s to"),
    ("ask", r"\bfound\b|\bpoints\b|\bto-? ?do\b|take-? ?(?:away|home)|message|\bneed|\bsay"),
    ("ask", r"\b(?:paper|it) (?:should|must)|deliverable|\bnumbers\b|\bcomparisons\b"),
    ("question", r"question|\baims?\b|objective|goal|purpose"),
    ("background", r"background|motivation|intro|context|idea|why|problem|summary|overview|topic"),
    ("method", r"experiment|\bdata|\bfiles|notes|analysis|participants|measure|implementation"),
)
_REQUEST = re.compile(
    r"(?i)^(?:(?:please|also|then|finally|and|first|second|in the results),? )*"
    r"(?:report|give|state|show|compare|quantify|include|say|tell|provide|present|rank|list|add"
    r"|estimate|summari[sz]e|describe|discuss|mention|test whether|find out|determine)\b(?! of)"
    r"|\b(?:paper|results?(?: section)?|it|we|you|draft) (?:should|must|needs? to|has to)"
    r" (?:also )?(?:report|give|state|show|compare|include|say|cover|answer|quantify|present"
    r"|mention)\b|^(?:also )?(?:want|need|would like) |^(?:can|could|would) you "
    r"|\b(?:reviewers?|referees?) (?:will|may|might) ask\b|, so (?:include|report|add)\b"
    r"|^(?:be (?:honest|clear|upfront)|make (?:it )?clear|point out|stress|emphasi[sz]e) that\b"
    r"|\b(?:I|we|reviewers?|readers?|editor)(?: would|'d| will)?(?: also)? "
    r"(?:want|like|need)s? (?:to (?:know|see|report|show|compare)|the|a|an)\b"
)
_INSTRUCTION = re.compile(
    r"(?i)^(?:please |do not |don't |never |keep |avoid |make |cite |use |ignore |be )"
    r"|^write (?:in|the|an?|it|for|about|no|as|up|this|that|at|only|like|\w+ly)\b"
    r"|\b(?:placeholders?|TBDs?|the editor|target (?:venue|journal)|page limit|please)\b"
    r"|^(?:hi|hello|hey|dear|thanks|thank you|cheers|here (?:is|are))\b(?!-| to)"
)
_METHOD = re.compile(
    r"(?i)\b(?:we|I) (?:\w+ly |then |also )?(?:will|\w+ed|ran|run|use|train|measure|compare|fit"
    r"|test|evaluate|built|grew|took|gave|split|drew)\b"
    r"|\b(?:was|were) (?:\w+ly )?(?:[\w-]+ed|run|grown|made|taken|drawn|kept|held|built|given"
    r"|done|chosen|split|fit)\b"
    r"|^(?:the|this|our) (?:trial|study|design|experiment|survey) (?:was|had)"
    r"|^we (?!propos|present|introduc|show|argu|believ|know|think|find|found"
    r"|ha|are|can|do|lack|need|hope)"
    r"[a-z]+ |^(?:\d+|two|three|four|five|six|eight|ten|twelve|\w+teen|\w+ty(?:-\w+)?) [a-z ]+ed\b"
    r"|\b(?:seeds?|folds?|replicates?|columns?|rows?)\b|\.(?:csv|tsv|jsonl?|xlsx)\b"
)
_CUES: tuple[tuple[Role, str], ...] = (
    ("hypothesis", r"\bwe (?:hypothesi[sz]e|expect|predict)|\b(?:our|my) (?:\w+ )?hypothesis"),
    (
        "limitation",
        r"\b(?:limitations?|caveats?)\b|^(?:\w+ ){1,2}(?:weakness|drawback)\w* (?:is|of)",
    ),
    ("question", r"\bwe ask(?:ed)?\b|\b(?:question|aim|goal) (?:is|was)\b"),
    ("question", r"\b(?:we|I) (?:wanted to|set out to|aimed to|wondered|\w+ed whether)\b"),
    ("funding", r"\bfunded by\b|\bsupported by .*\b(?:grant|fellowship)"),
    ("ethics", r"\bapproved by .*\b(?:ethic|IRB|review board|committee)"),
    ("availability", r"^(?:the |all )?(?:data|code)\b.* (?:is|are) (?:\w+ )?available"),
)
_SHORTFALL = re.compile(r"(?i)\b(?:only|not|no|small|short|single|few)\b|n['’]t\b")
_LABEL = re.compile(r"([A-Za-z][A-Za-z -]{1,32}):(?:\s+|$)")


@dataclass(frozen=True, slots=True)
class Note:
    """One sentence or list item of the brief, as plain text."""

    text: str
    role: Role
    line: int
    paragraph: int
    is_loose: bool = False  # an item of a list, with nothing to say what it is for


@dataclass(frozen=True, slots=True)
class Brief:
    path: Path
    notes: tuple[Note, ...]

    def of(self, *roles: Role) -> list[Note]:
        return [note for note in self.notes if note.role in roles]

    def said(self, *roles: Role) -> str:
        """An item with no full stop gets one, or it would run into the next."""
        texts = [note.text for note in (self.of(*roles) if roles else self.notes)]
        return " ".join([*(text + "." * text[-1:].isalnum() for text in texts[:-1]), *texts[-1:]])


def read_brief(path: Path) -> Brief:
    if not path.is_file():
        raise InputError(
            "there is no brief", file=path, help="`claimlock init` makes one for you to fill in"
        )
    notes = tuple(_notes(read_source(path).text))
    # "Title: …" overrules the heading of the file, which may be "Notes for the paper".
    overruled = [note for note in notes if note.role == "title"][:-1]
    notes = tuple(note for note in notes if note not in overruled)
    if not any(note.role not in ("instruction", "authors") for note in notes):
        raise InputError(
            "the brief says nothing yet",
            file=path,
            line=1,
            help="write the question, the method and the findings that the paper should report",
        )
    return Brief(path, notes)


def _notes(source: str) -> Iterator[Note]:
    section: Role | None = None
    lead_in: Role | None = None  # of the list that follows "Please report:"
    last: dict[int, Role] = {}  # of each paragraph so far
    has_asked, blocks = False, list(_blocks(source))
    for number, (kind, text, line, paragraph) in enumerate(blocks):
        if kind.startswith("h"):
            name = re.sub(
                r"(?i)^(?:(?:paper|research|study|project) )?brief\b\W*(?:for )?", "", text
            )
            if (
                number == 0
                and name
                and (kind == "h1" or not _heading(name))
                and not _is_label(name)
            ):
                yield Note(re.sub(r"(?i)^title: ", "", name), "title", line, paragraph)
            else:
                section = _heading(text) or (section if kind > "h2" else None)
            lead_in = None
            continue
        if kind == "figure":
            yield Note(text, "figure", line, paragraph)
            continue
        role = (lead_in or section) if kind == "item" else section
        lead_in = lead_in if kind == "item" else None
        heads_list = kind == "text" and [b[0] for b in blocks[number + 1 : number + 2]] == ["item"]
        if number and heads_list and re.fullmatch(r"(?:[\w'’-]+ ){0,4}[\w-]+:?", text):
            lead_in = "ask" if _REQUEST.search(text) else _heading(text)
            if lead_in or not _METHOD.search(text):
                continue
        label = _LABEL.match(text)
        if label and len(label[1].split()) <= 4 and (named := _heading(label[1])):
            alone = label.end() == len(text)
            if alone or (
                _is_label(label[1]) and not (kind == "item" and role in ("ask", "method"))
            ):
                role, text = named, text[label.end() :]
                lead_in = named if alone else lead_in
        elif number == 0 and _is_title(kind, text):
            role = "title"
        elif kind == "text" and len(text.split()) <= 3 and text[-1].isalpha() and _heading(text):
            section = _heading(text)
            continue
        if role in ("title", "authors", "keywords"):
            yield from [Note(text, role, line, paragraph)] if text else []
            continue
        for sentence in sentences(text):
            before = last.get(paragraph)
            cued = _role(sentence, role, is_late=has_asked and before != "ask")
            cued = "ask" if before == "ask" and cued == "question" else cued
            # A sentence with no cue of its own goes on with what its paragraph was doing.
            goes_on = before in ("method", "ask", "limitation") and "@" not in sentence
            found = last[paragraph] = cued or (before if before and goes_on else "background")
            has_asked |= found == "ask"
            if sentence.endswith(":") and (found == "ask" or _heading(sentence) == "ask"):
                lead_in = "ask"
            else:
                yield Note(sentence, found, line, paragraph, kind == "item" and not cued)


def sentences(text: str) -> list[str]:
    found: list[str] = []
    for piece in filter(None, (piece.strip() for piece in segment("en", text))):
        if found and re.search(r"\b(?:vs|approx|Eq|Fig|al|spp|e\.g|i\.e)\.$", found[-1]):
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found


def _is_title(kind: str, text: str) -> bool:
    unpunctuated = kind == "text" and text[-1].isalnum() and len(text.split()) <= 16
    return unpunctuated and not _is_label(text) and not _REQUEST.search(text)


def _is_label(text: str) -> bool:
    """Whether these words are a heading such as "Research question", and not a title."""
    return len(text.split()) <= 3 and _heading(text) is not None


def _heading(text: str) -> Role | None:
    name = re.sub(r"^[\d.) ]+", "", text.lower()).strip(": ")
    return next((role for role, pattern in _HEADINGS if re.search(pattern, name)), None)


def _role(sentence: str, section: Role | None, *, is_late: bool) -> Role | None:
    """`is_late`: the findings have been asked for, and what follows them is seldom background."""
    if section == "question" and re.match(r"(?:Find out|Determine|Test whether) ", sentence):
        return "question"
    if _REQUEST.search(sentence) and section not in ("related", "limitation", "instruction"):
        return "ask"
    if _INSTRUCTION.search(sentence) and not (section == "method" and sentence.startswith("Use ")):
        return "instruction"
    if sentence.endswith("?") and section in (None, "background", "method", "hypothesis"):
        return "question"
    aim = re.search(r"(?i)\?$|\b(?:whether|ask\w*|aim\w*|goal|if|how|which)\b", sentence)
    if section == "question" and not aim and _METHOD.search(sentence):
        return "method"
    if section is not None:
        return section
    for role, cue in _CUES:
        if re.search(cue, sentence, re.IGNORECASE):
            return role
    if is_late and _SHORTFALL.search(sentence) and "@" not in sentence:
        return "limitation"
    return "method" if _METHOD.search(sentence) else None


def _blocks(source: str) -> Iterator[tuple[str, str, int, int]]:
    """Kind, text, line and paragraph of each block. A labelled line is a block of its own."""
    source = source.replace("\N{NO-BREAK SPACE}", " ")
    source = re.sub(r"(?s)<!--.*?-->", lambda comment: "\n" * comment[0].count("\n"), source)
    source = re.sub(r"(?s)\A---(\r?\n.*?\n)---", r"\1", source)
    source = re.sub(r"(?m)^( *)(?:[•–]|\(?[a-z]\)|\(\d\)) ", r"\1- ", source)
    source = re.sub(r"(?m)^\*\*([^*\n]{2,32})\.\*\*", r"**\1:**", source)  # a run-in heading
    source = MATHS.sub(r"`\g<0>`", source)  # or its stars would be read as emphasis
    parsed = MarkdownIt("commonmark", {"html": False}).enable("table").parse(source)
    depth, paragraph, cells = 0, 0, []
    for before, token in pairwise(parsed):
        depth += {"list_item_open": 1, "list_item_close": -1}.get(token.type, 0)
        line = (token.map or [0])[0] + 1
        if before.type == "td_open":
            cells.append((_plain(token), line))
        elif token.type == "tr_close" and cells:
            said = cells[1:] if len(cells) > 1 and cells[0][0].rstrip(".").isdigit() else cells
            yield "item", ": ".join(text for text, _ in said), cells[0][1], paragraph
            cells = []
        elif token.type == "inline" and before.type != "th_open":
            kind = before.tag if before.type == "heading_open" else "item" if depth else "text"
            paragraph += not depth
            for image in (child for child in token.children or [] if child.type == "image"):
                yield "figure", f"{image.attrs['src']} {image.content}", line, paragraph
            for piece in re.split(r"\n(?=[A-Z][A-Za-z -]{1,24}:\s|[a-z]+: )", _plain(token)):
                if text := " ".join(piece.split()):
                    yield kind, text, line, paragraph
                line += piece.count("\n") + 1


def _plain(token: Token) -> str:
    breaks = ("softbreak", "hardbreak")
    children = [child for child in token.children or [] if child.type != "image"]
    return "".join("\n" if child.type in breaks else child.content for child in children)
