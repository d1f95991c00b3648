"""Dates on an axis, where each is the number of days since 1970."""

from __future__ import annotations

from datetime import UTC, date, datetime, timedelta

from matplotlib._data import NAN, as_array, is_many, plain
from matplotlib._formatters import Formatter
from matplotlib._lacking import cosmetic, lacking_in
from matplotlib._locators import MAX_TICKS, Locator, MultipleLocator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from datetime import tzinfo
    from typing import Any

    from matplotlib._types import Array

MO, TU, WE, TH, FR, SA, SU = MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = range(7)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FIRST_DAY = _EPOCH.toordinal()


def _days(moment: Any) -> float:
    if moment is None:
        return NAN
    if isinstance(moment, str):
        moment = datetime.fromisoformat(moment)
    if not isinstance(moment, datetime):
        return float(moment.toordinal() - _FIRST_DAY)
    seconds = moment.hour * 3600 + moment.minute * 60 + moment.second + moment.microsecond / 1e6
    if moment.tzinfo is not None and (offset := moment.utcoffset()):
        seconds -= offset.total_seconds()
    return moment.toordinal() - _FIRST_DAY + seconds / 86400


def _zone(tz: str | tzinfo | None) -> tzinfo:
    if not isinstance(tz, str):
        return tz or UTC
    from zoneinfo import ZoneInfo

    return ZoneInfo(tz)


def date2num(d: Any) -> float | Array:
    return as_array([_days(each) for each in plain(d)]) if is_many(d) else _days(plain(d))


datestr2num = date2num


def num2date(x: Any, tz: Any = None) -> datetime | list[Any]:
    return [num2date(each, tz) for each in x] if is_many(x) else _moment(x, tz)


def _moment(x: float, tz: Any = None) -> datetime:
    if not -719162 <= x < 2932897:
        raise ValueError(f"Date ordinal {x} is out of range: Matplotlib dates must be between year 0001 and 9999.")
    moment = _EPOCH + timedelta(microseconds=round(x * 86400e6))
    return moment if tz is None else moment.astimezone(_zone(tz))


def num2timedelta(x: Any) -> timedelta | list[timedelta]:
    return [timedelta(days=each) for each in plain(x)] if is_many(x) else timedelta(days=x)


def drange(dstart: date, dend: date, delta: timedelta) -> Array:
    return as_array([_days(dstart + delta * index) for index in range(-((dstart - dend) // delta))])


def get_epoch() -> str:
    return "1970-01-01T00:00:00"


def _wanted(values: Any) -> set[int] | None:
    return (
        None
        if values is None
        else {int(getattr(each, "weekday", each)) for each in (values if is_many(values) else [values])}
    )


class DateLocator(Locator):
    """It counts periods of one unit from 1970, and keeps those that match."""

    # In days.
    _unit = 1.0

    def __init__(self, wanted: Any = None, interval: int = 1, tz: Any = None) -> None:
        if interval != int(interval) or interval < 1:
            raise ValueError("interval must be an integer greater than 0")
        self._wanted, self._interval, self.tz = _wanted(wanted), int(interval), tz

    def _number(self, local: datetime) -> int:
        return int((_days(local) / self._unit + 1e-6) // 1)

    def _start(self, number: int) -> datetime | None:
        """Of that period, if it has a tick."""
        raise NotImplementedError("Derived must override")

    def tick_values(self, vmin: Any, vmax: Any) -> list[float]:
        low, high = sorted(_days(each) if isinstance(each, date) else each for each in (vmin, vmax))
        first, last = (self._number(_moment(each, self.tz).replace(tzinfo=None)) for each in (low, high))
        step = self._step()
        if (last - first) // step > 60 * MAX_TICKS:
            raise ValueError(f"{type(self).__name__} would give too many ticks for {high - low:.0f} days")
        starts = filter(None, map(self._start, range(first - first % step, last + 1, step)))
        ticks = [_days(start if self.tz is None else start.replace(tzinfo=_zone(self.tz))) for start in starts]
        return [tick for tick in ticks if low - 1e-9 <= tick <= high + 1e-9]

    def _step(self) -> int:
        return self._interval


class _ClockLocator(DateLocator):
    _field = ""

    def _start(self, number: int) -> datetime | None:
        start = datetime(1970, 1, 1) + timedelta(seconds=number * round(self._unit * 86400))
        return start if self._wanted is None or getattr(start, self._field) in self._wanted else None


class SecondLocator(_ClockLocator):
    _unit, _field = 1 / 86400, "second"

    def __init__(self, bysecond: Any = None, interval: int = 1, tz: Any = None) -> None:
        super().__init__(bysecond, interval, tz)


class MinuteLocator(_ClockLocator):
    _unit, _field = 1 / 1440, "minute"

    def __init__(self, byminute: Any = None, interval: int = 1, tz: Any = None) -> None:
        super().__init__(byminute, interval, tz)


class HourLocator(_ClockLocator):
    _unit, _field = 1 / 24, "hour"

    def __init__(self, byhour: Any = None, interval: int = 1, tz: Any = None) -> None:
        super().__init__(byhour, interval, tz)


class DayLocator(_ClockLocator):
    _field = "day"

    def __init__(self, bymonthday: Any = None, interval: int = 1, tz: Any = None) -> None:
        super().__init__(bymonthday, interval, tz)


class WeekdayLocator(DateLocator):
    def __init__(self, byweekday: Any = TU, interval: int = 1, tz: Any = None) -> None:
        super().__init__(byweekday, interval, tz)

    def _step(self) -> int:
        return 1

    def _start(self, number: int) -> datetime | None:
        week, weekday = divmod(number + 3, 7)
        is_wanted = weekday in (self._wanted or ()) and week % self._interval == 0
        return datetime.fromordinal(number + _FIRST_DAY) if is_wanted else None


class MonthLocator(DateLocator):
    _unit = 30.0

    def __init__(self, bymonth: Any = None, bymonthday: int = 1, interval: int = 1, tz: Any = None) -> None:
        super().__init__(bymonth, interval, tz)
        self._day = bymonthday

    def _number(self, local: datetime) -> int:
        return (local.year - 1970) * 12 + local.month - 1

    def _start(self, number: int) -> datetime | None:
        year, month = divmod(number + (self._day < 0), 12)
        if year < -1969 or (self._wanted is not None and number % 12 + 1 not in self._wanted):
            return None
        return datetime(1970 + year, month + 1, 1) + timedelta(days=self._day - (self._day > 0))


class YearLocator(DateLocator):
    _unit = 365.0

    def __init__(self, base: int = 1, month: int = 1, day: int = 1, tz: Any = None) -> None:
        super().__init__(None, base, tz)
        self._month, self._day = month, day

    def tick_values(self, vmin: Any, vmax: Any) -> list[float]:
        first, last = sorted((each if isinstance(each, date) else _moment(each, self.tz)).year for each in (vmin, vmax))
        years = range(first - first % self._interval, last + self._interval, self._interval)
        return [
            _days(datetime(year, self._month, self._day, tzinfo=_zone(self.tz))) for year in years if 0 < year < 10000
        ]


# For each unit: the most ticks, the steps to try, and the locator for a step.
_UNITS: list[tuple[int, tuple[int, ...], Callable[[int, Any], DateLocator]]] = [
    (11, (1, 2, 4, 5, 10, 20, 40, 50, 100, 200, 400, 500, 1000), lambda step, tz: YearLocator(step, tz=tz)),
    (12, (1, 2, 3, 4, 6), lambda step, tz: MonthLocator(range(1, 13, step), tz=tz)),
    (11, (1, 2, 4, 7, 14), lambda step, tz: DayLocator(range(1, 32 if step < 7 else 23, step), tz=tz)),
    (12, (1, 2, 3, 4, 6, 12), lambda step, tz: HourLocator(None, step, tz)),
    (11, (1, 5, 10, 15, 30), lambda step, tz: MinuteLocator(None, step, tz)),
    (11, (1, 5, 10, 15, 30), lambda step, tz: SecondLocator(None, step, tz)),
]


class AutoDateLocator(DateLocator):
    def __init__(
        self, tz: Any = None, minticks: int = 5, maxticks: int | None = None, interval_multiples: bool = True
    ) -> None:
        if not interval_multiples:
            cosmetic("interval_multiples=False")
        self.tz, self.minticks, self._most = tz, minticks, maxticks

    def tick_values(self, vmin: Any, vmax: Any) -> list[float]:
        low, high = sorted(_days(each) if isinstance(each, date) else each for each in (vmin, vmax))
        first, last = _moment(low), _moment(high)
        months = (
            (last.year - first.year) * 12
            + last.month
            - first.month
            - ((last.day, last.time()) < (first.day, first.time()))
        )
        seconds = int((last - first).total_seconds())
        counts = months // 12, months, seconds // 86400, seconds // 3600, seconds // 60, seconds
        for count, (most, steps, make) in zip(counts, _UNITS, strict=True):
            if count >= self.minticks:
                locator = make(
                    next((step for step in steps if count <= step * ((self._most or most) - 1)), steps[-1]), self.tz
                )
                self._unit = locator._unit
                return locator.tick_values(low, high)
        self._unit = 1 / 86400e6
        steps = tuple(lead * 10**power for power in range(7) for lead in (1, 2, 5))
        step = next(step for step in steps if (high - low) * 86400e6 <= step * 7)
        return MultipleLocator(step * self._unit).tick_values(low, high)


class DateFormatter(Formatter):
    def __init__(self, fmt: str, tz: Any = None) -> None:
        self.fmt, self.tz = fmt, tz

    def __call__(self, x: float, pos: int | None = 0) -> str:
        del pos
        return _moment(x, self.tz).strftime(self.fmt)


class AutoDateFormatter(Formatter):
    def __init__(self, locator: Any, tz: Any = None, defaultfmt: str = "%Y-%m-%d") -> None:
        self._locator, self._tz, self.defaultfmt = locator, tz, defaultfmt
        self.scaled = {
            365.0: "%Y", 30.0: "%Y-%m", 1.0: "%Y-%m-%d", 1 / 24: "%m-%d %H", 1 / 1440: "%d %H:%M",
            1 / 86400: "%H:%M:%S", 1 / 86400e6: "%M:%S.%f",
        }  # fmt: skip

    def __call__(self, x: float, pos: int | None = None) -> str:
        del pos
        unit = getattr(self.axis.get_major_locator() if self.axis else self._locator, "_unit", 1.0)
        pattern = next((self.scaled[scale] for scale in sorted(self.scaled) if scale >= unit), self.defaultfmt)
        return _moment(x, self._tz).strftime(pattern)


class ConciseDateFormatter(Formatter):
    """A tick shows the smallest field that varies, or the next larger where that one starts again."""

    def __init__(
        self,
        locator: Any,
        tz: Any = None,
        formats: Any = None,
        offset_formats: Any = None,
        zero_formats: Any = None,
        show_offset: bool = True,
    ) -> None:
        self._locator, self._tz, self.show_offset, self.offset_string = locator, tz, show_offset, ""
        self.formats = formats or ["%Y", "%b", "%d", "%H:%M", "%H:%M", "%S.%f"]
        self.zero_formats = zero_formats or (
            ["", *formats[:-1]] if formats else ["", "%Y", "%b", "%b-%d", "%H:%M", "%H:%M"]
        )
        self.offset_formats = offset_formats or ["", "%Y", "%Y-%b", "%Y-%b-%d", "%Y-%b-%d", "%Y-%b-%d %H:%M"]

    def __call__(self, x: float, pos: int | None = None) -> str:
        del pos
        return _moment(x, self._tz).strftime("%Y")

    def format_ticks(self, values: Any) -> list[str]:
        moments = [_moment(value, self._tz) for value in values]
        fields = [(at.year, at.month, at.day, at.hour, at.minute, at.second + at.microsecond / 1e6) for at in moments]
        level = next((level for level in range(5, -1, -1) if len({each[level] for each in fields}) > 1), 5)
        is_start = [each[level] == (0, 1, 1, 0, 0, 0)[level] for each in fields]
        has_offset = self.show_offset and moments and not (level < 2 and any(is_start))
        last = 0 if (axis := getattr(self._locator, "axis", None)) and axis.get_inverted() else -1
        self.offset_string = moments[last].strftime(self.offset_formats[level]) if has_offset else ""
        labels = [
            at.strftime((self.zero_formats if starts else self.formats)[level])
            for at, starts in zip(moments, is_start, strict=True)
        ]
        while (
            level == 5
            and (decimal := [label for label in labels if "." in label])
            and all(label[-1] in "0." for label in decimal)
        ):
            labels = [label[:-1] if "." in label else label for label in labels]
        return labels

    def get_offset(self) -> str:
        return self.offset_string


__getattr__ = lacking_in(__name__)
