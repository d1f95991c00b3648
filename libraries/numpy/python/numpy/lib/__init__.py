"""NumPy's odds and ends."""

import numpy as np
from numpy.lib import stride_tricks

__all__ = ["stride_tricks"]
__getattr__ = np._names.absent_from(__name__)
