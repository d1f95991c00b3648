"""Views of an array in another shape."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import axes_of, axis_of, product, shape_of, shape_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, Axes, Shape


def arrayed(a: ArrayLike) -> Any:
    """Leaves an array of another kind, such as a masked one, as it is."""
    return a if hasattr(a, "__array_priority__") else _numpy.asarray(a)


def shape(a: ArrayLike) -> Any:
    return _numpy.asarray(a).shape


def ndim(a: ArrayLike) -> Any:
    return _numpy.asarray(a).ndim


def size(a: ArrayLike, axis: Axes = None) -> Any:
    return _numpy.asarray(a).size if axis is None else shape(a)[axis]


def reshape(a: ArrayLike, shape: Shape, order: str = "C", *, copy: Any = None) -> Any:
    return _numpy.asarray(a).reshape(shape, order=order, copy=copy)


def ravel(a: ArrayLike, order: str = "C") -> Any:
    return _numpy.asarray(a).ravel(order)


def transpose(a: ArrayLike, axes: Axes = None) -> Any:
    return arrayed(a).transpose(axes)


def matrix_transpose(x: ArrayLike) -> Any:
    return swapaxes(x, -1, -2)


def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> Any:
    a = _numpy.asarray(a)
    order, first, second = list(range(a.ndim)), axis_of(axis1, a.ndim), axis_of(axis2, a.ndim)
    order[first], order[second] = second, first
    return a._permute(order)


def moveaxis(a: ArrayLike, source: Any, destination: Any) -> Any:
    a = _numpy.asarray(a)
    sources, destinations = axes_of(source, a.ndim), axes_of(destination, a.ndim)
    moved = dict(zip(destinations, sources, strict=True))
    others = iter([axis for axis in range(a.ndim) if axis not in sources])
    return a._permute([moved[place] if place in moved else next(others) for place in range(a.ndim)])


def rollaxis(a: ArrayLike, axis: Axes, start: Any = 0) -> Any:
    axis, start = axis_of(axis, ndim(a)), start + ndim(a) if start < 0 else start
    return moveaxis(a, axis, start - (axis < start))


def squeeze(a: ArrayLike, axis: Axes = None) -> Any:
    a = _numpy.asarray(a)
    axes = axes_of(axis, a.ndim)
    if axis is not None and any(a.shape[one] != 1 for one in axes):
        raise ValueError("cannot select an axis to squeeze out which has size not equal to one")
    return a._reshape([length for one, length in enumerate(a.shape) if length != 1 or one not in axes])


def expand_dims(a: ArrayLike, axis: Axes) -> Any:
    a = _numpy.asarray(a)
    count = a.ndim + (len(axis) if isinstance(axis, (tuple, list)) else 1)
    axes, lengths = axes_of(axis, count), iter(a.shape)
    return a._reshape([1 if one in axes else next(lengths) for one in range(count)])


def widened(arrays: Any, keys: Any) -> Any:
    results = tuple(a[keys[a.ndim]] if a.ndim < len(keys) else a for a in map(_numpy.asarray, arrays))
    return results[0] if len(results) == 1 else results


def atleast_1d(*arrays: Any) -> Any:
    return widened(arrays, [None])


def atleast_2d(*arrays: Any) -> Any:
    return widened(arrays, [(None, None), None])


def atleast_3d(*arrays: Any) -> Any:
    return widened(arrays, [(None, None, None), (None, ..., None), (..., None)])


def flip(m: ArrayLike, axis: Axes = None) -> Any:
    m = _numpy.asarray(m)
    axes = axes_of(axis, m.ndim)
    return m[tuple(slice(None, None, -1 if one in axes else 1) for one in range(m.ndim))]


def fliplr(m: ArrayLike) -> Any:
    if ndim(m) < 2:
        raise ValueError("Input must be >= 2-d.")
    return flip(m, 1)


def flipud(m: ArrayLike) -> Any:
    return flip(m, 0)


def rot90(m: ArrayLike, k: Any = 1, axes: Axes = (0, 1)) -> Any:
    m = _numpy.asarray(m)
    for _ in range(k % 4):
        m = flip(m, axes[1]).swapaxes(*axes)
    return m[:]


def broadcast_shapes(*shapes: Any) -> Any:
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


def broadcast_to(array: ArrayLike, shape: Shape, subok: bool = False) -> Any:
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
    return view


def broadcast_arrays(*args: Any, subok: bool = False) -> Any:
    arrays = [_numpy.asarray(a) for a in args]
    common = broadcast_shapes(*(a.shape for a in arrays))
    return tuple(a if a.shape == common else broadcast_to(a, common) for a in arrays)


class broadcast:
    def __init__(self, *args: Any) -> None:
        self._arrays = broadcast_arrays(*args)
        self.shape = self._arrays[0].shape
        self.ndim = self.nd = len(self.shape)
        self.size, self.numiter = product(self.shape), len(args)

    def __iter__(self) -> Any:
        return zip(*map(np.ravel, self._arrays), strict=True)
