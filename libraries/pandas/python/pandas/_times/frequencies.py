"""The names of frequencies, and finding the one that some times follow."""

from __future__ import annotations

import datetime
import itertools

import numpy as np

import pandas as pd
from pandas._columns.algorithms import same_values
from pandas._columns.make import as_column
from pandas._columns.operators import operate
from pandas._times.offsets import (
    DAY_CODES,
    MONTH_CODES,
    OFFSET_CLASSES,
    BaseOffset,
    BusinessDay,
    BusinessHour,
    BusinessMonthBegin,
    BusinessMonthEnd,
    BusinessQuarterBegin,
    BusinessQuarterEnd,
    BYearBegin,
    BYearEnd,
    Day,
    LastWeekOfMonth,
    MonthBegin,
    MonthEnd,
    QuarterBegin,
    QuarterEnd,
    Week,
    WeekOfMonth,
    YearBegin,
    YearEnd,
    tick_of,
)
from pandas._times.reading import scaled
from pandas._times.scalars import Timedelta
from pandas._times.zones import DAY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._indexes.base import Index
    from pandas._types import Frequency


RETIRED = {"M": "ME", "Q": "QE", "Y": "YE", "BM": "BME", "BQ": "BQE", "BY": "BYE", "SM": "SME", "CBM": "CBME"}
MISSPELT = {"H": "h", "T": "min", "S": "s", "L": "ms", "U": "us", "N": "ns", "A": "Y", "AS": "YS", "BH": "bh"}
KNOWN_OFFSETS: dict[str, Any] = {}


def named_offset(name: str) -> BaseOffset:
    prefix, _, suffix = name.partition("-")
    if prefix in MISSPELT:
        raise ValueError(f"Invalid frequency: {prefix}. Did you mean {MISSPELT[prefix]}?")
    if prefix.upper() in RETIRED:
        raise ValueError(
            f"'{name}' is no longer supported for offsets. Please use "
            f"'{RETIRED[prefix.upper()]}{name[len(prefix) :]}' instead."
        )
    cls, suffix = (
        OFFSET_CLASSES.get(prefix) or OFFSET_CLASSES.get(prefix.upper()) or OFFSET_CLASSES.get(prefix.lower()),
        suffix.upper(),
    )
    if cls is None:
        raise ValueError(f"Invalid frequency: {name}")
    if cls in (Week, LastWeekOfMonth):
        return cls(weekday=DAY_CODES.index(suffix or "SUN"))
    if cls is WeekOfMonth:
        return cls(week=int(suffix[0]) - 1, weekday=DAY_CODES.index(suffix[1:]))
    if getattr(cls, "_months", 1) > 1:
        return cls(1, False, MONTH_CODES.index(suffix or ("DEC" if cls._is_end else "JAN")) + 1)
    return cls(1, False, int(suffix)) if suffix else cls()


def counted_names(text: str) -> list[tuple[str, str]]:
    """The pieces of "1h30min"."""
    head, dash, suffix = text.replace(" ", "").lstrip("+-").partition("-")
    runs = [
        "".join(run) for _, run in itertools.groupby(head if head[:1] in "0123456789." else f"1{head}", str.isalpha)
    ]
    pairs = list(zip(runs[::2], runs[1::2], strict=True))
    return [*pairs[:-1], (pairs[-1][0], pairs[-1][1] + dash + suffix)]


def to_offset(freq: Frequency) -> Any:
    if freq is None or isinstance(freq, BaseOffset):
        return freq
    if isinstance(freq, (datetime.timedelta, np.timedelta64)):
        return tick_of(Timedelta(freq)._nanos)
    if not isinstance(freq, str):
        raise ValueError(f"Invalid frequency: {freq}")
    if freq not in KNOWN_OFFSETS:
        try:
            steps = [(count, named_offset(name)) for count, name in counted_names(freq)]
            if len(steps) == 1 and steps[0][0].isdigit():
                offset = steps[0][1] * int(steps[0][0])
            else:
                offset = tick_of(sum(scaled(count, step.nanos) for count, step in steps))
        except (ValueError, IndexError) as error:
            hint = f" Did you mean {MISSPELT[last]}?" if (last := freq.lstrip("0123456789")) in MISSPELT else ""
            raise ValueError(
                f"Invalid frequency: {freq}. Failed to parse with error message: {error!r}{hint}"
            ) from None
        KNOWN_OFFSETS[freq] = -offset if freq.startswith("-") else offset
    return KNOWN_OFFSETS[freq]


def follows(column: Column, offset: Any) -> bool:
    """Whether each time is one step after the one before."""
    if column._hasna() or (len(column) and column._kind == "M" and not offset.is_on_offset(column._at(0))):
        return False
    return len(column) < 2 or same_values(
        operate("add", column._slice(0, len(column) - 1), offset), column._slice(1, len(column))
    )


def candidate_offsets(column: Column) -> list[Any]:
    found: list[BaseOffset]
    first, second = column._at(0), column._at(1)
    if column._kind == "m":
        return [Day(step // DAY) if not (step := (second - first)._nanos) % DAY else tick_of(step)]
    if (step := second._clock - first._clock) % DAY:
        return [tick_of(second._nanos - first._nanos), BusinessHour()]
    months, days, found = (second.year - first.year) * 12 + second.month - first.month, step // DAY, []
    for cls in (
        YearEnd,
        YearBegin,
        BYearEnd,
        BYearBegin,
        QuarterEnd,
        QuarterBegin,
        BusinessQuarterEnd,
        BusinessQuarterBegin,
        MonthEnd,
        MonthBegin,
        BusinessMonthEnd,
        BusinessMonthBegin,
    ):
        if months and not months % cls._months:
            found.append(
                cls(months // cls._months, False, first.month if cls._months == 12 else (first.month - 1) % 3 + 10)
            )
    found.append(Day(days) if days % 7 else Week(days // 7, weekday=first.weekday()))
    return [*found, BusinessDay(), WeekOfMonth(week=(first.day - 1) // 7, weekday=first.weekday())]


def inferred_frequency(column: Column) -> Any:
    if len(column) < 3 or column._hasna():
        return None
    return next((offset.freqstr for offset in candidate_offsets(column) if offset.n and follows(column, offset)), None)


def infer_freq(index: Index) -> Any:
    column = as_column(index)
    if column._kind == "P":
        raise TypeError("PeriodIndex given. Check the `freq` attribute instead of using infer_freq.")
    if column._kind in "iuf":
        raise TypeError(f"cannot infer freq from a non-convertible index of dtype {column.dtype}")
    if len(column) < 3:
        raise ValueError("Need at least 3 dates to infer frequency")
    return inferred_frequency(column if column._kind in "Mm" else pd._late.to_datetimes(column))
