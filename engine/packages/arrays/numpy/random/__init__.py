"""Random numbers, in NumPy's own streams for a given seed."""

import numpy as np
from numpy.random._generators import Generator, RandomState, default_rng
from numpy.random._seeding import MT19937, PCG64, BitGenerator, SeedSequence

__all__ = ["MT19937", "PCG64", "BitGenerator", "Generator", "RandomState", "SeedSequence", "default_rng"]

_shared = RandomState()


def __getattr__(name):
    if name.startswith("_") or not hasattr(RandomState, name):
        raise np._names.absent(__name__, name)
    method = globals()[name] = getattr(_shared, name)
    return method
