import json
from pathlib import Path

import pytest

from claimlock.agents.reviser.guidance import from_venue
from claimlock.agents.reviser.venue import points_of, read_reviews
from claimlock.core.errors import InputError
from claimlock.typeset import build_pdf

BASELINE = (
    "The obvious baseline is missing, and the reader cannot tell how large the gain is without it,"
    " café or not."
)
SEEDS = "All results come from a single seed."
PASTED = f"""Reviewer #1:
Summary: The paper prunes parsers.
Weaknesses:
1. {BASELINE[:54]}
   {BASELINE[55:]}
2) {SEEDS}
Rating: 3

Official Review of Submission12 by Reviewer xK3f
As Reviewer 1 says, more is needed.
"""


def read(text, name="reviews.txt"):
    reviews = read_reviews(Path(name), text if isinstance(text, bytes) else text.encode())
    return [(r.name, r.rating, [p.text for p in points_of(r) if p.asks]) for r in reviews]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_pasted_text(encoding, newline):
    assert read(PASTED.replace("\n", newline).encode(encoding)) == [
        ("Reviewer #1", "3", [BASELINE, SEEDS]),
        ("Reviewer xK3f", "", []),
    ]


def test_a_short_point_counts_and_a_shrug_does_not():
    text = "## Weaknesses\n**1.** No code.\n**2.** 缺少基线\n\n## Questions\nSee above."
    assert read(text) == [("Reviewer", "", ["No code.", "缺少基线"])]


def test_markdown_and_its_pdf_give_the_same_points(tmp_path):
    source = tmp_path / "reviews.md"
    source.write_text(f"# Reviewer 1\n\n**Weaknesses**\n\n- {BASELINE}\n- {SEEDS}\n", "utf-8")
    pdf = build_pdf(source, tmp_path / "reviews.pdf", root=tmp_path, draft=False).pdf
    assert read(source.read_bytes()) == [("Reviewer 1", "", [BASELINE, SEEDS])]
    assert read(pdf.read_bytes(), "reviews.pdf") == read(source.read_bytes())


def note(kind, version, id="r1", forum="f", **content):
    invitation = f"Venue/2024/Submission1/-/{kind}"
    found = {"id": id, "forum": forum, "signatures": ["Venue/2024/Submission1/Reviewer_aB3d"]}
    if version == 1:
        return found | {"invitation": invitation, "content": content}
    return found | {
        "invitations": [invitation],
        "content": {k: {"value": v} for k, v in content.items()},
    }


@pytest.mark.parametrize("version", [1, 2])
def test_an_openreview_export_gives_its_reviews_and_not_the_rebuttal(version):
    review = note("Official_Review", version, weaknesses=f"- {BASELINE}\n- {SEEDS}", rating=3)
    reply = note("Official_Comment", version, "c1", comment="We thank the reviewer very much.")
    paper = note("Submission", version, "f", abstract="We prune parsers, and it works.")
    for text in (
        json.dumps({"notes": [paper, review, reply]}),
        json.dumps([paper | {"details": {"replies": [review, reply], "directReplies": [review]}}]),
        "\n".join(map(json.dumps, [review, reply])),
    ):
        assert read(text) == [("Reviewer aB3d", "3", [BASELINE, SEEDS])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "no review"),
        ('{"notes": []}', "no review"),
        ('{"notes": [', "not valid JSON"),
        (json.dumps([note("Review", 2, id, id, review=SEEDS) for id in "ab"]), "several papers"),
        ("%PDF-1.4", "damaged"),
        ("<!DOCTYPE html><html><body>Sign in to go on</body></html>", "web page"),
        ("so many words " * 30_000, "more than"),
    ],
    ids=range(7),
)
def test_what_is_no_review_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_model_cannot_pass_over_a_listed_weakness(study):
    runner = study.runner({"revise sort": [{"weaknesses": []}]})
    concerns, aside = from_venue(read_reviews(Path("-"), PASTED.encode())[:1], runner)
    assert [each.text for each in concerns] == [BASELINE, SEEDS]
    assert aside == ["Reviewer #1: The paper prunes parsers."]


def test_real_reports_lose_no_sentence(shared_data):
    for line in (shared_data / "f1000rd/dev.jsonl").read_text(encoding="utf-8").splitlines()[:10]:
        for report in json.loads(line)["reviews"]:
            said = [" ".join(each["text"].split()) for each in report["sentences"]]
            reviews = read_reviews(Path("-"), "\n".join(said).encode())
            kept = " ".join(point.text for each in reviews for point in points_of(each))
            assert [each for each in said if len(each) > 60 and each[20:] not in kept] == []
