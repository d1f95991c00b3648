"""Householder's reflections and Givens's rotations, with the customary choices of sign."""

from __future__ import annotations

from math import copysign, hypot

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, DTypeLike


EPSILON = 2.0**-53
TINY = 2.0**-1022
MOST_SWEEPS = 3000


class Reflection:
    """Takes a vector to `length` times its first axis. It acts on the rows or columns from `start` on."""

    def __init__(self, x: ArrayLike, start: Any) -> None:
        first, rest = x.item(0), float(np.linalg.norm(x[1:]))
        self.span = slice(start, start + len(x))
        self.length = -copysign(hypot(abs(first), rest), first.real) if rest or first.imag else first.real
        self.weight = (self.length - first) / self.length if rest or first.imag else 0.0
        self.v = x * (1 / (first - self.length) if self.weight else 0)
        self.v[0] = 1

    def rows(self, a: ArrayLike, undo: bool = False) -> None:
        a[self.span] -= np.outer(
            self.v, (self.weight if undo else self.weight.conjugate()) * (self.v.conj() @ a[self.span])
        )

    def columns(self, a: ArrayLike) -> None:
        a[:, self.span] -= np.outer(a[:, self.span] @ self.v, self.weight * self.v.conj())


def clear_column(a: ArrayLike, row: Any, column: Any) -> Any:
    """Reflects the rows so that the column ends at `row`."""
    reflection = Reflection(a[row:, column], row)
    reflection.rows(a)
    a[row:, column], a[row, column] = 0, reflection.length
    return reflection


def product_of(reflections: Any, rows: Any, columns: Any, dtype: DTypeLike) -> Any:
    q = np.eye(rows, columns, dtype=dtype)
    for reflection in reversed(reflections):
        reflection.rows(q, undo=True)
        # The same values, but for the signs of zeros, which show in print.
        q[reflection.span, reflection.span.start][1:] = -reflection.weight * reflection.v[1:]
    return q


def qr(a: ArrayLike, full: Any) -> Any:
    r, kept = a.copy(), len(a) if full else min(a.shape)
    reflections = [clear_column(r, j, j) for j in range(min(a.shape))]
    return product_of(reflections, len(a), kept, a.dtype), np.triu(r[:kept])


def hessenberg(a: ArrayLike, basis: Any, low: ArrayLike, high: ArrayLike) -> None:
    """In place, and only the block from `low` to `high` needs it."""
    for j in range(low, high):
        reflection = clear_column(a, j + 1, j)
        reflection.columns(a)
        reflection.columns(basis)


def rotation(f: ArrayLike, g: Any) -> Any:
    """The cosine and sine that take (f, g) to (r, 0), and r."""
    if not g:
        return 1.0, 0.0, f
    r = copysign(hypot(f, g), f) if f else abs(g)
    return f / r, g / r, r


def rotate(rows: Any, i: Any, j: Any, cosine: Any, sine: Any) -> None:
    x, y = rows[i], rows[j]
    rows[i], rows[j] = cosine * x + sine * y, cosine * y - sine * x
