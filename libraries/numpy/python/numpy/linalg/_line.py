"""Least squares with two unknowns. People print a line's slope in full, so this rounds where NumPy is seen to."""

from __future__ import annotations

from math import copysign, fma, hypot, sqrt

import numpy as np
from numpy.linalg._singular import two_by_two

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike


MOST_ROWS = 500


def dot(x: ArrayLike, y: ArrayLike) -> Any:
    whole, lanes = len(x) // 4 * 4, [0.0] * 4
    for n in range(whole):
        lanes[n % 4] += x[n] * y[n]
    total = (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
    if len(x) - whole < 2:
        return fma(x[-1], y[-1], total) if len(x) > whole else total
    rest = fma(x[whole], y[whole], x[whole + 1] * y[whole + 1])
    return total + (fma(x[-1], y[-1], rest) if len(x) - whole == 3 else rest)


def reflect(first: Any, others: Any) -> Any:
    """Gives the length that `first` is reflected to, and what becomes of the others."""
    small, large = sorted((abs(first[0]), hypot(*first[1:])))
    length = -copysign(large * sqrt(1 + (small / large) ** 2), first[0])
    v, fused = [1.0, *(x * (1 / (first[0] - length)) for x in first[1:])], len(first) // 16 * 16
    shares = [(first[0] - length) / length * dot(other, v) for other in others]
    return length, *(
        [fma(share, v[n], x) if n < fused else share * v[n] + x for n, x in enumerate(other)]
        for share, other in zip(shares, others, strict=True)
    )


def solve(a: ArrayLike, b: ArrayLike, share: Any) -> Any:
    """What `lstsq` gives, or `None` if the case is not a plain one."""
    if not (2 < len(a) <= MOST_ROWS and a[1:, 0].any() and 1e-100 < abs(a).max() < 1e100 and abs(b).max() < 1e100):
        return None
    f, second, target = reflect(a[:, 0].tolist(), [a[:, 1].tolist(), b[:, 0].tolist()])
    if not any(second[2:]) or abs(second[0]) < 1e-14 * abs(f):
        return None
    h, rest = reflect(second[1:], [target[1:]])
    size = max(map(abs, (f, second[0], h)))
    scale = 1 / size
    greater, lesser, (left_cos, left_sin), (cos, sin) = two_by_two(f * scale, second[0] * scale, h * scale)
    if abs(lesser) <= share * abs(greater):
        return None
    x = fma(left_cos, target[0], left_sin * rest[0]) * (1 / greater)
    y = fma(left_cos, rest[0], -left_sin * target[0]) * (1 / lesser)
    solution = np.array([[fma(cos, x, -sin * y)], [fma(sin, x, cos * y)]]) * scale
    return solution, np.square(rest[1:]).cumsum()[-1:], 2, np.abs([greater, lesser]) * size
