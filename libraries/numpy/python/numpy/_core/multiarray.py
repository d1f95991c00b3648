"""Rebuilds pickled arrays and scalars."""

from __future__ import annotations

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike, DTypeLike, Shape


def _reconstruct(cls: Any, shape: Shape, code: Any) -> Any:
    return np.ndarray.__new__(cls, shape, code.decode() if isinstance(code, bytes) else code)


def scalar(dtype: DTypeLike, data: ArrayLike) -> Any:
    return np.frombuffer(data, dtype)[0]
