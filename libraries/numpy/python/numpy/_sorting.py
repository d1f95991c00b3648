"""Sorting and searching. Every sort is stable, whatever `kind` is asked for."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import axis_of, integers_of
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes


def by_lanes(function: Any, a: ArrayLike, axis: Axes) -> Any:
    """Applies a function that works along the last axis."""
    a = np.ravel(a) if axis is None else _numpy.asarray(a)
    axis = axis_of(-1 if axis is None else axis, a.ndim)
    return function(a) if axis == a.ndim - 1 else function(a.swapaxes(axis, -1)).swapaxes(axis, -1)


def order_of(a: ArrayLike, fields: Any = None) -> Any:
    if a.dtype.names:
        first = [fields] if isinstance(fields, str) else list(fields or ())
        return lexsort([a[name] for name in reversed(first + [name for name in a.dtype.names if name not in first])])
    if fields is not None:
        raise ValueError("Cannot specify order when the array has no fields.")
    order = _numpy.argsort(a)
    if order is None:
        lanes = a.reshape(-1, a.shape[-1]).tolist() if a.size else []
        order = np.array([sorted(range(len(lane)), key=lane.__getitem__) for lane in lanes], int).reshape(a.shape)
    return order


def in_order(a: ArrayLike, only: Any = None, fields: Any = None) -> Any:
    result = _numpy.sort(a, only) if fields is None else None
    return np.take_along_axis(a, order_of(a, fields), -1) if result is None else result


@dispatched("a")
def sort(a: ArrayLike, axis: Axes = -1, kind: Any = None, order: Any = None, *, stable: Any = None) -> AnyArray:
    del kind, stable
    return by_lanes(lambda lanes: in_order(lanes, None, order), a, axis)


@dispatched("a")
def argsort(a: ArrayLike, axis: Axes = -1, kind: Any = None, order: Any = None, *, stable: Any = None) -> AnyArray:
    del kind, stable
    return by_lanes(lambda lanes: order_of(lanes, order), np.atleast_1d(a), axis)


@dispatched("a")
def sort_complex(a: ArrayLike) -> AnyArray:
    return sort(np.asarray(a, complex))


def checked_places(kth: Any, length: Any) -> Any:
    for place in integers_of(kth):
        if not -length <= place < length:
            raise ValueError(f"kth(={place}) out of bounds ({length})")
    return sorted(place % length for place in integers_of(kth))


@dispatched("a")
def partition(a: ArrayLike, kth: Any, axis: Axes = -1, kind: Any = None) -> AnyArray:
    del kind

    def split(lanes: ArrayLike) -> Any:
        places = checked_places(kth, lanes.shape[-1])
        # NumPy sorts short lanes wholly, and people come to expect it.
        return in_order(lanes, places if lanes.shape[-1] > 256 else None)

    return by_lanes(split, a, axis)


@dispatched("a")
def argpartition(a: ArrayLike, kth: Any, axis: Axes = -1, kind: Any = None) -> AnyArray:
    del kind
    order = argsort(a, axis)
    checked_places(kth, order.shape[axis or 0])
    return order


@dispatched("keys")
def lexsort(keys: Any, axis: Axes = -1) -> AnyArray:
    first, *others = map(_numpy.asarray, keys)
    order = argsort(first, axis)
    for key in others:
        if key.shape != first.shape:
            raise ValueError("all keys need to be the same shape")
        order = np.take_along_axis(order, argsort(np.take_along_axis(key, order, axis), axis), axis)
    return order


@dispatched("a", "v", "sorter")
def searchsorted(a: ArrayLike, v: ArrayLike, side: str = "left", sorter: Any = None) -> AnyArray:
    if side not in ("left", "right"):
        raise ValueError(f"search side must be 'left' or 'right' (got {side!r})")
    a, v = _numpy.asarray(a), _numpy.asarray(v)
    if a.ndim != 1:
        raise ValueError("object too deep for desired array")
    dtype = np.result_type(a, v)
    a, v = _numpy.asarray(a if sorter is None else a[sorter], dtype), _numpy.asarray(v, dtype)
    places = _numpy.search_sorted(a, v, side == "right")
    if places is None:
        import bisect

        find, items = getattr(bisect, f"bisect_{side}"), a.tolist()
        places = np.array([find(items, x) for x in v.ravel().tolist()], int).reshape(v.shape)
    return places if places.ndim else places[()]


@dispatched("x", "bins")
def digitize(x: ArrayLike, bins: Any, right: bool = False) -> AnyArray:
    bins, side = _numpy.asarray(bins), "left" if right else "right"
    if (bins[:-1] <= bins[1:]).all():
        return searchsorted(bins, x, side)
    if (bins[:-1] >= bins[1:]).all():
        return len(bins) - searchsorted(bins[::-1], x, side)
    raise ValueError("bins must be monotonically increasing or decreasing")
