"""`DataFrame`."""

from pandas._tables.table import DataFrame

__all__ = ["DataFrame"]
