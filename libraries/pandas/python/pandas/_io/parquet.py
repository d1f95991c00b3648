"""Parquet, with the note that pyarrow keeps for pandas, so that labels and types come back."""

from __future__ import annotations

import datetime
import functools
import itertools
import operator
import os

import _frame_files
import _frame_objects
import _numpy
import numpy as np

import pandas as pd
from pandas._base import INT64, MISSING, extension, lacking, listed, positions_of
from pandas._columns.base import Plain, StringArray, object_column
from pandas._columns.categorical import Categorical
from pandas._columns.make import cast, from_list
from pandas._columns.masked import to_nullable
from pandas._columns.operators import FUNCTIONS
from pandas._dtypes import MASKED, STR, CategoricalDtype, pandas_dtype
from pandas._indexes.base import Index, RangeIndex, range_index
from pandas._indexes.verbs import index_from_parts
from pandas._inference import infer_dtype
from pandas._io.handles import path_of, read_all, write_all
from pandas._io.json_text import json_numbers
from pandas._tables.table import DataFrame, Series, frame_of
from pandas._times.columns import PeriodArray, datetimes, with_gaps
from pandas._times.zones import EPOCH, EPOCH_DAY, UTC, delta_nanos
from pandas._verbs.concatenation import concat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._types import File, Label, Labels


class Field:
    def __init__(self, name: str, column: Column) -> None:
        self.name, self.dtype = name, column.dtype
        column = column._decoded() if column._kind == "C" else column
        self.present, column, self.zone = ~column.isna(), column.dropna(), getattr(column, "tz", None)
        if column._kind == "O":
            items, kind = column.tolist(), infer_dtype(column)
            if kind in ("bytes", "date", "time", "empty"):
                self.kind = {"bytes": "binary", "date": "date", "time": "time us", "empty": "null"}[kind]
                self.values = (
                    _frame_objects.text_of_bytes(items)
                    if kind == "bytes"
                    else positions_of(
                        [
                            one.toordinal() - EPOCH_DAY
                            if kind == "date"
                            else delta_nanos(datetime.datetime.combine(EPOCH, one) - EPOCH) // 1000
                            for one in items
                        ]
                    )
                )
                return
            column = from_list(items)
        if column._kind in "OIc":
            raise lacking(f"Writing the column {name!r} of {infer_dtype(column)} values to Parquet")
        if column._kind == "M" and column.unit == "s":
            column = column.as_unit("ms")
        self.kind = (
            "string"
            if column._kind == "T"
            else f"timestamp {column.unit}{' utc' * bool(self.zone)}"
            if column._kind == "M"
            else column._data.dtype.name
        )
        self.values = column._text if column._kind == "T" else column._data

    def note(self, label: Label) -> dict[str, Any]:
        is_category, kind = isinstance(self.dtype, CategoricalDtype), self.kind.split()[0]
        extra = (
            {"timezone": str(self.zone).replace("UTC+", "+").replace("UTC-", "-")}
            if self.zone
            else {
                "num_categories": len(self.dtype.categories),
                "ordered": self.dtype.ordered,
                "categories": self.dtype.categories.tolist() if self.dtype.categories.dtype.kind not in "Mm" else None,
            }
            if is_category
            else None
        )
        kind = (
            "categorical"
            if is_category
            else "datetimetz"
            if self.zone
            else {"string": "unicode", "timestamp": "datetime", "binary": "bytes", "null": "empty"}.get(kind, kind)
        )
        return {
            "name": label,
            "field_name": self.name,
            "pandas_type": kind,
            "numpy_type": "int8" if is_category else f"datetime64[{self.dtype.unit}]" if self.zone else str(self.dtype),
            "metadata": extra,
        }


@extension
class Parquet(DataFrame):
    def to_parquet(
        self,
        path: File = None,
        *,
        engine: str | None = None,
        compression: Any = "snappy",
        index: Labels = None,
        partition_cols: Any = None,
    ) -> Any:
        import importlib
        import json

        del engine
        keys: list[Any]
        if partition_cols:
            for key, part in self.groupby(listed(partition_cols)):
                os.makedirs(
                    folder := os.path.join(
                        path,
                        *(
                            f"{name}={importlib.import_module('urllib.parse').quote(str(value), '')}"
                            for name, value in zip(listed(partition_cols), key, strict=True)
                        ),
                    ),
                    exist_ok=True,
                )
                part.drop(columns=partition_cols).to_parquet(
                    os.path.join(folder, f"{os.urandom(16).hex()}-0.parquet"),
                    compression=compression,
                    index=index or (index is None and type(self._index) is not RangeIndex),
                )
            return None
        if not self._columns.is_unique:
            raise ValueError(f"Duplicate column names found: {self._columns.tolist()}")
        if self._columns.nlevels > 1:
            raise lacking("Writing columns of several levels to Parquet")
        fields, labels, rows = (
            list(map(Field, map(str, self._columns), self._cols)),
            list(map(str, self._columns)),
            self._index,
        )
        if index is None and type(rows) is RangeIndex:
            keys = [{"kind": "range", "name": rows.name, "start": rows.start, "stop": rows.stop, "step": rows.step}]
        else:
            keys = [
                f"__index_level_{number}__" if name is None or name in self else str(name)
                for number, name in enumerate(rows._names)
            ] * (index is not False)
            fields, labels = fields + list(map(Field, keys, rows._parts())), labels + rows._names
        heading = {
            "name": self._columns.name,
            "field_name": self._columns.name,
            "pandas_type": "int64" if self._columns.dtype == INT64 else "unicode",
            "numpy_type": str(self._columns.dtype),
            "metadata": None,
        }
        note = {
            "index_columns": keys,
            "column_indexes": [heading],
            "columns": list(map(Field.note, fields, labels)),
            "pandas_version": pd.__version__,
        }
        data = _frame_files.parquet_write(fields, len(self), (compression or "none").lower(), json.dumps(note))
        return data if path is None else write_all(data, path)


def stored_column(values: Any, kind: str) -> Column:
    import importlib

    kind, *details = kind.split()
    if kind == "string":
        return StringArray(values)
    if kind == "timestamp":
        return datetimes(values, details[0], UTC if details[1:] else None)
    if kind == "date":
        return Plain(datetimes(values * 86_400, "s").date)
    if kind == "time":
        return Plain(datetimes(values, details[0]).time)
    if kind == "decimal":
        whole = (
            values.tolist()
            if isinstance(values, np.ndarray)
            else [int.from_bytes(one, signed=True) for one in values.to_bytes()]
        )
        return object_column([importlib.import_module("decimal").Decimal(f"{one}e-{details[0]}") for one in whole])
    if kind in ("binary", "float16"):
        return (
            object_column(values.to_bytes())
            if kind == "binary"
            else Plain(np.frombuffer(b"".join(values.to_bytes()), "float16").copy())
        )
    return object_column([]) if kind == "null" else Plain(_numpy.asarray(values, np.dtype(kind)))


def leaf_column(leaf: Any, found: Any, is_nullable: bool) -> Column:
    (path, kind, most, repeats), (values, definitions, repetitions) = leaf, found
    column = stored_column(values, kind)
    column = to_nullable(column, True) if is_nullable else column
    present = definitions == most
    if most and len(column) < len(present):
        sources = np.where(present, np.cumsum(present) - 1, -1)
        column = (
            Plain(_frame_objects.take(column._objects(), sources, None))
            if column._kind in "Ob" and not column._nullable
            else column._pick(sources)
        )
    if not repeats:
        return column
    if repeats > 1 or len(path) > 3 or path[-1] in ("key", "value"):
        raise lacking(f"Reading the nested Parquet column {path[0]!r} (leave it out with columns=)")
    starts, items = [*_frame_objects.flagged(repetitions == 0).tolist(), len(column)], column._numpy()
    return object_column(
        [
            None if definitions[start] < most - 2 else items[start : end if definitions[start] >= most - 1 else start]
            for start, end in itertools.pairwise(starts)
        ]
    )


def restored(column: Column, note: Any) -> Column:
    extra, name = note.get("metadata") or {}, note.get("numpy_type") or ""
    if note.get("pandas_type") == "categorical":
        return Categorical(column, extra.get("categories"), extra.get("ordered"))
    if "timezone" in extra:
        return column.tz_convert(extra["timezone"])
    if name.startswith("period"):
        return PeriodArray(with_gaps(column.to_numpy(INT64, na_value=0), column.isna(), MISSING), pandas_dtype(name))
    return cast(column, name) if name in MASKED or name == "string" or name.startswith("timedelta") else column


def parquet_frame(data: bytes, columns: Labels, is_nullable: bool) -> DataFrame:
    import json

    leaves: list[Any]
    keys: list[Any]
    leaves, note = [], {}

    def choose(found: Any, text: str) -> list[Any]:
        note.update(json.loads(text or "{}"))
        names = [path[0] for path, *_ in found]
        for name in columns or ():
            if name not in names:
                raise ValueError(f"No match for the column {name!r} in {names}")
        wanted = dict.fromkeys(
            [
                *(names if columns is None else columns),
                *(key for key in note.get("index_columns", ()) if isinstance(key, str)),
            ]
        )
        places = [place for name in wanted for place, one in enumerate(names) if one == name]
        leaves.extend(found[place] for place in places)
        return places

    length, found = _frame_files.parquet_read(data, choose)
    notes, cols = {one["field_name"]: one for one in note.get("columns", ())}, {}
    for name, group in itertools.groupby(zip(leaves, found, strict=True), lambda pair: pair[0][0][0]):
        parts = {
            leaf[0][-1]: (
                leaf,
                leaf_column(leaf, values, is_nullable or notes.get(name, {}).get("numpy_type") in MASKED),
            )
            for leaf, values in group
        }
        leaf, column = next(iter(parts.values()))
        if len(leaf[0]) > 1 and not leaf[3]:
            if any(len(one[0]) > 2 for one, _ in parts.values()):
                raise lacking(f"Reading the nested Parquet column {name!r} (leave it out with columns=)")
            column = object_column(DataFrame({key: part for key, (_, part) in parts.items()}).to_dict("records"))
        cols[name] = restored(column, notes.get(name, {}))
    keys = note.get("index_columns") or [{"start": 0, "stop": length, "step": 1, "name": None}]
    if isinstance(keys[0], str):
        index = index_from_parts(
            [cols.pop(key) for key in keys],
            [
                None if key.startswith("__index_level") and notes[key]["name"] in (None, key) else notes[key]["name"]
                for key in keys
            ],
        )
    else:
        index = range_index(
            labels
            if len(labels := range(keys[0]["start"], keys[0]["stop"], keys[0]["step"])) == length
            else range(length),
            keys[0]["name"],
        )
    heading = (note.get("column_indexes") or [{}])[0]
    return frame_of(
        list(cols.values()),
        index,
        Index(list(cols), name=heading.get("name")).astype(INT64 if heading.get("numpy_type") == "int64" else STR),
    )


FILTER_OPERATORS = {"=": "eq", "==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def read_parquet(
    path: File, engine: str | None = None, columns: Labels = None, dtype_backend: str | None = None, filters: Any = None
) -> Any:
    import importlib

    del engine
    if dtype_backend not in (None, "numpy_nullable"):
        raise lacking(f"dtype_backend={dtype_backend!r}")
    if (root := path_of(path)) and os.path.isdir(root):
        files = sorted(
            os.path.join(folder, name) for folder, _, names in os.walk(root) for name in names if name[0] not in "._"
        )
        keys = [  # type: ignore[var-annotated]
            dict(
                map(importlib.import_module("urllib.parse").unquote, part.split("=", 1))  # type: ignore[arg-type]
                for part in os.path.relpath(file, root).split("/")[:-1]
                if "=" in part
            )
            for file in files
        ]
        parts = [
            read_parquet(file, dtype_backend=dtype_backend).assign(**key) for file, key in zip(files, keys, strict=True)
        ]
        frame = concat(parts, ignore_index=type(parts[0]._index) is RangeIndex)
        for name in keys[0]:
            frame[name] = Categorical(json_numbers(frame[name]._values))
    else:
        frame = parquet_frame(read_all(path), None if filters else columns, dtype_backend is not None)
    if filters:

        def test(name: Label, how: str, value: Any) -> Any:
            return (
                frame[name].isin(value) == (how == "in")
                if how.endswith("in")
                else FUNCTIONS[FILTER_OPERATORS[how]](Series(frame[name].to_numpy(), frame._index), value)
            )

        frame = frame[
            functools.reduce(
                operator.or_,
                (
                    functools.reduce(operator.and_, itertools.starmap(test, clause))
                    for clause in ([filters] if isinstance(filters[0][0], str) else filters)
                ),
            )
        ]._renumbered(type(frame._index) is RangeIndex)
    return (
        frame
        if columns is None
        else frame[[name for name in columns if name in frame or name not in frame._index._names]]
    )
