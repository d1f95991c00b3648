"""The old homes of the main classes, which programs still name."""

from pandas.core import frame, groupby, series

__all__ = ["frame", "groupby", "series"]
