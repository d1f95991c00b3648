"""Windows for spectral analysis."""

from __future__ import annotations

import numpy as np
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike


def window(length: Any, profile: Any) -> np.ndarray:
    """`profile` takes positions from `1 - length` to `length - 1`, and the latter."""
    return profile(np.arange(1.0 - length, length, 2), length - 1) if length > 1 else np.ones(max(length, 0))


def hanning(M: Any) -> np.ndarray:
    return window(M, lambda n, end: 0.5 + 0.5 * np.cos(np.pi * n / end))


def hamming(M: Any) -> np.ndarray:
    return window(M, lambda n, end: 0.54 + 0.46 * np.cos(np.pi * n / end))


def blackman(M: Any) -> np.ndarray:
    return window(M, lambda n, end: 0.42 + 0.5 * np.cos(np.pi * n / end) + 0.08 * np.cos(2 * np.pi * n / end))


def bartlett(M: Any) -> np.ndarray:
    return window(M, lambda n, end: 1 - abs(n) / end)


def kaiser(M: Any, beta: Any) -> np.ndarray:
    return window(M, lambda n, end: i0(beta * np.sqrt(1 - (n / end) ** 2)) / i0(beta))


@dispatched("x")
def i0(x: ArrayLike) -> AnyArray:
    quarter_square = np.asarray(x, float) ** 2 / 4
    total = term = np.ones_like(quarter_square)
    for k in range(1, 1000):
        term = term * (quarter_square / (k * k))
        total = total + term
        if not np.any(term > total * 1e-17):
            break
    return total
