"""Heimdall's own subset of NumPy 2.4.

The modules reach each other through `np.name`, which loads a name's module at its first use.
"""

from __future__ import annotations

import _heimdall_native
import _numpy

from numpy import _dtype, _hooks, _names, _ndarray, _scalars

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


__version__ = str(_heimdall_native.library_version("numpy"))

_numpy.register(_ndarray.ndarray, _dtype.dtype, _scalars.CONCRETE, _hooks)

pi = 3.141592653589793
e = 2.718281828459045
euler_gamma = 0.5772156649015329
inf = float("inf")
nan = float("nan")
newaxis = None
little_endian = True


def __getattr__(name: str) -> Any:
    value = globals()[name] = _names.load(name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_names.public()})
