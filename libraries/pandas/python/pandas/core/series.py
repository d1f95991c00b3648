"""`Series`."""

from pandas._tables.table import Series

__all__ = ["Series"]
