"""All that the criteria read: the checked paper, its register and the decisions that count."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from claimlock.checks.lock.anchors import Anchor, find_anchors
from claimlock.checks.lock.holds import Hold
from claimlock.checks.lock.store import Artifact, read_lock
from claimlock.checks.trace import Statement, Verdict
from claimlock.core.findings import Finding, NotChecked
from claimlock.core.project import Project
from claimlock.gates.authority import Standing
from claimlock.gates.outline import Outline, outline_of
from claimlock.gates.register import Claim, current_claims
from claimlock.gates.rulings import rulings
from claimlock.gates.sections import Sections
from claimlock.gates.sources import name_in, source_files
from claimlock.literature.bibitems import read_bibitems
from claimlock.literature.bibliography import Bibliography, Entry, read_bibliography
from claimlock.literature.store import ReferenceVerdict, stored_verdicts
from claimlock.manuscript.model import Paper
from claimlock.typeset.sources import embedded_entries
from claimlock.typeset.venue import template_files, venue_name


@dataclass(eq=False)
class Situation:
    """`papers` is empty before there is a manuscript; `plan` is that of a waiting `write`."""

    project: Project
    standing: Standing
    plan: Outline | None = None
    papers: Sequence[Paper] = ()
    numbers: Sequence[Verdict] = ()
    statements: Sequence[Statement] = ()
    findings: Sequence[Finding] = ()
    baselined: Sequence[Finding] = ()
    not_checked: Sequence[NotChecked] = ()
    holds: Mapping[Verdict, Hold] = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)
    hashes: Mapping[str, str] = field(default_factory=dict)  # of each result file that was read

    @cached_property
    def venue(self) -> str:
        return venue_name(self.project)

    @cached_property
    def outline(self) -> Outline:
        return self.plan or outline_of(self.papers, self._bibliographies, self.project.root)

    @cached_property
    def sections(self) -> Sections:
        return Sections(self.papers)

    @cached_property
    def anchors(self) -> dict[Verdict, Anchor]:
        return find_anchors(self.numbers, self.papers, self.project.root)

    @cached_property
    def bibliography(self) -> Bibliography:
        """The cited entries alone, by the key as it is cited."""
        whole = read_bibliography([self.project.root / n for n in self.outline.bibliographies])
        for entry in _typed_entries([] if self.plan else self.papers):
            whole.entries.setdefault(entry.key, entry)
        folded = {key.lower(): entry for key, entry in whole.entries.items()}
        found = {k: whole.entries.get(k) or folded.get(k.lower()) for k in self.outline.cited}
        problems = [each for each in whole.problems if each.key in found]
        return Bibliography({key: entry for key, entry in found.items() if entry}, problems)

    @cached_property
    def references(self) -> dict[str, ReferenceVerdict]:
        return stored_verdicts(self.project, self.bibliography)

    @cached_property
    def claims(self) -> list[Claim]:
        if not self.papers:
            return []
        statuses = {key: str(verdict.status) for key, verdict in self.references.items()}
        return current_claims(self.project, self, list(rulings(self.standing)), statuses)

    @cached_property
    def artifacts(self) -> list[Artifact]:
        """The recorded figures that the paper shows."""
        shown = {self.name(f.path) for paper in self.papers for f in paper.figures if f.path}
        recorded = read_lock(self.project.root).artifacts
        return [each for each in recorded if each.kind == "figure" and each.name in shown]

    @cached_property
    def evidence(self) -> dict[str, str]:
        """The result files that something in the paper rests on, with their hashes."""
        best = (verdict.candidates[0] for verdict in self.numbers if verdict.candidates)
        used = {place.file for candidate in best for place in candidate.places}
        used |= {each.identifier for claim in self.claims for each in claim.evidence}
        used = {name.partition("#")[0] for name in used}
        found = {name: digest for each in self.artifacts for name, digest in each.data.items()}
        found |= {name: digest for name, digest in self.hashes.items() if name in used}
        return dict(sorted(found.items()))

    @cached_property
    def files(self) -> dict[str, bytes]:
        own = source_files(self.papers, self._bibliographies, self.project.root)
        return own | template_files(self.project)

    @property
    def mains(self) -> list[str]:
        return [self.name(paper.sources[0].path) for paper in self.papers]

    def name(self, path: Path) -> str:
        return name_in(path, self.project.root)

    @property
    def _bibliographies(self) -> list[Path]:
        named = [path for paper in self.papers for path in paper.bibliographies]
        usual = self.project.root / "sources.bib"
        unnamed = any(paper.citations and paper.cite_keys is None for paper in self.papers)
        return named or ([usual] if unnamed and usual.is_file() else [])


def _typed_entries(papers: Sequence[Paper]) -> Iterator[Entry]:
    r"""Those in the manuscript itself: as `\bibitem`s, or in a .bib file that it writes."""
    for source in (source for paper in papers for source in paper.sources):
        found = list(read_bibitems(source)) if r"\bibitem" in source.text else []
        yield from (each for each in found if isinstance(each, Entry))
        yield from embedded_entries(source)
