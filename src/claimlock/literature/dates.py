"""The date cutoff. A work passes only if it is known to have appeared by that day."""

import calendar
import re
from datetime import date

from claimlock.core.errors import InputError
from claimlock.literature.model import Entry

_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?(?!\d)")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()


def parse_cutoff(text: str) -> date:
    """A year or a month stands for its last day."""
    if _DATE.fullmatch(text.strip()) and (day := last_day(text)):
        return day
    raise InputError(
        f"the cutoff is not a date: {text}",
        help="put the year first, as in 2023, 2023-06 or 2023-06-30",
    )


def last_day(text: str) -> date | None:
    """The last day that a year, month or date may mean."""
    found = _DATE.search(text)
    if not found:
        return None
    year, month = int(found[1]), int(found[2] or 12)
    try:
        return date(year, month, int(found[3] or calendar.monthrange(year, month)[1]))
    except ValueError:
        return None


def appeared_by(entry: Entry) -> date | None:
    """`appeared` is a field of our own: a work may be out before the date that it is cited by."""
    if day := last_day(entry.fields.get("appeared") or entry.fields.get("date", "")):
        return day
    month = entry.fields.get("month", "").lower()
    if month[:3] in _MONTHS:
        month = str(_MONTHS.index(month[:3]) + 1)
    return (last_day(f"{entry.year}-{month}") or last_day(f"{entry.year}")) if entry.year else None


def within(day: date | None, cutoff: date | None) -> bool:
    return cutoff is None or (day is not None and day <= cutoff)
