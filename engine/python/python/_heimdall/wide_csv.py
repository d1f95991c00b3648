"""RustPython's csv takes each special character as one byte. One beyond ASCII trades places with a control character
on the way in, and back on the way out."""

from __future__ import annotations

import _csv

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Self

STAND_INS = {"delimiter": "\x01", "quotechar": "\x02", "escapechar": "\x03"}


def narrowed(given: tuple[Any, ...], options: dict[str, Any]) -> tuple[dict[int, int], dict[str, Any]]:
    """The table that trades the characters, and the options that name the stand-ins."""
    dialect = given[0] if given else options.get("dialect")
    if isinstance(dialect, str):
        dialect = _csv.get_dialect(dialect)
    table, options = {}, dict(options)
    for name, stand_in in STAND_INS.items():
        character = options.get(name, getattr(dialect, name, None))
        if isinstance(character, str) and len(character) == 1 and not character.isascii():
            table.update({ord(character): ord(stand_in), ord(stand_in): ord(character)})
            options[name] = stand_in
    return table, options


def translated(row: Iterable[Any], table: dict[int, int]) -> list[Any]:
    return [field.translate(table) if isinstance(field, str) else field for field in row]


class Reader:
    def __init__(self, native: Any, table: dict[int, int]) -> None:
        self._native, self._table, self.dialect = native, table, native.dialect

    @property
    def line_num(self) -> int:
        return int(self._native.line_num)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> list[Any]:
        return translated(next(self._native), self._table)


class Writer:
    def __init__(self, file: Any, table: dict[int, int], given: tuple[Any, ...], options: dict[str, Any]) -> None:
        self._file, self._table = file, table
        self._native = _csv.writer(self, *given, **options)
        self.dialect = self._native.dialect

    def write(self, text: str) -> object:
        return self._file.write(text.translate(self._table))

    def writerow(self, row: Iterable[Any]) -> object:
        plain = (field if field is None or isinstance(field, (int, float)) else str(field) for field in row)
        return self._native.writerow(translated(plain, self._table))

    def writerows(self, rows: Iterable[Iterable[Any]]) -> None:
        for row in rows:
            self.writerow(row)


def reader(lines: Iterable[str], /, *given: Any, **options: Any) -> object:
    """Return an iterator over the rows of CSV text, each a list of fields."""
    table, options = narrowed(given, options)
    if not table:
        return _csv.reader(lines, *given, **options)
    return Reader(_csv.reader((line.translate(table) for line in lines), *given, **options), table)


def writer(file: Any, /, *given: Any, **options: Any) -> object:
    """Return an object whose writerow and writerows write CSV text to the file."""
    table, options = narrowed(given, options)
    return Writer(file, table, given, options) if table else _csv.writer(file, *given, **options)
