"""Indexes of times, durations and periods, and the ranges that make them."""

from __future__ import annotations

import datetime

import _frame_objects
import _numpy
import numpy as np

import pandas as pd
from pandas._base import (
    BOOL,
    INT64,
    NO_DEFAULT,
    any_flagged,
    check_choice,
    filled,
    is_float,
    is_hashable,
    is_integer,
    is_list_like,
    positions_of,
)
from pandas._columns.make import as_column, cast
from pandas._columns.operators import operate
from pandas._columns.reduce import reduce_column
from pandas._dtypes import PeriodDtype, pandas_dtype, unit_of
from pandas._indexes.base import Index, as_index, index_of
from pandas._indexes.categories import Delegating
from pandas._missing import NaT
from pandas._times.columns import DATE_TESTS, TIME_MEMBERS, PeriodArray, datetimes, timedeltas
from pandas._times.conversion import to_datetimes, to_timedeltas
from pandas._times.frequencies import follows, inferred_frequency, to_offset
from pandas._times.offsets import (
    OFFSET_CLASSES,
    BaseOffset,
    BusinessMonthBegin,
    BusinessMonthEnd,
    MonthBegin,
    MonthEnd,
    Tick,
)
from pandas._times.periods import PRECISION_FREQS, Period, span_of
from pandas._times.reading import DURATION_UNITS, NOT_A_TIME, Reading
from pandas._times.scalars import Timedelta, Timestamp
from pandas._times.zones import DAY, NANOSECONDS, UTC, as_zone, finer, unit_for, utc_ticks
from pandas.errors import InvalidIndexError, NullFrequencyError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pandas._columns.base import Column
    from pandas._types import Array, Dtype, Frequency, Label, Zone


class TimeIndex(Delegating):
    def _with_freq(self, freq: Frequency) -> Index:
        self._freq = freq
        return self

    def _given_freq(self, freq: Frequency) -> Index:
        if freq is NO_DEFAULT:
            return self
        self.freq = inferred_frequency(self._column) if isinstance(freq, str) and freq == "infer" else freq
        return self

    @property
    def freq(self) -> Any:
        return self._freq

    @freq.setter
    def freq(self, freq: Frequency) -> None:
        if (offset := to_offset(freq)) is not None and not self._follows(offset):
            raise ValueError(
                f"Inferred frequency {self.inferred_freq} from passed values does not conform to passed frequency "
                f"{offset.freqstr}"
            )
        self._freq = offset

    @property
    def freqstr(self) -> Any:
        return self.freq and self.freq.freqstr

    @property
    def inferred_freq(self) -> Any:
        return inferred_frequency(self._column)

    @property
    def asi8(self) -> Any:
        return self._column.asi8

    def _follows(self, freq: Frequency) -> bool:
        return follows(self._column, freq)

    def _slice(self, start: Any, stop: Any) -> Any:
        return super()._slice(start, stop)._with_freq(self._freq)

    def _take(self, positions: Array) -> Any:
        taken = super()._take(positions)
        if self._freq is not None and len(positions) and positions[0] >= 0:
            step = int(positions[1] - positions[0]) if len(positions) > 1 else 1
            if step and not any_flagged(positions[1:] - positions[:-1] != step):
                taken._freq = self._freq * step
        return taken

    def _operate(self, name: Label, other: Any, reflected: bool) -> Any:
        result = super()._operate(name, other, reflected)
        if isinstance(result, TimeIndex) and self._freq is not None and self._freq._size and not is_list_like(other):
            if name == "mul" and is_integer(other):
                result._freq = self._freq * other
            elif (
                name in ("add", "sub")
                and (not isinstance(other, BaseOffset) or isinstance(other, Tick))
                and not result.hasnans
            ):
                freq = -self._freq if reflected and name == "sub" else self._freq
                result._freq = freq if result._follows(freq) else None
        return result

    def _as_labels(self, target: Any) -> Any:
        target = as_index(target)
        if target.nlevels > 1 or target._values._kind not in "TO":
            return target
        try:
            return target._with(cast(target._values, self.dtype))
        except (ValueError, TypeError):
            return target

    def _scalar(self, key: Any) -> Any:
        """A label as one of this index's own kind."""
        raise NotImplementedError

    def _covered(self, key: Any) -> Any:
        """The first and last label that a string such as "2024-03" names, if it is coarser than the index."""
        return (
            None if key is None else self._covered_by(key) if isinstance(key, str) and key not in NOT_A_TIME else None
        )

    def _covered_by(self, key: str) -> Any:
        raise NotImplementedError

    def _ticks_of(self, label: Label) -> float:
        if self._column._kind == "P":
            return int(label.ordinal)
        ticks, rest = divmod(label._nanos, NANOSECONDS[self._column.unit])
        return int(ticks) + 0.5 if rest else int(ticks)

    def _between(self, first: Any, last: Any) -> Any:
        low, high, ticks = -int(-self._ticks_of(first) // 1), int(self._ticks_of(last) // 1), self._column._data
        if self.is_monotonic_increasing:
            return slice(int(np.searchsorted(ticks, low, "left")), int(np.searchsorted(ticks, high, "right")), None)
        return _frame_objects.flagged((ticks >= low) & (ticks <= high))

    def get_loc(self, key: Any) -> Any:
        if not is_hashable(key):
            raise InvalidIndexError(key)
        if isinstance(key, datetime.time):
            return self.indexer_at_time(key)
        try:
            covered, label = self._covered(key), self._scalar(key)
        except (ValueError, TypeError):
            raise KeyError(key) from None
        if label is NaT:
            return self._located(self._column.isna(), key)
        found = self._between(*(covered or (label, label)))
        count = found.stop - found.start if isinstance(found, slice) else len(found)
        if not count and not (covered and isinstance(found, slice) and 0 < found.start < len(self)):
            raise KeyError(key)
        return found if covered or count > 1 else int(found.start if isinstance(found, slice) else found[0])

    def _edge(self, label: Label, side: str) -> Any:
        if is_integer(label) or is_float(label):
            raise TypeError(
                f"cannot do slice indexing on {type(self).__name__} with these indexers [{label}] of type "
                f"{type(label).__name__}"
            )
        covered = self._covered(label)
        return covered[side == "right"] if covered else self._scalar(label)

    def _slice_bound(self, label: Label, side: str) -> Any:
        if self.is_monotonic_increasing:
            found = self._between(edge := self._edge(label, side), edge)
            return int(found.start if side == "left" else found.stop)
        if self.is_monotonic_decreasing:
            return len(self) - self[::-1]._slice_bound(label, "right" if side == "left" else "left")
        return super()._slice_bound(label, side)

    def slice_indexer(self, start: Any = None, end: Any = None, step: int | None = None) -> Any:
        if (
            self.is_monotonic_increasing
            or self.is_monotonic_decreasing
            or not all(one is None or isinstance(one, str) for one in (start, end))
        ):
            return super().slice_indexer(start, end, step)
        flags = filled(len(self), True, BOOL)
        for label, side, name in ((start, "left", "ge"), (end, "right", "le")):
            if label is not None:
                if label not in self:
                    raise KeyError(
                        "Value based partial slicing on non-monotonic DatetimeIndexes with non-existing keys is "
                        "not allowed."
                    )
                flags &= operate(name, self._column, self._edge(label, side))._data
        return _frame_objects.flagged(flags)[::step]

    def shift(self, periods: int = 1, freq: Frequency = None) -> Any:
        if freq is None and self.freq is None:
            raise NullFrequencyError("Cannot shift with no freq")
        shifted = self + (to_offset(freq) or self.freq) * periods
        return shifted._with_freq(self._freq) if freq is None or to_offset(freq) == self._freq else shifted

    def mean(self, skipna: bool = True) -> Any:
        return reduce_column(self._column, "mean", skipna)

    def std(self, skipna: bool = True, ddof: int = 1) -> Any:
        return reduce_column(self._column, "std", skipna, ddof=ddof)


class DatetimeIndex(TimeIndex):
    __module__ = "pandas"
    _delegated = TIME_MEMBERS["M"]

    def __getattr__(self, name: str) -> Any:
        if name not in DATE_TESTS or name == "is_leap_year" or not isinstance(freq := self.freq, BaseOffset):
            return super().__getattr__(name)
        # The frequency says which month ends a year, and whether only business days count.
        _, span, side = name.split("_")
        is_business = type(freq).__name__.startswith("B")
        edge = {"start": (MonthBegin, BusinessMonthBegin), "end": (MonthEnd, BusinessMonthEnd)}[side][is_business]()
        last = freq._month() - (not freq._is_end) if getattr(freq, "_months", 1) in (3, 12) else 12
        days = self.tz_localize(None).normalize()
        return ((days + edge * 0) == days) & np.asarray(
            (days.month - (side == "start") - last) % {"month": 1, "quarter": 3, "year": 12}[span] == 0
        )

    def __new__(
        cls,
        data: Any = None,
        freq: Frequency = NO_DEFAULT,
        tz: Zone = None,
        ambiguous: str = "raise",
        dayfirst: bool = False,
        yearfirst: bool = False,
        dtype: Dtype = None,
        copy: bool = False,
        name: Label = None,
    ) -> Any:
        del copy
        column = as_column([] if data is None else data)
        is_epoch, dtype = column._kind in "iuf", dtype and pandas_dtype(dtype)
        tz = as_zone(tz) or getattr(dtype, "tz", None)
        column = to_datetimes(
            column,
            dayfirst=dayfirst,
            yearfirst=yearfirst,
            utc=tz is UTC or (is_epoch and tz is not None),
            format=None if is_epoch else "mixed",
        )
        if tz is not None:
            column = column.tz_localize(tz, ambiguous) if column.tz is None else column.tz_convert(tz)
        index = index_of(
            column if dtype is None else column.as_unit(unit_of(dtype)),
            getattr(data, "name", None) if name is None else name,
        )
        return index._with_freq(data._freq if isinstance(data, Index) else None)._given_freq(freq)

    @property
    def tzinfo(self) -> Any:
        return self._column.tz

    @property
    def resolution(self) -> str:
        return self._cached(
            "resolution",
            lambda: next(
                name for name in list(PRECISION_FREQS)[3:] if self._column._all_multiples(DURATION_UNITS[name])
            ),
        )

    def _scalar(self, key: Any) -> Any:
        if not isinstance(key, (str, datetime.date, np.datetime64)) and not _frame_objects.is_na(key):
            raise TypeError(key)
        time, tz = Timestamp(key), self._column.tz
        if time is NaT or (time.tz is None) == (tz is None):
            return time
        if tz is not None and not isinstance(key, (datetime.datetime, np.datetime64)):
            return time.tz_localize(tz)
        raise TypeError("Cannot compare tz-naive and tz-aware datetime-like objects")

    def _covered_by(self, key: Any) -> tuple[Any, Any] | None:
        read, order = Reading(key), list(PRECISION_FREQS)
        if order.index(read.precision) >= order.index(self.resolution):
            return None
        span = span_of(PRECISION_FREQS[read.precision])
        tz = self._column.tz if read.offset is None else as_zone(read.offset)
        start, after = (
            Timestamp._on_clock(span.start(span.ordinal(read.clock_nanos()) + step), "us", tz, True, "shift_forward")
            for step in (0, 1)
        )
        return start, after - Timedelta._of(NANOSECONDS[unit := finer("us", self._column.unit)], unit)

    def _keeping_freq(self, column: Column) -> Index:
        index = self._with(column)
        return index._with_freq(self._freq if self._freq is not None and index._follows(self._freq) else None)

    def tz_localize(self, tz: Zone, ambiguous: str = "raise", nonexistent: str = "raise") -> Any:
        column = self._column.tz_localize(tz, ambiguous, nonexistent)
        return (
            self._keeping_freq(column) if column.tz is UTC or not isinstance(self._freq, Tick) else self._with(column)
        )

    def tz_convert(self, tz: Zone) -> Any:
        return self._with(self._column.tz_convert(tz))._with_freq(self._freq if isinstance(self._freq, Tick) else None)

    def as_unit(self, unit: str) -> Index:
        return self._keeping_freq(self._column.as_unit(unit))

    def normalize(self) -> Any:
        return self._with(self._column.normalize())._given_freq("infer")

    def to_period(self, freq: Frequency = None) -> Any:
        return self._with(self._column.to_period(freq or self._freq))

    def round(self, *args: Any, **kwargs: Any) -> Any:
        return self._with(self._column.round(*args, **kwargs))

    def _time_of_day(self) -> Any:
        return self._column._clock() % (DAY // NANOSECONDS[self.unit]) * NANOSECONDS[self.unit]

    def indexer_at_time(self, time: Any) -> Any:
        return self.indexer_between_time(time, time)

    def indexer_between_time(
        self, start_time: Any, end_time: Any, include_start: bool = True, include_end: bool = True
    ) -> Any:
        (start, end), clock = (
            (Timestamp(f"1970-01-01 {one}")._nanos for one in (start_time, end_time)),
            self._time_of_day(),
        )
        after, before = clock >= start if include_start else clock > start, clock <= end if include_end else clock < end
        return _frame_objects.flagged((after & before if start <= end else after | before) & ~self._column.isna())


class TimedeltaIndex(TimeIndex):
    __module__ = "pandas"
    _delegated = TIME_MEMBERS["m"]

    def __new__(
        cls, data: Any = None, freq: Frequency = NO_DEFAULT, dtype: Dtype = None, copy: bool = False, name: Label = None
    ) -> Any:
        del copy
        column = to_timedeltas(as_column([] if data is None else data))
        index = index_of(
            column if dtype is None else cast(column, dtype), getattr(data, "name", None) if name is None else name
        )
        return index._with_freq(data._freq if isinstance(data, Index) else None)._given_freq(freq)

    def _scalar(self, key: Any) -> Any:
        if is_integer(key):
            raise TypeError(key)
        return Timedelta(key)

    def _covered_by(self, key: Any) -> tuple[Any, Any] | None:
        start = Timedelta(key)
        size = DURATION_UNITS[start.resolution_string]
        return (
            None
            if self._column._all_multiples(size)
            else (start, start + Timedelta._of(size - NANOSECONDS[self.unit], self.unit))
        )

    def round(self, freq: Frequency) -> Any:
        return self._with(self._column.round(freq))

    @property
    def components(self) -> Any:
        return self._column.components

    def sum(self, skipna: bool = True) -> Any:
        return reduce_column(self._column, "sum", skipna)

    def median(self, skipna: bool = True) -> Any:
        return reduce_column(self._column, "median", skipna)


class PeriodIndex(TimeIndex):
    __module__ = "pandas"
    _delegated = TIME_MEMBERS["P"]

    def __new__(
        cls, data: Any = None, freq: Frequency = None, dtype: Dtype = None, copy: bool = False, name: Label = None
    ) -> Any:
        del copy
        column = as_column([] if data is None else data)
        if freq is not None or dtype is not None:
            column = cast(column, dtype or PeriodDtype(freq))
        elif column._kind != "P":
            column = column.to_period() if column._kind == "M" else as_column(list(map(Period, column.tolist())))
        return index_of(column, getattr(data, "name", None) if name is None else name)

    @classmethod
    def from_fields(cls, *, freq: Frequency = None, **fields: Any) -> Any:
        rows = pd.DataFrame(
            {name: np.asarray(values) if is_list_like(values) else values for name, values in fields.items()}
        ).to_dict("records")
        return cls(
            [
                Period(freq=freq or ("Q" if "quarter" in fields else "D" if "day" in fields else "M"), **row)
                for row in rows
            ]
        )

    @classmethod
    def from_ordinals(cls, ordinals: Any, *, freq: Frequency, name: Label = None) -> Index:
        return index_of(PeriodArray(positions_of(ordinals).copy(), PeriodDtype(freq)), name)

    @property  # type: ignore[misc]
    def freq(self) -> Any:
        return self._column.freq

    @property
    def freqstr(self) -> Any:
        return self._column.freqstr

    def _scalar(self, key: Any) -> Any:
        if is_integer(key) or (isinstance(key, Period) and key.freqstr != self.freqstr):
            raise TypeError(key)
        return Period(key, self.dtype.span)

    def _covered_by(self, key: Any) -> tuple[Any, Any] | None:
        whole = Period(key)
        first, last = (whole.asfreq(self.dtype.span, how) for how in "SE")
        return (first, last) if first != last else None

    def to_timestamp(self, freq: Frequency = None, how: str = "start") -> Any:
        return self._with(self._column.to_timestamp(freq, how))._given_freq("infer" if how[0] in "sS" else None)

    def shift(self, periods: int = 1, freq: Frequency = None) -> Any:
        return self + (periods if freq is None else to_offset(freq) * periods)


def check_three(*arguments: Any) -> None:
    if sum(one is not None for one in arguments) != 3:
        raise ValueError("Of the four parameters: start, end, periods, and freq, exactly three must be specified")


def stepped(start: Any, end: Any, periods: int | None, step: int) -> Any:
    """Evenly spaced ticks, from any two of the first three arguments."""
    if periods is None:
        periods = max((end - start) // step + 1, 0)
    return _numpy.count_up(int(periods)) * step + (end - step * (int(periods) - 1) if start is None else start)


def spread_ticks(start: Any, end: Any, periods: Any) -> Any:
    return np.linspace(0, end - start, periods).astype(INT64) + start


def anchored_clocks(start: Any, end: Any, periods: int, offset: Any) -> list[int]:
    clocks: list[int]
    if start is None:
        return anchored_clocks(end, None, periods, -offset)[::-1]
    sign, clocks = -1 if offset.n < 0 else 1, []
    clock = start if offset._is_on(start) else offset._times(0 if sign > 0 else -1)._move(start)
    while len(clocks) != periods and (end is None or (end - clock) * sign >= 0):
        clocks.append(clock)
        if (clock := offset._move(clock)) == clocks[-1]:
            raise ValueError(f"Offset {offset} did not increment date")
    return clocks


def measured_ends(ends: list[Any], measure: Callable[[Any], int]) -> tuple[Any, Any]:
    return None if ends[0] is None else measure(ends[0]), None if ends[1] is None else measure(ends[1])


def without_ends(index: Index, start: Any, end: Any, inclusive: str) -> Index:
    check_choice("inclusive", inclusive, "both", "neither", "left", "right")
    first = len(index) and inclusive in ("neither", "right") and start is not None and index[0] == start
    last = len(index) and inclusive in ("neither", "left") and end is not None and index[-1] == end
    return index[int(first) : len(index) - int(last)]


def date_range(
    start: Any = None,
    end: Any = None,
    periods: Any = None,
    freq: Frequency = None,
    tz: Zone = None,
    normalize: bool = False,
    name: Label = None,
    inclusive: Any = "both",
    *,
    unit: Any = None,
) -> Index:
    ends: Any
    if freq is None and (start is None or end is None or periods is None):
        freq = "D"
    check_three(start, end, periods, freq)
    ends, offset = [None if one is None else Timestamp(one) for one in (start, end)], to_offset(freq)
    if any(one is NaT for one in ends):
        raise ValueError("Neither `start` nor `end` can be NaT")
    tz = as_zone(tz) or next((one.tz for one in ends if one is not None and one.tz is not None), None)
    ends = [one and (one.normalize() if normalize else one) for one in ends]
    ends = [one and (one.tz_localize(tz) if one.tz is None else one.tz_convert(tz)) for one in ends]
    unit = unit or unit_for((offset and offset._size) or DAY, finer(*(one._unit for one in ends if one)))
    size = NANOSECONDS[unit]
    if offset is None:
        ticks = spread_ticks(ends[0]._nanos // size, ends[1]._nanos // size, periods)
    elif isinstance(offset, Tick):
        ticks = stepped(*measured_ends(ends, lambda one: one._nanos // size), periods, offset.nanos // size)
    elif offset._size:
        ticks = utc_ticks(
            stepped(*measured_ends(ends, lambda one: one._clock // size), periods, offset.nanos // size), unit, tz
        )
    else:
        ticks = utc_ticks(
            positions_of(
                [
                    clock // size
                    for clock in anchored_clocks(*measured_ends(ends, lambda one: one._clock), periods, offset)
                ]
            ),
            unit,
            tz,
        )
    return without_ends(index_of(datetimes(ticks, unit, tz), name)._with_freq(offset), ends[0], ends[1], inclusive)


def bdate_range(
    start: Any = None,
    end: Any = None,
    periods: int | None = None,
    freq: Frequency = "B",
    tz: Zone = None,
    normalize: bool = True,
    name: Label = None,
    weekmask: Any = None,
    holidays: Any = None,
    inclusive: str = "both",
) -> Index:
    if weekmask is not None or holidays is not None:
        if not str(freq).startswith("C"):
            raise ValueError(
                f"a custom frequency string is required when holidays or weekmask are passed, got frequency {freq}"
            )
        freq = OFFSET_CLASSES[freq](weekmask=weekmask or "Mon Tue Wed Thu Fri", holidays=holidays)
    return date_range(start, end, periods, freq, tz, normalize, name, inclusive)


def timedelta_range(
    start: Any = None,
    end: Any = None,
    periods: int | None = None,
    freq: Frequency = None,
    name: Label = None,
    closed: Any = None,
    *,
    unit: Any = None,
) -> Index:
    if freq is None and (start is None or end is None or periods is None):
        freq = "D"
    check_three(start, end, periods, freq)
    ends, offset = [None if one is None else Timedelta(one) for one in (start, end)], to_offset(freq)
    unit = unit or unit_for(offset.nanos if offset else DAY, finer(*(one._unit for one in ends if one is not None)))
    low, high = (None if one is None else one._nanos // NANOSECONDS[unit] for one in ends)
    ticks = (
        stepped(low, high, periods, offset.nanos // NANOSECONDS[unit]) if offset else spread_ticks(low, high, periods)
    )
    return without_ends(index_of(timedeltas(ticks, unit), name)._with_freq(offset), ends[0], ends[1], closed or "both")


def period_range(
    start: Any = None, end: Any = None, periods: Any = None, freq: Frequency = None, name: Label = None
) -> Index:
    if sum(one is not None for one in (start, end, periods)) != 2:
        raise ValueError("Of the three parameters: start, end, and periods, exactly two must be specified")
    span = span_of(freq or next((one._span for one in (start, end) if isinstance(one, Period)), "D"))
    ordinals = stepped(*measured_ends([start, end], lambda one: Period(one, span).ordinal), periods, span.offset.n)
    return index_of(PeriodArray(ordinals, PeriodDtype(span)), name)
