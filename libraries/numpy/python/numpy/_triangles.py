"""Diagonals and triangles of matrices."""

from __future__ import annotations

import numpy as np
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, DTypeLike


@dispatched("a")
def diagonal(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> AnyArray:
    if np.ndim(a) < 2:
        raise ValueError("diag requires an array of at least two dimensions")
    a = np.moveaxis(a, (axis1, axis2), (-2, -1))[..., max(-offset, 0) :, max(offset, 0) :]
    view = a._view(a.dtype, (*a.shape[:-2], min(a.shape[-2:])), (*a.strides[:-2], sum(a.strides[-2:])), 0)
    view._allow_writes(False)
    return view


@dispatched("a")
def trace(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: DTypeLike = None) -> AnyArray:
    return diagonal(a, offset, axis1, axis2).sum(-1, dtype)


@dispatched("v")
def diag(v: ArrayLike, k: Any = 0) -> AnyArray:
    v = np.asarray(v)
    if v.ndim == 2:
        return diagonal(v, k)
    if v.ndim != 1:
        raise ValueError("Input must be 1- or 2-d.")
    matrix, places = np.zeros((len(v) + abs(k),) * 2, v.dtype), np.arange(len(v))
    matrix[places + max(-k, 0), places + max(k, 0)] = v
    return matrix


@dispatched("v")
def diagflat(v: ArrayLike, k: Any = 0) -> AnyArray:
    return diag(np.ravel(v), k)


def diag_indices(n: Any, ndim: int = 2) -> tuple[np.ndarray, ...]:
    return (np.arange(n),) * ndim


@dispatched("arr")
def diag_indices_from(arr: ArrayLike) -> tuple[np.ndarray, ...]:
    return diag_indices(len(arr), arr.ndim)


@dispatched("a")
def fill_diagonal(a: ArrayLike, val: ArrayLike) -> None:
    if a.ndim < 2:
        raise ValueError("array must be at least 2-d")
    a[diag_indices(min(a.shape), a.ndim)] = np.resize(val, min(a.shape))


def tri(N: Any, M: Any = None, k: Any = 0, dtype: DTypeLike = float) -> AnyArray:
    return (np.arange(N)[:, None] + k >= np.arange(N if M is None else M)).astype(dtype)


@dispatched("m")
def tril(m: ArrayLike, k: Any = 0) -> AnyArray:
    m = np.asarray(m)
    return np.where(tri(m.shape[-2:][0], m.shape[-1], k, bool), m, np.zeros((), m.dtype))


@dispatched("m")
def triu(m: ArrayLike, k: Any = 0) -> AnyArray:
    m = np.asarray(m)
    return np.where(tri(m.shape[-2:][0], m.shape[-1], k - 1, bool), np.zeros((), m.dtype), m)


def tril_indices(n: Any, k: Any = 0, m: ArrayLike = None) -> tuple[np.ndarray, ...]:
    return tri(n, m, k, bool).nonzero()


def triu_indices(n: Any, k: Any = 0, m: ArrayLike = None) -> tuple[np.ndarray, ...]:
    return (~tri(n, m, k - 1, bool)).nonzero()


@dispatched("arr")
def tril_indices_from(arr: ArrayLike, k: Any = 0) -> tuple[np.ndarray, ...]:
    return tril_indices(arr.shape[0], k, arr.shape[1])


@dispatched("arr")
def triu_indices_from(arr: ArrayLike, k: Any = 0) -> tuple[np.ndarray, ...]:
    return triu_indices(arr.shape[0], k, arr.shape[1])


def mask_indices(n: Any, mask_func: Any, k: Any = 0) -> tuple[np.ndarray, ...]:
    return np.nonzero(mask_func(np.ones((n, n), int), k))


@dispatched("x")
def vander(x: ArrayLike, N: Any = None, increasing: bool = False) -> AnyArray:
    x = np.asarray(x)
    factors = np.ones((len(x), len(x) if N is None else N), np.result_type(x, "i8"))
    factors[:, 1:] = x[:, None]
    return factors.cumprod(1)[:, :: 1 if increasing else -1].copy()
