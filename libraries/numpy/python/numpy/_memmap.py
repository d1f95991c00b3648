"""`memmap`. Guest code cannot map a file, so the array is in memory, and what is assigned is written through."""

from __future__ import annotations

import os

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, DTypeLike

MODES = {"readonly": "r", "readwrite": "r+", "write": "w+", "copyonwrite": "c"}
CHANGING = "__iadd__ __isub__ __imul__ __itruediv__ __ifloordiv__ __imod__ __ipow__ __iand__ __ior__ __ixor__ fill sort"


class Backing:
    """The bytes of a part of a file. They are saved once more when the last array that shares them has gone."""

    def __init__(self, path: str, mode: str, offset: int, data: AnyArray) -> None:
        self.path, self.mode, self.offset, self.data = path, mode, offset, data
        self.file = open(path, "r+b", buffering=0) if "+" in mode else None  # noqa: SIM115

    def save(self, start: int = 0, end: int | None = None) -> None:
        if self.file is not None:
            self.file.seek(self.offset + start)
            self.file.write(self.data[start:end].tobytes())

    def __del__(self) -> None:
        if self.file is not None:
            with self.file:
                self.save()


class memmap(np.ndarray):
    __module__ = "numpy"
    _backing: Backing | None = None

    def __new__(
        cls,
        filename: Any,
        dtype: DTypeLike = "uint8",
        mode: str = "r+",
        offset: int = 0,
        shape: Any = None,
        order: str = "C",
    ) -> Any:
        path, dtype, mode = (
            os.path.abspath(getattr(filename, "name", filename) if hasattr(filename, "read") else filename),
            np.dtype(dtype),
            MODES.get(mode, mode),
        )
        if mode not in MODES.values():
            raise ValueError(f"mode must be one of {[*MODES.values(), *MODES]!r} (got {mode!r})")
        if mode == "w+" and shape is None:
            raise ValueError("shape must be given if mode == 'w+'")
        with open(path, f"{mode}b" if "+" in mode else "rb") as file:
            length = file.seek(0, os.SEEK_END)
            size = length - offset if shape is None else int(np.prod(shape)) * dtype.itemsize
            if size % dtype.itemsize:
                raise ValueError("Size of available data is not a multiple of the data-type size.")
            if offset + size > length:
                if "+" not in mode:
                    raise ValueError("mmap length is greater than file size")
                file.truncate(offset + size)
            file.seek(offset)
            data = np.frombuffer(file.read(size), "uint8").copy()
        made: Any = data.view(dtype).reshape(-1 if shape is None else shape, order=order).view(cls)
        made._backing = Backing(path, mode, offset, data)
        made._allow_writes(mode != "r")
        return made

    @property
    def filename(self) -> str | None:
        return self._backing.path if self._backing else None

    @property
    def mode(self) -> str | None:
        return self._backing.mode if self._backing else None

    @property
    def offset(self) -> int | None:
        return self._backing.offset if self._backing else None

    def __getitem__(self, key: Any) -> Any:
        part = np.asarray(self)[key]
        if not isinstance(part, np.ndarray) or not part._shares(self):
            return part
        view: Any = part.view(memmap)
        view._backing = self._backing
        return view

    def __setitem__(self, key: Any, value: Any) -> None:
        whole = np.asarray(self)
        whole[key] = value
        parts = key if isinstance(key, tuple) else (key,)
        is_view = all(isinstance(part, (int, np.integer, slice)) for part in parts)
        self._save(whole[(*parts, ...)] if is_view else whole)

    def _save(self, part: AnyArray) -> None:
        if self._backing is not None and part.size:
            reaches = [(count - 1) * stride for count, stride in zip(part.shape, part.strides, strict=True)]
            start = part._offset + sum(reach for reach in reaches if reach < 0)
            self._backing.save(start, start + sum(map(abs, reaches)) + part.itemsize)

    def flush(self) -> None:
        if self._backing is not None:
            self._backing.save()


def saving(name: str) -> Any:
    def method(self: memmap, *args: Any, **kwargs: Any) -> memmap | None:
        result = getattr(np.asarray(self), name)(*args, **kwargs)
        self._save(self)
        return None if result is None else self

    return method


for _name in CHANGING.split():
    setattr(memmap, _name, saving(_name))
