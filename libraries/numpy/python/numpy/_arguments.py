"""Checking the arguments that many functions share."""

from __future__ import annotations

import sys
from _operator import index

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, Axes, Shape


def axis_of(axis: Axes, ndim: int) -> Any:
    axis = index(axis)
    if not -ndim <= axis < ndim:
        from numpy.exceptions import AxisError

        raise AxisError(axis, ndim)
    return axis % ndim


def axes_of(axis: Axes, ndim: int) -> Any:
    """`None` is every axis."""
    if axis is None:
        return list(range(ndim))
    if not isinstance(axis, (tuple, list, range)):
        return [axis_of(axis, ndim)]
    axes = [axis_of(one, ndim) for one in axis]
    if len(set(axes)) < len(axes):
        raise ValueError("duplicate value in 'axis'")
    return axes


def integers_of(value: Any) -> Any:
    if type(value) is int:
        return [value]
    return [index(one) for one in value] if is_sequence(value) else [index(value)]


def shape_of(shape: Shape) -> Any:
    lengths = integers_of(shape)
    for length in lengths:
        if length < 0:
            raise ValueError("negative dimensions are not allowed")
        if length > sys.maxsize:
            raise ValueError("Maximum allowed dimension exceeded")
    return lengths


def is_sequence(value: Any) -> Any:
    return isinstance(value, (tuple, list, range)) or (isinstance(value, np.ndarray) and value.ndim > 0)


def along(axis: Axes, key: Any) -> Any:
    """The index that applies `key` to one axis."""
    return (slice(None),) * axis + (key,)


def product(lengths: Any) -> Any:
    total = 1
    for length in lengths:
        total *= length
    return total


def shape_text(shape: Shape) -> str:
    return str(tuple(shape)).replace(" ", "")


def deliver(result: Any, out: Any) -> Any:
    if out is None:
        return result
    if type(out) is tuple:
        return deliver(result, *out)
    out[...] = result
    return out


def unwrapped(a: ArrayLike) -> Any:
    """A scalar if the array has no dimensions."""
    return a if a.ndim else a[()]


def unsupported(what: str) -> Any:
    return NotImplementedError(f"{what} is not supported by Heimdall's built-in subset of numpy")


def warn(message: str, category: Any = RuntimeWarning) -> None:
    """Blames the nearest caller outside numpy."""
    import warnings

    frame, level = sys._getframe(), 1
    while frame.f_back and str(frame.f_globals.get("__name__")).partition(".")[0] == "numpy":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
