import numpy as np


def _frombuffer(buffer, dtype, shape, order):
    return np.frombuffer(buffer, dtype).copy().reshape(shape, order=order)
