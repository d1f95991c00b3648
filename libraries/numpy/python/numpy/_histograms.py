"""Counting values in bins."""

from __future__ import annotations

import _numpy

import numpy as np
from numpy._arguments import is_sequence
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike


@dispatched("x", "weights")
def bincount(x: ArrayLike, weights: ArrayLike = None, minlength: int = 0) -> AnyArray:
    x = np.asarray(x)
    if x.ndim != 1:
        raise ValueError(
            "object too deep for desired array" if x.ndim else "object of too small depth for desired array"
        )
    if x.size and x.dtype.kind not in "biu":
        raise TypeError(f"Cannot cast array data from {x.dtype!r} to dtype('int64') according to the rule 'safe'")
    if weights is not None and np.shape(weights) != x.shape:
        raise ValueError("The weights and list don't have the same length.")
    return _numpy.bincount(x, None if weights is None else np.asarray(weights, float), minlength)


def bin_width(a: ArrayLike, rule: str) -> Any:
    count, spread = a.size, float(a.max()) - float(a.min())
    match rule:
        case "sqrt":
            return spread / np.sqrt(count)
        case "sturges":
            return spread / (np.log2(count) + 1)
        case "rice":
            return spread / (2 * count ** (1 / 3))
        case "scott":
            return (24 * np.pi**0.5 / count) ** (1 / 3) * a.std()
        case "fd":
            return 2 * np.subtract(*np.percentile(a, [75, 25])) * count ** (-1 / 3)
        case "auto":
            return min(max(bin_width(a, "fd"), bin_width(a, "sqrt") / 2), bin_width(a, "sturges"))
        case "doane":
            if count < 3 or not spread:
                return 0
            skew, error = (
                np.mean(((a - a.mean()) / a.std()) ** 3),
                np.sqrt(6 * (count - 2) / ((count + 1) * (count + 3))),
            )
            return spread / (1 + np.log2(count) + np.log2(1 + abs(skew) / error))
    raise ValueError(f"{rule!r} is not a valid estimator for `bins`")


@dispatched("a", "bins", "weights")
def histogram_bin_edges(a: ArrayLike, bins: Any = 10, range: Any = None, weights: ArrayLike = None) -> AnyArray:
    if weights is not None and np.shape(weights) != np.shape(a):
        raise ValueError("weights should have the same shape as a.")
    if weights is not None and isinstance(bins, str):
        raise TypeError("Automated estimation of the number of bins is not supported for weighted data")
    a = np.ravel(a)
    if is_sequence(bins):
        edges = np.asarray(bins)
        if np.any(edges[:-1] > edges[1:]):
            raise ValueError("`bins` must increase monotonically, when an array")
        return edges
    low, high = range if range is not None else (a.min(), a.max()) if a.size else (0, 1)
    if low > high:
        raise ValueError("max must be larger than min in range parameter.")
    if not (np.isfinite(low) and np.isfinite(high)):
        raise ValueError(f"{'autodetected' if range is None else 'supplied'} range of [{low}, {high}] is not finite")
    low, high = (low - 0.5, high + 0.5) if low == high else (low, high)
    if isinstance(bins, str):
        inside = a[(a >= low) & (a <= high)]
        width = bin_width(inside, bins) if inside.size else 0
        if width and a.dtype.kind in "iu":
            width = max(width, 1)
        bins = int(np.ceil((float(high) - float(low)) / width)) if width else 1
    if not hasattr(bins, "__index__"):
        raise TypeError("`bins` must be an integer, a string, or an array")
    if bins < 1:
        raise ValueError("`bins` must be positive, when an integer")
    return np.linspace(low, high, bins + 1, dtype=a.dtype if a.dtype.kind == "f" else float)


def bin_numbers(a: ArrayLike, edges: Any) -> Any:
    """Counted from one, with a bin at each end for what lies outside. The last edge is inside."""
    return edges.searchsorted(a, "right") - (a == edges[-1])


@dispatched("a", "bins", "weights")
def histogram(
    a: ArrayLike, bins: Any = 10, range: Any = None, density: Any = None, weights: ArrayLike = None
) -> tuple[AnyArray, AnyArray]:
    a = np.asarray(a)
    edges = histogram_bin_edges(a, bins, range, weights)
    a, weights = a.ravel(), None if weights is None else np.ravel(weights)
    counts = bincount(bin_numbers(a, edges), weights, len(edges) + 1)[1:-1].astype(
        int if weights is None else weights.dtype
    )
    return counts / np.diff(edges).astype(float) / counts.sum() if density else counts, edges


@dispatched("*sample", "*bins", "weights")
def histogramdd(
    sample: ArrayLike, bins: Any = 10, range: Any = None, density: Any = None, weights: ArrayLike = None
) -> tuple[AnyArray, list[AnyArray]]:
    columns = np.atleast_2d(sample.T if isinstance(sample, np.ndarray) else sample)
    each = zip(
        columns,
        bins if is_sequence(bins) else [bins] * len(columns),
        [None] * len(columns) if range is None else range,
        strict=True,
    )
    edges = [histogram_bin_edges(*one) for one in each]
    shape = [len(one) + 1 for one in edges]
    places = np.ravel_multi_index(list(map(bin_numbers, columns, edges)), shape)
    counts = bincount(places, weights, int(np.prod(shape))).reshape(shape)[(slice(1, -1),) * len(shape)].astype(float)
    if density:
        total = counts.sum()
        for widths in np.ix_(*map(np.diff, edges)):
            counts /= widths
        counts /= total
    return counts, edges


@dispatched("x", "y", "*bins", "weights")
def histogram2d(
    x: ArrayLike, y: ArrayLike, bins: Any = 10, range: Any = None, density: Any = None, weights: ArrayLike = None
) -> tuple[AnyArray, ...]:
    counts, edges = histogramdd(
        [x, y], [bins, bins] if is_sequence(bins) and len(bins) != 2 else bins, range, density, weights
    )
    return counts, *edges
