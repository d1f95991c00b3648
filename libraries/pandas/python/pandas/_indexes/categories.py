"""`CategoricalIndex`."""

from __future__ import annotations

import _frame_objects
import numpy as np

import pandas as pd
from pandas._columns.base import Column
from pandas._columns.categorical import CATEGORY_METHODS, Categorical
from pandas._indexes.base import Index, index_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pandas._types import Dtype, Label, Labels


class Delegating(Index):
    """An index that has the attributes of its column, as indexes where they are vectors."""

    _delegated: tuple[str, ...] = ()

    def _wrap(self, value: Any) -> Any:
        if isinstance(value, pd.DataFrame):
            return value.set_axis(self)
        if isinstance(value, np.ndarray) and value.dtype.kind in "iuf":
            return Index(value, name=self.name)
        return self._with(value) if isinstance(value, Column) else value

    def __getattr__(self, name: str) -> Any:
        if name not in self._delegated:
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        value = getattr(self._column, name)
        return (
            (lambda *args, **kwargs: self._wrap(value(*args, **kwargs)))
            if hasattr(value, "__self__")
            else self._wrap(value)
        )


class CategoricalIndex(Delegating):
    __module__ = "pandas"
    _delegated = (*CATEGORY_METHODS, "categories", "ordered")

    def __new__(
        cls,
        data: Any = None,
        categories: Labels = None,
        ordered: bool | None = None,
        dtype: Dtype = None,
        name: Label = None,
    ) -> Any:
        return index_of(
            Categorical([] if data is None else data, categories, ordered, dtype),
            getattr(data, "name", None) if name is None else name,
        )

    @property
    def codes(self) -> Any:
        return self._column.codes

    def equals(self, other: Any) -> bool:
        return not (isinstance(other, CategoricalIndex) and self.dtype != other.dtype) and super().equals(other)

    def get_loc(self, key: Any) -> Any:
        if self._column.categories._values._kind not in "IMm" or _frame_objects.is_na(key):
            return super().get_loc(key)
        return self._located(self._column._data == self._column.categories.get_loc(key), key)
