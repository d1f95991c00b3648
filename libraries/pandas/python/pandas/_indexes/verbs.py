"""What an index does besides finding labels: sets, joins, order and conversions."""

from __future__ import annotations

import _frame_objects
import _frame_verbs
import numpy as np

import pandas as pd
from pandas._base import (
    BOOL,
    INT64,
    NAN,
    NO_DEFAULT,
    OBJECT,
    check_choice,
    check_numpy_keywords,
    extension,
    filled,
    is_dict_like,
    is_list_like,
    listed,
    several,
    shared_name,
)
from pandas._columns.algorithms import (
    comparable,
    factorize,
    is_in,
    joint_codes,
    mapped,
    row_codes,
    search_sorted,
    sort_order,
)
from pandas._columns.base import Plain, joined, object_column, row_positions
from pandas._columns.make import as_column, cast, concat_columns, fitted, put_where, single
from pandas._columns.operators import operate
from pandas._columns.reduce import reduce_column
from pandas._dtypes import pandas_dtype
from pandas._indexes.base import (
    Index,
    RangeIndex,
    as_index,
    compact_index,
    index_from_keys,
    index_of,
    plain_value,
    range_index,
)
from pandas._missing import NaT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from pandas._columns.base import Column
    from pandas._strings import StringMethods
    from pandas._tables.table import DataFrame
    from pandas._types import Array, Axis, Dtype, Label, Labels, Level


def index_from_parts(parts: list[Any], names: list[Any]) -> Index:
    return index_of(parts[0], names[0]) if len(parts) == 1 else pd.MultiIndex.from_arrays(parts, names=names)


def shared_names(indexes: list[Any]) -> list[Any]:
    names = indexes[0]._names
    for other in indexes[1:]:
        names = list(map(shared_name, names, other._names)) if len(names) == other.nlevels else [None]
    return names


def concat_indexes(indexes: list[Any]) -> Index:
    names, full = shared_names(indexes), [one for one in indexes if len(one)] or indexes[:1]
    if len({one.nlevels for one in full}) > 1:
        return index_of(object_column([label for one in full for label in one.tolist()]))
    if len(names) != full[0].nlevels:
        names = shared_names(full)
    if len(full) == 1:
        return full[0]._named(names)
    parts = [concat_columns(list(columns)) for columns in zip(*(one._parts() for one in full), strict=True)]
    if all(type(one) is RangeIndex for one in full):
        return compact_index(parts[0], names[0])
    return with_regular_freq(index_from_parts(parts, names), full)


def with_regular_freq(index: Index, sources: list[Any]) -> Index:
    """A frequency survives if each source has it, and the result still follows it."""
    freq = sources[0]._freq
    if (
        freq is not None
        and all(one._freq == freq for one in sources)
        and index._values._kind in "Mm"
        and index._follows(freq)
    ):
        index._freq = freq
    return index


def safely_sorted(index: Index) -> Index:
    codes = row_codes(index._parts(), True)[0]
    return index._take(_frame_verbs.order([codes], [True], len(codes), False))


def join_positions(left: list[Any], right: list[Any], how: str, sort: bool = False) -> tuple[Any, Any]:
    """The rows of each side that make up a join on these columns, with -1 for none."""
    sorts = sort or how == "outer"
    ours, theirs, count = joint_codes(left, right, sorts)
    if how.startswith("right"):
        right_rows, left_rows = _frame_verbs.join(theirs, ours, count, True)
    else:
        left_rows, right_rows = _frame_verbs.join(ours, theirs, count, how != "inner")
    if how.endswith("anti"):
        kept = (left_rows < 0) | (right_rows < 0)
        left_rows, right_rows = left_rows[kept], right_rows[kept]
    if how == "outer":
        extra = _frame_objects.flagged(_frame_objects.take(_frame_verbs.sizes(ours, count, None) == 0, theirs))
        left_rows, right_rows = joined([left_rows, filled(len(extra), -1)]), joined([right_rows, extra])
    if sorts:
        codes = np.maximum(_frame_objects.take(ours, left_rows, -1), _frame_objects.take(theirs, right_rows, -1))
        order = _frame_verbs.arrange(codes, count)[0]
        left_rows, right_rows = left_rows[order], right_rows[order]
    return left_rows, right_rows


def coalesced(left: Any, right: Any, left_rows: Array, right_rows: Array) -> Column:
    if not _frame_objects.has_gaps(left_rows):
        return left._take(left_rows)
    return comparable(left, right)._pick(
        np.where(left_rows < 0, np.where(right_rows < 0, -1, right_rows + len(left)), left_rows)
    )


def join_indexes(left: Any, right: Any, how: str, level: Level = None, sort: bool = False) -> tuple[Index, Any, Any]:
    """The joined labels, and the rows of each side, which are `None` where they do not change."""
    check_choice("how", how, "left", "right", "inner", "outer")
    if left.nlevels > 1 or right.nlevels > 1:
        if level is None and left._names != right._names and len(left) and len(right):
            common = [name for name in left._names if name is not None and name in right._names]
            if min(left.nlevels, right.nlevels) > 1 and common:
                return join_levels(left, right, how, common)
            if not common and left.nlevels != right.nlevels:
                raise ValueError("cannot join with no overlapping index names")
            level = common[0] if common else None
        if level is not None and min(left.nlevels, right.nlevels) == 1:
            if left.nlevels == 1:
                index, right_rows, left_rows = join_indexes(
                    right, left, {"left": "right", "right": "left"}.get(how, how), level
                )
                return index, left_rows, right_rows
            rows = right.get_indexer(left.get_level_values(level))
            kept = None if how in ("left", "outer") else _frame_objects.flagged(rows >= 0)
            return (left, None, rows) if kept is None else (left._take(kept), kept, rows[kept])
    if not len(right) and how in ("left", "outer"):
        return left, None, filled(len(left), -1)
    if not len(left) and how in ("right", "outer"):
        return right, filled(len(right), -1), None
    right = left._as_labels(right)
    ours, theirs = (
        (left._parts(), right._parts()) if left.nlevels == right.nlevels else ([left._values], [right._values])
    )
    left_rows, right_rows = join_positions(ours, theirs, how, sort)
    if how == "right":
        return right._take(right_rows), left_rows, right_rows
    names = left._names if how == "left" else shared_names([left, right])
    if how != "outer":
        return left._take(left_rows)._named(names), left_rows, right_rows
    index = index_from_parts(
        [coalesced(*pair, left_rows, right_rows) for pair in zip(ours, theirs, strict=True)], names
    )
    if type(left) is type(right) is RangeIndex:
        index = compact_index(index._values, names[0])
    return with_regular_freq(index, [left, right]), left_rows, right_rows


def join_levels(left: Any, right: Any, how: str, common: list[Any]) -> tuple[Index, Any, Any]:
    ours, theirs = (dict(zip(one._names, one._parts(), strict=True)) for one in (left, right))
    left_rows, right_rows = join_positions([ours[name] for name in common], [theirs[name] for name in common], how)
    parts = {
        name: coalesced(part, theirs[name], left_rows, right_rows) if name in common else part._pick(left_rows)
        for name, part in ours.items()
    }
    parts |= {name: part._pick(right_rows) for name, part in theirs.items() if name not in common}
    return index_from_parts(list(parts.values()), list(parts)), left_rows, right_rows


def union_indexes(indexes: list[Any], sort: bool) -> Index:
    first = indexes[0]
    if all(first.equals(other) for other in indexes[1:]) and (not sort or first.is_monotonic_increasing):
        return first._named(shared_names(indexes))
    union = concat_indexes(indexes).unique()
    return with_regular_freq(safely_sorted(union) if sort else union, indexes)


def nearby_indexer(index: Index, target: Any, method: str, limit: int | None, tolerance: Any) -> Any:
    method = {"pad": "ffill", "backfill": "bfill"}.get(method, method)
    if method not in ("ffill", "bfill", "nearest"):
        raise ValueError(f"Invalid fill method. Expecting pad (ffill), backfill (bfill) or nearest. Got {method}")
    if not index.is_monotonic_increasing:
        if not index.is_monotonic_decreasing:
            raise ValueError("index must be monotonic increasing or decreasing")
        found = nearby_indexer(
            index[::-1], target, {"ffill": "bfill", "bfill": "ffill"}.get(method, method), limit, tolerance
        )
        return np.where(found < 0, -1, len(index) - 1 - found)
    ours, theirs = index._values, target._values
    before, after = search_sorted(ours, theirs, "right") - 1, search_sorted(ours, theirs, "left")
    after[after == len(ours)] = -1
    if limit is not None:
        is_exact = before == after
        before[~is_exact & (_frame_verbs.places(np.where(is_exact, -1, before), len(ours)) >= limit)] = -1
        after[~is_exact & (_frame_verbs.places(np.where(is_exact, -1, after)[::-1], len(ours))[::-1] >= limit)] = -1

    def distance(rows: Array) -> Any:
        return abs(operate("sub", ours._pick(rows), theirs))

    found = before if method == "ffill" else after
    if method == "nearest":
        found = np.where((after < 0) | (distance(before) < distance(after)), before, after)
    return found if tolerance is None else np.where(distance(found) <= tolerance, found, -1)


@extension
class IndexVerbs(Index):
    def copy(self, name: Label = None, deep: bool = False) -> Any:
        del deep
        return self._view() if name is None else self.rename(name)

    def to_numpy(self, dtype: Dtype = None, copy: bool = False, na_value: Any = NO_DEFAULT) -> Any:
        return self._values.to_numpy(dtype, copy, na_value)

    def astype(self, dtype: Dtype, copy: bool = True) -> Any:
        del copy
        return self._view() if self.dtype == pandas_dtype(dtype) else self._with(cast(self._values, dtype))

    def to_series(self, index: Labels = None, name: Label = None) -> Any:
        return pd.Series(self._values, self if index is None else index, name=self.name if name is None else name)

    def to_flat_index(self) -> Any:
        return index_of(self._values) if self.nlevels > 1 else self

    def isna(self) -> Any:
        return self._values.isna()

    def notna(self) -> Any:
        return ~self.isna()

    def fillna(self, value: Any) -> Any:
        return self._with(put_where(self._values, self.isna(), value))

    def take(self, indices: Any, axis: Axis = 0) -> Any:
        return self._take(row_positions(indices, self.shape[axis]))

    def repeat(self, repeats: int) -> Any:
        return self._take(np.repeat(np.arange(len(self)), repeats))

    def drop_duplicates(self, *, keep: str = "first") -> Any:
        return self._view() if self.is_unique else self[~self.duplicated(keep)]

    def unique(self, level: Level = None) -> Any:
        return (self if level is None else self.get_level_values(level)).drop_duplicates()

    def nunique(self, dropna: bool = True) -> int:
        return len(self._values._factorize(keeps_na=not dropna)[1])

    def value_counts(self, *args: Any, **kwargs: Any) -> Any:
        return self.to_series(range(len(self))).value_counts(*args, **kwargs)

    def factorize(self, sort: bool = False, use_na_sentinel: bool = True) -> tuple[Any, Any]:
        return factorize(self, sort, use_na_sentinel)

    def isin(self, values: Any, level: Level = None) -> Any:
        return is_in((self if level is None else self.get_level_values(level))._values, values)

    def argsort(self, kind: str | None = None, na_position: str = "last") -> Any:
        del kind
        return sort_order(self._parts(), True, na_position)

    def searchsorted(self, value: Any, side: str = "left") -> Any:
        return search_sorted(self._values, value, side)

    def where(self, cond: Any, other: Any = None) -> Any:
        return self.putmask(~np.asarray(cond, BOOL), other)

    def putmask(self, mask: Array, value: Any) -> Any:
        return self._with(
            put_where(self._values, np.asarray(mask, BOOL), as_column(value) if is_list_like(value) else value)
        )

    def append(self, other: Any) -> Index:
        return concat_indexes([self, *(other if isinstance(other, (list, tuple)) else [other])])

    def delete(self, loc: Any) -> Any:
        return self._take(np.delete(np.arange(len(self)), loc))

    def identical(self, other: Any) -> Any:
        return self.equals(other) and self._names == other._names and self.dtype == other.dtype

    def item(self) -> Any:
        return self.to_series().item()

    def diff(self, periods: int = 1) -> Any:
        return self._with(self.to_series().diff(periods)._values)

    def round(self, decimals: int = 0) -> Any:
        return self._with(self.to_series().round(decimals)._values)

    def replace(self, *args: Any, **kwargs: Any) -> Any:
        return self._with(self.to_series().replace(*args, **kwargs)._values)

    def infer_objects(self) -> Any:
        return self._with(as_column(self.tolist())) if self.dtype == OBJECT else self._view()

    def ravel(self) -> Index:
        return self._view()

    def get_indexer_for(self, target: Any) -> Any:
        return self._matches(self._as_labels(target))[0]

    def get_slice_bound(self, label: Label, side: str) -> Any:
        return self._slice_bound(label, side)

    def _reduce(self, name: str, skipna: bool, kwargs: Any) -> Any:
        check_numpy_keywords(name, kwargs)
        found = reduce_column(self._values, name, skipna)
        return plain_value(found) if type(self) is RangeIndex else found

    def min(self, skipna: bool = True, **kwargs: Any) -> Any:
        return self._reduce("min", skipna, kwargs)

    def max(self, skipna: bool = True, **kwargs: Any) -> Any:
        return self._reduce("max", skipna, kwargs)

    def argmin(self, skipna: bool = True, **kwargs: Any) -> Any:
        return self._reduce("argmin", skipna, kwargs)

    def argmax(self, skipna: bool = True, **kwargs: Any) -> Any:
        return self._reduce("argmax", skipna, kwargs)

    def any(self, **kwargs: Any) -> Any:
        return self._reduce("any", True, kwargs)

    def all(self, **kwargs: Any) -> Any:
        return self._reduce("all", True, kwargs)

    isnull, notnull, view = isna, notna, ravel

    @property
    def T(self) -> Self:
        return self

    @property
    def nbytes(self) -> Any:
        return self.memory_usage()

    @property
    def inferred_type(self) -> str:
        return pd._late.infer_dtype(self._values, skipna=False)

    def memory_usage(self, deep: bool = False) -> Any:
        if type(self) is RangeIndex:
            return 132
        if self.nlevels == 1:
            return pd._late.column_bytes(self._values, deep)
        return sum(
            level.memory_usage(deep) + codes.nbytes for level, codes in zip(self.levels, self.codes, strict=True)
        ) + sum(map(pd._late.object_bytes, self._names))

    def get_indexer_non_unique(self, target: Any) -> tuple[Any, Any]:
        rows, places = self._matches(self._as_labels(target))
        return rows, places[rows < 0]

    def dropna(self, how: str = "any") -> Any:
        return self[~(np.any if how == "any" else np.all)([part.isna() for part in self._parts()], axis=0)]

    def to_frame(self, index: bool = True, name: Label = NO_DEFAULT) -> DataFrame:
        names = (
            [place if one is None else one for place, one in enumerate(self._names)]
            if name is NO_DEFAULT
            else several(name)
            if self.nlevels > 1
            else [name]
        )
        return pd._late.frame_of(
            self._parts(), self._view() if index else range_index(range(len(self))), index_from_keys(names)
        )

    def set_names(self, names: Labels, *, level: Level = None, inplace: bool = False) -> Any:
        if is_dict_like(names):
            names = [names.get(one, one) for one in self._names]
        elif level is not None:
            given = dict(
                zip(
                    map(self._level_number, several(level)),
                    several(names) if is_list_like(level) else [names],
                    strict=True,
                )
            )
            names = [given.get(place, one) for place, one in enumerate(self._names)]
        result = self if inplace else self._view()
        result.names = several(names)
        return None if inplace else result

    def rename(self, name: Label = None, *, level: Level = None, inplace: bool = False, names: Labels = None) -> Any:
        name = name if names is None else names
        return self.set_names([name] if self.nlevels == 1 else name, level=level, inplace=inplace)

    def droplevel(self, level: Level = 0) -> Index:
        dropped = list(map(self._level_number, several(level)))
        if len(dropped) >= self.nlevels:
            raise ValueError(
                f"Cannot remove {len(dropped)} levels from an index with {self.nlevels} levels: at least one "
                "level must be left."
            )
        return self._keep_levels([place for place in range(self.nlevels) if place not in dropped])

    def map(self, mapper: Any, na_action: str | None = None) -> Any:
        column = mapped(self._values, mapper, na_action)
        if column._kind == "O" and len(column) and isinstance(column._at(0), tuple):
            return pd.MultiIndex.from_tuples(
                column.tolist(), names=self._names if len(column._at(0)) == self.nlevels else None
            )
        return index_of(column, self.name)

    def insert(self, loc: Any, item: Any) -> Index:
        if not -len(self) <= loc <= len(self):
            raise IndexError(f"index {loc} is out of bounds for axis 0 with size {len(self)}")
        items = (
            [item] if self.nlevels == 1 else [*item] if isinstance(item, tuple) else [item, *[""] * (self.nlevels - 1)]
        )
        if len(items) != self.nlevels:
            raise ValueError("Item must have length equal to number of levels.")
        parts = []
        for part, one in zip(self._parts(), items, strict=True):
            new = single(one)
            if (
                len(part)
                and (part._kind != "O" or new._kind != "T")
                and not (part._kind in "iu" and new._kind == "f")
                and (fit := fitted(part, new)) is not None
            ):
                new = fit
            parts.append(
                concat_columns([part[:loc], new, part[loc:]] if loc < len(part) else [part, new]) if len(part) else new
            )
        if type(self) is RangeIndex and parts[0].dtype is INT64:
            return compact_index(parts[0], self.name) if len(self) else range_index(range(item, item + 1), self.name)
        return with_regular_freq(index_from_parts(parts, self._names), [self])

    def _rows_without(self, labels: Labels, level: Level, errors: str) -> Any:
        labels = listed(labels) if not isinstance(labels, tuple) or self.nlevels > 1 else list(labels)
        if level is None and self.nlevels > 1:
            dropped, absent = filled(len(self), False, BOOL), []
            for label in labels:
                if label in self:
                    dropped[self.get_loc(label)] = True
                else:
                    absent.append(label)
        else:
            ours = self if level is None else self.get_level_values(level)
            target = ours._as_labels(index_of(as_column(labels)))
            dropped, absent = ours.isin(target), target[~target.isin(ours)].tolist()
        if absent and errors != "ignore":
            raise KeyError(f"{absent} not found in axis" if level is None else f"labels {absent} not found in level")
        return _frame_objects.flagged(~dropped)

    def drop(self, labels: Labels, level: Level = None, errors: str = "raise") -> Any:
        return self._take(self._rows_without(labels, level, errors))

    def sort_values(
        self, *, return_indexer: bool = False, ascending: bool = True, na_position: str = "last", key: Any = None
    ) -> Any:
        order = sort_order((self if key is None else as_index(key(self)))._parts(), ascending, na_position)
        return (self._take(order), order) if return_indexer else self._take(order)

    def _sort_order(self, level: Level, ascending: Any, na_position: str, sort_remaining: bool, key: Any = None) -> Any:
        levels = list(range(self.nlevels)) if level is None else list(map(self._level_number, several(level)))
        parts = self._parts()
        columns = [parts[one] if key is None else as_column(key(self.get_level_values(one))) for one in levels]
        if sort_remaining and not is_list_like(ascending):
            columns += [part for one, part in enumerate(parts) if one not in levels]
        return sort_order(columns, ascending, na_position)

    def sortlevel(
        self, level: Level = 0, ascending: bool = True, sort_remaining: bool = True, na_position: str = "first"
    ) -> tuple[Any, Any]:
        order = self._sort_order(level, ascending, na_position, sort_remaining)
        return self._take(order), order

    def union(self, other: Any, sort: bool | None = None) -> Index:
        other = self._as_labels(other) if isinstance(other, Index) else self._as_labels(other)._named(self._names)
        is_trivial = not len(self) or not len(other) or self.equals(other)
        if not (self.is_unique and other.is_unique) and not is_trivial:
            ours, theirs, count = joint_codes(self._parts(), other._parts())
            whole = concat_indexes(
                [self, other[_frame_verbs.places(theirs, count) >= _frame_verbs.sizes(ours, count, None)[theirs]]]
            )
            return whole if sort is False else safely_sorted(whole)
        return union_indexes([self, other], bool(sort) or (sort is None and not is_trivial))

    def _selected(self, other: Any, is_kept: bool, sort: bool | None) -> Any:
        names = (
            shared_names([self, other]) if isinstance(other, Index) and other.nlevels == self.nlevels else self._names
        )
        result = self[self.isin(self._as_labels(other)) == is_kept].unique()._named(names)
        return safely_sorted(result) if sort is not False else result

    def intersection(self, other: Any, sort: bool = False) -> Any:
        return self._selected(other, True, sort)

    def difference(self, other: Any, sort: bool | None = None) -> Any:
        return self._selected(other, False, sort)

    def symmetric_difference(self, other: Any, result_name: Any = None, sort: bool | None = None) -> Any:
        other = as_index(other)
        result = self.difference(other, False).append(other.difference(self, False))
        return (result if sort is False else safely_sorted(result))._named(
            result._names if result_name is None else several(result_name)
        )

    def join(
        self, other: Any, *, how: str = "left", level: Level = None, return_indexers: bool = False, sort: bool = False
    ) -> Any:
        found = join_indexes(self, as_index(other), how, level, sort)
        return found if return_indexers else found[0]

    def reindex(
        self,
        target: Any,
        method: str | None = None,
        level: Level = None,
        limit: int | None = None,
        tolerance: Any = None,
    ) -> Any:
        is_named = hasattr(target, "name")
        target = self._as_labels(target)
        if not is_named and target.nlevels == self.nlevels:
            target = target._named(self._names)
        if level is not None:
            if self.nlevels == 1:
                return target, self.get_indexer(target.get_level_values(level))
            number, parts = self._level_number(level), self._parts()
            places = target.get_indexer(self.get_level_values(level))
            order = sort_order([*parts[:number], Plain(places)])
            return self._take(order[places[order] >= 0]), order[places[order] >= 0]
        if self.equals(target):
            return target, None
        if not self.is_unique:
            raise ValueError(
                "cannot handle a non-unique multi-index!"
                if self.nlevels > 1
                else "cannot reindex on an axis with duplicate labels"
            )
        return target, self.get_indexer(target, method, limit, tolerance)

    def asof(self, label: Label) -> Any:
        place = self.get_indexer([label], method="ffill")[0]
        return self[place] if place >= 0 else NaT if self._values._kind in "MmP" else NAN

    @property
    def str(self) -> StringMethods:
        return pd._late.StringMethods(self)
