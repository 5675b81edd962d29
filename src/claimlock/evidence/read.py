"""Reads the result files under the paths that the user named, each by its format."""

import gzip
import hashlib
import os
import re
import tempfile
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.files import decode, read_bytes, text_hash
from claimlock.core.findings import NotChecked
from claimlock.evidence import documents, latex, logs, streamed, trackers
from claimlock.evidence.delimited import read_delimited
from claimlock.evidence.folders import list_files
from claimlock.evidence.model import Contents, Evidence, NumberColumn
from claimlock.evidence.workbooks import read_workbook

STREAMED_BYTES = 16 * limits.MIB  # a delimited file larger than this goes through DuckDB

_DELIMITED = (".csv", ".tsv", ".tab", ".psv")
_LOGS = (".txt", ".log", ".out", ".dat", ".rout", ".lst")
_TEXT: dict[str, Callable[[str, Path, Contents], None]] = {
    **dict.fromkeys(_DELIMITED, read_delimited),
    **dict.fromkeys(_LOGS, logs.read_text),
    **dict.fromkeys((".jsonl", ".ndjson"), documents.read_json_lines),
    **dict.fromkeys((".yaml", ".yml"), documents.read_yaml),
    ".json": documents.read_json,
    ".toml": documents.read_toml,
    ".tex": latex.read_latex,
}
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_PARQUET = (".parquet", ".pq")
_UNREAD = (
    ".npy .npz .pkl .pickle .h5 .hdf5 .nc .mat .rds .rdata .rda .sav .dta .sas7bdat .feather"
    " .arrow .db .sqlite .duckdb .xlsb .numbers .wandb .tfevents"
    " .smcl .ster .spv .rtf .doc .html .htm"
).split()
_REMEDIES = {
    ".smcl": "convert it in Stata with `translate NAME.smcl NAME.log`",
    ".wandb": "export the runs as CSV; an offline run keeps its values nowhere else",
}
_DECIMAL = re.compile(r"(?<![\w.:/=<>-])-?\d*\.\d+(?![\w/-]|\.\d)")
_FEWEST_PLAIN_NUMBERS = 3
_MOST_DOUBTS = 5
# Byte order marks that joining files left inside, terminal colours, and the fences of pasted text.
_DEBRIS = re.compile(r"\ufeff|\x1b\[[\d;?]*[A-Za-z]|```\w*(?=[\r\n]|$)")


def read_evidence(paths: Sequence[Path], root: Path) -> Evidence:
    """Read every result file in `paths`, naming each relative to `root`.

    What cannot be read is listed in `not_checked`; only a path that does not exist is an error.
    """
    evidence = Evidence(root)
    files = list_files(paths, evidence.not_checked)
    experiments: dict[Path, dict[Path, list[Path]]] = {}
    unread: dict[str, list[Path]] = {}
    manuscripts = {path.parent for path in files if _is_manuscript(path)}
    dropped = trackers.mlflow_duplicates_and_deleted(files)
    for path, named in files.items():
        suffix = _suffix(path)
        if not named and not dropped.isdisjoint(path.parents):
            continue
        if not named and suffix == ".tex" and not manuscripts.isdisjoint(path.parents):
            continue  # a paper's own tables would vouch for themselves
        if run := trackers.mlflow_run(path):
            experiments.setdefault(run.parent, {}).setdefault(run, []).append(path)
        elif path.name == "meta.yaml" and "mlruns" in path.parts:
            continue  # an experiment's dates and state
        elif suffix in _UNREAD:
            unread.setdefault(suffix, []).append(path)
        elif named or suffix in (*_TEXT, *_WORKBOOKS, *_PARQUET):
            _add(evidence, path, partial(_read_file, path, files))
    for folder, runs in experiments.items():
        _add(evidence, folder, partial(_read_experiment, folder, runs))
    for suffix, (first, *others) in unread.items():
        more = f" (this and {len(others)} more)" if others else ""
        reason = f"{suffix} files are not read{more}"
        remedy = _REMEDIES.get(suffix, "export the results as CSV or JSON")
        evidence.not_checked.append(NotChecked(first, reason, remedy))
    return evidence


def _is_manuscript(path: Path) -> bool:
    if path.suffix.lower() != ".tex" or not path.is_file():
        return False
    try:
        return latex.is_document(_text(read_bytes(path, limits.DOCUMENT_BYTES), path))
    except InputError:
        return False  # reading it as evidence gives the reason


def _suffix(path: Path) -> str:
    name = path.name.lower()
    return ".tfevents" if ".tfevents." in name else Path(name.removesuffix(".gz")).suffix


def _add(evidence: Evidence, path: Path, read: Callable[[Contents], str]) -> None:
    """Run one reader, which gives the hash of what it read. A failed one leaves no values."""
    try:
        found = Contents(Path(os.path.relpath(path, evidence.root)).as_posix())
    except ValueError:  # on another Windows drive
        found = Contents(path.as_posix())
    try:
        evidence.hashes[found.file] = read(found)
    except InputError as error:
        where = error.file if path.is_dir() and error.file else path
        evidence.not_checked.append(NotChecked(where, error.message, error.help, error.line))
        return
    except (OSError, EOFError, zlib.error) as error:
        reason = f"cannot read the file: {getattr(error, 'strerror', None) or error}"
        evidence.not_checked.append(NotChecked(path, reason, "check it and its permissions"))
        return
    evidence.tables += found.tables
    evidence.leaves += found.leaves
    doubts = found.doubts[:_MOST_DOUBTS]
    if more := len(found.doubts) - len(doubts):
        doubts.append((f"{more} more parts of the file were not read", doubts[-1][1]))
    evidence.not_checked += [NotChecked(path, *doubt) for doubt in doubts]


def _read_file(path: Path, files: dict[Path, bool], found: Contents) -> str:
    if not path.is_file():
        raise InputError("this is not a regular file", file=path, help="save the results in one")
    suffix = _suffix(path)
    limit = limits.TABLE_BYTES if suffix in (*_DELIMITED, *_PARQUET) else limits.DOCUMENT_BYTES
    if path.suffix.lower() == ".gz":
        with tempfile.TemporaryDirectory(prefix="claimlock-") as folder:
            return _read_file(_unpack(path, Path(folder), limit), files, found)
    size = path.stat().st_size
    if size > limit:
        raise _too_large(path, limit)
    if suffix in _PARQUET or (suffix in _DELIMITED and size > STREAMED_BYTES):
        (streamed.read_parquet if suffix in _PARQUET else streamed.read_large)(path, found)
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    data = read_bytes(path, limit)
    if data.startswith(b"version https://git-lfs"):
        raise InputError("this is only a Git LFS pointer", file=path, help="run `git lfs pull`")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        read_workbook(data, path, found)
        return hashlib.sha256(data).hexdigest()
    text = _text(data, path)
    if suffix == ".tex" and latex.is_document(text):
        remedy = "save its tables without the preamble, or as CSV"
        raise InputError("a whole LaTeX document is not read as results", file=path, help=remedy)
    config = path.with_name("config.yaml")
    if path.name == "wandb-summary.json":
        settings = _text(read_bytes(config, limit), config) if config in files else ""
        trackers.read_wandb_summary(text, settings, path, found)
    elif path == config and trackers.is_wandb_run(path.parent):
        trackers.read_wandb_config(text, path, found)
    else:
        _TEXT.get(suffix, logs.read_text)(text, path, found)
    has_values = found.leaves or found.doubts or any(table.rows for table in found.tables)
    if not has_values and (
        files.get(path)
        or suffix in (*_DELIMITED, *_WORKBOOKS)
        or (not text.strip() and suffix not in _LOGS)
    ):
        raise InputError("no results were found in the file", file=path, help="check its content")
    if _holds_unread_numbers(text, path, found):
        reason = "the file holds numbers, but their layout was not understood"
        found.doubts.append((reason, "export the results as CSV or JSON"))
    return text_hash(text)


def _holds_unread_numbers(text: str, path: Path, found: Contents) -> bool:
    columns = (column for table in found.tables for column in table.columns)
    if found.leaves or found.doubts or any(isinstance(each, NumberColumn) for each in columns):
        return False
    if trackers.is_wandb_run(path.parent):
        return False  # its bookkeeping is left out on purpose
    return (
        len(list(islice(_DECIMAL.finditer(text), _FEWEST_PLAIN_NUMBERS))) == _FEWEST_PLAIN_NUMBERS
    )


def _text(data: bytes, path: Path) -> str:
    text = decode(data, path).text
    if "\0" in text:
        raise InputError("this is not a text file", file=path, help="save it as UTF-8 text")
    return _DEBRIS.sub("", text)


def _too_large(path: Path, limit: int) -> LimitError:
    return LimitError(
        f"the file holds more than the limit of {limit // limits.MIB} MiB",
        file=path,
        help="split it, or leave it out",
    )


def _unpack(path: Path, folder: Path, limit: int) -> Path:
    target = folder / f"unpacked{_suffix(path).replace('.gz', '')}"
    limit = min(limit, limits.ARCHIVE_BYTES)
    with gzip.open(path) as packed, target.open("wb") as out:
        while chunk := packed.read(limits.MIB):
            if out.tell() + len(chunk) > limit:
                raise _too_large(path, limit)
            out.write(chunk)
    return target


def _read_experiment(folder: Path, runs: dict[Path, list[Path]], found: Contents) -> str:
    digest = hashlib.sha256()

    def load(path: Path) -> str:
        text = _text(read_bytes(path, limits.DOCUMENT_BYTES), path)
        digest.update(f"{path.relative_to(folder).as_posix()} {text_hash(text)}\n".encode())
        return text

    trackers.read_mlflow(runs, load, folder, found)
    return digest.hexdigest()
