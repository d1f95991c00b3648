"""Sums, extremes and moments. This module's `sum`, `max` and so on hide Python's."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import axes_of, axis_of, deliver, product, unwrapped, warn
from numpy._dtype import as_dtype

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, Axes, DTypeLike


ORDINARY = (np.ndarray, list, tuple, np.generic)


def has_own(a: ArrayLike, name: str) -> Any:
    """Whether it is an array of another kind, such as a masked one, with a method for the job."""
    return not isinstance(a, ORDINARY) and hasattr(a, name) and hasattr(a, "shape")


def sum(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    if type(a) is not np.ndarray:
        if has_own(a, "sum"):
            return a.sum(axis=axis, keepdims=keepdims)
        if hasattr(a, "gi_frame"):
            raise TypeError(
                "Calling np.sum(generator) is deprecated. Use np.sum(np.fromiter(generator)) or the python sum "
                "builtin instead."
            )
    return np.add.reduce(a, axis, dtype, out, keepdims, initial, where)


def prod(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    if has_own(a, "prod"):
        return a.prod(axis=axis, keepdims=keepdims)
    return np.multiply.reduce(a, axis, dtype, out, keepdims, initial, where)


def max(
    a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = False, initial: Any = None, where: Any = True
) -> Any:
    if has_own(a, "max"):
        return a.max(axis=axis, keepdims=keepdims)
    return np.maximum.reduce(a, axis, None, out, keepdims, initial, where)


def min(
    a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = False, initial: Any = None, where: Any = True
) -> Any:
    if has_own(a, "min"):
        return a.min(axis=axis, keepdims=keepdims)
    return np.minimum.reduce(a, axis, None, out, keepdims, initial, where)


def any(a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = False, *, where: Any = True) -> Any:
    if has_own(a, "any"):
        return a.any(axis=axis, keepdims=keepdims)
    return np.logical_or.reduce(a, axis, None, out, keepdims, None, where)


def all(a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = False, *, where: Any = True) -> Any:
    if has_own(a, "all"):
        return a.all(axis=axis, keepdims=keepdims)
    return np.logical_and.reduce(a, axis, None, out, keepdims, None, where)


def ptp(a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = False) -> Any:
    return deliver(max(a, axis, keepdims=keepdims) - min(a, axis, keepdims=keepdims), out)


def count_nonzero(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return sum(_numpy.asarray(a, as_dtype(bool)), axis, keepdims=keepdims)


def count_along(a: ArrayLike, axis: Axes, keepdims: bool, where: Any) -> Any:
    if where is not True:
        return sum(np.broadcast_to(where, a.shape), axis, keepdims=keepdims)
    return a.size if axis is None else product(a.shape[one] for one in axes_of(axis, a.ndim))


def divided(total: Any, count: Any) -> Any:
    """Keeps the type of the total, whatever that of the count."""
    if not hasattr(total, "dtype"):
        return total / np.int64(count)
    quotient = total / count
    return quotient if quotient.dtype is total.dtype else quotient.astype(total.dtype)


def mean(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    if has_own(a, "mean"):
        return a.mean(axis=axis, keepdims=keepdims)
    a = _numpy.asarray(a)
    count, is_half = count_along(a, axis, keepdims, where), dtype is None and a.dtype is as_dtype("f2")
    if not a.size and not np.all(count):
        warn("Mean of empty slice")
    if dtype is None:
        dtype = float if a.dtype.kind in "biu" else "f4" if is_half else None
    result = divided(np.add.reduce(a, axis, dtype, None, keepdims, None, where), count)
    return deliver(result.astype("f2") if is_half else result, out)


def var(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    ddof: Any = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: ArrayLike = None,
    correction: Any = None,
) -> Any:
    if has_own(a, "var"):
        return a.var(axis=axis, ddof=ddof, keepdims=keepdims)
    a, ddof = _numpy.asarray(a), ddof if correction is None else correction
    if dtype is None and a.dtype.kind in "biu":
        dtype = float
    freedom = count_along(a, axis, keepdims, where) - ddof
    if np.any(freedom <= 0) if where is not True else freedom <= 0:
        warn("Degrees of freedom <= 0 for slice")
        freedom = np.maximum(freedom, 0)
    if mean is None:
        mean = divided(sum(a, axis, dtype, keepdims=True, where=where), count_along(a, axis, True, where))
    gaps = a - mean
    squares = (gaps * gaps.conj()).real if a.dtype.kind == "c" else gaps * gaps
    return deliver(divided(sum(squares, axis, dtype, keepdims=keepdims, where=where), freedom), out)


def std(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    ddof: int = 0,
    keepdims: bool = False,
    **options: Any,
) -> Any:
    return deliver(np.sqrt(var(a, axis, dtype, None, ddof, keepdims, **options)), out)


def place_of_extreme(a: ArrayLike, axis: Axes, keepdims: bool, name: str) -> Any:
    if has_own(a, name):
        return getattr(a, name)(axis=axis)
    a = _numpy.asarray(a)
    lanes = a.ravel() if axis is None else np.moveaxis(a, axis_of(axis, a.ndim), -1)
    if not lanes.shape[-1]:
        raise ValueError(f"attempt to get {name} of an empty sequence")
    places = _numpy.arg_extreme(lanes, name == "argmax")
    if places is None:
        best = np.sort(lanes)[..., -1 if name == "argmax" else 0, None]
        places = _numpy.arg_extreme(lanes == best, True)
    if keepdims:
        return places.reshape((1,) * a.ndim) if axis is None else np.expand_dims(places, axis)
    return unwrapped(places)


def argmax(a: ArrayLike, axis: Axes = None, out: Any = None, *, keepdims: bool = False) -> Any:
    return deliver(place_of_extreme(a, axis, keepdims, "argmax"), out)


def argmin(a: ArrayLike, axis: Axes = None, out: Any = None, *, keepdims: bool = False) -> Any:
    return deliver(place_of_extreme(a, axis, keepdims, "argmin"), out)


def cumsum(a: ArrayLike, axis: Axes = None, dtype: DTypeLike = None, out: Any = None) -> Any:
    if has_own(a, "cumsum"):
        return a.cumsum(axis=axis)
    return np.add.accumulate(np.ravel(a) if axis is None else a, axis or 0, dtype, out)


def cumprod(a: ArrayLike, axis: Axes = None, dtype: DTypeLike = None, out: Any = None) -> Any:
    return np.multiply.accumulate(np.ravel(a) if axis is None else a, axis or 0, dtype, out)


def running(operation: Any, x: ArrayLike, axis: Axes, dtype: DTypeLike, include_initial: Any) -> Any:
    x = np.atleast_1d(x)
    if axis is None and x.ndim > 1:
        raise ValueError("For arrays which have more than one dimension ``axis`` argument is required.")
    totals = operation.accumulate(x, axis or 0, dtype)
    return np.insert(totals, 0, operation.identity, axis) if include_initial else totals


def cumulative_sum(x: ArrayLike, *, axis: Axes = None, dtype: DTypeLike = None, include_initial: bool = False) -> Any:
    return running(np.add, x, axis, dtype, include_initial)


def cumulative_prod(x: ArrayLike, *, axis: Axes = None, dtype: DTypeLike = None, include_initial: bool = False) -> Any:
    return running(np.multiply, x, axis, dtype, include_initial)
