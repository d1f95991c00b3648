"""What a series and a frame share: a list of columns, and the labels of their rows."""

from __future__ import annotations

import collections
import itertools
import linecache
import sys

import _frame_objects
import _numpy
import numpy as np

import pandas as pd
from pandas._base import (
    BOOL,
    FLOAT64,
    NAN,
    NO_DEFAULT,
    OBJECT,
    LackingAttribute,
    filled,
    is_hashable,
    is_list_like,
    lacking,
    listed,
    users_frame,
    warn,
)
from pandas._columns.algorithms import is_monotonic, same_values
from pandas._columns.base import Operand, Plain, object_column, row_positions
from pandas._columns.categorical import CategoricalAccessor
from pandas._columns.make import cast, concat_columns, from_list, repeated
from pandas._dtypes import MaskedDtype, common_dtype
from pandas._indexes.base import Index, as_index, range_index
from pandas._inference import infer_dtype
from pandas._times.columns import TimeAccessor
from pandas.errors import ChainedAssignmentError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Self

    from pandas._columns.base import Column
    from pandas._strings import StringMethods
    from pandas._tables.selection import ByLabel, ByPosition
    from pandas._types import Array, Axis, Dtype, Label, Labels


AXES = {0: 0, "index": 0, "rows": 0, 1: 1, "columns": 1}


class Table(Operand):
    __array_priority__ = 3000
    __hash__: Any = None
    # No other table holds this list, though it may hold the columns.
    _cols: list[Any]
    _index: Index
    _attrs: Any = None
    ndim: int

    def _with(self, cols: list[Any], index: Index | None = None) -> Any:
        """A table like this one, with other values and perhaps other rows."""
        raise NotImplementedError

    def _each(self, function: Callable[..., Any]) -> Any:
        return self._with([function(column) for column in self._cols])

    def _take(self, positions: Array) -> Any:
        return self._with([column._take(positions) for column in self._cols], self._index._take(positions))

    def _slice(self, start: int, stop: int) -> Any:
        return self._with([column._slice(start, stop) for column in self._cols], self._index._slice(start, stop))

    def _filter(self, flags: Any) -> Any:
        return self._take(_frame_objects.flagged(flags))

    def _labels(self, axis: int) -> Index:
        return self._columns if axis else self._index

    def _take_along(self, positions: Array, axis: int) -> Any:
        if not axis:
            return self._take(positions)
        return self._with_columns([self._cols[place] for place in positions.tolist()], self._columns._take(positions))

    def _relabelled(self, labels: Labels, axis: int) -> Any:
        return self._with_columns(list(self._cols), labels) if axis else self._with(list(self._cols), labels)

    def _picked(self, positions: Array, labels: Labels, axis: int, fill: Any = None) -> Any:
        """The rows or columns at these positions, where -1 is a new one, under new labels."""
        if positions is None:
            return self._relabelled(labels, axis)
        if not axis:
            return self._with([column._pick(positions, fill) for column in self._cols], labels)
        gap = repeated(NAN if fill is None else fill, len(self)) if _frame_objects.has_gaps(positions) else None
        return self._with_columns([gap if place < 0 else self._cols[place] for place in positions.tolist()], labels)

    def _axis(self: Any, axis: Axis) -> int:
        number = AXES.get(0 if axis is None else axis, 2)
        if number >= self.ndim:
            raise ValueError(f"No axis named {axis} for object type {type(self).__name__}")
        return number

    def _become(self, other: Any) -> None:
        vars(self).update(vars(other), _cols=list(other._cols))

    def _finish(self, result: Any, inplace: bool, returns_self: bool = False) -> Any:
        if not inplace:
            return result
        warn_if_chained(self, CHAINED_METHOD)
        self._become(result)
        return self if returns_self else None

    def _renumbered(self, ignore_index: bool, axis: Axis = 0) -> Any:
        return self._relabelled(range_index(range(len(self._labels(axis)))), axis) if ignore_index else self

    def _checked_labels(self, labels: Labels, axis: int) -> Index:
        labels, count = as_index(labels), len(self._labels(axis))
        if len(labels) != count:
            raise ValueError(
                f"Length mismatch: Expected axis has {count} elements, new values have {len(labels)} elements"
            )
        return labels._view()

    @property
    def index(self) -> Any:
        return self._index

    @index.setter
    def index(self, labels: Labels) -> None:
        self._index = self._checked_labels(labels, 0)

    @property
    def attrs(self) -> Any:
        if self._attrs is None:
            self._attrs = {}
        return self._attrs

    @attrs.setter
    def attrs(self, attrs: Any) -> None:
        self._attrs = dict(attrs)

    @property
    def axes(self) -> list[Any]:
        return [self._labels(axis) for axis in range(self.ndim)]

    @property
    def size(self) -> int:
        return len(self._index) * len(self._cols)

    @property
    def empty(self) -> bool:
        return not self.size

    @property
    def loc(self) -> ByLabel:
        return pd._late.ByLabel(self)

    @property
    def iloc(self) -> ByPosition:
        return pd._late.ByPosition(self)

    @property
    def at(self) -> ByLabel:
        return pd._late.ByLabel(self)

    @property
    def iat(self) -> ByPosition:
        return pd._late.ByPosition(self)

    def __len__(self) -> int:
        return len(self._index)

    def __bool__(self) -> bool:
        raise ValueError(
            f"The truth value of a {type(self).__name__} is ambiguous. Use a.empty, a.item(), a.any() or a.all()."
        )

    def __contains__(self, key: Any) -> bool:
        return key in self.keys()

    def __array__(self, dtype: Dtype = None, copy: bool | None = None) -> Any:
        return self.to_numpy(dtype, bool(copy))

    def __copy__(self) -> Any:
        return self.copy()

    def __deepcopy__(self, _memo: Any) -> Any:
        return self.copy()

    def __getstate__(self) -> Any:
        return vars(self)

    def __setstate__(self, state: Any) -> None:
        from pandas._io.pickles import restore_table

        restore_table(self, state) if "_mgr" in state else vars(self).update(state)

    def __round__(self, decimals: int = 0) -> Any:
        return self.round(decimals)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(key for key in self.keys()[:100] if isinstance(key, str) and key.isidentifier())]

    def keys(self) -> Index:
        return self._labels(self.ndim - 1)

    def copy(self, deep: bool = True) -> Any:
        del deep
        return self._with(list(self._cols))

    def head(self, n: int = 5) -> Any:
        return self.iloc[:n]

    def tail(self, n: int = 5) -> Any:
        return self.iloc[-n:] if n else self.iloc[:0]

    def take(self, indices: Any, axis: Axis = 0) -> Any:
        return self._take_along(row_positions(indices, len(self._labels(axis := self._axis(axis)))), axis)

    def __getattr__(self, name: str) -> Any:
        if name[:1] != "_" and name not in vars(type(self)) and self.keys()._holds_names() and name in self.keys():
            return self[name]
        if name in LACKING_METHODS:
            raise LackingAttribute(lacking(f"{type(self).__name__}.{name}"))
        return object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name[0] == "_" or hasattr(type(self), name) or name in vars(self):
            object.__setattr__(self, name, value)
        elif self.keys()._holds_names() and name in self.keys():
            self[name] = value
        else:
            if self.ndim == 2 and is_list_like(value):
                warn(
                    "Pandas doesn't allow columns to be created via a new attribute name - see "
                    "https://pandas.pydata.org/pandas-docs/stable/indexing.html#attribute-access"
                )
            object.__setattr__(self, name, value)

    def __delitem__(self, key: Any) -> None:
        axis = self.ndim - 1
        kept = filled(len(self.keys()), True, BOOL)
        kept[self.keys().get_loc(key)] = False
        self._become(self._take_along(_frame_objects.flagged(kept), axis))

    def pop(self, item: Any) -> Any:
        value = self[item]
        del self[item]
        return value

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except (KeyError, ValueError, IndexError):
            return default

    def pipe(self: Any, func: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(func, tuple):
            return func[0](*args, **kwargs, **{func[1]: self})
        return func(self, *args, **kwargs)

    def squeeze(self, axis: Axis = None) -> Any:
        axes = range(self.ndim) if axis is None else [self._axis(axis)]
        return self.iloc[tuple(0 if one in axes and size == 1 else slice(None) for one, size in enumerate(self.shape))]

    def equals(self, other: Any) -> bool:
        if (
            not isinstance(other, Table)
            or other.shape != self.shape
            or not all(ours.equals(theirs) for ours, theirs in zip(self.axes, other.axes, strict=True))
        ):
            return False
        return all(
            ours.dtype == theirs.dtype and same_values(ours, theirs)
            for ours, theirs in zip(self._cols, other._cols, strict=True)
        )


LACKING_METHODS = (
    "style sparse flags set_flags to_clipboard to_feather to_hdf to_latex to_orc to_stata to_xarray to_xml to_iceberg "
    "list struct"
).split()
CHAINED_ADVICE = """Such chained assignment never works to update the original DataFrame or Series, \
because the intermediate object on which we are setting values always behaves as a copy (due to Copy-on-Write)."""
CHAINED_ASSIGNMENT = f"""A value is being set on a copy of a DataFrame or Series through chained assignment.
{CHAINED_ADVICE}

Try using '.loc[row_indexer, col_indexer] = value' instead, to perform the assignment in a single step."""
CHAINED_METHOD = f"""A value is being set on a copy of a DataFrame or Series through chained assignment \
using an inplace method.
{CHAINED_ADVICE}

Try using 'df[col] = df[col].method(value)' instead."""


def warn_if_chained(table: Table, message: str) -> None:
    """Warns when a table came straight from `frame[key]`, and the caller has no name for it."""
    if vars(table).pop("_is_selection", False) and sys.getrefcount(table) < 12:
        frame = users_frame()[0]
        held = (*frame.f_locals.values(), *frame.f_globals.values())
        line = linecache.getline(frame.f_code.co_filename, frame.f_lineno)
        if not any(one is table for one in held) and ("][" in line or "]." in line or not line):
            warn(message, ChainedAssignmentError)


def given_labels(labels: Labels) -> Index:
    """A constructor keeps a list of tuples as it is."""
    return (
        Index(labels, tupleize_cols=False)
        if isinstance(labels, list) and labels and isinstance(labels[0], tuple)
        else as_index(labels)
    )


def series_of(column: Column, index: Index, name: Label = None) -> Series:
    series = object.__new__(Series)
    vars(series).update(_cols=[column], _index=index._view(), _name=name)
    return series


def frame_of(cols: list[Any], index: Index, columns: Labels) -> DataFrame:
    frame = object.__new__(DataFrame)
    vars(frame).update(_cols=cols, _index=index._view(), _columns=columns._view())
    return frame


class Series(Table):
    __module__ = "pandas"
    _rank, ndim = 3, 1
    _name: Any

    def __init__(
        self, data: Any = None, index: Labels = None, dtype: Dtype = None, name: Label = None, copy: bool | None = None
    ) -> None:
        del copy
        if name is None and isinstance(data, Operand) and data._rank in (2, 3):
            name = data.name
        column, index = pd._late.series_parts(data, None if index is None else given_labels(index), dtype)
        vars(self).update(_cols=[column], _index=index._view())
        self.name = name

    def _with(self, cols: Labels, index: Labels = None) -> Series:
        made = series_of(cols[0], self._index if index is None else index, self._name)
        if self._attrs:
            made._attrs = dict(self._attrs)
        return made

    @property
    def _values(self) -> Any:
        return self._cols[0]

    @property
    def name(self) -> Any:
        return self._name

    @name.setter
    def name(self, name: Label) -> None:
        if not is_hashable(name):
            raise TypeError("Series.name must be a hashable type")
        self._name = name

    @property
    def dtype(self) -> Any:
        return self._cols[0].dtype

    dtypes = dtype

    @property
    def shape(self) -> tuple[int]:
        return (len(self._index),)

    @property
    def values(self) -> Any:
        return self._cols[0]._public()

    @property
    def array(self) -> Any:
        return self._cols[0].copy()

    @property
    def nbytes(self) -> int:
        return self._cols[0].nbytes

    @property
    def T(self) -> Self:
        return self

    @property
    def hasnans(self) -> bool:
        return self._cols[0]._hasna()

    @property
    def is_unique(self) -> bool:
        return self.nunique(dropna=False) == len(self)

    @property
    def is_monotonic_increasing(self) -> bool:
        return is_monotonic(self._cols, True)

    @property
    def is_monotonic_decreasing(self) -> bool:
        return is_monotonic(self._cols, False)

    @property
    def dt(self) -> TimeAccessor:
        return TimeAccessor(self)

    @property
    def cat(self) -> CategoricalAccessor:
        return CategoricalAccessor(self)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._cols[0])

    def __getitem__(self, key: Any) -> Any:
        return pd._late.series_item(self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        pd._late.set_series_item(self, key, value)

    def items(self) -> Any:
        return zip(self._index, self._cols[0], strict=True)

    def tolist(self) -> list[Any]:
        return self._cols[0].tolist()

    to_list = tolist

    def transpose(self) -> Self:
        return self

    def to_numpy(self, dtype: Dtype = None, copy: bool = False, na_value: Any = NO_DEFAULT) -> Any:
        return self._cols[0].to_numpy(dtype, copy, na_value)

    def item(self) -> Any:
        if len(self) != 1:
            raise ValueError("can only convert an array of size 1 to a Python scalar")
        return self.tolist()[0]

    def to_frame(self, name: Label = NO_DEFAULT) -> DataFrame:
        label = self._name if name is NO_DEFAULT else name
        return frame_of(
            list(self._cols),
            self._index,
            range_index(range(1)) if label is None and name is NO_DEFAULT else Index([label]),
        )

    @property
    def str(self) -> StringMethods:
        return pd._late.StringMethods(self)


class DataFrame(Table):
    __module__ = "pandas"
    _rank, ndim = 4, 2
    _columns: Index

    def __init__(
        self,
        data: Any = None,
        index: Labels = None,
        columns: Labels = None,
        dtype: Dtype = None,
        copy: bool | None = None,
    ) -> None:
        del copy
        cols, index, columns = pd._late.frame_parts(
            data,
            None if index is None else given_labels(index),
            None if columns is None else given_labels(columns),
            dtype,
        )
        vars(self).update(_cols=cols, _index=index._view(), _columns=columns._view())

    def _with(self, cols: Labels, index: Labels = None) -> DataFrame:
        return self._with_columns(cols, self._columns, index)

    def _with_columns(self, cols: list[Any], columns: Labels, index: Labels = None) -> DataFrame:
        made = frame_of(cols, self._index if index is None else index, columns)
        if self._attrs:
            made._attrs = dict(self._attrs)
        return made

    def _series(self, place: int) -> Series:
        made = series_of(self._cols[place], self._index, self._columns._label(place))
        if self._attrs:
            made._attrs = dict(self._attrs)
        return made

    def _common_dtype(self) -> Any:
        return common_dtype([column.dtype for column in self._cols]) if self._cols else OBJECT

    def _row(self, position: int) -> Series:
        return series_of(
            from_values([column._at(position) for column in self._cols], self._common_dtype()),
            self._columns,
            self._index._label(position),
        )

    def _rows(self) -> list[Any]:
        """Each row as a column, in the type that they have in common."""
        dtype, width = self._common_dtype(), len(self._cols)
        if not width:
            return [object_column([])] * len(self)
        whole = concat_columns([cast(column, dtype) for column in self._cols])._take(
            _numpy.count_up(self.size).reshape(width, len(self)).T.ravel()
        )
        return [whole._slice(start, start + width) for start in range(0, self.size, width)]

    def _records(self) -> Any:
        return zip(*(column.tolist() for column in self._cols), strict=True) if self._cols else iter([()] * len(self))

    @property
    def columns(self) -> Any:
        return self._columns

    @columns.setter
    def columns(self, labels: Labels) -> None:
        self._columns = self._checked_labels(labels, 1)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self._index), len(self._cols)

    @property
    def dtypes(self) -> Series:
        return series_of(object_column([column.dtype for column in self._cols]), self._columns)

    @property
    def values(self) -> Any:
        return self.to_numpy()

    @property
    def T(self) -> Any:
        return self.transpose()

    def __iter__(self) -> Iterator[Any]:
        return iter(self._columns)

    def __getitem__(self, key: Any) -> Any:
        return pd._late.frame_item(self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        pd._late.set_frame_item(self, key, value)

    def items(self) -> Any:
        return ((label, self._series(place)) for place, label in enumerate(self._columns))

    def iterrows(self) -> Any:
        return (
            (label, series_of(row, self._columns, label)) for label, row in zip(self._index, self._rows(), strict=True)
        )

    def transpose(self, *_axes: Any, copy: bool | None = None) -> DataFrame:
        del copy
        return frame_of(self._rows(), self._columns, self._index)

    def itertuples(self, index: Any = True, name: Label = "Pandas") -> Any:
        rows = zip(*([self._index] * bool(index)), *self._cols, strict=True)
        return (
            rows
            if name is None
            else map(collections.namedtuple(name, [*["Index"] * bool(index), *self._columns], rename=True)._make, rows)  # type: ignore[attr-defined]
        )

    def to_numpy(self, dtype: Dtype = None, copy: bool = False, na_value: Any = NO_DEFAULT) -> Any:
        del copy
        common = self._common_dtype() if self._cols else FLOAT64
        if isinstance(common, MaskedDtype) and len(self._cols) == 1:
            common = self._cols[0]._numpy().dtype
        dtype = np.dtype(dtype) if dtype is not None else common if isinstance(common, np.dtype) else OBJECT
        values = np.empty(self.shape[::-1], dtype)
        for place, column in enumerate(self._cols):
            values[place] = column.to_numpy(dtype, na_value=na_value)
        return values.T

    @classmethod
    def from_dict(cls, data: Any, orient: str = "columns", dtype: Dtype = None, columns: Labels = None) -> Any:
        if orient == "tight":
            index, labels = (
                Index(data[axis]).set_names(data[f"{name}_names"])
                for axis, name in (("index", "index"), ("columns", "column"))
            )
            return cls(data["data"], index, labels, dtype)
        if orient == "index":
            return cls(
                [dict(row) if isinstance(row, Series) else row for row in data.values()],
                Index(list(data)),
                columns,
                dtype,
            )
        if orient != "columns":
            raise ValueError(f"Expected 'index', 'columns' or 'tight' for orient parameter. Got '{orient}' instead")
        if columns is not None:
            raise ValueError("cannot use columns parameter with orient='columns'")
        return cls(data, dtype=dtype)

    @classmethod
    def from_records(
        cls,
        data: Any,
        index: Any = None,
        exclude: Any = None,
        columns: Labels = None,
        coerce_float: bool = False,
        nrows: int | None = None,
    ) -> Any:
        frame = cls(
            data if isinstance(data, (dict, np.ndarray)) else list(itertools.islice(data, nrows)), columns=columns
        )
        if coerce_float:
            frame = frame._each(lambda column: cast(column, FLOAT64) if infer_dtype(column) == "decimal" else column)
        if index is not None:
            frame = frame.set_index(index) if all(one in frame for one in listed(index)) else frame.set_axis(index)
        return frame.drop(columns=list(exclude)) if exclude else frame


def from_values(values: list[Any], dtype: Dtype) -> Column:
    """A column of scalars that are known to fit this type."""
    if isinstance(dtype, np.dtype) and dtype.kind in "biufc":
        return Plain(np.array(values, dtype))
    return from_list(values, dtype)
