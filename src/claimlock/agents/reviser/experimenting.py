"""Has the scientist change the code, and runs it. Only a recorded run can write a result."""

import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from claimlock.agents.reviser import store
from claimlock.agents.reviser.bench import (
    Bench,
    excerpts,
    prompt,
    shown_concern,
    shown_results,
    why_unanswered,
)
from claimlock.agents.reviser.model import Concern, Draft, Experiment, Files
from claimlock.agents.reviser.patching import Refused, replace_in, replacements
from claimlock.core.errors import InputError
from claimlock.core.project import LOCK, SETTINGS, STATE
from claimlock.evidence.model import Evidence, LabelColumn, NumberColumn
from claimlock.evidence.read import read_evidence
from claimlock.experiments import Job, NoSandbox, read_log, run_jobs, sweep
from claimlock.experiments.admission.literals import typed_metrics, typed_values
from claimlock.experiments.declared import prepare
from claimlock.experiments.hashes import is_under
from claimlock.experiments.named import SOURCES
from claimlock.tasks import Answered, Json, Task
from claimlock.tasks.schemas import list_of, object_of, text_of

TRIES = 3
_PICTURES = (".pdf", ".png", ".svg", ".jpg", ".eps")
_CONFIGURATION = (".yaml", ".yml", ".toml", ".ini", ".cfg")
_INTERPRETERS = ("python", "python3", "Rscript", "julia", "bash", "sh", "node", "octave")
_SHOWN_OF_LOG, _SHOWN_FILES, _LARGEST_CODE = 1500, 100, 200_000
_SUM = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?) *([-+*/]) *(\d+(?:\.\d+)?)(?![\w.])")
_SCHEMA = object_of(
    edits=replacements(text_of(200), 20_000),
    command=list_of(text_of(200), 2, 30),
    seeds=list_of({"type": "integer", "minimum": 0, "maximum": 2**31 - 1}, 0, 30),
    inputs=list_of(text_of(200), 0, 20),
    outputs=list_of(text_of(200), 1, 10),
    settings=list_of(text_of(100), 0, 20),
)


def experiment(bench: Bench, concern: Concern, draft: Draft) -> list[str]:
    """Leaves the run in `draft`, or returns why there is none."""
    while not draft.turn.experiments:
        if len(draft.failures) >= TRIES:
            return draft.failures[-1:]
        outcome = bench.ask(lambda room: _task(bench, concern, draft, room))
        if not isinstance(outcome, Answered):
            return [*draft.failures[-1:], *why_unanswered(outcome)]
        try:
            _run(bench, draft, outcome.value)
        except NoSandbox as error:
            bench.revision.note(f"nothing was run: {error.message}; {error.help}")
            return [error.message]
        except InputError as error:
            draft.failures.append(f"the run could not start: {error.message}")
        bench.save()
    return []


def code_files(bench: Bench, files: Files) -> list[str]:
    checked = bench.checked(bench.revision.files)
    own = {
        SETTINGS,
        *checked.evidence.hashes,
        *(bench.name(s.path) for s in checked.papers[0].sources),
    }
    return [
        name
        for name in files
        if PurePosixPath(name).suffix.lower() in SOURCES and not is_under(name, [STATE, *own])
    ]


def _task(bench: Bench, concern: Concern, draft: Draft, room: int) -> Task:
    def validate(answer: Json) -> list[str]:
        try:
            _job(bench, draft, answer)
        except (Refused, InputError) as refusal:
            return [str(refusal)]
        return []

    names = code_files(bench, draft.files)
    small = [n for n in names if bench.copies.stored(draft.files[n]).stat().st_size < _LARGEST_CODE]
    inputs = {
        "weakness": shown_concern(concern),
        "experiment": draft.experiment,
        "code": excerpts({name: bench.text(draft.files, name) for name in small}, concern, room),
        "files": [name for name in draft.files if not is_under(name, [STATE])][:_SHOWN_FILES],
        "results": shown_results(bench.checked(bench.revision.files), room // 4),
        "results_go_in": bench.revision.evidence,
        "failures": draft.failures,
    }
    return Task("revise code", prompt("code"), inputs, _SCHEMA, validate, max_tokens=4000)


def _job(bench: Bench, draft: Draft, answer: Json) -> Job:
    """Leaves the edited code in the working folder."""
    edited = [each["file"] for each in answer["edits"]]
    for name in (*edited, *answer["inputs"], *answer["outputs"]):
        if (
            not store.is_inside(name)
            or str(PurePosixPath(name)) != name.rstrip("/")
            or name[0] == "."
        ):
            raise Refused(f"{name} must be a plain path inside the project")
    code = code_files(bench, draft.files | dict.fromkeys(edited, ""))
    for name in edited:
        is_data = name.lower().endswith(_CONFIGURATION) and is_under(name, bench.revision.evidence)
        if name not in code or is_data:
            raise Refused(f"{name} is no code: only a run may write a result or data")
    paper = [*bench.sources(), *(name for name in draft.files if name.endswith(".bib"))]
    for name in answer["outputs"]:
        is_picture = PurePosixPath(name).suffix.lower() in _PICTURES
        kept = [SETTINGS, LOCK, *paper, *code, *answer["inputs"]]
        if any(is_under(each, [name.rstrip("/")]) for each in kept) or not (
            is_picture or is_under(name, bench.revision.evidence)
        ):
            raise Refused(f"the output {name} must be a picture, or a result in `results_go_in`")
    program, script, *arguments = answer["command"]
    if program not in _INTERPRETERS or script not in code:
        raise Refused(f"`command` must be one of {', '.join(_INTERPRETERS)}, then a code file")
    if answer["seeds"][1:] and not all("{seed}" in name for name in answer["outputs"]):
        raise Refused("with several `seeds`, each output must hold {seed}")
    project = bench.copies.checkout(draft.files)
    for each in answer["edits"]:
        replace_in(project.root / each["file"], each["old"], each["new"])
    if program.startswith("python") and not shutil.which(program):
        program = sys.executable
    command, inputs = (program, script, *arguments), tuple(answer["inputs"])
    job = Job(command, tuple(answer["outputs"]), inputs=inputs, by_model=True)
    prepare(project.root, sweep(job, answer["seeds"])[0])
    return job


def _run(bench: Bench, draft: Draft, answer: Json) -> None:
    job, copies = _job(bench, draft, answer), bench.copies
    edited = {each["file"]: copies.keep(copies.work / each["file"]) for each in answer["edits"]}
    files, seeds = draft.files | edited, list(dict.fromkeys(answer["seeds"]))
    sources = code_files(bench, files)
    project = copies.checkout(files)
    bench.say(f"  running {' '.join(answer['command'])}")
    runs = run_jobs(project, sweep(job, seeds))
    outputs = sorted({name for run in runs for name in run.outputs})
    draft.files = files
    if failed := next((run for run in runs if run.status != "succeeded"), None):
        log = read_log(project.root, failed).replace(str(project.root), ".")[-_SHOWN_OF_LOG:]
        draft.failures.append(f"the run {failed.reason}\n{log}".strip())
        return
    # Whatever else the run may have touched is left behind.
    now = copies.snapshot(project.root)
    made = {n: h for n, h in now.items() if n in outputs or n.startswith(f"{STATE}/runs/")}
    tables = [project.root / name for name in outputs if not name.lower().endswith(_PICTURES)]
    read = {name for run in runs for name in (*run.code, *run.inputs)}
    written = {name: _written(bench, files, name) for name in sources if name in read}
    written["the command"] = " ".join(answer["command"])
    evidence = read_evidence(tables, project.root)
    if typed := list(_typed(written, evidence, answer["settings"], bench, files)):
        draft.failures.append(f"the run was not admitted: {typed[0]}")
        return
    code = [name for name in files if files[name] != bench.revision.files.get(name)]
    same = [name for name in outputs if name in made and made[name] == files.get(name)]
    ids = [run.id for run in runs]
    draft.turn.experiments.append(
        Experiment(ids, answer["command"], seeds, code, outputs, same, answer["settings"])
    )
    draft.files = files | made


def _written(bench: Bench, files: Files, name: str) -> str:
    """The file with the author's own lines blank."""
    authors = set(bench.text(bench.revision.versions[0].files, name).splitlines())
    return "\n".join(
        "" if each in authors else each for each in bench.text(files, name).splitlines()
    )


def _typed(
    written: dict[str, str], evidence: Evidence, settings: Sequence[str], bench: Bench, files: Files
) -> Iterator[str]:
    measured = _measured(evidence, settings)
    metrics = {metric for metric, _ in measured}
    results = {f"{metric}{of}": values for (metric, of), values in measured.items()}
    for name, code in written.items():
        code = _SUM.sub(_worked_out, code)
        lines = code.splitlines()
        whole = typed_metrics(bench.text(files, name), metrics) if name.endswith(".py") else ()
        found = [
            *typed_values(code, results),
            *(each for each in whole if lines[each[0] - 1 :][:1] != [""]),
        ]
        yield from (f"{why} ({name}:{line})" for line, why in found)
        for what, values in results.items():
            if literal := _disguised(code, values):
                yield f"{what} is {literal}, or that with noise, which stands in {name}"


def _worked_out(found: re.Match[str]) -> str:
    a, b = float(found[1]), float(found[3])
    value = {"+": a + b, "-": a - b, "*": a * b, "/": a / (b or 1)}[found[2]]
    return f"{found[0]} {value:.12g} "


def _measured(evidence: Evidence, settings: Sequence[str]) -> dict[tuple[str, str], list[float]]:
    """The values of each quantity, over seeds and files."""
    found = defaultdict(list)
    for table in evidence.tables:
        labels = [each for each in table.columns if isinstance(each, LabelColumn)]
        for column in (each for each in table.columns if isinstance(each, NumberColumn)):
            for row, value in enumerate(column.values[:10_000].tolist()):
                of = "".join(f", {(*each.levels, '')[each.codes[row]]}," for each in labels[:1])
                found[column.name, of].append(float(f"{value:.12g}"))
    for leaf in evidence.leaves:
        *within, name = map(str, leaf.path or ("",))
        found[name, f" of {'/'.join(within)}" if within else ""].append(float(f"{leaf.value:.12g}"))
    return {key: values for key, values in found.items() if key[0] not in (*settings, "seed")}


def _disguised(code: str, values: Sequence[float]) -> str:
    """A literal that every value lies close around, or that all of them are, as a percentage."""
    low, high = min(values), max(values)
    for literal in re.findall(r"(?<![\w.])(?:0?\.[1-9]\d+|[1-9]\d(?:\.\d+)?)(?![\w.])", code):
        slack = high - low
        if low - slack <= float(literal) <= high + slack and slack <= 0.05 * float(literal):
            return str(literal)
    return ""
