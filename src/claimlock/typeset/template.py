"""Makes a venue from a publisher's template, and tries a venue on a sample paper."""

import json
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.spans import Source
from claimlock.typeset.edition import Edition, set_for_venue
from claimlock.typeset.pandoc import TEMPLATES
from claimlock.typeset.pdf import page_texts
from claimlock.typeset.scan import commands, masked, packages, split
from claimlock.typeset.venue import DEFINITION, FORMAT, SHIPPED, Venue, read_venue

STYLES = (".cls", ".sty", ".bst", ".clo", ".cfg", ".def", ".fd")
LOADED = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".tex")
_FONTS = {"times", "mathptmx", "helvet", "courier", "newtxtext", "newtxmath", "lmodern"}
_AUTHOR_YEAR_STYLES = re.compile(r"nat$|^apalike|harv|^chicago|^agsm")
_SAMPLE_SHOWS = {"title": "queues", "abstract": "briefly", "references": "waiting"}


def venue_files(name: str, example: Source, beside: Mapping[str, bytes]) -> dict[str, bytes]:
    """What goes into the venue's folder. `beside` are the files around the template's example."""
    used = next(commands(example.text, "documentclass"), None)
    if used is None:
        help = "name the template's example paper"
        raise InputError(r"the file has no \documentclass", file=example.path, help=help)
    files = {path: data for path, data in beside.items() if path.lower().endswith(STYLES)}
    styles = masked("\n".join(data.decode("latin-1") for data in files.values()))
    named = set(re.findall(r"\{(?:\./)?([^{}\n]+)\}", styles))
    for path, data in beside.items():
        if {path, str(PurePosixPath(path).with_suffix(""))} & named and path != example.path.name:
            files[path] = data
    loads = [
        rf"\usepackage{''.join(f'[{each}]' for each in use.options)}{{{package}}}"
        for use in commands(example.text, "usepackage")
        for package in split(masked(use.arguments[0]), ",")
        if f"{package}.sty" in files or package in _FONTS or package == "geometry"
    ]
    if not _FONTS & packages(example.text + styles) and r"\rmdefault" not in styles:
        loads.append(r"\usepackage{lmodern}")
    document_class = used.arguments[0].strip()
    options = ",".join(split(masked("".join(used.options)), ","))
    shipped = (read_venue(path, SHIPPED) for path in sorted(SHIPPED.glob("*.toml")))
    like = next((v for v in shipped if v.has_layout and v.document_class == document_class), None)
    own = [path.removesuffix(".bst") for path in files if path.endswith(".bst")]
    listed = [use.arguments[0] for use in commands(example.text + styles, "bibliographystyle")]
    style = next(iter([*listed, *own]), like.citations.style if like else "plainnat").strip()
    names_authors = b"natexlab" in files.get(f"{style}.bst", b"") or _AUTHOR_YEAR_STYLES.search(
        style
    )
    asks_numbers = re.search(r"\[[^\]]*numbers[^\]]*\]\{natbib", masked(example.text) + styles)
    is_split = bool(re.search(r"(?m)^\s*\\twocolumn", styles))
    if like:
        is_split = like.columns == 2 and not re.search("onecolumn|manuscript|acmsmall", options)
    preamble = [like.preamble.strip()] if like else [r"\usepackage[T1]{fontenc}"]
    fields: dict[str, object] = {
        "name": name,
        "class": document_class,
        "options": options,
        "columns": 2 if is_split or "twocolumn" in options else 1,
        "preamble": "\n".join([*preamble, *loads]),
        "title_block": like.title_block.strip() if like else "",
        "sections": [],
        "statements": [],
    }
    citations = {"style": style, "numeric": bool(asks_numbers or not names_authors)}
    text = f"format = {FORMAT}\n{_toml(fields)}\n[citations]\n{_toml(citations)}\n[limits]\n"
    return files | {DEFINITION: text.encode()}


def try_venue(venue: Venue) -> Edition:
    """Set a sample paper, and see that its title, abstract and references reach the page."""
    files = {name: (TEMPLATES / name).read_bytes() for name in ("sample.md", "sample.bib")}
    files["drawing.svg"] = b'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="9"/>'
    try:
        made = set_for_venue(files, "sample.md", Path(), venue, draft=False)
    except ClaimlockError as error:
        message = f"a sample paper does not build in {venue.name}: {error.message}"
        raise ClaimlockError(message, file=venue.path, help=error.help) from error
    printed = re.sub(r"\W", "", "".join(page_texts(made.pdf)).lower())
    if lost := [part for part, word in _SAMPLE_SHOWS.items() if word not in printed]:
        message = f"a sample paper in {venue.name} does not show its {' or '.join(lost)}"
        raise ClaimlockError(message, file=venue.path, help="set `title_block` as its example does")
    return made


def _toml(fields: Mapping[str, object]) -> str:
    def value(each: object) -> str:
        if isinstance(each, str) and "\\" in each and "'''" not in each:
            return f"'''\n{each}\n'''"
        return json.dumps(each, ensure_ascii=False)

    return "".join(f"{name} = {value(each)}\n" for name, each in fields.items() if each != "")
