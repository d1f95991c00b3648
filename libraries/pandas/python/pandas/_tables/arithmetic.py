"""Operators and ufuncs, which first line their operands up by label."""

from __future__ import annotations

import _frame_objects
import numpy as np

from pandas._base import (
    BOOL,
    NAN,
    OBJECT,
    check_numpy_keywords,
    extension,
    is_dict_like,
    is_list_like,
    is_scalar,
    lacking,
    shared_name,
)
from pandas._columns.algorithms import is_in
from pandas._columns.base import OPERATORS, Column, Plain, define_operators, object_column
from pandas._columns.make import as_column, fitted, from_list, put, put_where
from pandas._columns.masked import MaskedArray, masked
from pandas._columns.operators import apply_ufunc, operate
from pandas._dtypes import common_dtype
from pandas._indexes.base import Index
from pandas._missing import BINARY, COMPARISONS, notna
from pandas._tables.expressions import Expression
from pandas._tables.selection import evaluated
from pandas._tables.table import AXES, DataFrame, Series, Table, series_of
from pandas._verbs.concatenation import concat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pandas._types import Axis, Level


def paired_columns(table: Table, other: Any, axis: Axis, level: Level, is_strict: bool) -> tuple[Any, list[Any]]:
    """The table after alignment, and the operand of each of its columns."""
    if not is_list_like(other) or (
        table.ndim == 1 and isinstance(other, tuple) and table.dtype is OBJECT and len(other) != len(table)
    ):
        return table, [other] * len(table._cols)
    along = table._axis(table.ndim - 1 if axis is None else axis)
    if not isinstance(other, Table):
        if table.ndim == 1:
            return table, [as_column(other)]
        if isinstance(other, np.ndarray) and other.ndim == 2:
            if any(size not in (1, wanted) for size, wanted in zip(other.shape, table.shape, strict=True)):
                raise ValueError(f"Unable to coerce to DataFrame, shape must be {table.shape}: given {other.shape}")
            return table, DataFrame(np.broadcast_to(other, table.shape))._cols
        if len(other) != len(table._labels(along)):
            raise ValueError(
                f"Unable to coerce to Series, length must be {len(table._labels(along))}: given {len(other)}"
            )
        other = Series(other, table._labels(along))
    is_alike = other.ndim == table.ndim
    if not (
        table._index.equals(other._index) and (table.ndim == 1 or table._columns.equals(other._columns))
        if is_alike
        else table._labels(along).equals(other._index)
    ):
        if is_strict and not is_alike:
            raise ValueError("Operands are not aligned. Do `left, right = left.align(right, axis=1)` before operating.")
        if is_strict:
            raise ValueError(
                "Can only compare identically-labeled "
                f"{'Series' if table.ndim == 1 else '(both index and columns) DataFrame'} objects"
            )
        table, other = table.align(other, axis=None if is_alike else along, level=level)
    return table, other._cols if is_alike else list(other._values) if along else other._cols * len(table._cols)


def operate_filled(name: str, column: Column, other: Any, reflected: bool, fill: Any) -> Column:
    ours, theirs = column.isna(), other.isna() if isinstance(other, Column) else _frame_objects.is_na(other)
    if isinstance(other, Column):
        other = put_where(other, theirs & ~ours, fill)
    elif theirs:
        other = fill
    return operate(name, put_where(column, ours & np.logical_not(theirs), fill), other, reflected)


@extension
class Arithmetic(Table):
    def _operate(self, name: str, other: Any, reflected: bool) -> Any:
        if isinstance(other, Expression) or (isinstance(other, Table) and other._rank > self._rank):
            return NotImplemented
        return self._combined(name, other, reflected, None, None, None, name in COMPARISONS)

    def _combined(
        self, name: str, other: Any, reflected: bool, axis: Axis, level: Level, fill: Any, is_strict: bool = False
    ) -> Any:
        table, operands = paired_columns(self, other, axis, level, is_strict)
        pairs = zip(table._cols, operands, strict=True)
        result = table._with(
            [
                operate(name, column, one, reflected)
                if fill is None
                else operate_filled(name, column, one, reflected, fill)
                for column, one in pairs
            ]
        )
        if self.ndim == 1 and isinstance(other, (Series, Index)):
            result._name = shared_name(self._name, other.name)
        return result

    def _unary(self, function: Callable[..., Any]) -> Any:
        return self._each(lambda column: column._unary(function))

    def abs(self) -> Any:
        return self._unary(abs)

    def __matmul__(self, other: Any) -> Any:
        return self.dot(other)

    def __rmatmul__(self, other: Any) -> Any:
        return self.T.dot(np.transpose(other)).T

    def round(self, decimals: Any = 0, **kwargs: Any) -> Any:
        check_numpy_keywords("round", kwargs)

        def one(column: Column, places: Any) -> Any:
            if places is None or column._kind not in "iufcO":
                return column
            if column._kind == "O":
                return (
                    column
                    if self.ndim == 2
                    else object_column(
                        [
                            item if gap else round(item, places)
                            for item, gap in zip(column.tolist(), column.isna().tolist(), strict=True)
                        ]
                    )
                )
            return (
                masked(np.round(column._data, places), column._mask)
                if column._nullable
                else Plain(np.round(column._data, places))
            )

        if not is_dict_like(decimals):
            return self._each(lambda column: one(column, decimals))
        return self._with(
            [one(column, decimals.get(label)) for label, column in zip(self._columns, self._cols, strict=True)]
        )

    def dot(self, other: Any) -> Any:
        if isinstance(other, Table):
            if len(self.keys().union(other._index)) > min(len(self.keys()), len(other)):
                raise ValueError("matrices are not aligned")
            other = other.reindex(self.keys())
        elif len(other) != self.shape[-1]:
            raise (ValueError if self.ndim == 2 else Exception)(
                f"Dot product shape mismatch, {self.shape} vs {np.shape(other)}"
            )
        values = np.dot(self.to_numpy(), np.asarray(other))
        if self.ndim == 1:
            return Series(values, other._columns) if isinstance(other, DataFrame) else values
        return (
            Series(values, self._index)
            if values.ndim == 1
            else DataFrame(values, self._index, getattr(other, "_columns", None))
        )

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc.__name__ == "matmul":
            return self.dot(inputs[1]) if inputs[0] is self else self.__rmatmul__(inputs[0])
        if any(isinstance(one, Table) and one._rank > self._rank for one in inputs):
            return NotImplemented
        if method == "reduce" and (name := UFUNC_REDUCTIONS.get(ufunc.__name__)):
            return getattr(self, name)(axis=options.get("axis", 0), skipna=False)
        if (
            method not in ("__call__", "accumulate")
            or len(inputs) > 2
            or "out" in options
            or (self.ndim == 2 and options)
        ):
            return getattr(ufunc, method)(
                *(np.asarray(one) if isinstance(one, Table) else one for one in inputs), **options
            )
        is_first = inputs[0] is self
        table, operands = (
            paired_columns(self, inputs[is_first], None, None, False) if len(inputs) == 2 else (self, None)
        )
        rows = (
            zip(table._cols)
            if operands is None
            else zip(*((table._cols, operands) if is_first else (operands, table._cols)), strict=True)
        )
        results = [apply_ufunc(ufunc, method, row, options) for row in rows]
        if self.ndim == 1 and operands and isinstance(inputs[is_first], Series):
            table = table.rename(shared_name(self._name, inputs[is_first]._name))
        return (
            table._with(results)
            if ufunc.nout == 1
            else tuple(table._with(list(cols)) for cols in zip(*results, strict=True))
        )

    def _masked(self, cond: Any, other: Any, replaces: bool, axis: Axis, level: Level, widens: bool = True) -> Any:
        """With `other` wherever `cond` is `replaces`."""
        cond, other = evaluated(cond, self), evaluated(other, self)
        if not isinstance(cond, Table):
            if np.shape(cond) != self.shape:
                raise ValueError("Array conditional must be same shape as self")
            cond = Series(cond, self._index) if self.ndim == 1 else DataFrame(cond, self._index, self._columns)

        def lined_up(table: Any, along: Any) -> Any:
            if not isinstance(table, Table):
                return paired_columns(self, table, along, level, False)[1]
            table = self.align(table, "left", None if table.ndim == self.ndim else along, level)[1]
            return paired_columns(self, table, along, level, False)[1]

        if isinstance(other, Series) and self.ndim == 2 and axis is None:
            raise ValueError("Must specify axis=0 or 1")
        cols = []
        for column, flags, value in zip(self._cols, lined_up(cond, 0), lined_up(other, axis), strict=True):
            if flags._kind not in "bO" and not flags._all_na():
                raise TypeError(f"Boolean array expected for the condition, not {flags.dtype}")
            positions = _frame_objects.flagged(
                flags.to_numpy(BOOL, na_value=replaces and widens and not flags._nullable) == replaces
            )
            cols.append(put(column, positions, value._take(positions) if isinstance(value, Column) else value, widens))
        return self._with(cols)

    def where(
        self, cond: Any, other: Any = NAN, *, inplace: bool = False, axis: Axis = None, level: Level = None
    ) -> Any:
        return self._finish(self._masked(cond, other, False, axis, level), inplace, True)

    def mask(
        self, cond: Any, other: Any = NAN, *, inplace: bool = False, axis: Axis = None, level: Level = None
    ) -> Any:
        return self._finish(self._masked(cond, other, True, axis, level), inplace, True)

    def clip(
        self, lower: Any = None, upper: Any = None, *, axis: Axis = None, inplace: bool = False, **kwargs: Any
    ) -> Any:
        check_numpy_keywords("clip", kwargs)
        if (
            is_scalar(lower)
            and is_scalar(upper)
            and notna(lower)
            and notna(upper)
            and not any(column._kind == "C" for column in self._cols)
        ):
            lower, upper = min(lower, upper), max(lower, upper)
        result = self.copy()
        for name, bound in (("lt", lower), ("gt", upper)):
            if bound is not None:
                result = result._masked(
                    result._combined(name, bound, False, axis, None, None),
                    bound,
                    True,
                    self.ndim - 1 if axis is None else axis,
                    None,
                )
        return self._finish(result, inplace, True)

    def isin(self, values: Any) -> Any:
        if self.ndim == 2 and isinstance(values, Table):
            return self.eq(values.reindex_like(self) if values.ndim == 2 else values.reindex(self._index), axis=0)
        if self.ndim == 2 and isinstance(values, dict):
            return self._with(
                [
                    Plain(is_in(column, values.get(label, [])))
                    for label, column in zip(self._columns, self._cols, strict=True)
                ]
            )
        values = list(values) if is_list_like(values) and not hasattr(values, "dtype") else values
        return self._each(lambda column: (masked if isinstance(column, MaskedArray) else Plain)(is_in(column, values)))

    def combine_first(self, other: Any) -> Any:
        left, right = self.align(other, axis=0)

        def one(ours: Column, theirs: Column, *dtypes: Any) -> Any:
            column = put_where(ours, ours.isna(), theirs) if not ours._all_na() else theirs
            fit = fitted(from_list([], common_dtype(list(dtypes))), column)
            return column if fit is None else fit

        if self.ndim == 1:
            return left._with([one(left._values, right._values, self.dtype, other.dtype)])
        columns = self._columns.union(other._columns, sort=False)
        cols = [
            one(left[label]._values, right[label]._values, self[label].dtype, other[label].dtype)
            if label in left and label in right
            else (left if label in left else right)[label]._values
            for label in columns
        ]
        return left._with_columns(cols, columns)

    def combine(self, other: Any, func: Any, fill_value: Any = None, overwrite: bool = True) -> Any:
        if self.ndim == 1:
            if not isinstance(other, Series):
                return self._with([from_list([func(item, other) for item in self])])
            if not ((self._index.is_unique and other._index.is_unique) or self._index.equals(other._index)):
                raise lacking("Series.combine with repeated labels")
            left, right = self.align(other, fill_value=fill_value)
            return series_of(from_list(list(map(func, left, right))), left._index, shared_name(self._name, other._name))
        left, right = self.align(other)
        columns = self._columns.union(other._columns, sort=False)

        def one(ours: Column, theirs: Column) -> Any:
            if not overwrite and theirs._values._all_na():
                return ours
            return func(*(series if fill_value is None else series.fillna(fill_value) for series in (ours, theirs)))

        return DataFrame({label: one(left[label], right[label]) for label in columns}, left._index, columns)

    def compare(
        self,
        other: Any,
        align_axis: int = 1,
        keep_shape: bool = False,
        keep_equal: bool = False,
        result_names: Any = ("self", "other"),
    ) -> Any:
        differs = ~((self == other) | (self.isna() & other.isna())).fillna(False)
        pair = [table if keep_equal else table.where(differs) for table in (self, other)]
        if not keep_shape:
            pair = [
                table[differs] if self.ndim == 1 else table.loc[differs.any(axis=1), differs.any()] for table in pair
            ]
        both = concat(pair, axis=align_axis, keys=list(result_names))
        if (axis := AXES[align_axis]) >= self.ndim:
            return both
        labels = both._labels(axis)
        return both.reorder_levels([*range(1, labels.nlevels), 0], axis)._take_along(
            np.arange(len(labels)).reshape(2, -1).T.ravel(), axis
        )


@extension
class SeriesArithmetic(Series):
    def divmod(self, other: Any, level: Level = None, fill_value: Any = None, axis: Axis = 0) -> tuple[Any, Any]:
        return self.floordiv(other, axis, level, fill_value), self.mod(other, axis, level, fill_value)

    def rdivmod(self, other: Any, level: Level = None, fill_value: Any = None, axis: Axis = 0) -> tuple[Any, Any]:
        return self.rfloordiv(other, axis, level, fill_value), self.rmod(other, axis, level, fill_value)

    def between(self, left: Any, right: Any, inclusive: str = "both") -> Any:
        if inclusive not in ("both", "left", "right", "neither"):
            raise ValueError("Inclusive has to be either string of 'both','left', 'right', or 'neither'.")
        return (self >= left if inclusive in ("both", "left") else self > left) & (
            self <= right if inclusive in ("both", "right") else self < right
        )

    def case_when(self, caselist: Any) -> Any:
        result = self
        for cond, value in reversed(caselist):
            result = result.mask(evaluated(cond, self), evaluated(value, self))
        return result


UFUNC_REDUCTIONS = {"add": "sum", "multiply": "prod", "maximum": "max", "minimum": "min"}


def named_operator(name: str, reflected: bool) -> Any:
    def method(self: Any, other: Any, axis: Axis = None, level: Level = None, fill_value: Any = None) -> Any:
        return self._combined(name, other, reflected, axis, level, fill_value)

    return method


def in_place_operator(name: str) -> Any:
    def method(self: Any, other: Any) -> Any:
        result = self._operate(name, other, False)
        self._cols = list(
            (
                result
                if result._index.equals(self._index) and result.keys().equals(self.keys())
                else result.reindex_like(self)
            )._cols
        )
        return self

    return method


define_operators(Table)
for _name in (*BINARY, "pow", *COMPARISONS):
    setattr(Table, _name, named_operator(_name, False))
for _name in (*BINARY, "pow"):
    setattr(Table, f"r{_name}", named_operator(_name, True))
for _name in OPERATORS:
    setattr(Table, f"__i{_name}__", in_place_operator(_name))
for _name, _same in {
    "div": "truediv",
    "divide": "truediv",
    "rdiv": "rtruediv",
    "subtract": "sub",
    "multiply": "mul",
}.items():
    setattr(Table, _name, getattr(Table, _same))
