"""`multiprocessing.Value` and `Array`. There is no ctypes, so a type is named by its code, as in `array`."""

from __future__ import annotations

import operator
import os
import struct
from multiprocessing import context, get_context

import _heimdall_sharing as sharing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

__all__ = ["Array", "RawArray", "RawValue", "Value", "synchronized"]

_CODES = "cubBhHiIlLqQfd"


class _Array:
    def __init__(self, code: str, length: int, name: str | None = None) -> None:
        if not isinstance(code, str) or len(code) != 1 or code not in _CODES:
            raise TypeError(f"the type must be one of the codes {_CODES!r}, not {code!r}")
        self._code, self._length, self._name = code, length, name or os.urandom(16).hex()
        self._format = "I" if code == "u" else code
        self._size = struct.calcsize(self._format)
        self._memory = sharing.memory(self._name, None if name else self._size * length)

    def __reduce__(self) -> tuple[type, tuple[str, int, str]]:
        context.assert_spawning(self)
        return type(self), (self._code, self._length, self._name)

    def _pack(self, item: Any) -> bytes:
        if self._code == "u":
            return struct.pack("I", ord(item))
        if self._code == "c":
            return struct.pack("c", bytes([item]) if isinstance(item, int) else item)
        if self._code in "fd":
            return struct.pack(self._code, item)
        # As in C, a number that is too large loses its high bits.
        return struct.pack(self._code.upper(), operator.index(item) % (1 << 8 * self._size))

    def _read(self, start: int, count: int) -> list[Any]:
        items = struct.unpack(f"{count}{self._format}", self._memory.read(start * self._size, count * self._size))
        return [*map(chr, items)] if self._code == "u" else [*items]

    def _position(self, index: int) -> int:
        if not -self._length <= operator.index(index) < self._length:
            raise IndexError("invalid index")
        return operator.index(index) % self._length

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        return iter(self._read(0, self._length))

    def __getitem__(self, index: int | slice) -> Any:
        if not isinstance(index, slice):
            return self._read(self._position(index), 1)[0]
        span = range(self._length)[index]
        low = min(span[0], span[-1]) if span else 0
        items = self._read(low, abs(span[-1] - span[0]) + 1 if span else 0)[:: span.step]
        return b"".join(items) if self._code == "c" else "".join(items) if self._code == "u" else items

    def __setitem__(self, index: int | slice, value: Any) -> None:
        span, items = (range(self._length)[index], value) if isinstance(index, slice) else ([index], [value])
        if len(span) != len(items):
            raise ValueError("Can only assign sequence of same size")
        for position, item in zip(span, items, strict=True):
            self._memory.write(self._position(position) * self._size, self._pack(item))


class _String(_Array):
    @property
    def raw(self) -> bytes:
        return self._memory.read(0, self._length)

    @raw.setter
    def raw(self, value: bytes) -> None:
        if len(value) > self._length:
            raise ValueError("byte string too long")
        self._memory.write(0, value)

    @property
    def value(self) -> bytes:
        return self.raw.partition(b"\0")[0]

    @value.setter
    def value(self, value: bytes) -> None:
        self.raw = value + b"\0" * (len(value) < self._length)


class _Value:
    def __init__(self, cell: _Array) -> None:
        self._cell = cell

    @property
    def value(self) -> Any:
        return self._cell[0]

    @value.setter
    def value(self, value: Any) -> None:
        self._cell[0] = value


def _locked(name: str) -> property:
    def read(self: SynchronizedBase) -> Any:
        with self:
            return getattr(self._obj, name)

    def write(self: SynchronizedBase, value: Any) -> None:
        with self:
            setattr(self._obj, name, value)

    return property(read, write)


class SynchronizedBase:
    """A shared object whose every use holds a lock."""

    def __init__(self, obj: Any, lock: Any) -> None:
        self._obj, self._lock, self.acquire, self.release = obj, lock, lock.acquire, lock.release

    def __reduce__(self) -> tuple[type, tuple[Any, Any]]:
        return type(self), (self._obj, self._lock)

    def __enter__(self) -> Any:
        return self.acquire()

    def __exit__(self, *error: object) -> None:
        self.release()

    def get_obj(self) -> Any:
        return self._obj

    def get_lock(self) -> Any:
        return self._lock


class Synchronized(SynchronizedBase):
    value = _locked("value")


class SynchronizedArray(SynchronizedBase):
    def __len__(self) -> int:
        return len(self._obj)

    def __getitem__(self, index: int | slice) -> Any:
        with self:
            return self._obj[index]

    def __setitem__(self, index: int | slice, value: Any) -> None:
        with self:
            self._obj[index] = value


class SynchronizedString(SynchronizedArray):
    value, raw = _locked("value"), _locked("raw")


def RawValue(typecode_or_type: str, *args: Any) -> _Value:
    """Return a value in shared memory."""
    return _Value(RawArray(typecode_or_type, args or 1))


def RawArray(typecode_or_type: str, size_or_initializer: int | Sequence[Any]) -> _Array:
    """Return an array in shared memory."""
    kind = _String if typecode_or_type == "c" else _Array
    if isinstance(size_or_initializer, int):
        return kind(typecode_or_type, size_or_initializer)
    array = kind(typecode_or_type, len(size_or_initializer))
    array[:] = size_or_initializer
    return array


def synchronized(obj: Any, lock: Any = None, ctx: Any = None) -> SynchronizedBase:
    """Wrap a raw value or array, so that each use holds the lock."""
    kind = {_Value: Synchronized, _Array: SynchronizedArray, _String: SynchronizedString}[type(obj)]
    return kind(obj, (ctx or get_context()).RLock() if lock in (True, None) else lock)


def Value(typecode_or_type: str, *args: Any, lock: Any = True, ctx: Any = None) -> Any:
    """Return a value in shared memory, with a lock unless `lock` is False."""
    raw = RawValue(typecode_or_type, *args)
    return raw if lock is False else synchronized(raw, lock, ctx)


def Array(typecode_or_type: str, size_or_initializer: int | Sequence[Any], *, lock: Any = True, ctx: Any = None) -> Any:
    """Return an array in shared memory, with a lock unless `lock` is False."""
    raw = RawArray(typecode_or_type, size_or_initializer)
    return raw if lock is False else synchronized(raw, lock, ctx)
