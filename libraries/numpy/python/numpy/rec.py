"""Arrays of records whose fields are also attributes."""

from __future__ import annotations

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import DTypeLike


__getattr__ = np._names.absent_from(__name__)


class record(np.void):
    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name not in self.dtype.names:
            raise AttributeError(f"'record' object has no attribute '{name}'")
        return self[name]


class recarray(np.ndarray):
    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name not in (self.dtype.names or ()):
            raise AttributeError(f"recarray has no attribute {name}")
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __getitem__(self, key: Any) -> Any:
        part = np.asarray(self)[key]
        if isinstance(part, np.void):
            return record(part._array)
        return part.view(recarray) if part.dtype.names else part

    def __iter__(self) -> Any:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        rows = np.array2string(self, separator=", ", prefix="rec.array(", suffix=",")
        return f"rec.array({rows},\n{' ' * 10}dtype={self.dtype})"


def fromarrays(arrayList: Any, dtype: DTypeLike = None, *, names: Any = None) -> recarray:
    columns = [np.asarray(column) for column in arrayList]
    names = [name.strip() for name in names.split(",")] if isinstance(names, str) else names or [""] * len(columns)
    table = np.zeros(
        columns[0].shape, dtype or [(name, column.dtype) for name, column in zip(names, columns, strict=True)]
    )
    for name, column in zip(table.dtype.names, columns, strict=True):
        table[name] = column
    return table._as_class(recarray)


def fromrecords(recList: Any, dtype: DTypeLike = None, *, names: Any = None) -> recarray:
    return fromarrays(zip(*recList, strict=True), dtype, names=names)


def array(obj: Any, dtype: DTypeLike = None, *, names: Any = None) -> recarray:
    return (
        np.array(obj, dtype)._as_class(recarray)
        if isinstance(obj, np.ndarray)
        else fromrecords(obj, dtype, names=names)
    )
