"""A column folded to one value, or scanned."""

from __future__ import annotations

import functools
import itertools
import operator

import _frame_objects
import _frame_verbs
import _numpy
import numpy as np

import pandas as pd
from pandas._base import BOOL, FLOAT64, INT64, MISSING, NAN, any_flagged, check_choice, filled
from pandas._columns.base import Plain
from pandas._columns.make import cast, fitted, from_list
from pandas._columns.masked import masked
from pandas._missing import NA, NaT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._columns.base import Column


NUMERIC = "biufc"


def reduce_column(column: Any, name: str, skipna: bool = True, min_count: int = 0, ddof: int = 1) -> Any:
    missing: Any
    kind, length = column._kind, len(column)
    missing = None if kind in "biu" and not column._nullable else column.isna()
    count = length if missing is None else length - _frame_objects.count_flagged(missing)
    if name == "count":
        return np.int64(count)
    if name in ("argmin", "argmax"):
        if not length:
            raise ValueError(f"attempt to get {name} of an empty sequence")
        if not count:
            raise ValueError("Encountered all NA values")
        if count < length and not skipna:
            raise ValueError("Encountered an NA value with skipna=False")
        return _frame_verbs.pick(filled(length, 0), 1, name[3:], column._sort_key(), False)[0]
    gap = (
        NA
        if column._nullable
        else NaT
        if kind in "MmP"
        else np.float64(NAN)
        if kind in "f" and (length or min_count)
        else NAN
    )
    if kind == "C":
        if name not in ("min", "max"):
            raise TypeError(f"'Categorical' with dtype category does not support operation '{name}'")
        column.check_for_ordered(name)
    if name in ("any", "all"):
        values = column if count == length or (not skipna and not column._nullable) else column.dropna()
        if kind == "M":
            raise TypeError(
                f"'{name}' with datetime64 dtypes is no longer supported. Use (obj != pd.Timestamp(0)).{name}() "
                "instead."
            )
        truths = _frame_objects.count_flagged(values._data if kind in NUMERIC + "m" else cast(values, BOOL)._data)
        answer = truths > 0 if name == "any" else truths == len(values)
        return (
            NA if column._nullable and not skipna and count < length and answer == (name == "all") else np.bool_(answer)
        )
    if kind == "T" and name not in ("min", "max", "sum"):
        raise TypeError(f"Cannot perform reduction '{name}' with string dtype")
    if (count < length and not skipna) or count < min_count or (not count and name not in ("sum", "prod")):
        return gap
    if kind in NUMERIC:
        values = column._data
        if count < length:
            # Zeros keep the pairs that NumPy adds, and so its rounding.
            if name in ("sum", "mean", "var", "std", "sem"):
                return of_numbers(np.where(missing, values.dtype.type(0), values), name, count, ddof, missing)
            values = values[~missing]
        return of_numbers(values, name, count, ddof, None)
    present = column if count == length else column.dropna()
    if kind == "O":
        return of_objects(present.tolist(), name, ddof)
    if name in ("min", "max"):
        return present._at(int(reduce_column(present, f"arg{name}")))
    if kind == "T":
        return present._text.join("")
    if kind in "Mm" and (name in ("mean", "median", "std") or (name == "sum" and kind == "m")):
        ticks = (
            int(of_numbers(present._data if name == "sum" else present._data.astype(FLOAT64), name, count, ddof, None))
            if name != "std" or count > ddof
            else MISSING
        )
        return (
            pd.Timedelta._of(ticks * pd._late.NANOSECONDS[column.unit], column.unit)
            if name == "std" and ticks != MISSING
            else column._box(ticks)
        )
    raise TypeError(f"'{type(column).__name__}' with dtype {column.dtype} does not support operation '{name}'")


def of_objects(items: list[Any], name: str, ddof: int) -> Any:
    if name in ("min", "max"):
        return (min if name == "min" else max)(items)
    if name in ("sum", "prod"):
        return (
            functools.reduce(operator.add if name == "sum" else operator.mul, items) if items else int(name == "prod")
        )
    if any(isinstance(item, str) for item in items):
        raise TypeError(f"Could not convert string '{''.join(map(str, items))}' to numeric")
    return of_numbers(np.array(list(map(float, items))), name, len(items), ddof, None)


def of_numbers(values: Any, name: str, count: int, ddof: int, zeroed: Any) -> Any:
    if name in ("sum", "prod", "min", "max"):
        return getattr(values, name)()
    narrow = values.dtype.type if values.dtype.kind in "fc" else np.float64
    if name == "mean":
        return narrow(values.sum(dtype=narrow) / count)
    values = _numpy.asarray(values, FLOAT64)
    if name == "median":
        return narrow(quantiles(values, 0.5, "midpoint"))
    with np.errstate(all="ignore"):
        deviations = values - values.sum() / count
        if zeroed is not None:
            deviations[zeroed] = 0.0
        squares = deviations * deviations
        second = squares.sum()
        if name in ("skew", "kurt"):
            higher = (squares * (deviations if name == "skew" else squares)).sum()
            return narrow(shape_statistic(name, np.float64(count), second, higher, abs(values).max()))
        variance = second / (count - ddof) if count > ddof else NAN
        return narrow(
            variance if name == "var" else np.sqrt(variance) if name == "std" else np.sqrt(variance) / np.sqrt(count)
        )


def shape_statistic(name: str, n: int, second: Any, higher: Any, scale: Any) -> Any:
    """The unbiased skewness or excess kurtosis, from sums of powers of the deviations. It takes scalars or arrays."""
    with np.errstate(all="ignore"):
        if name == "skew":
            value = n * (n - 1) ** 0.5 / (n - 2) * (higher / second**1.5)
        else:
            value = n * (n + 1) * (n - 1) * higher / ((n - 2) * (n - 3) * second**2) - 3 * (n - 1) ** 2 / (
                (n - 2) * (n - 3)
            )
        return np.where(
            n < (3 if name == "skew" else 4), NAN, np.where(second <= n * (scale * 2.3e-16) ** 2, 0.0, value)
        )[()]


def quantiles(values: Any, share: float, interpolation: str) -> Any:
    return _frame_verbs.fold_floats(filled(len(values), 0), 1, interpolation, values, share)[0]


def column_quantiles(column: Column, shares: list[float], interpolation: str = "linear") -> Column:
    check_choice("interpolation", interpolation, "linear", "lower", "higher", "nearest", "midpoint")
    if not all(0 <= share <= 1 for share in shares):
        raise ValueError("percentiles should all be in the interval [0, 1]")
    if column._kind in "TCPI":
        raise TypeError(f"unsupported operand type(s) for -: '{column.dtype}' and '{column.dtype}'")
    present = column.dropna() if column._hasna() else column
    if not len(present):
        return (column if column._kind != "O" else Plain(filled(0, 0)))._pick(filled(len(shares), -1))
    values = present._floats() if column._kind in "Ob" else present._data
    exact = np.array(shares, FLOAT64) * (len(values) - 1)
    low, high = np.floor(exact).astype(INT64), np.ceil(exact).astype(INT64)
    values = _numpy.sort(values, sorted({*low.tolist(), *high.tolist()}))
    if interpolation in ("linear", "midpoint"):
        part = exact - low if interpolation == "linear" else (high - low) / 2
        below, above = values[low], values[high]
        with np.errstate(all="ignore"):
            found = np.where(
                below == above,
                below,
                np.where(part < 0.5, below + (above - below) * part, above - (above - below) * (1 - part)),
            )
    else:
        found = values[{"lower": low, "higher": high, "nearest": np.rint(exact).astype(INT64)}[interpolation]]
    if column._kind in "Mm":
        return column._like(found.astype(INT64))
    if column._nullable:
        return masked(found) if (exact_fit := fitted(column, Plain(found))) is None else exact_fit
    return Plain(found)


def scan_column(column: Column, name: str, skipna: bool = True) -> Column:
    """`name` is sum, prod, min or max."""
    kind, missing = column._kind, column.isna()
    gaps = missing if skipna else np.cumsum(missing) > 0
    if name in ("min", "max"):
        if kind == "C":
            column.check_for_ordered(f"cum{name}")
        rows = _frame_verbs.pick(filled(len(column), 0), 1, name, column._sort_key(), True)
        return column._pick(np.where(gaps, -1, rows))
    if kind in "OT":
        items = list(
            itertools.accumulate(column._filter(~gaps).tolist(), operator.add if name == "sum" else operator.mul)
        )
        return from_list(items, column.dtype)._pick(np.where(gaps, -1, np.cumsum(~gaps) - 1))
    if kind not in NUMERIC and (kind, name) != ("m", "sum"):
        raise TypeError(f"Accumulation cum{name} not supported for {column.dtype}")
    has_gaps = any_flagged(missing)
    values = np.where(missing, column._data.dtype.type(name == "prod"), column._data) if has_gaps else column._data
    values = values.cumsum() if name == "sum" else values.cumprod()
    if column._nullable:
        return masked(values, gaps)
    if has_gaps:
        values[gaps] = column._gap
    return column._like(values)
