"""What `check` found, sorted to the gates. They treat warnings as errors, and know no baseline."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import astuple, replace

from claimlock.gates.criteria import criterion
from claimlock.gates.model import Blocker
from claimlock.gates.situation import Situation

_NUMBERS = (
    "number-mismatch",
    "stale-number",
    "broken-binding",
    "unsupported-number",
    "ambiguous-number",
)
_FIGURES = ("stale-artifact", "missing-figure")
_COMPARISONS = ("reversed-comparison", "false-superlative", "false-significance", "misplaced-bold")
_PLACEHOLDERS = ("placeholder",)
_CITATIONS = ("unknown-citation",)
MISATTRIBUTIONS = ("misquoted-source", "number-not-in-source")
_REFERENCES = (
    "miscited-reference",
    "retracted-reference",
    "nonexistent-reference",
)  # G2 has its own
_RUNS = ("stale-run", "failed-run")  # G3 and G4 name each run once
_SORTED = (*_RUNS, *_NUMBERS, *_FIGURES, *_COMPARISONS, *_PLACEHOLDERS, *_CITATIONS, *_REFERENCES)


@criterion("G4", "G5", "G7")
def traced_numbers(now: Situation) -> Iterator[Blocker]:
    return blockers_for(now, _NUMBERS)


@criterion("G4", "G7")
def current_figures(now: Situation) -> Iterator[Blocker]:
    return blockers_for(now, _FIGURES)


@criterion("G5", "G7")
def true_comparisons(now: Situation) -> Iterator[Blocker]:
    return blockers_for(now, _COMPARISONS)


@criterion("G7", "G8")
def no_placeholders(now: Situation) -> Iterator[Blocker]:
    return blockers_for(now, _PLACEHOLDERS)


@criterion("G7", "G2")
def known_citations(now: Situation) -> Iterator[Blocker]:
    return blockers_for(now, () if now.plan else _CITATIONS)


@criterion("G7")
def other_findings(now: Situation) -> Iterator[Blocker]:
    """A rule that no criterion names still blocks its section."""
    return blockers_for(now, {finding.rule for finding in now.findings} - set(_SORTED))


def blockers_for(now: Situation, rules: Collection[str]) -> Iterator[Blocker]:
    verdicts = {verdict.numeral.span: verdict for verdict in now.numbers}
    copies: Counter[str] = Counter()
    for finding in now.findings:
        if finding.rule not in rules or finding.severity == "note":
            continue
        span, verdict = finding.span, verdicts.get(finding.span)
        quote = now.sections.quote(span)
        about: tuple[object, ...] = (quote, " ".join(span.text.split()), finding.label)
        if verdict:
            anchor = replace(now.anchors[verdict].place, file="", section="")
            about, quote = (*astuple(anchor), verdict.expected), anchor.quote
        blocker = Blocker(
            finding.rule,
            finding.message,
            finding.help,
            about,
            "alone" if finding.severity == "error" else "together",
            span=span,
            quote=quote,
            section=now.sections.of(verdict.where) if verdict else now.sections.at(span),
            gate="G2" if finding.rule in MISATTRIBUTIONS else "",
        )
        copies[blocker.hash] += 1
        yield replace(blocker, about=(*about, copies[blocker.hash]))
