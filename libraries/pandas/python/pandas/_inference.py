"""Questions about types, which `pandas.api.types` exports."""

from __future__ import annotations

import datetime
import numbers

import numpy as np

from pandas._base import OBJECT, is_list_like
from pandas._columns.base import Plain
from pandas._columns.intervals import Interval
from pandas._columns.make import as_column
from pandas._dtypes import (
    CategoricalDtype,
    DatetimeTZDtype,
    ExtensionDtype,
    IntervalDtype,
    PeriodDtype,
    StringDtype,
    pandas_dtype,
    unit_of,
)
from pandas._times.periods import Period

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._types import Dtype


INFERRED = {
    "i": "integer",
    "u": "integer",
    "f": "floating",
    "c": "complex",
    "b": "boolean",
    "T": "string",
    "C": "categorical",
    "M": "datetime64",
    "m": "timedelta64",
    "P": "period",
    "I": "interval",
}


def infer_dtype(value: Any, skipna: bool = True) -> str:
    column = (
        as_column(value, None if hasattr(value, "dtype") else OBJECT)
        if not isinstance(value, np.ndarray) or value.dtype.kind != "O"
        else Plain(value)
    )
    if column._kind != "O":
        return INFERRED[column._kind]
    kinds = {kind_name(cls) for cls in set(map(type, (column.dropna() if skipna else column).tolist()))}
    if len(kinds) < 2:
        return kinds.pop() if kinds else "empty"
    return (
        "mixed-integer-float"
        if kinds == {"integer", "floating"}
        else "date"
        if kinds == {"date", "datetime"}
        else "mixed-integer"
        if "integer" in kinds
        else "mixed"
    )


def kind_name(cls: type) -> str:
    table: dict[str, Any]
    table = {
        "string": str,
        "bytes": bytes,
        "boolean": (bool, np.bool_),
        "timedelta": (datetime.timedelta, np.timedelta64),
        "integer": (int, np.integer),
        "floating": (float, np.floating),
        "complex": complex,
        "datetime": datetime.datetime,
        "datetime64": np.datetime64,
        "date": datetime.date,
        "time": datetime.time,
        "period": Period,
        "interval": Interval,
    }
    return next(
        (name for name, base in table.items() if issubclass(cls, base)),
        "decimal" if cls.__name__ == "Decimal" else "mixed",
    )


def dtype_in(arr_or_dtype: Dtype) -> Any:
    """The type of an array, or the one that is named. It is `None` for anything else."""
    if not isinstance(arr_or_dtype, type) and hasattr(arr_or_dtype, "dtype"):
        return arr_or_dtype.dtype
    try:
        return None if arr_or_dtype is None or is_list_like(arr_or_dtype) else pandas_dtype(arr_or_dtype)
    except TypeError:
        return None


def has_kind(arr_or_dtype: Dtype, kinds: str) -> bool:
    return (dtype := dtype_in(arr_or_dtype)) is not None and dtype.kind in kinds


def is_numeric_dtype(arr_or_dtype: Dtype) -> bool:
    return has_kind(arr_or_dtype, "biufc")


def is_any_real_numeric_dtype(arr_or_dtype: Dtype) -> bool:
    return has_kind(arr_or_dtype, "iuf")


def is_integer_dtype(arr_or_dtype: Dtype) -> bool:
    return has_kind(arr_or_dtype, "iu")


def is_signed_integer_dtype(arr_or_dtype: Dtype) -> bool:
    return has_kind(arr_or_dtype, "i")


def is_unsigned_integer_dtype(arr_or_dtype: Dtype) -> bool:
    return has_kind(arr_or_dtype, "u")


def is_float_dtype(arr_or_dtype: Dtype) -> bool:
    return has_kind(arr_or_dtype, "f")


def is_complex_dtype(arr_or_dtype: Dtype) -> bool:
    return has_kind(arr_or_dtype, "c")


def is_bool_dtype(arr_or_dtype: Dtype) -> bool:
    return has_kind(arr_or_dtype, "b")


def is_datetime64_any_dtype(arr_or_dtype: Dtype) -> bool:
    return has_kind(arr_or_dtype, "M")


def is_datetime64_dtype(arr_or_dtype: Dtype) -> bool:
    return has_kind(arr_or_dtype, "M") and not is_datetime64tz_dtype(arr_or_dtype)


def is_datetime64_ns_dtype(arr_or_dtype: Dtype) -> bool:
    return has_kind(arr_or_dtype, "M") and unit_of(dtype_in(arr_or_dtype)) == "ns"


def is_datetime64tz_dtype(arr_or_dtype: Dtype) -> bool:
    return isinstance(dtype_in(arr_or_dtype), DatetimeTZDtype)


def is_timedelta64_dtype(arr_or_dtype: Dtype) -> bool:
    return has_kind(arr_or_dtype, "m")


def is_timedelta64_ns_dtype(arr_or_dtype: Dtype) -> bool:
    return has_kind(arr_or_dtype, "m") and unit_of(dtype_in(arr_or_dtype)) == "ns"


def is_object_dtype(arr_or_dtype: Dtype) -> bool:
    return isinstance(dtype := dtype_in(arr_or_dtype), np.dtype) and dtype.kind == "O"


def is_categorical_dtype(arr_or_dtype: Dtype) -> bool:
    return isinstance(dtype_in(arr_or_dtype), CategoricalDtype)


def is_period_dtype(arr_or_dtype: Dtype) -> bool:
    return isinstance(dtype_in(arr_or_dtype), PeriodDtype)


def is_interval_dtype(arr_or_dtype: Dtype) -> bool:
    return isinstance(dtype_in(arr_or_dtype), IntervalDtype)


def is_extension_array_dtype(arr_or_dtype: Dtype) -> bool:
    return isinstance(dtype_in(arr_or_dtype), ExtensionDtype)


def is_dtype_equal(source: Any, target: Any) -> bool:
    return dtype_in(source) is not None and bool(dtype_in(source) == dtype_in(target))


def is_number(obj: Any) -> bool:
    return isinstance(obj, (numbers.Number, np.number))


def is_complex(obj: Any) -> bool:
    return isinstance(obj, (complex, np.complexfloating))


def is_array_like(obj: Any) -> bool:
    return is_list_like(obj) and hasattr(obj, "dtype")


def is_iterator(obj: Any) -> bool:
    return hasattr(obj, "__next__")


def is_named_tuple(obj: Any) -> bool:
    return isinstance(obj, tuple) and hasattr(obj, "_fields")


def is_file_like(obj: Any) -> bool:
    return (hasattr(obj, "read") or hasattr(obj, "write")) and hasattr(obj, "__iter__")


def is_re(obj: Any) -> bool:
    import re

    return isinstance(obj, re.Pattern)


def is_string_dtype(arr_or_dtype: Dtype) -> bool:
    if is_object_dtype(arr_or_dtype) and is_list_like(arr_or_dtype):
        return infer_dtype(arr_or_dtype, False) in ("string", "empty")
    return isinstance(dtype := dtype_in(arr_or_dtype), StringDtype) or (
        isinstance(dtype, np.dtype) and dtype.kind in "OSU"
    )
