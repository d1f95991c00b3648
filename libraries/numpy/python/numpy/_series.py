"""Differences, integrals, interpolation and convolution of sampled values."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import along, axes_of, axis_of, unsupported, unwrapped
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes


@dispatched("a", "prepend", "append")
def diff(a: ArrayLike, n: int = 1, axis: Axes = -1, prepend: Any = None, append: Any = None) -> AnyArray:
    a = np.asarray(a)
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    if not a.ndim:
        raise ValueError("diff requires input that is at least one dimensional")
    axis = axis_of(axis, a.ndim)
    if prepend is not None or append is not None:
        slab = (*a.shape[:axis], 1, *a.shape[axis + 1 :])
        a = np.concatenate([x if np.ndim(x) else np.full(slab, x) for x in (prepend, a, append) if x is not None], axis)
    for _ in range(n):
        later, earlier = a[along(axis, slice(1, None))], a[along(axis, slice(-1))]
        a = later != earlier if a.dtype.kind == "b" else later - earlier
    return a


@dispatched("ary", "to_end", "to_begin")
def ediff1d(ary: ArrayLike, to_end: Any = None, to_begin: Any = None) -> AnyArray:
    steps = diff(np.ravel(ary))
    return np.concatenate([part for part in (to_begin, steps, to_end) if part is not None], None, dtype=steps.dtype)


def slopes(f: ArrayLike, spacing: Any, edge_order: Any) -> Any:
    """Along the last axis."""
    if f.shape[-1] <= edge_order:
        raise ValueError(
            "Shape of array too small to calculate a numerical gradient, at least (edge_order + 1) elements are "
            "required."
        )
    if np.ndim(spacing) and len(spacing) != f.shape[-1]:
        raise ValueError("when 1d, distances must match the length of the corresponding dimension")
    steps = diff(np.asarray(spacing, float)) if np.ndim(spacing) else np.full(f.shape[-1] - 1, spacing, float)
    result, before, after = np.zeros_like(f), steps[:-1], steps[1:]
    if (steps == steps[0]).all():
        result[..., 1:-1] = (f[..., 2:] - f[..., :-2]) / (2 * steps[0])
    else:
        both = before + after
        weights = -after / (before * both), (after - before) / (before * after), before / (after * both)
        result[..., 1:-1] = weights[0] * f[..., :-2] + weights[1] * f[..., 1:-1] + weights[2] * f[..., 2:]
    for end, inward in ((0, 1), (-1, -1)):
        near = steps[end]
        if edge_order == 1:
            result[..., end] = (f[..., end + inward] - f[..., end]) * inward / near + 0.0
        else:
            far = steps[end + inward]
            both = near + far
            weights = -(near + both) / (near * both), both / (near * far), -near / (far * both)
            result[..., end] = sum(inward * weight * f[..., end + n * inward] for n, weight in enumerate(weights))
    return result


@dispatched("f", "varargs")
def gradient(f: ArrayLike, *varargs: Any, axis: Axes = None, edge_order: int = 1) -> AnyArray:
    f = np.asarray(f)
    if f.dtype.kind in "Mm":
        raise unsupported("the gradient of dates or durations")
    f, axes = f if f.dtype.kind in "fc" else f.astype(float), axes_of(axis, f.ndim)
    spacings = (varargs or (1.0,)) * len(axes) if len(varargs) < 2 else varargs
    if len(spacings) != len(axes):
        raise TypeError("invalid number of arguments")
    if edge_order > 2:
        raise ValueError("'edge_order' greater than 2 not supported")
    results = [
        slopes(f.swapaxes(one, -1), spacing, edge_order).swapaxes(one, -1)
        for one, spacing in zip(axes, spacings, strict=True)
    ]
    return results[0] if len(results) == 1 else tuple(results)


@dispatched("y", "x")
def trapezoid(y: ArrayLike, x: ArrayLike = None, dx: Any = 1.0, axis: Axes = -1) -> AnyArray:
    y = np.moveaxis(y, axis, -1)
    if x is not None:
        dx = diff(np.moveaxis(x, axis, -1) if np.ndim(x) > 1 else x)
    return (dx * (y[..., 1:] + y[..., :-1]) / 2.0).sum(-1)


@dispatched("x", "xp", "fp")
def interp(
    x: ArrayLike, xp: ArrayLike, fp: ArrayLike, left: Any = None, right: Any = None, period: Any = None
) -> AnyArray:
    x, xp, fp = np.asarray(x, float), np.asarray(xp, float), np.asarray(fp) * np.float64(1)
    if xp.shape != fp.shape:
        raise ValueError("fp and xp are not of the same length.")
    if not xp.size:
        raise ValueError("array of sample points is empty")
    if period is not None:
        x, order = x % period, (xp % period).argsort()
        xp, fp = (xp % period)[order], fp[order]
        xp, fp = np.r_[xp[-1] - period, xp, xp[0] + period], np.r_[fp[-1], fp, fp[0]]
    below = np.maximum(xp.searchsorted(x, "right") - 1, 0)
    with np.errstate(all="ignore"):
        slope = np.append(diff(fp) / diff(xp), 0)[below]
        values = np.where(x == xp[below], fp[below], slope * (x - xp[below]) + fp[below])
    values = np.where(x < xp[0], fp[0] if left is None else left, values)
    return unwrapped(np.where(x > xp[-1], fp[-1] if right is None else right, values))


def sliding_products(signal: ArrayLike, kernel: ArrayLike, mode: str) -> Any:
    """The signal is not the shorter."""
    long, short = len(signal), len(kernel)
    spans = {"valid": (0, long - short + 1), "same": (short // 2, long), "full": (short - 1, long + short - 1)}
    if mode not in spans:
        raise ValueError(f"mode must be one of 'valid', 'same', or 'full' (got {mode!r})")
    (overhang, count), dtype = spans[mode], np.result_type(signal, kernel)
    if dtype.kind == "f" or (dtype.kind in "biu" and abs(signal * 1.0).max() * abs(kernel * 1.0).sum() < 2**53):
        return _numpy.correlate(signal, kernel, overhang, count).astype(dtype)
    padded = np.pad(signal.astype(dtype), (overhang, short))
    return sum(padded[n : n + count] * kernel[n] for n in range(short))


def vectors(a: ArrayLike, v: ArrayLike) -> Any:
    a, v = np.atleast_1d(a, v)
    if a.ndim > 1 or v.ndim > 1:
        raise ValueError("object too deep for desired array")
    if not (a.size and v.size):
        raise ValueError(f"{'v' if a.size else 'a'} cannot be empty")
    return a, v


@dispatched("a", "v")
def convolve(a: ArrayLike, v: ArrayLike, mode: str = "full") -> AnyArray:
    signal, kernel = sorted(vectors(a, v), key=len, reverse=True)
    return sliding_products(signal, kernel[::-1], mode)


@dispatched("a", "v")
def correlate(a: ArrayLike, v: ArrayLike, mode: str = "valid") -> AnyArray:
    a, v = vectors(a, v)
    return sliding_products(a, v.conj(), mode) if len(a) >= len(v) else sliding_products(v.conj(), a, mode)[::-1].copy()
