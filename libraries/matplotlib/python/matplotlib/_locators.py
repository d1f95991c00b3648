"""Where ticks go."""

from __future__ import annotations

import math

from matplotlib._data import numbers
from matplotlib._lacking import one_of, unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

MAX_TICKS = 10_000


def widened(low: float, high: float, expander: float = 0.05, tiny: float = 1e-15) -> tuple[float, float]:
    """In order, and apart."""
    if not math.isfinite(low) or not math.isfinite(high):
        return -expander, expander
    low, high, size = min(low, high), max(low, high), max(abs(low), abs(high))
    if size < 1e-280:
        return -expander, expander
    if high - low <= size * tiny:
        return low - expander * abs(low), high + expander * abs(high)
    return low, high


def multiples(step: float, first: int, last: int, offset: float = 0.0) -> list[float]:
    if last - first > MAX_TICKS:
        raise ValueError(f"a step of {step:g} would give {last - first} ticks, and an axis may have {MAX_TICKS}")
    return [index * step + offset for index in range(first, last + 1)]


class TickHelper:
    axis: Any = None

    def set_axis(self, axis: Any) -> None:
        self.axis = axis

    def _touch(self) -> None:
        if self.axis is not None:
            self.axis._touch()


class Locator(TickHelper):
    MAXTICKS = 1000

    def __call__(self) -> Sequence[float]:
        return self.tick_values(*self.axis._limits())

    def tick_values(self, vmin: Any, vmax: Any) -> Sequence[float]:
        raise NotImplementedError("Derived must override")

    def set_params(self, **params: Any) -> None:
        for name, value in params.items():
            if hasattr(self, "_" + name):
                setattr(self, "_" + name, value)
            else:
                raise TypeError(f"set_params() got an unexpected keyword argument {name!r}")
        self._touch()


class NullLocator(Locator):
    def __call__(self) -> list[float]:
        return []

    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        del vmin, vmax
        return []


class FixedLocator(Locator):
    def __init__(self, locs: Any, nbins: int | None = None) -> None:
        self.locs, self._nbins = numbers(locs).tolist(), nbins

    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        del vmin, vmax
        if not self._nbins or not self.locs:
            return self.locs
        step, nearest_zero = math.ceil(len(self.locs) / self._nbins), self.locs.index(min(self.locs, key=abs))
        return self.locs[nearest_zero % step :: step]


class MaxNLocator(Locator):
    def __init__(
        self,
        nbins: Any = 10,
        *,
        steps: Any = None,
        integer: bool = False,
        symmetric: bool = False,
        prune: str | None = None,
        min_n_ticks: int = 2,
    ) -> None:
        self._nbins, self._steps, self._integer, self._symmetric = nbins or 10, steps, integer, symmetric
        self._prune, self._min_n_ticks = one_of("prune", prune, ("upper", "lower", "both", None)), min_n_ticks

    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        if self._symmetric:
            vmin, vmax = -max(abs(vmin), abs(vmax)), max(abs(vmin), abs(vmax))
        low, high = widened(vmin, vmax, 1e-13, 1e-14)
        bins = self._nbins
        if bins == "auto":
            bins = 9 if self.axis is None else min(max(self.axis.get_tick_space(), self._min_n_ticks - 1, 1), 9)
        least = high / bins - low / bins
        decade = 10.0 ** math.floor(math.log10(least))
        shares = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10) if self._steps is None else sorted({1, *self._steps, 10})
        steps = [share * 0.1 * decade for share in shares[:-1]] + [share * decade for share in shares]
        is_whole = self._integer and math.floor(high) - math.ceil(low) + 1 >= self._min_n_ticks
        if self._integer:
            steps = [step for step in steps if step < 1 or abs(step - round(step)) < 0.001]
        # A narrow range far from zero counts its steps from a round number near it.
        is_far = abs(low + high) >= 200 * (high - low)
        origin = math.copysign(10.0 ** math.floor(math.log10(abs(low + high) / 2)), low) if is_far else 0.0
        largest = next((index for index, step in enumerate(steps) if step >= least), len(steps) - 1)
        for step in steps[largest::-1]:
            step = max(step, 1.0) if is_whole else step
            start = (low - origin) // step * step + origin
            ticks = multiples(
                step, math.floor((low - start) / step + 1e-10), math.ceil((high - start) / step - 1e-10), start
            )
            if sum(low <= tick <= high for tick in ticks) >= self._min_n_ticks:
                break
        return ticks[self._prune in ("lower", "both") : len(ticks) - (self._prune in ("upper", "both"))]


class AutoLocator(MaxNLocator):
    def __init__(self) -> None:
        super().__init__("auto", steps=(1, 2, 2.5, 5, 10))


class MultipleLocator(Locator):
    def __init__(self, base: float = 1.0, offset: float = 0.0) -> None:
        if base <= 0:
            raise ValueError("'step' must be positive")
        self._base, self._offset = float(base), offset

    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        low, high = sorted((limit - self._offset) / self._base for limit in (vmin, vmax))
        return multiples(self._base, math.ceil(low - 1e-10) - 1, math.floor(high + 0.001) + 1, self._offset)


class LinearLocator(Locator):
    def __init__(self, numticks: int | None = None) -> None:
        self._numticks = 11 if numticks is None else numticks

    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        low, high = widened(vmin, vmax)
        return multiples((high - low) / max(self._numticks - 1, 1), 0, self._numticks - 1, low)


class IndexLocator(Locator):
    def __init__(self, base: float, offset: float) -> None:
        self._base, self._offset = base, offset

    def __call__(self) -> list[float]:
        return self.tick_values(*self.axis.get_data_interval())

    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        return multiples(self._base, 0, math.floor((vmax - vmin - self._offset) / self._base), vmin + self._offset)


class AutoMinorLocator(Locator):
    def __init__(self, n: int | None = None) -> None:
        self.ndivs = n

    def __call__(self) -> list[float]:
        major = sorted(set(self.axis.get_major_locator()()))
        if len(major) < 2:
            return []
        step = major[1] - major[0]
        leading = round(10 ** (math.log10(step) % 1), 4)
        step /= self.ndivs if isinstance(self.ndivs, int) else 5 if leading in (1, 2.5, 5, 10) else 4
        low, high = sorted(round((limit - major[0]) / step) for limit in self.axis._limits())
        return multiples(step, low, high, major[0])


class LogLocator(Locator):
    def __init__(self, base: float = 10.0, subs: Any = (1.0,), *, numticks: Any = None) -> None:
        self._base, self._subs, self._numticks = float(base), "auto" if subs is None else subs, numticks

    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        vmin, vmax, base, most = min(vmin, vmax), max(vmin, vmax), self._base, self._numticks
        if vmin <= 0:
            raise ValueError("Data cannot be log-scaled because all values are <= 0.")
        if most in (None, "auto"):
            most = 9 if self.axis is None else min(max(self.axis.get_tick_space(), 2), 9)
        first, last = math.ceil(math.log(vmin, base) - 1e-10), math.floor(math.log(vmax, base) + 1e-10)
        count = last - first + 1
        if not isinstance(self._subs, str):
            subs = numbers(self._subs).tolist()
        elif count >= 10 or base < 3:
            subs = [] if self._subs == "auto" else [1.0]
        else:
            subs = [float(sub) for sub in range(2 if self._subs == "auto" else 1, math.ceil(base))]
        stride = count // (most + 1) + 1
        if subs != [1.0]:
            ticks: list[float] = [
                sub * base**power for power in range(first - 1, min(last + 1, 308)) for sub in subs
            ] * (stride == 1)
            if len(subs) > 1 and stride == 1 and sum(vmin <= tick <= vmax for tick in ticks) <= 1:
                return AutoLocator().tick_values(vmin, vmax)
            return ticks
        # Of the starts that give as many ticks as will fit, a multiple of the stride is the roundest.
        wanted = min(math.ceil(count / stride), most)
        starts = [start for start in range(first, first + stride) if len(range(start, last + 1, stride)) == wanted]
        start = next((start for start in starts if start % stride == 0), starts[0] if starts else first)
        powers = range(start - stride, last + stride + 1, stride)
        return [base**power for power in powers if power * math.log10(base) < 308]


class SymmetricalLogLocator(Locator):
    def __init__(self, transform: Any = None, subs: Any = None, linthresh: float = 2, base: float = 10) -> None:
        if transform is not None:
            raise unsupported("SymmetricalLogLocator's transform (give linthresh and base)")
        self._subs, self._linthresh, self._base, self._numticks = subs, linthresh, float(base), 15

    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        low, high, base = min(vmin, vmax), max(vmin, vmax), self._base
        if -self._linthresh <= low < high <= self._linthresh:
            return sorted({low, high} | ({0.0} if low <= 0 <= high else set()))

        def powers(near: float, far: float) -> range:
            near = max(near, self._linthresh)
            return (
                range(math.floor(math.log(near, base) + 1e-10), math.ceil(math.log(far, base)))
                if far > near
                else range(0)
            )

        below, above = powers(-high, -low + 1), powers(low, high + 1)
        stride = max((len(below) + len(above) + 1) // (self._numticks - 1), 1)
        middle = [0.0] if low < self._linthresh and high > -self._linthresh else []
        ticks = (
            [-(base**power) for power in below[::stride]][::-1] + middle + [base**power for power in above[::stride]]
        )
        return ticks if self._subs is None else [tick * sub for tick in ticks for sub in self._subs]
