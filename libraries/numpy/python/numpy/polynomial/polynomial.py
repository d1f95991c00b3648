"""Series in the powers of x."""

from __future__ import annotations

import numpy as np
from numpy.polynomial._series import Series

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike


__getattr__ = np._names.absent_from(__name__)


class Polynomial(Series):
    @staticmethod
    def _recurrence(_n: int, /) -> Any:
        return 1, 0

    def _term(self, n: Any, argument: Any) -> Any:
        return f"·{argument}{str(n).translate(str.maketrans('0123456789', '⁰¹²³⁴⁵⁶⁷⁸⁹')) if n > 1 else ''}"

    @classmethod
    def _values(cls, x: ArrayLike, c: Any) -> Any:
        return np.polyval(np.asarray(c)[::-1] + 0.0, x)


polyval, polyvander, polyfit, polyroots, polyder = Polynomial._functions()


def polyfromroots(roots: Any) -> AnyArray:
    return Polynomial.fromroots(roots).coef


def polyadd(c1: ArrayLike, c2: ArrayLike) -> AnyArray:
    return (Polynomial(c1) + c2).coef


def polysub(c1: ArrayLike, c2: ArrayLike) -> AnyArray:
    return (Polynomial(c1) - c2).coef


def polymul(c1: ArrayLike, c2: ArrayLike) -> AnyArray:
    return (Polynomial(c1) * c2).coef


def polydiv(c1: ArrayLike, c2: ArrayLike) -> tuple[AnyArray, ...]:
    return tuple(part.coef for part in divmod(Polynomial(c1), c2))


def polypow(c: Any, pow: Any) -> AnyArray:
    return (Polynomial(c) ** pow).coef


def polyint(c: Any, m: ArrayLike = 1, k: Any = (), lbnd: Any = 0) -> AnyArray:
    return Polynomial(c).integ(m, k, lbnd).coef
