"""Heights and arrows over a plane."""

from __future__ import annotations

import math

import _heimdall_plots as native

from matplotlib._data import broadcast, interleaved, is_many, numbers, ramp, spaced, table
from matplotlib._lacking import cosmetic, one_of
from matplotlib._locators import LogLocator, MaxNLocator
from matplotlib._norms import LogNorm
from matplotlib._rc import rcParams
from matplotlib.collections import Collection
from matplotlib.contour import QuadContourSet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._painter import Painter
    from matplotlib._types import ColormapLike, Colors, NormLike
    from matplotlib.axes import Axes
    from matplotlib.text import Text


def grid_of(axes: Axes, places: tuple[Any, ...], shape: tuple[int, ...], extent: Any = None) -> tuple[Column, Column]:
    """The x and the y of each point."""
    rows, columns = shape
    if not places:
        left, right, bottom, top = extent or (0, columns - 1, 0, rows - 1)
        places = spaced(left, right, columns), spaced(bottom, top, rows)
    (xs, x_shape), (ys, y_shape) = axes.xaxis._range.convert(places[0]), axes.yaxis._range.convert(places[1])
    for name, noun, found, count in (("x", "columns", x_shape, columns), ("y", "rows", y_shape, rows)):
        if len(found) == 1 and found[0] != count:
            raise TypeError(f"Length of {name} ({found[0]}) must match number of {noun} in z ({count})")
        if len(found) != 1 and found != shape:
            raise TypeError(f"Shapes of {name} {found} and z {shape} do not match")
    return xs if len(x_shape) == 2 else xs * rows, ys if len(y_shape) == 2 else interleaved(*[ys] * columns)


def round_levels(heights: Column, count: int, locator: Any, extend: str) -> list[float]:
    low, high, least_positive = native.bounds(heights, ()) or (0.0, 1.0, 1.0)
    low = least_positive if isinstance(locator, LogLocator) else low
    levels = (locator or MaxNLocator(count + 1, min_n_ticks=1)).tick_values(low, high)
    first = max((index for index, level in enumerate(levels) if level < low), default=0) + (extend in ("min", "both"))
    end = min((index + 1 for index, level in enumerate(levels) if level > high), default=len(levels)) - (
        extend in ("max", "both")
    )
    return levels[first:end] if end - first >= 3 else levels


def contours(
    axes: Axes,
    filled: bool,
    args: tuple[Any, ...],
    *,
    levels: Any = None,
    colors: Colors | None = None,
    cmap: ColormapLike | None = None,
    norm: NormLike | None = None,
    vmin: float | None = None,
    vmax: float | None = None,
    extend: str = "neither",
    extent: Any = None,
    origin: str | None = None,
    linewidths: Any = None,
    linestyles: Any = None,
    **props: Any,
) -> QuadContourSet:
    if not 1 <= len(args) <= 4:
        raise TypeError(f"contour() takes from 1 to 4 positional arguments but {len(args)} were given")
    if colors is not None and cmap is not None:
        raise ValueError("Either colors or cmap must be None")
    if props.pop("hatches", None) is not None:
        cosmetic("a contour's hatches")
    locator = props.pop("locator", LogLocator() if isinstance(norm, LogNorm) else None)
    norm = LogNorm() if norm is None and isinstance(locator, LogLocator) else norm
    args, levels = (args[:-1], args[-1]) if len(args) % 2 == 0 else (args, levels)
    heights, shape = table(args[-1])
    if len(shape) != 2:
        raise TypeError(f"Input z must be 2D, not {len(shape)}D")
    if min(shape) < 2:
        raise TypeError(f"Input z must be at least a (2, 2) shaped array, but has shape {shape}")
    if origin is not None and len(args) == 1:
        left, right, bottom, top = extent or (0, shape[1], 0, shape[0])
        dx, dy = (right - left) / shape[1] / 2, (top - bottom) / shape[0] / 2
        extent = left + dx, right - dx, *(bottom + dy, top - dy)[:: -1 if origin == "upper" else 1]
    xs, ys = grid_of(axes, args[:-1], shape, extent)
    one_of("extend", extend, ("neither", "min", "max", "both"))
    steps = (
        numbers(levels).tolist()
        if is_many(levels)
        else round_levels(heights, 7 if levels is None else levels, locator, extend)
    )
    if steps != sorted(set(steps)):
        raise ValueError("Contour levels must be increasing")
    if filled and len(steps) < 2:
        raise ValueError("Filled contours require at least 2 levels.")
    made = QuadContourSet((xs, ys, heights, shape[1]), steps, filled, extend)
    made._color_by(cmap, norm, vmin, vmax)
    made.set_array(steps)
    if colors is not None:
        made.set_color(colors)
    if linestyles is None:
        linestyles = ["--" if level < 0 and len(made._given or b"") == 4 else "-" for level in steps]
    made._style(
        {
            "linewidth": rcParams["lines.linewidth"] if linewidths is None else linewidths,
            "linestyle": linestyles,
            **props,
        }
    )
    axes._include(xs, ys)
    for axis, values in ((axes.xaxis, xs), (axes.yaxis, ys)):
        axis._sticky_edges.update((native.bounds(values, ()) or ())[:2])
    return axes.add_collection(made, False)


def contour(axes: Axes, /, *args: Any, **options: Any) -> QuadContourSet:
    return contours(axes, False, args, **options)


def contourf(axes: Axes, /, *args: Any, **options: Any) -> QuadContourSet:
    return contours(axes, True, args, **options)


def clabel(_axes: Axes, /, CS: QuadContourSet, levels: Any = None, **options: Any) -> list[Text]:
    return CS.clabel(levels, **options)


class Quiver(Collection):
    def __init__(self, columns: list[Column], sizes: dict[str, Any], **props: Any) -> None:
        super().__init__(**props)
        self._columns, self._sizes = columns, sizes

    def _data_points(self) -> tuple[Any, Any]:
        return self._columns[0], self._columns[1]

    def _unit(self, name: str) -> float:
        """In pixels."""
        (left, bottom, right, top), x, y = (
            self.axes._box(),
            self.axes.xaxis._mapping()[0],
            self.axes.yaxis._mapping()[0],
        )
        units: dict[str, float] = {
            "width": right - left,
            "height": top - bottom,
            "dots": 1,
            "inches": self.figure._dpi,
            "x": abs(x),
            "y": abs(y),
            "xy": math.hypot(x, y) / math.sqrt(2),
        }
        return units[one_of("units", name, units)]

    def _paint(self, painter: Painter) -> None:
        (xs, ys, us, vs), sizes, place = self._columns, self._sizes, self.get_transform()._point
        span, root = self._unit("width"), math.sqrt(len(xs))
        width = (
            0.06 * span / min(max(root, 8), 25)
            if sizes["width"] is None
            else sizes["width"] * self._unit(sizes["units"])
        )
        lengths = [length for length in map(math.hypot, us, vs) if length == length]
        if sizes["scale"] is None:
            factor = span / (1.8 * (sum(lengths) / max(len(lengths), 1) or 1) * max(10, root))
        else:
            factor = self._unit(sizes["scale_units"] or sizes["units"]) / sizes["scale"]
        shapes = []
        for x, y, u, v in zip(xs, ys, us, vs, strict=True):
            start, end = place(x, y), place(x + u, y + v)
            dx, dy = (end[0] - start[0], end[1] - start[1]) if sizes["angles"] == "xy" else (u, v)
            is_exact = sizes["angles"] == sizes["scale_units"] == "xy" and sizes["scale"]
            length, angle = (
                math.hypot(dx, dy) / sizes["scale"] if is_exact else math.hypot(u, v) * factor,
                math.atan2(dy, dx),
            )
            # A short arrow is a small copy of one that is all head.
            unit, back = min(width, length / sizes["headlength"]), length * sizes["pivot"]
            side = [
                (0, unit / 2),
                (length - sizes["headaxislength"] * unit, unit / 2),
                (length - sizes["headlength"] * unit, sizes["headwidth"] * unit / 2),
            ]
            ring, cos, sin = [*side, (length, 0), *((a, -b) for a, b in side[::-1])], math.cos(angle), math.sin(angle)
            shapes.append(
                (
                    [start[0] + (a - back) * cos - b * sin for a, b in ring],
                    [start[1] + (a - back) * sin + b * cos for a, b in ring],
                    b"",
                )
            )
        self._paint_shapes(painter, shapes)


def quiver(
    axes: Axes,
    /,
    *args: Any,
    angles: str = "uv",
    scale: float | None = None,
    scale_units: str | None = None,
    units: str = "width",
    width: float | None = None,
    headwidth: float = 3,
    headlength: float = 5,
    headaxislength: float = 4.5,
    pivot: str = "tail",
    color: Colors = "k",
    **props: Any,
) -> Quiver:
    places, (u, v, *shades) = (args[:2], args[2:]) if len(args) > 3 else ((), args)
    us, shape = table(u)
    xs, ys = grid_of(axes, places, shape) if len(shape) == 2 else map(numbers, places or (ramp(len(us)), 0))
    sizes = {
        "angles": one_of("angles", angles, ("uv", "xy")), "scale": scale, "scale_units": scale_units, "units": units,
        "width": width, "headwidth": headwidth, "headlength": headlength, "headaxislength": headaxislength,
        "pivot": {"tail": 0, "mid": 0.5, "middle": 0.5, "tip": 1}[pivot],
    }  # fmt: skip
    made = Quiver(broadcast(xs, ys, us, numbers(v)), sizes, **{"facecolor": color} | props)
    if shades:
        made.set_array(shades[0])
    return axes.add_collection(made)
