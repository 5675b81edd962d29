"""The manual against the code: generated pages, the table of settings, links and commands."""

import ast
import importlib
import re
import runpy
import shlex
from functools import cache
from pathlib import Path

import pytest

import claimlock
from claimlock.cli.app import program
from claimlock.core.settings import KNOWN

ROOT = Path(__file__).resolve().parents[2]
SOURCE = Path(claimlock.__file__).parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


@cache
def trees():
    files = (path for path in SOURCE.rglob("*.py") if "examples" not in path.parts)
    return {path: ast.parse(path.read_bytes()) for path in files}


def calls(*names):
    for path, tree in trees().items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and node.args:
                name = getattr(node.func, "attr", "")
                if name in names:
                    yield path, name, node


def test_the_generated_pages_are_up_to_date():
    pages = runpy.run_path(ROOT / "docs/reference/generate.py")["pages"]()
    assert len(pages) == 3
    for path, text in pages.items():
        assert path.read_text(encoding="utf-8") == text, "run `python docs/reference/generate.py`"


# Calls that work out their key, with the keys that it can be.
COMPUTED = {
    "core/project.py": ["format"],
    "experiments/sandbox.py": ["sandbox.network", "sandbox.gpu"],
    "literature/services/settings.py": ["literature.urls"],
    "literature/search/scope.py": ["search.until"],
    "operations/inputs.py": ["manuscript", "evidence"],
    "operations/doctor/project.py": [],
}


def test_the_table_holds_just_the_settings_that_the_source_reads():
    read = {key for keys in COMPUTED.values() for key in keys}
    for path, _, call in calls("setting", "paths"):
        if isinstance(call.args[0], ast.Constant):
            read.add(call.args[0].value)
        else:
            assert path.relative_to(SOURCE).as_posix() in COMPUTED
    tables = {key.partition(".")[0] for key in KNOWN if "." in key}
    assert read - tables == set(KNOWN)


def test_the_table_has_the_types_and_defaults_that_the_source_uses():
    for path, _, call in calls("setting"):
        key = getattr(call.args[0], "value", None)
        if key not in KNOWN or key == "runs.workers":  # its default is the number of cores
            continue
        module = ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts)
        used = eval(ast.unparse(call.args[1]), vars(importlib.import_module(module)))
        assert (used, type(used)) == (KNOWN[key].default, type(KNOWN[key].default)), key


def test_each_variable_that_the_source_reads_is_on_the_page():
    page = (ROOT / "docs/reference/settings.md").read_text(encoding="utf-8")
    read = {
        call.args[0].value
        for _, name, call in calls("get", "getenv")
        if isinstance(call.args[0], ast.Constant)
        and (name == "getenv" or ast.unparse(call.func.value) == "os.environ")
    }
    assert "CLAIMLOCK_CACHE" in read
    assert [name for name in read - {"PATH"} if f"`{name}`" not in page] == []


def unfenced(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", unfenced(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`\n]*`", "", unfenced(page))
    for link in re.findall(r"(?<!\\)\[[^]]*\]\((?!https?:)([^)]+)\)", text):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_each_command_and_flag_that_a_page_or_a_message_names_exists():
    texts = {page: page.read_text(encoding="utf-8") for page in [*PAGES, *SOURCE.rglob("*.md")]}
    for path, tree in trees().items():
        strings = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
        texts[path] = "\n".join(each for each in strings if isinstance(each, str) and "`" in each)
    top, wrong, seen = program(), [], 0
    for path, text in texts.items():
        for line in re.findall(r"(?m)(?:^|`)claimlock (?:-C \S+ )?([a-z][^`#\n]*)", text):
            name, *words = re.split(r" -- | && | \| | > ", line)[0].split()
            command = top.commands.get(name)
            if words and words[0].islower() and hasattr(command, "commands"):
                command = command.commands.get(words[0], command if words[0][0] == "-" else None)
            options = getattr(command, "params", ())
            flags = {"--help", *(f for each in options for f in each.opts + each.secondary_opts)}
            named = re.findall(r"(?<![\w-])--[a-z][\w-]*", shlex.join(words))
            seen += 1
            if command is None or not flags.issuperset(named):
                wrong.append(f"{path.name}: claimlock {line}")
    assert seen > 100
    assert wrong == []
