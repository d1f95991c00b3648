"""The names of frequencies."""

from pandas._times.frequencies import infer_freq, to_offset

__all__ = ["infer_freq", "to_offset"]
