"""One of three axes, with its ticks along an edge of the box and its wall behind the data."""

from __future__ import annotations

import math

from matplotlib._data import NAN
from matplotlib._painter import union
from matplotlib._rgba import ink
from matplotlib.axis import XAxis
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._painter import Box, Painter
    from matplotlib.axes import Axes

    from mpl_toolkits.mplot3d.axes3d import Axes3D


def overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


class Pane(Rectangle):
    fill = property(lambda self: self._fill, lambda self, fill: self.set_fill(fill))


class Axis3D(XAxis):
    axes: Axes3D

    def __init__(self, axes: Axes, index: int) -> None:
        super().__init__(axes)
        self._index = index
        self.pane = Pane((0, 0), 1, 1, color=("0.95", "0.9", "0.925")[index], alpha=0.5)._adopt(axes.figure, axes)
        self.line = Line2D((), (), color=self._ticks[0].color, linewidth=0.8)._adopt(axes.figure, axes)
        self._ticks[0].has_grid = True

    def set_pane_color(self, color: Any, alpha: float | None = None) -> None:
        self.pane.set(color=color, alpha=alpha)

    def get_tick_space(self) -> int:
        return super().get_tick_space() * 5 // 6

    def _share_of(self, value: float) -> float:
        """From 0 to 1 along the box."""
        low, high = map(self._range.scale.forward, self._limits())
        return (self._range.scale.forward(value) - low) / (high - low)

    def _at(self, along: float, others: Any) -> tuple[float, float]:
        point = list(others)
        point[self._index] = along
        return self.axes._pixel_in_box(*point)

    def _edge(self) -> tuple[list[float], int]:
        """A corner of the edge that has the ticks, and the direction in which they point."""
        corner = list(self.axes._far_corner())
        if self._index < 2:
            outward = 1 - self._index
        else:
            # Of the two upright edges at the sides, the one on the right.
            outward = max(
                (0, 1),
                key=lambda index: self._at(0.5, [1 - at if index == each else at for each, at in enumerate(corner)])[0],
            )
        corner[outward] = 1 - corner[outward]
        return corner, outward

    def _arrange(self) -> None:
        if self._arranged_at == self.figure._version:
            return
        values, point, (corner, outward) = self._values(False), self.figure._dpi / 72, self._edge()
        pairs = zip(map(self._share_of, values), self._labels(False, values), strict=True)
        self._shown = [(share, label) for share, label in pairs if -1e-9 <= share <= 1 + 1e-9]
        beyond = [at + (at - 0.5) * (index == outward) for index, at in enumerate(corner)]
        (x, y), (far_x, far_y), (end_x, end_y) = self._at(0.5, corner), self._at(0.5, beyond), self._at(1, corner)
        length = math.hypot(far_x - x, far_y - y) or 1
        self._out = dx, dy = (far_x - x) / length, (far_y - y) / length
        self._blocks, widest, gap = [], 0.0, (self._ticks[0].pad + 5) * point
        for share, label in self._shown if self._ticks[0].labelled[0] else ():
            if label._text and label._visible:
                width, height = label._lay_out(0, 0).size
                at_x, at_y = self._at(share, corner)
                widest = max(widest, abs(dx) * width + abs(dy) * height)
                self._blocks.append(
                    (
                        label,
                        label._lay_out(
                            at_x + dx * (gap + width / 2), at_y + dy * (gap + height / 2), "center", "center"
                        ),
                    )
                )
        if self._index == 2:
            # The foot of this axis is the end of another.
            taken = [block.box for other in self.axes._three()[:2] if other._extent() for _, block in other._blocks]
            self._blocks = [each for each in self._blocks if not any(overlap(each[1].box, box) for box in taken)]
        words = self.label._text + (f" ({offset})" if (offset := self._range.tickers[1].get_offset()) else "")
        if words:
            own, self.label._text, self.label._rotation_mode = self.label._text, words, "anchor"
            turn = (math.degrees(math.atan2(end_y - y, end_x - x)) + 88) % 180 - 88
            self.label._rotation = turn % 360 if len(words) > 4 else 0.0
            reach = gap + 1.25 * widest + (self.labelpad + self.label._fontsize) * point
            self._blocks.append((self.label, self.label._lay_out(x + dx * reach, y + dy * reach, "center", "center")))
            self.label._text = own
        self._room, self._arranged_at = union(block.box for _, block in self._blocks), self.figure._version

    def _paint_wall(self, painter: Painter) -> None:
        far, first, second = self.axes._far_corner(), (self._index + 1) % 3, (self._index + 2) % 3
        ring = []
        for one, other in ((0, 0), (1, 0), (1, 1), (0, 1)):
            corner = list(far)
            corner[first], corner[second] = one, other
            ring.append(self.axes._pixel_in_box(*corner))
        if self.pane._visible:
            self.pane._paint_outline(painter, [x for x, _ in ring], [y for _, y in ring])

    def _paint(self, painter: Painter) -> None:
        self._arrange()
        far, (corner, _), ticks = self.axes._far_corner(), self._edge(), self._ticks[0]
        first, second = (
            [1 - at if index == (self._index + step) % 3 else at for index, at in enumerate(far)] for step in (1, 2)
        )
        grid, marks = [], []
        for share, _ in self._shown:
            (x, y), reach = self._at(share, corner), ticks.length * painter.point
            grid += [self._at(share, first), self._at(share, far), self._at(share, second), (NAN, NAN)]
            marks += [(x, y), (x + self._out[0] * reach, y + self._out[1] * reach), (NAN, NAN)]
        edge = [self._at(0, corner), self._at(1, corner)]
        for points, line in ((grid * bool(ticks.has_grid), ticks.gridline()), (marks + edge, self.line)):
            painter.line(
                [x for x, _ in points],
                [y for _, y in points],
                ink(line._color, line._alpha),
                line._linewidth,
                line._linestyle,
            )
        for label, block in self._blocks:
            label._paint_block(painter, block)
