"""A file-like view of one stored value."""

import operator
from collections.abc import Buffer
from typing import TYPE_CHECKING, Any, Self

from _heimdall.sqlite.errors import ProgrammingError, error

if TYPE_CHECKING:
    from _heimdall.sqlite.connection import Connection


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Blob:
    __module__ = "sqlite3"
    _connection: Connection
    _content: bytearray
    _select: str
    _update: str | None
    _is_text: bool
    _changes: int
    _position = 0
    _is_closed = False

    def __new__(cls, *arguments: object) -> Self:
        raise TypeError("cannot create 'sqlite3.Blob' instances")

    @classmethod
    def _open(cls, connection: Connection, name: str, table: str, column: str, row: int, readonly: bool) -> Self:
        blob, target = object.__new__(cls), f"{quoted(name)}.{quoted(table)}"
        blob._connection = connection
        blob._select = f"SELECT {quoted(table)}.{quoted(column)} FROM {target} WHERE rowid = {row}"
        blob._update = None if readonly else f"UPDATE {target} SET {quoted(column)} = {{}} WHERE rowid = {row}"
        if not (rows := connection._query(blob._select)):
            raise error(1, f"no such rowid: {row}")
        if not isinstance(value := rows[0][0], bytes | str):
            kind = {int: "integer", float: "real"}.get(type(value), "null")
            raise error(1, f"cannot open value of type {kind}")
        blob._is_text, blob._changes = isinstance(value, str), connection.total_changes
        blob._content = bytearray(value.encode() if isinstance(value, str) else value)
        return blob

    def __reduce_ex__(self, protocol: object) -> str:
        raise TypeError("cannot pickle 'sqlite3.Blob' object")

    def _check(self) -> None:
        self._connection._check()
        if self._is_closed:
            raise ProgrammingError("Cannot operate on a closed blob.")

    def _current(self) -> bytearray:
        """The content, unless a statement has changed it since."""
        self._check()
        if self._changes != self._connection.total_changes:
            rows = self._connection._query(self._select)
            if not rows or (rows[0][0].encode() if isinstance(rows[0][0], str) else rows[0][0]) != self._content:
                raise error(4, "query aborted")
            self._changes = self._connection.total_changes
        return self._content

    def _store(self, place: slice, data: bytes) -> None:
        content = self._current().copy()
        if self._update is None:
            raise error(8, "attempt to write a readonly database")
        content[place] = data
        before, _, after = self._update.rpartition("{}")
        self._connection._query(before + ("CAST(? AS TEXT)" if self._is_text else "?") + after, (bytes(content),))
        self._content, self._changes = content, self._connection.total_changes

    def close(self) -> None:
        """Close the blob."""
        self._connection._check()
        self._is_closed = True

    def read(self, length: int = -1, /) -> bytes:
        """Read data at the current offset position."""
        data = bytes(self._current()[self._position : None if length < 0 else self._position + length])
        self._position += len(data)
        return data

    def write(self, data: Buffer, /) -> None:
        """Write data at the current offset."""
        self._check()
        data = bytes(memoryview(data))
        if (end := self._position + len(data)) > len(self._content):
            raise ValueError("data longer than blob length")
        self._store(slice(self._position, end), data)
        self._position = end

    def seek(self, offset: int, origin: int = 0, /) -> None:
        """Set the current access position to offset."""
        self._check()
        if origin not in (0, 1, 2):
            raise ValueError("'origin' should be os.SEEK_SET, os.SEEK_CUR, or os.SEEK_END")
        position = operator.index(offset) + (0, self._position, len(self._content))[origin]
        if position >= 1 << 31:
            raise OverflowError("seek offset results in overflow")
        if not 0 <= position <= len(self._content):
            raise ValueError("offset out of blob range")
        self._position = position

    def tell(self) -> int:
        """Return the current access position for the blob."""
        self._check()
        return self._position

    def __enter__(self) -> Self:
        self._check()
        return self

    def __exit__(self, kind: object, value: object, traceback: object, /) -> None:
        self._check()
        self.close()

    def __len__(self) -> int:
        self._check()
        return len(self._content)

    __iter__ = None

    def _index(self, key: Any) -> int:
        if not hasattr(key, "__index__"):
            raise TypeError("Blob indices must be integers")
        if abs(index := operator.index(key)) >= 1 << 63:
            raise IndexError("cannot fit 'int' into an index-sized integer")
        if not -len(self) <= index < len(self):
            raise IndexError("Blob index out of range")
        return index % len(self)

    def __getitem__(self, key: int | slice) -> int | bytes:
        content = self._current()
        return bytes(content[key]) if isinstance(key, slice) else content[self._index(key)]

    def __setitem__(self, key: int | slice, value: Any) -> None:
        self._check()
        if isinstance(key, slice):
            count = len(range(*key.indices(len(self))))
            if not memoryview(value).contiguous:
                raise BufferError("memoryview: underlying buffer is not C-contiguous")
            if len(data := bytes(value)) != count:
                raise IndexError("Blob slice assignment is wrong size")
            if count:
                self._store(key, data)
            return
        index = self._index(key)
        if not 0 <= operator.index(value) < 256:
            raise ValueError("byte must be in range(0, 256)")
        self._store(slice(index, index + 1), bytes([value]))

    def __delitem__(self, key: int | slice) -> None:
        raise TypeError(f"Blob doesn't support {'slice' if isinstance(key, slice) else 'item'} deletion")
