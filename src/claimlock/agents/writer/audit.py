"""The input audit: what each section has to rest on, lacks, or is told twice over."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from claimlock.agents.writer.absences import topic
from claimlock.agents.writer.brief import Brief, Note
from claimlock.agents.writer.conflicts import (
    Doubt,
    brief_doubts,
    file_doubts,
    significance_doubts,
    traced_doubts,
)
from claimlock.agents.writer.contrasts import choose_contrast
from claimlock.agents.writer.facts import Facts
from claimlock.agents.writer.findings import Finding, state_finding
from claimlock.agents.writer.planned import is_covered, planned_findings
from claimlock.agents.writer.prose import facts_in
from claimlock.agents.writer.requests import Request, read_requests
from claimlock.agents.writer.words import listing, terms
from claimlock.experiments.admission import Admission
from claimlock.experiments.plan_history import Story
from claimlock.gates.restating import overstates
from claimlock.literature.bibliography import Bibliography

State = Literal["available", "missing", "ambiguous", "conflicting"]
Route = Literal["data-aware", "proposal"]

_SECTIONS = {
    "method": "Methods",
    "related": "Related work",
    "ask": "Results",
    "limitation": "Discussion",
}


@dataclass(frozen=True, slots=True, eq=False)
class Materials:
    """All that a paper is written from."""

    brief: Brief
    facts: Facts
    sources: Bibliography
    figures: Mapping[Path, bytes]  # the author's own, by their path in the project
    admission: Admission | None = None  # of plan.toml, if there is one
    story: Story = field(default_factory=Story)

    @property
    def route(self) -> Route:
        is_tested = self.admission and any(each.measured for each in self.admission.claims)
        return "data-aware" if self.facts.study.series or is_tested else "proposal"


@dataclass(frozen=True, slots=True)
class Item:
    section: str
    state: State
    what: str
    line: int | None = None  # in the brief


@dataclass(frozen=True, slots=True, eq=False)
class Audit:
    route: Route
    items: tuple[Item, ...]
    findings: tuple[tuple[Note, Finding], ...]  # those that the evidence supports
    missing: tuple[str, ...]  # results that were asked for and are in no file
    doubts: tuple[Doubt, ...]

    @property
    def conflicts(self) -> list[Item]:
        return [item for item in self.items if item.state == "conflicting"]


def audit_inputs(materials: Materials) -> Audit:
    brief, facts = materials.brief, materials.facts
    items = list(_prose_items(materials))
    findings: list[tuple[Note, Finding]] = []
    missing: list[str] = []
    doubts = list(brief_doubts(brief, facts.study))
    doubted = {doubt.note for doubt in doubts}
    doubts += [doubt for doubt in traced_doubts(brief, facts) if doubt.note not in doubted]
    labelled = materials.admission.claims if materials.admission else ()
    # Where a planned claim's label has settled the matter, the owner need not.
    doubts = [d for d in doubts if not any(d.note and overstates(d.note.text, c) for c in labelled)]
    if materials.route == "proposal":
        missing = [topic(note.text) for note in brief.of("ask") or brief.of("question")]
        missing = [] if materials.admission else missing  # the plan lists them
        items.append(Item("Results", "missing", "result files: the paper is a proposal"))
    planned = list(planned_findings(materials.admission, facts)) if materials.admission else []
    for finding in planned:
        findings.append((source := brief.notes[0], finding))
        items += _result_items(Request(source, (), (), frozenset()), [finding], facts)
    for request in read_requests(brief, facts.study) if facts.study.series else []:
        if planned and request.note.role != "ask":
            continue  # the plan says what answers the question
        own = tuple(each for each in request.series if not is_covered(request, each, planned))
        request = replace(request, series=own)
        usual = [pair for _, finding in findings for pair in finding.contrast.pairs]
        same = {f.contrast.series: f.contrast for note, f in findings if note is request.follows}
        contrasts = (
            same.get(s) or choose_contrast(s, request, brief, usual) for s in request.series
        )
        stated = [state_finding(contrast, request.wants, facts) for contrast in contrasts]
        findings += [(request.note, finding) for finding in stated if finding.sentences]
        doubts += [doubt for series in request.series for doubt in file_doubts(series, facts.study)]
        doubts += significance_doubts(request.note, stated, facts.study)
        absent = [*request.missing, *(what for finding in stated for what in finding.missing)]
        missing += absent
        items += [Item("Results", "missing", what, request.note.line) for what in absent]
        items += _result_items(request, stated, facts)
    for doubt in (doubts := list(dict.fromkeys(doubts))):
        section = _SECTIONS.get(doubt.note.role, "Introduction") if doubt.note else "Results"
        state: State = "conflicting" if doubt.is_conflict else "missing"
        items.append(Item(section, state, doubt.detail, doubt.note.line if doubt.note else None))
    unique = tuple(dict.fromkeys(items))
    return Audit(
        materials.route, unique, tuple(findings), tuple(dict.fromkeys(missing)), tuple(doubts)
    )


def cited_keys(text: str) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Citations as a brief may type them: `[@a; @b]`, `@a` or `\\cite{a,b}`."""
    key = r"\w(?:[\w:./+-]*\w)?"
    pattern = rf"[\[(]@{key}(?:[;,] ?@{key})*[\])]|(?<![\w.])@{key}|\\cite[tp]?\{{[^}}]+\}}"
    for match in re.finditer(pattern, text):
        yield match, re.findall(key, re.sub(r"^\\cite[tp]?", "", match[0]))


def _prose_items(materials: Materials) -> Iterator[Item]:
    brief, sources = materials.brief, materials.sources
    for section, what, notes in (
        ("Title", "a title", brief.of("title")),
        ("Introduction", "the motivation", brief.of("background")),
        ("Introduction", "the question", brief.of("question", "hypothesis")),
        ("Methods", "notes on the method", brief.of("method")),
        ("Discussion", "the author's view of the limitations", brief.of("limitation")),
    ):
        yield Item(
            section, "available" if notes else "missing", what, notes[0].line if notes else None
        )
    if sources.entries:
        yield Item("Related work", "available", f"sources: {', '.join(sources.entries)}")
    else:
        yield Item("Related work", "missing", "sources: there is no entry in sources.bib")
    for problem in sources.problems:
        yield Item(
            "Related work", "ambiguous", f"{problem.file.name}:{problem.line}: {problem.message}"
        )
    for note in brief.notes:
        for key in (key for _, keys in cited_keys(note.text) for key in keys):
            if key not in sources.entries:
                yield Item("Related work", "missing", f"the source `{key}`", note.line)
    for note in brief.of("instruction"):
        yield Item(
            "Whole paper",
            "ambiguous",
            f"an instruction that was not acted on: {note.text}",
            note.line,
        )
    for skipped in materials.facts.evidence.not_checked:
        name = skipped.file.name if skipped.file else "a result file"
        yield Item("Results", "ambiguous", f"{name} was not read in full: {skipped.reason}")


def _result_items(request: Request, stated: list[Finding], facts: Facts) -> Iterator[Item]:
    line = request.note.line
    for finding in stated:
        series = finding.contrast.series
        name = facts.study.metric_name(series.metric)
        files = listing(series.files[:3]) + (" and others" if len(series.files) > 3 else "")
        yield Item("Results", "available", f"{name}, from {files}", line)
        for p in {fact.p for said in finding.sentences for fact in facts_in(said) if fact.p}:
            if not terms(series.metric) & terms(p.binding):
                what = f"a p-value in the files names no quantity; it was taken to be about {name}"
                yield Item("Results", "ambiguous", what, line)
        if left_out := finding.contrast.left_out:
            what = f"{name} has {left_out} more settings than the text reports; name those you want"
            yield Item("Results", "ambiguous", what, line)
    for rival in request.rivals[:5]:
        what = f"`{rival.metric}` in {rival.files[0]} fits the request too, and was not used"
        yield Item("Results", "ambiguous", what, line)
