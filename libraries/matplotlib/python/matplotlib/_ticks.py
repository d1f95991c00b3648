"""The look of an axis's major or minor ticks."""

from __future__ import annotations

import math

from matplotlib._lacking import cosmetic, one_of
from matplotlib._rc import rcParams
from matplotlib._rgba import checked
from matplotlib.artist import ALIASES, Artist
from matplotlib.lines import Line2D
from matplotlib.text import Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._painter import Painter
    from matplotlib._types import Color
    from matplotlib.axis import Axis
    from matplotlib.text import Block

LABEL_PROPERTIES = {
    "labelsize": "fontsize", "labelcolor": "color", "labelrotation": "rotation", "rotation": "rotation",
    "labelfontfamily": "fontfamily", "labelrotation_mode": "rotation_mode", "rotation_mode": "rotation_mode",
}  # fmt: skip
SIDES = {"x": ("bottom", "top"), "y": ("left", "right")}


class Ticks:
    alpha: float | None = None

    def __init__(self, axis: Axis, which: str) -> None:
        self.axis, self.which = axis, which
        group, (first, second) = axis.axis_name + "tick.", SIDES[axis.axis_name]
        self.length, self.width = rcParams[f"{group}{which}.size"], rcParams[f"{group}{which}.width"]
        self.pad, self.direction = rcParams[f"{group}{which}.pad"], rcParams[group + "direction"]
        self.color, label_color = rcParams[group + "color"], rcParams[group + "labelcolor"]
        # On each of the two sides.
        self.marked: list[bool] = [rcParams[group + first], rcParams[group + second]]
        self.labelled = [rcParams[f"{group}label{first}"], rcParams[f"{group}label{second}"]]
        self.has_grid = (
            rcParams["axes.grid"]
            and rcParams["axes.grid.which"] in (which, "both")
            and rcParams["axes.grid.axis"] in (axis.axis_name, "both")
        )
        self.grid_look = {name: rcParams["grid." + name] for name in ("color", "linestyle", "linewidth", "alpha")}
        self._gridline: Line2D | None = None
        label = Text()._adopt(axis.figure, axis.axes)
        label._color = self.color if label_color == "inherit" else label_color
        label.set_fontsize(rcParams[group + "labelsize"])
        is_x = axis.axis_name == "x"
        label._horizontalalignment, label._verticalalignment = (
            ("center", "top") if is_x else ("right", "center_baseline")
        )
        self._labels: list[Text] = [label]

    def labels(self, count: int) -> list[Text]:
        """A new label looks like the first."""
        while len(self._labels) < count:
            label = Text.__new__(Text)
            vars(label).update(vars(self._labels[0]))
            self._labels.append(label)
        return self._labels[:count]

    def gridline(self) -> Line2D:
        """One line stands for them all."""
        if self._gridline is None:
            self._gridline = Line2D((), (), marker="None", solid_capstyle="butt", **self.grid_look)
            self._gridline.figure = self.axis.figure
        return self._gridline

    def paint_grid(self, painter: Painter, xs: Any, ys: Any) -> None:
        line = self.gridline()
        if line._visible:
            line._paint_line(painter, xs, ys)
            line._paint_markers(painter, xs, ys)

    def reach(self) -> tuple[float, float]:
        """In points: outwards, and inwards."""
        share = {"out": 1.0, "in": 0.0, "inout": 0.5}[self.direction]
        return self.length * share, self.length * (1 - share)

    def configure(self, params: dict[str, Any]) -> None:
        sides = SIDES[self.axis.axis_name]
        for name, value in params.items():
            if name in ("color", "colors"):
                self.color = checked(value)
            if name in LABEL_PROPERTIES or name == "colors":
                for label in self._labels:
                    label._set({LABEL_PROPERTIES.get(name, "color"): value})
            elif name in ("length", "size", "width", "pad"):
                setattr(self, "length" if name == "size" else name, float(value))
            elif name in ("direction", "tickdir"):
                self.direction = one_of("tickdir", value, ("in", "out", "inout"))
            elif name.removeprefix("label") in sides:
                (self.marked if name in sides else self.labelled)[sides.index(name.removeprefix("label"))] = bool(value)
            elif name in ("tick1On", "tick2On", "label1On", "label2On"):
                (self.marked if name[0] == "t" else self.labelled)["2" in name] = bool(value)
            elif name == "gridOn":
                self.has_grid = value
            elif name.startswith("grid_"):
                self.gridline()._set({name[5:]: value})
            elif name == "zorder":
                cosmetic("the zorder of ticks")
            elif name != "color" and name.removeprefix("label") not in ("left", "right", "top", "bottom"):
                raise ValueError(f"keyword {name} is not recognized by tick_params()")


class Mark(Artist):
    """The marks along one side of an axis share their look, so this stands for them all."""

    _aliases = ALIASES | {"mec": "color", "markeredgecolor": "color"}

    def __init__(self, ticks: Ticks, side: int) -> None:
        self._ticks, self._side, self.figure = ticks, side, ticks.axis.figure

    def set_visible(self, b: bool) -> None:
        self._ticks.marked[self._side] = b
        self._touch()

    def get_visible(self) -> bool:
        return self._ticks.marked[self._side]

    def set_color(self, color: Color) -> None:
        self._ticks.axis.set_tick_params(self._ticks.which, color=color)

    def set_alpha(self, alpha: Any) -> None:
        self._ticks.alpha = alpha
        self._touch()

    def set_markersize(self, sz: float) -> None:
        self._ticks.axis.set_tick_params(self._ticks.which, length=sz)

    def set_markeredgewidth(self, ew: float) -> None:
        self._ticks.axis.set_tick_params(self._ticks.which, width=ew)


class Tick:
    def __init__(self, ticks: Ticks, label: Text, value: float) -> None:
        self.label1 = self.label2 = label
        self._ticks, self._value = ticks, value

    @property
    def gridline(self) -> Line2D:
        return self._ticks.gridline()

    @property
    def tick1line(self) -> Mark:
        return Mark(self._ticks, 0)

    @property
    def tick2line(self) -> Mark:
        return Mark(self._ticks, 1)

    def get_loc(self) -> float:
        return self._value


def uncrowded(placed: list[tuple[Text, float, float]], is_x: bool, across: str, up: str) -> list[tuple[Text, Block]]:
    """Lays labels out. If they would collide they are turned, and if that is not enough, some are left out."""
    if not placed:
        return []
    placed.sort(key=lambda entry: entry[1] if is_x else entry[2])
    usual = ("center", "top") if is_x else ("right", "center_baseline")

    def lay_out(angle: float | None) -> list[tuple[Text, Block]]:
        return [
            (
                label,
                label._lay_out(
                    x,
                    y,
                    across * (label._horizontalalignment == usual[0]),
                    up * (label._verticalalignment == usual[1]),
                    angle,
                ),
            )
            for label, x, y in placed
        ]

    blocks, first = lay_out(None), placed[0][0]
    height, angle = blocks[0][1].size[1], first._rotation
    if is_x and not angle:
        if all(blocks[at][1].box[2] + 0.1 * height <= blocks[at + 1][1].box[0] for at in range(len(blocks) - 1)):
            return blocks
        if "_rotation" not in vars(first) and max(block.size[0] for _, block in blocks) > 1.5 * height:
            pitch = (placed[-1][1] - placed[0][1]) / (len(placed) - 1)
            angle = 30 if pitch > 2.6 * height else 45 if pitch > 1.5 * height else 90
            blocks = lay_out(angle)
    # What two parallel lines of text need between their ticks, when they may all but touch.
    slope = abs(math.sin(math.radians(angle + (0 if is_x else 90))))
    widest = max(block.size[0] for _, block in blocks)
    room = min(0.8 * blocks[0][1].font[0] / slope, max(widest, height)) if slope > 0.05 else 0.0
    if is_x and not angle and "_rotation" not in vars(first):
        room = widest + 0.2 * height
    places = [x if is_x else y for _, x, y in placed]
    if all(places[at + 1] - places[at] >= room for at in range(len(places) - 1)):
        return blocks
    # Once some must go, the rest may as well breathe.
    room *= 1.5 if slope > 0.05 else 1.0
    kept, last = [], -math.inf
    for entry, place in zip(blocks, places, strict=True):
        if place - last >= room:
            kept.append(entry)
            last = place
    return kept
