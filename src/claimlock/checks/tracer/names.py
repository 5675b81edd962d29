"""Finds where a text names the labels of the evidence, in full, in part or abbreviated."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from claimlock.checks.tracer.facts import Facts
from claimlock.checks.tracer.labels import is_measure_word, read_label
from claimlock.checks.tracer.vocabulary import Vocabulary
from claimlock.checks.tracer.words import (
    FUNCTION_WORDS,
    NUMBER_WORDS,
    PARTICLES,
    Word,
    split_words,
    stem,
    synonyms,
)
from claimlock.core.memo import Memo

_MAX_NAMES_OF_A_WORD = 300  # a word in more labels than this picks out none of them
_MIN_COVERAGE = 0.25
_EQUALS = re.compile(r" ?(?:=|\([\d., ]+\) ?=)")


class Naming(NamedTuple):
    """Words of a text that name a label. `strength` is 1 when they give all of it exactly."""

    name: int
    positions: tuple[int, ...]
    strength: float


class Hit(NamedTuple):
    """Words that may stand for one token of a label."""

    at: int
    quality: float
    last: int


class Spelling(NamedTuple):
    name: int
    tokens: tuple[str, ...]
    quality: float
    doubled: bool  # its one word stands twice, as in `end_to_end`
    essential: tuple[str, ...]  # the 4 of `k=4` and the `no` of a flag, without which it is another


class Names:
    def __init__(self, facts: Facts, vocabulary: Vocabulary) -> None:
        """A word that the paper never uses cannot be expected of it."""
        self.facts, self._evidence_memo = facts, facts.memo
        self._paper, self._long_forms = vocabulary
        self._own = {token for label in facts.labels for token in read_label(label)[1]}
        self._columns = {label.lower() for label in facts.labels if len(label) > 2}
        self._paper_sorted = sorted(self._paper)
        self._spellings: list[Spelling] = []
        self._having: dict[str, list[int]] = defaultdict(list)
        self._shared: Counter[str] = Counter()
        self._forget()
        for name, label in enumerate(facts.labels):
            self._shared.update(self._tokens(label))
            for text in (label, *sorted(facts.spellings.get(name, ()))):
                self._spell(name, text, 1.0)

    def _forget(self) -> None:
        self._senses: dict[str, dict[str, float]] = {}
        self._found: dict[str, list[Naming]] = {}
        self._strengths: dict[str, dict[int, float]] = {}
        self._weights: dict[str, float] = {}
        self._sorted: list[str] = []
        self.__dict__.pop("memo", None)

    @cached_property
    def memo(self) -> Memo:
        """For steps that depend on the spellings. Of the paper's words, only the labels' matter."""
        tokens = [(token in self._paper, self._weight(token)) for token in self._having]
        return self._evidence_memo.within(self._spellings, tokens)

    def learn(self, name: int, text: str, quality: float = 1.0) -> None:
        """Take `text` as another way to say a label."""
        self._spell(name, text, quality)
        self._forget()

    def _tokens(self, text: str) -> tuple[str, ...]:
        tokens = read_label(text)[1]
        return tuple(part for token in tokens for part in self._parts(token))

    def _parts(self, token: str) -> tuple[str, ...]:
        """`walltime` is two words if both are known, and the paper never has the whole."""
        if token not in self._paper and len(token) > 4 and token.isalpha():
            for cut in range(3, len(token) - 2):
                head = stem(token[:cut])
                for tail in (stem(token[cut:]), stem(token[cut:] + "e")):
                    if head in self._own and tail in self._own:
                        return head, tail
                    if len(token) > 6 and tail in self._paper and self._is_known(head):
                        return head, tail
        return (token,)

    def _is_known(self, word: str) -> bool:
        return word in self._paper or word in self._own

    def _spell(self, name: int, text: str, quality: float) -> None:
        tokens = self._tokens(text)
        if not tokens or len(tokens) > 12:
            return
        doubled = len(tokens) == 1 and sum(word.stem in tokens for word in split_words(text)) > 1
        forms = [(tokens, quality)]
        if len(tokens) > 1 and "=" not in text:
            raw = [word.raw for word in split_words(text)]
            initials = "".join(word[0] for word in raw if word.lower() not in FUNCTION_WORDS)
            if (joined := stem("".join(raw))) in self._paper and joined not in tokens:
                forms.append(((joined,), quality))
            if initials.isalpha() and len(initials) > 1 and initials.lower() in self._paper:
                forms.append(((initials.upper(),), quality * 0.8))
        if not self._long_forms.keys().isdisjoint(tokens):
            spelled = (self._tokens(self._long_forms.get(t, "")) or (t,) for t in tokens)
            forms.append((tuple(dict.fromkeys(t for part in spelled for t in part)), quality))
        if len(tokens) == 2 and (level := self._level_of(text)):
            forms.append((level, quality))
        if dose := re.fullmatch(r".+[(\[](\w+)[^=]*[)\]]=([\d.]+)", text):  # "at 60 kg"
            forms.append((self._tokens(f"{dose[2]} {dose[1]}"), quality * 0.9))
        if re.fullmatch(r".+=[-+\d.e]{4,}", text):  # a year or a size names itself
            forms.append((tokens[-1:], quality * 0.8))
        for form, worth in forms:
            for token in form:
                self._having[token].append(len(self._spellings))
            level = form[-1:] if "=" in text and form[-1][0].isdigit() else ()
            essential = level or form[:1] * text.startswith("no ")
            self._spellings.append(Spelling(name, form, worth, doubled, essential))

    def _level_of(self, term: str) -> tuple[str, ...]:
        """R calls a factor's coefficient by the column and the level run together: `sexmale`."""
        column, level = self._tokens(term)
        return (level,) if term.isalpha() and column in self._columns and len(level) > 2 else ()

    def _weight(self, token: str) -> float:
        if token not in self._weights:
            at = bisect_left(self._paper_sorted, token)
            nearest = self._paper_sorted[at] if at < len(self._paper_sorted) else ""
            sayable = (
                not token.isalpha()
                or nearest.startswith(token.lower())
                or not self._paper.isdisjoint(synonyms().get(token, ()))
            )
            self._weights[token] = max(self._shared[token], 1) ** -0.2 * (1.0 if sayable else 0.7)
            self._weights[token] *= (
                2.0 if is_measure_word(token) else 0.5 if token in PARTICLES else 1.0
            )
        return self._weights[token]

    def _tokens_from(self, prefix: str) -> Iterator[str]:
        self._sorted = self._sorted or sorted(self._having)
        at = bisect_left(self._sorted, prefix)
        for token in self._sorted[at : at + 12]:
            if not token.startswith(prefix):
                return
            yield token

    def _contractions(self, word: str) -> Iterator[str]:
        """Tokens that are the word without its vowels, as `adpt` or `tst` are."""
        skeleton = word[0] + re.sub(r"[aeiou]", "", word[1:])
        for bare in {skeleton, re.sub(r"(.)\1", r"\1", skeleton)}:
            for cut in range(3, len(bare) + 1):
                if bare[:cut] not in self._paper and (cut > 3 or len(bare) <= 4):
                    yield bare[:cut]

    def _senses_of(self, word: Word) -> dict[str, float]:
        """The tokens of labels that one word may stand for."""
        if word.raw in self._senses:
            return self._senses[word.raw]
        senses: dict[str, float] = {}
        text = word.stem
        if text.isalpha() and word.raw.lower() not in FUNCTION_WORDS:
            for cut in range(3, len(text)):
                # `sim` may be short for `similarity`, unless the paper uses it as a word.
                senses[text[:cut]] = 0.8 if text[:cut] not in self._paper or cut > 4 else 0.35
            if len(text) > 3:
                senses |= dict.fromkeys(self._tokens_from(text), 0.6)
            senses |= {
                t: 0.85 if len(t) > 3 else 0.7 for t in self._contractions(text) if t not in senses
            }
            if len(text) > 5:  # `belief` and "believed"
                akin = (t for t in self._tokens_from(text[:5]) if text.startswith(t[:-1]))
                senses = dict.fromkeys(akin, 0.7) | senses
            if inflected := re.fullmatch(r"(.{3,})(?:ed|ing|(?<=...[^l])ly|(?<=ll)y)", text):
                senses |= {inflected[1] + end: 0.85 for end in ("", "e", "ed", "ing")}
            if len(text) > 1:
                senses |= dict.fromkeys(synonyms().get(text, ()), 0.85)
            if len(text) > 1 and word.raw.removesuffix("s").isupper():
                senses[text.upper()] = 1.0
        if count := NUMBER_WORDS.get(word.raw.lower()):
            senses[count] = 1.0
        if word.raw.lower() == "we":
            senses["our"] = 0.5
        if word.raw.isupper() or word.raw.lower() not in FUNCTION_WORDS - PARTICLES:
            senses[text] = 1.0
        found = {token: quality for token, quality in senses.items() if token in self._having}
        return self._senses.setdefault(word.raw, found)

    def _joined(self, words: tuple[Word, ...], at: int) -> Iterator[tuple[str, float, int]]:
        """Tokens that run several words together, as `logreg` or `svm` do, and their last word."""
        first = words[at].raw.lower()
        if first.isdecimal():  # `w12` is "12 weeks" or "week 12"
            for near in words[max(at - 1, 0) : at + 2]:
                if len(near.raw) > 2 and (token := near.stem[0] + first) in self._having:
                    yield token, 0.8, at
        if first in FUNCTION_WORDS or not first.isalpha():
            return
        initials = every = first[0]
        whole = first
        for last, word in enumerate((w.raw.lower() for w in words[at + 1 : at + 5]), at + 1):
            every += word[0]
            if word in ("of", "and", "to", "per", "as"):
                continue
            is_pair = whole == first
            whole += word
            if last - at < 3 and stem(whole) in self._having:
                yield stem(whole), 1.0, last
            if word in FUNCTION_WORDS or not word.isalpha():
                return
            initials += word[0]
            for token in {initials, every} - FUNCTION_WORDS:
                if token in self._having:
                    yield (
                        token,
                        0.9 if len(token) > 2 else 0.5 if token in self._paper else 0.65,
                        last,
                    )
            if is_pair:
                yield from ((token, quality, last) for token, quality in self._clipped(first, word))

    def _clipped(self, first: str, second: str) -> Iterator[tuple[str, float]]:
        for head in {first, first[:3], first[:4]}:
            for token in self._tokens_from(head + second[:3]):
                if second.startswith(token[len(head) :]) and not first.startswith(token):
                    yield token, 0.95
        for cut in (2, 3, 4):  # a symbol and its subscript: `Teff`, the effective temperature
            if len(first) > 5 and (token := second[0] + first[:cut]) in self._having:
                yield token, 0.75

    def find(self, text: str) -> list[Naming]:
        """Every naming in `text`, by position in `split_words(text)`."""
        if text not in self._found:
            self._found[text] = self.memo.recall(
                ("names", text), lambda: self._settle(list(self._namings(text)))
            )
        return self._found[text]

    def _namings(self, text: str) -> Iterator[Naming]:
        words = split_words(text)
        symbols = {at for at, word in enumerate(words) if _EQUALS.match(text, word.end)}
        commas = [match.start() for match in re.finditer(r"[,;:] ", text)]
        phrases = [bisect_left(commas, word.start) for word in words]
        hits: dict[str, list[Hit]] = defaultdict(list)
        for at, word in enumerate(words):
            if word.raw == "A" and at == 0 and len(words) > 2:
                continue
            if word.is_number and re.fullmatch(
                r"[a-z]\d+[a-zA-Z]", text[word.start - 1 : word.end + 1]
            ):
                continue  # the 2 of `word2vec`
            for token, quality in self._senses_of(word).items():
                hits[token].append(Hit(at, quality, at))
            for token, quality, last in self._joined(words, at):
                hits[token].append(Hit(at, quality, last))
        telling = (self._having[token] for token in hits if token not in PARTICLES)
        for index in sorted(
            {i for each in telling if len(each) <= _MAX_NAMES_OF_A_WORD for i in each}
        ):
            spelling = self._spellings[index]
            present = [token for token in spelling.tokens if token in hits]
            total = sum(map(self._weight, spelling.tokens))
            if sum(map(self._weight, present)) < _MIN_COVERAGE * total:
                continue
            if not all(token in hits for token in spelling.essential):
                continue
            seeds = {
                (at, spelling.tokens.index(token)) for token in present for at, _, _ in hits[token]
            }
            found = {
                self._around(*seed, spelling, present, hits, total, symbols, phrases, words)
                for seed in seeds
            }
            yield from (naming for naming in found if naming.strength >= _MIN_COVERAGE)

    def _around(
        self,
        seed: int,
        offset: int,
        spelling: Spelling,
        present: list[str],
        hits: dict[str, list[Hit]],
        total: float,
        symbols: set[int],
        phrases: list[int],
        words: tuple[Word, ...],
    ) -> Naming:
        reach = len(spelling.tokens) + 3
        taken, ends = {}, {}
        for token in present:
            expected = seed + spelling.tokens.index(token) - offset
            within = [
                (abs(at - expected) + abs(at - seed) - quality, at, quality, last)
                for at, quality, last in hits[token]
                if abs(at - seed) + 3 * abs(phrases[at] - phrases[seed]) <= reach
            ]
            if within:
                _, at, quality, ends[token] = min(within)
                taken[token] = at, quality
        if len(spelling.tokens) > 1:
            # A digit or a letter is part of a name only right beside the rest of it.
            anchors = [at for token, (at, _) in taken.items() if _is_word(token) or at in symbols]
            taken = {
                token: (at, quality)
                for token, (at, quality) in taken.items()
                if _is_word(token)
                or (token == spelling.tokens[-1] and self._is_level(token) and at not in symbols)
                or any(abs(at - other) <= 2 for other in anchors)
                or (
                    not any(map(_is_word, spelling.tokens))
                    and abs(at - seed) < len(spelling.tokens)
                )
            }
            taken |= _shortened(spelling.tokens, taken, words)
        spans = (range(at, ends.get(token, at) + 1) for token, (at, _) in taken.items())
        positions = tuple(sorted({at for span in spans for at in span}))
        if not positions or not all(token in taken for token in spelling.essential):
            return Naming(spelling.name, (seed,), 0.0)
        coverage = (
            sum(self._weight(token) * quality for token, (_, quality) in taken.items()) / total
        )
        if (
            positions[-1] in symbols
            and spelling.name in self.facts.measures
            and spelling.tokens[-1] in taken
            and len(spelling.tokens[-1]) == 1
        ):
            coverage = max(coverage, 0.9)  # `d = 0.4` is all that a paper says of `cohens_d`
        gaps = positions[-1] - positions[0] + 1 - len(positions)
        if any(token[0].isdigit() and token not in taken for token in spelling.tokens):
            coverage *= 0.6
        if spelling.tokens[0] == "no" and "no" not in taken:
            coverage *= 0.4
        if (
            len(spelling.tokens) == 1
            and spelling.tokens[0][0].isdigit()
            and len(spelling.tokens[0]) < 4
        ):
            coverage *= 0.5
        if spelling.doubled and sum(abs(at - seed) <= 2 for at, _, _ in hits[present[0]]) < 2:
            coverage *= 0.5
        if spelling.name in self.facts.measures and len(spelling.tokens) > 1:
            coverage **= 0.75  # files qualify a measure more than a sentence does
        scattered = max(gaps - 1, 0) + 2 * (phrases[positions[-1]] - phrases[positions[0]])
        return Naming(
            spelling.name, positions, coverage * spelling.quality * (1 - 0.05 * scattered)
        )

    def _is_level(self, token: str) -> bool:
        """The `b` of `mass_b`, `radius_b` and `period_b` tells them from those of `c`."""
        return token.isalpha() and token not in "anptz" and self._shared[token] > 2

    def _settle(self, namings: list[Naming]) -> list[Naming]:
        """Words belong to the label that accounts for them best: `model large` over `model`."""
        using: dict[int, list[Naming]] = defaultdict(list)
        for naming in namings:
            for at in naming.positions:
                using[at].append(naming)
        settled, labels = [], self.facts.labels
        for naming in sorted(namings):
            own, factor = set(naming.positions), 1.0
            size, strength = len(own), naming.strength
            for other in using[naming.positions[0]]:
                longer = len(other.positions) > size
                if not (longer or other.strength > strength) or not own.issubset(other.positions):
                    continue
                better = other.strength > naming.strength + 0.1
                if other.name == naming.name:
                    factor = 0.0 if other.strength > naming.strength else factor
                elif other.strength > 0.9 and labels[other.name].startswith(
                    f"{labels[naming.name]}="
                ):
                    factor = 0.0  # `k = 4` gives a level of the column, and measures nothing
                elif self.facts.are_rivals(naming.name, other.name):
                    compact = other.positions[-1] - other.positions[0] <= len(other.positions) + 1
                    if longer and compact and other.strength >= naming.strength - 0.12:
                        factor = min(factor, 0.45 if other.strength > 0.85 else 0.8)
                elif longer and better and other.strength > 0.9:
                    factor = min(factor, 0.75)
                if not factor:
                    break
            if strength * factor >= 0.2:
                settled.append(Naming(naming.name, naming.positions, strength * factor))
        return settled

    def keyed(self, identifier: str) -> dict[int, float]:
        """What a macro's name says. A label that it spells whole, and alone, outweighs all else."""
        found, words = self.strengths(identifier), self.covering(identifier)
        whole = set.intersection(*words) if words else set()
        return {name: 1.6 if name in whole and s > 0.95 else s for name, s in found.items()}

    def covering(self, identifier: str) -> list[set[int]]:
        """For each word of a macro's name, the labels that it helps to name."""
        words = split_words(identifier)
        telling = (at for at, word in enumerate(words) if read_label(word.raw)[1])
        return [{n.name for n in self.find(identifier) if at in n.positions} for at in telling]

    def strengths(self, text: str) -> dict[int, float]:
        """How fully `text` names each label, wherever it does. The caller must not change it."""
        if text not in self._strengths:
            found = self._strengths[text] = {}
            for naming in self.find(text):
                found[naming.name] = max(found.get(naming.name, 0.0), naming.strength)
        return self._strengths[text]


def _shortened(
    tokens: tuple[str, ...], taken: dict[str, tuple[int, float]], words: tuple[Word, ...]
) -> dict[str, tuple[int, float]]:
    """A letter or two may stand for the word beside the rest of a name: `V_pore`, `sp_rich`."""
    if len(taken) + 1 != len(tokens) or not any(map(_is_word, taken)):
        return {}
    (short,) = {*tokens} - taken.keys() or {""}
    places = [at for at, _ in taken.values()]
    if 0 < len(short) < 3 and short not in FUNCTION_WORDS and short != "no":
        for at in (min(places) - 1, max(places) + 1):
            if 0 <= at < len(words) and len(words[at].raw) > 4 and words[at].stem.startswith(short):
                return {short: (at, 0.7)}
    return {}


@cache
def _is_word(token: str) -> bool:
    return len(token) > 1 and not token[0].isdigit() and token not in PARTICLES
