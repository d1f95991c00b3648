"""Arrays of records whose fields are also attributes."""

import numpy as np

__getattr__ = np._names.absent_from(__name__)


class record(np.void):
    __slots__ = ()

    def __getattr__(self, name):
        if name not in self.dtype.names:
            raise AttributeError(f"'record' object has no attribute '{name}'")
        return self[name]


class recarray(np.ndarray):
    __slots__ = ()

    def __getattr__(self, name):
        if name not in (self.dtype.names or ()):
            raise AttributeError(f"recarray has no attribute {name}")
        return self[name]

    def __setattr__(self, name, value):
        self[name] = value

    def __getitem__(self, key):
        part = np.asarray(self)[key]
        if isinstance(part, np.void):
            return record(part._array)
        return part.view(recarray) if part.dtype.names else part

    def __iter__(self):
        return map(self.__getitem__, range(len(self)))

    def __repr__(self):
        return f"rec.array({np.array2string(self, separator=', ', prefix='rec.array(', suffix=',')},\n{' ' * 10}dtype={self.dtype})"


def fromarrays(arrayList, dtype=None, names=None):
    columns = [np.asarray(column) for column in arrayList]
    names = [name.strip() for name in names.split(",")] if isinstance(names, str) else names or [""] * len(columns)
    table = np.zeros(columns[0].shape, dtype or [(name, column.dtype) for name, column in zip(names, columns, strict=True)])
    for name, column in zip(table.dtype.names, columns, strict=True):
        table[name] = column
    return table.view(recarray)


def fromrecords(recList, dtype=None, names=None):
    return fromarrays(zip(*recList, strict=True), dtype, names)


def array(obj, dtype=None, names=None):
    return np.array(obj, dtype).view(recarray) if isinstance(obj, np.ndarray) else fromrecords(obj, dtype, names)
