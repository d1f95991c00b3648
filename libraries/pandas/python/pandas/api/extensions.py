"""Adding accessors to the classes of pandas."""

from __future__ import annotations

from pandas._base import NO_DEFAULT
from pandas._columns.base import Column
from pandas._dtypes import ExtensionDtype
from pandas._indexes.base import Index
from pandas._tables.table import DataFrame, Series

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


ExtensionArray, no_default = Column, NO_DEFAULT
__all__ = [
    "ExtensionArray",
    "ExtensionDtype",
    "no_default",
    "register_dataframe_accessor",
    "register_index_accessor",
    "register_series_accessor",
]


def registrar(cls: type, name: str) -> Any:
    def register(accessor: Any) -> Any:
        setattr(cls, name, property(accessor))
        return accessor

    return register


def register_dataframe_accessor(name: str) -> Any:
    return registrar(DataFrame, name)


def register_series_accessor(name: str) -> Any:
    return registrar(Series, name)


def register_index_accessor(name: str) -> Any:
    return registrar(Index, name)
