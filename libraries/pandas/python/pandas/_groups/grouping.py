"""From what `groupby` was given, to a code for each row and a label for each group."""

from __future__ import annotations

import functools

import _numpy
import numpy as np

import pandas as pd
from pandas._base import NO_DEFAULT, is_list_like, several
from pandas._columns.algorithms import combined_codes
from pandas._columns.base import Operand
from pandas._columns.make import as_column, concat_columns
from pandas._indexes.base import index_of
from pandas._indexes.multi import multi_index
from pandas._tables.construction import aligned_column
from pandas._tables.labels import key_column
from pandas._tables.table import DataFrame, Series

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._indexes.base import Index
    from pandas._tables.table import Table
    from pandas._types import Frequency, Labels, Level


class Grouper:
    __module__ = "pandas"

    def __init__(
        self,
        key: Any = None,
        level: Level = None,
        freq: Frequency = None,
        sort: bool = False,
        dropna: bool = True,
        **options: Any,
    ) -> None:
        if options and freq is None:
            raise TypeError(f"Grouper.__init__() got an unexpected keyword argument '{next(iter(options))}'")
        self.key, self.level, self.freq, self.sort, self.dropna, self._options = key, level, freq, sort, dropna, options

    def _labels(self, table: Table) -> Index:
        if self.key is None:
            return table._index if self.level is None else table._index.get_level_values(self.level)
        if self.key not in table and self.key not in table._index._names:
            raise KeyError(f"The grouper name {self.key} is not found")
        return index_of(table[self.key]._values if self.key in table else key_column(table, self.key), self.key)


class Key:
    """One thing to group by. `label` is its column, if it is one of the table's."""

    def __init__(self, table: Table, by: Labels, sort: bool, observed: bool, dropna: bool) -> None:
        self.label, self.is_binned = NO_DEFAULT, isinstance(by, Grouper) and by.freq is not None
        index, is_frame = table._index, table.ndim == 2
        if isinstance(by, Grouper):
            labels = by._labels(table)
            if is_frame and by.key is not None and by.key in table:
                self.label = by.key
            if self.is_binned:
                self.codes, self.level, _ = pd._late.time_bins(labels, by.freq, **by._options)
                self.is_whole = True
                return
        elif isinstance(by, Series):
            labels = index_of(aligned_column(by, index), by._name)
            if is_frame and by._name in table and table[by._name]._cols[0] is by._values:
                self.label = by._name
        elif isinstance(by, DataFrame):
            raise ValueError(f"Grouper for '{type(by)}' not 1-dimensional")
        elif callable(by) or isinstance(by, dict):
            labels = index.map(by)
        elif is_list_like(by) and not isinstance(by, tuple):
            if len(by) != len(index):
                raise ValueError("Grouper and axis must be same length")
            labels = index_of(as_column(by), getattr(by, "name", None))
        else:
            labels = index_of(key_column(table, by), by)
            if is_frame and by in table:
                self.label = by
        column = labels._values
        self.is_whole = column._kind == "C" and not observed
        if self.is_whole:
            column = concat_columns([column, column._like(_numpy.count_up(len(column.categories)))])
        codes, firsts = column._factorize(sort, not dropna)
        level = column._take(firsts)
        self.codes, self.level = (
            codes[: len(index)],
            index_of(as_column(level.tolist()) if level._kind == "O" and len(level) else level, labels.name),
        )


class Grouping:
    def __init__(self, keys: list[Any], sort: bool) -> None:
        self.keys = keys
        if len(keys) == 1:
            self.codes, self.labels = keys[0].codes, keys[0].level
        else:
            levels, sizes = [key.level for key in keys], [len(key.level) for key in keys]
            if any(key.is_whole and not key.is_binned for key in keys):
                self.codes = functools.reduce(
                    lambda codes, key: np.where((codes < 0) | (key.codes < 0), -1, codes * len(key.level) + key.codes),
                    keys[1:],
                    keys[0].codes,
                )
                parts = list(np.indices(sizes).reshape(len(sizes), -1))
            else:
                self.codes, firsts = combined_codes([key.codes for key in keys], sizes, sort)
                parts = [key.codes[firsts] for key in keys]
            self.labels = multi_index(levels, parts, [level.name for level in levels])
        self.count = len(self.labels)


def grouping_of(table: Table, by: Labels, level: Level, sort: bool, observed: bool, dropna: bool) -> Grouping:
    if by is None and level is None:
        raise TypeError("You have to supply one of 'by' and 'level'")
    keys = [Grouper(level=one) for one in several(level)] if by is None else by if isinstance(by, list) else [by]
    if not keys:
        raise ValueError("No group keys passed!")

    def is_key(one: Any) -> Any:
        return (
            isinstance(one, Grouper)
            or callable(one)
            or (is_list_like(one) and not isinstance(one, tuple))
            or (table.ndim == 2 and one in table)
            or one in table._index._names
        )

    if (
        isinstance(by, list)
        and len(by) == len(table)
        and not any(
            isinstance(one, Grouper) or callable(one) or isinstance(one, (list, np.ndarray, Operand)) for one in by
        )
        and not all(map(is_key, by))
    ):
        keys = [by]
    return Grouping([Key(table, key, sort, observed, dropna) for key in keys], sort)
