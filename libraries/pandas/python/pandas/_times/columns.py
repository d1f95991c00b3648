"""Columns of times, durations and periods. Each is `int64` ticks, with the least integer for `NaT`."""

from __future__ import annotations

import datetime

import _frame_dates
import _frame_objects
import _frame_verbs
import numpy as np

import pandas as pd
from pandas._base import (
    BOOL,
    FLOAT64,
    INT64,
    MISSING,
    NAN,
    NO_DEFAULT,
    any_flagged,
    check_choice,
    filled,
    is_float,
    is_integer,
    positions_of,
)
from pandas._columns.base import Backed, Column, Plain, StringArray, object_column, read_only
from pandas._columns.make import as_column, cast, column_text, from_list, single
from pandas._columns.masked import masked
from pandas._columns.operators import FUNCTIONS, operate_objects
from pandas._dtypes import STR, DatetimeTZDtype, PeriodDtype, unit_of
from pandas._missing import BINARY, COMPARISONS, NaT
from pandas._times.frequencies import inferred_frequency, to_offset
from pandas._times.offsets import BaseOffset, Day, Tick
from pandas._times.periods import PERIOD_FIELDS, Period, span_near, span_of
from pandas._times.reading import DAY_NAMES, DURATION_UNITS, MONTH_NAMES
from pandas._times.scalars import COMPONENTS, NO_INTEGERS, Timedelta, Timestamp, english, fixed_nanos, rounded
from pandas._times.zones import DAY, NANOSECONDS, as_zone, clock_ticks, finer, for_each_distinct, moved, utc_ticks
from pandas.errors import OutOfBoundsDatetime, OutOfBoundsTimedelta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pandas._tables.table import Series
    from pandas._types import Array, Dtype, Frequency, Label, Zone


FIELD_ALIASES = {
    "dayofweek": "day_of_week",
    "weekday": "day_of_week",
    "dayofyear": "day_of_year",
    "daysinmonth": "days_in_month",
}
DATE_FIELDS = (
    *"year month day hour minute second microsecond nanosecond quarter day_of_week day_of_year days_in_month".split(),
    *FIELD_ALIASES,
)
DATE_TESTS = (
    "is_month_start is_month_end is_quarter_start is_quarter_end is_year_start is_year_end is_leap_year".split()
)
TIME_DTYPES = {(kind, unit): np.dtype(f"{kind}8[{unit}]") for kind in "Mm" for unit in NANOSECONDS}


def datetimes(ticks: Array, unit: str, tz: Zone = None) -> Column:
    return DatetimeArray(ticks, TIME_DTYPES["M", unit] if tz is None else DatetimeTZDtype(unit, tz))


def timedeltas(ticks: Array, unit: str) -> Column:
    return TimedeltaArray(ticks, TIME_DTYPES["m", unit])


def with_gaps(values: Any, missing: Array, gap: Any) -> Any:
    if not any_flagged(missing):
        return values
    return np.where(missing, gap, values)


class Ticks(Backed):
    def __init__(self, ticks: Array, dtype: Dtype) -> None:
        self._data, self.dtype = ticks, dtype

    def _box(self, ticks: int) -> Any:
        raise NotImplementedError

    def _at(self, position: int) -> Any:
        return self._box(int(self._data[position]))

    def _item_text(self, value: Any) -> str:
        return f"'{value}'"

    @property
    def asi8(self) -> Any:
        return read_only(self._data)

    def tolist(self) -> Any:
        codes, firsts = _frame_verbs.factorize(self._data, False)
        return _frame_objects.take(
            _frame_objects.objects(list(map(self._box, self._data[firsts].tolist()))), codes
        ).tolist()

    def _each_distinct(self, function: Callable[..., Any]) -> Column:
        codes, firsts = self._factorize()
        return from_list(list(map(function, self._take(firsts).tolist())))._pick(codes)

    def _compare_ticks(self, name: str, ticks: Array) -> Column:
        flags, missing = FUNCTIONS[name](self._data, ticks), self.isna() | (ticks == MISSING)
        if any_flagged(missing):
            flags[missing] = name == "ne"
        return Plain(flags)

    def _refuse(self, name: str, other: Any) -> Column:
        if name in ("eq", "ne"):
            return Plain(filled(len(self), name == "ne", BOOL))
        shown = type(other._numpy() if type(other) is Plain else other).__name__
        if name in COMPARISONS:
            raise TypeError(f"Invalid comparison between dtype={self.dtype} and {shown}")
        if name in ("add", "sub") and (is_integer(other) or getattr(other, "_kind", "") in ("i", "u")):
            raise TypeError(NO_INTEGERS.format(type(self).__name__))
        raise TypeError(f"cannot {'subtract' if name == 'sub' else name} {type(self).__name__} and {shown}")


class UnitTicks(Ticks):
    tz: Any = None

    @property
    def unit(self) -> str:
        return unit_of(self.dtype)

    def _rebuilt(self, ticks: Array, unit: str) -> Column:
        return datetimes(ticks, unit, self.tz) if self._kind == "M" else timedeltas(ticks, unit)

    def _numpy(self) -> Any:
        return self._objects() if self.tz else self._public()

    def _public(self) -> Any:
        return read_only(self._data.view(TIME_DTYPES[self._kind, self.unit]))

    def to_numpy(self, dtype: Dtype = None, copy: bool = False, na_value: Any = NO_DEFAULT) -> Any:
        return (
            super().to_numpy(dtype, copy, na_value)
            if dtype is None or np.dtype(dtype).kind != "M"
            else self._public().astype(dtype)
        )

    def as_unit(self, unit: str) -> Any:
        check_choice("unit", unit, *NANOSECONDS)
        old, new, missing = NANOSECONDS[self.unit], NANOSECONDS[unit], self.isna()
        if old == new:
            return self
        if old > new and any_flagged(beyond := (abs(self._data) > -MISSING // (old // new) - 1) & ~missing):
            raise (OutOfBoundsDatetime if self._kind == "M" else OutOfBoundsTimedelta)(
                f"Out of bounds {'nanosecond' if unit == 'ns' else unit} timestamp: {self[beyond][0]}"
            )
        return self._rebuilt(
            with_gaps(self._data * (old // new) if old > new else self._data // (new // old), missing, MISSING), unit
        )

    def _operand(self, name: str, other: Any) -> Any:
        """A scalar as a column of one row, and strings as times if they are to be compared."""
        if isinstance(other, Tick) or (isinstance(other, Day) and self._kind == "m"):
            other = Timedelta(other)
        if other is NaT or (name in COMPARISONS and not isinstance(other, Column) and _frame_objects.is_na(other)):
            return self._like(filled(1, MISSING)) if name != "add" else timedeltas(filled(1, MISSING), "s")
        if isinstance(other, (datetime.datetime, datetime.timedelta, np.datetime64, np.timedelta64)):
            return single(other)
        if name in COMPARISONS and (isinstance(other, str) or getattr(other, "_kind", "") == "T"):
            try:
                read = pd._late.cast_to_times(single(other) if isinstance(other, str) else other, self.dtype, True)
            except ValueError:
                return other
            return read
        return as_column(other.tolist()) if getattr(other, "_kind", "") == "O" else other

    def _combine(self, name: str, other: Any, reflected: bool) -> Column:
        given, other = other, self._operand(name, other)
        if getattr(other, "_kind", "") == "O":
            return as_column(operate_objects(name, self, other, reflected).tolist())
        if not isinstance(other, UnitTicks):
            return self._combine_other(name, other, reflected)
        unit = finer(self.unit, other.unit)
        ours, theirs, kinds = (
            self.as_unit(unit),
            other.as_unit(unit),
            (other._kind + self._kind if reflected else self._kind + other._kind),
        )
        is_mismatched = kinds == "MM" and (self.tz is None) != (other.tz is None)
        if name in COMPARISONS:
            return (
                self._refuse(name, given)
                if is_mismatched or kinds[0] != kinds[1]
                else ours._compare_ticks(name, theirs._data)
            )
        if is_mismatched and name == "sub":
            raise TypeError("Cannot subtract tz-naive and tz-aware datetime-like objects.")
        if (name, kinds) not in (("add", "Mm"), ("add", "mM"), ("sub", "Mm"), ("sub", "MM")) and (
            kinds != "mm" or name not in BINARY or name == "mul"
        ):
            return self._refuse(name, given)
        missing = ours.isna() | theirs.isna()
        with np.errstate(all="ignore"):
            result = FUNCTIONS[name](*((theirs._data, ours._data) if reflected else (ours._data, theirs._data)))
        if name.endswith("div"):
            return Plain(with_gaps(result, missing, NAN))
        result = with_gaps(result, missing, MISSING)
        return timedeltas(result, unit) if kinds[0] == kinds[1] else datetimes(result, unit, self.tz or other.tz)

    def _combine_other(self, name: str, other: Any, reflected: bool) -> Column:
        raise NotImplementedError

    def _clock(self) -> Any:
        return clock_ticks(self._data, self.unit, self.tz)

    def _round(self, mode: str, freq: Frequency, ambiguous: Any, nonexistent: Any) -> Column:
        ticks = with_gaps(
            rounded(self._clock(), max(fixed_nanos(freq) // NANOSECONDS[self.unit], 1), mode), self.isna(), MISSING
        )
        return self._like(utc_ticks(ticks, self.unit, self.tz, ambiguous, nonexistent))

    def round(self, freq: Frequency, ambiguous: str = "raise", nonexistent: str = "raise") -> Any:  # type: ignore[override]
        return self._round("round", freq, ambiguous, nonexistent)

    def floor(self, freq: Frequency, ambiguous: str = "raise", nonexistent: str = "raise") -> Any:
        return self._round("floor", freq, ambiguous, nonexistent)

    def ceil(self, freq: Frequency, ambiguous: str = "raise", nonexistent: str = "raise") -> Any:
        return self._round("ceil", freq, ambiguous, nonexistent)

    def _all_multiples(self, nanos: int) -> bool:
        return nanos <= NANOSECONDS[self.unit] or not any_flagged(
            (self._clock() % (nanos // NANOSECONDS[self.unit]) != 0) & ~self.isna()
        )


class DatetimeArray(UnitTicks):
    __module__ = "pandas.arrays"
    _kind = "M"

    @property
    def tz(self) -> Any:
        return getattr(self.dtype, "tz", None)

    def _box(self, ticks: Array) -> Any:
        return NaT if ticks == MISSING else Timestamp._of(ticks * NANOSECONDS[unit := self.unit], unit, self.tz)

    def _field(self, name: str) -> Any:
        return _frame_dates.field(self._clock(), self.unit, name)

    def _texts(self) -> Any:
        if self.tz is not None:
            digits = next(
                name
                for nanos, name in ((10**9, "seconds"), (1000, "microseconds"), (1, "nanoseconds"))
                if self._all_multiples(nanos)
            )
            return column_text(cast(self._each_distinct(lambda time: time.isoformat(" ", digits)), STR))
        pattern = next(
            pattern
            for nanos, pattern in (
                (DAY, ""),
                (10**9, " %H:%M:%S"),
                (10**6, " %H:%M:%S.%L"),
                (1000, " %H:%M:%S.%f"),
                (1, " %H:%M:%S.%N"),
            )
            if self._all_multiples(nanos)
        )
        return _frame_dates.format(self._data, self.unit, f"%Y-%m-%d{pattern}")

    def _combine_other(self, name: Label, other: Any, reflected: bool) -> Any:
        if not isinstance(other, BaseOffset) or name not in ("add", "sub") or (name == "sub" and reflected):
            return self._refuse(name, other)
        ticks = (other if name == "add" else -other)._move_all(self._clock(), NANOSECONDS[self.unit])
        result = self._like(utc_ticks(ticks, self.unit, self.tz))
        return result.normalize() if other.normalize else result

    def __getattr__(self, name: str) -> Any:
        if name in DATE_FIELDS:
            return with_gaps(self._field(FIELD_ALIASES.get(name, name)).astype("int32"), self.isna(), NAN)
        if name not in DATE_TESTS:
            raise AttributeError(f"'DatetimeArray' object has no attribute '{name}'")
        if name == "is_leap_year":
            flags = ((year := self._field("year")) % 4 == 0) & ((year % 100 != 0) | (year % 400 == 0))
        else:
            _, span, side = name.split("_")
            flags = (self._field("day") == (1 if side == "start" else self._field("days_in_month"))) & (
                (self._field("month") - (side == "start")) % {"month": 1, "quarter": 3, "year": 12}[span] == 0
            )
        return flags & ~self.isna()

    def _objects_of(self, ticks: Array, function: Callable[..., Any]) -> Any:
        return _frame_objects.take(
            self._like(ticks)._each_distinct(function)._objects(), np.where(self.isna(), -1, np.arange(len(self))), NaT
        )

    @property
    def date(self) -> Any:
        return self._objects_of(self.normalize()._data, Timestamp.date)

    @property
    def time(self) -> Any:
        return self._objects_of(self._data, Timestamp.time)

    @property
    def timetz(self) -> Any:
        return self._objects_of(self._data, Timestamp.timetz)

    @property
    def is_normalized(self) -> bool:
        return self._all_multiples(DAY)

    def to_pydatetime(self) -> Any:
        return _frame_objects.objects([one.to_pydatetime() for one in self.tolist()])

    def to_julian_date(self) -> Any:
        return with_gaps(self._clock() / (DAY // NANOSECONDS[self.unit]) + 2440587.5, self.isna(), NAN)

    def normalize(self) -> Any:
        return self._round("floor", "D", True, "shift_forward")

    def day_name(self, locale: str | None = None) -> Any:
        return from_list(english(DAY_NAMES, locale))._take(with_gaps(self._field("day_of_week"), self.isna(), -1))

    def month_name(self, locale: str | None = None) -> Any:
        return from_list(english(MONTH_NAMES, locale))._take(self._field("month") - 1)

    def isocalendar(self) -> Any:
        parts = {"year": self._field("iso_year"), "week": self._field("week"), "day": self._field("day_of_week") + 1}
        return pd.DataFrame({name: masked(values.astype("uint32"), self.isna()) for name, values in parts.items()})

    def strftime(self, date_format: str) -> Any:
        text = (
            None
            if "%L" in date_format or "%N" in date_format
            else _frame_dates.format(self._clock(), self.unit, date_format)
        )
        return (
            cast(self._each_distinct(lambda time: time.strftime(date_format)), STR)
            if text is None
            else StringArray(text)
        )

    def tz_localize(self, tz: Zone, ambiguous: str = "raise", nonexistent: str = "raise") -> Column:
        if self.tz is not None and tz is not None:
            raise TypeError("Already tz-aware, use tz_convert to convert.")
        return datetimes(utc_ticks(self._clock(), self.unit, tz := as_zone(tz), ambiguous, nonexistent), self.unit, tz)

    def tz_convert(self, tz: Zone) -> Column:
        if self.tz is None:
            raise TypeError("Cannot convert tz-naive timestamps, use tz_localize to localize")
        return datetimes(self._data, self.unit, as_zone(tz))

    def to_period(self, freq: Frequency = None) -> PeriodArray:
        if freq is None and (freq := inferred_frequency(self)) is None:
            raise ValueError("You must pass a freq argument as current index has none.")
        span, size = (
            span_near(to_offset(freq))
            if isinstance(freq, BaseOffset) or freq.partition("-")[0] in ("ME", "MS", "QE", "QS", "YE", "YS")
            else span_of(freq),
            NANOSECONDS[self.unit],
        )
        if span.months:
            ordinals = (self._field("months") + span.lead) // span.months
        elif span.offset._size:
            ordinals = (
                self._clock() * (size // span.offset._size)
                if size > span.offset._size
                else self._clock() // (span.offset._size // size)
            )
        else:
            ordinals = for_each_distinct(
                with_gaps(self._clock() // (DAY // size), self.isna(), MISSING), lambda day: span.ordinal(day * DAY)
            )
        return PeriodArray(with_gaps(ordinals, self.isna(), MISSING), PeriodDtype(span))


class TimedeltaArray(UnitTicks):
    __module__ = "pandas.arrays"
    _kind = "m"

    def _box(self, ticks: Array) -> Any:
        return NaT if ticks == MISSING else Timedelta._of(ticks * NANOSECONDS[unit := self.unit], unit)

    def _unary(self, function: Callable[..., Any]) -> Any:
        return self._like(with_gaps(function(self._data), self.isna(), MISSING))

    def _texts(self) -> Any:
        digits = next(
            count for nanos, count in ((DAY, None), (10**9, 0), (1000, 6), (1, 9)) if self._all_multiples(nanos)
        )

        def text(one: Any) -> Any:
            return (
                f"{one.days} days"
                if digits is None
                else f"{str(one).partition('.')[0]}.{one._nanos % 10**9:09}"[: digits - 9 - (not digits) or None]
            )

        return column_text(cast(self._each_distinct(text), STR))

    def _combine_other(self, name: Label, other: Any, reflected: bool) -> Any:
        is_number = is_integer(other) or is_float(other) or getattr(other, "_kind", "") in ("i", "u", "f", "b")
        if not is_number or name not in ("mul", "truediv", "floordiv", "mod") or (reflected and name != "mul"):
            return self._refuse(name, other)
        with np.errstate(all="ignore"):
            result = FUNCTIONS[name](self._data, other._numpy() if isinstance(other, Column) else other)
            return self._like(with_gaps(result.astype(INT64), self.isna() | ~np.isfinite(result), MISSING))

    def _part(self, nanos: int, limit: int | None = None) -> Any:
        size = NANOSECONDS[self.unit]
        whole = self._data // (nanos // size) if nanos >= size else self._data * (size // nanos)
        return with_gaps(whole if limit is None else (whole % limit).astype("int32"), self.isna(), NAN)

    @property
    def days(self) -> Any:
        return self._part(DAY)

    @property
    def seconds(self) -> Any:
        return self._part(10**9, 86_400)

    @property
    def microseconds(self) -> Any:
        return self._part(1000, 10**6)

    @property
    def nanoseconds(self) -> Any:
        return self._part(1, 1000)

    @property
    def components(self) -> Any:
        parts = {
            name: self._part(DURATION_UNITS[name], limit)
            for name, limit in zip(COMPONENTS, (None, 24, 60, 60, 1000, 1000, 1000), strict=True)
        }
        return pd.DataFrame(parts, dtype=FLOAT64 if self._hasna() else INT64)

    def total_seconds(self) -> Any:
        return with_gaps(self._data / (10**9 // NANOSECONDS[self.unit]), self.isna(), NAN)

    def to_pytimedelta(self) -> Any:
        return _frame_objects.objects([one if one is NaT else one.to_pytimedelta() for one in self.tolist()])


class PeriodArray(Ticks):
    __module__ = "pandas.arrays"
    _kind = "P"

    def _box(self, ticks: Array) -> Any:
        return NaT if ticks == MISSING else Period._of(ticks, self.dtype.span)

    def _public(self) -> Any:
        return self._objects()

    def __getattr__(self, name: str) -> Any:
        if name not in (*PERIOD_FIELDS, "quarter", "qyear"):
            raise AttributeError(f"'PeriodArray' object has no attribute '{name}'")
        values = for_each_distinct(self._data, lambda ordinal: int(getattr(self._box(ordinal), name)))
        return values != 0 if name == "is_leap_year" else with_gaps(values, self.isna(), -1)

    def _combine(self, name: str, other: Any, reflected: bool) -> Column:
        span = self.dtype.span
        if isinstance(other, str) and name in COMPARISONS:
            other = Period(other, span)
        if isinstance(other, Period):
            other = single(other)
        if other is NaT:
            other = self._like(filled(1, MISSING))
        if isinstance(other, PeriodArray):
            if name in ("eq", "ne") and other.dtype != self.dtype:
                return self._refuse(name, other)
            span.check_same(other.dtype.span)
            if name in COMPARISONS:
                return self._compare_ticks(name, other._data)
            if name != "sub":
                return self._refuse(name, other)
            steps = with_gaps(
                (self._data - other._data) * (-1 if reflected else 1), self.isna() | other.isna(), MISSING
            )
            return object_column([NaT if step == MISSING else span.offset.base * step for step in steps.tolist()])
        if name not in ("add", "sub") or (name == "sub" and reflected):
            return self._refuse(name, other)
        steps = positions_of(list(map(span.steps, other.tolist()))) if isinstance(other, Column) else span.steps(other)
        return self._like(moved(self._data, steps if name == "add" else -steps))

    def asfreq(self, freq: Frequency = None, how: str = "E") -> PeriodArray:
        span = span_of(freq)
        return PeriodArray(
            with_gaps(
                for_each_distinct(self._data, lambda ordinal: self._box(ordinal).asfreq(span, how).ordinal),
                self.isna(),
                MISSING,
            ),
            PeriodDtype(span),
        )

    def to_timestamp(self, freq: Frequency = None, how: str = "start") -> Column:
        ticks = for_each_distinct(self._data, lambda ordinal: self._box(ordinal).to_timestamp(freq, how)._ticks)
        return datetimes(with_gaps(ticks, self.isna(), MISSING), "ns" if self.dtype.span.letter == "ns" else "us")

    def strftime(self, date_format: str) -> Column:
        return cast(self._each_distinct(lambda period: period.strftime(date_format)), STR)

    @property
    def start_time(self) -> Any:
        return self.to_timestamp()

    @property
    def end_time(self) -> Any:
        return self.to_timestamp(how="end")

    @property
    def freq(self) -> Any:
        return self.dtype.freq

    @property
    def freqstr(self) -> Any:
        return self.dtype.span.name


TIME_MEMBERS = {
    "M": (
        *DATE_FIELDS,
        *DATE_TESTS,
        *"date time timetz tz unit as_unit round floor ceil normalize is_normalized day_name month_name".split(),
        *"isocalendar strftime tz_localize tz_convert to_period to_pydatetime to_julian_date".split(),
    ),
    "m": tuple(
        (
            "days seconds microseconds nanoseconds components total_seconds to_pytimedelta unit as_unit round floor "
            "ceil"
        ).split()
    ),
    "P": (*PERIOD_FIELDS, *"quarter qyear asfreq to_timestamp strftime start_time end_time freq freqstr".split()),
}


class TimeAccessor:
    """`Series.dt`."""

    def __init__(self, series: Series) -> None:
        self._series, self._column = (
            series,
            series._values._decoded() if series._values._kind == "C" else series._values,
        )
        if self._column._kind not in TIME_MEMBERS:
            raise AttributeError("Can only use .dt accessor with datetimelike values")

    def _wrap(self, value: Any) -> Any:
        if isinstance(value, pd.DataFrame):
            return value.set_axis(self._series._index)
        if isinstance(value, np.ndarray):
            value = Plain(value)
        return self._series._with([value]) if isinstance(value, Column) else value

    def __dir__(self) -> list[str]:
        return list(TIME_MEMBERS[self._column._kind])

    def __getattr__(self, name: str) -> Any:
        kind = self._column._kind
        if name == "freq" and kind != "P":
            return inferred_frequency(self._column)
        if name not in TIME_MEMBERS[kind]:
            raise AttributeError(
                f"'{ {'M': 'Datetime', 'm': 'Timedelta', 'P': 'Period'}[kind] }Properties' object has no "
                f"attribute '{name}'"
            )
        value = getattr(self._column, name)
        return (
            (lambda *args, **kwargs: self._wrap(value(*args, **kwargs)))
            if hasattr(value, "__self__")
            else self._wrap(value)
        )
