"""From one system of coordinates to another, and at last to pixels."""

from __future__ import annotations

import math

from matplotlib._data import added, as_array, as_points, points, scaled, table
from matplotlib._lacking import lacking_in, one_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from matplotlib._painter import Box
    from matplotlib._types import Array
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Bbox:
    x0: float
    y0: float
    x1: float
    y1: float

    def __init__(self, points: Any) -> None:
        (self.x0, self.y0), (self.x1, self.y1) = points

    @staticmethod
    def from_extents(left: float, bottom: float, right: float, top: float) -> Bbox:
        return Bbox(((left, bottom), (right, top)))

    @staticmethod
    def from_bounds(x0: float, y0: float, width: float, height: float) -> Bbox:
        return Bbox(((x0, y0), (x0 + width, y0 + height)))

    @staticmethod
    def union(bboxes: list[Bbox]) -> Bbox:
        xs, ys = [x for box in bboxes for x in box.intervalx], [y for box in bboxes for y in box.intervaly]
        return Bbox.from_extents(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def size(self) -> Array:
        return as_array([self.width, self.height])

    @property
    def bounds(self) -> Box:
        return (self.x0, self.y0, self.width, self.height)

    @property
    def extents(self) -> Array:
        return as_array([self.x0, self.y0, self.x1, self.y1])

    @property
    def intervalx(self) -> tuple[float, float]:
        return (self.x0, self.x1)

    @property
    def intervaly(self) -> tuple[float, float]:
        return (self.y0, self.y1)

    @property
    def p0(self) -> tuple[float, float]:
        return (self.x0, self.y0)

    @property
    def p1(self) -> tuple[float, float]:
        return (self.x1, self.y1)

    @property
    def xmin(self) -> float:
        return min(self.x0, self.x1)

    @property
    def xmax(self) -> float:
        return max(self.x0, self.x1)

    @property
    def ymin(self) -> float:
        return min(self.y0, self.y1)

    @property
    def ymax(self) -> float:
        return max(self.y0, self.y1)

    def get_points(self) -> Array:
        return as_array([self.p0, self.p1])

    def contains(self, x: float, y: float) -> bool:
        return self.xmin <= x <= self.xmax and self.ymin <= y <= self.ymax

    def overlaps(self, other: Bbox) -> bool:
        return (
            self.xmin <= other.xmax and other.xmin <= self.xmax and self.ymin <= other.ymax and other.ymin <= self.ymax
        )

    def count_overlaps(self, bboxes: Any) -> int:
        """Boxes that only touch do not count."""
        return sum(self.padded(-1e-9).overlaps(other) for other in bboxes)

    def padded(self, w_pad: float, h_pad: float | None = None) -> Bbox:
        h_pad = w_pad if h_pad is None else h_pad
        return Bbox.from_extents(self.x0 - w_pad, self.y0 - h_pad, self.x1 + w_pad, self.y1 + h_pad)

    def expanded(self, sw: float, sh: float) -> Bbox:
        return self.padded(self.width * (sw - 1) / 2, self.height * (sh - 1) / 2)

    def transformed(self, transform: Transform) -> Bbox:
        return Bbox((transform._point(*self.p0), transform._point(*self.p1)))

    def frozen(self) -> Bbox:
        return Bbox((self.p0, self.p1))

    def __iter__(self) -> Iterator[Any]:
        return iter((self.p0, self.p1))

    def __repr__(self) -> str:
        return f"Bbox([[{self.x0}, {self.y0}], [{self.x1}, {self.y1}]])"


def box_of(bounds: Any) -> Box:
    """From a `Bbox`, from left, bottom, width and height, or from a point."""
    left, bottom, width, height = bounds.bounds if isinstance(bounds, Bbox) else (*bounds, 0, 0)[:4]
    return left, bottom, left + width, bottom + height


class Transform:
    # Whether straight lines become curves.
    _bends = False

    def _point(self, x: float, y: float) -> tuple[float, float]:
        return x, y

    def _back(self, x: float, y: float) -> tuple[float, float]:
        return x, y

    def _apply(self, xs: Any, ys: Any) -> tuple[Any, Any]:
        moved = list(map(self._point, xs, ys))
        return [x for x, _ in moved], [y for _, y in moved]

    def _box(self, box: Box) -> Box:
        return (*self._point(box[0], box[1]), *self._point(box[2], box[3]))

    def _ends_in(self, other: Transform) -> tuple[bool, bool]:
        """For x and for y."""
        return self is other, self is other

    def transform(self, values: Any) -> Array:
        return as_points(*self._apply(*points(values))).reshape(table(values)[1])

    transform_point = transform

    def transform_bbox(self, bbox: Bbox) -> Bbox:
        return bbox.transformed(self)

    def inverted(self) -> Transform:
        return _Inverse(self)

    def __add__(self, other: Transform) -> Transform:
        return _Chain(self, other)

    def __sub__(self, other: Transform) -> Transform:
        return _Chain(self, other.inverted())


class IdentityTransform(Transform):
    pass


class _Inverse(Transform):
    def __init__(self, inner: Transform) -> None:
        self._inner = inner

    def _point(self, x: float, y: float) -> tuple[float, float]:
        return self._inner._back(x, y)

    def _back(self, x: float, y: float) -> tuple[float, float]:
        return self._inner._point(x, y)


class _Chain(Transform):
    def __init__(self, first: Transform, second: Transform) -> None:
        self._first, self._second = first, second

    def _point(self, x: float, y: float) -> tuple[float, float]:
        return self._second._point(*self._first._point(x, y))

    def _back(self, x: float, y: float) -> tuple[float, float]:
        return self._first._back(*self._second._back(x, y))

    def _apply(self, xs: Any, ys: Any) -> tuple[Any, Any]:
        return self._second._apply(*self._first._apply(xs, ys))

    def _ends_in(self, other: Transform) -> tuple[bool, bool]:
        return self._second._ends_in(other)


class _Into(Transform):
    """From the unit square into a box that may move."""

    def __init__(self, target: Callable[[], Box]) -> None:
        self._target = target

    def _point(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self._target()
        return left + x * (right - left), bottom + y * (top - bottom)

    def _back(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self._target()
        return (x - left) / (right - left), (y - bottom) / (top - bottom)

    def _apply(self, xs: Any, ys: Any) -> tuple[Any, Any]:
        left, bottom, right, top = self._target()
        return scaled(xs, right - left, left), scaled(ys, top - bottom, bottom)


class _Data(Transform):
    def __init__(self, axes: Axes) -> None:
        self._axes = axes

    def _point(self, x: float, y: float) -> tuple[float, float]:
        return self._axes.xaxis._pixel(x), self._axes.yaxis._pixel(y)

    def _back(self, x: float, y: float) -> tuple[float, float]:
        return self._axes.xaxis._value_at(x), self._axes.yaxis._value_at(y)

    def _apply(self, xs: Any, ys: Any) -> tuple[Any, Any]:
        return self._axes.xaxis._pixels(xs), self._axes.yaxis._pixels(ys)


class BlendedGenericTransform(Transform):
    def __init__(self, x_transform: Transform, y_transform: Transform) -> None:
        self._x, self._y = x_transform, y_transform

    def _point(self, x: float, y: float) -> tuple[float, float]:
        return self._x._point(x, y)[0], self._y._point(x, y)[1]

    def _back(self, x: float, y: float) -> tuple[float, float]:
        return self._x._back(x, y)[0], self._y._back(x, y)[1]

    def _apply(self, xs: Any, ys: Any) -> tuple[Any, Any]:
        return self._x._apply(xs, ys)[0], self._y._apply(xs, ys)[1]

    def _ends_in(self, other: Transform) -> tuple[bool, bool]:
        return self._x._ends_in(other)[0], self._y._ends_in(other)[1]


blended_transform_factory = BlendedGenericTransform


class Affine2D(Transform):
    def __init__(self) -> None:
        self._matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)

    def _then(self, xx: float, yx: float, xy: float, yy: float, dx: float = 0, dy: float = 0) -> Affine2D:
        a, b, c, d, e, f = self._matrix
        self._matrix = (
            xx * a + xy * b, yx * a + yy * b, xx * c + xy * d, yx * c + yy * d,
            xx * e + xy * f + dx, yx * e + yy * f + dy,
        )  # fmt: skip
        return self

    def translate(self, tx: float, ty: float) -> Affine2D:
        return self._then(1, 0, 0, 1, tx, ty)

    def scale(self, sx: float, sy: float | None = None) -> Affine2D:
        return self._then(sx, 0, 0, sx if sy is None else sy)

    def rotate(self, theta: float) -> Affine2D:
        return self._then(math.cos(theta), math.sin(theta), -math.sin(theta), math.cos(theta))

    def rotate_deg(self, degrees: float) -> Affine2D:
        return self.rotate(math.radians(degrees))

    def rotate_around(self, x: float, y: float, theta: float) -> Affine2D:
        return self.translate(-x, -y).rotate(theta).translate(x, y)

    def rotate_deg_around(self, x: float, y: float, degrees: float) -> Affine2D:
        return self.rotate_around(x, y, math.radians(degrees))

    def _point(self, x: float, y: float) -> tuple[float, float]:
        a, b, c, d, e, f = self._matrix
        return a * x + c * y + e, b * x + d * y + f

    def _back(self, x: float, y: float) -> tuple[float, float]:
        a, b, c, d, e, f = self._matrix
        return (d * (x - e) - c * (y - f)) / (a * d - b * c), (a * (y - f) - b * (x - e)) / (a * d - b * c)

    def _apply(self, xs: Any, ys: Any) -> tuple[Any, Any]:
        a, b, c, d, e, f = self._matrix
        return added(scaled(xs, a, e), ys, c), added(scaled(xs, b, f), ys, d)


class ScaledTranslation(_Into):
    def __init__(self, xt: float, yt: float, scale_trans: Transform) -> None:
        def target() -> Box:
            x, y = scale_trans._point(xt, yt)
            return x, y, x + 1, y + 1

        super().__init__(target)


def offset_copy(
    trans: Transform, fig: Figure | None = None, x: float = 0, y: float = 0, units: str = "inches"
) -> Transform:
    if one_of("units", units, ("dots", "points", "inches")) == "dots":
        return trans + Affine2D().translate(x, y)
    if fig is None:
        raise ValueError("For units of inches or points a fig kwarg is needed")
    per_inch = 72 if units == "points" else 1
    return trans + ScaledTranslation(x / per_inch, y / per_inch, fig.dpi_scale_trans)


__getattr__ = lacking_in(__name__)
