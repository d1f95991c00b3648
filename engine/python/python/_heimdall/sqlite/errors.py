"""The exceptions of DB-API, and which of them each result code is."""

from _heimdall.sqlite.constants import RESULTS


class Warning(Exception):
    __module__ = "sqlite3"


class Error(Exception):
    __module__ = "sqlite3"
    sqlite_errorcode: int
    sqlite_errorname: str


class InterfaceError(Error):
    __module__ = "sqlite3"


class DatabaseError(Error):
    __module__ = "sqlite3"


class DataError(DatabaseError):
    __module__ = "sqlite3"


class OperationalError(DatabaseError):
    __module__ = "sqlite3"


class IntegrityError(DatabaseError):
    __module__ = "sqlite3"


class InternalError(DatabaseError):
    __module__ = "sqlite3"


class ProgrammingError(DatabaseError):
    __module__ = "sqlite3"


class NotSupportedError(DatabaseError):
    __module__ = "sqlite3"


CLASSES: dict[int, type[Error]] = {
    **dict.fromkeys([1, 3, 4, 5, 6, 8, 9, 10, 13, 14, 15, 16, 17], OperationalError),
    2: InternalError,
    18: DataError,
    19: IntegrityError,
    20: IntegrityError,
    21: InterfaceError,
}
NAMES = {code: f"SQLITE_{name}" for name, code in RESULTS.items()}


def error(code: int, message: str) -> Exception:
    if code == RESULTS["NOMEM"]:
        return MemoryError()
    exception = CLASSES.get(code & 0xFF, DatabaseError)(message)
    exception.sqlite_errorcode, exception.sqlite_errorname = code, NAMES.get(code, "unknown")
    return exception


def check_text(text: object, what: str) -> None:
    if not isinstance(text, str):
        raise TypeError(f"{what} must be str, not {'None' if text is None else type(text).__name__}")
    if "\0" in text:
        raise ValueError("embedded null character")
    if not text.isascii():
        text.encode()
