"""Reading workbooks."""

from __future__ import annotations

import datetime
import functools
import itertools

import _frame_files

from pandas._base import is_list_like, several
from pandas._io.delimited import parser_for
from pandas._io.handles import read_all
from pandas._io.parsing import is_skipped
from pandas._tables.table import DataFrame
from pandas._times.scalars import Timedelta, Timestamp
from pandas._times.zones import EPOCH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from pandas._types import File, Labels


def cell_time(kind: str, value: Any) -> Any:
    if kind == "date":
        return datetime.datetime(*value[:6]).replace(microsecond=value[6] * 1000)
    if kind == "iso":
        return Timedelta(value) if value.startswith("P") else Timestamp(value).to_pydatetime()
    length = datetime.timedelta(milliseconds=round(value * 86_400_000))
    return length if kind == "duration" else (EPOCH + length).time()


def column_number(letters: str) -> int:
    if not (letters := letters.strip().upper()).isalpha() or not letters.isascii():
        raise ValueError(f"Invalid column name: {letters}")
    return functools.reduce(lambda number, letter: number * 26 + ord(letter) - 64, letters, 0) - 1


def filled_across(rows: list[Any], skipped: int) -> None:
    """A merged cell of a header has its value in the first of its cells."""
    starts = set(range(skipped + 1))
    for row in rows:
        starts |= {place for place, value in enumerate(row) if value != ""}
        for place in range(len(row)):
            if place not in starts:
                row[place] = row[place - 1]


class ExcelFile:
    __module__ = "pandas"

    def __init__(self, path_or_buffer: File, engine: str | None = None) -> None:
        del engine
        self._data = path_or_buffer if isinstance(path_or_buffer, bytes) else read_all(path_or_buffer)
        if not self._data.startswith((b"PK", b"\xd0\xcf\x11\xe0", b"\x09")):
            raise ValueError("Excel file format cannot be determined, you must specify an engine manually.")
        self.sheet_names = _frame_files.sheet_names(self._data)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: Any) -> None:
        self.close()

    def close(self) -> None:
        self._data = b""

    def _rows(self, sheet: Any) -> list[Any]:
        if isinstance(sheet, str) and sheet not in self.sheet_names:
            raise ValueError(f"Worksheet named '{sheet}' not found")
        if not isinstance(sheet, str) and sheet >= len(self.sheet_names):
            raise ValueError(f"Worksheet index {sheet} is invalid, {len(self.sheet_names)} worksheets found")
        return list(
            _frame_files.sheet_rows(self._data, sheet if isinstance(sheet, str) else self.sheet_names[sheet], cell_time)
        )

    def parse(
        self,
        sheet_name: Any = 0,
        header: Any = 0,
        *,
        usecols: Labels = None,
        index_col: Labels = None,
        skiprows: Any = None,
        nrows: int | None = None,
        skipfooter: int = 0,
        comment: str | None = None,
        **options: Any,
    ) -> Any:
        if sheet_name is None or isinstance(sheet_name, list):
            return {
                one: self.parse(
                    one,
                    header,
                    usecols=usecols,
                    index_col=index_col,
                    skiprows=skiprows,
                    nrows=nrows,
                    skipfooter=skipfooter,
                    comment=comment,
                    **options,
                )
                for one in sheet_name or self.sheet_names
            }
        rows, skips = self._rows(sheet_name), is_skipped(skiprows)
        rows = [row for number, row in enumerate(rows[: len(rows) - skipfooter]) if not skips(number)]
        if comment:
            rows = [
                [*row[:cut], row[cut].partition(comment)[0]]
                if (
                    cut := next(
                        (place for place, value in enumerate(row) if isinstance(value, str) and comment in value), None
                    )
                )
                is not None
                else row
                for row in rows
            ]
        if not rows:
            return DataFrame()
        if isinstance(usecols, str):
            usecols = [
                place
                for part in usecols.split(",")
                for place in range(column_number(part.partition(":")[0]), column_number(part.rpartition(":")[2]) + 1)
            ]
        if is_list_like(header) and len(header) > 1:
            filled_across([rows[number] for number in header], 0 if index_col is None else len(several(index_col)))
        parser = parser_for("read_excel", options | {"header": header, "usecols": usecols, "index_col": index_col})
        if is_list_like(index_col):
            for above, row in itertools.pairwise(rows[parser.rows_needed() :]):
                for place in index_col:
                    row[place] = above[place] if row[place] == "" else row[place]
        return parser.frame_from_rows(rows, nrows)


def read_excel(io: File, sheet_name: int = 0, *, engine: str | None = None, **options: Any) -> Any:
    del engine
    return (io if isinstance(io, ExcelFile) else ExcelFile(io)).parse(sheet_name, **options)
