"""Names for annotations."""

from typing import Any

from numpy import ndarray as NDArray

__all__ = ["ArrayLike", "DTypeLike", "NDArray"]

# Each has too many spellings for a union to say much.
ArrayLike = Any
DTypeLike = Any
Axes = Any
Shape = Any
