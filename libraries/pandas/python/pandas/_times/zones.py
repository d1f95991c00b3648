"""Time zones: naming them, and moving columns of ticks between UTC and a zone's clock."""

from __future__ import annotations

import datetime

import _frame_dates
import _frame_objects
import _frame_verbs
import numpy as np

from pandas._base import BOOL, MISSING, any_flagged, is_integer, positions_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pandas._types import Array, Labels, Zone


UTC = datetime.UTC
EPOCH = datetime.datetime(1970, 1, 1)
EPOCH_DAY = EPOCH.toordinal()
DAY = 86_400 * 10**9
NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 1000, "ns": 1}


def finer(*units: Any) -> str:
    return min(units, key=NANOSECONDS.__getitem__)


def unit_for(nanos: int, unit: str) -> str:
    """This unit, or the first finer one that can hold these nanoseconds."""
    return next(name for name, size in NANOSECONDS.items() if size <= NANOSECONDS[unit] and not nanos % size)


def delta_nanos(delta: Any) -> int:
    return ((delta.days * 86_400 + delta.seconds) * 10**6 + delta.microseconds) * 1000


def as_zone(tz: Zone) -> Any:
    import zoneinfo

    if tz is None or isinstance(tz, datetime.tzinfo):
        return tz
    if is_integer(tz):
        return datetime.timezone(datetime.timedelta(seconds=int(tz)))
    if not isinstance(tz, str):
        raise TypeError(type(tz))
    if tz.upper() == "UTC":
        return UTC
    if (offset := tz.removeprefix("UTC"))[:1] in ("+", "-"):
        digits = offset[1:].replace(":", "")
        return as_zone(int(f"{offset[0]}1") * (int(digits[:2]) * 3600 + int(digits[2:] or 0) * 60))
    return zoneinfo.ZoneInfo(tz.removeprefix("dateutil/"))


def zone_name(tz: Zone) -> str:
    return str(getattr(tz, "key", None) or getattr(tz, "zone", None) or "")


def for_each_distinct(ticks: Array, function: Callable[..., Any]) -> Any:
    """A function of one integer, run once for each value. A missing one gives 0."""
    codes, firsts = _frame_verbs.factorize((ticks, MISSING), False)
    return _frame_objects.take(positions_of(list(map(function, ticks[firsts].tolist()))), codes, 0)


def moved(ticks: Array, by: Labels) -> Any:
    """A sum in which a missing time stays missing."""
    total, missing = ticks + by, ticks == MISSING
    if any_flagged(missing):
        total[missing] = MISSING
    return total


def clock_ticks(ticks: Array, unit: str, tz: Zone) -> Any:
    """What the zone's clock shows at each time in UTC."""
    if tz is None or tz is UTC:
        return ticks
    per_second = 10**9 // NANOSECONDS[unit]
    if isinstance(tz, datetime.timezone):
        return moved(ticks, delta_nanos(tz.utcoffset(None)) // NANOSECONDS[unit])
    offsets = _frame_dates.utc_offsets(ticks, unit, zone_name(tz))
    if offsets is None:
        offsets = for_each_distinct(
            ticks, lambda one: delta_nanos(datetime.datetime.fromtimestamp(one // per_second, tz).utcoffset()) // 10**9
        )
    return moved(ticks, offsets * per_second)


def utc_ticks(ticks: Array, unit: str, tz: Zone, ambiguous: Any = "raise", nonexistent: Any = "raise") -> Any:
    """The time in UTC at which the zone's clock shows each of these."""
    if tz is None or tz is UTC:
        return ticks
    size = NANOSECONDS[unit]
    per_second = 10**9 // size
    if isinstance(tz, datetime.timezone):
        return moved(ticks, -(delta_nanos(tz.utcoffset(None)) // size))

    def clock(one: Any) -> Any:
        return EPOCH + datetime.timedelta(seconds=int(one) // per_second)

    before, after = _frame_dates.local_offsets(ticks, unit, zone_name(tz)) or [
        for_each_distinct(
            ticks, lambda one, fold=fold: delta_nanos(tz.utcoffset(clock(one).replace(fold=fold))) // 10**9
        )
        for fold in (0, 1)
    ]
    result, twice, never = (
        moved(ticks, -before * per_second),
        _frame_objects.flagged(before > after),
        _frame_objects.flagged(before < after),
    )
    if len(twice):
        if not isinstance(ambiguous, str):
            is_first = np.broadcast_to(np.asarray(ambiguous, BOOL), ticks.shape)[twice]
        elif ambiguous == "infer":
            is_first = first_showings(ticks[twice].tolist(), 6 * 3600 * per_second, clock)
        elif ambiguous != "NaT":
            raise ValueError(f"Cannot infer dst time from {clock(ticks[twice[0]])}, try using the 'ambiguous' argument")
        if isinstance(ambiguous, str) and ambiguous == "NaT":
            result[twice] = MISSING
        else:
            result[twice] = ticks[twice] - np.where(is_first, before[twice], after[twice]) * per_second
    if len(never):
        hour = 3600 * per_second
        if isinstance(nonexistent, datetime.timedelta):
            result[never] = utc_ticks(ticks[never] + delta_nanos(nonexistent) // size, unit, tz)
        elif nonexistent == "NaT":
            result[never] = MISSING
        elif nonexistent in ("shift_forward", "shift_backward"):
            result[never] = ticks[never] // hour * hour - before[never] * per_second - (nonexistent == "shift_backward")
        else:
            raise ValueError(
                f"{clock(ticks[never[0]])} is a nonexistent time due to daylight savings time. Try using the "
                "'nonexistent' argument."
            )
    return result


def first_showings(ticks: list[int], apart: int, clock: Any) -> list[bool]:
    """Which of the times that a clock shows twice come before it was set back."""
    flags: list[bool] = []
    for run in np.split(np.array(ticks), np.flatnonzero(abs(np.diff(ticks)) > apart) + 1):
        turns = np.flatnonzero(np.diff(run) <= 0)
        if len(turns) != 1:
            raise ValueError(f"Cannot infer dst time from {clock(run[0])} as there are no repeated times")
        flags += (np.arange(len(run)) <= turns[0]).tolist()
    return flags
