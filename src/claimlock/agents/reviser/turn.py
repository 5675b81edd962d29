"""One weakness in one round: is it true, what does it need, and did that close it?"""

from collections.abc import Iterator

from claimlock.agents.reviewer.findings import from_findings
from claimlock.agents.reviewer.reading import Reading
from claimlock.agents.reviser.bench import (
    Bench,
    excerpts,
    prompt,
    shown_concern,
    shown_results,
    why_unanswered,
)
from claimlock.agents.reviser.editing import edit_text, search
from claimlock.agents.reviser.experimenting import code_files, experiment
from claimlock.agents.reviser.model import Concern, Draft, Turn
from claimlock.literature.search.scope import Scope
from claimlock.tasks import Answered, Json, Runner, Task
from claimlock.tasks.schemas import list_of, object_of, one_of, text_of

_VERIFY = object_of(
    quotes=list_of(text_of(400), 0, 3),
    reason=text_of(500),
    verdict=one_of(["true", "false", "already answered", "would change the contribution"]),
    experiment=text_of(600, 0),
    search=list_of(text_of(100), 0, 3),
)
_CLOSE = object_of(
    reason=text_of(400), status=one_of(["resolved", "partly resolved", "unresolved"])
)


def take_turn(bench: Bench, concern: Concern, number: int, judge: Runner, scope: Scope) -> None:
    """Adds the turn to `concern`. The copy changes only if all of it passed."""
    revision = bench.revision
    if concern.rule and not _still_found(bench, concern, revision.files):
        return _end(bench, concern, Turn(number, "resolved", "the checker no longer reports it"))
    if not (revision.draft and revision.draft.concern == concern.id):
        begun = _verify(bench, concern, number)
        if isinstance(begun, Turn):
            return _end(bench, concern, begun)
        revision.draft = begun
        bench.save()
    draft = revision.draft
    turn = draft.turn
    if not draft.edited:
        faults = experiment(bench, concern, draft) if draft.experiment else []
        if not faults and draft.found is None:
            draft.found = search(bench, draft, scope)
            bench.save()
        if faults := faults or edit_text(bench, concern, draft):
            turn.reason, turn.rolled_back = "the work was rolled back", faults
            turn.discarded = {n: h for n, h in draft.files.items() if revision.files.get(n) != h}
            return _end(bench, concern, turn)
        draft.edited = True
        bench.save()
    _close(bench, concern, draft, judge)
    revision.files = draft.files
    return _end(bench, concern, turn)


def _end(bench: Bench, concern: Concern, turn: Turn) -> None:
    if turn.status == "unresolved" and concern.status == "partly resolved":
        turn.status = concern.status  # what an earlier round did still stands
    concern.turns.append(turn)
    bench.revision.draft = None
    bench.save()
    bench.say(f"  {concern.id}: {turn.status}" + ", rolled back" * bool(turn.rolled_back))


def _verify(bench: Bench, concern: Concern, number: int) -> Draft | Turn:
    revision = bench.revision
    code = code_files(bench, revision.files)
    checked = bench.checked(revision.files)
    reading = Reading(checked.papers)

    def problems(answer: Json) -> Iterator[str]:
        for quote in (each for each in answer["quotes"] if not reading.locate(each)):
            yield f"“{quote}” is not a passage of the paper"
        if answer["verdict"] in ("false", "already answered"):
            if concern.rule:
                yield "the checker still reports this"
            if not answer["quotes"]:
                yield "`quotes` must give the passages that show it"
        if answer["verdict"] == "already answered" and not _answers(bench, answer["quotes"]):
            yield "`quotes` must quote what this revision has changed"

    def task(room: int) -> Task:
        inputs = {
            "weakness": shown_concern(concern),
            "contribution": revision.contribution,
            "paper": excerpts({"text": reading.text}, concern, room).get("text", ""),
            "results": shown_results(checked, room // 4),
            "code_files": code[:50],
            "other_weaknesses": [
                f"{each.status}: {each.text[:200]}" for each in revision.concerns if each != concern
            ][: room // 1000],
        }
        return Task("revise verify", prompt("verify"), inputs, _VERIFY, lambda a: [*problems(a)])

    outcome = bench.ask(task)
    if not isinstance(outcome, Answered):
        return Turn(number, reason=f"no usable answer: {why_unanswered(outcome)[0]}")
    said = outcome.value
    if said["verdict"] == "would change the contribution":
        return Turn(number, reason=said["reason"], to_ideation=True)
    if said["verdict"] == "false":
        quotes = [found.sentence for found in map(reading.locate, said["quotes"]) if found]
        return Turn(number, "disputed", said["reason"], quotes)
    if said["verdict"] == "already answered":
        turn = _answers(bench, said["quotes"])[0]
        again = Turn(number, edits=turn.edits, experiments=turn.experiments, sources=turn.sources)
        return Draft(concern.id, again, revision.files, "", [], edited=True)
    queries = [each for each in said["search"] if any(map(str.isalnum, each))]
    return Draft(concern.id, Turn(number), revision.files, said["experiment"].strip(), queries)


def _answers(bench: Bench, quotes: list[str]) -> list[Turn]:
    """The turns that wrote any of these passages."""
    wanted = [" ".join(each.split()).strip(".").casefold() for each in quotes]
    return [
        turn
        for concern in bench.revision.concerns
        for turn in concern.turns
        if any(quote in edit.after.casefold() for edit in turn.edits for quote in wanted)
    ]


def _close(bench: Bench, concern: Concern, draft: Draft, judge: Runner) -> None:
    """The judge sees what changed, and nothing that the scientist said of it."""
    turn = draft.turn
    if not (turn.edits or turn.experiments):
        turn.reason = "nothing was changed"
        return
    if concern.rule:
        gone = not _still_found(bench, concern, draft.files)
        turn.status = "resolved" if gone else "unresolved"
        turn.reason = f"the checker {'no longer' if gone else 'still'} reports it"
        return
    turns = [*(each for each in concern.turns if not each.rolled_back), turn]
    inputs = {
        "weakness": {"text": concern.text, "closed_when": concern.criterion},
        "changes": [
            {"before": edit.before, "after": edit.after} for each in turns for edit in each.edits
        ],
        "runs": [
            {
                "command": e.command,
                "seeds": e.seeds,
                "outputs": e.outputs,
                "as_before": e.reproduced,
            }
            for each in turns
            for e in each.experiments
        ],
    }
    outcome = judge.ask(Task("revise close", prompt("close"), inputs, _CLOSE, max_tokens=300))
    if not isinstance(outcome, Answered):
        turn.reason = f"the changes were not judged: {why_unanswered(outcome)[0]}"
        return
    turn.status, turn.reason = outcome.value["status"], outcome.value["reason"]
    reported = {name for edit in turn.edits for name in edit.evidence}
    unreported = any(reported.isdisjoint(e.outputs) and not e.reproduced for e in turn.experiments)
    if turn.status == "resolved" and unreported:
        turn.status, turn.reason = "partly resolved", "the paper does not report the run's results"


def _still_found(bench: Bench, concern: Concern, files: dict[str, str]) -> bool:
    checked = bench.checked(files)
    found = from_findings(checked.findings, checked.papers)
    return any((each.rule, each.text) == (concern.rule, concern.text) for each in found)
