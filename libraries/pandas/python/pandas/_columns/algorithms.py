"""Comparing the rows of columns: codes, membership, order and mapping."""

from __future__ import annotations

import _frame_objects
import _frame_verbs
import numpy as np

import pandas as pd
from pandas._base import BOOL, FLOAT64, NAN, OBJECT, any_flagged, filled, is_dict_like, is_float, is_list_like
from pandas._columns.base import Column, Plain, object_column
from pandas._columns.make import as_column, cast, concat_columns, from_list, single
from pandas._columns.masked import MaskedArray, to_nullable
from pandas._columns.operators import operate
from pandas._dtypes import STR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def combined_codes(all_codes: list[Any], counts: list[int], sort: bool) -> tuple[Any, Any]:
    """One code for each combination, and its first row. A row with any code of -1 gets -1."""
    codes, count = all_codes[0], counts[0]
    for more, size in zip(all_codes[1:], counts[1:], strict=True):
        if count * size >= 2**62:
            codes, firsts = _frame_verbs.factorize((codes, -1), sort)
            count = len(firsts)
        merged = codes * size + more
        if _frame_objects.has_gaps(codes) or _frame_objects.has_gaps(more):
            merged[(codes < 0) | (more < 0)] = -1
        codes, count = merged, count * size
    return _frame_verbs.factorize((codes, -1), sort)


def row_codes(columns: list[Any], sort: bool = False) -> tuple[Any, Any]:
    """As `_factorize`, for the rows of several columns. Missing values are equal, and come last."""
    found = [column._factorize(sort, True) for column in columns]
    if len(found) == 1:
        return found[0]
    return combined_codes([codes for codes, _ in found], [len(firsts) for _, firsts in found], sort)


def comparable(left: Any, right: Any) -> Column:
    """Both columns end to end, in a type in which equal values are equal."""
    if left._kind == right._kind == "M" and left.tz is not None and right.tz is not None:
        left, right = (one.tz_convert(left.tz if str(left.tz) == str(right.tz) else "UTC") for one in (left, right))
    return concat_columns([left, right])


def joint_codes(left: list[Any], right: list[Any], sort: bool = False) -> tuple[Any, Any, int]:
    """The codes of the rows of two tables, and how many codes there are."""
    codes, firsts = row_codes([comparable(*pair) for pair in zip(left, right, strict=True)], sort)
    return codes[: len(left[0])], codes[len(left[0]) :], len(firsts)


def duplicated_rows(columns: list[Any], keep: Any) -> Any:
    if keep not in ("first", "last", False):
        raise ValueError('keep must be either "first", "last" or False')
    codes, firsts = row_codes(columns)
    if keep is False:
        return _frame_objects.take(_frame_verbs.sizes(codes, len(firsts), None) > 1, codes)
    flags = filled(len(codes), True, BOOL)
    flags[firsts if keep == "first" else _frame_verbs.pick(codes, len(firsts), "last", codes, False)] = False
    return flags


def gap_kind(gap: Any) -> type:
    return float if is_float(gap) else type(gap)


def is_in(column: Column, values: Any) -> Any:
    if not is_list_like(values):
        raise TypeError(
            f"only list-like objects are allowed to be passed to isin(), you passed a `{type(values).__name__}`"
        )
    given = values if hasattr(values, "dtype") else list(values)
    values = as_column(given)
    if (column._kind == "O" or (column._nullable and column._kind != "T")) and column._hasna() and values._hasna():
        # These types tell None, NaN, NaT and NA apart.
        kinds, missing = {gap_kind(one) for one in given if _frame_objects.is_na(one)}, column.isna()
        found = is_in(column, values.dropna())
        found[missing] = [gap_kind(one) in kinds for one in column._take(_frame_objects.flagged(missing)).tolist()]
        return found
    if column._kind == "C":
        return _frame_objects.take(is_in(column.categories._values, values), column._data, int(values._hasna()))
    if column._kind == "T" and values._kind != "T":
        values = cast(
            object_column([one for one in values.tolist() if isinstance(one, str) or _frame_objects.is_na(one)]), STR
        )
    ours, theirs, count = joint_codes([column], [values])
    wanted = filled(count, False, BOOL)
    wanted[theirs] = True
    return _frame_objects.take(wanted, ours)


def same_values(left: Any, right: Any) -> bool:
    """Whether the rows are equal, where missing values are."""
    if left is right:
        return True
    if len(left) != len(right):
        return False
    missing = left.isna()
    if any_flagged(missing ^ right.isna()):
        return False
    if (
        "O" in (left._kind, right._kind)
        or "C" in (left._kind, right._kind)
        or left._kind != right._kind
        or left._kind in "PI"
    ):
        return left.dropna().tolist() == right.dropna().tolist()
    equal = operate("eq", left, right, False)
    return _frame_objects.count_flagged(equal._data | missing) == len(left)


def sort_order(columns: list[Any], ascending: Any = True, na_position: str = "last") -> Any:
    if na_position not in ("first", "last"):
        raise ValueError(f"invalid na_position: {na_position}")
    directions = [bool(one) for one in ascending] if is_list_like(ascending) else [bool(ascending)] * len(columns)
    if len(directions) != len(columns):
        raise ValueError(f"Length of ascending ({len(directions)}) != length of by ({len(columns)})")
    keys = [
        column._sort_key() if len(columns) == 1 or column._kind != "O" else (column._factorize(True)[0], -1)
        for column in columns
    ]
    return _frame_verbs.order(keys, directions, len(columns[0]), na_position == "first")


def is_monotonic(columns: list[Any], ascending: bool) -> bool:
    if any(column._hasna() for column in columns):
        return False
    try:
        ranks = _frame_verbs.ordinals(columns[0]._sort_key()) if len(columns) == 1 else row_codes(columns, True)[0]
    except TypeError:
        return False
    return not any_flagged(ranks[1:] < ranks[:-1] if ascending else ranks[1:] > ranks[:-1])


def search_sorted(column: Column, value: Any, side: str) -> Any:
    is_one = not is_list_like(value)
    values = single(value) if is_one else as_column(value)
    if column._kind in "MmPC" and values._kind != column._kind:
        values = cast(values, column.dtype)
    if (column._kind in "biuf" and values._kind in "biuf" and not column._nullable and not values._nullable) or (
        column._kind in "MmP" and column.dtype == values.dtype
    ):
        found = np.searchsorted(column._data, values._data, side)
    else:
        ranks = _frame_verbs.ordinals(comparable(column, values)._sort_key())
        found = np.searchsorted(ranks[: len(column)], ranks[len(column) :], side)
    return found[0] if is_one else found


def mapped(column: Column, mapper: Any, na_action: str | None = None) -> Column:
    """Each value through a function, a dictionary or a series."""
    if na_action not in (None, "ignore"):
        raise ValueError(f"na_action must either be 'ignore' or None, {na_action} was passed")
    if column._kind == "C":
        labels = mapped(column.categories._values, mapper)
        gap = mapped(object_column([NAN]), mapper) if na_action is None and column._hasna() else single(NAN)
        if not gap._hasna():
            return labels._pick(column._data, gap._at(0))
        if labels._hasna() or len(labels._unique()) < len(labels):
            return labels._pick(column._data)
        return pd.Categorical.from_codes(column._data, pd.Index(labels), column.ordered)
    if is_dict_like(mapper) and not hasattr(mapper, "__missing__"):
        table = (
            mapper if isinstance(mapper, pd.Series) else pd.Series(dict(mapper), dtype=None if len(mapper) else FLOAT64)
        )
        codes, firsts = column._factorize(keeps_na=True)
        found = table._index.get_indexer(pd.Index(column._take(firsts)))
        if na_action:
            found[column._take(firsts).isna()] = -1
        return table._values._pick(_frame_objects.take(found, codes))
    function = mapper.__getitem__ if is_dict_like(mapper) else mapper
    items = column.tolist()
    if not items:
        return column
    if na_action:
        return from_list(
            [item if gap else function(item) for item, gap in zip(items, column.isna().tolist(), strict=True)]
        )
    found = from_list(list(map(function, items)))
    return (
        to_nullable(found, keeps_floats=True)
        if isinstance(column, MaskedArray) and pd._late.infer_dtype(found) in ("integer", "floating", "boolean")
        else found
    )


def unique(values: Any) -> Any:
    return distinct_values(values, False)


def distinct_values(values: Any, keeps_times: bool) -> Any:
    if isinstance(values, pd.Index):
        return values.unique()
    if not hasattr(values, "dtype"):
        raise TypeError(
            "unique requires a Series, Index, ExtensionArray, np.ndarray or NumpyExtensionArray got "
            f"{type(values).__name__}."
        )
    found = as_column(
        values, OBJECT if isinstance(values, np.ndarray) and values.dtype.kind in "OU" else None
    )._unique()
    return (
        found._numpy().astype(values.dtype)
        if isinstance(values, np.ndarray)
        else found._numpy().copy()
        if isinstance(found.dtype, np.dtype) and (type(found) is Plain or not keeps_times)
        else found
    )


def factorize(values: Any, sort: bool = False, use_na_sentinel: bool = True) -> tuple[Any, Any]:
    if not hasattr(values, "dtype"):
        raise TypeError(
            "factorize requires a Series, Index, ExtensionArray, np.ndarray or NumpyExtensionArray got "
            f"{type(values).__name__}."
        )
    column = as_column(values)
    codes, firsts = column._factorize(sort, not use_na_sentinel)
    found = column._take(firsts)
    if isinstance(values, np.ndarray):
        return codes, found._numpy().astype(values.dtype)
    return codes, found if isinstance(values, Column) else pd.Index(found)
