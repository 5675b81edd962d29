"""The several things that `claimlock bind` does, each with what it tells the author."""

from pathlib import Path

from claimlock.cli.terminal import clean, count, interactive, place, say
from claimlock.cli.walk import outcome, walk
from claimlock.core.errors import InputError, WaitingError
from claimlock.core.project import LOCK, SETTINGS
from claimlock.operations import bind as binding
from claimlock.operations.check import Report, check
from claimlock.operations.inputs import NoManuscript
from claimlock.operations.select import Selection, select, select_one


def check_for(selection: Selection, manuscripts: list[Path], evidence: list[Path]) -> Report:
    """Where no manuscript is named or set, the file of the location is the manuscript."""
    try:
        return check(manuscripts, evidence, baseline=False)
    except NoManuscript as error:
        if selection.file is None:
            error.help = f"name it with --manuscript, or set `manuscript` in {SETTINGS}"
            raise
        return check([selection.file], evidence, baseline=False)


def bind(report: Report, selection: Selection, text: str) -> None:
    verdict = select_one(report, selection)
    found = binding.preview(report, verdict, text)
    binding.bind(report, verdict, text)
    written = clean(verdict.numeral.written)
    say(f"Bound {written} at {place(verdict.numeral.span)} to {outcome(verdict, found)}")


def exempt(report: Report, selection: Selection, reason: str) -> None:
    numbers = select(report, selection)
    results = [each for each in numbers if each.status != "exempt"] or numbers
    single = selection.names_one_place and len(results) == 1
    chosen = results if single else [each for each in results if each.status in binding.DOUBTFUL]
    binding.exempt(report, chosen, reason)
    listed = ", ".join(each.numeral.written for each in chosen[:12]) + ", …" * (len(chosen) > 12)
    say(clean(f"Exempted {count(len(chosen), 'number')}{': ' if chosen else '.'}{listed}"))
    if left := sum(each.status == "mismatch" and each not in chosen for each in results):
        say(f"Left {left} that disagree with the evidence; exempt those by FILE:LINE:COLUMN.")


def lock_traced(report: Report, selection: Selection) -> None:
    numbers = select(report, selection)
    say(f"Bound {count(binding.lock_traced(report, numbers), 'more number')} in {LOCK}.")
    if waiting := len(binding.doubtful(report, numbers)):
        say(f"{waiting} still in doubt; `claimlock bind` takes you through them.")


def propose(report: Report, selection: Selection, model: str) -> None:
    from claimlock.tasks import open_runner

    runner = open_runner(report.inputs.project, model)
    if runner.answerer.name == "none":
        raise InputError("proposals need a model", help="use local, assistant or PROVIDER:NAME")
    if not report.evidence.hashes:
        raise InputError("there is no evidence to bind to", help="name it with --evidence PATH")
    waiting = binding.doubtful(report, select(report, selection))
    numbers = [each for each in waiting if each not in report.holds]
    made = 0
    answers = zip(numbers, binding.propose(report, numbers, runner), strict=True)
    for position, (verdict, text) in enumerate(answers, 1):
        result = outcome(verdict, binding.preview(report, verdict, text)) if text else "no proposal"
        made += bool(text)
        where = f"{place(verdict.numeral.span)} {clean(verdict.numeral.written)}"
        say(f"[{position}/{len(numbers)}] {where}: {result}")
    say(f"Stored {count(made, 'proposal')} ({runner.spent}).")
    if made:
        say("They count for nothing until you accept them with `claimlock bind`.")


def decide(report: Report, selection: Selection, *, accept: bool) -> None:
    numbers = binding.proposals(report, select(report, selection))
    if not numbers:
        raise InputError("no proposal waits there", help="`claimlock bind --model M` makes them")
    binding.decide(report, numbers, accept=accept)
    say(f"{'Accepted' if accept else 'Rejected'} {count(len(numbers), 'proposal')}.")


def forget(report: Report, selection: Selection | None) -> None:
    gone = binding.unbind(report, select(report, selection)) if selection else binding.prune(report)
    say(f"Removed {count(gone, 'number')} from {LOCK}.")


def record_data(report: Report, shown_in: Path | str, data: list[Path]) -> None:
    if isinstance(shown_in, Path):
        artifact = binding.bind_figure(report, shown_in, data)
    else:
        artifact = binding.bind_table(report, shown_in, data)
    say(clean(f"Recorded that {artifact.kind} {artifact.name} shows {', '.join(artifact.data)}."))


def ask(report: Report, selection: Selection) -> None:
    numbers = select(report, selection)
    if not selection.names_one_place:
        numbers = binding.doubtful(report, numbers)
    if not numbers:
        say("No number is in doubt. `claimlock bind --traced` binds the traced ones.")
    elif interactive():
        walk(report, numbers)
    else:
        raise WaitingError(
            f"{count(len(numbers), 'number')} to decide on, and no terminal to ask at",
            help="decide with `claimlock bind FILE:LINE` and --to BINDING or --exempt REASON;"
            " `claimlock check --format json` lists the candidates",
        )
