"""Turns BibTeX's markup and lists of names into plain text."""

import logging
import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from html import unescape
from typing import Any

_SIGNS = {
    "textasciicircum": "^",
    "textasciitilde": "~",
    "textbraceleft": "{",
    "textbraceright": "}",
}
_BOXES = "mbox hbox textsuperscript textsubscript texttt textsf textup textnormal mathrm".split()


@dataclass(frozen=True)
class Name:
    """`family` includes particles such as "van der". An organisation has only `family`."""

    family: str
    given: str = ""
    suffix: str = ""

    def __str__(self) -> str:
        return " ".join(part for part in (self.given, self.family, self.suffix) if part)


def decode_latex(value: str) -> str:
    # Entries copied from web pages keep their &amp; and &apos;.
    value = re.sub(
        r"\\?(&(?:amp|apos|quot|lt|gt|nbsp|#\d+);)", lambda found: unescape(found[1]), value
    )
    if "\\" in value or "$" in value:
        # In a field, unlike a document, a bare % or & is nearly always meant as text.
        value = re.sub(r"(?<!\\)[%&#]", r"\\\g<0>", re.sub(r"\\href\s*\{[^{}]*\}", "", value))
        try:
            value = _decoder().latex_to_text(value)
        except (LookupError, AttributeError, TypeError, ValueError, RecursionError):
            value = re.sub(r"\\[a-zA-Z]*|[{}$]", "", value)  # a command lacks its arguments
    else:
        value = re.sub(r"[{}]", "", value).replace("~", " ")
        for markup, character in (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”")):
            value = value.replace(markup, character)
    # An accent on a dotless i is how TeX spells the accented i.
    value = re.sub("ı(?=[\u0300-\u036f])", "i", value)
    return unicodedata.normalize("NFC", " ".join(value.split()))


def split_names(value: str) -> tuple[Name, ...]:
    """BibTeX's "and others" names nobody, and is left out."""
    from bibtexparser.middlewares.names import split_multiple_persons_names

    names = split_multiple_persons_names(" ".join(value.split()))
    return tuple(_name(name) for name in names if name.lower() != "others")


def with_braced_accents(names: str) -> str:
    r"""Unbraced, the tilde of Pe\~na and the space of Ta\c s would each end a word."""
    return re.sub(r"(?<!\{)\\(?:~|[a-zA-Z] )(?:\{\w\}|\w)", r"{\g<0>}", names)


def _name(written: str) -> Name:
    from bibtexparser.middlewares.names import parse_single_name_into_parts

    named = dict(re.findall(r"([\w-]+)\s*=\s*((?:\{[^}]*\}|[^,])*)", written))
    if "family" in named:  # biblatex's extended form
        family = f"{named.get('prefix', '')} {named['family']}"
        return Name(*map(decode_latex, (family, named.get("given", ""), named.get("suffix", ""))))
    parts = parse_single_name_into_parts(with_braced_accents(written), strict=False)
    return Name(
        *(decode_latex(" ".join(p)) for p in (parts.von + parts.last, parts.first, parts.jr))
    )


@cache
def _decoder() -> Any:
    from pylatexenc import latex2text  # type: ignore[import-untyped, unused-ignore]

    logging.getLogger("pylatexenc.latex2text").setLevel(logging.ERROR)  # it warns of its own gaps
    context = latex2text.get_default_latex_context_db()
    logos = [latex2text.MacroTextSpec(name, name) for name in ("TeX", "LaTeX", "BibTeX")]
    # Left to itself, the library drops a box together with the text in it.
    boxes = [latex2text.MacroTextSpec(name, discard=False) for name in _BOXES]
    signs = [latex2text.MacroTextSpec(name, sign) for name, sign in _SIGNS.items()]
    context.add_context_category("ours", macros=logos + boxes + signs, prepend=True)
    return latex2text.LatexNodes2Text(context)
