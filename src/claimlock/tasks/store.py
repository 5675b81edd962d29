"""Keeps every raw reply under `.claimlock/answers`, one file for each task and answerer.

Verdicts are stored for the record only. Replies are judged again each time they are read.
"""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes, require_version, text_hash, write_atomic
from claimlock.core.project import STATE, Project
from claimlock.tasks.model import Answerer, Json, Task

FORMAT = 1
KEY_LENGTH = 24


@dataclass
class StoredReply:
    text: str
    cut_off: bool = False
    usage: Json = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    was_accepted: bool = False


@dataclass
class Record:
    """`request` is all that the key is a hash of."""

    key: str
    request: Json
    replies: list[StoredReply] = field(default_factory=list)


def answers_folder(project: Project) -> Path:
    return project.root / STATE / "answers"


def record_for(project: Project, task: Task, answerer: Answerer) -> Record:
    """What is stored for this task, or an empty record."""
    request = {
        "task": task.name,
        "instructions": task.instructions,
        "inputs": dict(task.inputs),
        "schema": task.schema,
        "max_tokens": task.max_tokens,
        "answerer": answerer.name,
        "parameters": dict(answerer.parameters),
        "sample": task.sample,
    }
    if task.images:
        request["images"] = [_image_name(image) for image in task.images]
    key = text_hash(json.dumps(request, sort_keys=True).replace("\\r\\n", "\\n"))[:KEY_LENGTH]
    stored = load(project, key)
    return Record(key, request, stored.replies if stored else [])


def save_images(project: Project, task: Task) -> None:
    """For an assistant, which opens them as files."""
    for image in task.images:
        write_atomic(image_file(project, _image_name(image)), image)


def image_file(project: Project, name: str) -> Path:
    return project.root / STATE / "cache" / "images" / Path(name).name


def _image_name(image: bytes) -> str:
    return f"{hashlib.sha256(image).hexdigest()[:KEY_LENGTH]}.png"


def load(project: Project, key: str) -> Record | None:
    path = answers_folder(project) / f"{key}.json"
    if not path.exists():
        return None
    stored = read_stored(path)
    try:
        replies = [StoredReply(**reply) for reply in stored["replies"]]
        if not all(isinstance(reply.text, str) for reply in replies):
            raise TypeError
        return Record(key, stored["request"], replies)
    except (KeyError, TypeError) as error:
        raise damaged(path) from error


def save(project: Project, record: Record) -> None:
    write_stored(answers_folder(project) / f"{record.key}.json", asdict(record))


def read_stored(path: Path) -> Json:
    try:
        stored = json.loads(read_bytes(path, limits.DOCUMENT_BYTES))
    except (ValueError, RecursionError) as error:
        raise damaged(path) from error
    if not isinstance(stored, dict):
        raise damaged(path)
    require_version(stored.get("format"), FORMAT, path)
    return stored


def write_stored(path: Path, content: Json) -> None:
    write_atomic(path, json.dumps({"format": FORMAT, **content}, indent=1) + "\n")


def damaged(path: Path) -> InputError:
    return InputError(
        "the stored task is damaged",
        file=path,
        help="restore it from git, or delete it to have the task asked again",
    )
