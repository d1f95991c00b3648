"""`rolling`, `expanding` and `ewm`."""

from __future__ import annotations

import itertools
import math

import _frame_verbs
import _numpy
import numpy as np

from pandas._base import (
    FLOAT64,
    NAN,
    any_flagged,
    extension,
    filled,
    is_float,
    is_integer,
    lacking,
    listed,
    positions_of,
    shared_name,
)
from pandas._columns.algorithms import is_monotonic
from pandas._columns.base import Plain, joined
from pandas._columns.make import as_column
from pandas._columns.reduce import reduce_column
from pandas._indexes.base import Index, index_of
from pandas._indexes.multi import side_by_side
from pandas._tables.applying import several_functions
from pandas._tables.construction import aligned_column
from pandas._tables.table import DataFrame, Table, series_of
from pandas._times.columns import with_gaps
from pandas._times.scalars import Timedelta, fixed_nanos
from pandas._times.zones import NANOSECONDS
from pandas._verbs.concatenation import concat
from pandas.errors import DataError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Self

    from pandas._columns.base import Column
    from pandas._tables.table import Series
    from pandas._types import Array, Labels


def window_values(column: Column) -> Any:
    if column._kind not in "biufO":
        raise DataError(f"Cannot aggregate non-numeric type: {column.dtype}")
    values = column._floats()
    return with_gaps(values, np.isinf(values), NAN) if column._kind in "fO" else values


class BaseWindow:
    obj: Any
    min_periods: Any
    on: Any = None
    step: Any = None
    _grouped: Any = None

    def _over(self, table: Table) -> Any:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), obj=table, on=None)
        return twin

    def __getitem__(self, key: Any) -> Any:
        if absent := [label for label in listed(key) if label not in self.obj]:
            raise KeyError(f"Column not found: {absent[0]}")
        chosen = self._over(self.obj[key])
        return chosen._with_keys(self.obj, self.on)

    def _with_keys(self, frame: DataFrame, on: Labels) -> Self:
        """Keeps the column that `on` names: in a frame as a column, and for groups of a series as the labels."""
        if on is not None and self.obj.ndim == 2:
            self.obj, self.on = self.obj.assign(**{on: frame[on]}), on
        elif on is not None and self._grouped is not None:
            self.obj = self.obj.set_axis(Index(frame[on]))
        return self

    def __getattr__(self, name: str) -> Any:
        if name[0] != "_" and name != "obj" and self.obj.ndim == 2 and name in self.obj:
            return self[name]
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")

    def _labelled(self, result: Any) -> Any:
        if self._grouped is None:
            return result
        grouped = self._grouped
        keys = grouped._grouping.labels._take(grouped._codes[self._order])
        result = result._relabelled(side_by_side(keys, result._index), 0)
        return result if grouped.as_index else result.reset_index(list(range(keys.nlevels)))

    def _mapped(self, function: Callable[..., Any], numeric_only: bool = False) -> Any:
        table = self.obj if self.on is None else self.obj.drop(columns=[self.on])
        table = table._numeric() if numeric_only and table.ndim == 2 else table
        result = table._with(
            [Plain(function(column)) for column in table._cols], table._index[:: self.step] if self.step else None
        )
        if self.on is not None:
            result.insert(
                len([one for one in self.obj._columns[: self.obj._columns.get_loc(self.on)] if one in result]),
                self.on,
                self.obj[self.on]._values[:: self.step],
            )
        return self._labelled(result)

    def _pair(self, x: Any, y: Any, is_correlation: bool, option: str | bool | int) -> Any:
        raise NotImplementedError

    def _paired(
        self, other: Any, pairwise: bool | None, is_correlation: bool, option: str | bool | int, numeric_only: bool
    ) -> Any:
        ours = self.obj._numeric() if numeric_only and self.obj.ndim == 2 else self.obj
        pairwise, other = other is None if pairwise is None else pairwise, ours if other is None else other

        def one(left: Any, right: Any) -> Series:
            x, y = window_values(left._values), window_values(aligned_column(right, left._index))
            with np.errstate(all="ignore"):
                return series_of(
                    Plain(self._pair(x + 0 * y, y + 0 * x, is_correlation, option)),
                    left._index,
                    shared_name(left._name, right._name),
                )

        if ours.ndim == other.ndim == 1:
            return self._labelled(one(ours, other))
        if ours.ndim != other.ndim:
            return self._labelled(
                ours.apply(one, args=(other,)) if ours.ndim == 2 else other.apply(lambda series: one(ours, series))
            )
        if not pairwise:
            return self._labelled(
                DataFrame(
                    {
                        label: one(ours[label], other[label]) if label in ours and label in other else NAN
                        for label in ours._columns.union(other._columns)
                    }
                )
            )
        return concat(
            {label: other.apply(lambda series, left=left: one(left, series)).stack() for label, left in ours.items()},
            axis=1,
        )

    def agg(self, func: Any = None, *args: Any, **kwargs: Any) -> Any:
        if isinstance(func, str):
            return getattr(self, func)(*args, **kwargs)
        if callable(func):
            return self.apply(func, args=args, kwargs=kwargs)
        if func is None:
            return DataFrame(
                {
                    name: self[one[0]].agg(one[1]) if isinstance(one, tuple) else self.agg(one)
                    for name, one in kwargs.items()
                }
            )
        return several_functions(self.obj, func, lambda series, one: self._over(series).agg(one, *args, **kwargs))

    aggregate = agg

    def pipe(self, func: Any, *args: Any, **kwargs: Any) -> Any:
        return Table.pipe(self, func, *args, **kwargs)


class Rolling(BaseWindow):
    __module__ = "pandas.api.typing"

    def __init__(
        self,
        obj: Any,
        window: Any,
        min_periods: int | None = None,
        center: bool = False,
        win_type: Any = None,
        on: Labels = None,
        closed: str | None = None,
        step: int | None = None,
    ) -> None:
        if win_type is not None:
            raise lacking("rolling(win_type=)")
        if closed not in (None, "right", "both", "left", "neither"):
            raise ValueError("closed must be 'right', 'left', 'both' or 'neither'")
        if on is not None and on not in obj:
            raise ValueError(f"invalid on specified as {on}, must be a column (of DataFrame), an Index or None")
        self._times = obj._index._values if on is None else obj[on]._values
        if (window < 0 if is_integer(window) else self._times._kind not in "Mm" or is_float(window)) and not hasattr(
            window, "get_window_bounds"
        ):
            raise ValueError("window must be an integer 0 or greater")
        if is_integer(window) and (min_periods or 0) > window:
            raise ValueError(f"min_periods {min_periods} must be <= window {window}")
        self.obj, self.window, self.center, self.on, self.closed, self.step = (
            obj,
            window,
            center,
            on,
            closed or "right",
            step,
        )
        self._given_periods = min_periods
        self.min_periods = (
            min_periods
            if min_periods is not None
            else window
            if is_integer(window)
            else getattr(window, "window_size", 1)
        )
        self._starts = positions_of([0, len(obj)])

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__} [window={self.window},"
            + f"min_periods={self._given_periods}," * (self._given_periods is not None)
            + f"center={self.center},method=single]"
        )

    def _within(self, grouped: Any) -> Self:
        self._grouped, (self._order, self._starts) = grouped, _frame_verbs.arrange(grouped._codes, grouped.ngroups)
        self.obj, self._times = self.obj._take(self._order), self._times._take(self._order)
        return self

    def _time_bounds(self, start: int, stop: int) -> tuple[Any, Any]:
        times = self._times._slice(start, stop)
        if times._hasna():
            raise ValueError(f"{self.on or 'index'} values must not have NaT")
        ticks = times._data if is_monotonic([times], True) else -times._data
        if any_flagged(ticks[1:] < ticks[:-1]):
            raise ValueError(f"{self.on or 'index'} values must be monotonic")
        length = fixed_nanos(self.window) // NANOSECONDS[times.unit]
        ahead = length // 2 if self.center else 0
        starts = np.searchsorted(
            ticks, ticks + (ahead - length), "left" if self.closed in ("left", "both") else "right"
        )
        is_closed = self.closed in ("right", "both")
        return starts + start, start + (
            np.arange(1, len(ticks) + 1)
            if is_closed and not self.center
            else np.searchsorted(ticks, ticks + ahead, "right" if is_closed else "left")
        )

    def _bounds(self) -> tuple[Any, Any]:
        length, edges = len(self.obj), self._starts
        if hasattr(self.window, "get_window_bounds"):
            starts, ends = self.window.get_window_bounds(
                num_values=length, min_periods=self.min_periods, center=self.center, closed=self.closed, step=None
            )
        elif is_integer(self.window):
            ends = _numpy.count_up(length) + (1 + ((self.window - 1) // 2 if self.center else 0))
            low, high = (
                (0, length)
                if len(edges) == 2
                else (np.repeat(edges[:-1], np.diff(edges)), np.repeat(edges[1:], np.diff(edges)))
            )
            starts, ends = (
                np.maximum(ends - (self.window + (self.closed in ("left", "both"))), low),
                np.minimum(ends - (self.closed in ("left", "neither")), high),
            )
        else:
            starts, ends = (
                joined(list(parts))
                for parts in zip(*itertools.starmap(self._time_bounds, itertools.pairwise(edges.tolist())), strict=True)
            )
        return starts[:: self.step], ends[:: self.step]

    def _roll(self, values: Any, name: str, parameter: int | str | float = 0) -> Any:
        return _frame_verbs.roll(values, *self._bounds(), self.min_periods, name, parameter)

    def _present(self, values: Any) -> Any:
        return _frame_verbs.roll(values == values, *self._bounds(), 0, "sum", 0)

    def _statistic(self, name: str, numeric_only: bool, parameter: float = 0) -> Any:
        return self._mapped(lambda column: self._roll(window_values(column), name, parameter), numeric_only)

    def sum(self, numeric_only: bool = False) -> Any:
        return self._statistic("sum", numeric_only)

    def mean(self, numeric_only: bool = False) -> Any:
        return self._statistic("mean", numeric_only)

    def min(self, numeric_only: bool = False) -> Any:
        return self._statistic("min", numeric_only)

    def max(self, numeric_only: bool = False) -> Any:
        return self._statistic("max", numeric_only)

    def median(self, numeric_only: bool = False) -> Any:
        return self._statistic("midpoint", numeric_only, 0.5)

    def var(self, ddof: int = 1, numeric_only: bool = False) -> Any:
        return self._statistic("var", numeric_only, ddof)

    def std(self, ddof: int = 1, numeric_only: bool = False) -> Any:
        return self._mapped(lambda column: np.sqrt(self._roll(window_values(column), "var", ddof)), numeric_only)

    def sem(self, ddof: int = 1, numeric_only: bool = False) -> Any:
        return self._mapped(
            lambda column: np.sqrt(self._roll(values := window_values(column), "var", ddof) / self._present(values)),
            numeric_only,
        )

    def count(self, numeric_only: bool = False) -> Any:
        return self._mapped(lambda column: self._roll(~column.isna(), "sum"), numeric_only)

    def quantile(self, q: Any, interpolation: str = "linear", numeric_only: bool = False) -> Any:
        if not 0 <= q <= 1:
            raise ValueError(f"quantile value {q} not in [0, 1]")
        return self._statistic(interpolation, numeric_only, q)

    def _by_window(self, function: Callable[..., Any], numeric_only: bool) -> Any:
        """`function(values, start, end)` for each window that has enough values."""

        def one(column: Column) -> Array:
            values = window_values(column)
            rows = zip(*(part.tolist() for part in self._bounds()), self._present(values).tolist(), strict=True)
            return np.array(
                [
                    float(function(values, start, end)) if count >= self.min_periods else NAN
                    for start, end, count in rows
                ],
                FLOAT64,
            )

        return self._mapped(one, numeric_only)

    def apply(
        self, func: Any, raw: bool = False, engine: str | None = None, args: Any = None, kwargs: Any = None
    ) -> Any:
        del engine
        index = self.obj._index if self.on is None else index_of(self._times, self.on)

        def one(values: Any, start: Any, end: Any) -> Any:
            return func(
                values[start:end] if raw else series_of(Plain(values[start:end]), index._slice(start, end)),
                *args or (),
                **kwargs or {},
            )

        return self._by_window(one, False)

    def _of_present(self, function: Callable[..., Any], numeric_only: bool) -> Any:
        return self._by_window(
            lambda values, start, end: function(part) if len(part := Plain(values[start:end]).dropna()) else NAN,
            numeric_only,
        )

    def skew(self, numeric_only: bool = False) -> Any:
        return self._of_present(lambda part: reduce_column(part, "skew"), numeric_only)

    def kurt(self, numeric_only: bool = False) -> Any:
        return self._of_present(lambda part: reduce_column(part, "kurt"), numeric_only)

    def first(self, numeric_only: bool = False) -> Any:
        return self._of_present(lambda part: part._at(0), numeric_only)

    def last(self, numeric_only: bool = False) -> Any:
        return self._of_present(lambda part: part._at(-1), numeric_only)

    def nunique(self, numeric_only: bool = False) -> Any:
        return self._of_present(lambda part: len(part._unique()), numeric_only)

    def rank(
        self, method: str = "average", ascending: bool = True, pct: bool = False, numeric_only: bool = False
    ) -> Any:
        return self._by_window(
            lambda values, start, end: _frame_verbs.rank(
                values[start:end], filled(end - start, 0), method, ascending, "keep", pct
            )[-1],
            numeric_only,
        )

    def _pair(self, x: Any, y: Any, is_correlation: bool, option: str | bool | int) -> Any:
        count = self._present(x)
        covariance = (self._roll(x * y, "mean") - self._roll(x, "mean") * self._roll(y, "mean")) * (
            count / (count - option)
        )
        return (
            covariance / np.sqrt(self._roll(x, "var", option) * self._roll(y, "var", option))
            if is_correlation
            else covariance
        )

    def cov(self, other: Any = None, pairwise: bool | None = None, ddof: int = 1, numeric_only: bool = False) -> Any:
        return self._paired(other, pairwise, False, ddof, numeric_only)

    def corr(self, other: Any = None, pairwise: bool | None = None, ddof: int = 1, numeric_only: bool = False) -> Any:
        return self._paired(other, pairwise, True, ddof, numeric_only)

    def __iter__(self) -> Iterator[Any]:
        return map(self.obj._slice, *(part.tolist() for part in self._bounds()))


class Expanding(Rolling):
    __module__ = "pandas.api.typing"

    def __init__(self, obj: Any, min_periods: int = 1) -> None:
        super().__init__(obj, max(len(obj), min_periods or 0), min_periods or 0)

    def __repr__(self) -> str:
        return f"Expanding [min_periods={self.min_periods},method=single]"


class ExponentialMovingWindow(BaseWindow):
    __module__ = "pandas.api.typing"

    def __init__(
        self,
        obj: Any,
        com: Any = None,
        span: float | None = None,
        halflife: Any = None,
        alpha: float | None = None,
        min_periods: int = 0,
        adjust: bool = True,
        ignore_na: bool = False,
        times: Any = None,
    ) -> None:
        self.obj, self.min_periods, self.adjust, self.ignore_na, self._steps = (
            obj,
            min_periods or 0,
            adjust,
            ignore_na,
            None,
        )
        if times is not None:
            times = as_column(times)
            self._steps, com, halflife = (
                np.diff(times._data) / (Timedelta(halflife)._nanos / NANOSECONDS[times.unit]),
                1,
                None,
            )
        given = sum(one is not None for one in (com, span, halflife, alpha))
        if given != 1:
            raise ValueError(
                "comass, span, halflife, and alpha are mutually exclusive"
                if given
                else "Must pass one of comass, span, halflife, or alpha"
            )
        if com is None:
            com = (
                (span - 1) / 2
                if span is not None
                else (1 - alpha) / alpha
                if alpha is not None
                else 1 / (1 - math.exp(math.log(0.5) / halflife)) - 1
            )
        if com < 0:
            raise ValueError(
                "span must satisfy: span >= 1"
                if span is not None
                else "alpha must satisfy: 0 < alpha <= 1"
                if alpha is not None
                else "comass must satisfy: comass >= 0"
            )
        self._alpha = 1 / (1 + com)

    def _decay(self, x: Any, y: Any = None, bias: Any = False) -> Any:
        return _frame_verbs.decay(
            x, y, self._alpha, [bool(self.adjust), bool(self.ignore_na), bool(bias)], self.min_periods, self._steps
        )

    def mean(self, numeric_only: bool = False) -> Any:
        return self._mapped(lambda column: self._decay(window_values(column)), numeric_only)

    def var(self, bias: bool = False, numeric_only: bool = False) -> Any:
        return self._mapped(lambda column: self._decay(values := window_values(column), values, bias), numeric_only)

    def std(self, bias: bool = False, numeric_only: bool = False) -> Any:
        return self.var(bias, numeric_only) ** 0.5

    def sum(self, numeric_only: bool = False) -> Any:
        def one(column: Column) -> Array:
            totals = itertools.accumulate(
                window_values(column).tolist(),
                lambda total, value: (
                    value
                    if total != total
                    else total * (1 if self.ignore_na else 1 - self._alpha)
                    if value != value
                    else total * (1 - self._alpha) + value
                ),
            )
            return np.where(np.cumsum(~column.isna()) < self.min_periods, NAN, list(totals))

        return self._mapped(one, numeric_only)

    def _pair(self, x: Any, y: Any, is_correlation: bool, option: str | bool | int) -> Any:
        return (
            self._decay(x, y, True) / np.sqrt(self._decay(x, x, True) * self._decay(y, y, True))
            if is_correlation
            else self._decay(x, y, option)
        )

    def cov(
        self, other: Any = None, pairwise: bool | None = None, bias: bool = False, numeric_only: bool = False
    ) -> Any:
        return self._paired(other, pairwise, False, bias, numeric_only)

    def corr(self, other: Any = None, pairwise: bool | None = None, numeric_only: bool = False) -> Any:
        return self._paired(other, pairwise, True, True, numeric_only)


class BaseIndexer:
    window_size: int

    def __init__(self, index_array: Any = None, window_size: int = 0, **kwargs: Any) -> None:
        vars(self).update(kwargs, index_array=index_array, window_size=window_size)


class FixedForwardWindowIndexer(BaseIndexer):
    def get_window_bounds(self, num_values: Any, **_unused: Any) -> tuple[Any, Any]:
        return (starts := np.arange(num_values)), np.minimum(starts + self.window_size, num_values)


@extension
class Windowed(Table):
    def rolling(self, *args: Any, **kwargs: Any) -> Rolling:
        return Rolling(self, *args, **kwargs)

    def expanding(self, *args: Any, **kwargs: Any) -> Expanding:
        return Expanding(self, *args, **kwargs)

    def ewm(self, *args: Any, **kwargs: Any) -> ExponentialMovingWindow:
        return ExponentialMovingWindow(self, *args, **kwargs)
