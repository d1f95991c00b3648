"""Windows with bounds of their own."""

from pandas._groups.windows import BaseIndexer, FixedForwardWindowIndexer

__all__ = ["BaseIndexer", "FixedForwardWindowIndexer"]
