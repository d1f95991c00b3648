"""The functions of `numpy.ma` that are built on the masked array's methods."""

from __future__ import annotations

import numpy as np
from numpy._masked_array import MaskedArray, getdata, getmask, getmaskarray, nomask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, DTypeLike


def _joining(join: Any) -> Any:
    return lambda arrays, *args, **options: MaskedArray(
        *(join(list(map(part, arrays)), *args, **options) for part in (getdata, getmaskarray))
    )


def _making(make: Any) -> Any:
    return lambda *args, **options: MaskedArray(make(*args, **options))


stack, vstack, hstack, column_stack = map(_joining, (np.stack, np.vstack, np.hstack, np.column_stack))
zeros, ones, empty, arange = map(_making, (np.zeros, np.ones, np.empty, np.arange))


def masked_all(shape: Any, dtype: DTypeLike = float) -> MaskedArray:
    return MaskedArray(np.zeros(shape, dtype), True)


def diff(a: ArrayLike, n: int = 1, axis: int = -1) -> AnyArray:
    a = MaskedArray(a)
    before = (slice(None),) * range(a.ndim)[axis]
    for _ in range(n):
        later, earlier = a[(*before, slice(1, None))], a[(*before, slice(-1))]
        a = later != earlier if a.dtype.kind == "b" else later - earlier
    return a


def dot(a: ArrayLike, b: ArrayLike) -> AnyArray:
    pairs = np.dot(~getmaskarray(a) * 1, ~getmaskarray(b) * 1)
    return MaskedArray(np.dot(MaskedArray(a).filled(0), MaskedArray(b).filled(0)), pairs == 0)


def unique(ar1: ArrayLike) -> MaskedArray:
    a = MaskedArray(ar1)
    values = np.unique(a.compressed())
    if not getmask(a).any():
        return MaskedArray(values)
    return MaskedArray(np.append(values, a.data[a.mask][:1]), np.arange(len(values) + 1) == len(values))


def compress_rows(a: ArrayLike) -> AnyArray:
    return np.asarray(a)[~getmaskarray(a).any(1)]


def compress_cols(a: ArrayLike) -> AnyArray:
    return np.asarray(a)[:, ~getmaskarray(a).any(0)]


def polyfit(x: ArrayLike, y: ArrayLike, deg: int, *, w: ArrayLike = None, **options: Any) -> Any:
    lacking = getmaskarray(y).reshape(len(y), -1).any(1) | getmask(x) | getmask(w)
    x, y, w = (None if one is None else np.asarray(one)[~lacking] for one in (x, y, w))
    return np.polyfit(x, y, deg, w=w, **options)


def cov(x: ArrayLike, y: ArrayLike = None, rowvar: bool = True, bias: bool = False, *, ddof: Any = None) -> MaskedArray:
    tables = [MaskedArray(one, dtype=float) for one in (x, y) if one is not None]
    if len(tables) == 2 and tables[0].shape == tables[1].shape:
        # An observation counts only if both have it.
        mask = getmask(tables[0]) | getmask(tables[1])
        tables = [MaskedArray(table, mask) for table in tables]
    rows = vstack([table if rowvar else table.T for table in tables])
    gaps, present = (rows - rows.mean(1, keepdims=True)).filled(0), ~rows.mask * 1.0
    freedom = present @ present.T - (int(not bias) if ddof is None else ddof)
    return MaskedArray(MaskedArray(gaps @ gaps.T / np.where(freedom > 0, freedom, 1), freedom <= 0).squeeze())


def corrcoef(x: ArrayLike, y: ArrayLike = None, rowvar: bool = True) -> AnyArray:
    c = cov(x, y, rowvar)
    if not c.ndim:
        return MaskedArray(1, nomask)
    deviations = np.sqrt(MaskedArray(c.data.diagonal(), c.mask.diagonal()))
    return c / (deviations[:, None] * deviations)
