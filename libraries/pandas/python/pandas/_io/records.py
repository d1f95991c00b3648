"""Tables as Python's own containers, and pickles."""

from __future__ import annotations

import collections
import functools
import io
import itertools

import numpy as np

from pandas._base import extension, warn
from pandas._indexes.base import plain_value
from pandas._io.handles import read_all, write_all
from pandas._missing import NA
from pandas._tables.table import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._types import Array, Compression, File, Label


def native_items(column: Column) -> list[Any]:
    items = column.tolist()
    return (
        [None if item is NA else plain_value(item) for item in items]
        if column._nullable or column._kind == "O"
        else items
    )


def mapping_maker(into: Any) -> Any:
    return (
        functools.partial(collections.defaultdict, into.default_factory)
        if hasattr(into, "default_factory") and not isinstance(into, type)
        else into
        if isinstance(into, type)
        else type(into)
    )


@extension
class Records(Table):
    def to_dict(self, orient: str = "dict", *, into: Any = dict, index: bool = True) -> Any:
        make, cols = mapping_maker(into), list(map(native_items, self._cols))
        if self.ndim == 1:
            return make(zip(self._index, cols[0], strict=True))
        labels, rows = self._columns.tolist(), zip(*cols, strict=True)
        if not self._columns.is_unique and orient not in ("tight", "split"):
            warn("DataFrame columns are not unique, some columns will be omitted.")
        if orient == "dict":
            return make(
                (label, make(zip(self._index, items, strict=True))) for label, items in zip(labels, cols, strict=True)
            )
        if orient == "list":
            return make(zip(labels, cols, strict=True))
        if orient == "series":
            return make(self.items())
        if orient == "records":
            return [make(zip(labels, row, strict=True)) for row in rows]
        if orient == "index":
            if not self._index.is_unique:
                raise ValueError("DataFrame index must be unique for orient='index'.")
            return make(
                (label, dict(zip(labels, row, strict=True))) for label, row in zip(self._index, rows, strict=True)
            )
        if orient not in ("split", "tight"):
            raise ValueError(f"orient '{orient}' not understood")
        parts = {"index": self._index.tolist(), "columns": labels, "data": list(map(list, rows))} | (
            {"index_names": list(self._index._names), "column_names": list(self._columns._names)}
            if orient == "tight"
            else {}
        )
        return make((name, part) for name, part in parts.items() if index or not name.startswith("index"))

    def to_records(self, index: bool = True, column_dtypes: Any = None, index_dtypes: Any = None) -> Any:
        frame = self.reset_index() if index else self

        def array(place: int, label: Label) -> Array:
            wanted = index_dtypes if place < self._index.nlevels * index else column_dtypes
            return np.asarray(
                frame._cols[place].tolist() if frame._cols[place]._kind == "T" else frame._cols[place]._numpy(),
                wanted.get(label) if isinstance(wanted, dict) else wanted,
            )

        return np.rec.fromarrays(list(itertools.starmap(array, enumerate(frame))), names=list(map(str, frame)))

    def to_pickle(self, path: File, *, compression: Compression = "infer", protocol: int = 5) -> None:
        to_pickle(self, path, compression, protocol)


def to_pickle(obj: Any, filepath_or_buffer: File, compression: Compression = "infer", protocol: int = 5) -> None:
    import pickle

    write_all(pickle.dumps(obj, protocol), filepath_or_buffer, compression)


def read_pickle(filepath_or_buffer: File, compression: Compression = "infer") -> Any:
    import pickle

    from pandas._io.pickles import PickleReader

    data = read_all(filepath_or_buffer, compression)
    return (
        PickleReader(io.BytesIO(data)).load()
        if b"pandas.core." in data or b"pandas._libs." in data
        else pickle.loads(data)
    )
