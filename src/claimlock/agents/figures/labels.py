"""Keeps measured values out of the words that a person or a model types into a figure."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from claimlock.checks.numerals import Numeral
from claimlock.checks.tracer.run import trace_paper
from claimlock.evidence.model import Evidence
from claimlock.manuscript.read import read_paper
from claimlock.typeset.text import escape_markdown, one_line

_RESULT = re.compile(
    r"(?i)±|\b[pr]\s*[=<>≤≥]|\b(?:acc|accura|precision|recall|f1\b|f-score|au[cr]|bleu|rouge|score"
    r"|error|loss\b|rmse|mse|mae|perplex|latenc|throughput|speed-?up|faster|slower|better|worse"
    r"|higher|lower|fewer|gain|improv|outperform|increase|reduc|correct\b|success|achiev|reach"
    r"|yield|sensitiv|specific|mortality|odds|hazard)(?!ount|ess|ept|umul|eler|ord)"
)
# What stands before and after a number that gives a size or a condition: 3×3, 80/20, 10-fold.
_SHAPES = (
    (r"\d ?[×x/:] ?$", ""),
    ("", r" ?[×x/:] ?\d"),
    ("", r"(?i)-[a-z]|D\b|(?:st|nd|rd|th)\b"),
    (r"^\(?$", r"[.)] \w"),
)
_CONDITIONS = (
    (r"\bper $", ""),
    ("@$", ""),
    (r"\bat $", r"\S* (?!(?:on|in|for|with|after|over|and|vs)\b)[^\W\d]"),
    ("", r"(?i)-(?:shot|way|class|day|year|fold (?:acc|cv|cross))"),
)


def measured_values(
    labels: Sequence[str], settings: Sequence[str] = ()
) -> Iterator[tuple[str, str]]:
    """Each label that holds a number which reads as a result, with that number.

    `settings` are phrases whose numbers the author chose. In a label that is worded as a result,
    the phrase must have words of its own to say what else the number is.
    """
    here = Path.cwd()
    for label in dict.fromkeys(filter(one_line, labels)):
        paper = read_paper(here / "label.md", root=here, text=escape_markdown(label))
        is_result = _RESULT.search(label)
        phrases = [
            phrase
            for phrase in settings
            if phrase in label
            and not _RESULT.search(phrase)
            and (not is_result or any(map(str.isalpha, phrase)))
        ]
        for verdict in trace_paper(paper, Evidence(here), {}).verdicts:
            numeral, whole = verdict.numeral, verdict.numeral.step == 1
            alone = rf"(?<![\d.]){re.escape(numeral.written)}(?!\.?\d)"
            if verdict.status == "exempt":
                allowed = whole or not is_result
            else:
                allowed = whole and not is_result and _fits(numeral, _SHAPES)
            declared = any(re.search(alone, phrase) for phrase in phrases)
            if not (allowed or declared or _fits(numeral, _CONDITIONS)):
                yield label, numeral.written
                break


def _fits(numeral: Numeral, forms: Sequence[tuple[str, str]]) -> bool:
    return any(re.search(a, numeral.before) and re.match(b, numeral.after) for a, b in forms)
