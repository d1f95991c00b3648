"""Names for annotations."""

from typing import Any

from numpy import ndarray as NDArray

__all__ = ["ArrayLike", "DTypeLike", "NDArray"]

ArrayLike = DTypeLike = Any
