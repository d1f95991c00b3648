"""Reductions, running totals, summaries and correlations."""

from __future__ import annotations

import functools
import itertools
import math
import operator

import _frame_objects
import _frame_verbs
import _numpy
import numpy as np

import pandas as pd
from pandas._base import (
    BOOL,
    FLOAT64,
    INT64,
    NAN,
    OBJECT,
    any_flagged,
    check_numpy_keywords,
    extension,
    filled,
    is_list_like,
    lacking,
    positions_of,
    several,
)
from pandas._columns.algorithms import row_codes, sort_order
from pandas._columns.base import Plain, object_column, shifted_positions
from pandas._columns.make import cast, concat_columns, from_list, put_where, repeated
from pandas._columns.masked import MaskedArray, to_nullable
from pandas._columns.operators import operate, operate_numbers
from pandas._columns.reduce import NUMERIC, column_quantiles, reduce_column, scan_column
from pandas._dtypes import MASKED
from pandas._groups.folds import fold_groups
from pandas._indexes.base import Index
from pandas._tables.construction import aligned_column
from pandas._tables.table import AXES, DataFrame, Series, Table, series_of
from pandas._times.columns import with_gaps
from pandas._verbs.concatenation import concat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pandas._columns.base import Column
    from pandas._types import Array, Axis, Frequency


def from_results(values: list[Any], columns: list[Any]) -> Column:
    """What a reduction gave for each of these columns."""
    column = from_list(values) if values else Plain(filled(0, 0, FLOAT64))
    return to_nullable(column, True) if any(isinstance(one, MaskedArray) for one in columns) else column


def across_rows(frame: Any, name: str, skipna: bool, **options: Any) -> Column:
    """A reduction of each row, as one of groups."""
    dtype, length = frame._common_dtype(), len(frame)
    if not frame._cols:
        return repeated({"sum": 0.0, "prod": 1.0, "any": False, "all": True, "count": 0}.get(name, NAN), length)
    if dtype is OBJECT and all(column._kind in NUMERIC for column in frame._cols):
        dtype = FLOAT64 if any(column._kind == "f" for column in frame._cols) else INT64
    if (
        name in ("sum", "mean", "any", "all")
        and isinstance(dtype, np.dtype)
        and dtype.kind in "bif"
        and (dtype.kind == "b" or name in ("sum", "mean"))
        and not options.get("min_count")
    ):
        if name in ("any", "all"):
            return Plain(
                functools.reduce(
                    operator.or_ if name == "any" else operator.and_, [column._data for column in frame._cols]
                )
            )
        total, count = filled(length, 0, FLOAT64 if dtype.kind == "f" else INT64), len(frame._cols)
        for column in frame._cols:
            missing = column.isna() if skipna and column._hasna() else None
            total, count = (
                (total + column._data, count)
                if missing is None
                else (total + np.where(missing, 0, column._data), count - missing)
            )
        return Plain(total if name == "sum" else operate_numbers("truediv", total, count, False))
    whole = concat_columns([cast(column, dtype) for column in frame._cols])
    return fold_groups(whole, np.tile(_numpy.count_up(length), len(frame._cols)), length, name, skipna, **options)


def reduction(name: str) -> Any:
    def method(self: Any, axis: Axis = 0, skipna: bool = True, numeric_only: bool = False, **kwargs: Any) -> Any:
        options = {key: kwargs.pop(key) for key in ("min_count", "ddof") if key in kwargs and name in OPTIONS_OF[key]}
        only_flags = name in ("any", "all") and kwargs.pop("bool_only", False)
        check_numpy_keywords(name, kwargs)
        if self.ndim == 1:
            self._axis(axis)
            return reduce_column(self._cols[0], name, skipna, **options)
        frame = self.select_dtypes("bool") if only_flags else self._numeric() if numeric_only else self
        if axis is None:
            return (
                reduce_column(concat_columns(frame._cols), name, skipna, **options)
                if frame._cols
                else reduce_column(from_list([]), name, skipna, **options)
            )
        if self._axis(axis):
            return series_of(across_rows(frame, name, skipna, **options), frame._index)
        found = from_results([reduce_column(column, name, skipna, **options) for column in frame._cols], frame._cols)
        return series_of(found if frame._cols or name not in ("any", "all") else cast(found, BOOL), frame._columns)

    method.__name__ = method.__qualname__ = name
    return method


def scan(name: str) -> Any:
    def method(self: Any, axis: Axis = 0, skipna: bool = True, numeric_only: bool = False, **kwargs: Any) -> Any:
        check_numpy_keywords(f"cum{name}", kwargs)
        table = self._numeric() if numeric_only and self.ndim == 2 else self
        return table._along(axis, lambda column: scan_column(column, name, skipna))

    method.__name__ = method.__qualname__ = f"cum{name}"
    return method


OPTIONS_OF = {"min_count": ("sum", "prod"), "ddof": ("std", "var", "sem")}
for _name in "sum prod min max mean median std var sem skew kurt any all".split():
    setattr(Table, _name, reduction(_name))
for _name in ("sum", "prod", "min", "max"):
    setattr(Table, f"cum{_name}", scan(_name))
for _name, _same in (("product", "prod"), ("kurtosis", "kurt")):
    setattr(Table, _name, getattr(Table, _same))


def percent_labels(shares: list[float]) -> list[str]:
    percents = [100 * share for share in shares]
    gaps = [high - low for low, high in itertools.pairwise(sorted({0, 100, *percents}))]
    places = max(1, -math.floor(math.log10(min(gaps))))
    return [f"{round(one) if math.isclose(one, round(one)) else round(one, places)}%" for one in percents]


def described(series: Any, shares: list[float]) -> Series:
    column = series._values
    count = reduce_column(column, "count")
    if column._kind not in "iufcMm":
        counts = series.value_counts()
        counts = counts[counts > 0]
        top, freq = (counts._index[0], counts.iloc[0]) if len(counts) else (NAN, NAN)
        return series_of(
            object_column([count, len(counts), top, freq]), Index(["count", "unique", "top", "freq"]), series._name
        )
    names = ["mean", "min"] if column._kind == "M" else ["mean", "std", "min"]
    values = [
        count,
        *(reduce_column(column, name) for name in names),
        *column_quantiles(column, shares).tolist(),
        reduce_column(column, "max"),
    ]
    dtype = OBJECT if column._kind in "Mm" else MASKED["Float64"] if column._nullable else FLOAT64
    return series_of(from_list(values, dtype), Index(["count", *names, *percent_labels(shares), "max"]), series._name)


def ranks_of(values: Any) -> Any:
    return _frame_verbs.rank(values, filled(len(values), 0), "average", True, "keep", False)


def correlation(x: Any, y: Any, method: Any, min_periods: int | None, ddof: int | None = None) -> Any:
    """Of the rows that both have. With `ddof` it is the covariance."""
    kept = ~(np.isnan(x) | np.isnan(y))
    if _frame_objects.count_flagged(kept) < len(x):
        x, y = x[kept], y[kept]
    if len(x) < max(min_periods or 1, 1):
        return np.float64(NAN)
    if callable(method):
        return method(x, y)
    with np.errstate(all="ignore"):
        if method == "kendall":
            return kendall_tau(x, y)
        if method == "spearman":
            x, y = ranks_of(x), ranks_of(y)
        elif method != "pearson":
            raise ValueError(
                f"method must be either 'pearson', 'spearman', 'kendall', or a callable, '{method}' was supplied"
            )
        return co_moment(centred(x), centred(y), ddof)


def centred(values: Array) -> tuple[Array, float]:
    """The distances from the mean, and the sum of their squares."""
    values = values - values.mean()
    return values, np.dot(values, values)  # type: ignore[return-value]


def co_moment(x: tuple[Array, float], y: tuple[Array, float], ddof: int | None) -> Any:
    scale = np.float64(1) / (len(x[0]) - (1 if ddof is None else ddof))
    covariance = (x[1] if x is y else np.dot(x[0], y[0])) * scale
    return (
        covariance
        if ddof is not None
        else np.clip(covariance / np.sqrt(x[1] * scale) / np.sqrt(y[1] * scale), -1.0, 1.0)
    )


def kendall_tau(x: Any, y: Any) -> Any:
    import bisect

    def untied(*columns: Any) -> Any:
        sizes = _frame_verbs.sizes(*((found := row_codes([Plain(one) for one in columns]))[0], len(found[1])), None)
        return (len(x) * (len(x) - 1) - int((sizes * (sizes - 1)).sum())) // 2

    seen: list[float] = []
    discordant = 0
    for value in y[sort_order([Plain(x), Plain(y)])].tolist():
        place = bisect.bisect_right(seen, value)
        discordant += len(seen) - place
        seen.insert(place, value)
    return (
        np.float64(untied(x) + untied(y) - untied(x, y) - 2 * discordant)
        / np.sqrt(np.float64(untied(x)))
        / np.sqrt(np.float64(untied(y)))
    )


@extension
class Statistics(Table):
    def _along(self, axis: Axis, function: Callable[..., Any]) -> Any:
        return self.T._each(function).T if self._axis(axis) else self._each(function)

    def count(self, axis: Axis = 0, numeric_only: bool = False) -> Any:
        if self.ndim == 1:
            return reduce_column(self._cols[0], "count")
        return (self._numeric() if numeric_only else self).notna().sum(axis).astype(INT64)

    def nunique(self, axis: Axis = 0, dropna: bool = True) -> Any:
        if self.ndim == 1:
            return len(self._cols[0]._factorize(keeps_na=not dropna)[1])
        if self._axis(axis):
            return self.T.nunique(dropna=dropna)
        return series_of(
            Plain(positions_of([series.nunique(dropna=dropna) for _, series in self.items()])), self._columns
        )

    def _label_of(self, name: str, axis: Axis, skipna: bool, numeric_only: bool) -> Any:
        if self.ndim == 1:
            return self._index._at(int(reduce_column(self._cols[0], name, skipna)))
        frame = self._numeric() if numeric_only else self
        if not self._axis(axis):
            return series_of(
                frame._index._values._take(
                    positions_of([reduce_column(column, name, skipna) for column in frame._cols])
                ),
                frame._columns,
            )
        return series_of(
            frame._columns._values._take(across_rows(frame, name, skipna)._data // max(len(frame), 1)), frame._index
        )

    def idxmin(self, axis: Axis = 0, skipna: bool = True, numeric_only: bool = False) -> Any:
        return self._label_of("argmin", axis, skipna, numeric_only)

    def idxmax(self, axis: Axis = 0, skipna: bool = True, numeric_only: bool = False) -> Any:
        return self._label_of("argmax", axis, skipna, numeric_only)

    def quantile(
        self,
        q: Any = 0.5,
        axis: Axis = 0,
        numeric_only: bool = False,
        interpolation: str = "linear",
        method: str = "single",
    ) -> Any:
        if method != "single":
            raise lacking(f"quantile(method={method!r})")
        if self.ndim == 1 and isinstance(axis, str) and axis not in AXES:
            axis, interpolation = 0, axis
        table, shares = self._numeric() if numeric_only and self.ndim == 2 else self, [float(one) for one in several(q)]
        table = table.T if self._axis(axis) else table
        found = table._with([column_quantiles(column, shares, interpolation) for column in table._cols], Index(shares))
        return found if is_list_like(q) else found.iloc[0]

    def describe(self, percentiles: Any = None, include: Any = None, exclude: Any = None) -> Any:
        shares = [0.25, 0.5, 0.75] if percentiles is None else sorted(map(float, percentiles))
        if self.ndim == 1:
            return described(self, shares)
        if not self._cols:
            raise ValueError("Cannot describe a DataFrame without columns")
        if include is exclude is None:
            frame = chosen if (chosen := self.select_dtypes(["number", "datetime", "datetimetz"]))._cols else self
        else:
            frame = self if isinstance(include, str) and include == "all" else self.select_dtypes(include, exclude)
        if not frame._cols:
            raise ValueError("No columns match the specified include or exclude data types")
        parts = [described(series, shares) for _, series in frame.items()]
        index = Index(list(dict.fromkeys(label for part in sorted(parts, key=len) for label in part._index)))
        return frame._with([aligned_column(part, index) for part in parts], index)

    def rank(
        self,
        axis: Axis = 0,
        method: str = "average",
        numeric_only: bool = False,
        na_option: str = "keep",
        ascending: bool = True,
        pct: bool = False,
    ) -> Any:
        table = self._numeric() if numeric_only and self.ndim == 2 else self
        return table._along(
            axis, lambda column: ranked(column, filled(len(column), 0), method, ascending, na_option, pct)
        )

    def mode(self, axis: Axis = 0, numeric_only: bool = False, dropna: bool = True) -> Any:
        if self.ndim == 1:
            codes, firsts = self._values._factorize(True, not dropna)
            sizes = _frame_verbs.sizes(codes, len(firsts), None)
            return Series(self._values._take(firsts[sizes == sizes.max(initial=0)]), name=self._name)
        frame = self._numeric() if numeric_only else self
        if self._axis(axis):
            return frame.T.mode(dropna=dropna).T
        return concat([series.mode(dropna=dropna) for _, series in frame.items()], axis=1).set_axis(
            frame._columns, axis=1
        )

    def shift(
        self,
        periods: Any = 1,
        freq: Frequency = None,
        axis: Axis = 0,
        fill_value: Any = None,
        suffix: str | None = None,
    ) -> Any:
        if is_list_like(periods):
            frame = self if self.ndim == 2 else self.to_frame()
            return concat(
                [frame.shift(one, freq, axis, fill_value).add_suffix(f"{suffix or ''}_{one}") for one in periods],
                axis=1,
            )
        labels = self._labels(axis := self._axis(axis))
        if freq is not None:
            return self._relabelled(
                labels.shift(periods, (labels.freq or labels.inferred_freq) if freq == "infer" else freq), axis
            )
        sources = shifted_positions(len(labels), periods)
        if fill_value is None and not axis and any(column._kind == "O" for column in self._cols):
            # Among objects, the new rows hold None.
            return self._each(
                lambda column: (
                    column._concat([column, object_column([None])])._take(np.where(sources < 0, len(column), sources))
                    if column._kind == "O"
                    else column._pick(sources)
                )
            )
        return self._picked(sources, labels, axis, fill_value)

    def diff(self, periods: int = 1, axis: Axis = 0) -> Any:
        return self._with(list(map(difference, self._cols, self.shift(periods, axis=axis)._cols)))

    def pct_change(
        self, periods: int = 1, fill_method: str | None = None, freq: Frequency = None, **kwargs: Any
    ) -> Any:
        if fill_method is not None:
            raise ValueError(f"fill_method must be None; got fill_method={fill_method!r}.")
        change = self / self.shift(periods, freq, **kwargs) - 1
        return change if freq is None else change.reindex(self._index)

    def memory_usage(self, index: bool = True, deep: bool = False) -> Any:
        sizes = [self._index.memory_usage(deep)] * bool(index) + [
            pd._late.column_bytes(column, deep) for column in self._cols
        ]
        return sum(sizes) if self.ndim == 1 else Series(sizes, [*["Index"] * bool(index), *self._columns], INT64)


def difference(column: Column, earlier: Any) -> Column:
    if column._kind == "u" and not column._nullable:
        return put_where(operate("sub", column, cast(earlier.fillna(0), column.dtype)), earlier.isna(), NAN)
    if column._kind != "b":
        return operate("sub", column, earlier)
    return put_where(
        cast(operate("ne", column, earlier), column.dtype if column._nullable else OBJECT), earlier.isna(), NAN
    )


def ranked(column: Any, codes: Array, method: str, ascending: bool, na_option: str, pct: bool) -> Column:
    if na_option not in ("keep", "top", "bottom"):
        raise ValueError("na_option must be one of 'keep', 'top', or 'bottom'")
    ranks = Plain(_frame_verbs.rank(column._sort_key(), codes, method, bool(ascending), na_option, bool(pct)))
    return (
        cast(ranks, "Float64" if method == "average" or pct else "UInt64") if isinstance(column, MaskedArray) else ranks
    )


@extension
class SeriesStatistics(Series):
    def _position_of(self, name: str, axis: Axis, skipna: bool, kwargs: Any) -> Any:
        check_numpy_keywords(name, kwargs | {"axis": axis})
        return reduce_column(self._values, name, skipna)

    def argmin(self, axis: Axis = None, skipna: bool = True, **kwargs: Any) -> Any:
        return self._position_of("argmin", axis, skipna, kwargs)

    def argmax(self, axis: Axis = None, skipna: bool = True, **kwargs: Any) -> Any:
        return self._position_of("argmax", axis, skipna, kwargs)

    def _paired(self, other: Any) -> tuple[Array, Array]:
        ours, theirs = self.align(other, "inner")
        return ours._values._floats(), theirs._values._floats()

    def corr(self, other: Any, method: Any = "pearson", min_periods: Any = None) -> Any:
        return correlation(*self._paired(other), method, min_periods)

    def cov(self, other: Any, min_periods: Any = None, ddof: Any = 1) -> Any:
        return correlation(*self._paired(other), "pearson", min_periods, ddof)

    def autocorr(self, lag: int = 1) -> Any:
        return self.corr(self.shift(lag))


@extension
class FrameStatistics(DataFrame):
    def _pairwise(self, numeric_only: bool, method: Any, min_periods: int | None, ddof: int | None = None) -> DataFrame:
        frame = self._numeric() if numeric_only else self
        vectors = [column._floats() for column in frame._cols]
        if ddof is None:
            vectors = [with_gaps(one, np.isinf(one), NAN) for one in vectors]
        values = np.empty((len(vectors), len(vectors)))
        with np.errstate(all="ignore"):
            # Columns without gaps share all their rows, so each is centred only once.
            is_plain = method == "pearson" and len(frame) >= (min_periods or 1)
            whole = [centred(one) if is_plain and not any_flagged(np.isnan(one)) else None for one in vectors]
            for row, ours in enumerate(whole):
                for place, theirs in enumerate(whole[: row + 1]):
                    found = (
                        co_moment(ours, theirs, ddof)
                        if ours and theirs
                        else correlation(vectors[row], vectors[place], method, min_periods, ddof)
                    )
                    values[row, place] = values[place, row] = (
                        1.0 if row == place and ddof is None and (found == found or callable(method)) else found
                    )
        return DataFrame(values, frame._columns, frame._columns)

    def corr(self, method: str = "pearson", min_periods: int = 1, numeric_only: bool = False) -> DataFrame:
        return self._pairwise(numeric_only, method, min_periods)

    def cov(self, min_periods: int | None = None, ddof: int = 1, numeric_only: bool = False) -> DataFrame:
        return self._pairwise(numeric_only, "pearson", min_periods, ddof)

    def corrwith(
        self,
        other: Any,
        axis: Axis = 0,
        drop: bool = False,
        method: str = "pearson",
        numeric_only: bool = False,
        min_periods: int | None = None,
    ) -> Any:
        ours, theirs = (one._numeric() if numeric_only and one.ndim == 2 else one for one in (self, other))
        if self._axis(axis):
            ours, theirs = ours.T, theirs.T
        if theirs.ndim == 1:
            return ours.apply(lambda series: series.corr(theirs, method, min_periods))
        shared = ours._columns.intersection(theirs._columns)
        found = Series([ours[label].corr(theirs[label], method, min_periods) for label in shared], shared, FLOAT64)
        return found if drop else found.reindex(shared.append(ours._columns.symmetric_difference(theirs._columns)))
