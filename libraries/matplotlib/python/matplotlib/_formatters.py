"""What ticks say."""

from __future__ import annotations

import math

from matplotlib._lacking import cosmetic
from matplotlib._locators import TickHelper
from matplotlib._rc import rcParams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Formatter(TickHelper):
    locs: Any = ()

    def __call__(self, x: Any, pos: int | None = None) -> str:
        raise NotImplementedError("Derived must override")

    def set_locs(self, locs: Any) -> None:
        self.locs = locs

    def format_ticks(self, values: Any) -> list[str]:
        self.set_locs(values)
        return [self(value, index) for index, value in enumerate(values)]

    def format_data(self, value: Any) -> str:
        return self(value)

    def get_offset(self) -> str:
        return ""

    @staticmethod
    def fix_minus(s: str) -> str:
        return s.replace("-", "\N{MINUS SIGN}") if rcParams["axes.unicode_minus"] else s


class NullFormatter(Formatter):
    def __call__(self, x: float, pos: int | None = None) -> str:
        del x, pos
        return ""


class FixedFormatter(Formatter):
    def __init__(self, seq: Any) -> None:
        self.seq = seq

    def __call__(self, x: float, pos: int | None = None) -> str:
        del x
        return "" if pos is None or pos >= len(self.seq) else self.seq[pos]


class FuncFormatter(Formatter):
    def __init__(self, func: Callable[[float, int | None], str]) -> None:
        self.func = func

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.func(x, pos)


class FormatStrFormatter(Formatter):
    def __init__(self, fmt: str) -> None:
        self.fmt = fmt

    def __call__(self, x: float, pos: int | None = None) -> str:
        del pos
        return self.fmt % x


class StrMethodFormatter(FormatStrFormatter):
    def __call__(self, x: float, pos: int | None = None) -> str:
        text = self.fmt.format(x=x, pos=pos)
        return self.fix_minus(text) if x < 0 else text


class ScalarFormatter(Formatter):
    """As few decimals as tell the ticks apart. What they share moves to the end of the axis."""

    offset, orderOfMagnitude, _decimals = 0.0, 0, 3

    def __init__(self, useOffset: Any = None, useMathText: bool | None = None, useLocale: bool | None = None) -> None:
        self._scientific, self._powerlimits = True, rcParams["axes.formatter.limits"]
        self.set_useOffset(rcParams["axes.formatter.useoffset"] if useOffset is None else useOffset)
        self.set_useMathText(rcParams["axes.formatter.use_mathtext"] if useMathText is None else useMathText)
        if useLocale:
            cosmetic("useLocale")

    def set_useOffset(self, val: Any) -> None:
        self._finds_offset, self.offset = val is True, 0.0 if isinstance(val, bool) else val
        self._touch()

    def get_useOffset(self) -> bool:
        return self._finds_offset

    def set_useMathText(self, val: bool) -> None:
        self._is_maths = val
        self._touch()

    def set_scientific(self, b: bool) -> None:
        self._scientific = b
        self._touch()

    def set_powerlimits(self, lims: tuple[int, int]) -> None:
        self._powerlimits = lims
        self._touch()

    def set_locs(self, locs: Any) -> None:
        self.locs = locs
        if not len(locs):
            return
        low, high = sorted(self.axis._limits()) if self.axis else (min(locs), max(locs))
        seen = [value for value in locs if low <= value <= high]
        if self._finds_offset:
            self.offset = shared_digits(min(seen), max(seen)) if seen else 0.0
        size = high - low if self.offset else max(map(abs, seen), default=0)
        power, (least, most) = math.floor(math.log10(size)) if size else 0, self._powerlimits
        power = least if least == most != 0 else 0 if least < power < most else power
        self.orderOfMagnitude = power if self._scientific else 0
        values = [
            (value - self.offset) / 10.0**self.orderOfMagnitude
            for value in (locs if len(locs) > 1 else (*locs, low, high))
        ]
        spread = max(values) - min(values) or max(map(abs, values)) or 1
        finest, values = 3 - math.floor(math.log10(spread)), values[: len(locs)]
        self._decimals, error = max(finest - 4, 0), 10.0**-finest
        while self._decimals <= finest and any(abs(value - round(value, self._decimals)) >= error for value in values):
            self._decimals += 1

    def __call__(self, x: float, pos: int | None = None) -> str:
        del pos
        value = (x - self.offset) / 10.0**self.orderOfMagnitude
        return self.fix_minus(f"{round(value, self._decimals) + 0.0:.{self._decimals}f}") if len(self.locs) else ""

    def get_offset(self) -> str:
        power, text = self.orderOfMagnitude, ""
        if power:
            text = f"$\\times10^{{{power}}}$" if self._is_maths else f"1e{power}"
        if self.offset:
            digits, exponent = f"{self.offset:+.9e}".split("e")
            text += digits.rstrip("0").rstrip(".") + (f"e{int(exponent)}" if int(exponent) else "")
        return self.fix_minus(text) if len(self.locs) else ""


def shared_digits(first: float, last: float) -> float:
    """The leading digits of both, if there are four or more."""
    if first == last or first <= 0 <= last:
        return 0.0
    near, far = sorted((abs(first), abs(last)))
    power = math.ceil(math.log10(far))
    while near // 10.0 ** (power - 1) == far // 10.0 ** (power - 1):
        power -= 1
    # They lie close on either side of a round number.
    if (far - near) / 10.0**power <= 0.01:
        while far // 10.0 ** (power - 1) - near // 10.0 ** (power - 1) <= 1:
            power -= 1
    leading = far // 10.0**power
    return math.copysign(leading * 10.0**power, first) if leading >= 1000 else 0.0


class LogFormatter(Formatter):
    _labelled: Any = None

    def __init__(self, base: float = 10.0, labelOnlyBase: bool = False, minor_thresholds: Any = None) -> None:
        self._base, self.labelOnlyBase, self.minor_thresholds = float(base), labelOnlyBase, minor_thresholds or (1, 0.4)

    def set_locs(self, locs: Any) -> None:
        low, high = sorted(self.axis._limits()) if self.axis else (0, 0)
        self.locs, self._labelled = locs, None
        if low > 0:
            self._labelled = {1}
            first, last = math.log(low, self._base), math.log(high, self._base)
            if math.floor(last + 1e-10) - math.ceil(first - 1e-10) + 1 <= self.minor_thresholds[0]:
                self._labelled = {1, 2, 3, 4, 6, 10} if last - first > self.minor_thresholds[1] else None

    def __call__(self, x: float, pos: int | None = None) -> str:
        del pos
        if x == 0:
            return self._spell("", 0.0, 0)
        power = math.floor(math.log(abs(x), self._base) + 1e-10)
        leading = round(abs(x) / self._base**power, 10)
        if leading != 1 and (self.labelOnlyBase or (self._labelled and round(leading) not in self._labelled)):
            return ""
        return self._spell("-" * (x < 0), leading, power)

    def _spell(self, sign: str, leading: float, power: int, /) -> str:
        value = leading * self._base**power
        return self.fix_minus(sign + (f"{value:g}" if 1 <= value <= 1e4 or not value else f"{value:.0e}"))


class LogFormatterExponent(LogFormatter):
    def _spell(self, _sign: str, leading: float, power: int, /) -> str:
        return self.fix_minus(f"{power + math.log(leading, self._base):.3g}") if leading else "0"


class LogFormatterSciNotation(LogFormatter):
    def _spell(self, sign: str, leading: float, power: int, /) -> str:
        factor = "" if leading == 1 else f"{leading:g}\\times"
        return "$\\mathdefault{" + (f"{sign}{factor}{self._base:g}^{{{power}}}" if leading else "0") + "}$"


class LogFormatterMathtext(LogFormatterSciNotation):
    pass


class PercentFormatter(Formatter):
    def __init__(
        self, xmax: float = 100, decimals: int | None = None, symbol: str | None = "%", is_latex: bool = False
    ) -> None:
        del is_latex
        self.xmax, self.decimals, self.symbol = xmax, decimals, symbol or ""

    def __call__(self, x: float, pos: int | None = None) -> str:
        del pos
        low, high = self.axis._limits() if self.axis else (0, self.xmax)
        return self.fix_minus(self.format_pct(x, abs(high - low)))

    def format_pct(self, x: float, display_range: float) -> str:
        decimals, spread = self.decimals, 100 * display_range / self.xmax
        if decimals is None:
            decimals = min(max(math.ceil(2 - math.log10(2 * spread)), 0), 5) if spread > 0 else 0
        return f"{100 * (x / self.xmax):.{int(decimals)}f}{self.symbol}"


class EngFormatter(Formatter):
    def __init__(self, unit: str = "", places: int | None = None, sep: str = " ") -> None:
        self.unit, self.places, self.sep = unit, places, sep

    def __call__(self, x: float, pos: int | None = None) -> str:
        del pos
        group = min(max(math.floor(math.log10(abs(x)) / 3), -8), 8) if x else 0
        suffix = "yzafpn\N{MICRO SIGN}m kMGTPEZY"[group + 8].strip() + self.unit
        digits = format(x / 1000.0**group + 0.0, "g" if self.places is None else f".{self.places}f")
        return self.fix_minus(digits) + (self.sep + suffix if suffix else "")

    def format_eng(self, num: float) -> str:
        return self(num)
