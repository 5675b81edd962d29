"""What the owner can do from the page. Each request is about one version of the view."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, NonNegativeInt, TypeAdapter, ValidationError

from claimlock.checks.trace import Verdict
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import shown
from claimlock.gates.proposals import Choice
from claimlock.gates.register.model import ClaimType, Taxonomy
from claimlock.operations import bind, decide, release
from claimlock.operations.status import Status
from claimlock.operations.sync import apply_sync
from claimlock.web.desk import Desk
from claimlock.web.view import Json, evidence
from claimlock.web.view.whole import View


class Outdated(ClaimlockError):
    """The request is about a view that the files have left behind."""

    def __init__(self) -> None:
        help = "look at what it shows now, and try again"
        super().__init__("the project has changed since this was shown", help=help)


class OnNumbers(BaseModel):
    do: Literal["preview", "bind", "accept", "reject", "exempt", "unbind", "fix"]
    version: str
    numbers: list[NonNegativeInt] = Field(min_length=1)
    binding: str = ""
    reason: str = ""


class Decision(BaseModel):
    do: Literal["gate", "things", "risks"]
    version: str
    names: list[str] = Field(min_length=1)
    action: Literal[
        "approve", "approve_with_edits", "send_back", "reject", "escalate", "accept_risk"
    ]
    reason: str = ""
    type: ClaimType | None = None
    taxonomy: Taxonomy | None = None


class Release(BaseModel):
    do: Literal["release"]
    version: str
    anonymous: bool = False


_Request = Annotated[OnNumbers | Decision | Release, Field(discriminator="do")]
_REQUEST: TypeAdapter[_Request] = TypeAdapter(_Request)


def act(desk: Desk, body: bytes) -> Json:
    try:
        request = _REQUEST.validate_json(body)
    except ValidationError as error:
        raise InputError(f"the request cannot be read: {error.errors()[0]['msg']}") from error
    desk.follow(afresh=request.do == "release")
    if desk.error:
        raise desk.error
    if request.version != desk.view.version:
        raise Outdated
    if isinstance(request, OnNumbers):
        return _on_numbers(desk.view, request)
    status = desk.view.reading.status
    if status is None:
        raise InputError("this is not the project's own paper, so it has no gates")
    if isinstance(request, Release):
        return _release(desk, status, request.anonymous)
    return _decide(status, request, Choice(desk.decider(), request.action, request.reason))


def _on_numbers(view: View, request: OnNumbers) -> Json:
    report = view.reading.report
    if report is None or max(request.numbers) >= len(view.numbers):
        raise InputError("the paper has no such number")
    numbers = [view.numbers[at] for at in dict.fromkeys(request.numbers)]
    first = numbers[0]
    what = first.numeral.written if len(numbers) == 1 else f"{len(numbers)} numbers"
    match request.do:
        case "preview":
            found = bind.preview(report, first, request.binding)
            return {"candidate": evidence.describe(report, first, found, context=True)}
        case "bind":
            bind.bind(report, first, request.binding)
            return {"said": f"Bound {first.numeral.written}"}
        case "accept" | "reject":
            bind.decide(report, numbers, accept=request.do == "accept")
            return {"said": f"{request.do.title()}ed the proposal for {what}"}
        case "exempt":
            if numbers[1:] and any(each.status not in bind.DOUBTFUL for each in numbers):
                raise InputError("only unsupported and ambiguous numbers are exempted together")
            bind.exempt(report, numbers, request.reason)
            return {"said": f"Exempted {what}"}
        case "unbind":
            bind.unbind(report, numbers)
            return {"said": f"Forgot what was recorded of {what}"}
        case "fix":
            return _fix(view, numbers, what)


def _fix(view: View, numbers: list[Verdict], what: str) -> Json:
    if view.reading.report is None or any(each not in view.fixes for each in numbers):
        raise InputError("this number cannot be rewritten", help="correct it in the manuscript")
    apply_sync(view.reading.report, [view.fixes[each] for each in numbers])
    return {"said": f"Rewrote {what}" + f" as {numbers[0].expected}" * (len(numbers) == 1)}


def _decide(status: Status, request: Decision, choice: Choice) -> Json:
    if choice.action != "reject" and (choice.action == "accept_risk") != (request.do == "risks"):
        raise InputError("a risk is accepted or rejected, and nothing else is accepted as a risk")
    if request.do == "gate":
        entry = decide.on_gate(status, request.names[0], choice)
    elif request.do == "risks":
        entry = decide.on_risks(status, request.names, choice)
    else:
        labels = request.model_dump(include={"type", "taxonomy"}, exclude_none=True)
        entry = decide.on_things(status, request.names, choice, labels)
    return {"said": f"{choice.decider.person.name} {entry.content.summary}"}


def _release(desk: Desk, status: Status, anonymous: bool) -> Json:
    decider, folder = desk.decider(), release.default_folder(status.now.project.root, anonymous)
    prepared = release.prepare(status, anonymous=anonymous)
    entry = release.release(prepared, folder, decider)
    made = {"folder": shown(folder), "head": entry.id, "notes": prepared.notes}
    return {"said": f"Released {shown(folder)}/paper.pdf", "release": made}
