import re
from collections.abc import Iterator

from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper

_PLACEHOLDER = re.compile(
    r"""\[(?i:TBD|TBC|TODO|FIXME|placeholder|insert|citation\ needed|add\ (?:ref|cit)\w*)\b[^\]]*\]?
    |\[(?:CITE|REF|CITATION|\?+)\]
    |\b(?:TODO|FIXME|TBD)\b
    |(?<![\w.])(?:[Xx]{1,3}\.[Xx]{1,3}(?=\ ?%)|XX?\.XX?|0\.[Xx]{2,3})(?![\w]|\.\w)
    |\bX{2,3}(?=\ ?%)|(?<=[=±]\ )XXX?\b|(?<=\bby\ )XXX?(?=[.,;)]|\ points)
    |(?<![\w?])\?{2,}
    |(?i:\blorem\ ipsum\b)
    |\b(?:[A-Z]{4,}\ ){1,3}HERE\b
    |Error!\ (?:Reference\ source\ not\ found|Bookmark\ not\ defined)""",
    re.VERBOSE,
)
_HINT = re.compile(r"[\[?]|TBD|TODO|FIXME|[Xx][Xx.]|HERE|Error!|(?i:lorem)")
_HELP = "supply what is missing, or remove it"


@rule(severity="error")
def placeholder(paper: Paper, trace: Trace) -> Iterator[Finding]:
    r"""The text still holds a stand-in for something to come.

    Flagged: `[TBD: GPU hours]`, `TODO`, `XX.X%`, `Table ??`, `\todo{check}`.
    Not flagged: the same in a comment or in code; an abbreviation that the paper defines.
    """
    texts = [passage.text for passage in paper.passages if passage.kind != "code"]
    cells = (cell for table in paper.tables for row in table.rows for cell in row)
    texts += [cell.text for cell in dict.fromkeys(cells)]
    # "Tick-borne disease (TBD)" makes the letters a term.
    defined = set(paper.abbreviations) | {
        "TBD"
        for text in texts
        if "(TBD" in text.plain and re.search(r"(?i)\bt\w+[ -]b\w+[ -]d\w+ \(TBDs?\)", text.plain)
        if "to be de" not in text.plain.lower()
    }
    seen = set()
    for text in texts:
        for found in _PLACEHOLDER.finditer(text.plain) if _HINT.search(text.plain) else ():
            span = text.span(*found.span())
            from_marker = text.piece_at(found.start()).macro.lower() in ("todo", "fixme", "tbd")
            if found[0] not in defined and span not in seen and not from_marker:
                seen.add(span)
                yield Finding(span, f"a placeholder remains: {found[0]}", help=_HELP, weight=0.8)
    for todo in paper.todos:
        yield Finding(todo.span, f"a note to do remains: {todo.name}", help=_HELP, weight=0.8)
