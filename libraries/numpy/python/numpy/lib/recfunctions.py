"""Reshaping arrays of records."""

from __future__ import annotations

import numpy as np
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, DTypeLike


__getattr__ = np._names.absent_from(__name__)


def _table(columns: Any) -> Any:
    return np.asarray(np.rec.fromarrays(columns.values(), names=list(columns)))


@dispatched("*base", "*data")
def append_fields(base: Any, names: Any, data: ArrayLike, dtypes: Any = None, *, usemask: bool = True) -> AnyArray:
    if usemask:
        raise np._arguments.unsupported("append_fields without usemask=False")
    names, data = ([names], [data]) if isinstance(names, str) else (names, data)
    types = dtypes if isinstance(dtypes, (list, tuple)) else [dtypes] * len(names)
    added = dict(zip(names, map(np.asarray, data, types), strict=True))
    return _table({name: base[name] for name in base.dtype.names} | added)


@dispatched("base")
def drop_fields(base: Any, drop_names: Any, usemask: bool = True) -> AnyArray:
    if usemask and np.ma.isMaskedArray(base):
        raise np._arguments.unsupported("drop_fields of a masked array")
    dropped = [drop_names] if isinstance(drop_names, str) else drop_names
    return _table({name: base[name] for name in base.dtype.names if name not in dropped})


@dispatched("base")
def rename_fields(base: Any, namemapper: Any) -> AnyArray:
    return base.view([(namemapper.get(name, name), *rest) for name, *rest in base.dtype.descr])


@dispatched("arr")
def structured_to_unstructured(arr: ArrayLike, dtype: DTypeLike = None) -> AnyArray:
    return np.concatenate([arr[name].reshape(*arr.shape, -1) for name in arr.dtype.names], -1, dtype=dtype)
