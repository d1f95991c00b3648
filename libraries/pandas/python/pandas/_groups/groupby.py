"""`groupby`: its reductions, and the user's functions on each group."""

from __future__ import annotations

import functools
import itertools
import operator

import _frame_objects
import _frame_verbs
import _numpy
import numpy as np

import pandas as pd
from pandas._base import (
    BOOL,
    FLOAT64,
    NAN,
    NO_DEFAULT,
    OBJECT,
    extension,
    filled,
    is_dict_like,
    is_list_like,
    listed,
    several,
)
from pandas._columns.algorithms import combined_codes, row_codes, sort_order
from pandas._columns.base import Operand, Plain, joined
from pandas._columns.make import as_column, cast, concat_columns, from_list, repeated
from pandas._columns.operators import operate
from pandas._dtypes import MASKED
from pandas._formats.values import pretty
from pandas._groups.folds import fold_groups, group_parts, quantile_groups, scan_groups
from pandas._groups.grouping import Grouping, Key, grouping_of
from pandas._groups.windows import Expanding, Rolling
from pandas._indexes.base import Index, RangeIndex, index_of, range_index
from pandas._indexes.multi import product_index
from pandas._missing import notna
from pandas._tables.applying import called_by_name, check_labels, function_name, several_functions
from pandas._tables.cleaning import carried
from pandas._tables.construction import aligned_column, check_length
from pandas._tables.selection import random_source, sampled
from pandas._tables.statistics import difference, percent_labels, ranked
from pandas._tables.table import DataFrame, Series, Table, frame_of, series_of
from pandas._times.columns import with_gaps
from pandas._verbs.binning import cut
from pandas._verbs.concatenation import concat
from pandas.errors import SpecificationError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from pandas._columns.base import Column
    from pandas._types import Array, Frequency, Label, Labels, Level


FOLDS = "sum prod min max mean median std var sem skew kurt any all first last count".split()
NUMPY_NAMES = (*FOLDS, "size", "nunique", "idxmin", "idxmax", "quantile")


class NamedAgg(tuple["Label", "Any"]):
    column: Label
    aggfunc: Any
    __module__ = "pandas"

    def __new__(cls, column: Column, aggfunc: Any, *args: Any, **kwargs: Any) -> Any:
        made = super().__new__(
            cls,
            (
                column,
                (
                    lambda series: (
                        called_by_name(series, aggfunc, args, kwargs)
                        if isinstance(aggfunc, str)
                        else aggfunc(series, *args, **kwargs)
                    )
                )
                if args or kwargs
                else aggfunc,
            ),
        )
        made.column, made.aggfunc = column, aggfunc
        return made


def distinct_names(functions: Any) -> list[str]:
    names, numbers = list(map(function_name, functions)), itertools.count()
    return [f"<lambda_{next(numbers)}>" if name == "<lambda>" and len(names) > 1 else name for name in names]


class GroupBy(Operand):
    def __init__(
        self,
        obj: Any,
        grouping: Any,
        as_index: bool = True,
        sort: bool = True,
        group_keys: bool = True,
        dropna: bool = True,
        has_tuples: bool = False,
        selection: Any = None,
    ) -> None:
        self.obj, self._grouping, self.as_index, self.sort, self.group_keys, self.dropna = (
            obj,
            grouping,
            as_index,
            sort,
            group_keys,
            dropna,
        )
        self._has_tuples, self._selection = has_tuples, selection
        self._codes, self.ngroups = grouping.codes, grouping.count

    @property
    def _table(self) -> Any:
        """The columns that are not keys, or those that were selected."""
        if self._selection is not None:
            return self.obj[self._selection[0]]
        labels = [key.label for key in self._grouping.keys if key.label is not NO_DEFAULT]
        return self.obj.drop(columns=labels) if labels and self.obj.ndim == 2 else self.obj

    def _whole(self) -> Any:
        return self.obj if self._selection is None else self._table

    def _over(self, table: Table, as_index: bool = True) -> Any:
        cls = DataFrameGroupBy if table.ndim == 2 else SeriesGroupBy
        return cls(
            table,
            self._grouping,
            as_index,
            self.sort,
            self.group_keys,
            self.dropna,
            self._has_tuples,
            (table._columns,) if table.ndim == 2 else None,
        )

    def __getitem__(self, key: Any) -> Any:
        if self.obj.ndim == 1:
            raise IndexError("Column(s) already selected")
        if isinstance(key, tuple) and key not in self.obj:
            raise ValueError("Cannot subset columns with a tuple with more than one element. Use a list instead.")
        if absent := [label for label in listed(key) if label not in self.obj]:
            raise KeyError(
                f"Columns not found: {str(absent)[1:-1]}" if is_list_like(key) else f"Column not found: {key}"
            )
        chosen = self._over(self.obj[key], self.as_index)
        if chosen.obj.ndim == 2:
            chosen.obj = self.obj
        return chosen

    def __getattr__(self, name: str) -> Any:
        if name[0] != "_" and self.obj.ndim == 2 and name in self.obj:
            return self[name]
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")

    def __len__(self) -> int:
        return self.ngroups

    def _keys(self) -> list[Any]:
        return [
            (label,) if self._has_tuples and self._grouping.labels.nlevels == 1 else label
            for label in self._grouping.labels
        ]

    def _groups(self, table: Table) -> Any:
        """Each group's key and rows."""
        rows, starts = _frame_verbs.arrange(self._codes, self.ngroups)
        arranged, is_plain = table._take(rows), type(table._index) is RangeIndex
        if is_plain:
            arranged._index = index_of(arranged._index._values, table._index.name)
        return (
            (key, arranged._slice(start, stop))
            for key, (start, stop) in zip(self._keys(), itertools.pairwise(starts.tolist()), strict=True)
        )

    def _named_groups(self, table: Table) -> Iterator[Any]:
        for label, (_, group) in zip(self._grouping.labels, self._groups(table), strict=True):
            vars(group)["_name" if group.ndim == 1 else "name"] = label
            yield group

    def __iter__(self) -> Iterator[Any]:
        return self._groups(self._whole())

    @property
    def indices(self) -> dict[Any, Any]:
        return {
            label: part._data
            for label, part in zip(
                self._grouping.labels,
                group_parts(Plain(_numpy.count_up(len(self.obj))), self._codes, self.ngroups),
                strict=True,
            )
            if len(part)
        }

    @property
    def groups(self) -> PrettyDict:
        return PrettyDict(
            {
                label: index_of(self.obj._index._values._take(rows), self.obj._index.name)
                for label, rows in self.indices.items()
            }
        )

    def pipe(self, func: Any, *args: Any, **kwargs: Any) -> Any:
        return Table.pipe(self, func, *args, **kwargs)

    def get_group(self, name: Label) -> Any:
        labels = self._grouping.labels
        if labels.nlevels > 1 and not isinstance(name, tuple):
            raise ValueError("must supply a tuple to get_group with multiple grouping keys")
        if (
            label := name[0] if self._has_tuples and labels.nlevels == 1 and isinstance(name, tuple) else name
        ) not in labels:
            raise KeyError(name)
        return self._whole()._filter(self._codes == labels.get_loc(label))

    def _finished(self, result: Any) -> Any:
        """With the keys as columns, if that was asked for."""
        if self.as_index:
            return result
        frame, index = result if result.ndim == 2 else result.to_frame(), result._index
        keys = list(range(len(self._grouping.keys)))
        wanted = [level for level in keys if index._names[level] not in frame or index._names[level] is None]
        return (frame.reset_index(wanted) if wanted else frame).reset_index(drop=True)

    def _reduced(self, function: Callable[..., Any], numeric_only: bool = False) -> Any:
        table = self._table._numeric() if numeric_only and self._table.ndim == 2 else self._table
        return self._finished(table._with([function(column) for column in table._cols], self._grouping.labels))

    def _fold(self, name: str, numeric_only: bool = False, **options: Any) -> Any:
        return self._reduced(
            lambda column: fold_groups(column, self._codes, self.ngroups, name, **options), numeric_only
        )

    def sum(self, numeric_only: bool = False, min_count: int = 0, skipna: bool = True) -> Any:
        return self._fold("sum", numeric_only, min_count=min_count, skipna=skipna)

    def prod(self, numeric_only: bool = False, min_count: int = 0, skipna: bool = True) -> Any:
        return self._fold("prod", numeric_only, min_count=min_count, skipna=skipna)

    def min(self, numeric_only: bool = False, min_count: int = -1, skipna: bool = True) -> Any:
        return self._fold("min", numeric_only, min_count=min_count, skipna=skipna)

    def max(self, numeric_only: bool = False, min_count: int = -1, skipna: bool = True) -> Any:
        return self._fold("max", numeric_only, min_count=min_count, skipna=skipna)

    def first(self, numeric_only: bool = False, min_count: int = -1, skipna: bool = True) -> Any:
        return self._fold("first", numeric_only, min_count=min_count, skipna=skipna)

    def last(self, numeric_only: bool = False, min_count: int = -1, skipna: bool = True) -> Any:
        return self._fold("last", numeric_only, min_count=min_count, skipna=skipna)

    def mean(self, numeric_only: bool = False, skipna: bool = True) -> Any:
        return self._fold("mean", numeric_only, skipna=skipna)

    def median(self, numeric_only: bool = False, skipna: bool = True) -> Any:
        return self._fold("median", numeric_only, skipna=skipna)

    def std(self, ddof: int = 1, numeric_only: bool = False, skipna: bool = True) -> Any:
        return self._fold("std", numeric_only, ddof=ddof, skipna=skipna)

    def var(self, ddof: int = 1, numeric_only: bool = False, skipna: bool = True) -> Any:
        return self._fold("var", numeric_only, ddof=ddof, skipna=skipna)

    def sem(self, ddof: int = 1, numeric_only: bool = False, skipna: bool = True) -> Any:
        return self._fold("sem", numeric_only, ddof=ddof, skipna=skipna)

    def skew(self, skipna: bool = True, numeric_only: bool = False) -> Any:
        return self._fold("skew", numeric_only, skipna=skipna)

    def kurt(self, skipna: bool = True, numeric_only: bool = False) -> Any:
        return self._fold("kurt", numeric_only, skipna=skipna)

    def any(self, skipna: bool = True) -> Any:
        return self._fold("any", skipna=skipna)

    def all(self, skipna: bool = True) -> Any:
        return self._fold("all", skipna=skipna)

    def count(self) -> Any:
        return self._fold("count")

    def _label_of(self, name: str, skipna: bool, numeric_only: bool) -> Any:
        return self._reduced(
            lambda column: self.obj._index._values._take(
                fold_groups(column, self._codes, self.ngroups, name, skipna)._data
            ),
            numeric_only,
        )

    def idxmin(self, skipna: bool = True, numeric_only: bool = False) -> Any:
        return self._label_of("argmin", skipna, numeric_only)

    def idxmax(self, skipna: bool = True, numeric_only: bool = False) -> Any:
        return self._label_of("argmax", skipna, numeric_only)

    def size(self) -> Any:
        name = "size" if not self.as_index else self.obj._name if self.obj.ndim == 1 else None
        return self._finished(
            series_of(Plain(_frame_verbs.sizes(self._codes, self.ngroups, None)), self._grouping.labels, name)
        )

    def nunique(self, dropna: bool = True) -> Any:
        def one(column: Column) -> Any:
            codes, firsts = column._factorize(keeps_na=not dropna)
            return Plain(
                _frame_verbs.sizes(
                    self._codes[combined_codes([self._codes, codes], [self.ngroups, len(firsts)], False)[1]],
                    self.ngroups,
                    None,
                )
            )

        return self._reduced(one)

    def quantile(self, q: Any = 0.5, interpolation: str = "linear", numeric_only: bool = False) -> Any:
        if not is_list_like(q):
            return self._reduced(
                lambda column: quantile_groups(column, self._codes, self.ngroups, q, interpolation), numeric_only
            )
        parts = [self._over(self._table).quantile(share, interpolation, numeric_only) for share in q]
        order = _numpy.count_up(len(parts) * self.ngroups).reshape(len(parts), self.ngroups).T.ravel()
        return self._finished(
            concat(parts, ignore_index=True)
            ._take(order)
            .set_axis(product_index(self._grouping.labels, Index(q, FLOAT64)))
        )

    def _per_series(self, function: Callable[..., Any], table: Table | None = None) -> Any:
        """A frame for each column, side by side."""
        table = self._table if table is None else table
        return self._finished(
            function(self._over(table))
            if table.ndim == 1
            else concat([function(self._over(series)) for _, series in table.items()], axis=1, keys=table._columns)
        )

    def ohlc(self) -> Any:
        return self._per_series(lambda one: one.agg(open="first", high="max", low="min", close="last"))

    def describe(self, percentiles: Any = None, include: Any = None, exclude: Any = None) -> Any:
        table, shares = self._table, [0.25, 0.5, 0.75] if percentiles is None else sorted(percentiles)

        def one(grouped: Any) -> Any:
            if grouped.obj._values._kind not in "iuf":
                return DataFrame([part.describe(percentiles) for _, part in grouped], dtype=OBJECT).set_axis(
                    self._grouping.labels
                )
            parts = (
                {name: getattr(grouped, name)() for name in ("count", "mean", "std", "min")}
                | dict(zip(percent_labels(shares), map(grouped.quantile, shares), strict=True))
                | {"max": grouped.max()}
            )
            return frame_of(
                [
                    cast(Plain(part._values._floats()), MASKED["Float64"] if grouped.obj._values._nullable else FLOAT64)
                    for part in parts.values()
                ],
                self._grouping.labels,
                Index(list(parts)),
            )

        return self._per_series(
            one, table if table.ndim == 1 else table[table.head(1).describe(None, include, exclude)._columns]
        )

    def value_counts(
        self,
        subset: Labels = None,
        normalize: bool = False,
        sort: bool = True,
        ascending: bool = False,
        dropna: bool = True,
        bins: Any = None,
    ) -> Any:
        table = self._table if bins is None else cut(self._table, bins, include_lowest=True)
        parts = (
            [table]
            if table.ndim == 1
            else [series for _, series in (table if subset is None else table[subset]).items()]
        )
        keys = [*self._grouping.keys, *(Key(table, part, False, False, dropna) for part in parts)]
        counts = SeriesGroupBy(parts[0], Grouping(keys, False)).size()
        outer = counts._index._codes[: len(self._grouping.keys)]
        groups, firsts = row_codes(list(map(Plain, outer)), True)
        order = [Plain(groups)] * self.sort + [counts._values] * sort
        if normalize:
            counts = (counts / _frame_verbs.fold_ints(groups, len(firsts), "sum", counts._values._data)[groups]).fillna(
                0.0
            )
        if order:
            counts = counts._take(sort_order(order, [True] * self.sort + [ascending] * sort))
        counts = counts.rename("proportion" if normalize else "count")
        return counts if self.as_index else counts.reset_index()

    def _aggregated_series(self, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        values = [function(group, *args, **kwargs) for _, group in self._groups(self.obj)]
        if any(isinstance(value, np.ndarray) and value.ndim == 0 for value in values[:1]):
            values = [value[()] for value in values]
        column = (
            from_list([value.iloc[0] if isinstance(value, Series) and len(value) == 1 else value for value in values])
            if values
            else self.obj._values
        )
        if not isinstance(self.obj.dtype, np.dtype) and column._kind == self.obj._values._kind:
            column = cast(column, self.obj.dtype)
        return self.obj._with([column], self._grouping.labels)

    def agg(self, func: Any = None, *args: Any, **kwargs: Any) -> Any:
        table = self._table
        if isinstance(func, str):
            return called_by_name(self, func, args, kwargs)
        if func is None and not kwargs:
            raise TypeError("Must provide 'func' or tuples of '(column, aggfunc).")

        def one(series: Series, function: Any) -> Any:
            return self._over(series).agg(function, *args, **({} if func is None else kwargs))

        def frame(parts: Any, labels: Labels) -> Any:
            return self._finished(frame_of([part._values for part in parts], self._grouping.labels, labels))

        if table.ndim == 1:
            if is_dict_like(func):
                raise SpecificationError("nested renamer is not supported")
            if callable(func):
                return self._finished(self._aggregated_series(func, args, kwargs))
            pairs = (
                list(kwargs.items())
                if func is None
                else [
                    each if isinstance(each, tuple) else (name, each)
                    for name, each in zip(distinct_names(func), func, strict=True)
                ]
            )
            return frame([one(table, function) for _, function in pairs], Index([name for name, _ in pairs]))
        whole = self._whole()
        if func is None:
            if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in kwargs.values()):
                raise TypeError("Must provide 'func' or tuples of '(column, aggfunc).")
            check_labels(whole, [label for label, _ in kwargs.values()])
            return frame([one(whole[label], function) for label, function in kwargs.values()], Index(list(kwargs)))
        if callable(func):
            return frame([one(series, func) for _, series in table.items()], table._columns)
        if not is_dict_like(func):
            return self._per_series(lambda grouped: grouped.agg(func, *args, **kwargs))
        check_labels(whole, func.keys())
        if not any(map(is_list_like, func.values())):
            return frame(
                [one(whole[label], function) for label, function in func.items()],
                Index(list(func), name=whole._columns.name),
            )
        return self._finished(
            concat(
                [
                    one(whole[label], function if is_list_like(function) else [function])
                    for label, function in func.items()
                ],
                axis=1,
                keys=list(func),
            )
        )

    aggregate = agg

    def _in_first_order(self, result: Any) -> Any:
        """Rows that came group by group, back where they were."""
        rows = _frame_verbs.arrange(self._codes, self.ngroups)[0]
        sources = filled(len(self.obj), -1)
        sources[rows] = _numpy.count_up(len(rows))
        return result._picked(sources, self.obj._index, 0)

    def apply(self, func: Any, *args: Any, include_groups: bool = False, **kwargs: Any) -> Any:
        if include_groups:
            raise ValueError("include_groups=True is no longer allowed.")
        if isinstance(func, str):
            return called_by_name(self, func, args, kwargs)
        table, labels, results, is_aligned = self._table, self._grouping.labels, [], True
        for group in self._named_groups(table):
            index = group._index
            results.append(result := func(group, *args, **kwargs))
            is_aligned = is_aligned and isinstance(result, Table) and result._index.equals(index)
        first, name = next((one for one in results if one is not None), None), table._name if table.ndim == 1 else None
        if first is None and table.ndim == 2:
            return DataFrame() if results else table._with(list(table._cols), labels)
        if isinstance(first, dict) and table.ndim == 1:
            return DataFrame(results, labels).stack().rename(name)
        if not isinstance(first, Table):
            found = series_of(from_list(results), labels, name)
            return found if self.as_index else self._finished(found.to_frame(name))
        if (
            first.ndim == 1
            and table.ndim == 2
            and not (is_aligned and not self.group_keys)
            and all(one is None or one._index.equals(first._index) for one in results)
        ):
            names = {one._name for one in results if one is not None}
            rows = [
                aligned_column(Series(NAN, first._index), first._index) if one is None else one._values
                for one in results
            ]
            return self._finished(
                frame_of(
                    rows,
                    first._index
                    if first._index.name is not None or len(names) > 1
                    else first._index.set_names([*names] * first._index.nlevels),
                    labels,
                ).T.infer_objects()
            )
        if self.group_keys:
            found = concat(results, keys=labels if self.as_index else range(len(results)))
        else:
            found = self._in_first_order(concat(results))._filter(self._codes >= 0) if is_aligned else concat(results)
        return found.rename(name) if found.ndim == table.ndim == 1 else found

    def transform(self, func: Any, *args: Any, **kwargs: Any) -> Any:
        table = self._table
        if isinstance(func, str):
            if func not in (*NUMPY_NAMES, *SCANS):
                raise ValueError(f"'{func}' is not a valid function name for transform(name)")
            found = getattr(self._over(table), func)(*args, **kwargs)
            return found if func in SCANS else found._picked(self._codes, table._index, 0)
        if is_list_like(func):
            return several_functions(
                table, func, lambda series, one: self._over(series).transform(one, *args, **kwargs)
            )
        if table.ndim == 2:
            return table._with(
                [self._over(series).transform(func, *args, **kwargs)._values for _, series in table.items()]
            )
        parts = []
        for group in self._named_groups(table):
            if len(group):
                result = func(group, *args, **kwargs)
                parts.append(as_column(result) if is_list_like(result) else repeated(result, len(group)))
                check_length(parts[-1], group._index)
        whole = concat_columns(parts or [table._values._slice(0, 0)])
        return self._in_first_order(table._with([whole], range_index(range(len(whole)))))

    def filter(self, func: Any, dropna: bool = True, *args: Any, **kwargs: Any) -> Any:
        table, flags = self._whole(), []
        for group in self._named_groups(table):
            result = func(group, *args, **kwargs)
            result = result.squeeze() if isinstance(result, Table) else result
            if is_list_like(result):
                raise TypeError(f"filter function returned a {type(result).__name__}, but expected a scalar bool")
            flags.append(bool(notna(result) and result))
        kept = _frame_objects.take(np.array(flags, BOOL), self._codes, 0)
        return table._filter(kept) if dropna else table.where(Series(kept, table._index))

    def _scanned(self, function: Callable[..., Any], numeric_only: bool = False) -> Any:
        return (self._table._numeric() if numeric_only and self._table.ndim == 2 else self._table)._each(function)

    def _scan(self, name: str, numeric_only: bool, skipna: bool) -> Any:
        return self._scanned(lambda column: scan_groups(column, self._codes, self.ngroups, name, skipna), numeric_only)

    def cumsum(self, numeric_only: bool = False, skipna: bool = True) -> Any:
        return self._scan("cumsum", numeric_only, skipna)

    def cumprod(self, numeric_only: bool = False, skipna: bool = True) -> Any:
        return self._scan("cumprod", numeric_only, skipna)

    def cummin(self, numeric_only: bool = False, skipna: bool = True) -> Any:
        return self._scan("cummin", numeric_only, skipna)

    def cummax(self, numeric_only: bool = False, skipna: bool = True) -> Any:
        return self._scan("cummax", numeric_only, skipna)

    def ffill(self, limit: int | None = None) -> Any:
        return self._scanned(lambda column: carried(column, True, limit, None, self._codes, self.ngroups))

    def bfill(self, limit: int | None = None) -> Any:
        return self._scanned(lambda column: carried(column, False, limit, None, self._codes, self.ngroups))

    def rank(self, method: str = "average", ascending: bool = True, na_option: str = "keep", pct: bool = False) -> Any:
        return self._scanned(lambda column: ranked(column, self._codes, method, ascending, na_option, pct))

    def _places(self, ascending: bool) -> Any:
        return (
            _frame_verbs.places(self._codes, self.ngroups)
            if ascending
            else _frame_verbs.places(self._codes[::-1], self.ngroups)[::-1].copy()
        )

    def _numbering(self, values: Any) -> Series:
        return series_of(Plain(with_gaps(values, self._codes < 0, NAN)), self.obj._index)

    def cumcount(self, ascending: bool = True) -> Series:
        return self._numbering(self._places(ascending))

    def ngroup(self, ascending: bool = True) -> Series:
        return self._numbering(self._codes if ascending else self.ngroups - 1 - self._codes)

    def diff(self, periods: int = 1) -> Any:
        return self._table._with(
            [
                operate("sub", ours, earlier) if ours._kind == "u" else difference(ours, earlier)
                for ours, earlier in zip(self._table._cols, self.shift(periods)._cols, strict=True)
            ]
        )

    def shift(self, periods: int = 1, freq: Frequency = None, fill_value: Any = None) -> Any:
        if freq is not None:
            return concat([group.shift(periods, freq) for _, group in self._groups(self._table)])
        sources = _frame_verbs.shift(self._codes, self.ngroups, periods)
        return self._scanned(lambda column: column._pick(sources, fill_value))

    def pct_change(self, periods: int = 1, fill_method: str | None = None, freq: Frequency = None) -> Any:
        if fill_method is not None:
            raise ValueError(f"fill_method must be None; got fill_method={fill_method!r}.")
        return self._table / self.shift(periods, freq) - 1

    def _nth(self, key: Any) -> Any:
        before, after = self._places(True), self._places(False)

        def flags(one: Any) -> Any:
            if not isinstance(one, slice):
                return before == one if one >= 0 else after == -1 - one
            start, stop = one.start or 0, len(before) if one.stop is None else one.stop
            start = np.maximum(before + after + 1 + start, 0) if start < 0 else start
            return (
                (before >= start)
                & (before < stop if stop >= 0 else after >= -stop)
                & ((before - start) % (one.step or 1) == 0)
            )

        return self._whole()._filter(functools.reduce(operator.or_, map(flags, several(key))) & (self._codes >= 0))

    @property
    def nth(self) -> NthSelector:
        return NthSelector(self)

    def head(self, n: int = 5) -> Any:
        return self._nth(slice(n))

    def tail(self, n: int = 5) -> Any:
        return self._nth(slice(-n, None) if n else slice(0))

    def sample(
        self,
        n: int | None = None,
        frac: float | None = None,
        replace: bool = False,
        weights: Array = None,
        random_state: Any = None,
    ) -> Any:
        source, weights = random_source(random_state), self.obj._weights(weights, 0)
        return self._whole()._take(
            joined(
                [
                    rows[sampled(len(rows), n, frac, replace, None if weights is None else weights[rows], source)]
                    for rows in self.indices.values()
                ]
            )
        )

    def _each_group(self, name: str, *args: Any, **kwargs: Any) -> Any:
        return self.apply(lambda group: getattr(group, name)(*args, **kwargs))

    def corr(self, *args: Any, **kwargs: Any) -> Any:
        return self._each_group("corr", *args, **kwargs)

    def cov(self, *args: Any, **kwargs: Any) -> Any:
        return self._each_group("cov", *args, **kwargs)

    def corrwith(self, *args: Any, **kwargs: Any) -> Any:
        return self._each_group("corrwith", *args, **kwargs)

    def take(self, indices: Any) -> Any:
        return self._each_group("take", indices)

    def hist(self, *args: Any, **kwargs: Any) -> Any:
        return self._each_group("hist", *args, **kwargs)

    def boxplot(self, *args: Any, **kwargs: Any) -> Any:
        return self._each_group("boxplot", *args, **kwargs)

    def rolling(self, *args: Any, **kwargs: Any) -> Any:
        return Rolling(self._table, *args, **kwargs)._within(self)

    def expanding(self, *args: Any, **kwargs: Any) -> Any:
        return Expanding(self._table, *args, **kwargs)._within(self)

    def ewm(self, *args: Any, **kwargs: Any) -> PerGroup:
        return PerGroup(self, lambda group: group.ewm(*args, **kwargs))

    def resample(self, rule: Frequency, include_groups: bool = False, **kwargs: Any) -> Any:
        return (
            self.apply(len, include_groups=True)
            if include_groups
            else PerGroup(self, lambda group: group.resample(rule, **kwargs))
        )

    @property
    def plot(self) -> PerGroup:
        return PerGroup(self, operator.attrgetter("plot"))


class PrettyDict(dict["Label", "Any"]):
    def __repr__(self) -> str:
        return pretty(self, True)


class NthSelector:
    def __init__(self, grouped: Any) -> None:
        self._grouped = grouped

    def __getitem__(self, n: int) -> Any:
        return self._grouped._nth(n)

    def __call__(self, n: int, dropna: Any = None) -> Any:
        grouped = self._grouped
        if dropna is None:
            return grouped._nth(n)
        present = DataFrame(grouped._whole()).notna()
        twin = grouped._over(grouped._whole())
        twin._codes = with_gaps(
            grouped._codes, ~(present.all(axis=1) if dropna == "any" else present.any(axis=1))._values._data, -1
        )
        return twin._nth(n)


class PerGroup:
    """An object, such as a resampler, made for each group. What their methods give is joined."""

    def __init__(self, grouped: Any, make: Any) -> None:
        self._grouped, self._make = grouped, make

    def __getitem__(self, key: Any) -> PerGroup:
        return PerGroup(self._grouped, lambda group: self._make(group)[key])

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._grouped.apply(lambda group: self._make(group)(*args, **kwargs))

    def __getattr__(self, name: str) -> Any:
        if self._grouped.obj.ndim == 2 and name in self._grouped.obj and name not in NUMPY_NAMES:
            return self[name]

        def method(*args: Any, **kwargs: Any) -> Any:
            grouped = self._grouped
            results = [
                getattr(self._make(group), name)(*args, **kwargs)
                for group in (
                    grouped._named_groups(grouped._table)
                    if name in pd._late.CHART_KINDS
                    else map(operator.itemgetter(1), grouped._groups(grouped._table))
                )
            ]
            return (
                concat(results, keys=grouped._grouping.labels)
                if isinstance(results[0], Table)
                else Series(results, grouped._grouping.labels)
            )

        return method


SCANS = "cumsum cumprod cummin cummax cumcount ngroup rank shift diff pct_change ffill bfill".split()


class DataFrameGroupBy(GroupBy):
    __module__ = "pandas.api.typing"


class SeriesGroupBy(GroupBy):
    __module__ = "pandas.api.typing"

    def nlargest(self, n: int = 5, keep: str = "first") -> Any:
        return self._each_group("nlargest", n, keep)

    def nsmallest(self, n: int = 5, keep: str = "first") -> Any:
        return self._each_group("nsmallest", n, keep)

    def unique(self) -> Any:
        return self._each_group("unique")

    @property
    def is_monotonic_increasing(self) -> Any:
        return self.apply(operator.attrgetter("is_monotonic_increasing"))

    @property
    def is_monotonic_decreasing(self) -> Any:
        return self.apply(operator.attrgetter("is_monotonic_decreasing"))


@extension
class Grouped(Table):
    def groupby(
        self,
        by: Labels = None,
        level: Level = None,
        *,
        as_index: bool = True,
        sort: bool = True,
        group_keys: bool = True,
        observed: bool = True,
        dropna: bool = True,
    ) -> Any:
        cls = DataFrameGroupBy if self.ndim == 2 else SeriesGroupBy
        grouping = grouping_of(self, by, level, sort, observed, dropna)
        return cls(
            self, grouping, as_index, sort, group_keys, dropna, isinstance(by, list) and len(by) == len(grouping.keys)
        )
