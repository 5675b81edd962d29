"""The reviews with the owner's answers, the last revision, and the ledger."""

import base64
from dataclasses import asdict

from claimlock.agents.reviewer.model import Weakness
from claimlock.agents.reviewer.store import stored_reviews
from claimlock.agents.reviser.model import Revision
from claimlock.agents.reviser.store import revisions
from claimlock.core.project import Project
from claimlock.core.spans import Span
from claimlock.gates import reviews
from claimlock.gates.authority import Standing
from claimlock.gates.signatures import fingerprint
from claimlock.gates.situation import Situation
from claimlock.web.view import Json
from claimlock.web.view.gates import Locate

_plots: dict[str, str | None] = {}


def review_json(now: Situation, locate: Locate) -> Json:
    stored = stored_reviews(now.project)
    weaknesses = {f"point:{w.id}": w for each in stored for w in each.weaknesses}
    current = {each.id for each in reviews.in_force(now)}
    present = [reviews.paper_hash(each) for each in (now.papers, now.papers[:1]) if stored]
    points = []
    for point in reviews.points(now):
        answer, reason = reviews.answer_to(point, now.standing)
        shown = {"id": point.id, "text": point.text, "answer": answer, "reason": reason}
        points.append(shown | _weakness(weaknesses.get(point.id), now, locate))
    return {
        "points": points,
        "reviews": [
            {
                "model": each.model,
                "mode": each.mode,
                "summary": each.summary,
                "strengths": each.strengths,
                "questions": each.questions,
                "scores": each.scores and asdict(each.scores),
                "outdated": each.paper not in present,
            }
            for each in stored
            if each.id in current
        ],
    }


def _weakness(weakness: Weakness | None, now: Situation, locate: Locate) -> Json:
    """What the ledger holds is what is decided on; the review's file adds only the place."""
    for source in (source for paper in now.papers for source in paper.sources):
        if weakness and (start := source.text.find(weakness.quote)) >= 0:
            at = locate(Span(source, start, start + len(weakness.quote)))
            return {"unit": at.get("unit"), "suggestion": weakness.suggestion}
    return {}


def revision_json(project: Project) -> Json | None:
    if not (found := revisions(project)):
        return None
    last = found[-1]
    return {
        "plot": _plot(last),
        "scores": [each.score for each in last.versions],
        "stopped": last.stopped,
        "accepted": last.accepted,
        "resolved": {"execution": last.resolution("execution"), "idea": last.resolution("idea")},
        "concerns": [
            {
                "text": each.text,
                "labels": [each.id, each.severity, each.kind, each.by],
                "status": each.status,
                "turns": [[turn.round, turn.status, turn.reason] for turn in each.turns],
            }
            for each in last.concerns
        ],
    }


def _plot(revision: Revision) -> str | None:
    """Drawing is slow beside the rest of a view, so it is done once for each set of scores."""
    key = repr((revision.reviewer, [(v.score, v.second_scores) for v in revision.versions]))
    if key not in _plots:
        from claimlock.operations.revise_output import score_plot

        svg = score_plot(revision)
        _plots[key] = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}" if svg else None
    return _plots[key]


def ledger_json(standing: Standing) -> Json:
    made = {each.entry.id: f"{each.decision.by}, {each.how}" for each in standing.decisions}
    for each in standing.changes:
        made[each.entry.id] = f"{each.signer.name}, signed with {fingerprint(each.signer.key)}"
    void = {each.entry.id: each.reason for each in standing.void}
    entries = [
        {
            "id": entry.short,
            "time": entry.time,
            "summary": entry.content.summary,
            "by": made.get(entry.id) or str(entry.content.details.get("model") or ""),
            "reason": entry.content.decision.reason if entry.content.decision else "",
            "changes": entry.content.changes[:20],
            "void": void.get(entry.id, ""),
        }
        for entry in reversed(standing.ledger.entries)
    ]
    return {"entries": entries, "problems": [each.message for each in standing.ledger.problems]}
