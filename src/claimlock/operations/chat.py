"""For people with only a chat window: a prompt to paste in, and a check of what comes back."""

import os
import re
from importlib.resources import files
from pathlib import Path

from claimlock.agents.writer.notes import readable
from claimlock.core.errors import InputError
from claimlock.core.files import inside, read_source, write_atomic
from claimlock.core.project import Project
from claimlock.literature.bibliography import read_bibliography
from claimlock.literature.search.scope import own_bibliographies
from claimlock.literature.store import stored_verdicts
from claimlock.operations.check import Report, check
from claimlock.operations.facts import facts
from claimlock.operations.refs import ACCUSED
from claimlock.operations.status import Status, status

MOST_FACTS = 400
_FENCE = re.compile(r" {0,3}(?:`{3,}|~{3,})\s*([\w+-]*)\s*")
_PROSE = ("markdown", "md", "text", "plaintext", "txt", "latex", "tex")
_HEADING = re.compile(r"(?m)^(?:#+ |\\section)")
_FRONT_MATTER = re.compile(r"(?s)---\n.*?\n---\n")


def prompt_pack(project: Project, query: str = "") -> tuple[str, list[str]]:
    """The prompt, and what its user should know. `query` narrows the results, as in `facts`.

    Once G2 or G4 is approved, only what that approval covers goes in. Nothing that is stale,
    failed, rejected or known to be wrong ever does.
    """
    from jinja2 import Environment, StrictUndefined

    state, found = status(project), facts(project, query)
    approved = {gate.id for gate in state.gates if gate.state == "approved"}
    allowed = state.now.evidence.keys() if "G4" in approved else None
    results = [
        each
        for each in found.facts
        for names in [{file.partition("#")[0] for file in each.files}]
        if not names & found.stale and (allowed is None or names <= allowed)
    ]
    if not 0 < len(results) <= MOST_FACTS:
        raise InputError(
            f"{len(results):,} results match, and a pack takes from 1 to {MOST_FACTS}",
            help="name words that select them; `claimlock facts WORD` shows what they select",
        )
    brief = inside(project.root, project.root / "brief.md")
    template = files("claimlock").joinpath("skills", "pack.jinja").read_text("utf-8")
    text = (
        Environment(undefined=StrictUndefined, trim_blocks=True)
        .from_string(template)
        .render(
            brief=read_source(brief).text.strip() if brief.exists() else "",
            results=[" ".join(str(each).split()) for each in results],
            sources=_sources(state, "G2" in approved),
            approved=approved,
        )
    )
    notes = [f"{each.file.name}: {each.reason}" for each in found.not_checked if each.file]
    waiting = {"G4": "results", "G2": "sources"}
    notes += [f"the {waiting[g]} are not approved yet ({g})" for g in waiting if g not in approved]
    return text, notes


def _sources(state: Status, approved: bool) -> dict[str, str]:
    now = state.now
    whole = now.bibliography if approved else read_bibliography(own_bibliographies(now.project))
    verdicts = stored_verdicts(now.project, whole)
    decided = (each.decision for each in now.standing.decisions if each.decision.target == "source")
    last = {name: each.action for each in decided for name in each.subjects}
    return {
        key: " ".join(readable(entry).split())
        for key, entry in whole.entries.items()
        if verdicts[key].status not in ACCUSED and last.get(f"source:{key}") != "reject"
    }


def paste(project: Project, reply: str, target: Path, *, force: bool = False) -> Report:
    """Save a chat's reply as a manuscript, and check it strictly.

    Chats wrap their work in a code block, and `check` passes over code, so it is unwrapped.
    """
    if target.exists() and not force:
        help = "name another file with --output, or replace it with --force"
        raise InputError("the file is there already", file=target, help=help)
    text = _unwrapped(reply)
    if not text.strip():
        raise InputError("the reply is empty", help="name a file that holds it, or pipe it in")
    is_latex = re.search(r"(?m)^\\(?:section|documentclass|begin\{document\})", text)
    if target.suffix != (suffix := ".tex" if is_latex else ".md"):
        help = f"name a {suffix} file with --output"
        raise InputError(f"the reply is {'LaTeX' if is_latex else 'Markdown'}", help=help)
    write_atomic(target, text if is_latex else _with_bibliography(text, project, target))
    return check([target], project=project, strict=True, baseline=False)


def _unwrapped(reply: str) -> str:
    """Without the talk around the paper, or any fence but those of a named programming language."""
    parts, in_code = [""], False
    for line in reply.splitlines():
        fence = _FENCE.fullmatch(line)
        if fence and not in_code and fence[1].lower() in ("", *_PROSE):
            parts.append("")
            continue
        in_code = bool(fence[1]) if fence else in_code
        parts[-1] += f"{line}\n"
    if parts[1:] and _HEADING.search(parts[1]) and not _HEADING.search(parts[0]):
        is_closed = len(parts) % 2 and not _HEADING.search(parts[-1])
        parts = parts[1:-1] if is_closed else parts[1:]
    return "\n".join(parts).strip() + "\n"


def _with_bibliography(text: str, project: Project, target: Path) -> str:
    """The project's own, whichever the reply names, so that an invented key is caught."""
    paths = (os.path.relpath(path, target.parent) for path in own_bibliographies(project))
    names = ", ".join(repr(Path(path).as_posix()) for path in paths)
    if not names:
        return text
    if not (front := _FRONT_MATTER.match(text)):
        return f"---\nbibliography: [{names}]\n---\n\n{text}"
    kept = re.sub(r"(?m)^(?:bibliography|references):.*\n(?:[ -].*\n)*?(?=\w|---)", "", front[0])
    return f"---\nbibliography: [{names}]\n{kept[4:]}{text[front.end() :]}"
