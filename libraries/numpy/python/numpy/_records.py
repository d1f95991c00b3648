"""Arrays of records: their fields as views, and conversion field by field."""

from __future__ import annotations

import _numpy

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, DTypeLike


def fields(a: ArrayLike, key: Any) -> Any:
    known = {field[0]: field for field in a.dtype._fields}
    if isinstance(key, list):
        names, types, offsets, shapes = zip(*(known[name] for name in key), strict=True)
        chosen = _numpy.record_type(names, types, offsets, shapes, a.itemsize)
        return a._view(chosen, a.shape, a.strides, 0)
    if key not in known:
        raise ValueError(f"no field of name {key}")
    _, dtype, offset, shape = known[key]
    return a._view(dtype, a.shape + shape, a.strides + (np.zeros(shape, dtype).strides if shape else ()), offset)


def cast(a: ArrayLike, dtype: DTypeLike) -> Any:
    if dtype.kind == "O":
        return np.fromiter(a.ravel().tolist(), object).reshape(a.shape)
    if not dtype.names or (a.dtype.names and len(a.dtype) != len(dtype)):
        raise TypeError(f"Cannot cast array data from {a.dtype!r} to {dtype!r} according to the rule 'unsafe'")
    result = np.zeros(a.shape, dtype)
    if a.dtype.kind == "O":
        rows = [row if isinstance(row, (tuple, np.void)) else (row,) * len(dtype) for row in a.ravel().tolist()]
        if odd := {len(row) for row in rows} - {len(dtype)}:
            raise ValueError(f"could not assign tuple of length {odd.pop()} to structure with {len(dtype)} fields.")
        for number, name in enumerate(dtype.names if rows else ()):
            result.ravel()[name] = [row[number] for row in rows]
    else:
        for number, name in enumerate(dtype.names):
            result[name] = a[a.dtype.names[number]] if a.dtype.names else a
    return result
