"""Reading the pickles of the original pandas, whose inner classes are stood in for here."""

from __future__ import annotations

import pickle

import _frame_objects
import numpy as np

import pandas as pd
from pandas._base import lacking
from pandas._columns.base import Column, row_positions
from pandas._columns.categorical import Categorical
from pandas._columns.intervals import IntervalIndex
from pandas._columns.make import as_column, cast
from pandas._columns.masked import masked
from pandas._dtypes import CategoricalDtype, DatetimeTZDtype, PeriodDtype, StringDtype, pandas_dtype
from pandas._indexes.base import RangeIndex, index_of
from pandas._indexes.multi import MultiIndex
from pandas._missing import NA, NaT
from pandas._tables.table import frame_of, series_of
from pandas._times.columns import PeriodArray
from pandas._times.scalars import Timedelta, Timestamp
from pandas._times.zones import NANOSECONDS, UTC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._indexes.base import Index
    from pandas._tables.table import Table
    from pandas._types import Dtype, Label, Zone


class Stored:
    """An object of the original, as its state."""

    args: tuple[Any, ...]

    def __new__(cls, *args: Any) -> Any:
        made = super().__new__(cls)
        made.args = args
        return made

    def __init__(self, *_args: Any) -> None:
        pass

    def __setstate__(self, state: Any) -> None:
        self.state = state


def dtype_from(stored: Any) -> Any:
    if isinstance(stored, StoredType):
        return stored.resolved()
    if not isinstance(stored, Stored):
        return stored
    state, name = getattr(stored, "state", {}), type(stored).__name__
    if name == "CategoricalDtype":
        return CategoricalDtype(state["categories"], state["ordered"])
    if name == "DatetimeTZDtype":
        return DatetimeTZDtype(state["unit"], state["tz"])
    return (
        StringDtype(None, stored.args[1] if len(stored.args) > 1 else NA)
        if name == "StringDtype"
        else pandas_dtype(stored.args[0])
    )


def columns_from(values: Any) -> list[Any]:
    if isinstance(values := array_from(values), Column):
        return [values]
    if isinstance(values, np.ndarray):
        return [as_column(row, row.dtype, True) for row in np.atleast_2d(values)]
    if isinstance(values.state, dict):
        if "_mask" not in values.state:
            raise lacking(f"Reading a pickled {type(values).__name__}")
        return [masked(array_from(values.state["_data"]), array_from(values.state["_mask"]))]
    first, second, *_ = map(array_from, values.state)
    data, dtype = (first, dtype_from(second)) if isinstance(first, np.ndarray) else (second, dtype_from(first))
    if isinstance(dtype, CategoricalDtype):
        return [Categorical.from_codes(data, dtype=dtype)]
    if isinstance(dtype, PeriodDtype):
        return [PeriodArray(row, dtype) for row in np.atleast_2d(data)]
    return [
        column.tz_localize(UTC).tz_convert(dtype.tz) if isinstance(dtype, DatetimeTZDtype) else cast(column, dtype)
        for column in columns_from(data)
    ]


def new_index(cls: type, state: dict[str, Any]) -> Index:
    if "start" in state:
        return RangeIndex(**state)
    if "levels" in state:
        return MultiIndex(state["levels"], list(map(array_from, state["codes"])), state["names"])
    if "left" in state:
        return IntervalIndex.from_arrays(state["left"], state["right"], state["closed"], state.get("name"))
    index, extra = index_of(columns_from(data := state["data"])[0], state.get("name")), getattr(data, "state", ())
    freq = state.get("freq") or (extra[2].get("_freq") if isinstance(extra, tuple) and len(extra) > 2 else None)
    return index._with_freq(freq) if cls.__name__ in ("DatetimeIndex", "TimedeltaIndex") else index


def restore_table(table: Table, state: dict[str, Any]) -> None:
    manager = state["_mgr"]
    if table.ndim == 1:
        (index,), (values,) = manager.state[:2]
        table._become(series_of(columns_from(values)[0], index, state.get("_name", state.get("name"))))
        return
    blocks, (columns, index) = manager.args[:2]
    found = {
        place: column
        for block in blocks
        for place, column in zip(
            row_positions(array_from(block.args[1]), len(columns)).tolist(), columns_from(block.args[0]), strict=True
        )
    }
    table._become(frame_of([found[place] for place in range(len(columns))], index, columns))


def pickled_time(value: int, _freq: Any, tz: Zone, unit: int = 10) -> Any:
    return Timestamp._of(value * 1000 ** (10 - unit), list(NANOSECONDS)[unit - 7], tz)


class StoredType(Stored):
    """A type of times, whose unit comes only with its state."""

    def resolved(self) -> Any:
        return np.dtype(f"{self.args[0]}[{self.state[-1][1][0].decode()}]")


class StoredArray(Stored):
    def resolved(self) -> Any:
        _, shape, dtype, is_fortran, contents = self.state
        values = (
            _frame_objects.objects(contents)
            if isinstance(contents, list)
            else np.frombuffer(contents, dtype_from(dtype)).copy()
        )
        return values.reshape(shape, order="F" if is_fortran else "C")


def array_from(values: Any) -> Any:
    return values.resolved() if isinstance(values, StoredArray) else values


def buffer_array(buffer: Any, dtype: Dtype, shape: Any, order: str) -> Any:
    return np.frombuffer(buffer, dtype_from(dtype)).reshape(shape, order=order)


NUMPY_NAMES_IN_PICKLES = {
    "dtype": lambda code, *_flags: StoredType(code) if code[0] in "Mm" else np.dtype(code),
    "_reconstruct": StoredArray,  # type: ignore[dict-item]
    "_frombuffer": buffer_array,
}


class PickleReader(pickle.Unpickler):
    def find_class(self, module: Any, name: Label) -> Any:
        if module.startswith("numpy") and name in NUMPY_NAMES_IN_PICKLES:
            return NUMPY_NAMES_IN_PICKLES[name]
        if module.partition(".")[0] != "pandas":
            return super().find_class(module, name)
        if name in ("DataFrame", "Series", "NA", "NaT") or (name.endswith("Index") and name[0] != "_"):
            return getattr(pd, name)
        if name.startswith("_new_"):
            return new_index
        if name.startswith("__pyx_unpickle"):
            return lambda cls, *_rest: cls()
        if "offsets" in module and hasattr(pd.offsets, name):
            return getattr(pd.offsets, name)
        known = {
            "_unpickle_timestamp": pickled_time,
            "_nat_unpickle": lambda *_args: NaT,
            "_timedelta_unpickle": lambda value, unit: Timedelta._of(
                value * 1000 ** (10 - unit), list(NANOSECONDS)[unit - 7]
            ),
        }
        return known.get(name) or (
            super().find_class(module, name)
            if name in ("Timestamp", "Timedelta", "Period", "Interval")
            else type(name, (Stored,), {})
        )
