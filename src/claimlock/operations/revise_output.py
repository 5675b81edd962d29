"""What a revision leaves in `build/revision`: versions, diff, response, plot and ledger."""

import re
from collections.abc import Callable, Iterator
from dataclasses import asdict
from difflib import SequenceMatcher
from typing import Any, get_args

from jinja2 import Environment, PackageLoader, StrictUndefined

from claimlock.agents.reviewer.model import Kind
from claimlock.agents.reviser.lock import table_text
from claimlock.agents.reviser.model import Files, Revision
from claimlock.agents.reviser.store import Copies, revisions
from claimlock.checks.drift.compare import spelled_out
from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_source, write_atomic
from claimlock.core.project import STATE
from claimlock.manuscript.read import read_paper
from claimlock.typeset import Plot, Series, draw_plot, escape_markdown

__all__ = ["FOLDER", "revision_json", "revisions", "score_plot", "write_output"]

FOLDER = "build/revision"
_LARGEST_COPIED, _LARGEST_MARKED = 10 * limits.MIB, limits.MIB
_CONTEXT, _LONGEST_HUNK = 2, 4000  # lines, and words


def changed_files(old: Files, new: Files) -> list[str]:
    return sorted(name for name in new if new[name] != old.get(name))


def revision_json(revision: Revision) -> dict[str, Any]:
    last, best = revision.versions[-1], revision.best
    return {
        "revision": revision.number,
        "manuscript": revision.manuscript,
        "guidance": revision.guidance,
        "models": revision.models,
        "reviewer": revision.reviewer,
        "stopped": revision.stopped,
        "accepted": revision.accepted,
        "max_words": revision.max_words,
        "versions": [
            {
                "version": v.number,
                "words": v.words,
                "score": v.score,
                "second_scores": v.second_scores,
            }
            for v in revision.versions
        ],
        "last": {"version": last.number, "score": last.score},
        "best": best and {"version": best.number, "score": best.score},
        "resolution": {
            kind: dict(zip(("resolved", "total"), revision.resolution(kind), strict=True))
            for kind in get_args(Kind)
        },
        "weaknesses": [
            asdict(each) | {"status": each.status, "to_ideation": each.to_ideation}
            for each in revision.concerns
        ],
        "set_aside": revision.set_aside,
        "notes": revision.notes,
    }


def scores_line(revision: Revision) -> str:
    last, best = revision.versions[-1], revision.best
    if best is None:
        return "No version has a score."
    scored = "unscored" if last.score is None else f"{last.score}/10"
    return f"Last: {scored} (version {last.number}). Best: {best.score}/10 (version {best.number})."


def rates_line(revision: Revision) -> str:
    rates = ((kind, *revision.resolution(kind)) for kind in get_args(Kind))
    said = (
        f"{done} of {of} {kind}" + (f" ({done / of:.0%})" if of else "") for kind, done, of in rates
    )
    return f"Weaknesses resolved: {', '.join(said)}."


def score_plot(revision: Revision) -> bytes | None:
    """As SVG. None if no version has a score."""
    versions, best = revision.versions, revision.best
    seconds = dict.fromkeys(name for each in versions for name in each.second_scores)
    series = [Series(f"{revision.reviewer} (reviewer)", [each.score for each in versions])]
    series += [Series(f"{m} (second)", [v.second_scores.get(m) for v in versions]) for m in seconds]
    if not any(value for each in series for value in each.values):
        return None

    def label(number: int) -> str:
        marks = ["best"] * (best is versions[number]) + ["last"] * (number == len(versions) - 1)
        return f"{number} ({', '.join(marks)})" if marks else str(number)

    rounds = [label(each.number) for each in versions]
    labels = "Round (0 is the original)", "Overall score (1 to 10)"
    plot = Plot("line", rounds, series, *labels, y_range=(0.5, 10.5))
    return draw_plot(plot, "svg")


def write_output(copies: Copies, revision: Revision) -> None:
    """It replaces what an earlier revision left there. Large data that no run changed stays out."""
    first, last = revision.versions[0].files, revision.versions[-1].files
    laid_out = {
        f"v{version.number}/{name}": digest
        for version in revision.versions
        for name, digest in version.files.items()
        if digest != first.get(name) or copies.stored(digest).stat().st_size < _LARGEST_COPIED
    }
    for concern in revision.concerns:
        for turn in concern.turns:
            under = f"rolled-back/{concern.id}-round-{turn.round}"
            laid_out |= {f"{under}/{name}": digest for name, digest in turn.discarded.items()}
    folder = copies.within(FOLDER)
    copies.checkout(laid_out, folder)
    plot, place = score_plot(revision), _placer(copies, revision)
    changed = [name for name in changed_files(first, last) if not name.startswith(f"{STATE}/")]
    changed.sort(key=lambda name: (name != revision.manuscript, name not in first))
    values = revision_json(revision) | {
        "scores": scores_line(revision),
        "rates": rates_line(revision),
        "has_plot": plot is not None,
        "venue_reviews": revision.venue_reviews,
        "files": {name: _marked(copies, first.get(name), last[name], name) for name in changed},
        "place": place,
        "drafted": {e.after for c in revision.concerns for t in c.turns for e in t.edits},
    }
    loader = PackageLoader("claimlock.agents.reviser", "pages")
    for name in ("diff.html", "response.md", "report.md"):
        is_html = name.endswith(".html")
        pages = Environment(
            loader=loader, undefined=StrictUndefined, autoescape=is_html, trim_blocks=True
        )
        pages.filters |= {"text": escape_markdown, "listing": _listing}
        pages.tests["standing"] = lambda edit: not edit["after"] or place(edit)
        page = pages.get_template(f"{name}.jinja").render(values)
        write_atomic(folder / name, re.sub(r"\n{3,}", "\n\n", page + "\n").encode(errors="replace"))
    if plot:
        write_atomic(folder / "scores.svg", plot)


def _listing(names: list[str]) -> str:
    more = f" and {len(names) - 2} more" if len(names) > 3 else ""
    return escape_markdown(", ".join(names[:2] if more else names) + more)


def _placer(copies: Copies, revision: Revision) -> Callable[[dict[str, Any]], int | None]:
    """Gives the line of an edit in the last version, or None if a later edit replaced it."""
    root = copies.checkout(revision.versions[-1].files).root
    paper = read_paper(root / revision.manuscript, root=root)
    units = [(spelled_out(p.text), p.text.span()) for p in paper.passages if p.text.plain]
    rows = [[c for c in dict.fromkeys(row) if c.text.plain] for t in paper.tables for row in t.rows]
    units += [(" | ".join(c.text.plain for c in row), row[0].text.span()) for row in rows if row]
    cells = [(cell.text.plain, cell.text.span()) for row in rows for cell in row]

    def place(edit: dict[str, Any]) -> int | None:
        said = edit["after"]
        if edit["table"]:
            tables = [(edit["after"], t.span) for t in paper.tables if table_text(t) == said]
            whole = [span for text, span in (*units, *cells, *tables) if text == said]
            parts = set(said.split(" | "))
            columns = [span for text, span in cells if text in parts]
            return next(
                (span.line for span in whole or columns[: len(columns) >= len(parts)]), None
            )
        for source in paper.sources if edit["ground"] == "wording" else ():
            if found := re.search(r"\s+".join(map(re.escape, said.split())), source.text):
                return source.text.count("\n", 0, found.start()) + 1
        here = [(text, span) for text, span in units if text in said]
        is_whole = sum(len(text) + 1 for text in dict(here)) >= len(said)
        return next((span.line for text, span in here if is_whole and said.startswith(text)), None)

    return place


def _marked(copies: Copies, old: str | None, new: str, name: str) -> list[dict[str, Any]] | None:
    """Hunks of (tag, text). None for a picture, or a file that is too large to read."""
    try:
        texts = [
            read_source(copies.stored(h), _LARGEST_MARKED).text if h else "" for h in (old, new)
        ]
    except InputError:
        return None
    if name.lower().endswith((".pdf", ".png", ".jpg", ".svg", ".eps")):
        return None
    was, now = (text.splitlines() for text in texts)
    hunks = []
    for group in SequenceMatcher(None, was, now, autojunk=False).get_grouped_opcodes(_CONTEXT):
        parts = [
            part
            for _, a, a_end, b, b_end in group
            for part in _words(
                *("".join(f"{line}\n" for line in side) for side in (was[a:a_end], now[b:b_end]))
            )
        ]
        hunks.append({"line": group[0][3] + 1, "parts": parts})
    return hunks


def _words(old: str, new: str) -> Iterator[tuple[str, str]]:
    was, now = (re.findall(r"\s*\S+|\s+", text) for text in (old, new))
    matcher = SequenceMatcher(None, [w.strip() for w in was], [w.strip() for w in now], False)
    # Words that two unlike passages happen to share would only shred both.
    if old != new and (len(was) + len(now) > _LONGEST_HUNK or matcher.ratio() < 0.45):
        yield from (each for each in (("del", old), ("ins", new)) if each[1])
        return
    for tag, a, a_end, b, b_end in matcher.get_opcodes():
        gone, come = "".join(was[a:a_end]), "".join(now[b:b_end])
        marked = [("", come)] if tag == "equal" else [("del", gone), ("ins", come)]
        yield from (each for each in marked if each[1])
