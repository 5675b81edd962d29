"""One entry of the ledger, and its bytes."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field, fields
from typing import Any

FORMAT = 1
NAME = re.compile(r"(?P<position>[0-9]{6,12})-(?P<digest>[0-9a-f]{64})")


class Malformed(ValueError):
    """The bytes are no entry."""


class TooNew(Malformed):
    """A later Claimlock wrote the entry."""


@dataclass(frozen=True, slots=True)
class Decision:
    """What someone says they decided. `gates.authority` judges whether it counts."""

    action: str  # approve, approve_with_edits, send_back, reject, escalate, accept_risk
    target: str  # gate, risk, claim, binding, alias, exemption, source
    subjects: dict[str, str]  # the id of each thing decided, and a hash of it as it was shown
    by: str
    reason: str = ""
    gate: str = ""


@dataclass(frozen=True, slots=True)
class Content:
    """What a writer supplies. Paths in it are relative to the project."""

    kind: str  # step, decision, policy, release
    summary: str
    iteration: int = 0
    section: str = ""
    inputs: dict[str, str] = field(default_factory=dict)  # what was read or shown, and its hash
    claims: list[str] = field(default_factory=list)
    taxonomy: dict[str, str] = field(default_factory=dict)  # by claim
    evidence: list[str] = field(default_factory=list)
    review: list[str] = field(default_factory=list)
    decision: Decision | None = None
    changes: list[str] = field(default_factory=list)
    risks: list[str] = field(default_factory=list)
    # Particular to the kind. The AI-use statement reads a step's `model`, `activity` (as in
    # "editing style"), `tasks` and `sections`.
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Entry:
    id: str  # its position, then the hash of its file
    parents: tuple[str, ...]
    time: str
    content: Content
    signature: str  # armoured, or empty
    message: bytes  # what the signature covers: everything else, so it fits no other place

    @property
    def position(self) -> int:
        return position_of(self.id)

    @property
    def short(self) -> str:
        return shorten(self.id)


def position_of(identifier: str) -> int:
    return int(identifier.partition("-")[0])


def shorten(identifier: str) -> str:
    return identifier[: identifier.find("-") + 13]


def digest(data: bytes) -> str:
    """The same whatever git does to line endings."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def identify(parents: tuple[str, ...], data: bytes) -> str:
    return f"{1 + max(map(position_of, parents), default=0):06d}-{digest(data)}"


def encode(document: dict[str, Any]) -> bytes:
    return json.dumps(document, indent=1, sort_keys=True, allow_nan=False).encode() + b"\n"


def describe(content: Content, parents: tuple[str, ...], time: str, nonce: str) -> dict[str, Any]:
    head = {"format": FORMAT, "parents": list(parents), "time": time, "nonce": nonce}
    return head | asdict(content)


def decode(data: bytes) -> Entry:
    try:
        document = json.loads(data)
        if not isinstance(document, dict) or type(document.get("format")) is not int:
            raise Malformed("it has no format version")
        if document["format"] > FORMAT:
            raise TooNew(f"it has format {document['format']}, and this Claimlock reads {FORMAT}")
        signature = document.pop("signature", "")
        message = encode(document)
    except Malformed:
        raise
    except (ValueError, RecursionError) as error:
        raise Malformed("it is not JSON") from error
    parents, time = document.get("parents"), document.get("time")
    if not (_fits(parents, [""]) and _fits(time, "") and _fits(signature, "")):
        raise Malformed("its parents, time or signature are missing or of the wrong type")
    named = tuple(document["parents"])
    if not all(NAME.fullmatch(parent) for parent in named):
        raise Malformed("one of its parents is no entry's name")
    content = _content(document)
    return Entry(identify(named, data), named, document["time"], content, signature, message)


_TEXTS = {"": ""}
_CONTENT = Content("", "", 0, "", _TEXTS, [""], _TEXTS, [""], [""], None, [""], [""])
_DECISION = Decision("", "", _TEXTS, "")


def _content(document: dict[str, Any]) -> Content:
    values = _like(_CONTENT, document)
    if values["decision"] is not None:
        values["decision"] = Decision(**_like(_DECISION, values["decision"]))
    return Content(**values)


def _like(example: Content | Decision, document: object) -> dict[str, Any]:
    found = document if isinstance(document, dict) else {}
    values = {each.name: found.get(each.name) for each in fields(example)}
    for name, value in values.items():
        if name != "decision" and not _fits(value, getattr(example, name)):
            raise Malformed(f"its `{name}` is missing or of the wrong type")
    return values


def _fits(value: object, example: object) -> bool:
    if type(value) is not type(example):
        return False
    if example and isinstance(value, list | dict):
        inner = value.values() if isinstance(value, dict) else value
        return all(isinstance(each, str) for each in inner)
    return True
