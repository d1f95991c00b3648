"""Names for annotations."""

from typing import Any

from numpy import ndarray

__all__ = ["ArrayLike", "DTypeLike", "NDArray"]

NDArray = ndarray

# Each has too many spellings for a union to say much.
ArrayLike = Any
DTypeLike = Any
Axes = Any
Shape = Any

# An array, unless the arguments decide otherwise: it is a scalar if it would have no dimensions, and an argument that
# overrides the function may give anything. A type checker allows only what an array can do.
AnyArray = ndarray | Any
