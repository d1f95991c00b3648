"""Functions that turn complex outside their real domain."""

from __future__ import annotations

import numpy as np
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from numpy.typing import AnyArray, ArrayLike


__getattr__ = np._names.absent_from(__name__)


def _widened(x: ArrayLike) -> np.ndarray:
    a = np.asarray(x)
    return np.asarray(a, complex) if np.any(a.real < 0) else a


@dispatched("x")
def sqrt(x: ArrayLike) -> AnyArray:
    return np.sqrt(_widened(x))


@dispatched("x")
def log(x: ArrayLike) -> AnyArray:
    return np.log(_widened(x))


@dispatched("x")
def log2(x: ArrayLike) -> AnyArray:
    return np.log2(_widened(x))


@dispatched("x")
def log10(x: ArrayLike) -> AnyArray:
    return np.log10(_widened(x))


@dispatched("x", "p")
def power(x: ArrayLike, p: ArrayLike) -> AnyArray:
    return np.power(_widened(x), p)
