"""Coordinate grids, and the objects that build arrays from slices."""

from __future__ import annotations

import numpy as np
from numpy._arguments import unsupported
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, DTypeLike


def crossed(vectors: Any) -> tuple[AnyArray, ...]:
    """Each vector along an axis of its own."""
    return tuple(
        np.reshape(v, [np.size(v) if n == axis else 1 for n in range(len(vectors))]) for axis, v in enumerate(vectors)
    )


@dispatched("xi")
def meshgrid(*xi: Any, copy: bool = True, sparse: bool = False, indexing: str = "xy") -> tuple[np.ndarray, ...]:
    if indexing not in ("xy", "ij"):
        raise ValueError("Valid values for `indexing` are 'xy' and 'ij'.")
    grids = [grid.swapaxes(0, 1) if indexing == "xy" and len(xi) > 1 else grid for grid in crossed(xi)]
    return tuple(grid.copy() if copy else grid for grid in (grids if sparse else np.broadcast_arrays(*grids)))


def indices(dimensions: Any, dtype: DTypeLike = int, sparse: bool = False) -> AnyArray:
    grids = crossed([np.arange(length, dtype=dtype) for length in dimensions])
    return grids if sparse else np.array(np.broadcast_arrays(*grids), dtype)


@dispatched("args")
def ix_(*args: Any) -> tuple[np.ndarray, ...]:
    vectors = [np.asanyarray(one, None if len(one) else int) for one in args]
    return crossed([np.flatnonzero(v) if v.dtype.kind == "b" else v for v in vectors])


def values_of(span: Any) -> Any:
    """An imaginary step is a count."""
    if isinstance(span.step, complex):
        return np.linspace(span.start or 0, span.stop, int(abs(span.step)))
    return np.arange(span.start or 0, span.stop, span.step)


class Grid:
    def __init__(self, sparse: Any) -> None:
        self.sparse = sparse

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return values_of(key)
        vectors = [values_of(span) for span in key]
        grids = crossed([v.astype(np.result_type(*vectors)) for v in vectors])
        return grids if self.sparse else np.array(np.broadcast_arrays(*grids))


class Joiner:
    def __init__(self, as_columns: Any) -> None:
        self.as_columns = as_columns

    def __getitem__(self, key: Any) -> Any:
        parts = [
            values_of(part) if isinstance(part, slice) else part for part in (key if isinstance(key, tuple) else (key,))
        ]
        if isinstance(parts[0], str):
            raise unsupported("a directive in r_ or c_")
        dtype = np.result_type(*(part if type(part) in (int, float) else np.asarray(part) for part in parts))
        arrays = [np.array(part, dtype, ndmin=1) for part in parts]
        return np.column_stack(arrays) if self.as_columns else np.concatenate(arrays)


class Key:
    def __init__(self, as_tuple: Any) -> None:
        self.as_tuple = as_tuple

    def __getitem__(self, key: Any) -> Any:
        return (key,) if self.as_tuple and not isinstance(key, tuple) else key


mgrid, ogrid = Grid(sparse=False), Grid(sparse=True)
r_, c_ = Joiner(as_columns=False), Joiner(as_columns=True)
s_, index_exp = Key(as_tuple=False), Key(as_tuple=True)
