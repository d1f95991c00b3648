"""Distributions that are too rare to be native. Each function makes one draw."""

from __future__ import annotations

from math import acos, copysign, cos, floor, fmod, lgamma, log, pi, sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike


def uniform(source: Any) -> Any:
    return source._draw("uniform", ()).item()


def wald(source: Any, mean: ArrayLike, scale: ArrayLike) -> Any:
    """Michael, Schucany and Haas's method."""
    y = mean * source.standard_normal() ** 2
    x = mean + mean / (2 * scale) * (y - sqrt(4 * scale * y + y * y))
    return x if uniform(source) <= mean / (mean + x) else mean * mean / x


def vonmises(source: Any, mu: Any, kappa: Any) -> Any:
    """Best and Fisher's method."""
    if not kappa >= 1e-8:
        return pi * (2 * uniform(source) - 1) if kappa == kappa else kappa
    r = 1 + sqrt(1 + 4 * kappa * kappa)
    rho = (r - sqrt(2 * r)) / (2 * kappa)
    s = 1 / kappa + kappa if kappa < 1e-5 else (1 + rho * rho) / (2 * rho)
    while True:
        z = cos(pi * uniform(source))
        w = (1 + s * z) / (s + z)
        y, v = kappa * (s - w), uniform(source)
        if y * (2 - y) >= v or log(y / v) + 1 >= y:
            angle = mu + copysign(acos(w), uniform(source) - 0.5)
            return (fmod(abs(angle) + pi, 2 * pi) - pi) * copysign(1, angle)


def hypergeometric(source: Any, good: Any, bad: Any, sample: ArrayLike) -> Any:
    total = good + bad
    if sample > 10 if source._is_legacy else 10 <= sample <= total - 10:
        return by_ratio_of_uniforms(source, good, bad, sample)
    if source._is_legacy:
        left = min(good, bad)
        for urn in range(total, total - sample, -1):
            if left:
                left -= floor(uniform(source) + left / urn)
        return min(good, bad) - left if good <= bad else sample - bad + left
    # The smaller of the sample and the rest is drawn, ball by ball.
    left, count = good, min(sample, total - sample)
    for urn in range(total, total - count, -1):
        if left and (left == urn or source._bit_generator._stream.integers(True, urn - 1, 64, ()).item() < left):
            left -= 1
    return good - left if count == sample else left


def by_ratio_of_uniforms(source: Any, good: Any, bad: Any, sample: ArrayLike) -> Any:
    """Stadlober's method."""
    total, (fewer, more) = good + bad, sorted((good, bad))
    count, p = min(sample, total - sample), fewer / total
    spread = sqrt((total - count) * (sample if source._is_legacy else count) * p * (1 - p) / (total - 1) + 0.5)
    centre, width = count * p + 0.5, 1.7155277699214135 * spread + 0.8989161620588988
    bound = min(min(count, fewer) + 1, floor(centre + 16 * spread))

    def rarity(k: Any) -> Any:
        return sum(lgamma(n + 1) for n in (k, fewer - k, count - k, more - count + k))

    at_mode = rarity((count + 1) * (fewer + 1) // (total + 2))
    while True:
        u = uniform(source)
        x = centre + width * (uniform(source) - 0.5) / u
        if 0 <= x < bound and 2 * log(u) <= at_mode - rarity(floor(x)):
            drawn = count - floor(x) if good > bad else floor(x)
            return good - drawn if count < sample else drawn
