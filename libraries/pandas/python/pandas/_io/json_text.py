"""`to_json`, `read_json` and `json_normalize`."""

from __future__ import annotations

import datetime
import functools
import math
import operator
import os

import _frame_objects
import numpy as np

from pandas._base import (
    BOOL,
    FLOAT64,
    INT64,
    MISSING,
    NAN,
    any_flagged,
    extension,
    is_bool,
    is_dict_like,
    is_float,
    is_integer,
    is_list_like,
    listed,
)
from pandas._columns.base import Plain
from pandas._columns.make import as_column, cast
from pandas._dtypes import CategoricalDtype, DatetimeTZDtype
from pandas._io.delimited import Source
from pandas._io.handles import deliver, path_of
from pandas._tables.cleaning import parsed_numbers
from pandas._tables.table import DataFrame, Series, Table
from pandas._times.conversion import to_datetimes
from pandas._times.scalars import Timedelta, Timestamp
from pandas._times.zones import NANOSECONDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Self

    from pandas._columns.base import Column
    from pandas._types import Compression, Dtype, File, Label, Labels


class Encoder:
    def __init__(
        self,
        date_format: str,
        date_unit: str,
        precision: int,
        force_ascii: bool,
        default_handler: Callable[..., Any] | None,
        indent: int | None,
    ) -> None:
        import json

        self.is_iso, self.unit, self.precision, self.handler, self.indent = (
            date_format == "iso",
            date_unit,
            precision,
            default_handler,
            indent or 0,
        )
        self.quote = json.encoder.encode_basestring_ascii if force_ascii else json.encoder.encode_basestring

    def number(self, value: float) -> str:
        if not math.isfinite(value):
            return "null"
        if abs(value) > 1e16 or 0 < abs(value) < 1e-15:
            return format(value, f".{self.precision}g")
        text = format(value, f".{self.precision}f")
        return (text.rstrip("0") if "." in text else f"{text}.").removesuffix(".") + ".0" * (
            not text.partition(".")[2].strip("0")
        )

    def time(self, value: Any) -> str:
        time = Timedelta(value) if isinstance(value, datetime.timedelta) else Timestamp(value)
        if not self.is_iso:
            return str(time._nanos // NANOSECONDS[self.unit])
        if isinstance(time, Timedelta):
            return f'"{time.isoformat()}"'
        text = Timestamp._of(time._nanos, time._unit).isoformat("T", "nanoseconds")[
            : {"s": 19, "ms": 23, "us": 26, "ns": 29}[self.unit]
        ]
        return f'"{text}{"Z" * (time.tz is not None)}"'

    def value(self, value: Any, depth: int = 0) -> str:
        if isinstance(value, str):
            return str(self.quote(value)).replace("/", "\\/")
        if _frame_objects.is_na(value):
            return "null"
        if is_bool(value) or is_integer(value):
            return str(value).lower()
        if is_float(value):
            return self.number(float(value))
        if isinstance(value, (datetime.date, datetime.timedelta)):
            return self.time(value)
        if is_dict_like(value):
            return self.group(
                "{}", [f"{self.key(key)}:{self.value(item, depth + 1)}" for key, item in value.items()], depth
            )
        if is_list_like(value):
            return self.group("[]", [self.value(item, depth + 1) for item in value], depth)
        return self.value(str(value) if self.handler is None else self.handler(value), depth)

    def key(self, label: Label) -> str:
        text = self.value(
            label
            if isinstance(label, (str, datetime.date, datetime.timedelta))
            else str(label).lower()
            if is_bool(label)
            else str(label)
        )
        return text if text.startswith('"') else f'"{text}"'

    def group(self, marks: str, items: list[str], depth: int) -> str:
        if not self.indent:
            return f"{marks[0]}{','.join(items)}{marks[1]}"
        margin = "\n" + " " * self.indent * depth
        return (
            marks[0]
            + (margin + " " * self.indent) * bool(items)
            + f",{margin}{' ' * self.indent}".join(items)
            + "\n" * (not items)
            + margin
            + marks[1]
        )

    def cells(self, column: Any, depth: int) -> list[str]:
        if column._kind == "O":
            return [self.value(item, depth) for item in column.tolist()]
        if type(column) is Plain and column._kind in "iuf":
            return list(map(self.number if column._kind == "f" else str, column.tolist()))
        codes, firsts = column._factorize(keeps_na=True)
        return list(map(list(map(self.value, column._take(firsts).tolist())).__getitem__, codes.tolist()))

    def keyed(self, keys: list[str], cells: Any, depth: int) -> str:
        return self.group("{}", list(map(operator.add, keys, cells)), depth)

    def keys(self, index: Labels) -> list[str]:
        return [f"{self.key(label)}:" for label in index]

    def records(self, frame: Any, depth: int) -> list[str]:
        keys = self.keys(frame._columns)
        return [
            self.keyed(keys, row, depth)
            for row in zip(*(self.cells(column, depth + 1) for column in frame._cols), strict=True)
        ]


JSON_TYPES = {
    "i": "integer",
    "u": "integer",
    "f": "number",
    "b": "boolean",
    "M": "datetime",
    "m": "duration",
    "C": "any",
}


def table_schema(frame: DataFrame, keys: list[Any]) -> dict[str, Any]:
    def field(label: Label, column: Column) -> Any:
        extra = (
            {"constraints": {"enum": column.categories.tolist()}, "ordered": column.ordered}
            if column._kind == "C"
            else {"tz": str(column.tz)}
            if getattr(column, "tz", None)
            else {}
            if isinstance(column.dtype, np.dtype)
            else {"extDtype": column.dtype.name}
        )
        return {"name": label, "type": JSON_TYPES.get(column._kind, "string")} | extra

    return (
        {"fields": list(map(field, frame._columns, frame._cols))}
        | ({"primaryKey": keys} if keys else {})
        | {"pandas_version": "1.4.0"}
    )


@extension
class JsonText(Table):
    def to_json(
        self,
        path_or_buf: File = None,
        *,
        orient: str | None = None,
        date_format: str | None = None,
        double_precision: int = 10,
        force_ascii: bool = True,
        date_unit: str = "ms",
        default_handler: Callable[..., Any] | None = None,
        lines: bool = False,
        compression: Compression = "infer",
        index: Labels = None,
        indent: int | None = None,
        mode: str = "w",
    ) -> Any:
        orient = orient or ("columns" if self.ndim == 2 else "index")
        if orient not in ("split", "records", "index", "columns", "values", "table"):
            raise ValueError(f"Invalid value '{orient}' for option 'orient'")
        if lines and orient != "records":
            raise ValueError("'lines' keyword only valid when 'orient' is records")
        if orient in ("index", "columns") and not self._index.is_unique:
            raise ValueError(f"{type(self).__name__} index must be unique for orient='{orient}'.")
        out = Encoder(
            date_format or ("iso" if orient == "table" else "epoch"),
            date_unit,
            double_precision,
            force_ascii,
            default_handler,
            None if lines else indent,
        )
        if orient == "table":
            frame = (self if self.ndim == 2 else self.to_frame(self._name or "values")).reset_index(drop=index is False)
            text = out.keyed(
                ['"schema":', '"data":'],
                [
                    out.value(
                        table_schema(frame, list(frame._columns[: self._index.nlevels * (index is not False)])), 1
                    ),
                    out.group("[]", out.records(frame, 2), 1),
                ],
                0,
            )
        elif orient == "split":
            text = out.value(
                ({"name": self._name} if self.ndim == 1 else {"columns": self._columns.tolist()})
                | ({} if index is False else {"index": self._index.tolist()})
                | {"data": self.tolist() if self.ndim == 1 else list(self._records())}
            )
        elif self.ndim == 1 and orient in ("index", "columns"):
            text = out.keyed(out.keys(self._index), out.cells(self._values, 1), 0)
        elif orient == "columns":
            text = out.keyed(
                out.keys(self._columns),
                [out.keyed(keys, out.cells(column, 2), 1) for keys in [out.keys(self._index)] for column in self._cols],
                0,
            )
        else:
            rows = (
                out.cells(self._values, 1)
                if self.ndim == 1
                else [out.value(row, 1) for row in self._records()]
                if orient == "values"
                else out.records(self, 1)
            )
            text = (
                "\n".join(rows) + "\n"
                if lines
                else out.keyed(out.keys(self._index), rows, 0)
                if orient == "index"
                else out.group("[]", rows, 0)
            )
        return deliver(text, path_or_buf, None, mode, compression)


YEAR_SECONDS = 31_536_000


def json_dates(column: Column, unit: str) -> Column:
    """Times, if the values can be read as any."""
    import contextlib
    import warnings

    with contextlib.suppress(ValueError, TypeError):
        column = (
            numbers
            if (numbers := parsed_numbers(column, "raise") if column._kind in "TO" else column)._kind in "iuf"
            and (numbers.dropna()._data > YEAR_SECONDS).all()
            else column
        )
    if column._kind in "iuf" and (column.dropna()._data > YEAR_SECONDS).all() and not column._all_na():
        with contextlib.suppress(ValueError):
            return to_datetimes(
                column,
                unit=unit or next(name for name, size in NANOSECONDS.items() if column.max() * float(size) < -MISSING),
            )
    if column._kind == "T":
        with contextlib.suppress(ValueError), warnings.catch_warnings(action="ignore"):
            return to_datetimes(column)
    return column


def json_numbers(column: Column) -> Column:
    import contextlib

    if column._kind in "TO" and len(column):
        with contextlib.suppress(ValueError, TypeError):
            column = cast(column, FLOAT64)
    return (
        cast(column, INT64)
        if column._kind == "f"
        and len(column)
        and np.isfinite(column._data).all()
        and not any_flagged(column._data % 1 != 0)
        and (abs(column._data) < 2**53).all()
        else column
    )


def json_table(data: Any, orient: str | None, typ: str) -> Any:
    if orient == "table":
        frame = DataFrame(data["data"], columns=[field["name"] for field in data["schema"]["fields"]])
        for field in data["schema"]["fields"]:
            name, kind = field["name"], field["type"]
            dtype = (
                CategoricalDtype(field["constraints"]["enum"], field["ordered"])
                if "constraints" in field
                else field.get("extDtype")
                or {
                    "integer": INT64,
                    "number": FLOAT64,
                    "boolean": BOOL,
                    "duration": "m8[ns]",
                    "datetime": DatetimeTZDtype(tz=field["tz"]) if "tz" in field else "M8[ns]",
                }.get(kind)
            )
            if dtype is not None:
                frame[name] = frame[name].astype(dtype)
        keys = data["schema"].get("primaryKey")
        return frame.set_index(keys).rename_axis([None if key == "index" else key for key in keys]) if keys else frame
    if orient == "split":
        return (Series if typ == "series" else DataFrame)(**data)
    return (
        Series(data)
        if typ == "series"
        else DataFrame.from_dict(data, "index")
        if orient == "index"
        else DataFrame(data)
    )


def read_json(
    path_or_buf: File,
    *,
    orient: str | None = None,
    typ: str = "frame",
    dtype: Dtype = None,
    convert_axes: Any = None,
    convert_dates: Any = True,
    keep_default_dates: bool = True,
    precise_float: bool = False,
    date_unit: Any = None,
    encoding: str | None = None,
    encoding_errors: str = "strict",
    lines: bool = False,
    chunksize: int | None = None,
    compression: Compression = "infer",
    nrows: int | None = None,
    dtype_backend: str | None = None,
    engine: str | None = None,
) -> Any:
    import json

    del precise_float, engine
    if (chunksize or nrows) and not lines:
        raise ValueError(f"{'chunksize' if chunksize else 'nrows'} can only be passed if lines=True")
    if (path := path_of(path_or_buf)) and "://" not in path[:8] and not os.path.exists(path):
        raise FileNotFoundError(f"File {path} does not exist")
    text = Source(path_or_buf, compression, encoding, encoding_errors).text()

    def is_date(label: Label) -> Any:
        return convert_dates and (
            (label in listed(convert_dates) and convert_dates is not True)
            or (
                keep_default_dates
                and isinstance(label, str)
                and (
                    label.lower().endswith(("_at", "_time"))
                    or label.lower().startswith("timestamp")
                    or label.lower() in ("modified", "date", "datetime")
                )
            )
        )

    def one(label: Label, column: Column) -> Any:
        wanted = dtype.get(label) if isinstance(dtype, dict) else None if dtype is None or is_bool(dtype) else dtype
        column = json_dates(column, date_unit) if is_date(label) else column
        return cast(column, wanted) if wanted is not None else column if dtype is False else json_numbers(column)

    def table(data: Any, start: int = 0) -> Any:
        found = json_table(data, orient, typ)
        if orient == "table":
            return found
        for axis in range(found.ndim * (convert_axes is not False)):
            if (labels := found._labels(axis))._values._kind == "T":
                found = found._relabelled(labels._with(json_numbers(json_dates(labels._values, date_unit))), axis)
        found = found._per_column(one) if found.ndim == 2 else found._with([one(None, found._values)])
        found = found.set_axis(range(start, start + len(found))) if lines else found
        return found if dtype_backend is None else found.convert_dtypes(dtype_backend=dtype_backend)

    if not lines:
        return table(json.loads(text))
    records = [line for line in text.split("\n") if line.strip()][:nrows]

    def chunk(start: Any, size: int) -> Any:
        return table(json.loads(f"[{','.join(records[start : start + size])}]"), start)

    return (
        Chunks(chunk(start, chunksize) for start in range(0, len(records), chunksize))
        if chunksize
        else chunk(0, len(records))
    )


class Chunks:
    def __init__(self, frames: Any) -> None:
        self._frames = frames

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        return next(self._frames)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: Any) -> None:
        self._frames.close()


def flattened(record: Any, sep: str, depth: int, prefix: str = "") -> dict[str, Any]:
    """At the top, plain values come before the nested ones."""
    flat: dict[str, Any]
    flat = {}
    for key, value in (
        record.items() if prefix else sorted(record.items(), key=lambda pair: isinstance(pair[1], dict) and depth != 0)
    ):
        name = f"{prefix}{key}" if prefix else key
        if isinstance(value, dict) and depth != 0:
            flat |= flattened(value, sep, depth and depth - 1, f"{name}{sep}")
        else:
            flat[name] = value
    return flat


def json_normalize(
    data: Any,
    record_path: Any = None,
    meta: Any = None,
    meta_prefix: Any = None,
    record_prefix: Any = None,
    errors: str = "raise",
    sep: str = ".",
    max_level: Any = None,
) -> Any:
    rows: list[Any]
    index, data = data._index if isinstance(data, Series) else None, [data] if isinstance(data, dict) else list(data)

    def flat(record: Any) -> Any:
        return (
            flattened(record, sep, max_level)
            if isinstance(record, dict)
            else {}
            if _frame_objects.is_na(record)
            else record
        )

    if record_path is None:
        return (
            DataFrame(list(map(flat, data)), index).add_prefix(record_prefix)
            if record_prefix
            else DataFrame(list(map(flat, data)), index)
        )
    path, fields, rows = listed(record_path), [listed(one) for one in ([] if meta is None else listed(meta))], []

    def pulled(holders: Any, field: Any) -> Any:
        depth = min(len(field), len(holders)) - 1
        try:
            return functools.reduce(operator.getitem, field[depth:], holders[depth])
        except (KeyError, TypeError) as error:
            if errors == "ignore":
                return NAN
            raise KeyError(
                f"Key {error} not found. To replace missing values of {error} with np.nan, pass in errors='ignore'"
            ) from None

    def walk(holders: Any) -> None:
        if (key := path[len(holders) - 1]) not in holders[-1]:
            raise KeyError(
                f"Key '{key}' not found. If specifying a record_path, all elements of data should have the path."
            )
        found = holders[-1][key]
        if len(holders) < len(path):
            for inner in [found] if isinstance(found, dict) else found:
                walk([*holders, inner])
        elif not isinstance(found, list) and not _frame_objects.is_na(found):
            raise TypeError(f"Path must contain list or null, but got {type(found).__name__} at {key!r}")
        elif isinstance(found, list):
            rows.extend((flat(record), [pulled(holders, field) for field in fields]) for record in found)

    for record in data:
        walk([record])
    result = DataFrame([record for record, _ in rows])
    result = result.add_prefix(record_prefix) if record_prefix else result
    for place, field in enumerate(fields):
        if (name := (meta_prefix or "") + sep.join(field)) in result:
            raise ValueError(f"Conflicting metadata name {name}, need distinguishing prefix ")
        result[name] = as_column(_frame_objects.objects([values[place] for _, values in rows]))
    return result
