"""Picking and placing elements by condition or by position."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import along, axis_of, deliver, product, shape_of, unwrapped
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, Shape


ABSENT = object()


@dispatched("condition", "x", "y")
def where(condition: ArrayLike, x: ArrayLike = ABSENT, y: ArrayLike = ABSENT) -> AnyArray:
    if x is ABSENT and y is ABSENT:
        return nonzero(condition)
    if x is ABSENT or y is ABSENT:
        raise ValueError("either both or neither of x and y should be given")
    x, y = (side if type(side) in (int, float, complex) else _numpy.asarray(side) for side in (x, y))
    return _numpy.choose(condition, x, y, np.result_type(x, y))


@dispatched("a")
def flatnonzero(a: ArrayLike) -> AnyArray:
    return _numpy.flat_nonzero(a)


@dispatched("a")
def nonzero(a: ArrayLike) -> tuple[np.ndarray, ...]:
    a = _numpy.asarray(a)
    if not a.ndim:
        raise ValueError("Calling nonzero on 0d arrays is not allowed. Use np.atleast_1d(scalar).nonzero() instead.")
    return unravelled(_numpy.flat_nonzero(a), a.shape)


@dispatched("a")
def argwhere(a: ArrayLike) -> AnyArray:
    return np.stack(nonzero(a), 1)


def unravelled(places: Any, shape: Shape) -> tuple[AnyArray, ...]:
    parts = []
    for length in shape[:0:-1]:
        places, part = divmod(places, max(length, 1))
        parts.append(part)
    return (places, *parts[::-1])


@dispatched("indices")
def unravel_index(indices: ArrayLike, shape: Shape, order: str = "C") -> tuple[AnyArray, ...]:
    places, shape = _numpy.asarray(indices), shape_of(shape)
    if places.dtype.kind not in "iu":
        raise TypeError("only int indices permitted")
    if (outside := places[(places < 0) | (places >= product(shape))]).size:
        raise ValueError(f"index {outside[0]} is out of bounds for array with size {product(shape)}")
    step = -1 if order == "F" else 1
    return unravelled(unwrapped(places), shape[::step])[::step]


def confined(indices: ArrayLike, length: Any, mode: str) -> Any:
    if mode not in ("raise", "wrap", "clip"):
        raise ValueError(f"clipmode must be one of 'clip', 'raise', or 'wrap' (got {mode!r})")
    places = _numpy.asarray(indices)
    if places.dtype.kind == "b" or not places.size:
        places = places.astype(int)
    return places % length if mode == "wrap" else places.clip(0, length - 1) if mode == "clip" else places


@dispatched("*multi_index")
def ravel_multi_index(multi_index: Any, dims: Any, mode: str = "raise", order: str = "C") -> AnyArray:
    total = 0
    for indices, length in list(zip(multi_index, dims, strict=True))[:: -1 if order == "F" else 1]:
        places = confined(indices, length, mode)
        if np.any((places < 0) | (places >= length)):
            raise ValueError("invalid entry in coordinates array")
        total = total * length + places
    return total


@dispatched("a", "out")
def take(a: ArrayLike, indices: ArrayLike, axis: Axes = None, out: Any = None, mode: str = "raise") -> AnyArray:
    a = np.ravel(a) if axis is None else _numpy.asarray(a)
    axis = axis_of(axis or 0, a.ndim)
    return deliver(a[along(axis, confined(indices, a.shape[axis], mode))], out)


def key_along(a: ArrayLike, indices: ArrayLike, axis: Axes) -> Any:
    if indices.ndim != a.ndim:
        raise ValueError("`indices` and `arr` must have the same number of dimensions")
    key = list(np.indices((*a.shape[:axis], 1, *a.shape[axis + 1 :]), sparse=True))
    key[axis] = indices
    return tuple(key)


@dispatched("arr", "indices")
def take_along_axis(arr: ArrayLike, indices: ArrayLike, axis: Axes = -1) -> AnyArray:
    if axis is None or arr.ndim == indices.ndim == 1:
        return arr.ravel()[indices]
    return arr[key_along(arr, indices, axis_of(axis, arr.ndim))]


@dispatched("arr", "indices", "values")
def put_along_axis(arr: ArrayLike, indices: ArrayLike, values: ArrayLike, axis: Axes) -> None:
    if axis is None:
        put(arr, indices, values)
    else:
        arr[key_along(arr, indices, axis_of(axis, arr.ndim))] = values


@dispatched("a", "ind", "v")
def put(a: ArrayLike, ind: Any, v: ArrayLike, mode: str = "raise") -> None:
    places = np.ravel(confined(ind, a.size, mode))
    flat = a.ravel()
    flat[places] = np.resize(np.asarray(v, a.dtype), places.size)
    if not flat._shares(a):
        a[...] = flat.reshape(a.shape)


@dispatched("a", "mask", "values")
def putmask(a: ArrayLike, mask: ArrayLike, values: ArrayLike) -> None:
    copyto(a, np.resize(np.asarray(values, a.dtype), a.shape), where=np.reshape(mask, a.shape))


@dispatched("arr", "mask", "vals")
def place(arr: ArrayLike, mask: ArrayLike, vals: ArrayLike) -> None:
    put(arr, flatnonzero(mask), vals)


@dispatched("dst", "src", "where")
def copyto(dst: Any, src: Any, casting: str = "same_kind", where: Any = True) -> None:
    if not np.can_cast(np.result_type(src, dst) if np.isscalar(src) else np.asarray(src).dtype, dst.dtype, casting):
        types = f"from {np.asarray(src).dtype!r} to {dst.dtype!r}"
        raise TypeError(f"Cannot cast array data {types} according to the rule '{casting}'")
    dst[...] = src if where is True else _numpy.choose(where, src, dst, dst.dtype)


@dispatched("condition", "a")
def compress(condition: ArrayLike, a: ArrayLike, axis: Axes = None) -> AnyArray:
    return take(a, flatnonzero(condition), axis)


@dispatched("condition", "arr")
def extract(condition: ArrayLike, arr: ArrayLike) -> AnyArray:
    return compress(condition, arr)


@dispatched("a", "*choices", "out")
def choose(a: ArrayLike, choices: ArrayLike, out: Any = None, mode: str = "raise") -> AnyArray:
    places, *options = np.broadcast_arrays(confined(a, len(choices), mode), *choices)
    if np.any((places < 0) | (places >= len(options))):
        raise ValueError("invalid entry in choice array")
    return deliver(take_along_axis(np.array(options), places[None], 0)[0], out)


@dispatched("*condlist", "*choicelist")
def select(condlist: Any, choicelist: Any, default: int = 0) -> AnyArray:
    if len(condlist) != len(choicelist):
        raise ValueError("list of cases must be same length as list of conditions")
    choices = [one if type(one) in (int, float, complex) else _numpy.asarray(one) for one in (*choicelist, default)]
    try:
        dtype = np.result_type(*choices)
    except TypeError as error:
        raise TypeError(f"Choicelist and default value do not have a common dtype: {error}") from None
    result = np.asarray(choices.pop(), dtype)
    for number, (condition, choice) in reversed(list(enumerate(zip(condlist, choices, strict=True)))):
        if _numpy.asarray(condition).dtype.kind != "b":
            raise TypeError(f"invalid entry {number} in condlist: should be boolean ndarray")
        result = _numpy.choose(condition, choice, result, dtype)
    return result


@dispatched("x", "*condlist")
def piecewise(x: ArrayLike, condlist: Any, funclist: Any, *args: Any, **kwargs: Any) -> AnyArray:
    x = _numpy.asarray(x)
    conditions = list(np.asarray(condlist, bool).reshape(-1, *x.shape))
    if len(funclist) == len(conditions) + 1:
        conditions.append(~np.any(conditions, 0))
    result = np.zeros_like(x)
    for condition, piece in zip(conditions, funclist, strict=True):
        if condition.any():
            mask = np.reshape(condition, x.shape or 1)
            np.atleast_1d(result)[mask] = piece(np.atleast_1d(x)[mask], *args, **kwargs) if callable(piece) else piece
    return result
