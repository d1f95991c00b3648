"""`NA` and `NaT`."""

from __future__ import annotations

import _frame_objects
import numpy as np

import pandas as pd

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn, Self


BINARY = ("add", "sub", "mul", "truediv", "floordiv", "mod")
COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")


class NAType:
    __module__ = "pandas.api.typing"
    __array_priority__ = 1000

    def __repr__(self) -> str:
        return "<NA>"

    def __format__(self, spec: str) -> str:
        return format("<NA>", spec) if not spec or spec[-1] not in "dfeg%" else "<NA>"

    def __bool__(self) -> bool:
        raise TypeError("boolean value of NA is ambiguous")

    def __hash__(self) -> int:
        return 2**61 - 2

    def __reduce__(self) -> str:
        return "NA"

    def _unary(self) -> Self:
        return self

    def _binary(self, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            return _frame_objects.objects([self] * other.size).reshape(other.shape)
        return NotImplemented if hasattr(other, "__len__") and not isinstance(other, (str, bytes)) else self

    def __pow__(self, other: Any) -> Any:
        return type(other)(1) if isinstance(other, (int, float)) and other == 0 else self._binary(other)

    def __rpow__(self, other: Any) -> Any:
        return other if isinstance(other, (int, float)) and other == 1 else self._binary(other)

    def __and__(self, other: Any) -> Any:
        return False if other is False else self._binary(other)

    def __or__(self, other: Any) -> Any:
        return True if other is True else self._binary(other)

    def __array_ufunc__(self, ufunc: Any, _method: Any, *inputs: Any) -> Any:
        arrays = [one for one in inputs if isinstance(one, np.ndarray)]
        return self._binary(arrays[0]) if arrays else self if ufunc.nout == 1 else (self,) * ufunc.nout

    __neg__ = __pos__ = __abs__ = __invert__ = _unary
    __rand__, __ror__ = __and__, __or__


for _name in (*BINARY, *COMPARISONS, "xor", "rxor", *(f"r{name}" for name in BINARY)):
    setattr(NAType, f"__{_name}__", NAType._binary)
NA: Any = NAType()


class NaTType:
    __module__ = "pandas.api.typing"
    __array_priority__ = 100
    _is_scalar = True
    value = -(2**63)
    tz = tzinfo = None

    def __repr__(self) -> str:
        return "NaT"

    def __hash__(self) -> int:
        return self.value

    def __reduce__(self) -> str:
        return "NaT"

    def __eq__(self, other: Any) -> Any:
        return NotImplemented if hasattr(other, "__array__") else False

    def __ne__(self, other: Any) -> Any:
        return NotImplemented if hasattr(other, "__array__") else True

    def __neg__(self) -> Self:
        return self

    def _binary(self, other: Any) -> Any:
        return NotImplemented if hasattr(other, "__len__") else self

    def __truediv__(self, other: Any) -> Any:
        return float("nan") if hasattr(other, "total_seconds") else self._binary(other)

    def isoformat(self) -> str:
        return "NaT"

    def to_datetime64(self) -> Any:
        return np.datetime64("NaT", "ns")

    def __getattr__(self, name: str) -> Any:
        if name in (
            "year",
            "month",
            "day",
            "hour",
            "minute",
            "second",
            "microsecond",
            "nanosecond",
            "quarter",
            "week",
            "days",
            "seconds",
            "dayofweek",
            "day_of_week",
            "dayofyear",
            "day_of_year",
            "days_in_month",
        ):
            return float("nan")
        if name in ("total_seconds", "weekday", "isoweekday", "day_name", "month_name"):
            return lambda: float("nan")
        if name in (
            "round",
            "floor",
            "ceil",
            "normalize",
            "replace",
            "tz_localize",
            "tz_convert",
            "to_pydatetime",
            "as_unit",
        ):
            return lambda *_args, **_options: self
        if name in ("strftime", "date", "time", "timestamp", "toordinal", "isocalendar"):

            def refuse(*_args: Any) -> NoReturn:
                raise ValueError(f"NaTType does not support {name}")

            return refuse
        raise AttributeError(f"'NaTType' object has no attribute '{name}'")

    __lt__ = __le__ = __gt__ = __ge__ = __eq__
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _binary
    __floordiv__ = __rtruediv__ = __truediv__
    to_numpy = to_datetime64


NaT: Any = NaTType()


def isna(obj: Any) -> Any:
    if isinstance(obj, (str, int, float, tuple, type)):
        return _frame_objects.is_na(obj)
    if hasattr(type(obj), "isna"):
        return obj.isna()
    if isinstance(obj, list):
        obj = np.array(obj, object)
    if isinstance(obj, np.ndarray):
        return pd._late.as_column(obj.ravel()).isna().reshape(obj.shape)
    return _frame_objects.is_na(obj)


def notna(obj: Any) -> Any:
    found = isna(obj)
    return not found if isinstance(found, bool) else ~found


isnull, notnull = isna, notna
