"""An index on disk: its manifest, and the schema and analysis of its lexical part."""

import json
import re
import unicodedata
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

import tantivy

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes, require_version, write_atomic

FORMAT = 1
MANIFEST = "claimlock-index.json"
LEXICAL = "lexical"
# A work's number is its file's number, then its place in that file in this many bits.
PLACE_BITS = 32

_LETTER_COMMAND = re.compile(r"\\(ss|ae|oe|aa|AE|OE|AA|[ijlLoO]|(?:La|Bib)?TeX)(?![a-zA-Z]) ?")
_MARKUP = re.compile(r"""\\(?:[`'^"~=.]|[a-zA-Z]+ ?)|[{}]""")


@dataclass
class Indexed:
    """How far one file has been read. `stamp` changes when the file does."""

    number: int
    stamp: str
    read: int = 0
    complete: bool = False


@dataclass
class Manifest:
    files: dict[str, Indexed] = field(default_factory=dict)
    embedder: str = ""  # the model that made the vectors
    embedded: bool = False  # whether every work has one


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.exists():
        raise InputError(
            "there is no index here", file=folder, help="make one: `claimlock index build DIR FILE`"
        )
    try:
        stored = json.loads(read_bytes(path, limits.DOCUMENT_BYTES))
        require_version(stored.get("format"), FORMAT, path)
        files = {name: Indexed(**each) for name, each in stored["files"].items()}
        return Manifest(files, stored["embedder"], stored.get("embedded", False))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise damaged(folder) from error


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_atomic(folder / MANIFEST, json.dumps({"format": FORMAT, **asdict(manifest)}, indent=1))


def damaged(folder: Path) -> InputError:
    return InputError("the index is damaged", file=folder, help="delete it, and build it again")


def open_lexical(folder: Path, *, create: bool = False) -> tantivy.Index:
    path = folder / LEXICAL
    try:
        if create:
            path.mkdir(exist_ok=True)
        index = tantivy.Index(schema(), str(path)) if create else tantivy.Index.open(str(path))
    except (ValueError, OSError) as error:
        raise damaged(folder) from error
    index.register_tokenizer("terms", analyzer())
    index.config_reader("manual")
    return index


@cache
def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("number", indexed=True, fast=True)
    builder.add_integer_field("day", fast=True)
    builder.add_text_field("id", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("title", tokenizer_name="terms", index_option="freq")
    builder.add_text_field("text", tokenizer_name="terms", index_option="freq")
    builder.add_bytes_field("entry", stored=True)
    return builder.build()


@cache
def analyzer() -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.regex(r"\p{Han}|[\w&&[^_\p{Han}]]+"))
    for step in (
        tantivy.Filter.remove_long(60),
        tantivy.Filter.lowercase(),
        tantivy.Filter.ascii_fold(),
        tantivy.Filter.stopword("english"),
        tantivy.Filter.stemmer("english"),
    ):
        builder = builder.filter(step)
    return builder.build()


def terms(text: str) -> list[str]:
    """The words of `text` as the index holds them."""
    return analyzer().analyze(unicodedata.normalize("NFC", text.encode(errors="replace").decode()))


def rough_text(latex: str) -> str:
    """Good enough to search by, and a hundred times faster than decoding."""
    return (
        _MARKUP.sub("", _LETTER_COMMAND.sub(r"\1", latex))
        if "\\" in latex or "{" in latex
        else latex
    )


def title_key(title: str) -> str:
    """The same for titles that differ only in case, accents, spacing or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", title).casefold())
