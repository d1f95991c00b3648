"""The key to a colour map."""

from __future__ import annotations

import _heimdall_plots as native

from matplotlib._data import added, column, numbers, spaced
from matplotlib._formatters import FormatStrFormatter
from matplotlib._lacking import cosmetic, lacking_in, one_of
from matplotlib._locators import FixedLocator, Locator, widened
from matplotlib._norms import BoundaryNorm, LogNorm, PowerNorm, SymLogNorm, TwoSlopeNorm
from matplotlib._painter import union
from matplotlib._rgba import ink, is_word
from matplotlib.artist import Artist
from matplotlib.cm import ScalarMappable
from matplotlib.scale import LinearScale, LogScale, SymmetricalLogScale
from matplotlib.spines import SIDES, Spine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._painter import Box, Painter
    from matplotlib._types import Array, Color, ColormapLike, NormLike
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# An arrow at an end, as a share of the bar's length.
ARROW = 0.05


class _Through(LinearScale):
    """These values are evenly spaced."""

    name = "function"

    def __init__(self, values: list[float]) -> None:
        self._values, self._places = values, spaced(0, 1, len(values))

    def project(self, values: Any, factor: float, offset: float) -> Column:
        return super().project(column(native.interpolate(values, self._values, self._places)), factor, offset)

    def forward(self, value: float) -> float:
        return self.project(value, 1, 0)[0]

    def inverse(self, value: float) -> float:
        return column(native.interpolate(value, self._places, self._values))[0]


class _Outline(Spine):
    """It draws the colours too, since they fill the same shape."""

    bar: Colorbar

    def _ring(self) -> tuple[list[float], list[float], float]:
        """Along the bar and across it: one side, the far tip, the other side, the near tip. Then the arrows' length."""
        box, is_upright = self.axes._box(), self.bar.orientation == "vertical"
        (start, end), (near, far) = box[is_upright::2], box[not is_upright :: 2]
        arrow, middle = (end - start) * ARROW, (near + far) / 2
        tips = start - arrow * (self.bar.extend in ("min", "both")), end + arrow * (self.bar.extend in ("max", "both"))
        return [start, end, tips[1], end, start, tips[0]], [near, near, middle, far, far, middle], arrow

    def _turned(self, along: Any, across: Any) -> tuple[Any, Any]:
        return (across, along) if self.bar.orientation == "vertical" else (along, across)

    def _extent(self) -> Box:
        xs, ys = self._turned(*self._ring()[:2])
        return min(xs), min(ys), max(xs), max(ys)

    def _paint(self, painter: Painter) -> None:
        painter.shape(*self._turned(*self._ring()[:2]), edge=ink(self._edgecolor, self._alpha), width=self._linewidth)


class _Solids(Artist):
    _clip_on = False

    def __init__(self, bar: Colorbar) -> None:
        self._bar = bar

    def set_edgecolor(self, c: Color) -> None:
        """The usual value, "face", hides the seams between colours, and here there are none."""
        if not is_word(c, "face", "none"):
            cosmetic("the edgecolor of a colour bar's solids")

    def _paint(self, painter: Painter) -> None:
        bar, outline = self._bar, self._bar.outline
        along, across, _ = outline._ring()
        if bar.boundaries is None:
            edges = spaced(bar.long_axis._pixel(bar.vmin), bar.long_axis._pixel(bar.vmax), bar.cmap.N + 1)
            values = [bar.long_axis._value_at(pixel + (edges[1] - edges[0]) / 2) for pixel in edges[:-1]]
        else:
            edges = bar.long_axis._pixels(bar.boundaries)
            values = [bar.long_axis._value_at(pixel / 2) for pixel in added(edges[:-1], edges[1:])]
        beyond = [bar.long_axis._value_at(2 * edges[at] - edges[inner]) for at, inner in ((0, 1), (-1, -2))]
        inks = bar.mappable._inks(numbers(values + beyond), self._alpha)
        painter.mesh(*outline._turned(edges, (across[0], across[3])), inks[:-8])
        for tip, color in (((4, 5, 0), inks[-8:-4]), ((1, 2, 3), inks[-4:])):
            painter.shape(*outline._turned([along[at] for at in tip], [across[at] for at in tip]), color, crisp=True)


class Colorbar:
    # The axes that it takes its room from, and how.
    _parents: Any = ()
    _room: dict[str, float]
    long_axis: Axis

    def __init__(
        self,
        ax: Axes,
        mappable: Any = None,
        *,
        cmap: ColormapLike | None = None,
        norm: NormLike | None = None,
        alpha: Any = None,
        orientation: str | None = None,
        location: str | None = None,
        ticklocation: str = "auto",
        label: object = "",
        extend: str | None = None,
        ticks: Any = None,
        format: Any = None,
        boundaries: Any = None,
        spacing: str = "uniform",
        **others: Any,
    ) -> None:
        for name in others:
            one_of("an argument of colorbar()", name, ("drawedges", "extendfrac", "extendrect", "use_gridspec"))
            cosmetic(f"a colour bar's {name}")
        self.ax, self.mappable = ax, mappable or ScalarMappable(norm, cmap)
        self._side = SIDES.index(_location(location, orientation))
        self.orientation = "horizontal" if self._side % 2 else "vertical"
        extend = extend or getattr(self.mappable, "extend", None) or getattr(self.norm, "extend", "neither")
        self.extend, self._is_uniform = (
            one_of("extend", extend, ("neither", "min", "max", "both")),
            one_of("spacing", spacing, ("uniform", "proportional")) == "uniform",
        )
        self._given_boundaries = boundaries
        self.long_axis, short = (ax.xaxis, ax.yaxis) if self._side % 2 else (ax.yaxis, ax.xaxis)
        short.set_major_locator(FixedLocator(()))
        ax.grid(False, "both")
        tick_side = self._side if ticklocation == "auto" else SIDES.index(ticklocation)
        self.long_axis._move_ticks(tick_side // 2)
        self.long_axis.set_label_position(SIDES[tick_side])
        for spine in ax.spines.values():
            spine._visible = False
        self.outline = ax.spines["outline"] = _Outline(ax, "outline")
        self.outline.bar, self.solids = self, ax.add_artist(_Solids(self))
        alpha = self.mappable._alpha if alpha is None else alpha
        self.solids._alpha = alpha if isinstance(alpha, int | float) else None
        ax._colorbar, self.mappable.colorbar, ax._label, ax.patch._visible = self, self, "<colorbar>", False
        self.update_normal()
        self.set_label(label)
        if ticks is not None:
            self.set_ticks(ticks)
        if format is not None:
            self.formatter = FormatStrFormatter(format) if isinstance(format, str) and "{" not in format else format

    cmap = property(lambda self: self.mappable.cmap)
    norm = property(lambda self: self.mappable.norm)
    locator = property(lambda self: self.long_axis.get_major_locator(), lambda self, value: self.set_ticks(value))
    formatter = property(
        lambda self: self.long_axis.get_major_formatter(), lambda self, value: self.long_axis.set_major_formatter(value)
    )

    def update_normal(self, mappable: Any = None) -> None:
        self.mappable = mappable or self.mappable
        norm, shared = self.norm, self.long_axis._range
        if not norm.scaled():
            norm.vmin, norm.vmax = (1.0, 10.0) if isinstance(norm, LogNorm) else (0.0, 1.0)
        self.vmin, self.vmax = norm.vmin, norm.vmax = widened(norm.vmin, norm.vmax, 0.1)
        steps = self._given_boundaries
        if steps is None:
            steps = norm.boundaries if isinstance(norm, BoundaryNorm) else getattr(self.mappable, "_levels", None)
        self.boundaries = None if steps is None or len(steps) < 2 else numbers(steps).tolist()
        shared.scale = self._scale()
        shared.suggest(*shared.scale.tickers())
        if self.boundaries:
            self.vmin, self.vmax = self.boundaries[0], self.boundaries[-1]
            shared.suggest(FixedLocator(self.boundaries, 10))
        self.long_axis._set_limits(self.vmin, self.vmax)

    def _scale(self) -> LinearScale:
        norm = self.norm
        if isinstance(norm, LogNorm):
            return LogScale()
        if self.boundaries:
            return _Through(self.boundaries) if self._is_uniform else LinearScale()
        if isinstance(norm, SymLogNorm):
            return SymmetricalLogScale(**norm._options)
        if isinstance(norm, PowerNorm | TwoSlopeNorm):
            return _Through([norm.inverse(share) for share in spaced(0, 1, 65)])
        return LinearScale()

    def set_label(self, label: object, **props: Any) -> None:
        (self.ax.set_xlabel if self._side % 2 else self.ax.set_ylabel)(label, **props)

    def set_ticks(self, ticks: Any, *, labels: Any = None, minor: bool = False, **props: Any) -> None:
        if isinstance(ticks, Locator):
            self.long_axis._choose(2 * minor, ticks)
        else:
            self.long_axis.set_ticks(ticks, labels, minor=minor, **props)
            self.long_axis._set_limits(self.vmin, self.vmax)

    def get_ticks(self, minor: bool = False) -> Array:
        return self.long_axis.get_ticklocs(minor=minor)

    def set_ticklabels(self, ticklabels: Any, **props: Any) -> None:
        self.long_axis.set_ticklabels(ticklabels, **props)

    def update_ticks(self) -> None:
        self.ax._touch()

    def minorticks_on(self) -> None:
        self.long_axis.minorticks_on()

    def minorticks_off(self) -> None:
        self.long_axis.minorticks_off()

    def set_alpha(self, alpha: float | None) -> None:
        self.solids.set_alpha(alpha)

    def remove(self) -> None:
        self.ax.remove()
        self.mappable.colorbar = None

    def _take_room(self, frames: dict[Any, Box]) -> None:
        parents = list({parent._host or parent for parent in self._parents} & frames.keys())
        if (whole := union(frames[parent] for parent in parents)) is None:
            return
        across, is_far, room = self._side % 2, self._side > 1, self._room
        start, length = whole[across], whole[across + 2] - whole[across]
        kept = 1 - room["fraction"] - room["pad"]
        for parent in parents:
            frame = list(frames[parent])
            for side in (across, across + 2):
                frame[side] = start + (frame[side] - start) * kept + (0 if is_far else length * (1 - kept))
            frames[parent] = frame[0], frame[1], frame[2], frame[3]
        bar, arrows = list(whole), ARROW * ((self.extend in ("min", "both")) + (self.extend in ("max", "both")))
        bar[across] = start + length * (1 - room["fraction"]) * is_far
        bar[across + 2] = bar[across] + length * room["fraction"]
        spare = (whole[3 - across] - whole[1 - across]) * (1 - room["shrink"] / (1 + arrows)) / 2
        bar[1 - across], bar[3 - across] = whole[1 - across] + spare, whole[3 - across] - spare
        frames[self.ax] = bar[0], bar[1], bar[2], bar[3]


ColorbarBase = Colorbar


def _location(location: str | None, orientation: str | None) -> str:
    one_of("orientation", orientation, (None, "vertical", "horizontal"))
    return one_of("location", location or ("bottom" if orientation == "horizontal" else "right"), SIDES)


def make(
    mappable: Any,
    cax: Axes | None,
    ax: Axes | Iterable[Axes] | None,
    *,
    fraction: float = 0.15,
    shrink: float = 1.0,
    aspect: float = 20,
    pad: float | None = None,
    anchor: Any = None,
    **options: Any,
) -> Colorbar:
    from matplotlib.artist import flattened

    if cax is not None:
        return Colorbar(cax, mappable, **options)
    if ax is None and (ax := getattr(mappable, "axes", None)) is None:
        raise ValueError(
            "Unable to determine Axes to steal space for Colorbar. Either provide the *cax* argument to use as the "
            "Axes "
            "for the Colorbar, provide the *ax* argument to steal space from it, or add *mappable* to an Axes."
        )
    parents = list(flattened(ax))
    figure, location = parents[0].figure, _location(options.get("location"), options.get("orientation"))
    current, side = figure._current, SIDES.index(location)
    cax = figure.add_axes((0, 0, 1, 1), box_aspect=1 / aspect if side % 2 else aspect, anchor=anchor or "ENWS"[side])
    figure._current = current
    bar = Colorbar(cax, mappable, **options)
    bar._parents = parents
    if len(parents) == 1:
        # An image that does not fill its cell stays next to its bar.
        parents[0]._anchor = "WSEN"[side]
    if pad is None and parents[0].name != "rectilinear":
        # Their labels lie outside their frame on every side.
        pad = 0.15
    bar._room = {"fraction": fraction, "shrink": shrink, "pad": (0.1, 0.15, 0.05, 0.05)[side] if pad is None else pad}
    return bar


__getattr__ = lacking_in(__name__)
