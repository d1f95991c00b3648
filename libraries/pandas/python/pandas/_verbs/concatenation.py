"""`concat`."""

from __future__ import annotations

import functools
import itertools

import _numpy
import numpy as np

from pandas._base import INT64, is_dict_like, lacking, positions_of, shared_name
from pandas._columns.make import concat_columns
from pandas._indexes.base import Index, compact_index, range_index
from pandas._indexes.multi import levels_of, multi_index, side_by_side
from pandas._indexes.verbs import concat_indexes, safely_sorted, union_indexes
from pandas._tables.table import DataFrame, Table, frame_of, series_of
from pandas._times.indexes import DatetimeIndex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._types import Axis, Labels


def shared_axis(indexes: list[Any], join: str, sort: bool | None) -> Index:
    if join == "outer":
        return union_indexes(
            indexes, bool(sort) if sort is not None else all(isinstance(one, DatetimeIndex) for one in indexes)
        )
    common = functools.reduce(lambda left, right: left if left.equals(right) else left.intersection(right), indexes)
    return safely_sorted(common) if sort else common


def keyed_index(keys: Labels, indexes: list[Any], names: Labels) -> Index:
    outer = keys if isinstance(keys, Index) else Index(list(keys))
    levels, codes = levels_of(outer)
    repeats = np.repeat(_numpy.count_up(len(indexes)), positions_of(list(map(len, indexes))))
    inner, first = concat_indexes(indexes), indexes[0]
    if first.nlevels == 1 and first.is_unique and not first.hasnans and all(first.equals(one) for one in indexes):
        inner = multi_index([first], [np.tile(_numpy.count_up(len(first)), len(indexes))], inner._names)
    index = side_by_side(multi_index(levels, [one[repeats] for one in codes], outer._names), inner)
    return index if names is None else index._named([*names, *index._names[len(names) :]])


def rows_in(labels: Labels, wanted: Any) -> Any:
    if labels.equals(wanted):
        return None
    return labels.get_indexer(wanted)


def stacked_column(parts: list[Any], lengths: list[int]) -> Column:
    """Columns end to end, where `None` stands for one that is all missing."""
    present = [part for part in parts if part is not None]
    if len(present) == len(parts):
        return concat_columns(parts)
    has_rows = np.repeat(np.array([part is not None for part in parts]), positions_of(lengths))
    return concat_columns(present)._pick(np.where(has_rows, np.cumsum(has_rows) - 1, -1))


def concat(
    objs: Any,
    *,
    axis: Axis = 0,
    join: str = "outer",
    ignore_index: bool = False,
    keys: Labels = None,
    levels: Any = None,
    names: Labels = None,
    verify_integrity: bool = False,
    sort: bool | None = None,
    copy: bool | None = None,
) -> Any:
    del copy
    if isinstance(objs, (Table, str)):
        raise TypeError(
            "first argument must be an iterable of pandas objects, you passed an object of type "
            f'"{type(objs).__name__}"'
        )
    if join not in ("outer", "inner"):
        raise ValueError("Only can inner (intersect) or outer (union) join the other axis")
    if levels is not None:
        raise lacking("concat(levels=)")
    if is_dict_like(objs):
        keys = list(objs) if keys is None else keys
        objs = [objs[key] for key in keys]
    if not (objs := list(objs)):
        raise ValueError("No objects to concatenate")
    if keys is not None:
        if len(keys) != len(objs):
            raise ValueError(
                f"The length of the keys ({len(keys)}) must match the length of the objects to concatenate "
                f"({len(objs)})"
            )
        keys = (keys if isinstance(keys, Index) else Index(list(keys)))[[one is not None for one in objs]]
    if not (tables := [one for one in objs if one is not None]):
        raise ValueError("All objects passed were None")
    for one in tables:
        if not isinstance(one, Table):
            raise TypeError(
                f"cannot concatenate object of type '{type(one)}'; only Series and DataFrame objs are valid"
            )
    axis, are_series = DataFrame._axis(DataFrame, axis), all(one.ndim == 1 for one in tables)
    if axis or not are_series:
        unnamed = itertools.count() if axis else itertools.repeat(0)
        tables = [
            one if one.ndim == 2 else one.to_frame(next(unnamed) if one._name is None else one._name) for one in tables
        ]
    indexes = [one._labels(axis) for one in tables]
    full = [one for one in tables if one.ndim == 1 or any(one.shape) or join == "inner"] or tables[:1]
    if ignore_index:
        labels = range_index(range(sum(map(len, indexes))))
    elif keys is None:
        labels = (
            compact_index(found._values)
            if (found := concat_indexes(indexes)).dtype is INT64 and axis and found.name is None
            else found
        )
    else:
        labels = (
            (keys if names is None else keys.set_names(names))
            if axis and are_series
            else keyed_index(keys, indexes, names)
        )
    if verify_integrity and not labels.is_unique:
        raise ValueError(f"Indexes have overlapping values: {labels[labels.duplicated()].unique()}")
    if tables[0].ndim == 1:
        return series_of(
            concat_columns([one._values for one in tables]),
            labels,
            functools.reduce(shared_name, [one._name for one in tables]),
        )
    other = shared_axis([one._labels(1 - axis) for one in full], join, sort)
    positions = [rows_in(one._labels(1 - axis), other) for one in full]
    if axis:
        return frame_of(
            [
                column if rows is None else column._pick(rows)
                for one, rows in zip(full, positions, strict=True)
                for column in one._cols
            ],
            other,
            labels,
        )
    lined = [
        one._cols if places is None else [None if place < 0 else one._cols[place] for place in places.tolist()]
        for one, places in zip(full, positions, strict=True)
    ]
    return frame_of(
        [stacked_column(list(parts), list(map(len, full))) for parts in zip(*lined, strict=True)], labels, other
    )
