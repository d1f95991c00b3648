"""Between long tables and wide ones."""

from __future__ import annotations

import itertools

import _frame_objects
import _numpy
import numpy as np

import pandas as pd
from pandas._base import (
    BOOL,
    NAN,
    NO_DEFAULT,
    any_flagged,
    extension,
    filled,
    is_list_like,
    lacking,
    listed,
    positions_of,
    several,
)
from pandas._columns.algorithms import row_codes
from pandas._columns.base import Plain, StringArray, object_column
from pandas._columns.make import cast, concat_columns, from_list
from pandas._dtypes import MASKED
from pandas._indexes.base import Index, range_index
from pandas._indexes.multi import MultiIndex, level_of, product_index
from pandas._tables.cleaning import parsed_numbers
from pandas._tables.table import DataFrame, Series, Table, frame_of, series_of
from pandas._verbs.concatenation import concat, stacked_column

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._types import Dtype, Labels, Level


def distinct_labels(index: Index, levels: list[int], sort: bool) -> tuple[Any, Index]:
    """The code of each row at these levels, and the labels of each code. Sorted, a missing label comes first."""
    parts = index._parts()
    keys = [Plain(index._codes[level]) for level in levels] if sort else [parts[level] for level in levels]
    codes, firsts = row_codes(keys, sort)
    return codes, index._take(firsts)._keep_levels(levels)


def unstacked(table: Table, level: Level, fill_value: Any, sort: bool) -> Any:
    index = table._index
    moved_levels = list(map(index._level_number, several(level)))
    if len(moved_levels) == index.nlevels:
        if table.ndim == 1:
            raise ValueError(f"index must be a MultiIndex to unstack, {type(index)} was passed")
        return series_of(concat_columns(table._cols), product_index(table._columns, index))
    rows, labels = distinct_labels(
        index, [number for number in range(index.nlevels) if number not in moved_levels], sort
    )
    places, names = distinct_labels(index, moved_levels, sort and len(moved_levels) == 1)
    sources = filled(len(labels) * len(names), -1)
    sources[places * len(labels) + rows] = _numpy.count_up(len(index))
    if _frame_objects.count_flagged(sources >= 0) < len(index):
        raise ValueError("Index contains duplicate entries, cannot reshape")
    wholes = [column._pick(sources, fill_value) for column in table._cols]
    cols = [
        whole._slice(place * len(labels), (place + 1) * len(labels)) for whole in wholes for place in range(len(names))
    ]
    return frame_of(cols, labels, names if table.ndim == 1 else product_index(table._columns, names))


def stacked(frame: DataFrame, level: Level) -> Any:
    columns, length = frame._columns, len(frame)
    levels = list(map(columns._level_number, several(level)))
    rest = [number for number in range(columns.nlevels) if number not in levels]
    if columns.nlevels > 1 and not columns.is_unique:
        raise ValueError("Columns with duplicate values are not supported in stack")
    steps, names = (
        distinct_labels(columns, levels, False)
        if rest
        else (_numpy.count_up(len(columns)), columns._keep_levels(levels))
    )
    places, labels = distinct_labels(columns, rest, False) if rest else (filled(len(columns), 0), None)
    grid: list[list[Any]] = [[None] * len(names) for _ in range(1 if labels is None else len(labels))]
    for column, place, step in zip(frame._cols, places.tolist(), steps.tolist(), strict=True):
        grid[place][step] = column
    order = _numpy.count_up(length * len(names)).reshape(len(names), length).T.ravel()
    cols, index = (
        [stacked_column(parts, [length] * len(parts))._take(order) if parts else object_column([]) for parts in grid],
        product_index(frame._index, names),
    )
    return series_of(cols[0], index) if labels is None else frame_of(cols, index, labels)


def pivot(data: Any, *, columns: Labels, index: Any = NO_DEFAULT, values: Any = NO_DEFAULT) -> Any:
    keys = listed(columns) if index is NO_DEFAULT else listed(index) + listed(columns)
    table = data.set_index(keys, drop=values is NO_DEFAULT, append=index is NO_DEFAULT)
    if values is not NO_DEFAULT:
        table = table[values] if not isinstance(values, list) else table[values].astype(table[values]._common_dtype())
    return table.unstack(list(range(-len(listed(columns)), 0)))


def melt(
    frame: DataFrame,
    id_vars: Labels = None,
    value_vars: Labels = None,
    var_name: Any = None,
    value_name: str = "value",
    col_level: Level = None,
    ignore_index: bool = True,
) -> DataFrame:
    if value_name in frame._columns:
        raise ValueError(f"value_name ({value_name}) cannot match an element in the DataFrame columns.")
    if col_level is not None:
        frame = frame.set_axis(frame._columns.get_level_values(col_level), axis=1)
    ids, wanted = (
        [] if given is None else listed(given) if frame._columns.nlevels > 1 else several(given)
        for given in (id_vars, value_vars)
    )
    if absent := [label for label in ids + wanted if label not in frame]:
        raise KeyError(f"The following id_vars or value_vars are not present in the DataFrame: {absent}")
    values = frame.drop(columns=ids) if value_vars is None else frame[[label for label in wanted if label not in ids]]
    names, length = values._columns._names, len(frame)
    if var_name is not None:
        names = several(var_name)
    elif len(names) == 1:
        names = ["variable" if names[0] is None else names[0]]
    elif len(set(names)) < len(names):
        names = [f"variable_{number}" for number in range(len(names))]
    rows, places = (
        np.tile(_numpy.count_up(length), len(values._cols)),
        np.repeat(_numpy.count_up(len(values._cols)), length),
    )
    cols = [
        *(frame[label]._values._take(rows) for label in ids),
        *(part._take(places) for part in values._columns._parts()),
        concat_columns(values._cols or [object_column([])]),
    ]
    return frame_of(
        cols,
        range_index(range(len(rows))) if ignore_index else frame._index._take(rows),
        Index([*ids, *names, value_name], tupleize_cols=False),
    )


def wide_to_long(df: DataFrame, stubnames: Any, i: Any, j: Any, sep: str = "", suffix: str = r"\d+") -> Any:
    import contextlib
    import re

    parts: dict[Any, Any]
    ids, parts = several(i), {}
    if df.duplicated(ids).any():
        raise ValueError("the id variables need to uniquely identify each row")
    for stub in several(stubnames):
        parts |= {
            label: (stub, found[1])
            for label in df
            if isinstance(label, str) and (found := re.fullmatch(f"{re.escape(stub + sep)}({suffix})", label))
        }
    steps = from_list([step for _, step in parts.values()])
    with contextlib.suppress(ValueError):
        steps = parsed_numbers(steps, "raise")
    indexed = df.set_index(ids)
    long = (
        indexed[list(parts)]
        .set_axis(MultiIndex.from_arrays([[stub for stub, _ in parts.values()], steps], names=[None, j]), axis=1)
        .stack()
    )
    count = len(long) // max(len(df), 1)
    result = concat(
        [indexed.drop(columns=list(parts))._take(np.repeat(np.arange(len(df)), count)).set_axis(long._index), long],
        axis=1,
    )
    return result if len(ids) > 1 else result._take(np.arange(len(long)).reshape(len(df), count).T.ravel())


def exploded(column: Column) -> tuple[Column, Any]:
    """The items of each row, and how many it has. An empty list has one missing item."""
    if column._kind != "O":
        return column, filled(len(column), 1)
    lists = [(list(item) or [NAN]) if is_list_like(item) else [item] for item in column.tolist()]
    items = list(itertools.chain.from_iterable(lists))
    text = _frame_objects.text_of(items)
    return object_column(items) if text is None or StringArray(text)._all_na() else StringArray(text), positions_of(
        list(map(len, lists))
    )


def dummies(
    series: Series, prefix: str | None, separator: str, dummy_na: bool, drop_first: bool, dtype: Dtype
) -> DataFrame:
    column = series._values
    level, codes = level_of(column)
    labels = level.insert(len(level), NAN) if dummy_na else level
    codes = np.where(codes < 0, len(level), codes)
    dtype = dtype or (MASKED["boolean"] if column._nullable else BOOL)
    cols = [cast(Plain(codes == code), dtype) for code in range(drop_first, len(labels))]
    return frame_of(
        cols,
        series._index,
        (labels if prefix is None else Index([f"{prefix}{separator}{label}" for label in labels]))[int(drop_first) :],
    )


def get_dummies(
    data: Any,
    prefix: str | None = None,
    prefix_sep: str = "_",
    dummy_na: Any = False,
    columns: Labels = None,
    sparse: bool = False,
    drop_first: Any = False,
    dtype: Dtype = None,
) -> Any:
    if sparse:
        raise lacking("get_dummies(sparse=True)")
    if not isinstance(data, DataFrame):
        return dummies(Series(data), prefix, prefix_sep, dummy_na, drop_first, dtype)
    if columns is not None and not is_list_like(columns):
        raise TypeError("Input must be a list-like for parameter `columns`")
    encoded = data.select_dtypes(["object", "string", "category"]) if columns is None else data[list(columns)]
    labels = list(encoded._columns)

    def for_each(given: Any) -> Any:
        return (
            [given[label] for label in labels]
            if isinstance(given, dict)
            else [given] * len(labels)
            if isinstance(given, str)
            else given
        )

    parts = [
        dummies(encoded[label], pair[0], pair[1], dummy_na, drop_first, dtype)
        for label, *pair in zip(
            labels, for_each(labels if prefix is None else prefix), for_each(prefix_sep), strict=True
        )
    ]
    return concat([data.drop(columns=labels), *parts], axis=1)


def from_dummies(data: Any, sep: str | None = None, default_category: Any = None) -> DataFrame:
    by_prefix: dict[Any, Any] = {}
    for label in data:
        by_prefix.setdefault("" if sep is None else label.partition(sep)[0], {})[label] = (
            label if sep is None else label.partition(sep)[2]
        )
    found = {}
    for prefix, names in by_prefix.items():
        flags = data[list(names)].astype(bool).rename(columns=names)
        counts, default = (
            flags.sum(axis=1),
            default_category[prefix] if isinstance(default_category, dict) else default_category,
        )
        if (counts > 1).any():
            raise ValueError(f"Dummy DataFrame contains multi-assignment(s); First instance in row: {counts.idxmax()}")
        if default is None and (counts == 0).any():
            raise ValueError(f"Dummy DataFrame contains unassigned value(s); First instance in row: {counts.idxmin()}")
        found[prefix] = flags.idxmax(axis=1).where(counts > 0, default)
    return DataFrame(found)


@extension
class Reshaping(Table):
    def unstack(self, level: Level = -1, fill_value: Any = None, sort: bool = True) -> Any:
        return unstacked(self, level, fill_value, sort)

    def explode(self, column: Any = None, ignore_index: bool = False) -> Any:
        if self.ndim == 1:
            ignore_index = ignore_index or bool(column)
        found = (
            {0: exploded(self._values)}
            if self.ndim == 1
            else {self._columns.get_loc(label): exploded(self[label]._values) for label in listed(column)}
        )
        counts = next(iter(found.values()))[1]
        if any(any_flagged(counts != others) for _, others in found.values()):
            raise ValueError("columns must have matching element counts")
        result = self._take(np.repeat(_numpy.count_up(len(self)), counts))
        for place, (items, _) in found.items():
            result._cols[place] = items
        return result._renumbered(ignore_index)


@extension
class FrameReshaping(DataFrame):
    def pivot(self, *, columns: Labels, index: Any = NO_DEFAULT, values: Any = NO_DEFAULT) -> Any:
        return pivot(self, columns=columns, index=index, values=values)

    def pivot_table(self, *args: Any, **kwargs: Any) -> Any:
        return pd.pivot_table(self, *args, **kwargs)

    def melt(self, *args: Any, **kwargs: Any) -> DataFrame:
        return melt(self, *args, **kwargs)

    def stack(
        self, level: Level = -1, dropna: Any = NO_DEFAULT, sort: Any = NO_DEFAULT, future_stack: bool = True
    ) -> Any:
        if not future_stack:
            raise lacking("stack(future_stack=False)")
        if dropna is not NO_DEFAULT:
            raise ValueError(
                "dropna must be unspecified as the new implementation does not introduce rows of NA values. This "
                "argument will be removed in a future version of pandas."
            )
        if sort is not NO_DEFAULT:
            raise ValueError(
                "Cannot specify sort, this argument will be removed in a future version of pandas. Sort the "
                "result using .sort_index instead."
            )
        return stacked(self, level)
