"""Sums, extremes and moments. This module's `sum`, `max` and so on hide Python's."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import axes_of, axis_of, deliver, product, unwrapped, warn
from numpy._dispatch import dispatched
from numpy._dtype import as_dtype

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, DTypeLike


@dispatched("a", "out")
def sum(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> AnyArray:
    if type(a) is not np.ndarray and hasattr(a, "gi_frame"):
        raise TypeError(
            "Calling np.sum(generator) is deprecated. Use np.sum(np.fromiter(generator)) or the python sum "
            "builtin instead."
        )
    return np.add.reduce(a, axis, dtype, out, keepdims, initial, where)


@dispatched("a", "out")
def prod(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> AnyArray:
    return np.multiply.reduce(a, axis, dtype, out, keepdims, initial, where)


@dispatched("a", "out")
def max(
    a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = False, initial: Any = None, where: Any = True
) -> AnyArray:
    return np.maximum.reduce(a, axis, None, out, keepdims, initial, where)


@dispatched("a", "out")
def min(
    a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = False, initial: Any = None, where: Any = True
) -> AnyArray:
    return np.minimum.reduce(a, axis, None, out, keepdims, initial, where)


@dispatched("a", "out", "where")
def any(a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = False, *, where: Any = True) -> AnyArray:
    return np.logical_or.reduce(a, axis, None, out, keepdims, None, where)


@dispatched("a", "out", "where")
def all(a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = False, *, where: Any = True) -> AnyArray:
    return np.logical_and.reduce(a, axis, None, out, keepdims, None, where)


@dispatched("a", "out")
def ptp(a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = False) -> AnyArray:
    return deliver(max(a, axis, keepdims=keepdims) - min(a, axis, keepdims=keepdims), out)


@dispatched("a")
def count_nonzero(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> AnyArray:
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


@dispatched("a", "out", "where")
def mean(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> AnyArray:
    a = _numpy.asarray(a)
    count, is_half = count_along(a, axis, keepdims, where), dtype is None and a.dtype is as_dtype("f2")
    if not a.size and not np.all(count):
        warn("Mean of empty slice")
    if dtype is None:
        dtype = float if a.dtype.kind in "biu" else "f4" if is_half else None
    result = divided(np.add.reduce(a, axis, dtype, None, keepdims, None, where), count)
    return deliver(result.astype("f2") if is_half else result, out)


@dispatched("a", "out", "where", "mean")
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
) -> AnyArray:
    a, ddof = _numpy.asarray(a), ddof if correction is None else correction
    if dtype is None and a.dtype.kind in "biu":
        dtype = float
    freedom = count_along(a, axis, keepdims, where) - ddof
    if np.any(freedom <= 0) if where is not True else freedom <= 0:
        warn("Degrees of freedom <= 0 for slice")
        freedom = np.maximum(freedom, 0)
    if mean is None:
        mean = divided(np.add.reduce(a, axis, dtype, None, True, None, where), count_along(a, axis, True, where))
    gaps = a - mean
    squares = (gaps * gaps.conj()).real if a.dtype.kind == "c" else gaps * gaps
    return deliver(divided(np.add.reduce(squares, axis, dtype, None, keepdims, None, where), freedom), out)


@dispatched("a", "out", "where", "mean")
def std(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    ddof: int = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: ArrayLike = None,
    correction: Any = None,
) -> AnyArray:
    squared = var(_numpy.asarray(a), axis, dtype, None, ddof, keepdims, where=where, mean=mean, correction=correction)
    return deliver(np.sqrt(squared), out)


def place_of_extreme(a: ArrayLike, axis: Axes, keepdims: bool, name: str) -> Any:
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


@dispatched("a", "out")
def argmax(a: ArrayLike, axis: Axes = None, out: Any = None, *, keepdims: bool = False) -> AnyArray:
    return deliver(place_of_extreme(a, axis, keepdims, "argmax"), out)


@dispatched("a", "out")
def argmin(a: ArrayLike, axis: Axes = None, out: Any = None, *, keepdims: bool = False) -> AnyArray:
    return deliver(place_of_extreme(a, axis, keepdims, "argmin"), out)


@dispatched("a", "out")
def cumsum(a: ArrayLike, axis: Axes = None, dtype: DTypeLike = None, out: Any = None) -> AnyArray:
    return np.add.accumulate(np.ravel(a) if axis is None else a, axis or 0, dtype, out)


@dispatched("a", "out")
def cumprod(a: ArrayLike, axis: Axes = None, dtype: DTypeLike = None, out: Any = None) -> AnyArray:
    return np.multiply.accumulate(np.ravel(a) if axis is None else a, axis or 0, dtype, out)


def running(operation: Any, x: ArrayLike, axis: Axes, dtype: DTypeLike, include_initial: Any) -> Any:
    x = np.atleast_1d(x)
    if axis is None and x.ndim > 1:
        raise ValueError("For arrays which have more than one dimension ``axis`` argument is required.")
    totals = operation.accumulate(x, axis or 0, dtype)
    return np.insert(totals, 0, operation.identity, axis) if include_initial else totals


@dispatched("x")
def cumulative_sum(
    x: ArrayLike, *, axis: Axes = None, dtype: DTypeLike = None, include_initial: bool = False
) -> AnyArray:
    return running(np.add, x, axis, dtype, include_initial)


@dispatched("x")
def cumulative_prod(
    x: ArrayLike, *, axis: Axes = None, dtype: DTypeLike = None, include_initial: bool = False
) -> AnyArray:
    return running(np.multiply, x, axis, dtype, include_initial)
