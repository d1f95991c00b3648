"""Assertions that two tables are equal."""

from __future__ import annotations

import math

import _frame_objects
import numpy as np

from pandas._formats.values import pretty
from pandas._indexes.base import Index
from pandas._indexes.verbs import safely_sorted
from pandas._tables.table import DataFrame, Series

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._types import Labels


def differ(obj: str, message: str, left: Any, right: Any, note: str = "") -> AssertionError:
    return AssertionError(f"{obj} are different\n\n{message}\n{note}[left]:  {left}\n[right]: {right}")


def assert_attribute(name: str, left: Any, right: Any, obj: str) -> None:
    ours, theirs = getattr(left, name, None), getattr(right, name, None)
    if ours is not theirs and ours != theirs:
        raise differ(obj, f'Attribute "{name}" are different', ours, theirs)


def assert_values(
    left: Any, right: Any, obj: str, is_exact: Any, rtol: float, atol: float, index: Labels = None
) -> None:
    if is_exact is None:
        is_exact = left._kind not in "fcO" or right._kind not in "fcO"

    def is_same(ours: Any, theirs: Any) -> Any:
        if _frame_objects.is_na(ours) or _frame_objects.is_na(theirs):
            return _frame_objects.is_na(ours) and _frame_objects.is_na(theirs)
        if not is_exact and isinstance(ours, (int, float)) and isinstance(theirs, (int, float)):
            return math.isclose(ours, theirs, rel_tol=rtol, abs_tol=atol)
        return np.array_equal(ours, theirs) if isinstance(ours, np.ndarray) else ours == theirs

    wrong = [place for place, same in enumerate(map(is_same, left.tolist(), right.tolist())) if not same]
    if wrong:
        error = differ(
            obj,
            f"{obj} values are different ({round(100 * len(wrong) / len(left), 5)} %)",
            pretty(left),
            pretty(right),
            "" if index is None else f"[index]: {pretty(index)}\n",
        )
        raise AssertionError(
            f"{error}\nAt positional index {wrong[0]}, first diff: {left[wrong[0]]} != {right[wrong[0]]}"
        )


def assert_class(cls: type, left: Any, right: Any, obj: str) -> None:
    for one in (left, right):
        if not isinstance(one, cls):
            raise AssertionError(f"{obj} Expected type {cls}, found {type(one)} instead")


def assert_index_equal(
    left: Any,
    right: Any,
    exact: Any = "equiv",
    check_names: bool = True,
    check_exact: bool = True,
    check_categorical: bool = True,
    check_order: bool = True,
    rtol: float = 1e-5,
    atol: float = 1e-8,
    obj: str = "Index",
) -> None:
    assert_class(Index, left, right, obj)
    if exact is True and type(left) is not type(right):
        raise differ(obj, f"{obj} classes are different", repr(left), repr(right))
    if left.nlevels != right.nlevels:
        raise differ(obj, f"{obj} levels are different", f"{left.nlevels}, {left}", f"{right.nlevels}, {right}")
    if len(left) != len(right):
        raise differ(obj, f"{obj} length are different", f"{len(left)}, {left}", f"{len(right)}, {right}")
    if not check_order:
        left, right = safely_sorted(left), safely_sorted(right)
    for ours, theirs in zip(left._parts(), right._parts(), strict=True):
        if exact and (check_categorical or ours._kind != "C" or theirs._kind != "C"):
            assert_attribute("dtype", ours, theirs, obj)
        assert_values(ours, theirs, obj, check_exact, rtol, atol)
    if check_names:
        assert_attribute("names", left, right, obj)


def assert_extension_array_equal(
    left: Any,
    right: Any,
    check_dtype: bool = True,
    check_exact: Any = None,
    rtol: float = 1e-5,
    atol: float = 1e-8,
    obj: str = "ExtensionArray",
) -> None:
    assert_series_equal(
        Series(left), Series(right), check_dtype, check_exact=check_exact, rtol=rtol, atol=atol, obj=obj
    )


def assert_series_equal(
    left: Any,
    right: Any,
    check_dtype: bool = True,
    check_index_type: str = "equiv",
    check_names: bool = True,
    check_exact: Any = None,
    check_categorical: bool = True,
    check_freq: bool = True,
    rtol: float = 1e-5,
    atol: float = 1e-8,
    obj: str = "Series",
    *,
    check_index: bool = True,
    check_like: bool = False,
) -> None:
    assert_class(Series, left, right, obj)
    if len(left) != len(right):
        raise differ(obj, "Series length are different", f"{len(left)}, {left._index}", f"{len(right)}, {right._index}")
    if check_index:
        assert_index_equal(
            left._index,
            right._index,
            check_index_type,
            check_names,
            bool(check_exact),
            check_categorical,
            not check_like,
            rtol,
            atol,
            f"{obj}.index",
        )
    if check_like:
        left = left.reindex_like(right)
    if check_index and check_freq and left._index._freq != right._index._freq:
        raise AssertionError((left._index._freq, right._index._freq))
    if check_dtype and (check_categorical or left._values._kind != "C" or right._values._kind != "C"):
        assert_attribute("dtype", left, right, f"Attributes of {obj}")
    assert_values(
        left._values,
        right._values,
        obj,
        check_exact if (rtol, atol) == (1e-5, 1e-8) else bool(check_exact),
        rtol,
        atol,
        left._index,
    )
    if check_names:
        assert_attribute("name", left, right, obj)


def assert_frame_equal(
    left: Any,
    right: Any,
    check_dtype: bool = True,
    check_index_type: str = "equiv",
    check_column_type: str = "equiv",
    check_names: bool = True,
    check_exact: Any = None,
    check_categorical: bool = True,
    check_like: bool = False,
    check_freq: bool = True,
    rtol: float = 1e-5,
    atol: float = 1e-8,
    obj: str = "DataFrame",
) -> None:
    assert_class(DataFrame, left, right, obj)
    if left.shape != right.shape:
        raise differ(obj, f"{obj} shape mismatch", left.shape, right.shape)
    for axis, (name, exact) in enumerate((("index", check_index_type), ("columns", check_column_type))):
        assert_index_equal(
            left._labels(axis),
            right._labels(axis),
            exact,
            check_names,
            bool(check_exact),
            check_categorical,
            not check_like,
            rtol,
            atol,
            f"{obj}.{name}",
        )
    if check_like:
        left = left.reindex_like(right)
    for place, label in enumerate(left._columns):
        assert_series_equal(
            left._series(place),
            right._series(place),
            check_dtype,
            check_index_type,
            check_names,
            check_exact,
            check_categorical,
            check_freq,
            rtol,
            atol,
            f'{obj}.iloc[:, {place}] (column name="{label}")',
        )
