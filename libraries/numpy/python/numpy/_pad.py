"""Padding an array, one axis at a time."""

from __future__ import annotations

import numpy as np
from numpy._arguments import along, unsupported
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes


KEYWORDS = {
    "constant": "constant_values",
    "linear_ramp": "end_values",
    "reflect": "reflect_type",
    "symmetric": "reflect_type",
}
STATISTICS = {"maximum": "max", "minimum": "min", "mean": "mean", "median": "median"}


def pairs(value: Any, ndim: int) -> Any:
    return np.broadcast_to(np.asarray(value, object), (ndim, 2)).tolist()


def source_places(length: Any, before: Any, after: Any, mode: str) -> Any:
    places = np.arange(-before, length + after)
    if mode == "edge" or length == 1:
        return places.clip(0, length - 1)
    if mode == "wrap":
        return places % length
    period = 2 * length - (2 if mode == "reflect" else 0)
    places %= period
    return np.where(places < length, places, period - places - (mode == "symmetric"))


def margin(a: ArrayLike, axis: Axes, width: Any, mode: str, setting: Any) -> Any:
    """What goes before the start of an axis."""
    shape = (*a.shape[:axis], width, *a.shape[axis + 1 :])
    if mode == "linear_ramp":
        return np.linspace(setting or 0, a.take(0, axis), width, False, dtype=a.dtype, axis=axis)
    if mode in STATISTICS:
        value = getattr(np, STATISTICS[mode])(a[along(axis, slice(setting))], axis, keepdims=True)
        return np.full(shape, value.round() if a.dtype.kind in "iu" else value, a.dtype)
    return np.full(shape, 0 if setting is None else setting, a.dtype)


@dispatched("array")
def pad(array: ArrayLike, pad_width: Any, mode: str = "constant", **kwargs: Any) -> AnyArray:
    a = np.asarray(array)
    if mode not in (*KEYWORDS, *STATISTICS, "edge", "wrap", "empty"):
        raise ValueError(f"mode '{mode}' is not supported")
    setting = kwargs.pop("stat_length" if mode in STATISTICS else KEYWORDS.get(mode, ""), None)
    if kwargs:
        raise ValueError(f"unsupported keyword arguments for mode '{mode}': {set(kwargs)}")
    if mode in ("reflect", "symmetric") and setting == "odd":
        raise unsupported("pad(reflect_type='odd')")
    if np.min(pad_width) < 0:
        raise ValueError("index can't contain negative values")
    for axis, ((before, after), (first, last)) in enumerate(
        zip(pairs(pad_width, a.ndim), pairs(setting, a.ndim), strict=True)
    ):
        if mode in ("edge", "wrap", "reflect", "symmetric"):
            a = a.take(source_places(a.shape[axis], before, after, mode), axis)
        else:
            end = np.flip(margin(np.flip(a, axis), axis, after, mode, last), axis)
            a = np.concatenate([margin(a, axis, before, mode, first), a, end], axis)
    return a
