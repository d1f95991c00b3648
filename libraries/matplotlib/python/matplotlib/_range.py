"""What axes that share an axis have in common: its limits, its scale, its ticks and its kind of value."""

from __future__ import annotations

import math

import _heimdall_plots as native

from matplotlib._data import INF, NAN, column, from_table, numbers, plain, read, table
from matplotlib._formatters import FuncFormatter
from matplotlib._lacking import warn_once
from matplotlib._locators import Locator, widened
from matplotlib.scale import LinearScale

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column, Shape


class CategoryLocator(Locator):
    def __init__(self, names: dict[str, int]) -> None:
        self._names = names

    def tick_values(self, vmin: float, vmax: float) -> list[int]:
        del vmin, vmax
        return list(self._names.values())


class Range:
    def __init__(self, axis: Any) -> None:
        self.members = [axis]
        self.view = (0.0, 1.0)
        # Whether it follows the data, and whether that has changed.
        self.is_auto, self.is_stale = True, False
        self.categories: dict[str, int] | None = None
        self.has_dates = False
        self.set_scale(LinearScale())

    def set_scale(self, scale: LinearScale) -> None:
        self.scale, self.tickers = scale, scale.tickers()
        # Those that the user chose.
        self.chosen: set[int] = set()
        for ticker in self.tickers:
            ticker.axis = self.members[0]

    def suggest(self, *tickers: Any) -> None:
        for index, ticker in enumerate(tickers):
            if index not in self.chosen:
                self.tickers[index], ticker.axis = ticker, self.members[0]

    def convert(self, values: Any) -> tuple[Column, Shape]:
        """Numbers from numbers, names or dates."""
        values = from_table(values)
        if getattr(getattr(values, "dtype", None), "kind", "") == "M":
            if not self.has_dates:
                self.expect_dates()
            moments, shape = read(values.astype("M8[us]").astype("int64"))
            # NaT is the least integer.
            is_whole = (native.bounds(moments, ()) or (0,))[0] > -(2**63)
            days = column(native.interpolate(moments, (0, 86400e6), (0, 1)))
            return days if is_whole else numbers([day if day > -1e8 else NAN for day in days]), shape
        try:
            return read(values)
        except (TypeError, ValueError):
            values = plain(values)
        try:
            return read(values)
        except TypeError:
            return table(self.translated(values))

    def translated(self, value: Any) -> Any:
        if isinstance(value, list):
            if any(isinstance(item, str) for item in value):
                value = [item if isinstance(item, str) or item is None else str(item) for item in value]
                if None in value:
                    raise TypeError("'value' must be an instance of str or bytes, not a None")
            return [self.translated(item) for item in value]
        if isinstance(value, str) and not self.has_dates:
            return self.category(value)
        if isinstance(value, str) or hasattr(value, "toordinal"):
            from matplotlib import dates

            if not self.has_dates:
                self.expect_dates()
            return dates._days(value)
        if hasattr(value, "total_seconds"):
            return value.total_seconds() / 86400
        if isinstance(value, complex):
            warn_once("Casting complex values to real discards the imaginary part")
            return value.real
        return NAN if value is None else numbers(value)[0]

    def expect_dates(self, tz: Any = None) -> None:
        from matplotlib import dates

        self.has_dates, locator = True, dates.AutoDateLocator(tz)
        self.suggest(locator, dates.AutoDateFormatter(locator, tz))

    def category(self, name: str) -> int:
        if self.categories is None:
            names = self.categories = {}
            listed: list[str] = []

            def spell(value: float, _position: int | None) -> str:
                if len(listed) != len(names):
                    listed[:] = names
                return listed[round(value)] if 0 <= round(value) < len(listed) else ""

            self.suggest(CategoryLocator(names), FuncFormatter(spell))
        return self.categories.setdefault(name, len(self.categories))

    def apart(self, low: float, high: float) -> tuple[float, float]:
        """Limits in order that the scale can show."""
        low, high = (low, high) if low <= high else (INF, -INF) if low == INF else (high, low)
        if self.scale.name == "log":
            if not 0 < high < INF:
                if high <= 0 and high > -INF:
                    warn_once("Data has no positive values, and therefore cannot be log-scaled.")
                return 1.0, 10.0
            low = low if low > 0 else min(high, *(axis._least_positive for axis in self.members))
            power = math.log10(low)
            return (10.0 ** (math.ceil(power) - 1), 10.0 ** (math.floor(power) + 1)) if low == high else (low, high)
        if self.has_dates and not low < high:
            return (low - 730, high + 730) if low == high else (0.0, 1.0)
        return widened(low, high)

    def limits(self) -> tuple[float, float]:
        if self.is_stale and self.is_auto:
            self.follow_data()
        self.is_stale = False
        return self.view

    def follow_data(self) -> None:
        members, scale = self.members, self.scale
        low, high = self.apart(min(axis._low for axis in members), max(axis._high for axis in members))
        # Bars stand on their base, and images fill their frame: no margin passes these.
        edges = [edge for axis in members if axis.axes.use_sticky_edges for edge in axis._all_sticky_edges()]
        edges, slack = [edge for edge in edges if edge > 0 or scale.name != "log"], 1e-5 * high - 1e-5 * low
        floor = max((edge for edge in edges if edge <= low + slack), default=-INF)
        ceiling = min((edge for edge in edges if edge >= high - slack), default=INF)
        start, end = scale.forward(low), scale.forward(high)
        margin = (end - start) * members[0]._margin
        if margin and math.isfinite(margin):
            low, high = max(scale.inverse(start - margin), floor), min(scale.inverse(end + margin), ceiling)
        self.view = (high, low) if self.view[0] > self.view[1] else (low, high)
