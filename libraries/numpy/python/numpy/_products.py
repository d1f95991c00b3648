"""Products of vectors, matrices and tensors."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import axes_of, deliver, product, shape_text, unwrapped
from numpy._dispatch import dispatched
from numpy._ufunc import generalized

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes


@generalized("(n?,k),(k,m?)->(n?,m?)")
def matmul(x1: ArrayLike, x2: ArrayLike) -> AnyArray:
    a, b = _numpy.asarray(x1), _numpy.asarray(x2)
    if not (a.ndim and b.ndim):
        raise ValueError(
            f"matmul: Input operand {int(a.ndim > 0)} does not have enough dimensions (has 0, gufunc core with "
            "signature (n?,k),(k,m?)->(n?,m?) requires 1)"
        )
    left, right = a[None] if a.ndim == 1 else a, b[:, None] if b.ndim == 1 else b
    result = _numpy.matmul(left, right)
    if result is None:
        if left.shape[-1] != right.shape[-2]:
            raise misaligned(a, b)
        result = (left[..., None] * right[..., None, :, :]).sum(-2)
    if b.ndim == 1:
        result = result[..., 0, 0] if a.ndim == 1 else result[..., 0]
    elif a.ndim == 1:
        result = result[..., 0, :]
    return unwrapped(result)


def misaligned(a: ArrayLike, b: ArrayLike) -> Any:
    axis = max(b.ndim - 2, 0)
    lengths = f"{a.shape[-1]} (dim {a.ndim - 1}) != {b.shape[axis]} (dim {axis})"
    return ValueError(f"shapes {shape_text(a.shape)} and {shape_text(b.shape)} not aligned: {lengths}")


@dispatched("a", "b", "out")
def dot(a: ArrayLike, b: ArrayLike, out: Any = None) -> AnyArray:
    a, b = _numpy.asarray(a), _numpy.asarray(b)
    if not (a.ndim and b.ndim):
        return deliver(a * b, out)
    if a.shape[-1] != b.shape[max(b.ndim - 2, 0)]:
        raise misaligned(a, b)
    return deliver(matmul._function(a, b) if b.ndim <= 2 else tensordot(a, b, (-1, -2)), out)


@dispatched("a", "b")
def vdot(a: ArrayLike, b: ArrayLike) -> AnyArray:
    return dot(np.ravel(a).conj(), np.ravel(b))


@generalized("(n),(n)->()")
def vecdot(x1: ArrayLike, x2: ArrayLike, *, axis: Axes = -1) -> AnyArray:
    return unwrapped(
        matmul(np.moveaxis(x1, axis, -1).conj()[..., None, :], np.moveaxis(x2, axis, -1)[..., None])[..., 0, 0]
    )


@generalized("(m,n),(n)->(m)")
def matvec(x1: ArrayLike, x2: ArrayLike) -> AnyArray:
    return matmul(x1, np.asarray(x2)[..., None])[..., 0]


@generalized("(n),(n,m)->(m)")
def vecmat(x1: ArrayLike, x2: ArrayLike) -> AnyArray:
    return matmul(np.conj(x1)[..., None, :], x2)[..., 0, :]


@dispatched("a", "b")
def inner(a: ArrayLike, b: ArrayLike) -> AnyArray:
    return dot(a, np.swapaxes(b, -1, -2) if np.ndim(b) > 1 else b)


@dispatched("a", "b", "out")
def outer(a: ArrayLike, b: ArrayLike, out: Any = None) -> AnyArray:
    return deliver(np.ravel(a)[:, None] * np.ravel(b), out)


@dispatched("a", "b")
def tensordot(a: ArrayLike, b: ArrayLike, axes: Axes = 2) -> AnyArray:
    a, b = _numpy.asarray(a), _numpy.asarray(b)
    ours, theirs = axes if np.iterable(axes) else (range(-axes, 0), range(axes))
    ours, theirs = axes_of(ours, a.ndim), axes_of(theirs, b.ndim)
    summed = [a.shape[axis] for axis in ours]
    if summed != [b.shape[axis] for axis in theirs]:
        raise ValueError("shape-mismatch for sum")
    a, b = np.moveaxis(a, ours, range(-len(ours), 0)), np.moveaxis(b, theirs, range(len(ours)))
    rows, columns = a.shape[: a.ndim - len(ours)], b.shape[len(ours) :]
    result = matmul(a.reshape(product(rows), product(summed)), b.reshape(product(summed), product(columns)))
    return result.reshape(rows + columns)


@dispatched("a", "b")
def kron(a: ArrayLike, b: ArrayLike) -> AnyArray:
    ndim = max(np.ndim(a), np.ndim(b))
    a, b = np.array(a, ndmin=ndim), np.array(b, ndmin=ndim)
    blocks = a[(slice(None), None) * ndim] * b[(None, slice(None)) * ndim]
    return blocks.reshape([m * n for m, n in zip(a.shape, b.shape, strict=True)])


@dispatched("a", "b")
def cross(a: ArrayLike, b: ArrayLike, axisa: Any = -1, axisb: Any = -1, axisc: Any = -1, axis: Axes = None) -> AnyArray:
    if axis is not None:
        axisa = axisb = axisc = axis
    u, v = list(np.moveaxis(a, axisa, 0)), list(np.moveaxis(b, axisb, 0))
    if not {len(u), len(v)} <= {2, 3}:
        raise ValueError("incompatible dimensions for cross product\n(dimension must be 2 or 3)")
    if len(u) == len(v) == 2:
        return np.asarray(u[0] * v[1] - u[1] * v[0])
    u, v = [*u, 0], [*v, 0]
    return np.stack([u[i] * v[j] - u[j] * v[i] for i, j in ((1, 2), (2, 0), (0, 1))], axisc)
