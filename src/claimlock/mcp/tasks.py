"""The tools that hand the assistant a task, and take its answer."""

import json
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from claimlock.core.errors import InputError, WaitingError
from claimlock.core.files import shown
from claimlock.mcp.replies import PAGE, Page, confined, paged, project
from claimlock.mcp.tools import OWNER
from claimlock.operations import digest
from claimlock.operations.answer import answer as store_answer
from claimlock.operations.answer import waiting_task
from claimlock.tasks import ASSISTANT, Json, PendingTask, open_runner

if TYPE_CHECKING:
    from claimlock.operations.status import Status

Work = Literal["write", "review", "experiment", "revise"]


@dataclass
class Tasks:
    """Remembers the work that asked, so that an answer is checked and followed in one call."""

    _resume: Callable[[], list[str]] | None = None
    _turn: threading.Lock = field(default_factory=threading.Lock)

    def next_task(
        self,
        work: Work | None = None,
        run_ahead: bool = False,
        reviews: Sequence[str] = (),
        page: Page = 1,
    ) -> str:
        """Start or resume `work` with you as its model. Returns a task to answer, or the outcome.
        Without `work`: the task that is waiting. `run_ahead` lets write go past open gates to an
        unapproved draft. `reviews` are files for revise. Answer review tasks in a fresh context."""
        with self._turn:
            if (waiting := waiting_task(project())) and (work is None or page > 1):
                return _task(waiting, page)
            if work:
                works = {"review": _review, "experiment": _experiment}
                works |= {"write": partial(_write, run_ahead), "revise": partial(_revise, reviews)}
                self._resume = works[work]
            if self._resume is None:
                raise InputError("no task is waiting", help='name the work, as in work="write"')
            return _go_on(self._resume, page)

    def submit_answer(self, task_id: str, answer: dict[str, Any] | str) -> str:
        """Answer the waiting task with one JSON object that fits its schema. Code checks it, and
        returns the same task with its problems, the next task, or the outcome."""
        with self._turn:
            reply = answer if isinstance(answer, str) else json.dumps(answer)
            try:
                store_answer(project(), reply, task_id=task_id)
            except PendingTask as refused:
                if self._resume is None:  # otherwise the work counts the attempt, and may move on
                    return _task(refused.document, 1)
            if self._resume is None:
                return "Received. Call next_task with the work that asked: that checks the answer."
            return _go_on(self._resume, 1)


def _go_on(work: Callable[[], list[str]], page: int) -> str:
    try:
        head, *lines = work()
    except PendingTask as pending:
        return _task(pending.document, 1)
    except WaitingError as waiting:
        return f"Waiting for the owner: {digest.error_line(waiting)}\n{OWNER}"
    return paged(head, lines, page)


def _task(document: Json, page: int) -> str:
    task = {name: value for name, value in document["task"].items() if name != "refused_reply"}
    text = json.dumps(task, ensure_ascii=False, separators=(",", ":"))
    state = "Refused" if task["problems"] else "Waiting"
    head = f"{state}: read this task, and answer it with submit_answer."
    return paged(head, [text], page, 4 * PAGE)


def _stop(state: "Status", gates: Sequence[str]) -> None:
    from claimlock.gates.next_step import next_step

    if (gate := state.first_open) and gate.id[:2] in gates:
        help = f"they should {next_step(state)}. run_ahead goes on to an unapproved draft"
        raise WaitingError(f"{gate.id} ({gate.name}) is {gate.state}", help=help)


def _write(run_ahead: bool) -> list[str]:
    from claimlock.operations.write import write

    home = project()
    done = write(home, open_runner(home, ASSISTANT), at_gates=None if run_ahead else _stop)
    fates = ", ".join(f"{done.counts[f]} {f}" for f in ("accepted", "repaired", "replaced"))
    return [
        f"Done: {shown(done.manuscript)} and {shown(done.built.pdf)}, an unapproved draft.",
        f"Your sentences: {fates}; see {shown(done.records)}/sentences.md.",
        digest.check_summary(done.report),
        *(f"conflict: {each.what}" for each in done.audit.conflicts),
        *(f"TBD: {each}" for each in done.open_items),
        *done.built.faults,
        f"Call status for the gates. {OWNER}",
    ]


def _review() -> list[str]:
    from claimlock.operations.review import review

    done = review(runner=open_runner(project(), ASSISTANT), project=project())
    score = f" Overall score: {done.scores.overall}." if done.scores else ""
    return [
        f"Done: the review is in build/review.html.{score} The owner decides each point at G6.",
        *(f"{each.severity}, line {each.line}: {each.text}" for each in done.weaknesses),
        *(f"not checked: {each}" for each in done.not_checked),
    ]


def _experiment() -> list[str]:
    from claimlock.operations.experiment import experiment

    done = experiment(project(), open_runner(project(), ASSISTANT), commands=False)
    return [
        "Done. Code labelled each claim of plan.toml by its criterion.",
        *(f"experiment {t.experiment.name}: {t.state} {t.reason}".strip() for t in done.trials),
        *(f"claim {each.claim.name}: {each.label}: {each.claim.text}" for each in done.claims),
    ]


def _revise(reviews: Sequence[str]) -> list[str]:
    from claimlock.operations.revise import Request, read_reviews, revise

    read = [each for file in confined(reviews) for each in read_reviews(file, None)]
    done = revise(project(), Request(reviews=read), open_runner(project(), ASSISTANT))
    return [
        "Done: see build/revision/. The owner takes the changes with `claimlock revise --accept`.",
        *(f"{each.status}: {each.text}" for each in done.concerns),
    ]
