"""Result files as the checks see them, whatever their format."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from claimlock.core.findings import NotChecked

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True, eq=False)
class NumberColumn:
    """A column of numbers, NaN where a cell is empty.

    Cells that carry a unit (`658.44 GiB`, `12%`) are converted to the one `unit`. The other parts
    of a compound cell get columns of their own: `acc sd`, `acc low` and `acc high` beside `acc`.
    """

    name: str
    values: Floats
    unit: str = ""  # from the cells alone; a unit in the name stays in the name


@dataclass(frozen=True, slots=True, eq=False)
class LabelColumn:
    """A column of text. `codes` index `levels`, in order of first appearance; -1 is empty."""

    name: str
    codes: NDArray[np.int32]
    levels: tuple[str, ...]


Column = NumberColumn | LabelColumn


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """Rows of records. Column names are unique and never empty."""

    file: str  # relative to the evidence's root, with forward slashes
    part: str  # a sheet's name, or a JSON pointer to a list of records; "" for the whole file
    columns: tuple[Column, ...]
    rows: int
    title: str = ""  # text above the header


@dataclass(frozen=True, slots=True)
class Leaf:
    """A number in a nested file or a log. List positions are ints."""

    file: str
    path: tuple[str | int, ...]
    value: float
    unit: str = ""
    context: tuple[tuple[str, str], ...] = ()  # short texts beside or above it: ("model", "ours")


@dataclass(slots=True, eq=False, weakref_slot=True)
class Evidence:
    """Every value is in one table or one leaf, never in both."""

    root: Path
    tables: list[Table] = field(default_factory=list)
    leaves: list[Leaf] = field(default_factory=list)
    hashes: dict[str, str] = field(default_factory=dict)  # SHA-256 of each file that was read
    not_checked: list[NotChecked] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Contents:
    """What a reader found in one file. `doubts` say what it left out, each with its remedy."""

    file: str
    tables: list[Table] = field(default_factory=list)
    leaves: list[Leaf] = field(default_factory=list)
    doubts: list[tuple[str, str]] = field(default_factory=list)


def pointer(path: Iterable[str | int]) -> str:
    """A leaf's path as a JSON pointer."""
    return "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in path)
