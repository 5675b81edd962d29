"""Takes the author through the doubtful numbers. Each answer is stored at once."""

import textwrap
from collections.abc import Sequence

import typer

from claimlock.checks.lock.values import fit
from claimlock.checks.trace import Candidate, Verdict
from claimlock.cli.terminal import WINDOW, clean, count, describe_error, paint, place, say
from claimlock.evidence.bindings import BindingError
from claimlock.operations import bind as binding
from claimlock.operations.report import Report

CANDIDATES = 5


def walk(report: Report, numbers: Sequence[Verdict]) -> None:
    settled: set[Verdict] = set()
    reason = ""
    for position, verdict in enumerate(numbers, 1):
        if verdict in settled:
            continue
        proposed = bool(binding.proposals(report, [verdict]))
        choices = _choices(report, verdict, proposed=proposed)
        rest = [n for n in numbers[position - 1 :] if n.where is verdict.where and n not in settled]
        say(f"\n{paint(f'[{position}/{len(numbers)}]', bold=True)} {_show(report, verdict)}")
        for key, choice in choices.items():
            origin = "proposed by a model: " if proposed and key == "1" else ""
            say(f"  {paint(key, bold=True)}  {origin}{outcome(verdict, choice)}")
        whole = "table" if verdict.cell else "sentence"
        numbered = "1 bind" if len(choices) == 1 else f"1-{len(choices)} bind"
        keys = [numbered] * bool(choices) + ["r reject the proposal"] * proposed
        keys += ["b type a binding", "e exempt"]
        keys += [f"a exempt this {whole}'s {len(rest)}"] * (len(rest) > 1)
        keys += ["Enter skip", "q quit"]
        while (answer := _ask(f"  {', '.join(keys)}").lower()) not in ("", "s", "q"):
            if answer == "r" and proposed:
                binding.decide(report, [verdict], accept=False)
            elif answer in choices and not _confirmed(verdict, choices[answer]):
                continue
            elif answer == "1" and proposed:
                binding.decide(report, [verdict], accept=True)
            elif answer in choices:
                binding.bind(report, verdict, choices[answer].binding)
            elif answer == "b" and _type_binding(report, verdict):
                pass
            elif answer in ("e", "a") and (reason := _ask("  reason", reason)):
                chosen = rest if answer == "a" else [verdict]
                binding.exempt(report, chosen, reason)
                settled.update(chosen)
            else:
                continue
            settled.add(verdict)
            break
        if answer == "q":
            break
    say(f"\nSettled {count(len(settled), 'number')} of {len(numbers)}.")


def outcome(verdict: Verdict, candidate: Candidate) -> str:
    """A binding's source and value, and a plain warning if that is not the paper's number."""
    numeral = verdict.numeral
    if fit(numeral, candidate.value):
        return clean(candidate.description)
    differs = f"(gives {numeral.render(candidate.value)}, not {numeral.written})"
    return f"{clean(candidate.description)} {paint(differs, 'yellow')}"


def _ask(question: str, default: str = "") -> str:
    answer: str = typer.prompt(question, default=default, show_default=bool(default))
    return answer.strip()


def _confirmed(verdict: Verdict, candidate: Candidate) -> bool:
    question = f"  Then {clean(verdict.numeral.written)} is wrong. Bind it all the same?"
    return bool(fit(verdict.numeral, candidate.value)) or typer.confirm(question)


def _choices(report: Report, verdict: Verdict, *, proposed: bool) -> dict[str, Candidate]:
    usable = []
    if proposed:
        usable.append(binding.preview(report, verdict, report.holds[verdict].entry.binding))
    for candidate in verdict.candidates[:CANDIDATES]:
        try:
            binding.preview(report, verdict, candidate.binding)
        except BindingError:  # a place in the paper itself
            continue
        usable.append(candidate)
    return {str(key): candidate for key, candidate in enumerate(usable, 1)}


def _show(report: Report, verdict: Verdict) -> str:
    anchor, hold = report.anchors[verdict], report.holds.get(verdict)
    why = ": ".join(filter(None, (verdict.status, verdict.reason)))
    lines = [f"{place(verdict.numeral.span)} ({clean(why)})"]
    if anchor.in_table:
        lines.append(clean(f"   | table {anchor.table}, row {anchor.row}, column {anchor.column}"))
    lines += [f"   | {line}" for line in textwrap.wrap(clean(anchor.quote), WINDOW - 10)]
    if hold and hold.state in ("broken", "reworded"):
        lines.append(clean(f"  was bound to {hold.entry.binding}: {hold.detail}"))
    marked = f"⟦{clean(anchor.parts[1])}⟧"
    return "\n".join(lines).replace(marked, paint(marked, "yellow", bold=True))


def _type_binding(report: Report, verdict: Verdict) -> bool:
    while text := _ask("  binding (Enter goes back)"):
        try:
            found = binding.preview(report, verdict, text)
        except BindingError as error:
            say(describe_error(error))
            continue
        say(f"  {outcome(verdict, found)}")
        if _confirmed(verdict, found):
            binding.bind(report, verdict, text)
            return True
    return False
