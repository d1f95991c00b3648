"""Box plots and violin plots."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right

import _heimdall_plots as native

from matplotlib._charts.lines import parse_format
from matplotlib._data import NAN, column, datasets, is_many, numbers, percentile, plain, ramp, scaled, spaced, unmasked
from matplotlib._lacking import one_of
from matplotlib._rc import rcParams
from matplotlib._rgba import several
from matplotlib.artist import canonical
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._types import ArrayLike, Colors, Properties
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.collections import LineCollection


def statistics(values: Column, whis: Any) -> dict[str, Any]:
    mean = native.moments(values)[0]
    if math.isnan(mean):
        return {"fliers": []} | dict.fromkeys(("mean", "med", "q1", "q3", "cilo", "cihi", "whislo", "whishi"), NAN)
    ordered = column(native.sort(values))
    q1, median, q3 = (percentile(ordered, percent) for percent in (25, 50, 75))
    low, high = (
        [percentile(ordered, percent) for percent in whis]
        if is_many(whis)
        else (q1 - whis * (q3 - q1), q3 + whis * (q3 - q1))
    )
    first, end, doubt = (
        bisect_left(ordered, low),
        bisect_right(ordered, high),
        1.57 * (q3 - q1) / math.sqrt(len(ordered)),
    )
    low, high = min(ordered[min(first, len(ordered) - 1)], q1), max(ordered[end - 1], q3)
    fliers = (
        [value for value in values if value < low] * bool(first) + [value for value in values if value > high]
        if first or end < len(ordered)
        else []
    )
    return {
        "mean": mean, "med": median, "q1": q1, "q3": q3, "cilo": median - doubt, "cihi": median + doubt,
        "whislo": low, "whishi": high, "fliers": fliers,
    }  # fmt: skip


def direction(vert: bool | None, orientation: str) -> int:
    """The step that puts a place and a value in the order of x and y."""
    return (
        1
        if (one_of("orientation", orientation, ("vertical", "horizontal")) == "vertical" if vert is None else vert)
        else -1
    )


def each_of(name: str, given: Any, count: int) -> list[float]:
    values = numbers(given).tolist()
    if is_many(given) and len(values) != count:
        raise ValueError(f"List of boxplot statistics and `{name}` values must have same the length")
    return values if is_many(given) else values * count


def boxplot(
    axes: Axes,
    /,
    x: ArrayLike,
    notch: bool | None = None,
    sym: str | None = None,
    vert: bool | None = None,
    *,
    whis: Any = 1.5,
    tick_labels: Any = None,
    labels: Any = None,
    **options: Any,
) -> dict[str, list[Artist]]:
    boxes = [statistics(unmasked(values), whis) for values in datasets(x)]
    if (names := labels if tick_labels is None else tick_labels) is not None:
        if len(names := plain(names)) != len(boxes):
            raise ValueError(f"The number of labels ({len(names)}) must match the number of columns ({len(boxes)}).")
        for box, name in zip(boxes, names, strict=True):
            box["label"] = name
    if sym == "":
        options["showfliers"] = False
    elif sym is not None:
        look = parse_format(sym)
        colors = dict.fromkeys(("markerfacecolor", "markeredgecolor"), look.get("color"))
        options["flierprops"] = canonical({"marker": look.get("marker")} | colors) | canonical(
            options.get("flierprops") or {}
        )
    return bxp(axes, boxes, vert=vert, shownotches=bool(notch), **options)


def bxp(
    axes: Axes,
    bxpstats: list[dict[str, Any]],
    positions: ArrayLike | None = None,
    *,
    widths: ArrayLike | None = None,
    capwidths: ArrayLike | None = None,
    vert: bool | None = None,
    orientation: str = "vertical",
    patch_artist: bool = False,
    shownotches: bool = False,
    showmeans: bool = False,
    showcaps: bool = True,
    showbox: bool = True,
    showfliers: bool = True,
    meanline: bool = False,
    manage_ticks: bool = True,
    zorder: float = 2,
    label: Any = None,
    boxprops: Properties | None = None,
    whiskerprops: Properties | None = None,
    flierprops: Properties | None = None,
    medianprops: Properties | None = None,
    capprops: Properties | None = None,
    meanprops: Properties | None = None,
) -> dict[str, list[Artist]]:
    count, order = len(bxpstats), direction(vert, orientation)
    places = ramp(count, 1, 1).tolist() if positions is None else each_of("positions", positions, count)
    widths = each_of(
        "widths", min(max(0.15 * (max(places) - min(places)), 0.15), 0.5) if widths is None else widths, count
    )
    caps = [width / 2 for width in widths] if capwidths is None else each_of("capwidths", capwidths, count)
    made: dict[str, list[Any]] = {name: [] for name in ("whiskers", "caps", "boxes", "medians", "fliers", "means")}
    dot = {
        "linestyle": "None",
        "marker": "o",
        "markerfacecolor": "none",
        "markeredgecolor": rcParams["boxplot.flierprops.markeredgecolor"],
    }
    mean = (
        {"linestyle": "--"}
        if meanline
        else {"linestyle": "None", "marker": "^", "markerfacecolor": "C2", "markeredgecolor": "C2"}
    )
    looks = {
        "boxes": ({"color": rcParams["boxplot.boxprops.color"]}, boxprops),
        "whiskers": ({"color": rcParams["boxplot.whiskerprops.color"]}, whiskerprops),
        "caps": ({"color": rcParams["boxplot.capprops.color"]}, capprops),
        "medians": (
            {"color": rcParams["boxplot.medianprops.color"], "zorder": zorder + 0.1, "solid_capstyle": "butt"},
            medianprops,
        ),
        "fliers": ({"color": rcParams["boxplot.flierprops.color"], **dot}, flierprops),
        "means": ({"color": "C2", "zorder": zorder + 0.1, **mean}, meanprops),
    }

    def add(kind: str, along: list[float], values: list[float]) -> None:
        look = {"linewidth": 1.0, "zorder": zorder, "label": "_nolegend_"} | looks[kind][0]
        if kind == "boxes" and patch_artist:
            look["edgecolor"] = look.pop("color")
            given = canonical(boxprops or {})
            given = dict.fromkeys(("facecolor", "edgecolor"), given.pop("color")) | given if "color" in given else given
            path = Path(list(zip(*(along, values)[::order], strict=True)), closed=True)
            made[kind].append(axes._add(PathPatch(path, **look | given)))
        else:
            made[kind].append(
                axes.add_line(Line2D(*(along, values)[::order], **look | canonical(looks[kind][1] or {})))
            )

    for box, at, width, cap in zip(bxpstats, places, widths, caps, strict=True):
        left, right, waist = at - width / 2, at + width / 2, width / (4 if shownotches else 2)
        if showbox and shownotches:
            side = [box[name] for name in ("q1", "cilo", "med", "cihi", "q3")]
            add(
                "boxes",
                [left, right, right, at + waist, right, right, left, left, at - waist, left, left],
                side[:1] + side + side[::-1],
            )
        elif showbox:
            add("boxes", [left, right, right, left, left], [box[name] for name in ("q1", "q1", "q3", "q3", "q1")])
        for edge, end in (("q1", "whislo"), ("q3", "whishi")):
            add("whiskers", [at, at], [box[edge], box[end]])
        for end in ("whislo", "whishi") if showcaps else ():
            add("caps", [at - cap / 2, at + cap / 2], [box[end]] * 2)
        add("medians", [at - waist, at + waist], [box["med"]] * 2)
        if showmeans:
            add("means", [left, right] if meanline else [at], [box["mean"]] * (1 + meanline))
        if showfliers:
            add("fliers", [at] * len(box["fliers"]), box["fliers"])
    for part, name in zip(
        made["boxes" if patch_artist and showbox else "medians"],
        [label] if isinstance(label, str) else label or (),
        strict=False,
    ):
        part.set_label(name)
    if manage_ticks and count:
        along = (axes.xaxis, axes.yaxis)[::order][0]
        along._include((min(places) - 0.5, max(places) + 0.5, math.inf))
        along._sticky_edges.update(at + half for at in places for half in (-0.5, 0.5))
        earlier = list(getattr(along.get_major_locator(), "locs", ()))
        names = [along.get_major_formatter()(at, index) for index, at in enumerate(earlier)]
        along.set_ticks(
            earlier + places, names + [box.get("label", f"{at:g}") for box, at in zip(bxpstats, places, strict=True)]
        )
        along._range.is_stale = True
    return made


def violinplot(
    axes: Axes,
    dataset: ArrayLike,
    positions: ArrayLike | None = None,
    *,
    vert: bool | None = None,
    orientation: str = "vertical",
    widths: ArrayLike = 0.5,
    showmeans: bool = False,
    showextrema: bool = True,
    showmedians: bool = False,
    quantiles: Any = None,
    points: int = 100,
    bw_method: Any = None,
    side: str = "both",
    facecolor: Colors | None = None,
    linecolor: Colors | None = None,
) -> dict[str, Any]:
    sets, order = (
        [column(native.sort(column(native.finite(numbers(values))))) for values in datasets(dataset)],
        direction(vert, orientation),
    )
    if not all(sets):
        raise ValueError("zero-size array to reduction operation minimum which has no identity")
    places = ramp(len(sets), 1, 1).tolist() if positions is None else each_of("positions", positions, len(sets))
    widths, color = each_of("widths", widths, len(sets)), axes._next_color("line")
    low, high = one_of("side", side, ("both", "low", "high")) != "high", side != "low"
    faces, made = several(color if facecolor is None else facecolor), dict[str, "Any"](bodies=[])
    for index, (values, at, width) in enumerate(zip(sets, places, widths, strict=True)):
        count, levels = len(values), spaced(values[0], values[-1], points)
        factor = {None: count**-0.2, "scott": count**-0.2, "silverman": (count * 0.75) ** -0.2}.get(
            bw_method, bw_method
        )
        bandwidth = factor * math.sqrt(native.moments(values)[1] / max(count - 1, 1))
        density = [native.density(values, bandwidth, level) if bandwidth else 1.0 for level in levels]
        near, far = (scaled(density, sign * width / 2 / max(density), at) for sign in (-low, high))
        look = {"facecolor": faces[index % len(faces)], "alpha": 0.3 if facecolor is None else None}
        made["bodies"].append((axes.fill_betweenx if order == 1 else axes.fill_between)(levels, near, far, **look))
    across, lengthwise = (axes.hlines, axes.vlines)[::order]
    strokes = color if linecolor is None else linecolor

    def rungs(levels: list[list[float]]) -> LineCollection:
        rows = [
            (level, at - low * width / 4, at + high * width / 4)
            for some, at, width in zip(levels, places, widths, strict=True)
            for level in some
        ]
        heights, starts, ends = zip(*rows, strict=True)
        return across(heights, starts, ends, colors=strokes)

    if showmeans:
        made["cmeans"] = rungs([[native.moments(values)[0]] for values in sets])
    if showextrema:
        made["cmaxes"], made["cmins"] = (rungs([[values[end]] for values in sets]) for end in (-1, 0))
        made["cbars"] = lengthwise(
            places, [values[0] for values in sets], [values[-1] for values in sets], colors=strokes
        )
    if showmedians:
        made["cmedians"] = rungs([[percentile(values, 50)] for values in sets])
    if quantiles is not None:
        made["cquantiles"] = rungs(
            [
                [percentile(values, 100 * share) for share in shares]
                for values, shares in zip(sets, datasets(quantiles), strict=True)
            ]
        )
    return made
