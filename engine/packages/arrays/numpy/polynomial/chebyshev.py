"""Series in Chebyshev's polynomials of the first kind."""

import numpy as np
from numpy.polynomial._series import Series

__getattr__ = np._names.absent_from(__name__)


class Chebyshev(Series):
    _letter = "T"

    @staticmethod
    def _recurrence(n):
        return (2, 1) if n else (1, 0)


chebval, chebvander, chebfit, chebroots, chebder = Chebyshev._functions()
