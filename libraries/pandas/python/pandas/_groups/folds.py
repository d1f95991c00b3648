"""A column folded or scanned within groups. `codes` has the group of each row, or -1."""

from __future__ import annotations

import itertools

import _frame_objects
import _frame_verbs
import numpy as np

from pandas._base import BOOL, FLOAT64, INT64, MISSING, NAN, OBJECT, any_flagged, check_choice
from pandas._columns.base import Plain
from pandas._columns.make import cast, concat_columns, fitted, from_list, put_where
from pandas._columns.masked import MaskedArray, masked
from pandas._columns.reduce import column_quantiles, reduce_column, shape_statistic
from pandas._times.columns import timedeltas, with_gaps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column
    from pandas._types import Array


def group_counts(column: Column, codes: Array, count: int) -> Any:
    return _frame_verbs.sizes(codes, count, column.isna() if column._hasna() else None)


def group_parts(column: Column, codes: Array, count: int) -> list[Any]:
    rows, starts = _frame_verbs.arrange(codes, count)
    arranged = column._take(rows)
    return [arranged._slice(start, stop) for start, stop in itertools.pairwise(starts.tolist())]


def present_integers(column: Column, name: str) -> Any:
    return np.where(column._mask, int("prod" in name), column._data) if column._nullable else column._data


def narrowed(values: Any, column: Column) -> Any:
    """A result in the column's own type, where that loses nothing."""
    dtype = column._data.dtype
    if (dtype.kind != values.dtype.kind and dtype.kind != "u") or dtype == values.dtype:
        return values
    small = values.astype(dtype)
    return small if dtype.kind == "f" or not any_flagged(small.astype(values.dtype) != values) else values


def fold_numbers(column: Column, codes: Array, count: int, name: str, ddof: int) -> Any:
    if name in ("sum", "prod") and column._kind != "f":
        return narrowed(_frame_verbs.fold_ints(codes, count, name, present_integers(column, name)), column)
    values = (
        column._floats() if column._kind not in "Mm" else with_gaps(column._data.astype(FLOAT64), column.isna(), NAN)
    )

    def fold(how: str, of: Any = values, parameter: float = 0) -> Any:
        return _frame_verbs.fold_floats(codes, count, how, of, parameter)

    if name in ("skew", "kurt"):
        deviations = values - _frame_objects.take(fold("mean"), codes, NAN)
        return shape_statistic(
            name,
            group_counts(column, codes, count).astype(FLOAT64),
            fold("sum", deviations**2),
            fold("sum", deviations ** (3 if name == "skew" else 4)),
            abs(fold("mean")),
        )
    found = (
        fold("midpoint", values, 0.5)
        if name == "median"
        else fold("var", values, ddof)
        if name in ("var", "std", "sem")
        else fold(name)
    )
    if name in ("std", "sem"):
        found = np.sqrt(found / group_counts(column, codes, count) if name == "sem" else found)
    return narrowed(found, column) if column._kind == "f" else found


def fold_groups(
    column: Any, codes: Array, count: int, name: str, skipna: bool = True, min_count: int = 0, ddof: int = 1
) -> Column:
    kind = column._kind
    if name == "count":
        return (masked if isinstance(column, MaskedArray) else Plain)(group_counts(column, codes, count))
    if name in ("first", "last"):
        return column._pick(
            np.where(
                group_counts(column, codes, count) < min_count,
                -1,
                _frame_verbs.pick(codes, count, name, (column.isna() & bool(skipna), 1), False),
            )
        )
    if name in ("min", "max", "argmin", "argmax"):
        if kind == "C" and not column.ordered:
            raise TypeError(f"Cannot perform {name} with non-ordered Categorical")
        rows = _frame_verbs.pick(codes, count, name[-3:], column._sort_key(), False)
        if name.startswith("arg"):
            if _frame_objects.has_gaps(rows):
                raise ValueError("Encountered all NA values")
            if not skipna and column._hasna():
                raise ValueError("Encountered an NA value with skipna=False")
            return Plain(rows)
        result = column._pick(rows)
    elif name in ("any", "all"):
        truths = (
            put_where(cast(column, OBJECT), column.isna(), name == "all" or not skipna) if column._hasna() else column
        )
        found = _frame_verbs.sizes(codes, count, cast(truths, BOOL)._data == (name == "all"))
        return (masked if isinstance(column, MaskedArray) else Plain)(found > 0 if name == "any" else found == 0)
    elif kind in "biuf":
        with np.errstate(all="ignore"):
            result = (masked if column._nullable else Plain)(fold_numbers(column, codes, count, name, ddof))
    elif kind in "Mm" and (name in ("mean", "median", "std") or (name, kind) == ("sum", "m")):
        found = (
            _frame_verbs.fold_ints(codes, count, name, with_gaps(column._data, column.isna(), 0))
            if name == "sum"
            else fold_numbers(column, codes, count, name, ddof)
        )
        ticks = with_gaps(with_gaps(found, found != found, 0).astype(INT64), found != found, MISSING)
        result = timedeltas(ticks, column.unit) if name == "std" else column._like(ticks)
    elif kind in "Oc" or (kind, name) == ("T", "sum"):
        values = [
            "" if kind == "T" and part._all_na() else reduce_column(part, name, ddof=ddof)
            for part in group_parts(column, codes, count)
        ]
        result = from_list(values, column.dtype)
    elif kind == "T":
        raise TypeError(f"dtype '{column.dtype}' does not support operation '{name}'")
    else:
        raise TypeError(
            f"{column.dtype.name.partition('[')[0]} "
            f"{'dtype does not support aggregation' if kind == 'C' else 'type does not support operation'} "
            f"'{name}'"
        )
    if min_count > 0 or (not skipna and column._hasna()):
        present = group_counts(column, codes, count)
        result = result._pick(
            np.where(
                (present < min_count) | ((present < _frame_verbs.sizes(codes, count, None)) & (not skipna)),
                -1,
                np.arange(count),
            )
        )
    return result


def scan_groups(column: Column, codes: Array, count: int, name: str, skipna: bool = True) -> Column:
    gaps = column.isna() | (codes < 0)
    if not skipna:
        gaps |= _frame_verbs.fold_ints(codes, count, "cumsum", column.isna()) > 0
    if name in ("cummin", "cummax"):
        return column._pick(with_gaps(_frame_verbs.pick(codes, count, name[3:], column._sort_key(), True), gaps, -1))
    if column._kind == "f":
        values = narrowed(_frame_verbs.fold_floats(codes, count, name, column._floats(), 0), column)
    elif column._kind in "biu" or (column._kind, name) == ("m", "cumsum"):
        values = _frame_verbs.fold_ints(
            codes, count, name, with_gaps(column._data, column.isna(), int(name == "cumprod"))
        )
    else:
        raise TypeError(f"dtype '{column.dtype}' does not support operation '{name}'")
    return masked(values, gaps) if column._nullable else column._like(with_gaps(values, gaps, column._gap))


def quantile_groups(column: Column, codes: Array, count: int, share: float, interpolation: str) -> Column:
    if not 0 <= share <= 1:
        raise ValueError(f"Each 'q' must be between 0 and 1. Got '{share}' instead")
    if column._kind in "Mm":
        return concat_columns(
            [column_quantiles(part, [share], interpolation) for part in group_parts(column, codes, count)] or [column]
        )
    if column._kind not in "iuf":
        raise TypeError(f"dtype '{column.dtype}' does not support operation 'quantile'")
    check_choice("interpolation", interpolation, "linear", "lower", "higher", "nearest", "midpoint")
    found = (masked if column._nullable else Plain)(
        _frame_verbs.fold_floats(codes, count, interpolation, column._floats(), share)
    )
    return found if interpolation in ("linear", "midpoint") or (fit := fitted(column, found)) is None else fit
