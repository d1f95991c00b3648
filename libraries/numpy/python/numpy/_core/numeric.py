"""Rebuilds arrays that NumPy pickled with protocol 5."""

from __future__ import annotations

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import DTypeLike, Shape


def _frombuffer(buffer: Any, dtype: DTypeLike, shape: Shape, order: Any) -> Any:
    return np.frombuffer(buffer, dtype).copy().reshape(shape, order=order)
