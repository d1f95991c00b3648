"""Eigenvalues of any square matrix: balancing, Francis's iteration to Schur's form, and back substitution."""

from __future__ import annotations

from math import copysign, hypot, sqrt

import numpy as np
from numpy.linalg._reflections import EPSILON, MOST_SWEEPS, TINY, Reflection, hessenberg, rotate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike


ULP = 2 * EPSILON


def eig(a: ArrayLike) -> Any:
    t, basis = a.copy(), np.eye(len(a), dtype=a.dtype)
    low, high = isolate(t, basis)
    balance(t, basis, low, high)
    hessenberg(t, basis, low, high)
    triangulate(t, basis, high)
    values = t.diagonal().astype(complex)
    for i in np.flatnonzero(t.diagonal(-1)):
        values.imag[i : i + 2] = np.array([1, -1]) * sqrt(abs(t[i, i + 1])) * sqrt(abs(t[i + 1, i]))
    return values, basis @ triangular_vectors(t, values.tolist())


def isolate(a: ArrayLike, basis: Any) -> Any:
    """Moves the eigenvalues that can be read off to the ends, and gives the block that remains."""

    def swap(i: Any, j: Any) -> None:
        for rows in (a, a.T, basis.T):
            rows[[i, j]] = rows[[j, i]]

    low, high, before = 0, len(a) - 1, None
    while before != high:
        before = high
        for i in range(high, -1, -1):
            if high and not np.delete(a[i, : high + 1], i).any():
                swap(i, high)
                high -= 1
    while before != low:
        before = low
        for j in range(low, high + 1):
            if low < high and not np.delete(a[low : high + 1, j], j - low).any():
                swap(j, low)
                low += 1
    return low, high


def balance(a: ArrayLike, basis: Any, low: ArrayLike, high: ArrayLike) -> None:
    """Scales by powers of two until each row is about as long as its column."""
    is_settled = False
    while not is_settled:
        is_settled = True
        for i in range(low, high + 1):
            column, row = (hypot(*abs(side[i, low : high + 1]).tolist()) for side in (a.T, a))
            if not 0 < column * row < np.inf:
                continue
            factor = 1.0
            while column * factor < row / factor / 2:
                factor *= 2
            while column * factor / 2 >= row / factor:
                factor /= 2
            if column * factor + row / factor < 0.95 * (column + row):
                a[i] /= factor
                a[:, i] *= factor
                basis[:, i] *= factor
                is_settled = False


def is_negligible(h: Any, k: Any) -> Any:
    """Ahues and Tisseur's test of the element left of the diagonal."""
    below, above, diagonal = abs(h[k][k - 1]), abs(h[k - 1][k]), abs(h[k - 1][k - 1]) + abs(h[k][k])
    if below <= TINY / ULP or below > ULP * (
        diagonal or sum(abs(h[i][i - 1]) for i in (k - 1, k + 1) if 0 < i < len(h))
    ):
        return below <= TINY / ULP
    sizes = abs(h[k][k]), abs(h[k - 1][k - 1] - h[k][k])
    return below * above <= max(TINY, ULP * sizes[0] * sizes[1])


def triangulate(t: Any, basis: Any, high: ArrayLike) -> None:
    stalled = 0
    while high > 0:
        h = t.tolist()
        low = next((k for k in range(high, 0, -1) if is_negligible(h, k)), 0)
        if low:
            t[low, low - 1] = 0
        if low == high or (low == high - 1 and t.dtype.kind != "c"):
            if low < high:
                block, turn = standard_block(*t[low : high + 1, low : high + 1].ravel().tolist())
                for rows in (t, t.T, basis.T):
                    rotate(rows, low, high, *turn)
                t[low : high + 1, low : high + 1] = np.reshape(block, (2, 2))
            high, stalled = low - 1, 0
        elif (stalled := stalled + 1) < MOST_SWEEPS:
            start, column = first_column(h, low, high, shift_for(h, low, high, stalled))
            chase(t, basis, start, column, high)
        else:
            raise np.linalg.LinAlgError("Eigenvalues did not converge")


def shift_for(h: Any, low: ArrayLike, high: ArrayLike, stalled: Any) -> Any:
    (a, b), (c, d) = (row[high - 1 : high + 1] for row in h[high - 1 : high + 1])
    if not stalled % 10:
        # An arbitrary shift breaks a cycle.
        corner, links = (low, (low + 1, min(low + 2, high))) if stalled % 20 else (high, (high, max(high - 1, 1)))
        c = sum(abs(h[i][i - 1]) for i in links)
        a = d = 0.75 * c + h[corner][corner]
        b = -0.4375 * c
    scale = abs(a) + abs(b) + abs(c) + abs(d)
    a, b, c, d = a / scale, b / scale, c / scale, d / scale
    middle = (a + d) / 2
    reach = np.sqrt(complex(b * c - (a - middle) * (d - middle))).item()
    return min(middle + reach, middle - reach, key=lambda shift: abs(shift - d)) * scale


def first_column(h: Any, low: ArrayLike, high: ArrayLike, shift: Any) -> Any:
    """Where the next sweep starts, and the column that it reflects first."""
    if isinstance(h[0][0], complex):
        return low, [h[low][low] - shift, h[low + 1][low]]
    for m in range(high - 2, low - 1, -1):
        gap, below = h[m][m] - shift.real, h[m + 1][m]
        v = [
            below * h[m][m + 1] + gap * gap + shift.imag**2,
            below * (gap + h[m + 1][m + 1] - shift.real),
            below * h[m + 2][m + 1],
        ]
        nearby = abs(h[m - 1][m - 1]) + abs(h[m][m]) + abs(h[m + 1][m + 1])
        if m == low or abs(h[m][m - 1]) * (abs(v[1]) + abs(v[2])) <= ULP * abs(v[0]) * nearby:
            break
    return m, v


def chase(t: Any, basis: Any, start: Any, column: Any, high: ArrayLike) -> None:
    for k in range(start, high):
        end = min(k + len(column), high + 1)
        reflection = Reflection(np.array(column) if k == start else t[k:end, k - 1], k)
        reflection.rows(t)
        if k:
            t[k + 1 : end, k - 1] = 0
        reflection.columns(t)
        reflection.columns(basis)


def standard_block(a: ArrayLike, b: ArrayLike, c: Any, d: Any) -> Any:
    """A block that is triangular, or else has equal numbers on its diagonal, and the rotation that makes it."""
    if not b:
        return (d, -c, 0, a), (0.0, 1.0)
    if a == d and (b < 0) != (c < 0):
        return (a, b, c, d), (1.0, 0.0)
    half_gap, larger = (a - d) / 2, max(abs(b), abs(c))
    smaller, scale = copysign(min(abs(b), abs(c)), b * c), max(abs(half_gap), larger)
    z = half_gap / scale * half_gap + larger / scale * smaller
    if z >= 4 * ULP * min(scale, 1):
        z = half_gap + copysign(sqrt(scale) * sqrt(z), half_gap)
        return (d + z, b - c, 0, d - larger / z * smaller), (z / hypot(c, z), c / hypot(c, z))
    length = hypot(b + c, a - d)
    cosine = sqrt((1 + abs(b + c) / length) / 2)
    sine = -half_gap / (length * cosine) * copysign(1, b + c)
    turn = np.array([[cosine, -sine], [sine, cosine]])
    a, b, c, d = (turn.T @ ([[a, b], [c, d]] @ turn)).ravel().tolist()
    middle = (a + d) / 2
    if not c or (b and (b < 0) != (c < 0)):
        return (middle, b, c, middle), (cosine, sine)
    x, y = sqrt(abs(b / (b + c))), sqrt(abs(c / (b + c)))
    reach = copysign(sqrt(abs(b)) * sqrt(abs(c)), c)
    return (middle + reach, b - c, 0, middle - reach), (cosine * x - sine * y, cosine * y + sine * x)


def triangular_vectors(t: Any, values: ArrayLike) -> Any:
    h = t.tolist()
    vectors: list[list[complex]] = []
    for k, value in enumerate(values):
        if k and h[k][k - 1]:
            vectors.append([x.conjugate() for x in vectors[-1]])
            continue
        x, least, j = [0j] * len(h), max(ULP * abs(value), TINY / ULP) ** (1 if value else 0.5), k - 1
        x[k] = 1 + 0j
        if k + 1 < len(h) and h[k + 1][k]:
            above, below = h[k][k + 1], h[k + 1][k]
            x[k : k + 2] = (1, 1j * value.imag / above) if abs(above) >= abs(below) else (-value.imag / below, 1j)
        while j >= 0:
            rest, pivot = (-sum(p * q for p, q in zip(h[j], x, strict=True))), h[j][j] - value
            if j and h[j][j - 1]:
                other, corner = -sum(p * q for p, q in zip(h[j - 1], x, strict=True)), h[j - 1][j - 1] - value
                determinant = corner * pivot - h[j - 1][j] * h[j][j - 1] or least
                x[j - 1 : j + 1] = (
                    (other * pivot - h[j - 1][j] * rest) / determinant,
                    (corner * rest - h[j][j - 1] * other) / determinant,
                )
                j -= 1
            else:
                x[j] = rest / (pivot if abs(pivot) >= least else least)
            if (size := max(map(abs, x))) > 1e100:
                x = [part / size for part in x]
            j -= 1
        vectors.append(x)
    return np.array(vectors, complex).reshape(t.shape).T


def normalised(vectors: Any) -> Any:
    """Each has length one, and a complex one has its greatest element real."""
    vectors, previous = vectors * (1 / np.linalg.norm(vectors, axis=0)), None
    for k, column in enumerate(vectors.T):
        given = column.copy()
        if previous is not None and (given == previous.conj()).all() and given.imag.any():
            column[:] = vectors[:, k - 1].conj()
        elif given.imag.any():
            greatest = (given.real**2 + given.imag**2).argmax()
            column *= (-1 if given[greatest].real < 0 else 1) * np.sign(given[greatest]).conj()
            column.imag[greatest] = 0
        previous = given
    return vectors
