"""Changing, dropping and ordering the labels of a table."""

from __future__ import annotations

import numpy as np

from pandas._base import NO_DEFAULT, extension, is_dict_like, is_list_like, listed, positions_of, several
from pandas._columns.make import as_column, from_list
from pandas._columns.reduce import NUMERIC
from pandas._dtypes import STR, ExtensionDtype, pandas_dtype
from pandas._indexes.base import Index, index_of, range_index
from pandas._indexes.verbs import index_from_parts, join_indexes
from pandas._tables.table import AXES, DataFrame, Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._types import Axis, Label, Labels, Level


def renamed(index: Index, mapper: Any, level: Level) -> Index:
    function = (lambda label: mapper.get(label, label)) if is_dict_like(mapper) else mapper
    if index.nlevels == 1:
        return Index([function(label) for label in index], name=index.name, tupleize_cols=False)
    levels = range(index.nlevels) if level is None else [index._level_number(level)]
    return index_from_parts(
        [
            from_list(list(map(function, part.tolist()))) if number in levels else part
            for number, part in enumerate(index._parts())
        ],
        index._names,
    )


def key_column(table: Table, key: Any, axis: Axis = 0) -> Column:
    """The column, or else the level of the index, that has this name."""
    if axis:
        return key_column(table.T, key)
    is_level = key is not None and key in table._index._names
    if table.ndim == 2 and key in table._columns:
        if is_level:
            raise ValueError(f"'{key}' is both an index level and a column label, which is ambiguous.")
        found = table[key]
        if found.ndim > 1:
            raise ValueError(f"The column label '{key}' is not unique.")
        return found._values
    if not is_level:
        raise KeyError(key)
    return table._index.get_level_values(key)._values


@extension
class Labelling(Table):
    def _by_axis(
        self, labels: Labels, axis: Axis, index: Index, columns: Labels, nothing: Any = None
    ) -> list[tuple[int, Any]]:
        if labels is not nothing:
            if index is not nothing or columns is not nothing:
                raise TypeError("Cannot specify both 'labels' and 'index'/'columns'")
            return [(self._axis(axis), labels)]
        return [(axis, given) for axis, given in enumerate((index, columns)[: self.ndim]) if given is not nothing]

    def set_axis(self, labels: Labels, *, axis: Axis = 0, copy: bool | None = None) -> Any:
        del copy
        return self._relabelled(self._checked_labels(labels, axis := self._axis(axis)), axis)

    def droplevel(self, level: Level, axis: Axis = 0) -> Any:
        return self._relabelled(self._labels(axis := self._axis(axis)).droplevel(level), axis)

    def swaplevel(self, i: Any = -2, j: Any = -1, axis: Axis = 0) -> Any:
        return self._relabelled(self._labels(axis := self._axis(axis)).swaplevel(i, j), axis)

    def reorder_levels(self, order: Any, axis: Axis = 0) -> Any:
        return self._relabelled(self._labels(axis := self._axis(axis)).reorder_levels(order), axis)

    def add_prefix(self, prefix: str, axis: Axis = None) -> Any:
        return self.rename(lambda label: f"{prefix}{label}", axis=self.ndim - 1 if axis is None else axis)

    def add_suffix(self, suffix: str, axis: Axis = None) -> Any:
        return self.rename(lambda label: f"{label}{suffix}", axis=self.ndim - 1 if axis is None else axis)

    def rename(
        self,
        mapper: Any = None,
        *,
        index: Labels = None,
        columns: Labels = None,
        axis: Axis = None,
        copy: bool | None = None,
        inplace: bool = False,
        level: Level = None,
        errors: str = "ignore",
    ) -> Any:
        del copy
        result, given = self.copy(), self._by_axis(mapper, axis, index, columns)
        if self.ndim == 1 and not (given and (callable(given[0][1]) or is_dict_like(given[0][1]))):
            if columns is not None:
                raise TypeError("Series.rename() got an unexpected keyword argument 'columns'")
            result = self if inplace else result
            result.name = given[0][1] if given else None
            return result
        if not given:
            raise TypeError("must pass an index to rename")
        for number, function in given:
            labels = self._labels(number)
            if (
                errors == "raise"
                and is_dict_like(function)
                and (absent := [one for one in list(function.keys()) if one not in labels])
            ):
                raise KeyError(f"{absent} not found in axis")
            result = result._relabelled(renamed(labels, function, level), number)
        return self._finish(result, inplace)

    def rename_axis(
        self,
        mapper: Any = NO_DEFAULT,
        *,
        index: Any = NO_DEFAULT,
        columns: Labels = NO_DEFAULT,
        axis: Axis = 0,
        copy: bool | None = None,
        inplace: bool = False,
    ) -> Any:
        del copy
        result = self.copy()
        for number, names in self._by_axis(mapper, axis, index, columns, NO_DEFAULT):
            labels = self._labels(number)
            result = result._relabelled(
                labels.set_names(list(map(names, labels._names)) if callable(names) else names), number
            )
        return self._finish(result, inplace)

    def drop(
        self,
        labels: Labels = None,
        *,
        axis: Axis = 0,
        index: Labels = None,
        columns: Labels = None,
        level: Level = None,
        inplace: bool = False,
        errors: str = "raise",
    ) -> Any:
        if labels is index is columns is None:
            raise ValueError("Need to specify at least one of 'labels', 'index' or 'columns'")
        result = self.copy()
        for number, unwanted in self._by_axis(labels, axis, index, columns):
            result = result._take_along(self._labels(number)._rows_without(unwanted, level, errors), number)
        return self._finish(result, inplace)

    def reindex(
        self,
        labels: Labels = None,
        *,
        index: Labels = None,
        columns: Labels = None,
        axis: Axis = None,
        method: str | None = None,
        copy: bool | None = None,
        level: Level = None,
        fill_value: Any = None,
        limit: int | None = None,
        tolerance: Any = None,
    ) -> Any:
        del copy
        result = self.copy()
        if labels is not None and columns is not None:
            labels, index = None, labels
        for number, wanted in self._by_axis(labels, axis, index, columns):
            wanted, positions = self._labels(number).reindex(wanted, method, level, limit, tolerance)
            result = result._picked(positions, wanted, number, fill_value)
        return result

    def reindex_like(
        self,
        other: Any,
        method: str | None = None,
        copy: bool | None = None,
        limit: int | None = None,
        tolerance: Any = None,
    ) -> Any:
        del copy
        return self.reindex(
            index=other._index,
            columns=other._columns if self.ndim == 2 else None,
            method=method,
            limit=limit,
            tolerance=tolerance,
        )

    def align(
        self,
        other: Any,
        join: str = "outer",
        axis: Axis = None,
        level: Level = None,
        copy: bool | None = None,
        fill_value: Any = None,
    ) -> tuple[Any, Any]:
        del copy
        if axis is None and self.ndim != other.ndim:
            raise ValueError("Must specify axis=0 or 1")
        left, right = self.copy(), other.copy()
        for number in range(self.ndim) if axis is None else [AXES[axis]]:
            ours, theirs = min(number, left.ndim - 1), min(number, right.ndim - 1)
            if not left._labels(ours).equals(right._labels(theirs)):
                labels, left_rows, right_rows = join_indexes(left._labels(ours), right._labels(theirs), join, level)
                left, right = (
                    left._picked(left_rows, labels, ours, fill_value),
                    right._picked(right_rows, labels, theirs, fill_value),
                )
        return left, right

    def reset_index(
        self,
        level: Level = None,
        *,
        drop: bool = False,
        name: Label = NO_DEFAULT,
        inplace: bool = False,
        col_level: Level = 0,
        col_fill: str = "",
        allow_duplicates: bool = False,
        names: Labels = None,
    ) -> Any:
        index = self._index
        levels = range(index.nlevels) if level is None else sorted(map(index._level_number, several(level)))
        rest = index.droplevel(list(levels)) if len(levels) < index.nlevels else range_index(range(len(index)))
        if drop:
            return self._finish(self._relabelled(rest, 0), inplace)
        if self.ndim == 1 and inplace:
            raise TypeError("Cannot reset_index inplace on a Series to create a DataFrame")
        result = (self if self.ndim == 2 else self.to_frame(name))._relabelled(rest, 0)
        columns, parts = result._columns, index._parts()
        for number in reversed(levels):
            label = listed(names)[number] if names is not None else index._names[number]
            if label is None:
                label = "index" if index.nlevels == 1 and "index" not in columns else f"level_{number}"
            if columns.nlevels > 1:
                given, above = label if isinstance(label, tuple) else (label,), columns._level_number(col_level)
                fill = given[0] if col_fill is None else col_fill
                label = (*[fill] * above, *given, *[fill] * (columns.nlevels - above - len(given)))
            part = parts[number]
            result.insert(
                0, label, as_column(part.tolist()) if part._kind == "O" and len(part) else part, allow_duplicates
            )
        return self._finish(result, inplace)

    def sort_index(
        self,
        *,
        axis: Axis = 0,
        level: Level = None,
        ascending: bool = True,
        inplace: bool = False,
        kind: str | None = None,
        na_position: str = "last",
        sort_remaining: bool = True,
        ignore_index: bool = False,
        key: Any = None,
    ) -> Any:
        del kind
        axis = self._axis(axis)
        return self._finish(
            self._take_along(
                self._labels(axis)._sort_order(level, ascending, na_position, sort_remaining, key), axis
            )._renumbered(ignore_index, axis),
            inplace,
        )


@extension
class LabellingFrame(DataFrame):
    def set_index(
        self,
        keys: Labels,
        *,
        drop: bool = True,
        append: bool = False,
        inplace: bool = False,
        verify_integrity: bool = False,
    ) -> Any:
        used: list[Label]
        parts, names = (self._index._parts(), list(self._index._names)) if append else ([], [])
        keys, used = keys if isinstance(keys, list) else [keys], []
        is_given = [is_list_like(key) and not isinstance(key, tuple) for key in keys]
        if absent := [key for key, given in zip(keys, is_given, strict=True) if not given and key not in self._columns]:
            raise KeyError(f"None of {absent} are in the columns")
        for key, given in zip(keys, is_given, strict=True):
            labels = Index(key) if given else index_of(self[key]._values, key)
            if len(labels) != len(self):
                raise ValueError(f"Length mismatch: Expected {len(self)} rows, received array of length {len(labels)}")
            parts, names, used = parts + labels._parts(), names + labels._names, used + [key] * (drop and not given)
        index = labels if len(parts) == 1 else index_from_parts(parts, names)
        if verify_integrity and not index.is_unique:
            raise ValueError(f"Index has duplicate keys: {index[index.duplicated()].unique()}")
        return self._finish((self.drop(columns=used) if used else self)._relabelled(index, 0), inplace)

    def select_dtypes(self, include: Any = None, exclude: Any = None) -> Any:
        wanted, unwanted = ([] if one is None else several(one) for one in (include, exclude))
        if not wanted and not unwanted:
            raise ValueError("at least one of include or exclude must be nonempty")

        def matches(column: Column, kinds: Any) -> bool:
            return any(is_of_kind(column, kind) for kind in kinds)

        return self._take_along(
            positions_of(
                [
                    place
                    for place, column in enumerate(self._cols)
                    if (not wanted or matches(column, wanted)) and not matches(column, unwanted)
                ]
            ),
            1,
        )

    def _numeric(self) -> DataFrame:
        return self._take_along(
            positions_of([place for place, column in enumerate(self._cols) if column._kind in NUMERIC]), 1
        )


KINDS_BY_NAME = {
    "number": "iufcm",
    "integer": "ium",
    "signedinteger": "i",
    "unsignedinteger": "u",
    "floating": "f",
    "inexact": "fc",
    "object": "O",
    "object_": "O",
    "O": "O",
    "bool": "b",
    "category": "C",
    "str": "T",
    "string": "T",
    "timedelta": "m",
    "timedelta64": "m",
    "period": "P",
    "interval": "I",
    "CategoricalDtype": "C",
}


def is_of_kind(column: Column, kind: Any) -> bool:
    name = getattr(kind, "__name__", kind) if not isinstance(kind, (np.dtype, ExtensionDtype)) else kind.name
    if name in ("object", "O", "object_") and column.dtype is STR:
        return True
    if name in KINDS_BY_NAME:
        return column._kind in KINDS_BY_NAME[name]
    if name in ("datetime", "datetime64", "datetime64[ns]", "datetimetz", "datetime64tz"):
        return column._kind == "M" and (column.tz is not None) == name.endswith("tz")
    if name in ("int", "float"):
        return column._kind == name[0] and column.dtype.itemsize >= 4
    ours, theirs = (getattr(dtype, "numpy_dtype", dtype) for dtype in (column.dtype, pandas_dtype(kind)))
    return bool(ours == theirs)
