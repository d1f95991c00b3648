"""`read_csv`, `read_table`, `read_fwf` and `to_csv`."""

from __future__ import annotations

import codecs
import itertools
import os

import _frame_files
import _frame_objects

from pandas._base import FLOAT64, NO_DEFAULT, extension, is_list_like, several, warn
from pandas._columns.algorithms import mapped
from pandas._columns.base import Plain
from pandas._columns.make import column_text
from pandas._columns.reduce import NUMERIC
from pandas._formats.tables import name_texts
from pandas._io.handles import deliver, is_binary, is_plain_file, open_source, rest_of, write_all
from pandas._io.parsing import Parser, byte_of, is_skipped, native_column
from pandas._tables.table import Table
from pandas.errors import ParserError, ParserWarning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any, Self

    from pandas._tables.table import DataFrame
    from pandas._types import Array, Compression, File, Labels


BLOCK_BYTES = 1 << 22
ALL_RECORDS = 2**62
UNIT_SEPARATOR = "\x1f"


class Source:
    """A file as UTF-8, of which only as much is read as is needed."""

    def __init__(self, source: Any, compression: Compression, encoding: str | None, errors: str) -> None:
        self.file, self.is_ours = open_source(source, compression)
        self.errors, self.data, self.is_done, self.is_first = errors or "strict", b"", False, True
        is_utf8 = (encoding or "utf8").lower().replace("-", "").replace("_", "") in (
            "utf8",
            "utf8sig",
        ) and self.errors == "strict"
        self.decoder = None if is_utf8 else codecs.getincrementaldecoder(encoding or "utf-8")(self.errors)

    def read(self, is_whole: bool) -> None:
        if is_whole and self.data and self.decoder is None and self.is_ours and is_plain_file(self.file):
            # Reading the start again costs less than copying all the rest to its end.
            self.file.seek(-len(self.data), os.SEEK_CUR)
            self.data = b""
        more = rest_of(self.file) if is_whole else self.file.read(max(BLOCK_BYTES, len(self.data)))
        self.is_done = is_whole or not more
        if self.decoder is not None and isinstance(more, bytes):
            more = self.decoder.decode(more, self.is_done)
        more = more.encode("utf-8", "surrogatepass") if isinstance(more, str) else more
        more = more[len(codecs.BOM_UTF8) :] if self.is_first and more.startswith(codecs.BOM_UTF8) else more
        self.data = self.data + more if self.data else more
        self.is_first = False
        if self.is_done:
            self.close()

    def check(self, start: int, end: int) -> None:
        """Raises the error that decoding these bytes would."""
        if self.decoder is None and not _frame_files.is_utf8(self.data, start, end):
            self.data[:end].decode()

    def text(self) -> str:
        self.read(True)
        return self.data.decode("utf-8", "strict" if self.decoder is None else "surrogatepass")

    def close(self) -> None:
        if self.is_ours:
            self.file.close()


class Dialect:
    def __init__(
        self,
        delimiter: str,
        quotechar: str,
        quoting: Any,
        doublequote: bool,
        escapechar: str | None,
        comment: str | None,
        lineterminator: str | None,
        skipinitialspace: bool,
        skip_blank_lines: bool,
    ) -> None:
        self.delimiter, self.quote = (
            None if delimiter == r"\s+" else ord(delimiter),
            None if quoting == 3 else byte_of(quotechar, "quote characters"),
        )
        self.escape, self.comment, self.terminator = (
            byte_of(escapechar, "escapes"),
            byte_of(comment, "comment characters"),
            byte_of(lineterminator, "line terminators"),
        )
        self.doubles_quotes, self.skips_initial_space, self.skips_blank_lines = (
            bool(doublequote),
            bool(skipinitialspace),
            bool(skip_blank_lines),
        )


class TextFileReader:
    def __init__(
        self,
        source: Any,
        dialect: Any,
        parser: Any,
        skiprows: Any,
        nrows: int | None,
        chunksize: int | None,
        on_bad_lines: Any,
    ) -> None:
        self._source, self._dialect, self._parser, self._rows_left, self.chunksize, self._on_bad_lines = (
            source,
            dialect,
            parser,
            nrows,
            chunksize,
            on_bad_lines,
        )
        self._at = self._line = 0
        if nrows is None and chunksize is None and not source.is_done:
            source.read(True)
        if callable(skiprows):
            if not source.is_done:
                source.read(True)
            skiprows = filter(skiprows, range(source.data.count(b"\n") + 1))
        self._skipped = sorted(skiprows) if is_list_like(skiprows) else list(range(skiprows or 0))
        head = self._advance(parser.rows_needed(), True)
        first = self._records(1, True)[2]
        if parser.start(head, first[0] if first else None):
            self._advance(1, True)
        self._is_first = True

    def _skips(self) -> list[int]:
        import bisect

        return (
            [line - self._line for line in self._skipped[bisect.bisect_left(self._skipped, self._line) :]]
            if self._skipped
            else []
        )

    def _records(self, count: int, is_kept: bool) -> tuple[int, int, Any]:
        """Where the next records end, the lines that they take, and their fields or their number."""
        source = self._source
        while True:
            end, lines, found, _ = _frame_files.csv_records(
                source.data, self._at, self._dialect, self._skips(), count, is_kept
            )
            if end < len(source.data) or source.is_done:
                break
            source.data, self._at = source.data[self._at :], 0
            source.read(False)
        source.check(self._at, end)
        return end, lines, found

    def _advance(self, count: int, is_kept: bool) -> Any:
        self._at, lines, found = self._records(count, is_kept)
        self._line += lines
        return found

    def read(self, nrows: int | None = None) -> DataFrame:
        source, parser, count = (
            self._source,
            self._parser,
            min((one for one in (nrows, self._rows_left) if one is not None), default=None),
        )
        if count is None:
            if not source.is_done:
                source.read(True)
            end, lines = len(source.data), 0
            source.check(self._at, end)
        else:
            end, lines, _ = self._records(count, False)
        truncates = parser.usecols is not None or parser.index_col is False
        columns, length, long_lines, unclosed = _frame_files.csv_columns(
            source.data, [self._at, end], self._dialect, self._skips(), parser.rules(), truncates
        )
        for line, fields in long_lines:
            if self._on_bad_lines == "error":
                raise ParserError(
                    f"Error tokenizing data. C error: Expected {len(parser.labels)} fields in line "
                    f"{self._line + line + 1}, saw {fields}\n"
                )
            if self._on_bad_lines == "warn":
                warn(
                    f"Skipping line {self._line + line + 1}: expected {len(parser.labels)} fields, saw {fields}\n",
                    ParserWarning,
                )
        if unclosed is not None:
            raise ParserError(
                f"Error tokenizing data. C error: EOF inside string starting at row {self._line + unclosed}"
            )
        if not length and not long_lines and not self._is_first:
            raise StopIteration
        self._at, self._line, self._is_first, self._rows_left = (
            end,
            self._line + lines,
            False,
            self._rows_left and self._rows_left - length,
        )
        return parser.frame(
            [
                native_column(column, parser.wants_mask(place))
                for column, place in zip(columns, parser.places, strict=True)
            ],
            length,
        )

    def get_chunk(self, size: int | None = None) -> DataFrame:
        return self.read(size or self.chunksize)

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> DataFrame:
        return self.get_chunk()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: Any) -> None:
        self.close()

    def close(self) -> None:
        self._source.close()


def rewritten(source: Any, rows: Array) -> None:
    """Puts rows that were cut here into a form that the kernels read."""
    source.data, source.decoder = (
        "".join(
            UNIT_SEPARATOR.join('"' + str(field).replace('"', '""') + '"' for field in row) * (list(row) != [""]) + "\n"
            for row in rows
        ).encode(),
        None,
    )


def finished_reader(
    source: Any,
    dialect: Any,
    parser: Any,
    skiprows: Any,
    skipfooter: int,
    nrows: int | None,
    iterator: bool,
    chunksize: int | None,
    on_bad_lines: Any,
) -> Any:
    if nrows is not None and nrows < 0:
        raise ValueError("'nrows' must be an integer >=0")
    if chunksize is not None and chunksize < 1:
        raise ValueError("'chunksize' must be an integer >=1")
    if skipfooter:
        if not source.is_done:
            source.read(True)
        source.data = b"".join(source.data.splitlines(True)[:-skipfooter])
    try:
        reader = TextFileReader(
            source, dialect, parser, skiprows, nrows, chunksize or (ALL_RECORDS if iterator else None), on_bad_lines
        )
    except BaseException:
        source.close()
        raise
    if iterator or chunksize:
        return reader
    with reader:
        return reader.read()


def read_csv(
    filepath_or_buffer: File,
    *,
    sep: Any = NO_DEFAULT,
    delimiter: str | None = None,
    skipinitialspace: bool = False,
    skiprows: Any = None,
    skipfooter: int = 0,
    nrows: int | None = None,
    skip_blank_lines: bool = True,
    iterator: bool = False,
    chunksize: int | None = None,
    compression: Compression = "infer",
    lineterminator: str | None = None,
    quotechar: str = '"',
    quoting: int = 0,
    doublequote: bool = True,
    escapechar: str | None = None,
    comment: str | None = None,
    encoding: str | None = None,
    encoding_errors: str = "strict",
    dialect: Any = None,
    on_bad_lines: Any = "error",
    engine: str | None = None,
    low_memory: bool = True,
    memory_map: bool = False,
    float_precision: Any = None,
    cache_dates: bool = True,
    **options: Any,
) -> Any:
    import csv
    import re

    del engine, low_memory, memory_map, float_precision, cache_dates
    lines: Iterable[str]
    if delimiter is not None and sep is not NO_DEFAULT:
        raise ValueError("Specified a sep and a delimiter; you can only specify one.")
    if not callable(on_bad_lines) and on_bad_lines not in ("error", "warn", "skip"):
        raise ValueError(f"Argument {on_bad_lines} is invalid for on_bad_lines")
    sep, parser = delimiter or ("," if sep is NO_DEFAULT else sep), parser_for("read_csv", options)
    if dialect is not None:
        dialect = csv.get_dialect(dialect) if isinstance(dialect, str) else dialect
        sep, quotechar, quoting, doublequote, escapechar, skipinitialspace = (
            getattr(dialect, name)
            for name in ("delimiter", "quotechar", "quoting", "doublequote", "escapechar", "skipinitialspace")
        )
    source, sep = Source(filepath_or_buffer, compression, encoding, encoding_errors), "\t" if sep == r"\t" else sep
    if sep is None:
        lines = (
            line
            for number, line in enumerate(source.text().splitlines())
            if line.strip() and not is_skipped(skiprows)(number) and not (comment and line.startswith(comment))
        )
        sep = csv.Sniffer().sniff(next(lines, "")).delimiter
    if callable(on_bad_lines) or (len(sep.encode()) > 1 and sep != r"\s+"):
        lines = source.text().splitlines(True)
        rows = (
            list(csv.reader(lines, delimiter=sep, quotechar=quotechar))
            if len(sep) == 1
            else [re.split(sep, (line.partition(comment)[0] if comment else line).strip()) for line in lines]
        )
        if callable(on_bad_lines):
            width = len(parser.names or rows[0])
            rows = [
                row[:width]
                for row in (on_bad_lines(row) if len(row) > width else row for row in rows)
                if row is not None
            ]
        rewritten(source, rows)
        sep, quotechar, quoting, doublequote, escapechar = UNIT_SEPARATOR, '"', 0, True, None
    found = Dialect(
        sep, quotechar, quoting, doublequote, escapechar, comment, lineterminator, skipinitialspace, skip_blank_lines
    )
    return finished_reader(source, found, parser, skiprows, skipfooter, nrows, iterator, chunksize, on_bad_lines)


def parser_for(function: str, options: dict[str, Any]) -> Parser:
    code = Parser.__init__.__code__
    for name in options.keys() - code.co_varnames[1 : code.co_argcount]:
        raise TypeError(f"{function}() got an unexpected keyword argument '{name}'")
    return Parser(**options)


def read_table(filepath_or_buffer: File, **options: Any) -> Any:
    return read_csv(filepath_or_buffer, **({} if "delimiter" in options else {"sep": "\t"}) | options)  # type: ignore[arg-type]


def read_fwf(
    filepath_or_buffer: File,
    *,
    colspecs: Any = "infer",
    widths: Any = None,
    infer_nrows: int = 100,
    delimiter: str = " \t",
    skiprows: Any = None,
    skipfooter: int = 0,
    nrows: int | None = None,
    comment: str | None = None,
    iterator: bool = False,
    chunksize: int | None = None,
    compression: Compression = "infer",
    encoding: str | None = None,
    **options: Any,
) -> Any:
    source = Source(filepath_or_buffer, compression, encoding, "strict")
    lines = [
        line.partition(comment)[0] if comment else line
        for number, line in enumerate(source.text().splitlines())
        if not is_skipped(skiprows)(number)
    ]
    if widths is not None:
        colspecs = list(itertools.pairwise([0, *itertools.accumulate(widths)]))
    elif isinstance(colspecs, str):
        used = {place for line in lines[:infer_nrows] for place, letter in enumerate(line) if letter not in delimiter}
        colspecs = list(
            zip(
                sorted(place for place in used if place - 1 not in used),
                sorted(place + 1 for place in used if place + 1 not in used),
                strict=True,
            )
        )
    rewritten(
        source, ([line[start:stop].strip(delimiter) for start, stop in colspecs] for line in lines if line.strip())
    )
    return finished_reader(
        source,
        Dialect(UNIT_SEPARATOR, '"', 0, True, None, None, None, False, True),
        parser_for("read_fwf", options),
        None,
        skipfooter,
        nrows,
        iterator,
        chunksize,
        "error",
    )


class Style:
    def __init__(
        self,
        sep: str,
        lineterminator: str | None,
        na_rep: str,
        quotechar: str,
        quoting: Any,
        doublequote: bool,
        escapechar: str | None,
    ) -> None:
        if len(sep) != 1:
            raise TypeError('"delimiter" must be a 1-character string')
        self.delimiter, self.terminator, self.missing, self.quoting = (
            sep,
            lineterminator or "\n",
            str(na_rep),
            ("minimal", "all", "nonnumeric", "none")[quoting or 0],
        )
        self.quote, self.escape, self.doubles_quotes = (
            byte_of(quotechar, "quote characters"),
            byte_of(escapechar, "escapes"),
            bool(doublequote),
        )


def written_fields(column: Any, float_format: Any, date_format: str | None, decimal: str) -> Any:
    """An array or strings, for the kernels to write."""
    column = column._decoded() if column._kind == "C" and column.categories._values._kind not in "iu" else column
    if column._kind == "f" and (float_format is not None or decimal != "."):
        write = (
            str
            if float_format is None
            else float_format
            if callable(float_format)
            else float_format.format
            if "{" in float_format
            else float_format.__mod__
        )
        return column_text(mapped(column, lambda value: write(value).replace(".", decimal, 1), "ignore"))
    if type(column) is Plain and (column._kind == "i" or column.dtype is FLOAT64):
        return column._data
    return column_text(column.strftime(date_format) if date_format and column._kind in "MP" else column)


@extension
class Delimited(Table):
    def to_csv(
        self,
        path_or_buf: File = None,
        *,
        sep: str = ",",
        na_rep: str = "",
        float_format: Any = None,
        columns: Labels = None,
        header: Any = True,
        index: bool = True,
        index_label: Labels = None,
        mode: str = "w",
        encoding: str | None = None,
        compression: Compression = "infer",
        quoting: Any = None,
        quotechar: str = '"',
        lineterminator: str | None = None,
        chunksize: int | None = None,
        date_format: str | None = None,
        doublequote: bool = True,
        escapechar: str | None = None,
        decimal: str = ".",
        errors: str = "strict",
    ) -> Any:
        del chunksize
        frame = self.to_frame() if self.ndim == 1 else self if columns is None else self[list(columns)]
        style, labels = Style(sep, lineterminator, na_rep, quotechar, quoting, doublequote, escapechar), frame._columns
        cols = (frame._index._parts() if index else []) + frame._cols
        names = (
            []
            if not index or index_label is False
            else ["" if name is None else name for name in frame._index._names]
            if index_label is None
            else several(index_label)
        )

        def texts(part: Any) -> list[Any]:
            return [
                style.missing if text is None else text
                for text in column_text(
                    part.strftime(date_format) if date_format and part._kind == "M" else part
                ).tolist(None)
            ]

        if is_list_like(header):
            if len(header) != len(labels):
                raise ValueError(f"Writing {len(labels)} cols but got {len(header)} aliases")
            head = [[*names, *header]]
        elif labels.nlevels == 1:
            head = [[*names, *texts(labels._values)]] * bool(header)
        else:
            head = [
                [*[name, *[""] * (len(names) - 1)] * bool(index), *texts(part)]
                for name, part in zip(name_texts(labels), labels._parts(), strict=True)
            ]
            head = (head + [[*names, *[""] * len(labels)]] * any(names)) * bool(header)
        data = _frame_files.csv_write(
            [_frame_objects.text_of(list(map(str, part))) for part in zip(*head, strict=True)], [], len(head), style
        )
        data += _frame_files.csv_write(
            [written_fields(column, float_format, date_format, decimal) for column in cols],
            [column._kind in NUMERIC and float_format is None for column in cols],
            len(frame),
            style,
        )
        if encoding in (None, "utf-8", "utf8") and path_or_buf is not None and is_binary(path_or_buf):
            return write_all(data, path_or_buf, compression, mode)
        return deliver(data.decode("utf-8", "surrogatepass"), path_or_buf, encoding, mode, compression, errors)
