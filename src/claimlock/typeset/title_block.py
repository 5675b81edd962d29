"""Takes the title, authors, abstract and keywords out of LaTeX, and sets them a venue's way."""

import re
from dataclasses import dataclass, field

from claimlock.core.errors import InputError
from claimlock.typeset.scan import (
    Use,
    commands,
    environments,
    removed,
    replaced,
    split,
    without_comments,
)
from claimlock.typeset.venue import Venue

BYLINE = "author|affil|affiliation|address|institute|email|ead|authornote|cortext|fntext"
_LINE_END = r"\\\\(?:\[[^\]]*\])?|\\newline\b"
_AND = r"\\(?:and|And|AND)\b"
_LOOKS = re.compile(r"\\(?:small|footnotesize|normalsize|large|Large)\b\s*")
_KEYWORD_LINE = re.compile(
    r"(?im)^(?:\\noindent\s*)?\\text(?:bf|it)\{(?:key ?words|index terms)[:.]?\}:?[ ~]*"
    r"(.+(?:\n[^\\\n].*)*)"
)
_ARTICLE = r"""\title{<< title >>}
\author{<% for author in authors %><< author.name >>
<%- if author.thanks %>\thanks{<< author.thanks >>}<% endif %>
<%- for line in author.lines %> \\ {}<< line >><% endfor %>
<%- if not loop.last %> \and <% endif %><% endfor %>}
\date{}
\maketitle
<% if abstract %>
\begin{abstract}
<< abstract >>
\end{abstract}
<% endif %>
<% if keywords %>

\noindent\textbf{Keywords:} << keywords|join(", ") >>

<% endif %>
"""


@dataclass
class Author:
    name: str
    marks: list[str]  # the keys of their affiliations, as typed
    thanks: str = ""
    email: str = ""
    places: list[int] = field(default_factory=list)  # from 1
    lines: list[str] = field(default_factory=list)  # of their affiliations, then the e-mail


@dataclass
class TitleBlock:
    """All values are LaTeX."""

    title: str = ""
    abstract: str = ""
    keywords: list[str] = field(default_factory=list)
    authors: list[Author] = field(default_factory=list)
    places: list[list[str]] = field(default_factory=list)


def take_title_block(text: str, block: TitleBlock) -> str:
    """Move what `text` holds of the title block into `block`, and return the rest."""
    listed = [*commands(text, "keywords"), *environments(text, "keywords?|IEEEkeywords")]
    if not listed and (line := _KEYWORD_LINE.search(text)):
        listed = [Use("keywords", (), (line[1],), *line.span())]
    for use in listed:
        block.keywords += split(_tidy(use.arguments[0]).rstrip("."), r"[,;·]|\\(?:and|sep)\b")
    text = replaced(text, [(use, "") for use in listed])
    if not block.abstract:
        for use in [*environments(text, "abstract"), *commands(text, "abstract")][:1]:
            block.abstract = without_comments(use.arguments[0]).strip()
            text = replaced(text, [(use, "")])
    # Later on these belong to the running text, or to a supplement's own title.
    section = next(commands(text, "section"), None)
    head, rest = (text[: section.start], text[section.start :]) if section else (text, "")
    if not block.title:
        titles = {use.name: _tidy(use.arguments[0]) for use in commands(head, "title|subtitle")}
        block.title = r"\\ \large ".join(filter(None, map(titles.get, ("title", "subtitle"))))
        head = removed(head, "title|subtitle")
    uses = list(commands(head, BYLINE))
    if not block.authors and any(use.name == "author" for use in uses):
        _read_byline(uses, block)
        head = replaced(head, [(use, "") for use in uses])
    return removed(head, "date") + rest


def set_title_block(block: TitleBlock, venue: Venue | None) -> str:
    from jinja2 import StrictUndefined, TemplateError
    from jinja2.sandbox import SandboxedEnvironment

    marks = ("<%", "%>", "<<", ">>", "<#", "#>")
    jinja = SandboxedEnvironment(*marks, trim_blocks=True, undefined=StrictUndefined)
    try:
        return (
            jinja.from_string((venue and venue.title_block) or _ARTICLE).render(vars(block)).strip()
        )
    except (TemplateError, TypeError) as error:
        help = "correct it; docs/venues.md lists the names that it may use"
        raise InputError(
            f"`title_block`: {error}", file=venue.path if venue else None, help=help
        ) from error


def _read_byline(uses: list[Use], block: TitleBlock) -> None:
    for use in uses:
        text, key = _tidy(use.arguments[0]), "".join(use.options).strip()
        if use.name == "author":
            text = re.sub(r"\\IEEEauthorblockN\b", r"\\and", _unwrapped(text, "IEEEauthorblockA"))
            for part in split(text, _AND):
                _add_author(part, split(key, ","), block)
        elif not block.authors:
            continue
        elif use.name in ("email", "ead"):
            block.authors[-1].email = text
        elif use.name in ("authornote", "cortext", "fntext"):
            marked = [each for each in block.authors if key in each.marks] or block.authors[-1:]
            marked[0].thanks = f"{marked[0].thanks} {text}".strip()
        else:
            _add_places(use.name, key, text, block)
    for author in block.authors:
        lines = [line for place in author.places for line in block.places[place - 1]]
        author.lines = [*lines, *filter(None, [author.email])]


def _add_author(text: str, marks: list[str], block: TitleBlock) -> None:
    thanks = " ".join(use.arguments[0] for use in commands(text, "thanks|footnote"))
    marks = marks + [
        mark for use in commands(text, "inst|corref|fnref") for mark in split(use.arguments[0], ",")
    ]
    text = removed(text, "thanks|footnote|inst|corref|fnref|orcidID|IEEEmembership")
    text = re.sub(r"\\IEEEauthorrefmark\b", r"\\textsuperscript", text)
    if lines := split(_LOOKS.sub("", _unwrapped(text, "email")), _LINE_END):
        block.authors.append(Author(lines[0], marks, thanks))
        if lines[1:]:
            _place(lines[1:], block.authors[-1:], block)


def _add_places(command: str, key: str, text: str, block: TitleBlock) -> None:
    text = _unwrapped(
        text, "institution|department|streetaddress|city|state|postcode|country|email"
    )
    if re.match(r"\w+ *=", text):
        text = r"\\".join(part.partition("=")[2].strip(" {}") for part in split(text, ","))
    unplaced = [each for each in block.authors if not each.places] or block.authors[-1:]
    for number, part in enumerate(split(text, _AND), 1):
        mark = str(number) if command == "institute" else key
        marked = [each for each in block.authors if mark in each.marks]
        _place(split(part, _LINE_END), marked or unplaced, block)


def _place(lines: list[str], authors: list[Author], block: TitleBlock) -> None:
    if lines not in block.places:
        block.places.append(lines)
    for author in authors:
        author.places.append(block.places.index(lines) + 1)


def _unwrapped(text: str, names: str) -> str:
    """Each of these commands gives way to its argument, on a line of its own."""
    return replaced(text, [(use, rf"\\ {use.arguments[0]}") for use in commands(text, names)])


def _tidy(text: str) -> str:
    return " ".join(re.sub(r"(?<!\\)%(?:\n\s*|$)", "", without_comments(text)).split())
