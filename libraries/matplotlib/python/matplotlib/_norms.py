"""From data to the range of a colour map, which is 0 to 1."""

from __future__ import annotations

import math
from bisect import bisect_right

import _heimdall_plots as native

from matplotlib._data import MASKED_LOG, POWER, SYMMETRIC_LOG, as_array, column, numbers, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._types import Array


class Normalize:
    # As `project` takes it.
    _code: tuple[float, ...] = ()

    def __init__(self, vmin: Any = None, vmax: Any = None, clip: bool = False) -> None:
        self.vmin: Any = None if vmin is None else float(vmin)
        self.vmax: Any = None if vmax is None else float(vmax)
        self.clip = clip

    def scaled(self) -> bool:
        return self.vmin is not None and self.vmax is not None

    def autoscale_None(self, A: Any) -> None:
        if not self.scaled() and (bounds := native.bounds(numbers(A), ())):
            least = bounds[2] if self._code == (MASKED_LOG,) and bounds[2] < math.inf else bounds[0]
            self.vmin, self.vmax = (
                least if self.vmin is None else self.vmin,
                bounds[1] if self.vmax is None else self.vmax,
            )

    def autoscale(self, A: Any) -> None:
        self.vmin = self.vmax = None
        self.autoscale_None(A)

    def _shares(self, values: Column) -> Column:
        low, high = column(native.project((self.vmin, self.vmax), self._code, 1, 0))
        if low > high:
            raise ValueError("minvalue must be less than or equal to maxvalue")
        if self._code and math.isnan(low + high) and self.scaled():
            raise ValueError("Invalid vmin or vmax")
        bent = column(native.project(values, self._code, 1, 0))
        return column(native.interpolate(bent, (low, high), (0, 1)) if low < high else native.project(bent, (), 0, 0))

    def _positions(self, values: Column, _colors: int, /) -> Column:
        """For a colour map with that many colours, which matters only to `BoundaryNorm`."""
        if type(self).__call__ is not Normalize.__call__:
            return numbers(self(as_array(values)))
        shares = self._shares(values)
        return numbers([min(max(share, 0.0), 1.0) for share in shares]) if self.clip else shares

    def __call__(self, value: Any, clip: bool | None = None) -> float | Array:
        values, shape = table(value)
        self.autoscale_None(values)
        shares = self._shares(values)
        if self.clip if clip is None else clip:
            shares = numbers([min(max(share, 0.0), 1.0) for share in shares])
        return as_array(shares, shape) if shape else shares[0]

    def inverse(self, value: Any) -> Any:
        return self.vmin + value * (self.vmax - self.vmin)


class LogNorm(Normalize):
    _code = (MASKED_LOG,)

    def inverse(self, value: Any) -> Any:
        return self.vmin * (self.vmax / self.vmin) ** value


class SymLogNorm(Normalize):
    def __init__(
        self,
        linthresh: float,
        linscale: float = 1.0,
        vmin: Any = None,
        vmax: Any = None,
        clip: bool = False,
        *,
        base: float = 10,
    ) -> None:
        super().__init__(vmin, vmax, clip)
        self._options = {"linthresh": linthresh, "linscale": linscale, "base": base}
        self._code = (SYMMETRIC_LOG, linthresh, linscale / (1 - 1 / base) * math.log10(base))


class PowerNorm(Normalize):
    def __init__(self, gamma: float, vmin: Any = None, vmax: Any = None, clip: bool = False) -> None:
        super().__init__(vmin, vmax, clip)
        self.gamma = gamma

    def _shares(self, values: Column) -> Column:
        return column(native.project(super()._shares(values), (POWER, self.gamma), 1, 0))

    def inverse(self, value: Any) -> Any:
        return super().inverse(value ** (1 / self.gamma))


class TwoSlopeNorm(Normalize):
    def __init__(self, vcenter: float, vmin: Any = None, vmax: Any = None) -> None:
        if (vmin is not None and vmin >= vcenter) or (vmax is not None and vmax <= vcenter):
            raise ValueError("vmin, vcenter, and vmax must be in ascending order")
        super().__init__(vmin, vmax)
        self.vcenter = vcenter

    def autoscale_None(self, A: Any) -> None:
        super().autoscale_None(A)
        if self.scaled() and self.vmin >= self.vcenter:
            self.vmin = 2 * self.vcenter - self.vmax
        if self.scaled() and self.vmax <= self.vcenter:
            self.vmax = 2 * self.vcenter - self.vmin

    def _shares(self, values: Column) -> Column:
        return column(native.interpolate(values, (self.vmin, self.vcenter, self.vmax), (0, 0.5, 1)))

    def inverse(self, value: Any) -> Any:
        return column(native.interpolate(value, (0, 0.5, 1), (self.vmin, self.vcenter, self.vmax)))[0]


class CenteredNorm(Normalize):
    def __init__(self, vcenter: float = 0, halfrange: float | None = None, clip: bool = False) -> None:
        low, high = (None, None) if halfrange is None else (vcenter - halfrange, vcenter + halfrange)
        super().__init__(low, high, clip)
        self.vcenter = vcenter

    def autoscale_None(self, A: Any) -> None:
        if not self.scaled() and (bounds := native.bounds(numbers(A), ())):
            reach = max(self.vcenter - bounds[0], bounds[1] - self.vcenter)
            self.vmin, self.vmax = self.vcenter - reach, self.vcenter + reach


class BoundaryNorm(Normalize):
    """It gives the index of a colour, not a share."""

    def __init__(self, boundaries: Any, ncolors: int, clip: bool = False, *, extend: str = "neither") -> None:
        self.boundaries, self.Ncmap, self.extend = numbers(boundaries).tolist(), ncolors, extend
        if len(self.boundaries) < 2:
            raise ValueError(f"You must provide at least 2 boundaries (1 region) but you passed in {boundaries!r}")
        super().__init__(self.boundaries[0], self.boundaries[-1], clip)
        self._first = extend in ("min", "both")
        self._regions = len(self.boundaries) - 1 + self._first + (extend in ("max", "both"))
        if self._regions > ncolors:
            raise ValueError(f"There are {self._regions} color bins including extensions, but ncolors = {ncolors}")

    def _index(self, value: float, clip: bool) -> int:
        if not self.vmin <= value < self.vmax:
            return (-1 + clip) if value < self.vmin else self.Ncmap - clip
        region = bisect_right(self.boundaries, value) - 1 + self._first
        return int((self.Ncmap - 1) / (self._regions - 1) * region) if self._regions > 1 else (self.Ncmap - 1) // 2

    def _positions(self, values: Column, colors: int, /) -> Column:
        known = {value: (self._index(value, self.clip) + 0.5) / colors for value in set(values) if value == value}
        return numbers(list(map(known.get, values)))

    def __call__(self, value: Any, clip: bool | None = None) -> float | Array:
        values, shape = table(value)
        indices = [self._index(each, self.clip if clip is None else clip) for each in values]
        return as_array(indices, shape) if shape else indices[0]
