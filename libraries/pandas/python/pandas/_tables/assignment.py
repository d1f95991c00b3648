"""Writing by label and by position. A failed assignment changes nothing."""

from __future__ import annotations

import itertools

import _frame_objects
import _numpy
import numpy as np

import pandas as pd
from pandas._base import (
    FLOAT64,
    INT64,
    MISSING,
    NAN,
    OBJECT,
    any_flagged,
    extension,
    filled,
    is_dict_like,
    is_integer,
    is_list_like,
    listed,
    positions_of,
    several,
)
from pandas._columns.base import Column, Plain, joined, row_positions
from pandas._columns.make import as_column, concat_columns, fitted, put, repeated, single
from pandas._indexes.base import range_index
from pandas._tables.construction import aligned_column, check_length
from pandas._tables.expressions import Expression
from pandas._tables.selection import EVERYTHING, as_flags, evaluated, frame_flags, is_positional, label_choice
from pandas._tables.table import CHAINED_ASSIGNMENT, DataFrame, Series, Table, warn_if_chained

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._indexes.base import Index
    from pandas._types import Array, Labels


def choice_positions(choice: Any, length: int) -> Any:
    return (
        positions_of([choice])
        if type(choice) is int
        else row_positions(choice, length)
        if isinstance(choice, slice)
        else choice
    )


def set_in_place(table: Table, row: int, place: int, value: Any) -> bool:
    """Writes one number with no copy, if no other table can see the column."""
    if type(table._cols[place]) is not Plain:
        return False
    dtype = table._cols[place].dtype
    fits = (
        isinstance(value, (float, int)) and not isinstance(value, bool)
        if dtype is FLOAT64
        else (type(value) is int or type(value) is np.int64) and MISSING <= value < -MISSING
        if dtype is INT64
        else dtype is OBJECT and not is_list_like(value)
    )
    if not (fits and _frame_objects.is_unshared(table._cols, place, "_data")):
        return False
    table._cols[place]._data[row] = value
    return True


def values_by_column(table: Table, rows: Array, columns: Labels, value: Any, aligns: bool) -> list[Any]:
    """For each chosen column, a scalar or the values of the chosen rows."""
    positions = choice_positions(rows, len(table))
    places = choice_positions(columns, len(table._cols))
    is_row = type(rows) is int and type(columns) is not int
    if isinstance(value, dict) and (is_row or type(rows) is not int):
        value = Series(value, dtype=OBJECT if is_row else None)
    if not is_list_like(value) or (type(rows) is type(columns) is int and table._cols[columns]._kind == "O"):
        return [value] * len(places)
    if isinstance(value, Table) and aligns and type(rows) is type(columns) is int:
        raise ValueError("Incompatible indexer with Series")
    if isinstance(value, DataFrame):
        if aligns:
            value = value.reindex(
                index=table._index._take(positions),
                columns=table._columns._take(places) if table.ndim == 2 and type(columns) is not int else None,
            )
        found = list(value._cols)
    elif isinstance(value, Series) and aligns:
        found = (
            list(aligned_column(value, table._columns._take(places)))
            if is_row
            else [aligned_column(value, table._index._take(positions))] * len(places)
        )
    elif (isinstance(value, np.ndarray) and value.ndim == 2) or (
        isinstance(value, list) and value and is_list_like(value[0]) and len(places) > 1
    ):
        found = DataFrame(value)._cols
    elif is_row or len(places) > 1:
        found = list(value)
    else:
        found = [as_column(value, copy=True)]
    if len(found) != len(places):
        raise ValueError(
            "Must have equal len keys and value when setting with an "
            f"{'ndarray' if isinstance(value, np.ndarray) else 'iterable'}"
        )
    return found


def assign(table: Table, rows: Array, columns: Labels, value: Any, aligns: bool = True, new_places: Any = ()) -> None:
    if type(rows) is type(columns) is int and not new_places and set_in_place(table, rows, columns, value):
        return
    positions, cols = choice_positions(rows, len(table)), list(table._cols)
    for place, values in zip(
        choice_positions(columns, len(cols)).tolist(),
        values_by_column(table, rows, columns, value, aligns),
        strict=True,
    ):
        if place in new_places:
            given = values if isinstance(values, Column) else single(values)
            sources = filled(len(table), -1)
            sources[positions] = _numpy.count_up(len(given))
            cols[place] = given._pick(sources)
        else:
            cols[place] = put(cols[place], positions, values)
    table._cols = cols


def absent_labels(index: Index, key: Any) -> list[Any]:
    if (
        isinstance(key, slice)
        or as_flags(key, index) is not None
        or (isinstance(key, tuple) and any(isinstance(one, slice) or is_list_like(one) for one in key))
    ):
        return []
    return [one for one in listed(key) if one not in index]


def assign_by_label(table: Table, rows: Array, columns: Labels, value: Any) -> None:
    is_new_row = (not is_list_like(rows) or isinstance(rows, tuple)) and bool(absent_labels(table._index, rows))
    added = absent_labels(table._columns, columns) if table.ndim == 2 else []
    if not is_new_row and not added:
        return assign(
            table,
            label_choice(table._index, rows, 0)[0],
            label_choice(table._columns, columns, 1)[0] if table.ndim == 2 else 0,
            value,
        )
    if not is_new_row and not len(table) and rows is EVERYTHING:
        return set_frame_item(table, columns, value)
    grown = table.copy()
    for label in added:
        set_column(grown, label, NAN)
    places, new_places = (
        label_choice(grown._columns, columns, 1)[0] if table.ndim == 2 else 0,
        range(len(table._cols), len(grown._cols)),
    )
    if is_new_row:
        if not grown._cols:
            raise ValueError("cannot set a frame with no defined columns")
        if (
            columns is EVERYTHING
            and table.ndim == 2
            and is_list_like(value)
            and not is_dict_like(value)
            and len(value) != len(table._cols)
        ):
            raise ValueError("cannot set a row with mismatched columns")
        index = grown._index.insert(len(grown), rows)
        longer = grown._picked(joined([_numpy.count_up(len(grown)), filled(1, -1)]), index, 0)
        values = [value] if table.ndim == 1 else values_by_column(longer, len(grown), places, value, True)
        for place, one in zip(choice_positions(places, len(grown._cols)).tolist(), values, strict=True):
            if place in new_places:
                longer._cols[place] = single(one)._pick(joined([filled(len(grown), -1), filled(1, 0)]))
            elif not added and (columns is EVERYTHING or not len(grown)):
                longer._cols[place] = appended(grown._cols[place], one)
            else:
                longer._cols[place] = put(longer._cols[place], filled(1, len(grown)), one, True)
        grown = longer
    else:
        assign(grown, label_choice(grown._index, rows, 0)[0], places, value, new_places=new_places)
    return table._become(grown)


def appended(column: Column, value: Any) -> Column:
    new = single(value)
    if not len(column):
        return new
    fit = fitted(column, new)
    return concat_columns(
        [column, single(NAN) if value is None and fit is None and column._kind in "iu" else new if fit is None else fit]
    )


def set_series_item(series: Series, key: Any, value: Any) -> None:
    warn_if_chained(series, CHAINED_ASSIGNMENT)
    key = EVERYTHING if key is ... else evaluated(key, series)
    if isinstance(key, slice) and is_positional(key):
        return assign(series, key, 0, value, aligns=False)
    if (
        is_list_like(value)
        and not isinstance(value, Series)
        and len(value) == len(series)
        and (flags := as_flags(key, series._index)) is not None
    ):
        value = as_column(value)._filter(flags)
    return assign_by_label(series, key, EVERYTHING, value)


def column_for(frame: DataFrame, value: Any) -> Column:
    """What is assigned to a whole column. A frame with no rows takes those of the value."""
    if isinstance(value, Expression):
        value = value(frame)
    if not is_list_like(value):
        return repeated(value, len(frame))
    if isinstance(value, dict):
        value = Series(value)
    if isinstance(value, np.ndarray) and value.ndim == 2:
        if value.shape[1] != 1:
            raise ValueError(f"Expected a 1D array, got an array with shape {value.shape}")
        value = value[:, 0]
    column = as_column(value, FLOAT64 if type(value) is list and not value else None, True)
    if not len(frame) and len(column):
        index = value._index if isinstance(value, Series) else range_index(range(len(column)))
        frame._become(
            frame._picked(
                filled(len(column), -1), index if frame._index.name is None else index.rename(frame._index.name), 0
            )
        )
    if isinstance(value, Series):
        return aligned_column(value, frame._index)
    check_length(column, frame._index)
    return column


def set_column(frame: DataFrame, key: Any, value: Any) -> None:
    columns = frame._columns
    place = columns.get_loc(key) if key in columns else None
    if isinstance(value, DataFrame):
        count = (
            1
            if place is None
            else len(
                choice_positions(place, len(columns))
                if isinstance(place, (int, slice))
                else _frame_objects.flagged(place)
            )
        )
        if len(value._cols) != count:
            raise ValueError(
                f"Cannot set a DataFrame {'with multiple' if value._cols else 'without'} columns to the "
                f"{'single ' * bool(value._cols)}column {key}"
                if place is None
                else "Columns must be same length as key"
            )
        found = [column_for(frame, series) for _, series in value.items()]
    else:
        found = [column_for(frame, value)]
    if place is None:
        frame._columns, frame._cols = columns.insert(len(columns), key), [*frame._cols, *found]
    elif type(place) is int:
        frame._cols[place] = found[0]
    else:
        for one, column in zip(row_positions(place, len(columns)).tolist(), itertools.cycle(found)):
            frame._cols[one] = column


def set_frame_item(frame: Any, key: Any, value: Any) -> None:
    warn_if_chained(frame, CHAINED_ASSIGNMENT)
    key = evaluated(key, frame)
    if isinstance(key, slice):
        return assign(
            frame,
            key if is_positional(key) else label_choice(frame._index, key, 0)[0],
            EVERYTHING,
            value,
            not is_positional(key),
        )
    if isinstance(key, DataFrame) or (isinstance(key, np.ndarray) and key.ndim == 2):
        return frame._become(frame._masked(key, value, True, None, None, False))
    if not is_list_like(key) or isinstance(key, tuple):
        return set_column(frame, key, value)
    if (flags := frame_flags(frame, key)) is not None:
        return assign(frame, _frame_objects.flagged(flags), EVERYTHING, value)
    if (isinstance(value, list) and value and is_list_like(value[0])) or (
        isinstance(value, np.ndarray) and value.ndim == 2
    ):
        values = DataFrame(value)._cols
    else:
        values = (
            [series for _, series in value.items()]
            if isinstance(value, DataFrame)
            else list(value)
            if is_list_like(value)
            else [value] * len(key)
        )
    if len(values) != len(key):
        raise ValueError("Columns must be same length as key")
    changed = frame.copy()
    for label, one in zip(key, values, strict=True):
        set_column(changed, label, one)
    return frame._become(changed)


@extension
class Assigning(DataFrame):
    def assign(self, **kwargs: Any) -> Any:
        result = self.copy()
        for name, value in kwargs.items():
            set_column(result, name, evaluated(value, result))
        return result

    def select(self, /, *args: Any, **kwargs: Any) -> Any:
        wanted = args[0] if len(args) == 1 and is_list_like(args[0]) and not isinstance(args[0], tuple) else args
        parts = [one(self) if isinstance(one, Expression) else self[[one]] for one in wanted]
        added = self.assign(**kwargs)[list(kwargs)]
        return pd.concat([*parts, added], axis=1) if kwargs or not parts else pd.concat(parts, axis=1)

    def insert(self, loc: Any, column: Column, value: Any, allow_duplicates: bool = False) -> None:
        if not allow_duplicates and column in self._columns:
            raise ValueError(f"cannot insert {column}, already exists")
        if not is_integer(loc):
            raise TypeError("loc must be int")
        values = column_for(self, value.squeeze(1) if isinstance(value, DataFrame) else value)
        self._columns = self._columns.insert(loc, column)
        self._cols.insert(loc, values)

    def isetitem(self, loc: Any, value: Any) -> None:
        for place, values in zip(several(loc), DataFrame(value)._cols if is_list_like(loc) else [value], strict=True):
            self._cols[place] = column_for(self, values)

    def update(
        self, other: Any, join: str = "left", overwrite: bool = True, filter_func: Any = None, errors: str = "ignore"
    ) -> None:
        if join != "left":
            raise NotImplementedError("Only left join is supported")
        other, cols = DataFrame(other), list(self._cols)
        rows = other._index.get_indexer(self._index)
        for place, label in enumerate(self._columns):
            if label in other:
                new, old = other[label]._values, cols[place]
                flags = _frame_objects.take(~new.isna(), rows, 0)
                if errors == "raise" and any_flagged(flags & ~old.isna()):
                    raise ValueError("Data overlaps.")
                flags &= filter_func(old._numpy()) if filter_func else True if overwrite else old.isna()
                cols[place] = put(old, _frame_objects.flagged(flags), new._take(rows[flags]))
        self._cols = cols


@extension
class AssigningSeries(Series):
    def update(self, other: Any) -> None:
        frame = self.to_frame(0)
        frame.update(Series(other).to_frame(0))
        self._finish(self._with(frame._cols), True)
