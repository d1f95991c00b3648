"""Medians and quantiles."""

from __future__ import annotations

import numpy as np
from numpy._arguments import axes_of, deliver, product, unwrapped
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes


# Hyndman and Fan's plotting positions.
POSITIONS = {
    "interpolated_inverted_cdf": (0, 1),
    "hazen": (0.5, 0.5),
    "weibull": (0, 0),
    "median_unbiased": (1 / 3, 1 / 3),
    "normal_unbiased": (3 / 8, 3 / 8),
}


def as_lanes(a: ArrayLike, axis: Axes, keepdims: bool) -> Any:
    """The reduced axes as one last axis, and the shape of a result."""
    axes = axes_of(axis, a.ndim)
    kept = [one for one in range(a.ndim) if one not in axes]
    rest = [a.shape[one] for one in kept]
    lanes = a.transpose(kept + axes).reshape([*rest, product(a.shape[one] for one in axes)])
    return lanes, [1 if one in axes else length for one, length in enumerate(a.shape)] if keepdims else rest


def placed(lanes: ArrayLike, places: Any) -> Any:
    """Partly sorted, so that `places` are right. A lane with a NaN becomes all NaN."""
    lanes = np.partition(lanes, places) if len(places) < 12 else np.sort(lanes)
    if lanes.dtype.kind == "f" and (has_nan := np.isnan(lanes).any(-1, keepdims=True)).any():
        return np.where(has_nan, np.nan, lanes)
    return lanes


@dispatched("a", "out")
def median(
    a: ArrayLike, axis: Axes = None, out: Any = None, overwrite_input: bool = False, keepdims: bool = False
) -> AnyArray:
    del overwrite_input
    lanes, shape = as_lanes(np.asarray(a), axis, keepdims)
    low, high = (lanes.shape[-1] - 1) // 2, lanes.shape[-1] // 2
    middle = placed(lanes, [low, high])[..., low : high + 1] if lanes.size else lanes
    return deliver(unwrapped(np.reshape(middle.mean(-1), shape)), out)


def position_of(q: ArrayLike, count: Any, method: str) -> Any:
    """Where each quantile lies among the sorted values. Whole numbers come as integers if nothing is interpolated."""
    linear, rank = (count - 1) * q, count * q - 1
    if method in POSITIONS:
        alpha, beta = POSITIONS[method]
        return count * q + (alpha + q * (1 - alpha - beta)) - 1
    match method:
        case "linear":
            return linear
        case "lower" | "higher" | "nearest":
            return {"lower": np.floor, "higher": np.ceil, "nearest": np.rint}[method](linear).astype(int)
        case "midpoint":
            return (np.floor(linear) + np.ceil(linear)) / 2
        case "inverted_cdf":
            return np.ceil(rank).astype(int)
        case "averaged_inverted_cdf":
            return np.where(rank % 1 == 0, rank + 0.5, np.ceil(rank))
        case "closest_observation":
            return np.rint(count * q).astype(int) - 1
    raise ValueError(f"{method!r} is not a valid method.")


def weighted(lanes: ArrayLike, q: ArrayLike, weights: ArrayLike) -> Any:
    order = lanes.argsort()
    totals = np.take_along_axis(np.broadcast_to(weights, lanes.shape), order).cumsum(-1)
    shares = (totals / totals[..., -1:])[..., None, :]
    places = ((shares < q[:, None]) | (shares == 0)).sum(-1)
    return np.take_along_axis(np.take_along_axis(lanes, order), places)


def interpolated(lanes: ArrayLike, q: ArrayLike, method: str) -> Any:
    last = lanes.shape[-1] - 1
    position = position_of(q, last + 1, method).clip(0, last)
    below = position.astype(int)
    above = np.minimum(below + 1, last)
    lanes = placed(lanes, below.tolist() + above.tolist())
    low, high, share = lanes[..., below], lanes[..., above], position - below
    if position.dtype.kind == "i":
        return low
    # Going from the nearer end keeps the result between the two.
    return np.where(share < 0.5, low + (high - low) * share, high - (high - low) * (1 - share))


@dispatched("a", "q", "out", "weights")
def quantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike = None,
) -> AnyArray:
    del overwrite_input
    a, shares = np.asarray(a), np.asarray(q, float)
    if not np.all((shares >= 0) & (shares <= 1)):
        raise ValueError("Quantiles must be in the range [0, 1]")
    lanes, shape = as_lanes(a, axis, keepdims)
    if not lanes.shape[-1]:
        raise IndexError("index -1 is out of bounds for axis 0 with size 0")
    if weights is None:
        is_whole = method == "linear" and np.asarray(q).dtype.kind in "iu"
        values = interpolated(lanes, shares.ravel(), "lower" if is_whole else method)
    elif method == "inverted_cdf":
        weights = np.asarray(weights)
        values = weighted(lanes, shares.ravel(), as_lanes(weights, axis, False)[0] if weights.ndim > 1 else weights)
    else:
        raise ValueError(f"Only method 'inverted_cdf' supports weights. Got: {method}.")
    if type(q) in (int, float) and a.dtype.kind == "f":
        values = values.astype(a.dtype)
    return deliver(unwrapped(np.moveaxis(values, -1, 0).reshape([*shares.shape, *shape])), out)


def shares_of(percents: Any) -> Any:
    shares = np.true_divide(percents, 100)
    if not np.all((shares >= 0) & (shares <= 1)):
        raise ValueError("Percentiles must be in the range [0, 100]")
    return float(shares) if type(percents) in (int, float) else shares


@dispatched("a", "q", "out", "weights")
def percentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike = None,
) -> AnyArray:
    return quantile(a, shares_of(q), axis, out, overwrite_input, method, keepdims, weights=weights)
