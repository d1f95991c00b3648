"""From fields to a frame: the arguments that every reader of rows shares."""

from __future__ import annotations

import itertools

import _frame_files
import _frame_objects
import _numpy
import numpy as np

import pandas as pd
from pandas._base import BOOL, FLOAT64, NAN, any_flagged, filled, is_bool, is_integer, is_list_like, lacking, several
from pandas._columns.algorithms import is_in, mapped
from pandas._columns.base import Plain, StringArray, object_column
from pandas._columns.make import cast, from_list, put_where
from pandas._columns.masked import masked, to_nullable
from pandas._dtypes import STR, CategoricalDtype, MaskedDtype, pandas_dtype
from pandas._indexes.base import Index, range_index
from pandas._indexes.verbs import index_from_parts
from pandas._tables.table import frame_of
from pandas._times.conversion import to_datetimes
from pandas.errors import EmptyDataError, ParserError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._tables.table import DataFrame
    from pandas._types import Array, Dtype, Label, Labels


NA_WORDS = [
    "",
    "#N/A",
    "#N/A N/A",
    "#NA",
    "-1.#IND",
    "-1.#QNAN",
    "-NaN",
    "-nan",
    "1.#IND",
    "1.#QNAN",
    "<NA>",
    "N/A",
    "NA",
    "NULL",
    "NaN",
    "None",
    "n/a",
    "nan",
    "null",
]


def byte_of(letter: str | None, name: str) -> Any:
    if not letter:
        return None
    if len(letter.encode()) != 1:
        raise ValueError(f"Only length-1 {name} supported")
    return ord(letter)


class Rule:
    """How the kernels read the fields of one column."""

    def __init__(
        self,
        wanted: str = "inferred",
        missing: Array = (),
        truths: Any = None,
        falsehoods: Any = None,
        thousands: str | None = None,
        decimal: str = ".",
    ) -> None:
        self.wanted, self.missing, self.truths, self.falsehoods = (
            wanted,
            list(missing),
            list(truths or ()),
            list(falsehoods or ()),
        )
        self.thousands, self.decimal = byte_of(thousands, "thousands markers"), byte_of(decimal, "decimal markers")


def native_column(parsed: tuple[Any, Array, bool], is_nullable: bool = False) -> Column:
    values, missing, has_huge = parsed
    if isinstance(values, _frame_objects.Text):
        column = StringArray(values)
        if has_huge and all(item.strip().lstrip("+-").isdigit() for item in column.dropna().tolist()):
            return from_list([int(item) if isinstance(item, str) else item for item in column.tolist()])
        return column
    if missing is None:
        return Plain(values)
    gaps = filled(len(values), False, BOOL)
    gaps[missing] = True
    return (
        masked(values, gaps) if is_nullable else Plain(values)._pick(np.where(gaps, -1, _numpy.count_up(len(values))))
    )


def converted_fields(text: Any, rule: Rule, is_nullable: Any = False) -> Column:
    return native_column(_frame_files.csv_convert(text, rule), is_nullable)


def deduplicated(labels: list[Any]) -> list[Any]:
    found: dict[Label, None]
    taken, found = set(labels), {}
    for label in labels:
        if label in found:
            names = (
                (*label[:-1], f"{label[-1]}.{number}") if isinstance(label, tuple) else f"{label}.{number}"
                for number in itertools.count(1)
            )
            label = next(name for name in names if name not in taken and name not in found)
        found[label] = None
    return list(found)


class Parser:
    def __init__(
        self,
        header: Any = "infer",
        names: Labels = None,
        index_col: Labels = None,
        usecols: Labels = None,
        dtype: Dtype = None,
        converters: Any = None,
        true_values: Any = None,
        false_values: Any = None,
        na_values: Any = None,
        keep_default_na: bool = True,
        na_filter: bool = True,
        parse_dates: Any = None,
        date_format: str | None = None,
        dayfirst: bool = False,
        thousands: str | None = None,
        decimal: str = ".",
        dtype_backend: str | None = None,
    ) -> None:
        if is_bool(header):
            raise TypeError(
                "Passing a bool to header is invalid. Use header=None for no header or header=int or list-like of "
                "ints to specify the row(s) making up the column names"
            )
        if dtype_backend not in (None, "numpy_nullable"):
            raise lacking(f"dtype_backend={dtype_backend!r}")
        if names is not None and len(set(names)) < len(names):
            raise ValueError("Duplicate names are not allowed.")
        header = (0 if names is None else None) if isinstance(header, str) and header == "infer" else header
        self.header, self.names, self.index_col, self.usecols = (
            [] if header is None else several(header),
            None if names is None else list(names),
            index_col,
            usecols,
        )
        self.dtype, self.converters, self.is_nullable = dtype, converters or {}, dtype_backend is not None
        self.na_values, self.default_na, self.na_filter = na_values, NA_WORDS if keep_default_na else [], na_filter
        self.parse_dates, self.date_format, self.dayfirst = parse_dates, date_format, dayfirst
        self.style = (true_values, false_values, thousands, decimal)
        self.done = 0

    def rows_needed(self) -> int:
        return max(self.header, default=-1) + 1

    def start(self, head: list[Any], first: Any) -> bool:
        """Names the columns, from the rows of the header and the one after.

        Gives whether that one was the names of the index.
        """
        if len(head) < self.rows_needed() and head:
            raise ParserError(
                f"Passed header={self.header if len(self.header) > 1 else self.header[0]}, but only {len(head)} "
                "lines in file"
            )
        if not head and first is None and self.names is None:
            raise EmptyDataError("No columns to parse from file")
        levels, given = (
            [head[number] for number in self.header] if head else [],
            [] if self.index_col is None or self.index_col is False else several(self.index_col),
        )
        self.column_names, self.index_names, self.unnamed = [None], None, set()
        if len(levels) > 1:
            labels = list(
                zip(
                    *(
                        [f"Unnamed: {place}_level_{number}" if one == "" else one for place, one in enumerate(row)]
                        for number, row in enumerate(levels)
                    ),
                    strict=True,
                )
            )
            self.column_names = [(row[max(given)] or row[given[0]] or None) if given else None for row in levels]
            if given:
                self.index_names = [None] * len(given)
        else:
            labels = (
                [f"Unnamed: {place}" if one == "" else one for place, one in enumerate(levels[0])]
                if levels
                else list(range(len(first or ())))
            )
            self.unnamed = (
                {place for place, one in enumerate(levels[0]) if one == ""} if levels and self.names is None else set()
            )
        has_names = (
            len(levels) > 1
            and bool(given)
            and first is not None
            and all(one == "" for place, one in enumerate(first) if place not in given)
        )
        if has_names:
            self.index_names = [first[place] or None for place in given]
        labels = deduplicated(labels)
        if self.names is not None:
            if (
                self.usecols is not None
                and not callable(self.usecols)
                and len(self.names) == len(self.usecols) < len(labels)
            ):
                for place, name in zip(self.chosen(labels), self.names, strict=True):
                    labels[place] = name
                self.usecols = [labels.index(name) for name in self.names]
            else:
                labels = self.names
        extra = (
            max(len(first or ()) - len(labels), 0)
            if self.index_col is not False
            and (
                self.usecols is None
                or (
                    self.names is None
                    and not callable(self.usecols)
                    and len(self.usecols) < len(labels)
                    and not given
                    and not all(map(is_integer, self.usecols))
                )
            )
            else 0
        )
        self.labels = labels = (
            [None] * extra + labels
            if not given or given == list(range(extra))
            else self.with_index_places(labels, given, extra)
        )
        self.places = sorted({*self.chosen(labels), *range(extra * (not given))})
        kept = [labels[place] for place in self.places]
        for one in given:
            if not is_integer(one) and one not in kept:
                raise ValueError(f"Index {one} invalid")
        self.index_places = [self.places[one if is_integer(one) else kept.index(one)] for one in given] or list(
            range(extra)
        )
        dates = several(self.parse_dates) if is_list_like(self.parse_dates) else []
        if absent := [one for one in dates if not is_integer(one) and one not in kept]:
            raise ValueError(f"Missing column provided to 'parse_dates': '{', '.join(map(str, absent))}'")
        self.date_places = (
            self.index_places
            if self.parse_dates is True
            else [labels.index(one) if one in kept else self.places[one] for one in dates]
        )
        return has_names

    def with_index_places(self, labels: list[Any], given: list[Any], extra: int) -> list[Any]:
        labels = list(labels)
        for place in sorted(given)[:extra]:
            labels.insert(place if is_integer(place) else 0, None)
        return labels

    def chosen(self, labels: list[Any]) -> list[int]:
        wanted = self.usecols
        if wanted is None or callable(wanted):
            return [place for place, label in enumerate(labels) if wanted is None or wanted(label)]
        is_positional = all(map(is_integer, wanted))
        if absent := [one for one in wanted if one not in (range(len(labels)) if is_positional else labels)]:
            raise ValueError(f"Usecols do not match columns, columns expected but not found: {absent}")
        return (
            sorted(set(wanted))
            if is_positional
            else [place for place, label in enumerate(labels) if label in set(wanted)]
        )

    def setting(self, table: Any, place: int) -> Any:
        """What a dictionary by name or by position says of a column."""
        if self.labels[place] in table:
            return table[self.labels[place]]
        return table[place] if place in table or hasattr(table, "default_factory") else None

    def dtype_at(self, place: int) -> Any:
        dtype = self.setting(self.dtype, place) if isinstance(self.dtype, dict) else self.dtype
        return None if dtype is None else pandas_dtype(dtype)

    def markers(self, place: int) -> list[Any]:
        extra = self.setting(self.na_values, place) if isinstance(self.na_values, dict) else self.na_values
        return [*self.default_na, *(() if extra is None else several(extra))] if self.na_filter else []

    def rules(self) -> list[Any]:
        known: dict[Any, Any]
        found, known, kept = [], {}, set(self.places)
        for place in range(len(self.labels)):
            dtype, has_converter = self.dtype_at(place), self.setting(self.converters, place) is not None
            is_text = has_converter or place in self.date_places or (dtype is not None and dtype.kind not in "biuf")
            key = (
                "nothing" if place not in kept else "text" if is_text else "inferred",
                tuple(map(str, [] if has_converter else self.markers(place))),
            )
            found.append(known[key] if key in known else known.setdefault(key, Rule(*key, *self.style)))
        return found

    def wants_mask(self, place: int) -> bool:
        return self.is_nullable or isinstance(self.dtype_at(place), MaskedDtype)

    def finished(self, column: Column, place: int) -> Column:
        import contextlib

        dtype, converter = self.dtype_at(place), self.setting(self.converters, place)
        if converter is not None:
            return mapped(column, converter)
        if self.na_values is not None and column._kind in "iuf":
            numbers = pd._late.parsed_numbers(object_column(self.markers(place)), "coerce").dropna()
            if len(numbers):
                column = put_where(column, is_in(column, numbers), NAN)
        if place in self.date_places:
            form = self.setting(self.date_format, place) if isinstance(self.date_format, dict) else self.date_format
            with contextlib.suppress(ValueError):
                return to_datetimes(
                    cast(column, STR) if column._kind in "iuf" else column, dayfirst=self.dayfirst, format=form
                )
        if dtype is None:
            return to_nullable(column, not column._all_na()) if self.is_nullable else column
        if isinstance(dtype, np.dtype) and dtype.kind == "M":
            raise TypeError(
                f"the dtype {dtype} is not supported for parsing, pass this column using parse_dates instead"
            )
        if isinstance(dtype, np.dtype) and dtype.kind in "biu":
            if column._hasna():
                raise ValueError(f"{'Bool' if dtype.kind == 'b' else 'Integer'} column has NA values in column {place}")
            if column._kind == "f" and any_flagged(column._data % 1 != 0):
                raise ValueError(
                    f"cannot safely convert passed user dtype of {dtype} for float64 dtyped data in column {place}"
                )
        if (
            isinstance(dtype, CategoricalDtype)
            and dtype.categories is None
            and column._kind == "T"
            and (numbers := converted_fields(column._unique()._text, Rule()))._kind in "iuf"
        ):
            column = numbers._take(column._factorize(keeps_na=True)[0])
        if isinstance(dtype, CategoricalDtype) and dtype.categories is not None and column._kind == "T":
            column = cast(column, FLOAT64 if dtype.categories.dtype.kind in "iuf" else dtype.categories.dtype)
        return cast(column, dtype)

    def frame(self, columns: list[Any], length: int) -> DataFrame:
        found = {
            place: self.finished(column, place) if length or self.dtype_at(place) is not None else object_column([])
            for place, column in zip(self.places, columns, strict=True)
        }
        if self.index_places:
            names = self.index_names or [
                None if place in self.unnamed else self.labels[place] for place in self.index_places
            ]
            index = index_from_parts([found.pop(place) for place in self.index_places], names)
        else:
            index = range_index(range(self.done, self.done + length))
        self.done += length
        labels = Index([self.labels[place] for place in found])
        return frame_of(
            list(found.values()),
            index,
            labels.set_names(self.column_names) if labels.nlevels == len(self.column_names) else labels,
        )

    def frame_from_rows(self, rows: list[Any], nrows: int | None = None) -> DataFrame:
        """For rows of strings, or of a workbook's values."""
        import contextlib

        needed = self.rows_needed()
        rows = rows[needed + self.start(rows[:needed], rows[needed] if len(rows) > needed else None) :][:nrows]
        rules, columns = self.rules(), []
        for place in self.places:
            values, rule = [row[place] if place < len(row) else "" for row in rows], rules[place]
            text = _frame_objects.text_of(values)
            if text is not None:
                columns.append(converted_fields(text, rule, self.wants_mask(place)))
            else:
                values = [NAN if type(value) is str and value in rule.missing else value for value in values]
                column = (
                    object_column(values)
                    if rule.wanted == "text" and place not in self.date_places
                    else from_list(values)
                )
                if column._kind == "O" and rule.wanted != "text":
                    with contextlib.suppress(ValueError, TypeError):
                        column = pd._late.parsed_numbers(column, "raise")
                columns.append(column)
        return self.frame(columns, len(rows))


def is_skipped(skiprows: Any) -> Any:
    if callable(skiprows):
        return skiprows
    return (range(skiprows or 0) if not is_list_like(skiprows) else set(skiprows)).__contains__
