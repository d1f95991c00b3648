"""`Timestamp` and `Timedelta`. Each keeps its value in nanoseconds, and the unit that it is stored in."""

from __future__ import annotations

import collections
import datetime

import _frame_objects
import numpy as np

import pandas as pd
from pandas._base import INT64, MISSING, NAN, NO_DEFAULT, filled, is_float, is_integer, lacking
from pandas._columns.make import as_column
from pandas._columns.operators import FUNCTIONS, operate
from pandas._missing import BINARY, NaT
from pandas._times.reading import (
    DAY_NAMES,
    DURATION_UNITS,
    MONTH_NAMES,
    NOT_A_TIME,
    Reading,
    duration_unit,
    read_duration,
)
from pandas._times.zones import (
    DAY,
    EPOCH,
    EPOCH_DAY,
    NANOSECONDS,
    UTC,
    as_zone,
    delta_nanos,
    finer,
    unit_for,
    utc_ticks,
)
from pandas.errors import OutOfBoundsDatetime, OutOfBoundsTimedelta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from pandas._types import Array, Frequency, Label, Zone


def rounded(ticks: Array, step: int, mode: str) -> Any:
    """To a multiple of `step`, for an integer or an array. Halves go to the even multiple."""
    if mode == "floor":
        return ticks // step * step
    if mode == "ceil":
        return -(-ticks // step) * step
    whole, twice = ticks // step, ticks % step * 2
    return (whole + ((twice > step) | ((twice == step) & (whole % 2 == 1)))) * step


def fixed_nanos(freq: Frequency) -> int:
    offset = pd._late.to_offset(freq)
    if offset._size is None:
        raise ValueError(f"{offset} is a non-fixed frequency")
    return int(offset.n * offset._size)


def numpy_nanos(value: Any) -> tuple[int, str]:
    unit = value.dtype._unit if value.dtype._unit in NANOSECONDS else "s"
    return int(value.astype(f"{value.dtype.kind}8[{unit}]").astype(INT64)) * NANOSECONDS[unit], unit


def number_nanos(value: Any, unit: str | None) -> tuple[int, str]:
    size = duration_unit(unit or "ns")
    if is_integer(value) or float(value).is_integer():
        return int(value) * size, "ns" if size == 1 else "us"
    return int(value) * size + round(round(value - int(value), len(str(size)) - 1) * size), "ns"


def is_time_gap(value: Any) -> bool:
    return value in NOT_A_TIME if isinstance(value, str) else _frame_objects.is_na(value)


class TimeScalar:
    __array_priority__ = 100
    _nanos: int
    _unit: str

    @property
    def unit(self) -> str:
        return self._unit

    @property
    def value(self) -> int:
        return self._nanos

    @property
    def _ticks(self) -> int:
        return self._nanos // NANOSECONDS[self._unit]

    @property
    def asm8(self) -> Any:
        return self.to_numpy()

    def to_numpy(self) -> Any:
        return (np.datetime64 if isinstance(self, datetime.datetime) else np.timedelta64)(self._ticks, self._unit)

    def _compare(self, name: str, other: Any) -> Any:
        raise NotImplementedError

    def __eq__(self, other: Any) -> Any:
        return self._compare("eq", other)

    def __ne__(self, other: Any) -> Any:
        return self._compare("ne", other)

    def __lt__(self, other: Any) -> Any:
        return self._compare("lt", other)

    def __le__(self, other: Any) -> Any:
        return self._compare("le", other)

    def __gt__(self, other: Any) -> Any:
        return self._compare("gt", other)

    def __ge__(self, other: Any) -> Any:
        return self._compare("ge", other)

    def _with_array(self, name: str, other: Any, reflected: bool = False) -> Any:
        if not isinstance(other, np.ndarray):
            return NotImplemented
        return operate(name, as_column(other.ravel()), self, not reflected)._numpy().reshape(other.shape)


class Timestamp(TimeScalar, datetime.datetime):
    __module__ = "pandas"
    nanosecond: int

    @classmethod
    def _of(cls, nanos: Any, unit: str, tz: Zone = None) -> Timestamp:
        try:
            time = EPOCH + datetime.timedelta(0, 0, nanos // 1000)
        except OverflowError:
            raise OutOfBoundsDatetime(f"Out of bounds timestamp: {nanos} nanoseconds from 1970") from None
        if unit == "ns" and not MISSING < nanos < -MISSING:
            raise OutOfBoundsDatetime(f"Out of bounds nanosecond timestamp: {time}")
        if tz is not None:
            time = time.replace(tzinfo=UTC).astimezone(tz)
        made = datetime.datetime.__new__(
            cls,
            time.year,
            time.month,
            time.day,
            time.hour,
            time.minute,
            time.second,
            time.microsecond,
            time.tzinfo,
            fold=time.fold,
        )
        made._nanos, made._unit, made.nanosecond = nanos, unit, nanos % 1000
        return made

    @classmethod
    def _on_clock(
        cls, nanos: int, unit: str, tz: Zone, ambiguous: str | bool = "raise", nonexistent: str = "raise"
    ) -> Timestamp:
        if tz is None:
            return cls._of(nanos, unit)
        ticks = int(utc_ticks(filled(1, nanos // NANOSECONDS[unit]), unit, tz, ambiguous, nonexistent)[0])
        return NaT if ticks == MISSING else cls._of(ticks * NANOSECONDS[unit], unit, tz)

    def __new__(
        cls,
        ts_input: Any = NO_DEFAULT,
        *parts: Any,
        tz: Zone = None,
        unit: str | None = None,
        nanosecond: int = 0,
        tzinfo: Any = None,
        fold: Any = None,
        **fields: Any,
    ) -> Any:
        tz, value = as_zone(tzinfo if tz is None else tz), ts_input
        if parts or fields:
            value = datetime.datetime(*(() if value is NO_DEFAULT else (value, *parts)), **fields)
        elif type(value) is cls and tz is None:
            return value
        elif is_time_gap(value):
            return NaT
        if isinstance(value, str):
            if value in ("now", "today"):
                return cls.now(tz)
            read = Reading(value)
            unit = "ns" if read.precision == "nanosecond" else "us"
            if read.offset is None:
                return cls._on_clock(read.clock_nanos(), unit, tz)
            return cls._of(read.clock_nanos() - read.offset * 10**9, unit, tz or as_zone(read.offset))
        if isinstance(value, Timestamp):
            return value.tz_localize(tz) if value.tzinfo is None else value.tz_convert(tz or value.tzinfo)
        if isinstance(value, datetime.datetime):
            nanos, unit = delta_nanos(value.replace(tzinfo=None) - EPOCH) + nanosecond, "ns" if nanosecond else "us"
            if value.tzinfo is not None:
                return cls._of(nanos - delta_nanos(value.utcoffset()), unit, tz or value.tzinfo)
            return cls._on_clock(nanos, unit, tz, "raise" if fold is None else not fold)
        if isinstance(value, datetime.date):
            return cls._on_clock((value.toordinal() - EPOCH_DAY) * DAY, "s", tz)
        if isinstance(value, np.datetime64):
            return cls._on_clock(*numpy_nanos(value), tz)
        if is_integer(value) or is_float(value):
            return cls._of(*number_nanos(value, unit), tz)
        raise TypeError(f"Cannot convert input [{value}] of type {type(value)} to Timestamp")

    def __reduce_ex__(self, _protocol: Any) -> tuple[Any, tuple[Any, Any, Any]]:
        return Timestamp._of, (self._nanos, self._unit, self.tzinfo)

    def __hash__(self) -> int:
        return hash(self._nanos) if self.nanosecond else datetime.datetime.__hash__(self)

    def __str__(self) -> str:
        return self.isoformat(" ")

    def __format__(self, spec: str) -> str:
        return self.strftime(spec) if spec else str(self)

    def __repr__(self) -> str:
        if self.tzinfo is None:
            return f"Timestamp('{self}')"
        return f"Timestamp('{self.tz_localize(None)}{self.strftime('%z')}', tz='{self.tzinfo}')"

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> Any:
        if timespec != "nanoseconds" and not (timespec == "auto" and self.nanosecond):
            return datetime.datetime.isoformat(self, sep, timespec)
        text = datetime.datetime.isoformat(self, sep, "microseconds")
        return f"{text[:26]}{self.nanosecond:03}{text[26:]}"

    @property
    def _clock(self) -> int:
        return self._nanos if self.tzinfo is None else self._nanos + delta_nanos(self.utcoffset())

    def _compare(self, name: Label, other: Any) -> Any:
        if isinstance(other, (datetime.datetime, np.datetime64)):
            if (other := Timestamp(other)) is NaT:
                return name == "ne"
            if (self.tzinfo is None) == (other.tzinfo is None):
                return FUNCTIONS[name](self._nanos, other._nanos)
            if name not in ("eq", "ne"):
                raise TypeError("Cannot compare tz-naive and tz-aware timestamps")
        elif not isinstance(other, datetime.date):
            return self._with_array(name, other)
        elif name not in ("eq", "ne"):
            raise TypeError(
                "Cannot compare Timestamp with datetime.date. Use ts == pd.Timestamp(date) or ts.date() == date "
                "instead."
            )
        return name == "ne"

    def __add__(self, other: Any) -> Any:
        if is_integer(other):
            raise TypeError(NO_INTEGERS.format("Timestamp"))
        if not isinstance(other, (datetime.timedelta, np.timedelta64)):
            return self._with_array("add", other)
        other = Timedelta(other)
        return (
            NaT
            if other is NaT
            else Timestamp._of(self._nanos + other._nanos, finer(self._unit, other._unit), self.tzinfo)
        )

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, (datetime.timedelta, np.timedelta64, int)):
            return self + -other  # type: ignore[operator]
        if not isinstance(other, (datetime.datetime, np.datetime64)):
            return self._with_array("sub", other)
        if (other := Timestamp(other)) is NaT:
            return NaT
        if (self.tzinfo is None) != (other.tzinfo is None):
            raise TypeError("Cannot subtract tz-naive and tz-aware datetime-like objects.")
        return Timedelta._of(self._nanos - other._nanos, finer(self._unit, other._unit))

    def __rsub__(self, other: Any) -> Any:
        return (
            -(self - other)
            if isinstance(other, (datetime.datetime, np.datetime64))
            else self._with_array("sub", other, True)
        )

    @classmethod
    def now(cls, tz: Zone = None) -> Any:
        return cls(datetime.datetime.now(as_zone(tz)))

    @classmethod
    def today(cls, tz: Zone = None) -> Any:
        return cls.now(tz)

    @classmethod
    def utcnow(cls) -> Any:
        return cls.now(UTC)

    @classmethod
    def fromtimestamp(cls, ts: Any, tz: Zone = None) -> Any:
        return cls(datetime.datetime.fromtimestamp(ts, as_zone(tz)))

    @classmethod
    def utcfromtimestamp(cls, ts: Any) -> Any:
        return cls.fromtimestamp(ts, UTC)

    @classmethod
    def fromordinal(cls, ordinal: Any, tz: Zone = None) -> Any:
        return cls(datetime.datetime.fromordinal(ordinal), tz=tz)

    @classmethod
    def combine(cls, date: Any, time: Any) -> Any:  # type: ignore[override]
        return cls(datetime.datetime.combine(date, time))

    @classmethod
    def fromisoformat(cls, text: str) -> Any:
        return cls(datetime.datetime.fromisoformat(text))

    @property
    def tz(self) -> Any:
        return self.tzinfo

    @property
    def quarter(self) -> int:
        return (self.month + 2) // 3

    @property
    def day_of_week(self) -> int:
        return self.weekday()

    @property
    def day_of_year(self) -> int:
        return self.toordinal() - datetime.date(self.year, 1, 1).toordinal() + 1

    @property
    def days_in_month(self) -> int:
        return month_length(self.year * 12 + self.month - 1)

    @property
    def week(self) -> int:
        return self.isocalendar()[1]

    @property
    def is_leap_year(self) -> bool:
        return month_length(self.year * 12 + 1) == 29

    @property
    def is_month_start(self) -> bool:
        return self.day == 1

    @property
    def is_month_end(self) -> bool:
        return self.day == self.days_in_month

    @property
    def is_quarter_start(self) -> bool:
        return self.day == 1 and self.month % 3 == 1

    @property
    def is_quarter_end(self) -> bool:
        return self.is_month_end and self.month % 3 == 0

    @property
    def is_year_start(self) -> bool:
        return (self.month, self.day) == (1, 1)

    @property
    def is_year_end(self) -> bool:
        return (self.month, self.day) == (12, 31)

    dayofweek, dayofyear, daysinmonth, weekofyear = day_of_week, day_of_year, days_in_month, week

    def day_name(self, locale: str | None = None) -> str:
        return english(DAY_NAMES, locale)[self.weekday()]

    def month_name(self, locale: str | None = None) -> str:
        return english(MONTH_NAMES, locale)[self.month - 1]

    def timestamp(self) -> float:
        return round(self._nanos / 10**9, 6)

    def to_datetime64(self) -> Any:
        return self.to_numpy()

    def strftime(self, format: str) -> str:
        return datetime.datetime.strftime(self, format.replace("%N", f"{self._nanos % 10**9:09}"))

    def to_julian_date(self) -> float:
        return self._clock / DAY + 2440587.5

    def to_period(self, freq: Frequency = None) -> Any:
        return pd.Period(self, freq)

    def to_pydatetime(self) -> Any:
        return datetime.datetime(
            self.year,
            self.month,
            self.day,
            self.hour,
            self.minute,
            self.second,
            self.microsecond,
            self.tzinfo,
            fold=self.fold,
        )

    def as_unit(self, unit: str) -> Any:
        return Timestamp._of(rounded(self._nanos, NANOSECONDS[unit], "floor"), unit, self.tzinfo)

    def normalize(self) -> Any:
        return Timestamp._on_clock(self._clock // DAY * DAY, self._unit, self.tzinfo, True, "shift_forward")

    def _round(self, mode: str, freq: Frequency, ambiguous: Any, nonexistent: Any) -> Any:
        return Timestamp._on_clock(
            rounded(self._clock, fixed_nanos(freq), mode), self._unit, self.tzinfo, ambiguous, nonexistent
        )

    def round(self, freq: Frequency, ambiguous: str = "raise", nonexistent: str = "raise") -> Any:
        return self._round("round", freq, ambiguous, nonexistent)

    def floor(self, freq: Frequency, ambiguous: str = "raise", nonexistent: str = "raise") -> Any:
        return self._round("floor", freq, ambiguous, nonexistent)

    def ceil(self, freq: Frequency, ambiguous: str = "raise", nonexistent: str = "raise") -> Any:
        return self._round("ceil", freq, ambiguous, nonexistent)

    def tz_localize(self, tz: Zone, ambiguous: str = "raise", nonexistent: str = "raise") -> Any:
        if self.tzinfo is not None and tz is not None:
            raise TypeError("Cannot localize tz-aware Timestamp, use tz_convert for conversions")
        return Timestamp._on_clock(self._clock, self._unit, as_zone(tz), ambiguous, nonexistent)

    def tz_convert(self, tz: Zone) -> Any:
        if self.tzinfo is None:
            raise TypeError("Cannot convert tz-naive Timestamp, use tz_localize to localize")
        return Timestamp._of(self._nanos, self._unit, as_zone(tz))

    astimezone = tz_convert  # type: ignore[assignment]

    def replace(self, *parts: Any, nanosecond: Any = None, **fields: Any) -> Any:
        made = Timestamp(
            self.to_pydatetime().replace(*parts, **fields),
            nanosecond=self.nanosecond if nanosecond is None else nanosecond,
        )
        return made.as_unit(unit_for(made._nanos, self._unit))


NO_INTEGERS = (
    "Addition/subtraction of integers and integer-arrays with {} is no longer supported.  Instead of "
    "adding/subtracting `n`, use `n * obj.freq`"
)


def english(names: list[str], locale: str | None) -> list[str]:
    if locale is not None and not locale.lower().startswith(("en", "c")):
        raise lacking(f"the locale {locale!r}")
    return names


def month_start(months: int) -> int:
    """The ordinal of the first day of a month that counts from the year 0."""
    return datetime.date(months // 12, months % 12 + 1, 1).toordinal()


def month_length(months: int) -> int:
    return 31 if months % 12 == 11 else month_start(months + 1) - month_start(months)


COMPONENTS = ("days", "hours", "minutes", "seconds", "milliseconds", "microseconds", "nanoseconds")
Components = collections.namedtuple("Components", "days hours minutes seconds milliseconds microseconds nanoseconds")


class Timedelta(TimeScalar, datetime.timedelta):
    __module__ = "pandas"

    @classmethod
    def _of(cls, nanos: Any, unit: str) -> Timedelta:
        if not MISSING < nanos // NANOSECONDS[unit] < -MISSING:
            raise OutOfBoundsTimedelta(f"Cannot cast {nanos} nanoseconds to unit='{unit}' without overflow.")
        made = datetime.timedelta.__new__(cls, 0, 0, nanos // 1000)
        made._nanos, made._unit = nanos, unit
        return made

    def __new__(cls, value: Any = NO_DEFAULT, unit: str | None = None, **parts: Any) -> Any:
        if value is NO_DEFAULT:
            if not parts or set(parts) - {"weeks", *COMPONENTS}:
                raise ValueError(
                    "cannot construct a Timedelta from the passed arguments, allowed keywords are [weeks, days, "
                    "hours, minutes, seconds, milliseconds, microseconds, nanoseconds]"
                )
            nanos = sum(number_nanos(count, "W" if name == "weeks" else name)[0] for name, count in parts.items())
            return cls._of(nanos, "ns" if "nanoseconds" in parts else unit_for(nanos, "us"))
        if isinstance(value, Timedelta):
            return value
        if is_time_gap(value):
            return NaT
        if isinstance(value, str):
            if unit is not None:
                raise ValueError("unit must not be specified if the value is a str")
            nanos = read_duration(value)
            return cls._of(
                nanos, "ns" if "ns" in value or "nano" in value or value.isdigit() else unit_for(nanos, "us")
            )
        if isinstance(value, datetime.timedelta):
            return cls._of(delta_nanos(value), "us")
        if isinstance(value, np.timedelta64):
            return cls._of(*numpy_nanos(value))
        if is_integer(value) or is_float(value):
            return cls._of(*number_nanos(value, unit))
        if getattr(value, "_size", None):
            return cls._of(fixed_nanos(value), unit_for(value._size, "s"))
        raise ValueError(
            f"Value must be Timedelta, string, integer, float, timedelta or convertible, not {type(value).__name__}"
        )

    def __reduce__(self) -> tuple[Any, tuple[Any, Any]]:
        return Timedelta._of, (self._nanos, self._unit)

    def __hash__(self) -> int:
        return hash(self._nanos) if self._nanos % 1000 else datetime.timedelta.__hash__(self)

    def __bool__(self) -> bool:
        return self._nanos != 0

    def __repr__(self) -> str:
        return f"Timedelta('{self}')"

    def __neg__(self) -> Any:
        return Timedelta._of(-self._nanos, self._unit)

    def __pos__(self) -> Self:
        return self

    def __abs__(self) -> Any:
        return Timedelta._of(abs(self._nanos), self._unit)

    def __str__(self) -> str:
        days, hours, minutes, seconds, *_ = self.components
        fraction = self._nanos % 10**9
        digits = f".{fraction:09}" if fraction % 1000 else f".{fraction // 1000:06}" if fraction else ""
        return f"{days} days {'+' * (days < 0)}{hours:02}:{minutes:02}:{seconds:02}{digits}"

    def _scaled(self, nanos: Any) -> Timedelta:
        size = NANOSECONDS[self._unit]
        return (
            NaT
            if nanos != nanos
            else Timedelta._of(
                int(nanos / size if isinstance(nanos, float) else abs(nanos) // size * (-1 if nanos < 0 else 1)) * size,
                self._unit,
            )
        )

    def _compare(self, name: Label, other: Any) -> Any:
        if not isinstance(other, (datetime.timedelta, np.timedelta64)):
            return self._with_array(name, other)
        return name == "ne" if (other := Timedelta(other)) is NaT else FUNCTIONS[name](self._nanos, other._nanos)

    def _operate(self, name: str, other: Any, reflected: bool) -> Any:
        if isinstance(other, pd._late.Tick):
            other = Timedelta(other)
        if isinstance(other, (datetime.timedelta, np.timedelta64)) and name != "mul":
            if (other := Timedelta(other)) is NaT:
                return NAN if name.endswith("div") else NaT
            result = FUNCTIONS[name](*((other._nanos, self._nanos) if reflected else (self._nanos, other._nanos)))
            return result if name.endswith("div") else Timedelta._of(result, finer(self._unit, other._unit))
        if isinstance(other, (datetime.date, np.datetime64)) and (name == "add" or (name == "sub" and reflected)):
            return (
                FUNCTIONS[name](other, self.to_pytimedelta())
                if type(other) is datetime.date
                else FUNCTIONS[name](Timestamp(other), self)
            )
        if (is_integer(other) or is_float(other)) and (name == "mul" or (name not in ("add", "sub") and not reflected)):
            return self._scaled(FUNCTIONS[name](self._ticks, pd._late.plain_value(other)) * NANOSECONDS[self._unit])
        return self._with_array(name, other, reflected)

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    @property
    def nanoseconds(self) -> int:
        return self._nanos % 1000

    @property
    def components(self) -> Any:
        seconds, micros = self.seconds, self.microseconds
        return Components(
            self.days,
            seconds // 3600,
            seconds // 60 % 60,
            seconds % 60,
            micros // 1000,
            micros % 1000,
            self._nanos % 1000,
        )

    @property
    def resolution_string(self) -> str:
        return next(name for name in ("D", "h", "min", "s", "ms", "us", "ns") if not self._nanos % DURATION_UNITS[name])

    def to_pytimedelta(self) -> Any:
        return datetime.timedelta(self.days, self.seconds, self.microseconds)

    def to_timedelta64(self) -> Any:
        return self.to_numpy()

    def as_unit(self, unit: str) -> Any:
        return Timedelta._of(rounded(self._nanos, NANOSECONDS[unit], "floor"), unit)

    def round(self, freq: Frequency) -> Any:
        return Timedelta._of(rounded(self._nanos, fixed_nanos(freq), "round"), self._unit)

    def floor(self, freq: Frequency) -> Any:
        return Timedelta._of(rounded(self._nanos, fixed_nanos(freq), "floor"), self._unit)

    def ceil(self, freq: Frequency) -> Any:
        return Timedelta._of(rounded(self._nanos, fixed_nanos(freq), "ceil"), self._unit)

    def isoformat(self) -> str:
        days, hours, minutes, seconds, *_ = self.components
        return f"P{days}DT{hours}H{minutes}M{f'{seconds}.{self._nanos % 10**9:09}'.rstrip('0').rstrip('.')}S"


for _name in BINARY:
    setattr(Timedelta, f"__{_name}__", lambda self, other, name=_name: self._operate(name, other, False))
    setattr(Timedelta, f"__r{_name}__", lambda self, other, name=_name: self._operate(name, other, True))
for _class in (Timestamp, Timedelta):
    for _name, _value in (
        ("min", _class._of(MISSING + 1, "ns")),
        ("max", _class._of(-MISSING - 1, "ns")),
        ("resolution", Timedelta._of(1, "ns")),
    ):
        setattr(_class, _name, _value)
