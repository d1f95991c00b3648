"""The classes that appear in annotations."""

from pandas._groups.groupby import DataFrameGroupBy, SeriesGroupBy
from pandas._groups.resampling import Resampler
from pandas._groups.windows import Expanding, ExponentialMovingWindow, Rolling
from pandas._indexes.base import FrozenList
from pandas._missing import NaTType, NAType
from pandas._tables.expressions import Expression

__all__ = [
    "DataFrameGroupBy",
    "Expanding",
    "ExponentialMovingWindow",
    "Expression",
    "FrozenList",
    "NAType",
    "NaTType",
    "Resampler",
    "Rolling",
    "SeriesGroupBy",
]
