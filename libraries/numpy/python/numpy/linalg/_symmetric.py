"""Eigenvalues of a symmetric matrix, by implicit shifts on its tridiagonal form."""

from __future__ import annotations

from math import copysign, hypot, sqrt

import numpy as np
from numpy.linalg._reflections import EPSILON, MOST_SWEEPS, TINY, hessenberg, rotate, rotation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike


def eigh(a: ArrayLike) -> Any:
    n, basis = len(a), np.eye(len(a), dtype=a.dtype)
    a = np.tril(a) + np.tril(a, -1).T.conj()
    hessenberg(a, basis, 0, n - 1)
    d, e, vectors, start = a.diagonal().real.tolist(), a.diagonal(-1).real.tolist(), list(basis.T), 0
    for end in range(n):
        if end == n - 1 or abs(e[end]) <= sqrt(abs(d[end])) * sqrt(abs(d[end + 1])) * EPSILON:
            # The end with the smaller value settles first.
            settle(d, e, vectors, range(start, end + 1)[:: -1 if abs(d[end]) < abs(d[start]) else 1])
            start = end + 1
    order = sorted(range(n), key=d.__getitem__)
    return np.array(d)[order], np.array(vectors).reshape(n, n)[order].T


def settle(d: Any, e: Any, vectors: Any, places: Any) -> Any:
    def is_split(i: Any, j: Any) -> Any:
        return e[min(i, j)] ** 2 <= EPSILON**2 * abs(d[i]) * abs(d[j]) + TINY

    for _ in range(MOST_SWEEPS):
        if not places:
            return
        size = next((n for n in range(1, len(places)) if is_split(places[n - 1], places[n])), len(places))
        if size > 2:
            sweep(d, e, vectors, places[:size])
            continue
        if size == 2:
            i = min(places[:2])
            d[i], d[i + 1], cosine, sine = two_by_two(d[i], e[i], d[i + 1])
            rotate(vectors, i, i + 1, cosine, sine)
        places = places[size:]
    raise np.linalg.LinAlgError("Eigenvalues did not converge")


def sweep(d: Any, e: Any, vectors: Any, places: Any) -> None:
    first, link = places[0], min(places[:2])
    g = (d[places[1]] - d[first]) / (2 * e[link])
    g = d[places[-1]] - d[first] + e[link] / (g + copysign(hypot(g, 1), g))
    sine, cosine, moved, previous = 1.0, 1.0, 0.0, None
    for i, j in zip(places[-2::-1], places[:0:-1], strict=True):
        b = cosine * e[min(i, j)]
        cosine, sine, r = rotation(g, sine * e[min(i, j)])
        if previous is not None:
            e[previous] = r
        g, previous = d[j] - moved, min(i, j)
        r = (d[i] - g) * sine + 2 * cosine * b
        moved = sine * r
        d[j], g = g + moved, cosine * r - b
        rotate(vectors, i, j, cosine, -sine)
    d[first], e[link] = d[first] - moved, g


def two_by_two(a: ArrayLike, b: ArrayLike, c: Any) -> Any:
    """The eigenvalue of greater size, the other, and the former's vector."""
    total, gap, spread = a + c, a - c, hypot(a - c, 2 * b)
    greater = (total - spread if total < 0 else total + spread) / 2
    lesser = max(c, a, key=abs) / greater * min(a, c, key=abs) - b / greater * b if total else -greater
    lean = gap + spread if gap >= 0 else gap - spread
    x, y = (-2 * b / lean, 1.0) if abs(lean) > abs(2 * b) else (1.0, -lean / (2 * b))
    scale = 1 / sqrt(x * x + y * y)
    x, y = (-y, x) if (total < 0) == (gap < 0) else (x, y)
    return greater, lesser, x * scale, y * scale
