"""Search quality and scale.

Usage: python benchmarks/search.py recall DATA [ABSTRACTS]
       python benchmarks/search.py scale DATA [RECORDS]

DATA holds scifact-subset/, acl-abstracts/ and dblp-records/, which are not part of Claimlock.
`recall` needs the embeddings extra. `scale` kills its first build half-way, and needs POSIX.
"""

import gzip
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from claimlock.core.project import Project
from claimlock.literature.index import open_index
from claimlock.literature.search.scope import Scope, open_library
from claimlock.operations.index import build_index

QUERIES = 500


def read(path: Path) -> list[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def acl_papers(data: Path) -> list[dict]:
    return [each for each in read(data / "acl-abstracts/papers.jsonl.gz") if each["abstract"]]


def scifact(data: Path) -> tuple[dict[str, str], list[tuple[str, set[str]]]]:
    """A claim must find the abstracts that it cites."""
    corpus = read(data / "scifact-subset/corpus.jsonl")
    claims = read(data / "scifact-subset/claims_train.jsonl")
    abstracts = {str(each["doc_id"]): " ".join(each["abstract"]) for each in corpus}
    return abstracts, [(c["claim"], set(map(str, c["cited_doc_ids"]))) for c in claims]


def acl(data: Path, size: int) -> tuple[dict[str, str], list[tuple[str, set[str]]]]:
    """A title must find its abstract, which is indexed without it."""
    papers = random.Random(0).sample(acl_papers(data), size)
    abstracts = {each["id"]: each["abstract"] for each in papers}
    return abstracts, [(each["title"], {each["id"]}) for each in papers[:QUERIES]]


def recall(data: Path, work: Path, size: int = 3000) -> None:
    for name, (abstracts, queries) in {"scifact": scifact(data), "acl": acl(data, size)}.items():
        dump, started = work / f"{name}.jsonl", time.process_time()
        lines = (json.dumps({"id": key, "abstract": text}) for key, text in abstracts.items())
        dump.write_text("\n".join(lines))
        build_index(work / name, [dump], embeddings=True)
        spent = time.process_time() - started
        print(f"{name}: {len(queries)} queries, {len(abstracts)} abstracts ({spent:.0f} CPU s)")
        for method in ("bm25", "embeddings", "hybrid"):
            with open_library(Project(work), Scope([work / name], method=method)) as library:
                found = [[hit.record.id for hit in library.search([q])] for q, _ in queries]
            pairs = [(ids, wanted) for ids, (_, wanted) in zip(found, queries, strict=True)]
            at = {
                k: statistics.fmean(len(wanted & {*ids[:k]}) / len(wanted) for ids, wanted in pairs)
                for k in (1, 10)
            }
            print(f"  {method}: recall@10 {at[10]:.3f}, recall@1 {at[1]:.3f}", flush=True)


def generate(data: Path, dump: Path, size: int) -> list[str]:
    """Records with spliced titles and abstracts. It returns real titles to search for."""
    chance = random.Random(0)
    papers = acl_papers(data)
    records = [each for path in sorted(data.glob("dblp-records/*.gz")) for each in read(path)]
    titles = [each["title"].replace("{", "").replace("}", "").split() for each in records]
    sentences = [part for each in papers for part in each["abstract"].split(". ")]
    with dump.open("w", encoding="utf-8") as out:
        for number in range(size):
            first, second = chance.sample(titles, 2)
            record = chance.choice(records) | {
                "key": f"generated{number}",
                "doi": f"10.5555/{number}",
                "title": " ".join(first[: len(first) // 2 + 1] + second[len(second) // 2 :]),
                "abstract": ". ".join(chance.choices(sentences, k=6)),
            }
            out.write(json.dumps(record) + "\n")
    return [" ".join(title) for title in chance.sample(titles, 200)]


def scale(data: Path, work: Path, size: int = 1_000_000) -> None:
    dump, folder = work / "records.jsonl", work / "index"
    queries = generate(data, dump, size)
    command = [sys.executable, "-m", "claimlock", "index", "build", folder, dump]
    started = time.monotonic()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as first:
        for line in first.stderr:
            if int(line.split()[-2].replace(",", "")) >= size // 2:
                time.sleep(3)  # so that there is uncommitted work to lose
                first.kill()
    print(f"{dump.stat().st_size / 1e9:.1f} GB; killed with {len(open_index(folder)):,} committed")
    subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    stored = sum(path.stat().st_size for path in folder.rglob("*"))
    print(
        f"both builds: {time.monotonic() - started:.0f} s, {used.ru_utime + used.ru_stime:.0f} CPU"
        f" s, peak {used.ru_maxrss / 2**20:.2f} GiB; {stored / 1e9:.1f} GB on disk"
    )
    index = open_index(folder)
    assert len(index) == size
    assert all(len(index.by_doi(f"10.5555/{n}")) == 1 for n in range(0, size, 997))
    for until in ("", "2019"):
        with open_library(Project(work), Scope([folder], until=until)) as library:
            report(f"search until {until or 'now'}", lambda query: library.search([query]), queries)
    report("near title", index.by_title, queries)


def report(name: str, ask, queries: list[str]) -> None:
    wall, cpu = [], []
    for query in queries:
        started = time.perf_counter(), time.process_time()
        ask(query)
        wall.append(1000 * (time.perf_counter() - started[0]))
        cpu.append(1000 * (time.process_time() - started[1]))
    slow = statistics.quantiles(wall, n=20)[-1]
    print(
        f"{name}: median {statistics.median(wall):.0f} ms ({statistics.median(cpu):.0f} CPU ms),"
        f" 95th percentile {slow:.0f} ms"
    )


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in ("recall", "scale"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        measure = recall if sys.argv[1] == "recall" else scale
        measure(Path(sys.argv[2]), Path(scratch), *map(int, sys.argv[3:]))
