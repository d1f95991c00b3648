"""The classes of groups."""

from pandas._groups.groupby import DataFrameGroupBy, GroupBy, SeriesGroupBy

__all__ = ["DataFrameGroupBy", "GroupBy", "SeriesGroupBy"]
