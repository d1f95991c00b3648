"""Where libraries such as networkx look for the generator that `np.random.seed` sets."""

from numpy.random import _shared
from numpy.random._generators import RandomState

__all__ = ["RandomState"]

_rand = _shared
