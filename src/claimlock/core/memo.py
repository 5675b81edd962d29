"""Remembers the results of pure steps between runs, so that a re-check works only on what changed.

A step's key must hold everything that its result depends on. Keys are kept as digests, so the
cache holds no text of the paper.
"""

import contextlib
import hashlib
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from claimlock.core.cache import user_cache
from claimlock.core.errors import ClaimlockError
from claimlock.core.files import write_atomic

T = TypeVar("T")

_KEPT_FILES = 40


def digest(*parts: object) -> bytes:
    """Of plain values. Sets must be sorted first."""
    return hashlib.blake2b(repr(parts).encode(errors="backslashreplace"), digest_size=16).digest()


@dataclass(frozen=True)
class Memo:
    earlier: dict[bytes, Any] = field(default_factory=dict)
    used: dict[bytes, Any] = field(default_factory=dict)
    scope: bytes = b""

    def within(self, *parts: object) -> "Memo":
        """The same memo, for steps that also depend on `parts`."""
        return replace(self, scope=digest(self.scope, *parts))

    def recall(self, key: tuple[object, ...], compute: Callable[[], T]) -> T:
        """What `compute` gives. The caller must not change it."""
        name = digest(self.scope, *key)
        if name not in self.used:
            self.used[name] = self.earlier[name] if name in self.earlier else compute()
        found: T = self.used[name]
        return found


@contextlib.contextmanager
def stored_memo(*subject: object) -> Iterator[Memo]:
    """A memo kept in the user's own cache: a pickle in a project could come from anyone."""
    path = user_cache() / "checks" / digest(*subject).hex()
    memo = Memo(_load(path)).within(_code_version())
    yield memo
    if memo.used.keys() != memo.earlier.keys():
        with contextlib.suppress(ClaimlockError, OSError):  # a cache is never worth a failure
            write_atomic(path, pickle.dumps(memo.used, pickle.HIGHEST_PROTOCOL))
            for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)[
                :-_KEPT_FILES
            ]:
                old.unlink()


def _load(path: Path) -> dict[bytes, Any]:
    try:
        found = pickle.loads(path.read_bytes())
    except Exception:  # noqa: BLE001  a damaged or outdated pickle can raise anything
        return {}
    return found if isinstance(found, dict) else {}


def _code_version() -> list[tuple[str, int, int]]:
    package = Path(__file__).parent.parent
    files = (
        file for part in ("checks", "evidence", "core") for file in (package / part).rglob("*.py")
    )
    return sorted(
        (file.name, (status := file.stat()).st_size, status.st_mtime_ns) for file in files
    )
