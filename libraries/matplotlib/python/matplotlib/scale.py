"""How an axis bends its values."""

from __future__ import annotations

import math

import _heimdall_plots as native

from matplotlib._data import LOG, MASKED_LOG, SYMMETRIC_LOG, as_array, column, is_many, numbers, scaled, table
from matplotlib._formatters import LogFormatterSciNotation, NullFormatter, ScalarFormatter
from matplotlib._lacking import lacking_in, one_of, unsupported
from matplotlib._locators import AutoLocator, LogLocator, NullLocator, SymmetricalLogLocator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from matplotlib._data import Column


class ScaleTransform:
    def __init__(self, forward: Callable[[float], float], inverse: Callable[[float], float]) -> None:
        self._forward, self._inverse = forward, inverse

    def transform(self, values: Any) -> Any:
        if not is_many(values):
            return self._forward(float(values))
        flat, shape = table(values)
        return as_array(list(map(self._forward, flat)), shape)

    def inverted(self) -> ScaleTransform:
        return ScaleTransform(self._inverse, self._forward)


class LogTransform(ScaleTransform):
    pass


class LinearScale:
    name = "linear"
    # As `project` takes it.
    code: tuple[float, ...] = ()

    def project(self, values: Any, factor: float, offset: float) -> Column:
        return column(native.project(values, self.code, factor, offset))

    def forward(self, value: float) -> float:
        return self.project(value, 1, 0)[0] if self.code else value

    def inverse(self, value: float) -> float:
        return value

    def tickers(self) -> list[Any]:
        """The major locator and formatter, and then the minor ones."""
        return [AutoLocator(), ScalarFormatter(), NullLocator(), NullFormatter()]


class LogScale(LinearScale):
    name = "log"

    def __init__(self, base: float = 10, subs: Any = None, nonpositive: str = "clip") -> None:
        self.base, self.subs = base, subs
        self.code = (LOG,) if one_of("nonpositive", nonpositive, ("clip", "mask")) == "clip" else (MASKED_LOG,)

    def inverse(self, value: float) -> float:
        return math.pow(10, min(max(value, -307), 308))

    def tickers(self) -> list[Any]:
        base = self.base
        minor = LogFormatterSciNotation(base, self.subs is not None)
        return [LogLocator(base), LogFormatterSciNotation(base), LogLocator(base, self.subs), minor]


class SymmetricalLogScale(LinearScale):
    name = "symlog"

    def __init__(self, base: float = 10, linthresh: float = 2, subs: Any = None, linscale: float = 1) -> None:
        if linthresh <= 0:
            raise ValueError("'linthresh' must be positive")
        self.base, self.linthresh, self.subs = base, linthresh, subs
        self.code = (SYMMETRIC_LOG, linthresh, linscale / (1 - 1 / base) * math.log10(base))

    def inverse(self, value: float) -> float:
        _, threshold, width = self.code
        if abs(value) <= threshold * width:
            return value / width
        return math.copysign(threshold * 10 ** min(abs(value) / threshold - width, 300), value)

    def tickers(self) -> list[Any]:
        major, minor = (SymmetricalLogLocator(None, subs, self.linthresh, self.base) for subs in (None, self.subs))
        return [major, LogFormatterSciNotation(self.base), minor, NullFormatter()]


class FuncScale(LinearScale):
    name = "function"

    def __init__(self, functions: Any) -> None:
        self._forward, self._inverse = functions

    def project(self, values: Any, factor: float, offset: float) -> Column:
        return scaled(numbers(self._forward(as_array(numbers(values)))), factor, offset)

    def forward(self, value: float) -> float:
        return self.project(value, 1, 0)[0]

    def inverse(self, value: float) -> float:
        return numbers(self._inverse(as_array([value])))[0]


ScaleBase = LinearScale


def scale_factory(scale: str, **options: Any) -> LinearScale:
    if scale in ("logit", "asinh", "functionlog"):
        raise unsupported(f"the scale {scale!r}")
    kinds: dict[str, type[LinearScale]] = {
        kind.name: kind for kind in (LinearScale, LogScale, SymmetricalLogScale, FuncScale)
    }
    return kinds[one_of("scale", scale, kinds)](**options)


__getattr__ = lacking_in(__name__)
