"""Asks tasks: stored replies first, then the answerer, a bounded number of times."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass

from claimlock.core.project import Project
from claimlock.tasks import assistant, store
from claimlock.tasks.model import (
    Answered,
    Answerer,
    Attempt,
    Budget,
    BudgetSpent,
    CannotSee,
    ModelError,
    Outcome,
    Progress,
    PromptTooLong,
    Task,
    Unanswered,
    Usage,
)
from claimlock.tasks.prompts import prompt_for
from claimlock.tasks.replies import judge


@dataclass
class Runner:
    """Puts tasks to one answerer. `spent` is what this run has paid for so far."""

    project: Project
    answerer: Answerer
    budget: Budget = Budget()  # noqa: RUF009 (frozen)
    on_progress: Callable[[Progress], None] = lambda progress: None
    spent: Usage = Usage()  # noqa: RUF009 (frozen)

    def ask(self, task: Task) -> Outcome:
        """An accepted answer, or the reason why there is none. Never a default.

        Raises `PendingTask` when it is the assistant's turn, `BudgetSpent` at the budget and
        `ModelError` when the model cannot be used. After each, asking again loses nothing.
        """
        if self.answerer.name == "none":
            return _by_plain_code(task)
        record = store.record_for(self.project, task, self.answerer)
        attempts = self._replay(task, record)
        asked = False
        while not (attempts and not attempts[-1].problems):
            # A reply that was good until the evidence changed does not use up an attempt.
            if sum(not reply.was_accepted for reply in record.replies) >= task.attempts:
                reason = f"no acceptable answer in {task.attempts} attempts"
                return self._conclude(task, record, Unanswered(reason, tuple(attempts)), asked)
            try:
                attempts.append(self._attempt(task, record, attempts))
            except (PromptTooLong, CannotSee) as error:
                blind = isinstance(error, CannotSee)
                outcome = Unanswered(
                    str(error), tuple(attempts), "no_model" if blind else "too_long"
                )
                return self._conclude(task, record, outcome, asked)
            asked = True
        value = attempts[-1].value
        assert value is not None
        return self._conclude(task, record, Answered(value, tuple(attempts)), asked)

    def _replay(self, task: Task, record: store.Record) -> list[Attempt]:
        before = asdict(record)
        attempts = []
        for reply in record.replies:
            attempts.append(_judge_stored(task, reply))
            if not attempts[-1].problems:
                break
        if asdict(record) != before:
            store.save(self.project, record)
        return attempts

    def _attempt(self, task: Task, record: store.Record, refused: list[Attempt]) -> Attempt:
        if self.answerer.complete is None:
            store.save_images(self.project, task)
            raise assistant.hand_out(self.project, record, refused[-1].problems if refused else ())
        self.require_budget()
        number = len(refused) + 1
        self.on_progress(Progress(task.name, "asking", number, self.spent))
        reply = self.answerer.complete(prompt_for(task, refused))
        self.spent += reply.usage
        record.replies.append(store.StoredReply(reply.text, reply.cut_off, asdict(reply.usage)))
        try:
            attempt = _judge_stored(task, record.replies[-1])
        finally:  # the reply is paid for, even if the validator is interrupted
            store.save(self.project, record)
        if attempt.problems:
            self.on_progress(Progress(task.name, "refused", number, self.spent, attempt.problems))
        return attempt

    def _conclude(self, task: Task, record: store.Record, outcome: Outcome, asked: bool) -> Outcome:
        assistant.withdraw(self.project, record.key)
        count = len(outcome.attempts)
        if isinstance(outcome, Unanswered):
            progress = Progress(task.name, "unanswered", count, self.spent, (outcome.reason,))
        else:
            progress = Progress(task.name, "answered" if asked else "reused", count, self.spent)
        self.on_progress(progress)
        return outcome

    def require_budget(self) -> None:
        tokens, dollars, cost = self.budget.tokens, self.budget.dollars, self.spent.cost
        if dollars is not None and cost is None:
            raise ModelError(
                f"the price of {self.answerer.name} is not known, so a budget in money cannot hold",
                help="give the budget in tokens",
            )
        out_of_money = dollars is not None and cost is not None and cost >= dollars
        if out_of_money or (tokens is not None and self.spent.tokens >= tokens):
            raise BudgetSpent(
                f"the budget is spent ({self.spent})",
                help="run the same command again to go on: answered tasks are not paid for twice",
            )


def _judge_stored(task: Task, reply: store.StoredReply) -> Attempt:
    attempt = judge(reply.text, task.schema, task.validate, cut_off=reply.cut_off)
    reply.problems = list(attempt.problems)
    reply.was_accepted |= not attempt.problems
    return attempt


def _by_plain_code(task: Task) -> Outcome:
    if task.plain is None:
        return Unanswered("this step needs a model", kind="no_model")
    attempt = judge(json.dumps(task.plain()), task.schema, task.validate)
    if attempt.problems or attempt.value is None:
        return Unanswered("the plain answer was refused", (attempt,))
    return Answered(attempt.value, (attempt,))
