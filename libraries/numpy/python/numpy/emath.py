"""Functions that turn complex outside their real domain."""

from __future__ import annotations

import numpy as np

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


__getattr__ = np._names.absent_from(__name__)


def widening(function: Any) -> Any:
    return lambda x, *others: function(np.asarray(x, complex) if np.any(np.real(x) < 0) else x, *others)


sqrt, log, log2, log10, power = map(widening, (np.sqrt, np.log, np.log2, np.log10, np.power))
