"""Weighted averages and correlation."""

from __future__ import annotations

import numpy as np
from numpy._arguments import axes_of, warn
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, DTypeLike


def weights_along(weights: np.ndarray, shape: tuple[int, ...], axis: Axes) -> np.ndarray:
    """The weights in a shape that broadcasts against the array's."""
    if weights.shape == shape:
        return weights
    if axis is None:
        raise TypeError("Axis must be specified when shapes of a and weights differ.")
    axes = axes_of(axis, len(shape))
    if weights.shape != tuple(shape[one] for one in axes):
        raise ValueError("Shape of weights must be consistent with shape of a along specified axis.")
    return weights.transpose(np.argsort(axes)).reshape([n if one in axes else 1 for one, n in enumerate(shape)])


@dispatched("a", "weights")
def average(
    a: ArrayLike, axis: Axes = None, weights: ArrayLike = None, returned: bool = False, *, keepdims: bool = False
) -> AnyArray:
    if weights is None:
        result = np.mean(a, axis, keepdims=keepdims)
        total = np.float64(np.size(a) / result.size)
    else:
        a = np.asarray(a)
        weights = weights_along(np.asarray(weights), a.shape, axis)
        dtype = np.result_type(a, weights, *(["f8"] if a.dtype.kind in "biu" else []))
        total = weights.sum(axis, dtype, keepdims=keepdims)
        if np.any(total == 0):
            raise ZeroDivisionError("Weights sum to zero, can't be normalized")
        result = np.multiply(a, weights, dtype=dtype).sum(axis, keepdims=keepdims) / total
    return (result, total + np.zeros_like(result)) if returned else result


@dispatched("m", "y", "fweights", "aweights")
def cov(
    m: ArrayLike,
    y: ArrayLike = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: Any = None,
    fweights: Any = None,
    aweights: Any = None,
    *,
    dtype: DTypeLike = None,
) -> AnyArray:
    tables = [np.asarray(one) for one in (m, y) if one is not None]
    if any(table.ndim > 2 for table in tables):
        raise ValueError("m has more than 2 dimensions")
    rows = np.vstack([table if rowvar else table.T for table in tables], dtype=dtype or np.result_type(*tables, "f8"))
    ddof = int(not bias) if ddof is None else ddof
    given = [np.asarray(one, float) for one in (fweights, aweights) if one is not None]
    weights = np.prod(given, 0) if given else None
    if weights is None:
        freedom = rows.shape[1] - ddof
    else:
        freedom = weights.sum() - ddof * (1 if aweights is None else (weights * aweights).sum() / weights.sum())
    if freedom <= 0:
        warn("Degrees of freedom <= 0 for slice")
        freedom = 0
    gaps = rows - average(rows, 1, weights, keepdims=True)
    products = gaps @ (gaps if weights is None else gaps * weights).T.conj()
    return (products * float(np.true_divide(1, freedom))).squeeze()


@dispatched("x", "y")
def corrcoef(x: ArrayLike, y: ArrayLike = None, rowvar: bool = True, *, dtype: DTypeLike = None) -> AnyArray:
    c = cov(x, y, rowvar, dtype=dtype)
    if not c.ndim:
        return c / c
    deviations = np.sqrt(c.diagonal().real)
    c = c / deviations[:, None] / deviations
    return c if c.dtype.kind == "c" else c.clip(-1, 1)
