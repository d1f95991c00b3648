"""Filled areas."""

from __future__ import annotations

import _heimdall_plots as native

from matplotlib._charts.lines import series
from matplotlib._data import NAN, added, column, datasets, interleaved, numbers, ramp, scaled
from matplotlib._lacking import one_of, unsupported
from matplotlib._rgba import several
from matplotlib.artist import canonical
from matplotlib.collections import Collection, FillBetweenPolyCollection
from matplotlib.lines import stepped
from matplotlib.patches import Polygon, polygon

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._types import ArrayLike, Colors
    from matplotlib.axes import Axes


def fill(axes: Axes, /, *args: Any, **props: Any) -> list[Polygon]:
    props, made = canonical(props), []
    for *_, xs, ys, look in (line for lines in series(axes, args) for line in lines):
        if "color" not in props and "facecolor" not in props:
            look = {"facecolor": look.get("color") or axes._next_color()}
        made.append(axes._add(polygon(xs, ys, **{"facecolor": look.get("facecolor")} | props)))
    return made


def kept(columns: list[Column], where: Column, interpolate: bool) -> list[Any]:
    """With a gap for what is left out. The curves may be followed on to where they cross."""
    rows, result = list(zip(*columns, strict=True)), []
    for index, row in enumerate(rows):
        if interpolate and index and bool(where[index]) != bool(where[index - 1]):
            before = rows[index - 1]
            gap, next_gap = before[1] - before[2], row[1] - row[2]
            share = min(max(gap / (gap - next_gap), 0), 1) if gap != next_gap else 0
            at, level = (start + (end - start) * share for start, end in zip(before[:2], row[:2], strict=True))
            result.append((at, level, level))
        result.append(row if where[index] else (NAN, NAN, NAN))
    return [numbers(values) for values in zip(*result, strict=True)] or columns


def between(
    axes: Axes, is_x: bool, given: tuple[Any, Any, Any], where: Any, interpolate: bool, step: str | None, props: Any
) -> FillBetweenPolyCollection:
    along, across = (axes.xaxis, axes.yaxis)[:: 1 if is_x else -1]
    names = (along.axis_name, across.axis_name + "1", across.axis_name + "2")
    columns: list[Any] = []
    for name, axis, values in zip(names, (along, across, across), given, strict=True):
        found, shape = axis._range.convert(values)
        if len(shape) > 1:
            raise ValueError(f"{name!r} is not 1-dimensional")
        if columns and len(found) not in (1, len(columns[0])):
            raise ValueError(
                f"{names[0]!r} has size {len(columns[0])}, but {name!r} has an unequal size of {len(found)}"
            )
        columns.append(found * len(columns[0]) if columns and len(found) == 1 else found)
    if where is not None:
        if len(where := numbers(where)) != len(columns[0]):
            raise ValueError(f"where size ({len(where)}) does not match {names[0]!r} size ({len(columns[0])})")
        columns = kept(columns, where, interpolate)
    if step is not None:
        one_of("step", step, ("pre", "post", "mid"))
        columns = [*stepped(columns[0], columns[1], step), stepped(columns[0], columns[2], step)[1]]
    props = canonical(props, Collection._aliases)
    if "color" not in props and "facecolor" not in props:
        props["facecolor"] = axes._next_color()
    made = FillBetweenPolyCollection((), **props)
    xs, ys = map(column, native.band(*columns)[:: 1 if is_x else -1])
    made._shapes = [(xs, ys, b"")]
    return axes.add_collection(made)


def fill_between(
    axes: Axes,
    /,
    x: ArrayLike,
    y1: ArrayLike,
    y2: ArrayLike = 0,
    where: Any = None,
    interpolate: bool = False,
    step: str | None = None,
    **props: Any,
) -> FillBetweenPolyCollection:
    return between(axes, True, (x, y1, y2), where, interpolate, step, props)


def fill_betweenx(
    axes: Axes,
    /,
    y: ArrayLike,
    x1: ArrayLike,
    x2: ArrayLike = 0,
    where: Any = None,
    step: str | None = None,
    interpolate: bool = False,
    **props: Any,
) -> FillBetweenPolyCollection:
    return between(axes, False, (y, x1, x2), where, interpolate, step, props)


def stackplot(
    axes: Axes,
    /,
    x: ArrayLike,
    *args: Any,
    labels: Any = (),
    colors: Colors | None = None,
    hatch: Any = None,
    baseline: str = "zero",
    **props: Any,
) -> list[FillBetweenPolyCollection]:
    layers = [numbers(row) for arg in args for row in datasets(arg.tolist() if hasattr(arg, "tolist") else arg)]
    if len({len(layer) for layer in layers}) > 1:
        raise ValueError("all the input array dimensions except for the concatenation axis must match exactly")
    if one_of("baseline", baseline, ("zero", "sym", "wiggle", "weighted_wiggle")) == "weighted_wiggle":
        raise unsupported("baseline='weighted_wiggle'")
    floor, labels, made = scaled(ramp(len(layers[0])), 0), list(labels), []
    for index, layer in enumerate(layers if baseline != "zero" else ()):
        floor = added(floor, layer, -0.5 if baseline == "sym" else -(len(layers) - 0.5 - index) / len(layers))
    if baseline == "zero":
        axes.yaxis._sticky_edges.add(0.0)
    inks, hatches = None if colors is None else several(colors), hatch if isinstance(hatch, list) else [hatch]
    for index, layer in enumerate(layers):
        look = {
            "facecolor": inks[index % len(inks)] if inks else axes._next_color("line"),
            "hatch": hatches[index % len(hatches)],
        }
        made.append(
            fill_between(
                axes,
                x,
                floor,
                floor := added(floor, layer),
                label=labels[index] if index < len(labels) else None,
                **look | props,
            )
        )
    return made


def stairs(
    axes: Axes,
    /,
    values: ArrayLike,
    edges: ArrayLike | None = None,
    *,
    orientation: str = "vertical",
    baseline: Any = 0,
    fill: bool = False,
    **props: Any,
) -> Polygon:
    order, props, heights = 1 if orientation == "vertical" else -1, canonical(props), numbers(values)
    along, up = (axes.xaxis, axes.yaxis)[::order]
    places = ramp(len(heights) + 1) if edges is None else along._numbers(edges)
    if len(places) != len(heights) + 1:
        raise ValueError(f"stairs() needs one more edge than values, not {len(places)} for {len(heights)}")
    xs, ys = interleaved(places, places)[1:-1], interleaved(heights, heights)
    if baseline is not None:
        floor = numbers(baseline)
        up._sticky_edges.add(min(floor))
        if len(floor) > 1 and fill:
            xs, ys = xs + xs[::-1], ys + interleaved(floor, floor)[::-1]
        else:
            xs, ys = xs[:1] + xs + xs[-1:], floor[:1] + ys + floor[-1:]
    color = props.pop("color") if "color" in props else axes._next_color("line")
    return axes._add(
        polygon(*(xs, ys)[::order], closed=fill, fill=fill, **{"facecolor" if fill else "edgecolor": color} | props)
    )
