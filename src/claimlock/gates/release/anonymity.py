"""An anonymous release: the PDF and the record, without names, paths or reviews."""

import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from claimlock.core.errors import ClaimlockError
from claimlock.gates.release.blinding import THANKS
from claimlock.gates.release.identities import HIDDEN, Identities
from claimlock.gates.release.record import Json
from claimlock.gates.sources import Pdf
from claimlock.typeset.pdf import page_texts

_NAMED_BY_PATH = ("computational_artifact", "log", "repository_file", "user_input")
# pdfTeX also copies the path and the metadata of each included figure.
_PRIVATE = ("/Metadata", "/PieceInfo", "/PTEX.FileName", "/PTEX.InfoDict", "/PTEX.Fullbanner")
_REFERENCE_LIST = re.compile(r"(?im)^\W*\d*\W*(?:references|bibliography|literature cited)\s*$")


def anonymous_record(record: Json, identities: Identities) -> Json:
    """Built from what may stay, so that a field added to the record later stays out of it."""
    numbers: dict[tuple[str, str], str] = {}

    def number(kind: str, name: str) -> str:
        count = sum(each == kind for each, _ in numbers)
        return numbers.setdefault((kind, name), f"{kind}-{count + 1}")

    def decision(made: Json) -> Json:
        how = "signed" if made["method"] == "signature" else made["how"]
        return {key: made[key] for key in ("decision", "method", "time")} | {
            "by": number("author", made["by"]),
            "entry": number("entry", made["entry"]),
            "reason": "",
            "how": how,
        }

    def evidence(each: Json) -> Json:
        name = each["identifier"]
        name = number("source", name) if each["type"] == "citation" else name
        return {
            "type": each["type"],
            "identifier": number("file", name) if each["type"] in _NAMED_BY_PATH else name,
            "metadata": {k: v for k, v in each["metadata"].items() if k in ("number", "value")},
        }

    def uncited(text: str) -> str:
        """A cite key is usually its author's name. A lone surname may come from a byline."""
        text = re.sub(r"(?<=[\[ ])@([^\s;\]]+)", lambda key: number("source", key[1]), text)
        text = identities.hide(text)
        for surname in identities.surnames:
            text = re.sub(rf"\b{re.escape(surname)}\b", HIDDEN, text)
        return text

    def kept(section: str) -> bool:
        return not re.search(THANKS, section)

    blind = {key: record[key] for key in ("format", "title", "venue", "time", "not_checked")} | {
        "license": "",
        "anonymous": True,
        "decisions": [
            decision(each) | {"summary": f"{each['decision']} ({each['target']})"}
            for each in record["decisions"]
        ],
        "gates": [decision(g) | {"id": g["id"], "name": g["name"]} for g in record["gates"]],
        "risks": [
            decision(each) | {"kind": each["kind"], "message": "", "quote": ""}
            for each in record["risks"]
        ],
        "models": [use | {"model": _model(use["model"])} for use in record["models"]],
        "claims": [
            {key: claim[key] for key in ("id", "section", "type", "taxonomy", "risk")}
            | {"text": uncited(claim["text"])}
            | {"evidence": [evidence(each) for each in claim["evidence"]]}
            | {"approval": number("entry", claim["approval"])}
            for claim in record["claims"]
            if kept(claim["section"])
        ],
        "results": {number("file", name): hashed for name, hashed in record["results"].items()},
    }
    return {name: _hidden(value, identities) for name, value in blind.items()}


def _model(name: str) -> str:
    """A local model may be named by its folder, and a tuned one by its owner's account."""
    provider, colon, rest = name.partition(":")
    return provider + colon + re.split(r"[/\\]", rest.rstrip("/\\"))[-1]


def _hidden(value: Any, identities: Identities) -> Any:
    if isinstance(value, dict):
        return {name: _hidden(each, identities) for name, each in value.items()}
    if isinstance(value, list):
        return [_hidden(each, identities) for each in value]
    return identities.hide(value) if isinstance(value, str) else value


def without_metadata(pdf: Pdf) -> Pdf:
    from pypdf import PdfReader, PdfWriter
    from pypdf.generic import DictionaryObject, IndirectObject

    reader = PdfReader(io.BytesIO(pdf.data))
    pending: list[object] = [reader.root_object]
    seen = set()
    while pending:
        each = pending.pop()
        each = each.get_object() if isinstance(each, IndirectObject) else each
        if isinstance(each, DictionaryObject | list) and id(each) not in seen:
            seen.add(id(each))
            if isinstance(each, DictionaryObject):
                for key in _PRIVATE:
                    each.pop(key, None)
            pending += each.values() if isinstance(each, dict) else each
    writer = PdfWriter(clone_from=reader)  # copies only what can still be reached
    writer.metadata = None
    writer.compress_identical_objects()
    out = io.BytesIO()
    writer.write(out)
    return replace(pdf, data=out.getvalue())


def inspect(pdf: Pdf, identities: Identities) -> Iterator[str]:
    """Refuses a PDF that still names an author. Yields what only a person can judge."""
    from pypdf import PdfReader

    pages = PdfReader(io.BytesIO(pdf.data)).pages
    annotations = (each.get_object() for page in pages for each in page.annotations or ())
    links = sorted({str(uri) for each in annotations if (uri := each.get("/A", {}).get("/URI"))})
    text = unicodedata.normalize("NFKC", "\n".join(page_texts(pdf.data)))
    starts = [found.start() for found in _REFERENCE_LIST.finditer(text)]
    body, references = (text[: starts[-1]], text[starts[-1] :]) if starts else (text, "")
    if found := identities.pattern.search("\n".join([body, *links])):
        raise ClaimlockError(
            f"{pdf.name} would still show “{' '.join(found[0].split())}”",
            help=f"it is in a figure, a style file or unusual mark-up: put “{HIDDEN}” there",
        )
    if found := identities.pattern.search(references):
        yield f"the reference list names {' '.join(found[0].split())}: cite it in the third person"
    if not identities.has_authors:
        yield "no author's name was found in the manuscript: if it has any, set `release.hide`"
    if left := [name for name in identities.surnames if re.search(rf"\b{re.escape(name)}\b", body)]:
        yield f"the text has the surnames {', '.join(left)}: see that they give nobody away"
    if shown := [
        link for link in links if link in "".join(body.split()) and ".invalid" not in link
    ]:
        yield f"see that these links give nobody away: {', '.join(shown)}"
