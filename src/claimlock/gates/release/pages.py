"""The pages of a bundle that people read."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from claimlock.gates.release.ai_use import statements
from claimlock.gates.release.record import Json


def readme(record: Json) -> str:
    lines = [
        f"# {_text(record['title'])}",
        "",
        f"Released on {record['time'][:10]} with Claimlock. `claimlock verify FOLDER` checks this"
        " folder offline.",
        "",
        "## Gates",
        "",
        *_table(
            ("Gate", "Decision", "By", "How", "When"),
            (
                (f"{g['id']} {g['name']}", g["decision"], g["by"], g["how"], g["time"])
                for g in record["gates"]
            ),
        ),
        "",
        "A program can fake a terminal. A signature shows who decided only if you know the key.",
        "",
        "## Accepted risks",
    ]
    for _, group in groupby(record["risks"], key=lambda risk: (risk["entry"], risk["kind"])):
        risks = list(group)
        first = risks[0]
        why = f": {_text(first['reason'])}" if first["reason"] else "."
        lines += [
            "",
            f"**{first['kind']}**, accepted by {_text(first['by'])} ({first['how']}){why}",
        ]
        listed = [_risk(risk) for risk in risks if risk["message"]]
        lines += ["", *(listed or [f"{len(risks)} in all; the details are withheld."])]
    lines += [] if record["risks"] else ["", "None."]
    if runs := record.get("runs"):
        lines += ["", "## Runs", ""]
        lines += _table(
            ("Run", "State", "Command", "Wrote"),
            (
                (r["id"], r["state"], " ".join(r["job"]["command"]), ", ".join(r["job"]["outputs"]))
                for r in runs
            ),
        )
    lines += ["", "## Not checked", ""]
    lines += [f"- {_text(reason)}" for reason in record["not_checked"]] or ["Nothing."]
    lines += ["", "## Every decision", ""]
    lines += _table(
        ("When", "Decision", "By", "How", "Reason"),
        ((d["time"], d["summary"], d["by"], d["how"], d["reason"]) for d in record["decisions"]),
    )
    return "\n".join([*lines, ""])


def ai_use(record: Json) -> str:
    lines = [
        "# Use of AI",
        "",
        "These come from the project's ledger, which knows only what was done through Claimlock."
        " Add any other use, and compare the wording with the venue's present policy.",
    ]
    for venue, (place, text) in statements(record["models"], bool(record["risks"])).items():
        lines += ["", f"## {venue}", "", f"*{place}.*", "", _text(text)]
    return "\n".join([*lines, ""])


def _risk(risk: Json) -> str:
    quote = f" “{_text(risk['quote'])}”" if risk["quote"] else ""
    return f"- {_text(risk['message'])}.{quote}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    cells = [header, ["---"] * len(header), *([_text(cell) for cell in row] for row in rows)]
    return [f"| {' | '.join(row)} |" for row in cells]


def _text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", " ".join(text.split()))
