"""Series in Chebyshev's polynomials of the first kind."""

from __future__ import annotations

import numpy as np
from numpy.polynomial._series import Series

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


__getattr__ = np._names.absent_from(__name__)


class Chebyshev(Series):
    _letter = "T"

    @staticmethod
    def _recurrence(n: Any) -> Any:
        return (2, 1) if n else (1, 0)


chebval, chebvander, chebfit, chebroots, chebder = Chebyshev._functions()
