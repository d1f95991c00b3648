"""`Period`: the number of a span of time, counted from the one that holds the start of 1970."""

from __future__ import annotations

import datetime

import numpy as np

import pandas as pd
from pandas._base import MISSING, is_integer, positions_of
from pandas._columns.base import Operand
from pandas._columns.operators import FUNCTIONS
from pandas._dtypes import PeriodDtype
from pandas._missing import COMPARISONS, NaT
from pandas._times.frequencies import to_offset
from pandas._times.offsets import BaseOffset, BusinessDay, MonthEnd, QuarterEnd, Week, YearEnd, months_of
from pandas._times.reading import Reading
from pandas._times.scalars import Timedelta, Timestamp, is_time_gap, month_start, rounded
from pandas._times.zones import DAY, EPOCH_DAY, NANOSECONDS, unit_for
from pandas.errors import IncompatibleFrequency

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._times.columns import PeriodArray
    from pandas._types import Frequency


PRECISION_FREQS = {
    "year": "Y",
    "quarter": "Q",
    "month": "M",
    "day": "D",
    "hour": "h",
    "minute": "min",
    "second": "s",
    "millisecond": "ms",
    "microsecond": "us",
    "nanosecond": "ns",
}
SPAN_FORMATS = {
    "Y": "%F",
    "Q": "%FQ%q",
    "M": "%Y-%m",
    "D": "%Y-%m-%d",
    "B": "%Y-%m-%d",
    "h": "%Y-%m-%d %H:00",
    "min": "%Y-%m-%d %H:%M",
    "s": "%Y-%m-%d %H:%M:%S",
    "ms": "%Y-%m-%d %H:%M:%S.%l",
    "us": "%Y-%m-%d %H:%M:%S.%u",
    "ns": "%Y-%m-%d %H:%M:%S.%n",
}


class Span:
    """A frequency of periods."""

    def __init__(self, offset: Any) -> None:
        if type(offset) not in (YearEnd, QuarterEnd, MonthEnd, Week, BusinessDay) and not offset._size:
            raise ValueError(f"{offset.name} is not supported as period frequency")
        self.offset, self.months = offset, getattr(offset, "_months", 0)
        self.letter = offset._prefix.removesuffix("E")
        self.name = f"{offset.n if offset.n != 1 else ''}{self.letter}{offset._suffix()}"
        # How many months a fiscal year ends before the calendar's.
        self.lead = 12 - offset._month() if self.months > 1 else 0

    def ordinal(self, clock: int) -> int:
        if self.offset._size:
            return int(clock // self.offset._size)
        day = clock // DAY + EPOCH_DAY
        if self.months:
            return int((months_of(day) - 1970 * 12 + self.lead) // self.months)
        return int(
            self.offset._latest(day - 1)
            - self.offset._latest(EPOCH_DAY - 1)
            + (self.letter == "W" and self.offset.weekday > 2)
        )

    def start(self, ordinal: int) -> int:
        if self.offset._size:
            return int(ordinal * self.offset._size)
        if self.months:
            return (month_start(ordinal * self.months - self.lead + 1970 * 12) - EPOCH_DAY) * DAY
        number = ordinal + self.offset._latest(EPOCH_DAY - 1) - (self.letter == "W" and self.offset.weekday > 2)
        return (
            int((self.offset._day(number) + 1 if self.letter == "W" else self.offset._day(number + 1)) - EPOCH_DAY)
            * DAY
        )

    def edge(self, ordinal: int, how: str) -> int:
        if how.lower() not in ("s", "start", "begin", "e", "end", "finish"):
            raise ValueError("How must be one of S or E")
        if how.lower()[0] in "sb":
            return self.start(ordinal)
        return self.start(ordinal) + DAY - 1 if self.letter == "B" else self.start(ordinal + self.offset.n) - 1

    def steps(self, other: Any) -> int:
        """How many periods an integer, an offset or a duration is."""
        if is_integer(other):
            return int(other * self.offset.n)
        if isinstance(other, BaseOffset) and other.base == self.offset.base:
            return other.n
        if (
            self.offset._size
            and (not isinstance(other, BaseOffset) or other._size)
            and not Timedelta(other)._nanos % self.offset._size
        ):
            return int(Timedelta(other)._nanos // self.offset._size)
        raise IncompatibleFrequency(
            f"Input has different freq={getattr(other, 'freqstr', other)} from Period(freq={self.name})"
        )

    def check_same(self, other: Any) -> None:
        if other.name != self.name:
            raise IncompatibleFrequency(f"Input has different freq={other.name} from Period(freq={self.name})")


def span_of(freq: Frequency) -> Span:
    if isinstance(freq, Span):
        return freq
    if isinstance(freq, str):
        head, dash, suffix = freq.partition("-")
        letters = head.lstrip("0123456789")
        if letters in ("ME", "QE", "YE"):
            raise ValueError(
                f'Invalid frequency: {freq}. Failed to parse with error message: ValueError("for Period, please '
                f"use '{letters[0]}{dash}{suffix}' instead of '{letters}{dash}{suffix}'\")"
            )
        if letters.upper() in ("M", "Q", "Y"):
            freq = f"{head.upper()}E{dash}{suffix}"
    return Span(to_offset(freq))


def span_near(offset: Any) -> Span:
    """The periods that the times of a frequency fall in."""
    if months := getattr(offset, "_months", 0):
        return span_of({1: "M", 3: "Q", 12: "Y"}[months] + (offset._suffix() if offset._is_end else ""))
    return span_of(offset)


class Period:
    __module__ = "pandas"
    __array_priority__ = 100
    _is_scalar = True
    ordinal: int
    _span: Span

    @classmethod
    def _of(cls, ordinal: Any, span: Span) -> Period:
        made = object.__new__(cls)
        made.ordinal, made._span = ordinal, span
        return made

    def __new__(
        cls,
        value: Any = None,
        freq: Frequency = None,
        ordinal: Any = None,
        year: int | None = None,
        month: int | None = None,
        quarter: Any = None,
        day: Any = None,
        hour: Any = None,
        minute: Any = None,
        second: Any = None,
    ) -> Any:
        if isinstance(value, Period):
            return value if freq is None else value.asfreq(freq)
        if ordinal is not None:
            return cls._of(ordinal, span_of(freq))
        if year is not None:
            value = (
                f"{year}Q{quarter}"
                if quarter
                else datetime.datetime(year, month or 1, day or 1, hour or 0, minute or 0, second or 0)
            )
        if is_time_gap(value):
            return NaT
        if (isinstance(value, str) and value not in ("now", "today")) or is_integer(value):
            read = Reading(str(value).rpartition("/")[2] if len(str(value)) == 21 and value[10] == "/" else str(value))
            span = span_of(PRECISION_FREQS[read.precision] if freq is None else freq)
            is_fiscal = read.precision == "quarter" and span.letter == "Q"
            return cls._of(
                (read.time.year - 1970) * 4 + read.time.month // 3 if is_fiscal else span.ordinal(read.clock_nanos()),
                span,
            )
        if freq is None:
            raise ValueError("Must supply freq for datetime value")
        return cls._of((span := span_of(freq)).ordinal(Timestamp(value)._clock), span)

    @staticmethod
    def _column_of(items: list[Any]) -> PeriodArray | None:
        spans = {item._span.name: item._span for item in items if isinstance(item, Period)}
        return (
            pd._late.PeriodArray(
                positions_of([getattr(item, "ordinal", MISSING) for item in items]), PeriodDtype(*spans.values())
            )
            if len(spans) == 1
            else None
        )

    @classmethod
    def now(cls, freq: Frequency) -> Any:
        return cls(Timestamp.now(), freq)

    def __reduce__(self) -> tuple[Any, tuple[Any, Any]]:
        return Period._of, (self.ordinal, self._span)

    def __hash__(self) -> int:
        return hash((self.ordinal, self._span.name))

    def __repr__(self) -> str:
        return f"Period('{self}', '{self.freqstr}')"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __str__(self) -> str:
        if self._span.letter == "W":
            return f"{self.start_time:%Y-%m-%d}/{self._inside():%Y-%m-%d}"
        return self.strftime(SPAN_FORMATS[self._span.letter])

    def _inside(self) -> Timestamp:
        """The time that gives the period's fields: its start, or its last day if it is longer than one."""
        span = self._span
        clock = span.start(self.ordinal + 1) - DAY if span.months or span.letter == "W" else span.start(self.ordinal)
        return Timestamp._of(clock, unit_for(clock, "us"))

    def strftime(self, fmt: Any) -> str:
        time = self._inside()
        fraction = f"{time._nanos % 10**9:09}"
        for letter, text in (
            ("%q", self.quarter),
            ("%F", self.qyear),
            ("%f", f"{self.qyear % 100:02}"),
            ("%l", fraction[:3]),
            ("%u", fraction[:6]),
            ("%n", fraction),
        ):
            fmt = fmt.replace(letter, str(text))
        return time.strftime(fmt)

    def __getattr__(self, name: str) -> Any:
        if name not in PERIOD_FIELDS:
            raise AttributeError(f"'Period' object has no attribute '{name}'")
        return getattr(self._inside(), "day_of_week" if name == "weekday" else name)

    @property
    def freq(self) -> Any:
        return self._span.offset

    @property
    def freqstr(self) -> str:
        return self._span.name

    @property
    def quarter(self) -> int:
        return self.ordinal % 4 + 1 if self._span.letter == "Q" else self._inside().quarter

    @property
    def qyear(self) -> int:
        return self.ordinal // 4 + 1970 if self._span.letter == "Q" else self._inside().year

    @property
    def start_time(self) -> Any:
        return self.to_timestamp()

    @property
    def end_time(self) -> Any:
        return self.to_timestamp(how="end")

    def asfreq(self, freq: Frequency, how: str = "E") -> Any:
        return Period._of((span := span_of(freq)).ordinal(self._span.edge(self.ordinal, how)), span)

    def to_timestamp(self, freq: Frequency = None, how: str = "start") -> Any:
        unit, clock = "ns" if self._span.letter == "ns" else "us", self._span.edge(self.ordinal, how)
        if freq is not None and how.lower()[0] in "sb":
            return self.asfreq(freq, how)._inside()
        return Timestamp._of(rounded(clock, NANOSECONDS[unit], "floor"), unit)

    def __add__(self, other: Any) -> Any:
        if other is NaT:
            return NaT
        is_step = is_integer(other) or isinstance(other, (BaseOffset, datetime.timedelta, np.timedelta64))
        return Period._of(self.ordinal + self._span.steps(other), self._span) if is_step else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if not isinstance(other, Period):
            return NotImplemented if isinstance(other, Operand) else self + -other
        self._span.check_same(other._span)
        return self.freq.base * (self.ordinal - other.ordinal)

    def _compare(self, name: str, other: Any) -> Any:
        if not isinstance(other, Period):
            return NotImplemented
        if name in ("eq", "ne") and self.freqstr != other.freqstr:
            return name == "ne"
        self._span.check_same(other._span)
        return FUNCTIONS[name](self.ordinal, other.ordinal)


for _name in COMPARISONS:
    setattr(Period, f"__{_name}__", lambda self, other, name=_name: self._compare(name, other))

PERIOD_FIELDS = (
    "year month day hour minute second week weekofyear weekday dayofweek day_of_week dayofyear day_of_year "
    "days_in_month daysinmonth is_leap_year"
).split()
