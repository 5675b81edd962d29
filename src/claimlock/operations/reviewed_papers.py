"""Reads papers with their human reviews, in the layout of the F1000RD corpus."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from claimlock.agents.reviewer.judging import HumanReview
from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_source

_SCORES = {"reject": 0, "approve-with-reservations": 1, "approve": 2}
_ISSUES = ("Weakness", "Todo")


@dataclass(frozen=True)
class Reviewed:
    id: str
    text: str  # Markdown
    reviews: tuple[HumanReview, ...]

    @property
    def score(self) -> float:
        return fmean(each.score for each in self.reviews)

    @property
    def accepted(self) -> bool | None:
        """By most of its reviewers. None if they are evenly split."""
        share = fmean(each.favourable for each in self.reviews)
        return None if share == 0.5 else share > 0.5

    @property
    def issues(self) -> list[str]:
        return [issue for each in self.reviews for issue in each.issues]


def read_reviewed(data: Path) -> list[Reviewed]:
    """`data` is a JSONL file, or a folder of them."""
    papers = []
    for path in sorted(data.glob("[!.]*.jsonl")) if data.is_dir() else [data]:
        text = read_source(path, limits.DOCUMENT_BYTES).text
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
            try:
                papers += [_paper(json.loads(line))] if line.strip() else []
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                raise InputError(
                    f"this is no paper with reviews: {type(error).__name__}: {error}",
                    file=path,
                    line=number,
                    help="each line is a JSON object with paper_id, versions.v1.nodes and reviews",
                ) from error
    if not (papers := [each for each in papers if each.reviews]):
        raise InputError("found no paper with a review", file=data, help="name a JSONL file")
    return papers


def _paper(row: dict[str, Any]) -> Reviewed:
    text = "\n\n".join(_markdown(row["versions"]["v1"]["nodes"]))
    if not text.strip():
        raise ValueError("it has no text")
    return Reviewed(str(row["paper_id"]), text + "\n", tuple(map(_review, row["reviews"])))


def _review(row: dict[str, Any]) -> HumanReview:
    said = [(each.get("label"), " ".join(each["text"].split())) for each in row["sentences"]]
    score = _SCORES[row["recommendation"]]
    return HumanReview(
        " ".join(text for label, text in said if label != "Structure"),
        tuple(text for label, text in said if text and label in _ISSUES),
        score,
        score > _SCORES["reject"],
    )


def _markdown(nodes: list[dict[str, str]]) -> Iterator[str]:
    for node in nodes:
        kind, content = node["ntype"], node["content"]
        if kind == "article-title":
            yield f"---\ntitle: {json.dumps(_plain(content), ensure_ascii=False)}\n---"
        elif kind in ("title", "abstract"):
            yield f"# {_escaped(content)}"
        elif kind == "table-wrap":
            yield _escaped(re.sub(r"(?s)<table[ >].*</table>", " ", content))
            rows = re.findall(r"(?s)<tr[ >].*?</tr>", content)
            cells = [[*map(_escaped, re.findall(r"(?s)<t[dh][ >].*?</t[dh]>", r))] for r in rows]
            width = max(map(len, cells), default=0)
            cells.insert(1, ["---"] * width)
            yield "\n".join(f"| {' | '.join((r + [''] * width)[:width])} |" for r in cells if width)
        elif kind != "ref":
            yield _escaped(content)


def _plain(content: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?[a-z][\w:-]*(?:\s[^<>]*)?/?>", " ", content)).split())


def _escaped(content: str) -> str:
    return re.sub(r"[\\`*_\[\]<>#|$@~^]", r"\\\g<0>", _plain(content))
