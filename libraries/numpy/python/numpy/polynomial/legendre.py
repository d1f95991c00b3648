"""Series in Legendre's polynomials."""

from __future__ import annotations

import numpy as np
from numpy.polynomial._series import Series

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray


__getattr__ = np._names.absent_from(__name__)


class Legendre(Series):
    _letter = "P"

    @staticmethod
    def _recurrence(n: Any) -> Any:
        return (2 * n + 1) / (n + 1), n / (n + 1)


legval, legvander, legfit, legroots, legder = Legendre._functions()


def leggauss(deg: int) -> tuple[AnyArray, AnyArray]:
    """The nodes and weights of Gauss's quadrature, by Newton's method."""
    x = -np.cos(np.pi * (np.arange(deg) + 0.75) / (deg + 0.5))
    for _ in range(8):
        lower, value = legvander(x, deg).T[-2:]
        slope = deg * (x * value - lower) / (x * x - 1)
        x -= value / slope
    weights = 2 / ((1 - x * x) * slope**2)
    return (x - x[::-1]) / 2, (weights + weights[::-1]) / 2
