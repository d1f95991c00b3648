"""Holidays by rule, and calendars of them."""

from __future__ import annotations

import datetime
import functools
import operator

from pandas._base import several
from pandas._tables.table import Series
from pandas._times.indexes import DatetimeIndex
from pandas._times.offsets import DateOffset, Day, Easter
from pandas._times.scalars import Timestamp
from pandas._verbs.concatenation import concat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from pandas._types import Label


class Weekday(int):
    """`MO(2)` is the second Monday on or after a day, and `MO(-1)` the last one on or before it."""

    nth = 1

    def __call__(self, nth: int) -> Weekday:
        made = Weekday(self)
        made.nth = nth
        return made


MO, TU, WE, TH, FR, SA, SU = map(Weekday, range(7))
CALENDARS: dict[str, Any] = {}


def observance(moves: dict[int, int]) -> Any:
    """Moves a day by the number of days that is given for its weekday."""
    return lambda day: day + datetime.timedelta(moves.get(day.weekday(), 0))


nearest_workday, sunday_to_monday = observance({5: -1, 6: 1}), observance({6: 1})
next_monday = weekend_to_monday = observance({5: 2, 6: 1})
previous_friday, next_monday_or_tuesday = observance({5: -1, 6: -2}), observance({5: 2, 6: 2, 0: 1})


class Holiday:
    def __init__(
        self,
        name: Label,
        year: int | None = None,
        month: int | None = None,
        day: Any = None,
        offset: Any = None,
        observance: Any = None,
        start_date: Any = None,
        end_date: Any = None,
        days_of_week: Any = None,
    ) -> None:
        self.name, self.year, self.month, self.day, self.offset, self.observance, self.days_of_week = (
            name,
            year,
            month,
            day,
            offset,
            observance,
            days_of_week,
        )
        self.start_date, self.end_date = Timestamp(start_date or "0002"), Timestamp(end_date or "9998")

    def __repr__(self) -> str:
        rule = (
            f"offset={self.offset}"
            if self.offset is not None
            else f"observance={self.observance}"
            if self.observance
            else ""
        )
        return (
            f"Holiday: {self.name} ({f'year={self.year}, ' if self.year else ''}month={self.month}, day={self.day}, "
            f"{rule})"
        )

    def dates(self, start_date: Any, end_date: Any, return_name: bool = False) -> Any:
        start, end = max(Timestamp(start_date), self.start_date), min(Timestamp(end_date), self.end_date)
        days = [
            Timestamp(year, self.month, self.day)
            for year in ([self.year] if self.year else range(start.year - 1, end.year + 2))
        ]
        days = [
            self.observance(day) if self.observance else functools.reduce(operator.add, several(self.offset or []), day)
            for day in days
        ]
        index = DatetimeIndex(
            [day for day in days if start <= day <= end and day.weekday() in (self.days_of_week or range(7))],
            dtype="M8[us]",
        )
        return Series(self.name, index) if return_name else index


class AbstractHolidayCalendar:
    rules: Sequence[Holiday] = ()
    start_date, end_date = Timestamp(1970, 1, 1), Timestamp(2200, 12, 31)

    def __init_subclass__(cls) -> None:
        CALENDARS[cls.__name__] = cls

    def __init__(self, name: Label = "", rules: Any = None) -> None:
        self.name, self.rules = name or type(self).__name__, self.rules if rules is None else rules

    def rule_from_name(self, name: Label) -> Any:
        return next((rule for rule in self.rules if rule.name == name), None)

    def holidays(self, start: Any = None, end: Any = None, return_name: bool = False) -> Any:
        named = concat(
            [rule.dates(start or self.start_date, end or self.end_date, True) for rule in self.rules]
        ).sort_index()
        return named if return_name else named.index


def get_calendar(name: Label) -> Any:
    return CALENDARS[name]()


USMartinLutherKingJr = Holiday(
    "Birthday of Martin Luther King, Jr.", None, 1, 1, DateOffset(weekday=MO(3)), start_date="1986-01-01"
)
USPresidentsDay = Holiday("Washington's Birthday", None, 2, 1, DateOffset(weekday=MO(3)))
USMemorialDay = Holiday("Memorial Day", None, 5, 31, DateOffset(weekday=MO(-1)))
USLaborDay = Holiday("Labor Day", None, 9, 1, DateOffset(weekday=MO(1)))
USColumbusDay = Holiday("Columbus Day", None, 10, 1, DateOffset(weekday=MO(2)))
USThanksgivingDay = Holiday("Thanksgiving Day", None, 11, 1, DateOffset(weekday=TH(4)))
GoodFriday = Holiday("Good Friday", None, 1, 1, [Easter(), Day(-2)])
EasterMonday = Holiday("Easter Monday", None, 1, 1, [Easter(), Day(1)])


class USFederalHolidayCalendar(AbstractHolidayCalendar):
    rules = (
        Holiday("New Year's Day", None, 1, 1, observance=nearest_workday),
        USMartinLutherKingJr,
        USPresidentsDay,
        USMemorialDay,
        Holiday(
            "Juneteenth National Independence Day", None, 6, 19, observance=nearest_workday, start_date="2021-06-18"
        ),
        Holiday("Independence Day", None, 7, 4, observance=nearest_workday),
        USLaborDay,
        USColumbusDay,
        Holiday("Veterans Day", None, 11, 11, observance=nearest_workday),
        USThanksgivingDay,
        Holiday("Christmas Day", None, 12, 25, observance=nearest_workday),
    )
