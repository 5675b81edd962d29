"""Lets the rules on references see the project's stored records. It asks no service."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from claimlock.checks.registry import all_rules
from claimlock.checks.trace import Trace
from claimlock.core.errors import InputError
from claimlock.core.files import shown
from claimlock.core.findings import Finding, NotChecked
from claimlock.core.project import Project
from claimlock.literature.bibitems import read_bibitems
from claimlock.literature.bibliography import read_bibliography
from claimlock.literature.model import Bibliography, Entry
from claimlock.literature.store import ReferenceVerdict, store_path, stored_verdicts
from claimlock.literature.verdicts import Status
from claimlock.manuscript.model import Paper

_RULES = ("miscited-reference", "retracted-reference", "nonexistent-reference")
_KEYS_SHOWN = 5


@dataclass(slots=True)
class ReferenceTrace(Trace):
    entries: Mapping[str, Entry] = field(default_factory=dict)
    references: Mapping[str, ReferenceVerdict] = field(default_factory=dict)


def check_references(
    project: Project, papers: Sequence[Paper]
) -> tuple[list[Finding], list[NotChecked]]:
    """Nothing, in a project whose references have never been verified."""
    findings: list[Finding] = []
    passed_over: list[NotChecked] = []
    for paper in papers if store_path(project).exists() else ():
        try:
            entries = _cited_entries(paper)
        except InputError as error:
            passed_over.append(NotChecked(error.file, error.message, error.help, error.line))
            continue
        verdicts = stored_verdicts(project, Bibliography(entries))
        trace = ReferenceTrace(entries=entries, references=verdicts)
        findings += [finding for name in _RULES for finding in all_rules()[name](paper, trace)]
        if keys := [key for key, verdict in verdicts.items() if verdict.status == "not_checked"]:
            more = f" and {len(keys) - _KEYS_SHOWN} more" if len(keys) > _KEYS_SHOWN else ""
            reason = f"no stored record confirms {', '.join(keys[:_KEYS_SHOWN])}{more}"
            file = entries[keys[0]].file
            passed_over.append(
                NotChecked(file, reason, f"run `claimlock refs verify {shown(file)}`")
            )
    return findings, passed_over


def cited_with(status: Status, paper: Paper, trace: Trace, help: str) -> Iterator[Finding]:
    """A finding at the first citation of each reference that has this status."""
    if not isinstance(trace, ReferenceTrace):
        return
    first = {citation.name: citation for citation in reversed(paper.citations)}
    for key, verdict in trace.references.items():
        if verdict.status == status:
            entry = trace.entries[key]
            yield Finding(
                first[key].span,
                f"{key}: {'; '.join(map(str, verdict.problems))}",
                help=help.format(file=shown(entry.file)),
                label=f"{shown(entry.file)}:{entry.line}",
            )


def _cited_entries(paper: Paper) -> dict[str, Entry]:
    cited = dict.fromkeys(citation.name for citation in paper.citations)
    entries = read_bibliography(paper.bibliographies).entries if cited else {}
    for source in paper.sources:
        for item in read_bibitems(source) if r"\bibitem" in source.text else ():
            if isinstance(item, Entry):
                entries.setdefault(item.key, item)
    return {key: entries[key] for key in cited if key in entries}
