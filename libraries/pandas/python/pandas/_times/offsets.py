"""Steps in time. Most land on *anchor days*, which each class numbers in order: `_day(number)` is one of them."""

from __future__ import annotations

import datetime
import itertools

import numpy as np

import pandas as pd
from pandas._base import MISSING, is_integer, is_list_like, lacking
from pandas._missing import NaT, NaTType
from pandas._times.reading import DAY_NAMES, DURATION_UNITS, MONTH_NAMES
from pandas._times.scalars import COMPONENTS, Timedelta, Timestamp, fixed_nanos, month_length, month_start, number_nanos
from pandas._times.zones import DAY, EPOCH_DAY, for_each_distinct, moved, unit_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._types import Array


MONTH_CODES = [name[:3].upper() for name in MONTH_NAMES]
DAY_CODES = [name[:3].upper() for name in DAY_NAMES]
OFFSET_CLASSES: dict[str, Any] = {}


def weekday_of(day: int) -> int:
    return (day - 1) % 7


def months_of(day: int) -> int:
    date = datetime.date.fromordinal(day)
    return date.year * 12 + date.month - 1


class BaseOffset:
    __array_priority__ = 1000
    _is_scalar = True
    _prefix = ""
    # The nanoseconds in one step, where all steps are alike on the clock.
    _size: Any = None
    # Each further argument, with its default.
    _defaults: tuple[tuple[str, Any], ...] = ()

    def __init_subclass__(cls) -> None:
        if "_prefix" in vars(cls):
            OFFSET_CLASSES[cls._prefix] = cls

    def __init__(self, n: int = 1, normalize: bool = False, *args: Any, **kwds: Any) -> None:
        if n != int(n):
            raise ValueError(f"`n` argument must be an integer, got {n}")
        self.n, self.normalize, defaults = int(n), normalize, dict(self._defaults)
        if unknown := set(kwds) - set(defaults):
            raise TypeError(f"__init__() got an unexpected keyword argument '{unknown.pop()}'")
        self.kwds: dict[str, Any] = defaults | dict(zip(defaults, args, strict=False)) | kwds

    def __setstate__(self, state: Any) -> None:
        if "kwds" in state:
            vars(self).update(state)
        else:
            type(self).__init__(
                self,
                state["n"],
                state["normalize"],
                **{name: state[name] for name, _ in self._defaults if name in state},
            )

    def __getattr__(self, name: str) -> Any:
        if name == "kwds" or name not in self.kwds:
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return self.kwds[name]

    def _times(self, n: int) -> Any:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), n=n)
        return twin

    def _suffix(self) -> str:
        return ""

    def _details(self) -> str:
        return ", ".join(f"{name}={value!r}" for name, value in sorted(self.kwds.items()) if value is not None)

    @property
    def name(self) -> str:
        return self._prefix + self._suffix()

    rule_code = name

    @property
    def freqstr(self) -> str:
        return repr(self) if not self._prefix else self.name if self.n == 1 else f"{self.n}{self.name}"

    @property
    def base(self) -> Any:
        return self._times(1)

    @property
    def nanos(self) -> int:
        return fixed_nanos(self)

    def copy(self) -> Any:
        return self._times(self.n)

    def __repr__(self) -> str:
        details = self._details()
        return (
            f"<{f'{self.n} * ' if self.n != 1 else ''}{type(self).__name__}"
            + f"{'s' * (abs(self.n) != 1)}{': ' * bool(details)}{details}>"
        )

    def __hash__(self) -> int:
        return hash((type(self), self.n))

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, str):
            try:
                other = pd._late.to_offset(other)
            except ValueError:
                return False
        return type(other) is type(self) and (self.n, self.normalize, self.kwds) == (
            other.n,
            other.normalize,
            other.kwds,
        )

    def __neg__(self) -> Any:
        return self._times(-self.n)

    def __mul__(self, other: Any) -> Any:
        return self._times(self.n * int(other)) if is_integer(other) else NotImplemented

    __rmul__ = __mul__

    def __add__(self, other: Any) -> Any:
        if other is NaT:
            return NaT
        if type(other) is type(self) and self.kwds == other.kwds:
            return self._times(self.n + other.n)
        if not isinstance(other, (datetime.date, np.datetime64)):
            return NotImplemented
        time = Timestamp(other)
        clock = self._move(time._clock)
        if self.normalize:
            clock -= clock % DAY
        return Timestamp._on_clock(clock, unit_for(clock, time._unit), time.tzinfo)

    def __radd__(self, other: Any) -> Any:
        return self.__add__(other)

    def __rsub__(self, other: Any) -> Any:
        return (-self).__add__(other)

    def __sub__(self, other: Any) -> Any:
        return self.__add__(-other) if isinstance(other, (BaseOffset, datetime.timedelta)) else NotImplemented

    def _day(self, number: int) -> int:
        raise NotImplementedError

    def _near(self, day: int) -> int:
        """The number of an anchor day close to this one."""
        raise NotImplementedError

    def _latest(self, day: int) -> int:
        number = self._near(day)
        while self._day(number) > day:
            number -= 1
        while self._day(number + 1) <= day:
            number += 1
        return number

    def _move(self, clock: int) -> int:
        day = clock // DAY + EPOCH_DAY
        number = self._latest(day)
        return clock + (self._day(number + self.n + (self.n <= 0 and self._day(number) != day)) - day) * DAY

    def _move_all(self, ticks: Array, size: int) -> Any:
        """As `_move`, for ticks of `size` nanoseconds."""
        per_day = DAY // size
        days = np.where(ticks == MISSING, MISSING, ticks // per_day)
        return moved(ticks, for_each_distinct(days, lambda day: (self._move(day * DAY) - day * DAY) // size))

    def _is_on(self, clock: int) -> bool:
        day = clock // DAY + EPOCH_DAY
        return self._day(self._latest(day)) == day

    def is_on_offset(self, dt: Any) -> bool:
        clock = Timestamp(dt)._clock
        return not (self.normalize and clock % DAY) and self._is_on(clock)

    def rollforward(self, dt: Any) -> Any:
        return Timestamp(dt) if self.is_on_offset(dt) else self._times(1) + dt

    def rollback(self, dt: Any) -> Any:
        return Timestamp(dt) if self.is_on_offset(dt) else self._times(-1) + dt


class Day(BaseOffset):
    _prefix, _size = "D", DAY

    def _move(self, clock: Any) -> Any:
        return clock + self.n * self._size

    def _move_all(self, ticks: Array, size: int) -> Any:
        return moved(ticks, self.n * self._size // size)

    def _is_on(self, _clock: Any) -> bool:
        return True

    def __add__(self, other: Any) -> Any:
        if isinstance(other, BaseOffset) and other._size and type(other) is not type(self):
            return tick_of(self.nanos + other.nanos)
        return Timedelta(self) + other if isinstance(other, datetime.timedelta) else super().__add__(other)


class Tick(BaseOffset):
    """A step of fixed length, which takes no notice of a zone's clock."""

    _move, _move_all, _is_on = Day._move, Day._move_all, Day._is_on  # type: ignore[assignment]

    def __add__(self, other: Any) -> Any:
        if type(other) is type(self):
            return self._times(self.n + other.n)
        if isinstance(other, BaseOffset) and other._size:
            return tick_of(self.nanos + other.nanos)
        if isinstance(other, (datetime.date, np.datetime64)):
            return Timestamp(other) + Timedelta(self)
        return Timedelta(self) + other if isinstance(other, (datetime.timedelta, NaTType)) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.nanos)

    def __eq__(self, other: Any) -> Any:
        return (
            Timedelta(self) == Timedelta(other)
            if isinstance(other, (Tick, datetime.timedelta))
            else super().__eq__(other)
        )

    def __lt__(self, other: Any) -> Any:
        return Timedelta(self) < Timedelta(other)

    def __gt__(self, other: Any) -> Any:
        return Timedelta(self) > Timedelta(other)


class Hour(Tick):
    _prefix, _size = "h", 3600 * 10**9


class Minute(Tick):
    _prefix, _size = "min", 60 * 10**9


class Second(Tick):
    _prefix, _size = "s", 10**9


class Milli(Tick):
    _prefix, _size = "ms", 10**6


class Micro(Tick):
    _prefix, _size = "us", 1000


class Nano(Tick):
    _prefix, _size = "ns", 1


def tick_of(nanos: int) -> BaseOffset:
    return next(cls(nanos // cls._size) for cls in (Hour, Minute, Second, Milli, Micro, Nano) if not nanos % cls._size)


class Week(BaseOffset):
    _prefix, _defaults = "W", (("weekday", None),)

    def _suffix(self) -> str:
        return "" if self.weekday is None else f"-{DAY_CODES[self.weekday]}"

    def _details(self) -> str:
        return f"weekday={self.weekday}"

    def _day(self, number: int) -> Any:
        return 7 * number + self.weekday + 1

    def _near(self, day: Any) -> Any:
        return day // 7

    def _move(self, clock: Any) -> Any:
        return clock + 7 * self.n * DAY if self.weekday is None else super()._move(clock)

    def _is_on(self, clock: Any) -> Any:
        return self.weekday is None or super()._is_on(clock)


class MonthlyOffset(BaseOffset):
    """One anchor day in every `_months` months."""

    _months, _is_end, _is_business = 1, False, False

    def _month(self) -> int:
        return int(next(iter(self.kwds.values()))) if self._months > 1 else 1

    def _suffix(self) -> str:
        return f"-{MONTH_CODES[self._month() - 1]}" if self._months > 1 else ""

    def _near(self, day: Any) -> Any:
        return (months_of(day) - self._month() + 1) // self._months

    def _day(self, number: int) -> Any:
        return self._day_in(number * self._months + self._month() - 1)

    def _day_in(self, months: int) -> int:
        day = month_start(months) + (month_length(months) - 1 if self._is_end else 0)
        while self._is_business and not self._is_open(day):
            day += -1 if self._is_end else 1
        return day

    def _is_open(self, day: int) -> bool:
        return weekday_of(day) < 5


class MonthBegin(MonthlyOffset):
    _prefix = "MS"


class MonthEnd(MonthlyOffset):
    _prefix, _is_end = "ME", True


class BusinessMonthBegin(MonthlyOffset):
    _prefix, _is_business = "BMS", True


class BusinessMonthEnd(MonthlyOffset):
    _prefix, _is_end, _is_business = "BME", True, True


class QuarterBegin(MonthlyOffset):
    _prefix, _months, _defaults = "QS", 3, (("startingMonth", 3),)


class QuarterEnd(QuarterBegin):
    _prefix, _is_end = "QE", True


class BusinessQuarterBegin(QuarterBegin):
    _prefix, _is_business = "BQS", True


class BusinessQuarterEnd(QuarterEnd):
    _prefix, _is_business = "BQE", True


class HalfYearBegin(MonthlyOffset):
    _prefix, _months, _defaults = "HYS", 6, (("startingMonth", 1),)


class HalfYearEnd(MonthlyOffset):
    _prefix, _months, _is_end, _defaults = "HYE", 6, True, (("startingMonth", 6),)


class YearBegin(MonthlyOffset):
    _prefix, _months, _defaults = "YS", 12, (("month", 1),)


class YearEnd(MonthlyOffset):
    _prefix, _months, _is_end, _defaults = "YE", 12, True, (("month", 12),)


class BYearBegin(YearBegin):
    _prefix, _is_business = "BYS", True


class BYearEnd(YearEnd):
    _prefix, _is_business = "BYE", True


class WeekOfMonth(MonthlyOffset):
    _prefix, _defaults = "WOM", (("week", 0), ("weekday", 0))

    def _suffix(self) -> str:
        return f"-{self.week + 1}{DAY_CODES[self.weekday]}"

    def _day_in(self, months: int) -> Any:
        return (first := month_start(months)) + (self.weekday - weekday_of(first)) % 7 + 7 * self.week


class LastWeekOfMonth(MonthlyOffset):
    _prefix, _defaults = "LWOM", (("weekday", 0),)

    def _suffix(self) -> str:
        return f"-{DAY_CODES[self.weekday]}"

    def _day_in(self, months: int) -> Any:
        return (last := month_start(months + 1) - 1) - (weekday_of(last) - self.weekday) % 7


class SemiMonthBegin(BaseOffset):
    _prefix, _defaults = "SMS", (("day_of_month", 15),)

    def _suffix(self) -> str:
        return f"-{self.day_of_month}"

    def _near(self, day: Any) -> Any:
        return 2 * months_of(day)

    def _day(self, number: int) -> Any:
        return month_start(number // 2) + (self.day_of_month - 1 if number % 2 else 0)


class SemiMonthEnd(SemiMonthBegin):
    _prefix = "SME"

    def _day(self, number: int) -> Any:
        return super()._day(number) - (not number % 2)


class Easter(BaseOffset):
    def _near(self, day: Any) -> Any:
        return months_of(day) // 12

    def _day(self, number: int) -> Any:
        century, golden = number // 100, number % 19
        epact = (century - century // 4 - (8 * century + 13) // 25 + 19 * golden + 15) % 30
        full_moon = datetime.date(number, 3, 21).toordinal() + epact - (epact == 29 or (epact == 28 and golden > 10))
        return full_moon + 7 - (weekday_of(full_moon) + 1) % 7


class BusinessDay(BaseOffset):
    _prefix = "B"

    def _near(self, day: Any) -> Any:
        return (day - 1) // 7 * 5 + min(weekday_of(day), 4)

    def _day(self, number: int) -> Any:
        return number // 5 * 7 + number % 5 + 1


class CustomDays(BaseOffset):
    """Business days with a week and holidays of the caller's."""

    _defaults = (("weekmask", "Mon Tue Wed Thu Fri"), ("holidays", None), ("calendar", None))

    def _details(self) -> str:
        return ""

    def _is_open(self, day: int) -> bool:
        if "_closed" not in vars(self):
            days = [
                *(() if self.holidays is None else self.holidays),
                *(self.calendar.holidays() if self.calendar else ()),
            ]
            mask = self.weekmask
            self._week = (
                [bool(int(one)) for one in mask]
                if not isinstance(mask, str) or mask.isdigit()
                else [name[:3] in mask for name in DAY_NAMES]
            )
            if not any(self._week):
                raise ValueError("Cannot construct a numpy.busdaycal with a weekmask of all zeros")
            self._closed = {Timestamp(one).toordinal() for one in days}
        return self._week[weekday_of(day)] and day not in self._closed

    def _is_on(self, clock: Any) -> bool:
        return self._is_open(clock // DAY + EPOCH_DAY)

    def _move(self, clock: Any) -> Any:
        day = start = clock // DAY + EPOCH_DAY
        for _ in range(abs(self.n) or not self._is_open(day)):
            day = next(filter(self._is_open, itertools.count(day + (step := -1 if self.n < 0 else 1), step)))
        return clock + (day - start) * DAY


class CustomBusinessDay(CustomDays):
    _prefix = "C"


class CustomBusinessMonthBegin(MonthlyOffset):
    _prefix, _is_business, _defaults, _is_open, _details = (
        "CBMS",
        True,
        CustomDays._defaults,
        CustomDays._is_open,
        CustomDays._details,
    )


class CustomBusinessMonthEnd(CustomBusinessMonthBegin):
    _prefix, _is_end = "CBME", True


class BusinessHour(BaseOffset):
    _prefix, _defaults = "bh", (("start", "09:00"), ("end", "17:00"))

    def _hours(self) -> tuple[int, int]:
        if is_list_like(self.start):
            raise lacking("BusinessHour with several openings")
        start, end = (Timestamp(f"1970-01-01 {one}")._nanos for one in (self.start, self.end))
        return start, (end - start) % DAY

    def _details(self) -> str:
        return f"bh={str(self.start)[:5].zfill(5)}-{str(self.end)[:5].zfill(5)}"

    def _is_on(self, clock: Any) -> Any:
        return BusinessDay()._is_on(since := clock - self._hours()[0]) and since % DAY <= self._hours()[1]

    def _move_all(self, ticks: Array, size: int) -> Array:
        return np.where(ticks == MISSING, MISSING, for_each_distinct(ticks, lambda one: self._move(one * size) // size))

    def rollforward(self, dt: Any) -> Any:
        return Timestamp(dt) if self.is_on_offset(dt) else self._times(0) + dt

    def rollback(self, dt: Any) -> Any:
        return Timestamp(dt) if self.is_on_offset(dt) else self._times(-1) + dt + Hour()

    def _move(self, clock: Any) -> Any:
        (start, length), days = self._hours(), BusinessDay()
        day, within = divmod(clock - start, DAY)
        number = days._latest(day + EPOCH_DAY)
        worked = (
            number * length
            + (min(within, length) if days._day(number) == day + EPOCH_DAY else length)
            + self.n * Hour._size
        )
        number, within = divmod(worked, length)
        if self.n < 0 and not within:
            number, within = number - 1, length
        return (days._day(number) - EPOCH_DAY) * DAY + start + within


class OffsetType(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, BaseOffset)


CLOCK_FIELDS = ("hour", "minute", "second", "microsecond")


class DateOffset(BaseOffset, metaclass=OffsetType):
    """Plural arguments are added, and singular ones replace."""

    def __init__(self, n: int = 1, normalize: bool = False, **kwds: Any) -> None:
        super().__init__(n, normalize)
        if unknown := set(kwds) - {
            "years",
            "months",
            "weeks",
            *COMPONENTS,
            "year",
            "month",
            "day",
            "weekday",
            *CLOCK_FIELDS,
        }:
            raise ValueError(f"Invalid argument/s or bad combination of arguments: {sorted(unknown)}")
        self.kwds = kwds

    def _is_on(self, _clock: Any) -> bool:
        return True

    def _move(self, clock: Any) -> Any:
        given, day = self.kwds or {"days": 1}, datetime.date.fromordinal(clock // DAY + EPOCH_DAY)
        months = (
            given.get("year", day.year) * 12
            + given.get("month", day.month)
            - 1
            + self.n * (12 * given.get("years", 0) + given.get("months", 0))
        )
        within = clock % DAY
        for name, limit in zip(CLOCK_FIELDS, (24, 60, 60, 10**6), strict=True):
            if name in given:
                within += (given[name] - within // DURATION_UNITS[name] % limit) * DURATION_UNITS[name]
        clock = (
            month_start(months) + min(given.get("day", day.day), month_length(months)) - 1 - EPOCH_DAY
        ) * DAY + within
        clock += self.n * sum(
            number_nanos(given[name], "W" if name == "weeks" else name)[0]
            for name in ("weeks", *COMPONENTS)
            if name in given
        )
        if "weekday" not in given:
            return clock
        wanted, today = given["weekday"], weekday_of(clock // DAY + EPOCH_DAY)
        nth, wanted = (
            getattr(wanted, "nth", None) or getattr(wanted, "n", None) or 1,
            getattr(wanted, "weekday", wanted),
        )
        return clock + ((wanted - today) % 7 + 7 * (nth - 1) if nth > 0 else 7 * (nth + 1) - (today - wanted) % 7) * DAY

    def _move_all(self, ticks: Array, size: int) -> Any:
        if self.kwds.keys() & {"weekday", *CLOCK_FIELDS}:
            return BusinessHour._move_all(self, ticks, size)  # type: ignore[arg-type]
        return super()._move_all(ticks, size)


BDay, CDay, BMonthBegin, BMonthEnd = BusinessDay, CustomBusinessDay, BusinessMonthBegin, BusinessMonthEnd
BQuarterBegin, BQuarterEnd, CBMonthBegin, CBMonthEnd = (
    BusinessQuarterBegin,
    BusinessQuarterEnd,
    CustomBusinessMonthBegin,
    CustomBusinessMonthEnd,
)
