"""A whole picture, and the axes in it."""

from __future__ import annotations

import math

from matplotlib import _fonts, _layout, _saving, _showing
from matplotlib._lacking import cosmetic, lacking_in, one_of, unsupported, warn_once
from matplotlib._painter import corners, padded, union
from matplotlib._rc import rcParams
from matplotlib.artist import Artist, canonical, flattened
from matplotlib.axes import Axes
from matplotlib.gridspec import GridSpec, SubplotParams, SubplotSpec
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Bbox, _Into

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable, Iterable
    from typing import Any, Literal, TypeVar, overload

    from matplotlib._painter import Box, Painter
    from matplotlib._rgba import Rgba
    from matplotlib._subfigure import SubFigure
    from matplotlib._types import Array, Color, File, MaybeNone, Properties
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.colorbar import Colorbar
    from matplotlib.legend import Legend

    A = TypeVar("A", bound=Artist)


class FigureCanvasAgg:
    manager: Any

    def __init__(self, figure: Figure) -> None:
        self.figure, figure.canvas, self.manager = figure, self, self

    def draw(self) -> None:
        _saving.draw(self.figure, self.figure._dpi)

    def draw_idle(self) -> None:
        """A figure is drawn when it is saved or shown."""

    flush_events = draw_idle

    def set_window_title(self, title: str) -> None:
        self.figure.set_label(title)

    def get_renderer(self) -> FigureCanvasAgg:
        """Text is measured without one."""
        return self

    def get_width_height(self) -> tuple[int, int]:
        _, _, width, height = self.figure._box()
        return int(width + 1e-6), int(height + 1e-6)

    def buffer_rgba(self) -> memoryview:
        pixels = _fonts.render(*_saving.draw(self.figure, self.figure._dpi), self.figure._dpi, "rgba", 0)
        return memoryview(pixels).cast("B", (*self.get_width_height()[::-1], 4))

    def print_figure(self, filename: Any, **options: Any) -> None:
        self.figure.savefig(filename, **options)

    def print_png(self, filename_or_obj: Any) -> None:
        self.figure.savefig(filename_or_obj, format="png")

    def mpl_connect(self, s: str, func: Any) -> int:
        del func
        warn_once(f"mpl_connect({s!r}) is ignored: a chart here is a picture, and gets no events")
        return 0


class Figure(Artist):
    _stored = Artist._stored | {"frameon"}
    number: Any = None
    subplotpars: SubplotParams
    # Every change adds one, so what was worked out from the figure holds while this is the same.
    _version = 0
    _shown_version = _placed_at = -1
    _shown_hash: int | None = None
    _image_number: int | None = None
    # After `show`, pyplot starts its next chart in a new figure.
    _is_finished = False
    _is_fitting = False
    _engine: str | None
    _tight_options: dict[str, Any]
    # The shares that its own title and labels leave for its subfigures.
    _free_area: Box = (0, 0, 1, 1)

    def __init__(
        self,
        figsize: Any = None,
        dpi: float | None = None,
        *,
        facecolor: Color | None = None,
        edgecolor: Color | None = None,
        linewidth: float = 0.0,
        frameon: bool | None = None,
        subplotpars: SubplotParams | None = None,
        tight_layout: Any = None,
        constrained_layout: Any = None,
        layout: str | None = None,
        **props: Any,
    ) -> None:
        self.figure, self._root, self._frameon = self, self, frameon is not False
        self.set_dpi(rcParams["figure.dpi"] if dpi is None else dpi)
        size = tuple(rcParams["figure.figsize"] if figsize is None else figsize)
        inch = {"in": 1, "cm": 2.54, "px": self._dpi}[size[2]] if len(size) == 3 else 1
        self.set_size_inches(size[0] / inch, size[1] / inch)
        face = rcParams["figure.facecolor"] if facecolor is None else facecolor
        edge = rcParams["figure.edgecolor"] if edgecolor is None else edgecolor
        self.patch = Rectangle((0, 0), 1, 1, facecolor=face, edgecolor=edge, linewidth=linewidth)._adopt(self, None)
        self.transFigure = self.transSubfigure = _Into(self._box)
        self.dpi_scale_trans = _Into(lambda: (0, 0, self._dpi, self._dpi))
        self.canvas = FigureCanvasAgg(self)
        if constrained_layout or (constrained_layout is None and rcParams["figure.constrained_layout.use"]):
            layout = layout or "constrained"
        elif tight_layout or (tight_layout is None and rcParams["figure.autolayout"]):
            layout = layout or "tight"
        options = tight_layout if layout == "tight" else constrained_layout
        self.set_layout_engine(layout, **options if isinstance(options, dict) else {})
        self.clear()
        self.subplotpars = subplotpars or self.subplotpars
        self._set(props)

    def __repr__(self) -> str:
        width, height = self.canvas.get_width_height()
        return f"<Figure size {width}x{height} with {len(self.axes)} Axes>"

    def __str__(self) -> str:
        return "Figure({}x{})".format(*self.canvas.get_width_height())

    def clear(self, keep_observers: bool = False) -> None:
        del keep_observers
        self._axes: list[Any] = []
        self.subfigs: list[Any] = []
        self.texts: list[Any] = []
        self.legends: list[Any] = []
        self.artists: list[Any] = []
        self.patches = self.lines = self.artists
        self._current: Axes | MaybeNone = None
        # The title and the labels, by their side.
        self._captions: dict[int, Text] = {}
        self._grids: dict[tuple[int, int], GridSpec] = {}
        self.subplotpars = SubplotParams()
        # The subplot parameters that the user chose.
        self._adjusted: set[str] = set()
        self._image_number, self._is_finished = None, False
        self._touch()

    clf = clear

    @property
    def axes(self) -> list[Axes]:  # type: ignore[override]
        return [axes for part in self._parts() for axes in part._axes]

    def get_axes(self) -> list[Axes]:
        return self.axes

    def _parts(self) -> list[Figure]:
        """Itself and all its subfigures, the outer first."""
        return [self, *(part for subfigure in self.subfigs for part in subfigure._parts())]

    def get_children(self) -> list[Artist]:
        return [self.patch, *self.subfigs, *self._axes, *self.artists, *self.texts, *self.legends]

    def _box(self) -> Box:
        return 0.0, 0.0, self._size[0] * self._dpi, self._size[1] * self._dpi

    _outline_box = _box

    @property
    def bbox(self) -> Bbox:
        return Bbox.from_extents(*self._box())

    @property
    def bbox_inches(self) -> Bbox:
        return Bbox.from_extents(0, 0, *self._size)

    _suptitle = property(lambda self: self._captions.get(3))

    def set_size_inches(self, w: Any, h: float | None = None, forward: bool = True) -> None:
        del forward
        width, height = map(float, w if h is None else (w, h))
        if not (0 <= width < math.inf and 0 <= height < math.inf):
            raise ValueError(f"figure size must be positive finite not ({width:g}, {height:g})")
        self._size = width, height
        self._touch()

    def get_size_inches(self) -> Array:
        return self.bbox_inches.size

    def set_figwidth(self, val: float) -> None:
        self.set_size_inches(val, self._size[1])

    def set_figheight(self, val: float) -> None:
        self.set_size_inches(self._size[0], val)

    def get_figwidth(self) -> float:
        return self._size[0]

    def get_figheight(self) -> float:
        return self._size[1]

    def set_dpi(self, val: float) -> None:
        if not val > 0:
            raise ValueError("dpi must be positive")
        self._dpi = val
        self._touch()

    def get_dpi(self) -> float:
        return self._dpi

    dpi = property(get_dpi, set_dpi)

    def set_facecolor(self, color: Color) -> None:
        self.patch.set_facecolor(color)

    def get_facecolor(self) -> Rgba:
        return self.patch.get_facecolor()

    def set_edgecolor(self, color: Color) -> None:
        self.patch.set_edgecolor(color)

    def get_edgecolor(self) -> Rgba:
        return self.patch.get_edgecolor()

    def _make_axes(self, place: Any, projection: str | None = None, polar: bool = False, **props: Any) -> Axes:
        if polar or projection == "polar":
            from matplotlib._polar import PolarAxes

            return PolarAxes(self, place, **props)
        if projection == "3d":
            from mpl_toolkits.mplot3d import Axes3D

            return Axes3D(self, place, **props)
        if projection not in (None, "rectilinear"):
            raise unsupported(f"the projection {projection!r}")
        return Axes(self, place, **props)

    def add_axes(self, rect: Any, **props: Any) -> Axes:
        axes = rect if isinstance(rect, Axes) else self._make_axes(rect, **props)
        if axes not in self._axes:
            self._axes.append(axes)
        axes._home, self._current = self._axes, axes
        self._touch()
        return axes

    def _cell(self, *args: Any) -> SubplotSpec:
        if len(args) == 1 and isinstance(args[0], SubplotSpec):
            return args[0]
        if len(args) == 1 and (not hasattr(args[0], "__index__") or not 111 <= args[0] <= 999):
            raise ValueError(f"Single argument to subplot must be a three-digit integer, not {args[0]!r}")
        if len(args) not in (0, 1, 3):
            raise TypeError(f"subplot() takes 1 or 3 positional arguments but {len(args)} were given")
        rows, columns, index = args if len(args) == 3 else map(int, str(args[0] if args else 111))
        grid = self._grids.get((rows, columns)) or self._grids.setdefault(
            (rows, columns), GridSpec(rows, columns, self)
        )
        first, last = index if isinstance(index, tuple) else (index, index)
        if not hasattr(first, "__index__") or not 1 <= first <= last <= rows * columns:
            raise ValueError(f"num must be an integer with 1 <= num <= {rows * columns}, not {index!r}")
        return SubplotSpec(grid, int(first) - 1, int(last) - 1)

    def add_subplot(self, *args: Any, **props: Any) -> Axes:
        return self.add_axes(
            args[0] if args and isinstance(args[0], Axes) else self._make_axes(self._cell(*args), **props)
        )

    def add_gridspec(self, nrows: int = 1, ncols: int = 1, **options: Any) -> GridSpec:
        return GridSpec(nrows, ncols, self, **options)

    if TYPE_CHECKING:

        @overload
        def subplots(
            self,
            nrows: Literal[1] = 1,
            ncols: Literal[1] = 1,
            *,
            squeeze: Literal[True] = True,
            subplot_kw: Properties | None = None,
        ) -> Axes: ...
        @overload
        def subplots(self, nrows: int = 1, ncols: int = 1, **options: Any) -> Any: ...

    def subplots(  # type: ignore[misc]
        self,
        nrows: int = 1,
        ncols: int = 1,
        *,
        sharex: Any = False,
        sharey: Any = False,
        squeeze: bool = True,
        width_ratios: Any = None,
        height_ratios: Any = None,
        subplot_kw: Properties | None = None,
        gridspec_kw: Properties | None = None,
    ) -> Any:
        options = canonical({"width_ratios": width_ratios, "height_ratios": height_ratios}) | (gridspec_kw or {})
        grid = self._grids[nrows, ncols] = self.add_gridspec(nrows, ncols, **options)
        return grid.subplots(sharex=sharex, sharey=sharey, squeeze=squeeze, subplot_kw=subplot_kw)

    def subplot_mosaic(self, mosaic: Any, **options: Any) -> dict[Hashable, Axes]:
        from matplotlib._mosaic import subplot_mosaic

        return subplot_mosaic(self, mosaic, **options)

    def add_subfigure(self, subplotspec: SubplotSpec, **props: Any) -> SubFigure:
        from matplotlib._subfigure import SubFigure

        self.subfigs.append(subfigure := SubFigure(self, subplotspec, **props))
        subfigure._home = self.subfigs
        return subfigure

    def subfigures(
        self,
        nrows: int = 1,
        ncols: int = 1,
        squeeze: bool = True,
        wspace: float | None = None,
        hspace: float | None = None,
        width_ratios: Any = None,
        height_ratios: Any = None,
        **props: Any,
    ) -> Any:
        grid = self.add_gridspec(
            nrows, ncols, wspace=wspace, hspace=hspace, width_ratios=width_ratios, height_ratios=height_ratios
        )
        return grid._arranged([self.add_subfigure(grid[index], **props) for index in range(nrows * ncols)], squeeze)

    def delaxes(self, ax: Axes) -> None:
        ax.remove()

    def gca(self) -> Axes:
        if self._current not in (every := self.axes):
            self._current = every[-1] if every else self.add_subplot()
        return self._current

    def sca(self, a: Axes) -> Axes:
        self._current = a
        return a

    def add_artist(self, artist: A, clip: bool = False) -> A:
        if clip:
            cosmetic("add_artist(clip=True)")
        artist._adopt(self, None)._home = self.artists
        artist._transform = artist._transform or self.transFigure
        self.artists.append(artist)
        self._touch()
        return artist

    def text(self, /, x: float, y: float, s: object, fontdict: Properties | None = None, **props: Any) -> Text:
        text = Text(x, y, s, **{"transform": self.transFigure, **(fontdict or {}), **props})._adopt(self, None)
        text._home = self.texts
        self.texts.append(text)
        self._touch()
        return text

    def _caption(self, side: int, words: object, usual: dict[str, Any], props: dict[str, Any]) -> Text:
        kind = "figure.title" if side == 3 else "figure.label"
        if side in self._captions and self._captions[side] in self.texts:
            self._captions[side].remove()
        font = {"fontsize": rcParams[kind + "size"], "fontweight": rcParams[kind + "weight"]}
        self._captions[side] = self.text(
            s=words,
            **canonical(font | usual, Text._aliases)
            | canonical((props.pop("fontdict", None) or {}) | props, Text._aliases),
        )
        return self._captions[side]

    def suptitle(self, /, t: object, **props: Any) -> Text:
        return self._caption(3, t, {"x": 0.5, "y": 0.98, "ha": "center", "va": "top", "wrap": True}, props)

    def supxlabel(self, t: object, **props: Any) -> Text:
        return self._caption(1, t, {"x": 0.5, "y": 0.01, "ha": "center", "va": "bottom"}, props)

    def supylabel(self, t: object, **props: Any) -> Text:
        return self._caption(0, t, {"x": 0.02, "y": 0.5, "ha": "left", "va": "center", "rotation": 90}, props)

    def get_suptitle(self) -> str:
        return self._captions[3]._text if 3 in self._captions else ""

    def get_supxlabel(self) -> str:
        return self._captions[1]._text if 1 in self._captions else ""

    def get_supylabel(self) -> str:
        return self._captions[0]._text if 0 in self._captions else ""

    def legend(self, *args: Any, **options: Any) -> Legend:
        from matplotlib.legend import make

        self.legends.append(legend := make(self, self.axes, args, options))
        legend._home = self.legends
        self._touch()
        return legend

    def colorbar(
        self, mappable: Any, cax: Axes | None = None, ax: Axes | Iterable[Axes] | None = None, **options: Any
    ) -> Colorbar:
        from matplotlib.colorbar import make

        return make(mappable, cax, ax, **options)

    def subplots_adjust(
        self,
        left: float | None = None,
        bottom: float | None = None,
        right: float | None = None,
        top: float | None = None,
        wspace: float | None = None,
        hspace: float | None = None,
    ) -> None:
        given = canonical(
            {"left": left, "bottom": bottom, "right": right, "top": top, "wspace": wspace, "hspace": hspace}
        )
        for part in self._parts():
            part.subplotpars.update(**given)
            part._adjusted |= set(given)
        self._touch()

    def tight_layout(
        self, *, pad: float = 1.08, h_pad: float | None = None, w_pad: float | None = None, rect: Any = None
    ) -> None:
        self._engine = None
        for part in self._parts():
            part._adjusted = set()
            part._fit_tightly(pad, h_pad, w_pad, rect if part is self else None)

    def _fit_tightly(
        self, pad: float = 1.08, h_pad: float | None = None, w_pad: float | None = None, rect: Any = None
    ) -> None:
        em = rcParams["font.size"]
        gaps = (pad if w_pad is None else w_pad) * em, (pad if h_pad is None else h_pad) * em
        _layout.fit(self, pad * em, gaps, None if rect is None else tuple(rect))

    def set_layout_engine(self, layout: str | None = None, **options: Any) -> None:
        self._engine = one_of("layout", layout, ("constrained", "compressed", "tight", "none", None))
        self._tight_options = {}
        for name, value in options.items():
            if layout == "tight" and name in ("pad", "h_pad", "w_pad", "rect"):
                self._tight_options[name] = value
            else:
                cosmetic(f"the layout engine's {name}")
        self._touch()

    def set_tight_layout(self, tight: Any) -> None:
        self.set_layout_engine("tight" if tight else None, **tight if isinstance(tight, dict) else {})

    def set_constrained_layout(self, constrained: Any) -> None:
        self.set_layout_engine(
            "constrained" if constrained else None, **constrained if isinstance(constrained, dict) else {}
        )

    def get_constrained_layout(self) -> bool:
        return self._engine in ("constrained", "compressed")

    def autofmt_xdate(self, bottom: float = 0.2, rotation: float = 30, ha: str = "right", which: str = "major") -> None:
        for axes in self._axes:
            if axes._spec is None or axes._spec.is_last_row():
                for ticks in axes.xaxis._each(which):
                    for label in ticks._labels:
                        label.set(rotation=rotation, ha=ha)
            else:
                axes._hide_inner_labels(True, False)
        self.subplotpars.update(bottom=bottom)
        self._touch()

    def _align(self, name: str, axs: Any) -> None:
        """Within each row or column."""
        every = [
            axes for axes in flattened(self._axes if axs is None else axs) if axes._spec and axes.name == "rectilinear"
        ]
        line: Any = (lambda spec: spec.rowspan.stop) if name == "xaxis" else (lambda spec: spec.colspan.start)
        for axes in every:
            getattr(axes, name)._aligned = [
                getattr(other, name) for other in every if line(other._spec) == line(axes._spec)
            ]
        self._touch()

    def align_xlabels(self, axs: Any = None) -> None:
        self._align("xaxis", axs)

    def align_ylabels(self, axs: Any = None) -> None:
        self._align("yaxis", axs)

    def align_labels(self, axs: Any = None) -> None:
        self.align_xlabels(axs)
        self.align_ylabels(axs)

    def _frames(self) -> dict[Any, Box]:
        """Where each axes is, in shares of the figure, once the colour bars have taken their room."""
        if self._placed_at != self._version:
            self._placed = {axes: axes._own_frame() for axes in self._axes if axes._host is None}
            for axes in self._axes:
                if axes._colorbar is not None:
                    axes._colorbar._take_room(self._placed)
            self._placed_at = self._version
        return self._placed

    def _settle(self) -> None:
        for axes in self._axes:
            axes._follow_parent()
        if self.subfigs:
            self._free_area = _layout.free_area(self)
            self._touch()
        if self._engine == "tight":
            self._fit_tightly(**self._tight_options if self is self._root else {})
        elif self._engine not in (None, "none"):
            _layout.fit(self, 3.0, (10, 10))

    def _keep_aspects(self) -> None:
        for axes in self.axes:
            axes.apply_aspect()

    def _extent(self) -> Box | None:
        return union(child._extent() for child in self.get_children()[1:] if child._visible and child._in_layout)

    def get_tightbbox(self, renderer: object = None) -> Bbox:
        del renderer
        return Bbox.from_extents(*(side / self._dpi for side in self._extent() or self._box()))

    def _mark_seen(self) -> None:
        """It need not be shown until it changes. That holds too if it could not be drawn, which is said once."""
        self._shown_version = self._version

    def _is_blank(self) -> bool:
        return len(self.get_children()) == 1

    def _paint_on(self, painter: Painter, view: Box, face: Any, edge: Any, is_transparent: bool) -> None:
        """`face` and `edge` stand in for its own colours, unless they are None."""
        paper = own = self.patch
        if face is not None or edge is not None:
            face, edge = own.get_facecolor() if face is None else face, own.get_edgecolor() if edge is None else edge
            paper = Rectangle((0, 0), 1, 1, facecolor=face, edgecolor=edge, linewidth=own._linewidth)
        if self._frameon and self.patch._visible:
            is_exact = paper._linewidth or self is not self._root
            paper._paint_outline(painter, *corners(view if is_exact else padded(view, 2)))
        for child in sorted(self.get_children()[1:], key=lambda child: child.zorder):
            if child._visible and isinstance(child, Figure):
                child._paint_on(painter, child._box(), "none" if is_transparent else None, None, is_transparent)
            elif child._visible:
                child._adopt(self, child.axes)
                child._paint(painter, is_transparent) if isinstance(child, Axes) else child._paint(painter)
                painter.confine(None)

    def savefig(self, /, fname: File | PdfPages, **options: Any) -> None:
        _saving.save(self, fname, **options)

    def draw_without_rendering(self) -> None:
        self.canvas.draw()

    def _snapshot(self, longest: int) -> bytes:
        return _saving.snapshot(self, longest)

    def _repr_png_(self) -> bytes:
        return self._snapshot(_showing.MAX_SIDE)

    def _heimdall_display_(self) -> None:
        if self._is_blank():
            print(repr(self))
        else:
            _showing.show(self, again=True)

    def show(self, warn: bool = True) -> None:
        del warn
        if _showing.cell and _showing.has_news(self):
            _showing.show(self)


def figaspect(arg: float) -> tuple[float, float]:
    height = rcParams["figure.figsize"][1]
    return height / arg, height


def __getattr__(name: str) -> Any:
    if name == "SubFigure":
        from matplotlib._subfigure import SubFigure

        return SubFigure
    return lacking_in(__name__)(name)
