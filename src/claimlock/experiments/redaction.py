"""Keeps secrets out of records and logs. Each gives way to `[secret:NAME]`."""

import contextlib
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from claimlock.experiments.job import Job

MARK = re.compile(r"\[secret:(\w+)\]")
SHORTEST = 4

# The last word decides: API_KEY and hf-token are secret, max_tokens and TOKEN_FILE are not.
_NAME = (
    r"(?:(?<![a-z])(?:pass|auth|pat|dsn|cookie)|passw(?:or)?d|passphrase|(?<!\[)secret|credentials?"
    r"|authorization|(?<![be]os.)(?<!pad.)(?<!unk.)(?<!per.)token"
    r"|(?:api|access|secret|private|auth|licen[cs]e|client|app|account|signing).?key)"
)
_SECRET_NAME = re.compile(rf"{_NAME}$", re.IGNORECASE)
_SECRET_VARIABLE = re.compile(rf"(?:{_NAME}|(?<![a-z])key|_pwd?)(?:_|\d*$)", re.IGNORECASE)
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])(?=.*[A-Za-z\d]{16})[\w+=-][\w+=.-]{19,}")
_SHAPES = re.compile(
    r"(?:\b(?:Bearer|Basic) +)(?P<header>(?=[A-Za-z]*[\d_.=-]|\w{20})[\w.~+/=-]{8,})"
    r"|://[^\s/:@]*:(?P<url>[^\s/]+)@"
    r"|\b(?P<key>(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza)[\w-]{16,}"
    r"|hf_[A-Za-z\d]{20,}|A[KS]IA[A-Z\d]{16}|(?<!-)eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"
    rf"|(?i:{_NAME}[\"']?[ \t]*[=:][ \t]*[\"']?|--(?:\w[\w-]{{0,30}})?{_NAME} +[\"']?)"
    r"(?!Bearer |Basic |\[secret:|\$|None\b|null\b|-?\d*\.\d+\b)(?P<value>[^\s\"',;&]{6,})"
)
# Every shape holds one of these, which are far quicker to look for in a long log.
_HINTS = re.compile(
    r"bearer|basic|://|sk-|k_live|gh._|pat|xox|aiza|hf_|a[ks]ia|eyj"
    r"|pass|auth|dsn|cookie|secret|credential|token|key"
)
_KEY_EDGE = re.compile(r"-----(BEGIN|END) [A-Z ]*PRIVATE KEY")


class Redactor:
    """It knows the secrets of one job: in its environment, its arguments and a `.env` file."""

    def __init__(self, root: Path, job: Job) -> None:
        self._names: dict[str, str] = {}
        for name, value in (*_in_environment(root, job), *_in_arguments(job)):
            for line in filter(lambda line: len(line) >= SHORTEST, value.strip().splitlines()):
                self._names.setdefault(line, re.sub(r"\W", "_", name.lstrip("-")).upper())
        longest_first = sorted(self._names, key=len, reverse=True)
        self._known = re.compile("|".join([MARK.pattern, *map(re.escape, longest_first)]))
        self._in_key = False

    def text(self, text: str) -> str:
        text = self._known.sub(
            lambda at: at[0] if at[1] else f"[secret:{self._names[at[0]]}]", text
        )
        return _SHAPES.sub(_hide, text) if _HINTS.search(text.lower()) else text

    def line(self, line: str) -> str:
        """The next line of output. A private key spans many."""
        edges = _KEY_EDGE.findall(line)
        hidden = self._in_key and re.fullmatch(r"[A-Za-z\d+/=]*\s*", line)
        self._in_key = edges[-1] == "BEGIN" if edges else bool(hidden)
        return "[secret:PRIVATE_KEY]\n" if edges or hidden else self.text(line)

    def values(self, values: Mapping[str, str]) -> dict[str, str]:
        return {name: self.text(str(value)) for name, value in values.items()}

    def job(self, job: Job) -> Job:
        return replace(
            job,
            command=tuple(map(self.text, job.command)),
            config=self.values(job.config),
            variables=self.values(job.variables),
        )


def _in_environment(root: Path, job: Job) -> Iterator[tuple[str, str]]:
    files = (pair for folder in (root, root / job.folder) for pair in _dotenv(folder))
    for name, value in (*os.environ.items(), *job.variables.items(), *files):
        if (_SECRET_VARIABLE.search(name) and not _is_setting(value)) or _RANDOM.fullmatch(value):
            yield name, value
        for match in _SHAPES.finditer(value):
            if match["url"]:
                yield f"{name}_PASSWORD", match["url"]


def _in_arguments(job: Job) -> Iterator[tuple[str, str]]:
    words = list(job.command)
    for word in job.command:
        with contextlib.suppress(ValueError):
            words += shlex.split(word) if " " in word else []  # as after `sh -c`
    pairs = [(flag, value) for flag, value in pairwise(words) if flag[:1] == "-" != value[:1]]
    pairs += [(name, value) for name, _, value in (word.partition("=") for word in words)]
    for name, value in (*pairs, *job.config.items()):
        if name in ("-u", "--user") and ":" in value:
            yield "PASSWORD", value.partition(":")[2]
        elif not re.fullmatch(r"[\w.-]+", name) or _is_setting(value) or value[:1] == "$":
            continue
        elif _SECRET_NAME.search(name) or (
            _SECRET_VARIABLE.search(name) and (name.isupper() or re.search(r"\d.*\d", value))
        ):
            yield name, value
    shaped = (_secret(match) for word in job.command for match in _SHAPES.finditer(word))
    yield from ((f"SECRET_{index}", value) for index, value in enumerate(shaped, 1))


def _secret(match: re.Match[str]) -> str:
    return match[match.lastgroup or 0]


def _hide(match: re.Match[str]) -> str:
    if MARK.search(_secret(match)):
        return match[0]
    start, end = (at - match.start() for at in match.span(match.lastgroup or 0))
    return f"{match[0][:start]}[secret:SECRET]{match[0][end:]}"


def _is_setting(value: str) -> bool:
    """A switch, a count or a path, which would be blanked wherever the log has the same word."""
    plain = re.fullmatch(r"(?i)true|false|none|null|\d{1,5}", value)
    return bool(plain) or (os.path.isabs(value) and os.path.exists(value))  # noqa: PTH110, PTH117


def _dotenv(folder: Path) -> Iterator[tuple[str, str]]:
    try:
        text = (folder / ".env").read_text("utf-8-sig", errors="replace")
    except OSError:
        return
    yield from re.findall(r"""(?m)^\s*(?:export )?(\w+) *= *["']?([^"'\s]+)""", text)
