"""The lines round an axes."""

from __future__ import annotations

from matplotlib._lacking import lacking_in, one_of
from matplotlib._painter import line_style
from matplotlib._rc import rcParams
from matplotlib._rgba import ink, to_rgba
from matplotlib.artist import Artist

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._painter import Painter
    from matplotlib._rgba import Rgba
    from matplotlib._types import Color
    from matplotlib.axes import Axes

SIDES = ("left", "bottom", "right", "top")


class Spine(Artist):
    _stored = Artist._stored | {"edgecolor", "facecolor", "linewidth", "linestyle", "capstyle"}
    _position: tuple[str, float] = ("outward", 0.0)
    _bounds: Any = None
    _linestyle, _capstyle, _facecolor, _clip_on = "-", "projecting", "none", False
    zorder = 2.5

    def __init__(self, axes: Axes, spine_type: str) -> None:
        self.axes, self.figure, self.spine_type = axes, axes.figure, spine_type
        self._edgecolor, self._linewidth = rcParams["axes.edgecolor"], rcParams["axes.linewidth"]
        self._visible = rcParams.get("axes.spines." + spine_type, True)

    def set_color(self, c: Color) -> None:
        self._set({"edgecolor": c})

    def get_edgecolor(self) -> Rgba:
        return to_rgba(self._edgecolor, self._alpha)

    def set_position(self, position: Any) -> None:
        kind, amount = (
            {"center": ("axes", 0.5), "zero": ("data", 0)}[position] if isinstance(position, str) else position
        )
        self._position = one_of("position", kind, ("outward", "axes", "data")), amount
        self._touch()

    def get_position(self) -> tuple[str, float]:
        return self._position

    def set_bounds(self, low: Any, high: Any = None) -> None:
        self._bounds = low if high is None else (low, high)
        self._touch()

    def _pixel(self) -> float:
        """Where it crosses the other axis."""
        side, box, (kind, amount) = SIDES.index(self.spine_type), self.axes._box(), self._position
        if kind == "outward":
            return box[side] + amount * self.figure._dpi / 72 * (1 if side > 1 else -1)
        start, end = box[side % 2 :: 2]
        if kind == "axes":
            return start + (end - start) * amount
        return min(max((self.axes.yaxis if side % 2 else self.axes.xaxis)._pixel(amount), start), end)

    def _paint(self, painter: Painter) -> None:
        color, style = ink(self._edgecolor, self._alpha), line_style(self._linestyle)
        if self.spine_type not in SIDES:
            xs, ys = self.axes._outline()
            painter.shape(xs, ys, edge=color, width=self._linewidth, style=style)
            return
        is_level = self.spine_type in ("bottom", "top")
        axis, across = self.axes.xaxis if is_level else self.axes.yaxis, [self._pixel()] * 2
        along = (
            self.axes._box()[not is_level :: 2] if self._bounds is None else axis._pixels(axis._numbers(self._bounds))
        )
        xs, ys = (along, across) if is_level else (across, along)
        painter.line(xs, ys, color, self._linewidth, style, self._capstyle)


class SpinesProxy:
    def __init__(self, spines: list[Spine]) -> None:
        self._spines = spines

    def __getattr__(self, name: str) -> Any:
        methods = [getattr(spine, name) for spine in self._spines]

        def call_each(*args: Any, **kwargs: Any) -> None:
            for method in methods:
                method(*args, **kwargs)

        return call_each


class Spines(dict[str, "Any"]):
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return super().__getitem__(key)
        return SpinesProxy(list(self.values()) if isinstance(key, slice) else [self[name] for name in key])

    def __getattr__(self, name: str) -> Spine:
        if name not in self:
            raise AttributeError(f"'Spines' object does not contain a {name!r} spine")
        spine: Spine = self[name]
        return spine


__getattr__ = lacking_in(__name__)
