"""Axes that follow another: a second scale along one side, and the marks of a zoomed inset."""

from __future__ import annotations

from matplotlib._arrows import ConnectionPatch
from matplotlib._data import as_array, numbers
from matplotlib._ticks import SIDES
from matplotlib.artist import canonical
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.scale import FuncScale, LinearScale

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._data import Column
    from matplotlib._ticks import Tick
    from matplotlib._types import ArrayLike, Color
    from matplotlib.axis import Axis


class Relabelled(FuncScale):
    """It puts each value where the parent has the value that it stands for."""

    def __init__(self, functions: Any, parent: LinearScale) -> None:
        super().__init__(functions[::-1])
        self._parent = parent

    def project(self, values: Any, factor: float, offset: float) -> Column:
        return self._parent.project(super().project(values, 1, 0), factor, offset)

    def inverse(self, value: float) -> float:
        return super().inverse(self._parent.inverse(value))


class SecondaryAxis(Axes):
    _host: Axes
    _own: Axis

    def __init__(self, parent: Axes, name: str, location: Any, functions: Any, **props: Any) -> None:
        super().__init__(parent.figure, (0, 0, 1, 1))
        self._host, self._home, self._name = parent, parent.child_axes, name
        self._functions = functions or (lambda values: values,) * 2
        self._own, other = (self.xaxis, self.yaxis) if name == "x" else (self.yaxis, self.xaxis)
        side = SIDES[name].index(location) if isinstance(location, str) else int(location > 0.5)
        other._visible = self.patch._visible = self._own._ticks[0].has_grid = False
        for spine in self.spines.values():
            spine._visible = spine.spine_type == SIDES[name][side]
        if not isinstance(location, str):
            self.spines[SIDES[name][side]].set_position(("axes", location))
        self._own._move_ticks(side)
        self._own.set_label_position(SIDES[name][side])
        parent.child_axes.append(self)
        self._follow_parent()
        self._set(props)

    def _follow_parent(self) -> None:
        followed, own = self._host._named(self._name)[0], self._own._range
        if followed.get_scale() == "log":
            own.suggest(*followed._range.scale.tickers())
        own.scale = Relabelled(self._functions, followed._range.scale)
        low, high = numbers(self._functions[0](as_array(followed._limits())))
        own.view, own.is_auto = (low, high), False
        self._touch()

    def set_ticks(self, ticks: ArrayLike, labels: Any = None, **props: Any) -> list[Tick]:
        return self._own.set_ticks(ticks, labels, **props)

    def set_color(self, color: Color) -> None:
        self._own.set_tick_params(colors=color)
        self._own.label.set_color(color)
        self.spines[:].set_color(color)


def indicate_zoom(axes: Axes, inset: Axes, look: dict[str, Any]) -> Rectangle:
    look = canonical({"edgecolor": "0.5", "alpha": 0.5, "zorder": 4.99}) | canonical(look)
    (left, right), (bottom, top) = inset.get_xbound(), inset.get_ybound()
    frame = axes.add_artist(Rectangle((left, bottom), right - left, top - bottom, fill="facecolor" in look, **look))
    (x, y), box = axes.transData._point(left, bottom), inset._box()
    # The two that pass outside both boxes.
    for across, up in ((0, 1), (1, 0)) if (box[0] > x) == (box[1] > y) else ((0, 0), (1, 1)):
        corner = (left, right)[across], (bottom, top)[up]
        axes.add_artist(ConnectionPatch(corner, (across, up), axes.transData, inset.transAxes, **look))
    return frame
