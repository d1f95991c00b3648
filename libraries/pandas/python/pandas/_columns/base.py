"""What every column can do, and the column of a NumPy type.

A column that a series or a frame holds never changes while anything else can see it, which is all that
copy-on-write takes.
"""

from __future__ import annotations

import itertools
import operator

import _frame_objects
import _frame_verbs
import _numpy
import numpy as np

import pandas as pd
from pandas._base import (
    BOOL,
    FLOAT64,
    MISSING,
    NAN,
    NO_DEFAULT,
    OBJECT,
    any_flagged,
    check_numpy_keywords,
    filled,
    is_integer,
    is_list_like,
    positions_of,
)
from pandas._dtypes import STR, pandas_dtype
from pandas._missing import COMPARISONS, NA

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Self

    from pandas._types import Array, Dtype, Label, Labels


OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")


def define_operators(cls: type) -> None:
    """Sends each of Python's operators to the class's `_operate(name, other, reflected)`."""

    def method(name: Label, reflected: bool) -> Any:
        return lambda self, other: self._operate(name, other, reflected)

    for name in (*OPERATORS, *COMPARISONS):
        setattr(cls, f"__{name}__", method(name, False))
    for name in OPERATORS:
        setattr(cls, f"__r{name}__", method(name, True))
    for name, function in (("neg", operator.neg), ("pos", operator.pos), ("abs", abs), ("invert", operator.invert)):
        setattr(cls, f"__{name}__", lambda self, function=function: self._unary(function))
    setattr(cls, "__divmod__", lambda self, other: (self // other, self % other))  # noqa: B010


class Operand:
    """Tells the type checker of the members that `define_operators` and `extension` add."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __add__(self, other: Any) -> Any: ...
        def __eq__(self, other: Any) -> Any: ...
        def __getitem__(self, key: Any) -> Any: ...
        def __setitem__(self, key: Any, value: Any) -> None: ...
        def __iter__(self) -> Iterator[Any]: ...
        def __contains__(self, key: Any) -> bool: ...
        def __ne__(self, other: Any) -> Any: ...
        def __neg__(self) -> Any: ...

        __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __floordiv__ = __mod__ = (
            __pow__
        ) = __and__ = __or__ = __lt__ = __le__ = __gt__ = __ge__ = __add__
        __invert__ = __abs__ = __neg__


class Column(Operand):
    __module__ = "pandas.api.extensions"
    __array_priority__ = 1000
    __hash__: Any = None
    dtype: Any
    # NumPy's letter, or T for strings, C for categories, P for periods and I for intervals.
    _kind: str
    # Whether a missing value is `NA`.
    _nullable = False
    _rank = 1
    ndim = 1

    def __len__(self) -> int:
        raise NotImplementedError

    def _at(self, position: int) -> Any:
        raise NotImplementedError

    def _take(self, positions: Array) -> Column:
        raise NotImplementedError

    def _key(self) -> tuple[Any, Any]:
        """What the kernels compare the rows by."""
        raise NotImplementedError

    def _concat(self, columns: list[Any]) -> Column:
        """These columns end to end. Each has the type of this one."""
        raise NotImplementedError

    def isna(self) -> Any:
        raise NotImplementedError

    def _slice(self, start: int, stop: int) -> Column:
        return self._take(np.arange(start, stop))

    def _take_gaps(self, positions: Array) -> Column:
        return self._take(positions)

    def _pick(self, positions: Array, fill: Any = None) -> Column:
        """As `_take`, with `fill` or a missing value at the position -1. The type widens if it must."""
        if not _frame_objects.has_gaps(positions):
            return self._take(positions)
        if fill is None or (_frame_objects.is_na(fill) and self._kind != "O"):
            return self._take_gaps(positions)
        ours, theirs = pd._late.unify(self, fill)
        return ours._concat([ours, theirs])._take(np.where(positions < 0, len(self), positions))

    def _filter(self, flags: Any) -> Column:
        return self._take(_frame_objects.flagged(flags))

    def tolist(self) -> list[Any]:
        return [self._at(position) for position in range(len(self))]

    def _objects(self) -> Any:
        return _frame_objects.objects(self.tolist())

    def _numpy(self) -> Any:
        return self._objects()

    def _floats(self) -> Any:
        return self.to_numpy(FLOAT64, na_value=NAN)

    def _public(self) -> Any:
        """What `.values` and `unique` give."""
        return self.copy()

    def _hasna(self) -> bool:
        return any_flagged(self.isna())

    def _all_na(self) -> bool:
        return _frame_objects.count_flagged(self.isna()) == len(self)

    def _factorize(self, sort: bool = False, keeps_na: bool = False) -> tuple[Any, Any]:
        """The code of each row, and the first row of each code."""
        codes, firsts = _frame_verbs.factorize(self._key(), sort)
        if keeps_na and _frame_objects.has_gaps(codes):
            return _frame_verbs.factorize(np.where(codes < 0, len(firsts), codes), sort)
        return codes, firsts

    def _sort_key(self) -> Any:
        return self._key()

    def _unique(self) -> Column:
        return self._take(self._factorize(keeps_na=True)[1])

    def _operate(self, name: str, other: Any, reflected: bool) -> Any:
        if getattr(other, "_rank", 0) > self._rank:
            return NotImplemented
        result = pd._late.operate(name, self, pd._late.as_column(other) if is_list_like(other) else other, reflected)
        return result._data if name in COMPARISONS and not result._nullable else result

    def _unary(self, function: Callable[..., Any]) -> Column:
        raise TypeError(f"bad operand type for unary {function.__name__}: '{self.dtype}'")

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    def __contains__(self, item: Any) -> bool:
        return self._hasna() if _frame_objects.is_na(item) else item in self.tolist()

    def __getitem__(self, key: Any) -> Any:
        if is_integer(key):
            return self._at(int(key))
        if isinstance(key, tuple):
            return self._numpy()[key]
        return self._take(row_positions(key, len(self)))

    def __setitem__(self, key: Any, value: Any) -> None:
        vars(self).update(
            vars(
                pd._late.put(
                    self,
                    row_positions([key] if is_integer(key) else key, len(self)),
                    pd._late.as_column(value) if is_list_like(value) else value,
                )
            )
        )

    def __array__(self, dtype: Dtype = None, copy: bool | None = None) -> Any:
        return self.to_numpy(dtype, bool(copy))

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if any(getattr(one, "_rank", 0) > self._rank for one in inputs):
            return NotImplemented
        return pd._late.apply_ufunc(ufunc, method, inputs, options)

    def __repr__(self) -> str:
        shown = pd._late.summarize(
            lambda rows: [self._item_text(self._at(row)) for row in rows], len(self), None, self._kind != "T"
        ).rstrip(", \n")
        return f"<{type(self).__name__}>\n{shown}\nLength: {len(self)}, dtype: {self.dtype}"

    def _item_text(self, value: Any) -> str:
        return repr(value) if isinstance(value, str) else str(value)

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    @property
    def size(self) -> int:
        return len(self)

    @property
    def nbytes(self) -> int:
        return len(self) * int(getattr(self.dtype, "itemsize", 8))

    def copy(self) -> Column:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def to_numpy(self, dtype: Dtype = None, copy: bool = False, na_value: Any = NO_DEFAULT) -> Any:
        column, dtype = self, None if dtype is None else np.dtype(dtype)
        if na_value is not NO_DEFAULT and self._hasna():
            values = self._objects().copy()
            values[self.isna()] = na_value
            return values.astype(
                dtype or (FLOAT64 if self._kind == "f" and isinstance(na_value, (int, float)) else OBJECT)
            )
        values = column._objects() if dtype is not None and dtype.kind == "O" else column._numpy()
        if dtype is not None and dtype != values.dtype:
            return values.astype(dtype)
        return values.copy() if copy else values

    def astype(self, dtype: Dtype, copy: bool = True) -> Any:
        dtype = pandas_dtype(dtype)
        return (
            self.to_numpy(dtype, copy)
            if isinstance(dtype, np.dtype) and dtype.kind not in "Mm"
            else pd._late.cast(self, dtype).copy()
        )

    def take(self, indices: Any, allow_fill: bool = False, fill_value: Any = None) -> Column:
        return (
            self._pick(positions_of(indices), fill_value)
            if allow_fill
            else self._take(row_positions(indices, len(self)))
        )

    def duplicated(self, keep: str = "first") -> Any:
        return pd._late.duplicated_rows([self], keep)

    def round(self, decimals: int = 0) -> Any:
        return pd.Series(self).round(decimals)._values

    def unique(self) -> Column:
        return self._unique()

    def ravel(self) -> Self:
        return self

    def dropna(self) -> Any:
        return self._filter(~self.isna())

    def notna(self) -> Any:
        return ~self.isna()

    def fillna(self, value: Any) -> Column:
        return pd._late.put(self, _frame_objects.flagged(self.isna()), value)

    def repeat(self, repeats: int) -> Any:
        return self._take(np.repeat(_numpy.count_up(len(self)), repeats))

    def isin(self, values: Any) -> Any:
        return pd._late.is_in(self, values)

    def equals(self, other: Any) -> bool:
        return type(other) is type(self) and self.dtype == other.dtype and pd._late.same_values(self, other)

    def map(self, mapper: Any, na_action: str | None = None) -> Any:
        return pd._late.mapped(self, mapper, na_action)._public()

    def shift(self, periods: int = 1, fill_value: Any = None) -> Any:
        return self._pick(shifted_positions(len(self), periods), fill_value)

    def searchsorted(self, value: Any, side: str = "left") -> Any:
        return pd._late.search_sorted(self, value, side)

    def argsort(self, ascending: bool = True, kind: str | None = None, na_position: str = "last") -> Any:
        del kind
        return _frame_verbs.order([self._sort_key()], [bool(ascending)], len(self), na_position == "first")

    def factorize(self, use_na_sentinel: bool = True) -> tuple[Any, Any]:
        codes, firsts = self._factorize(keeps_na=not use_na_sentinel)
        return codes, self._take(firsts)

    def value_counts(self, dropna: bool = True) -> Any:
        return pd.Series(self).value_counts(dropna=dropna, sort=False)


def reduction_method(name: str) -> Any:
    def method(self: Any, *, skipna: bool = True, **kwargs: Any) -> Any:
        check_numpy_keywords(name, kwargs)
        return pd._late.reduce_column(self, name, skipna)

    return method


define_operators(Column)
for _name in ("count", "sum", "prod", "min", "max", "mean", "median", "std", "var", "any", "all", "argmin", "argmax"):
    setattr(Column, _name, reduction_method(_name))


class Backed(Column):
    """A column that is one array, in which `_gap` marks a missing value."""

    _data: Any
    _gap: Any = MISSING

    def _like(self, data: Any) -> Any:
        twin = object.__new__(type(self))
        twin._data, twin.dtype = data, self.dtype
        return twin

    def __len__(self) -> int:
        return len(self._data)

    def _take(self, positions: Array) -> Any:
        return self._like(_frame_objects.take(self._data, positions))

    def _take_gaps(self, positions: Array) -> Any:
        return self._like(_frame_objects.take(self._data, positions, self._gap))

    def _slice(self, start: Any, stop: Any) -> Any:
        return self._like(self._data[start:stop])

    def _key(self) -> tuple[Any, Any]:
        return self._data, self._gap

    def _concat(self, columns: Labels) -> Any:
        return self._like(joined([column._data for column in columns]))

    def isna(self) -> Any:
        return self._data == self._gap


def joined(arrays: list[Any]) -> Any:
    """Vectors of one type, end to end."""
    whole, start = _numpy.zeros((sum(map(len, arrays)),), arrays[0].dtype), 0
    for part in arrays:
        whole[start : start + len(part)] = part
        start += len(part)
    return whole


def read_only(values: Any) -> Any:
    view = values[:]
    view._allow_writes(False)
    return view


class NumpyExtensionArray(Backed):
    __module__ = "pandas.arrays"
    _gap = NAN

    def __init__(self, values: Any) -> None:
        self._data = values
        self._kind = kind = (dtype := values.dtype).kind
        self.dtype = OBJECT if kind == "O" else dtype

    def __reduce__(self) -> tuple[Any, tuple[Any]]:
        return plain_column, (self._data,)

    def _like(self, data: Any) -> NumpyExtensionArray:
        return NumpyExtensionArray(data)

    def _at(self, position: int) -> Any:
        return self._data[position]

    def tolist(self) -> Any:
        return self._data.tolist()

    def _numpy(self) -> Any:
        return read_only(self._data)

    def _public(self) -> Any:
        return read_only(self._data)

    def _objects(self) -> Any:
        return read_only(self._data) if self._kind == "O" else _frame_objects.objects(self._data.tolist())

    def _floats(self) -> Any:
        return _numpy.asarray(self._data, FLOAT64) if self._kind in "biuf" else super()._floats()

    def _hasna(self) -> Any:
        return self._kind not in "biu" and any_flagged(self.isna())

    def _unary(self, function: Callable[..., Any]) -> NumpyExtensionArray:
        return NumpyExtensionArray(
            ~self._data if self._kind == "b" and function is operator.neg else function(self._data)
        )

    def isna(self) -> Any:
        if self._kind in "biu":
            return _numpy.zeros((len(self._data),), BOOL)
        return _frame_objects.missing(self._data.tolist()) if self._kind == "O" else self._data != self._data

    def _take_gaps(self, positions: Array) -> NumpyExtensionArray:
        data = self._floats() if self._kind in "iu" else self._objects() if self._kind == "b" else self._data
        return NumpyExtensionArray(_frame_objects.take(data, positions, NAN))

    def _key(self) -> Any:
        return self._object_key(False) if self._kind in "Oc" else self._data

    def _sort_key(self) -> Any:
        return self._object_key(True) if self._kind in "Oc" else self._data

    def _factorize(self, sort: bool = False, keeps_na: bool = False) -> Any:
        if not sort or self._kind not in "Oc":
            return super()._factorize(sort, keeps_na)
        codes = self._object_key(True, is_lenient=True)
        codes = codes if isinstance(codes, tuple) else (_frame_verbs.factorize(codes, True)[0], -1)
        return _frame_verbs.factorize(np.where(codes[0] < 0, len(self), codes[0]) if keeps_na else codes, True)

    def _object_key(self, is_ordered: bool, is_lenient: bool = False) -> Any:
        items = self._data.tolist()
        if (text := _frame_objects.text_of(items)) is not None:
            return text
        missing = _frame_objects.missing(items)
        present = list(itertools.compress(items, (~missing).tolist()))
        if is_ordered and not is_lenient and present and isinstance(present[0], list):
            present = list(map(tuple, present))
        distinct = list(dict.fromkeys(present))
        if is_ordered:
            distinct = mixed_sorted(distinct) if is_lenient else sorted(distinct)
        numbers_by_value = dict(zip(distinct, range(len(distinct)), strict=True))
        codes = filled(len(items), -1)
        codes[~missing] = positions_of(list(map(numbers_by_value.__getitem__, present)))
        return codes, -1


def mixed_sorted(values: list[Any]) -> list[Any]:
    """Numbers come before strings, and values that have no order stay as they are."""
    for key in (None, lambda value: (isinstance(value, str), value)):
        try:
            return sorted(values, key=key)
        except TypeError:
            continue
    return values


Plain = NumpyExtensionArray


def plain_column(values: Any) -> Column:
    return Plain(values)


def object_column(items: list[Any]) -> Column:
    return Plain(_frame_objects.objects(items))


class StringArray(Column):
    __module__ = "pandas.arrays"
    _kind = "T"

    def __init__(self, text: _frame_objects.Text, dtype: Dtype = STR) -> None:
        self._text, self.dtype, self._nullable = text, dtype, dtype.na_value is NA

    def __reduce__(self) -> tuple[Any, tuple[Any, Any]]:
        return pd._late.from_list, (self.tolist(), self.dtype.name)

    def __len__(self) -> int:
        return self._text.size

    def _at(self, position: int) -> Any:
        return self._text.get(position, self.dtype.na_value)

    def _take(self, positions: Array) -> StringArray:
        return StringArray(self._text.take(positions), self.dtype)

    def _slice(self, start: Any, stop: Any) -> StringArray:
        return StringArray(self._text.slice(start, stop), self.dtype)

    def _key(self) -> Any:
        return self._text

    def _concat(self, columns: Labels) -> StringArray:
        return StringArray(_frame_objects.concat_text([column._text for column in columns]), self.dtype)

    def isna(self) -> Any:
        return self._text.missing()

    def tolist(self) -> Any:
        return self._text.tolist(self.dtype.na_value)


def row_positions(key: Any, length: int) -> Any:
    """The rows that a slice, a mask or a list of positions names."""
    if isinstance(key, slice):
        return np.arange(*key.indices(length))
    if not isinstance(key, np.ndarray):
        column = pd._late.as_column(key)
        key = (
            column.to_numpy(BOOL, na_value=False)
            if column._kind == "b"
            else column._numpy()
            if len(column)
            else positions_of([])
        )
    if key.dtype.kind == "b":
        if len(key) != length:
            raise IndexError(f"Boolean index has wrong length: {len(key)} instead of {length}")
        return _frame_objects.flagged(key)
    if key.dtype.kind not in "iu" and len(key):
        raise IndexError(f".iloc requires numeric indexers, got {key}")
    key = positions_of(key)
    if _frame_objects.has_gaps(key):
        key = np.where(key < 0, key + length, key)
    if _frame_objects.has_gaps(key) or any_flagged(key >= length):
        raise IndexError("positional indexers are out-of-bounds")
    return key


def shifted_positions(length: int, periods: int) -> Any:
    positions = _numpy.count_up(length) - periods
    positions[slice(periods) if periods >= 0 else slice(periods, None)] = -1
    return positions
