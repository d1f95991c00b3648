"""How often values occur."""

from __future__ import annotations

import math
from itertools import accumulate, pairwise

import _heimdall_plots as native

from matplotlib._data import (
    NAN,
    added,
    as_array,
    column,
    datasets,
    is_many,
    numbers,
    percentile,
    plain,
    ramp,
    scaled,
    spaced,
)
from matplotlib._lacking import one_of, unsupported
from matplotlib._rc import rcParams
from matplotlib._rgba import several
from matplotlib.artist import canonical

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._types import Array, ArrayLike, ColormapLike, Colors, NormLike
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.collections import PolyCollection, QuadMesh
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch


def bin_count(rule: str, values: Column, spread: float) -> int:
    """By the rules that NumPy names."""
    one_of("bins", rule, ("auto", "fd", "doane", "scott", "stone", "rice", "sturges", "sqrt"))
    if rule in ("doane", "stone"):
        raise unsupported(f"bins={rule!r}")
    if not values:
        return 1
    ordered, count = column(native.sort(values)), len(values)
    whole = ordered[-1] - ordered[0]
    widths = {
        "sqrt": whole / math.sqrt(count),
        "sturges": whole / (math.log2(count) + 1),
        "rice": whole / (2 * count ** (1 / 3)),
        "scott": (24 * math.sqrt(math.pi) / count) ** (1 / 3) * math.sqrt(native.moments(values)[1] / count),
        "fd": 2 * (percentile(ordered, 75) - percentile(ordered, 25)) * count ** (-1 / 3),
    }
    width = min(max(widths["fd"], widths["sqrt"] / 2), widths["sturges"]) if rule == "auto" else widths[rule]
    return math.ceil(spread / width) if width else 1


def bin_edges(axis: Axis, values: Column, bins: Any, limits: Any) -> Column:
    if is_many(bins):
        edges = axis._numbers(bins)
        if any(low > high for low, high in pairwise(edges)):
            raise ValueError("`bins` must increase monotonically, when an array")
        return edges
    finite = column(native.finite(values))
    if limits is None and len(finite) < len(values) and (not finite or math.inf in values or -math.inf in values):
        raise ValueError(f"supplied range of [{min(values)}, {max(values)}] is not finite")
    low, high = (native.bounds(finite, ()) or (0.0, 1.0))[:2] if limits is None else axis._numbers(limits)
    if low > high:
        raise ValueError("max must be larger than min in range parameter.")
    low, high = (low - 0.5, high + 0.5) if low == high else (low, high)
    if isinstance(bins, str):
        bins = bin_count(
            bins, finite if limits is None else numbers([each for each in finite if low <= each <= high]), high - low
        )
    elif not hasattr(bins, "__index__"):
        raise TypeError("`bins` must be an integer, a string, or an array")
    if bins < 1:
        raise ValueError("`bins` must be positive, when an integer")
    return spaced(low, high, int(bins) + 1)


def hist(
    axes: Axes,
    /,
    x: ArrayLike,
    bins: Any = None,
    range: Any = None,
    density: bool = False,
    weights: ArrayLike | None = None,
    cumulative: Any = False,
    bottom: ArrayLike | None = None,
    histtype: str = "bar",
    align: str = "mid",
    orientation: str = "vertical",
    rwidth: float | None = None,
    log: bool = False,
    color: Colors | None = None,
    label: Any = None,
    stacked: bool = False,
    **props: Any,
) -> tuple[Array, Array, Sequence[Any]]:
    stacked = stacked or one_of("histtype", histtype, ("bar", "barstacked", "step", "stepfilled")) == "barstacked"
    is_upright = one_of("orientation", orientation, ("horizontal", "vertical")) == "vertical"
    along, up = (axes.xaxis, axes.yaxis)[:: 1 if is_upright else -1]
    sets, props = [along._numbers(each) for each in datasets(x)], canonical(props)
    loads: list[Any] = [()] * len(sets) if weights is None else [numbers(each) for each in datasets(weights)]
    if weights is not None and list(map(len, loads)) != list(map(len, sets)):
        raise ValueError("weights should have the same shape as x")
    colors = [axes._next_color("fill") for _ in sets] if color is None else several(color)
    if len(colors) != len(sets):
        raise ValueError(
            f"The 'color' keyword argument must have one color per dataset, but {len(sets)} datasets and "
            f"{len(colors)} colors were provided"
        )
    edges = bin_edges(along, sum(sets[1:], sets[0]), rcParams["hist.bins"] if bins is None else bins, range)
    widths = added(edges[1:], edges[:-1], -1)
    tops = [column(native.histogram([values], [edges], load)) for values, load in zip(sets, loads, strict=True)]
    if stacked:
        tops = list(accumulate(tops, added))
    if density:
        totals = [sum(tops[-1] if stacked else top) or NAN for top in tops]
        tops = [
            numbers([count / width / total for count, width in zip(top, widths, strict=True)])
            for top, total in zip(tops, totals, strict=True)
        ]
    if cumulative:
        order = -1 if cumulative < 0 else 1
        masses = [[count * width for count, width in zip(top, widths, strict=True)] if density else top for top in tops]
        tops = [numbers(list(accumulate(each[::order]))[::order]) for each in masses]
    if log:
        up._set_scale("log")
    shift = {"left": -0.5, "mid": 0.0, "right": 0.5}[one_of("align", align, ("left", "mid", "right"))]
    base = scaled(widths, 0) if bottom is None else added(scaled(widths, 0), numbers(bottom) * len(widths))
    labels, drawn, floor = [] if label is None else plain(label) if is_many(label) else [label], [], base
    for index, top in enumerate(tops):
        look = {
            name: value[index % len(value)] if isinstance(value, list) and len(sets) > 1 else value
            for name, value in props.items()
        }
        top = added(top, base)
        parts: Sequence[Patch]
        if histtype.startswith("bar"):
            share = min(max(rwidth, 0), 1) if rwidth is not None else 0.8 if len(sets) > 1 and not stacked else 1.0
            slots = 1 if stacked else len(sets)
            middles = added(edges[:-1], widths, 0.5 + shift + share * ((index % slots + 0.5) / slots - 0.5))
            parts = (axes.bar if is_upright else axes.barh)(
                middles, added(top, floor, -1), scaled(widths, share / slots), floor, color=colors[index], **look
            )
        else:
            places, is_filled = scaled(edges, 1, shift * widths[0]), histtype == "stepfilled"
            parts = [
                axes.stairs(
                    top, places, orientation=orientation, baseline=floor, fill=is_filled, color=colors[index], **look
                )
            ]
        if index < len(labels) and parts:
            parts[0].set_label(labels[index])
        drawn.append(parts)
        floor = top if stacked else base
    counts = as_array([top.tolist() for top in tops])
    return (counts[0], as_array(edges), drawn[0]) if len(sets) == 1 else (counts, as_array(edges), drawn)


def hist2d(
    axes: Axes,
    /,
    x: ArrayLike,
    y: ArrayLike,
    bins: Any = 10,
    range: Any = None,
    density: bool = False,
    weights: ArrayLike | None = None,
    cmin: float | None = None,
    cmax: float | None = None,
    **props: Any,
) -> tuple[Array, Array, Array, QuadMesh]:
    values = [axes.xaxis._numbers(x), axes.yaxis._numbers(y)]
    if len(values[0]) != len(values[1]):
        raise ValueError("x and y must have the same length.")
    both = bins if is_many(bins) and len(bins) == 2 else (bins, bins)
    xs, ys = map(bin_edges, (axes.xaxis, axes.yaxis), values, both, (None, None) if range is None else range)
    counts = column(native.histogram(values, [xs, ys], () if weights is None else numbers(weights)))
    if density:
        areas, total = (
            [width * height for width in added(xs[1:], xs, -1) for height in added(ys[1:], ys, -1)],
            sum(counts),
        )
        counts = numbers([count / area / total for count, area in zip(counts, areas, strict=True)])
    if cmin is not None or cmax is not None:
        least, most = -math.inf if cmin is None else cmin, math.inf if cmax is None else cmax
        counts = numbers([count if least <= count <= most else NAN for count in counts])
    grid = as_array(counts, (len(xs) - 1, len(ys) - 1))
    mesh = axes.pcolormesh(xs, ys, grid.T, **props)
    axes.axis((xs[0], xs[-1], ys[0], ys[-1]))
    return grid, as_array(xs), as_array(ys), mesh


def hexbin(
    axes: Axes,
    /,
    x: ArrayLike,
    y: ArrayLike,
    C: ArrayLike | None = None,
    *,
    gridsize: Any = 100,
    bins: str | None = None,
    extent: Any = None,
    mincnt: int | None = None,
    reduce_C_function: Any = None,
    cmap: ColormapLike | None = None,
    norm: NormLike | None = None,
    vmin: float | None = None,
    vmax: float | None = None,
    **props: Any,
) -> PolyCollection:
    from matplotlib._locators import widened
    from matplotlib.collections import PolyCollection

    xs, ys = axes.xaxis._numbers(x), axes.yaxis._numbers(y)
    columns, rows = gridsize if is_many(gridsize) else (gridsize, max(int(gridsize / math.sqrt(3)), 1))
    native.reserve(columns * rows * 2000.0)
    spans = [native.bounds(each, ()) or (0, 1, 1) for each in (xs, ys)]
    left, right, bottom, top = extent or [end for low, high, _ in spans for end in widened(low, high, 0.1)]
    width, height = (right - left) * (1 + 2e-9) / columns, (top - bottom) / rows
    # Two lattices, one at the middles of the other's cells.
    cells: dict[tuple[float, float], list[float]] = {
        (across + half, up + half): []
        for half in (0, 0.5)
        for across in ramp(columns + (not half))
        for up in ramp(rows + (not half))
    }
    for at_x, at_y, value in zip(xs, ys, xs if C is None else numbers(C), strict=True):
        at_x, at_y = (at_x - left + 1e-9 * (right - left)) / width, (at_y - bottom) / height
        if math.isfinite(at_x + at_y):
            near, middle = (round(at_x), round(at_y)), (at_x // 1 + 0.5, at_y // 1 + 0.5)
            is_near = (at_x - near[0]) ** 2 + 3 * (at_y - near[1]) ** 2 < (at_x - middle[0]) ** 2 + 3 * (
                at_y - middle[1]
            ) ** 2
            cells.get(near if is_near else middle, []).append(value)
    cells = {
        cell: values
        for cell, values in cells.items()
        if len(values) >= (int(C is not None) if mincnt is None else mincnt)
    }
    props = {"edgecolor": "face"} | canonical(props, PolyCollection._aliases)
    made = PolyCollection((), **props)
    ring = (0.5, 0.5, 0, -0.5, -0.5, 0), (-1 / 6, 1 / 6, 1 / 3, 1 / 6, -1 / 6, -1 / 3)
    made._shapes = [
        (scaled(ring[0], width, left + a * width), scaled(ring[1], height, bottom + b * height), b"") for a, b in cells
    ]
    made._color_by(cmap, one_of("bins", bins, (None, "log")) or norm, vmin, vmax)
    summary = len if C is None else reduce_C_function or (lambda values: sum(values) / len(values))
    made.set_array([summary(values) for values in cells.values()])
    axes._include((left, right), (bottom, top))
    return axes.add_collection(made, False)


def ecdf(axes: Axes, /, x: ArrayLike, *, complementary: bool = False, **props: Any) -> Line2D:
    values = column(native.sort(axes.xaxis._numbers(x)))
    if any(map(math.isnan, values)):
        raise ValueError("ecdf() does not support NaNs")
    shares = spaced(*((1, 0) if complementary else (0, 1)), len(values) + 1)
    axes.yaxis._sticky_edges.update((0.0, 1.0))
    places = values + values[-1:] if complementary else values[:1] + values
    return axes.plot(places, shares, drawstyle="steps-pre" if complementary else "steps-post", **props)[0]
