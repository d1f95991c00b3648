"""Masked arrays: the everyday part."""

from __future__ import annotations

import numpy as np
from numpy._arguments import deliver
from numpy._masked_array import (
    MaskedArray,
    MaskError,
    getdata,
    getmask,
    getmaskarray,
    masked,
    nomask,
    operate,
    result_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, DTypeLike


# fmt: off
__all__ = [
    "MaskError", "MaskedArray", "array", "asarray", "average", "concatenate", "count_masked", "getdata", "getmask",
    "getmaskarray", "isMaskedArray", "is_masked", "masked", "masked_array", "masked_equal", "masked_greater",
    "masked_greater_equal", "masked_inside", "masked_invalid", "masked_less", "masked_less_equal", "masked_not_equal",
    "masked_outside", "masked_values", "masked_where", "median", "nomask", "sort", "where",
]
_LOADED_LATER = (
    "arange", "column_stack", "compress_cols", "compress_rows", "corrcoef", "cov", "diff", "dot", "empty", "hstack",
    "masked_all", "ones", "polyfit", "stack", "unique", "vstack", "zeros",
)
# fmt: on

masked_array = MaskedArray


def is_masked(x: ArrayLike) -> bool:
    return bool(getmask(x).any())


def isMaskedArray(x: ArrayLike) -> bool:
    return isinstance(x, MaskedArray)


def count_masked(arr: ArrayLike, axis: Axes = None) -> AnyArray:
    return getmaskarray(arr).sum(axis)


def array(
    data: ArrayLike,
    dtype: DTypeLike = None,
    copy: bool = False,
    *,
    mask: ArrayLike = nomask,
    fill_value: ArrayLike = None,
) -> MaskedArray:
    return MaskedArray(data, mask, dtype, copy, fill_value=fill_value)


def asarray(a: ArrayLike, dtype: DTypeLike = None) -> MaskedArray:
    return MaskedArray(a, dtype=dtype)


def masked_where(condition: ArrayLike, a: ArrayLike, copy: bool = True) -> MaskedArray:
    mask = MaskedArray(condition).filled(True)
    return MaskedArray(a, mask if mask.any() else nomask, copy=copy)


def masked_invalid(a: ArrayLike, copy: bool = True) -> MaskedArray:
    return MaskedArray(a, ~np.isfinite(getdata(a)), copy=copy)


def masked_less(x: ArrayLike, value: ArrayLike, copy: bool = True) -> MaskedArray:
    return masked_where(np.less(x, value), x, copy)


def masked_less_equal(x: ArrayLike, value: ArrayLike, copy: bool = True) -> MaskedArray:
    return masked_where(np.less_equal(x, value), x, copy)


def masked_greater(x: ArrayLike, value: ArrayLike, copy: bool = True) -> MaskedArray:
    return masked_where(np.greater(x, value), x, copy)


def masked_greater_equal(x: ArrayLike, value: ArrayLike, copy: bool = True) -> MaskedArray:
    return masked_where(np.greater_equal(x, value), x, copy)


def masked_not_equal(x: ArrayLike, value: ArrayLike, copy: bool = True) -> MaskedArray:
    return masked_where(np.not_equal(x, value), x, copy)


def masked_inside(x: ArrayLike, v1: Any, v2: Any, copy: bool = True) -> MaskedArray:
    return masked_where(np.greater_equal(x, min(v1, v2)) & np.less_equal(x, max(v1, v2)), x, copy)


def masked_outside(x: ArrayLike, v1: Any, v2: Any, copy: bool = True) -> MaskedArray:
    return masked_where(np.less(x, min(v1, v2)) | np.greater(x, max(v1, v2)), x, copy)


def masked_equal(x: ArrayLike, value: Any, copy: bool = True) -> MaskedArray:
    return MaskedArray(masked_where(np.equal(x, value), x, copy), fill_value=value)


def masked_values(x: ArrayLike, value: Any, rtol: Any = 1e-05, atol: Any = 1e-08, copy: bool = True) -> MaskedArray:
    return MaskedArray(masked_where(np.isclose(x, value, rtol, atol), x, copy), fill_value=value)


def median(
    a: ArrayLike, axis: Axes = None, out: Any = None, overwrite_input: bool = False, keepdims: bool = False
) -> AnyArray:
    import warnings

    del overwrite_input
    table = MaskedArray(a, dtype=float)
    with warnings.catch_warnings(action="ignore"):
        middle = np.nanmedian(table.filled(np.nan), axis, keepdims=keepdims)
    has_nan = np.isnan(table.filled(0)).any(axis, keepdims=keepdims)
    return deliver(result_of(np.where(has_nan, np.nan, middle)[()], table.count(axis, keepdims) == 0), out)


def sort(
    a: ArrayLike, axis: Axes = -1, kind: Any = None, order: Any = None, endwith: bool = True, *, stable: Any = None
) -> MaskedArray:
    result = MaskedArray(np.ravel(a) if axis is None else a, copy=True)
    result.sort(-1 if axis is None else axis, kind, order, endwith, stable=stable)
    return result


def average(
    a: ArrayLike, axis: Axes = None, weights: ArrayLike = None, returned: bool = False, *, keepdims: bool = False
) -> AnyArray:
    from numpy._statistics import weights_along

    a = MaskedArray(a)
    weights = weights_along(np.ones(a.shape) if weights is None else np.asanyarray(weights), a.shape, axis)
    total = (weights * ~getmaskarray(a) * 1.0).sum(axis, keepdims=keepdims)
    result = operate(np.divide, (a * weights).sum(axis, keepdims=keepdims), total)
    return (result, total) if returned else result


def where(condition: ArrayLike, x: ArrayLike, y: ArrayLike) -> MaskedArray:
    chosen = MaskedArray(condition).filled(False)
    return MaskedArray(
        np.where(chosen, getdata(x), getdata(y)), np.where(chosen, getmask(x), getmask(y)) | getmask(condition)
    )


def concatenate(arrays: Any, axis: Axes = 0) -> MaskedArray:
    data, mask = (np.concatenate(list(map(part, arrays)), axis) for part in (getdata, getmaskarray))
    return MaskedArray(data, mask)


def __getattr__(name: str) -> Any:
    if name == "core":
        return np.ma
    if name in _LOADED_LATER:
        return getattr(np._names.submodule("_masked_functions"), name)
    if not name.startswith("_") and callable(vars(MaskedArray).get(name)):
        return lambda a, *args, **options: getattr(a if isMaskedArray(a) else MaskedArray(a), name)(*args, **options)
    if isinstance(ufunc := getattr(np, name, None), np.ufunc):
        return lambda a, *others: operate(ufunc, MaskedArray(a), *others)
    raise np._names.absent(__name__, name)
