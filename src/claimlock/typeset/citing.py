"""Gives a restyled paper the venue's style of citations and references."""

import re
from collections.abc import Mapping

from claimlock.literature.bibliography import Entry
from claimlock.typeset.scan import Use, commands, removed, replaced, split
from claimlock.typeset.text import escape_latex
from claimlock.typeset.venue import Venue

_AS_NATBIB = {"parencite": "citep", "autocite": "citep", "footcite": "citep", "textcite": "citet"}


def with_venue_citations(
    text: str, venue: Venue, entries: Mapping[str, Entry], resources: list[str]
) -> str:
    """`resources` are the files that the paper names for biblatex, which gives way to natbib."""
    text = removed(text, "bibliographystyle|addbibresource|setcitestyle|citestyle|biboptions")
    stems = ",".join(name.strip().removesuffix(".bib") for name in resources)
    text = re.sub(
        r"\\printbibliography(?:\[[^\]]*\])?", lambda _: rf"\bibliography{{{stems}}}", text
    )
    text = re.sub(
        rf"\\((?i:{'|'.join(_AS_NATBIB)}))\b",
        lambda found: f"\\{_AS_NATBIB[found[1].lower()]}",
        text,
    )
    style = f"\\bibliographystyle{{{venue.citations.style}}}\n"
    changes = [(use, style + text[use.start : use.end]) for use in commands(text, "bibliography")]
    if venue.citations.numeric:
        uses = commands(text, "[Cc]ite(?:t|alt|author|year|yearpar)")
        changes += [(use, named) for use in uses if (named := _with_names(use, entries))]
    return replaced(text, changes)


def authors_of(entry: Entry) -> str:
    """As a sentence names them: "Lind", "Lind and Okafor", "Lind et al."."""
    names = [name.family for name in entry.authors]
    is_long = len(names) > 2 or "others" in names
    return f"{names[0]} et al." if is_long else " and ".join(names)


def _with_names(use: Use, entries: Mapping[str, Entry]) -> str:
    """Numeric styles hand LaTeX no names, so it would print "(author?)" in the sentence."""
    keys, parts = split(use.arguments[0], ","), []
    if not all(key in entries for key in keys):
        return ""
    for key in keys:
        names, year = escape_latex(authors_of(entries[key])), entries[key].year or "n.d."
        options = "".join(f"[{each}]" for each in use.options if key == keys[-1])
        forms = {"author": names, "year": f"{year}", "yearpar": f"({year})"}
        parts.append(forms.get(use.name[4:], f"{names}~\\citep{options}{{{key}}}".lstrip("~")))
    return ", ".join(parts)
