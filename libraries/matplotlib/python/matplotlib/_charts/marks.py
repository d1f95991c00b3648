"""Markers and short strokes: scatter plots, error bars and stems."""

from __future__ import annotations

from matplotlib import markers
from matplotlib._charts.lines import parse_format
from matplotlib._data import added, broadcast, datasets, is_many, numbers, ramp, table
from matplotlib._lacking import one_of, unsupported, warn
from matplotlib._rc import rcParams
from matplotlib._rgba import is_color_like, several
from matplotlib.artist import canonical
from matplotlib.collections import Collection, LineCollection, PathCollection
from matplotlib.container import ErrorbarContainer, StemContainer
from matplotlib.lines import Line2D

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._types import ArrayLike, ColormapLike, Colors, NormLike
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis


def values_or_colors(c: Any, count: int) -> tuple[Any, Any]:
    """One of the two is None."""
    try:
        if isinstance(c, str) or (isinstance(c, list | tuple) and c and isinstance(c[0], str)):
            raise TypeError
        values, shape = table(c)
        if len(values) == count and not (shape[:1] == (1,) and shape[1:] in ((3,), (4,))):
            return values, None
        found = len(values) if len(shape) < 2 and not is_color_like(c) else len(several(c))
    except (TypeError, ValueError):
        found = len(several(c))
        if wrong := [color for color in set(several(c)) if not is_color_like(color)]:
            raise ValueError(
                f"'c' argument must be a color, a sequence of colors, or a sequence of numbers, not {wrong[0]!r}"
            ) from None
    if found not in (0, 1, count):
        raise ValueError(
            f"'c' argument has {found} elements, which is inconsistent with 'x' and 'y' with size {count}."
        )
    return None, c


def scatter(
    axes: Axes,
    /,
    x: ArrayLike,
    y: ArrayLike,
    s: ArrayLike | None = None,
    c: Any = None,
    marker: Any = None,
    cmap: ColormapLike | None = None,
    norm: NormLike | None = None,
    vmin: float | None = None,
    vmax: float | None = None,
    **props: Any,
) -> PathCollection:
    props, xs, ys = canonical(props, Collection._aliases), axes.xaxis._numbers(x), axes.yaxis._numbers(y)
    if len(xs) != len(ys):
        raise ValueError("x and y must be the same size")
    sizes = numbers(rcParams["lines.markersize"] ** 2 if s is None else s)
    if len(sizes) not in (1, len(xs)):
        raise ValueError(f"s (size {len(sizes)}) cannot be broadcast to match x and y (size {len(xs)})")
    if c is not None and "color" in props:
        raise ValueError(
            "Supply a 'c' argument or a 'color' kwarg but not both; they differ but their functionalities overlap."
        )
    marker = rcParams["scatter.marker"] if marker is None else marker
    values, colors = (None, None) if c is None else values_or_colors(c, len(xs))
    look = {"edgecolor": rcParams["scatter.edgecolors"]}
    if (outline := markers.outline(marker)) and not outline[3]:
        look["linewidth"] = rcParams["lines.linewidth"]
    if "color" in props:
        look["facecolor"] = look["edgecolor"] = props.pop("color")
    elif c is None and "facecolor" not in props:
        look["facecolor"] = axes._next_color()
    made = PathCollection(marker, xs, ys, sizes, **look | props | ({} if colors is None else {"facecolor": colors}))
    if values is not None:
        made._color_by(cmap, norm, vmin, vmax)
        made.set_array(values)
    elif unused := canonical({"cmap": cmap, "norm": norm, "vmin": vmin, "vmax": vmax}):
        names = ", ".join(map(repr, unused))
        warn(f"No data for colormapping provided via 'c'. Parameters {names} will be ignored")
    return axes.add_collection(made)


def hlines(
    axes: Axes,
    /,
    y: ArrayLike,
    xmin: ArrayLike,
    xmax: ArrayLike,
    colors: Colors | None = None,
    linestyles: Any = "solid",
    **props: Any,
) -> LineCollection:
    ys, starts, ends = broadcast(axes.yaxis._numbers(y), axes.xaxis._numbers(xmin), axes.xaxis._numbers(xmax))
    return axes.add_collection(
        LineCollection((), colors=colors, linestyles=linestyles, **props)._join(starts, ys, ends, ys)
    )


def vlines(
    axes: Axes,
    /,
    x: ArrayLike,
    ymin: ArrayLike,
    ymax: ArrayLike,
    colors: Colors | None = None,
    linestyles: Any = "solid",
    **props: Any,
) -> LineCollection:
    xs, starts, ends = broadcast(axes.xaxis._numbers(x), axes.yaxis._numbers(ymin), axes.yaxis._numbers(ymax))
    return axes.add_collection(
        LineCollection((), colors=colors, linestyles=linestyles, **props)._join(xs, starts, xs, ends)
    )


def error_ends(axis: Axis, middles: Column, errors: Any) -> tuple[Column, Column]:
    (values, shape), name, count = axis._range.convert(errors), axis.axis_name, len(middles)
    if shape not in ((), (1,), (count,), (1, count), (2, 1), (2, count)):
        raise ValueError(
            f"'{name}err' (shape: {shape}) must be a scalar or a 1D or (2, n) array-like whose shape matches "
            f"'{name}' (shape: ({count},))"
        )
    if any(value < 0 for value in values):
        raise ValueError(f"'{name}err' must not contain negative values")
    below, above = (
        (values[: shape[1]], values[shape[1] :]) if shape[:1] == (2,) and len(shape) == 2 else (values, values)
    )
    middles, below, above = broadcast(middles, below, above)
    return added(middles, below, -1), added(middles, above)


def errorbar(
    axes: Axes,
    /,
    x: ArrayLike,
    y: ArrayLike,
    yerr: ArrayLike | None = None,
    xerr: ArrayLike | None = None,
    fmt: str = "",
    *,
    ecolor: Colors | None = None,
    elinewidth: float | None = None,
    elinestyle: Any = None,
    capsize: float | None = None,
    capthick: float | None = None,
    barsabove: bool = False,
    errorevery: Any = 1,
    label: object = None,
    **props: Any,
) -> ErrorbarContainer:
    for name in ("lolims", "uplims", "xlolims", "xuplims"):
        if props.pop(name, False) is not False:
            raise unsupported(f"errorbar's {name}")
    xs, ys = axes.xaxis._numbers(x), axes.yaxis._numbers(y)
    if len(xs) != len(ys):
        raise ValueError("'x' and 'y' must have the same size")
    has_line = fmt.lower() != "none"
    look = (parse_format(fmt) if has_line else {}) | canonical(props)
    look = (axes._next_look("line", look) if has_line or ecolor is None else {}) | look
    color, zorder = look.get("color", "C0") if ecolor is None else ecolor, look.pop("zorder", 2)
    shared = {"alpha": look.get("alpha"), "zorder": zorder, "label": "_nolegend_"}
    every = slice(*((errorevery[0], None, errorevery[1]) if isinstance(errorevery, tuple) else (0, None, errorevery)))
    capsize, caps, bars = rcParams["errorbar.capsize"] if capsize is None else capsize, [], []
    for axis, errors, middles, others in ((axes.xaxis, xerr, xs, ys), (axes.yaxis, yerr, ys, xs)):
        if errors is None:
            continue
        low, high = [each[every] for each in error_ends(axis, middles, errors)]
        width = look.get("linewidth") if elinewidth is None else elinewidth
        bars.append(
            (hlines if axis._is_x else vlines)(
                axes, others[every], low, high, color, elinestyle, linewidth=width, **shared
            )
        )
        for end in (low, high) if capsize > 0 else ():
            cap = {
                "marker": "|" if axis._is_x else "_",
                "ms": 2 * capsize,
                "mew": look.get("markeredgewidth", capthick),
                "color": several(color)[0],
            }
            cap_xs, cap_ys = (end, others[every]) if axis._is_x else (others[every], end)
            caps.append(axes.add_line(Line2D(cap_xs, cap_ys, ls="None", **cap, **shared)))
    line = None
    if has_line:
        line = axes.add_line(
            Line2D(xs, ys, **look | {"zorder": zorder + (-0.1 if barsabove else 0.1), "label": "_nolegend_"})
        )
    container = ErrorbarContainer((line, tuple(caps), tuple(bars)))
    container.has_xerr, container.has_yerr = xerr is not None, yerr is not None
    container.set_label(label)
    return axes.add_container(container)


def stem(
    axes: Axes,
    *args: Any,
    linefmt: str | None = None,
    markerfmt: str | None = None,
    basefmt: str | None = None,
    bottom: float = 0,
    label: object = None,
    orientation: str = "vertical",
) -> StemContainer:
    order = 1 if one_of("orientation", orientation, ("vertical", "horizontal")) == "vertical" else -1
    along, up = (axes.xaxis, axes.yaxis)[::order]
    given, formats = (
        [each for each in args if not isinstance(each, str)],
        [each for each in args if isinstance(each, str)],
    )
    heads = up._numbers(given[-1])
    places = along._numbers(given[0]) if len(given) > 1 else ramp(len(heads))
    look = {"color": "C0", "linestyle": "-"} | parse_format(linefmt or (formats[0] if formats else ""))
    stems = (vlines if order == 1 else hlines)(
        axes, places, bottom, heads, look["color"], look["linestyle"], label="_nolegend_"
    )
    head = {"color": look["color"], "linestyle": "None", "marker": "o" if markerfmt != " " else ""} | parse_format(
        markerfmt or ""
    )
    base = {"color": "C3"} | parse_format(basefmt or "")
    container = StemContainer(
        (
            axes.add_line(Line2D(*(places, heads)[::order], label="_nolegend_", **head)),
            stems,
            axes.add_line(Line2D(*([min(places), max(places)], [bottom, bottom])[::order], label="_nolegend_", **base)),
        )
    )
    container.set_label(label)
    return axes.add_container(container)


def eventplot(
    axes: Axes,
    /,
    positions: ArrayLike,
    *,
    orientation: str = "horizontal",
    lineoffsets: Any = 1,
    linelengths: Any = 1,
    colors: Colors | None = None,
    **props: Any,
) -> list[LineCollection]:
    sets, sizes, made = (
        datasets(positions.tolist() if hasattr(positions, "tolist") else positions),
        numbers(linelengths),
        [],
    )
    offsets = numbers(lineoffsets) if is_many(lineoffsets) or len(sets) == 1 else ramp(len(sets), lineoffsets)
    inks, is_level = several(props.pop("color", "C0") if colors is None else colors), orientation == "horizontal"
    for index, events in enumerate(sets):
        middle, size = offsets[index], sizes[index % len(sizes)]
        made.append(
            (vlines if is_level else hlines)(
                axes, events, middle - size / 2, middle + size / 2, inks[index % len(inks)], **props
            )
        )
        room = middle - size, middle + size
        axes._include(room, room, not is_level, is_level)
    return made
