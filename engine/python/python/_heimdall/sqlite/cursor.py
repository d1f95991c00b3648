"""Cursors, and the rows that they give."""

import operator
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Self

import _heimdall_sqlite as native

from _heimdall.sqlite import adapting
from _heimdall.sqlite.errors import DataError, ProgrammingError, check_text

if TYPE_CHECKING:
    from _heimdall.sqlite.connection import Connection

PARSE_DECLTYPES, PARSE_COLNAMES = 1, 2
# Fewer rows do not pay for compiling a statement that takes many at once.
LEAST_BATCH = 500

type Description = tuple[tuple[str, None, None, None, None, None, None], ...]
type Converter = Callable[[bytes], object] | None


class Prepared:
    """A statement in a connection's cache. Only one cursor runs it at a time."""

    __slots__ = ("columns", "description", "is_busy", "is_change", "statement")

    def __init__(self, statement: native.Statement, sql: str) -> None:
        self.statement = statement
        self.is_change = sql[:7].lower().startswith(("insert", "update", "delete", "replace"))
        self.is_busy = False
        self.columns: list[tuple[str, str | None]] = []
        self.description: Description | None = None


def check_size(size: int, name: str) -> int:
    if (size := operator.index(size)) < 0:
        raise ValueError(f"{name} must be positive")
    if size >= 1 << 32:
        raise OverflowError("Python int too large for C uint32_t")
    return size


def converter_for(name: str, declared_type: str | None, detect_types: int) -> Converter:
    type_name, closing, _ = name.partition("[")[2].partition("]")
    if detect_types & PARSE_COLNAMES and closing and (converter := adapting.converters.get(type_name.upper())):
        return converter
    if detect_types & PARSE_DECLTYPES and declared_type:
        return adapting.converters.get(declared_type.replace("(", " ").partition(" ")[0].upper())
    return None


class Cursor:
    """SQLite database cursor class."""

    __module__ = "sqlite3"
    _connection: Connection | None = None
    # The statement that has rows left.
    _running: Prepared | None = None
    _converters: list[Converter] | None = None
    _description: Description | None = None
    _rowcount = -1
    _lastrowid: int | None = None
    _arraysize = 1
    _is_closed = _is_in_use = False
    row_factory: Callable[[Cursor, tuple[Any, ...]], object] | None = None

    def __init__(self, connection: Connection, /) -> None:
        if not hasattr(type(connection), "_prepare"):
            raise TypeError(f"Cursor() argument 1 must be sqlite3.Connection, not {type(connection).__name__}")
        if self._is_in_use:
            raise ProgrammingError("Recursive use of cursors not allowed.")
        self._connection = connection
        connection._check_thread()

    def __reduce_ex__(self, protocol: object) -> str:
        raise TypeError("cannot pickle 'sqlite3.Cursor' object")

    connection = property(operator.attrgetter("_connection"))
    description = property(operator.attrgetter("_description"))
    lastrowid = property(operator.attrgetter("_lastrowid"))
    rowcount = property(operator.attrgetter("_rowcount"))

    @property
    def arraysize(self) -> int:
        return self._arraysize

    @arraysize.setter
    def arraysize(self, size: int) -> None:
        self._arraysize = check_size(size, "arraysize")

    @arraysize.deleter
    def arraysize(self) -> None:
        raise AttributeError("arraysize cannot be deleted")

    def _check(self) -> Connection:
        connection = self._connection
        if connection is None:
            raise ProgrammingError("Base Cursor.__init__ not called.")
        if self._is_closed:
            raise ProgrammingError("Cannot operate on a closed cursor.")
        if self._is_in_use:
            raise ProgrammingError("Recursive use of cursors not allowed.")
        connection._check()
        return connection

    def _stop(self) -> None:
        if running := self._running:
            self._running, running.is_busy = None, False
            running.statement.reset()

    def __del__(self) -> None:
        # A statement that is left half read would hold its lock.
        if self._running:
            self._stop()

    def _begin(self, connection: Connection, sql: str, caller: str) -> Prepared | None:
        if self._running:
            self._stop()
        self._description, self._rowcount = None, -1
        prepared = connection._cache.get(sql) if type(sql) is str else None
        if prepared is None or prepared.is_busy:
            prepared = connection._prepare(sql, caller)
        if prepared and prepared.is_change:
            self._rowcount = 0
            if connection._begins and not connection._database.in_transaction():
                connection._run(connection._begins)
        return prepared

    def execute(self, sql: str, parameters: object = (), /) -> Self:
        """Executes an SQL statement."""
        connection = self._check()
        if not (prepared := self._begin(connection, sql, "execute")):
            return self
        database = connection._database
        self._is_in_use = prepared.is_busy = True
        try:
            has_row, columns = prepared.statement.start(parameters, adapting.adapts_all, connection._trace)
        except BaseException:
            self._rowcount = -1
            raise
        finally:
            self._is_in_use = prepared.is_busy = False
        if columns is not None:
            names = [name for name, _ in columns]
            if connection._detect_types & PARSE_COLNAMES:
                names = [name.partition("[")[0].removesuffix(" ") if "[" in name else name for name in names]
            prepared.columns = columns
            prepared.description = tuple((name, None, None, None, None, None, None) for name in names) or None
        self._description = prepared.description
        if has_row:
            self._running, prepared.is_busy = prepared, True
            if detect_types := connection._detect_types:
                converters = [converter_for(*column, detect_types) for column in prepared.columns]
                self._converters = converters if any(converters) else None
        elif prepared.is_change:
            self._rowcount = database.changes()
        self._lastrowid = database.last_row_id()
        return self

    def executemany(self, sql: str, seq_of_parameters: Iterable[object], /) -> Self:
        """Repeatedly executes an SQL statement."""
        connection, sets = self._check(), iter(seq_of_parameters)
        prepared = self._begin(connection, sql, "executemany")
        if not prepared or prepared.statement.is_read_only():
            raise ProgrammingError("executemany() can only execute DML statements.")
        self._is_in_use = prepared.is_busy = True
        self._rowcount = -1
        try:
            is_long_list = isinstance(seq_of_parameters, list | tuple) and len(seq_of_parameters) >= LEAST_BATCH
            if is_long_list and not connection._trace:
                changes = prepared.statement.repeat_at_once(list(sets), adapting.adapts_all)
            else:
                changes = prepared.statement.repeat(sets, adapting.adapts_all, connection._trace)
        finally:
            self._is_in_use = prepared.is_busy = False
        if prepared.is_change:
            self._rowcount = changes
        return self

    def executescript(self, sql_script: str, /) -> Self:
        """Executes multiple SQL statements at once."""
        check_text(sql_script, "executescript() argument")
        connection = self._check()
        if len(sql_script) > connection._limits[1]:
            raise DataError("query string is too large")
        if connection._autocommit == -1:
            connection.commit()
        for sql in native.split(sql_script):
            connection._run(sql)
        return self

    def _fetch(self, count: int) -> list[Any]:
        connection = self._check()
        if not (running := self._running):
            return []
        self._is_in_use, has_more = True, False
        rows: list[Any]
        try:
            rows, has_more = running.statement.fetch(count)
            if self._converters or connection.text_factory is not str:
                rows = [self._converted(row, connection.text_factory) for row in rows]
        finally:
            self._is_in_use = False
            if not has_more:
                self._running, running.is_busy = None, False
        if not has_more and running.is_change:
            self._rowcount = connection._database.changes()
        if (factory := self.row_factory) is not None:
            return [factory(self, row) for row in rows]
        return rows

    def _converted(self, row: tuple[Any, ...], text_factory: Callable[[bytes], object]) -> tuple[Any, ...]:
        values = list(row)
        for index, value in enumerate(row):
            if self._converters and (converter := self._converters[index]):
                raw = value if isinstance(value, bytes) else str(value).encode()
                values[index] = None if value is None or value == b"" else converter(raw)
            elif text_factory is not str and isinstance(value, str):
                values[index] = text_factory(value.encode())
        return tuple(values)

    def fetchone(self) -> Any:
        """Fetches one row from the resultset."""
        rows = self._fetch(1)
        return rows[0] if rows else None

    def fetchmany(self, size: int = adapting.MISSING) -> list[Any]:
        """Fetches several rows from the resultset."""
        return self._fetch(self._arraysize if size is adapting.MISSING else check_size(size, "size"))

    def fetchall(self) -> list[Any]:
        """Fetches all rows from the resultset."""
        return self._fetch(sys.maxsize)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        if rows := self._fetch(1):
            return rows[0]
        raise StopIteration

    def setinputsizes(self, sizes: object, /) -> None:
        """Required by DB-API. Does nothing in sqlite3."""

    def setoutputsize(self, size: object, column: object = None, /) -> None:
        """Required by DB-API. Does nothing in sqlite3."""

    def close(self) -> None:
        """Closes the cursor."""
        was_closed, self._is_closed = self._is_closed, False
        try:
            self._check()
        finally:
            self._is_closed = was_closed
        self._stop()
        self._is_closed = True


class Row:
    __module__ = "sqlite3"
    __slots__ = ("_description", "_values")

    def __init__(self, cursor: Cursor, data: tuple[Any, ...], /) -> None:
        if not issubclass(type(cursor), Cursor) or not isinstance(data, tuple):
            raise TypeError("Row() takes a sqlite3.Cursor and a tuple")
        self._description, self._values = cursor._description or (), data

    def __reduce_ex__(self, protocol: object) -> str:
        raise TypeError("cannot pickle 'sqlite3.Row' object")

    def keys(self) -> list[str]:
        """Returns the keys of the row."""
        return [column[0] for column in self._description]

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            folded = key.lower() if key.isascii() else None
            for column, value in zip(self._description, self._values, strict=False):
                if column[0] == key or (column[0].lower() == folded and column[0].isascii()):
                    return value
            raise IndexError(f"No item with key {key!r}")
        try:
            return self._values[key]
        except TypeError:
            raise IndexError("Index must be int or string") from None

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Row):
            return NotImplemented
        return self._description == other._description and self._values == other._values

    def __hash__(self) -> int:
        return hash(self._description) ^ hash(self._values)
