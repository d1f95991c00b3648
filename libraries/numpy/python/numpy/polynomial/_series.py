"""What the kinds of series share. Their algebra goes by way of the powers of x."""

from __future__ import annotations

import numpy as np
from numpy._arguments import warn
from numpy._poly1d import fit_columns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike


class Series:
    __array_ufunc__ = None
    __hash__: Any = None
    _letter = ""

    def __init__(self, coef: ArrayLike, domain: Any = None, window: Any = None, symbol: str = "x") -> None:
        self.coef, self.symbol = np.atleast_1d(coef) + 0.0, symbol
        self.domain, self.window = (np.array([-1, 1] if span is None else span, float) for span in (domain, window))

    @staticmethod
    def _recurrence(n: int, /) -> Any:
        """The a and b for which P(n + 1) is a x P(n) - b P(n - 1)."""
        raise NotImplementedError

    @classmethod
    def _basis(cls, x: ArrayLike, degree: int) -> Any:
        terms = [x * 0 + 1.0]
        for n in range(degree):
            a, b = cls._recurrence(n)
            terms.append(terms[n] * x * a - terms[n - 1] * b if b else terms[n] * x * a)
        return terms

    @classmethod
    def _values(cls, x: ArrayLike, c: Any) -> Any:
        terms = cls._basis(x if isinstance(x, np.poly1d) else np.asarray(x), len(c) - 1)
        return sum(term * coefficient for term, coefficient in zip(terms, c, strict=True))

    @classmethod
    def _vander(cls, x: ArrayLike, deg: int) -> Any:
        return np.stack(cls._basis(np.atleast_1d(x), deg), -1)

    @classmethod
    def _fit(cls, x: ArrayLike, y: ArrayLike, deg: int, rcond: Any = None, full: bool = False, w: Any = None) -> Any:
        rcond = len(x) * np.finfo(float).eps if rcond is None else rcond
        coefficients, others, _ = fit_columns(cls._vander(x, deg), y, w, rcond)
        if others[1] <= deg and not full:
            warn("The fit may be poorly conditioned", np.exceptions.RankWarning)
        return (coefficients, [*others, rcond]) if full else coefficients

    @classmethod
    def _functions(cls) -> Any:
        return cls._values, cls._vander, cls._fit, lambda c: cls(c).roots(), lambda c, m=1: cls(c).deriv(m).coef

    @classmethod
    def _from_powers(cls, powers: Any, *settings: Any) -> Series:
        rest, degree = np.poly1d(powers).coeffs + 0.0, len(np.poly1d(powers))
        coef = np.zeros_like(rest)
        for n, term in reversed(list(enumerate(cls._basis(np.poly1d([1, 0]), degree)))):
            coef[n] = rest[0] / term[n]
            rest = (rest - term.coeffs * coef[n])[1:]
        return cls(coef, *settings)

    def _like(self, powers: Any) -> Series:
        return self._from_powers(powers, self.domain, self.window, self.symbol)

    def _powers(self, other: Any = None) -> Any:
        if isinstance(other, Series) and not (np.array_equal(self.domain, other.domain) and type(self) is type(other)):
            raise TypeError("Domains differ" if type(self) is type(other) else "Polynomial types differ")
        return self._values(
            np.poly1d([1, 0]), self.coef if other is None else np.atleast_1d(getattr(other, "coef", other))
        )

    @classmethod
    def fit(
        cls,
        x: ArrayLike,
        y: ArrayLike,
        deg: int,
        domain: Any = None,
        rcond: Any = None,
        full: bool = False,
        w: Any = None,
        window: Any = None,
        symbol: str = "x",
    ) -> Any:
        series = cls(0, (np.min(x), np.max(x)) if domain is None else domain if len(domain) else None, window, symbol)
        offset, scale = series.mapparms()
        series.coef, details = cls._fit(offset + scale * np.asarray(x), y, deg, rcond, True, w)
        return (series, details) if full else series

    @classmethod
    def fromroots(cls, roots: Any) -> Series:
        return cls._from_powers(np.poly(roots))

    @classmethod
    def basis(cls, deg: int) -> Series:
        return cls([0] * deg + [1])

    def mapparms(self) -> tuple[Any, Any]:
        (a, b), (c, d) = self.domain, self.window
        return (b * c - a * d) / (b - a), (d - c) / (b - a)

    def convert(self, domain: Any = None, kind: type[Series] | None = None, window: Any = None) -> Series:
        offset, scale = (kind or type(self))(0, domain, window).mapparms()
        powers = self(np.poly1d([1 / scale, -offset / scale]))
        return (kind or type(self))._from_powers(powers, domain, window, self.symbol)

    def degree(self) -> int:
        return len(self) - 1

    def linspace(self, n: int = 100, domain: Any = None) -> tuple[AnyArray, AnyArray]:
        start, stop = self.domain if domain is None else domain
        x = np.linspace(start, stop, n)
        return x, self(x)

    def trim(self, tol: int = 0) -> Series:
        kept = np.flatnonzero(abs(self.coef) > tol)
        return type(self)(self.coef[: kept[-1] + 1] if kept.size else 0, self.domain, self.window, self.symbol)

    def roots(self) -> AnyArray:
        offset, scale = self.mapparms()
        return (np.sort(self._powers().roots) - offset) / scale

    def deriv(self, m: ArrayLike = 1) -> Series:
        return self._like(self._powers().deriv(m) * self.mapparms()[1] ** m)

    def integ(self, m: ArrayLike = 1, k: Any = (), lbnd: Any = None) -> Series:
        (offset, scale), powers = self.mapparms(), self._powers()
        for constant in [*np.ravel(k), *[0] * m][:m]:
            powers = powers.integ() / scale
            powers += constant - powers(0 if lbnd is None else offset + scale * lbnd)
        return self._like(powers)

    def __call__(self, x: ArrayLike) -> Any:
        if isinstance(x, Series):
            return x._like(self(x._powers()))
        offset, scale = self.mapparms()
        return self._values((x if isinstance(x, np.poly1d) else np.asarray(x)) * scale + offset, self.coef)

    def __len__(self) -> int:
        return len(self.coef)

    def __iter__(self) -> Any:
        return iter(self.coef)

    def __eq__(self, other: Any) -> Any:
        return type(self) is type(other) and all(
            np.array_equal(value, vars(other)[name]) for name, value in vars(self).items()
        )

    def __neg__(self) -> Any:
        return self * -1

    def __add__(self, other: Any) -> Any:
        return self._like(self._powers() + self._powers(other))

    def __sub__(self, other: Any) -> Any:
        return self._like(self._powers() - self._powers(other))

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, other: Any) -> Any:
        return self._like(self._powers() * self._powers(other))

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, number: Any) -> Any:
        return self._like(self._powers() / number) if np.isscalar(number) else NotImplemented

    def __divmod__(self, other: Any) -> Any:
        return tuple(map(self._like, self._powers() / self._powers(other)))

    def __floordiv__(self, other: Any) -> Any:
        return divmod(self, other)[0]

    def __mod__(self, other: Any) -> Any:
        return divmod(self, other)[1]

    def __pow__(self, power: Any) -> Any:
        return self._like(self._powers() ** power)

    def __repr__(self) -> str:
        coef, domain, window = (repr(a)[6:-1] for a in (self.coef, self.domain, self.window))
        return f"{type(self).__name__}({coef}, domain={domain}, window={window}, symbol={self.symbol!r})"

    def _term(self, n: Any, argument: Any) -> Any:
        return f"·{self._letter}{str(n).translate(str.maketrans('0123456789', '₀₁₂₃₄₅₆₇₈₉'))}({argument})"

    def __str__(self) -> str:
        (offset, scale), argument = self.mapparms(), self.symbol
        if offset or scale != 1:
            argument = (
                f"{number_text(offset) + ' + ' if offset else ''}{number_text(scale) if scale != 1 else ''}{argument}"
            )
            argument = argument if self._letter else f"({argument})"
        text = number_text(self.coef[0])
        for n, coefficient in enumerate(self.coef[1:], 1):
            is_negative = np.isrealobj(coefficient) and coefficient < 0
            term = number_text(-coefficient if is_negative else coefficient, True) + self._term(n, argument)
            width = len(text.rpartition("\n")[2]) + len(term) + (5 if n < self.degree() else 3)
            text += (
                (" -" if is_negative else " +") + ("\n" if width >= np.get_printoptions()["linewidth"] else " ") + term
            )
        return text


def number_text(x: ArrayLike, bracket: bool = False) -> str:
    precision = np.get_printoptions()["precision"]
    if np.iscomplexobj(x):
        return str(x)
    if x and not 10.0 ** min(0, -(precision - 1) // 2) <= abs(x) < 1e8:
        text = np.format_float_scientific(x, precision, trim="0")
        return f"({text})" if bracket else text
    return np.format_float_positional(x, precision, trim="0")
