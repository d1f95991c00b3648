"""Views whose elements overlap."""

from __future__ import annotations

import numpy as np
from numpy._arguments import axis_of, integers_of, shape_of
from numpy._dispatch import dispatched, in_class_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, Axes, Shape


def as_strided(
    x: ArrayLike, shape: Shape = None, strides: Any = None, subok: bool = False, writeable: bool = True
) -> np.ndarray:
    source, x = x, np.asarray(x)
    view = x._view(
        x.dtype,
        shape_of(x.shape if shape is None else shape),
        integers_of(x.strides if strides is None else strides),
        0,
    )
    view._allow_writes(writeable and x._writable)
    return in_class_of(source, view) if subok else view


@dispatched("x")
def sliding_window_view(
    x: ArrayLike, window_shape: Any, axis: Axes = None, *, subok: bool = False, writeable: bool = False
) -> AnyArray:
    x, widths = np.asanyarray(x), shape_of(window_shape)
    axes, shape = range(x.ndim) if axis is None else [axis_of(one, x.ndim) for one in integers_of(axis)], list(x.shape)
    if len(widths) != len(axes):
        raise ValueError(f"Must provide a window_shape for each axis; got {len(widths)} for {len(axes)} axes.")
    for one, width in zip(axes, widths, strict=True):
        if shape[one] < width:
            raise ValueError("window shape cannot be larger than input array shape")
        shape[one] -= width - 1
    return as_strided(x, shape + widths, [*x.strides, *(x.strides[one] for one in axes)], subok, writeable)
