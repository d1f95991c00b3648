"""Shapes with a face and an edge."""

from __future__ import annotations

import math

from matplotlib._data import as_points, numbers, points, scaled, spaced
from matplotlib._lacking import cosmetic, exported, lacking_in
from matplotlib._painter import corners, line_style, padded, rounded
from matplotlib._rc import rcParams
from matplotlib._rgba import CLEAR, ink, to_rgba
from matplotlib.artist import Artist, canonical
from matplotlib.path import Path, arc
from matplotlib.transforms import Affine2D, Bbox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._painter import Box, Painter
    from matplotlib._rgba import Rgba
    from matplotlib._types import Array, Color, Value
    from matplotlib.legend import Legend
    from matplotlib.text import Block


def subdivided(values: Any) -> list[float]:
    """Enough points on each side for it to bend."""
    return [part for at, value in enumerate(values) for part in spaced(value, values[(at + 1) % len(values)], 48)]


class Patch(Artist):
    _stored = Artist._stored | frozenset(
        ("facecolor", "edgecolor", "hatchcolor", "linewidth", "linestyle", "fill", "hatch", "capstyle", "joinstyle")
    )
    _edgecolor: Color | None = None
    _hatchcolor: Any = None
    _hatch: str | None = None
    _linestyle: Any = "-"
    _capstyle, _joinstyle = "butt", "miter"
    _fill = _closed = True
    zorder = 1

    if TYPE_CHECKING:
        # `Artist.__getattr__` makes these.
        def get_linewidth(self) -> float: ...
        def get_hatch(self) -> str | None: ...
        def get_fill(self) -> bool: ...
        def set_facecolor(self, value: Color, /) -> None: ...
        def set_edgecolor(self, value: Color, /) -> None: ...
        def set_linewidth(self, value: float, /) -> None: ...
        def set_hatch(self, value: str | None, /) -> None: ...
        def set_fill(self, value: bool, /) -> None: ...

    def __init__(self, **props: Any) -> None:
        self._facecolor, self._linewidth = rcParams["patch.facecolor"], rcParams["patch.linewidth"]
        self._usual_edge, self._has_edge = rcParams["patch.edgecolor"], rcParams["patch.force_edgecolor"]
        props = canonical(props)
        if "color" in props:
            props["facecolor"] = props["edgecolor"] = props.pop("color")
        self._set(props)

    def set_color(self, c: Color) -> None:
        self._set({"facecolor": c, "edgecolor": c})

    def set_linestyle(self, ls: Any) -> None:
        self._linestyle = line_style(ls)
        self._touch()

    def _edge(self) -> Color:
        if self._edgecolor is None:
            return self._usual_edge if self._has_edge or not self._fill else "none"
        return self._edgecolor

    def get_facecolor(self) -> Rgba:
        return to_rgba(self._facecolor, self._alpha if self._fill else 0)

    def get_edgecolor(self) -> Rgba:
        return to_rgba(self._edge(), self._alpha)

    def _outline(self) -> tuple[Any, Any, bytes]:
        """The xs, the ys and the path codes."""
        return (), (), b""

    def _data_points(self) -> tuple[Any, Any]:
        return self._outline()[:2]

    def _place(self, x: Any, y: Any) -> tuple[float, float]:
        return (x, y) if self.axes is None else (self.axes.xaxis._number(x), self.axes.yaxis._number(y))

    def get_path(self) -> Path:
        xs, ys, codes = self._outline()
        return Path(list(zip(xs, ys, strict=True)), codes or None)

    def _outline_box(self) -> Box | None:
        xs, ys = self.get_transform()._apply(*self._data_points())
        return (min(xs), min(ys), max(xs), max(ys)) if xs else None

    def _extent(self) -> Box | None:
        return None if self._clip_on else self._outline_box()

    def _paint(self, painter: Painter) -> None:
        transform, (xs, ys, codes) = self.get_transform(), self._outline()
        if transform._bends and isinstance(self, Rectangle):
            xs, ys = subdivided(xs), subdivided(ys)
        xs, ys = transform._apply(xs, ys)
        self._paint_outline(painter, xs, ys, codes, self._closed)

    def _paint_outline(self, painter: Painter, xs: Any, ys: Any, codes: bytes = b"", closed: bool = True) -> None:
        fill, edge = ink(self._facecolor, self._alpha) if self._fill else CLEAR, ink(self._edge(), self._alpha)
        hatch_ink = CLEAR
        if self._hatch:
            hatch_ink = edge if edge[3] and self._hatchcolor is None else ink(self._hatchcolor or self._usual_edge)
        painter.shape(
            xs, ys, fill, edge, self._linewidth, self._linestyle, codes=codes, closed=closed, hatch=self._hatch,
            hatch_ink=hatch_ink, cap=self._capstyle, join=self._joinstyle,
        )  # fmt: skip

    def _paint_key(self, painter: Painter, box: Box, _legend: Legend) -> None:
        self._paint_outline(painter, *corners(box))


class Rectangle(Patch):
    _stored = Patch._stored | {"x", "y", "width", "height", "angle"}

    if TYPE_CHECKING:
        # `Artist.__getattr__` makes these.
        def get_x(self) -> float: ...
        def get_y(self) -> float: ...
        def get_width(self) -> float: ...
        def get_height(self) -> float: ...
        def get_angle(self) -> float: ...
        def set_x(self, value: float, /) -> None: ...
        def set_y(self, value: float, /) -> None: ...
        def set_width(self, value: float, /) -> None: ...
        def set_height(self, value: float, /) -> None: ...
        def set_angle(self, value: float, /) -> None: ...

    def __init__(
        self, xy: Any, width: Any, height: Any, *, angle: float = 0.0, rotation_point: Any = "xy", **props: Any
    ) -> None:
        (self._x, self._y), self._width, self._height = xy, width, height
        self._angle, self.rotation_point = angle, rotation_point
        super().__init__(**props)

    def __str__(self) -> str:
        sizes = f"width={self._width:g}, height={self._height:g}, angle={self._angle:g}"
        return f"Rectangle(xy=({self._x:g}, {self._y:g}), {sizes})"

    def get_xy(self) -> tuple[Value, Value]:
        return self._x, self._y

    def set_xy(self, xy: Any) -> None:
        self._set({"x": xy[0], "y": xy[1]})

    xy = property(get_xy, set_xy)

    def set_bounds(self, *bounds: Any) -> None:
        self._set(dict(zip(("x", "y", "width", "height"), bounds[0] if len(bounds) == 1 else bounds, strict=True)))

    def _sides(self) -> Box:
        return (*self._place(self._x, self._y), *self._place(self._x + self._width, self._y + self._height))

    def get_bbox(self) -> Bbox:
        return Bbox.from_extents(*self._sides())

    def get_center(self) -> tuple[float, float]:
        left, bottom, right, top = self._sides()
        return (left + right) / 2, (bottom + top) / 2

    def _outline(self) -> tuple[Any, Any, bytes]:
        xs, ys = corners(self._sides())
        if self._angle:
            pivot = self.rotation_point
            x, y = (xs[0], ys[0]) if pivot == "xy" else self.get_center() if pivot == "center" else pivot
            xs, ys = Affine2D().rotate_deg_around(x, y, self._angle)._apply(xs, ys)
        return xs, ys, b""


class Polygon(Patch):
    _stored = Patch._stored | {"closed"}

    def __init__(self, xy: Any, *, closed: bool = True, **props: Any) -> None:
        (self._xs, self._ys), self._closed = points(xy), closed
        super().__init__(**props)

    def get_xy(self) -> Array:
        is_open = self._closed and self._xs and (self._xs[0], self._ys[0]) != (self._xs[-1], self._ys[-1])
        return as_points(*(values + values[:1] if is_open else values for values in (self._xs, self._ys)))

    def set_xy(self, xy: Any) -> None:
        self._xs, self._ys = points(xy)
        self._touch()

    xy = property(get_xy, set_xy)

    def _outline(self) -> tuple[Any, Any, bytes]:
        return self._xs, self._ys, b""


def polygon(xs: Any, ys: Any, **props: Any) -> Polygon:
    shape = Polygon((), **props)
    shape._xs, shape._ys = numbers(xs), numbers(ys)
    return shape


class PathPatch(Patch):
    _closed = False

    def __init__(self, path: Path, **props: Any) -> None:
        self._path = path
        super().__init__(**props)
        self._has_edge = True

    def get_path(self) -> Path:
        return self._path

    def _outline(self) -> tuple[Any, Any, bytes]:
        return self._path._xs, self._path._ys, self._path._codes


class Ellipse(Patch):
    _stored = Patch._stored | {"center", "width", "height", "angle"}
    _span = (0.0, 360.0)

    def __init__(self, xy: Any, width: float, height: float, *, angle: float = 0, **props: Any) -> None:
        self._center, self._width, self._height, self._angle = xy, width, height, angle
        super().__init__(**props)

    center = property(lambda self: self._center, lambda self, xy: self.set_center(xy))
    width = property(lambda self: self._width)
    height = property(lambda self: self._height)

    def _outline(self) -> tuple[Any, Any, bytes]:
        place = Affine2D().scale(self._width / 2, self._height / 2).rotate_deg(self._angle)
        return *place.translate(*self._place(*self._center))._apply(*arc(*self._span)), b""


class Circle(Ellipse):
    def __init__(self, xy: Any, radius: float = 5, **props: Any) -> None:
        super().__init__(xy, 2 * radius, 2 * radius, **props)

    def get_radius(self) -> float:
        return self._width / 2

    def set_radius(self, radius: float) -> None:
        self._set({"width": 2 * radius, "height": 2 * radius})

    radius = property(get_radius, set_radius)


class Arc(Ellipse):
    _fill = _closed = False

    def __init__(
        self, xy: Any, width: float, height: float, *, theta1: float = 0, theta2: float = 360, **props: Any
    ) -> None:
        self._span = theta1, theta1 + ((theta2 - theta1) % 360 or 360)
        super().__init__(xy, width, height, **props)


class RegularPolygon(Polygon):
    def __init__(self, xy: Any, numVertices: int, *, radius: float = 5, orientation: float = 0, **props: Any) -> None:
        angles = [orientation + math.tau * index / numVertices for index in range(numVertices)]
        super().__init__([(xy[0] - radius * math.sin(at), xy[1] + radius * math.cos(at)) for at in angles], **props)


class Wedge(Patch):
    def __init__(
        self, center: Any, r: float, theta1: float, theta2: float, *, width: float | None = None, **props: Any
    ) -> None:
        self.center, self.r, self.theta1, self.theta2, self.width = center, r, theta1, theta2, width
        super().__init__(**props)

    def set_width(self, width: float | None) -> None:
        self.width = width
        self._touch()

    def set_radius(self, radius: float) -> None:
        self.r = radius
        self._touch()

    def _outline(self) -> tuple[Any, Any, bytes]:
        end = self.theta2 + (360 if self.theta2 < self.theta1 else 0)
        xs, ys = arc(self.theta1, end, self.r)
        inner = ([0.0], [0.0]) if self.width is None else arc(end, self.theta1, self.r - self.width)
        # A whole ring has no seam.
        gap = [math.nan] if end - self.theta1 > 359.999 else []
        return scaled(xs + gap + inner[0], 1, self.center[0]), scaled(ys + gap + inner[1], 1, self.center[1]), b""


class FancyArrow(Polygon):
    def __init__(
        self,
        x: float,
        y: float,
        dx: float,
        dy: float,
        *,
        width: float = 0.001,
        length_includes_head: bool = False,
        head_width: float | None = None,
        head_length: float | None = None,
        shape: str = "full",
        overhang: float = 0,
        **props: Any,
    ) -> None:
        if shape != "full":
            cosmetic("an arrow's shape")
        head_width = 3 * width if head_width is None else head_width
        head_length = 1.5 * head_width if head_length is None else head_length
        tip = math.hypot(dx, dy) + (0 if length_includes_head else head_length)
        side = [(0.0, width / 2), (tip - head_length * (1 - overhang), width / 2), (tip - head_length, head_width / 2)]
        place = Affine2D().rotate(math.atan2(dy, dx)).translate(x, y)
        outline = [*side, (tip, 0.0), *((along, -across) for along, across in reversed(side))]
        super().__init__([place._point(*point) for point in outline], **props)
        self._has_edge = True


class Arrow(FancyArrow):
    def __init__(self, x: float, y: float, dx: float, dy: float, *, width: float = 1.0, **props: Any) -> None:
        head: dict[str, Any] = {"head_width": 0.6 * width, "head_length": 0.2 * math.hypot(dx, dy), "edgecolor": "none"}
        super().__init__(x, y, dx, dy, width=0.2 * width, length_includes_head=True, **head | canonical(props))


def parse_style(style: str, **more: float) -> tuple[str, dict[str, float]]:
    """From the likes of "round,pad=0.3"."""
    name, *settings = style.replace(" ", "").split(",")
    return name.lower(), {key: float(value) for key, value in (each.split("=") for each in settings if each)} | more


class _Styles:
    """`BoxStyle("Round", pad=0.1)` and `BoxStyle.Round(pad=0.1)` both give the style as text."""

    def __call__(self, name: str, **settings: float) -> str:
        return ",".join([name, *(f"{key}={value}" for key, value in settings.items())])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda **settings: self(name, **settings)


BoxStyle = ArrowStyle = ConnectionStyle = _Styles()


class FancyBboxPatch(Rectangle):
    def __init__(
        self,
        xy: Any,
        width: float,
        height: float,
        boxstyle: str = "round",
        *,
        mutation_scale: float = 1,
        mutation_aspect: float = 1,
        **props: Any,
    ) -> None:
        self._scale, self._aspect = mutation_scale, mutation_aspect or 1
        self.set_boxstyle(boxstyle)
        super().__init__(xy, width, height, **props)
        self._has_edge = True

    def set_boxstyle(self, boxstyle: str, **settings: float) -> None:
        self._shape, self._settings = parse_style(boxstyle, **settings)
        if self._shape not in ("square", "round", "round4", "circle", "ellipse"):
            cosmetic(f"boxstyle={self._shape!r}")
        self._touch()

    def _pad(self) -> float:
        return self._settings.get("pad", 0.3)

    def _around(self, box: Box, scale: float) -> tuple[Any, Any, bytes]:
        left, bottom, right, top = box = padded(box, self._pad() * scale)
        if self._shape in ("circle", "ellipse"):
            width, height = (right - left) / 2, (top - bottom) / 2
            radii = [max(width, height)] * 2 if self._shape == "circle" else [width * 1.414, height * 1.414]
            return *Affine2D().scale(*radii).translate(left + width, bottom + height)._apply(*arc(0, 360)), b""
        if self._shape == "square":
            return *corners(box), b""
        return rounded(box, self._settings.get("rounding_size", self._pad()) * scale)

    def _outline(self) -> tuple[Any, Any, bytes]:
        left, bottom, right, top = self._sides()
        xs, ys, codes = self._around((left, bottom / self._aspect, right, top / self._aspect), self._scale)
        return xs, scaled(ys, self._aspect), codes

    def _paint_behind(self, painter: Painter, block: Block) -> None:
        xs, ys, codes = self._around((0, 0, *block.size), block.font[0])
        self._paint_outline(painter, *Affine2D().rotate_deg(block.angle).translate(*block.origin)._apply(xs, ys), codes)


def text_box(props: dict[str, Any], font_size: float) -> FancyBboxPatch:
    style, pad = props.pop("boxstyle", None), props.pop("pad", None)
    if style is None:
        style = f"square,pad={(4 if pad is None else pad) / font_size}"
    elif pad is not None and "pad" not in style:
        style += f",pad={pad}"
    return FancyBboxPatch((0, 0), 1, 1, style, **props)


_ARROWS = "FancyArrowPatch", "ConnectionPatch"
__all__ = exported(globals(), *_ARROWS)


def __getattr__(name: str) -> Any:
    if name in _ARROWS:
        from matplotlib import _arrows

        return getattr(_arrows, name)
    return lacking_in(__name__)(name)
