"""The classes of columns."""

from pandas._columns.base import NumpyExtensionArray, StringArray
from pandas._columns.categorical import Categorical
from pandas._columns.intervals import IntervalArray
from pandas._columns.masked import BooleanArray, FloatingArray, IntegerArray
from pandas._times.columns import DatetimeArray, PeriodArray, TimedeltaArray

__all__ = [
    "BooleanArray",
    "Categorical",
    "DatetimeArray",
    "FloatingArray",
    "IntegerArray",
    "IntervalArray",
    "NumpyExtensionArray",
    "PeriodArray",
    "StringArray",
    "TimedeltaArray",
]
