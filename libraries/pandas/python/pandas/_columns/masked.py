"""Nullable numbers and booleans: an array, and a mask of the missing rows."""

from __future__ import annotations

import _frame_objects
import numpy as np

from pandas._base import BOOL, FLOAT64, INT64, MISSING, NAN, NO_DEFAULT, any_flagged, filled
from pandas._columns.base import Column, Plain, StringArray, joined, read_only
from pandas._columns.make import as_column, cast
from pandas._dtypes import MASKED, MASKED_OF, STRING
from pandas._missing import NA

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from pandas._types import Array, Dtype, Labels


class MaskedArray(Column):
    _nullable = True

    def __init__(self, values: Any, mask: Array) -> None:
        self._data, self._mask = values, mask
        self.dtype, self._kind = MASKED_OF[values.dtype], values.dtype.kind

    def __len__(self) -> int:
        return len(self._data)

    def _at(self, position: int) -> Any:
        return NA if self._mask[position] else self._data[position]

    def _take(self, positions: Array) -> Any:
        return type(self)(_frame_objects.take(self._data, positions, 0), _frame_objects.take(self._mask, positions, 1))

    def _slice(self, start: Any, stop: Any) -> Any:
        return type(self)(self._data[start:stop], self._mask[start:stop])

    def _concat(self, columns: Labels) -> Any:
        return type(self)(joined([one._data for one in columns]), joined([one._mask for one in columns]))

    def _unary(self, function: Callable[..., Any]) -> Any:
        return type(self)(Plain(self._data)._unary(function)._data, self._mask)

    def isna(self) -> Any:
        return self._mask.copy()

    def _floats(self) -> Array:
        return np.where(self._mask, NAN, self._data.astype(FLOAT64))

    def __iter__(self) -> Iterator[Any]:
        return map(self._at, range(len(self)))

    def _key(self) -> Any:
        if not self._hasna():
            return self._data
        return (
            self._floats() if self._kind == "f" else (np.where(self._mask, MISSING, self._data.astype(INT64)), MISSING)
        )

    def tolist(self) -> Any:
        items = self._data.tolist()
        for position in _frame_objects.flagged(self._mask).tolist():
            items[position] = NA
        return items

    def _numpy(self) -> Any:
        return read_only(self._data) if not self._hasna() else self._objects() if self._kind == "b" else self._floats()

    def to_numpy(self, dtype: Dtype = None, copy: bool = False, na_value: Any = NO_DEFAULT) -> Any:
        if dtype is not None and np.dtype(dtype).kind in "biu" and na_value is NO_DEFAULT and self._hasna():
            raise ValueError(
                "cannot convert float NaN to bool" if np.dtype(dtype).kind == "b" else "cannot convert NA to integer"
            )
        return super().to_numpy(dtype, copy, na_value)

    @property
    def nbytes(self) -> Any:
        return self._data.nbytes + len(self)


class IntegerArray(MaskedArray):
    __module__ = "pandas.arrays"


class FloatingArray(MaskedArray):
    __module__ = "pandas.arrays"


class BooleanArray(MaskedArray):
    __module__ = "pandas.arrays"


def masked(values: Any, mask: Array = None) -> Column:
    """A NaN among the values is missing too."""
    kind = values.dtype.kind
    mask = filled(len(values), False, BOOL) if mask is None else mask
    if kind == "f":
        return FloatingArray(values, mask | (values != values))
    return (BooleanArray if kind == "b" else IntegerArray)(values, mask)


def to_masked(column: Column, dtype: Dtype) -> Column:
    missing, target = column.isna(), dtype.numpy_dtype
    if column._kind in "OT":
        present = as_column(column._filter(~missing).tolist())
        if present._kind in "OT" and len(present):
            if dtype.kind == "b":
                raise TypeError("Need to pass bool-like values")
            present = cast(present, target)
        values = _frame_objects.take(
            present._data if len(present) else filled(0, 0, target), np.where(missing, -1, np.cumsum(~missing) - 1), 0
        )
    else:
        values = np.where(missing, np.zeros(1, column._data.dtype), column._data)
    converted = values.astype(target)
    if dtype.kind != "f" and any_flagged(converted != values):
        raise TypeError(
            "Need to pass bool-like values"
            if dtype.kind == "b"
            else f"cannot safely cast non-equivalent {values.dtype} to {target}"
        )
    return masked(converted, missing)


def to_nullable(column: Column, keeps_floats: bool = False) -> Column:
    """The best type that has `NA`, as `convert_dtypes` chooses it."""
    if column._kind == "O":
        present = as_column(column.dropna().tolist())
        if present._kind not in "biufT" or not len(present):
            return as_column(column.tolist())
        return cast(column, to_nullable(present, keeps_floats).dtype)
    if column._kind == "T":
        return StringArray(column._text, STRING)
    if column._kind == "f" and not keeps_floats:
        present = column.dropna()._data
        if np.all((present == np.floor(present)) & (abs(present) < 2**63)):
            return to_masked(column, MASKED["Int64"])
    return to_masked(column, MASKED_OF[column.dtype]) if column._kind in "biuf" and not column._nullable else column
