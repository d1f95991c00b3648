"""Working days, each numbered by how many come before it."""

from __future__ import annotations

import numpy as np
from numpy._arguments import unsupported, unwrapped
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike


NAMES = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def days_of(dates: ArrayLike) -> Any:
    """Counted from a Monday."""
    return np.asarray(dates, "M8[D]").view("i8") + 3


class Calendar:
    def __init__(self, weekmask: Any, holidays: Any) -> None:
        is_spelled = isinstance(weekmask, str) and not weekmask.isdigit()
        self.works = np.array(
            [name in weekmask for name in NAMES] if is_spelled else [int(flag) for flag in weekmask], bool
        )
        if self.works.shape != (7,) or not self.works.any():
            raise ValueError(f"Invalid business day weekmask {weekmask!r}")
        days = np.unique(days_of([] if holidays is None else holidays))
        self.holidays = days[self.works[days % 7]]

    def before(self, days: Any) -> Any:
        in_week = np.cumulative_sum(self.works, include_initial=True)
        return days // 7 * in_week[7] + in_week[days % 7] - self.holidays.searchsorted(days)

    def is_open(self, days: Any) -> Any:
        return self.before(days + 1) > self.before(days)

    def day(self, numbers: Any) -> Any:
        weekdays, skipped = np.flatnonzero(self.works), 0
        while True:
            weeks, rest = divmod(numbers + skipped, len(weekdays))
            days = weeks * 7 + weekdays[rest]
            if np.all(skipped == (passed := self.holidays.searchsorted(days, "right"))):
                return days
            skipped = passed


@dispatched("dates", "weekmask", "holidays")
def is_busday(dates: ArrayLike, weekmask: Any = "1111100", holidays: Any = None) -> AnyArray:
    return Calendar(weekmask, holidays).is_open(days_of(dates))


@dispatched("begindates", "enddates", "weekmask", "holidays")
def busday_count(
    begindates: ArrayLike, enddates: ArrayLike, weekmask: Any = "1111100", holidays: Any = None
) -> AnyArray:
    calendar, begin, end = Calendar(weekmask, holidays), days_of(begindates), days_of(enddates)
    return calendar.before(end + (end < begin)) - calendar.before(begin + (end < begin))


@dispatched("dates", "offsets", "weekmask", "holidays")
def busday_offset(
    dates: ArrayLike, offsets: ArrayLike, roll: str = "raise", weekmask: Any = "1111100", holidays: Any = None
) -> AnyArray:
    calendar, days = Calendar(weekmask, holidays), days_of(dates)
    if roll not in ("raise", "forward", "following", "backward", "preceding"):
        raise unsupported(f"busday_offset(roll={roll!r})")
    if roll == "raise" and not np.all(calendar.is_open(days)):
        raise ValueError("Non-business day date in busday_offset")
    numbers = calendar.before(days + 1) - 1 if roll in ("backward", "preceding") else calendar.before(days)
    return unwrapped(np.asarray(calendar.day(numbers + offsets) - 3).view("M8[D]"))
