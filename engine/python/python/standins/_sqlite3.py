"""What the `sqlite3` package takes from its C half. The names with an underscore are for our native module."""

from typing import Any

import _heimdall_sqlite as _native
from _heimdall.sqlite import adapting as _adapting
from _heimdall.sqlite import constants as _constants
from _heimdall.sqlite import deprecations as _deprecations
from _heimdall.sqlite import errors as _errors
from _heimdall.sqlite.adapting import PrepareProtocol, adapt, adapters, converters, register_adapter, register_converter
from _heimdall.sqlite.blob import Blob
from _heimdall.sqlite.connection import LEGACY_TRANSACTION_CONTROL, Connection
from _heimdall.sqlite.cursor import PARSE_COLNAMES, PARSE_DECLTYPES, Cursor, Row
from _heimdall.sqlite.errors import (
    DatabaseError,
    DataError,
    Error,
    IntegrityError,
    InterfaceError,
    InternalError,
    NotSupportedError,
    OperationalError,
    ProgrammingError,
    Warning,
)

# fmt: off
__all__ = [
    "LEGACY_TRANSACTION_CONTROL", "PARSE_COLNAMES", "PARSE_DECLTYPES", "Blob", "Connection", "Cursor", "DataError",
    "DatabaseError", "Error", "IntegrityError", "InterfaceError", "InternalError", "NotSupportedError",
    "OperationalError", "PrepareProtocol", "ProgrammingError", "Row", "Warning", "adapt", "adapters",
    "complete_statement", "connect", "converters", "enable_callback_tracebacks", "register_adapter",
    "register_converter", "sqlite_version", "threadsafety",
]
# fmt: on

_numbers = {f"SQLITE_{name}": number for name, number in (_constants.RESULTS | _constants.OTHERS).items()}
globals().update(_numbers)
__all__ += _numbers

sqlite_version = _native.VERSION
threadsafety = 3

_error, _in_order = _errors.error, _adapting.in_order
_adapted, _refuse_parameter = _adapting.adapted, _adapting.refuse_parameter
_tracebacks_are_on = False


def _shows_tracebacks() -> bool:
    return _tracebacks_are_on


def enable_callback_tracebacks(enable: bool, /) -> None:
    """Enable or disable callback functions throwing errors to stderr."""
    global _tracebacks_are_on
    _tracebacks_are_on = bool(enable)


def complete_statement(statement: str) -> bool:
    """Checks if a string contains a complete SQL statement."""
    _errors.check_text(statement, "complete_statement() argument 'statement'")
    return _native.is_complete(statement)


def connect(*arguments: Any, **options: Any) -> Connection:
    """Open a connection to the SQLite database file 'database'. Use ":memory:" for one that is never saved."""
    if len(arguments) > 1:
        later = "timeout", "detect_types", "isolation_level", "check_same_thread", "factory", "cached_statements", "uri"
        _deprecations.warn("more than 1 positional argument to sqlite3.connect()", later, "keyword")
    factory = arguments[5] if len(arguments) > 5 else options.get("factory", Connection)
    connection: Connection = factory(*arguments, **options)
    return connection
