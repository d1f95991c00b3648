"""The older name of `numpy.strings`."""

from __future__ import annotations

import numpy as np
from numpy import strings
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike


@dispatched("a")
def split(a: ArrayLike, sep: ArrayLike = None, maxsplit: ArrayLike = None) -> AnyArray:
    return strings._call("split", object, a, sep, -1 if maxsplit is None else maxsplit)


@dispatched("a")
def rsplit(a: ArrayLike, sep: ArrayLike = None, maxsplit: ArrayLike = None) -> AnyArray:
    return strings._call("rsplit", object, a, sep, -1 if maxsplit is None else maxsplit)


@dispatched("a")
def splitlines(a: ArrayLike, keepends: bool | None = None) -> AnyArray:
    return strings._call("splitlines", object, a, bool(keepends))


@dispatched("sep", "seq")
def join(sep: ArrayLike, seq: ArrayLike) -> AnyArray:
    return strings._call("join", None, sep, seq)


def partition(a: ArrayLike, sep: Any) -> AnyArray:
    return np.stack(strings.partition(a, sep), -1)


def __getattr__(name: str) -> Any:
    if name.startswith("_") or not hasattr(strings, name):
        raise np._names.absent(__name__, name)
    return getattr(strings, name)
