"""Mends miscited entries from their records, leaving every other byte of the file alone."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes, shown, write_atomic
from claimlock.core.spans import Source
from claimlock.literature.bibtex import FieldPlace, field_places
from claimlock.literature.entries import entry_fields, entry_kind, venue_field
from claimlock.literature.identifiers import (
    entry_identifiers,
    find_arxiv,
    find_doi,
)
from claimlock.literature.model import Entry
from claimlock.literature.verdicts import ReferenceVerdict

Edit = tuple[int, int, str]

_VENUES = ("journal", "journaltitle", "booktitle", "eventtitle")
# These place a paper within its venue, and are as wrong as the venue was.
_OF_THE_VENUE = ("volume", "number", "pages", "publisher", "series", "organization", "editor")
_ID_FIELDS = {"doi": ("doi",), "arxiv": ("eprint", "arxiv", "arxivid"), "pmid": ("pmid",)}


@dataclass(frozen=True)
class Fix:
    entry: Entry
    kind: str
    fields: Mapping[str, str]  # the new values, in LaTeX; an empty one removes the field


def fix_for(entry: Entry, verdict: ReferenceVerdict) -> Fix | None:
    record = verdict.record
    wrong = {problem.field for problem in verdict.problems if problem.fixable}
    if not (record and wrong):
        return None
    right, kind = entry_fields(record), entry.kind
    fields = {name: right.get(name, "") for name in sorted(wrong & {"title", "author"})}
    if "title" in wrong:
        fields["subtitle"] = ""
    if "year" in wrong:
        names = [name for name in ("year", "date") if name in entry.fields]
        fields |= dict.fromkeys(names, right["year"])
    if "venue" in wrong:
        kind, name = entry_kind(record), venue_field(record)
        kept = "journaltitle" if name == "journal" and "journaltitle" in entry.fields else name
        fields |= dict.fromkeys(_VENUES, "") | {kept: right.get(name, "")}
        fields |= {each: right.get(each, "") for each in _OF_THE_VENUE if each in entry.fields}
        if record.kind == "preprint" and record.arxiv:
            fields |= {name: right[name] for name in ("eprint", "archiveprefix")}
    for scheme in sorted(wrong & _ID_FIELDS.keys()):
        fields |= _identifier(entry, scheme, right)
    changed = {name: new for name, new in fields.items() if new != entry.fields.get(name, "")}
    return Fix(entry, kind, changed) if changed else None


def _identifier(entry: Entry, scheme: str, right: Mapping[str, str]) -> dict[str, str]:
    """The right one in its own field, and in each other field that repeats the wrong one."""
    old, names = entry_identifiers(entry).given()[scheme], _ID_FIELDS[scheme]
    new = right.get(names[0], "")
    fields = {}
    for name, value in entry.fields.items():
        is_link = old in (find_doi(value), find_arxiv(value)) or name == "url"
        if name in names:
            fields[name] = new
        elif is_link and name != "abstract" and old in value.lower():
            swapped = re.sub(re.escape(old) + r"(?:v\d+)?", lambda _: new, value, flags=re.I)
            fields[name] = swapped if new else ""
    return fields


def fixed_text(source: Source, fixes: Sequence[Fix]) -> str:
    edits = sorted(edit for fix in fixes for edit in _edits(source, fix))
    pieces, done = [], 0
    for start, end, new in edits:
        pieces += [source.text[done:start], in_style_of(source, new)]
        done = end
    return "".join([*pieces, source.text[done:]])


def _edits(source: Source, fix: Fix) -> Iterator[Edit]:
    text, entry = source.text, fix.entry
    opening = re.compile(rf"@[ \t]*(\w+)\s*[{{(]\s*{re.escape(entry.key)}(?=[\s,])")
    head = opening.search(text, source.line_starts[entry.line - 1])
    places = list(field_places(text, head.end())) if head else []
    if not (head and places):
        return
    if fix.kind != entry.kind:
        yield *head.span(1), fix.kind
    for place in places:
        if new := fix.fields.get(place.name):
            yield place.value_start, place.value_end, f"{{{new}}}"
        elif new == "":
            yield _line_start(text, place), place.end, ""
    # New fields go before one that is already followed by a comma or by the closing brace.
    anchor = next((place for place in places[2:] if place.name in fix.fields), places[-1])
    at = _line_start(text, anchor)
    lead, present = text[at : anchor.start] or " ", {place.name for place in places}
    added = [f"{lead}{k} = {{{v}}}," for k, v in fix.fields.items() if v and k not in present]
    if added:
        yield at, at, "".join(added)


def _line_start(text: str, place: FieldPlace) -> int:
    """Where the white space before a field begins, with the line break if it opens a line."""
    before = text[max(place.start - 200, 0) : place.start]
    lead = re.search(r"(?:\r\n?|\n)?[ \t]*\Z", before)
    assert lead
    shares_line = not text[place.end :][:200].lstrip(" \t").startswith(("\r", "\n"))
    follows_comment = "%" in before[: lead.start()].rpartition("\n")[2]
    return place.start if shares_line and follows_comment else place.start - len(lead[0])


def in_style_of(source: Source, text: str) -> str:
    """A file without UTF-8 in it may be read by a BibTeX that knows none: accents as commands."""
    if text.isascii() or (not source.text.isascii() and source.encoding != "cp1252"):
        return text
    from pylatexenc.latexencode import (  # type: ignore[import-untyped, unused-ignore]
        unicode_to_latex,
    )

    options = {"replacement_latex_protection": "braces-all", "unknown_char_warning": False}
    return str(unicode_to_latex(text, non_ascii_only=True, **options))


def diff(path: Path, old: str, new: str) -> str:
    lines = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
    changes = unified_diff(next(lines), next(lines), f"a/{shown(path)}", f"b/{shown(path)}")
    ending = "\n\\ No newline at end of file\n"
    return "".join(line if line.endswith("\n") else line + ending for line in changes)


def field_diff(fix: Fix) -> str:
    """For a format that is not edited in place: the fields to change, in BibTeX's terms."""
    entry = fix.entry
    lines = [f"@@ {shown(entry.file)}:{entry.line} {entry.key} @@"]
    for name, new in fix.fields.items():
        values = (("-", entry.fields.get(name)), ("+", new))
        lines += [f"{sign}{name} = {{{value}}}" for sign, value in values if value]
    return "\n".join([*lines, ""])


def write_back(source: Source, text: str) -> None:
    """Write `text` in the encoding of the file, if the file is still as it was read."""
    data = read_bytes(source.path, limits.MANUSCRIPT_BYTES) if source.path.exists() else b""
    marked = [("\ufeff", f"utf_{bits}_{order}") for bits in (16, 32) for order in ("le", "be")]
    for mark, encoding in [("", "utf_8"), ("", source.encoding or "utf_8"), *marked]:
        if (mark + source.text).encode(encoding, errors="replace") != data:
            continue
        try:
            return write_atomic(source.path, (mark + text).encode(encoding))
        except UnicodeEncodeError as error:
            raise InputError(
                f"the file's encoding, {encoding}, cannot hold “{error.object[error.start]}”",
                file=source.path,
                help="save it as UTF-8",
            ) from error
    raise InputError(
        "the file changed while Claimlock was working, so nothing was written",
        file=source.path,
        help="run the command again",
    )
