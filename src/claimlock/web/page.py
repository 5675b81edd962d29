"""The one page, with its styles and scripts inside it."""

import base64
import hashlib
import json
from pathlib import Path

from claimlock.operations.desk import of_report
from claimlock.operations.report import Report
from claimlock.web.view import Json
from claimlock.web.view.whole import View

_STATIC = Path(__file__).parent / "static"


def page(data: Json | None = None) -> str:
    """Without `data` it holds nothing of the project, and asks the server that it came from.

    Its policy lets only its own script and styles run, and lets nothing load from elsewhere.
    """
    style, script = _joined("*.css"), _joined("*.js")
    policy = (
        f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)};"
        " base-uri 'none'; form-action 'none'" + "; connect-src 'self'" * (data is None)
    )
    stored = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    template = (_STATIC / "page.html").read_text(encoding="utf-8")
    return template.format(policy=policy, style=style, script=script, data=stored)


def report_html(report: Report) -> str:
    view = View(of_report(report))
    numbers = [view.number(at, context=False) for at in range(len(view.numbers))]
    citations = [view.citations.passages(at) for at in range(len(view.paper["cited"]))]
    shown: Json = view.json | {"code": {}}  # the file is made to be sent away
    return page({"view": shown, "paper": view.paper, "number": numbers, "citation": citations})


def _joined(pattern: str) -> str:
    """In ASCII, so that the page is the same through any console's encoding."""
    text = "".join(path.read_text(encoding="utf-8") for path in sorted(_STATIC.glob(pattern)))
    escape = "\\u{:04x}" if pattern.endswith("js") else "\\{:06x}"
    return "".join(each if each.isascii() else escape.format(ord(each)) for each in text)


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
