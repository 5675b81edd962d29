import json
import subprocess
from pathlib import Path

import pypandoc
import pytest

from claimlock.core.errors import InputError
from claimlock.core.project import open_project
from claimlock.manuscript.read import read_paper
from claimlock.operations.review import stored_reviews
from claimlock.operations.review_page import review_page


@pytest.mark.parametrize("suffix", ["md", "tex", "typ", "docx", "pdf"])
def test_quotes_are_source_text_in_every_format(folder, suffix):
    wrong = folder.root / "wrong.md"
    wrong.write_text((folder.root / "paper.md").read_text().replace("89.4", "91.2"))
    name = f"other.{suffix}"
    made = "other.typ" if suffix == "pdf" else name
    subprocess.run([pypandoc.get_pandoc_path(), wrong, "-o", made], check=True)
    if suffix == "pdf":
        import typst

        typst.compile(made, output=name)
    before = sorted(folder.root.rglob("*"))
    document = folder.json("review", name, "--evidence", "summary.csv", "--model", "none")
    folder.says = {"framing": {"weaknesses": [folder.weakness("works for every kind of")]}}
    [by_model] = folder.review(name).weaknesses
    [found] = document["weaknesses"]
    source = read_paper(Path(name)).sources[0]
    assert (found["file"], found["kind"], document["scores"]) == (name, "execution", None)
    assert "91.2" in found["quote"]
    assert "89.4" in found["text"]
    assert found["quote"] in source.line_text(found["line"])
    assert by_model.quote in source.text
    assert by_model.quote.splitlines()[0] in source.line_text(by_model.line)
    assert sorted(folder.root.rglob("*")) == before


def test_an_assistant_reviews_outside_a_project_and_leaves_nothing(folder, least_answer, tmp_path):
    before, reply, tasks = sorted(folder.root.rglob("*")), tmp_path / "reply.json", 0
    while folder.run("review", "paper.md", "--model", "assistant", "--format", "json") == 3:
        reply.write_text(json.dumps(least_answer(json.loads(folder.out)["task"]["schema"])))
        assert folder.run("answer", reply) == 0
        tasks += 1
    assert (tasks, json.loads(folder.out)["scores"]["overall"]) == (6, 3)
    assert sorted(folder.root.rglob("*")) == before


def test_a_project_keeps_each_review_once(folder):
    (folder.root / "claimlock.toml").touch()
    project = open_project(folder.root)
    folder.says = {"impact": {"weaknesses": [folder.weakness()]}}
    folder.review(keep=False)
    assert stored_reviews(project) == []
    result = folder.review()
    folder.review()
    assert stored_reviews(project) == [result]
    assert len(folder.json("log")["entries"]) == 1
    [stored] = (folder.root / ".claimlock" / "reviews").iterdir()
    assert str(folder.root) not in stored.read_text()
    stored.write_text('{"format": 1, "weaknesses": 3}')
    with pytest.raises(InputError, match="damaged"):
        stored_reviews(project)


def test_a_models_text_stays_text_on_the_page(folder):
    folder.says = {"impact": {"weaknesses": [folder.weakness(problem="<script>go()</script>")]}}
    page = review_page(folder.review(), folder.root)
    assert "&lt;script&gt;go()" in page
    assert "<script" not in page


def test_bad_input_is_refused_before_any_task(folder):
    (folder.root / "empty.md").touch()
    assert "no text" in folder.json("review", "empty.md", code=2)["error"]["message"]
    asking = ("review", "paper.md", "--model", "assistant")
    assert "error" in folder.json(*asking, "--index", "nowhere", code=2)
    assert (
        "submission date" in folder.json(*asking, "--submitted", "May", code=2)["error"]["message"]
    )
