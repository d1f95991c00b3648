"""Small questions about arguments, and how a class gets its methods from several files."""

from __future__ import annotations

import datetime
import numbers
import sys

import _frame_objects
import _numpy
import numpy as np

from pandas._missing import NA

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._types import Array, Dtype


class NoDefault:
    def __repr__(self) -> str:
        return "<no_default>"


NO_DEFAULT: Any = NoDefault()
NAN = float("nan")
# The ticks of a missing time, and the sort key of any missing value.
MISSING = -(2**63)
INT64, FLOAT64, BOOL, OBJECT = np.dtype("int64"), np.dtype("float64"), np.dtype("bool"), np.dtype("object")
SCALARS = (str, int, float, bytes, complex, type(None), np.generic)


def is_list_like(obj: Any, allow_sets: bool = True) -> bool:
    if isinstance(obj, (SCALARS, type)) or not hasattr(type(obj), "__iter__"):
        return False
    if isinstance(obj, np.ndarray):
        return obj.ndim > 0
    return allow_sets or not isinstance(obj, (set, frozenset))


def is_scalar(val: Any) -> bool:
    if isinstance(val, SCALARS) or val is NA or getattr(type(val), "_is_scalar", False):
        return True
    return isinstance(val, (datetime.date, datetime.time, datetime.timedelta, numbers.Number))


def is_integer(obj: Any) -> bool:
    return type(obj) is int or (isinstance(obj, (int, np.integer)) and not isinstance(obj, (bool, np.timedelta64)))


def is_float(obj: Any) -> bool:
    return isinstance(obj, (float, np.floating))


def is_bool(obj: Any) -> bool:
    return isinstance(obj, (bool, np.bool_))


def is_dict_like(obj: Any) -> bool:
    return hasattr(obj, "keys") and hasattr(obj, "__getitem__") and not isinstance(obj, type)


def is_hashable(obj: Any) -> bool:
    try:
        hash(obj)
    except TypeError:
        return False
    return True


def listed(value: Any) -> list[Any]:
    """One label or several, as a list. A tuple is one label."""
    return list(value) if is_list_like(value) and not isinstance(value, tuple) else [value]


def several(value: Any) -> list[Any]:
    """As `listed`, where a tuple is several."""
    return list(value) if is_list_like(value) else [value]


def same_label(left: Any, right: Any) -> bool:
    return left is right or (left is not NA and right is not NA and (left == right) is True)


def shared_name(left: Any, right: Any) -> Any:
    return left if same_label(left, right) else None


def lacking(what: str) -> NotImplementedError:
    return NotImplementedError(f"{what} is not in Heimdall's subset of pandas")


def check_choice(name: str, value: Any, *allowed: Any) -> None:
    if value not in allowed:
        raise ValueError(f"'{name}' must be one of {list(allowed)}, got {value!r}")


def check_numpy_keywords(method: str, keywords: dict[str, Any]) -> None:
    """NumPy's functions pass these on to a method of the same name."""
    for name, value in keywords.items():
        if name not in ("out", "dtype", "keepdims", "axis", "order"):
            raise TypeError(f"{method}() got an unexpected keyword argument '{name}'")
        if value and not (name == "axis" and value == -1):
            raise ValueError(f"the '{name}' parameter is not supported in the pandas implementation of {method}()")


def positions_of(values: Any) -> Array:
    return _numpy.asarray(values, INT64)


def filled(length: int, value: Any, dtype: Dtype = INT64) -> Array:
    values = _numpy.zeros((length,), dtype)
    if value is not False and not (type(value) is int and value == 0):
        values[...] = value
    return values


def any_flagged(flags: Any) -> bool:
    return _frame_objects.count_flagged(flags) > 0


def users_frame() -> tuple[Any, int]:
    """The nearest frame that is not pandas's own, and how far up it is."""
    frame, depth = sys._getframe(1), 1
    while frame.f_back is not None and frame.f_globals.get("__name__", "").partition(".")[0] == "pandas":
        frame, depth = frame.f_back, depth + 1
    return frame, depth


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    import warnings

    warnings.warn(message, category, stacklevel=users_frame()[1])


class LackingAttribute(NotImplementedError, AttributeError):
    """It is both, so that `hasattr` says no."""


def extension(members: type) -> type:
    """Moves the members of a class into its base."""
    base = members.__bases__[0]
    for name, member in vars(members).items():
        if hasattr(member, "__get__") and name not in ("__dict__", "__weakref__"):
            if hasattr(member, "__code__"):
                member.__qualname__ = f"{base.__name__}.{member.__name__}"
            setattr(base, name, member)
    return members
