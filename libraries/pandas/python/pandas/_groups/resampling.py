"""`resample`: groups that are spans of time."""

from __future__ import annotations

import _numpy
import numpy as np

from pandas._base import check_choice, extension, filled
from pandas._groups.groupby import NUMPY_NAMES
from pandas._groups.grouping import Grouper
from pandas._tables.table import Table
from pandas._times.columns import with_gaps
from pandas._times.frequencies import to_offset
from pandas._times.indexes import PeriodIndex, TimedeltaIndex, TimeIndex, date_range, period_range, timedelta_range
from pandas._times.offsets import Day, Tick, Week
from pandas._times.periods import span_of
from pandas._times.scalars import Timedelta, Timestamp
from pandas._times.zones import NANOSECONDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from pandas._indexes.base import Index
    from pandas._types import Frequency, Label, Labels, Level


def fixed_edges(first: Any, last: Any, offset: Any, closed: str, origin: Any, shift: Any) -> list[Any]:
    """The first and last edge of bins of one length. Days are counted on the clock."""
    step, is_day = offset.nanos, isinstance(offset, Day)

    def nanos(time: Any) -> Any:
        return time._clock if is_day else time._nanos

    if isinstance(origin, str) and origin in ("end", "end_day"):
        end = nanos(last.ceil("D") if origin == "end_day" else last)
        start = end - ((end - nanos(first)) // step + (closed == "left")) * step
        first = Timestamp._of(first._nanos + start - nanos(first), first._unit, first.tz) if closed == "left" else first
    elif isinstance(origin, str) and origin in ("start_day", "start"):
        start = nanos(first.normalize() if origin == "start_day" else first)
    else:
        start = nanos(Timestamp("1970-01-01" if origin == "epoch" else origin, tz=first.tz))
    start += 0 if shift is None else Timedelta(shift)._nanos
    is_right = closed == "right"
    low, high = (
        start + ((nanos(time) - start - is_right) // step + extra) * step for time, extra in ((first, 0), (last, 1))
    )
    return [(Timestamp._on_clock if is_day else Timestamp._of)(edge, first._unit, first.tz) for edge in (low, high)]


def time_bins(
    labels: Labels,
    freq: Frequency,
    closed: str | None = None,
    label: Label = None,
    convention: str = "start",
    origin: Any = "start_day",
    offset: Any = None,
) -> tuple[Any, Index, Any]:
    """The bin of each label, the label of each bin, and the times at which upsampling reads."""
    if not isinstance(labels, TimeIndex):
        raise TypeError(
            "Only valid with DatetimeIndex, TimedeltaIndex or PeriodIndex, but got an instance of "
            f"'{type(labels).__name__}'"
        )
    if isinstance(labels, PeriodIndex):
        members = labels.asfreq(span := span_of(freq), convention)
        bins = period_range(members.min().start_time, labels.max().asfreq(span, "end"), freq=span, name=labels.name)
        return np.where(labels.isna(), -1, (members.asi8 - bins.asi8[0]) // span.offset.n), bins, None
    step = to_offset(freq)
    is_end = getattr(step, "_is_end", False) or type(step) is Week
    side = "right" if is_end or (isinstance(origin, str) and origin in ("end", "end_day")) else "left"
    closed, label = closed or side, label or side
    check_choice("closed", closed, "left", "right")
    is_sorted = labels.is_monotonic_increasing
    if not len(labels) or (not is_sorted and labels._values._all_na()):
        return filled(len(labels), -1), labels[:0]._with_freq(step), None
    first, last = (labels[0], labels[-1]) if is_sorted else (labels.min(), labels.max())
    if isinstance(labels, TimedeltaIndex):
        edges = timedelta_range(first + Timedelta(offset or 0), last + step, freq=step, unit=labels.unit)
    else:
        if step._size:
            low, high = fixed_edges(first, last, step, closed, origin, offset)
        else:
            low, high = (
                step.rollback(first.normalize()) if closed == "left" else first.normalize() - step,
                last.normalize() + step,
            )
        edges = date_range(low, high, freq=step, unit=labels.unit)
    limits = edges._values._data
    # A bin that ends on a day holds all of that day.
    if is_end and closed == "right":
        limits = (edges + Day())._values._data - 1
        if limits[-2] >= last._ticks:
            edges, limits = edges[:-1], limits[:-1]
    ticks = labels._values._data
    if is_sorted:
        codes = np.repeat(_numpy.count_up(len(limits) - 1), np.diff(np.searchsorted(ticks, limits, closed)))
    else:
        codes = (
            (ticks - int(limits[0]) - (closed == "right")) // (step.nanos // NANOSECONDS[labels.unit])
            if step._size and (labels._values.tz is None or isinstance(step, Tick))
            else np.searchsorted(limits, ticks, "left" if closed == "right" else "right") - 1
        )
    edges = edges.rename(labels.name)
    return (
        codes if is_sorted else with_gaps(codes, labels.isna(), -1),
        edges[1:] if label == "right" else edges[:-1],
        edges[1:] if closed == "right" else edges[:-1],
    )


class Resampler:
    __module__ = "pandas.api.typing"

    def __init__(self, grouped: Any, grouper: Any) -> None:
        self._grouped, self._grouper = grouped, grouper

    def __getitem__(self, key: Any) -> Resampler:
        return Resampler(self._grouped[key], self._grouper)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._grouped)

    def __getattr__(self, name: str) -> Any:
        if name in (*NUMPY_NAMES, "ohlc", "transform", "get_group", "indices", "ngroups", "describe"):
            return getattr(self._grouped, name)
        if name[0] != "_" and self._grouped.obj.ndim == 2 and name in self._grouped.obj:
            return self[name]
        raise AttributeError(f"'DatetimeIndexResampler' object has no attribute '{name}'")

    @property
    def groups(self) -> Any:
        return dict(zip(self._grouped._grouping.labels, self._grouped.size().cumsum(), strict=True))

    def pipe(self, func: Any, *args: Any, **kwargs: Any) -> Any:
        return Table.pipe(self, func, *args, **kwargs)

    def agg(self, func: Any = None, *args: Any, **kwargs: Any) -> Any:
        if isinstance(func, str):
            return getattr(self, func)(*args, **kwargs)
        return (
            self._grouped.agg(**func)
            if isinstance(func, dict) and self._grouped.obj.ndim == 1
            else self._grouped.agg(func, *args, **kwargs)
        )

    aggregate = agg

    def apply(self, func: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            found = self._grouped.agg(func, *args, **kwargs)
        except (AttributeError, KeyError):
            if not callable(func):
                raise
            return self._grouped.apply(func, *args, **kwargs)
        return (
            self._grouped.apply(func, *args, **kwargs)
            if any(column._kind == "O" and len(column) and isinstance(column._at(0), Table) for column in found._cols)
            else found
        )

    def _upsampled(self, method: str | None, limit: int | None = None, fill_value: Any = None) -> Any:
        table, grouper = self._grouped._table, self._grouper
        if grouper.key is not None or grouper.level is not None:
            raise ValueError(
                "Upsampling from level= or on= selection is not supported, use .set_index(...) to explicitly set "
                "index to datetime-like"
            )
        _, labels, times = time_bins(table._index, grouper.freq, **grouper._options)
        if isinstance(labels, PeriodIndex):
            table = table.set_axis(table._index.asfreq(grouper.freq, grouper._options["convention"]))
        return table.sort_index().reindex(
            labels if times is None else times, method=method, limit=limit, fill_value=fill_value
        )

    def asfreq(self, fill_value: Any = None) -> Any:
        return self._upsampled(None, None, fill_value)

    def ffill(self, limit: int | None = None) -> Any:
        return self._upsampled("ffill", limit)

    def bfill(self, limit: int | None = None) -> Any:
        return self._upsampled("bfill", limit)

    def nearest(self, limit: int | None = None) -> Any:
        return self._upsampled("nearest", limit)

    def interpolate(self, method: str = "linear", **kwargs: Any) -> Any:
        table, wanted = self._grouped._table, self.asfreq()._index
        return table.reindex(table._index.union(wanted)).interpolate(method, **kwargs).reindex(wanted)


@extension
class Resampled(Table):
    def resample(
        self,
        rule: Frequency,
        closed: str | None = None,
        label: Label = None,
        convention: str = "start",
        on: Labels = None,
        level: Level = None,
        origin: str = "start_day",
        offset: Any = None,
        group_keys: bool = False,
    ) -> Resampler:
        grouper = Grouper(
            on, level, rule, closed=closed, label=label, convention=convention, origin=origin, offset=offset
        )
        return Resampler(self.groupby(grouper, group_keys=group_keys), grouper)
