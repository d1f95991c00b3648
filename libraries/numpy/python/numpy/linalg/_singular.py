"""The singular value decomposition, by Golub and Kahan's method with Demmel and Kahan's refinements."""

from __future__ import annotations

from itertools import pairwise
from math import copysign, sqrt

import numpy as np
from numpy.linalg._reflections import (
    EPSILON,
    MOST_SWEEPS,
    TINY,
    Reflection,
    clear_column,
    product_of,
    qr,
    rotate,
    rotation,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike


TOLERANCE = EPSILON**0.875


def svd(a: ArrayLike, full: Any) -> Any:
    is_wide, n = a.shape[0] < a.shape[1], min(a.shape)
    tall = a.T.conj() if is_wide else a.copy()
    if len(tall) > n and len(tall) >= n * 11 // 6:
        q, r = qr(tall, full)
        u, s, vh = svd(r[:n].T.conj() if is_wide else r[:n], False)
        q[:, :n] = q[:, :n] @ (vh.T.conj() if is_wide else u)
        return (u, s, q.T.conj()) if is_wide else (q, s, vh)
    d, e, left, right = bidiagonal(tall, full)
    if is_wide:
        # The matrix itself has its second diagonal below the first.
        left, right = right, left
        for i in range(n - 1):
            cosine, sine, d[i] = rotation(d[i], e[i])
            e[i], d[i + 1] = sine * d[i + 1], cosine * d[i + 1]
            rotate(left, i, i + 1, cosine, sine)
    settle(d, e, left, right)
    for i in range(n):
        if d[i] < 0:
            (left if n == 1 else right)[i] *= -1
    order = sorted(range(n), key=lambda i: -abs(d[i]))
    u, v = (np.array([side[i] for i in order] + side[n:]) for side in (left, right))
    return u.T, np.abs(d)[order], v.conj()


def bidiagonal(a: ArrayLike, full: Any) -> Any:
    """The two diagonals, and the vectors of the bases on each side."""
    (m, n), lefts, rights = a.shape, [], []
    for j in range(n):
        lefts.append(clear_column(a, j, j))
        if j + 1 < n:
            rights.append(Reflection(a[j, j + 1 :].conj(), j + 1))
            rights[-1].columns(a[j:])
    bases = product_of(lefts, m, m if full else n, a.dtype), product_of(rights, n, n, a.dtype)
    return [one.length for one in lefts], [one.length for one in rights], list(bases[0].T), list(bases[1].T)


def lower_bounds(d: Any, e: Any, places: Any) -> Any:
    """Estimates of the least singular value of each leading block."""
    bounds = [abs(d[places[0]])]
    for i, j in pairwise(places):
        bounds.append(bounds[-1] and abs(d[j]) * (bounds[-1] / (bounds[-1] + abs(e[min(i, j)]))))
    return bounds


def settle(d: Any, e: Any, left: Any, right: Any) -> Any:
    n, high, old, step = len(d), len(d) - 1, (-1, -1), 1
    floor = max(TOLERANCE * min(lower_bounds(d, e, range(n))) / sqrt(n), 6 * n * n * TINY) if n else 0
    for _ in range(MOST_SWEEPS):
        if high < 1:
            return
        low = next((i for i in range(high, 0, -1) if abs(e[i - 1]) <= floor), 0)
        if low >= high - 1:
            if low < high:
                d[low], d[high], turn_left, turn_right = two_by_two(d[low], e[low], d[high])
                rotate(left, low, high, *turn_left)
                rotate(right, low, high, *turn_right)
            high = low - 1
            continue
        if low > old[1] or high < old[0]:
            step = 1 if abs(d[low]) >= abs(d[high]) else -1
        places, links = range(low, high + 1)[::step], range(low, high)[::step]
        bounds = lower_bounds(d, e, places)
        tests = [(links[-1], abs(d[places[-1]])), *zip(links, bounds, strict=False)]
        if (split := next((link for link, bound in tests if abs(e[link]) <= TOLERANCE * bound), None)) is not None:
            e[split] = 0.0
            continue
        old, shift = (low, high), abs(two_by_two(d[places[-2]], e[links[-1]], d[places[-1]])[1])
        is_graded = n * TOLERANCE * min(bounds) / max(map(abs, d[low : high + 1] + e[low:high])) <= EPSILON
        sides = (left, right) if step > 0 else (right, left)
        if is_graded or (shift / d[places[0]]) ** 2 < EPSILON:
            sweep_unshifted(d, e, *sides, places, links)
        else:
            sweep(d, e, *sides, places, links, shift)
    raise np.linalg.LinAlgError("SVD did not converge")


def sweep_unshifted(d: Any, e: Any, left: Any, right: Any, places: Any, links: Any) -> None:
    cosine, left_cosine, left_sine = 1.0, 1.0, 0.0
    for n, link in enumerate(links):
        i, j = places[n : n + 2]
        cosine, sine, r = rotation(d[i] * cosine, e[link])
        if n:
            e[links[n - 1]] = left_sine * r
        left_cosine, left_sine, d[i] = rotation(left_cosine * r, d[j] * sine)
        rotate(right, i, j, cosine, sine)
        rotate(left, i, j, left_cosine, left_sine)
    last = d[places[-1]] * cosine
    d[places[-1]], e[links[-1]] = last * left_cosine, last * left_sine


def sweep(d: Any, e: Any, left: Any, right: Any, places: Any, links: Any, shift: Any) -> None:
    first = d[places[0]]
    f, g = (abs(first) - shift) * (copysign(1, first) + shift / first), e[links[0]]
    for n, link in enumerate(links):
        i, j = places[n : n + 2]
        cosine, sine, r = rotation(f, g)
        if n:
            e[links[n - 1]] = r
        rotate(right, i, j, cosine, sine)
        f, e[link], g, d[j] = cosine * d[i] + sine * e[link], cosine * e[link] - sine * d[i], sine * d[j], cosine * d[j]
        cosine, sine, d[i] = rotation(f, g)
        rotate(left, i, j, cosine, sine)
        f, d[j] = cosine * e[link] + sine * d[j], cosine * d[j] - sine * e[link]
        if n + 1 < len(links):
            g, e[links[n + 1]] = sine * e[links[n + 1]], cosine * e[links[n + 1]]
    e[links[-1]] = f


def two_by_two(f: ArrayLike, g: Any, h: Any) -> Any:
    """For [[f, g], [0, h]], where g is not zero: the signed singular values, and the rotation on each side."""
    if abs(h) > abs(f):
        greater, lesser, left, right = two_by_two(h, g, f)
        return greater, lesser, right[::-1], left[::-1]
    if abs(f / g) < EPSILON:
        return g, f / g * h, (1.0, h / g), (f / g, 1.0)
    gap, slope = (abs(f) - abs(h)) / abs(f), g / f
    far, near = sqrt((2 - gap) * (2 - gap) + slope * slope), sqrt(gap * gap + slope * slope)
    growth = (far + near) / 2
    tangent = (slope / (far + 2 - gap) + slope / (near + gap)) * (1 + growth)
    length = sqrt(tangent * tangent + 4)
    cosine, sine = 2 / length, tangent / length
    return f * growth, h / growth, ((cosine + sine * slope) / growth, h / f * sine / growth), (cosine, sine)
