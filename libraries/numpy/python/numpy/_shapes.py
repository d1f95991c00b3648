"""Views of an array in another shape."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import axes_of, axis_of, product, shape_of, shape_text
from numpy._dispatch import dispatched, in_class_of
from numpy._ndarray import ndarray

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, Shape


@dispatched("a")
def shape(a: ArrayLike) -> tuple[int, ...]:
    return (a if type(a) is ndarray else _numpy.asarray(a)).shape


@dispatched("a")
def ndim(a: ArrayLike) -> int:
    return (a if type(a) is ndarray else _numpy.asarray(a)).ndim


@dispatched("a")
def size(a: ArrayLike, axis: Axes = None) -> int:
    return _numpy.asarray(a).size if axis is None else shape(a)[axis]


@dispatched("a")
def reshape(a: ArrayLike, shape: Shape, order: str = "C", *, copy: Any = None) -> AnyArray:
    return _numpy.asarray(a).reshape(shape, order=order, copy=copy)


@dispatched("a")
def ravel(a: ArrayLike, order: str = "C") -> AnyArray:
    return _numpy.asarray(a).ravel(order)


@dispatched("a")
def transpose(a: ArrayLike, axes: Axes = None) -> AnyArray:
    return _numpy.asarray(a).transpose(axes)


@dispatched("x")
def matrix_transpose(x: ArrayLike) -> AnyArray:
    return swapaxes(x, -1, -2)


@dispatched("a")
def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> AnyArray:
    a = _numpy.asarray(a)
    order, first, second = list(range(a.ndim)), axis_of(axis1, a.ndim), axis_of(axis2, a.ndim)
    order[first], order[second] = second, first
    return a._permute(order)


@dispatched("a")
def moveaxis(a: ArrayLike, source: Any, destination: Any) -> AnyArray:
    a = _numpy.asarray(a)
    sources, destinations = axes_of(source, a.ndim), axes_of(destination, a.ndim)
    moved = dict(zip(destinations, sources, strict=True))
    others = iter([axis for axis in range(a.ndim) if axis not in sources])
    return a._permute([moved[place] if place in moved else next(others) for place in range(a.ndim)])


@dispatched("a")
def rollaxis(a: ArrayLike, axis: Axes, start: Any = 0) -> AnyArray:
    axis, start = axis_of(axis, ndim(a)), start + ndim(a) if start < 0 else start
    return moveaxis(a, axis, start - (axis < start))


@dispatched("a")
def squeeze(a: ArrayLike, axis: Axes = None) -> AnyArray:
    a = _numpy.asarray(a)
    axes = axes_of(axis, a.ndim)
    if axis is not None and any(a.shape[one] != 1 for one in axes):
        raise ValueError("cannot select an axis to squeeze out which has size not equal to one")
    return a._reshape([length for one, length in enumerate(a.shape) if length != 1 or one not in axes])


@dispatched("a")
def expand_dims(a: ArrayLike, axis: Axes) -> AnyArray:
    a = _numpy.asarray(a)
    count = a.ndim + (len(axis) if isinstance(axis, (tuple, list)) else 1)
    axes, lengths = axes_of(axis, count), iter(a.shape)
    return a._reshape([1 if one in axes else next(lengths) for one in range(count)])


def widened(arrays: Any, keys: Any) -> Any:
    results = tuple(a[keys[a.ndim]] if a.ndim < len(keys) else a for a in map(_numpy.asarray, arrays))
    return results[0] if len(results) == 1 else results


@dispatched("arrays")
def atleast_1d(*arrays: Any) -> AnyArray:
    return widened(arrays, [None])


@dispatched("arrays")
def atleast_2d(*arrays: Any) -> AnyArray:
    return widened(arrays, [(None, None), None])


@dispatched("arrays")
def atleast_3d(*arrays: Any) -> AnyArray:
    return widened(arrays, [(None, None, None), (None, ..., None), (..., None)])


@dispatched("m")
def flip(m: ArrayLike, axis: Axes = None) -> AnyArray:
    m = _numpy.asarray(m)
    axes = axes_of(axis, m.ndim)
    return m[tuple(slice(None, None, -1 if one in axes else 1) for one in range(m.ndim))]


@dispatched("m")
def fliplr(m: ArrayLike) -> AnyArray:
    if ndim(m) < 2:
        raise ValueError("Input must be >= 2-d.")
    return flip(m, 1)


@dispatched("m")
def flipud(m: ArrayLike) -> AnyArray:
    return flip(m, 0)


@dispatched("m")
def rot90(m: ArrayLike, k: Any = 1, axes: Axes = (0, 1)) -> AnyArray:
    m = _numpy.asarray(m)
    for _ in range(k % 4):
        m = flip(m, axes[1]).swapaxes(*axes)
    return m[:]


def broadcast_shapes(*shapes: Any) -> tuple[int, ...]:
    shapes = tuple(tuple(shape_of(one)) for one in shapes)
    common, sources = [1] * max(map(len, shapes), default=0), {}
    for number, one in enumerate(shapes):
        for axis, length in enumerate(one, -len(one)):
            if common[axis] == 1:
                common[axis], sources[axis] = length, number
            elif length not in (1, common[axis]):
                raise ValueError(
                    "shape mismatch: objects cannot be broadcast to a single shape.  Mismatch is between "
                    f"arg {sources[axis]} with shape {shapes[sources[axis]]} and arg {number} with shape {one}."
                )
    return tuple(common)


@dispatched("array")
def broadcast_to(array: ArrayLike, shape: Shape, subok: bool = False) -> AnyArray:
    a, shape = _numpy.asarray(array), shape_of(shape)
    extra = len(shape) - a.ndim
    if extra < 0 or any(ours not in (1, theirs) for ours, theirs in zip(a.shape, shape[extra:], strict=True)):
        raise ValueError(
            "operands could not be broadcast together with remapped shapes [original->remapped]: "
            f"{shape_text(a.shape)}  and requested shape {shape_text(shape)}"
        )
    strides = [0 if length == 1 else stride for length, stride in zip(a.shape, a.strides, strict=True)]
    view = a._view(a.dtype, shape, [0] * extra + strides, 0)
    view._allow_writes(False)
    return in_class_of(array, view) if subok else view


@dispatched("args")
def broadcast_arrays(*args: Any, subok: bool = False) -> tuple[np.ndarray, ...]:
    arrays = list(map(np.asanyarray if subok else _numpy.asarray, args))
    common = broadcast_shapes(*(a.shape for a in arrays))
    return tuple(a if a.shape == common else broadcast_to(a, common, subok) for a in arrays)


class broadcast:
    def __init__(self, *args: Any) -> None:
        self._arrays = broadcast_arrays(*args)
        self.shape = self._arrays[0].shape
        self.ndim = self.nd = len(self.shape)
        self.size, self.numiter = product(self.shape), len(args)

    def __iter__(self) -> Any:
        return zip(*map(np.ravel, self._arrays), strict=True)
