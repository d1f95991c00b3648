"""What the native half calls for whatever is not plain numbers."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._scalars import void

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, DTypeLike


record = void


def unpack(value: Any) -> Any:
    """A list or an array of what the object holds, or `None` if it is one element."""
    if isinstance(value, void):
        return value._array
    if isinstance(value, range) and max(abs(value.start), abs(value.stop)) < 2**62 and value:
        return _numpy.count_up(len(value)) * value.step + value.start
    cls = type(value)
    if hasattr(cls, "__array__"):
        return value.__array__()
    if isinstance(value, (bytearray, memoryview)) or cls.__module__ == "array":
        view = memoryview(value)
        return np.frombuffer(view.tobytes(), view.format).reshape(view.shape).copy()
    is_sequence = hasattr(cls, "__len__") and hasattr(cls, "__getitem__") and not hasattr(cls, "keys")
    return list(value) if is_sequence else None


def apply(name: str, operands: Any) -> Any:
    from numpy import _fallback

    return _fallback.apply(name, operands)


def override_operator(name: str, operands: Any, in_place: bool) -> list[Any]:
    from numpy import _overrides

    return _overrides.override_operator(name, operands, in_place)


def report(operation: str, divide: Any, overflow: Any, invalid: Any) -> None:
    from numpy import _errstate

    _errstate.report(operation, divide, overflow, invalid)


def store(name: str, result: Any, out: Any, casting: str = "same_kind") -> Any:
    """Puts the result of an operation into an array that was there before."""
    result = _numpy.asarray(result)
    if not isinstance(out, np.ndarray):
        raise TypeError("return arrays must be of ArrayType")
    if not out._writable:
        raise ValueError("output array is read-only")
    if not np.can_cast(result.dtype, out.dtype, casting):
        raise np.exceptions.UFuncTypeError(
            f"Cannot cast ufunc '{name}' output from {result.dtype!r} to {out.dtype!r} with casting rule '{casting}'"
        )
    if (shape := np.broadcast_shapes(result.shape, out.shape)) != out.shape:
        ours, theirs = (str(one).replace(" ", "") for one in (out.shape, shape))
        raise ValueError(
            f"non-broadcastable output operand with shape {ours} doesn't match the broadcast shape {theirs}"
        )
    _numpy.asarray(out)[...] = result
    return out


def cast(a: ArrayLike, dtype: DTypeLike) -> Any:
    from numpy import _records, _times

    return (_records if "V" in (a.dtype.kind, dtype.kind) else _times).cast(a, dtype)


def fields(a: ArrayLike, key: Any) -> Any:
    from numpy import _records

    return _records.fields(a, key)


def adopt(a: ArrayLike, source: Any, cls: Any = None) -> np.ndarray:
    """A view of `a` in the class of the array that it came from, or in `cls`."""
    view: np.ndarray = a._as_class(cls or type(source))
    if finalize := getattr(type(view), "__array_finalize__", None):
        finalize(view, source)
    return view


def index_scalar(scalar: Any, key: Any) -> Any:
    try:
        return _numpy.asarray(scalar)[key]
    except IndexError:
        raise IndexError("invalid index to scalar variable.") from None


def fail_linalg(message: str) -> Any:
    raise np.linalg.LinAlgError(message)
