"""Sorting by value, the largest and smallest rows, duplicates and counts."""

from __future__ import annotations

import _frame_objects
import _frame_verbs
import _numpy
import numpy as np

import pandas as pd
from pandas._base import BOOL, check_numpy_keywords, extension, filled, is_list_like, listed, positions_of
from pandas._columns.algorithms import distinct_values, duplicated_rows, factorize, row_codes, search_sorted, sort_order
from pandas._columns.base import Plain
from pandas._columns.make import as_column
from pandas._columns.masked import masked
from pandas._indexes.base import Index, index_of
from pandas._tables.labels import key_column
from pandas._tables.table import DataFrame, Series, series_of
from pandas._verbs.binning import cut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._types import Axis, Labels


def extreme_rows(columns: list[Any], n: int, is_ascending: bool, keep: str) -> Any:
    if keep not in ("first", "last", "all"):
        raise ValueError('keep must be either "first", "last" or "all"')
    first, rows = columns[0], None
    if first._kind in "TOC":
        raise TypeError(f"Cannot use method '{'nsmallest' if is_ascending else 'nlargest'}' with dtype {first.dtype}")
    # Only the rows that reach the nth value need sorting.
    if (
        type(first) is Plain
        and first._kind in "iuf"
        and 0 < n < len(first) // 16
        and len(present := first._data[~first.isna()] if first._hasna() else first._data) > n
    ):
        bound = _numpy.sort(present, [place := n - 1 if is_ascending else len(present) - n])[place]
        rows = _frame_objects.flagged(first._data <= bound if is_ascending else first._data >= bound)
    rows = _numpy.count_up(len(first)) if rows is None else rows
    rows = rows[::-1] if keep == "last" else rows
    rows = rows[sort_order([column._take(rows) for column in columns], is_ascending)]
    if keep == "all" and 0 < n < len(rows):
        codes = row_codes([column._take(rows) for column in columns])[0]
        n = _frame_objects.count_flagged(codes <= codes[n - 1])
    return rows[: max(n, 0)]


def finished_counts(counts: Any, normalize: bool, sort: bool, ascending: bool) -> Series:
    counts = counts.sort_values(ascending=ascending) if sort else counts
    return (counts / counts.sum() if normalize else counts).rename("proportion" if normalize else "count")


@extension
class SeriesOrdering(Series):
    def sort_values(
        self,
        *,
        axis: Axis = 0,
        ascending: bool = True,
        inplace: bool = False,
        kind: str | None = None,
        na_position: str = "last",
        ignore_index: bool = False,
        key: Any = None,
    ) -> Any:
        del kind
        order = sort_order([self._values if key is None else as_column(key(self))], ascending, na_position)
        return self._finish(self._take_along(order, self._axis(axis))._renumbered(ignore_index), inplace)

    def argsort(self, axis: Axis = 0, kind: str | None = None, order: Any = None, stable: Any = None) -> Any:
        del kind, stable
        check_numpy_keywords("argsort", {"axis": axis, "order": order})
        return self._with([Plain(sort_order(self._cols))])

    def nlargest(self, n: int = 5, keep: str = "first") -> Any:
        return self._take(extreme_rows(self._cols, n, False, keep))

    def nsmallest(self, n: int = 5, keep: str = "first") -> Any:
        return self._take(extreme_rows(self._cols, n, True, keep))

    def unique(self) -> Any:
        return distinct_values(self, True)

    def factorize(self, sort: bool = False, use_na_sentinel: bool = True) -> tuple[Any, Any]:
        return factorize(self, sort, use_na_sentinel)

    def searchsorted(self, value: Any, side: str = "left", sorter: Any = None) -> Any:
        return search_sorted(self._values if sorter is None else self._values.take(sorter), value, side)

    def repeat(self, repeats: int, axis: Axis = None) -> Any:
        return self._take_along(np.repeat(_numpy.count_up(len(self)), np.asarray(repeats)), self._axis(axis))

    def duplicated(self, keep: str = "first") -> Any:
        return self._with([Plain(duplicated_rows(self._cols, keep))])

    def drop_duplicates(self, *, keep: str = "first", inplace: bool = False, ignore_index: bool = False) -> Any:
        return self._finish(self._filter(~duplicated_rows(self._cols, keep))._renumbered(ignore_index), inplace)

    def value_counts(
        self, normalize: bool = False, sort: bool = True, ascending: bool = False, bins: Any = None, dropna: bool = True
    ) -> Series:
        column = self._values
        if bins is not None:
            counts = cut(self, bins, include_lowest=True).value_counts(sort=False, dropna=dropna)
            return finished_counts(
                counts.set_axis(index_of(counts._index._values._decoded())), normalize, sort, ascending
            )
        if column._kind == "C":
            count = len(column.categories)
            has_gap = not dropna and column._hasna()
            codes, labels = (
                np.where(column._data < 0, count, column._data) if has_gap else column._data,
                column._like(positions_of([*range(count), *[-1] * has_gap])),
            )
        else:
            codes, firsts = column._factorize(keeps_na=not dropna)
            labels = column._take(firsts)
        sizes = _frame_verbs.sizes(codes, len(labels), None)
        return finished_counts(
            series_of(masked(sizes) if column._nullable else Plain(sizes), index_of(labels, self._name)),
            normalize,
            sort,
            ascending,
        )


@extension
class FrameOrdering(DataFrame):
    def sort_values(
        self,
        by: Labels,
        *,
        axis: Axis = 0,
        ascending: bool = True,
        inplace: bool = False,
        kind: str | None = None,
        na_position: str = "last",
        ignore_index: bool = False,
        key: Any = None,
    ) -> Any:
        del kind
        axis, labels = self._axis(axis), listed(by)
        columns = [key_column(self, label, axis) for label in labels]
        if key is not None:
            columns = [
                as_column(key(Series(column, name=label))) for column, label in zip(columns, labels, strict=True)
            ]
        result = self._take_along(sort_order(columns, ascending, na_position), axis) if columns else self.copy()
        return self._finish(result._renumbered(ignore_index, axis), inplace)

    def nlargest(self, n: int, columns: Labels, keep: str = "first") -> Any:
        return self._take(extreme_rows(self[listed(columns)]._cols, n, False, keep))

    def nsmallest(self, n: int, columns: Labels, keep: str = "first") -> Any:
        return self._take(extreme_rows(self[listed(columns)]._cols, n, True, keep))

    def duplicated(self, subset: Labels = None, keep: str = "first") -> Series:
        labels = (
            None
            if subset is None
            else listed(subset)
            if not isinstance(subset, tuple) or subset in self
            else list(subset)
        )
        if absent := [label for label in labels or () if label not in self]:
            raise KeyError(Index(absent))
        return series_of(
            Plain(
                duplicated_rows((self if labels is None else self[labels])._cols, keep)
                if self._cols
                else filled(len(self), False, BOOL)
            ),
            self._index,
        )

    def drop_duplicates(
        self, subset: Labels = None, *, keep: str = "first", inplace: bool = False, ignore_index: bool = False
    ) -> Any:
        return self._finish(
            self._filter(~self.duplicated(subset, keep)._values._data)._renumbered(ignore_index), inplace
        )

    def value_counts(
        self,
        subset: Labels = None,
        normalize: bool = False,
        sort: bool = True,
        ascending: bool = False,
        dropna: bool = True,
    ) -> Series:
        table = self.dropna(subset=subset) if dropna and any(column._kind == "C" for column in self._cols) else self
        counts = table.groupby(
            list(self._columns) if subset is None else subset, sort=False, dropna=dropna, observed=False
        ).size()
        if counts._index.nlevels == 1 and (subset is None or is_list_like(subset)):
            counts = counts.set_axis(pd.MultiIndex.from_arrays([counts._index]))
        return finished_counts(counts, normalize, sort, ascending)
