"""Reductions that pass over NaN."""

from __future__ import annotations

import numpy as np
from numpy._arguments import deliver, unwrapped, warn
from numpy._dispatch import dispatched
from numpy._quantiles import as_lanes, shares_of
from numpy._reductions import divided

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, DTypeLike


def replaced(a: ArrayLike, value: Any) -> Any:
    a = np.asarray(a)
    return np.where(a != a, value, a) if a.dtype.kind in "fcO" else a


@dispatched("a", "out")
def nansum(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> AnyArray:
    return np.sum(replaced(a, 0), axis, dtype, out, keepdims, initial, where)


@dispatched("a", "out")
def nancumsum(a: ArrayLike, axis: Axes = None, dtype: DTypeLike = None, out: Any = None) -> AnyArray:
    return np.cumsum(replaced(a, 0), axis, dtype, out)


@dispatched("a", "out")
def nanprod(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> AnyArray:
    return np.prod(replaced(a, 1), axis, dtype, out, keepdims, initial, where)


@dispatched("a", "out")
def nancumprod(a: ArrayLike, axis: Axes = None, dtype: DTypeLike = None, out: Any = None) -> AnyArray:
    return np.cumprod(replaced(a, 1), axis, dtype, out)


def extreme(operations: Any, a: ArrayLike, axis: Axes, out: Any, keepdims: bool, *options: Any) -> Any:
    a = np.asarray(a)
    result = operations[a.dtype.kind in "biu" or not a.size].reduce(a, axis, None, out, keepdims, *options)
    if np.any(result != result):
        warn("All-NaN slice encountered")
    return result


@dispatched("a", "out")
def nanmax(
    a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = False, initial: Any = None, where: Any = True
) -> AnyArray:
    return extreme((np.fmax, np.maximum), a, axis, out, keepdims, initial, where)


@dispatched("a", "out")
def nanmin(
    a: ArrayLike, axis: Axes = None, out: Any = None, keepdims: bool = False, initial: Any = None, where: Any = True
) -> AnyArray:
    return extreme((np.fmin, np.minimum), a, axis, out, keepdims, initial, where)


def comparable(a: ArrayLike, axis: Axes, value: Any) -> Any:
    if np.size(a) and np.isnan(a).all(axis).any():
        raise ValueError("All-NaN slice encountered")
    return replaced(a, value)


@dispatched("a")
def nanargmax(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> AnyArray:
    return comparable(a, axis, -np.inf).argmax(axis, keepdims=keepdims)


@dispatched("a")
def nanargmin(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> AnyArray:
    return comparable(a, axis, np.inf).argmin(axis, keepdims=keepdims)


def average_where(a: ArrayLike, present: Any, axis: Axes, dtype: DTypeLike, keepdims: bool, ddof: int = 0) -> Any:
    count = np.sum(present, axis, keepdims=keepdims) - ddof
    total = np.sum(a, axis, dtype or (float if a.dtype.kind in "biu" else None), keepdims=keepdims, where=present)
    with np.errstate(invalid="ignore"):
        return divided(total, np.where(count > 0, count, np.nan)[()]), bool(np.any(count <= 0))


@dispatched("a", "out")
def nanmean(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> AnyArray:
    a = np.asarray(a)
    result, has_gap = average_where(a, (a == a) & where, axis, dtype, keepdims)
    if has_gap:
        warn("Mean of empty slice")
    return deliver(result, out)


@dispatched("a", "out")
def nanvar(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    ddof: int = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> AnyArray:
    a = np.asarray(a)
    present = (a == a) & where
    gaps = a - average_where(a, present, axis, dtype, True)[0]
    result, has_gap = average_where((gaps * gaps.conj()).real, present, axis, dtype, keepdims, ddof)
    if has_gap:
        warn("Degrees of freedom <= 0 for slice.")
    return deliver(result, out)


@dispatched("a", "out")
def nanstd(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: Any = None,
    ddof: int = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> AnyArray:
    return deliver(np.sqrt(nanvar(a, axis, dtype, None, ddof, keepdims, where=where)), out)


def by_count(function: Any, a: ArrayLike, axis: Axes, keepdims: bool, leading: Any) -> Any:
    """Applies a reduction to the lanes without their NaNs, taking those of one length together."""
    a = np.asarray(a)
    lanes, shape = as_lanes(a, axis, keepdims)
    results = np.full((*leading, np.prod(shape, dtype=int)), np.nan, a.dtype if a.dtype.kind in "fc" else float)
    rows = np.sort(lanes.reshape(results.shape[-1], lanes.shape[-1]))
    counts = (rows == rows).sum(1)
    for count in np.unique(counts):
        if count:
            results[..., counts == count] = function(rows[counts == count, :count])
        else:
            warn("All-NaN slice encountered")
    return unwrapped(results.reshape([*leading, *shape]))


@dispatched("a", "out")
def nanmedian(
    a: ArrayLike, axis: Axes = None, out: Any = None, overwrite_input: bool = False, keepdims: bool = False
) -> AnyArray:
    del overwrite_input
    return deliver(by_count(lambda rows: np.median(rows, 1), a, axis, keepdims, ()), out)


@dispatched("a", "q", "out")
def nanquantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
) -> AnyArray:
    del overwrite_input
    return deliver(by_count(lambda rows: np.quantile(rows, q, 1, method=method), a, axis, keepdims, np.shape(q)), out)


@dispatched("a", "q", "out")
def nanpercentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
) -> AnyArray:
    return nanquantile(a, shares_of(q), axis, out, overwrite_input, method, keepdims)
