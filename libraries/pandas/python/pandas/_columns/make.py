"""Making columns, changing their types, and setting their values."""

from __future__ import annotations

import datetime

import _frame_objects
import _numpy
import numpy as np

import pandas as pd
from pandas._base import FLOAT64, INT64, NAN, OBJECT, any_flagged, filled, is_bool, is_list_like
from pandas._columns.base import Backed, Column, Operand, Plain, StringArray, object_column
from pandas._dtypes import (
    CategoricalDtype,
    IntervalDtype,
    MaskedDtype,
    PeriodDtype,
    StringDtype,
    common_dtype,
    pandas_dtype,
)
from pandas._missing import NA, NaTType, NAType
from pandas.errors import IntCastingNaNError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._types import Array, Dtype


def as_column(data: Any, dtype: Dtype = None, copy: bool = False) -> Column:
    """With `copy`, the column does not share an array that the caller can change."""
    if isinstance(data, Column):
        column = data.copy() if copy else data
    elif type(data) is list:
        return from_list(data, dtype)
    elif isinstance(data, np.ndarray):
        column = from_array(data, dtype, copy)
    elif isinstance(data, range):
        column = Plain(np.arange(data.start, data.stop, data.step))
    elif isinstance(data, Operand) and data._rank in (2, 3):
        column = data._values
    elif isinstance(data, (set, frozenset)):
        raise TypeError(f"'{type(data).__name__}' type is unordered")
    elif hasattr(data, "__array__"):
        column = from_array(np.asarray(data), dtype, True)
    else:
        return from_list(list(data), dtype)
    return column if dtype is None else cast(column, dtype)


def from_array(values: Any, dtype: Dtype, copy: bool) -> Column:
    if values.ndim != 1:
        raise ValueError(f"Data must be 1-dimensional, got ndarray of shape {values.shape} instead")
    kind = values.dtype.kind
    if hasattr(values, "filled"):
        return from_array(_numpy.asarray(values.data), None, True)._pick(
            np.where(np.ma.getmaskarray(values), -1, np.arange(len(values)))
        )
    if kind in "Mm":
        return pd._late.times_from_numpy(values)
    if kind in "USV":
        return from_list(values.tolist(), None)
    if kind == "O" and dtype is None and (found := from_objects(values.tolist(), False)) is not None:
        return found
    values = _numpy.asarray(values)
    return Plain(values._copy() if copy else values)


def from_list(items: list[Any], dtype: Dtype = None) -> Column:
    if dtype is not None:
        dtype = pandas_dtype(dtype)
        if dtype is OBJECT or (isinstance(dtype, np.dtype) and dtype.kind == "O"):
            return object_column(items)
        if isinstance(dtype, (StringDtype, MaskedDtype)) or not items:
            return cast(object_column(items), dtype)
        column = from_list(items)
        if (
            dtype.kind in "iu"
            and column._kind in "fi"
            and not column._hasna()
            and any_flagged(column._data.astype(dtype) != column._data)
        ):
            raise (
                ValueError("Trying to coerce float values to integers")
                if column._kind == "f"
                else OverflowError(f"The elements provided in the data cannot all be casted to the dtype {dtype}")
            )
        return cast(column, dtype)
    if (values := _frame_objects.numbers_of(items)) is not None:
        return Plain(values)
    found = from_objects(items, True)
    return object_column(items) if found is None else found


def from_objects(items: list[Any], finds_numbers: bool) -> Column | None:
    """The column of objects that are all of one kind."""
    if (text := _frame_objects.text_of(items)) is not None and _frame_objects.count_flagged(text.missing()) < len(
        items
    ):
        return StringArray(text)
    types = set(map(type, items)) - {type(None)}
    if not types or NAType in types:
        return None
    if all(issubclass(one, (int, float, complex, np.number, np.bool_)) and one is not np.timedelta64 for one in types):
        flags = [issubclass(one, (bool, np.bool_)) for one in types]
        has_none = any(item is None for item in items)
        if not finds_numbers or (any(flags) and (has_none or not all(flags))):
            return None
        if types == {int} and not has_none:
            return Plain(np.array(items, "uint64")) if min(items) >= 0 and max(items) < 2**64 else None
        values = np.array([NAN if item is None else item for item in items])
        return Plain(values) if values.dtype.kind != "O" else None
    if float in types and all(item != item for item in items if type(item) is float):
        types.remove(float)
    others = types - {NaTType}
    if all(issubclass(one, (datetime.datetime, np.datetime64)) for one in others):
        return pd._late.datetimes_from_objects(items)
    if all(issubclass(one, (datetime.timedelta, np.timedelta64)) for one in others):
        return pd._late.timedeltas_from_objects(items)
    if len(others) == 1 and hasattr(cls := others.pop(), "_column_of"):
        return cls._column_of(items)
    return None


def single(value: Any, dtype: Dtype = None) -> Column:
    return from_list([value], dtype)


def repeated(value: Any, length: int, dtype: Dtype = None) -> Column:
    return single(value, dtype)._take(filled(length, 0))


def cast(column: Any, dtype: Dtype) -> Column:
    dtype, kind = pandas_dtype(dtype), column._kind
    if dtype is column.dtype:
        return column
    if isinstance(dtype, CategoricalDtype):
        return pd.Categorical(column, dtype=dtype)
    if type(dtype) is type(column.dtype) and dtype == column.dtype:
        return column
    if kind == "C":
        if dtype.kind in "iu" and isinstance(dtype, np.dtype) and column._hasna():
            raise ValueError("Cannot convert float NaN to integer")
        return (
            cast(column._decoded(), dtype)
            if dtype.kind == "b"
            else cast(column.categories._values, dtype)._pick(column._data)
        )
    if isinstance(dtype, StringDtype):
        return StringArray(column_text(column), dtype)
    if isinstance(dtype, MaskedDtype):
        return pd._late.to_masked(column, dtype)
    if isinstance(dtype, PeriodDtype):
        return pd._late.to_periods(column, dtype)
    if isinstance(dtype, IntervalDtype):
        return pd._late.to_intervals(column, dtype)
    if dtype.kind in "Mm":
        return pd._late.cast_to_times(column, dtype)
    if dtype.kind == "O":
        return Plain(column._objects())
    if dtype.kind in "US":
        return object_column(column._objects().astype(dtype).tolist())
    if kind in "MmP":
        if dtype != INT64:
            raise TypeError(
                f"Cannot cast {type(column).__name__} to dtype {dtype}"
                if dtype.kind == "f"
                else (
                    f"Converting from {column.dtype} to {dtype} is not supported. Do "
                    "obj.astype('int64').astype(dtype) instead"
                )
            )
        return Plain(column._data)
    if kind == "T" and dtype.kind == "f":
        values = _frame_objects.parse_floats(column._text)
        if not any_flagged((values != values) ^ column.isna()):
            return Plain(_numpy.asarray(values, dtype))
    if kind in "TO":
        if dtype.kind == "f":
            return Plain(
                np.array(
                    [NAN if item is None or (item is NA and kind == "T") else float(item) for item in column.tolist()],
                    dtype,
                )
            )
        return Plain(np.array(list(map({"b": bool, "c": complex}.get(dtype.kind, int), column.tolist())), dtype))
    if kind == "f" and dtype.kind in "iu" and not column._nullable and not np.isfinite(column._data).all():
        raise IntCastingNaNError(
            "Cannot convert non-finite values (NA or inf) to integer.Replace or remove non-finite values or cast "
            "to an integer typethat supports these values (e.g. 'Int64')"
        )
    return Plain(column.to_numpy(dtype, True))


def column_text(column: Column) -> Any:
    """Each value's `str`, as a native column. A missing value stays missing."""
    if column._kind == "T":
        return column._text
    if column._kind in "Mm":
        return column._texts()
    if column._kind == "C":
        return column_text(column.categories._values).take(column._data)
    if column._kind == "i" or (column._kind == "f" and column.dtype.itemsize == 8):
        text = _frame_objects.numerals(column._data)
        return text.take(np.where(column._mask, -1, np.arange(len(column)))) if column._nullable else text
    if column._kind in "bP":
        codes, firsts = column._factorize()
        return _frame_objects.text_of(list(map(str, column._take(firsts).tolist()))).take(codes)
    items = list(column._data) if column._kind == "f" else column.tolist()
    pairs = zip(items, column.isna().tolist(), strict=True)
    return _frame_objects.text_of(
        [None if gap else item.decode() if isinstance(item, bytes) else str(item) for item, gap in pairs]
    )


def concat_columns(columns: list[Any]) -> Column:
    first = columns[0]
    if len(columns) == 1:
        return first
    if not all(column.dtype is first.dtype for column in columns):
        dtype = common_dtype([column.dtype for column in columns])
        if (
            dtype.kind in "biu"
            and isinstance(dtype, np.dtype)
            and any(one._kind == "C" and one._hasna() for one in columns)
        ):
            dtype = OBJECT if dtype.kind == "b" else FLOAT64
        columns = [cast(column, dtype) for column in columns]
    return columns[0]._concat(columns)


def fitted(column: Column, values: Any) -> Column | None:
    """The values in the column's type, if that loses nothing."""
    kind, given = column._kind, values._kind
    if values.dtype is column.dtype:
        return values
    if kind == "O":
        return cast(values, OBJECT)
    if given == "C" and kind != "C":
        return fitted(column, values._decoded())
    if values._all_na() and (column._nullable or kind not in "biu" or not len(values)):
        is_foreign = kind in "fc" and not column._nullable and given in "Mm"
        return (
            None
            if is_foreign
            else column._slice(0, 0)._take_gaps(filled(len(values), -1))
            if len(values)
            else column._slice(0, 0)
        )
    if kind == "C":
        if given == "C" and values.dtype != column.dtype:
            raise TypeError("Cannot set a Categorical with another, without identical categories")
        coded = cast(values, column.dtype)
        return None if any_flagged(coded.isna() ^ values.isna()) else coded
    if given == "O":
        inferred = as_column([None if item is NA else item for item in values.tolist()])
        if inferred._kind != "O":
            return fitted(column, inferred)
        return (
            cast(values, column.dtype)
            if kind == "b" and column._nullable and all(map(is_bool, values.dropna()))
            else None
        )
    if kind in "iufc" and given in "iufc":
        if (values._hasna() and kind in "iu" and not column._nullable) or (given == "c" and kind != "c"):
            return None
        present = values.dropna()._data
        with np.errstate(all="ignore"):
            is_exact = kind in "fc" or not any_flagged(present.astype(column._data.dtype) != present)
        return cast(values, column.dtype) if is_exact else None
    if kind in "MmP" and given == "T":
        try:
            return cast(values, column.dtype)
        except ValueError:
            return None
    if kind != given or (kind == "b" and values._hasna() and not column._nullable):
        return None
    if kind == "M" and (column.tz is None) != (values.tz is None):
        return None
    if kind in "PI" and common_dtype([column.dtype, values.dtype]) != column.dtype:
        return None
    converted = cast(values, column.dtype)
    return None if kind in "Mm" and not pd._late.same_values(converted, values) else converted


def unify(column: Column, value: Any, widens: bool = True) -> tuple[Column, Column]:
    """The column, and a scalar or another column, in one type."""
    values = value if isinstance(value, Column) else single(value)
    if (converted := fitted(column, values)) is not None:
        return column, converted
    shown = value._numpy() if isinstance(value, Column) else value
    if column._kind == "C":
        new = "" if isinstance(value, Column) else f" ({value})"
        raise TypeError(f"Cannot setitem on a Categorical with a new category{new}, set the categories first")
    if widens and not column._nullable:
        dtype = FLOAT64 if column._kind in "iu" and values._all_na() else common_dtype([column.dtype, values.dtype])
        return cast(column, dtype), cast(values, dtype)
    if column._kind == "T":
        if isinstance(value, Column):
            raise TypeError(
                f"Invalid value for dtype '{column.dtype}'. Value should be a string or missing value (or array "
                "of those)."
            )
        raise TypeError(
            f"Invalid value '{value}' for dtype '{column.dtype}'. Value should be a string or missing value, got "
            f"'{type(value).__name__}' instead."
        )
    raise TypeError(f"Invalid value '{shown}' for dtype '{column.dtype}'")


def put(column: Any, positions: Array, value: Any, widens: bool = False) -> Column:
    """A copy with a scalar, or the rows of another column, at these positions."""
    if not len(positions):
        return column
    if isinstance(value, Column) and len(value) not in (1, len(positions)):
        raise ValueError("Must have equal len keys and value when setting with an iterable")
    is_gap = not isinstance(value, Column) and _frame_objects.is_na(value)
    column, values = unify(column, value, widens or (is_gap and column._kind in "iu"))
    if isinstance(column, Backed):
        data = column._data._copy()
        data[positions] = values._data
        return column._like(data)
    sources = _numpy.count_up(len(column))
    sources[positions] = _numpy.count_up(len(values)) + len(column)
    return column._concat([column, values])._take(sources)


def put_where(column: Column, flags: Any, value: Any) -> Column:
    """A copy with a scalar, or the same rows of another column, where the flags are set. The type widens if it must."""
    if (
        type(column) is Plain
        and column.dtype is FLOAT64
        and type(value) in (int, float)
        and len(column) > 1000
        and abs(value) < 2**53
    ):
        return Plain(np.where(flags, float(value), column._data))
    positions = _frame_objects.flagged(flags)
    return put(column, positions, value._take(positions) if isinstance(value, Column) else value, True)


def array(data: Any, dtype: Dtype = None, copy: bool = True) -> Any:
    if not is_list_like(data):
        raise ValueError(f"Cannot pass scalar '{data}' to 'pandas.array'.")
    if dtype is not None or isinstance(data, Column):
        return as_column(data, dtype, copy).copy()
    column = as_column(data, None if hasattr(data, "dtype") else OBJECT, copy)
    return pd._late.to_nullable(column, keeps_floats=True).copy()
