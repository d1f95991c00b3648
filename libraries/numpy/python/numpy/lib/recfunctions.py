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


def _columns(arr: Any) -> dict[str, Any]:
    return {name: arr[name] for name in arr.dtype.names}


def _finished(columns: dict[str, Any], gaps: bool, usemask: bool, asrecarray: bool) -> AnyArray:
    """Records cannot be masked here, so a result that would have masked fields is refused."""
    if usemask and gaps:
        raise np._arguments.unsupported("a result with missing fields, without usemask=False,")
    table: AnyArray = _table(columns).view(np.recarray) if asrecarray else _table(columns)
    return table


def _filler(dtype: Any, length: int, default: Any = None) -> AnyArray:
    return np.full(length, np.ma.masked_all(1, dtype).fill_value if default is None else default, dtype)


def get_names(adtype: np.dtype) -> tuple[str, ...]:
    return tuple(adtype.names or ())


def unstructured_to_structured(arr: ArrayLike, dtype: DTypeLike = None, names: Any = None) -> AnyArray:
    arr = np.asarray(arr)
    names = names or [f"f{place}" for place in range(arr.shape[-1])]
    result = np.zeros(arr.shape[:-1], [(name, arr.dtype) for name in names] if dtype is None else dtype)
    if len(get_names(result.dtype)) != arr.shape[-1]:
        raise ValueError("The length of the last dimension of arr must be equal to the number of fields in dtype")
    for place, name in enumerate(get_names(result.dtype)):
        result[name] = arr[..., place]
    return result


def repack_fields(a: Any) -> Any:
    return np.dtype([(name, a[name]) for name in a.names or ()]) if isinstance(a, np.dtype) else _table(_columns(a))


def require_fields(array: Any, required_dtype: DTypeLike) -> AnyArray:
    result = np.zeros(array.shape, required_dtype)
    for name in set(get_names(result.dtype)) & set(array.dtype.names):
        result[name] = array[name]
    return result


def apply_along_fields(func: Any, arr: ArrayLike) -> Any:
    return func(structured_to_unstructured(arr), axis=-1)


def merge_arrays(seqarrays: Any, fill_value: Any = -1, flatten: bool = False, asrecarray: bool = False) -> AnyArray:
    arrays = [np.ravel(one) for one in seqarrays]
    if not flatten and any(len(get_names(one.dtype)) > 1 for one in arrays):
        raise np._arguments.unsupported("merge_arrays of records without flatten=True")
    columns, length = {}, max(map(len, arrays))
    for place, one in enumerate(arrays):
        for name, values in (_columns(one) if one.dtype.names else {f"f{place}": one}).items():
            columns[name] = np.concatenate([values, _filler(values.dtype, length - len(values), fill_value)])
    return _finished(columns, False, False, asrecarray)


def stack_arrays(arrays: Any, defaults: Any = None, usemask: bool = True, asrecarray: bool = False) -> AnyArray:
    types = {name: one.dtype[name] for one in arrays for name in one.dtype.names}

    def part(one: Any, name: str) -> Any:
        return one[name] if name in one.dtype.names else _filler(types[name], len(one), (defaults or {}).get(name))

    columns = {name: np.concatenate([part(one, name) for one in arrays]) for name in types}
    return _finished(columns, any(len(one.dtype.names) < len(types) for one in arrays), usemask, asrecarray)


def join_by(
    key: Any,
    r1: Any,
    r2: Any,
    jointype: str = "inner",
    r1postfix: str = "1",
    r2postfix: str = "2",
    defaults: Any = None,
    usemask: bool = True,
    asrecarray: bool = False,
) -> AnyArray:
    names = [key] if isinstance(key, str) else list(key)
    keys = (zip(*(one[name].tolist() for name in names), strict=True) for one in (r1, r2))
    left, right = ({label: row for row, label in enumerate(labels)} for labels in keys)
    wanted = sorted({"inner": left.keys() & right, "outer": left.keys() | right, "leftouter": set(left)}[jointype])
    columns = {name: np.array([label[at] for label in wanted], r1.dtype[name]) for at, name in enumerate(names)}
    for one, other, rows, postfix in ((r1, r2, left, r1postfix), (r2, r1, right, r2postfix)):
        for name in (name for name in one.dtype.names if name not in names):
            title = name + postfix * (name in other.dtype.names)
            values = np.concatenate([one[name], _filler(one.dtype[name], 1, (defaults or {}).get(title))])
            columns[title] = values[np.array([rows.get(label, -1) for label in wanted], int)]
    return _finished(columns, len(wanted) > len(left.keys() & right), usemask, asrecarray)
