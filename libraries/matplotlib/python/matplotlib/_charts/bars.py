"""Bars, and their labels."""

from __future__ import annotations

import math

from matplotlib._data import added, as_given, broadcast, datasets, is_many, numbers, plain, ramp, scaled
from matplotlib._lacking import one_of
from matplotlib._painter import corners
from matplotlib._rgba import several
from matplotlib.artist import canonical
from matplotlib.container import BarContainer
from matplotlib.patches import Rectangle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._types import ArrayLike, Colors, Properties
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.collections import PolyCollection
    from matplotlib.text import Annotation


def lengths(axis: Axis, values: Any) -> Column:
    found, shape = axis._range.convert(values)
    if len(shape) > 1 and len(found) != shape[0]:
        raise TypeError(
            f"only 0-dimensional arrays can be converted to Python scalars: bars need 1-D data, not {shape}"
        )
    return found


def bar(
    axes: Axes,
    /,
    x: ArrayLike,
    height: ArrayLike,
    width: ArrayLike = 0.8,
    bottom: ArrayLike | None = None,
    *,
    align: str = "center",
    orientation: str = "vertical",
    tick_label: Any = None,
    label: Any = "",
    log: bool = False,
    xerr: ArrayLike | None = None,
    yerr: ArrayLike | None = None,
    ecolor: Colors = "k",
    capsize: float | None = None,
    error_kw: Properties | None = None,
    **props: Any,
) -> BarContainer:
    props, is_upright = canonical(props), one_of("orientation", orientation, ("vertical", "horizontal")) == "vertical"
    along, up = (axes.xaxis, axes.yaxis) if is_upright else (axes.yaxis, axes.xaxis)
    if log:
        up._set_scale("log")
    given = [
        (axes.xaxis, 0 if x is None else x),
        (axes.yaxis, height),
        (axes.xaxis, width),
        (axes.yaxis, 0 if bottom is None else bottom),
    ]
    xs, heights, widths, ys = broadcast(
        *(lengths(axis, values) for axis, values in given), names=("x", "height", "width", "y")
    )
    heights, widths = as_given(heights, height), as_given(widths, width)
    places, thicknesses, bases, sizes = (xs, widths, ys, heights) if is_upright else (ys, heights, xs, widths)
    starts = added(places, thicknesses, -0.5) if one_of("align", align, ("center", "edge")) == "center" else places
    lefts, bottoms = (starts, ys) if is_upright else (xs, starts)
    if is_many(label) and len(label) != len(xs):
        raise ValueError(f"number of labels ({len(label)}) does not match number of bars ({len(xs)}).")
    color = props.pop("color", None)
    if "facecolor" not in props:
        props["facecolor"] = axes._next_color() if color is None else color
    each: dict[str, Any] = {name: several(props.pop(name)) for name in ("facecolor", "edgecolor") if name in props}
    each |= {name: plain(props.pop(name)) for name in ("linewidth", "hatch") if is_many(props.get(name))}
    each["label"] = plain(label) if is_many(label) else ["_nolegend_"]
    # One is styled in full. The others are copies, but for what differs.
    model = Rectangle((0, 0), 0, 0, **props, **{name: values[0] for name, values in each.items() if values})
    varying, bars = {name: values for name, values in each.items() if len(values) > 1}, []
    for index, sides in enumerate(zip(lefts, bottoms, widths, heights, strict=True)):
        made = Rectangle.__new__(Rectangle)
        vars(made).update(vars(model))
        made._x, made._y, made._width, made._height = sides
        if varying:
            made._set({name: values[index % len(values)] for name, values in varying.items()})
        bars.append(axes.add_artist(made))
    in_data = (model._transform or axes.transData)._ends_in(axes.transData)
    # A bar with a NaN in it takes no room at all.
    axes._include(
        added(lefts, added(widths, heights), 0) + added(lefts, widths), bottoms + added(bottoms, heights), *in_data
    )
    up._sticky_edges.update(bases)
    container = BarContainer(bars)
    container.orientation, container._lengths = orientation, sizes
    container.set_label("_nolegend_" if is_many(label) else label)
    if xerr is not None or yerr is not None:
        tips = added(starts, thicknesses, 0.5), added(bases, sizes)
        look = {
            "ecolor": ecolor,
            "capsize": capsize,
            "label": "_nolegend_",
            "zorder": props.get("zorder", 2) + 0.01,
        } | (error_kw or {})
        tip_xs, tip_ys = tips if is_upright else tips[::-1]
        container.errorbar = axes.errorbar(tip_xs, tip_ys, yerr, xerr, fmt="none", **look)
    if tick_label is not None:
        along.set_ticks(places, tick_label if is_many(tick_label) else [tick_label] * len(places))
    return axes.add_container(container)


def barh(
    axes: Axes, /, y: ArrayLike, width: ArrayLike, height: ArrayLike = 0.8, left: ArrayLike | None = None, **props: Any
) -> BarContainer:
    return bar(axes, 0 if left is None else left, height, width, y, orientation="horizontal", **props)


def bar_label(
    axes: Axes,
    /,
    container: BarContainer,
    labels: Any = None,
    *,
    fmt: Any = "%g",
    label_type: str = "edge",
    padding: Any = 0,
    **props: Any,
) -> list[Annotation]:
    is_edge, is_upright = (
        one_of("label_type", label_type, ("edge", "center")) == "edge",
        container.orientation == "vertical",
    )
    is_inverted = (axes.yaxis if is_upright else axes.xaxis).get_inverted()
    errors = container.errorbar[2][-1]._split() if container.errorbar else []
    labels, made, paddings = None if labels is None else plain(labels), [], numbers(padding)
    for index, (patch, size) in enumerate(zip(container, container._lengths, strict=True)):
        sides = patch._sides()
        middle, base, tip = (
            (sides[not is_upright] + sides[2 + (not is_upright)]) / 2,
            sides[is_upright],
            sides[2 + is_upright],
        )
        value, place = (tip if base else size, tip) if is_edge else (size, (base + tip) / 2)
        if is_edge and errors and not math.isnan(sum(errors[index][is_upright])):
            place = (min if size < 0 else max)(errors[index][is_upright])
        if labels is not None:
            words = labels[index] if index < len(labels) else None
        if labels is None or words is None:
            words = (
                ""
                if math.isnan(size)
                else fmt(value)
                if callable(fmt)
                else fmt.format(value)
                if "{" in fmt
                else fmt % value
            )
        sign = -1 if (size < 0) != is_inverted else 1
        ends = (("bottom", "top") if is_upright else ("left", "right"))[sign < 0] if is_edge else "center"
        look = {
            "horizontalalignment": "center" if is_upright else ends,
            "verticalalignment": ends if is_upright else "center",
        }
        order, shift = 1 if is_upright else -1, sign * paddings[index % len(paddings)]
        made.append(
            axes.annotate(
                words, (middle, place)[::order], (0, shift)[::order], textcoords="offset points", **look | props
            )
        )
    return made


def broken_barh(axes: Axes, /, xranges: Any, yrange: Any, **props: Any) -> PolyCollection:
    from matplotlib.collections import PolyCollection

    bottom, boxes = axes.yaxis._number(yrange[0]), []
    for start, length in xranges:
        left = axes.xaxis._number(start)
        boxes.append(
            list(zip(*corners((left, bottom, left + axes.xaxis._number(length), bottom + yrange[1])), strict=True))
        )
    return axes.add_collection(PolyCollection(boxes, **props))


class GroupedBars:
    def __init__(self, containers: list[BarContainer]) -> None:
        self.bar_containers = containers


def grouped_bar(
    axes: Axes,
    /,
    heights: Any,
    *,
    positions: ArrayLike | None = None,
    group_spacing: float = 1.5,
    bar_spacing: float = 0,
    tick_labels: Any = None,
    labels: Any = None,
    orientation: str = "vertical",
    colors: Colors | None = None,
    **props: Any,
) -> GroupedBars:
    labels, sets = (list(heights), list(heights.values())) if isinstance(heights, dict) else (labels, datasets(heights))
    middles = ramp(len(sets[0])) if positions is None else numbers(positions)
    pitch = middles[1] - middles[0] if len(middles) > 1 else 1
    width = pitch / (len(sets) + (len(sets) - 1) * bar_spacing + group_spacing)
    made, faces = [], None if colors is None else several(colors)
    for index, values in enumerate(sets):
        places = scaled(middles, 1, (index - (len(sets) - 1) / 2) * width * (1 + bar_spacing))
        look: Properties = {
            "label": "" if labels is None else labels[index],
            "color": faces and faces[index % len(faces)],
        } | props
        made.append((bar if orientation == "vertical" else barh)(axes, places, values, width, **look))
    (axes.xaxis if orientation == "vertical" else axes.yaxis).set_ticks(middles, tick_labels)
    return GroupedBars(made)
