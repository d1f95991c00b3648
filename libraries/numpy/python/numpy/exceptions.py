"""NumPy's own errors and warnings."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from numpy.typing import Axes


class AxisError(ValueError, IndexError):
    def __init__(self, axis: Axes, ndim: int | None = None) -> None:
        super().__init__(axis if ndim is None else f"axis {axis} is out of bounds for array of dimension {ndim}")
        self.axis, self.ndim = axis, ndim


class UFuncTypeError(TypeError):
    pass


class DTypePromotionError(TypeError):
    pass


class ComplexWarning(RuntimeWarning):
    pass


class RankWarning(RuntimeWarning):
    pass


class VisibleDeprecationWarning(UserWarning):
    pass
