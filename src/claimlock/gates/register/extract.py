"""Picks the material claims out of a checked paper, with what the check found in each."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from claimlock.checks.drift.compare import spelled_out
from claimlock.checks.lock.anchors import table_name
from claimlock.checks.trace import Statement, Verdict
from claimlock.core.findings import Finding
from claimlock.core.spans import Source, Span
from claimlock.gates.register import wording
from claimlock.gates.register.model import Checked, ClaimType, Support
from claimlock.manuscript.model import Paper, PaperTable, Passage
from claimlock.manuscript.text import CITATION, REFERENCE

_TYPED_EXHIBIT = re.compile(r"\b(Table|Fig(?:ure|\.)?)s? ?(S?\d+)")


@dataclass(slots=True, eq=False)
class Said:
    """A sentence or table, and everything that the check has to say of it."""

    where: Passage | PaperTable
    text: str  # for people: citations and cross-references are spelled out
    plain: str
    span: Span
    part: wording.Part
    type: ClaimType | None = None
    numbers: list[Verdict] = field(default_factory=list)  # all but the exempt
    statements: list[Statement] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    evidence: list[Support] = field(default_factory=list)  # its own
    beside: list["Said"] = field(default_factory=list)  # its paragraph, itself included


def extract(checked: Checked) -> list[Said]:
    numbers: dict[Passage | PaperTable, list[Verdict]] = defaultdict(list)
    statements: dict[Passage | PaperTable, list[Statement]] = defaultdict(list)
    for verdict in checked.numbers:
        if verdict.status != "exempt":
            numbers[verdict.where].append(verdict)
    for statement in checked.statements:
        statements[statement.passage].append(statement)
    findings: dict[Source, list[Finding]] = defaultdict(list)
    for finding in sorted((*checked.findings, *checked.baselined), key=_start):
        if finding.severity != "note":
            findings[finding.span.source].append(finding)
    claims: dict[tuple[object, ...], Said] = {}  # two manuscripts may include one file
    for paper in checked.papers:
        paragraphs: dict[int, list[Said]] = defaultdict(list)
        for said in _units(paper):
            said.numbers, said.statements = numbers[said.where], statements[said.where]
            said.findings = _within(findings[said.span.source], said.span)
            said.evidence += _computed(said)
            said.beside = paragraphs[said.where.paragraph]
            said.beside.append(said)
            said.type = _type(said)
            if said.type:
                claims.setdefault((said.span.source.path, said.span.start, said.text), said)
    return list(claims.values())


def _type(said: Said) -> ClaimType | None:
    if isinstance(said.where, PaperTable):
        found: ClaimType | None = "result" if said.numbers else None
    else:
        has_results = bool(said.numbers or said.statements)
        found = wording.claim_type(said.plain, said.part, has_results=has_results)
        if said.where.kind == "caption" and not has_results:
            found = None
    if not found and any(finding.rule == "placeholder" for finding in said.findings):
        return "literature" if said.part == "background" else "result"
    return found


def _units(paper: Paper) -> Iterator[Said]:
    exhibits = {table.label: Support("table", table.label) for table in paper.tables}
    for figure in paper.figures:
        if figure.path:
            exhibits[figure.label] = Support("figure", figure.label, {"file": figure.name})
    exhibits.pop("", None)
    units = []
    for passage in paper.passages:
        if passage.kind in ("prose", "caption", "footnote") and passage.text.plain:
            text, part = passage.text, wording.part_of(passage.section)
            said = Said(passage, spelled_out(text), text.plain, text.span(), part)
            said.evidence = list(_pointed_at(passage, exhibits, paper))
            units.append(said)
    for table in paper.tables:
        rows = (" | ".join(spelled_out(cell.text) for cell in row) for row in table.rows)
        text_of_table = f"Table {table_name(table)}: {'; '.join(rows)}"
        units.append(Said(table, text_of_table, "", table.span, wording.part_of(table.section)))
    yield from sorted(units, key=lambda said: said.where.paragraph)


def _pointed_at(passage: Passage, exhibits: dict[str, Support], paper: Paper) -> Iterator[Support]:
    text = passage.text
    for found in re.finditer(f"[{CITATION}{REFERENCE}]", text.plain):
        for key in filter(None, text.piece_at(found.start()).key.split(",")):
            if found[0] == REFERENCE:
                yield from [exhibits[key]] if key in exhibits else []
            elif paper.cite_keys is None or key in paper.cite_keys:
                yield Support("citation", key)
    for found in wording.TYPED_CITATION.finditer(text.plain):
        yield Support("citation", found[0].strip(");").replace("(", ""), {"typed": "true"})
    for found in _TYPED_EXHIBIT.finditer(text.plain):
        if found[1] == "Table" and paper.tables:
            yield Support("table", found[0])
        elif found[1] != "Table" and (paper.figures or _has_legend(paper, found[2])):
            yield Support("figure", found[0])
    if passage.label in exhibits:
        yield exhibits[passage.label]


def _has_legend(paper: Paper, number: str) -> bool:
    """Journals often want the figures in files of their own, and only the legends in the text."""
    return any(re.match(rf"Fig(?:ure|\.)? ?{number}\b", p.text.plain) for p in paper.passages)


def _computed(said: Said) -> Iterator[Support]:
    for verdict in said.numbers:
        if verdict.status in ("traced", "mismatch") and verdict.candidates:
            best = verdict.candidates[0]
            metadata = {"number": verdict.numeral.written, "value": f"{best.value:.10g}"}
            metadata["binding"] = best.binding
            for file, locator in {place.file: place.locator for place in best.places[::-1]}.items():
                logged = file.lower().endswith((".log", ".out", ".txt"))
                details = metadata | {"locator": locator}
                yield Support("log" if logged else "computational_artifact", file, details)
    for statement in said.statements:
        if statement.holds is not None:
            for binding in statement.bindings:
                if named := re.search(r"""\(["'](.+?)["']""", binding):
                    metadata = {"binding": binding, "shows": statement.description}
                    yield Support("computational_artifact", named[1], metadata)


def _within(findings: list[Finding], span: Span) -> list[Finding]:
    low, high = (bisect_left(findings, at, key=_start) for at in (span.start, span.end))
    return findings[low:high]


def _start(finding: Finding) -> int:
    return finding.span.start
