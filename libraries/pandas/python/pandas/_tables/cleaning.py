"""Missing values, replacing, and changing types."""

from __future__ import annotations

import functools
import itertools
import numbers
import operator

import _frame_objects
import _frame_verbs
import numpy as np

from pandas._base import (
    FLOAT64,
    INT64,
    NAN,
    NO_DEFAULT,
    OBJECT,
    any_flagged,
    check_choice,
    extension,
    filled,
    is_bool,
    is_dict_like,
    is_hashable,
    is_list_like,
    lacking,
    positions_of,
    several,
)
from pandas._columns.algorithms import is_in
from pandas._columns.base import Column, Plain, object_column
from pandas._columns.make import as_column, cast, fitted, from_list, put, put_where, single
from pandas._columns.masked import to_nullable
from pandas._columns.reduce import NUMERIC
from pandas._dtypes import MASKED_OF
from pandas._indexes.base import Index
from pandas._io.parsing import Rule, converted_fields
from pandas._tables.construction import aligned_column
from pandas._tables.table import Series, Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pandas._types import Array, Axis, Dtype, Label, Labels


def carried(
    column: Column, is_forward: bool, limit: int | None, area: Any = None, codes: Array = None, count: int = 1
) -> Column:
    """Each gap takes the value before or after it, within its group."""
    missing, codes = column.isna(), filled(len(column), 0) if codes is None else codes
    if limit is not None and limit < 1:
        raise ValueError("Limit must be greater than 0")
    if not any_flagged(missing) and not _frame_objects.has_gaps(codes):
        return column
    sources = nearest_present(missing, is_forward, limit, codes, count)
    if area is not None:
        sources[missing & (is_inside(missing) != (area == "inside"))] = -1
    return column._pick(sources)


def nearest_present(missing: Array, is_forward: bool, limit: int | None, codes: Array, count: int) -> Any:
    if is_forward:
        return _frame_verbs.last_present(codes, count, missing, limit)
    found = _frame_verbs.last_present(codes[::-1], count, missing[::-1], limit)[::-1]
    return np.where(found < 0, -1, len(missing) - 1 - found)


def is_inside(missing: Array) -> Any:
    return (np.cumsum(~missing) > 0) & (np.cumsum(~missing[::-1])[::-1] > 0)


def interpolated(column: Column, places: Any, method: str, limit: int | None, direction: str, area: Any) -> Column:
    if column._kind in "OT":
        raise TypeError(f"Cannot interpolate with {column.dtype} dtype")
    missing = column.isna()
    if not any_flagged(missing) or column._all_na():
        return column
    values, zeros = column._data.astype(FLOAT64), filled(len(column), 0)
    order = _frame_verbs.order([places[~missing]], [True], len(column) - _frame_objects.count_flagged(missing), False)
    known, heights = places[~missing][order], values[~missing][order]
    reached = functools.reduce(
        operator.or_,
        [
            nearest_present(missing, side == "forward", limit, zeros, 1) >= 0
            for side in ("forward", "backward")
            if direction in (side, "both")
        ],
    )
    if method in ("nearest", "zero", "slinear"):
        reached &= is_inside(missing)
    if area is not None:
        reached &= is_inside(missing) == (area == "inside")
    rows = _frame_objects.flagged(missing & reached)
    if method == "nearest":
        found = heights[np.searchsorted((known[1:] + known[:-1]) / 2, places[rows])]
    else:
        found = (
            heights[np.searchsorted(known, places[rows], "right") - 1]
            if method == "zero"
            else np.interp(places[rows], known, heights)
        )
    if column._kind in "Mm":
        return put(column, rows, column._like(found.astype(INT64)))
    return put(cast(column, "Float64") if column._nullable else column, rows, Plain(found))


def replaced(column: Column, pairs: list[tuple[Any, Any]], regex: bool) -> Column:
    """Each value is changed by the last pair that it matches. Patterns apply one after another."""
    import re

    codes, firsts = column._factorize(keeps_na=True)
    distinct = column._take(firsts)
    old, gaps = distinct.tolist(), distinct.isna().tolist()
    new, exact = list(old), {}
    for pattern, value in pairs:
        if hasattr(pattern, "pattern") or (regex and isinstance(pattern, str)):
            compiled = re.compile(pattern)
            new = [
                now
                if not isinstance(item, str) or not isinstance(now, str) or not compiled.search(item)
                else compiled.sub(value, now)
                if isinstance(value, str)
                else value
                for item, now in zip(old, new, strict=True)
            ]
        else:
            exact[NO_DEFAULT if _frame_objects.is_na(pattern) else column_label(column, pattern)] = value
    keys = [NO_DEFAULT if gap else item for item, gap in zip(old, gaps, strict=True)]
    new = [exact.get(key, now) if is_hashable(key) else now for key, now in zip(keys, new, strict=True)]
    places = [place for place, (was, now) in enumerate(zip(old, new, strict=True)) if was is not now]
    if not places:
        return column
    values = [new[place] for place in places]
    if any(value is None for value in values) and (column._kind != "T" or any(gaps[place] for place in places)):
        distinct = cast(distinct, OBJECT)
    changed = put(
        distinct, positions_of(places), object_column(values) if distinct._kind == "O" else from_list(values), True
    )
    # Equal objects, such as 1 and 1.0, share a code, so rows that did not change keep their own.
    return (
        put_where(cast(column, changed.dtype), is_in(Plain(codes), places), changed._take(codes))
        if column._kind == "O"
        else changed._take(codes)
    )


def column_label(column: Column, value: Any) -> Any:
    if (column._kind in "iuf" and is_bool(value)) or (column._kind == "b" and not is_bool(value)):
        return object()
    if column._kind in "Mm" and isinstance(value, str) and (fit := fitted(column, single(value))) is not None:
        return fit._at(0)
    return value


def replacement_pairs(old: Any, new: Any) -> list[tuple[Any, Any]]:
    if is_dict_like(old):
        return list(old.items())
    if not is_list_like(old):
        return [(old, new)]
    if not is_list_like(new):
        return [(one, new) for one in old]
    if len(old) != len(new):
        raise ValueError(f"Replacement lists must match in length. Expecting {len(old)} got {len(new)} ")
    return list(zip(old, new, strict=True))


@extension
class Cleaning(Table):
    def isna(self) -> Any:
        return self._each(lambda column: Plain(column.isna()))

    def notna(self) -> Any:
        return self._each(lambda column: Plain(~column.isna()))

    isnull, notnull = isna, notna

    def _per_column(self, function: Callable[..., Any]) -> Any:
        """`function(label, column)` for each column of a frame."""
        return self._with([function(label, column) for label, column in zip(self._columns, self._cols, strict=True)])

    def fillna(self, value: Any, *, axis: Axis = None, inplace: bool = False, limit: int | None = None) -> Any:
        if isinstance(value, (list, tuple)):
            raise TypeError(f'"value" parameter must be a scalar or dict, but you passed a "{type(value).__name__}"')

        def one(column: Column, fill: Any) -> Column:
            if is_dict_like(fill):
                fill = aligned_column(Series(fill), self._index)
            flags = column.isna() & ~fill.isna() if isinstance(fill, Column) else column.isna()
            if (
                column._kind == "T"
                and not isinstance(fill, (str, Column))
                and any_flagged(flags)
                and not _frame_objects.is_na(fill)
                and not column._nullable
            ):
                column = cast(column, OBJECT)
            return put_where(column, flags if limit is None else flags & (np.cumsum(flags) <= limit), fill)

        if self._axis(axis):
            result = self.T.fillna(value, limit=limit).T
        elif self.ndim == 2 and is_dict_like(value):
            result = self._per_column(lambda label, column: one(column, value[label]) if label in value else column)
        else:
            result = self._each(lambda column: one(column, value))
        return self._finish(result, inplace, True)

    def ffill(
        self, *, axis: Axis = None, inplace: bool = False, limit: int | None = None, limit_area: str | None = None
    ) -> Any:
        return self._finish(self._along(axis, lambda column: carried(column, True, limit, limit_area)), inplace, True)

    def bfill(
        self, *, axis: Axis = None, inplace: bool = False, limit: int | None = None, limit_area: str | None = None
    ) -> Any:
        return self._finish(self._along(axis, lambda column: carried(column, False, limit, limit_area)), inplace, True)

    def interpolate(
        self,
        method: str = "linear",
        *,
        axis: Axis = 0,
        limit: int | None = None,
        inplace: bool = False,
        limit_direction: Any = None,
        limit_area: str | None = None,
    ) -> Any:
        if method in ("pad", "ffill", "bfill", "backfill"):
            raise ValueError(f"Can not interpolate with method={method}.")
        if method not in ("linear", "time", "index", "values", "nearest", "zero", "slinear"):
            raise lacking(f"interpolate(method={method!r})")
        check_choice("limit_direction", limit_direction, None, "forward", "backward", "both")
        labels = self._labels(self._axis(axis))._values
        if method == "time" and labels._kind not in "MmP":
            raise ValueError("time-weighted interpolation only works on Series or DataFrames with a DatetimeIndex")
        places = (
            np.arange(len(labels), dtype=FLOAT64)
            if method == "linear"
            else labels._data.astype(FLOAT64)
            if labels._kind in "MmP"
            else labels._floats()
        )
        return self._finish(
            self._along(
                axis,
                lambda column: interpolated(column, places, method, limit, limit_direction or "forward", limit_area),
            ),
            inplace,
            True,
        )

    def dropna(
        self,
        *,
        axis: Axis = 0,
        how: str | None = None,
        thresh: Any = None,
        subset: Labels = None,
        inplace: bool = False,
        ignore_index: bool = False,
    ) -> Any:
        if how is not None and thresh is not None:
            raise TypeError("You cannot set both the how and thresh arguments at the same time.")
        if how not in (None, "any", "all"):
            raise ValueError(f"invalid how option: {how}")
        axis, part = self._axis(axis), self
        if subset is not None:
            if absent := [label for label in several(subset) if label not in self._labels(1 - axis)]:
                raise KeyError(absent)
            part = self.loc(1 - axis)[several(subset)]
        if not axis and thresh is None and how != "all":
            gaps = [flags for flags in (column.isna() for column in part._cols) if any_flagged(flags)]
            result = self._filter(~functools.reduce(operator.or_, gaps)) if gaps else self.copy()
        else:
            counts = ~part._values.isna() if self.ndim == 1 else part.count(1 - axis)._values._data
            result = self._take_along(
                _frame_objects.flagged(counts >= (thresh if thresh is not None else 1 if how == "all" else len(part))),
                axis,
            )
        return self._finish(result._renumbered(ignore_index), inplace)

    def _valid_label(self, place: int) -> Any:
        rows = _frame_objects.flagged((self.notna() if self.ndim == 1 else self.notna().any(axis=1))._values._data)
        return self._index._at(int(rows[place])) if len(rows) else None

    def first_valid_index(self) -> Any:
        return self._valid_label(0)

    def last_valid_index(self) -> Any:
        return self._valid_label(-1)

    def replace(
        self, to_replace: Any = None, value: Any = NO_DEFAULT, *, inplace: bool = False, regex: bool = False
    ) -> Any:
        if not is_bool(regex):
            to_replace, regex = regex, True
        if value is NO_DEFAULT and not is_dict_like(to_replace):
            raise ValueError(
                f"{type(self).__name__}.replace must specify either 'value', a dict-like 'to_replace', or "
                "dict-like 'regex'."
            )
        old_by_label = is_dict_like(to_replace) and (
            value is not NO_DEFAULT or any(is_dict_like(one) for _, one in to_replace.items())
        )
        if self.ndim == 1 and (old_by_label or is_dict_like(value)):
            raise ValueError("Series.replace cannot use dict-like to_replace and non-None value")

        def one(label: Label, column: Column) -> Any:
            if (old_by_label and label not in to_replace) or (is_dict_like(value) and label not in value):
                return column
            return replaced(
                column,
                replacement_pairs(
                    to_replace[label] if old_by_label else to_replace, value[label] if is_dict_like(value) else value
                ),
                regex,
            )

        return self._finish(
            self._per_column(one) if self.ndim == 2 else self._with([one(None, self._values)]), inplace, True
        )

    def astype(self, dtype: Dtype, copy: bool | None = None, errors: str = "raise") -> Any:
        del copy

        def one(column: Column, wanted: Any) -> Any:
            try:
                return cast(column, wanted)
            except (ValueError, TypeError):
                if errors != "ignore":
                    raise
                return column

        if not is_dict_like(dtype):
            return self._each(lambda column: one(column, dtype))
        if self.ndim == 1:
            return self.astype(dtype[self._name], errors=errors)
        for label in list(dtype.keys()):
            if label not in self:
                raise KeyError(
                    f"Only a column name can be used for the key in a dtype mappings argument. '{label}' not "
                    "found in columns."
                )
        return self._per_column(lambda label, column: one(column, dtype[label]) if label in dtype else column)

    def infer_objects(self, copy: bool | None = None) -> Any:
        del copy
        return self._each(lambda column: from_list(column.tolist()) if column._kind == "O" else column)

    def convert_dtypes(
        self,
        infer_objects: bool = True,
        convert_string: bool = True,
        convert_integer: bool = True,
        convert_boolean: bool = True,
        convert_floating: bool = True,
        dtype_backend: str = "numpy_nullable",
    ) -> Any:
        if dtype_backend != "numpy_nullable":
            raise lacking(f"dtype_backend={dtype_backend!r}")
        allowed = {
            "T": convert_string,
            "i": convert_integer,
            "u": convert_integer,
            "b": convert_boolean,
            "f": convert_floating,
        }

        def one(column: Column) -> Any:
            found = to_nullable(column, not convert_integer)
            return found if allowed.get(found._kind, infer_objects) else column

        return self._each(one)


def parsed_numbers(column: Column, errors: str) -> Column:
    import contextlib

    if column._kind == "T":
        found = converted_fields(column._text, Rule(missing=["", "nan", "NaN"]))
        if found._kind in "iuf":
            return to_nullable(found) if column._nullable else found
        values = _frame_objects.parse_floats(column._text)
        if errors == "coerce":
            return to_nullable(Plain(values)) if column._nullable else Plain(values)

    def one(place: int, item: Any) -> Any:
        if _frame_objects.is_na(item) or item == "":
            return NAN
        if isinstance(item, numbers.Number):
            return item if isinstance(item, (int, complex, np.number)) else float(item)  # type: ignore[arg-type]
        for convert in (int, float) if isinstance(item, str) and "_" not in item else ():
            with contextlib.suppress(ValueError):
                return convert(item)
        if errors == "coerce":
            return NAN
        raise (
            ValueError(f"Unable to parse string {item!r} at position {place}")
            if isinstance(item, str)
            else TypeError(f"Invalid object type at position {place}")
        )

    return from_list(list(itertools.starmap(one, enumerate(column.tolist())))) if len(column) else Plain(filled(0, 0))


def downcast_column(column: Column, downcast: str) -> Column:
    check_choice("downcast", downcast, "integer", "signed", "unsigned", "float")
    values = column.dropna()._data
    for name in (
        ["float32"]
        if downcast == "float"
        else [f"{'u' * (downcast == 'unsigned')}int{bits}" for bits in (8, 16, 32, 64)]
    ):
        with np.errstate(all="ignore"):
            fits = np.allclose(values.astype(name), values, rtol=0, atol=5e-4 if downcast == "float" else 0)
        if fits and (column._nullable or downcast == "float" or not column._hasna()):
            return cast(column, MASKED_OF[np.dtype(name)] if column._nullable else name)
    return column


def to_numeric(arg: Any, errors: str = "raise", downcast: Any = None) -> Any:
    if errors not in ("raise", "coerce"):
        raise ValueError("invalid error value specified")
    if getattr(arg, "ndim", 1) > 1:
        raise TypeError("arg must be a list, tuple, 1-d array, or Series")
    column = as_column(arg) if is_list_like(arg) else single(arg)
    column = column._decoded() if column._kind == "C" else column
    column = (
        Plain(column._data)
        if column._kind in "Mm"
        else column
        if column._kind in NUMERIC
        else parsed_numbers(column, errors)
    )
    if downcast is not None:
        column = downcast_column(column, downcast)
    if isinstance(arg, (Series, Index)):
        return arg._with([column] if isinstance(arg, Series) else column)
    return column._at(0) if not is_list_like(arg) else column if column._nullable else column._data.copy()
