"""`Interval`, its column and its index."""

from __future__ import annotations

import datetime
import numbers
import operator

import _frame_objects
import numpy as np

from pandas._base import FLOAT64, INT64, NAN, any_flagged, filled, is_integer
from pandas._columns.algorithms import row_codes, search_sorted, sort_order
from pandas._columns.base import Column, Plain, object_column
from pandas._columns.make import as_column, cast, concat_columns
from pandas._columns.operators import FUNCTIONS, operate
from pandas._dtypes import IntervalDtype, common_dtype
from pandas._indexes.base import index_of, plain_value
from pandas._indexes.categories import Delegating
from pandas._missing import COMPARISONS
from pandas._times.indexes import DatetimeIndex, check_three, date_range, stepped, timedelta_range
from pandas.errors import InvalidIndexError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pandas._indexes.base import Index
    from pandas._types import Array, Dtype, Frequency, Label, Labels


SIDES = {"right": "(]", "left": "[)", "both": "[]", "neither": "()"}


class Bounded:
    left: Any
    right: Any
    closed: str

    @property
    def closed_left(self) -> bool:
        return self.closed in ("left", "both")

    @property
    def closed_right(self) -> bool:
        return self.closed in ("right", "both")

    @property
    def open_left(self) -> bool:
        return not self.closed_left

    @property
    def open_right(self) -> bool:
        return not self.closed_right

    @property
    def length(self) -> Any:
        return self.right - self.left

    @property
    def mid(self) -> Any:
        return (
            self.left + self.length / 2
            if isinstance(self.left, (datetime.datetime, DatetimeIndex))
            else (self.left + self.right) * 0.5
        )

    @property
    def is_empty(self) -> Any:
        return (self.left == self.right) & (self.closed != "both")

    def contains(self, other: Any) -> Any:
        return (self.left <= other if self.closed_left else self.left < other) & (
            self.right >= other if self.closed_right else self.right > other
        )

    def overlaps(self, other: Any) -> Any:
        if not isinstance(other, Interval):
            raise TypeError(f"`other` must be an Interval, got {type(other).__name__}")
        starts_first = self.left <= other.right if self.closed_left and other.closed_right else self.left < other.right
        return (
            ((self.is_empty | other.is_empty) ^ True)
            & starts_first
            & (self.right >= other.left if self.closed_right and other.closed_left else self.right > other.left)
        )


class Interval(Bounded):
    __module__ = "pandas"
    _is_scalar = True

    def __init__(self, left: Any, right: Any, closed: str = "right") -> None:
        if closed not in SIDES:
            raise ValueError(f"invalid option for 'closed': {closed}")
        if not left <= right:
            raise ValueError("left side of interval must be <= right side")
        self.left, self.right, self.closed = left, right, closed

    @staticmethod
    def _column_of(items: Any) -> Any:
        sides = {item.closed for item in items if isinstance(item, Interval)}
        return (
            IntervalArray.from_arrays(
                [getattr(item, "left", None) for item in items],
                [getattr(item, "right", None) for item in items],
                sides.pop(),
            )
            if len(sides) == 1
            else None
        )

    def _key(self) -> tuple[Any, ...]:
        return self.left, self.right, self.closed

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        return f"{SIDES[self.closed][0]}{self.left}, {self.right}{SIDES[self.closed][1]}"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"Interval({self.left}, {self.right}, closed={self.closed!r})"

    def __contains__(self, key: Any) -> bool:
        if not isinstance(key, Interval):
            return bool(self.contains(key))
        return (self.left < key.left or (self.left == key.left and (self.closed_left or key.open_left))) and (
            key.right < self.right or (key.right == self.right and (self.closed_right or key.open_right))
        )

    def _operate(self, name: str, other: Any) -> Any:
        if name in COMPARISONS:
            return FUNCTIONS[name](self._key(), other._key()) if isinstance(other, Interval) else NotImplemented
        return Interval(FUNCTIONS[name](self.left, other), FUNCTIONS[name](self.right, other), self.closed)


for _name in (*COMPARISONS, "add", "sub", "mul", "truediv", "floordiv", "radd", "rmul"):
    setattr(Interval, f"__{_name}__", lambda self, other, name=_name: self._operate(name.removeprefix("r"), other))


class IntervalArray(Column, Bounded):
    _left: Column
    _right: Column
    __module__ = "pandas.arrays"
    _kind = "I"

    def __init__(self, data: Any, closed: str | None = None) -> None:
        column = as_column(data)
        if column._kind != "I" and len(column):
            column = Interval._column_of(column.tolist())
        vars(self).update(
            vars(
                interval_column(
                    *(
                        (column._left, column._right, closed or column.closed)
                        if len(column)
                        else (Plain(filled(0, 0)), Plain(filled(0, 0)), closed or "right")
                    )
                )
            )
        )

    @classmethod
    def from_arrays(cls, left: Any, right: Any, closed: str = "right") -> Column:
        left, right = as_column(left, copy=True), as_column(right, copy=True)
        if closed not in SIDES:
            raise ValueError(f"invalid option for 'closed': {closed}")
        if any_flagged(operate("gt", left, right)._data):
            raise ValueError("left side of interval must be <= right side")
        return interval_column(cast(left, dtype := common_dtype([left.dtype, right.dtype])), cast(right, dtype), closed)

    @classmethod
    def from_breaks(cls, breaks: Any, closed: str = "right") -> Any:
        return cls.from_arrays((edges := as_column(breaks))[:-1], edges[1:], closed)

    @classmethod
    def from_tuples(cls, data: Any, closed: Any = "right") -> Any:
        return cls.from_arrays(
            [pair[0] if isinstance(pair, tuple) else NAN for pair in data],
            [pair[1] if isinstance(pair, tuple) else NAN for pair in data],
            closed,
        )

    def _both(self, change: Callable[..., Any]) -> Column:
        return interval_column(change(self._left), change(self._right), self.closed)

    def __len__(self) -> int:
        return len(self._left)

    def _take(self, positions: Array) -> Column:
        return self._both(lambda side: side._pick(positions))

    def _at(self, position: int) -> Any:
        return (
            NAN
            if _frame_objects.is_na(left := self._left._at(position))
            else Interval(plain_value(left), plain_value(self._right._at(position)), self.closed)
        )

    def _concat(self, columns: Labels) -> Column:
        return interval_column(
            concat_columns([one._left for one in columns]), concat_columns([one._right for one in columns]), self.closed
        )

    def _key(self) -> tuple[Array, Any]:
        return np.where(self.isna(), -1, row_codes([self._left, self._right], True)[0]), -1

    def isna(self) -> Any:
        return self._left.isna()

    @property
    def left(self) -> Index:
        return index_of(self._left)

    @property
    def right(self) -> Index:
        return index_of(self._right)

    @property
    def nbytes(self) -> Any:
        return 2 * self._left.nbytes

    @property
    def is_non_overlapping_monotonic(self) -> bool:
        follows = operator.lt if self.closed == "both" else operator.le
        return bool(follows(self.right[:-1], self.left[1:]).all() or follows(self.right[1:], self.left[:-1]).all())

    def set_closed(self, closed: str) -> Column:
        return interval_column(self._left, self._right, closed)

    def to_tuples(self) -> Column:
        return object_column(list(zip(self._left, self._right, strict=True)))


def interval_column(left: Any, right: Any, closed: str) -> Column:
    column = object.__new__(IntervalArray)
    column._left, column._right, column.closed, column.dtype = left, right, closed, IntervalDtype(left.dtype, closed)
    return column


def to_intervals(column: Column, dtype: Dtype) -> Column:
    column = IntervalArray(column, dtype.closed)
    return column if dtype.subtype is None else column._both(lambda side: cast(side, dtype.subtype))


class IntervalIndex(Delegating):
    __module__ = "pandas"
    _delegated = tuple(
        (
            "left right closed closed_left closed_right open_left open_right length mid is_empty contains overlaps "
            "is_non_overlapping_monotonic set_closed to_tuples"
        ).split()
    )

    def __new__(cls, data: Any, closed: str | None = None, name: Label = None) -> Any:
        return index_of(IntervalArray(data, closed), getattr(data, "name", None) if name is None else name)

    @classmethod
    def from_breaks(cls, breaks: Any, closed: str = "right", name: Label = None) -> Index:
        return index_of(IntervalArray.from_breaks(breaks, closed), name)

    @classmethod
    def from_arrays(cls, left: Any, right: Any, closed: str = "right", name: Label = None) -> Index:
        return index_of(IntervalArray.from_arrays(left, right, closed), name)

    @classmethod
    def from_tuples(cls, data: Any, closed: str = "right", name: Label = None) -> Index:
        return index_of(IntervalArray.from_tuples(data, closed), name)

    @property
    def is_overlapping(self) -> bool:
        return not self[~self._column.is_empty].dropna().sort_values()._column.is_non_overlapping_monotonic

    def get_loc(self, key: Any) -> Any:
        if isinstance(key, Interval) or _frame_objects.is_na(key):
            return super().get_loc(key)
        try:
            return self._located(self._column.contains(key), key)
        except TypeError:
            raise KeyError(key) from None

    def _exact_indexer(self, target: Any) -> Any:
        if target._values._kind in "IOCT":
            return super()._exact_indexer(target)
        if self.is_overlapping:
            raise InvalidIndexError("cannot handle overlapping indices; use IntervalIndex.get_indexer_non_unique")
        order = sort_order([self._column._left])
        rows = _frame_objects.take(
            order,
            search_sorted(self._column._left._take(order), target, "right" if self.closed_left else "left") - 1,
            -1,
        )
        return np.where(self._column._pick(rows).contains(target), rows, -1)


def interval_range(
    start: Any = None,
    end: Any = None,
    periods: int | None = None,
    freq: Frequency = None,
    name: Label = None,
    closed: str = "right",
) -> Any:
    given = end if start is None else start
    is_number = isinstance(given, numbers.Number)
    if freq is None and (start is None or end is None or periods is None):
        freq = 1 if is_number else "D"
    check_three(start, end, periods, freq)
    if not is_number:
        return IntervalIndex.from_breaks(
            (date_range if isinstance(given, datetime.datetime) else timedelta_range)(
                start, end, periods and periods + 1, freq
            ),
            closed,
            name,
        )
    breaks = (
        np.linspace(start, end, periods + 1) if freq is None else stepped(start, end, periods and periods + 1, freq)  # type: ignore[operator]
    )
    is_whole = all(one is None or is_integer(one) for one in (start, end, freq)) and (breaks % 1 == 0).all()
    return IntervalIndex.from_breaks(breaks.astype(INT64 if is_whole else FLOAT64), closed, name)
