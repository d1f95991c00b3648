"""Reading by label and by position.

A key becomes a *choice* on its axis: a position, a slice, or an array of positions.
"""

from __future__ import annotations

import _frame_objects
import numpy as np

import pandas as pd
from pandas._base import BOOL, extension, is_bool, is_hashable, is_integer, is_list_like, is_scalar, positions_of
from pandas._columns.base import Operand, row_positions
from pandas._columns.make import as_column, cast
from pandas._indexes.base import Index
from pandas._inference import infer_dtype
from pandas._tables.construction import aligned_column
from pandas._tables.expressions import Expression
from pandas._tables.table import CHAINED_ASSIGNMENT, DataFrame, Series, Table, series_of, warn_if_chained
from pandas.errors import IndexingError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._types import Array, Axis, Label, Labels, Level


EVERYTHING = slice(None)


class SliceMaker:
    def __getitem__(self, key: Any) -> Any:
        return key


IndexSlice = SliceMaker()


def as_flags(key: Any, index: Index) -> Any:
    """The key as a mask over these labels, if it is one."""
    if isinstance(key, list):
        if not key or not is_bool(key[0]) or not all(map(is_bool, key)):
            return None
    elif (
        not isinstance(key, (Operand, np.ndarray))
        or key.ndim != 1
        or key.dtype.kind not in "bO"
        or isinstance(key, pd.MultiIndex)
    ):
        return None
    column = as_column(key)
    if column._kind != "b":
        if (
            column._kind != "O"
            or not len(column)
            or (not is_bool(column._at(0)) and not _frame_objects.is_na(column._at(0)))
            or infer_dtype(column) != "boolean"
        ):
            return None
        if column._hasna():
            raise ValueError("Cannot mask with non-boolean array containing NA / NaN values")
        column = cast(column, BOOL)
    if isinstance(key, Series) and not key._index.equals(index):
        rows = key._index.get_indexer(index)
        if _frame_objects.has_gaps(rows):
            raise IndexingError(
                "Unalignable boolean Series provided as indexer (index of the boolean Series and of the indexed "
                "object do not match)."
            )
        column = column._take(rows)
    if len(column) != len(index):
        raise IndexError(f"Boolean index has wrong length: {len(column)} instead of {len(index)}")
    return column._data & ~column._mask if column._nullable else column._data


def is_label_of_tuples(index: Index, key: tuple[Any, ...]) -> bool:
    """A tuple within a key lists several labels, unless the level has it as one."""
    return all(
        is_hashable(part) and not isinstance(part, slice) and part in level
        for part, level in zip(key, index.levels, strict=False)
    )


def label_choice(index: Index, key: Any, axis: int) -> tuple[Any, list[int]]:
    """The choice, and the levels that the key used up."""
    if isinstance(key, slice):
        return key if key == EVERYTHING else index.slice_indexer(key.start, key.stop, key.step), []
    if isinstance(key, (set, dict)):
        raise TypeError(f"Passing a {type(key).__name__} as an indexer is not supported. Use a list instead.")
    if (
        isinstance(key, tuple)
        and index.nlevels > 1
        and any(isinstance(part, slice) or is_list_like(part) for part in key)
        and not is_label_of_tuples(index, key)
    ):
        return index.get_locs(key), [number for number, one in enumerate(key) if index._names_one_label(number, one)]
    if is_list_like(key) and not (isinstance(key, tuple) and (index.nlevels > 1 or key in index)):
        if isinstance(key, DataFrame):
            raise ValueError("Cannot index with multidimensional key")
        flags = as_flags(key, index)
        return _frame_objects.flagged(flags) if flags is not None else index._positions(
            key if isinstance(key, (list, Operand, np.ndarray)) else list(key), "columns" if axis else "index"
        ), []
    found = index.get_loc(key)
    if type(found) is int:
        return found, []
    keys = key if isinstance(key, tuple) else (key,)
    used = (
        [number for number, one in enumerate(keys) if index._names_one_label(number, one)]
        if len(keys) < index.nlevels
        else []
    )
    return found if isinstance(found, slice) else row_positions(found, len(index)), used


def position_choice(index: Any, key: Any) -> Any:
    if is_integer(key):
        if not -len(index) <= key < len(index):
            raise IndexError("single positional indexer is out-of-bounds")
        return int(key) % len(index)
    if isinstance(key, slice):
        for bound in (key.start, key.stop):
            if bound is not None and not is_integer(bound):
                raise TypeError(
                    f"cannot do positional indexing on {type(index).__name__} with these indexers [{bound}] of "
                    f"type {type(bound).__name__}"
                )
        return key
    if not is_list_like(key):
        raise TypeError("Cannot index by location index with a non-integer key")
    return row_positions(key, len(index))


def chosen(table: Table, choice: Any, axis: int, used: Any = ()) -> Any:
    if type(choice) is int:
        return table._series(choice) if axis else table._row(choice) if table.ndim == 2 else table._cols[0]._at(choice)
    if isinstance(choice, slice):
        labels = table._labels(axis)
        start, stop, step = choice.indices(len(labels))
        if choice == EVERYTHING:
            result = table.copy()
        elif step == 1 and not axis:
            result = table._slice(start, max(start, stop))
        else:
            result = table._take_along(np.arange(start, stop, step), axis)._relabelled(labels[choice], axis)
    else:
        result = table._take_along(choice, axis)
    return result._relabelled(result._labels(axis).droplevel(used), axis) if used else result


def evaluated(value: Any, table: Table) -> Any:
    return value(table) if callable(value) else value


def has_slice(key: Any) -> bool:
    """Such a key for one axis of a frame keeps all the levels."""
    return type(key) is tuple and any(isinstance(part, slice) for part in key)


class Selector:
    def __init__(self, table: Table, axis: Axis = None) -> None:
        self._table, self._fixed_axis = table, axis

    def __call__(self, axis: Axis = None) -> Any:
        return type(self)(self._table, self._table._axis(axis))

    def _choice(self, key: Any, axis: int) -> tuple[Any, list[int]]:
        raise NotImplementedError

    def _is_one_label(self, key: tuple[Any, ...]) -> bool:
        raise NotImplementedError

    def _keys(self, key: Any) -> tuple[Any, Any]:
        """The key of the rows, and that of the columns."""
        table = self._table
        if self._fixed_axis is not None:
            return (EVERYTHING, key) if self._fixed_axis else (key, EVERYTHING)
        if type(key) is not tuple or self._is_one_label(key):
            return evaluated(key, table), EVERYTHING
        if len(key) > table.ndim:
            raise IndexingError("Too many indexers")
        rows, columns, *_ = (
            EVERYTHING if one is ... else evaluated(one, table) for one in (*key, EVERYTHING, EVERYTHING)
        )
        return rows, columns

    def __getitem__(self, key: Any) -> Any:
        table, (rows, columns) = self._table, self._keys(key)
        choice, used = self._choice(rows, 0)
        if used and table.ndim == 2 and (rows is not key or self._fixed_axis is not None) and has_slice(rows):
            used = []
        if columns is not EVERYTHING:
            place, spent = self._choice(columns, 1)
            if type(choice) is type(place) is int:
                return table._cols[place]._at(choice)
            table = chosen(table, place, 1, [] if has_slice(columns) else spent)
        result = chosen(table, choice, 0, used)
        if (
            isinstance(rows, Index)
            and isinstance(self, ByLabel)
            and rows.nlevels == result._index.nlevels
            and rows.dtype != BOOL
        ):
            result._index.names = rows._names
        return result

    def __setitem__(self, key: Any, value: Any) -> None:
        table, (rows, columns) = self._table, self._keys(key)
        warn_if_chained(table, CHAINED_ASSIGNMENT)
        self._set(rows, columns, evaluated(value, table) if isinstance(value, Expression) else value)

    def _set(self, rows: Array, columns: Labels, value: Any) -> None:
        raise NotImplementedError


class ByPosition(Selector):
    def _choice(self, key: Any, axis: Axis) -> tuple[Any, list[Any]]:
        return position_choice(self._table._labels(axis), key), []

    def _is_one_label(self, _key: Any) -> bool:
        return False

    def _set(self, rows: Array, columns: Labels, value: Any) -> None:
        table = self._table
        try:
            choices = self._choice(rows, 0)[0], self._choice(columns, 1)[0] if table.ndim == 2 else 0
        except IndexError:
            raise IndexError("iloc cannot enlarge its target object") from None
        if isinstance(value, dict) and table.ndim == 2 and type(choices[0]) is int and type(choices[1]) is not int:
            pd._late.assign(table, *choices, value)
        else:
            pd._late.assign(table, *choices, value, aligns=False)


class ByLabel(Selector):
    def _choice(self, key: Any, axis: Axis) -> tuple[Any, list[int]]:
        return label_choice(self._table._labels(axis), key, axis)

    def _is_one_label(self, key: Any) -> Any:
        table, index = self._table, self._table._index
        if table.ndim == 1:
            return index.nlevels > 1 or (is_hashable(key) and key in index)
        if index.nlevels == 1 or len(key) < 2:
            return False
        return (
            len(key) > 2
            or (not any(isinstance(one, slice) or is_list_like(one) or callable(one) for one in key) and key in index)
            or (
                isinstance(key[0], slice)
                and is_scalar(key[1])
                and key[1] not in table._columns
                and key[1] in index._levels[1]
            )
        )

    def _set(self, rows: Array, columns: Labels, value: Any) -> None:
        pd._late.assign_by_label(self._table, rows, columns, value)


def is_positional(key: slice) -> bool:
    return all(bound is None or is_integer(bound) for bound in (key.start, key.stop))


def series_item(series: Series, key: Any) -> Any:
    index = series._index
    if type(key) is str and type(index) is Index and (place := index._places().get(key, -1)) >= 0:
        return series._cols[0]._at(place)
    if isinstance(key, slice) and is_positional(key):
        return chosen(series, key, 0)
    if key is ...:
        return series.copy()
    if isinstance(key, tuple) and index.nlevels == 1 and not (is_hashable(key) and key in index):
        if None in key:
            raise ValueError(
                "Multi-dimensional indexing (e.g. `obj[:, None]`) is no longer supported. Convert to a numpy "
                "array before indexing instead."
            )
        if len(key) > 1:
            raise KeyError("key of type tuple not found and not a MultiIndex")
    if isinstance(key, tuple) and index.nlevels > 1 and any(isinstance(one, slice) for one in key):
        flags, labels = index.get_loc_level(key)
        return series._filter(flags)._relabelled(labels, 0)
    return ByLabel(series)[key]


def frame_item(frame: DataFrame, key: Any) -> Any:
    columns = frame._columns
    if type(key) is str and type(columns) is Index and (place := columns._places().get(key, -1)) >= 0:
        result = frame._series(place)
    elif callable(key):
        return frame[key(frame)]
    elif isinstance(key, slice):
        result = chosen(frame, key if is_positional(key) else label_choice(frame._index, key, 0)[0], 0)
    elif isinstance(key, DataFrame):
        return frame.where(key)
    elif (flags := frame_flags(frame, key)) is not None:
        result = frame._filter(flags)
    else:
        choice, used = label_choice(columns, key, 1)
        result = chosen(frame, choice, 1, used)
        # A column with nothing at its lower levels, such as one from `reset_index`, is a series.
        if used and len(result._cols) == 1 and not any(listed_parts(result._columns[0])):
            result = series_of(result._cols[0], frame._index, key)
    result._is_selection = True
    return result


def listed_parts(label: Label) -> list[bool]:
    return [part != "" for part in (label if isinstance(label, tuple) else (label,))]


def frame_flags(frame: DataFrame, key: Any) -> Any:
    try:
        return as_flags(key, frame._index)
    except IndexError:
        raise ValueError(f"Item wrong length {len(key)} instead of {len(frame)}.") from None


@extension
class Selecting(Table):
    def xs(self, key: Any, axis: Axis = 0, level: Level = None, drop_level: bool = True) -> Any:
        labels = self._labels(axis := self._axis(axis))
        if level is None:
            choice, used = label_choice(labels, key, axis)
            return (
                chosen(self, choice, axis, used)
                if drop_level
                else chosen(self, positions_of([choice]) if type(choice) is int else choice, axis)
            )
        if labels.nlevels == 1:
            raise TypeError("Index must be a MultiIndex")
        flags, labels = labels.get_loc_level(key, level, drop_level)
        return self._take_along(_frame_objects.flagged(flags), axis)._relabelled(labels, axis)

    def filter(
        self, items: Any = None, like: Any = None, regex: Any = None, axis: Axis = None, *, cond: Any = None
    ) -> Any:
        import re

        if cond is not None or callable(items):
            return self.loc(axis)[items if cond is None else cond if not callable(cond) else cond(self)]
        if sum(one is not None for one in (items, like, regex)) != 1:
            raise TypeError(
                "Must pass either `items`, `like`, or `regex`"
                if items is like is regex is None
                else "Keyword arguments `items`, `like`, or `regex` are mutually exclusive"
            )
        labels = self._labels(axis := self._axis(self.ndim - 1 if axis is None else axis))
        if items is not None:
            return self._take_along(
                labels._positions([one for one in dict.fromkeys(items) if one in labels], "index"), axis
            )
        return self._take_along(
            positions_of(
                [
                    place
                    for place, label in enumerate(labels)
                    if (like in str(label) if regex is None else re.search(regex, str(label)))
                ]
            ),
            axis,
        )

    def truncate(self, before: Any = None, after: Any = None, axis: Axis = None, copy: bool | None = None) -> Any:
        del copy
        labels = self._labels(axis := self._axis(axis))
        if not labels.is_monotonic_increasing and not labels.is_monotonic_decreasing:
            raise ValueError("truncate requires a sorted index")
        if isinstance(labels, pd.DatetimeIndex):
            before, after = (None if one is None else labels._scalar(one) for one in (before, after))
        if before is not None and after is not None and before > after:
            raise ValueError(f"Truncate: {after} must be after {before}")
        return self.loc(axis)[slice(before, after) if labels.is_monotonic_increasing else slice(after, before)]

    def sample(
        self,
        n: int | None = None,
        frac: float | None = None,
        replace: bool = False,
        weights: Array = None,
        random_state: Any = None,
        axis: Axis = None,
        ignore_index: bool = False,
    ) -> Any:
        axis = self._axis(axis)
        return self._take_along(
            sampled(
                len(self._labels(axis)), n, frac, replace, self._weights(weights, axis), random_source(random_state)
            ),
            axis,
        )._renumbered(ignore_index)

    def _weights(self, weights: Array, axis: int) -> Any:
        if weights is None:
            return None
        weights = self[weights] if isinstance(weights, str) else weights
        return np.nan_to_num(
            (
                aligned_column(weights, self._labels(axis)) if isinstance(weights, Series) else as_column(weights)
            )._floats()
        )


def random_source(state: Any) -> Any:
    return np.random if state is None else state if hasattr(state, "choice") else np.random.RandomState(state)


def sampled(length: int, n: int | None, frac: float | None, replace: bool, weights: Array, source: Any) -> Array:
    if n is not None and frac is not None:
        raise ValueError("Please enter a value for `frac` OR `n`, not both")
    if frac is not None and frac > 1 and not replace:
        raise ValueError("Replace has to be set to `True` when upsampling the population `frac` > 1.")
    if weights is not None and not weights.sum():
        raise ValueError("Invalid weights: weights sum to zero")
    size = round(frac * length) if frac is not None else 1 if n is None else n
    if weights is not None and not replace and size * weights.max() > weights.sum():
        raise ValueError(
            "Weighted sampling cannot be achieved with replace=False. Either set replace=True or use smaller "
            "weights. See the docstring of sample for details."
        )
    return positions_of(
        source.choice(length, size=size, replace=replace, p=None if weights is None else weights / weights.sum())
    )
