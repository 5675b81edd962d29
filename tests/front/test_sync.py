import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claimlock.core.errors import InputError
from claimlock.operations.check import check
from claimlock.operations.sync import apply_sync, plan_sync

VALUE = 'at("results/x.json", "/z")'
ACCURACY = r"Our model reaches 89.4\% accuracy."


def synced(study, name, text, old, new):
    study.write(name, text)
    study.write("claimlock.toml", f'manuscript = "{name}"')
    study.write("results/x.json", f'{{"z": {old}}}')
    study.ok("bind", name, "--to", VALUE)
    study.write("results/x.json", f'{{"z": {new}}}')
    study.run("sync", "--yes")
    return (study.root / name).read_bytes()


@pytest.mark.parametrize(
    ("suffix", "before", "old", "new", "after"),
    [
        ("tex", "12{,}480", 12480, 1234567, "1{,}234{,}567"),
        ("tex", r"12\,480", 12480, 13001, r"13\,001"),
        ("tex", "12,480", 12480, 987, "987"),
        ("tex", r"$3.2\times10^{-4}$", 0.00032, 4.56e-12, r"$4.6\times10^{-12}$"),
        ("tex", r"$3.2 \cdot 10^4$", 32000, 0.051, r"$5.1 \cdot 10^{-2}$"),
        ("tex", r"\num{3.2e-4}", 0.00032, 0.0071, r"\num{7.1e-3}"),
        ("tex", r"\num{12480}", 12480, 130001, r"\num{130001}"),
        ("tex", r"\SI{28.5}{\milli\second}", 28.46, 131.04, r"\SI{131.0}{\milli\second}"),
        ("tex", r"\textbf{0.876}", 0.8764, 0.9, r"\textbf{0.900}"),
        ("tex", "$-0.217$", -0.217, 0.3, "$0.300$"),
        ("tex", "$-$0.217", -0.217, -0.3, "$-$0.300"),
        ("tex", "$-$0.217", -0.217, 0.3, "0.300"),
        ("tex", "$0.217$", 0.217, -0.3, "$-0.300$"),
        ("tex", "$+1.25$", 1.25, -0.5, "$-0.50$"),
        ("tex", "10$^{-1}$", 0.1, 1e-12, "10$^{-12}$"),
        ("tex", "$10^3$", 1000, 0.01, "$10^{-2}$"),
        ("md", "−0.217", -0.217, -1.5, "−1.500"),
        ("md", ".044", 0.044, 0.031, ".031"),
        ("md", "3.3 × 10⁻¹⁸", 3.3e-18, 2e-7, "2.0 × 10⁻⁷"),
        ("md", "3.2E-04", 0.00032, 0.0071, "7.1E-03"),
        ("typ", "$3.2 times 10^4$", 32000, 0.051, "$5.1 times 10^(-2)$"),
        ("typ", "$3.2 times 10^(-4)$", 0.00032, 4.5e-12, "$4.5 times 10^(-12)$"),
        ("md", "3.2 × 10<sup>-4</sup>", 0.00032, 4.5e-12, "4.5 × 10<sup>-12</sup>"),
        ("md", "3.2 × 10^-4^", 0.00032, 4.5e-12, "4.5 × 10^-12^"),
        ("md", "**twelve** ms", 12, 7, "**seven** ms"),
    ],
)
def test_a_numeral_keeps_its_notation(study, suffix, before, old, new, after):
    text = "The value came to {} in the end.\n"
    assert synced(study, f"a.{suffix}", text.format(before), old, new).decode() == text.format(
        after
    )
    assert study.rules() == []
    assert study.check()["numbers"][0]["status"] == "traced"


def test_a_macro_is_rewritten_at_its_definition(study):
    text = "\\newcommand{\\wait}{%s}\\begin{document}It took \\wait. So \\wait.\\end{document}"
    assert synced(study, "a.tex", text % "14.5", 14.5, 9.25).decode() == text % "9.3"


@pytest.mark.parametrize(
    ("mark", "codec"),
    [
        ("", "utf-8"),
        ("\ufeff", "utf-8"),
        ("\ufeff", "utf-16-le"),
        ("\ufeff", "utf-16-be"),
        ("", "cp1252"),
    ],
)
def test_encoding_and_line_ends_are_kept(study, mark, codec):
    text = mark + "Le café était très chaud, à côté du réfrigérateur.\r\n\r\nIt took {} in all.\r\n"
    result = synced(study, "a.md", text.format("14.5").encode(codec), 14.5, 9.25)
    assert result == text.format("9.3").encode(codec)


FILLERS = st.sampled_from([" ", "\n", "\r\n", "\n\n", "\t ", " % was 14.5\n", r" \emph{né} ", "~"])
NOTATIONS = st.sampled_from(
    [
        lambda value: f"{value:.1f}",
        lambda value: f"${value:.3f}$",
        lambda value: f"{value * 1:,.0f}".replace(",", "{,}"),
        lambda value: rf"\num{{{value:.2f}}}",
        lambda value: r"${}\times10^{{{:d}}}$".format(
            f"{value:.2e}".split("e")[0], int(f"{value:e}".split("e")[1])
        ),
    ]
)
VALUES = st.integers(3001, 900_000).map(lambda whole: whole + 0.2113)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(FILLERS, NOTATIONS, VALUES, VALUES), min_size=1, max_size=4))
def test_sync_changes_nothing_but_the_numerals(study, parts):
    def paper(which):
        return "".join(
            f"It came to{gap}{write(values[which])} units.{gap}" for gap, write, *values in parts
        )

    def results(which):
        cells = ", ".join(f'"k{i}": {part[2 + which]}' for i, part in enumerate(parts))
        study.write("results/x.json", f"{{{cells}}}")

    (study.root / "claims.lock").unlink(missing_ok=True)
    study.write("paper/main.tex", paper(0))
    results(0)
    for i, number in enumerate(study.check()["numbers"]):
        place = "{file}:{line}:{column}".format(**number)
        study.ok("bind", place, "--to", f'at("results/x.json", "/k{i}")')
    results(1)
    study.ok("sync", "--yes")
    assert study.read("paper/main.tex") == paper(1)
    assert [number["reason"] for number in study.check()["numbers"]] == ["bound"] * len(parts)


@pytest.fixture
def mixed(study):
    study.paper(ACCURACY + "\nThe baseline reaches an F1 of 0.876.")
    study.ok("bind", "--traced")
    study.results("0.8937", "0.9011")
    return study


def test_nothing_is_written_without_consent(mixed, typed):
    before = mixed.files()
    assert mixed.run("sync") == 3
    assert mixed.run("sync", "--dry-run") == 1
    order = ["Bound in claims.lock", r"+ Our model reaches 90.1\%", "Not bound", "F1 of 0.813"]
    assert sorted(order, key=mixed.out.index) == order
    typed("")
    assert mixed.run("sync") == 3
    assert mixed.files() == before


def test_the_bound_numbers_can_be_taken_alone(mixed, typed):
    typed("b")
    mixed.run("sync")
    assert [n["text"] for n in mixed.check()["numbers"]] == ["90.1", "0.876"]
    assert "⟦90.1⟧" in mixed.read("claims.lock")
    mixed.ok("sync", "--yes")
    mixed.ok("check")


def test_a_file_that_changed_while_the_diff_was_shown_is_not_overwritten(mixed):
    report = check()
    mixed.edit("paper/main.tex", "Our model", "Our new model")
    before = mixed.files()
    with pytest.raises(InputError, match="has changed"):
        apply_sync(report, plan_sync(report).changes)
    assert mixed.files() == before


def test_a_file_among_the_results_is_never_edited(study):
    study.write("results/part.tex", ACCURACY.replace("89.4", "91.2"))
    study.paper(r"\input{../results/part}")
    before = study.files()
    assert study.run("sync", "--yes") == 1
    assert "never edits a result file" in study.out
    assert study.files() == before


@pytest.mark.parametrize(
    ("text", "old", "new", "said"),
    [
        ("The gain is real (p = 0.031).", 0.031, 0.21, "p crosses 0.05"),
        ("The slope is positive, at 0.42.", 0.42, -0.1, "the sign changes"),
    ],
)
def test_words_that_a_new_value_undermines_are_flagged(study, text, old, new, said):
    synced(study, "a.md", text, old, new)
    assert said in study.out


def test_a_comparison_that_no_longer_holds_is_flagged(study):
    study.paper("Our model has a higher accuracy than the baseline.")
    study.ok("sync", "--yes")
    study.results("0.8937", "0.7")
    assert study.run("sync", "--yes") == 1
    assert "Wording that may no longer hold" in study.out


def test_a_word_file_is_refused_with_the_list_of_changes(study):
    body = "<w:body><w:p><w:r><w:t>Our model reaches 91.2% accuracy.</w:t></w:r></w:p></w:body>"
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile("a.docx", "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{space}">{body}</w:document>')
    before = study.files()
    assert study.run("sync", "a.docx", "--yes") == 2
    assert "a.docx:1:19: 91.2, where the evidence says 89.4" in study.out
    assert study.files() == before
