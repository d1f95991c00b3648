"""A box of three axes, seen in perspective."""

from __future__ import annotations

import math
from itertools import pairwise

import _heimdall_plots as native
from matplotlib import _load
from matplotlib._charts.lines import parse_format, text
from matplotlib._charts.marks import scatter
from matplotlib._data import added, broadcast, interleaved, numbers, scaled, table
from matplotlib._lacking import cosmetic, one_of, unsupported
from matplotlib._rgba import several
from matplotlib.artist import canonical
from matplotlib.axes import Axes
from matplotlib.axes._charts import CHARTS
from matplotlib.axes._limits import forward
from matplotlib.axis import Axis

from mpl_toolkits.mplot3d.art3d import Line3D, Line3DCollection, Path3DCollection, Poly3DCollection, Text3D
from mpl_toolkits.mplot3d.axis3d import Axis3D

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    from matplotlib._painter import Painter
    from matplotlib._types import ColormapLike, NormLike, Properties
    from matplotlib.artist import Artist
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    A = TypeVar("A", bound=Artist)

# From the eye to the middle of the box, whose diagonal is 1.
DISTANCE = 5.0
# The corners of each face of a bar, as bits for x, y and z, anticlockwise from outside.
BAR_FACES = ((0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5))


class Axes3D(Axes):
    name = "3d"
    _box_aspect = 1.0
    elev, azim = 30.0, -60.0
    _sides: Any = (4, 4, 3)
    _zoom = 1.0
    _has_perspective = True

    get_zlim = forward("zaxis", Axis._limits)
    set_zscale = forward("zaxis", Axis._set_scale)
    get_zscale = forward("zaxis", Axis.get_scale)
    set_zticks = forward("zaxis", Axis.set_ticks)
    get_zticks = forward("zaxis", Axis.get_ticklocs)
    set_zticklabels = forward("zaxis", Axis.set_ticklabels)
    get_zticklabels = forward("zaxis", Axis.get_ticklabels)
    get_zmajorticklabels = forward("zaxis", Axis.get_majorticklabels)
    get_zminorticklabels = forward("zaxis", Axis.get_minorticklabels)
    get_zgridlines = forward("zaxis", Axis.get_gridlines)
    get_zlabel = forward("zaxis", Axis.get_label_text)
    zaxis_inverted = forward("zaxis", Axis.get_inverted)
    get_zinverted = forward("zaxis", Axis.get_inverted)
    set_zinverted = forward("zaxis", Axis.set_inverted)
    zaxis_date = forward("zaxis", Axis.axis_date)
    get_zticklines = forward("zaxis", Axis.get_ticklines)

    def __init__(
        self, fig: Figure, rect: Any = (0, 0, 1, 1), *, elev: float = 30, azim: float = -60, **props: Any
    ) -> None:
        self.elev, self.azim = elev, azim
        super().__init__(fig, rect, **props)

    def _spine_names(self) -> tuple[str, ...]:
        return ()

    def _make_axis(self) -> tuple[Any, Any]:
        self.zaxis = Axis3D(self, 2)
        return Axis3D(self, 0), Axis3D(self, 1)

    def _three(self) -> list[Any]:
        return [self.xaxis, self.yaxis, self.zaxis]

    def _named(self, axis: str) -> list[Any]:
        return (
            self._three()
            if one_of("axis", axis, ("x", "y", "z", "both")) == "both"
            else [self._three()["xyz".index(axis)]]
        )

    def clear(self) -> None:
        vars(self).pop("xaxis", None)
        super().clear()

    cla = clear

    def view_init(self, elev: float | None = None, azim: float | None = None, roll: float | None = None) -> None:
        if roll:
            raise unsupported("view_init's roll")
        self.elev, self.azim = 30 if elev is None else elev, -60 if azim is None else azim
        self._touch()

    def set_proj_type(self, proj_type: str) -> None:
        self._has_perspective = one_of("proj_type", proj_type, ("persp", "ortho")) == "persp"
        self._touch()

    def set_box_aspect(self, aspect: Any, *, zoom: float = 1) -> None:
        self._sides, self._zoom = (4, 4, 3) if aspect is None else tuple(aspect), zoom
        self._touch()

    def set_aspect(self, aspect: Any, adjustable: str | None = None, anchor: Any = None, share: bool = False) -> None:
        del anchor, share
        if one_of("adjustable", adjustable, (None, "box", "datalim")) == "datalim":
            raise unsupported("adjustable='datalim' on 3D axes")
        is_equal = one_of("aspect", aspect, ("auto", "equal")) == "equal"
        self.set_box_aspect(
            [abs(high - low) for low, high in (axis._limits() for axis in self._three())] if is_equal else None
        )

    def set_zlim(self, bottom: Any = None, top: Any = None) -> tuple[float, float]:
        return self.zaxis._set_limits(bottom, top)

    def set_zlabel(
        self, zlabel: object, fontdict: Properties | None = None, labelpad: float | None = None, **props: Any
    ) -> Text:
        return self._label_axis(self.zaxis, zlabel, fontdict, labelpad, None, props)

    def invert_zaxis(self) -> None:
        self.zaxis.set_inverted(not self.zaxis.get_inverted())

    def _basis(self) -> list[tuple[float, float, float]]:
        """The directions to the right, up and away, for an eye that looks at the box."""
        turn, rise = math.radians(self.azim), math.radians(self.elev)
        cos, sin, level, up = math.cos(turn), math.sin(turn), math.cos(rise), math.sin(rise)
        return [(-sin, cos, 0.0), (-up * cos, -up * sin, level), (-level * cos, -level * sin, -up)]

    def _far_corner(self) -> list[float]:
        return [float(away > 0) for away in self._basis()[2]]

    def _view(self, shares: Any) -> tuple[Any, Any, Any]:
        """From shares of the box's sides to pixels and distances."""
        (left, bottom, right, top), diagonal = self._box(), math.hypot(*self._sides)
        xs, ys, zs = (
            scaled(each, side / diagonal, -side / diagonal / 2) for each, side in zip(shares, self._sides, strict=True)
        )
        across, up, depths = (added(added(scaled(xs, x), ys, y), zs, z) for x, y, z in self._basis())
        size = (right - left) * self._zoom * 1.02
        factors = [size * DISTANCE / max(DISTANCE + depth * self._has_perspective, 0.1) for depth in depths]
        middle_x, middle_y = left + (right - left) * 0.51, bottom + (top - bottom) * 0.51
        return (
            [middle_x + at * factor for at, factor in zip(across, factors, strict=True)],
            [middle_y + at * factor for at, factor in zip(up, factors, strict=True)],
            depths,
        )

    def _project(self, *columns: Any) -> tuple[Any, Any, Any]:
        shares = []
        for axis, values in zip(self._three(), columns, strict=True):
            low, high = map(axis._range.scale.forward, axis._limits())
            shares.append(axis._range.scale.project(values, 1 / (high - low), -low / (high - low)))
        return self._view(shares)

    def _pixel(self, x: float, y: float, z: float) -> tuple[float, float]:
        xs, ys, _ = self._project(x, y, z)
        return xs[0], ys[0]

    def _pixel_in_box(self, x: float, y: float, z: float) -> tuple[float, float]:
        xs, ys, _ = self._view((x, y, z))
        return xs[0], ys[0]

    def _top(self) -> float:
        return self._box()[3]

    def _columns(self, *given: Any) -> list[Any]:
        return broadcast(*(axis._numbers(values) for axis, values in zip(self._three(), given, strict=True)))

    def add_collection3d(self, col: A) -> A:
        for axis, values in zip(self._three(), col._space, strict=True):
            axis._include(native.bounds(values, ()))
            axis._range.is_stale = True
        return self.add_artist(col)

    def plot(self, xs: Any, ys: Any, *args: Any, zs: Any = 0, **props: Any) -> list[Line3D]:  # type: ignore[override]
        if args and not isinstance(args[0], str):
            zs, args = args[0], args[1:]
        look = parse_format(args[0] if args else "") | canonical(props)
        return [self.add_collection3d(Line3D(*self._columns(xs, ys, zs), **self._next_look("line", look) | look))]

    def scatter(  # type: ignore[override]
        self, xs: Any, ys: Any, zs: Any = 0, *, s: Any = 20, depthshade: bool = True, **props: Any
    ) -> Path3DCollection:
        space = self._columns(xs, ys, zs)
        made: Any = scatter(self, space[0], space[1], s, **props)
        made.remove()
        made.__class__, made._space, made._fades = Path3DCollection, space, depthshade
        dots: Path3DCollection = self.add_collection3d(made)
        return dots

    plot3D, scatter3D = plot, scatter

    def text(self, x: float, y: float, z: float, s: object, **props: Any) -> Text3D:  # type: ignore[override]
        made = Text3D(x, y, s, **props)
        made._z = z
        return self.add_artist(made)

    def text2D(self, x: float, y: float, s: object, **props: Any) -> Text:
        return text(self, x, y, s, **props)

    def _net(self, given: tuple[Any, Any, Any], props: dict[str, Any]) -> tuple[list[list[Any]], list[int], list[int]]:
        """The points row by row, and the rows and the columns to draw."""
        heights, shape = table(given[2])
        if len(shape) != 2:
            raise ValueError("Argument Z must be 2-dimensional.")
        xs, ys = _load("matplotlib._charts.fields").grid_of(self, given[:2], shape)
        every = list(zip(xs, ys, heights, strict=True))
        rows, columns = (
            sorted(
                {
                    *range(
                        0, size, props.pop(name + "stride", math.ceil(size / props.pop(name + "count", 50))) or size
                    ),
                    size - 1,
                }
            )
            for name, size in zip("rc", shape, strict=True)
        )
        return [every[at : at + shape[1]] for at in range(0, len(every), shape[1])], rows, columns

    def plot_surface(
        self,
        X: Any,
        Y: Any,
        Z: Any,
        *,
        cmap: ColormapLike | None = None,
        norm: NormLike | None = None,
        vmin: float | None = None,
        vmax: float | None = None,
        color: Any = None,
        facecolors: Any = None,
        shade: bool | None = None,
        **props: Any,
    ) -> Poly3DCollection:
        # Faces are never anti-aliased, so that they meet without seams.
        props.pop("antialiased", None)
        net, rows, columns = self._net((X, Y, Z), props)
        cells = [(a, b, c, d) for a, b in pairwise(rows) for c, d in pairwise(columns)]
        faces = [(net[a][c], net[a][d], net[b][d], net[b][c]) for a, b, c, d in cells]
        colors = (
            [facecolors[a][c] for a, _, c, _ in cells]
            if facecolors is not None
            else self._next_color()
            if color is None
            else color
        )
        made = Poly3DCollection(faces, shade=cmap is None if shade is None else shade, **{"facecolor": colors} | props)
        if cmap is not None:
            made._color_by(cmap, norm, vmin, vmax)
            made.set_array([sum(corner[2] for corner in face) / 4 for face in faces])
        return self.add_collection3d(made)

    def plot_wireframe(self, X: Any, Y: Any, Z: Any, **props: Any) -> Line3DCollection:
        net, rows, columns = self._net((X, Y, Z), props)
        props = canonical(props, Line3DCollection._aliases)
        lines = [net[row] for row in rows] + [[row[column] for row in net] for column in columns]
        return self.add_collection3d(
            Line3DCollection(lines, edgecolor=props.pop("color", props.pop("edgecolor", "C0")), **props)
        )

    def bar3d(
        self, x: Any, y: Any, z: Any, dx: Any, dy: Any, dz: Any, color: Any = None, shade: bool = True, **props: Any
    ) -> Poly3DCollection:
        if props.pop("zsort", "average") != "average":
            cosmetic("zsort")
        faces = [
            [[bar[index] + bar[index + 3] * (corner >> index & 1) for index in range(3)] for corner in face]
            for bar in zip(*broadcast(*map(numbers, (x, y, z, dx, dy, dz))), strict=True)
            for face in BAR_FACES
        ]
        colors = several(self._next_color() if color is None else color)
        colors = [each for each in colors for _ in BAR_FACES] if len(colors) * 6 == len(faces) else colors
        self.zaxis._sticky_edges.add(min(numbers(z)))
        return self.add_collection3d(Poly3DCollection(faces, shade=shade, facecolor=colors, **props))

    def contour(  # type: ignore[override]
        self, X: Any, Y: Any, Z: Any, *args: Any, zdir: str = "z", offset: float | None = None, **options: Any
    ) -> Line3DCollection:
        if zdir != "z":
            raise unsupported(f"contour(zdir={zdir!r})")
        flat = _load("matplotlib._charts.fields").contour(self, X, Y, Z, *args, **options)
        flat.remove()
        self.xaxis._sticky_edges, self.yaxis._sticky_edges = set(), set()
        heights = flat._levels if offset is None else [offset] * len(flat._levels)
        lines = [
            interleaved(xs, ys, height) if xs else () for (xs, ys, _), height in zip(flat._shapes, heights, strict=True)
        ]
        inks = flat._inks(flat._layers, flat._alpha)
        colors = [[part / 255 for part in inks[at : at + 4]] for at in range(0, len(inks), 4)]
        made = Line3DCollection(lines, edgecolor=colors, linewidth=flat._widths, linestyle=flat._styles)
        made._cmap, made._norm = flat.cmap, flat.norm
        return self.add_collection3d(made)

    contour3D = contour

    def quiver(  # type: ignore[override]
        self,
        *places: Any,
        length: float = 1,
        arrow_length_ratio: float = 0.3,
        normalize: bool = False,
        color: Any = "C0",
        **props: Any,
    ) -> Line3DCollection:
        """From X, Y and Z, along U, V and W."""
        arrows = []
        for x, y, z, u, v, w in zip(*broadcast(*map(numbers, places)), strict=True):
            size, level = math.hypot(u, v, w), math.hypot(u, v)
            factor = length / size if normalize and size else length
            tip = x + u * factor, y + v * factor, z + w * factor
            # The barbs lie in the upright plane of the shaft, 15 degrees from it.
            aside = (-u * w / level, -v * w / level, level) if level else (size, 0, 0)
            first, second = (
                [
                    end + arrow_length_ratio * factor * (sign * 0.26 * out - 0.97 * along)
                    for end, out, along in zip(tip, aside, (u, v, w), strict=True)
                ]
                for sign in (1, -1)
            )
            arrows.append([(x, y, z), tip, first, tip, second])
        return self.add_collection3d(Line3DCollection(arrows, edgecolor=props.pop("colors", color), **props))

    def _shown(self) -> list[Any]:
        return super()._shown() + [self.zaxis] * (self.axison and self.zaxis._visible)

    def _paint(self, painter: Painter, is_transparent: bool = False) -> None:
        painter.confine(None)
        if self.patch._visible and not is_transparent:
            self.patch._paint_outline(painter, *self._outline())
        for axis in self._three() if self.axison else ():
            axis._paint_wall(painter)

        def order(part: Any) -> tuple[float, float]:
            return (
                (0, 0)
                if isinstance(part, Axis3D)
                else (2.5, -part._depth())
                if hasattr(part, "_depth")
                else (part.zorder, 0)
            )

        for part in sorted(self._shown(), key=order):
            part._paint(painter)


def _flat_only(name: str) -> Any:
    def refuse(*args: Any, **kwargs: Any) -> None:
        raise unsupported(f"{name}() on 3D axes")

    return refuse


for _name in CHARTS:
    if _name not in vars(Axes3D):
        setattr(Axes3D, _name, _flat_only(_name))
for _name in ("set_xlim", "set_ylim", "set_zlim", "get_xlim", "get_ylim", "get_zlim"):
    setattr(Axes3D, _name + "3d", getattr(Axes3D, _name))
