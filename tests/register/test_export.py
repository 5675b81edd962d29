import csv
import io
import json
from dataclasses import replace
from typing import get_args

import jsonschema
import pytest

from claimlock.cli.app import main
from claimlock.gates.register import Ruling, model, save_claims
from claimlock.gates.register.export import register_csv, register_json, schema_text, summary
from claimlock.operations.claims import claims
from claimlock.tasks import Runner, scripted

SCHEMA = json.loads(schema_text())
PAPER = {
    "Results": "Our model reaches 89.4% accuracy. Training took 14.5 GPU-hours.",
    "Discussion": "The gain is due to the cache.",
}


def closed(schema):
    """The schema allows later fields; the code must not have any that it leaves out."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return inner | {"additionalProperties": False} if "required" in schema else inner


def test_the_schema_describes_exactly_what_is_printed(register, project):
    save_claims(project, register(**PAPER))
    found = register(**PAPER | {"Discussion": "The gain may be due to the cache."})
    found[0] = replace(found[0], advice=found[0].proposed)
    assert found[-1].history
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    jsonschema.validate(json.loads(json.dumps(register_json(found))), closed(SCHEMA))


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("type", model.ClaimType),
        ("taxonomy", model.Taxonomy),
        ("evidence_type", model.EvidenceType),
        ("approval_status", model.Approval),
        ("risk", model.Risk),
        ("problem_kind", model.ProblemKind),
    ],
)
def test_the_schema_lists_the_values_that_the_code_has(name, kind):
    assert SCHEMA["$defs"][name]["enum"] == list(get_args(kind))


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "＝1", "a;=1"]
)
def test_text_stays_text_in_a_spreadsheet(register, text):
    claim = replace(register(**PAPER)[0], text=text, section=text, approver=text)
    [row] = csv.DictReader(io.StringIO(register_csv([claim])))
    for column in ("text", "section", "approver"):
        assert row[column].rpartition(";")[2].startswith("'")


def test_ordinary_text_comes_back_from_csv_unchanged(register):
    claim = replace(register(**PAPER)[0], text='It "gains", 5 ± 1 - or so.')
    [row] = csv.DictReader(io.StringIO(register_csv([claim])))
    assert (row["text"], row["evidence_identifier"]) == (claim.text, "results/s.csv")


def test_coverage_grounding_and_agreement(register):
    first, _, last = register(**PAPER)
    rulings = [
        Ruling(first.id, first.hash, "approved", "Ana", "t"),
        Ruling(last.id, last.hash, "approved", "Ana", "t", taxonomy="assumption"),
    ]
    totals = summary(register(rulings, **PAPER))
    assert totals["coverage"] == {"count": 1, "of": 3}
    assert totals["grounding"] == {"count": 1, "of": 2}
    assert totals["agreement"]["rules"] == {
        "type": {"count": 2, "of": 2},
        "taxonomy": {"count": 1, "of": 2},
    }


def test_a_models_labels_are_advice_only(register, project):
    before = register(**PAPER)
    fact = {"type": "limitation", "taxonomy": "grounded_fact"}
    runner = Runner(project, scripted(lambda prompt: dict.fromkeys(prompt.task.inputs, fact)))
    claims(project=project, runner=runner)
    after = register(**PAPER)
    assert {claim.advice for claim in after} == {model.Labels(**fact)}
    assert [(c.type, c.taxonomy, c.problems, c.hash) for c in after] == [
        (c.type, c.taxonomy, c.problems, c.hash) for c in before
    ]


def test_the_command_saves_only_a_projects_own_register(register, project, capsys):
    register(**PAPER)
    lock = project.root / "claims.lock"
    assert main(["claims", "paper/main.md", "--format", "json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["claims"]) == 3
    assert not lock.exists()
    assert main(["claims"]) == 0
    assert "unmarked-inference" in capsys.readouterr().out
    saved = lock.read_bytes()
    assert main(["claims", "--format", "csv"]) == 0
    assert lock.read_bytes() == saved
