"""`Categorical`, and `Series.cat`."""

from __future__ import annotations

import _frame_objects
import _frame_verbs
import numpy as np

import pandas as pd
from pandas._base import NAN, any_flagged, is_dict_like, is_integer, is_list_like, positions_of, several
from pandas._columns.algorithms import mapped
from pandas._columns.base import Backed, Column, Plain, joined, object_column, read_only
from pandas._columns.make import as_column, concat_columns, single
from pandas._columns.operators import FUNCTIONS, operate
from pandas._dtypes import CategoricalDtype, pandas_dtype
from pandas._missing import COMPARISONS, NaT
from pandas._options import OPTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._tables.table import Series
    from pandas._types import Array, Dtype, Labels


class Categorical(Backed):
    __module__ = "pandas"
    _kind, _gap = "C", -1

    def __init__(
        self,
        values: Any,
        categories: Labels = None,
        ordered: bool | None = None,
        dtype: Dtype = None,
        copy: bool = True,
    ) -> None:
        del copy
        if not is_list_like(values):
            raise TypeError("Categorical input must be list-like")
        column = column_of_labels(values)
        if dtype is not None:
            if not isinstance(dtype, str) and (categories is not None or ordered is not None):
                raise ValueError("Cannot specify `categories` or `ordered` together with `dtype`.")
            dtype = pandas_dtype(dtype)
        if dtype is None or dtype.categories is None:
            ordered = (dtype.ordered or None) if dtype is not None and ordered is None else ordered
            if column._kind == "C":
                categories, ordered = (
                    column.categories if categories is None else categories,
                    column.ordered if ordered is None else ordered,
                )
            if categories is None:
                self._data, firsts = column._factorize(True)
                labels = column._take(firsts)
                self.dtype = CategoricalDtype(
                    pd.Index(as_column(labels.tolist()) if labels._kind == "O" else labels), bool(ordered)
                )
                return
            dtype = CategoricalDtype(categories, bool(ordered))
        codes, firsts = (column._data, None) if column._kind == "C" else column._factorize()
        labels = column.categories if firsts is None else pd.Index(column._take(firsts))
        self._data, self.dtype = _frame_objects.take(dtype.categories._exact_indexer(labels), codes, -1), dtype

    @classmethod
    def from_codes(
        cls, codes: Array, categories: Labels = None, ordered: bool | None = None, dtype: Dtype = None
    ) -> Any:
        made = object.__new__(cls)
        made._data, made.dtype = positions_of(codes).copy(), dtype or CategoricalDtype(categories, bool(ordered))
        if any_flagged((made._data < -1) | (made._data >= len(made.categories))):
            raise ValueError("codes need to be between -1 and len(categories)-1")
        return made

    @property
    def categories(self) -> Any:
        return self.dtype.categories

    @property
    def ordered(self) -> Any:
        return self.dtype.ordered

    @property
    def codes(self) -> Any:
        return read_only(narrow_codes(self._data, len(self.categories)))

    @property
    def nbytes(self) -> Any:
        return self.codes.nbytes + self.categories._values.nbytes

    def _at(self, position: int) -> Any:
        code = int(self._data[position])
        return NAN if code < 0 else self.categories._values._at(code)

    def _decoded(self) -> Column:
        return self.categories._values._pick(self._data)

    def _numpy(self) -> Any:
        return self._decoded()._numpy()

    def _floats(self) -> Any:
        return self._decoded()._floats()

    def tolist(self) -> Any:
        return _frame_objects.take(
            self.categories._values._objects(), self._data, NaT if self.categories._values._kind in "Mm" else NAN
        ).tolist()

    def _concat(self, columns: Labels) -> Any:
        return self._like(
            joined([(one if one.dtype is self.dtype else Categorical(one, dtype=self.dtype))._data for one in columns])
        )

    def _combine(self, name: str, other: Any, reflected: bool) -> Column:
        if name not in COMPARISONS:
            raise TypeError(
                f"{'r' if reflected else ''}{name}: Object with dtype category cannot perform the numpy op {name}"
            )
        is_equality = name in ("eq", "ne")
        if not is_equality and not self.ordered:
            raise TypeError("Unordered Categoricals can only compare equality or not")
        if isinstance(other, Categorical):
            if self.dtype != other.dtype:
                raise TypeError("Categoricals can only be compared if 'categories' are the same.")
            codes = Categorical(other, dtype=self.dtype)._data
        elif isinstance(other, Column):
            if not is_equality:
                raise TypeError(
                    f"Cannot compare a Categorical for op __{name}__ with type <class 'numpy.ndarray'>.\nIf you "
                    "want to compare values, use 'np.asarray(cat) <op> other'."
                )
            return operate(name, self._decoded(), other)
        else:
            codes = self.categories._exact_indexer(pd.Index(single(other)))[0]
            if codes < 0 and not is_equality:
                raise TypeError(f"Invalid comparison between dtype=category and {type(other).__name__}")
        flags = FUNCTIONS[name](self._data, codes)
        flags[(self._data < 0) | (codes < 0)] = name == "ne"
        return Plain(flags)

    def check_for_ordered(self, op: Any) -> None:
        if not self.ordered:
            raise TypeError(
                f"Categorical is not ordered for operation {op}\nyou can use .as_ordered() to change the "
                "Categorical to an ordered one\n"
            )

    def _footer(self) -> str:
        labels, most = self.categories, OPTIONS["display.max_categories"] or 10

        def texts(part: Any) -> list[Any]:
            return [
                f"'{one}'" if isinstance(one, str) else text.strip()
                for one, text in zip(part.tolist(), pd._late.format_column(part), strict=True)
            ]

        values = labels._values
        shown = (
            texts(values)
            if len(labels) <= most
            else [*texts(values[: most // 2]), "...", *texts(values[-(most // 2) :])]
        )
        head = f"Categories ({len(labels)}, {labels.dtype}): "
        separator, width = " < " if self.ordered else ", ", OPTIONS["display.width"] or 80
        body, used = "", len(head)
        for number, text in enumerate(shown):
            if used + len(separator) + len(text) > width:
                body, used = body + separator.rstrip() + "\n" + " " * (len(head) + 1), len(head) + 1
            elif number:
                body, used = body + separator, used + len(separator)
            body, used = body + text, used + len(text)
        return f"{head}[{body.replace(' < ... < ', ' ... ')}]"

    def __repr__(self) -> str:
        def texts(part: Any) -> list[Any]:
            return [
                f"'{one}'" if isinstance(one, str) else "NaN" if one is NAN else text.strip()
                for one, text in zip(part.tolist(), pd._late.format_column(part), strict=True)
            ]

        if not len(self):
            return f"[], {self._footer()}"
        shown, lines = texts(self) if len(self) <= 10 else [*texts(self[:5]), "...", *texts(self[-5:])], [""]
        for text in shown:
            if lines[-1] and len(lines[-1]) + len(text) + 1 > (OPTIONS["display.width"] or 80):
                lines.append("")
            lines[-1] += f" {text},"
        return "\n".join(
            [f"[{chr(10).join(lines)[1:-1]}]", *[f"Length: {len(self)}"] * (len(self) > 10), self._footer()]
        )

    def as_ordered(self) -> Any:
        return Categorical.from_codes(self._data, self.categories, True)

    def as_unordered(self) -> Any:
        return Categorical.from_codes(self._data, self.categories, False)

    def set_categories(self, new_categories: Labels, ordered: bool | None = None, rename: bool = False) -> Any:
        dtype = CategoricalDtype(new_categories, self.ordered if ordered is None else ordered)
        if rename:
            return Categorical.from_codes(np.where(self._data < len(dtype.categories), self._data, -1), dtype=dtype)
        return Categorical(self, dtype=dtype)

    def rename_categories(self, new_categories: Labels) -> Any:
        if is_dict_like(new_categories):
            new_categories = [new_categories.get(one, one) for one in self.categories]
        elif callable(new_categories):
            new_categories = list(map(new_categories, self.categories))
        if len(new_categories) != len(self.categories):
            raise ValueError("new categories need to have the same number of items as the old categories!")
        return self.set_categories(new_categories, rename=True)

    def reorder_categories(self, new_categories: Labels, ordered: bool | None = None) -> Any:
        if set(new_categories) != set(self.categories):
            raise ValueError("items in new_categories are not the same as in old categories")
        return self.set_categories(new_categories, ordered)

    def add_categories(self, new_categories: Labels) -> Any:
        added = several(new_categories)
        if known := set(added) & set(self.categories):
            raise ValueError(f"new categories must not include old categories: {known}")
        return self.set_categories([*self.categories, *added], rename=True)

    def remove_categories(self, removals: Any) -> Any:
        if unknown := set(several(removals)) - set(self.categories):
            raise ValueError(f"removals must all be in old categories: {unknown}")
        return self.set_categories(self.categories[~self.categories.isin(several(removals))])

    def remove_unused_categories(self) -> Any:
        return self.set_categories(self.categories[_frame_verbs.sizes(self._data, len(self.categories), None) > 0])

    def map(self, mapper: Any, na_action: str | None = None) -> Any:
        return column if (column := mapped(self, mapper, na_action))._kind == "C" else pd._late.index_of(column)

    def sort_values(self, *, ascending: bool = True, na_position: str = "last") -> Any:
        return self._take(self.argsort(ascending, na_position=na_position))

    def describe(self) -> Any:
        counts = self.value_counts(dropna=False).rename_axis("categories")
        return pd.DataFrame({"counts": counts, "freqs": counts / counts.sum()})


def column_of_labels(values: Any) -> Column:
    """Integers with missing values among them stay integers."""
    column = as_column(values)
    return (
        object_column(values)
        if isinstance(values, list)
        and column._kind == "f"
        and any(map(is_integer, values))
        and pd._late.infer_dtype(values) == "integer"
        else column
    )


def narrow_codes(codes: Array, count: int) -> Any:
    return codes.astype("int8" if count < 127 else "int16" if count < 32767 else "int32")


CATEGORY_METHODS = (
    "as_ordered",
    "as_unordered",
    "set_categories",
    "rename_categories",
    "reorder_categories",
    "add_categories",
    "remove_categories",
    "remove_unused_categories",
)


class CategoricalAccessor:
    def __init__(self, series: Series) -> None:
        if series._values._kind != "C":
            raise AttributeError("Can only use .cat accessor with a 'category' dtype")
        self._series, self.categories, self.ordered = series, series.dtype.categories, series.dtype.ordered

    @property
    def codes(self) -> Any:
        return pd.Series(self._series._values.codes, self._series._index)

    def __getattr__(self, name: str) -> Any:
        if name not in CATEGORY_METHODS:
            raise AttributeError(f"'CategoricalAccessor' object has no attribute '{name}'")
        return lambda *args, **kwargs: self._series._with([getattr(self._series._values, name)(*args, **kwargs)])


def union_categoricals(to_union: Any, sort_categories: bool = False, ignore_order: bool = False) -> Column:
    parts = [as_column(one) for one in to_union]
    ordered = not ignore_order and any(one.ordered for one in parts)
    if any(one.categories.dtype != parts[0].categories.dtype for one in parts):
        raise TypeError("dtype of categories must be the same")
    if ordered and any(one.dtype != parts[0].dtype for one in parts):
        raise TypeError("to union ordered Categoricals, all categories must be the same")
    labels = parts[0].categories.append([one.categories for one in parts[1:]]).unique()
    dtype = CategoricalDtype(labels.sort_values() if sort_categories else labels, ordered)
    return concat_columns([Categorical(one, dtype=dtype) for one in parts])
