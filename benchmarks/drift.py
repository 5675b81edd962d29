"""Measures the revision lock.

    python benchmarks/drift.py DATA [--half development|held-out] [--show]

DATA holds `bioscope/abstracts.xml` (Vincze et al. 2008) and `causal-language/dev.jsonl` (Yu, Li
and Wang 2019). Each is cut in two by a hash. The rewordings and drifts are model-written, and are
in tests/drift/cases.
"""

import argparse
import hashlib
import json
import re
from collections import Counter
from pathlib import Path

from defusedxml import ElementTree

from claimlock.checks.drift import compare_texts
from claimlock.checks.drift.compare import plain_sentences
from claimlock.checks.drift.reading import read
from claimlock.checks.drift.strength import causal_strength

CASES = Path(__file__).parent.parent / "tests" / "drift" / "cases"
LABELS = ("none", "direct", "conditional", "correlational")
# How an editor would state each cue's sentence flatly. Any other cue is deleted.
FLAT = (
    (r"(?:suggest|indicat|impl)\w*ing( that)?", r"showing\1"),
    (r"(?:suggest|indicat|impl|propos|postulat|hypothesi|speculat)\w*ed( that)?", r"showed\1"),
    (r"(?:suggests|indicates|implies)( that)?", r"shows\1"),
    (r"(?:suggest|indicate|imply|propose|hypothesi[sz]e|speculate|believe)( that)?", r"show\1"),
    (r"thought|believed|considered|suspected", "known"),
    (r"hypothesis|possibility|notion|idea|suggestion|speculation", "finding"),
    (r"whether|if", "that"),
    (r"(?:and/)?or", "and"),
    (r"un(known|clear)", r"\1"),
)


def in_half(name, half):
    return hashlib.sha256(name.encode()).digest()[0] % 2 == (half == "held-out")


def parts(element):
    """The text of a sentence in pieces, each with the id of the hedge that it spells, if any."""
    yield element.text or "", element.get("ref") if element.get("type") == "speculation" else None
    for child in element:
        yield from parts(child)
        yield child.tail or "", None


def flatten(cue):
    for pattern, plain in FLAT:
        if found := re.fullmatch(pattern, cue.lower()):
            return found.expand(plain)
    return ""


def hedge_removals(path, half):
    """For every annotated hedge: its sentence with the cue deleted, and with it stated flatly."""
    for document in ElementTree.parse(path).iter("Document"):
        if not in_half(document.findtext("DocID"), half):
            continue
        for sentence in document.iter("sentence"):
            pieces = list(parts(sentence))
            before = "".join(text for text, _ in pieces)
            for hedge in dict.fromkeys(ref for _, ref in pieces if ref):
                cue = " ".join(text for text, ref in pieces if ref == hedge).lower()
                for edit, put in (("deleted", lambda text: ""), ("stated flatly", flatten)):
                    after = "".join(put(text) if ref == hedge else text for text, ref in pieces)
                    yield edit, cue, before, after


def bioscope(data, half, show):
    total, caught, named = Counter(), Counter(), Counter()
    for edit, cue, before, after in hedge_removals(data / "bioscope" / "abstracts.xml", half):
        changes = compare_texts(before, after)
        total[edit] += 1
        caught[edit] += bool(changes)
        named[edit] += any(change.kind == "hedge" for change in changes)
        if show and not changes:
            print(f"  missed ({edit}) {cue!r}: {before}")
    for edit, count in total.items():
        print(
            f"BioScope, {half}, cue {edit}: caught {share(caught[edit], count)};"
            f" called a hedge {share(named[edit], count)}"
        )


def causal_language(data, half):
    lines = (data / "causal-language" / "dev.jsonl").read_text("utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if in_half(row["sentence"], half)]
    table = Counter(
        (
            LABELS[row["label"]],
            causal_strength(read([each.text for each in plain_sentences(row["sentence"])])),
        )
        for row in rows
    )
    given = {label: sum(table[label, other] for other in LABELS) for label in LABELS}
    said = {label: sum(table[other, label] for other in LABELS) for label in LABELS}
    agreed = sum(table[label, label] for label in LABELS)
    chance = sum(given[label] * said[label] for label in LABELS) / len(rows) ** 2
    kappa = (agreed / len(rows) - chance) / (1 - chance)
    f1 = {label: 2 * table[label, label] / (given[label] + said[label]) for label in LABELS}
    print(
        f"Causal language, {half}: agreement {share(agreed, len(rows))}, kappa {kappa:.2f},"
        f" macro-F1 {sum(f1.values()) / len(f1):.2f}"
    )
    for label in LABELS:
        print(f"  {label:14}F1 {f1[label]:.2f}  read as {[table[label, o] for o in LABELS]}")


def written(path, show):
    drifts = "drifts" in path.name
    lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    flagged = 0
    for line in lines:
        kind, _, pair = line.partition(": ") if drifts else ("", "", line)
        changes = compare_texts(*pair.split(" => "))
        flagged += bool(changes)
        if show and (kind not in {c.kind for c in changes} if drifts else changes):
            print(f"  {line}\n     {[(change.kind, change.message) for change in changes]}")
    print(f"{path.name} (model-written): flagged {share(flagged, len(lines))}")


def share(part, whole):
    return f"{part}/{whole} ({part / whole:.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--half", choices=("development", "held-out"), default="held-out")
    parser.add_argument("--show", action="store_true", help="print each error")
    options = parser.parse_args()
    for path in sorted(CASES.glob("*.txt")):
        if options.half == "held-out" or "held-out" not in path.name:
            written(path, options.show)
    if options.data:
        bioscope(options.data, options.half, options.show)
        causal_language(options.data, options.half)


if __name__ == "__main__":
    main()
