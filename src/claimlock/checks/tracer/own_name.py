"""Finds the label of the paper's own method, which its prose calls "ours"."""

import re
from collections import Counter

from claimlock.checks.tracer.names import Names
from claimlock.manuscript.model import Paper

_NAME = r"([A-Z][\w+-]*(?: [A-Z][\w+-]*){0,2})"
_THING = r"(?:method|model|system|approach|algorithm|tool|framework|technique)"
_INTRODUCED = re.compile(
    rf"\b[Ww]e (?:\w+ )?(?:propose|present|introduce|call (?:it|this)) {_NAME}"
    rf"|\b(?:[Oo]ur|resulting|proposed|new) {_THING},? (?:called |named |\()?{_NAME}"
)
_MARKED = re.compile(r"(?i)(.+?) ?[(\[](?:ours|proposed|this (?:work|paper))[)\]]")


def learn_own_name(paper: Paper, names: Names) -> None:
    cells = (cell.text.plain for table in paper.tables for row in table.rows for cell in row)
    called = Counter(found[1] for text in cells if (found := _MARKED.fullmatch(text.strip())))
    if not called:
        matches = (_INTRODUCED.search(passage.text.plain) for passage in paper.passages)
        called.update(match[1] or match[2] for match in matches if match)
    if len(called) == 1:
        for name, strength in list(names.strengths(next(iter(called))).items()):
            if strength > 0.9 and name not in names.facts.measures:
                names.learn(name, "ours", 0.85)
