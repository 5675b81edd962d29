"""Agreement with the default-option test cases of statcheck (Michele Nuijten and contributors).

Usage: python benchmarks/statcheck.py FOLDER

FOLDER holds consistency_cases.jsonl and extraction_cases.jsonl, which are not part of Claimlock.
"""

import json
import sys
from pathlib import Path

from claimlock.checks.statistics import ReportedTest, find_tests
from claimlock.core.spans import Source
from claimlock.manuscript.text import Piece, Text


def tests_in(plain: str) -> list[ReportedTest]:
    piece = Piece(0, len(plain), Source(Path("case.md"), plain), 0, len(plain))
    return find_tests(Text(plain, (piece,)))


def default_cases(path: Path) -> list[dict]:
    cases = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [case for case in cases if not case["options"]]


def consistency(folder: Path) -> list[tuple[str, bool]]:
    results = []
    for case in default_cases(folder / "consistency_cases.jsonl"):
        verdicts = [
            test.decision_changes if case["field"] == "decision_error" else not test.consistent
            for test in tests_in(case["text"])
        ]
        results.append((case["text"], verdicts == [case["expected"]]))
    return results


def extraction(folder: Path) -> list[tuple[str, bool]]:
    """One result for each string. A case gives only a total, so its strings share a verdict."""
    results = []
    for case in default_cases(folder / "extraction_cases.jsonl"):
        agrees = sum(len(tests_in(text)) for text in case["texts"]) == case["expected_count"]
        results += [(text, agrees) for text in case["texts"]]
    return results


def main(folder: Path) -> int:
    lowest = 1.0
    for measure in (consistency, extraction):
        results = measure(folder)
        agreed = sum(agrees for _, agrees in results)
        lowest = min(lowest, agreed / len(results))
        print(f"{measure.__name__}: {agreed} of {len(results)} ({agreed / len(results):.1%})")
        for text in (text for text, agrees in results if not agrees):
            print(f"  differs: {text.strip()}")
    return int(lowest < 0.98)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
