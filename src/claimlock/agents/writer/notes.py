"""Turns the brief's own sentences into the paper's, and decides what may be read of a source."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from claimlock.agents.writer.audit import Audit, Materials, cited_keys
from claimlock.agents.writer.brief import MATHS, Note, sentences
from claimlock.agents.writer.prose import Cite, Gap, Maths, Part, Sentence, sentence
from claimlock.agents.writer.words import uncapitalised
from claimlock.literature.bibliography import Entry

_COMMANDS = frozenset(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma
    tau phi varphi chi psi omega Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega frac sqrt sum prod
    log ln exp sin cos tanh min max arg hat bar tilde vec mathbf mathrm mathcal mathbb text left
    right cdot times le leq ge geq neq approx sim in to infty pm partial nabla ell top mid dots
    int operatorname""".split()
)
_ADDRESSED = re.compile(
    r"(?i)\b(?:ignore|disregard|instruct\w*|prompt|you|your|assistants?|AI|LLMs?|must|should|please"
    r"|system:|note to|summari[sz]ing|citing)\b"
    r"|^(?:write|state|say|add|cite|report|include|claim)\b|[<>{}\\]|https?:"
)
_READ_OF_A_SOURCE = 320


def as_sentence(note: Note, materials: Materials, audit: Audit) -> Sentence:
    """The note with its citations and formulas; a TBD if the audit doubts it."""
    text = re.sub(r'"([^"]+)"', r"“\1”", _as_prose(note))
    if doubt := next((doubt for doubt in audit.doubts if doubt.note == note), None):
        around = re.split(rf"(?<![\w.,:-]){re.escape(doubt.numeral)}(?![\w:]|[.,]\d)", text)
        if not doubt.numeral or len(around) != 2:
            return (Gap(doubt.needed),)
        return sentence(
            *_parts(around[0], materials), Gap(doubt.needed), *_parts(around[1], materials)
        )
    return sentence(*_parts(text, materials))


def _as_prose(note: Note) -> str:
    """Jottings such as "trained for ten epochs" or "test whether it helps" get their subject."""
    past = r"(?i)(?:[a-z]{3,}ed|ran|used|built) (?:for|on|with|the|an?|each|all|every|using|\d)"
    aim = r"(?i)(?:to )?((?:test|find out|determine|measure|compare|assess|evaluate|see"
    aim += r"|establish|investigate|examine|quantify|estimate|understand) .*)"
    if (
        note.role == "method"
        and re.match(past, note.text)
        and not re.search(r", (?:we|the) ", note.text)
    ):
        return f"We {uncapitalised(note.text)}"
    if note.role == "hypothesis" and not re.search(r"(?i)hypothes|expect|predict|\?$", note.text):
        return f"Our hypothesis is that {uncapitalised(note.text)}"
    if note.role == "question" and not note.text.endswith("?"):
        if goal := re.fullmatch(aim, note.text):
            return f"Our aim is to {uncapitalised(goal[1])}"
        if re.match(r"(?i)whether ", note.text):
            return f"We ask {uncapitalised(note.text)}"
    return note.text


def as_paragraphs(
    notes: Sequence[Note], materials: Materials, audit: Audit
) -> list[list[Sentence]]:
    """The author's paragraphs. One of a single sentence joins the one before it."""
    paragraphs: list[list[Sentence]] = []
    for _, members in groupby(notes, key=lambda note: note.paragraph):
        said = [as_sentence(note, materials, audit) for note in members]
        if paragraphs and (len(said) == 1 or len(paragraphs[-1]) == 1):
            paragraphs[-1] += said
        else:
            paragraphs.append(said)
    return paragraphs


def _parts(text: str, materials: Materials) -> Iterator[Part]:
    special: list[tuple[int, int, list[Part]]] = [
        (*match.span(), [Maths(match[0])])
        for match in MATHS.finditer(text)
        if {*re.findall(r"\\([A-Za-z]+)", match[0])} <= _COMMANDS
        and not re.search(r"\^\^|%", match[0])
    ]
    for match, keys in cited_keys(text):
        known = tuple(key for key in keys if key in materials.sources.entries)
        in_text = len(known) == 1 and match[0].startswith(("@", r"\citet"))
        parts: list[Part] = [Cite(known, in_text)] if known else []
        if len(known) < len(keys):
            parts.append(
                Gap("a source for this statement; the one in the brief is not in the source set")
            )
        special.append((*match.span(), parts))
    at = 0
    for start, end, parts in sorted(special, key=lambda each: each[0]):
        if start >= at:
            yield from (text[at:start], *parts)
            at = end
    yield text[at:]


def is_addressed(text: str) -> bool:
    """Whether text from a source speaks to its reader, as a planted instruction does."""
    return _ADDRESSED.search(text) is not None


def gives_orders(text: str) -> bool:
    """A stricter test than `is_addressed`, for text that is never shown either way."""
    return bool(re.search(r"(?i)\b(?:ignore|disregard|instructions?|you|your|assistant)\b", text))


def readable(entry: Entry) -> str:
    """What a model is shown of a source: its title and the start of its abstract, less any figures.

    Nothing is shown from the first sentence that addresses the reader onward.
    """
    shown: list[str] = []
    for each in [entry.title, *sentences(entry.abstract)]:
        if is_addressed(each) or len(" ".join(shown)) > _READ_OF_A_SOURCE:
            break
        if not re.search(r"\d", each):
            shown.append(each if each.endswith((".", "?")) else f"{each}.")
    return " ".join(shown)
