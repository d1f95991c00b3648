"""Diagonals and triangles of matrices."""

import numpy as np


def diagonal(a, offset=0, axis1=0, axis2=1):
    if np.ndim(a) < 2:
        raise ValueError("diag requires an array of at least two dimensions")
    a = np.moveaxis(a, (axis1, axis2), (-2, -1))[..., max(-offset, 0) :, max(offset, 0) :]
    view = a._view(a.dtype, (*a.shape[:-2], min(a.shape[-2:])), (*a.strides[:-2], sum(a.strides[-2:])), 0)
    view._allow_writes(False)
    return view


def trace(a, offset=0, axis1=0, axis2=1, dtype=None):
    return diagonal(a, offset, axis1, axis2).sum(-1, dtype)


def diag(v, k=0):
    v = np.asarray(v)
    if v.ndim == 2:
        return diagonal(v, k)
    if v.ndim != 1:
        raise ValueError("Input must be 1- or 2-d.")
    matrix, places = np.zeros((len(v) + abs(k),) * 2, v.dtype), np.arange(len(v))
    matrix[places + max(-k, 0), places + max(k, 0)] = v
    return matrix


def diagflat(v, k=0):
    return diag(np.ravel(v), k)


def diag_indices(n, ndim=2):
    return (np.arange(n),) * ndim


def diag_indices_from(arr):
    return diag_indices(len(arr), arr.ndim)


def fill_diagonal(a, val):
    if a.ndim < 2:
        raise ValueError("array must be at least 2-d")
    a[diag_indices(min(a.shape), a.ndim)] = np.resize(val, min(a.shape))


def tri(N, M=None, k=0, dtype=float):
    return (np.arange(N)[:, None] + k >= np.arange(N if M is None else M)).astype(dtype)


def tril(m, k=0):
    m = np.asarray(m)
    return np.where(tri(*m.shape[-2:], k=k, dtype=bool), m, np.zeros((), m.dtype))


def triu(m, k=0):
    m = np.asarray(m)
    return np.where(tri(*m.shape[-2:], k=k - 1, dtype=bool), np.zeros((), m.dtype), m)


def tril_indices(n, k=0, m=None):
    return tri(n, m, k, bool).nonzero()


def triu_indices(n, k=0, m=None):
    return (~tri(n, m, k - 1, bool)).nonzero()


def tril_indices_from(arr, k=0):
    return tril_indices(arr.shape[0], k, arr.shape[1])


def triu_indices_from(arr, k=0):
    return triu_indices(arr.shape[0], k, arr.shape[1])


def mask_indices(n, mask_func, k=0):
    return mask_func(np.ones((n, n), int), k).nonzero()


def vander(x, N=None, increasing=False):
    x = np.asarray(x)
    factors = np.ones((len(x), len(x) if N is None else N), np.result_type(x, "i8"))
    factors[:, 1:] = x[:, None]
    return factors.cumprod(1)[:, :: 1 if increasing else -1].copy()
