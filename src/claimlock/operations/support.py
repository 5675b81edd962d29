"""Holds each citing sentence against its source. It changes none of the user's files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from claimlock.agents.support import Advice, Adviser, entailment_adviser, model_adviser
from claimlock.checks.citing.model import Attribution
from claimlock.checks.citing.numbers import check_numbers
from claimlock.checks.citing.quotations import check_quotations
from claimlock.checks.citing.sources import source_reader, sources_folder
from claimlock.checks.citing.ties import Tie, tie_citations
from claimlock.checks.tracer.run import trace_paper
from claimlock.core.findings import NotChecked
from claimlock.core.project import Project
from claimlock.experiments import read_admitted
from claimlock.literature.bibliography import read_bibliography
from claimlock.literature.encoders import embedder, entailer
from claimlock.literature.index.works import record_of
from claimlock.literature.records import Record
from claimlock.literature.search.scope import cutoff_of, own_bibliographies
from claimlock.literature.services.web import Web
from claimlock.literature.store import stored_records
from claimlock.manuscript.read import read_paper
from claimlock.operations.inputs import find_inputs
from claimlock.tasks import NONE, open_runner

__all__ = ["Support", "support"]


@dataclass
class Support:
    ties: list[tuple[Tie, list[Advice]]] = field(default_factory=list)
    attributions: list[Attribution] = field(default_factory=list)
    not_checked: list[NotChecked] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        """Only code's checks count. Advice never does."""
        return any(each.status == "missing" for each in self.attributions)


def support(
    manuscripts: Sequence[Path] = (),
    *,
    project: Project | None = None,
    sources: Path | None = None,
    online: bool = False,
    model: str | None = None,
    entailment: str | None = None,
    embeddings: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Support:
    """`sources` is a folder of PDFs. With `online`, open-access copies of the rest are fetched."""
    inputs = find_inputs(manuscripts, [], project)
    project, root = inputs.project, inputs.project.root
    advisers: list[Adviser] = []
    if entailment:
        advisers.append(entailment_adviser(entailment, entailer(entailment)))
    if model and (runner := open_runner(project, model)).answerer is not NONE:
        advisers.append(model_adviser(runner))
    embed = embedder() if embeddings else None
    evidence = read_admitted(inputs.evidence, root)  # so that own results are told from cited ones
    own, stored = read_bibliography(own_bibliographies(project)).entries, stored_records(project)

    def known(key: str) -> list[Record]:
        return [*([record_of(own[key])] if key in own else []), *stored.get(key, ())]

    result, ties = Support(), list[Tie]()
    with Web(project) as web:
        for path in inputs.manuscripts:
            inside = path.resolve().is_relative_to(root.resolve())
            paper = read_paper(path, root=root if inside else None)
            text_of = source_reader(
                paper,
                sources or sources_folder(paper),
                known,
                web if online else None,
                cutoff_of(project),
            )
            trace = trace_paper(paper, evidence, inputs.aliases)
            result.attributions += [
                *check_quotations(paper, text_of),
                *check_numbers(trace, text_of),
            ]
            result.not_checked += paper.not_checked
            ties += tie_citations(paper, text_of, embed)
    for key, source in {tie.key: tie.source for tie in ties if not tie.source.pages}.items():
        read = f"only the {source.scope} of {key}" if source.title else f"nothing of {key}"
        reason = "; ".join([f"{read} was read", *source.notes])
        result.not_checked.append(NotChecked(None, reason, f"put its PDF at sources/{key}.pdf"))
    for done, tie in enumerate(ties):
        asked = advisers if tie.source.scope != "title" else []
        if asked:
            on_progress(done, len(ties))
        result.ties.append((tie, [advise(tie.claim, tie.excerpts) for advise in asked]))
    return result
