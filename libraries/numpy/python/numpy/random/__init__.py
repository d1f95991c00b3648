"""Random numbers, in NumPy's own streams for a given seed."""

from __future__ import annotations

import numpy as np
from numpy.random._generators import Generator, RandomState, default_rng
from numpy.random._seeding import MT19937, PCG64, BitGenerator, SeedSequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


__all__ = ["MT19937", "PCG64", "BitGenerator", "Generator", "RandomState", "SeedSequence", "default_rng"]
__all__ += [name for name in dir(RandomState) if not name.startswith("_")]

_shared = RandomState()


def __getattr__(name: str) -> Any:
    if name == "mtrand":
        return np._names.submodule("random.mtrand")
    if name.startswith("_") or not hasattr(RandomState, name):
        raise np._names.absent(__name__, name)
    method = globals()[name] = getattr(_shared, name)
    return method
