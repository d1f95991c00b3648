"""Reading from and writing to a database, through `sqlite3` or SQLAlchemy."""

from __future__ import annotations

import datetime

import _frame_objects

from pandas._base import extension, is_list_like, lacking, listed, several
from pandas._indexes.base import plain_value
from pandas._inference import infer_dtype
from pandas._tables.table import DataFrame, Table
from pandas._times.conversion import to_datetime
from pandas.errors import DatabaseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from pandas._columns.base import Column
    from pandas._types import Array, Dtype, Label, Labels


SQL_TYPES = {
    "integer": "INTEGER",
    "boolean": "INTEGER",
    "floating": "REAL",
    "mixed-integer-float": "REAL",
    "datetime64": "TIMESTAMP",
    "datetime": "TIMESTAMP",
    "date": "DATE",
    "time": "TIME",
    "timedelta64": "INTEGER",
}


def quoted_name(name: Label) -> str:
    return '"' + str(name).replace('"', '""') + '"'


class Database:
    """A connection for one call. What was written is committed at its end, or else rolled back."""

    def __init__(self, con: Any) -> None:
        import contextlib
        import importlib

        self.con = importlib.import_module("sqlalchemy").create_engine(con) if isinstance(con, str) else con
        self.is_alchemy, self.stack = hasattr(self.con, "dialect"), contextlib.ExitStack()

    def __enter__(self) -> Self:
        if self.is_alchemy and hasattr(self.con, "raw_connection"):
            self.con = self.stack.enter_context(self.con.begin())
        elif self.is_alchemy and not self.con.in_transaction():
            self.stack.enter_context(self.con.begin())
        return self

    def __exit__(self, *error: Any) -> Any:
        return self.stack.__exit__(*error)

    def execute(self, sql: Any, params: Any = None) -> Any:
        if self.is_alchemy:
            return (self.con.exec_driver_sql if isinstance(sql, str) else self.con.execute)(
                sql,
                *(
                    []
                    if params is None
                    else [tuple(params) if isinstance(params, list) and not is_list_like(params[0]) else params]
                ),
            )
        try:
            return self.con.execute(sql, () if params is None else params)
        except self.con.Error as error:
            raise DatabaseError(f"Execution failed on sql '{sql}': {error}") from error

    def has_table(self, name: str) -> bool:
        return bool(
            self.execute(
                "SELECT 1 FROM sqlite_master WHERE type IN ('table', 'view') AND lower(name) = lower(?)", [name]
            ).fetchall()
        )


def sql_frame(
    rows: Array,
    names: list[str],
    index_col: Labels,
    coerce_float: bool,
    parse_dates: Any,
    dtype: Dtype,
    dtype_backend: str | None,
) -> DataFrame:
    frame = DataFrame.from_records(list(map(tuple, rows)), columns=names, coerce_float=coerce_float)
    frame = frame if dtype is None else frame.astype(dtype)
    for name in [] if not parse_dates else several(parse_dates):
        how = parse_dates[name] if isinstance(parse_dates, dict) else None
        is_unit = how in ("D", "s", "ms", "us", "ns") or (how is None and frame[name].dtype.kind in "iuf")
        frame[name] = (
            to_datetime(frame[name], **how)
            if isinstance(how, dict)
            else to_datetime(frame[name], "coerce", **({"unit": how or "s"} if is_unit else {"format": how}))
        )
    frame = frame if dtype_backend is None else frame.convert_dtypes(dtype_backend=dtype_backend)
    return frame if index_col is None else frame.set_index(index_col)


def read_sql_query(
    sql: str,
    con: Any,
    index_col: Labels = None,
    coerce_float: bool = True,
    params: Any = None,
    parse_dates: Any = None,
    chunksize: int | None = None,
    dtype: Dtype = None,
    dtype_backend: str | None = None,
) -> Any:
    with Database(con) as database:
        cursor = database.execute(sql, params)
        names, rows = (
            list(cursor.keys()) if database.is_alchemy else [one[0] for one in cursor.description],
            cursor.fetchall(),
        )

    def frame(part: Any) -> DataFrame:
        return sql_frame(part, names, index_col, coerce_float, parse_dates, dtype, dtype_backend)

    return (
        frame(rows)
        if chunksize is None
        else (frame(rows[start : start + chunksize]) for start in range(0, len(rows) or 1, chunksize))
    )


def read_sql_table(
    table_name: Any, con: Any, index_col: Labels = None, columns: Labels = None, parse_dates: Any = None, **options: Any
) -> Any:
    with Database(con) as database:
        if not database.has_table(table_name):
            raise ValueError(f"Table {table_name} not found")
        kinds = {name: kind for _, name, kind, *_ in database.execute(f"PRAGMA table_info({quoted_name(table_name)})")}
    names = list(kinds) if columns is None else [*([] if index_col is None else listed(index_col)), *columns]
    dates = parse_dates or [name for name in names if kinds[name] in ("DATETIME", "TIMESTAMP", "DATE")]
    return read_sql_query(
        f"SELECT {', '.join(map(quoted_name, names))} FROM {quoted_name(table_name)}",
        con,
        index_col,
        parse_dates=dates,
        **options,
    )


def read_sql(sql: Any, con: Any, index_col: Labels = None, columns: Labels = None, **options: Any) -> Any:
    with Database(con) as database:
        is_table = database.is_alchemy and isinstance(sql, str) and database.has_table(sql)
    return (
        read_sql_table(sql, con, index_col, columns, **options)
        if is_table
        else read_sql_query(sql, con, index_col, **options)
    )


def sql_values(column: Column) -> list[Any]:
    items = column._data.tolist() if column._kind == "m" else column.tolist()
    if column._kind in "MOC":
        items = [str(item) if isinstance(item, (datetime.date, datetime.time)) else plain_value(item) for item in items]
    for place in _frame_objects.flagged(column.isna()).tolist():
        items[place] = None
    return items


@extension
class Sql(Table):
    def to_sql(
        self,
        name: Label,
        con: Any,
        *,
        if_exists: str = "fail",
        index: bool = True,
        index_label: Labels = None,
        chunksize: int | None = None,
        dtype: Dtype = None,
        method: Any = None,
    ) -> int:
        import contextlib

        del chunksize
        if if_exists not in ("fail", "replace", "append", "delete_rows"):
            raise ValueError(f"'{if_exists}' is not valid for if_exists")
        if callable(method):
            raise lacking("to_sql with a function as its method")
        frame, table = self if self.ndim == 2 else self.to_frame(), quoted_name(name)
        frame = frame.reset_index(names=index_label) if index else frame
        labels = list(map(quoted_name, frame._columns))

        def sql_type(label: Label, column: Column) -> str:
            given = dtype.get(label) if isinstance(dtype, dict) else dtype
            return str(given() if isinstance(given, type) else given or SQL_TYPES.get(infer_dtype(column), "TEXT"))

        with Database(con) as database, contextlib.nullcontext() if database.is_alchemy else database.con:
            if (exists := database.has_table(name)) and if_exists == "fail":
                raise ValueError(f"Table '{name}' already exists.")
            if not database.is_alchemy and not database.con.in_transaction:
                database.execute("BEGIN")
            if exists and if_exists != "append":
                database.execute(f"{'DROP TABLE' if if_exists == 'replace' else 'DELETE FROM'} {table}")
            if not exists or if_exists == "replace":
                definitions = ",\n  ".join(
                    f"{label} {kind}"
                    for label, kind in zip(labels, map(sql_type, frame._columns, frame._cols), strict=True)
                )
                database.execute(f"CREATE TABLE {table} (\n{definitions}\n)")
                keys = list(map(str, frame._columns[: self._index.nlevels]))
                if index:
                    database.execute(
                        f"CREATE INDEX {quoted_name('_'.join(['ix', name, *keys]))}ON {table} "
                        f"({','.join(map(quoted_name, keys))})"
                    )
            rows = list(zip(*map(sql_values, frame._cols), strict=True))
            if rows:
                (database.con.exec_driver_sql if database.is_alchemy else database.con.executemany)(
                    f"INSERT INTO {table} ({','.join(labels)}) VALUES ({','.join('?' * len(labels))})", rows
                )
        return len(rows)
