"""Calls pandoc, and walks the syntax tree that it gives as JSON."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from claimlock.core.spans import Source, Span
from claimlock.typeset.process import BuildError, run

Node = dict[str, Any]
TEMPLATES = Path(__file__).parent / "templates"
SPACES = ("Space", "SoftBreak")


@dataclass
class Job:
    """One manuscript on its way to the page. A `lenient` job notes faults and goes on."""

    source: Source
    root: Path
    lenient: bool = False
    notes: list[str] = field(default_factory=list)

    def error(self, message: str, near: str, help: str) -> BuildError:
        """An error at the first place where the manuscript has the text `near`."""
        words = r"\s+".join(map(re.escape, near.split()))
        found = re.search(rf"{words}(?![\w-])", self.source.text) if words else None
        line = Span(self.source, *found.span()).line if found else None
        return BuildError(message, file=self.source.path, line=line, help=help)

    def fault(self, message: str, near: str, help: str) -> None:
        if not self.lenient:
            raise self.error(message, near, help)
        self.notes.append(message)

    def locate(self, name: str, suffixes: Sequence[str] = ("",), within: str = "") -> Path | None:
        """The file that the manuscript names, which may not lie outside the project."""
        for folder in (self.source.path.parent / within, self.root):
            for suffix in suffixes:
                path = folder / (name + suffix)
                if not path.resolve().is_relative_to(self.root.resolve()):
                    if folder is self.root:
                        break
                    message = f"`{name}` lies outside the project"
                    raise self.error(message, name, "copy it into the project")
                if path.is_file():
                    return path
        return None


def package_folder(name: str) -> Path:
    """Where an installed package is, without the cost of importing it."""
    spec = find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent


def pandoc(job: Job, text: str, *options: str) -> tuple[str, str]:
    """Output and warnings. In its sandbox pandoc reads only the files that `options` name."""
    program = package_folder("pypandoc") / "files" / "pandoc"
    command = [str(program), "+RTS", "-M2g", "-RTS", "--sandbox", "--eol=lf", *options]
    done = run(command, TEMPLATES, job.source.path, text=text)
    if done.returncode:
        lines = [int(line) for line in re.findall(r"line (\d+)", done.stderr)]
        in_yaml = "YAML" in done.stderr
        raise BuildError(
            "cannot read the manuscript: " + " ".join(done.stderr.split())[:300],
            file=job.source.path,
            line=(sum(lines[:2]) if in_yaml else lines[0]) if lines else None,
            help="put a value that holds a colon in quotes" if in_yaml else "correct the markup",
        )
    return done.stdout, done.stderr


def parse(job: Job, text: str, reader: str) -> Node:
    document: Node = json.loads(pandoc(job, text, "--from", reader, "--to=json")[0])
    return document


def node(kind: str, content: Any) -> Node:
    return {"t": kind, "c": content}


def raw(language: str, code: str) -> Node:
    return node("RawInline", [language, code])


def raw_block(language: str, code: str) -> Node:
    return node("RawBlock", [language, code])


def find(tree: Any, *kinds: str) -> Iterator[Node]:
    if isinstance(tree, dict):
        if tree.get("t") in kinds:
            yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for child in tree:
            yield from find(child, *kinds)


def rewrite_runs(tree: Any, change: Callable[[list[Node]], list[Node]]) -> Any:
    """Apply `change` to every list of sibling nodes, innermost first."""
    if isinstance(tree, dict):
        return {key: rewrite_runs(value, change) for key, value in tree.items()}
    if not isinstance(tree, list):
        return tree
    items = [rewrite_runs(item, change) for item in tree]
    is_run = items and all(isinstance(item, dict) and "t" in item for item in items)
    return change(items) if is_run else items


def rewrite(tree: Any, change: Callable[[Node], list[Node] | None]) -> Any:
    """Put what `change` returns in each node's place. None keeps the node."""

    def each(nodes: list[Node]) -> list[Node]:
        changed = [(old, change(old)) for old in nodes]
        return [kept for old, new in changed for kept in ([old] if new is None else new)]

    return rewrite_runs(tree, each)


def plain_text(tree: Any) -> str:
    pieces = []
    for leaf in find(tree, "Str", "MetaString", "Code", "Math", *SPACES):
        content = leaf.get("c", " ")
        pieces.append(content if isinstance(content, str) else content[1])
    return "".join(pieces)


def inlines_of(blocks: Sequence[Node]) -> list[Node]:
    """The text of a caption or cell, run together."""
    parts = [[{"t": "Space"}, *block["c"]] for block in find(list(blocks), "Plain", "Para")]
    return [inline for part in parts for inline in part][1:]
