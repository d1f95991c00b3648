"""Offsets, frequencies and holidays."""

from pandas.tseries import frequencies, offsets

__all__ = ["frequencies", "offsets"]
