"""The distributions that both kinds of generator have. The order of the draws is part of the result."""

from __future__ import annotations

import numpy as np
from numpy._arguments import product, shape_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, DTypeLike, Shape


RULES = {"< 0": lambda x: x < 0, "<= 0": lambda x: x <= 0, "<= 1": lambda x: x <= 1}


def checked(name: str, value: Any, fault: Any) -> Any:
    value = value if type(value) in (int, float) else np.asarray(value)
    is_wrong = RULES[fault](value)
    if is_wrong is not False and np.any(is_wrong):
        raise ValueError(f"{name} {fault}")
    return value


def chance(p: ArrayLike) -> Any:
    if not (0 <= p <= 1 if isinstance(p, float) else np.all((np.asarray(p) >= 0) & (np.asarray(p) <= 1))):
        raise ValueError("p < 0, p > 1 or p is NaN")
    return p


def shape_for(size: Shape, parameters: Any) -> Any:
    if size is not None:
        return shape_of(size)
    shapes = [np.shape(one) for one in parameters if type(one) not in (int, float)]
    return np.broadcast_shapes(*shapes) if shapes else ()


def given(values: ArrayLike, size: Shape) -> Any:
    """One value is a Python number."""
    return values.item() if size is None and not values.ndim else np.asarray(values)


class Distributions:
    _bit_generator: Any
    _is_legacy = False

    def _draw(self, name: str, size: Shape, *parameters: Any, beside: Any = ()) -> Any:
        """`beside` are the parameters that only shape the result."""
        return self._bit_generator._stream.draw(
            self._is_legacy, name, parameters, shape_for(size, (*parameters, *beside))
        )

    def _counts(self, name: str, size: Shape, *parameters: Any) -> Any:
        return given(np.asarray(self._draw(name, size, *parameters), int), size)

    def _scaled(self, name: str, size: Shape, loc: ArrayLike, scale: ArrayLike, *parameters: Any) -> Any:
        draws = self._draw(name, size, *parameters, beside=(loc, checked("scale", scale, "< 0")))
        return given(draws * scale + loc, size)

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Shape = None) -> AnyArray:
        span = np.subtract(high, low)
        if not self._is_legacy:
            checked("high - low", span, "< 0")
        return given(self._draw("uniform", size, beside=(span,)) * span + low, size)

    def normal(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Shape = None) -> AnyArray:
        return self._scaled("normal", size, loc, scale)

    def standard_normal(self, size: Shape = None, dtype: DTypeLike = float) -> AnyArray:
        return given(
            self._draw("normal32" if np.dtype(dtype).itemsize == 4 else "normal", size).astype(dtype, copy=False), size
        )

    def lognormal(self, mean: ArrayLike = 0.0, sigma: Any = 1.0, size: Shape = None) -> AnyArray:
        return given(np.exp(self.normal(mean, checked("sigma", sigma, "< 0"), size)), size)

    def exponential(self, scale: ArrayLike = 1.0, size: Shape = None) -> AnyArray:
        return self._scaled("exponential", size, 0, scale)

    def standard_exponential(self, size: Shape = None) -> AnyArray:
        return self.exponential(size=size)

    def gamma(self, shape: Shape, scale: ArrayLike = 1.0, size: Shape = None) -> AnyArray:
        return self._scaled("gamma", size, 0, scale, checked("shape", shape, "< 0"))

    def standard_gamma(self, shape: Shape, size: Shape = None) -> AnyArray:
        return self.gamma(shape, size=size)

    def chisquare(self, df: Any, size: Shape = None) -> AnyArray:
        return self.gamma(checked("df", df, "<= 0") / 2, 2, size)

    def beta(self, a: ArrayLike, b: ArrayLike, size: Shape = None) -> AnyArray:
        return given(self._draw("beta", size, checked("a", a, "<= 0"), checked("b", b, "<= 0")), size)

    def standard_t(self, df: Any, size: Shape = None) -> AnyArray:
        return given(self._draw("t", size, checked("df", df, "<= 0")), size)

    def f(self, dfnum: Any, dfden: Any, size: Shape = None) -> AnyArray:
        return given(self._draw("f", size, checked("dfnum", dfnum, "<= 0"), checked("dfden", dfden, "<= 0")), size)

    def standard_cauchy(self, size: Shape = None) -> AnyArray:
        return given(self._draw("cauchy", size), size)

    def pareto(self, a: ArrayLike, size: Shape = None) -> AnyArray:
        power = self._draw("exponential", size, checked("a", a, "<= 0")) / a
        return given(np.exp(power) - 1 if self._is_legacy else np.expm1(power), size)

    def weibull(self, a: ArrayLike, size: Shape = None) -> AnyArray:
        return given(self._draw("exponential", size, checked("a", a, "< 0")) ** np.divide(1, a), size)

    def power(self, a: ArrayLike, size: Shape = None) -> AnyArray:
        return given((-np.expm1(-self._draw("exponential", size, checked("a", a, "<= 0")))) ** np.divide(1, a), size)

    def rayleigh(self, scale: ArrayLike = 1.0, size: Shape = None) -> AnyArray:
        return given(np.sqrt(2 * self._draw("exponential", size, checked("scale", scale, "< 0"))) * scale, size)

    def _inverted(self, inverse: Any, loc: ArrayLike, scale: ArrayLike, size: Shape) -> Any:
        return given(inverse(self._draw("uniform", size, loc, checked("scale", scale, "< 0"))) * scale + loc, size)

    def laplace(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Shape = None) -> AnyArray:
        return self._inverted(lambda u: np.where(u < 0.5, np.log(u + u), -np.log(2 - u - u)), loc, scale, size)

    def logistic(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Shape = None) -> AnyArray:
        return self._inverted(lambda u: np.log(u / (1 - u)), loc, scale, size)

    def gumbel(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Shape = None) -> AnyArray:
        return self._inverted(lambda u: -np.log(-np.log(1 - u)), loc, scale, size)

    def triangular(self, left: Any, mode: str, right: Any, size: Shape = None) -> AnyArray:
        rise, fall, base = np.subtract(mode, left), np.subtract(right, mode), np.subtract(right, left)
        for is_wrong, message in ((rise < 0, "left > mode"), (fall < 0, "mode > right"), (base == 0, "left == right")):
            if np.any(is_wrong):
                raise ValueError(message)
        u = self._draw("uniform", size, rise, fall)
        return given(
            np.where(u <= rise / base, left + np.sqrt(u * (rise * base)), right - np.sqrt((1 - u) * (fall * base))),
            size,
        )

    def poisson(self, lam: Any = 1.0, size: Shape = None) -> AnyArray:
        least, most = (lam, lam) if isinstance(lam, (int, float)) else (np.min(lam, initial=0), np.max(lam, initial=0))
        if not least >= 0:
            raise ValueError("lam < 0 or lam is NaN")
        if most > 9.2e18:
            raise ValueError("lam value too large")
        return self._counts("poisson", size, lam)

    def binomial(self, n: Any, p: ArrayLike, size: Shape = None) -> AnyArray:
        return self._counts("binomial", size, np.trunc(checked("n", n, "< 0")), chance(p))

    def negative_binomial(self, n: Any, p: ArrayLike, size: Shape = None) -> AnyArray:
        return self._counts("negative_binomial", size, checked("n", n, "<= 0"), chance(checked("p", p, "<= 0")))

    def geometric(self, p: ArrayLike, size: Shape = None) -> AnyArray:
        return self._counts("geometric", size, chance(checked("p", p, "<= 0")))

    def zipf(self, a: ArrayLike, size: Shape = None) -> AnyArray:
        return self._counts("zipf", size, checked("a", a, "<= 1"))

    def _one_by_one(self, name: str, size: Shape, dtype: DTypeLike, *parameters: Any) -> Any:
        from numpy.random import _rare

        shape = shape_for(size, parameters)
        columns = (np.broadcast_to(one, shape).ravel().tolist() for one in parameters)
        draws = [getattr(_rare, name)(self, *row) for row in zip(*columns, strict=True)]
        return given(np.array(draws, dtype).reshape(shape), size)

    def hypergeometric(self, ngood: Any, nbad: Any, nsample: Any, size: Shape = None) -> AnyArray:
        if np.any(np.add(ngood, nbad) < nsample):
            raise ValueError("ngood + nbad < nsample")
        counts = checked("ngood", ngood, "< 0"), checked("nbad", nbad, "< 0"), checked("nsample", nsample, "< 0")
        return self._one_by_one("hypergeometric", size, int, *counts)

    def vonmises(self, mu: Any, kappa: Any, size: Shape = None) -> AnyArray:
        return self._one_by_one("vonmises", size, float, mu, checked("kappa", kappa, "< 0"))

    def wald(self, mean: ArrayLike, scale: ArrayLike, size: Shape = None) -> AnyArray:
        return self._one_by_one("wald", size, float, checked("mean", mean, "<= 0"), checked("scale", scale, "<= 0"))

    def multinomial(self, n: Any, pvals: Any, size: Shape = None) -> AnyArray:
        if np.ndim(n) or np.ndim(pvals) != 1:
            raise np._arguments.unsupported("multinomial with several `n` or several rows of `pvals`")
        chances, shape = np.asarray(chance(pvals), float).tolist(), shape_for(size, ())
        if sum(chances[:-1]) > 1 + 1e-12:
            raise ValueError("sum(pvals[:-1]) > 1.0")
        counts = np.zeros((product(shape), len(chances)), int)
        for row in counts:
            left, mass = int(checked("n", n, "< 0")), 1.0
            for place, p in enumerate(chances[:-1]):
                row[place] = drawn = int(self._draw("binomial", None, left, min(p / mass, 1.0)).item())
                left, mass = left - drawn, mass - p
                if not left:
                    break
            row[-1] += left
        return counts.reshape(*shape, len(chances))

    def dirichlet(self, alpha: Any, size: Shape = None) -> AnyArray:
        draws = self._draw("gamma", (*shape_for(size, ()), len(alpha)), checked("alpha", alpha, "<= 0"))
        return draws * (1 / draws.cumsum(-1)[..., -1:])

    def multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: Shape = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        *,
        method: str = "svd",
    ) -> AnyArray:
        mean, cov = np.asarray(mean), np.asarray(cov, float)
        if cov.shape != (len(mean),) * 2:
            raise ValueError("mean and cov must have same length")
        draws = self._draw("normal", (*shape_for(size, ()), len(mean)))
        if method == "cholesky":
            return draws @ np.linalg.cholesky(cov).T + mean
        if method == "eigh":
            values, vectors = np.linalg.eigh(cov)
        else:
            u, values, vh = np.linalg.svd(cov)
            vectors = vh.T if self._is_legacy else u
        if check_valid != "ignore" and not np.allclose(vectors * abs(values) @ vectors.T, cov, tol, tol):
            if check_valid == "raise":
                raise ValueError("covariance is not symmetric positive-semidefinite.")
            np._arguments.warn("covariance is not symmetric positive-semidefinite.")
        return draws @ (vectors * np.sqrt(abs(values))).T + mean
