r"""Reads the `\bibitem`s of a `thebibliography`, in a manuscript or a .bbl file.

An item is free text. Where `\bibinfo`, `\newblock` or quotation marks set its title apart, it is
read like any entry. Otherwise its fields are guessed, and it is of the kind `FREE_TEXT`.
"""

import re
from collections.abc import Iterator

from claimlock.core.spans import Source, Span
from claimlock.literature.identifiers import find_arxiv, find_doi
from claimlock.literature.model import FREE_TEXT, Entry, Problem

_COMMENT = re.compile(r"(?<!\\)%[^\r\n]*")
_ITEM = re.compile(r"\\bibitem\s*(?:\[(?:[^\]]|\](?!\s*\{)){0,2000}\])?\s*\{([^{}]+)\}")
_END = re.compile(r"\\end\s*\{thebibliography\}")
_TAG = re.compile(r"\\bibinfo\s*\{(\w+)\}\s*(?=\{)")
# A whole title in quotation marks, and not a quoted word within one: punctuation sets it apart.
_QUOTED = re.compile(
    r"(?<=[,.:)}] )(?:``|“|\"|\\enquote\{)(.{8,1000}?)(?:[,.?!](?:''|”|\"|\})|(?:''|”|\")[,.])"
)
_INVERTED = r"[^\d,;:.]+, (?:[^\W\d]\.-?)+"
_NAMES_THEN_TITLE = re.compile(
    rf"((?:{_INVERTED}; )*(?:{_INVERTED}|et al\.)|(?:[^.,]+ [A-Z]{{1,3}}, )*"
    r"(?:[^.,]+ [A-Z]{1,3}|et al)(?=\.))\.? (?![A-Z]\.|and |\\?&)(.+)"
)
_LINK = re.compile(r"\\(?:url|doi|eprint|href)\s*\{[^{}]*\}|https?://\S+|(?i:doi|arxiv):\s*\S+")
_YEAR = re.compile(r"(?<![\w.:/–-])((?:1[6-9]|20)\d\d)[a-z]?(?![\w–]|-|\.\d)")
_STYLE = re.compile(r"\\(?:emph|text(?:it|bf|sc)|em|it|bf|sc|natexlab|penalty0)(?![a-zA-Z])\s*")
_INITIALS = re.compile(r"(?:(?:[^\W\d_a-z]|\{[^ ]+\})\.?[ -]*){1,4}")
_VANCOUVER = re.compile(r"(.+) ([A-Z]{1,3})")
# A full stop that is not an initial's.
_SENTENCE_END = re.compile(r"(?<![ .~-][A-Z])(?<!^[A-Z])\.\s+|(?<=[?!])\s+")
# As physics journals cite: names, then the journal, volume, page and year, with no title.
_UNTITLED = re.compile(r"(\D+), ((?:[A-Z][A-Za-z]*\.? ){1,8}\{?\d+\}?, \w+ \(\d{4}\).*)")
_AFTER_VENUE = re.compile(r",|\s[({]?\d+[(:,;)} ]|\s\(?\d+\.?$|\sarXiv:")


def read_bibitems(source: Source) -> Iterator[Entry | Problem]:
    text = _COMMENT.sub(lambda found: " " * len(found[0]), source.text)
    starts = list(_ITEM.finditer(text))
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        body = _END.split(text[start.end() : following.start() if following else None])[0]
        kind, fields = _fields(" ".join(re.sub(r"(?<!\\)~", " ", body).split()))
        line = Span(source, *start.span()).line
        yield Entry(start[1].strip(), kind, source.path, line, fields)
    if not starts and r"\datalist" in text:
        problem = "this is biblatex's own .bbl file, which holds no `\\bibitem`"
        yield Problem(problem, ((source.path, 1),), "name the .bib file instead")


def _fields(body: str) -> tuple[str, dict[str, str]]:
    links = {"doi": find_doi(re.sub(r"(?<!_)\}", " ", body)), "eprint": find_arxiv(body)}
    if _TAG.search(body):
        fields = _tagged(body)
        is_marked = True
    else:
        bare = _STYLE.sub("", _LINK.sub("", body))
        names, title, rest, is_marked = _parts(bare)
        years = _YEAR.findall(names) or _YEAR.findall(rest)[-1:]
        fields = {"author": _authors(names), "title": title.strip(" .,"), **_venue(rest)}
        fields["year"] = years[0] if years else ""
    kind = (
        "article" if "journal" in fields else "inproceedings" if "booktitle" in fields else "misc"
    )
    if not is_marked:
        kind, fields["note"] = FREE_TEXT, _LINK.sub("", body)
    return kind, {name: value for name, value in (links | fields).items() if value}


def _tagged(body: str) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for tag in _TAG.finditer(body):
        value = re.sub(r"\\bib(?:f?namefont)\s*", "", _group(body[tag.end() :]))
        values.setdefault(tag[1], []).append(_STYLE.sub("", value))
    names = values.get("person") or values.get("author", [])
    more = ["others"] if re.search(r"\bet al\b", body) else []
    fields = {
        name: values[name][0]
        for name in ("title", "journal", "booktitle", "year")
        if name in values
    }
    if titled := re.search(r"\\showarticletitle\s*(?=\{)", body):
        fields["title"] = _group(body[titled.end() :])
    unbraced = (re.sub(r"\{([^{}\\]*)\}", r"\1", name).replace("\\ ", " ") for name in names)
    return fields | {"author": " and ".join([*unbraced, *more])}


def _group(text: str) -> str:
    depth = 0
    for brace in re.finditer(r"\\.|[{}]", text):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return text[1 : brace.start()]
    return text[1:]


def _parts(text: str) -> tuple[str, str, str, bool]:
    """The authors, the title, the rest, and whether mark-up told them apart."""
    blocks = text.split(r"\newblock")
    if len(blocks) > 2:
        return blocks[0], blocks[1], " ".join(blocks[2:]), True
    text = " ".join(blocks)
    if quoted := _QUOTED.search(text):
        return text[: quoted.start()], quoted[1], text[quoted.end() :], True
    dated = re.match(r"(\D+?\(?\d{4}[a-z]?\)?)[.,:]? (?=\D)(.+)", text)
    if colon := re.match(r"([^:\d]+(?:[A-Z]|et al)\.): (.+)", text):
        names, rest = colon.groups()
    elif untitled := _UNTITLED.fullmatch(text):
        return untitled[1], "", untitled[2], False
    elif dated and len(_SENTENCE_END.split(dated[1])) <= 2:
        names, rest = dated.groups()
    elif listed := _NAMES_THEN_TITLE.match(text):
        names, rest = listed.groups()
    else:
        names, rest, *_ = [*_SENTENCE_END.split(text, maxsplit=1), ""]
    title, rest, *_ = [*_SENTENCE_END.split(rest, maxsplit=1), ""]
    return names, title if len(title.split()) > 2 else "", rest, False


def _authors(text: str) -> str:
    text = re.sub(r"\(?\b\d{4}.*", "", text)
    text, cut = re.subn(r"\{?\bet al\b.*", "", text)
    names: list[str] = []
    for piece in re.split(r"(?<!\\)[,;]|\sand\s|\\?&", text):
        piece = piece.strip(" :")
        if not piece.strip("."):
            continue
        if names and _INITIALS.fullmatch(piece) and not re.search(r"[,.]", names[-1]):
            names[-1] += f", {piece}"
        elif names and piece.rstrip(".") in ("Jr", "Sr", "II", "III"):
            continue
        elif (backwards := _VANCOUVER.fullmatch(piece.rstrip("."))) and "." not in backwards[1]:
            names.append(f"{backwards[1]}, {backwards[2]}")
        else:
            names.append(piece.rstrip("."))
    return " and ".join([*names, *["others"][:cut]])


def _venue(rest: str) -> dict[str, str]:
    rest = rest.strip(" .,")
    within = re.match(r"[Ii]n:? (?:.*\b(?:editors?|[Ee]ds?\.\)?),? )?", rest)
    rest = rest[within.end() :] if within else rest
    if within:
        return {"booktitle": re.split(r",|\((?:pp|[Vv]ol)", rest)[0].strip(" .")}
    name = _AFTER_VENUE.split(rest)[0].strip(" .")
    # Without a volume or pages it may as well be a publisher or a school.
    is_journal = re.search(r"(?i)\d ?[(:;}]|\d--?\d|\d–\d|\bvol\b|arxiv|corr\b", rest)
    return {"journal" if is_journal else "howpublished": name}
