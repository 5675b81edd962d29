"""Makes a sample project by running the commands: `python make_sample.py format-2.zip`.

Run it when a stored format gains a version, and keep every earlier sample as it is. The study, its
people and the answers to its tasks are test data. It needs sh, ssh-keygen and a pseudo-terminal.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import zipfile
from contextlib import chdir
from pathlib import Path

FILES = {
    "claimlock.toml": """format = 1
venue = "notes"
owners = ["Marta Okafor"]

[literature]
index = "index"

[search]
propose = true

[revise]
exclude = ["index"]
""",
    "brief.md": """# Compost and wheat yield

## Background
Synthetic fertiliser is costly for small farms.

## Related work
- Compost and wheat yield on small farms

## Method
We grew wheat with each fertiliser.

## Limitations
The plots lie on one farm.

## Data availability
The data are at https://example.org/compost.
""",
    "plan.toml": """format = 1

[[experiment]]
name = "field"
command = "sh grow.sh {seed}"
results = "results/seed_{seed}.csv"
baselines = ["urea"]
metrics = ["yield"]
seeds = [1, 2, 3]

[[claim]]
name = "gain"
text = "Compost has a higher yield than urea."
method = "compost"
expect = "higher"
""",
    "grow.sh": 'printf "method,yield\\nurea,5.$(($1 * 13))\\ncompost,6.$(($1 * 17))\\n"'
    ' > "results/seed_$1.csv"\n',
    "library.bib": """@article{lind2011, author = {Emre Lind}, year = 2011,
  journal = {Field Trials}, title = {Compost and wheat yield on small farms}}
""",
    "extra/yield.toml": """format = 1
kind = "bar"
data = "results/seed_*.csv"
x = "method"
y = "yield"
summary = "mean"
""",
    "reviews.md": "# Reviewer 1\n\n## Weaknesses\n\n- One farm cannot show that it always helps.\n",
}
BOAST, MODEST = "Compost always helps.", "In our plots, compost helps."
POINT = {"points": ["p1"], "kind": "execution", "severity": "major", "closed_when": "It is hedged."}
WEAKNESS = {
    "quote": "The plots lie on one farm.",
    "problem": "No other site.",
    "closed_when": "Any.",
}
ANSWERS = {
    "review methodology": {"weaknesses": [WEAKNESS | {"severity": "major", "kind": "execution"}]},
    "revise sort": {"weaknesses": [POINT]},
    "revise verify": {"verdict": "true", "experiment": ""},
    "revise text": {"edits": [{"file": "paper/paper.md", "old": BOAST, "new": MODEST}]},
    "revise close": {"status": "resolved"},
}


def claimlock(line, *codes, typed=None):
    command = [sys.executable, "-m", "claimlock", *shlex.split(line)]
    if typed:
        keyboard, terminal = os.openpty()
        os.write(keyboard, typed.encode())
        done = subprocess.run(command, stdin=terminal, stdout=terminal)
    else:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode in (codes or [0]), f"{line}\n{done.stdout}{done.stderr}"
    return done


def least(schema):
    if "enum" in schema:
        return schema["enum"][:2][-1]
    if schema["type"] == "array":
        return [least(schema["items"])] * schema.get("minItems", 0)
    if schema["type"] == "object":
        return {name: least(each) for name, each in schema["properties"].items()}
    return {"string": "Some words.", "integer": 3}[schema["type"]]


def as_assistant(line):
    while (done := claimlock(f"{line} --model assistant", 0, 3)).returncode:
        task = json.loads(done.stdout)["task"]
        assert not task["problems"], task["problems"]
        reply = least(task["schema"]) | ANSWERS.get(task["name"], {})
        Path("../reply.json").write_text(json.dumps(reply))
        claimlock("answer ../reply.json")


def work():
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    key = "--key ../key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", "../key"])
    claimlock(f"signers add 'Marta Okafor' {key}", typed="y\n")
    claimlock("venue add notes generic --pages 6")
    claimlock("index build index library.bib")
    claimlock("experiment")
    claimlock("write --run-ahead")
    claimlock("refs verify --offline")
    claimlock("figure extra/yield.toml")

    paper, heading = Path("paper/paper.md"), "\n# Conclusion"
    added = f"\n{BOAST} Spreading took 14.5 hours. The spreader holds 310.5 kg.\n"
    paper.write_text(paper.read_text().replace(heading, added + heading))
    claimlock("claims")
    paper.write_text(paper.read_text().replace("took 14.5", "took about 14.5"))
    claimlock("bind --pattern '310.5' --exempt 'from the data sheet'")
    as_assistant("review")
    as_assistant("revise --reviews reviews.md --rounds 1")
    claimlock(f"revise --accept {key}")
    claimlock("claims")
    claimlock("baseline")

    claimlock(f"send-back G1 --reason 'Is the title final?' {key}")
    claimlock(f"accept unsupported-number --reason 'timed by hand' {key}")
    claimlock(f"accept points {key}")
    for what in ("bindings", "exemptions", *(f"G{number}" for number in range(1, 9))):
        claimlock(f"approve {what} {key}")
    claimlock(f"release {key}")
    claimlock("polish --model assistant", 3)  # leaves a task waiting


def main(target):
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "project"
        root.mkdir()
        os.environ["CLAIMLOCK_CACHE"] = f"{scratch}/cache"
        with chdir(root):
            work()
        with zipfile.ZipFile(target, "x", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
            for path in sorted(path for path in root.rglob("*") if path.is_file()):
                name, data = path.relative_to(root).as_posix(), path.read_bytes()
                if name == "index/claimlock-index.json":  # it notes where each file was read
                    data = data.replace(os.fsencode(root), b"/project")
                if not name.startswith((".claimlock/cache", "build/")) or "/release/" in name:
                    archive.writestr(name, data)


if __name__ == "__main__":
    main(sys.argv[1])
