import numpy as np


def _reconstruct(cls, shape, code):
    return np.ndarray.__new__(cls, shape, "b")


def scalar(dtype, data):
    return np.frombuffer(data, dtype)[0]
