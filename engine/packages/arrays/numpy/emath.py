"""Functions that turn complex outside their real domain."""

import numpy as np

__getattr__ = np._names.absent_from(__name__)


def widening(function):
    return lambda x, *others: function(np.asarray(x, complex) if np.any(np.real(x) < 0) else x, *others)


sqrt, log, log2, log10, power = map(widening, (np.sqrt, np.log, np.log2, np.log10, np.power))
