"""The methods of a table whose labels are times."""

from __future__ import annotations

from pandas._base import extension, is_list_like
from pandas._tables.table import Table
from pandas._times.indexes import DatetimeIndex, PeriodIndex, TimedeltaIndex, TimeIndex, date_range, timedelta_range

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pandas._indexes.base import Index
    from pandas._types import Axis, Frequency, Labels, Level, Zone


@extension
class Timing(Table):
    def _time_labels(self, axis: Axis) -> Index:
        labels = self._labels(self._axis(axis))
        if not isinstance(labels, DatetimeIndex):
            raise TypeError("Index must be DatetimeIndex")
        return labels

    def _changed_level(self, axis: Axis, level: Level, change: Callable[..., Any]) -> Any:
        labels = self._labels(axis := self._axis(axis))
        if labels.nlevels > 1:
            return self._relabelled(
                labels.set_levels(change(labels.levels[number := labels._level_number(level)]), level=number), axis
            )
        if not isinstance(labels, TimeIndex):
            raise TypeError("index is not a valid DatetimeIndex or PeriodIndex")
        return self._relabelled(change(labels), axis)

    def tz_localize(
        self,
        tz: Zone,
        axis: Axis = 0,
        level: Level = None,
        copy: bool | None = None,
        ambiguous: str = "raise",
        nonexistent: str = "raise",
    ) -> Any:
        del copy
        return self._changed_level(axis, level, lambda labels: labels.tz_localize(tz, ambiguous, nonexistent))

    def tz_convert(self, tz: Zone, axis: Axis = 0, level: Level = None, copy: bool | None = None) -> Any:
        del copy
        return self._changed_level(axis, level, lambda labels: labels.tz_convert(tz))

    def to_period(self, freq: Frequency = None, axis: Axis = 0, copy: bool | None = None) -> Any:
        del copy
        return self._changed_level(axis, None, lambda labels: labels.to_period(freq))

    def to_timestamp(self, freq: Frequency = None, how: str = "start", axis: Axis = 0, copy: bool | None = None) -> Any:
        del copy
        return self._changed_level(axis, None, lambda labels: labels.to_timestamp(freq, how))

    def at_time(self, time: Any, axis: Axis = None) -> Any:
        return self.take(self._time_labels(axis).indexer_at_time(time), axis)

    def between_time(self, start_time: Any, end_time: Any, inclusive: str = "both", axis: Axis = None) -> Any:
        return self.take(
            self._time_labels(axis).indexer_between_time(
                start_time, end_time, inclusive in ("both", "left"), inclusive in ("both", "right")
            ),
            axis,
        )

    def asfreq(
        self,
        freq: Frequency,
        method: str | None = None,
        how: str | None = None,
        normalize: bool = False,
        fill_value: Any = None,
    ) -> Any:
        index = self._index
        if isinstance(index, PeriodIndex):
            return self._relabelled(index.asfreq(freq, how or "E"), 0)
        if not len(index):
            return self.copy()
        result = self.reindex(
            (timedelta_range if isinstance(index, TimedeltaIndex) else date_range)(
                index.min(), index.max(), freq=freq, name=index.name
            ),
            method=method,
            fill_value=fill_value,
        )
        return result._relabelled(result._index.normalize(), 0) if normalize else result

    def asof(self, where: Any, subset: Labels = None) -> Any:
        if not self._index.is_monotonic_increasing:
            raise ValueError("asof requires a sorted index")
        found = self.dropna(subset=subset).reindex(where if is_list_like(where) else [where], method="ffill")
        return found if is_list_like(where) else found.iloc[0]
