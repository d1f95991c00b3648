"""The columns and labels of a new table, from whatever its constructor was given."""

from __future__ import annotations

import itertools

import numpy as np

import pandas as pd
from pandas._base import FLOAT64, NAN, NO_DEFAULT, OBJECT, filled, is_dict_like, is_list_like
from pandas._columns.base import Column
from pandas._columns.make import as_column, cast, from_list, repeated
from pandas._indexes.base import Index, index_from_keys, range_index
from pandas._indexes.verbs import union_indexes
from pandas._tables.table import DataFrame, Series, frame_of, series_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._types import Dtype, Labels


def check_length(column: Column, index: Index) -> None:
    if len(column) != len(index):
        raise ValueError(f"Length of values ({len(column)}) does not match length of index ({len(index)})")


def aligned_column(series: Series, index: Index) -> Column:
    if series._index.equals(index):
        return series._values
    return series.reindex(index)._values


def series_parts(data: Any, index: Any, dtype: Dtype) -> tuple[Column, Index]:
    if isinstance(data, DataFrame):
        data = data.to_numpy()
    if is_dict_like(data) and not isinstance(data, Series):
        data = series_of(
            from_list(list(data.values()), dtype if data or index is None else FLOAT64),
            index_from_keys(list(data), False),
        )
    if isinstance(data, Series):
        column = data._values if index is None else aligned_column(data, index)
        return column if dtype is None else cast(column, dtype), data._index if index is None else index
    if not is_list_like(data):
        index = range_index(range(data is not None)) if index is None else index
        if data is None:
            return repeated(NAN, len(index), dtype or (FLOAT64 if len(index) else OBJECT)) if len(index) else from_list(
                [], dtype
            ), index
        return repeated(data, len(index), dtype), index
    column = as_column(data, dtype, True)
    if index is None:
        return column, range_index(range(len(column)))
    check_length(column, index)
    return column, index


def frame_parts(data: Any, index: Any, columns: Labels, dtype: Dtype) -> tuple[list[Any], Index, Index]:
    import dataclasses

    if isinstance(data, (Series, Index)) and not isinstance(data, pd.MultiIndex):
        is_named = data.name is not None and (columns is None or data.name in columns or isinstance(data, Series))
        data = {data.name: data} if is_named else {columns[0] if columns is not None and len(columns) else 0: data}
    if isinstance(data, DataFrame):
        data = data.reindex(index=index, columns=columns)
        return [column if dtype is None else cast(column, dtype) for column in data._cols], data._index, data._columns
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    if data is None or is_dict_like(data):
        return dict_parts({} if data is None else data, index, columns, dtype)
    if not is_list_like(data):
        if index is None or columns is None:
            raise ValueError("DataFrame constructor not properly called!")
        return [repeated(data, len(index), dtype)] * len(columns), index, columns
    if isinstance(data, np.ndarray):
        if data.ndim > 2:
            raise ValueError(f"Must pass 2-d input. shape={data.shape}")
        length, cols = len(data), [as_column(part, dtype, True) for part in (data.T if data.ndim == 2 else [data])]
    else:
        rows = data if isinstance(data, Column) else list(data)
        if not len(rows):
            return dict_parts({}, index, columns, dtype)
        if hasattr(rows[0], "__dataclass_fields__"):
            rows = list(map(dataclasses.asdict, rows))
        length = len(rows)
        if (
            isinstance(rows[0], Series)
            and index is None
            and any(getattr(row, "name", None) is not None for row in rows)
        ):
            unnamed = itertools.count()
            index = Index(
                [f"Unnamed {next(unnamed)}" if getattr(row, "name", None) is None else row.name for row in rows]
            )
        cols, columns = (
            row_columns(rows, columns, dtype) if is_list_like(rows[0]) else ([as_column(rows, dtype)], columns)
        )
    index, columns = (
        range_index(range(length)) if index is None else index,
        range_index(range(len(cols))) if columns is None else columns,
    )
    if length == 1 and len(index) > 1 and not isinstance(data, np.ndarray):
        length, cols = len(index), [column._take(filled(len(index), 0)) for column in cols]
    if (length, len(cols)) != (len(index), len(columns)):
        raise ValueError(f"Shape of passed values is {(length, len(cols))}, indices imply {(len(index), len(columns))}")
    return cols, index, columns


def row_columns(rows: Any, columns: Labels, dtype: Dtype) -> tuple[list[Any], Any]:
    first = rows[0]
    if isinstance(first, Series):
        rows = [row if isinstance(row, Series) else Series(row) for row in rows]
        columns = union_indexes([row._index for row in rows], False) if columns is None else columns
        rows = [aligned_column(row, columns) for row in rows]
        return [
            column if dtype is None else cast(column, dtype)
            for column in frame_of(rows, columns, range_index(range(len(rows)))).T.infer_objects()._cols
        ], columns
    if is_dict_like(first):
        columns = (
            index_from_keys(list(dict.fromkeys(itertools.chain.from_iterable(rows))), False)
            if columns is None
            else columns
        )
        return [from_list([row.get(key, NAN) for row in rows], dtype) for key in columns], columns
    if columns is None and hasattr(first, "_fields"):
        columns = Index(first._fields)
    cols = [from_list(list(values), dtype) for values in itertools.zip_longest(*rows)]
    if columns is not None and len(columns) != len(cols):
        raise ValueError(f"{len(columns)} columns passed, passed data had {len(cols)} columns")
    return cols, columns


def dict_parts(data: Any, index: Index, columns: Labels, dtype: Dtype) -> tuple[list[Any], Index, Index]:
    values = list(data.values()) if columns is None else [data.get(key, NO_DEFAULT) for key in columns]
    columns = index_from_keys(list(data)) if columns is None else columns
    has_dicts = False
    for place, value in enumerate(values):
        if isinstance(value, DataFrame) or (isinstance(value, np.ndarray) and value.ndim > 1):
            raise ValueError("Per-column arrays must each be 1-dimensional")
        if is_dict_like(value) and not isinstance(value, Series):
            values[place], has_dicts = Series(value), True
        elif is_list_like(value) and not isinstance(value, Series):
            values[place] = as_column(value, dtype or (FLOAT64 if type(value) is list and not value else None), True)
    if index is None:
        indexes, lengths = (
            [one._index for one in values if isinstance(one, Series)],
            {len(one) for one in values if isinstance(one, Column)},
        )
        if len(lengths) > 1:
            raise ValueError("All arrays must be of the same length")
        if not indexes and not lengths and any(one is not NO_DEFAULT for one in values):
            raise ValueError("If using all scalar values, you must pass an index")
        index = (
            union_indexes(indexes, not has_dicts and not all(indexes[0].equals(one) for one in indexes))
            if indexes
            else range_index(range(max(lengths, default=0)))
        )
        if lengths - {len(index)}:
            raise ValueError(f"array length {lengths.pop()} does not match index length {len(index)}")
    cols = []
    for value in values:
        if isinstance(value, Series):
            value = aligned_column(value, index)
        elif value is NO_DEFAULT:
            value = repeated(NAN, len(index), dtype or OBJECT) if len(index) else from_list([], dtype)
        elif not isinstance(value, Column):
            value = repeated(value, len(index), dtype)
        check_length(value, index)
        cols.append(value if dtype is None else cast(value, dtype))
    return cols, index, columns
