"""Moves a copy of a LaTeX paper into a venue's class. The words and numbers stay as they are."""

import re
from collections.abc import Mapping

from claimlock.literature.bibliography import Entry
from claimlock.typeset.citing import with_venue_citations
from claimlock.typeset.floats import with_fitted_floats
from claimlock.typeset.scan import commands, masked, packages, removed, replaced, split
from claimlock.typeset.title_block import BYLINE, TitleBlock, set_title_block, take_title_block
from claimlock.typeset.venue import Venue

_LAYOUT_PACKAGES = set(
    "geometry fullpage a4wide authblk natbib cite biblatex fontenc lmodern times mathptmx palatino"
    " mathpazo newtxtext newtxmath txfonts libertine charter fourier".split()
)
# A class may load these itself, and LaTeX refuses other options the second time.
_LOADED_EARLY = {"hyperref", "xcolor", "color", "url", "graphicx", "microtype", "amsmath"}
_LAYOUT_COMMANDS = {
    0: "IEEEoverridecommandlockouts|IEEEpeerreviewmaketitle|onehalfspacing|doublespacing",
    1: "geometry|pagestyle|linespread|titlerunning|authorrunning|journal|orcid|ccsdesc|settopmatter"
    "|setcopyright|copyrightyear|acm(?:Year|DOI|ISBN|Price|Booktitle|Journal)|Description",
    2: "markboth",
    3: "acmConference",
}
_CLASS_WORDS = {
    r"\\end\{frontmatter\}": r"\\maketitle",
    r"\\(?:begin|end)\{(?:frontmatter|credits)\}|\\end\{acks?\}": "",
    r"(?s)\\begin\{CCSXML\}.*?\\end\{CCSXML\}": "",
    r"\\begin\{acks?\}": r"\\section*{Acknowledgments}",
    r"\\IEEEPARstart\{(\w)\}\{(\w*)\}": r"\1\2",
    r"\\ackname\b": "Acknowledgments",
    r"\\discintname\b": "Disclosure of Interests",
    r"\\renewcommand(?=\{?\\shortauthors)": r"\\providecommand",
    rf"\\newcommand(?=\*?\{{?\\(?:keywords|{BYLINE})\b)": r"\\providecommand",
    r"(?m)^\\newtheorem\{(\w+)\}(?:\[\w+\])?\{[^{}]*\}(?:\[\w+\])?": (
        r"\\ifcsname \1\\endcsname\\else\g<0>\\fi"
    ),
}
_TWO_COLUMNS = re.compile(
    r"\\documentclass\s*(?:\[[^\]]*(?:twocolumn|5p|sigconf|sigplan)|(?:\[[^\]]*\])?\{IEEEtran)"
)
# The class or style that a paper comes from may have loaded these for it.
_IMPLIED = "amsmath,amssymb,array,booktabs,graphicx,xcolor"


def is_in_class(texts: Mapping[str, str], main: str, venue: Venue) -> bool:
    used = next(commands(texts[main], "documentclass"), None)
    loaded = {name.rpartition("/")[2] for text in texts.values() for name in packages(text)}
    styles = {name.removesuffix(".sty") for name, _ in venue.template} & packages(venue.preamble)
    if not used or used.arguments[0].strip().rpartition("/")[2] != venue.document_class:
        return False
    return styles <= loaded and (bool(styles) or venue.document_class != "article")


def restyled(
    texts: Mapping[str, str],
    main: str,
    venue: Venue,
    entries: Mapping[str, Entry],
    old_styles: set[str],
) -> dict[str, str]:
    """`texts` are the paper's .tex files; `old_styles` are the packages of its earlier venue."""
    block, early = TitleBlock(), list[str]()
    whole = "\n".join(map(masked, texts.values()))
    dropped = _LAYOUT_PACKAGES | old_styles | packages(venue.preamble)
    if not re.search(r"\\caption(?:of|setup|\*)", whole):
        dropped |= {"caption"}
    resources = [use.arguments[0] for use in commands(whole, "addbibresource")]
    had_columns = 2 if _TWO_COLUMNS.search(whole) else 1
    result = {}
    for name in sorted(texts, key=lambda name: name != main):
        text = take_title_block(_without_class_words(texts[name]), block)
        text = _without_packages(text, dropped, early)
        text = with_venue_citations(text, venue, entries, resources)
        result[name] = with_fitted_floats(text, venue.columns, had_columns)
    result = _with_title(result, main, set_title_block(block, venue))
    old_class = next(commands(result[main], "documentclass"))
    implied = _IMPLIED if old_styles or old_class.arguments[0] != "article" else "graphicx"
    links = r"\href" in whole and "hyperref" not in packages(whole)
    opening = _opening(venue, early, implied + ",hyperref" * links)
    return result | {main: replaced(result[main], [(old_class, opening)])}


def as_article(text: str) -> str:
    """Without what only its class knows, so that pandoc drops no title, keyword or table."""
    block = TitleBlock()
    text = take_title_block(_without_class_words(text), block)
    for names, count in (("resizebox", 3), ("scalebox|adjustbox", 2)):
        text = replaced(text, [(use, use.arguments[-1]) for use in commands(text, names, count)])
    text = re.sub(r"\\(begin|end)\{(table|figure)\*\}", r"\\\1{\2}", text)
    return _with_title({"": text}, "", set_title_block(block, None))[""]


def _without_class_words(text: str) -> str:
    for old, new in _CLASS_WORDS.items():
        text = re.sub(old, new, text)
    for count, names in _LAYOUT_COMMANDS.items():
        text = removed(text, names, count)
    return text


def _with_title(texts: dict[str, str], main: str, title: str) -> dict[str, str]:
    for name, text in texts.items():
        if use := next(commands(text, "maketitle", 0), None):
            return texts | {name: replaced(text, [(use, f"{title}\n")])}
    starts = [use for use in commands(texts[main], "begin") if use.arguments[0] == "document"]
    opened = [(use, f"\\begin{{document}}\n{title}\n") for use in starts[:1]]
    return texts | {main: replaced(texts[main], opened)}


def _opening(venue: Venue, early: list[str], implied: str) -> str:
    natbib = "numbers,sort&compress" if venue.citations.numeric else "round"
    options = f"[{venue.options}]" if venue.options else ""
    lines = [
        *early,
        rf"\PassOptionsToPackage{{{natbib}}}{{natbib}}",
        rf"\documentclass{options}{{{venue.document_class}}}",
        venue.preamble.strip(),
        rf"\usepackage{{natbib,url,{implied}}}",
    ]
    return "\n".join(filter(None, lines))


def _without_packages(text: str, dropped: set[str], early: list[str]) -> str:
    changes = []
    for use in commands(text, "usepackage"):
        names = split(masked(use.arguments[0]), ",")
        kept = [name for name in names if name.rpartition("/")[2] not in dropped]
        options = "".join(f"[{each}]" for each in use.options)
        if options and kept and _LOADED_EARLY.issuperset(kept):
            early.append(rf"\PassOptionsToPackage{{{use.options[0]}}}{{{','.join(kept)}}}")
            changes.append((use, rf"\usepackage{{{','.join(kept)}}}"))
        elif kept != names:
            changes.append((use, rf"\usepackage{options}{{{','.join(kept)}}}" if kept else ""))
    return replaced(text, changes)
