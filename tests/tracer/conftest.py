import json

import pytest

from claimlock.checks.registry import run_rules
from claimlock.checks.tracer.run import trace_paper
from claimlock.evidence.bindings import evaluate
from claimlock.evidence.read import read_evidence
from claimlock.manuscript.read import read_paper

SUMMARY = """model,acc,acc_sd,f1,latency_ms,n_test,p_vs_baseline,bias
baseline,0.8412,0.0061,0.8127,41.73,12480,,0.034
ours,0.8937,0.0043,0.8764,28.46,12480,0.00032,-0.217
ablated,0.8679,0.0058,0.8451,27.91,12480,0.0731,0.052
"""


class Checked:
    def __init__(self, paper, trace):
        self.verdicts = trace.verdicts
        self.rules = [finding.rule for finding in run_rules(paper, trace)]

    @property
    def summary(self):
        """As in `89.4 traced, 0.876 mismatch 0.813`."""
        parts = ([v.numeral.written, v.status, v.expected] for v in self.verdicts)
        return ", ".join(" ".join(filter(None, part)) for part in parts)

    def status(self, written):
        (verdict,) = [v for v in self.verdicts if v.numeral.written == written]
        return " ".join(filter(None, [verdict.status, verdict.expected]))


@pytest.fixture(scope="session")
def check(tmp_path_factory):
    """Checks a text against files, and that each binding offered gives the value claimed for it."""

    def run(text, files=None, *, suffix=".tex", aliases=None):
        root = tmp_path_factory.mktemp("paper")
        (root / "results").mkdir()
        for name, content in ({"summary.csv": SUMMARY} if files is None else files).items():
            path = root / "results" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        if suffix == ".tex" and "\\begin{document}" not in text:
            text = f"\\begin{{document}}\n\\section{{Results}}\n{text}\n\\end{{document}}\n"
        (root / f"paper{suffix}").write_text(text, "utf-8")
        paper, evidence = (
            read_paper(root / f"paper{suffix}"),
            read_evidence([root / "results"], root),
        )
        trace = trace_paper(paper, evidence, aliases or {})
        for candidate in (c for v in trace.verdicts for c in v.candidates if c.binding):
            assert evaluate(candidate.binding, evidence).value == pytest.approx(
                candidate.value, rel=1e-5
            )
        return Checked(paper, trace)

    return run
