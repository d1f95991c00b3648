"""Lines, rules, spans and text."""

from __future__ import annotations

from matplotlib import markers
from matplotlib._data import is_many, plain, ramp
from matplotlib._lacking import one_of
from matplotlib._rgba import BASE, is_color_like
from matplotlib.artist import canonical
from matplotlib.lines import AxLine, Line2D
from matplotlib.patches import FancyArrow, Rectangle
from matplotlib.text import Annotation, Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._types import ArrayLike, Properties, Value
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis


def parse_format(text: str) -> dict[str, Any]:
    """From the likes of "ro--"."""
    if len(text) > 1 and text[0] not in "-.:" and is_color_like(text):
        return {"color": text}
    look: dict[str, Any] = {}
    rest = text
    while rest:
        if rest[:2] in ("--", "-.") or rest[0] in "-:":
            name, value = "linestyle", rest[:2] if rest[:2] in ("--", "-.") else rest[0]
        elif rest[0] in markers.LETTERS:
            name, value = "marker", rest[0]
        elif rest[0] in BASE or (rest[0] == "C" and rest[1:2].isdigit()):
            name, value = "color", rest[: 2 if rest[0] == "C" else 1]
        elif rest[0] == " ":
            name, value = "linestyle", " "
        else:
            raise ValueError(f"{text!r} is not a valid format string (unrecognized character {rest[0]!r})")
        if name in look:
            raise ValueError(f"{text!r} is not a valid format string (two {name} symbols)")
        look[name], rest = value, rest[len(value) :]
    return {"linestyle": "None"} | look if "marker" in look else look


def series(axes: Axes, args: tuple[Any, ...]) -> list[list[tuple[Any, Any, Any, Any, dict[str, Any]]]]:
    """For each group of `[x], y, [format]`, its lines: x and y as given, then as numbers, and the look."""
    groups = []
    while args:
        count = 3 if len(args) > 2 and isinstance(args[2], str) else 2
        group, args = list(args[:count]), args[count:]
        look = parse_format(group.pop()) if len(group) > 1 and isinstance(group[-1], str) else {}
        if any(each is None for each in group):
            raise ValueError("x, y, and format string must not be None")
        given = [
            each.copy() if hasattr(each, "dtype") and is_many(each) else list(each) if is_many(each) else [plain(each)]
            for each in group
        ]
        ys, y_shape = axes.yaxis._range.convert(given[-1])
        xs, x_shape = axes.xaxis._range.convert(given[0]) if len(given) > 1 else (ramp(y_shape[0]), y_shape[:1])
        if x_shape[0] != y_shape[0]:
            raise ValueError(f"x and y must have same first dimension, but have shapes {x_shape} and {y_shape}")
        if len(x_shape) > 2 or len(y_shape) > 2:
            raise ValueError(f"x and y can be no greater than 2D, but have shapes {x_shape} and {y_shape}")
        across, up = (shape[1] if len(shape) == 2 else 1 for shape in (x_shape, y_shape))
        if across > 1 and up > 1 and across != up:
            raise ValueError(f"x has {across} columns but y has {up} columns")
        lines = []
        for index in range(max(across, up) if across and up else 0):
            x, y = xs[index % across :: across] if across > 1 else xs, ys[index % up :: up] if up > 1 else ys
            lines.append(
                (
                    given[0] if len(given) > 1 and len(x_shape) == 1 else x,
                    given[-1] if len(y_shape) == 1 else y,
                    x,
                    y,
                    look,
                )
            )
        groups.append(lines)
    return groups


def plot(axes: Axes, /, *args: Any, scalex: bool = True, scaley: bool = True, **props: Any) -> list[Line2D]:
    props, made = canonical(props), []
    for lines in series(axes, args):
        labels = list(props["label"]) if is_many(props.get("label")) else None
        if labels is not None and len(labels) != len(lines):
            raise ValueError(
                f"label must be scalar or have the same length as the input data, but found {len(labels)} for "
                f"{len(lines)} datasets."
            )
        for index, (x, y, xs, ys, look) in enumerate(lines):
            look = look | props | ({"label": labels[index]} if labels else {})
            line = Line2D(x, y, **axes._next_look("line", look) | look)
            line._columns = [xs, ys]
            kept = [
                (axis._range, axis._limits())
                for axis, follows in ((axes.xaxis, scalex), (axes.yaxis, scaley))
                if not follows
            ]
            made.append(axes.add_line(line))
            for shared, _ in kept:
                shared.is_stale = False
    return made


def step(axes: Axes, /, x: ArrayLike, y: ArrayLike, *args: Any, where: str = "pre", **props: Any) -> list[Line2D]:
    return plot(axes, x, y, *args, drawstyle="steps-" + one_of("where", where, ("pre", "post", "mid")), **props)


def on_logs(axes: Axes, axis: str, args: tuple[Any, ...], props: dict[str, Any]) -> list[Line2D]:
    options = {name: props.pop(name) for name in ("base", "subs", "nonpositive") if name in props}
    for each in axes._named(axis):
        each._set_scale("log", **options)
    return plot(axes, *args, **props)


def semilogx(axes: Axes, /, *args: Any, **props: Any) -> list[Line2D]:
    return on_logs(axes, "x", args, props)


def semilogy(axes: Axes, /, *args: Any, **props: Any) -> list[Line2D]:
    return on_logs(axes, "y", args, props)


def loglog(axes: Axes, /, *args: Any, **props: Any) -> list[Line2D]:
    return on_logs(axes, "both", args, props)


def rule(axes: Axes, axis: Axis, value: Any, line: Line2D) -> Line2D:
    """It moves the limits only if it lies outside them."""
    low, high = sorted(axis._limits())
    is_outside = not low <= axis._number(value) <= high
    axes.add_line(line)
    axis._range.is_stale = is_outside
    return line


def axhline(axes: Axes, /, y: Value = 0, xmin: float = 0, xmax: float = 1, **props: Any) -> Line2D:
    return rule(axes, axes.yaxis, y, Line2D([xmin, xmax], [y, y], transform=axes.get_yaxis_transform(), **props))


def axvline(axes: Axes, /, x: Value = 0, ymin: float = 0, ymax: float = 1, **props: Any) -> Line2D:
    return rule(axes, axes.xaxis, x, Line2D([x, x], [ymin, ymax], transform=axes.get_xaxis_transform(), **props))


def axline(axes: Axes, /, xy1: Any, xy2: Any = None, *, slope: float | None = None, **props: Any) -> Line2D:
    return axes.add_line(AxLine(xy1, xy2, slope, **props))


def axhspan(axes: Axes, /, ymin: Value, ymax: Value, xmin: float = 0, xmax: float = 1, **props: Any) -> Rectangle:
    low, high = axes.yaxis._number(ymin), axes.yaxis._number(ymax)
    return axes._add(Rectangle((xmin, low), xmax - xmin, high - low, transform=axes.get_yaxis_transform(), **props))


def axvspan(axes: Axes, /, xmin: Value, xmax: Value, ymin: float = 0, ymax: float = 1, **props: Any) -> Rectangle:
    low, high = axes.xaxis._number(xmin), axes.xaxis._number(xmax)
    return axes._add(Rectangle((low, ymin), high - low, ymax - ymin, transform=axes.get_xaxis_transform(), **props))


def text(axes: Axes, /, x: Value, y: Value, s: object, fontdict: Properties | None = None, **props: Any) -> Text:
    return axes.add_artist(Text(x, y, s, **(fontdict or {}) | props))


def annotate(axes: Axes, /, text: object, xy: Any, *args: Any, **props: Any) -> Annotation:
    return axes.add_artist(Annotation(text, xy, *args, **props))


def arrow(axes: Axes, /, x: Value, y: Value, dx: float, dy: float, **props: Any) -> FancyArrow:
    return axes._add(FancyArrow(axes.xaxis._number(x), axes.yaxis._number(y), dx, dy, **props))
