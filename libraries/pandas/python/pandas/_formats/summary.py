"""`info`, and the memory that pandas would report."""

from __future__ import annotations

import collections
import sys

import numpy as np

from pandas._base import extension, positions_of
from pandas._columns.reduce import reduce_column
from pandas._formats.sequences import label_reprs
from pandas._formats.values import adjoined, pretty
from pandas._indexes.base import RangeIndex
from pandas._options import OPTIONS
from pandas._tables.table import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._types import File


def object_bytes(value: Any) -> int:
    """The size that CPython gives an object."""
    if isinstance(value, str):
        most = ord(max(value, default=" "))
        return (
            41 + len(value) if most < 128 else 56 + (len(value) + 1) * (1 if most < 256 else 2 if most < 65536 else 4)
        )
    return (
        16
        if value is None
        else 24
        if isinstance(value, float)
        else 24 + 4 * max(-(-value.bit_length() // 30), 1)
        if isinstance(value, int)
        else sys.getsizeof(value)
    )


def column_bytes(column: Column, deep: bool) -> int:
    if column._kind == "C":
        return column.codes.nbytes + column.categories.memory_usage(deep)
    return column.nbytes + (sum(map(object_bytes, column.tolist())) if deep and column._kind in "OT" else 0)


def size_text(size: Any, mark: str) -> str:
    power = next((power for power in range(4) if size < 1024 ** (power + 1)), 4)
    return f"{size / 1024**power:3.1f}{mark} {('bytes', 'KB', 'MB', 'GB', 'TB')[power]}"


def index_summary(index: Any) -> str:
    if not len(index):
        return f"{type(index).__name__}: 0 entries"
    ends = index._values._take(positions_of([0, len(index) - 1]))
    first, last = (
        (text.strip("'") for text in label_reprs(ends, index._values))
        if ends._kind in "Mm"
        else map(pretty, ends.tolist())
    )
    return f"{type(index).__name__}: {len(index)} entries, {first} to {last}" + (
        f"\nFreq: {index.freqstr}" if getattr(index, "freq", None) else ""
    )


@extension
class Summary(Table):
    def info(
        self,
        verbose: Any = None,
        buf: File = None,
        max_cols: int | None = None,
        memory_usage: Any = None,
        show_counts: Any = None,
    ) -> None:
        lines, count = (
            [f"<class 'pandas.{'DataFrame' if self.ndim == 2 else 'Series'}'>", index_summary(self._index)],
            len(self._cols),
        )
        is_narrow = count <= (max_cols or OPTIONS["display.max_info_columns"])
        titles = ["Non-Null Count"] * (
            is_narrow and len(self) <= OPTIONS["display.max_info_rows"] if show_counts is None else show_counts
        ) + ["Dtype"]
        cells = [[f"{reduce_column(column, 'count')} non-null" for column in self._cols]] * (len(titles) - 1) + [
            [str(column.dtype) for column in self._cols]
        ]
        if not count:
            lines.append("Empty DataFrame")
        elif verbose if verbose is not None else is_narrow:
            if self.ndim == 2:
                titles, cells = (
                    [" # ", "Column", *titles],
                    [[f" {place}" for place in range(count)], list(map(pretty, self._columns)), *cells],
                )
            lines.append(f"Data columns (total {count} columns):" if self.ndim == 2 else f"Series name: {self._name}")
            lines += adjoined(
                2, [[title, "-" * len(title), *texts] for title, texts in zip(titles, cells, strict=True)]
            )
        elif self.ndim == 2:
            lines.append("Columns:" + index_summary(self._columns).partition(":")[2])
        if count:
            names = collections.Counter(column.dtype.name for column in self._cols)
            lines.append(f"dtypes: {', '.join(f'{name}({number})' for name, number in sorted(names.items()))}")
            if usage := OPTIONS["display.memory_usage"] if memory_usage is None else memory_usage:
                is_rough = usage != "deep" and (
                    any(column._kind == "O" for column in self._cols)
                    or any(
                        part._kind in "OT" for part in ([] if type(self._index) is RangeIndex else self._index._parts())
                    )
                )
                lines.append(
                    f"memory usage: {size_text(np.sum(self.memory_usage(deep=usage == 'deep')), '+' * is_rough)}"
                )
        print("\n".join(lines), file=buf, end="" if lines[-1].startswith("dtypes") else "\n")
