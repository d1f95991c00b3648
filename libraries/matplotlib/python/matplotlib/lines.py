"""A line through points, with a marker at each."""

from __future__ import annotations

from matplotlib import markers
from matplotlib._data import added, as_array, as_points, broadcast, interleaved, is_many, numbers, plain, scaled
from matplotlib._lacking import cosmetic, lacking_in, one_of, unsupported
from matplotlib._painter import line_style
from matplotlib._rc import rcParams
from matplotlib._rgba import CLEAR, ink, is_none, is_word
from matplotlib.artist import Artist, canonical

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._painter import Box, Painter
    from matplotlib._types import Array, ArrayLike, Color
    from matplotlib.legend import Legend

FROM_SETTINGS = (
    "color", "linewidth", "linestyle", "marker", "markersize", "markeredgecolor", "markeredgewidth", "markerfacecolor",
    "solid_capstyle", "dash_capstyle",
)  # fmt: skip


def stepped(xs: Column, ys: Column, where: str) -> tuple[Column, Column]:
    if len(xs) < 2:
        return xs, ys
    if where == "mid":
        middles = scaled(added(xs[:-1], xs[1:]), 0.5)
        return xs[:1] + interleaved(middles, middles) + xs[-1:], interleaved(ys, ys)
    xs, ys = interleaved(xs, xs), interleaved(ys, ys)
    return (xs[1:], ys[:-1]) if where == "post" else (xs[:-1], ys[1:])


class Line2D(Artist):
    _stored = Artist._stored | frozenset(
        [
            *FROM_SETTINGS,
            *("drawstyle", "fillstyle", "markevery", "solid_joinstyle", "dash_joinstyle", "path_effects", "pickradius"),
        ]
    )
    _drawstyle, _fillstyle, _solid_joinstyle, _dash_joinstyle, _pickradius = "default", "full", "round", "round", 5
    _color: Color
    _markerfacecolor: Color
    _markeredgecolor: Color
    _markevery: Any = None
    _path_effects: Any = None
    zorder = 2

    if TYPE_CHECKING:
        # `Artist.__getattr__` makes these.
        def get_color(self) -> Color: ...
        def get_linewidth(self) -> float: ...
        def get_markersize(self) -> float: ...
        def get_markeredgewidth(self) -> float: ...
        def get_drawstyle(self) -> str: ...
        def set_color(self, value: Color, /) -> None: ...
        def set_markeredgewidth(self, value: float, /) -> None: ...
        def set_markerfacecolor(self, value: Color, /) -> None: ...
        def set_markeredgecolor(self, value: Color, /) -> None: ...

    def __init__(self, xdata: Any, ydata: Any, **props: Any) -> None:
        self._color, self._linewidth = rcParams["lines.color"], rcParams["lines.linewidth"]
        self._linestyle, self._marker = line_style(rcParams["lines.linestyle"]), rcParams["lines.marker"]
        self._markersize, self._markeredgewidth = rcParams["lines.markersize"], rcParams["lines.markeredgewidth"]
        self._markeredgecolor = rcParams["lines.markeredgecolor"]
        self._markerfacecolor = rcParams["lines.markerfacecolor"]
        self._solid_capstyle, self._dash_capstyle = rcParams["lines.solid_capstyle"], rcParams["lines.dash_capstyle"]
        # As they were given, and then as numbers.
        self._given = [xdata, ydata]
        self._columns: list[Column] | None = None
        self._set(canonical(props))

    def __str__(self) -> str:
        return f"Line2D({self._label})"

    def _points(self) -> list[Column]:
        if self._columns is None:
            x, y = self._given
            if self.axes is None:
                self._columns = broadcast(numbers(x), numbers(y))
            else:
                self._columns = broadcast(self.axes.xaxis._numbers(x), self.axes.yaxis._numbers(y))
        return self._columns

    def set_data(self, *args: Any) -> None:
        x, y = args[0] if len(args) == 1 else args
        if not is_many(x) or not is_many(y):
            raise RuntimeError("x and y must be sequences")
        self._given, self._columns = [plain(x), plain(y)], None
        self._touch()

    def set_xdata(self, x: ArrayLike) -> None:
        self.set_data(x, self._given[1])

    def set_ydata(self, y: ArrayLike) -> None:
        self.set_data(self._given[0], y)

    def get_xdata(self, orig: bool = True) -> Array:
        return as_array(self._given[0] if orig else self._points()[0])

    def get_ydata(self, orig: bool = True) -> Array:
        return as_array(self._given[1] if orig else self._points()[1])

    def get_data(self, orig: bool = True) -> tuple[Array, Array]:
        return self.get_xdata(orig), self.get_ydata(orig)

    def get_xydata(self) -> Array:
        return as_points(*self._points())

    def set_linewidth(self, w: float) -> None:
        self._linewidth = float(w)
        self._touch()

    def set_markersize(self, sz: float) -> None:
        self._markersize = float(sz)
        self._touch()

    def set_linestyle(self, ls: Any) -> None:
        self._linestyle = line_style(ls)
        self._touch()

    def get_linestyle(self) -> str:
        return self._linestyle if isinstance(self._linestyle, str) else "--"

    def set_dashes(self, seq: Any) -> None:
        self.set_linestyle((0, tuple(seq)) if len(seq) and seq[0] is not None else "-")

    def set_marker(self, marker: Any) -> None:
        markers.outline(marker)
        self._marker = marker
        self._touch()

    def set_drawstyle(self, drawstyle: str) -> None:
        self._drawstyle = one_of("drawstyle", drawstyle, ("default", "steps", "steps-pre", "steps-mid", "steps-post"))
        self._touch()

    def get_markerfacecolor(self) -> Color:
        if self._fillstyle == "none":
            return "none"
        return self._color if is_word(self._markerfacecolor, "auto") else self._markerfacecolor

    def get_markeredgecolor(self) -> Color:
        return self._color if is_word(self._markeredgecolor, "auto") else self._markeredgecolor

    def _data_points(self) -> tuple[Any, Any]:
        xs, ys = self._points()
        return xs, ys

    def _marked(self, values: Any) -> Any:
        every = self._markevery
        if isinstance(every, float):
            every = max(int(len(values) * every * 0.8), 1)
        if isinstance(every, int | tuple):
            start, step = every if isinstance(every, tuple) else (0, every)
            if not isinstance(step, int):
                raise unsupported(f"markevery={every!r}")
            return values[start::step]
        if isinstance(every, slice):
            return values[every]
        picks = plain(every)
        if picks and isinstance(picks[0], bool):
            return [value for value, is_picked in zip(values, picks, strict=True) if is_picked]
        return [values[index] for index in picks]

    def _paint(self, painter: Painter) -> None:
        transform, (xs, ys) = self.get_transform(), self._points()
        path = places = transform._apply(xs, ys)
        if self._drawstyle != "default":
            path = transform._apply(*stepped(xs, ys, self._drawstyle[6:]))
        self._paint_line(painter, *path)
        self._paint_markers(painter, *(places if self._markevery is None else map(self._marked, places)))

    def _paint_line(self, painter: Painter, xs: Any, ys: Any) -> None:
        if self._linestyle == "None":
            return
        if self._linestyle == "-":
            cap, join = self._solid_capstyle, self._solid_joinstyle
        else:
            cap, join = self._dash_capstyle, self._dash_joinstyle
        for effect in self._path_effects or ():
            effect._paint_line(painter, xs, ys, self, cap, join)
        painter.line(xs, ys, ink(self._color, self._alpha), self._linewidth, self._linestyle, cap, join)

    def _paint_markers(self, painter: Painter, xs: Any, ys: Any, factor: float = 1.0) -> None:
        if (outline := markers.outline(self._marker)) is None:
            return
        if self._fillstyle not in ("full", "none"):
            cosmetic(f"fillstyle={self._fillstyle!r}")
        face = self.get_markerfacecolor()
        fill = ink(face, self._alpha) if outline[3] and not is_none(face) else CLEAR
        size, width = self._markersize * painter.point * factor, self._markeredgewidth * painter.point
        if is_word(self._marker, ","):
            size, width = 1.0, 0.0
        painter.markers(outline, xs, ys, size, fill, ink(self.get_markeredgecolor(), self._alpha), width)

    def _paint_key(self, painter: Painter, box: Box, legend: Legend) -> None:
        left, bottom, right, top = box
        y = (bottom + top) / 2
        self._paint_line(painter, (left, right), (y, y))
        xs = legend._marker_places(left, right, legend.numpoints)
        self._paint_markers(painter, xs, [y] * len(xs), legend.markerscale)


class AxLine(Line2D):
    """A line without ends, through two points or through one with a slope."""

    def __init__(self, xy1: Any, xy2: Any, slope: float | None, **props: Any) -> None:
        if (xy2 is None) == (slope is None):
            raise TypeError("Exactly one of 'xy2' and 'slope' must be given")
        self._slope = slope
        super().__init__(*zip(*([xy1] if xy2 is None else [xy1, xy2]), strict=True), **props)

    def _paint(self, painter: Painter) -> None:
        xs, ys = map(list, self.get_transform()._apply(*self._points()))
        if self._slope is None:
            dx, dy = xs[1] - xs[0], ys[1] - ys[0]
        elif abs(self._slope) == float("inf"):
            dx, dy = 0.0, 1.0
        else:
            dx, dy = self.axes.xaxis._mapping()[0], self.axes.yaxis._mapping()[0] * self._slope
        if dx == dy == 0:
            raise ValueError("Cannot draw a line through two identical points")
        reach = 1e7 / max(abs(dx), abs(dy))
        self._paint_line(painter, (xs[0] - dx * reach, xs[0] + dx * reach), (ys[0] - dy * reach, ys[0] + dy * reach))


__getattr__ = lacking_in(__name__)
