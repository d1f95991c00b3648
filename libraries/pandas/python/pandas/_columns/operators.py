"""Arithmetic, comparison and logic of a column with another or with a scalar."""

from __future__ import annotations

import datetime
import operator

import _frame_objects
import numpy as np

from pandas._base import BOOL, INT64, NAN, filled, is_list_like
from pandas._columns.base import OPERATORS, Column, Plain, StringArray, object_column
from pandas._columns.make import as_column, repeated
from pandas._columns.masked import masked
from pandas._dtypes import STR, STRING
from pandas._missing import COMPARISONS, NA

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


FUNCTIONS = {name: getattr(operator, f"__{name}__") for name in (*OPERATORS, *COMPARISONS)}
MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
UFUNC_OPERATORS = {
    "add": "add",
    "subtract": "sub",
    "multiply": "mul",
    "divide": "truediv",
    "floor_divide": "floordiv",
    "remainder": "mod",
    "power": "pow",
    "bitwise_and": "and",
    "bitwise_or": "or",
    "bitwise_xor": "xor",
    "equal": "eq",
    "not_equal": "ne",
    "less": "lt",
    "less_equal": "le",
    "greater": "gt",
    "greater_equal": "ge",
}
# Which of two kinds of column knows how to combine them. A later one wins.
PRECEDENCE = "biufcTOImMPC"


def operate(name: str, column: Column, other: Any, reflected: bool = False) -> Column:
    if reflected and name in MIRRORED:
        name, reflected = MIRRORED[name], False
    is_column = isinstance(other, Column)
    if is_column:
        if len(other) != len(column):
            if len(other) == 1 and name not in MIRRORED:
                return operate(name, column, other._at(0), reflected)
            raise (
                ValueError("Lengths must match to compare", (len(column),), (len(other),))
                if name in MIRRORED
                else ValueError(
                    f"operands could not be broadcast together with shapes ({len(column)},) ({len(other)},) "
                )
            )
        if PRECEDENCE.index(other._kind) > PRECEDENCE.index(column._kind):
            return operate(name, other, column, not reflected)
    kind = column._kind
    if kind in "biufc":
        if column._nullable or other is NA or (is_column and other._nullable):
            return operate_masked(name, column, other, reflected)
        if is_column or (
            isinstance(other, (int, float, complex, np.bool_, np.integer, np.floating))
            and not isinstance(other, np.timedelta64)
        ):
            return Plain(operate_numbers(name, column._data, other._data if is_column else other, reflected))
        if name in ("eq", "ne"):
            return Plain(filled(len(column), name == "ne", BOOL))
        if name in MIRRORED:
            if other is None:
                return Plain(filled(len(column), False, BOOL))
            raise TypeError(f"Invalid comparison between dtype={column.dtype} and {type(other).__name__}")
        if isinstance(other, (datetime.timedelta, datetime.datetime, np.timedelta64)) or hasattr(other, "ordinal"):
            return operate(name, repeated(other, len(column)), column, not reflected)
    if kind == "T":
        return operate_text(name, column, other, reflected)
    if kind in "MmPC":
        return column._combine(name, other, reflected)
    return operate_objects(name, column, other, reflected)


def operate_numbers(name: str, left: Any, right: Any, reflected: bool) -> Any:
    function = FUNCTIONS[name]
    if reflected:
        left, right = right, left
    if name in ("add", "sub", "mul") or name in MIRRORED:
        return function(left, right)
    if name in ("and", "or", "xor"):
        sides = [np.asarray(side) for side in (left, right)]
        if all(side.dtype.kind in "iu" for side in sides) or all(side.dtype.kind == "b" for side in sides):
            return function(left, right)
        if any(side.dtype.kind == "f" and not np.isnan(side).all() for side in sides):
            raise TypeError(
                f"Cannot perform '{name}_' with a dtyped [{sides[0].dtype}] array and scalar of type [{sides[1].dtype}]"
            )
        return function(*(np.where(side == side, side, 0).astype(INT64) for side in sides)).astype(BOOL)
    with np.errstate(all="ignore"):
        result = function(left, right)
        if name in ("floordiv", "mod") and result.dtype.kind in "iu" and np.any(right == 0):
            return np.where(right == 0, left / right if name == "floordiv" else NAN, result)
    return result


def operate_masked(name: str, column: Column, other: Any, reflected: bool) -> Column:
    mask = column.isna()
    if isinstance(other, Column):
        right, gaps = other._data, other.isna()
    elif _frame_objects.is_na(other):
        right, gaps = column._data, filled(len(mask), True, BOOL)
    elif isinstance(other, (int, float, np.number, np.bool_)):
        right, gaps = other, filled(len(mask), False, BOOL)
    elif name in ("eq", "ne"):
        return masked(filled(len(mask), name == "ne", BOOL), mask)
    else:
        return operate(name, Plain(column._floats()), other, reflected)
    either = mask | gaps
    if name in ("and", "or") and column._kind == "b":
        # One operand may decide the result alone.
        decided = ((column._data == (name == "or")) & ~mask) | ((right == (name == "or")) & ~gaps)
        return masked(decided if name == "or" else ~decided, either & ~decided)
    with np.errstate(all="ignore"):
        return masked(FUNCTIONS[name](*((right, column._data) if reflected else (column._data, right))), either)


def operate_text(name: str, column: Column, other: Any, reflected: bool) -> Column:
    is_text = isinstance(other, StringArray)
    operand = other._text if is_text else other
    dtype = STRING if column._nullable or (is_text and other._nullable) else STR
    if (is_text or isinstance(other, str)) and name == "add":
        return StringArray(
            _frame_objects.join_rows([operand, column._text] if reflected else [column._text, operand], len(column)),
            dtype,
        )
    if name in MIRRORED:
        if is_text or isinstance(other, str):
            flags = ~column._text.compare("eq", operand) if name == "ne" else column._text.compare(name, operand)
        elif name in ("eq", "ne") or _frame_objects.is_na(other):
            flags = filled(len(column), name == "ne", BOOL)
        else:
            flags = operate_objects(name, column, other, False)._data
        if dtype is STR:
            return Plain(flags)
        return masked(
            flags, column.isna() | (other.isna() if isinstance(other, Column) else _frame_objects.is_na(other))
        )
    return operate_objects(name, column, other, reflected)


def operate_objects(name: str, column: Column, other: Any, reflected: bool) -> Column:
    function, ours = FUNCTIONS[name], column.tolist()
    is_column = isinstance(other, Column)
    theirs = other.tolist() if is_column else [other] * len(ours)
    gaps = (column.isna() | (other.isna() if is_column else _frame_objects.is_na(other))).tolist()
    rows = zip(*((theirs, ours) if reflected else (ours, theirs)), gaps, strict=True)
    if name in MIRRORED:
        return Plain(np.array([name == "ne" if gap else bool(function(x, y)) for x, y, gap in rows], BOOL))
    if name in ("and", "or", "xor"):
        return Plain(
            np.array(
                [not _frame_objects.is_na(x) and bool(function(x, False if gap else y)) for x, y, gap in rows], BOOL
            )
        )
    items = [NAN if gap else function(x, y) for x, y, gap in rows]
    if "T" in (column._kind, other._kind if is_column else "") and (text := _frame_objects.text_of(items)) is not None:
        return StringArray(text, column.dtype if column._kind == "T" else other.dtype)
    return object_column(items)


def apply_ufunc(ufunc: Any, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """A ufunc of columns, arrays and scalars. A result that is a vector comes as a column."""
    name = ufunc.__name__
    if method == "__call__" and not options:
        operands = [as_column(one) if is_list_like(one) else one for one in inputs]
        if name in UFUNC_OPERATORS:
            reflected = not isinstance(operands[0], Column)
            return operate(UFUNC_OPERATORS[name], operands[reflected], operands[not reflected], reflected)
        if name in ("absolute", "negative"):
            return operands[0]._unary(abs if name == "absolute" else operator.neg)
    nullable = [one for one in inputs if isinstance(one, Column) and one._nullable and one._kind != "T"]
    arrays = [
        one
        if not isinstance(one, Column)
        else one._data
        if one._nullable and one._kind != "T" and method == "__call__"
        else one._numpy()
        for one in inputs
    ]
    result = getattr(ufunc, method)(*arrays, **options)

    def wrap(values: Any) -> Any:
        if np.ndim(values) != 1 or "out" in options:
            return values
        if nullable and method == "__call__":
            return masked(values, np.logical_or.reduce([one._mask for one in nullable]))
        return as_column(values)

    return tuple(map(wrap, result)) if isinstance(result, tuple) else wrap(result)
