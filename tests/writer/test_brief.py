import pytest

from claimlock.agents.writer.brief import read_brief
from claimlock.core.errors import InputError

ASK, METHOD = "accuracy of each model", "We trained three models."


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "brief.md").write_bytes(text.encode(encoding))
    return read_brief(tmp_path / "brief.md")


@pytest.mark.parametrize(
    "text",
    [
        f"# Gates\n\n## Method\n{METHOD}\n\n## Findings to report\n- {ASK}\n",
        f"# Gates\r\n\r\n## 2. SETUP\r\n{METHOD}\r\n\r\n## What I want\r\n1. {ASK}\r\n",
        f"Title: Gates\nMethods: {METHOD}\nResults wanted: {ASK}\n",
        f"# Brief: Gates\n{METHOD}\n\nThe paper should report:\n\n* {ASK}\n",
        f"# Gates\n\n**Design:** {METHOD}\n\n**Key findings:**\n• {ASK}\n",
        f"\ufeff# Gates\n\nMethods\n\n{METHOD}\n\nFindings\n\n{ASK}\n",
    ],
)
def test_layouts_of_one_brief_read_alike(tmp_path, text):
    brief = read(tmp_path, text)
    assert (brief.said("title"), brief.said("method"), brief.said("ask")) == ("Gates", METHOD, ASK)


def test_prose_without_headings_is_sorted_by_what_it_says(tmp_path):
    text = "Frost harms vines. Does a cover help? We grew two rows. Report yield. Do not use TBDs."
    roles = [note.role for note in read(tmp_path, text).notes]
    assert roles == ["background", "question", "method", "ask", "instruction"]


def test_notes_know_their_lines_and_comments_are_ignored(tmp_path):
    brief = read(tmp_path, "<!-- a\nhint -->\n\n## Method\n\nWe weighed $a*b*c$.\n")
    assert [(note.text, note.line) for note in brief.notes] == [("We weighed $a*b*c$.", 6)]


@pytest.mark.parametrize("text", ["", "## Method\n\n<!-- fill in -->\n"])
def test_an_empty_brief_is_refused(tmp_path, text):
    with pytest.raises(InputError, match="says nothing"):
        read(tmp_path, text)
