"""Runs the examples of docs/api.md, and holds the code to what that page makes public."""

import inspect
import re
from operator import attrgetter
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
PAPER = (
    "---\ntitle: Pruning\n---\n\n# Results\n\nOur model reaches 91.2% accuracy.\nPruning helps.\n"
)
BIB = """@article{lind2011, author = {Emre Lind}, title = {Compost and wheat yield},
  journal = {Field Trials}, year = 2011}"""
FILES = {
    "paper/paper.md": PAPER,
    "old.md": PAPER.replace("helps", "may help"),
    "results/summary.csv": "model,acc\nbaseline,0.8412\nours,0.8937\n",
    "cut.json": '{"acc": ',
    "sources.bib": BIB,
    "compost/sources.bib": BIB,
    "compost/results/plots.csv": "treatment,yield\nurea,5.12\ncompost,5.64\n",
    "compost/brief.md": """# Compost and wheat yield
## Background
Synthetic fertiliser is costly [@lind2011].
## Method
We grew wheat with each treatment.
## Findings to report
- Yield of compost against urea
- Protein content of compost against urea
""",
}


def names(cell):
    return re.findall(r"`([\w.]+)`", cell)


def test_the_examples_print_what_the_page_says_and_all_that_it_names_is_there(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CLAIMLOCK_MODEL", raising=False)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    examples = re.findall(r"(?s)```python\n(.*?)```\n\n```text\n(.*?)```", PAGE)
    assert len(examples) == PAGE.count("```python") > 0
    known = {}
    for code, printed in examples:
        exec(code, known)
        assert capsys.readouterr() == (printed, "")

    results = {
        "check": known["report"],
        "drift": known["drift"](Path("old.md"), Path("paper/paper.md")),
        "refs": known["references"],
        "write": known["written"],
        "status": known["status"](known["project"]),
        "verify": known["verify"](Path("compost")),
    }
    functions = re.findall(r"(?m)^\| `(\w+)` \| `((\w+)\(.*\))` \| (.*) \|$", PAGE)
    assert [module for module, *_ in functions] == [*results]
    for module, signature, name, attributes in functions:
        exec(f"def stated{signature.removeprefix(name)}: ...", known)
        stated, real = (inspect.signature(known[each]).parameters for each in ("stated", name))
        assert [(p.kind, p.default) for p in stated.values()] == [
            (real[each].kind, real[each].default) for each in stated
        ]
        positional = [each for each, p in stated.items() if p.kind is not p.KEYWORD_ONLY]
        assert [*real][: len(positional)] == positional
        attrgetter(*names(attributes))(results[module])

    samples = {
        "numbers": results["check"].numbers[0],
        "findings": results["check"].findings[0],
        "not_checked": known["check"]([Path("old.md")], [Path("cut.json")]).not_checked[0],
        "changes": results["drift"].changes[0],
        "verdicts": results["refs"].verdicts["lind2011"],
        "gates": results["status"].gates[0],
    }
    for kind, sample in samples.items():
        (attributes,) = re.findall(rf"(?m)^\| `{kind}` \| (.*) \|$", PAGE)
        attrgetter(*names(attributes))(sample)
