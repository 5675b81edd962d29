"""Traces authors' own paragraphs against the tables that they describe (numericNLG).

The data has no labels. A decimal that equals exactly one cell is taken as right, and is then
replaced by a wrong digit and by another cell's value. Every mismatch in the text as written is
counted, whether or not the author did err.

    python benchmarks/table_prose.py ../shared/data/numericnlg [--list]
"""

import argparse
import csv
import json
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from claimlock.checks.tracer.run import trace_paper
from claimlock.evidence.read import read_evidence
from claimlock.manuscript.read import read_paper

DECIMAL = re.compile(r"(?<![\w.])\d+\.\d+(?![\w]|\.\d)")


def write_table(table, path):
    with path.open("w", newline="", encoding="utf-8") as out:
        stubs = table["row_headers"][0]
        names = stubs[::2] if len(stubs) % 2 == 0 else [f"name {i}" for i in range(len(stubs))]
        rows = csv.writer(out)
        rows.writerow([*names, *(" ".join(header) for header in table["column_headers"])])
        for stub, cells in zip(table["row_headers"], table["contents"], strict=False):
            rows.writerow([*(stub[1::2] if len(stub) % 2 == 0 else stub), *cells])


def trace(text, root, evidence):
    (root / "paper.md").write_text(text, "utf-8")
    found = trace_paper(read_paper(root / "paper.md"), evidence)
    return {verdict.numeral.span.start: verdict for verdict in found.verdicts}, found.statements


def faults(written, cells, rng):
    digit = rng.choice([d for d in "123456789" if abs(int(d) - int(written[-1])) >= 3])
    yield written[:-1] + digit
    units = int(written.replace(".", ""))
    alike = [c for c in cells if len(c) == len(written) and c.index(".") == written.index(".")]
    if others := [cell for cell in alike if abs(int(cell.replace(".", "")) - units) >= 3]:
        yield rng.choice(others)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--list", action="store_true", help="print each miss")
    parser.add_argument("--half", type=int, choices=(0, 1), help="use every other table")
    args = parser.parse_args()
    tables = json.loads((args.folder / "table_val.json").read_text("utf-8"))
    texts = json.loads((args.folder / "table_desc_val.json").read_text("utf-8"))
    pairs = list(zip(tables, texts, strict=True))
    counts = Counter()

    def note(what, verdict):
        if args.list:
            numeral, source = verdict.numeral, verdict.candidates[:1]
            shown = f"{numeral.before}«{numeral.written}»{numeral.after[:50]}"
            print(f"{table['table_id_paper']} {what}: {shown} | {source and source[0].description}")

    for table, described in pairs if args.half is None else pairs[args.half :: 2]:
        rng = random.Random(table["table_id_paper"])
        text = "# Results\n\n" + re.sub(r"[*_$\\`\[\]]", " ", described["description"])
        cells = [c for row in table["contents"] for cell in row for c in DECIMAL.findall(cell)[:1]]
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            write_table(table, root / "table.csv")
            evidence = read_evidence([root / "table.csv"], root)
            verdicts, statements = trace(text, root, evidence)
            counts["statements decided"] += sum(s.holds is not None for s in statements)
            for statement in statements:
                if statement.holds is False:
                    counts["statements called false"] += 1
                    if args.list:
                        print(f"false: {statement.passage.text.plain} | {statement.description}")
            for verdict in verdicts.values():
                counts["numbers"] += 1
                if verdict.status == "mismatch":
                    counts["mismatches as written"] += 1
                    note("mismatch", verdict)
            for match in DECIMAL.finditer(text):
                if cells.count(match[0]) != 1 or match.start() not in verdicts:
                    continue
                counts["right"] += 1
                counts["right and traced"] += verdicts[match.start()].status == "traced"
                if verdicts[match.start()].status != "traced":
                    note(verdicts[match.start()].reason, verdicts[match.start()])
                for wrong in faults(match[0], cells, rng):
                    changed = text[: match.start()] + wrong + text[match.end() :]
                    verdict = trace(changed, root, evidence)[0][match.start()]
                    counts["planted"] += 1
                    counts["planted and pinpointed"] += verdict.expected == match[0]
                    if verdict.status in ("traced", "exempt"):
                        counts["planted and silent"] += 1
                        note(f"silent for {match[0]}", verdict)
    for name, count in sorted(counts.items()):
        print(f"{name:26} {count}")


if __name__ == "__main__":
    main()
