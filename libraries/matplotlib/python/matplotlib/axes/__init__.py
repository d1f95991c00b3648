"""One chart's frame, and what is drawn in it."""

from __future__ import annotations

from matplotlib._data import points
from matplotlib._lacking import lacking_in, one_of, unsupported
from matplotlib._painter import Painter, around, corners
from matplotlib._rc import rcParams
from matplotlib._rgba import ink
from matplotlib.artist import ALIASES, Artist, canonical
from matplotlib.axes._charts import Charts
from matplotlib.axes._limits import LABEL_SHARES, Limits
from matplotlib.axis import XAxis, YAxis
from matplotlib.gridspec import SubplotSpec
from matplotlib.patches import Rectangle
from matplotlib.spines import SIDES, Spine, Spines
from matplotlib.text import Text
from matplotlib.transforms import Bbox, BlendedGenericTransform, Transform, _Data, _Into, box_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Literal, TypeVar

    from matplotlib._painter import Box
    from matplotlib._rgba import Rgba
    from matplotlib._types import Color, Properties
    from matplotlib.axes._secondary import SecondaryAxis
    from matplotlib.cm import ScalarMappable
    from matplotlib.collections import Collection
    from matplotlib.container import Container
    from matplotlib.figure import Figure
    from matplotlib.gridspec import GridSpec
    from matplotlib.image import AxesImage
    from matplotlib.legend import Legend
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch
    from matplotlib.table import Table

    A = TypeVar("A", bound=Artist)
    C = TypeVar("C", bound=Container)
    L = TypeVar("L", bound=Line2D)

ANCHORS = {
    "C": (0.5, 0.5), "SW": (0, 0), "S": (0.5, 0), "SE": (1, 0), "E": (1, 0.5), "NE": (1, 1), "N": (0.5, 1),
    "NW": (0, 1), "W": (0, 0.5),
}  # fmt: skip


class Title(Text):
    """It stays above whatever is on top of the axes, unless it is given a height."""

    _pad = 6.0
    _wrap = True

    def _widest(self, x: float, across: str) -> float:
        """A title that would run into its neighbour's wraps."""
        spec, room = self.axes._spec, super()._widest(x, across)
        if spec is None or len(spec.colspan) == spec._grid.ncols:
            return room
        left, _, right, _ = self.figure.transFigure._box(spec._frame(self.figure))
        return min(room, (right - left) * (1 + 0.9 * spec._grid._params(self.figure)["wspace"] / len(spec.colspan)))

    def _anchor(self) -> tuple[float, float]:
        x, y = self.axes.transAxes._point(self._x, 1.0 if self._y is None else self._y)
        if self._y is None:
            y = max([y, *(axes._top() for axes in self.axes._stacked())])
        return x, y + self._pad * self.figure._dpi / 72


class Axes(Limits, Charts):
    _stored = Artist._stored | {"adjustable", "anchor", "box_aspect", "frame_on", "navigate"}
    name = "rectilinear"
    _adjustable, _frame_on, _navigate = "box", True, True
    _anchor: Any = "C"
    _aspect: float | Literal["auto"] = "auto"
    _box_aspect: float | None = None
    # It has its place from one of these: a cell, a box in the figure, the axes that it is a twin of, or a function.
    _spec: SubplotSpec | None = None
    _fixed: Box = (0, 0, 1, 1)
    _host: Axes | None = None
    _locate: Callable[[], Box] | None = None
    # The axes that it is an inset of or is appended to, and the colour bar that it shows.
    _parent: Axes | None = None
    _colorbar: Any = None
    _boxed_at = -1

    def __init__(
        self, fig: Figure, rect: Any, *, sharex: Any = None, sharey: Any = None, frameon: bool = True, **props: Any
    ) -> None:
        self._adopt(fig, self)
        self._frame_on = frameon
        if isinstance(rect, SubplotSpec):
            self._spec, rect._grid.figure = rect, fig
        else:
            self._fixed = box_of(rect)
        self.transAxes, self.transData = _Into(self._box), self._data_transform()
        self.patch = Rectangle((0, 0), 1, 1, facecolor=rcParams["axes.facecolor"], edgecolor="none")._adopt(fig, self)
        self.spines = Spines({side: Spine(self, side) for side in self._spine_names()})
        self.clear()
        if sharex is not None:
            self.sharex(sharex)
        if sharey is not None:
            self.sharey(sharey)
        self._set(canonical(props))

    def __repr__(self) -> str:
        title = f"title={{'center': {self.get_title()!r}}}" * bool(self.get_title())
        labels = [f"{axis.axis_name}label={axis.label._text!r}" for axis in self._named("both") if axis.label._text]
        return f"<{type(self).__name__}: {', '.join(filter(None, [title, *labels]))}>"

    def _data_transform(self) -> Transform:
        return _Data(self)

    def _spine_names(self) -> tuple[str, ...]:
        return "left", "right", "bottom", "top"

    def _make_axis(self) -> tuple[Any, Any]:
        return XAxis(self), YAxis(self)

    def clear(self) -> None:
        old = self._named("both") if "xaxis" in vars(self) else []
        self.xaxis, self.yaxis = self._make_axis()
        for before, axis in zip(old, (self.xaxis, self.yaxis), strict=False):
            before._range.members.remove(before)
            if before._range.members:
                axis._share(before._range.members[0])
        self._children: list[Any] = []
        self.containers: list[Any] = []
        self.child_axes: list[Any] = []
        self.legend_: Legend | None = None
        self._image: ScalarMappable | None = None
        self._titles: dict[str, Title] = {}
        self.axison = True
        self.set_axisbelow(rcParams["axes.axisbelow"])
        self.set_prop_cycle(None)

    cla = clear

    def _of_kind(self, module: str) -> list[Any]:
        return [
            child
            for child in self._children
            if any(kind.__module__ == "matplotlib." + module for kind in type(child).__mro__)
        ]

    @property
    def lines(self) -> list[Line2D]:
        return self._of_kind("lines")

    @property
    def patches(self) -> list[Patch]:
        return self._of_kind("patches")

    @property
    def texts(self) -> list[Text]:
        return self._of_kind("text")

    @property
    def images(self) -> list[AxesImage]:
        return self._of_kind("image")

    @property
    def collections(self) -> list[Collection]:
        return self._of_kind("collections")

    @property
    def tables(self) -> list[Table]:
        return self._of_kind("table")

    @property
    def artists(self) -> list[Legend]:
        return self._of_kind("legend")

    @property
    def title(self) -> Text:
        return self._title("center")

    @property
    def bbox(self) -> Bbox:
        return Bbox.from_extents(*self._box())

    def get_lines(self) -> list[Line2D]:
        return self.lines

    def get_images(self) -> list[AxesImage]:
        return self.images

    def get_children(self) -> list[Artist]:
        legend = [self.legend_] if self.legend_ else []
        return [
            *self._children,
            *self.spines.values(),
            self.xaxis,
            self.yaxis,
            *self._titles.values(),
            *self.child_axes,
            *legend,
            self.patch,
        ]

    def has_data(self) -> bool:
        return any(not isinstance(child, Text) for child in self._children)

    def add_artist(self, a: A) -> A:
        a._adopt(self.figure, self)._home = self._children
        self._children.append(a)
        self._touch()
        return a

    def _add(self, artist: A) -> A:
        """With room for it in the limits."""
        self.add_artist(artist)
        xs, ys = artist._data_points()
        self._include(xs, ys, *artist.get_transform()._ends_in(self.transData))
        return artist

    def add_line(self, line: L) -> L:
        line._label = line._label or f"_child{len(self._children)}"
        return self._add(line)

    def add_patch(self, p: A) -> A:
        """The limits take it in when they next follow the data."""
        were_stale = [axis._range.is_stale for axis in self._named("both")]
        self._add(p)
        self.xaxis._range.is_stale, self.yaxis._range.is_stale = were_stale
        return p

    def add_collection(self, collection: A, autolim: bool = True) -> A:
        collection._label = collection._label or f"_child{len(self._children)}"
        return self._add(collection) if autolim else self.add_artist(collection)

    add_image = add_table = add_artist

    def add_container(self, container: C) -> C:
        container._label = container._label or f"_container{len(self.containers)}"
        container._home = self.containers
        self.containers.append(container)
        return container

    def update_datalim(self, xys: Any, updatex: bool = True, updatey: bool = True) -> None:
        self._include(*points(xys.get_points() if isinstance(xys, Bbox) else xys), updatex, updatey)

    def relim(self, visible_only: bool = False) -> None:
        for axis in self._named("both"):
            edges = axis._sticky_edges
            axis._forget_data()
            axis._sticky_edges = edges
        for child in self._children:
            if hasattr(child, "_data_points") and (child._visible or not visible_only):
                self._include(*child._data_points(), *child.get_transform()._ends_in(self.transData))

    def set_prop_cycle(self, *args: Any, **columns: Any) -> None:
        from cycler import cycler

        cycle = rcParams["axes.prop_cycle"] if args and args[0] is None else cycler(*args, **columns)
        self._cycle = [canonical(row, ALIASES) for row in cycle]
        # Lines take their turns apart from filled shapes.
        self._cycle_indices = {"line": 0, "fill": 0}

    def _next_look(self, kind: str, given: dict[str, Any]) -> dict[str, Any]:
        """The cycle moves on only if it supplies something."""
        look = {
            name: value
            for name, value in self._cycle[self._cycle_indices[kind] % len(self._cycle)].items()
            if name not in given
        }
        self._cycle_indices[kind] += bool(look)
        return look

    def _next_color(self, kind: str = "fill") -> Color:
        color: Color = self._next_look(kind, {}).get("color", "k")
        return color

    def _title(self, loc: str) -> Title:
        if one_of("loc", loc, ("left", "center", "right")) not in self._titles:
            color = rcParams["axes.titlecolor"]
            font = {
                "size": rcParams["axes.titlesize"],
                "weight": rcParams["axes.titleweight"],
                "color": None if color == "auto" else color,
            }
            self._titles[loc] = Title(LABEL_SHARES[loc], None, "", ha=loc, **font)._adopt(self.figure, self)
        return self._titles[loc]

    def set_title(
        self,
        /,
        label: object,
        fontdict: Properties | None = None,
        loc: str | None = None,
        pad: float | None = None,
        *,
        y: float | None = None,
        **props: Any,
    ) -> Text:
        title = self._title(loc or rcParams["axes.titlelocation"])
        title._pad, title._y = rcParams["axes.titlepad"] if pad is None else pad, y
        title._set({"text": label, **(fontdict or {}), **canonical(props, {})})
        return title

    def get_title(self, loc: str = "center") -> str:
        return self._titles[loc]._text if loc in self._titles else ""

    def legend(self, *args: Any, **options: Any) -> Legend:
        from matplotlib.legend import make

        self.legend_ = make(self, [self], args, options)
        self._touch()
        return self.legend_

    def get_legend(self) -> Legend | None:
        return self.legend_

    def get_legend_handles_labels(self) -> tuple[list[Any], list[str]]:
        labelled = [each for each in self._children + self.containers if hasattr(each, "_paint_key")]
        handles = [each for each in labelled if each._label and not each._label.startswith("_")]
        return handles, [handle._label for handle in handles]

    def set_facecolor(self, color: Color) -> None:
        self.patch.set_facecolor(color)

    def get_facecolor(self) -> Rgba:
        return self.patch.get_facecolor()

    def set_axisbelow(self, b: bool | str) -> None:
        self._axisbelow = b
        self.xaxis.zorder = self.yaxis.zorder = 1.5 if b == "line" else 0.5 if b else 2.5
        self._touch()

    def get_axisbelow(self) -> bool | str:
        return self._axisbelow

    def set_axis_off(self) -> None:
        self.axison = False
        self._touch()

    def set_axis_on(self) -> None:
        self.axison = True
        self._touch()

    def axis(self, arg: Any = None, /, *, emit: bool = True, **limits: Any) -> tuple[float, ...]:
        if isinstance(arg, bool) or (isinstance(arg, str) and arg.lower() in ("on", "off")):
            self.axison = str(arg).lower() in ("true", "on")
        elif isinstance(arg, str):
            one_of("axis", arg, ("equal", "tight", "scaled", "auto", "image", "square"))
            self.autoscale()
            self.set_aspect("auto" if arg in ("auto", "tight") else "equal", "datalim" if arg == "equal" else "box")
            self.autoscale(arg in ("auto", "equal"))
            if arg == "square":
                (left, right), (bottom, top) = self.get_xlim(), self.get_ylim()
                side = max(right - left, top - bottom)
                self.axis((left, left + side, bottom, bottom + side))
        elif arg is not None:
            if len(arg) != 4:
                raise TypeError("The first argument to axis() must be an iterable of the form [xmin, xmax, ymin, ymax]")
            limits = dict(zip(("xmin", "xmax", "ymin", "ymax"), arg, strict=True))
        for axis in self._named("both"):
            ends = limits.pop(axis.axis_name + "min", None), limits.pop(axis.axis_name + "max", None)
            if ends[0] is not None or ends[1] is not None:
                axis._set_limits(*ends, emit=emit)
        if limits:
            raise TypeError(f"axis() got an unexpected keyword argument {next(iter(limits))!r}")
        self._touch()
        return *self.get_xlim(), *self.get_ylim()

    def set_aspect(self, aspect: Any, adjustable: str | None = None, anchor: Any = None, share: bool = False) -> None:
        self._aspect = aspect if aspect == "auto" else 1.0 if aspect == "equal" else float(aspect)
        if self._aspect != "auto" and not self._aspect > 0:
            raise ValueError("aspect must be finite and positive ")
        self._set(canonical({"adjustable": adjustable, "anchor": anchor}))
        for other in self._siblings() if share else ():
            other.set_aspect(aspect, adjustable, anchor)

    def _siblings(self) -> set[Axes]:
        """The others that share an axis with it."""
        return {member.axes for axis in self._named("both") for member in axis._range.members} - {self}

    def get_aspect(self) -> float | str:
        return self._aspect

    def _spans(self) -> list[float]:
        ends = [[axis._range.scale.forward(limit) for limit in axis._limits()] for axis in (self.xaxis, self.yaxis)]
        return [abs(high - low) for low, high in ends]

    def apply_aspect(self) -> None:
        """Widens the limits, if it is they that must give way to the aspect."""
        if self._aspect == "auto" or self._adjustable != "datalim":
            return
        self.autoscale_view()
        (left, bottom, right, top), (across, up) = self._box(), self._spans()
        excess = (top - bottom) / (right - left) * across / (up * self._aspect)
        shared, growth = (self.yaxis._range, excess) if excess > 1 else (self.xaxis._range, 1 / excess)
        low, high = map(shared.scale.forward, shared.view)
        more = (high - low) * (growth - 1) / 2
        shared.view = shared.scale.inverse(low - more), shared.scale.inverse(high + more)
        self._touch()

    def _follow_parent(self) -> None:
        for child in self.child_axes:
            child._follow_parent()

    def _own_frame(self) -> Box:
        return self._spec._frame(self.figure) if self._spec else self._fixed

    def _box(self) -> Box:
        """In pixels."""
        figure = self.figure
        if self._host is not None:
            return self._host._box()
        if self._boxed_at != figure._version:
            if self._locate:
                left, bottom, right, top = self._locate()
            else:
                left, bottom, right, top = figure.transFigure._box(figure._frames().get(self) or self._own_frame())
            shape = self._box_aspect
            if shape is None and self._aspect != "auto" and self._adjustable == "box":
                across, up = self._spans()
                shape = self._aspect * up / across
            if shape is not None:
                width = min(right - left, (top - bottom) / shape)
                x, y = ANCHORS[self._anchor] if isinstance(self._anchor, str) else self._anchor
                left, bottom = left + (right - left - width) * x, bottom + (top - bottom - width * shape) * y
                right, top = left + width, bottom + width * shape
            self._boxed, self._boxed_at = (left, bottom, right, top), figure._version
        return self._boxed

    def _outline_box(self) -> Box:
        return self._box()

    def _outline(self) -> tuple[Any, Any]:
        return corners(self._box())

    def get_position(self, original: bool = False) -> Bbox:
        """With `original`, it is the room that the axes has before it takes its aspect."""
        host = self._host or self
        if original and host._locate is None:
            return Bbox.from_extents(*self.figure._frames().get(host) or host._own_frame())
        return self.bbox.transformed(self.figure.transFigure.inverted())

    def set_position(self, pos: Any, which: str = "both") -> None:
        if one_of("which", which, ("both", "active", "original")) == "active":
            raise unsupported("set_position(which='active')")
        self._fixed, self._spec, self._locate = box_of(pos), None, None
        self._touch()

    def get_subplotspec(self) -> SubplotSpec | None:
        return self._spec

    def get_gridspec(self) -> GridSpec | None:
        return self._spec._grid if self._spec else None

    def _cells(self, spanning: bool = False) -> list[SubplotSpec]:
        """The cell that it belongs to. With `spanning`, a colour bar gives all those that it serves."""
        if (owner := self._host or self._parent) is not None:
            return owner._cells()
        if self._colorbar is not None and self._colorbar._parents:
            cells = [cell for parent in self._colorbar._parents for cell in parent._cells()]
            return cells if spanning or len(cells) == 1 else []
        return [self._spec] if self._spec else []

    def _stacked(self) -> list[Any]:
        """Itself and its twins."""
        host = self._host or self
        return [host, *(axes for axes in self.figure._axes + host.child_axes if axes._host is host)]

    def _top(self) -> float:
        return room[3] if self.axison and (room := self.xaxis._extent()) else self._box()[3]

    def _hide_inner_labels(self, in_x: bool, in_y: bool, marks_too: bool = False) -> None:
        if self._spec is not None and self.name != "polar":
            for axis, is_inner in (
                (self.xaxis, in_x and not self._spec.is_last_row()),
                (self.yaxis, in_y and not self._spec.is_first_col()),
            ):
                if is_inner:
                    axis.set_tick_params("both", label1On=False, **{"tick1On": False} if marks_too else {})
                    axis.label.set_text("")

    def label_outer(self, remove_inner_ticks: bool = False) -> None:
        self._hide_inner_labels(True, True, remove_inner_ticks)

    def _twin(self, shared: str, **props: Any) -> Axes:
        props["share" + shared] = self
        twin = self.figure.add_axes(Axes(self.figure, self._spec or (0, 0, 1, 1), **props))
        twin._host, twin.patch._visible = self._host or self, False
        hidden, own = (twin.xaxis, twin.yaxis) if shared == "x" else (twin.yaxis, twin.xaxis)
        hidden._visible = False
        own._move_ticks(1)
        own.set_label_position("right" if shared == "x" else "top")
        return twin

    def twinx(self, /, **props: Any) -> Axes:
        return self._twin("x", **props)

    def twiny(self, /, **props: Any) -> Axes:
        return self._twin("y", **props)

    def inset_axes(self, bounds: Any, *, transform: Transform | None = None, zorder: float = 5, **props: Any) -> Axes:
        inset = self.figure._make_axes((0, 0, 1, 1), zorder=zorder, **props)
        inset._locate, inset._home = lambda: (transform or self.transAxes)._box(box_of(bounds)), self.child_axes
        self.child_axes.append(inset)
        return inset

    def secondary_xaxis(self, location: Any, functions: Any = None, **props: Any) -> SecondaryAxis:
        from matplotlib.axes._secondary import SecondaryAxis

        return SecondaryAxis(self, "x", location, functions, **props)

    def secondary_yaxis(self, location: Any, functions: Any = None, **props: Any) -> SecondaryAxis:
        from matplotlib.axes._secondary import SecondaryAxis

        return SecondaryAxis(self, "y", location, functions, **props)

    def indicate_inset_zoom(self, inset_ax: Axes, **look: Any) -> Rectangle:
        from matplotlib.axes._secondary import indicate_zoom

        return indicate_zoom(self, inset_ax, look)

    def _across(self, which: str, first: str, second: str) -> Transform:
        """In shares of the axes. For `tick1` and `tick2` it moves with the spine on that side."""
        if one_of("which", which, ("grid", "tick1", "tick2")) == "grid":
            return self.transAxes
        side = first if which == "tick1" else second

        def moved() -> Box:
            box = self._box()
            shift = self.spines[side]._pixel() - box[SIDES.index(side)]
            return box[0] + shift, box[1] + shift, box[2] + shift, box[3] + shift

        return _Into(moved)

    def get_xaxis_transform(self, which: str = "grid") -> Transform:
        return BlendedGenericTransform(self.transData, self._across(which, "bottom", "top"))

    def get_yaxis_transform(self, which: str = "grid") -> Transform:
        return BlendedGenericTransform(self._across(which, "left", "right"), self.transData)

    def _shown(self) -> list[Any]:
        parts = [*self._children]
        if self.axison:
            parts += [*(self.spines.values() if self._frame_on else ()), self.xaxis, self.yaxis]
        parts += [*self._titles.values(), *self.child_axes]
        if self.legend_ is not None and self.legend_ not in self._children:
            parts.append(self.legend_)
        return [part for part in parts if part._visible]

    def _extent(self) -> Box:
        left, _, right, _ = box = self._box()
        rooms = []
        for part in self._shown():
            if part._in_layout and (room := part._extent()):
                # No margin would make a long title fit.
                rooms.append(
                    (left, room[1], right, room[3]) if isinstance(part, Title) and self.figure._is_fitting else room
                )
        return around(box, *rooms)

    def _data_items(self) -> list[Any]:
        """What a legend should not cover."""
        painter = Painter(self.figure._dpi)
        for axes in self._stacked():
            for child in axes._children:
                # Filled contours are a background, as images are.
                if child._visible and not hasattr(child, "legend_handles") and not getattr(child, "filled", False):
                    child._paint(painter)
            for inset in axes.child_axes:
                if inset._host is None:
                    painter.shape(*corners(inset._extent()), ink("black"))
        return painter.items

    def _paint(self, painter: Painter, is_transparent: bool = False) -> None:
        outline = self._outline()
        painter.confine(None)
        if self.axison and self._frame_on and self.patch._visible and not is_transparent:
            self.patch._paint_outline(painter, *outline)
        for part in sorted(self._shown(), key=lambda part: part.zorder):
            painter.confine(outline if part._clip_on and part._home is self._children else None)
            part.draw(painter)


Subplot = Axes


__getattr__ = lacking_in(__name__)
