"""`Index` and `RangeIndex`. Only its names can change, so each table holds a view of its own."""

from __future__ import annotations

import itertools

import _frame_objects
import _frame_verbs
import _numpy
import numpy as np

import pandas as pd
from pandas._base import (
    BOOL,
    INT64,
    any_flagged,
    is_float,
    is_hashable,
    is_integer,
    is_list_like,
    positions_of,
    shared_name,
)
from pandas._columns.algorithms import (
    duplicated_rows,
    is_in,
    is_monotonic,
    joint_codes,
    row_codes,
    same_values,
    search_sorted,
)
from pandas._columns.base import Column, Operand, Plain, define_operators, row_positions
from pandas._columns.make import as_column, single
from pandas._columns.operators import FUNCTIONS, apply_ufunc, operate
from pandas._missing import COMPARISONS
from pandas.errors import InvalidIndexError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from pandas._types import Array, Dtype, Label, Labels, Level


INDEX_CLASSES = {
    "M": "DatetimeIndex",
    "m": "TimedeltaIndex",
    "P": "PeriodIndex",
    "C": "CategoricalIndex",
    "I": "IntervalIndex",
}


class FrozenList(list["Any"]):
    def difference(self, other: Any) -> FrozenList:
        return FrozenList(one for one in self if one not in other)

    def union(self, other: Any) -> FrozenList:
        return FrozenList([*self, *other])

    def __repr__(self) -> str:
        return (
            f"FrozenList({list(map(plain_value, self))!r})".replace("Index(", "(")
            if not self or not isinstance(self[0], (Index, np.ndarray))
            else f"FrozenList({[one.tolist() for one in self]!r})"
        )

    def __str__(self) -> str:
        return repr(self).removeprefix("FrozenList(")[:-1]


def plain_value(value: Any) -> Any:
    return value.item() if isinstance(value, (np.number, np.bool_, np.str_)) else value


def index_of(column: Column, name: Label = None) -> Index:
    cls = INDEX_CLASSES.get(column._kind)
    index = object.__new__(getattr(pd, cls) if cls else Index)
    index._column, index._names, index._cache = column, [name], {}
    return index


def as_index(labels: Labels) -> Index:
    if isinstance(labels, Index):
        return labels
    if isinstance(labels, list) and labels and all(isinstance(one, (list, np.ndarray, Operand)) for one in labels):
        return pd.MultiIndex.from_arrays(labels)
    return Index(labels)


def compact_index(column: Column, name: Label = None) -> Index:
    """A range, if the labels are evenly spaced integers."""
    if column.dtype is INT64 and len(column) > 1:
        data = column._data
        first, step = int(data[0]), int(data[1] - data[0])
        if step and int(data[-1]) == first + step * (len(data) - 1) and not any_flagged(data[1:] - data[:-1] != step):
            return range_index(range(first, first + step * len(data), step), name)
    return index_of(column, name)


def index_from_keys(keys: list[Any], compacts: bool = True) -> Index:
    if not keys:
        return range_index(range(0))
    index = Index(keys)
    return compact_index(index._values) if compacts and type(index) is Index else index


class Index(Operand):
    __module__ = "pandas"
    __hash__: Any = None
    __array_priority__ = 2000
    _rank = 2
    _column: Any
    _names: list[Any]
    # What is known of the labels. Views share it.
    _cache: dict[str, Any]
    _freq: Any = None
    ndim = 1

    def __new__(
        cls, data: Any = None, dtype: Dtype = None, copy: bool = False, name: Label = None, tupleize_cols: bool = True
    ) -> Any:
        del copy
        if not is_hashable(name):
            raise TypeError("Index.name must be a hashable type")
        if not is_list_like(data):
            raise TypeError(f"Index(...) must be called with a collection of some kind, {data!r} was passed")
        if name is None and isinstance(data, Operand) and data._rank in (2, 3):
            name = data.name
        if dtype is None:
            if isinstance(data, range):
                return range_index(data, name)
            if isinstance(data, Index):
                return data._view() if data.nlevels > 1 else data._named([name])
        if not hasattr(data, "dtype"):
            data = list(data)
            if (
                tupleize_cols
                and data
                and dtype is None
                and type(data[0]) is tuple
                and all(isinstance(one, tuple) for one in data)
            ):
                return pd.MultiIndex.from_tuples(data, names=name)
        elif isinstance(data, np.ndarray) and data.ndim != 1:
            raise ValueError("Index data must be 1-dimensional")
        return index_of(as_column(data, dtype, True), name)

    def __reduce__(self) -> tuple[Any, tuple[Any], dict[Any, Any]]:
        return object.__new__, (type(self),), {**vars(self), "_cache": {}}

    @property
    def _values(self) -> Any:
        return self._column

    def _parts(self) -> list[Any]:
        """A column for each level."""
        return [self._values]

    def _view(self) -> Index:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def _named(self, names: Labels) -> Index:
        twin = self._view()
        twin._names = list(names)
        return twin

    def _with(self, column: Any) -> Index:
        return index_of(column, self._names[0])

    def _take(self, positions: Array) -> Index:
        return index_of(self._column._take(positions), self._names[0])

    def _pick(self, positions: Array) -> Index:
        return self._with(self._values._pick(positions))

    def _slice(self, start: int, stop: int) -> Index:
        return index_of(self._column._slice(start, stop), self._names[0])

    def _at(self, position: int) -> Any:
        return self._column._at(position)

    def _label(self, position: int) -> Any:
        return plain_value(self._at(position))

    def _cached(self, name: str, compute: Any) -> Any:
        if name not in self._cache:
            self._cache[name] = compute()
        return self._cache[name]

    def __len__(self) -> int:
        return len(self._column)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    def __bool__(self) -> bool:
        raise ValueError(
            f"The truth value of a {type(self).__name__} is ambiguous. Use a.empty, a.item(), a.any() or a.all()."
        )

    def __setitem__(self, key: Any, value: Any) -> None:
        raise TypeError("Index does not support mutable operations")

    def __array__(self, dtype: Dtype = None, copy: bool | None = None) -> Any:
        return self._values.to_numpy(dtype, bool(copy))

    def __repr__(self) -> str:
        return pd._late.index_repr(self)

    def __getitem__(self, key: Any) -> Any:
        if is_integer(key):
            return self._at(int(key))
        if isinstance(key, slice):
            start, stop, step = key.indices(len(self))
            if step == 1:
                return self._slice(start, max(start, stop))
        elif isinstance(key, tuple):
            raise ValueError(
                "Multi-dimensional indexing (e.g. `obj[:, None]`) is no longer supported. Convert to a numpy "
                "array before indexing instead."
            )
        elif not is_list_like(key):
            raise IndexError(
                "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer or boolean "
                "arrays are valid indices"
            )
        return self._take(row_positions(key, len(self)))

    def __contains__(self, key: Any) -> bool:
        hash(key)
        try:
            self.get_loc(key)
        except (KeyError, TypeError, ValueError):
            return False
        return True

    @property
    def name(self) -> Any:
        return self._names[0] if len(self._names) == 1 else None

    @name.setter
    def name(self, name: Label) -> None:
        if not is_hashable(name):
            raise TypeError("Index.name must be a hashable type")
        if len(self._names) == 1:
            self._names = [name]

    @property
    def names(self) -> FrozenList:
        return FrozenList(self._names)

    @names.setter
    def names(self, names: Labels) -> None:
        if not is_list_like(names):
            raise ValueError("Names must be a list-like")
        if len(names := list(names)) != self.nlevels:
            raise ValueError(f"Length of new names must be {self.nlevels}, got {len(names)}")
        self._names = names

    @property
    def nlevels(self) -> int:
        return len(self._names)

    @property
    def dtype(self) -> Any:
        return self._values.dtype

    @property
    def values(self) -> Any:
        return self._values._public()

    @property
    def array(self) -> Any:
        return self._values.copy()

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    @property
    def size(self) -> int:
        return len(self)

    @property
    def empty(self) -> bool:
        return not len(self)

    @property
    def hasnans(self) -> Any:
        return self._values._hasna()

    @property
    def is_unique(self) -> bool:
        return self._cached("unique", lambda: len(row_codes(self._parts())[1]) == len(self))

    @property
    def has_duplicates(self) -> bool:
        return not self.is_unique

    @property
    def is_monotonic_increasing(self) -> bool:
        return self._cached("increasing", lambda: is_monotonic(self._parts(), True))

    @property
    def is_monotonic_decreasing(self) -> bool:
        return self._cached("decreasing", lambda: is_monotonic(self._parts(), False))

    def tolist(self) -> list[Any]:
        return self._values.tolist()

    to_list = tolist

    def equals(self, other: Any) -> bool:
        if not isinstance(other, Index):
            return False
        if self._cache is other._cache:
            return True
        if len(self) != len(other):
            return False
        if self.nlevels != other.nlevels:
            return self.tolist() == other.tolist()
        return all(same_values(*pair) for pair in zip(self._parts(), other._parts(), strict=True))

    def _places(self) -> dict[Any, int]:
        """The position of each label, or -1 for one that is repeated."""
        places = self._cache.get("places")
        if places is None:
            labels = self.tolist()
            places = dict(zip(labels, range(len(labels)), strict=True))
            if len(places) < len(labels):
                places.update(dict.fromkeys(itertools.compress(labels, self.duplicated().tolist()), -1))
            self._cache["places"] = places
        return places

    def _holds_names(self) -> bool:
        return self.dtype.kind == "O"

    def _names_one_label(self, _number: int, _key: Any) -> bool:
        return False

    def get_loc(self, key: Any) -> Any:
        try:
            place = self._places().get(key)
        except TypeError:
            raise InvalidIndexError(key) from None
        if place is None and _frame_objects.is_na(key):
            return self._located(self._values.isna(), key)
        if place is None:
            raise KeyError(key)
        return place if place >= 0 else self._located(is_in(self._values, single(key)), key)

    def _located(self, flags: Any, key: Any) -> Any:
        """A position, a slice or a mask, as `get_loc` gives them."""
        rows = _frame_objects.flagged(flags)
        if not len(rows):
            raise KeyError(key)
        if len(rows) == 1:
            return int(rows[0])
        return slice(int(rows[0]), int(rows[-1]) + 1, None) if self.is_monotonic_increasing else flags

    def _as_labels(self, target: Any) -> Index:
        """The labels of a request, in the type that this index would read them as."""
        return as_index(target)

    def _exact_indexer(self, target: Any) -> Array:
        """The position of each label, or -1. The labels here must be unique."""
        if self.nlevels != target.nlevels or (
            len(target) < 32 and "places" in self._cache and type(self) is Index and not target.hasnans
        ):
            places = (
                dict(zip(self.tolist(), range(len(self)), strict=True)) if type(self) is not Index else self._places()
            )
            return positions_of([places.get(label, -1) for label in target.tolist()])
        codes = joint_codes(self._parts(), self._as_labels(target)._parts())[1]
        return np.where(codes < len(self), codes, -1)

    def get_indexer(
        self, target: Any, method: str | None = None, limit: int | None = None, tolerance: Any = None
    ) -> Any:
        target = self._as_labels(target)
        if not self.is_unique:
            raise InvalidIndexError("Reindexing only valid with uniquely valued Index objects")
        return (
            self._exact_indexer(target)
            if method is None
            else pd._late.nearby_indexer(self, target, method, limit, tolerance)
        )

    def _matches(self, target: Any) -> tuple[Any, Any]:
        """Each position of each of these labels, or -1, beside the place of that label."""
        if self.is_unique:
            return self.get_indexer(target), _numpy.count_up(len(target))
        ours, theirs, count = joint_codes(
            *(
                ([self._values], [target._values])
                if self.nlevels != target.nlevels
                else (self._parts(), target._parts())
            )
        )
        places, rows = _frame_verbs.join(theirs, ours, count, True)
        return rows, places

    def _positions(self, labels: Labels, axis_name: str) -> Any:
        """The rows of a list of labels, all of which must be here."""
        if type(labels) is list and len(labels) < 64 and type(self) is Index and len(self) < 4096:
            places = self._places()
            found = [places.get(label, -1) if isinstance(label, (str, int)) else -1 for label in labels]
            if -1 not in found:
                return positions_of(found)
        target = self._as_labels(labels)
        rows, places = self._matches(target)
        if _frame_objects.has_gaps(rows):
            if np.all(rows < 0):
                raise KeyError(f"None of [{target}] are in the [{axis_name}]")
            raise KeyError(f"{target._take(places[rows < 0]).unique().tolist()} not in index")
        return rows

    def _slice_bound(self, label: Label, side: str) -> int:
        kind = self._values._kind if self.nlevels == 1 else "O"
        if (kind in "iufb" and isinstance(label, str)) or (kind == "T" and not isinstance(label, str)):
            raise TypeError(
                f"cannot do slice indexing on {type(self).__name__} with these indexers [{label}] of type "
                f"{type(label).__name__}"
            )
        try:
            found = self.get_loc(label)
        except KeyError:
            if self.is_monotonic_increasing:
                return int(search_sorted(self._values, label, side))
            if self.is_monotonic_decreasing:
                return len(self) - int(search_sorted(self._values[::-1], label, "right" if side == "left" else "left"))
            raise
        if isinstance(found, int):
            return found + (side == "right")
        rows = row_positions(found, len(self))
        if rows[-1] - rows[0] >= len(rows):
            raise KeyError(f"Cannot get {side} slice bound for non-unique label: {label!r}")
        return int(rows[0] if side == "left" else rows[-1] + 1)

    def slice_locs(self, start: Any = None, end: Any = None, step: int | None = None) -> tuple[Any, Any]:
        is_backward = step is not None and step < 0
        if is_backward:
            start, end = end, start
        low, high = (
            0 if start is None else self._slice_bound(start, "left"),
            len(self) if end is None else self._slice_bound(end, "right"),
        )
        return (
            (high - 1 if high else -len(self) - 1, low - 1 if low else -len(self) - 1) if is_backward else (low, high)
        )

    def slice_indexer(self, start: Any = None, end: Any = None, step: int | None = None) -> Any:
        return slice(*self.slice_locs(start, end, step), step)

    def _level_number(self, level: Level) -> int:
        if level in self._names and (level is not None or self.nlevels == 1):
            if self._names.count(level) > 1 and not is_integer(level):
                raise ValueError(f"The name {level} occurs multiple times, use a level number")
            return self._names.index(level)
        if not is_integer(level):
            raise KeyError(
                f"Level {level} not found"
                if self.nlevels > 1
                else f"Requested level ({level}) does not match index name ({self.name})"
            )
        if not -self.nlevels <= level < self.nlevels:
            raise IndexError(
                f"Too many levels: Index has only {self.nlevels} level{'s' * (self.nlevels > 1)}, not {level + 1}"
            )
        return int(level % self.nlevels)

    def get_level_values(self, level: Level) -> Index:
        self._level_number(level)
        return self._view()

    def _keep_levels(self, levels: list[int]) -> Index:
        return self.get_level_values(levels[0])

    def duplicated(self, keep: str = "first") -> Any:
        return duplicated_rows(self._parts(), keep)

    def _operate(self, name: str, other: Any, reflected: bool) -> Any:
        if getattr(other, "_rank", 0) > self._rank:
            return NotImplemented
        is_one = not is_list_like(other) or (isinstance(other, tuple) and self.nlevels > 1)
        result = operate(name, self._values, other if is_one else as_column(other), reflected)
        if name in COMPARISONS:
            return result if result._nullable else result._data
        return index_of(result, shared_name(self.name, other.name) if isinstance(other, Index) else self.name)

    def _unary(self, function: Callable[..., Any]) -> Any:
        return self._with(self._values._unary(function))

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if any(getattr(one, "_rank", 0) > self._rank for one in inputs):
            return NotImplemented
        result = apply_ufunc(
            ufunc, method, tuple(one._values if isinstance(one, Index) else one for one in inputs), options
        )
        return (
            result if not isinstance(result, Column) else result._data if result.dtype is BOOL else self._with(result)
        )


define_operators(Index)


def range_index(labels: range, name: Label = None) -> Index:
    index = object.__new__(RangeIndex)
    index._range, index._names, index._cache = labels, [name], {"unique": True}
    return index


class RangeIndex(Index):
    __module__ = "pandas"
    _range: range

    def __new__(cls, start: Any = None, stop: Any = None, step: int | None = None, name: Label = None) -> Any:
        if isinstance(start, (range, RangeIndex)):
            return range_index(getattr(start, "_range", start), name)  # type: ignore[arg-type]
        if stop is None:
            start, stop = 0, start or 0
        return range_index(range(start or 0, stop, 1 if step is None else step), name)

    @classmethod
    def from_range(cls, data: Any, name: Label = None) -> Index:
        return range_index(data, name)

    def __reduce__(self) -> Any:
        return range_index, (self._range, self.name)

    @property
    def _values(self) -> Any:
        return self._cached("values", lambda: as_column(self._range))

    @property
    def dtype(self) -> Any:
        return INT64

    @property
    def start(self) -> Any:
        return self._range.start

    @property
    def stop(self) -> Any:
        return self._range.stop

    @property
    def step(self) -> Any:
        return self._range.step

    def __len__(self) -> int:
        return len(self._range)

    def tolist(self) -> list[Any]:
        return list(self._range)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._range)

    def _slice(self, start: Any, stop: Any) -> Index:
        return range_index(self._range[start:stop], self._names[0])

    def _at(self, position: int) -> Any:
        if not -len(self) <= position < len(self):
            raise IndexError(f"index {position} is out of bounds for axis 0 with size {len(self)}")
        return self._range[position]

    def _take(self, positions: Array) -> Index:
        labels = self._range
        data = positions if (labels.start, labels.step) == (0, 1) else positions * labels.step + labels.start
        if len(data) > 1:
            return compact_index(Plain(data), self._names[0])
        return range_index(
            range(int(data[0]), int(data[0]) + labels.step, labels.step) if len(data) else range(0), self._names[0]
        )

    def __getitem__(self, key: Any) -> Any:
        return range_index(self._range[key], self.name) if isinstance(key, slice) else super().__getitem__(key)

    def equals(self, other: Any) -> Any:
        return self._range == other._range if type(other) is RangeIndex else super().equals(other)

    def get_loc(self, key: Any) -> Any:
        if (is_integer(key) or (is_float(key) and key.is_integer())) and int(key) in self._range:
            return self._range.index(int(key))
        raise KeyError(key) if is_hashable(key) else InvalidIndexError(key)

    def _operate(self, name: Label, other: Any, reflected: bool) -> Any:
        if is_integer(other) and (name in ("add", "sub") or (name == "mul" and other)):
            start, stop, second = (
                FUNCTIONS[name](*((int(other), one) if reflected else (one, int(other))))
                for one in (self.start, self.stop, self.start + self.step)
            )
            return range_index(range(start, stop, second - start), self.name)
        return super()._operate(name, other, reflected)
