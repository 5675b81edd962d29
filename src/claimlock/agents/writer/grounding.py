"""The check that every sentence of a model must pass. When in doubt, it refuses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from claimlock.agents.writer import vocabulary
from claimlock.agents.writer.assembly import markdown
from claimlock.agents.writer.attribution import misattributions
from claimlock.agents.writer.audit import Materials
from claimlock.agents.writer.brief import sentences
from claimlock.agents.writer.comparisons import (
    COMPARING,
    METRIC,
    NEGATION,
    judge_comparisons,
    named_in,
)
from claimlock.agents.writer.notes import gives_orders, readable
from claimlock.agents.writer.prose import (
    Cite,
    Paragraph,
    Ref,
    Sentence,
    facts_in,
    has_gap,
    words_of,
)
from claimlock.agents.writer.slots import NUMBER_WORD, SLOT, Masked, mask, strays
from claimlock.agents.writer.trends import judge_trends
from claimlock.agents.writer.words import FUNCTION_WORDS, TOKEN, overlap, stem, terms
from claimlock.checks.registry import run_rules
from claimlock.checks.tracer.run import trace_paper
from claimlock.manuscript.read import read_paper

_PUNCTUATION = frozenset(" .,;:?()'’“”-–—")
_BROKEN_OFF = re.compile(
    r"\s[.,;:)]|\(\)|\b(?:of|for|with|to|at|by|from|than|and|or|the|an|is|was|are|were) ?[.,;:]"
)
SIGNPOST = re.compile(r"(?:This|Our|The) (?:study|work) has (?:several |some )?limitations\.")
_EACH = re.compile(r"(?i)\b(?:each|every|all) (?:of )?(?:the )?(\w+)")
# How many words of meaning a sentence may have that neither its draft nor its sources have.
_NEW_WORDS = {"brief": 0, "facts": 0, "summary": 1, "sources": 1, "interpretation": 1}
_NEW_WORDS_IF_HEDGED = 12


@dataclass(frozen=True, eq=False)
class Ground:
    """What the sentences of one paragraph may rest on."""

    paragraph: Paragraph
    materials: Materials

    @cached_property
    def plain(self) -> list[Sentence]:
        """The sentences that a model may reword. A TBD is never one of them."""
        return [said for said in self.paragraph.sentences if not has_gap(said)]

    @cached_property
    def masked(self) -> Masked:
        return mask(self.plain)

    @cached_property
    def shown(self) -> dict[str, object]:
        """What a model is given to reword."""
        templates = self.masked.templates
        inputs = {"slots": self.masked.legend(" ".join(templates))}
        cited = {n: s.part for n, s in self.masked.slots.items() if isinstance(s.part, Cite)}
        if self.paragraph.grounding == "sources":
            notes = self.source_notes(tuple(cited.values()))
            inputs["sources"] = {f"{{{name}}}": notes[cite] for name, cite in cited.items()}
        return {**{name: value for name, value in inputs.items() if value}, "draft": templates}

    @cached_property
    def withheld(self) -> frozenset[str]:
        """The words of any text in the sources that reads as an instruction."""
        entries = self.materials.sources.entries.values()
        fields = (value for entry in entries for value in entry.fields.values())
        parts = (part for value in fields for part in re.split(r"(?<=[.?!])\s", value))
        return terms(" ".join(filter(gives_orders, parts)))

    def closest(self, template: str) -> int:
        """The place of the plain sentence that `template` has most in common with."""
        used = {*SLOT.findall(template)}
        likeness = [
            len(used & own) / (len(used | own) or 1)
            + overlap(SLOT.sub("", template), SLOT.sub("", plain))
            for plain in self.masked.templates
            for own in [{*SLOT.findall(plain)}]
        ]
        return likeness.index(max(likeness))

    def source_notes(self, said: Sentence) -> dict[Cite, str]:
        entries = self.materials.sources.entries
        cites = (part for part in said if isinstance(part, Cite))
        return {cite: " ".join(readable(entries[key]) for key in cite.keys) for cite in cites}


def sentence_problems(template: str, ground: Ground) -> list[str]:
    """What is wrong with a sentence, worded for whoever wrote it."""
    template = " ".join(template.split())
    if problems := list(_form(template, ground)):
        return problems
    said = ground.masked.fill(template)
    if said in ground.plain or (SIGNPOST.fullmatch(template) and not ground.masked.slots):
        return []
    problems = [*strays(template, ground.masked)]
    text = vocabulary.IDIOM.sub(lambda idiom: " " * len(idiom[0]), words_of(said))
    for trend, holds in judge_trends(said, ground.paragraph.measures, ground.materials.facts.study):
        problems += [] if holds else [f"the evidence contradicts “{trend[0]}”"]
        text = text[: trend.start()] + " " * len(trend[0]) + text[trend.end() :]
    problems += [*_results(said, text, ground), *_wording(said, text, template, ground)]
    return list(dict.fromkeys(problems or _checker(said, ground)))


def _form(template: str, ground: Ground) -> Iterator[str]:
    words = SLOT.sub(" ", template)
    if template.strip() in ground.masked.templates:
        return
    if any(name not in ground.masked.slots for name in SLOT.findall(template)):
        yield "use only the slots of the draft; there is no other fact or source"
    if any(character.isnumeric() for character in words) or NUMBER_WORD.search(words):
        yield "type no number, in digits or in words; use a slot"
    allowed = _PUNCTUATION | ({*"".join(ground.masked.templates)} - {*"{}¤"})
    if any(not (c.isalnum() or c in allowed) for c in words) or re.search(r"\bTBD\b|www\.", words):
        yield "write plain words, with no mark-up, brackets or links"
    if re.search(r"\}[.,-]?\{|\w\{|\}\w|(?:^|[ (])[-–.]\{", template):
        yield "put a space on each side of a slot"
    if len(words.split()) < 4 or not template.rstrip().endswith((".", "?")):
        yield "write a whole sentence that ends with a full stop"
    elif _BROKEN_OFF.search(template):
        yield "a word or a slot is missing before a punctuation mark"
    elif len(sentences(SLOT.sub("X", template))) > 1:
        yield "write one sentence"


def _results(said: Sentence, text: str, ground: Ground) -> Iterator[str]:
    """`text` is the sentence's words, less those that have been judged."""
    study, measures = ground.materials.facts.study, ground.paragraph.measures
    drafted = _support(said, ground)
    if facts_in(said) or not re.search(r"(?i)significan", drafted) or measures:
        yield from misattributions(said, measures, study)
    if measures and not _keeps_its_subject(text, ground):
        yield "the draft does not conclude that about these conditions"
    about_results = facts_in(said) or any(
        m.key[0] != METRIC for m in named_in(text, measures, study)
    )
    if about_results:
        for judged in judge_comparisons(text, measures, study):
            if judged.holds is False:
                yield f"the evidence contradicts “{judged.word}”"
            elif judged.holds is None:
                yield f"“{judged.word}” cannot be checked: say what is compared, in what, and where"
        return
    known = {stem(word[0]) for word in COMPARING.finditer(drafted)}
    may_suggest = ground.paragraph.grounding == "interpretation"
    may_suggest = may_suggest and not named_in(text, measures, study)
    for word in COMPARING.finditer(text):
        if stem(word[0]) not in known and not (may_suggest and _only_suggests(text, [word[0]])):
            yield f"“{word[0]}” makes a comparison that the draft does not make"


def _support(said: Sentence, ground: Ground) -> str:
    """A cited statement supports only a sentence that carries its citation."""
    cites = {part for part in said if isinstance(part, Cite)}
    usable = (
        p for p in ground.plain if not (own := {c for c in p if isinstance(c, Cite)}) or own & cites
    )
    return " ".join([*map(words_of, usable), *ground.source_notes(said).values()])


def _wording(said: Sentence, text: str, template: str, ground: Ground) -> Iterator[str]:
    grounding = ground.paragraph.grounding
    support = _support(said, ground)
    closest = ground.plain[ground.closest(template)]
    original = words_of(closest)
    known = vocabulary.with_synonyms(support) | vocabulary.CONNECTING | vocabulary.EVERYDAY
    if grounding in ("summary", "interpretation"):
        known |= terms(ground.materials.brief.said("title", "question", "background", "method"))
    if grounding == "interpretation":
        known |= terms(ground.materials.brief.said("related"))
    if any(isinstance(part, Ref) for part in said) and not facts_in(said):
        known |= terms(ground.materials.brief.said("title", "question"))
    # `_results` holds each comparing word to the evidence, or else to the draft.
    bare = COMPARING.sub(" ", text)
    words = [word for word in TOKEN.findall(bare) if word.lower() not in FUNCTION_WORDS]
    new = list(dict.fromkeys(word for word in words if not terms(word) <= known))
    hedged = vocabulary.HEDGE.search(text) is not None
    allowance = _NEW_WORDS[grounding]
    if grounding == "interpretation" and _only_suggests(text, new):
        allowance = _NEW_WORDS_IF_HEDGED
    names = [
        word
        for word in new
        if not word.islower() and not (text.startswith(word) and word.istitle())
    ]
    names += [word for word in new if stem(word) in ground.withheld]
    if names or len(new) > allowance:
        advice = "; hedge each clause that has one" * (grounding == "interpretation" and not names)
        yield f"nothing given supports these words: {', '.join((names or new)[:6])}{advice}"
    if not terms(text) & (terms(support) - vocabulary.CONNECTING) and not (hedged and new):
        yield "the sentence says nothing that the draft says"
    for plain in ground.plain:
        shown = terms(words_of(plain)) - vocabulary.CONNECTING
        if {p for p in said if isinstance(p, Ref)} & {*plain} and not shown <= terms(text):
            yield "say what the figure or table shows, as the draft does"
    yield from _overclaims(text, original, ground)
    if grounding == "interpretation" and hedged and overlap(text, original) < 0.3:
        return
    if vocabulary.HEDGE.search(original) and not hedged:
        yield "keep the draft's caution"
    if not facts_in(said) and bool(NEGATION.search(text)) != bool(NEGATION.search(original)):
        yield "keep the draft's meaning: a negation was added or lost"
    if original.endswith("?") and not (
        text.endswith("?") or re.search(r"\b(?:whether|how|which|what)\b", text)
    ):
        yield "the draft asks this; it does not assert it"
    if not facts_in(said) and not _in_order(text, original):
        yield "keep what is compared in the draft's order"
    drafted = terms(" ".join(map(words_of, ground.plain))) | vocabulary.CONNECTING
    if (terms(text) & terms(support)) - drafted and re.search(
        r"(?i)\b(?:we|our|this (?:paper|study|work))\b", text
    ):
        yield "a source says nothing about our study"
    yield from _citations(said, closest, ground)


def _overclaims(text: str, original: str, ground: Ground) -> Iterator[str]:
    """ "Every X" may stand for the draft's "each X", and for nothing else."""
    joined = (each for each in map(words_of, ground.plain) if terms(each) <= terms(text))
    stated = " ".join([original, *joined]).lower()
    covered = {stem(found[1]) for found in _EACH.finditer(stated)}
    for word in vocabulary.OVERCLAIM.finditer(text):
        if each := _EACH.match(text, word.start()):
            is_stated = stem(each[1]) in covered
        elif text.startswith("much of", word.start()) and vocabulary.HEDGE.search(text):
            is_stated = True
        else:
            is_stated = stem(word[0]) in terms(stated) or word[0].lower() in stated.split()
        if not is_stated:
            yield f"“{word[0]}” claims more than the evidence shows"


def _only_suggests(text: str, new: list[str]) -> bool:
    """Whether each new word stands in a clause that is hedged."""
    clauses = re.split(r"[;:]|, (?:and|but|so|while|although|which) ", text)
    stated = (clause for clause in clauses if not vocabulary.HEDGE.search(clause))
    return not any({*TOKEN.findall(clause)} & {*new} for clause in stated)


def _keeps_its_subject(text: str, ground: Ground) -> bool:
    """What the draft concludes about some conditions may not be moved to others."""
    study, measures = ground.materials.facts.study, ground.paragraph.measures

    def gist(words: str) -> tuple[set[tuple[str, str]], set[str]]:
        named = {mention.key for mention in named_in(words, measures, study)}
        return named, {word.lower() for word in vocabulary.VERDICT.findall(words)}

    named, verdicts = gist(text)
    drafted = (gist(words_of(plain)) for plain in ground.plain)
    return not verdicts or any((named, verdicts) == each for each in drafted)


def _in_order(text: str, original: str) -> bool:
    """Whether what stood before a comparing word still does: "A beats B" is not "B beats A"."""
    was, now = COMPARING.search(original), COMPARING.search(text)
    if not was or not now or stem(was[0]) != stem(now[0]):
        return True
    left, right = terms(original[: was.start()]), terms(original[was.end() :])
    return not (
        (left - right) & terms(text[now.end() :]) and (right - left) & terms(text[: now.start()])
    )


def _citations(said: Sentence, closest: Sentence, ground: Ground) -> Iterator[str]:
    """The words that lead up to a citation must fit that source at least as well as any other."""
    about: dict[Cite, frozenset[str]] = {}
    for plain in ground.plain:
        notes = ground.source_notes(plain)
        for cite, lead in _leads(plain):
            about[cite] = about.get(cite, frozenset()) | terms(f"{lead} {notes[cite]}")
    for cite, lead in _leads(said):
        fit = {other: len(terms(lead) & words) for other, words in about.items()}
        if fit[cite] < max(fit.values()):
            yield "a citation stands beside a statement about another source"
    if any(isinstance(p, Cite) for p in closest) and not any(isinstance(p, Cite) for p in said):
        yield "keep the citation with the statement that it supports"


def _leads(said: Sentence) -> Iterator[tuple[Cite, str]]:
    places = [at for at, part in enumerate(said) if isinstance(part, Cite)]
    for start, end in zip([0, *places], places, strict=False):
        cite = said[end]
        assert isinstance(cite, Cite)
        yield cite, words_of(said if len(places) == 1 else said[start:end])


def _checker(said: Sentence, ground: Ground) -> Iterator[str]:
    """The same check that anyone's paper gets. A setting must still read as one."""
    errors, doubted = _checked(said, ground)
    yield from errors
    if doubted:
        doubted -= {each for plain in ground.plain for each in _checked(plain, ground)[1]}
    for numeral in sorted(doubted):
        yield f"{numeral} now reads as a result; word it as the draft does"


def _checked(said: Sentence, ground: Ground) -> tuple[list[str], set[str]]:
    """The errors, and the numbers that would be warned of. A fact's own will be bound."""
    facts = ground.materials.facts
    alone = tuple(
        "the exhibit" if isinstance(p, Ref) else p for p in said if not isinstance(p, Cite)
    )
    root = facts.evidence.root
    paper = read_paper(root / "sentence.md", root=root, text=f"# Results\n\n{markdown(alone)}\n")
    trace = trace_paper(paper, facts.evidence, facts.study.aliases)
    errors = [each.message for each in run_rules(paper, trace) if each.severity == "error"]
    typed = {*re.findall(r"\d(?:[\d.,]*\d)?", words_of(said))}
    doubted = (v for v in trace.verdicts if v.status in ("unsupported", "ambiguous"))
    return errors, {verdict.numeral.span.text for verdict in doubted} & typed
