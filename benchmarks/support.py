"""How well advice on support agrees with people's labels, beside always giving the commonest.

Usage: python benchmarks/support.py DATA (--entailment NAME | --model M) [--sample N]

DATA holds scifact-subset/ (Wadden et al.) and citation-integrity/ (ScienceNLP-Lab), which are not
part of Claimlock. The adviser sees the passages that `claimlock support` would choose.
"""

import argparse
import json
import random
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from claimlock.agents.support import Adviser, entailment_adviser, model_adviser
from claimlock.checks.citing.ties import EXCERPTS
from claimlock.core.project import Project
from claimlock.literature.encoders import entailer
from claimlock.literature.search.passages import SourceText, best_excerpts
from claimlock.tasks import open_runner

SETS = ("scifact-subset/claims_train.jsonl", "citation-integrity/claims_dev.jsonl")
LABELS = {"SUPPORT": "supported", "REFUTE": "contradicted", "NEI": "not_found"}


def cases(path: Path) -> Iterator[tuple[str, SourceText, str, list[str]]]:
    """A claim, a source that it cites, the label, and the sentences that the label rests on."""
    with path.with_name("corpus.jsonl").open(encoding="utf-8") as lines:
        corpus = {each["doc_id"]: each["abstract"] for each in map(json.loads, lines)}
    with path.open(encoding="utf-8") as lines:
        claims = list(map(json.loads, lines))
    for claim in claims:
        text = re.sub(r" ?[\[(]?<\|\w*cit\|>[\])]?", "", claim["claim"])
        for cited in dict.fromkeys(claim["cited_doc_ids"]):
            evidence = claim["evidence"].get(str(cited), [])
            reasons = [corpus[cited][at] for each in evidence for at in each["sentences"]]
            label = LABELS[evidence[0]["label"] if evidence else "NEI"]
            yield text, SourceText("", " ".join(corpus[cited])), label, reasons


def scores(pairs: list[tuple[str, str]]) -> str:
    counts, f1 = Counter(pairs), {}
    for label in LABELS.values():
        involved = sum(pair.count(label) * n for pair, n in counts.items())
        f1[label] = 2 * counts[label, label] / (involved or 1)
    accuracy = sum(truth == said for truth, said in pairs) / len(pairs)
    each = ", ".join(f"{label} {value:.2f}" for label, value in f1.items())
    return f"accuracy {accuracy:.3f}, macro-F1 {sum(f1.values()) / 3:.3f} ({each})"


def measure(path: Path, advise: Adviser, sample: int | None) -> None:
    chosen, started = list(cases(path)), time.process_time()
    chosen = random.Random(0).sample(chosen, min(sample or len(chosen), len(chosen)))
    pairs, located = [], []
    for claim, source, label, reasons in chosen:
        best = best_excerpts(claim, source.excerpts, EXCERPTS)
        pairs.append((label, advise(claim, best).opinion))
        if reasons := [" ".join(each.split()) for each in reasons]:
            located.append([any(e.text in r or r in e.text for r in reasons) for e in best])
    commonest = Counter(label for label, _ in pairs).most_common(1)[0][0]
    print(f"{path.parent.name}: {len(pairs)} pairs, {time.process_time() - started:.0f} CPU s")
    print(f"  adviser: {scores(pairs)}")
    print(f"  always {commonest}: {scores([(label, commonest) for label, _ in pairs])}")
    print(f"  (label, advice): {dict(sorted(Counter(pairs).items()))}")
    if path.parent.name == "scifact-subset":  # the other set does not mark its sentences
        first, among = (sum(any(hits[:k]) for hits in located) for k in (1, EXCERPTS))
        print(f"  a labelled sentence is first in {first}, chosen in {among}, of {len(located)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sample", type=int)
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("--entailment")
    who.add_argument("--model")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        adviser = (
            entailment_adviser(given.entailment, entailer(given.entailment))
            if given.entailment
            else model_adviser(open_runner(Project(Path(scratch)), given.model))
        )
        for name in SETS:
            measure(given.data / name, adviser, given.sample)
