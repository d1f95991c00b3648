"""The older name of `numpy.strings`."""

import numpy as np
from numpy import strings

split, rsplit, splitlines = (strings._method(name, object) for name in ("split", "rsplit", "splitlines"))


def partition(a, sep):
    return np.stack(strings.partition(a, sep), -1)


def __getattr__(name):
    if name.startswith("_") or not hasattr(strings, name):
        raise np._names.absent(__name__, name)
    return getattr(strings, name)
