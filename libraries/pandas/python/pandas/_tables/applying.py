"""Running the user's functions, and lists and dictionaries of them."""

from __future__ import annotations

import functools
import itertools

import numpy as np

from pandas._base import FLOAT64, OBJECT, check_choice, extension, is_dict_like, is_list_like, several
from pandas._columns.algorithms import mapped
from pandas._columns.base import object_column
from pandas._columns.make import cast, from_list
from pandas._columns.reduce import NUMERIC
from pandas._indexes.base import Index
from pandas._tables.table import DataFrame, Series, Table, from_values, series_of
from pandas._verbs.concatenation import concat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from pandas._types import Axis, Label, Labels


def function_name(function: Any) -> str:
    return (
        function
        if isinstance(function, str)
        else str(getattr(function, "__name__", None) or function_name(getattr(function, "func", type(function))))
    )


def called_by_name(table: Any, name: str, args: Any, kwargs: Any) -> Any:
    if not hasattr(table, name):
        if not hasattr(np, name) or not isinstance(table, Table):
            raise AttributeError(f"'{name}' is not a valid function for '{type(table).__name__}' object")
        return getattr(np, name)(table, *args, **kwargs)
    member = getattr(table, name)
    return member(*args, **kwargs) if callable(member) else member


def check_labels(frame: Any, labels: Labels) -> None:
    if absent := [label for label in labels if label not in frame]:
        raise KeyError(f"Label(s) {absent} do not exist")


def gathered(results: list[Any], keys: Labels, name: Label = None) -> Any:
    """What several functions gave for one series."""
    if results and all(isinstance(one, Table) for one in results):
        return concat(results, axis=1, keys=keys)
    if any(isinstance(one, Table) for one in results):
        raise ValueError("cannot combine transform and aggregation operations")
    return Series(results, keys, name=name)


def several_functions(table: Table, func: Any, run: Any) -> Any:
    """`run(series, function)` for each function of a list or a dictionary."""
    if table.ndim == 1:
        names, functions = (
            (list(func.keys()), [one for _, one in func.items()])
            if is_dict_like(func)
            else (list(map(function_name, func)), func)
        )
        return gathered([run(table, one) for one in functions], names, table._name)
    if not is_dict_like(func):
        return gathered([several_functions(series, func, run) for _, series in table.items()], table._columns)
    check_labels(table, func.keys())
    has_lists = any(is_list_like(one) for _, one in func.items())
    return gathered(
        [
            several_functions(table[label], several(one), run) if has_lists else run(table[label], one)
            for label, one in func.items()
        ],
        list(func.keys()),
    )


class RowView(Series):
    """A row that a function is given. It stays a tuple while only its labels are read, which is the usual case."""

    _record: tuple[Any, ...]

    def __getitem__(self, key: Any) -> Any:
        if (
            "_cols" not in (state := self.__dict__)
            and type(key) is str
            and (place := state["_places"].get(key, -1)) >= 0
        ):
            return state["_record"][place]
        return super().__getitem__(key)

    def __getattr__(self, name: str) -> Any:
        state = self.__dict__
        if name == "_cols":
            state["_cols"] = [from_values(list(state["_record"]), state["_dtype"])]
            return state["_cols"]
        return self[name] if name in state["_places"] else super().__getattr__(name)


RowView.__name__ = RowView.__qualname__ = "Series"


def row_views(frame: DataFrame) -> Iterator[Any]:
    dtype, columns = frame._common_dtype(), frame._columns._view()
    places = columns._places() if type(columns) is Index else {}
    cols = [
        column.tolist()
        if dtype is OBJECT
        else list(cast(column, dtype)._data)
        if isinstance(dtype, np.dtype) and dtype.kind in NUMERIC
        else cast(column, dtype).tolist()
        for column in frame._cols
    ]
    for label, record in zip(frame._index, zip(*cols, strict=True) if cols else itertools.repeat(()), strict=False):
        row = object.__new__(RowView)
        object.__setattr__(
            row, "__dict__", {"_record": record, "_places": places, "_index": columns, "_name": label, "_dtype": dtype}
        )
        yield row


@extension
class Applying(Table):
    def agg(self, func: Any = None, axis: Axis = 0, *args: Any, **kwargs: Any) -> Any:
        if self._axis(axis):
            return (
                called_by_name(self, func, args, kwargs | {"axis": 1})
                if isinstance(func, str)
                else self.T.agg(func, 0, *args, **kwargs).T
            )
        if func is None:
            if self.ndim == 1:
                return self.agg(kwargs)
            by_label: dict[Any, Any] = {}
            for name, (label, function) in kwargs.items():
                by_label.setdefault(label, {})[name] = self[label].agg(function)
            return DataFrame(by_label, list(kwargs))
        if isinstance(func, str):
            return called_by_name(self, func, args, kwargs)
        if is_list_like(func):
            return several_functions(self, func, lambda series, one: series.agg(one, 0, *args, **kwargs))
        return func(self, *args, **kwargs) if self.ndim == 1 else self.apply(func, args=args, **kwargs)

    aggregate = agg

    def transform(self, func: Any, axis: Axis = 0, *args: Any, **kwargs: Any) -> Any:
        if self._axis(axis):
            return self.T.transform(func, 0, *args, **kwargs).T
        if is_list_like(func):
            return several_functions(self, func, lambda series, one: series.transform(one, 0, *args, **kwargs))
        try:
            result = self.apply(func, args=args, **kwargs)
        except (TypeError, AttributeError, ValueError):
            if isinstance(func, str):
                raise
            result = func(self, *args, **kwargs)
        if not isinstance(result, Table) or not result._index.equals(self._index):
            raise ValueError("Function did not transform")
        return result

    def map(self, func: Any = None, na_action: str | None = None, **kwargs: Any) -> Any:
        func = kwargs.pop("arg") if func is None else func
        if self.ndim == 2 and not callable(func):
            raise TypeError("the first argument must be callable")
        return self._each(
            lambda column: mapped(column, functools.partial(func, **kwargs) if kwargs else func, na_action)
        )


@extension
class SeriesApplying(Series):
    def apply(self, func: Any, args: Any = (), *, by_row: str = "compat", **kwargs: Any) -> Any:
        if isinstance(func, str):
            return called_by_name(self, func, args, kwargs)
        if is_list_like(func):
            return several_functions(self, func, lambda series, one: series.apply(one, args, by_row=by_row, **kwargs))
        if isinstance(func, np.ufunc) or not by_row:
            return func(self, *args, **kwargs)
        column = mapped(
            self._values,
            (lambda item: func(item, *args, **kwargs)) if args or kwargs else func,
            "ignore" if self._values._kind == "C" else None,
        )
        return (
            DataFrame(column.tolist(), self._index)
            if len(column) and isinstance(column._at(0), Series)
            else self._with([column])
        )


@extension
class FrameApplying(DataFrame):
    def apply(
        self, func: Any, axis: Axis = 0, raw: bool = False, result_type: Any = None, args: Any = (), **kwargs: Any
    ) -> Any:
        check_choice("result_type", result_type, None, "reduce", "broadcast", "expand")
        axis = self._axis(axis)
        if isinstance(func, str) or is_list_like(func):
            return self.agg(func, axis, *args, **kwargs)
        if isinstance(func, np.ufunc):
            return func(self, *args, **kwargs)
        labels, inner = self._labels(1 - axis), self._labels(axis)
        if not len(labels):
            return self.copy() if result_type != "reduce" and len(inner) else Series(index=labels, dtype=FLOAT64)
        parts = (
            (self.to_numpy() if axis else self.to_numpy().T)
            if raw
            else row_views(self)
            if axis
            else (series for _, series in self.items())
        )
        results = [func(part, *args, **kwargs) for part in parts] if args or kwargs else list(map(func, parts))
        first = results[0]
        if result_type == "broadcast":
            results = [np.broadcast_to(np.asarray(one), len(inner)) for one in results]
        elif result_type == "reduce" or not (
            isinstance(first, Series)
            or (is_list_like(first) and (result_type == "expand" or raw or (not axis and not isinstance(first, dict))))
        ):
            return series_of(from_list(results), labels)
        if isinstance(first, (Series, dict)) and result_type != "broadcast":
            return DataFrame(results, labels) if axis else DataFrame(dict(enumerate(results))).set_axis(labels, axis=1)
        if len({len(one) for one in results}) > 1 and not axis:
            return series_of(object_column(results), labels)
        made = DataFrame(results, labels) if axis else DataFrame(dict(enumerate(results))).set_axis(labels, axis=1)
        return (
            made.set_axis(inner, axis=axis)
            if made.shape[axis] == len(inner) and (not axis or raw or result_type == "broadcast")
            else made
        )
