"""Names for the types that the package takes and gives. Only type checkers read this."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from os import PathLike
from typing import IO, Any, TypeAlias

from numpy._ndarray import ndarray

from matplotlib._colormaps import Colormap
from matplotlib._norms import Normalize

Array: TypeAlias = ndarray
# One value on an axis: a number, a category, a date or a span of time.
Value: TypeAlias = float | str | date | timedelta
# One value, or any nesting of them.
ArrayLike: TypeAlias = Value | ndarray | Iterable[Any]
# A name or a code, three or four channels, or a colour with an alpha.
Color: TypeAlias = str | Sequence[float] | tuple[Color, float] | ndarray
Colors: TypeAlias = Color | Iterable[Color]
ColormapLike: TypeAlias = str | Colormap
NormLike: TypeAlias = str | Normalize
# An artist's properties, by their names.
Properties: TypeAlias = dict[str, Any]
File: TypeAlias = str | PathLike[str] | IO[Any]
# As in typeshed: an attribute that is None only until its owner is set up, so that its users need not check.
MaybeNone: TypeAlias = Any
