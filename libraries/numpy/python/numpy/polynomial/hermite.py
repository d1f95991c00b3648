"""Series in the physicists' Hermite polynomials."""

from __future__ import annotations

import numpy as np
from numpy.polynomial._series import Series

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray


__getattr__ = np._names.absent_from(__name__)


class Hermite(Series):
    _letter = "H"

    @staticmethod
    def _recurrence(n: Any) -> Any:
        return 2, 2 * n


hermval, hermvander, hermfit, hermroots, hermder = Hermite._functions()


def hermgauss(deg: int) -> tuple[AnyArray, AnyArray]:
    """The nodes and weights of Gauss's quadrature, by Golub and Welsch's method."""
    x, vectors = np.linalg.eigh(np.diag(np.sqrt(np.arange(1, deg) / 2), -1))
    weights = np.sqrt(np.pi) * vectors[0] ** 2
    return (x - x[::-1]) / 2, (weights + weights[::-1]) / 2
