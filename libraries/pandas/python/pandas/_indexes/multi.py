"""`MultiIndex`: for each level, its distinct labels and a code for each row."""

from __future__ import annotations

import functools
import itertools

import _frame_objects
import _frame_verbs
import _numpy

import pandas as pd
from pandas._base import (
    BOOL,
    NAN,
    NO_DEFAULT,
    OBJECT,
    any_flagged,
    filled,
    is_hashable,
    is_list_like,
    positions_of,
    several,
)
from pandas._columns.algorithms import is_monotonic
from pandas._columns.base import Plain, object_column
from pandas._columns.categorical import column_of_labels, narrow_codes
from pandas._columns.make import as_column
from pandas._indexes.base import FrozenList, Index, as_index, index_of, plain_value
from pandas.errors import InvalidIndexError, UnsortedIndexError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._tables.table import DataFrame
    from pandas._types import Array, Label, Labels, Level


def multi_index(levels: list[Any], codes: list[Any], names: Labels) -> Index:
    index = object.__new__(MultiIndex)
    index._levels, index._codes, index._cache = levels, codes, {}
    index._names = [None] * len(levels) if names is None else list(names)
    if len(index._names) != len(levels):
        raise ValueError("Length of names must match number of levels in MultiIndex.")
    return index


def level_of(column: Column) -> tuple[Index, Any]:
    if column._kind == "C":
        return index_of(column._like(_numpy.count_up(len(column.categories)))), column._data
    codes, firsts = column._factorize(True)
    labels = column._take(firsts)
    return index_of(as_column(labels.tolist()) if labels._kind == "O" and len(labels) else labels), codes


def levels_of(index: Any) -> tuple[list[Any], list[Any]]:
    """The levels and the codes of any index."""
    if isinstance(index, MultiIndex):
        return list(index._levels), list(index._codes)
    if index.is_unique and not index.hasnans:
        return [index], [_numpy.count_up(len(index))]
    level, codes = level_of(index._values)
    return [level], [codes]


def side_by_side(*indexes: Any) -> Index:
    """The levels of several indexes of one length."""
    found = [levels_of(index) for index in indexes]
    return multi_index(
        [one for levels, _ in found for one in levels],
        [one for _, codes in found for one in codes],
        [name for index in indexes for name in index._names],
    )


def product_index(outer: Any, inner: Any) -> Index:
    rows = _numpy.count_up(len(outer) * len(inner))

    def spread(index: Index, positions: Array) -> Any:
        return multi_index(*levels_of(index), index._names)._take(positions)

    return side_by_side(spread(outer, rows // max(len(inner), 1)), spread(inner, rows % max(len(inner), 1)))


class MultiIndex(Index):
    __module__ = "pandas"
    _levels: list[Any]
    _codes: list[Any]

    def __new__(cls, levels: Any = None, codes: Array = None, names: Labels = None, name: Label = None) -> Any:
        if levels is None or codes is None:
            raise TypeError("Must pass both levels and codes")
        if len(levels) != len(codes):
            raise ValueError("Length of levels and codes must be the same.")
        return multi_index(
            [Index(level) for level in levels],
            [positions_of(one).copy() for one in codes],
            name if names is None else names,
        )

    @classmethod
    def from_arrays(cls, arrays: Any, names: Labels = NO_DEFAULT) -> Index:
        arrays = list(arrays)
        if len({len(one) for one in arrays}) > 1:
            raise ValueError("all arrays must be same length")
        found = [level_of(column_of_labels(one)) for one in arrays]
        if names is NO_DEFAULT:
            names = [one.name if getattr(one, "_rank", 0) > 1 else None for one in arrays]
        return multi_index([level for level, _ in found], [codes for _, codes in found], names)

    @classmethod
    def from_tuples(cls, tuples: Any, names: Labels = None) -> Any:
        tuples = list(tuples)
        if not tuples and names is None:
            raise TypeError("Cannot infer number of levels from empty list")
        return cls.from_arrays([list(one) for one in itertools.zip_longest(*tuples)] or [[] for _ in names], names)

    @classmethod
    def from_product(cls, iterables: Any, names: Labels = NO_DEFAULT) -> Any:
        iterables = [one if hasattr(one, "__len__") else list(one) for one in iterables]
        index = functools.reduce(product_index, [cls.from_arrays([one]) for one in iterables])
        return index if names is NO_DEFAULT else multi_index(index._levels, index._codes, names)

    @classmethod
    def from_frame(cls, df: DataFrame, names: Labels = None) -> Any:
        return cls.from_arrays(df._cols, df.columns if names is None else names)

    @property
    def levels(self) -> FrozenList:
        return FrozenList(level._named([name]) for level, name in zip(self._levels, self._names, strict=True))

    @property
    def codes(self) -> FrozenList:
        return FrozenList(
            narrow_codes(codes, len(level)) for level, codes in zip(self._levels, self._codes, strict=True)
        )

    @property
    def levshape(self) -> Any:
        return tuple(map(len, self._levels))

    @property
    def dtypes(self) -> Any:
        return pd.Series(
            [level.dtype for level in self._levels],
            [f"level_{n}" if name is None else name for n, name in enumerate(self._names)],
        )

    @property
    def dtype(self) -> Any:
        return OBJECT

    @property
    def _values(self) -> Any:
        return self._cached(
            "values", lambda: object_column(list(zip(*(part.tolist() for part in self._parts()), strict=True)))
        )

    def _parts(self) -> list[Any]:
        return [level._values._pick(codes) for level, codes in zip(self._levels, self._codes, strict=True)]

    def __len__(self) -> int:
        return len(self._codes[0])

    def _take(self, positions: Array) -> Index:
        return multi_index(
            self._levels, [_frame_objects.take(codes, positions, -1) for codes in self._codes], self._names
        )

    def _slice(self, start: Any, stop: Any) -> Index:
        return multi_index(self._levels, [codes[start:stop] for codes in self._codes], self._names)

    def _at(self, position: int) -> Any:
        return tuple(
            NAN if codes[position] < 0 else level._at(int(codes[position]))
            for level, codes in zip(self._levels, self._codes, strict=True)
        )

    def _label(self, position: int) -> Any:
        return tuple(map(plain_value, self._at(position)))

    def isna(self) -> Any:
        raise NotImplementedError("isna is not defined for MultiIndex")

    _pick = _take

    def get_level_values(self, level: Level) -> Index:
        number = self._level_number(level)
        return self._keep_levels([number])

    def _keep_levels(self, levels: Any) -> Index:
        if len(levels) == 1:
            return index_of(self._levels[levels[0]]._values._pick(self._codes[levels[0]]), self._names[levels[0]])
        return multi_index(
            [self._levels[one] for one in levels],
            [self._codes[one] for one in levels],
            [self._names[one] for one in levels],
        )

    def reorder_levels(self, order: Any) -> Index:
        if len(order) != self.nlevels:
            raise AssertionError(f"Length of order must be same as number of levels ({self.nlevels}), got {len(order)}")
        return self._keep_levels(list(map(self._level_number, order)))

    def swaplevel(self, i: Any = -2, j: Any = -1) -> Index:
        order, i, j = list(range(self.nlevels)), self._level_number(i), self._level_number(j)
        order[i], order[j] = j, i
        return self._keep_levels(order)

    def _replaced(self, held: list[Any], new: Any, level: Level) -> list[Any]:
        if level is None:
            return list(new)
        given = dict(zip(map(self._level_number, several(level)), new if is_list_like(level) else [new], strict=True))
        return [given.get(place, one) for place, one in enumerate(held)]

    def set_levels(self, levels: Any, *, level: Level = None) -> MultiIndex:
        return MultiIndex(self._replaced(self._levels, levels, level), self._codes, self._names)

    def set_codes(self, codes: Array, *, level: Level = None) -> MultiIndex:
        return MultiIndex(self._levels, self._replaced(self._codes, codes, level), self._names)

    def remove_unused_levels(self) -> Index:
        found = [_frame_verbs.factorize((codes, -1), True) for codes in self._codes]
        return multi_index(
            [
                level._take(old[firsts])
                for level, old, (_, firsts) in zip(self._levels, self._codes, found, strict=True)
            ],
            [codes for codes, _ in found],
            self._names,
        )

    def _level_flags(self, number: int, key: Any) -> Any:
        """The rows whose label at one level is this one, in this slice, or in this list."""
        level, codes = self._levels[number], self._codes[number]
        if (flags := pd._late.as_flags(key, self)) is not None:
            return flags
        if not is_list_like(key) and _frame_objects.is_na(key):
            return codes < 0
        wanted = filled(len(level), False, BOOL)
        if isinstance(key, slice):
            order = level.argsort()
            wanted[order[level._take(order).slice_indexer(key.start, key.stop, key.step)]] = True
        else:
            wanted[
                level._positions(key, "index")
                if is_list_like(key) and not (isinstance(key, tuple) and key in level)
                else level.get_loc(key)
            ] = True
        return _frame_objects.take(wanted, codes, 0)

    def _flags(self, keys: Labels, levels: Any) -> Any:
        flags = filled(len(self), True, BOOL)
        for number, key in zip(levels, keys, strict=True):
            if not (isinstance(key, slice) and key == slice(None)):
                flags &= self._level_flags(number, key)
        return flags

    def _names_one_label(self, number: int, key: Any) -> bool:
        return (
            not isinstance(key, slice)
            and not is_list_like(key)
            and (_frame_objects.is_na(key) or isinstance(self._levels[number].get_loc(key), int))
        )

    def get_loc(self, key: Any) -> Any:
        if not is_hashable(key):
            raise InvalidIndexError(key)
        keys = key if isinstance(key, tuple) else (key,)
        if len(keys) > self.nlevels:
            raise KeyError(f"Key length ({len(keys)}) exceeds index depth ({self.nlevels})")
        if len(keys) == self.nlevels and (place := self._places().get(keys, -1)) >= 0:
            return place
        try:
            flags = self._flags(keys, range(len(keys)))
        except KeyError:
            raise KeyError(key) from None
        rows = _frame_objects.flagged(flags)
        if not len(rows):
            raise KeyError(key)
        if len(rows) == 1 and len(keys) == self.nlevels and all(map(self._names_one_label, range(len(keys)), keys)):
            return int(rows[0])
        return slice(int(rows[0]), int(rows[-1]) + 1, None) if rows[-1] - rows[0] < len(rows) else flags

    def get_locs(self, seq: Any) -> Any:
        rows = _frame_objects.flagged(self._flags(seq, range(len(seq))))
        lists = {
            number: list(key)
            for number, key in enumerate(seq)
            if is_list_like(key) and pd._late.as_flags(key, self) is None
        }
        if not len(rows) and not any(isinstance(key, slice) for key in seq) and all(lists.values()):
            raise KeyError(seq)
        if self.is_monotonic_increasing and all(as_index(labels).is_monotonic_increasing for labels in lists.values()):
            return rows
        # The rows follow the order in which labels were asked for.
        chosen = self._take(rows)
        keys = [
            Index(lists[n]).unique().get_indexer(chosen.get_level_values(n)) if n in lists else rows
            for n, key in enumerate(seq)
            if n in lists or isinstance(key, slice)
        ]
        return rows[_frame_verbs.order(keys, [True] * len(keys), len(rows), False)]

    def get_loc_level(self, key: Any, level: Level = 0, drop_level: bool = True) -> tuple[Any, Any]:
        keys = list(key) if isinstance(key, tuple) else [key]
        levels = (
            list(map(self._level_number, several(level)))
            if is_list_like(level) or len(keys) == 1
            else list(range(len(keys)))
        )
        flags = self._flags(keys, levels)
        if not any_flagged(flags):
            raise KeyError(key)
        dropped = [
            number
            for number, one in zip(levels, keys, strict=True)
            if drop_level and self._names_one_label(number, one)
        ]
        return flags, self[flags].droplevel(dropped) if 0 < len(dropped) < self.nlevels else self[flags]

    def _positions(self, labels: Labels, axis_name: Any) -> Any:
        labels = labels if isinstance(labels, Index) else list(labels)
        if len(labels) and not isinstance(labels[0], tuple):
            return self.get_locs([labels])
        return super()._positions(labels, axis_name)

    def _slice_bound(self, label: Label, side: str) -> Any:
        keys = label if isinstance(label, tuple) else (label,)
        parts = self._parts()
        if not is_monotonic(parts[: len(keys)], True) and not is_monotonic(
            [Plain(codes) for codes in self._codes[: len(keys)]], True
        ):
            depth = max((n for n in range(1, len(keys)) if is_monotonic(parts[:n], True)), default=0)
            raise UnsortedIndexError(f"Key length ({len(keys)}) was greater than MultiIndex lexsort depth ({depth})")
        low, high = 0, len(self)
        for part, key in zip(parts, keys, strict=False):
            within = index_of(part._slice(low, high))
            low, high = low + within._slice_bound(key, "left"), low + within._slice_bound(key, "right")
        return low if side == "left" else high
