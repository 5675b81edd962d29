"""What a model sees of a paragraph: words, and a slot such as `{a}` for what it may not type."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product
from string import ascii_lowercase

from claimlock.agents.writer.facts import Fact
from claimlock.agents.writer.prose import Cite, Part, Ref, Sentence, plain_text, sentence
from claimlock.agents.writer.vocabulary import with_synonyms
from claimlock.agents.writer.words import FUNCTION_WORDS, stem

SLOT = re.compile(r"\{([^{}]*)\}")
_SET_TO = re.compile(r"\b(?:set|equals?|fixed) (?:to|at)(?:[\s,]|and|or)*$")
_BRACKETED = re.compile(r"(\S+) \((\{[a-z]+\})\)")
NUMBER_WORD = re.compile(
    r"(?i)\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six"
    r"|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion"
    r"|dozen|half|halv(?:e[ds]?|ing)|twice|thrice|(?:doub|trip|quadrup)l(?:e[ds]?|ing)"
    r"|third|quarter|fifth|tenth|one(?= (?:percent|per cent|point|in(?! \w+ing\b))\b))(?:s|fold)?\b"
    r"|\borders? of magnitude"
)
_TYPED = re.compile(rf"{NUMBER_WORD.pattern}|(?:[^\W\d_][\w-]*?)?-?\d(?:[\w.,/-]*\w)?%?|[{{}}]")


@dataclass(frozen=True, slots=True)
class Slot:
    """A number means something else beside other words, so it may be tied to its neighbour."""

    part: Part
    before: str = ""
    after: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Masked:
    slots: dict[str, Slot]
    templates: tuple[str, ...]

    def legend(self, within: str) -> dict[str, str]:
        """What each slot in the text `within` stands for."""
        used = [name for name in dict.fromkeys(SLOT.findall(within)) if name in self.slots]
        return {f"{{{name}}}": _meaning(self.slots[name].part) for name in used}

    def fill(self, template: str) -> Sentence:
        """The template's slots must all exist. Brackets that it dropped are put back."""
        template = " ".join(template.split())
        for word, slot in _BRACKETED.findall(" ".join(self.templates)):
            template = template.replace(f"{word} {slot}", f"{word} ({slot})")
        pieces = SLOT.split(template)
        return sentence(*(self.slots[p].part if at % 2 else p for at, p in enumerate(pieces)))


def mask(sentences: Sequence[Sentence]) -> Masked:
    names: dict[Slot, str] = {}
    letters = ("".join(each) for size in count(1) for each in product(ascii_lowercase, repeat=size))
    templates = []
    for said in sentences:
        parts = list(_split(said))
        texts = [part if isinstance(part, str) else "{}" for part in parts]
        template = ""
        for at, part in enumerate(parts):
            if isinstance(part, Slot):
                slot = _tied(part.part, *neighbours("".join(texts[:at]), "".join(texts[at + 1 :])))
                if slot not in names:
                    names[slot] = next(letters)
                template += f"{{{names[slot]}}}"
            else:
                template += part
        templates.append(template)
    return Masked({name: slot for slot, name in names.items()}, tuple(templates))


def neighbours(before: str, after: str) -> tuple[str, str]:
    """The last word of meaning before a slot, and the word that follows it directly."""
    earlier = [
        w
        for w in re.findall(r"[^\W\d_]+", SLOT.sub(" ", before))
        if w.lower() not in FUNCTION_WORDS
    ]
    if earlier[1:] and _SET_TO.search(SLOT.sub(" ", before)):
        earlier.pop()
    following = re.match(r"[ -]?([^\W\d_]+)", after)
    later = following[1] if following and following[1].lower() not in FUNCTION_WORDS else ""
    return earlier[-1] if earlier else "", later


def strays(template: str, masked: Masked) -> Iterator[str]:
    """A problem for each slot that has left the word that gives it its meaning."""
    for match in SLOT.finditer(template):
        slot = masked.slots[match[1]]
        before, after = neighbours(template[: match.start()], template[match.end() :])
        if slot.after and stem(after) != stem(slot.after):
            yield f"{match[0]} must be followed by “{slot.after}”, as in the draft"
        elif slot.before and stem(before) not in with_synonyms(slot.before):
            yield f"{match[0]} must follow “{slot.before}”, as in the draft"


def _split(said: Sentence) -> Iterator[str | Slot]:
    for part in said:
        if not isinstance(part, str):
            yield Slot(part)
            continue
        at = 0
        for match in _TYPED.finditer(part):
            yield from (part[at : match.start()], Slot(match[0]))
            at = match.end()
        yield part[at:]


def _tied(part: Part, before: str, after: str) -> Slot:
    is_name = isinstance(part, str) and part[0].isalpha() and not NUMBER_WORD.fullmatch(part)
    typed = isinstance(part, str) and not is_name
    if typed or (isinstance(part, Fact) and part.kind in ("count", "relative", "ratio")):
        return Slot(part, after=after) if after else Slot(part, before=before)
    return Slot(part)


def _meaning(part: Part) -> str:
    match part:
        case Fact():
            return f"{part.description} ({part.text})"
        case Cite():
            return "cited authors" if part.in_text else "a citation"
        case Ref():
            return plain_text((part,))
    return plain_text((part,))
