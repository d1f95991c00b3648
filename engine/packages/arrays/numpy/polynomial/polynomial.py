"""Series in the powers of x."""

import numpy as np
from numpy.polynomial._series import Series

__getattr__ = np._names.absent_from(__name__)


class Polynomial(Series):
    @staticmethod
    def _recurrence(n):
        return 1, 0

    def _term(self, n, argument):
        return f"·{argument}{str(n).translate(str.maketrans('0123456789', '⁰¹²³⁴⁵⁶⁷⁸⁹')) if n > 1 else ''}"

    @classmethod
    def _values(cls, x, c):
        return np.polyval(np.asarray(c)[::-1] + 0.0, x)


polyval, polyvander, polyfit, polyroots, polyder = Polynomial._functions()


def polyfromroots(roots):
    return Polynomial.fromroots(roots).coef


def polyadd(c1, c2):
    return (Polynomial(c1) + c2).coef


def polysub(c1, c2):
    return (Polynomial(c1) - c2).coef


def polymul(c1, c2):
    return (Polynomial(c1) * c2).coef


def polydiv(c1, c2):
    return tuple(part.coef for part in divmod(Polynomial(c1), c2))


def polypow(c, pow):
    return (Polynomial(c) ** pow).coef


def polyint(c, m=1, k=(), lbnd=0):
    return Polynomial(c).integ(m, k, lbnd).coef
