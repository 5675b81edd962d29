"""Has the scientist edit the paper's source in place. An answer that the lock refuses goes back."""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from claimlock.agents.cite.choosing import is_citable
from claimlock.agents.cite.stage import append_sources
from claimlock.agents.reviser.bench import (
    Bench,
    excerpts,
    prompt,
    shown_concern,
    shown_results,
    why_unanswered,
)
from claimlock.agents.reviser.lock import Lock, words_in
from claimlock.agents.reviser.model import Concern, Draft, Edit, Files, Proposal
from claimlock.agents.reviser.numbers import Backing, Checked
from claimlock.agents.reviser.patching import Refused, replace_in, replacements
from claimlock.agents.writer.notes import gives_orders
from claimlock.core.errors import InputError
from claimlock.core.project import Project
from claimlock.evidence.bindings import evaluate
from claimlock.experiments import History
from claimlock.experiments.named import SOURCES
from claimlock.literature.bibliography import is_bibtex, read_bibliography
from claimlock.literature.entries import new_key
from claimlock.literature.index.works import record_of
from claimlock.literature.records import Record
from claimlock.literature.search.fusion import same_work
from claimlock.literature.search.scope import Scope, open_library
from claimlock.literature.store import stored_records, stored_verdicts
from claimlock.tasks import Answered, Json, Task
from claimlock.tasks.schemas import list_of, object_of, one_of, text_of

_CANDIDATES, _SHOWN_OF_ABSTRACT = 6, 600
_SLOT = re.compile(r"<<(\w+)>>")
# What would run, define or pull in something, so that the page and the check could differ.
_ACTIVE = re.compile(
    r"\\(?:input|include|import|(?:re)?new\w*|provide\w*|[egx]?def|let|catcode|csname|write|open\w+"
    r"|read|immediate|directlua|usepackage|if\w*|else|fi|verb\w*|\w*input\w*|[hv]?phantom|special"
    r"|(?:text)?color|char|symbol)(?![A-Za-z])|\^\^|```|`\{?(?:r|python)\b|`\{=|\{\{<|</?[A-Za-z!]"
)
_VALUE = object_of(
    name={"type": "string", "pattern": "^[a-z][a-z0-9_]{0,30}$"},
    binding=text_of(1000),
    decimals={"type": "integer", "minimum": 0, "maximum": 8},
)


def search(bench: Bench, draft: Draft, scope: Scope) -> dict[str, Json]:
    """Works that may be cited, under the keys that they would get."""
    paper = bench.checked(bench.revision.files).papers[0]
    if not draft.queries:
        return {}
    if not _bibliography(bench):
        bench.revision.note("no source was proposed, since the paper has no .bib file")
        return {}
    own = read_bibliography(paper.bibliographies).entries
    with open_library(bench.copies.home, scope) as library:
        if not (library.indexes or library.services):
            bench.revision.note("no source was proposed: give --index DIR or --online to search")
            return {}
        hits = library.search(draft.queries, _CANDIDATES)
    for skipped in library.not_checked:
        bench.revision.note(f"not searched in full: {skipped.reason}")
    known, found = [record_of(entry) for entry in own.values()], dict[str, Json]()
    for hit in filter(is_citable, hits):
        if len(found) < _CANDIDATES and not any(same_work(hit.record, each) for each in known):
            found[new_key(hit.record, {*map(str.lower, own), *found})] = hit.record.as_dict()
    return found


def edit_text(bench: Bench, concern: Concern, draft: Draft) -> list[str]:
    """Leaves the edits in `draft`, or returns why they are rolled back."""
    before = bench.checked(bench.revision.files)
    ran = bench.checked(draft.files) if draft.files != bench.revision.files else before
    backing = _backing(bench, draft, ran)
    texts = bench.sources()

    def attempt(answer: Json) -> tuple[Files, list[Edit], list[str]]:
        try:
            files = _applied(bench, draft, answer, ran)
            after = bench.checked(files)
        except (Refused, InputError) as refusal:
            return {}, [], [str(refusal)]
        revision, asked = bench.revision, f"{concern.text} {concern.criterion} {concern.quote}"
        lock = Lock(before, after, backing, revision.contribution, revision.max_words, asked)
        return files, *lock.judge()

    def task(room: int) -> Task:
        made = [name for each in draft.turn.experiments for name in each.outputs]
        inputs = {
            "weakness": shown_concern(concern),
            "contribution": bench.revision.contribution,
            "paper": excerpts(texts, concern, room),
            "words_left": max(bench.revision.max_words - words_in(before.papers[0]), 0),
            "just_run": [
                {"command": e.command, "outputs": e.outputs} for e in draft.turn.experiments
            ],
            "results": shown_results(ran, room // 2, made),
            "admitted": sorted(backing.admitted)[:100],
            "sources": {
                key: "" if gives_orders(said) else said[:_SHOWN_OF_ABSTRACT]
                for key, said in list(backing.sources.items())[: 2 * _CANDIDATES]
            },
        }
        schema = object_of(
            values=list_of(_VALUE, 0, 60), edits=replacements(one_of(list(texts)), 4000)
        )
        return Task(
            "revise text", prompt("text"), inputs, schema, lambda a: attempt(a)[2], None, 2500, 4
        )

    outcome = bench.ask(task)
    if not isinstance(outcome, Answered):
        return why_unanswered(outcome)
    draft.files, edits, _ = attempt(outcome.value)
    draft.turn.edits = edits + list(_reworded(outcome.value, ran, edits))
    for key in _cited(draft, outcome.value):
        record = Record.from_dict((draft.found or {})[key])
        draft.turn.sources.append(Proposal(key, record.title, record.source, record.abstract))
    return []


def _reworded(answer: Json, ran: Checked, edits: list[Edit]) -> Iterator[Edit]:
    """Where no claim changed, the replacements themselves are the record."""
    for each in answer["edits"] if not edits else ():
        before, after = (
            " ".join(t.split()) for t in (each["old"], _filled(each["new"], answer, ran))
        )
        if before != after:
            yield Edit("wording", each["file"], before, after)


def _applied(bench: Bench, draft: Draft, answer: Json, ran: Checked) -> Files:
    root, names = bench.copies.checkout(draft.files).root, []
    for each in answer["edits"]:
        new = _filled(each["new"], answer, ran)
        if active := set(_ACTIVE.findall(new)) - set(_ACTIVE.findall(each["old"])):
            raise Refused(f"an edit may not bring in {min(active)}")
        replace_in(root / each["file"], each["old"], new)
        names.append(each["file"])
    for key in _cited(draft, answer):
        found, path = draft.found or {}, root / _bibliography(bench, ran)
        taken = {*map(str.lower, ran.papers[0].cite_keys or ()), *found} - {key}
        append_sources(path, [Record.from_dict(found[key])], None, taken, "revise")
        names.append(bench.name(path))
    return draft.files | {name: bench.copies.keep(root / name) for name in names}


def _filled(template: str, answer: Json, ran: Checked) -> str:
    values = {each["name"]: each for each in answer["values"]}

    def printed(slot: re.Match[str]) -> str:
        if slot[1] not in values:
            raise Refused(f"{slot[0]} is not among `values`")
        value = evaluate(values[slot[1]]["binding"], ran.evidence).value
        if abs(value) >= 1e15:
            raise Refused(f"{slot[0]} is too large to print")
        step = Decimal(10) ** -values[slot[1]]["decimals"]
        return f"{Decimal(f'{value:.12g}').quantize(step, ROUND_HALF_UP):f}"

    return _SLOT.sub(printed, template)


def _cited(draft: Draft, answer: Json) -> list[str]:
    words = {word for each in answer["edits"] for word in re.findall(r"\w+", each["new"])}
    return [key for key in draft.found or () if key in words]


def _bibliography(bench: Bench, checked: Checked | None = None) -> str:
    paths = (checked or bench.checked(bench.revision.files)).papers[0].bibliographies
    inside = (p for p in paths if is_bibtex(p) and p.resolve().is_relative_to(bench.copies.work))
    return next((bench.name(path.resolve()) for path in inside), "")


def _backing(bench: Bench, draft: Draft, ran: Checked) -> Backing:
    project = bench.copies.checkout(draft.files)
    history, admitted, code = History(project.root), set(), {}
    sweeps: dict[str, set[str]] = {}
    for name in {name for run in history.runs for name in run.outputs}:
        if (origin := history.origin(project.root / name)) and origin.state == "admitted":
            admitted.add(name)
            job = origin.run.job
            if job.seed is not None:
                alike = re.sub(rf"(?<!\d)0*{job.seed}(?!\d)", "", name)
                sweeps.setdefault(alike, set()).add(name)
            code[origin.run.id] = " ".join([*job.command[1:], "seed" * (job.seed is not None)])
            code |= {
                each: bench.text(draft.files, each) for each in origin.run.code if _is_code(each)
            }
    turns = [
        draft.turn,
        *(t for c in bench.revision.concerns for t in c.turns if not t.rolled_back),
    ]
    found = {key: Record.from_dict(each) for key, each in (draft.found or {}).items()}
    sources = {key: f"{each.title}. {each.abstract}" for key, each in found.items()}
    sources |= {s.key: f"{s.title}. {s.abstract}" for turn in turns for s in turn.sources}
    settings = {name for turn in turns for each in turn.experiments for name in each.settings}
    sources |= _verified(project, ran)
    return Backing(admitted, "\n".join(code.values()), sources, settings, list(sweeps.values()))


def _is_code(name: str) -> bool:
    return Path(name).suffix.lower() in SOURCES


def _verified(project: Project, checked: Checked) -> dict[str, str]:
    """The author's own entries that `refs verify` has confirmed."""
    bibliography = read_bibliography([p for p in checked.papers[0].bibliographies if p.is_file()])
    records = stored_records(project)
    return {
        key: " ".join(dict.fromkeys(f"{each.title}. {each.abstract}" for each in records[key]))
        for key, verdict in stored_verdicts(project, bibliography).items()
        if verdict.status == "verified"
    }
