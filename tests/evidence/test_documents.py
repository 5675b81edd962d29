import json

import pytest

TABLE = {"model": ["a", "b"], "acc": [0.5, 0.001]}
RECORDS = [{"model": "a", "acc": 0.5}, {"model": "b", "acc": 0.001}]
ROWS = [["a", 0.5], ["b", 0.001]]
REPORT = """\
              precision    recall  f1-score   support

         cat       0.50      1.00      0.67         1
     big dog       0.00      0.25      0.10        14

    accuracy                           0.60        15
   macro avg       0.25      0.62      0.38        15
"""


def leaves(evidence):
    return {leaf.path: leaf.value for leaf in evidence.leaves}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.json", RECORDS),
        ("r.json", {"runs": RECORDS}),
        ("r.json", TABLE),
        ("r.json", [["model", "acc"], *ROWS]),
        ("r.json", {"0": RECORDS[0], "1": RECORDS[1]}),
        ("r.json", {"model": {"0": "a", "1": "b"}, "acc": {"0": 0.5, "1": 0.001}}),
        ("r.json", {"columns": ["model", "acc"], "index": [0, 1], "data": ROWS}),
        ("r.json", {"schema": {"fields": []}, "data": RECORDS}),
        ("r.json", [{"model": "a", "acc": "0.5"}, {"model": "b", "acc": "1e-3"}]),
        ("r.jsonl", "\n\n".join(map(json.dumps, RECORDS))),
        ("r.json", "".join(map(json.dumps, RECORDS))),
        ("r.yaml", "- {model: a, acc: .5}\n- model: b\n  acc: 1e-3\n"),
        ("r.yml", "model: a\nacc: 0.5\n---\nmodel: b\nacc: 0.001\n"),
        ("r.toml", '[[run]]\nmodel="a"\nacc=0.5\n[[run]]\nmodel="b"\nacc=1e-3\n'),
    ],
)
def test_records_become_a_table(name, content, read, plain):
    evidence = read({name: content if isinstance(content, str) else json.dumps(content)})
    assert ([plain(table) for table in evidence.tables], evidence.leaves) == ([TABLE], [])


def test_leaves(read):
    document = '{"model": "ours", "a": {"ci": [1, 2], "ok": true, "no": NaN, "t": "3 ± 1 ms"},'
    evidence = read({"r.json": document + '"run_id": 7, "day": "2024-01-02", "p": "<0.001"}'})
    assert leaves(evidence) == {
        ("a", "ci", 0): 1,
        ("a", "ci", 1): 2,
        ("a", "t"): 3,
        ("a", "t", "sd"): 1,
    }
    assert evidence.leaves[-1].unit == "ms"
    assert ("model", "ours") in evidence.leaves[0].context


def test_nested_records_keep_their_names(read, plain):
    evidence = read({"r.json": '[{"model": "a", "test": {"acc": 1}, "curve": [3, 4]}]'})
    assert plain(evidence.tables[0]) == {"model": ["a"], "test.acc": [1]}
    assert leaves(evidence) == {(0, "curve", 0): 3, (0, "curve", 1): 4}


def test_a_report_inside_a_string(read, plain):
    (table,) = read({"r.json": json.dumps({"m": {"report": REPORT}})}).tables
    assert table.part == "/m/report"
    assert plain(table) == {
        "row": ["cat", "big dog", "accuracy", "macro avg"],
        "precision": [0.5, 0, None, 0.25],
        "recall": [1, 0.25, None, 0.62],
        "f1-score": [0.67, 0.1, 0.6, 0.38],
        "support": [1, 14, 15, 15],
    }


def test_a_cut_off_last_line_costs_only_itself(read, plain):
    evidence = read({"r.jsonl": '{"a": 1}\n{"a": 2}\n{"a": '})
    assert plain(evidence.tables[0]) == {"a": [1, 2]}
    assert "line 3 is cut off" in evidence.not_checked[0].reason


def test_yaml_merges_and_constructs_nothing(read):
    text = "base: &b {lr: 0.1, n: 2}\nrun: !!python/object:lab.Run\n  <<: *b\n  n: 3\n"
    found = leaves(read({"r.yaml": text}))
    assert (found["run", "lr"], found["run", "n"]) == (0.1, 3)


BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))


@pytest.mark.parametrize(
    ("name", "text", "reason", "line"),
    [
        ("r.json", '{"a": 1,\n "b": }', "not valid JSON", 2),
        ("r.yaml", "a: 1\nb: [\n", "not valid YAML", 3),
        ("r.yaml", "a: &x [*x]", "names nothing", None),
        ("r.toml", "a = 1\nb = = 2\n", "not valid TOML", 2),
        ("r.json", "[" * 300 + "]" * 300, "deeper than the limit", None),
        ("r.json", "[" * 100_000, "deeper than the limit", None),
        ("r.yaml", "[" * 100_000, "nest", None),
        ("r.toml", "a = " + "[" * 100_000, "deeper than the limit", None),
        ("r.yaml", BOMB, "aliases expand past", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(name, text, reason, line, read):
    evidence = read({name: text})
    (refusal,) = evidence.not_checked
    assert reason in refusal.reason and line in (None, refusal.line)
    assert not evidence.leaves and not evidence.hashes
