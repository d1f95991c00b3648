"""The older name of `numpy.strings`."""

from __future__ import annotations

import numpy as np
from numpy import strings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike


split, rsplit, splitlines = (strings._method(name, object) for name in ("split", "rsplit", "splitlines"))


def partition(a: ArrayLike, sep: Any) -> Any:
    return np.stack(strings.partition(a, sep), -1)


def __getattr__(name: str) -> Any:
    if name.startswith("_") or not hasattr(strings, name):
        raise np._names.absent(__name__, name)
    return getattr(strings, name)
