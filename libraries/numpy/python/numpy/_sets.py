"""Distinct values, and arrays as sets."""

from __future__ import annotations

from collections import namedtuple

import numpy as np
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes


UniqueCountsResult = namedtuple("UniqueCountsResult", "values counts")
UniqueInverseResult = namedtuple("UniqueInverseResult", "values inverse_indices")
UniqueAllResult = namedtuple("UniqueAllResult", "values indices inverse_indices counts")


@dispatched("ar")
def unique(
    ar: ArrayLike,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: Axes = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    del sorted
    a = np.asarray(ar)
    items = a.ravel() if axis is None else np.moveaxis(a, axis, 0)
    if items.ndim > 1:
        order = np.lexsort(items.reshape(len(items), -1).T[::-1]) if items.size else np.arange(len(items))
    else:
        order = items.argsort() if return_index or return_inverse else None
    items = np.sort(items) if order is None else items[order]
    differs = items[1:] != items[:-1]
    if items.ndim > 1:
        differs = differs.any(tuple(range(1, items.ndim)))
    elif equal_nan and a.dtype.kind in "fcMm":
        differs &= items[:-1] == items[:-1]
    is_first = np.ones(len(items), bool)
    is_first[1:] = differs
    results = [items[is_first] if axis is None else np.moveaxis(items[is_first], 0, axis)]
    if return_index:
        results.append(order[is_first])
    if return_inverse:
        inverse = np.zeros(len(items), int)
        inverse[order] = is_first.cumsum() - 1
        results.append(inverse.reshape(a.shape) if axis is None else inverse)
    if return_counts:
        results.append(np.diff(np.flatnonzero(is_first), append=len(items)))
    return tuple(results) if len(results) > 1 else results[0]


@dispatched("x")
def unique_values(x: ArrayLike) -> AnyArray:
    return unique(x, equal_nan=False)


@dispatched("x")
def unique_counts(x: ArrayLike) -> UniqueCountsResult:
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


@dispatched("x")
def unique_inverse(x: ArrayLike) -> UniqueInverseResult:
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


@dispatched("x")
def unique_all(x: ArrayLike) -> UniqueAllResult:
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


@dispatched("element", "test_elements")
def isin(
    element: ArrayLike, test_elements: ArrayLike, assume_unique: bool = False, invert: bool = False, *, kind: Any = None
) -> AnyArray:
    del assume_unique, kind
    a, tests = np.asarray(element), np.ravel(test_elements)
    if tests.size < 4 or "O" in (a.dtype.kind, tests.dtype.kind):
        found = np.zeros(a.shape, bool)
        for n in range(tests.size):
            found |= a == tests[n, ...]
    else:
        tests = np.sort(tests)
        found = np.asarray(tests[np.minimum(tests.searchsorted(a), tests.size - 1)] == a)
    return ~found if invert else found


@dispatched("ar1", "ar2")
def intersect1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, return_indices: bool = False) -> Any:
    del assume_unique
    (left, left_places), (right, right_places) = unique(ar1, True), unique(ar2, True)
    is_shared = isin(left, right)
    shared = left[is_shared].astype(np.result_type(left, right))
    return (shared, left_places[is_shared], right_places[isin(right, left)]) if return_indices else shared


@dispatched("ar1", "ar2")
def union1d(ar1: ArrayLike, ar2: ArrayLike) -> AnyArray:
    return unique(np.append(ar1, ar2))


@dispatched("ar1", "ar2")
def setdiff1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> AnyArray:
    left = np.ravel(ar1) if assume_unique else unique(ar1)
    return left[isin(left, ar2, invert=True)]


@dispatched("ar1", "ar2")
def setxor1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> AnyArray:
    del assume_unique
    return union1d(setdiff1d(ar1, ar2), setdiff1d(ar2, ar1))
