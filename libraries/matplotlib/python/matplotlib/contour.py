"""Lines of equal height, or the bands between them."""

from __future__ import annotations

import math
from itertools import pairwise

import _heimdall_plots as native

from matplotlib._data import INF, MASKED_LOG, NAN, as_array, column, numbers
from matplotlib._lacking import lacking_in
from matplotlib._rgba import ink, is_word, several
from matplotlib.collections import Collection, _nth
from matplotlib.text import Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._painter import Painter
    from matplotlib._types import Array, Colors
    from matplotlib.text import Block


class ContourLabel(Text):
    """It lies along its line, whatever the shape of the axes."""

    _toward = (0.0, 0.0)

    def _block(self) -> Block | None:
        (x, y), (to_x, to_y) = self._anchor(), self.get_transform()._point(*self._toward)
        self._rotation = ((math.degrees(math.atan2(to_y - y, to_x - x)) + 90) % 180 - 90) % 360
        return super()._block()


class QuadContourSet(Collection):
    def __init__(
        self, grid: tuple[Column, Column, Column, int], levels: list[float], filled: bool, extend: str
    ) -> None:
        super().__init__()
        self._levels, self.filled, self.extend, self._closed = levels, filled, extend, filled
        self.zorder = 1 if filled else 2
        self._edges_of_bands = [-INF] * (extend in ("min", "both")) + levels + [INF] * (extend in ("max", "both"))
        bands = list(zip(self._edges_of_bands, self._edges_of_bands[1:], strict=False))
        parts: list[Any] = bands if filled else [(level,) for level in levels]
        self._shapes = [(column(xs), column(ys), b"") for xs, ys in (native.contour(*grid, part) for part in parts)]
        reach = levels[-1] - levels[0] or 1
        self._layers = numbers(
            [min(max(sum(part) / len(part), levels[0] - reach), levels[-1] + reach) for part in parts]
        )
        # Colours that were given, in place of the map's.
        self._given: bytes | None = None
        # Each with the index of its line, and the gap that it needs on either side.
        self._labels: list[tuple[ContourLabel, int, float | None]] = []

    @property
    def levels(self) -> Array:
        return as_array(self._levels)

    @property
    def labelTexts(self) -> list[Text]:
        return [label for label, _, _ in self._labels]

    @property
    def allsegs(self) -> list[list[Array]]:
        return [
            [as_array(list(zip(xs[start:end], ys[start:end], strict=True))) for start, end in runs(xs)]
            for xs, ys, _ in self._shapes
        ]

    def _inks(self, values: Any, alpha: float | None = None) -> bytes:
        if self._given is None:
            if values is self._layers and self.filled and self.norm._code == (MASKED_LOG,):
                # On a log scale the middle of a band is its geometric mean.
                values = numbers(
                    [
                        math.sqrt(max(low, self._levels[0] / 100) * min(high, self._levels[-1] * 100))
                        for low, high in pairwise(self._edges_of_bands)
                    ]
                )
            return super()._inks(values, alpha)
        edges = self._edges_of_bands[1:-1] if self.filled else self._levels[1:]
        inks = [_nth(self._given, sum(value >= edge for edge in edges)) for value in values]
        return b"".join(each if alpha is None else each[:3] + bytes([round(alpha * 255)]) for each in inks)

    def set_color(self, c: Colors) -> None:
        self._given = b"".join(map(ink, several(c)))
        self._touch()

    def set_edgecolor(self, c: Colors) -> None:
        if not self.filled:
            self.set_color(c)
        # A band is made of many cells, and has no outline. "face" only hides seams, and there are none.
        self._warn_of(edgecolor=self.filled and not is_word(c, "face", "none"))

    def _paint(self, painter: Painter) -> None:
        inks, transform = self._inks(self._layers, self._alpha), self.get_transform()
        self._warn_of(hatch=self._hatch)
        for index, (xs, ys, _) in enumerate(self._shapes):
            xs, ys = map(numbers, transform._apply(xs, ys))
            if self.filled:
                # Without codes the outline would be thinned, which leaves cracks.
                painter.shape(xs, ys, _nth(inks, index), codes=b"\2" * len(xs), crisp=True)
                continue
            for label, line, gap in self._labels:
                if line == index and gap is not None and (block := label._block()):
                    middle, reach = label._anchor(), block.size[0] / 2 + gap
                    for at, point in enumerate(zip(xs, ys, strict=True)):
                        if math.dist(point, middle) < reach:
                            ys[at] = NAN
            width, style = self._widths[index % len(self._widths)], self._styles[index % len(self._styles)]
            painter.line(xs, ys, _nth(inks, index), width, style, self._capstyle, self._joinstyle)

    def clabel(
        self,
        levels: Any = None,
        *,
        fontsize: Any = None,
        inline: bool = True,
        inline_spacing: float = 5,
        fmt: Any = None,
        colors: Any = None,
        zorder: float | None = None,
    ) -> list[Text]:
        from matplotlib._formatters import ScalarFormatter

        wanted = self._levels if levels is None else numbers(levels).tolist()
        made: list[Text] = []
        taken: list[Any] = []
        usual = dict(zip(self._levels, ScalarFormatter(False).format_ticks(self._levels), strict=True))
        inks, box = self._inks(self._layers), self.axes._box()
        for index, (level, (xs, ys, _)) in enumerate(zip(self._levels, self._shapes, strict=False)):
            if level not in wanted or self.filled:
                continue
            words = (
                usual[level]
                if fmt is None
                else fmt % level
                if isinstance(fmt, str)
                else fmt(level)
                if callable(fmt)
                else fmt[level]
            )
            color = tuple(
                part / 255
                for part in (
                    _nth(inks, index) if colors is None else ink(several(colors)[index % len(several(colors))])
                )
            )
            pixels = list(zip(*self.get_transform()._apply(xs, ys), strict=True))
            for start, end in runs(xs):
                label = ContourLabel(
                    0,
                    0,
                    words,
                    size=fontsize,
                    color=color,
                    ha="center",
                    va="center",
                    rotation_mode="anchor",
                    zorder=zorder,
                )
                width = label._adopt(self.figure, self.axes)._lay_out(0, 0).size[0]
                if (at := clearest(pixels, start, end, width, taken, box)) is not None:
                    label._x, label._y, label._toward = xs[at], ys[at], (xs[at + 1], ys[at + 1])
                    taken.append(pixels[at])
                    self._labels.append((self.axes.add_artist(label), index, inline_spacing if inline else None))
                    made.append(label)
        return made


ContourSet = QuadContourSet


def runs(xs: Column) -> list[tuple[int, int]]:
    ends = [at for at, x in enumerate(xs) if x != x]
    return list(zip([0, *(end + 1 for end in ends)], ends, strict=False))


def clearest(pixels: list[Any], start: int, end: int, width: float, taken: list[Any], box: Any) -> int | None:
    """The point of a line that is farthest from other labels and from the frame, if the line is long enough."""
    if sum(map(math.dist, pixels[start : end - 1], pixels[start + 1 : end])) < 3 * width:
        return None

    def room(at: int) -> float:
        x, y = pixels[at]
        edge = min(x - box[0], y - box[1], box[2] - x, box[3] - y)
        return min([2 * edge, 4 * width, *(math.dist(pixels[at], other) for other in taken)])

    best = max(range(start, end - 1, max((end - start) // 24, 1)), key=room)
    return best if room(best) > width else None


__getattr__ = lacking_in(__name__)
