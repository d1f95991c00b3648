"""Axes on which x is an angle and y is a distance from the middle."""

from __future__ import annotations

import math

import _heimdall_plots as native

from matplotlib._data import NAN, column, numbers, scaled
from matplotlib._formatters import Formatter
from matplotlib._lacking import one_of
from matplotlib._locators import Locator, MaxNLocator
from matplotlib._painter import around
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.path import arc
from matplotlib.transforms import Transform

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._painter import Painter
    from matplotlib._ticks import Tick
    from matplotlib.axis import Axis
    from matplotlib.lines import Line2D
    from matplotlib.text import Text

COMPASS = ("E", "NE", "N", "NW", "W", "SW", "S", "SE")


class PolarTransform(Transform):
    _bends = True

    def __init__(self, axes: PolarAxes) -> None:
        self._axes = axes

    def _apply(self, xs: Any, ys: Any) -> tuple[Any, Any]:
        axes = self._axes
        x, y, _ = axes._circle()
        across, up = native.polar(scaled(xs, axes._direction, axes._offset), axes.yaxis._pixels(ys))
        return scaled(column(across), 1, x), scaled(column(up), 1, y)

    def _point(self, x: float, y: float) -> tuple[float, float]:
        xs, ys = self._apply(x, y)
        return xs[0], ys[0]

    def _back(self, x: float, y: float) -> tuple[float, float]:
        axes = self._axes
        middle_x, middle_y, _ = axes._circle()
        angle = (math.atan2(y - middle_y, x - middle_x) - axes._offset) * axes._direction
        return angle % math.tau, axes.yaxis._value_at(math.hypot(x - middle_x, y - middle_y))


class ThetaLocator(Locator):
    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        if abs(vmax - vmin) > math.tau - 1e-9:
            return [vmin + math.tau * index / 8 for index in range(8)]
        return [
            math.radians(at)
            for at in MaxNLocator(8, steps=(1, 1.5, 3, 4.5, 9, 10)).tick_values(math.degrees(vmin), math.degrees(vmax))
        ]


class ThetaFormatter(Formatter):
    def __call__(self, x: float, pos: int | None = None) -> str:
        del pos
        return f"{math.degrees(x):.0f}\N{DEGREE SIGN}"


def seen(axis: Axis) -> list[tuple[float, Any]]:
    values, (low, high) = axis._values(False), sorted(axis._limits())
    pairs = zip(values, axis._labels(False, values), strict=True)
    return [(value, label) for value, label in pairs if low - 1e-9 <= value <= high + 1e-9]


def paint(axis: Axis, painter: Painter, xs: list[float], ys: list[float]) -> None:
    axis._arrange()
    if axis._ticks[0].has_grid:
        axis._ticks[0].paint_grid(painter, xs, ys)


def finish(axis: Axis, blocks: list[Any]) -> None:
    """Adds the axis's own label."""
    is_labelled, box = any(axis._ticks[0].labelled), axis.axes._box()
    axis._blocks = [(label, block) for label, block in blocks if is_labelled and label._visible and label._text]
    room = around(box, *(block.box for _, block in axis._blocks + (axis.axes.xaxis._blocks if not axis._is_x else [])))
    axis._add_label(box, list(room[axis._is_x :: 2]), axis.figure._dpi / 72)
    axis._room = around(box, *(block.box for _, block in axis._blocks))


class ThetaAxis(XAxis):
    def _arrange(self) -> None:
        (x, y, radius), blocks = self.axes._circle(), []
        gap = (self._ticks[0].pad + 3) * self.figure._dpi / 72
        for value, label in seen(self):
            angle = value * self.axes._direction + self.axes._offset
            cos, sin = math.cos(angle), math.sin(angle)
            left, bottom, right, top = label._lay_out(0, 0, "center", "center").box
            # However long it is, it stays clear of the circle.
            dx, dy = (
                min(max(2 * share, -1), 1) * size / 2 for share, size in ((cos, right - left), (sin, top - bottom))
            )
            blocks.append(
                (
                    label,
                    label._lay_out(x + (radius + gap) * cos + dx, y + (radius + gap) * sin + dy, "center", "center"),
                )
            )
        finish(self, blocks)

    def _paint(self, painter: Painter) -> None:
        angles = [value for value, _ in seen(self) for _ in range(3)]
        paint(self, painter, *self.axes.transData._apply(angles, [*self.axes.get_ylim(), NAN] * (len(angles) // 3)))


class RadialAxis(YAxis):
    def _mapping(self) -> tuple[float, float]:
        low, high = self._limits()
        start, end = map(self._range.scale.forward, (low if self.axes._origin is None else self.axes._origin, high))
        factor = self.axes._circle()[2] / (end - start)
        return factor, -start * factor

    def _limits(self) -> tuple[float, float]:
        low, high = super()._limits()
        return (
            (0.0, high)
            if self._range.is_auto and self._low >= 0 and low < high and not self._range.scale.code
            else (low, high)
        )

    def _rings(self) -> list[tuple[float, Any]]:
        return [(value, label) for value, label in seen(self) if self._pixel(value) > 1e-6]

    def _arrange(self) -> None:
        axes = self.axes
        axes.xaxis._arrange()
        angle = math.radians(axes._label_angle) if axes._is_whole() else axes.get_xlim()[0]
        finish(
            self,
            [
                (label, label._lay_out(*axes.transData._point(angle, value), "left", "bottom"))
                for value, label in self._rings()
            ],
        )

    def _paint(self, painter: Painter) -> None:
        rings = [self.axes._arc(self._pixel(value)) for value, _ in self._rings()]
        paint(self, painter, *([at for ring in rings for at in (*ring[part], NAN)] for part in (0, 1)))


class PolarAxes(Axes):
    name = "polar"
    _box_aspect = 1.0

    def clear(self) -> None:
        self._offset, self._direction, self._label_angle = 0.0, 1, 22.5
        self._origin: float | None = None
        super().clear()
        self.xaxis._range.suggest(ThetaLocator(), ThetaFormatter())
        self.xaxis._set_limits(0, math.tau)
        self.grid(True)

    cla = clear

    def _data_transform(self) -> Transform:
        return PolarTransform(self)

    def _spine_names(self) -> tuple[str, ...]:
        return ("polar",)

    def _make_axis(self) -> tuple[Any, Any]:
        return ThetaAxis(self), RadialAxis(self)

    def _circle(self) -> tuple[float, float, float]:
        left, bottom, right, top = self._box()
        return (left + right) / 2, (bottom + top) / 2, (right - left) / 2

    def _is_whole(self) -> bool:
        return abs(self.get_xlim()[1] - self.get_xlim()[0]) > math.tau - 1e-9

    def _arc(self, radius: float) -> tuple[list[float], list[float]]:
        x, y, _ = self._circle()
        start, end = (math.degrees(limit * self._direction + self._offset) for limit in self.get_xlim())
        xs, ys = arc(start, end, radius)
        return [x + each for each in xs], [y + each for each in ys]

    def _outline(self) -> tuple[Any, Any]:
        (xs, ys), (inner_xs, inner_ys) = self._arc(self._circle()[2]), self._arc(self.yaxis._pixel(self.get_ylim()[0]))
        if self._is_whole() and self._origin is None:
            return xs, ys
        gap = [NAN] * self._is_whole()
        return xs + gap + inner_xs[::-1], ys + gap + inner_ys[::-1]

    def _paint(self, painter: Painter, is_transparent: bool = False) -> None:
        super()._paint(painter, is_transparent)
        # The distances lie among the data, so they go over it.
        painter.confine(None)
        for axis in self._named("both"):
            for label, block in axis._blocks if self.axison and axis._visible else ():
                label._paint_block(painter, block)

    def set_theta_offset(self, offset: float) -> None:
        self._offset = offset
        self._touch()

    def get_theta_offset(self) -> float:
        return self._offset

    def set_theta_zero_location(self, loc: str, offset: float = 0.0) -> None:
        self.set_theta_offset(math.radians(45 * COMPASS.index(one_of("loc", loc, COMPASS)) + offset))

    def set_theta_direction(self, direction: Any) -> None:
        one_of("direction", direction, (-1, 1, "clockwise", "counterclockwise", "anticlockwise"))
        self._direction = -1 if direction in (-1, "clockwise") else 1
        self._touch()

    def get_theta_direction(self) -> int:
        return self._direction

    def set_thetamin(self, thetamin: float) -> None:
        self.set_xlim(left=math.radians(thetamin))

    def set_thetamax(self, thetamax: float) -> None:
        self.set_xlim(right=math.radians(thetamax))

    def set_thetalim(self, minval: float, maxval: float) -> None:
        self.set_xlim(minval, maxval)

    def set_thetagrids(self, angles: Any, labels: Any = None, **props: Any) -> tuple[list[Line2D], list[Text]]:
        self.set_xticks(scaled(numbers(angles), math.pi / 180), labels)
        for label in self.xaxis._ticks[0]._labels:
            label._set(props)
        return self.get_xgridlines(), self.get_xticklabels()

    def set_rgrids(
        self, radii: Any, labels: Any = None, angle: float | None = None, **props: Any
    ) -> tuple[list[Line2D], list[Text]]:
        self.set_yticks(radii, labels)
        self.set_rlabel_position(self._label_angle if angle is None else angle)
        for label in self.yaxis._ticks[0]._labels:
            label._set(props)
        return self.get_ygridlines(), self.get_yticklabels()

    def set_rlabel_position(self, value: float) -> None:
        self._label_angle = value
        self._touch()

    def set_rorigin(self, rorigin: float) -> None:
        self._origin = rorigin
        self._touch()

    def set_rmax(self, rmax: float) -> None:
        self.set_ylim(top=rmax)

    def set_rmin(self, rmin: float) -> None:
        self.set_ylim(bottom=rmin)

    def get_rmax(self) -> float:
        return self.get_ylim()[1]

    def get_rmin(self) -> float:
        return self.get_ylim()[0]

    def set_rlim(self, *args: Any, **limits: Any) -> tuple[float, float]:
        return self.set_ylim(*args, **limits)

    def set_rticks(self, *args: Any, **props: Any) -> list[Tick]:
        return self.set_yticks(*args, **props)

    def set_rscale(self, value: str, **options: Any) -> None:
        self.set_yscale(value, **options)
