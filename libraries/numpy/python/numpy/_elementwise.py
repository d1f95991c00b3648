"""Element-wise functions that are made of others."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import along, axis_of, deliver, unwrapped
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes


@dispatched("a", "out")
def round(a: ArrayLike, decimals: int = 0, out: Any = None) -> AnyArray:
    a = _numpy.asarray(a)
    kind, scale = a.dtype.kind, 10.0 ** min(abs(decimals), 308)
    if kind == "c":
        result = a.copy()
        result.real, result.imag = round(a.real, decimals), round(a.imag, decimals)
    elif kind in "iu":
        result = a.copy() if decimals >= 0 else (np.rint(a / scale) * scale).astype(a.dtype)
    else:
        result = np.rint(a * scale) / scale if decimals > 0 else np.rint(a / scale) * scale if decimals else np.rint(a)
    return deliver(unwrapped(result) if isinstance(result, np.ndarray) else result, out)


@dispatched("a", "a_min", "a_max", "out", "min", "max")
def clip(
    a: ArrayLike, a_min: ArrayLike = None, a_max: ArrayLike = None, out: Any = None, *, min: Any = None, max: Any = None
) -> AnyArray:
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    result = _numpy.asarray(a)
    if result.dtype.kind in "iu":
        # A bound beyond the type's range bounds nothing.
        limits = np.iinfo(result.dtype)
        low = None if type(low) is int and low < limits.min else low
        high = None if type(high) is int and high > limits.max else high
    result = result.copy() if low is None else np.maximum(low, result)
    return deliver(result if high is None else np.minimum(high, result), out)


@dispatched("a", "b", "rtol", "atol")
def isclose(a: ArrayLike, b: ArrayLike, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False) -> AnyArray:
    a, b = (x if isinstance(x, float) else _numpy.asarray(x) for x in (a, b))
    b = b * 1.0
    with np.errstate(invalid="ignore"):
        close = (np.abs(np.subtract(a, b)) <= atol + rtol * np.abs(b)) & np.isfinite(b) | np.equal(a, b)
    return close | np.isnan(a) & np.isnan(b) if equal_nan else close


@dispatched("a", "b", "rtol", "atol")
def allclose(a: ArrayLike, b: ArrayLike, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False) -> bool:
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


@dispatched("a1", "a2")
def array_equal(a1: ArrayLike, a2: ArrayLike, equal_nan: bool = False) -> bool:
    try:
        a, b = _numpy.asarray(a1), _numpy.asarray(a2)
    except ValueError:
        return False
    return a.shape == b.shape and bool(np.all((a == b) | (a != a) & (b != b) if equal_nan else a == b))


@dispatched("a1", "a2")
def array_equiv(a1: ArrayLike, a2: ArrayLike) -> bool:
    try:
        a, b = np.broadcast_arrays(a1, a2)
        return array_equal(a, b)
    except ValueError:
        return False


@dispatched("x", "nan", "posinf", "neginf")
def nan_to_num(x: ArrayLike, copy: bool = True, nan: float = 0.0, posinf: Any = None, neginf: Any = None) -> AnyArray:
    x = np.array(x, copy=copy or None)
    for part in [x.real, x.imag] if x.dtype.kind == "c" else [x] if x.dtype.kind == "f" else []:
        most = np.finfo(part.dtype).max
        masks = np.isnan(part), part == np.inf, part == -np.inf
        values = nan, most if posinf is None else posinf, -most if neginf is None else neginf
        for mask, value in zip(masks, values, strict=True):
            np.copyto(part, value, where=mask)
    return unwrapped(x)


@dispatched("val")
def real(val: ArrayLike) -> AnyArray:
    return val.real if hasattr(val, "real") else _numpy.asarray(val).real


@dispatched("val")
def imag(val: ArrayLike) -> AnyArray:
    return val.imag if hasattr(val, "imag") else _numpy.asarray(val).imag


@dispatched("z")
def angle(z: ArrayLike, deg: int = False) -> AnyArray:
    radians = np.arctan2(imag(z), real(z))
    return radians * (180 / np.pi) if deg else radians


@dispatched("x", "out")
def fix(x: ArrayLike, out: Any = None) -> AnyArray:
    return deliver(np.trunc(x), out)


@dispatched("x")
def sinc(x: ArrayLike) -> AnyArray:
    turn = np.pi * _numpy.asarray(x)
    turn = np.where(turn == 0, 1e-20, turn)
    return np.sin(turn) / turn


@dispatched("x")
def isposinf(x: ArrayLike) -> AnyArray:
    return np.equal(x, np.inf)


@dispatched("x")
def isneginf(x: ArrayLike) -> AnyArray:
    return np.equal(x, -np.inf)


@dispatched("x")
def isreal(x: ArrayLike) -> AnyArray:
    return imag(x) == 0


@dispatched("x")
def iscomplex(x: ArrayLike) -> AnyArray:
    return np.not_equal(imag(x), 0) & iscomplexobj(x)


@dispatched("x")
def iscomplexobj(x: ArrayLike) -> bool:
    return _numpy.asarray(x).dtype.kind == "c"


@dispatched("x")
def isrealobj(x: ArrayLike) -> bool:
    return not iscomplexobj(x)


@dispatched("a")
def real_if_close(a: ArrayLike, tol: int = 100) -> AnyArray:
    a = _numpy.asarray(a)
    return a.real if iscomplexobj(a) and np.all(abs(a.imag) < (tol * np.finfo(a.dtype).eps if tol > 1 else tol)) else a


@dispatched("p")
def unwrap(p: ArrayLike, discont: Any = None, axis: Axes = -1, *, period: Any = 2 * np.pi) -> AnyArray:
    result = np.array(p, np.result_type(np.asarray(p), period))
    steps, half = np.diff(p, axis=axis), period / 2
    wrapped = (steps + half) % period - half
    wrapped[(wrapped == -half) & (steps > 0)] = half
    corrections = np.where(abs(steps) < (half if discont is None else discont), 0, wrapped - steps)
    result[along(axis_of(axis, result.ndim), slice(1, None))] += corrections.cumsum(axis).astype(result.dtype)
    return result
