"""Tables as delimited text."""

from __future__ import annotations

import os

import numpy as np
from numpy._arguments import integers_of, warn
from numpy._binary_files import opened
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, DTypeLike


def lines_of(source: Any, encoding: Any) -> Any:
    if isinstance(source, (str, os.PathLike)):
        if not os.path.exists(source):
            raise FileNotFoundError(f"{source} not found.")
        with opened(source, "rb") as stream:
            text = stream.read().decode(encoding or "utf-8")
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    else:
        lines = [
            (line.decode(encoding or "utf-8") if isinstance(line, bytes) else line).rstrip("\r\n") for line in source
        ]
    return [line.removeprefix("\ufeff") for line in lines[:1]] + lines[1:]


def rows_of(lines: Any, first: Any, comments: Any, split: Any) -> Any:
    """The number and the cells of each line that has any."""
    for mark in [comments] if isinstance(comments, str) else comments or ():
        lines = [line.partition(mark)[0] for line in lines]
    return [(number, split(line)) for number, line in enumerate(lines, first + 1) if line.strip()]


def splitter(delimiter: Any, quotechar: Any = None) -> Any:
    if quotechar:
        import csv

        return lambda line: next(
            csv.reader([line], delimiter=delimiter or " ", quotechar=quotechar, skipinitialspace=not delimiter)
        )
    if delimiter is None or isinstance(delimiter, str):
        return lambda line: line.split(delimiter)

    def by_widths(line: Any) -> Any:
        cuts = np.cumsum(
            [0, *([delimiter] * -(-len(line) // delimiter) if isinstance(delimiter, int) else delimiter)]
        ).tolist()
        return [line[cuts[n] : cuts[n + 1]] for n in range(len(cuts) - 1)]

    return by_widths


def parser(dtype: DTypeLike) -> Any:
    return {"i": int, "u": int, "f": float, "c": complex, "b": lambda cell: bool(int(cell)), "M": str.strip}.get(
        dtype.kind, str
    )


def assembled(columns: Any, dtype: DTypeLike, ndmin: Any, unpack: Any) -> Any:
    if dtype.names:
        table = np.zeros(len(columns[0]) if columns else 0, dtype)
        for name, column in zip(dtype.names, columns, strict=False):
            table[name] = column
    else:
        table = np.array(columns, dtype).T.copy()
    if table.ndim > ndmin:
        table = np.array(table.squeeze(), ndmin=ndmin)
    return table if not unpack else [table[name] for name in dtype.names] if dtype.names else table.T


def loadtxt(
    fname: Any,
    dtype: DTypeLike = float,
    comments: Any = "#",
    delimiter: Any = None,
    converters: Any = None,
    skiprows: int = 0,
    usecols: Any = None,
    unpack: bool = False,
    ndmin: int = 0,
    encoding: Any = None,
    max_rows: Any = None,
    *,
    quotechar: Any = None,
) -> AnyArray:
    numbered = rows_of(lines_of(fname, encoding)[skiprows:], 0, comments, splitter(delimiter, quotechar))[:max_rows]
    rows, dtype, columns = [cells for _, cells in numbered], np.dtype(dtype), []
    if not rows:
        warn(f'loadtxt: input contained no data: "{fname}"', UserWarning)
        return assembled([], dtype, ndmin, unpack)
    wanted = range(len(rows[0])) if usecols is None else integers_of(usecols)
    if dtype.names and len(dtype) != len(wanted):
        raise ValueError(
            f"the dtype passed requires {len(dtype)} columns but {len(wanted)} were found at row 1; use `usecols` "
            "to select a subset and avoid this error"
        )
    for number, cells in enumerate(rows if usecols is None else (), 1):
        if len(cells) != len(wanted):
            raise ValueError(
                f"the number of columns changed from {len(wanted)} to {len(cells)} at row {number}; use `usecols` "
                "to select a subset and avoid this error"
            )
    types = [dtype[n] if dtype.names else dtype for n in range(len(wanted))]
    parsers = [
        converters if callable(converters) else (converters or {}).get(place) or parser(own)
        for place, own in zip(wanted, types, strict=True)
    ]
    try:
        columns = [[parse(cells[place]) for cells in rows] for place, parse in zip(wanted, parsers, strict=True)]
    except (ValueError, IndexError):
        blame_first_cell(rows, list(zip(wanted, types, parsers, strict=True)))
        raise
    return assembled(columns, dtype, ndmin, unpack)


def blame_first_cell(rows: Any, columns: Any) -> None:
    for number, cells in enumerate(rows):
        for place, dtype, parse in columns:
            if not -len(cells) <= place < len(cells):
                raise ValueError(
                    f"invalid column index {place} at row {number + 1} with {len(cells)} columns"
                ) from None
            try:
                parse(cells[place])
            except ValueError:
                raise ValueError(
                    f"could not convert string {cells[place]!r} to {dtype} at row {number}, column {place + 1}."
                ) from None


@dispatched("X")
def savetxt(
    fname: Any,
    X: ArrayLike,
    fmt: Any = "%.18e",
    delimiter: str = " ",
    newline: str = "\n",
    header: str = "",
    footer: str = "",
    comments: Any = "# ",
    encoding: Any = None,
) -> None:
    table = np.asarray(X)
    if table.ndim not in (1, 2):
        raise ValueError(f"Expected 1D or 2D array, got {table.ndim}D array instead")
    table = table[:, None] if table.ndim == 1 and not table.dtype.names else table
    count = len(table.dtype) or table.shape[1]
    if table.dtype.kind == "c" and isinstance(fmt, str) and fmt.count("%") == 1:
        table, fmt = table.copy().view(table.real.dtype), [f" ({fmt}+{fmt}j)"] * count
    if isinstance(fmt, str):
        fmt = [fmt] * (count if fmt.count("%") == 1 else 1)
    pattern = delimiter.join(fmt)
    try:
        lines = [pattern % tuple(row) for row in (table.tolist() if table.dtype in (int, float) else table)]
    except TypeError:
        raise TypeError(f"Mismatch between array dtype ('{table.dtype}') and format specifier ('{pattern}')") from None
    before, after = ([comments + note.replace("\n", "\n" + comments)] if note else [] for note in (header, footer))
    text = "".join(line + newline for line in before + lines + after)
    text = text.replace("+-", "-") if np.iscomplexobj(X) else text
    with opened(fname, "wb") as stream:
        stream.write(text if hasattr(stream, "encoding") else text.encode(encoding or "utf-8"))


def fromstring(string: Any, dtype: DTypeLike = float, count: Any = -1, *, sep: str = "") -> np.ndarray:
    if not sep:
        raise ValueError("The binary mode of fromstring is removed, use frombuffer instead")
    cells = [cell for cell in string.split(sep.strip() or None) if cell.strip()]
    return np.array(list(map(parser(np.dtype(dtype)), cells if count < 0 else cells[:count])), dtype)
