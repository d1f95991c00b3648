"""Artists in space. Each is drawn from back to front."""

from __future__ import annotations

import math

import _heimdall_plots as native
from matplotlib._data import NAN, column, numbers, table
from matplotlib._lacking import lacking_in
from matplotlib.collections import Collection, PathCollection, _nth
from matplotlib.lines import Line2D, stepped
from matplotlib.text import Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._painter import Painter

    from mpl_toolkits.mplot3d.axes3d import Axes3D

# The direction of the light: from the south-west, and a little above.
_LIGHT = (-2 / 3, -2 / 3, 1 / 3)


class Line3D(Line2D):
    def __init__(self, xs: Any, ys: Any, zs: Any, **props: Any) -> None:
        super().__init__(xs, ys, **props)
        self._space = numbers(xs), numbers(ys), numbers(zs)

    def get_data_3d(self) -> tuple[Column, Column, Column]:
        return self._space

    def set_data_3d(self, xs: Any, ys: Any, zs: Any) -> None:
        self._space = numbers(xs), numbers(ys), numbers(zs)
        self._touch()

    def _paint(self, painter: Painter) -> None:
        xs, ys, _ = self.axes._project(*self._space)
        self._paint_line(
            painter,
            *((xs, ys) if self._drawstyle == "default" else stepped(numbers(xs), numbers(ys), self._drawstyle[6:])),
        )
        self._paint_markers(painter, *((xs, ys) if self._markevery is None else map(self._marked, (xs, ys))))


class Text3D(Text):
    axes: Axes3D
    _z = 0.0

    def _anchor(self) -> tuple[float, float]:
        return self.axes._pixel(self._x, self._y, self._z)


class Path3DCollection(PathCollection):
    _space: Any
    _fades = True

    def _depth(self) -> float:
        return min(self.axes._project(*self._space)[2], default=0.0)

    def _paint(self, painter: Painter) -> None:
        xs, ys, depths = self.axes._project(*self._space)
        order = sorted(range(len(xs)), key=depths.__getitem__, reverse=True)
        start = len(painter.items)
        self._paint_at(
            painter,
            [xs[at] for at in order],
            [ys[at] for at in order],
            [self._sizes[at % len(self._sizes)] for at in order],
        )
        near, far, _ = native.bounds(depths, ()) or (0, 0, 0)
        shares = [
            1 - 0.7 * (depths[at] - near) / (far - near) if self._fades and near <= depths[at] <= far > near else 1
            for at in order
        ]

        def in_order(inks: bytes) -> bytes:
            each = (_nth(inks, at) for at in order)
            return b"".join(ink[:3] + bytes([round(ink[3] * share)]) for ink, share in zip(each, shares, strict=True))

        painter.items[start:] = [
            (*item[:-3], in_order(item[-3]), in_order(item[-2]), item[-1]) for item in painter.items[start:]
        ]


class Poly3DCollection(Collection):
    def __init__(self, verts: Any, *, shade: bool = False, **props: Any) -> None:
        super().__init__(**props)
        self._is_shaded = shade
        # Every corner, and where each face starts and ends among them.
        corners, self._spans = numbers(()), []
        for face in verts:
            start = len(corners) // 3
            corners.extend(table(face)[0])
            self._spans.append((start, len(corners) // 3))
        self._space = corners[::3], corners[1::3], corners[2::3]

    def _depth(self) -> float:
        return min(column(native.finite(self.axes._project(*self._space)[2])), default=0.0)

    def _brightness(self, start: int) -> float:
        (a, b, c), (d, e, f) = ([values[start + step] - values[start] for values in self._space] for step in (1, 2))
        normal = b * f - c * e, c * d - a * f, a * e - b * d
        length = math.hypot(*normal)
        return 0.65 + 0.35 * math.sumprod(normal, _LIGHT) / length if length > 0 else 0.65

    def _paint(self, painter: Painter) -> None:
        (xs, ys, depths), (faces, edges) = self.axes._project(*self._space), self._both_inks()
        self._warn_of(hatch=self._hatch)
        distances = [(sum(depths[start:end]) / (end - start), index) for index, (start, end) in enumerate(self._spans)]
        for _, index in sorted((each for each in distances if each[0] == each[0]), reverse=True):
            (start, end), face, edge = self._spans[index], _nth(faces, index), _nth(edges, index)
            width, style = self._widths[index % len(self._widths)], self._styles[index % len(self._styles)]
            if self._is_shaded:
                share = self._brightness(start)
                face = bytes(round(part * share) for part in face[:3]) + face[3:]
            painter.shape(xs[start:end], ys[start:end], face, edge, width, style, join="round", crisp=True)


class Line3DCollection(Collection):
    _closed = False

    def __init__(self, segments: Any, **props: Any) -> None:
        super().__init__(**{"edgecolor": "C0", "linewidth": 1.5} | props)
        self._lines = [table(segment)[0] for segment in segments]
        every = numbers([value for line in self._lines for value in (*line, NAN, NAN, NAN)])
        self._space = every[::3], every[1::3], every[2::3]

    def _depth(self) -> float:
        return min(column(native.finite(self.axes._project(*self._space)[2])), default=0.0)

    def _paint(self, painter: Painter) -> None:
        self._paint_shapes(
            painter, [(*self.axes._project(line[::3], line[1::3], line[2::3])[:2], b"") for line in self._lines]
        )


__getattr__ = lacking_in(__name__)
