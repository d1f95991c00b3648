"""Joining, splitting and repeating arrays."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import along, axes_of, axis_of, deliver, integers_of, is_sequence, product, shape_of
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, DTypeLike, Shape


def listed(arrays: Any) -> Any:
    if not hasattr(arrays, "__getitem__"):
        raise TypeError('arrays to stack must be passed as a "sequence" type such as list or tuple.')
    return [_numpy.asarray(a) for a in arrays]


def check_joinable(arrays: Any, axis: Axes) -> None:
    first = arrays[0].shape
    for number, a in enumerate(arrays):
        shape = a.shape
        if len(shape) != len(first):
            raise ValueError(
                "all the input arrays must have same number of dimensions, but the array at index 0 has "
                f"{len(first)} dimension(s) and the array at index {number} has {len(shape)} dimension(s)"
            )
        for other, length in enumerate(shape):
            if other != axis and length != first[other]:
                raise ValueError(
                    "all the input array dimensions except for the concatenation axis must match exactly, but along "
                    f"dimension {other}, the array at index 0 has size {first[other]} and the array at index {number} "
                    f"has size {length}"
                )


@dispatched("*arrays", "out")
def concatenate(arrays: Any, axis: Axes = 0, out: Any = None, *, dtype: DTypeLike = None) -> AnyArray:
    arrays = listed(arrays)
    if axis is None:
        arrays, axis = [a.ravel() for a in arrays], 0
    if not arrays:
        raise ValueError("need at least one array to concatenate")
    if not arrays[0].ndim:
        raise ValueError("zero-dimensional arrays cannot be concatenated")
    axis, shape = axis_of(axis, arrays[0].ndim), list(arrays[0].shape)
    check_joinable(arrays, axis)
    shape[axis] = sum(a.shape[axis] for a in arrays)
    joined, start = np.zeros(shape, np.result_type(*arrays) if dtype is None else dtype), 0
    for a in arrays:
        stop = start + a.shape[axis]
        joined[along(axis, slice(start, stop))] = a
        start = stop
    return deliver(joined, out)


@dispatched("*arrays", "out")
def stack(arrays: Any, axis: Axes = 0, out: Any = None, *, dtype: DTypeLike = None) -> AnyArray:
    arrays = listed(arrays)
    if not arrays:
        raise ValueError("need at least one array to stack")
    if len({a.shape for a in arrays}) > 1:
        raise ValueError("all input arrays must have the same shape")
    stacked = np.asarray(arrays, dtype)
    return deliver(np.moveaxis(stacked, 0, axis).copy() if axis else stacked, out)


@dispatched("*tup")
def vstack(tup: Any, *, dtype: DTypeLike = None) -> AnyArray:
    return concatenate([np.atleast_2d(a) for a in listed(tup)], dtype=dtype)


@dispatched("*tup")
def hstack(tup: Any, *, dtype: DTypeLike = None) -> AnyArray:
    arrays = [np.atleast_1d(a) for a in listed(tup)]
    return concatenate(arrays, 1 if arrays and arrays[0].ndim > 1 else 0, dtype=dtype)


@dispatched("*tup")
def dstack(tup: Any) -> AnyArray:
    return concatenate([np.atleast_3d(a) for a in listed(tup)], 2)


@dispatched("*tup")
def column_stack(tup: Any) -> AnyArray:
    return concatenate([a.reshape(a.size, 1) if a.ndim < 2 else a for a in listed(tup)], 1)


@dispatched("**arrays")
def block(arrays: Any) -> AnyArray:
    def depth(part: Any) -> Any:
        return 1 + depth(part[0]) if isinstance(part, list) else 0

    def dimensions(part: Any) -> Any:
        return max(map(dimensions, part)) if isinstance(part, list) else np.ndim(part)

    def build(part: Any) -> Any:
        return (
            concatenate(list(map(build, part)), -depth(part)) if isinstance(part, list) else np.array(part, ndmin=ndim)
        )

    ndim = max(depth(arrays), dimensions(arrays))
    return build(arrays)


@dispatched("arr", "values")
def append(arr: ArrayLike, values: ArrayLike, axis: Axes = None) -> AnyArray:
    return concatenate((arr, values), axis)


def flattened_unless(a: ArrayLike, axis: Axes) -> Any:
    a = _numpy.asarray(a)
    return (a.ravel(), 0) if axis is None else (a, axis_of(axis, a.ndim))


@dispatched("arr", "obj", "values")
def insert(arr: ArrayLike, obj: Any, values: ArrayLike, axis: Axes = None) -> AnyArray:
    a, axis = flattened_unless(arr, axis)
    length = a.shape[axis]
    places = np.arange(length)[obj] if isinstance(obj, slice) else np.asarray(obj, int)
    if (outside := places[(places < -length) | (places > length)]).size:
        raise IndexError(f"index {outside[0]} is out of bounds for axis {axis} with size {length}")
    values = np.array(values, a.dtype, ndmin=a.ndim)
    if not places.ndim:
        values = np.moveaxis(values, 0, axis)
    if places.size == 1:
        places = places.ravel().repeat(values.shape[axis])
    places = np.where(places < 0, places + length, places)
    places[places.argsort()] += np.arange(places.size)
    result = np.zeros((*a.shape[:axis], length + places.size, *a.shape[axis + 1 :]), a.dtype)
    is_old = np.ones(length + places.size, bool)
    is_old[places] = False
    result[along(axis, places)], result[along(axis, is_old)] = values, a
    return result


@dispatched("arr", "obj")
def delete(arr: ArrayLike, obj: Any, axis: Axes = None) -> AnyArray:
    a, axis = flattened_unless(arr, axis)
    kept = np.ones(a.shape[axis], bool)
    kept[np.asarray(obj) if isinstance(obj, tuple) else obj] = False
    return a[along(axis, kept)]


@dispatched("ary", "indices_or_sections")
def array_split(ary: ArrayLike, indices_or_sections: Any, axis: Axes = 0) -> list[np.ndarray]:
    a, axis = flattened_unless(ary, axis)
    if is_sequence(indices_or_sections):
        cuts = [0, *indices_or_sections, None]
    elif (count := int(indices_or_sections)) > 0:
        each, extra = divmod(a.shape[axis], count)
        cuts = [n * each + min(n, extra) for n in range(count + 1)]
    else:
        raise ValueError("number sections must be larger than 0.")
    return [a[along(axis, slice(cuts[n], cuts[n + 1]))] for n in range(len(cuts) - 1)]


@dispatched("ary", "indices_or_sections")
def split(ary: ArrayLike, indices_or_sections: Any, axis: Axes = 0) -> list[np.ndarray]:
    if not is_sequence(indices_or_sections) and np.shape(ary)[axis] % indices_or_sections:
        raise ValueError("array split does not result in an equal division")
    return array_split(ary, indices_or_sections, axis)


@dispatched("ary", "indices_or_sections")
def hsplit(ary: ArrayLike, indices_or_sections: Any) -> list[np.ndarray]:
    return split(ary, indices_or_sections, 1 if np.ndim(ary) > 1 else 0)


@dispatched("ary", "indices_or_sections")
def vsplit(ary: ArrayLike, indices_or_sections: Any) -> list[np.ndarray]:
    if np.ndim(ary) < 2:
        raise ValueError("vsplit only works on arrays of 2 or more dimensions")
    return split(ary, indices_or_sections)


@dispatched("ary", "indices_or_sections")
def dsplit(ary: ArrayLike, indices_or_sections: Any) -> list[np.ndarray]:
    return split(ary, indices_or_sections, 2)


@dispatched("x")
def unstack(x: ArrayLike, *, axis: Axes = 0) -> tuple[np.ndarray, ...]:
    return tuple(np.moveaxis(x, axis, 0))


@dispatched("A", "reps")
def tile(A: ArrayLike, reps: Any) -> AnyArray:
    counts = shape_of(reps)
    a = np.array(A, copy=None, ndmin=len(counts))
    pairs = list(zip([1] * (a.ndim - len(counts)) + counts, a.shape, strict=True))
    tiled = np.zeros([count * length for count, length in pairs], a.dtype)
    tiled.reshape([n for pair in pairs for n in pair])[...] = a[(None, slice(None)) * a.ndim]
    return tiled


@dispatched("a")
def repeat(a: ArrayLike, repeats: Any, axis: Axes = None) -> AnyArray:
    a, axis = flattened_unless(a, axis)
    counts, length = np.asarray(repeats, None if np.size(repeats) else int), a.shape[axis]
    if counts.dtype.kind == "f" and counts.ndim and isinstance(repeats, np.ndarray):
        raise TypeError("Cannot cast array data from dtype('float64') to dtype('int64') according to the rule 'safe'")
    counts = counts.astype(int)
    if (counts < 0).any():
        raise ValueError(
            "repeats may not contain negative values." if counts.ndim else "negative dimensions are not allowed"
        )
    if counts.size == 1:
        before, after = a.shape[:axis], a.shape[axis + 1 :]
        spread = np.broadcast_to(np.expand_dims(a, axis + 1), (*before, length, counts.item(), *after))
        return spread.copy().reshape((*before, length * counts.item(), *after))
    if counts.shape != (length,):
        raise ValueError(f"operands could not be broadcast together with shape ({length},) {counts.shape}")
    if a.ndim == 1 and (total := int(counts.sum())) > 1000 * length:
        result, start = np.empty(total, a.dtype), 0
        for place, count in enumerate(counts.tolist()):
            result[start : start + count] = a[place : place + 1]
            start += count
        return result
    # Each element's run ends where the running total says.
    return a[along(axis, np.bincount(counts.cumsum(), minlength=1)[:-1].cumsum())]


@dispatched("a")
def roll(a: ArrayLike, shift: Any, axis: Axes = None) -> AnyArray:
    a = _numpy.asarray(a)
    if axis is None:
        return roll(a.ravel(), sum(integers_of(shift)), 0).reshape(a.shape)
    for distance, one in np.broadcast(shift, axis):
        one = axis_of(one, a.ndim)
        cut = -int(distance) % max(a.shape[one], 1)
        a = concatenate((a[along(one, slice(cut, None))], a[along(one, slice(cut))]), one)
    return a


@dispatched("a")
def resize(a: ArrayLike, new_shape: Shape) -> AnyArray:
    flat, size = np.ravel(a), product(shape_of(new_shape))
    return tile(flat, -(-size // flat.size))[:size].reshape(new_shape) if flat.size else np.zeros(new_shape, flat.dtype)


@dispatched("filt")
def trim_zeros(filt: ArrayLike, trim: str = "fb", axis: Axes = None) -> AnyArray:
    a = _numpy.asarray(filt)
    key, places = [slice(None)] * a.ndim, a.nonzero()
    for one in axes_of(axis, a.ndim):
        start, stop = (int(places[one].min()), int(places[one].max()) + 1) if places[0].size else (a.shape[one], 0)
        key[one] = slice(start if "f" in trim.lower() else 0, stop if "b" in trim.lower() else None)
    return filt[key[0] if a.ndim == 1 else tuple(key)]
