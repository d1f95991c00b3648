"""Arrows whose heads have their size in points."""

from __future__ import annotations

import math

from matplotlib._lacking import cosmetic
from matplotlib._painter import padded
from matplotlib._rgba import CLEAR, ink
from matplotlib.patches import Patch, parse_style
from matplotlib.text import Annotation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    from matplotlib._painter import Box, Painter

    Point: TypeAlias = tuple[float, float]

STEPS = 48
SOLID = ("simple", "fancy", "wedge")


def shortened(path: list[Point], length: float) -> list[Point]:
    """Without that much of its end."""
    path = list(path)
    while len(path) > 1:
        (x, y), (end_x, end_y) = path[-2:]
        step = math.hypot(end_x - x, end_y - y)
        if step > length + 1e-6:
            return [*path[:-1], (end_x + (x - end_x) * length / step, end_y + (y - end_y) * length / step)]
        length -= step
        path.pop()
    return path


def beside(start: Point, end: Point, back: float, aside: float) -> Point:
    """From the end of a segment: back along it, and to its left."""
    angle = math.atan2(end[1] - start[1], end[0] - start[0])
    cos, sin = math.cos(angle), math.sin(angle)
    return end[0] - back * cos - aside * sin, end[1] - back * sin + aside * cos


class FancyArrowPatch(Patch):
    _stored = Patch._stored | {"arrowstyle", "connectionstyle", "mutation_scale"}
    _joinstyle = _capstyle = "round"
    # Of its length, at each end.
    _shrink = 0.0

    def __init__(
        self,
        posA: Any = None,
        posB: Any = None,
        *,
        arrowstyle: str = "simple",
        connectionstyle: str = "arc3",
        shrinkA: float = 2,
        shrinkB: float = 2,
        mutation_scale: float | None = 1,
        patchA: Any = None,
        patchB: Any = None,
        **props: Any,
    ) -> None:
        if patchA or patchB:
            cosmetic("an arrow's patchA or patchB")
        self._ends, self.shrinkA, self.shrinkB = (posA, posB), shrinkA, shrinkB
        self._arrowstyle, self._connectionstyle, self._mutation_scale = arrowstyle, connectionstyle, mutation_scale
        super().__init__(**props)
        self._has_edge = True

    def set_positions(self, posA: Any, posB: Any) -> None:
        self._ends = posA, posB
        self._touch()

    def _outline(self) -> tuple[Any, Any, bytes]:
        xs, ys = zip(*(self._place(*end) for end in self._ends if end is not None), strict=True)
        return xs, ys, b""

    def _route(self, start: Point, end: Point) -> list[Point]:
        name, settings = parse_style(self._connectionstyle)
        (x0, y0), (x1, y1), bend = start, end, settings.get("rad", 0.0) if name == "arc3" else 0.0
        x, y = (x0 + x1) / 2 + bend * (y1 - y0), (y0 + y1) / 2 - bend * (x1 - x0)
        if name in ("angle", "angle3"):
            first, second = math.radians(settings.get("angleA", 90)), math.radians(settings.get("angleB", 0))
            if crossing := math.sin(second - first):
                reach = ((x1 - x0) * math.sin(second) - (y1 - y0) * math.cos(second)) / crossing
                x, y = x0 + reach * math.cos(first), y0 + reach * math.sin(first)
        elif name != "arc3":
            cosmetic(f"connectionstyle={name!r}")
        shares = [step / STEPS for step in range(STEPS + 1)]
        if name == "angle":
            return [
                (a + (c - a) * t, b + (d - b) * t) for a, b, c, d in ((x0, y0, x, y), (x, y, x1, y1)) for t in shares
            ]
        weights = [((1 - t) ** 2, 2 * t * (1 - t), t * t) for t in shares]
        return [(a * x0 + b * x + c * x1, a * y0 + b * y + c * y1) for a, b, c in weights]

    def _paint(self, painter: Painter) -> None:
        start, end = (self.get_transform()._point(*self._place(*end)) for end in self._ends)
        self._paint_from(painter, start * 2, end, 1.0)

    def _paint_from(self, painter: Painter, source: Box, end: Point, font_size: float) -> None:
        """It starts from the middle of `source`, and shows from its edge."""
        left, bottom, right, top = padded(source, -1e-9)
        path = self._route(((left + right) / 2, (bottom + top) / 2), end)
        while path and left < path[0][0] < right and bottom < path[0][1] < top:
            del path[0]
        if len(path) < 2 or not math.isfinite(sum(path[0] + end)):
            return
        spare = self._shrink * math.dist(path[0], end)
        path = shortened(path[::-1], spare + self.shrinkA * painter.point)[::-1]
        path = shortened(path, spare + self.shrinkB * painter.point)
        name, settings = parse_style(self._arrowstyle)
        scale = (self._mutation_scale or font_size) * painter.point
        if len(path) > 1:
            (self._paint_solid if name in SOLID else self._paint_thin)(painter, path, name, settings, scale)

    def _paint_solid(
        self, painter: Painter, path: list[Point], name: str, sizes: dict[str, float], scale: float
    ) -> None:
        tail = sizes.get("tail_width", {"simple": 0.2, "fancy": 0.4, "wedge": 0.3}[name]) * scale / 2
        head = 0.0 if name == "wedge" else 0.5 if name == "simple" else 0.4
        shaft = shortened(path, sizes.get("head_length", head) * scale)
        shaft = shaft if len(shaft) > 1 else path[:2]
        sides = []
        for sign in (1, -1):
            side = [beside(shaft[1], shaft[0], 0, 0 if name == "fancy" else -sign * tail)]
            for index in range(1, len(shaft)):
                share = index / (len(shaft) - 1)
                width = tail * {"simple": 1, "fancy": share / 2, "wedge": 1 - share}[name]
                side.append(beside(shaft[index - 1], shaft[index], 0, sign * width))
            sides.append([*side, beside(shaft[-2], shaft[-1], 0, sign * sizes.get("head_width", head) * scale / 2)])
        xs, ys = zip(*sides[0], path[-1], *reversed(sides[1]), strict=True)
        self._paint_outline(painter, xs, ys)

    def _paint_thin(
        self, painter: Painter, path: list[Point], name: str, sizes: dict[str, float], scale: float
    ) -> None:
        first, dash, last = name.partition("-")
        if not dash or (first + last).strip("<>|[]"):
            raise ValueError(f"Unknown style: {name!r}")
        edge, heads = ink(self._edge(), self._alpha), []
        for sign, letter in ((last, "B"), (first, "A")):
            if "<" in sign or ">" in sign:
                path = shortened(path, self._linewidth * painter.point)
                back, aside = sizes.get("head_length", 0.4) * scale, sizes.get("head_width", 0.2) * scale
                if len(path) > 1:
                    wings = beside(path[-2], path[-1], back, aside), beside(path[-2], path[-1], back, -aside)
                    heads.append(([wings[0], path[-1], wings[1]], "|" in sign))
            elif sign and len(path) > 1:
                back = 0 if sign == "|" else -sizes.get("length" + letter, 0.2) * scale
                aside = sizes.get("width" + letter, 1.0) * scale
                bracket = ((back, aside), (0, aside), (0, -aside), (back, -aside))
                heads.append(([beside(path[-2], path[-1], *offset) for offset in bracket], False))
            path.reverse()
        painter.line([x for x, _ in path], [y for _, y in path], edge, self._linewidth, self._linestyle)
        for head, is_filled in heads:
            fill = ink(self._facecolor, self._alpha) if is_filled else CLEAR
            xs, ys = zip(*head, strict=True)
            painter.shape(xs, ys, fill, edge, self._linewidth, closed=is_filled, cap="round", join="round")


class ConnectionPatch(FancyArrowPatch):
    _clip_on = False

    def __init__(
        self,
        xyA: Any,
        xyB: Any,
        coordsA: Any,
        coordsB: Any = None,
        *,
        axesA: Any = None,
        axesB: Any = None,
        **props: Any,
    ) -> None:
        self._anchors = (xyA, coordsA, axesA), (xyB, coordsB or coordsA, axesB)
        usual: dict[str, Any] = {"arrowstyle": "-", "shrinkA": 0, "shrinkB": 0, "mutation_scale": 10}
        super().__init__(**usual | props)

    def _outline(self) -> tuple[Any, Any, bytes]:
        return (), (), b""

    def _paint(self, painter: Painter) -> None:
        start, end = (
            Annotation("", xy, xycoords=system)._adopt(self.figure, axes or self.axes or self.figure.gca())._target()
            for xy, system, axes in self._anchors
        )
        self._paint_from(painter, start * 2, end, 1.0)


def pointer(props: dict[str, Any]) -> FancyArrowPatch:
    """From an annotation's `arrowprops`."""
    if props.pop("relpos", (0.5, 0.5)) != (0.5, 0.5):
        cosmetic("relpos")
    if "arrowstyle" in props:
        return FancyArrowPatch(mutation_scale=props.pop("mutation_scale", None), **props)
    sizes = props.pop("width", 4), props.pop("headwidth", 12), props.pop("headlength", 12)
    shrink, style = props.pop("shrink", 0.0), "simple,tail_width={},head_width={},head_length={}".format(*sizes)
    props = {"shrinkA": 0, "shrinkB": 0} | props
    arrow = FancyArrowPatch(arrowstyle=style, **props)
    arrow._shrink = shrink
    return arrow
