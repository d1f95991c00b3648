"""Connections, and their control of transactions."""

import operator
import os
import sys
from _thread import get_ident
from collections.abc import Buffer, Callable, Iterable, Iterator
from typing import Any, Self

import _heimdall_sqlite as native

from _heimdall.sqlite import errors
from _heimdall.sqlite.blob import Blob
from _heimdall.sqlite.constants import OTHERS, RESULTS
from _heimdall.sqlite.cursor import Cursor, Prepared
from _heimdall.sqlite.deprecations import soon_positional
from _heimdall.sqlite.errors import DataError, NotSupportedError, OperationalError, ProgrammingError, check_text

LEGACY_TRANSACTION_CONTROL = -1
# By the number of each limit: a value, SQL, columns, depth, compound selects, instructions, arguments, attached
# databases, a pattern, variables, triggers and threads.
LIMITS = (1_000_000_000, 1_000_000_000, 2000, 1000, 500, 250_000_000, 127, 10, 50_000, 250_000, 1000, 0)
SQL_LENGTH, FUNCTION_ARG, VARIABLE_NUMBER = 1, 6, 9

type Name = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class Connection:
    """SQLite database connection object."""

    __module__ = "sqlite3"
    Warning, Error, InterfaceError, DatabaseError = (
        errors.Warning,
        errors.Error,
        errors.InterfaceError,
        errors.DatabaseError,
    )
    DataError, OperationalError, IntegrityError = errors.DataError, errors.OperationalError, errors.IntegrityError
    InternalError, ProgrammingError = errors.InternalError, errors.ProgrammingError
    NotSupportedError = errors.NotSupportedError

    _database: native.Database
    _is_open = False
    _thread: int | None = None
    _trace: Callable[[str], object] | None = None
    _authorizer: object = None
    # Whether statements are looked into before they run.
    _is_vetting = False
    _isolation_level: str | None = ""
    _autocommit: int = LEGACY_TRANSACTION_CONTROL
    # The statement that opens a transaction before a change, if one does.
    _begins: str | None = None

    def __init__(
        self,
        database: Name,
        timeout: float = 5.0,
        detect_types: int = 0,
        isolation_level: str | None = "",
        check_same_thread: bool = True,
        factory: object = None,
        cached_statements: int = 128,
        uri: bool = False,
        *,
        autocommit: int = LEGACY_TRANSACTION_CONTROL,
    ) -> None:
        if b"\0" in (name := os.fsencode(database)):
            raise ValueError("embedded null byte")
        level, mode = checked_level(isolation_level), checked_mode(autocommit)
        sys.audit("sqlite3.connect", database)
        if self._is_open:
            self._is_open = False
            self._database.close()
        self.__dict__.pop("_database", None)
        self._database = native.open(name, bool(uri), float(timeout))
        self._is_open, self._trace, self._authorizer, self._is_vetting = True, None, None, False
        self._thread = get_ident() if check_same_thread else None
        self._detect_types, self._limits = operator.index(detect_types), list(LIMITS)
        self._cache: dict[str, Prepared] = {}
        self._cache_size = operator.index(cached_statements)
        self.row_factory: Callable[[Cursor, tuple[Any, ...]], object] | None = None
        self.text_factory: Callable[[bytes], object] = str
        self._set_control(level, mode)
        sys.audit("sqlite3.connect/handle", self)
        if mode is False:
            self._run("BEGIN")

    def __del__(self) -> None:
        if self._is_open:
            self._is_open = False
            self._database.close()
            if warnings := sys.modules.get("warnings"):
                warnings.warn(f"unclosed database in {self!r}", ResourceWarning, stacklevel=2, source=self)

    def __reduce_ex__(self, protocol: object) -> str:
        raise TypeError("cannot pickle 'sqlite3.Connection' object")

    def _check_thread(self) -> None:
        if self._thread is not None and self._thread != get_ident():
            raise ProgrammingError(
                "SQLite objects created in a thread can only be used in that same thread. The object was created in "
                f"thread id {self._thread} and this is thread id {get_ident()}."
            )

    def _check_open(self) -> native.Database:
        if self._is_open:
            return self._database
        if "_database" in self.__dict__:
            raise ProgrammingError("Cannot operate on a closed database.")
        raise ProgrammingError("Base Connection.__init__ not called.")

    def _check(self) -> native.Database:
        if not self._is_open or (self._thread is not None and self._thread != get_ident()):
            self._check_thread()
            self._check_open()
        return self._database

    def _prepare(self, sql: str, caller: str) -> Prepared | None:
        if not isinstance(sql, str):
            raise TypeError(f"{caller}() argument 1 must be str, not {'None' if sql is None else type(sql).__name__}")
        if len(sql.encode()) > self._limits[SQL_LENGTH]:
            raise DataError("query string is too large")
        if "\0" in sql:
            raise ProgrammingError("the query contains a null character")
        if not (statements := native.split(sql)):
            return None
        prepared = Prepared(self._database.prepare(statements[0]), statements[0])
        if len(statements) > 1:
            raise ProgrammingError("You can only execute one statement at a time.")
        if prepared.statement.parameter_count() > self._limits[VARIABLE_NUMBER]:
            raise errors.error(RESULTS["ERROR"], "too many SQL variables")
        if self._is_vetting:
            # What a statement reads can change with the schema, so it is vetted each time.
            self._vet(statements[0])
            return prepared
        self._cache[sql] = prepared
        if len(self._cache) > self._cache_size:
            self._cache.pop(next(iter(self._cache)), None)
        return prepared

    def _restrict(self) -> None:
        self._is_vetting = self._authorizer is not None or self._limits[FUNCTION_ARG] < LIMITS[FUNCTION_ARG]
        self._cache.clear()

    def _vet(self, sql: str) -> None:
        for kind, first, second, database, count in dict.fromkeys(self._database.actions(sql)):
            if count > self._limits[FUNCTION_ARG]:
                raise errors.error(RESULTS["ERROR"], f"too many arguments on function {second}")
            if self._authorizer is None:
                continue
            answer = self._database.ask(self._authorizer, [OTHERS[kind], first, second, database, None])
            if isinstance(answer, int) and answer == OTHERS["IGNORE"]:
                raise NotSupportedError("an authorizer cannot answer SQLITE_IGNORE in Heimdall")
            if not isinstance(answer, int) or answer != RESULTS["OK"]:
                details = {"READ": f"access to {first}.{second} is prohibited"}
                details["FUNCTION"] = f"not authorized to use function: {second}"
                raise errors.error(
                    RESULTS["ERROR" if kind == "FUNCTION" else "AUTH"], details.get(kind, "not authorized")
                )

    def _run(self, sql: str) -> None:
        statement = self._database.prepare(sql)
        if self._is_vetting:
            self._vet(sql)
        statement.repeat(iter([[None] * statement.parameter_count()]), False, self._trace)

    def _query(self, sql: str, parameters: tuple[object, ...] = ()) -> list[tuple[Any, ...]]:
        statement = self._database.prepare(sql)
        if self._is_vetting:
            self._vet(sql)
        statement.start(parameters, False, None)
        return statement.fetch(sys.maxsize)[0]

    def __call__(self, sql: str, /) -> object:
        self._check()
        return self._prepare(sql, "Connection")

    def cursor(self, factory: Callable[[Self], Cursor] = Cursor) -> Cursor:
        """Return a cursor for the connection."""
        self._check()
        if not issubclass(type(cursor := factory(self)), Cursor):
            raise TypeError(f"factory must return a cursor, not {type(cursor).__name__}")
        if self.row_factory is not None:
            cursor.row_factory = self.row_factory
        return cursor

    def execute(self, sql: str, parameters: object = (), /) -> Cursor:
        """Executes an SQL statement."""
        return Connection.cursor(self).execute(sql, parameters)

    def executemany(self, sql: str, parameters: Iterable[object], /) -> Cursor:
        """Repeatedly executes an SQL statement."""
        return Connection.cursor(self).executemany(sql, parameters)

    def executescript(self, sql_script: str, /) -> Cursor:
        """Executes multiple SQL statements at once."""
        return Connection.cursor(self).executescript(sql_script)

    def close(self) -> None:
        """Close the database connection. Any pending transaction is not committed implicitly."""
        self._check_thread()
        if "_database" not in self.__dict__:
            self._check_open()
        if self._is_open:
            if self._autocommit is False and self._database.in_transaction():
                self._run("ROLLBACK")
            self._is_open = False
            self._cache.clear()
            self._database.close()

    def _end(self, sql: str) -> None:
        database = self._check()
        if self._autocommit is not True and database.in_transaction():
            self._run(sql)
        if self._autocommit is False:
            self._run("BEGIN")

    def commit(self) -> None:
        """Commit any pending transaction to the database."""
        self._end("COMMIT")

    def rollback(self) -> None:
        """Roll back to the start of any pending transaction."""
        self._end("ROLLBACK")

    def __enter__(self) -> Self:
        self._check_open()
        return self

    def __exit__(self, kind: object, value: object, traceback: object, /) -> None:
        if kind is not None:
            return self._end("ROLLBACK")
        try:
            self._end("COMMIT")
        except errors.Error:
            self._end("ROLLBACK")
            raise

    def _set_control(self, level: str | None, mode: int) -> None:
        self._isolation_level, self._autocommit = level, mode
        self._begins = f"BEGIN {level}" if level is not None and mode == LEGACY_TRANSACTION_CONTROL else None

    @property
    def isolation_level(self) -> str | None:
        self._check_open()
        return self._isolation_level

    @isolation_level.setter
    def isolation_level(self, level: str | None) -> None:
        self._set_control(checked_level(level), self._autocommit)
        if level is None:
            self.commit()

    @isolation_level.deleter
    def isolation_level(self) -> None:
        raise AttributeError("cannot delete attribute")

    @property
    def autocommit(self) -> int:
        self._check()
        return self._autocommit

    @autocommit.setter
    def autocommit(self, mode: int) -> None:
        mode, is_in_transaction = checked_mode(mode), self._check().in_transaction()
        self._set_control(self._isolation_level, mode)
        if mode is is_in_transaction:
            self._run("COMMIT" if mode else "BEGIN")

    @autocommit.deleter
    def autocommit(self) -> None:
        raise AttributeError("cannot delete autocommit attribute")

    @property
    def in_transaction(self) -> bool:
        return self._check_open().in_transaction()

    @property
    def total_changes(self) -> int:
        return self._check_open().total_changes()

    def _check_function(self, name: str, count: int, what: str) -> native.Database:
        check_text(name, "argument 'name'")
        database = self._check()
        if not -1 <= count <= self._limits[FUNCTION_ARG]:
            raise ProgrammingError(f"'{what}' must be between -1 and {self._limits[FUNCTION_ARG]}, not {count}")
        return database

    @soon_positional("name", "narg", "func")
    def create_function(self, name: str, narg: int, func: object, *, deterministic: bool = False) -> None:
        """Creates a new function."""
        self._check_function(name, narg, "narg").define_function(name, narg, func, bool(deterministic))

    @soon_positional("name", "n_arg", "aggregate_class")
    def create_aggregate(self, name: str, n_arg: int, aggregate_class: object) -> None:
        """Creates a new aggregate."""
        self._check_function(name, n_arg, "n_arg").define_aggregate(name, n_arg, aggregate_class)

    def create_window_function(self, name: str, num_params: int, aggregate_class: object, /) -> None:
        """Creates or redefines an aggregate window function."""
        self._check_function(name, num_params, "num_params").define_aggregate(name, num_params, aggregate_class)

    def create_collation(self, name: str, callback: Callable[[str, str], int] | None, /) -> None:
        """Creates a collation function."""
        check_text(name, "create_collation() argument 1")
        database = self._check()
        if callback is None:
            return database.define_collation(name, None)
        if not callable(callback):
            raise TypeError("parameter must be callable")
        database.define_collation(name, lambda left, right: max(-1, min(1, callback(left, right))))

    @soon_positional("authorizer_callback")
    def set_authorizer(self, authorizer_callback: object) -> None:
        """Set authorizer callback."""
        self._check()
        self._authorizer = authorizer_callback
        self._restrict()

    @soon_positional("progress_handler")
    def set_progress_handler(self, progress_handler: object, n: int) -> None:
        """Set progress handler callback."""
        self._check().set_progress_handler(progress_handler, max(n, 0))

    @soon_positional("trace_callback")
    def set_trace_callback(self, trace_callback: Callable[[str], object] | None) -> None:
        """Set a trace callback called for each SQL statement (passed as unicode)."""
        self._check()
        self._trace = trace_callback

    def interrupt(self) -> None:
        """Abort any pending database operation."""
        self._check_open().interrupt()

    def getlimit(self, category: int, /) -> int:
        """Get connection run-time limits."""
        return self.setlimit(category, -1)

    def setlimit(self, category: int, limit: int, /) -> int:
        """Set connection run-time limits."""
        self._check()
        if not 0 <= category < len(LIMITS):
            raise ProgrammingError("'category' is out of bounds")
        old = self._limits[category]
        if limit >= 0 and (limit := min(limit, LIMITS[category])) != old:
            if category not in (SQL_LENGTH, FUNCTION_ARG, VARIABLE_NUMBER):
                raise NotSupportedError("this limit cannot be changed in Heimdall")
            self._limits[category] = limit
            self._restrict()
        return old

    def getconfig(self, op: int, /) -> bool:
        """Query a boolean connection configuration option."""
        self._check()
        if op == OTHERS["DBCONFIG_ENABLE_FKEY"]:
            return bool(self._query("PRAGMA foreign_keys")[0][0])
        name = next((name for name, number in OTHERS.items() if number == op and name.startswith("DBCONFIG_")), None)
        if name is None:
            raise ValueError(f"unknown config 'op': {op}")
        return name[9:] in ("ENABLE_TRIGGER", "ENABLE_VIEW", "DQS_DML", "DQS_DDL", "TRUSTED_SCHEMA")

    def setconfig(self, op: int, enable: bool = True, /) -> None:
        """Set a boolean connection configuration option."""
        if self.getconfig(op) != bool(enable):
            if op != OTHERS["DBCONFIG_ENABLE_FKEY"]:
                raise NotSupportedError("this option cannot be changed in Heimdall")
            self._query(f"PRAGMA foreign_keys = {int(bool(enable))}")

    def iterdump(self, *, filter: str | None = None) -> Iterator[str]:
        """Returns iterator to the dump of the database in an SQL text format."""
        self._check_open()
        lines: Iterator[str] = __import__("sqlite3.dump").dump._iterdump(self, filter=filter)
        return lines

    def serialize(self, *, name: str = "main") -> bytes:
        """Serialize a database into a byte string."""
        return self._check().serialize(name)

    def deserialize(self, data: Buffer, /, *, name: str = "main") -> None:
        """Load a serialized database."""
        if not (view := memoryview(data)).contiguous:
            raise BufferError("memoryview: underlying buffer is not C-contiguous")
        self._check().deserialize(name, bytes(view))

    def backup(
        self,
        target: Connection,
        *,
        pages: int = -1,
        progress: Callable[[int, int, int], object] | None = None,
        name: str = "main",
        sleep: float = 0.25,
    ) -> None:
        """Makes a backup of the database."""
        if not isinstance(target, Connection):
            raise TypeError(f"backup() argument 'target' must be sqlite3.Connection, not {type(target).__name__}")
        source, destination = self._check(), target._check_open()
        if target is self:
            raise ValueError("target cannot be the same connection instance")
        if progress is not None and not callable(progress):
            raise TypeError("progress argument must be a callable")
        if destination.in_transaction():
            raise OperationalError("target is in transaction")
        image = source.serialize(name)
        size = int.from_bytes(image[16:18])
        total = len(image) // (65536 if size == 1 else size)
        # The copy is made in one step, from the source as it is after the last call.
        if progress and pages > 0:
            for remaining in range(total - pages, 0, -pages):
                progress(RESULTS["OK"], remaining, total)
            image = source.serialize(name)
        destination.restore(image)
        if progress:
            progress(RESULTS["DONE"], 0, total)

    def blobopen(self, table: str, column: str, rowid: int, /, *, readonly: bool = False, name: str = "main") -> Blob:
        """Open and return a BLOB object."""
        self._check()
        return Blob._open(self, name, table, column, operator.index(rowid), readonly)


def checked_level(level: object) -> str | None:
    if level is None:
        return None
    if not isinstance(level, str):
        raise TypeError("isolation_level must be str or None")
    check_text(level, "isolation_level")
    if not str.isascii(level) or str.upper(level) not in ("", "DEFERRED", "IMMEDIATE", "EXCLUSIVE"):
        raise ValueError("isolation_level string must be '', 'DEFERRED', 'IMMEDIATE', or 'EXCLUSIVE'")
    return str.upper(level)


def checked_mode(mode: object) -> int:
    if isinstance(mode, bool) or (isinstance(mode, int) and mode == LEGACY_TRANSACTION_CONTROL):
        return mode
    raise ValueError("autocommit must be True, False, or sqlite3.LEGACY_TRANSACTION_CONTROL")
