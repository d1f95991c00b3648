"""Polynomials whose coefficients run from the highest power down."""

from __future__ import annotations

import numpy as np
from numpy._arguments import warn
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, DTypeLike


def fit_columns(design: Any, y: ArrayLike, w: Any, rcond: Any) -> Any:
    """Least squares, with each column scaled to length one. Gives what `lstsq` gives, and the weighted design."""
    y = np.asarray(y) + 0.0
    if not len(design):
        raise TypeError("expected non-empty vector for x")
    if len(design) != len(y):
        raise TypeError("expected x and y to have same length")
    if w is not None:
        design, y = (design.T * w).T, (y.T * w).T
    scale = np.linalg.norm(design, axis=0)
    scale[scale == 0] = 1
    coefficients, *others = np.linalg.lstsq(design / scale, y, rcond)
    return (coefficients.T / scale).T, others, design


@dispatched("x", "y", "w")
def polyfit(
    x: ArrayLike, y: ArrayLike, deg: int, rcond: Any = None, full: bool = False, w: Any = None, cov: ArrayLike = False
) -> Any:
    if np.ndim(x) != 1:
        raise TypeError("expected 1D vector for x")
    if deg < 0:
        raise ValueError("expected deg >= 0")
    terms, rcond = int(deg) + 1, len(x) * np.finfo(float).eps if rcond is None else rcond
    coefficients, (residuals, rank, singular), design = fit_columns(np.vander(np.asarray(x) + 0.0, terms), y, w, rcond)
    if full:
        return coefficients, residuals, rank, singular, rcond
    if rank < terms:
        warn("Polyfit may be poorly conditioned", np.exceptions.RankWarning)
    if not cov:
        return coefficients
    if cov != "unscaled" and len(x) <= terms:
        raise ValueError("the number of data points must exceed order to scale the covariance matrix")
    scale = np.linalg.norm(design, axis=0)
    spread = np.linalg.inv((design / scale).T @ (design / scale)) / np.outer(scale, scale)
    return coefficients, (spread if np.ndim(y) == 1 else spread[..., None]) * (
        1 if cov == "unscaled" else residuals / (len(x) - terms)
    )


@dispatched("p", "x")
def polyval(p: ArrayLike, x: ArrayLike) -> AnyArray:
    x = x if isinstance(x, poly1d) else np.asarray(x)
    total = poly1d([0]) if isinstance(x, poly1d) else np.zeros_like(x)
    for coefficient in np.asarray(p):
        total = total * x + coefficient
    return total


def like(coefficients: Any, *given: Any) -> Any:
    return poly1d(coefficients) if any(isinstance(one, poly1d) for one in given) else coefficients


def aligned(a: ArrayLike, b: ArrayLike) -> Any:
    a, b = np.atleast_1d(a, b)
    return [np.pad(one, (max(len(a), len(b)) - len(one), 0)) for one in (a, b)]


@dispatched("a1", "a2")
def polyadd(a1: ArrayLike, a2: ArrayLike) -> AnyArray:
    return like(np.add(*aligned(a1, a2)), a1, a2)


@dispatched("a1", "a2")
def polysub(a1: ArrayLike, a2: ArrayLike) -> AnyArray:
    return like(np.subtract(*aligned(a1, a2)), a1, a2)


@dispatched("a1", "a2")
def polymul(a1: ArrayLike, a2: ArrayLike) -> AnyArray:
    return like(np.convolve(poly1d(a1), poly1d(a2)), a1, a2)


@dispatched("u", "v")
def polydiv(u: ArrayLike, v: ArrayLike) -> tuple[AnyArray, AnyArray]:
    rest, divisor = (one + 0.0 for one in np.atleast_1d(u, v))
    rest = rest.astype(np.result_type(rest, divisor))
    quotient = np.zeros(max(len(rest) - len(divisor) + 1, 1), rest.dtype)
    for k in range(len(rest) - len(divisor) + 1):
        quotient[k] = rest[k] * (1 / divisor[0])
        rest[k : k + len(divisor)] -= quotient[k] * divisor
    while len(rest) > 1 and abs(rest[0]) <= 1e-8:
        rest = rest[1:]
    return like(quotient, u, v), like(rest, u, v)


@dispatched("p")
def polyder(p: ArrayLike, m: ArrayLike = 1) -> AnyArray:
    c = np.asarray(p)
    for _ in range(m):
        c = c[:-1] * np.arange(len(c) - 1, 0, -1)
    return like(c, p)


@dispatched("p", "k")
def polyint(p: ArrayLike, m: ArrayLike = 1, k: Any = None) -> AnyArray:
    c = np.asarray(p)
    for constant in np.broadcast_to(0 if k is None else k, m):
        c = np.append(c / np.arange(len(c), 0, -1), constant)
    return like(c, p)


@dispatched("seq_of_zeros")
def poly(seq_of_zeros: Any) -> AnyArray:
    zeros = np.linalg.eigvals(seq_of_zeros) if np.ndim(seq_of_zeros) == 2 else np.atleast_1d(seq_of_zeros)
    c = np.ones(1)
    for zero in zeros + 0.0:
        c = np.convolve(c, [1, -zero])
    return c.real.copy() if np.array_equal(np.sort(zeros), np.sort(zeros.conj())) else c


@dispatched("p")
def roots(p: ArrayLike) -> AnyArray:
    whole = np.trim_zeros(np.atleast_1d(p) + 0.0, "f")
    c, found = np.trim_zeros(whole), np.zeros(0)
    if len(c) > 1:
        companion = np.eye(len(c) - 1, k=-1, dtype=c.dtype)
        companion[0] = -c[1:] / c[0]
        found = np.linalg.eigvals(companion)
    return np.append(found, np.zeros(len(whole) - len(c), found.dtype))


class poly1d:
    __module__ = "numpy"
    __array_priority__ = 0
    __hash__: Any = None

    def __init__(self, c_or_r: Any, r: bool = False, variable: Any = None) -> None:
        given = poly(c_or_r) if r else np.atleast_1d(c_or_r)
        if given.ndim > 1:
            raise ValueError("Polynomial must be 1d only.")
        self.coeffs = np.trim_zeros(given, "f") if given.any() else np.zeros(1, given.dtype)
        self.variable = variable or getattr(c_or_r, "variable", "x")

    c = coef = coefficients = property(lambda self: self.coeffs)
    order = o = property(len)
    roots = r = property(roots)
    deriv, integ = polyder, polyint
    __call__ = polyval
    __add__ = __radd__ = polyadd
    __sub__ = polysub
    __mul__ = __rmul__ = polymul

    def __array__(self, dtype: DTypeLike = None, copy: Any = None) -> Any:
        return np.asarray(self.coeffs, dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.coeffs) - 1

    def __iter__(self) -> Any:
        return iter(self.coeffs)

    def __getitem__(self, power: Any) -> Any:
        return self.coeffs[-1 - power] if 0 <= power <= len(self) else self.coeffs.dtype.type(0)

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, poly1d) and np.array_equal(self, other)

    def __neg__(self) -> Any:
        return poly1d(-self.coeffs)

    def __rsub__(self, other: Any) -> Any:
        return polysub(other, self)

    def __truediv__(self, other: Any) -> Any:
        return poly1d(self.coeffs / other) if np.isscalar(other) else polydiv(self, other)

    def __pow__(self, power: Any) -> Any:
        if power < 0 or int(power) != power:
            raise ValueError("Power to non-negative integers only.")
        result: Any = poly1d([1])
        for _ in range(int(power)):
            result *= self
        return result

    def __repr__(self) -> str:
        return f"poly1d({repr(self.coeffs)[6:-1]})"

    def __str__(self) -> str:
        """Two lines, with the powers in the upper one, and more if those grow long."""
        done, above, line = "", "", ""
        for power in range(len(self), -1, -1):
            if not self[power]:
                continue
            number = f"({self[power]:.4g})" if self.coeffs.dtype.kind == "c" else f"{self[power]:.4g}"
            term = f" {'-' if number[0] == '-' else '+'} {number.lstrip('-')}" if line or done else number
            term += f" {self.variable}" * (power > 0)
            if power > 1 and len(line) + len(term) > 70:
                done, above, line = f"{done}{above}\n{line}\n ", "", ""
            line += term
            if power > 1:
                above, line = above.ljust(len(line)) + str(power), line + " " * (len(str(power)) - 1)
        return f"{done}{above or ' '}\n{line or '0'}"
