"""Measures `refs verify`, offline, on HALLMARK against DBLP's records.

    python benchmarks/references.py ../shared/data [--index DIR] [--misses]

The entries are split in two by a hash of their keys: the rules were developed on the first half.
A second measure needs no labels. Real records are verified against an index from which each has
been taken out, so that every accusation is a false one.
"""

import argparse
import gzip
import hashlib
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from claimlock.literature.compare.fields import cited
from claimlock.literature.compare.judge import judge
from claimlock.literature.entries import entry_text
from claimlock.literature.index import build_index, open_index
from claimlock.literature.lookup import Sources
from claimlock.literature.model import Entry
from claimlock.literature.verdicts import Dossier

ACCUSED = ("miscited", "not_found", "retracted")
LEFT_OUT = 3000


def verify(rows, index, folder):
    """Through the command, which sees each entry's type and fields and nothing else."""
    path = folder / "entries.bib"
    texts = (entry_text(f"e{n}", r["bibtex_type"], r["fields"]) for n, r in enumerate(rows))
    path.write_text("\n".join(texts), encoding="utf-8")
    command = [sys.executable, "-m", "claimlock", "refs", "verify", path, "--index", index]
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    run = subprocess.run([*command, "--offline", "--format", "json"], capture_output=True)
    after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - start
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{len(rows):,} entries: {wall:.1f} s, {cpu:.1f} s of CPU, load {os.getloadavg()[0]:.1f}")
    verdicts = {each["key"]: each for each in json.loads(run.stdout)["references"]}
    return [verdicts.get(f"e{n}", {"status": "unread"}) for n in range(len(rows))]


def report(name, pairs):
    def share(label, *statuses):
        found = [verdict["status"] for row, verdict in pairs if row["label"] == label]
        hits = sum(status in statuses for status in found)
        return f"{hits}/{len(found)} = {hits / len(found):.1%}"

    print(f"{name}:")
    print(f"  hallucinated, verified  {share('HALLUCINATED', 'verified')}  (at most 1%)")
    print(f"  hallucinated, miscited  {share('HALLUCINATED', 'miscited')}  (at least 50%)")
    print(f"  valid, verified         {share('VALID', 'verified')}  (at least 65%)")
    print(f"  valid, accused          {share('VALID', *ACCUSED)}  (at most 2%)")


def show_misses(pairs):
    undecided = Counter()
    for row, verdict in pairs:
        kind = row.get("hallucination_type") or "valid"
        if verdict["status"] in (ACCUSED if row["label"] == "VALID" else ("verified",)):
            why = [each["message"] for each in verdict["problems"]] or row["explanation"]
            print(row["bibtex_key"], kind, verdict["status"], why)
        elif verdict["status"] == "not_checked":
            undecided[kind, "undecided" if verdict["record"] else "no record"] += 1
    for (kind, cause), number in sorted(undecided.items()):
        print(f"not checked, {kind}, {cause}: {number}")


def leave_one_out(files, index, misses):
    lines = []
    for path in files:
        with gzip.open(path) as records:
            lines += records
    sources, accused = Sources([open_index(index)]), 0
    for fields in map(json.loads, random.Random(0).sample(lines, LEFT_OUT)):
        key = fields["key"]
        work = cited(Entry(key, fields["type"], Path(), 1, fields))
        others = [record for record in sources.in_index(work.title, work.ids) if record.id != key]
        verdict = judge(key, work, Dossier(tuple(others)))
        accused += verdict.status in ACCUSED
        if misses and verdict.status in ACCUSED:
            print(key, work.title, [*map(str, verdict.problems)])
    print(f"real works absent from the index, accused: {accused}/{LEFT_OUT}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--index", type=Path, help="an index of the records, if one is built")
    parser.add_argument("--misses", action="store_true", help="list the wrong verdicts")
    options = parser.parse_args()
    files = sorted((options.data / "dblp-records").glob("*.jsonl.gz"))
    with (options.data / "hallmark" / "dev_public.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    with tempfile.TemporaryDirectory() as scratch:
        index = options.index or Path(scratch) / "index"
        if not options.index:
            build_index(index, files)
        pairs = list(zip(rows, verify(rows, index, Path(scratch)), strict=True))
        halves = [[], []]
        for pair in pairs:
            halves[hashlib.sha256(pair[0]["bibtex_key"].encode()).digest()[0] % 2].append(pair)
        for name, part in (("first half", halves[0]), ("second half", halves[1]), ("all", pairs)):
            report(name, part)
        if options.misses:
            show_misses(pairs)
        leave_one_out(files, index, options.misses)


if __name__ == "__main__":
    main()
